#include "app/annotation_options.h"

#include "app/console.h"
#include <QJsonArray>

namespace histolens {

void addOrigin(CLI::App& command, Origin& origin)
{
    const auto choose = [&origin](const std::string& name) {
        origin = name == "slide" ? Origin::Slide : Origin::Bounds;
    };
    command
        .add_option_function<std::string>(
            "--origin", choose,
            "Where (0, 0) of GeoJSON lies (default: bounds, the scanned part's corner, as in QuPath)")
        ->transform(CLI::IsMember({"bounds", "slide"}, CLI::ignore_case));
}

QJsonArray reportRemarks(const Remarks& remarks)
{
    for (const QString& line : remarks.lines()) {
        printNotice(line);
    }
    return QJsonArray::fromStringList(remarks.lines());
}

} // namespace histolens
