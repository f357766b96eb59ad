#pragma once

#include <opencv2/core.hpp>

namespace histolens {

struct Product {
    bool turnsFirst = false;
    bool turnsSecond = false;
    float factor = 1;
    bool adds = false; ///< to what the result holds
};

/// By BLAS, at any size. OpenCV's product is slow for thin matrices, and oneDNN's can be built without its kernels.
void multiplyMatrices(const cv::Mat1f& first, const cv::Mat1f& second, cv::Mat1f& result, const Product& product = {});

} // namespace histolens
