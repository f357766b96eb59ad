#include "core/review/staging.h"

#include "core/base/text.h"

namespace histolens {

namespace {

constexpr double microAboveMm = 0.2;
constexpr double macroAboveMm = 2;

void suggestCategory(Staging& staging)
{
    const auto count = [&](NodeClass wanted) {
        return std::ranges::count(staging.nodes, wanted, &NodeStatus::nodeClass);
    };
    const qsizetype positive = count(NodeClass::Micro) + count(NodeClass::Macro);
    const QString share = QString("%1 of %2").arg(positive).arg(countText(std::ssize(staging.nodes), "node")) +
                          (positive == 1 ? " is positive" : " are positive");
    const auto suggest = [&](const QString& category, const QString& reason) {
        staging.category = category;
        staging.reasons.prepend(reason);
    };
    if (count(NodeClass::Macro) == 0 && positive > 0) {
        suggest("pN1mi", share + ", with micrometastases and no macrometastasis.");
    } else if (positive == 0 && count(NodeClass::IsolatedCells) > 0) {
        suggest("pN0(i+)", "Only isolated tumour cells are confirmed, which do not make a node positive.");
    } else if (positive == 0) {
        suggest("pN0", "No lesion is confirmed.");
    } else if (positive <= 3) {
        suggest("pN1", share + ", at least one with a macrometastasis. That is pN1 for 1 to 3 nodes.");
    } else if (positive <= 9) {
        suggest("pN2", share + ", at least one with a macrometastasis. That is pN2 for 4 to 9 nodes.");
    } else {
        suggest({}, share + ". This lies outside the Camelyon17 rules, which end at 9.");
    }
    if (staging.nodes.size() != 5 && !staging.category.isEmpty()) {
        staging.reasons.append("The Camelyon17 rules were made for cases of 5 nodes, so this one lies outside them.");
    }
}

NodeStatus& nodeNamed(std::vector<NodeStatus>& nodes, const QString& name)
{
    const auto known = std::ranges::find_if(
        nodes, [&](const NodeStatus& one) { return one.name.compare(name, Qt::CaseInsensitive) == 0; });
    return known != nodes.end() ? *known : nodes.emplace_back(name);
}

/// Returns what keeps the slide from counting, if anything.
QString addSlide(std::vector<NodeStatus>& nodes, const CaseSlide& slide)
{
    const SlideReview& review = slide.review;
    const QString name = "“" + slide.record.name() + "”";
    QString obstacle = review.nodes().isEmpty() ? "Nobody has said which node " + name + " shows." : "";
    for (const ReviewItem& lesion : review.nodes().isEmpty() ? ReviewItems() : review.lesions()) {
        if (review.nodeOf(lesion).isEmpty() || lesion.sizeMm == 0) {
            obstacle = "A lesion on " + name + (lesion.sizeMm == 0 ? " has no size." : " is not assigned to a node.");
            continue;
        }
        NodeStatus& node = nodeNamed(nodes, review.nodeOf(lesion));
        node.nodeClass = std::max(node.nodeClass, classOfLesion(lesion.sizeMm, lesion.hasManyCells));
        node.largestMm = std::max(node.largestMm, lesion.sizeMm);
    }
    for (const QString& shown : review.nodes()) {
        NodeStatus& node = nodeNamed(nodes, shown);
        node.slides.append(slide.record.name());
        node.isComplete = node.isComplete && review.completion && obstacle.isEmpty();
    }
    return obstacle;
}

} // namespace

NodeClass classOfLesion(double sizeMm, bool hasManyCells)
{
    if (sizeMm > macroAboveMm) {
        return NodeClass::Macro;
    }
    return sizeMm > microAboveMm || hasManyCells ? NodeClass::Micro : NodeClass::IsolatedCells;
}

QString nameOf(NodeClass nodeClass)
{
    return std::array{"Negative", "Isolated tumour cells", "Micrometastasis", "Macrometastasis"}.at(
        std::to_underlying(nodeClass));
}

QString codeOf(NodeClass nodeClass)
{
    return std::array{"negative", "itc", "micro", "macro"}.at(std::to_underlying(nodeClass));
}

QString sizeText(double sizeMm)
{
    const bool misleads =
        classOfLesion(std::round(sizeMm * 100) / 100, false) != classOfLesion(sizeMm, false) || sizeMm < 0.01;
    return sizeMm > 0 ? QString::number(sizeMm, 'f', misleads ? 3 : 2) + " mm" : "No size";
}

QString NodeStatus::text() const
{
    if (isComplete) {
        return nameOf(nodeClass);
    }
    if (nodeClass == NodeClass::Macro) {
        return nameOf(nodeClass) + " (incomplete)";
    }
    return nodeClass == NodeClass::Negative ? "Incomplete" : "At least " + nameOf(nodeClass).toLower();
}

QString Staging::text() const
{
    if (category.isEmpty()) {
        return "No category";
    }
    return isComplete ? category : "At least " + category;
}

const CaseSlide& firstToReview(const Case& studied)
{
    return *std::ranges::min_element(studied.slides, {},
                                     [](const CaseSlide& one) { return one.review.completion.has_value(); });
}

Staging stageOf(const Case& studied)
{
    Staging staging;
    for (const CaseSlide& slide : studied.slides) {
        staging.reasons.append(addSlide(staging.nodes, slide));
    }
    staging.reasons.removeAll("");
    std::ranges::sort(staging.nodes, comesBefore, &NodeStatus::name);
    if (staging.reasons.isEmpty()) {
        suggestCategory(staging);
    } else {
        // A slide of no known node may show any of them.
        for (NodeStatus& node : staging.nodes) {
            node.isComplete = false;
        }
    }
    const auto count = [&](auto test) {
        return std::ranges::count_if(studied.slides, test, [](const CaseSlide& one) { return one.review.completion; });
    };
    if (const qsizetype open = count([](const auto& done) { return !done; }); open > 0) {
        staging.isComplete = false;
        staging.reasons.append(countText(open, "slide") + (open == 1 ? " is" : " are") + " not reviewed yet.");
    }
    if (const qsizetype unsure = count([](const auto& done) { return done && done->undecided > 0; }); unsure > 0) {
        staging.reasons.append("Candidates were left undecided on " + countText(unsure, "reviewed slide") +
                               ", and do not count.");
    }
    return staging;
}

} // namespace histolens
