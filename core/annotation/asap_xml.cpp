#include "core/annotation/draft.h"
#include "core/annotation/xml_formats.h"
#include "core/base/text.h"

#include <QIODevice>
#include <QSet>

namespace histolens {

namespace {

// ASAP keeps nothing but names and groups when it saves, so these ride in them.
constexpr QLatin1StringView holePrefix("Hole in ");
constexpr QLatin1StringView modelMadePrefix("Model-made: ");
constexpr auto noGroup = "None";

bool isExclusionGroup(const QString& name)
{
    return name == "_2" || name.compare(exclusionClass, Qt::CaseInsensitive) == 0;
}

QString classOfGroup(const QString& group)
{
    const QString name = group.startsWith(modelMadePrefix) ? group.sliced(modelMadePrefix.size()) : group;
    return name == noGroup ? QString() : name.trimmed();
}

QString groupOf(const Shape& shape)
{
    // The space keeps a class of that name apart from no class.
    const QString name = shape.className == noGroup ? shape.className + ' ' : shape.className;
    return (shape.isModelMade ? modelMadePrefix : QLatin1StringView()) + (name.isEmpty() ? noGroup : name);
}

Form formOfType(const QString& type, std::size_t vertices)
{
    static const QHash<QString, Form> forms{
        {"dot", Form::Points}, {"pointset", Form::Points}, {"measurement", Form::Line}, {"rectangle", Form::Rectangle}};
    // A polygon that was never finished is all the user drew of it.
    const Form unfinished = vertices == 1 ? Form::Points : Form::Line;
    return forms.value(type.toLower(), vertices < 3 ? unfinished : Form::Polygon);
}

Level0Ring readCoordinates(const XmlFile& file, pugi::xml_node annotation)
{
    std::vector<std::pair<int, Level0Point>> numbered;
    for (const pugi::xml_node node : annotation.child("Coordinates").children("Coordinate")) {
        numbered.emplace_back(
            node.attribute("Order").as_int(),
            Level0Point{.x = file.number(node, "X", maxCoordinate), .y = file.number(node, "Y", maxCoordinate)});
    }
    std::ranges::stable_sort(numbered, {}, &std::pair<int, Level0Point>::first);
    Level0Ring ring(numbered.size());
    std::ranges::transform(numbered, ring.begin(), &std::pair<int, Level0Point>::second);
    return ring;
}

/// Writes one annotation at a time, so that memory does not grow with the file.
class AsapWriter : pugi::xml_writer {
public:
    explicit AsapWriter(QIODevice& file) : m_file(file) {}

    void annotation(const QString& name, const char* type, const QString& group, QRgb colour,
                    std::span<const Level0Point> points)
    {
        pugi::xml_node node = start("Annotation", name, group, colour);
        node.insert_attribute_after("Type", node.first_attribute()) = type;
        pugi::xml_node list = node.append_child("Coordinates");
        for (int order = 0; const Level0Point& point : points) {
            pugi::xml_node coordinate = list.append_child("Coordinate");
            coordinate.append_attribute("Order") = order++;
            coordinate.append_attribute("X") = std::format("{}", point.x).c_str();
            coordinate.append_attribute("Y") = std::format("{}", point.y).c_str();
        }
        print(node);
    }

    void group(const QString& name, QRgb colour)
    {
        pugi::xml_node node = start("Group", name, noGroup, colour);
        node.append_child("Attributes");
        print(node);
    }

private:
    pugi::xml_node start(const char* tag, const QString& name, const QString& group, QRgb colour)
    {
        static const QRegularExpression notInXml(R"([\x00-\x08\x0b\x0c\x0e-\x1f])");
        m_scratch.reset();
        pugi::xml_node node = m_scratch.append_child(tag);
        node.append_attribute("Name") = QString(name).remove(notInXml).toUtf8().constData();
        node.append_attribute("PartOfGroup") = QString(group).remove(notInXml).toUtf8().constData();
        node.append_attribute("Color") = QColor(colour).name().toUtf8().constData();
        return node;
    }

    void print(pugi::xml_node node) { node.print(*this, "\t", pugi::format_default, pugi::encoding_utf8, 2); }
    void write(const void* data, std::size_t size) override
    {
        m_file.write(static_cast<const char*>(data), static_cast<qint64>(size));
    }

