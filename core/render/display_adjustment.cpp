#include "core/render/display_adjustment.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace histolens {
namespace {

/// Rows are the optical densities of haematoxylin and eosin (Ruifrok and Johnston 2001), and what is left over.
cv::Matx33d stainDensities()
{
    const cv::Vec3d haematoxylin = cv::normalize(cv::Vec3d(0.65, 0.70, 0.29));
    const cv::Vec3d eosin = cv::normalize(cv::Vec3d(0.07, 0.99, 0.11));
    const cv::Vec3d rest = haematoxylin.cross(eosin);
    return {haematoxylin[0], haematoxylin[1], haematoxylin[2], eosin[0], eosin[1], eosin[2], rest[0], rest[1], rest[2]};
}

} // namespace

DisplayAdjuster::DisplayAdjuster(const DisplayAdjustment& adjustment) : m_adjustment(adjustment)
{
    const cv::Matx33d densities = stainDensities();
    const cv::Matx33d unmix = densities.inv();
    const int stain = adjustment.stain == DisplayAdjustment::Stain::Eosin ? 1 : 0;
    for (int value = 0; value < 256; ++value) {
        const double level = (value / 255.0 - 0.5) * adjustment.contrast + 0.5 + adjustment.brightness;
        m_tone[value] = cv::saturate_cast<uchar>(255 * std::pow(std::max(level, 0.0), 1 / adjustment.gamma));
        for (int channel = 0; channel < 3; ++channel) {
            m_stainOf[channel][value] =
                cvRound(-std::log(std::max(value, 1) / 255.0) * unmix(channel, stain) * stepsPerUnit);
        }
    }
    for (int step = 0; step < stainSteps; ++step) {
        const auto light = [&](int channel) {
            return m_tone[cvRound(255 * std::exp(-densities(stain, channel) * step / stepsPerUnit))];
        };
        m_colourOf[step] = qRgb(light(0), light(1), light(2));
    }
}

void DisplayAdjuster::apply(Pixels pixels) const
{
    if (m_adjustment == DisplayAdjustment()) {
        return;
    }
    const auto tone = [this](QRgb pixel) {
        return qRgb(m_tone[qRed(pixel)], m_tone[qGreen(pixel)], m_tone[qBlue(pixel)]);
    };
    const auto oneStain = [this](QRgb pixel) {
        const int amount = m_stainOf[0][qRed(pixel)] + m_stainOf[1][qGreen(pixel)] + m_stainOf[2][qBlue(pixel)];
        return m_colourOf[std::clamp(amount, 0, stainSteps - 1)];
    };
    for (int y = 0; y < pixels.rows; ++y) {
        auto* row = pixels.ptr<QRgb>(y);
        if (m_adjustment.stain == DisplayAdjustment::Stain::Both) {
            std::transform(row, row + pixels.cols, row, tone);
        } else {
            std::transform(row, row + pixels.cols, row, oneStain);
        }
    }
}

} // namespace histolens
