#include "ui/tools/tool.h"

#include "ui/tools/area_lasso.h"
#include "ui/tools/ruler.h"

namespace histolens {

std::unique_ptr<Tool> makeTool(ToolKind kind, SlideDocument& document)
{
    switch (kind) {
    case ToolKind::Move:
        break;
    case ToolKind::Ruler:
        return std::make_unique<Ruler>(document);
    case ToolKind::Include:
    case ToolKind::Exclude:
        return std::make_unique<AreaLasso>(document, kind == ToolKind::Include);
    }
    return nullptr;
}

} // namespace histolens
