#pragma once

#include "core/nn/weights.h"
#include <QString>
#include <optional>

namespace histolens {

/// A model on the hub that is worth suggesting, with what its files leave out.
struct CatalogueEntry {
    QString name;
    QString scope;
    double mpp = 0;
    int megabytes = 0;
    QString licence;
    QString positive;
    std::optional<nn::Normalisation> normalisation;

    QString description() const;
};

std::vector<CatalogueEntry> catalogue();
/// Empty for a model that is not listed.
CatalogueEntry catalogueEntry(const QString& name);

/// A general encoder that needs no account and allows any use.
constexpr auto suggestedEncoder = "facebook/dinov2-small";

} // namespace histolens