    QIODevice& m_file;
    pugi::xml_document m_scratch;
};

void remarkOnLosses(const Shape& shape, Remarks& remarks)
{
    const Geometry& geometry = shape.geometry;
    const bool isTurnedBox = geometry.form() == Form::Rectangle && !geometry.isUpright();
    for (const auto& [isLost, what] :
         {std::pair(!shape.note.isEmpty(), "Notes that ASAP XML cannot hold"),
          {shape.isLocked, "Locks that ASAP XML cannot hold"},
          {!shape.extras.isEmpty(), "Shapes whose measurements or other QuPath details ASAP XML cannot hold"},
          {!shape.author.isEmpty(), "Shapes whose id, author and time ASAP XML cannot hold"},
          {geometry.parts().size() > 1, "Shapes that were written as one annotation for each part"},
          {geometry.form() == Form::Ellipse || isTurnedBox,
           "Ellipses and turned rectangles that were written as polygons"},
          {geometry.form() == Form::Arrow, "Arrows that were written as measurements"},
          {geometry.form() == Form::Line && geometry.vertexCount() > 2,
           "Lines that were written as one measurement for each segment"}}) {
        if (isLost) {
            remarks.count(what);
        }
    }
}

void writePart(AsapWriter& writer, const Shape& shape, const Part& part, QRgb colour, const QString& holeGroup)
{
    const Geometry& geometry = shape.geometry;
    const std::span<const Level0Point> points = part.front();
    const auto write = [&](const char* type, std::span<const Level0Point> some) {
        writer.annotation(shape.name, type, groupOf(shape), colour, some);
    };
    if (geometry.isArea()) {
        write(geometry.form() == Form::Rectangle && geometry.isUpright() ? "Rectangle" : "Polygon",
              points.first(points.size() - 1));
    } else if (geometry.form() == Form::Points) {
        write(points.size() == 1 ? "Dot" : "PointSet", points);
    } else {
        for (std::size_t first = 0; first + 1 < points.size(); ++first) {
            write("Measurement", points.subspan(first, 2));
        }
    }
    for (const Level0Ring& hole : std::span(part).subspan(1)) {
        writer.annotation(holePrefix + (shape.name.isEmpty() ? classLabel(shape.className) : shape.name), "Polygon",
                          holeGroup, colour, std::span(hole).first(hole.size() - 1));
    }
}

} // namespace

Annotations readAsap(const XmlFile& file, const JobControl& job)
{
    Annotations annotations;
    for (const pugi::xml_node group : file.root().child("AnnotationGroups").children("Group")) {
        if (const QString name = classOfGroup(group.attribute("Name").value()); !isExclusionGroup(name)) {
            annotations.classes.adopt(name, colourOf(group, "Color"));
        }
    }
    std::vector<Draft> drafts;
    for (const pugi::xml_node node : file.root().child("Annotations").children("Annotation")) {
        const QString group = node.attribute("PartOfGroup").value();
        Draft& draft = drafts.emplace_back(Draft{.shape = {.className = classOfGroup(group),
                                                           .name = textOf(node, "Name"),
                                                           .isModelMade = group.startsWith(modelMadePrefix)},
                                                 .parts = {{readCoordinates(file, node)}}});
        draft.form = formOfType(textOf(node, "Type"), draft.parts[0][0].size());
        draft.isExclusion = isExclusionGroup(draft.shape.className);
        draft.belongsToLast = draft.shape.name.startsWith(holePrefix);
        if (draft.shape.className.isEmpty()) {
            draft.shape.colour = colourOf(node, "Color");
        } else if (!draft.isExclusion) {
            annotations.classes.adopt(draft.shape.className, colourOf(node, "Color"));
        }
        if (textOf(node, "Type") == "Spline") {
            annotations.remarks.count("Splines that were read as the polygons through their points");
        }
    }
    finishDrafts(std::move(drafts), annotations, job);
    return annotations;
}

void writeAsap(QIODevice& file, const ShapeList& shapes, const ClassList& classes, Remarks& remarks)
{
    const bool isCamelyon16 = std::ranges::any_of(shapes, [](const ShapePtr& one) { return one->className == "_0"; });
    const QString holeGroup = isCamelyon16 ? "_2" : exclusionClass;
    QMap<QString, QRgb> groups;
    AsapWriter writer(file);
    file.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ASAP_Annotations>\n\t<Annotations>\n");
    for (const ShapePtr& shape : shapes) {
        remarkOnLosses(*shape, remarks);
        groups.insert(groupOf(*shape), classes.colourOf(shape->className));
        for (const Part& part : shape->geometry.parts()) {
            writePart(writer, *shape, part, classes.colourOf(*shape), holeGroup);
            if (part.size() > 1) {
                groups.insert(holeGroup, classes.colourOf(holeGroup));
            }
        }
    }
    file.write("\t</Annotations>\n\t<AnnotationGroups>\n");
    groups.remove(noGroup);
    for (const auto& [name, colour] : groups.asKeyValueRange()) {
        writer.group(name, colour);
    }
    file.write("\t</AnnotationGroups>\n</ASAP_Annotations>\n");
}

} // namespace histolens
