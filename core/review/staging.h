#pragma once

#include "core/review/slide_review.h"
#include "core/workspace/workspace.h"

namespace histolens {

// The size classes and pN categories of Camelyon17, for breast cancer.

enum class NodeClass : std::uint8_t { Negative, IsolatedCells, Micro, Macro };

struct CaseSlide {
    SlideRecord record;
    SlideReview review;
};

struct Case {
    QString name;
    std::vector<CaseSlide> slides;
};

struct NodeStatus {
    QString name;
    NodeClass nodeClass = NodeClass::Negative; ///< a lower bound unless it is complete
    double largestMm = 0;
    bool isComplete = true;
    QStringList slides;

    /// Such as "Micrometastasis", "At least micrometastasis" or "Incomplete".
    QString text() const;
};

struct Staging {
    std::vector<NodeStatus> nodes;
    QString category; ///< empty if none can be suggested, and a lower bound unless the case is complete
    bool isComplete = true;
    QStringList reasons;

    /// Empty for an incomplete case.
    QString stage() const { return isComplete ? category : QString(); }
    /// Such as "pN1", "At least pN1mi" or "No category".
    QString text() const;
};

NodeClass classOfLesion(double sizeMm, bool hasManyCells);
/// Such as "Isolated tumour cells".
QString nameOf(NodeClass nodeClass);
/// As in Camelyon17's tables, such as "itc".
QString codeOf(NodeClass nodeClass);
/// Such as "0.35 mm", with a third decimal where rounding would seem to cross a boundary.
QString sizeText(double sizeMm);

/// The first slide that is incomplete, or else the first.
const CaseSlide& firstToReview(const Case& studied);

Staging stageOf(const Case& studied);

} // namespace histolens
