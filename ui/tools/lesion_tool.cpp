#include "ui/tools/lesion_tool.h"

#include "core/geometry/figure.h"
#include "core/render/badges.h"
#include "core/render/shape_painter.h"
#include "core/review/staging.h"
#include "ui/viewer/slide_view.h"

namespace histolens {

void LesionTool::extend(const Pointer& pointer)
{
    if (m_kind == ToolKind::MeasureLesion) {
        m_path.resize(1);
    }
    if (pointer.screenDistanceTo(m_path.back()) >= 2) {
        m_path.push_back(pointer.place);
    }
}

double LesionTool::lengthMm() const
{
    return extentMm({Form::Line, {{m_path}}}, m_view.document()->info().mpp);
}

void LesionTool::finish(const Pointer& pointer)
{
    extend(pointer);
    const double length = lengthMm();
    const Geometry stroke = tidied(isLasso() ? Form::Polygon : Form::Line, {{std::exchange(m_path, {})}});
    Reviewer& reviewer = m_view.document()->reviewer();
    if (stroke.isEmpty() || (m_kind != ToolKind::AddLesion && reviewer.current() == nullptr)) {
        return;
    }
    const auto apply = [&](const Corrections& corrections, ReviewItem item) {
        switch (m_kind) {
        case ToolKind::AddLesion:
            return corrections.add(stroke);
        case ToolKind::ExtendLesion:
            return corrections.extend(item, stroke, reviewer.items());
        case ToolKind::TrimLesion:
            return corrections.trim(item, stroke);
        case ToolKind::SplitLesion:
            return corrections.split(item, stroke);
        default:
            item.sizeMm = length > 0 ? length : throw Error("This slide has no scale. Set one, or type the size.");
            item.isSizeGiven = true;
            return corrections.store(item);
        }
    };
    if (reviewer.correct(m_kind == ToolKind::AddLesion ? "Add Lesion" : "Correct Candidate", apply)) {
        Q_EMIT m_view.toolDone();
    }
}

void LesionTool::paint(QPainter& painter, const QTransform& slideToScreen) const
{
    if (m_path.size() < 2) {
        return;
    }
    Level0Ring path = m_path;
    path.push_back(isLasso() ? path.front() : path.back());
    const Geometry line(Form::Line, {{path}});
    paintOutline(painter, line, slideToScreen, Qt::white, 1.5);
    paintOutline(painter, line, slideToScreen, darkPlate);
    if (m_kind == ToolKind::MeasureLesion || m_kind == ToolKind::AddLesion) {
        paintLabel(painter, sizeText(lengthMm()), slideToScreen.map(toQt(m_path.back())) - QPointF(0, 12),
                   Qt::AlignHCenter | Qt::AlignBottom);
    }
}

} // namespace histolens
