#include "core/embed/attention.h"

#include "core/base/error.h"

namespace histolens {

TileAttention::TileAttention(const Engine& engine, const Pixels& window, const Level0Rect& box,
                             std::optional<Level0Point> query)
    : m_box(box), m_grid(window.cols / static_cast<int>(engine.model().vit()->patchPx))
{
    const std::vector<cv::Mat1f> layers = engine.attention(window);
    const int tokens = layers.front().cols;
    const int heads = layers.front().rows / tokens;
    const int prefix = tokens - m_grid * m_grid;
    int token = 0;
    if (query) {
        const cv::Size2d patch(box.width / m_grid, box.height / m_grid);
        const int column = std::clamp(cvFloor((query->x - box.x) / patch.width), 0, m_grid - 1);
        const int row = std::clamp(cvFloor((query->y - box.y) / patch.height), 0, m_grid - 1);
        token = prefix + row * m_grid + column;
        m_queryBox = {.x = box.x + column * patch.width,
                      .y = box.y + row * patch.height,
                      .width = patch.width,
                      .height = patch.height};
    }

    // Row i follows the query back from layer i. Half of each token passes a layer by, on the residual path.
    cv::Mat1f rolled = cv::Mat1f::zeros(static_cast<int>(layers.size()), tokens);
    rolled.col(token) = 1;
    m_layers.resize(layers.size());
    for (int layer = rolled.rows - 1; layer >= 0; --layer) {
        cv::Mat1f mean;
        cv::reduce(layers[layer].reshape(1, heads), mean, 0, cv::REDUCE_AVG);
        mean = mean.reshape(1, tokens);
        cv::Mat1f later = rolled.rowRange(layer, rolled.rows);
        cv::Mat((later * mean + later) / 2).copyTo(later);
        cv::Mat1f& rows = m_layers[layer] = cv::Mat1f(2 + heads, tokens - prefix);
        mean.row(token).colRange(prefix, tokens).copyTo(rows.row(1));
        for (int head = 0; head < heads; ++head) {
            layers[layer].row(head * tokens + token).colRange(prefix, tokens).copyTo(rows.row(2 + head));
        }
    }
    for (int layer = 0; layer < rolled.rows; ++layer) {
        rolled.row(layer).colRange(prefix, tokens).copyTo(m_layers[layer].row(0));
    }
}

cv::Mat1f TileAttention::weights(const AttentionChoice& choice) const
{
    return (choice.layer < 0 ? m_layers.back() : m_layers.at(choice.layer))
        .row(choice.head - AttentionChoice::rollout)
        .reshape(1, m_grid);
}

void requireAttention(const Model& model, const AttentionChoice& choice)
{
    const nn::VitLayout* vit = model.vit();
    if (vit == nullptr) {
        throw Error(model.name, "only a ViT has attention");
    }
    if (choice.layer >= vit->depth || choice.head >= vit->settings.heads) {
        throw Error(model.name, QString("it has the layers 0 to %1, and the heads 0 to %2")
                                    .arg(vit->depth - 1)
                                    .arg(vit->settings.heads - 1));
    }
}

double tileSide(const Model& model, const QString& slide, std::optional<Mpp> mpp)
{
    if (model.mpp == 0) {
        throw Error(
            model.name,
            "this model has no scale, which a slide needs; give its µm/px with --model-mpp, or in the Models panel");
    }
    if (!mpp) {
        throw Error(slide, "it states no believable scale; give its µm/px with --mpp, or with Set Scale in the window");
    }
    return std::max(1.0, std::round(model.windowPx * model.mpp / mpp->mean()));
}

std::vector<Level0Rect> tilesOver(const std::vector<Geometry>& areas, double side)
{
    constexpr std::size_t maxTiles = 4000;
    Level0Rect all = areas.front().box();
    std::ranges::for_each(areas, [&](const Geometry& area) { all = all.joinedWith(area.box()); });
    std::vector<Level0Rect> tiles;
    for (const auto [row, column] : std::views::cartesian_product(std::views::iota(0, cvCeil(all.height / side)),
                                                                  std::views::iota(0, cvCeil(all.width / side)))) {
        const Level0Rect tile{
            .x = std::round(all.x) + column * side, .y = std::round(all.y) + row * side, .width = side, .height = side};
        if (std::ranges::any_of(
                areas, [&](const Geometry& area) { return area.contains(tile.centre()) || area.outlineMeets(tile); })) {
            tiles.push_back(tile);
        }
        if (tiles.size() > maxTiles) {
            throw Error(
                QString("the region needs more than the limit of %1 tiles; choose a smaller one").arg(maxTiles));
        }
    }
    std::ranges::stable_sort(
        tiles, {}, [&](const Level0Rect& tile) { return Mpp::square(1).distanceUm(tile.centre(), all.centre()); });
    return tiles;
}

TileAttention attendTo(const Slide& slide, const Engine& engine, const Level0Rect& box,
                       std::optional<Level0Point> query, const std::stop_token& stop)
{
    const Region region = slide.read(box, {engine.model().windowPx, engine.model().windowPx}, stop);
    if (!region.unreadable.empty()) {
        throw Error(slide.path(), "the file is damaged at this place");
    }
    return {engine, region.pixels, box, query};
}

} // namespace histolens
