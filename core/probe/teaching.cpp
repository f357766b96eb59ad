#include "core/probe/teaching.h"

#include "core/embed/clusters.h"
#include "core/embed/similarity.h"
#include "core/embed/stored_features.h"
#include "core/engine/class_scores.h"
#include "core/evaluate/classification.h"
#include "core/job/parallel.h"
#include "core/probe/head_fitting.h"

namespace histolens {

Lesson teach(const FeatureSet& tiles, const Model& encoder, const ShapeList& shapes)
{
    constexpr std::size_t mostPerClass = 200;
    constexpr std::size_t offered = 12;
    setMathThreads(1);
    FeatureSet marked{.rows = tiles.rows, .items = tiles.items};
    labelByShapes(marked, 0, shapes);
    QMap<QString, std::vector<int>> rowsOf;
    for (int row = 0; row < tiles.rows.rows; ++row) {
        if (marked.items[row].label >= 0) {
            rowsOf[marked.classes[marked.items[row].label]].push_back(row);
        }
    }
    if (rowsOf.size() < 2 || rowsOf.size() > Model::maxMappedClasses) {
        return {};
    }

    // Each class weighs the same, however much of it was outlined.
    Lesson lesson;
    const std::size_t each = std::min(mostPerClass, std::ranges::max(rowsOf, {}, &std::vector<int>::size).size());
    std::vector<int> chosen;
    LabelledRows examples;
    for (const std::vector<int>& rows : rowsOf) {
        std::ranges::transform(std::views::iota(0UZ, each), std::back_inserter(chosen),
                               [&](std::size_t index) { return rows[index * rows.size() / each]; });
        examples.labels.resize(chosen.size(), static_cast<int>(lesson.marks.size()));
        lesson.marks.push_back(static_cast<int>(rows.size()));
    }
    examples.rows = takeRows(tiles.rows, chosen);
    examples.population =
        takeRows(tiles.rows, std::views::iota(0, tiles.rows.rows) | std::views::stride(tiles.rows.rows / 1000 + 1) |
                                 std::ranges::to<std::vector>());
    std::mt19937_64 random(examples.labels.size());
    lesson.head = fitHead(encoder, rowsOf.keys(), HeadKind::Linear, examples, {}, random);

    const cv::Mat1d shares = probabilities(applyHead(lesson.head, tiles.rows));
    std::vector<float> doubts;
    for (int row = 0; row < shares.rows; ++row) {
        lesson.classes.push_back(likeliestOf(shares, row));
        doubts.push_back(marked.items[row].label >= 0 ? -1
                                                      : static_cast<float>(1 - shares(row, lesson.classes.back())));
    }
    lesson.uncertain = greatestOf(doubts, offered);
    std::erase_if(lesson.uncertain, [&](int row) { return doubts[row] < 0; });
    return lesson;
}

} // namespace histolens
