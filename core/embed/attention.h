#pragma once

#include "core/engine/engine.h"
#include "core/geometry/geometry.h"
#include "core/slide/slide.h"

namespace histolens {

/// Which of a tile's attention maps is meant.
struct AttentionChoice {
    static constexpr int meanOfHeads = -1;
    static constexpr int rollout =
        -2; ///< the heads' mean, followed back through all earlier layers (Abnar and Zuidema 2020)

    int layer = -1; ///< from 0, or -1 for the last
    int head = meanOfHeads;
};

/// Where one token of a ViT looks among the patches of a tile, in every layer and head.
class TileAttention {
public:
    /// The query is the patch at a place in `box`, or else the class token. The engine runs in float32.
    TileAttention(const Engine& engine, const Pixels& window, const Level0Rect& box,
                  std::optional<Level0Point> query = {});

    const Level0Rect& box() const { return m_box; }
    /// The query's patch, if that is one.
    const std::optional<Level0Rect>& queryBox() const { return m_queryBox; }
    /// A weight for each patch. They sum to less than one, by what goes to the class token and the registers.
    cv::Mat1f weights(const AttentionChoice& choice) const;

private:
    Level0Rect m_box;
    std::optional<Level0Rect> m_queryBox;
    int m_grid;
    std::vector<cv::Mat1f> m_layers; ///< rows for the rollout, the mean and each head
};

// These throw Error.
/// Checks that the model is a ViT, with this layer and head.
void requireAttention(const Model& model, const AttentionChoice& choice = {});
/// The side of the model's window in level-0 pixels.
double tileSide(const Model& model, const QString& slide, std::optional<Mpp> mpp);
/// Tiles side by side over the areas, from their middle outwards.
std::vector<Level0Rect> tilesOver(const std::vector<Geometry>& areas, double side);
TileAttention attendTo(const Slide& slide, const Engine& engine, const Level0Rect& box,
                       std::optional<Level0Point> query = {}, const std::stop_token& stop = {});

} // namespace histolens
