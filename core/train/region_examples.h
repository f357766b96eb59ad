#pragma once

#include "core/job/job_control.h"
#include "core/train/open_slides.h"
#include "core/train/place_picker.h"

namespace histolens {

/// The sides of regions follow a normal distribution, in level-0 pixels.
struct RegionSides {
    double mean = 0;
    double deviation = 0;
};

/// From the sizes of the images in a folder of annotated ROIs, as √(width × height). Throws Error.
RegionSides sidesOfRois(const QString& folder, const JobControl& job);
/// The standard deviation of the grey values over their mean.
double variationOf(const Pixels& image);

/// Chiocchetti et al.'s regions: random squares of slides, kept if they vary enough, and resized to a window.
class RegionExamples : public Examples {
public:
    struct Options {
        std::optional<RegionSides> sides; ///< if empty, about a window at `mpp`
        double mpp = 0.5;
        std::optional<double> slideMpp; ///< for slides that state none
        double leastVariation = 0.05;
        int windowPx = 224;
        int threads = 0;
    };
    struct Candidate {
        Pixels window;
        Level0Rect box;
        bool isKept = false;
    };

    RegionExamples(const QStringList& slides, const Options& options, const JobControl& job);

    /// That of a region of the mean size in its window; 0 if no slide has a scale.
    double mpp() const { return m_mpp; }
    Candidate candidate(Random& random) const;
    Pixels draw(int label, Random& random) const override;

private:
    struct Source {
        QString path;
        PlacePicker tissue;
        RegionSides sides;
        double mpp = 0;
    };

    Options m_options;
    OpenSlides m_open;
    std::vector<Source> m_sources;
    double m_mpp = 0;
};

} // namespace histolens
