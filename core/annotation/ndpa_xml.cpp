#include "core/annotation/draft.h"
#include "core/annotation/xml_formats.h"

namespace histolens {

namespace {

constexpr double largestNm = 1e9;

/// The outline in nanometres, or none for an unknown type.
Draft readOutline(const XmlFile& file, pugi::xml_node node)
{
    const auto point = [&](pugi::xml_node parent, const char* x = "x", const char* y = "y") {
        return Level0Point{.x = file.number(parent, x, largestNm), .y = file.number(parent, y, largestNm)};
    };
    const QString type = textOf(node, "type").toLower();
    if (type == "freehand") {
        Level0Ring points;
        for (const pugi::xml_node vertex : node.child("pointlist").children("point")) {
            points.push_back(point(vertex));
        }
        const Form closed =
            std::string_view(node.child_value("specialtype")) == "rectangle" ? Form::Rectangle : Form::Polygon;
        return {.form = node.child("closed").text().as_bool(true) ? closed : Form::Line, .parts = {{points}}};
    }
    if (type == "circle") {
        const Level0Rect box = Level0Rect::around(point(node), file.number(node, "radius", largestNm));
        return {
            .form = Form::Ellipse,
            .parts =
                boxGeometry(Form::Ellipse, {.x = box.x, .y = box.y}, {.x = box.right(), .y = box.bottom()}).parts()};
    }
    if (type == "pin") {
        return {.form = Form::Points, .parts = {{{point(node)}}}};
    }
    if (type == "linearmeasure" || type == "pointer") {
        return {.form = type == "pointer" ? Form::Arrow : Form::Line,
                .parts = {{{point(node, "x1", "y1"), point(node, "x2", "y2")}}}};
    }
    return {};
}

} // namespace

Annotations readNdpa(const XmlFile& file, const std::optional<SlideInfo>& slide, const JobControl& job)
{
    if (!slide || !slide->mpp || !slide->properties.contains("hamamatsu.XOffsetFromSlideCentre")) {
        file.fail(file.root(), "an NDPA file can be read only together with its Hamamatsu slide");
    }
    const auto offset = [&](const QString& axis) {
        return slide->properties.value("hamamatsu." + axis + "OffsetFromSlideCentre").toDouble();
    };
    const QTransform toSlide = QTransform::fromTranslate(slide->size().width / 2.0, slide->size().height / 2.0)
                                   .scale(1e-3 / slide->mpp->x, 1e-3 / slide->mpp->y)
                                   .translate(-offset("X"), -offset("Y"));
    Annotations annotations;
    std::vector<Draft> drafts;
    for (const pugi::xml_node state : file.root().children("ndpviewstate")) {
        const pugi::xml_node node = state.child("annotation");
        Draft draft = readOutline(file, node);
        if (draft.parts.empty()) {
            annotations.remarks.count("Saved views and annotations of an unknown type, which were left out");
            continue;
        }
        for (Level0Point& point : draft.parts[0][0]) {
            point = toLevel0(toSlide.map(toQt(point)));
        }
        draft.shape = {.name = QString(state.child_value("title")).trimmed(),
                       .note = QString(state.child_value("details")).trimmed(),
                       .colour = colourOf(node, "color")};
        drafts.push_back(std::move(draft));
    }
    finishDrafts(std::move(drafts), annotations, job);
    return annotations;
}

} // namespace histolens
