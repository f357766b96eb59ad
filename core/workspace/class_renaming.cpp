#include "core/workspace/class_renaming.h"

#include "core/workspace/shape_book.h"

namespace histolens {

void reclassifyEverywhere(const Workspace& workspace, const QString& from, const QString& to, const QString& author)
{
    for (const SlideRecord& slide : workspace.slides()) {
        if (!slide.hasShapes) {
            continue;
        }
        ShapeBook book(workspace, slide.key);
        book.setAuthor(author);
        book.save();
        ShapeList shapes = book.shapes().existing();
        std::erase_if(shapes, [&](const ShapePtr& one) { return one->className != from; });
        book.apply("Rename Class", changeShapes(shapes, [&](Shape& shape) { shape.className = to; }));
        book.save();
    }
}

} // namespace histolens
