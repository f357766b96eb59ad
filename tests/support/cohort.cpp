#include "tests/support/cohort.h"

#include "core/annotation/annotation_file.h"
#include "core/image/image_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/shapes.h"

namespace histolens::test {

QString writeCase(const QString& name, const std::vector<cv::Rect>& lesions, int seed)
{
    Pixels image = tissueOnGlass({1400, 1000}, {100, 100, 1100, 800}, seed);
    for (const cv::Rect& lesion : lesions) {
        image(lesion) = rgb(20, 200, 20);
    }
    return writeSlide(name, image);
}

void writeOutlines(const QString& name, const std::vector<std::pair<QString, cv::Rect>>& outlines)
{
    ShapeList shapes;
    for (const auto& [className, box] : outlines) {
        shapes.push_back(shared({.geometry = rectangle(box.x, box.y, box.width, box.height), .className = className}));
    }
    writeAnnotations(scratch(name), shapes, {}, {});
}

QString writeCamelyon()
{
    const cv::Rect lesion(600, 300, 300, 300);
    for (int number = 1; number <= 2; ++number) {
        writeCase(QString("camelyon/training/tumor/Tumor_00%1.tif").arg(number), {lesion}, number);
        writeOutlines(QString("camelyon/training/annotations/tumor_00%1.xml").arg(number), {{"_0", lesion}});
        writeCase(QString("camelyon/training/normal/normal_00%1.tif").arg(number), {}, 10 + number);
    }
    writeCase("camelyon/testing/images/test_001.tif", {lesion}, 20);
    writeOutlines("camelyon/testing/annotations/test_001.xml", {{"Tumor", lesion}});
    return scratch("camelyon");
}

QString writeClassFolders(const QString& name, int perClass)
{
    for (int index = 0; index < 3 * perClass; ++index) {
        Pixels image = texture({100 + index % 7, 90}, index);
        addMarker(image, {50, 45}, 1 + index % 3 * 20);
        writeImage(
            scratch(name + '/' + std::array{"bare", "some", "tumour"}.at(index % 3) + QString("/%1.png").arg(index)),
            viewAsImage(image));
    }
    return scratch(name);
}

} // namespace histolens::test
