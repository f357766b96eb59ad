#pragma once

#include "core/evaluate/slide_truth.h"
#include "core/geometry/figure.h"
#include "core/model/model.h"
#include "core/train/open_slides.h"
#include "core/train/place_picker.h"

namespace histolens {

/// Where a slide's normal windows may come from.
enum class Negatives : std::uint8_t { None, Outlined, Anywhere };

struct TrainingSlide {
    SlideTruth truth; ///< with a path and a scale
    Negatives negatives = Negatives::Anywhere;
};

/// Fresh windows from slides: of a slide that has the class, with equal chance, and from anywhere that has it.
/// A window is tumour (1) if any tumour lies in its labelled centre.
class SlideExamples : public Examples {
public:
    struct Options {
        bool usesOtsu = false; ///< for the tissue, as the paper does, in place of the scan's mask
        bool minesRejected = false;
        int threads = 0;
    };
    struct Draw {
        std::size_t slide = 0;
        Level0Point centre;
        Pixels window;
    };

    SlideExamples(const std::vector<TrainingSlide>& slides, Model model, const Options& options, const JobControl& job);

    std::size_t slidesWith(int label) const { return m_having.at(label).size(); }
    Draw drawPlaced(int label, Random& random) const;
    Pixels draw(int label, Random& random) const override { return drawPlaced(label, random).window; }
    std::size_t validationCount() const override { return 1000; }
    Example validationExample(std::size_t index) const override;

private:
    /// Areas that are quick to ask about.
    struct Areas {
        explicit Areas(std::vector<Geometry> geometries = {});
        bool meet(const Level0Rect& box) const;
        bool hold(const Level0Rect& box) const;

        std::vector<Geometry> all;
        BoxIndex index;
    };
    struct Prepared {
        QString path;
        cv::Size2d downsample;
        bool needsOutline = false;
        Areas tumour, normal, ignored;
        std::array<PlacePicker, 2> places;
        PlacePicker rejected;
    };

    Prepared prepare(const TrainingSlide& slide, const Options& options, const JobControl& job) const;
    std::optional<Level0Point> findPlace(const Prepared& slide, int label, bool isRejected, Random& random) const;
    static Level0Rect boxAt(const Prepared& slide, Level0Point centre, int sidePx);

    Model m_model;
    OpenSlides m_open;
    std::vector<Prepared> m_slides;
    std::array<std::vector<std::size_t>, 2> m_having;
    std::vector<std::size_t> m_havingRejected;
};

} // namespace histolens
