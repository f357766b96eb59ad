#include "core/base/matrix_product.h"

// BLAS's own interface has no header.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void sgemm_(const char* turnsA, const char* turnsB, const int* m, const int* n, const int* k,
                       const float* alpha, const float* a, const int* aStep, const float* b, const int* bStep,
                       const float* beta, float* c, const int* cStep);

namespace histolens {

void multiplyMatrices(const cv::Mat1f& first, const cv::Mat1f& second, cv::Mat1f& result, const Product& product)
{
    result.create(product.turnsFirst ? first.cols : first.rows, product.turnsSecond ? second.rows : second.cols);
    if (result.empty()) {
        return;
    }
    const int depth = product.turnsFirst ? first.rows : first.cols;
    const float kept = product.adds ? 1 : 0;
    const auto firstStep = static_cast<int>(first.step1());
    const auto secondStep = static_cast<int>(second.step1());
    const auto resultStep = static_cast<int>(result.step1());
    // It counts by columns, so the factors change places.
    sgemm_(product.turnsSecond ? "T" : "N", product.turnsFirst ? "T" : "N", &result.cols, &result.rows, &depth,
           &product.factor, second[0], &secondStep, first[0], &firstStep, &kept, result[0], &resultStep);
}

} // namespace histolens
