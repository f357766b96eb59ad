#pragma once

#include "core/image/pixels.h"
#include <random>

namespace histolens {

using Random = std::mt19937_64;

/// A generator that depends on these numbers alone, so that any step of a run can be made again.
inline Random randomFor(std::uint64_t seed, std::uint64_t step, std::uint64_t index)
{
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    const auto mixed = [](std::uint64_t value) { return (value ^ value >> 29) * odd; };
    return Random(mixed(mixed(mixed(seed + 1) + step) + index));
}

template <typename Range>
const auto& anyOf(const Range& range, Random& random)
{
    return range[static_cast<std::ptrdiff_t>(random() % std::size(range))];
}

inline double unitRandom(Random& random)
{
    return std::uniform_real_distribution()(random);
}

struct Example {
    Pixels window;
    int label = 0;
};

/// An endless supply of windows. Any thread may draw; failures throw Error.
class Examples {
public:
    Examples() = default;
    Examples(const Examples&) = delete;
    Examples& operator=(const Examples&) = delete;
    virtual ~Examples() = default;

    /// Unlabelled examples have the one label 0.
    virtual Pixels draw(int label, Random& random) const = 0;
    /// How many there are to validate on, and each of them.
    virtual std::size_t validationCount() const { return 0; }
    virtual Example validationExample(std::size_t /*index*/) const { return {}; }
};

} // namespace histolens
