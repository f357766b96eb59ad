#include "core/annotation/draft.h"
#include "core/annotation/xml_formats.h"

namespace histolens {

namespace {

QString classOfLayer(pugi::xml_node layer)
{
    QStringList names{textOf(layer, "Name"), textOf(layer.child("Attributes").child("Attribute"), "Name"),
                      "Layer " + textOf(layer, "Id")};
    names.removeAll("");
    names.removeAll("Description"); // ImageScope's own attribute
    return names.first().trimmed();
}

std::optional<QRgb> colourOfLayer(pugi::xml_node layer)
{
    const QRgb blueGreenRed = layer.attribute("LineColor").as_uint();
    return layer.attribute("LineColor").empty()
               ? std::nullopt
               : std::optional(qRgb(qBlue(blueGreenRed), qGreen(blueGreenRed), qRed(blueGreenRed)));
}

std::optional<Form> statedForm(pugi::xml_node region)
{
    static const QHash<QString, Form> forms{{"points", Form::Points},   {"rectangle", Form::Rectangle},
                                            {"polygon", Form::Polygon}, {"ellipse", Form::Ellipse},
                                            {"area", Form::Polygon},    {"0", Form::Polygon},
                                            {"1", Form::Rectangle},     {"2", Form::Ellipse},
                                            {"3", Form::Arrow},         {"4", Form::Line}};
    for (const char* attribute : {"GeoShape", "Type"}) {
        if (const auto found = forms.find(textOf(region, attribute).toLower()); found != forms.end()) {
            return *found;
        }
    }
    return std::nullopt;
}

Draft readRegion(const XmlFile& file, pugi::xml_node region, Remarks& remarks)
{
    Level0Ring points;
    for (const pugi::xml_node vertex : region.child("Vertices").children("Vertex")) {
        points.push_back({.x = file.number(vertex, "X", maxCoordinate), .y = file.number(vertex, "Y", maxCoordinate)});
    }
    const std::optional<Form> stated = statedForm(region);
    Form form = stated.value_or(Form::Polygon);
    if (!stated || (form == Form::Arrow && points.size() > 2)) {
        remarks.count("Regions of an unknown type, which were read by their number of vertices");
        form = Form::Polygon;
    }
    if ((form == Form::Rectangle || form == Form::Ellipse) && points.size() == 2) {
        points = boxGeometry(form, points[0], points[1]).parts()[0][0];
    } else if (points.size() == 1) {
        form = Form::Points;
    } else if (form == Form::Polygon && points.size() == 2) {
        form = Form::Line;
    } else if (form == Form::Ellipse) {
        form = Form::Polygon;
    }
    return {.shape = {.name = textOf(region, "Text")},
            .form = form,
            .parts = {{points}},
            .isExclusion = region.attribute("NegativeROA").as_bool()};
}

} // namespace

Annotations readImageScope(const XmlFile& file, const JobControl& job)
{
    Annotations annotations;
    std::vector<Draft> drafts;
    for (int number = 0; const pugi::xml_node layer : file.root().children("Annotation")) {
        const QString className = classOfLayer(layer);
        annotations.classes.adopt(className, colourOfLayer(layer));
        for (const pugi::xml_node region : layer.child("Regions").children("Region")) {
            drafts.push_back(readRegion(file, region, annotations.remarks));
            drafts.back().shape.className = className;
            drafts.back().layer = number;
        }
        ++number;
    }
    finishDrafts(std::move(drafts), annotations, job);
    return annotations;
}

} // namespace histolens
