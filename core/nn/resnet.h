#pragma once

#include "core/nn/layers.h"

namespace histolens::nn {

/// He et al. 2016, as torchvision builds it.
class ResNet : public Network {
public:
    ResNet(const ResNetLayout& layout, Normalisation normalisation, std::int64_t classes);

    torch::Tensor features(const torch::Tensor& images) override;
    FoldedResNet folded() const;

private:
    class Filters;
    struct Unit {
        std::shared_ptr<Filters> filters;
        std::shared_ptr<BatchNorm> norm;

        torch::Tensor forward(const torch::Tensor& x) const;
        FoldedConvolution folded() const;
    };
    struct Block {
        std::vector<Unit> path;
        std::optional<Unit> shortcut;
    };
    struct Shape {
        std::int64_t outputs = 0;
        int size = 1;
        int stride = 1;
    };

    Unit addUnit(const std::string& filters, const std::string& norm, std::int64_t inputs, const Shape& shape);
    void addBlock(const std::string& name, std::int64_t inputs, const std::vector<Shape>& shapes, int stride);

    Unit m_stem;
    std::vector<Block> m_blocks;
};

} // namespace histolens::nn
