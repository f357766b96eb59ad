#pragma once

#include "core/probe/probe_items.h"
#include <random>

namespace histolens {

enum class Splitting : std::uint8_t { Grouped, Random, Official };

/// The positions of the examples in each Split.
using Parts = std::array<std::vector<int>, 3>;

/// Draws splits of 70, 10 and 20%: by whole groups, or with those shares of each class.
class Splitter {
public:
    /// Throws Error with the cause if the examples cannot be split that way.
    Splitter(const std::vector<ProbeItem>& items, std::vector<int> labels, QStringList classes, Splitting splitting);

    /// Training always gets every class.
    Parts draw(std::mt19937_64& random) const;

private:
    std::optional<Parts> tryGroups(std::mt19937_64& random) const;
    QSet<int> classesIn(const std::vector<int>& positions) const;

    std::vector<int> m_labels;
    QStringList m_classes;
    Splitting m_splitting;
    std::vector<std::vector<int>> m_sets; ///< the groups, the classes or the official parts
};

} // namespace histolens
