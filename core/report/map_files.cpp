#include "core/report/map_files.h"

#include "core/base/logit.h"
#include "core/base/text.h"
#include "core/detect/class_map.h"
#include "core/detect/windows.h"
#include "core/image/tiff_writer.h"
#include <QJsonDocument>

namespace histolens {

namespace {

constexpr float unreadableScore = -1;

QByteArray gridTiff(const HeatmapGrid& grid, int threads, const std::function<cv::Mat1f(int)>& blockOf)
{
    const TiffDescription description{.mpp = {grid.cellUm, grid.cellUm},
                                      .text = QJsonDocument(describeGrid(grid)).toJson(QJsonDocument::Compact)};
    return encodeFloatTiff(grid.size, HeatmapGrid::blockSide, description, threads,
                           [&](cv::Point place) { return blockOf(grid.blockAt(place)); });
}

cv::Mat1f scoresOf(const Heatmap& map, int block)
{
    cv::Mat1f values = map.read(map.grid().blockCells(block));
    std::for_each_n(values[0], values.total(), [](float& value) {
        if (!std::isnan(value)) {
            value = value == Heatmap::unreadable ? unreadableScore : scoreOf(value);
        }
    });
    return values;
}

} // namespace

QJsonObject describeGrid(const HeatmapGrid& grid)
{
    return {{"width", grid.size.width},  {"height", grid.size.height}, {"origin_x", grid.origin.x},
            {"origin_y", grid.origin.y}, {"step_x", grid.step.width},  {"step_y", grid.step.height},
            {"step_um", grid.cellUm},    {"not_analysed", "NaN"},      {"unreadable", unreadableScore}};
}

QByteArray heatmapTiff(const Heatmap& map, int threads)
{
    return gridTiff(map.grid(), threads, [&](int block) { return scoresOf(map, block); });
}

QByteArray classMapTiff(const ClassMaps& maps, const Model& model, int threads)
{
    return gridTiff(maps.front().grid(), threads, [&](int block) {
        cv::Mat1f values = scoresOf(maps.front(), block);
        if (const cv::Mat1b winners = likeliestClasses(maps, model, block); !winners.empty()) {
            cv::subtract(winners, 1, values, winners, CV_32F);
        }
        return values;
    });
}

void writeWindowTable(QIODevice& file, const ClassMaps& maps, const Model& model)
{
    QByteArray header = "minx,miny,width,height";
    for (const QString& name : model.classes) {
        header += ',' + csvField("prob_" + name);
    }
    file.write(header + '\n');
    const HeatmapGrid& grid = maps.front().grid();
    const std::vector<int> mapped = model.mappedClasses();
    for (int block = 0; block < maps.front().blockCount(); ++block) {
        std::vector<cv::Point> cells;
        if (!maps.front().block(block).empty()) {
            cv::findNonZero(analysedCells(maps.front().block(block)), cells);
        }
        for (const cv::Point& cell : cells) {
            const Level0Rect box = windowsBox(grid, model, {cell + grid.blockCells(block).tl(), cv::Size(1, 1)});
            QByteArrayList fields;
            for (const double number : {box.x, box.y, box.width, box.height}) {
                fields.append(QByteArray::number(qRound64(number)));
            }
            for (int index = 0; index < model.classes.size(); ++index) {
                const auto at = std::ranges::find(mapped, index);
                fields.append(floatText(scoreOf(at == mapped.end() ? -maps.front().block(block)(cell)
                                                                   : maps[at - mapped.begin()].block(block)(cell))));
            }
            file.write(fields.join(',') + '\n');
        }
    }
}

} // namespace histolens
