#include "core/evaluate/roc.h"

#include "core/base/error.h"

#include <algorithm>

namespace histolens {

double rocAuc(std::vector<ScoredCase> cases)
{
    std::ranges::sort(cases, {}, &ScoredCase::score);
    double positives = 0;
    double negatives = 0;
    double wins = 0;
    for (auto tie = cases.begin(); tie != cases.end();) {
        const auto end = std::find_if(tie + 1, cases.end(), [&](const auto& next) { return next.score != tie->score; });
        const auto tiedPositives = static_cast<double>(std::count_if(tie, end, [](auto one) { return one.positive; }));
        const double tiedNegatives = static_cast<double>(end - tie) - tiedPositives;
        wins += tiedPositives * (negatives + tiedNegatives / 2);
        positives += tiedPositives;
        negatives += tiedNegatives;
        tie = end;
    }
    if (positives == 0 || negatives == 0) {
        throw Error("an AUC needs both tumour and other cases");
    }
    return wins / (positives * negatives);
}

} // namespace histolens
