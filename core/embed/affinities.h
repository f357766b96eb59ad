#pragma once

#include "core/embed/neighbours.h"

namespace histolens {

/// t-SNE's symmetric probabilities, which sum to one, as a sparse matrix by rows.
struct Affinities {
    std::vector<std::size_t> starts;
    std::vector<int> partners;
    std::vector<float> weights;
};

/// Turns one row's squared distances into Gaussian weights that sum to one and have this perplexity.
void toConditional(std::span<float> distances, double perplexity);
Affinities affinitiesOf(Neighbours& neighbours, double perplexity, int threads, const std::stop_token& stop);

} // namespace histolens
