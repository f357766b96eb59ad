#pragma once

#include "core/probe/head_fitting.h"
#include "core/probe/roi_features.h"
#include "core/probe/splits.h"

namespace histolens {

struct ProbeOptions {
    ProbeSource source;
    RoiEmbedding embedding;
    HeadKind head = HeadKind::Mlp;
    std::optional<Splitting> splitting; ///< by default by groups, where they are known
    int repeats = 100;
    std::uint64_t seed = 0;
    QString out; ///< for the model; empty for none
};

struct Spread {
    double mean = 0;
    double deviation = 0;
};

struct ProbeResult {
    std::vector<ProbeItem> items;
    std::vector<int> labels;
    QStringList classes;
    Splitting splitting = Splitting::Random;
    qsizetype groups = 0;
    int repeats = 0;
    qsizetype cached = 0;
    bool hasSlides = false;

    Spread weightedF1;
    Spread auc;
    std::vector<Spread> f1;
    /// For each item, how often it was taken for each class while it was held out, and its mean probabilities then.
    cv::Mat1i votes;
    cv::Mat1d heldOut;

    /// Summed over the repeats, with a row for each true class.
    cv::Mat1i confusion() const;
};

/// Measures a head on the encoder's features, and saves one that is fitted on all examples. Throws Error and Cancelled.
ProbeResult probe(const Model& encoder, const ProbeOptions& options, const JobControl& job);

} // namespace histolens
