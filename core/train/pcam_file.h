#pragma once

#include "core/train/patch_set.h"

namespace histolens {

/// PatchCamelyon's patches, read from its pair of HDF5 files as they are needed.
class PcamFile : public Examples {
public:
    static constexpr WindowScale scale{.px = 96, .mpp = 0.972};
    static constexpr int labelledPx = 32;

    /// The file of images that `place` names, or that of a split in that folder. Empty if there is none.
    static QString find(const QString& place, const QString& split);

    /// `downsample` leads from the patches' scale to the windows'. Without labels, all have the label 0.
    PcamFile(const QString& path, bool hasLabels, double downsample, int windowPx);
    ~PcamFile() override;

    Pixels draw(int label, Random& random) const override;
    std::size_t validationCount() const override { return m_labels.size(); }
    Example validationExample(std::size_t index) const override;

private:
    struct Images;

    QString m_path;
    double m_downsample;
    int m_windowPx;
    std::unique_ptr<Images> m_images;
    std::vector<std::uint8_t> m_labels;
    std::array<std::vector<std::size_t>, 2> m_byClass;
};

} // namespace histolens
