#include "core/probe/splits.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include <QSet>

namespace histolens {

namespace {

constexpr double validationShare = 0.1;
constexpr double testShare = 0.2;
constexpr int leastExamples = 3; ///< one for each part

} // namespace

Splitter::Splitter(const std::vector<ProbeItem>& items, std::vector<int> labels, QStringList classes,
                   Splitting splitting)
    : m_labels(std::move(labels)), m_classes(std::move(classes)), m_splitting(splitting),
      m_sets(splitting == Splitting::Official ? 3 : 0)
{
    QHash<QString, std::size_t> numbers;
    std::vector<QSet<QString>> groupsOf(m_classes.size());
    for (int index = 0; const ProbeItem& item : items) {
        if ((splitting == Splitting::Official && !item.split) ||
            (splitting == Splitting::Grouped && item.group.isEmpty())) {
            throw Error(QString(splitting == Splitting::Official ? "no official split" : "no slide or patient") +
                        " is known for " + item.roi.text());
        }
        const QString set = splitting == Splitting::Grouped ? item.group : item.label;
        const std::size_t number = splitting == Splitting::Official
                                       ? static_cast<std::size_t>(item.split.value_or(Split::Training))
                                       : *numbers.tryEmplace(set, numbers.size()).iterator;
        m_sets.resize(std::max(m_sets.size(), number + 1));
        groupsOf[m_labels[index]].insert(item.group);
        m_sets[number].push_back(index++);
    }
    for (int label = 0; label < m_classes.size(); ++label) {
        if (const auto count = std::ranges::count(m_labels, label); count < leastExamples) {
            throw Error("class “" + m_classes[label] + "” has " + countText(count, "example") +
                        ", and needs 3 or more: one each to train, validate and test on");
        }
        if (splitting == Splitting::Grouped && groupsOf[label].size() < 2) {
            throw Error("all examples of class “" + m_classes[label] +
                        "” are from one slide or patient, so it cannot be tested on another; add some, or accept that "
                        "with --split random");
        }
    }
    if (splitting == Splitting::Official &&
        (classesIn(m_sets.front()).size() < m_classes.size() || m_sets.back().empty())) {
        throw Error("its official split needs every class in training, and something to test on");
    }
}

QSet<int> Splitter::classesIn(const std::vector<int>& positions) const
{
    QSet<int> present;
    std::ranges::for_each(positions, [&](int position) { present.insert(m_labels[position]); });
    return present;
}

std::optional<Parts> Splitter::tryGroups(std::mt19937_64& random) const
{
    std::vector<std::vector<int>> groups = m_sets;
    std::ranges::shuffle(groups, random);
    Parts parts;
    auto& [training, validation, test] = parts;
    // A group joins a part if that brings it nearer to its share. Two groups leave none for validation.
    const auto wants = [&](const std::vector<int>& part, std::size_t more, double share) {
        return part.empty() ||
               static_cast<double>(2 * part.size() + more) < 2 * share * static_cast<double>(m_labels.size());
    };
    for (const std::vector<int>& group : groups) {
        if (wants(test, group.size(), testShare) || classesIn(test).size() < 2) {
            test.append_range(group);
        } else {
            (classesIn(training).size() == m_classes.size() && wants(validation, group.size(), validationShare)
                 ? validation
                 : training)
                .append_range(group);
        }
    }
    return classesIn(training).size() == m_classes.size() ? std::optional(parts) : std::nullopt;
}

Parts Splitter::draw(std::mt19937_64& random) const
{
    if (m_splitting == Splitting::Official) {
        return {m_sets[0], m_sets[1], m_sets[2]};
    }
    for (int attempt = 0; m_splitting == Splitting::Grouped && attempt < 1000; ++attempt) {
        if (std::optional<Parts> parts = tryGroups(random)) {
            return *std::move(parts);
        }
    }
    if (m_splitting == Splitting::Grouped) {
        throw Error("there are too few slides or patients to train on every class and test on others; add some, or "
                    "accept that with --split random");
    }
    Parts parts;
    for (std::vector<int> members : m_sets) {
        std::ranges::shuffle(members, random);
        const auto countOf = [&](double share) {
            return std::max(1L, std::lround(share * static_cast<double>(members.size())));
        };
        parts[2].append_range(members | std::views::take(countOf(testShare)));
        parts[1].append_range(members | std::views::drop(countOf(testShare)) |
                              std::views::take(countOf(validationShare)));
        parts[0].append_range(members | std::views::drop(countOf(testShare) + countOf(validationShare)));
    }
    return parts;
}

} // namespace histolens
