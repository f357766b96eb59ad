#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace histolens {

/// Picks a class with equal chance, then that class's next example, seeing each once before any repeats.
class BalancedSampler {
public:
    /// Every label from 0 to the largest must occur.
    BalancedSampler(std::span<const std::int64_t> labels, std::uint64_t seed)
        : m_classes(std::ranges::max(labels) + 1), m_random(seed)
    {
        for (std::size_t index = 0; index < labels.size(); ++index) {
            m_classes[labels[index]].examples.push_back(index);
        }
    }

    std::size_t next()
    {
        auto& [examples, left] = m_classes[m_random() % m_classes.size()];
        if (left == 0) {
            std::ranges::shuffle(examples, m_random);
            left = examples.size();
        }
        return examples[--left];
    }

private:
    struct Deck {
        std::vector<std::size_t> examples;
        std::size_t left = 0;
    };

    std::vector<Deck> m_classes;
    std::mt19937_64 m_random;
};

} // namespace histolens
