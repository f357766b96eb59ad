#include "core/embed/attention_picture.h"

#include "core/annotation/regions.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/geometry/to_qt.h"
#include "core/image/image_file.h"
#include "core/job/in_order.h"
#include "core/job/parallel.h"
#include "core/slide/open_source.h"
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QPainter>
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

const std::array<QRgb, 256>& colourTable()
{
    static const auto table = [] {
        cv::Mat1b ramp(1, 256);
        std::ranges::iota(ramp, 0);
        cv::Mat3b colours;
        cv::applyColorMap(ramp, colours, cv::COLORMAP_HOT);
        std::array<QRgb, 256> values{};
        std::ranges::transform(colours, values.begin(),
                               [](const cv::Vec3b& bgr) { return qRgb(bgr[2], bgr[1], bgr[0]); });
        return values;
    }();
    return table;
}

QJsonArray toJson(const Level0Rect& box)
{
    return {box.x, box.y, box.width, box.height};
}

QJsonObject valuesOf(const Model& model, const std::vector<TileAttention>& tiles, const AttentionChoice& choice)
{
    QJsonArray list;
    for (const TileAttention& tile : tiles) {
        const cv::Mat1f weights = tile.weights(choice);
        QJsonArray rows;
        for (int row = 0; row < weights.rows; ++row) {
            QJsonArray values;
            std::copy_n(weights[row], weights.cols, std::back_inserter(values));
            rows.append(values);
        }
        list.append(QJsonObject{{"box", toJson(tile.box())},
                                {"query", tile.queryBox()
                                              .transform([](const Level0Rect& box) { return QJsonValue(toJson(box)); })
                                              .value_or("class token")},
                                {"weights", rows}});
    }
    const QJsonValue combined = choice.head == AttentionChoice::rollout ? "rollout" : "mean";
    return {{"format_version", 1},
            {"model", QJsonObject{{"name", model.name}, {"sha256", model.sha256}, {"window_px", model.windowPx}}},
            {"layer", choice.layer < 0 ? qint64{model.vit()->depth - 1} : choice.layer},
            {"head", choice.head < 0 ? combined : choice.head},
            {"tiles", list}};
}

} // namespace

QList<QColor> attentionColours()
{
    return colourTable() | std::views::stride(17) | std::views::transform([](QRgb colour) { return QColor(colour); }) |
           std::ranges::to<QList<QColor>>();
}

QImage attentionImage(const cv::Mat1f& weights)
{
    QImage image(weights.cols, weights.rows, QImage::Format_ARGB32_Premultiplied);
    cv::Mat1b levels;
    weights.convertTo(levels, CV_8U, 255 / (attentionRange * cv::mean(weights)[0] + 1e-30));
    for (int y = 0; y < levels.rows; ++y) {
        std::transform(levels[y], levels[y] + levels.cols, reinterpret_cast<QRgb*>(image.scanLine(y)),
                       [](uchar level) { return colourTable().at(level); });
    }
    return image;
}

QString choiceText(const Model& model, const AttentionChoice& choice)
{
    const QString combined = choice.head == AttentionChoice::rollout ? "rollout" : "all heads";
    return QString("layer %1, ").arg(choice.layer < 0 ? model.vit()->depth - 1 : choice.layer) +
           (choice.head < 0 ? combined : QString("head %1").arg(choice.head));
}

QString attentionValuesPath(const QString& picturePath)
{
    return picturePath.chopped(QFileInfo(picturePath).suffix().size()) + "json";
}

void writeAttention(const QString& path, const Slide& slide, const Model& model,
                    const std::vector<TileAttention>& tiles, const AttentionChoice& choice)
{
    constexpr double longestSide = 4096;
    Level0Rect all = tiles.front().box();
    std::ranges::for_each(tiles, [&](const TileAttention& tile) { all = all.joinedWith(tile.box()); });
    const double scale = std::min(1.0, longestSide / std::max(all.width, all.height));
    QImage picture =
        viewAsImage(slide.read(all, {cvCeil(all.width * scale), cvCeil(all.height * scale)}).pixels).copy();
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.setOpacity(0.65);
    painter.scale(picture.width() / all.width, picture.height() / all.height);
    painter.translate(-all.x, -all.y);
    for (const TileAttention& tile : tiles) {
        painter.drawImage(toQt(tile.box()), attentionImage(tile.weights(choice)));
    }
    painter.end();
    writeImage(path, picture);
    writeFile(attentionValuesPath(path), QJsonDocument(valuesOf(model, tiles, choice)).toJson(QJsonDocument::Compact));
}

std::size_t exportAttention(const Model& model, const AttentionOptions& options, const JobControl& job)
{
    requireAttention(model, options.choice);
    requireWritable(options.out);
    const Slide slide(options.input);
    const bool isSlide = isWholeSlide(options.input);
    std::vector boxes{slide.info().bounds};
    if (!options.region.isEmpty()) {
        const std::optional<Mpp> mpp = options.mpp ? Mpp::square(*options.mpp) : slide.info().mpp;
        boxes = tilesOver(regionsOf(options.region, slide.info()),
                          mpp || isSlide ? tileSide(model, slide.path(), mpp) : model.windowPx);
    } else if (isSlide) {
        throw Error(options.input, "this is a slide; say where to look with --region X,Y,WIDTH,HEIGHT");
    }
    // A patch looks only within its own tile.
    if (const auto query = options.query) {
        const auto own =
            std::ranges::find_if(boxes, [&](const Level0Rect& box) { return toQt(box).contains(toQt(*query)); });
        boxes = own != boxes.end() ? std::vector{*own}
                                   : throw Error(options.input, "the query lies outside the image or the region");
    }
    const Engine engine(model, Precision::Float32);
    std::vector<TileAttention> tiles;
    InOrder<TileAttention> ordered([&](const TileAttention& tile) { tiles.push_back(tile); });
    parallelFor(boxes.size(), options.threads, [&](std::size_t index) {
        job.advance("Attending", static_cast<double>(index) / static_cast<double>(boxes.size()));
        ordered.put(index, attendTo(slide, engine, boxes[index], options.query));
    });
    writeAttention(options.out, slide, model, tiles, options.choice);
    return tiles.size();
}

} // namespace histolens
