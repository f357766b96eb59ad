#pragma once

#include "core/geometry/geometry.h"
#include "core/job/job_control.h"
#include <QStringList>

namespace histolens {

enum class Split : std::uint8_t { Training, Validation, Test };

/// Something to embed as one vector: an image, a whole slide, or an area of a slide.
struct Roi {
    QString path;
    Geometry area;             ///< empty for all of the file
    std::optional<double> mpp; ///< goes before the file's own

    /// The file's name, with the place of an area.
    QString text() const;
};

struct ProbeItem {
    Roi roi;
    QString label;
    QString group;              ///< its slide or patient, if that is known
    std::optional<Split> split; ///< the data set's own
};

struct ProbeSource {
    QString path; ///< class folders, a CSV, BRACS, BACH, exported ROIs, or a workspace
    std::optional<double> mpp;
    bool mergesBracs = false; ///< into benign, atypical and malignant
};

/// Throws Error and Cancelled.
std::vector<ProbeItem> listProbeItems(const ProbeSource& source, const JobControl& job);

} // namespace histolens
