#include "ui/tools/tool.h"

#include "ui/tools/area_lasso.h"
#include "ui/tools/brush.h"
#include "ui/tools/drag_tool.h"
#include "ui/tools/inspect_tool.h"
#include "ui/tools/lesion_tool.h"
#include "ui/tools/move_tool.h"
#include "ui/tools/path_tool.h"
#include "ui/tools/points_tool.h"
#include "ui/tools/ruler.h"
#include "ui/tools/wand_tool.h"
#include "ui/viewer/slide_view.h"

namespace histolens {

std::unique_ptr<Tool> makeTool(ToolKind kind, SlideView& view)
{
    using enum ToolKind;
    switch (kind) {
    case Move:
        break;
    case Ruler:
        return std::make_unique<histolens::Ruler>(*view.document());
    case Include:
    case Exclude:
        return std::make_unique<AreaLasso>(*view.document(), kind == Include);
    case Rectangle:
    case Ellipse:
        return std::make_unique<DragTool>(view, kind == Ellipse ? Form::Ellipse : Form::Rectangle);
    case Line:
    case Arrow:
        return std::make_unique<DragTool>(view, kind == Line ? Form::Line : Form::Arrow);
    case Box:
        return std::make_unique<BoxTool>(view);
    case Polygon:
    case Freehand:
    case Polyline:
        return std::make_unique<PathTool>(view, kind == Polyline ? Form::Line : Form::Polygon, kind == Freehand);
    case Points:
        return std::make_unique<PointsTool>(view);
    case Brush:
    case Eraser:
        return std::make_unique<histolens::Brush>(view, kind == Eraser);
    case AddLesion:
    case ExtendLesion:
    case TrimLesion:
    case SplitLesion:
    case MeasureLesion:
        return std::make_unique<LesionTool>(view, kind);
    case Inspect:
        return std::make_unique<InspectTool>(view);
    case Wand:
        return std::make_unique<WandTool>(view);
    }
    return std::make_unique<MoveTool>(view);
}

} // namespace histolens
