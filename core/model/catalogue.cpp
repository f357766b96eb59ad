#include "core/model/catalogue.h"

#include <algorithm>

namespace histolens {

QString CatalogueEntry::description() const
{
    return QString("%1 µm/px, %2 MB, ").arg(mpp, 0, 'g', 3).arg(megabytes) + licence;
}

std::vector<CatalogueEntry> catalogue()
{
    return {
        {.name = "kaczmarj/lymphnodes-tiatoolbox-resnet50.patchcamelyon",
         .scope = "This classifier knows metastases in H&E-stained lymph nodes.",
         .mpp = 1,
         .megabytes = 94,
         .licence = "CC BY 4.0",
         .positive = "Metastasis"},
        {.name = "kaczmarj/colorectal-tiatoolbox-resnet50.kather100k",
         .scope = "This classifier knows nine kinds of H&E-stained colorectal tissue.",
         .mpp = 0.5,
         .megabytes = 94,
         .licence = "licence on its page"},
        {.name = "1aurent/vit_small_patch16_224.lunit_dino",
         .scope = "This encoder learnt from H&E slides of many cancers.",
         .mpp = 0.5,
         .megabytes = 87,
         .licence = "non-commercial",
         .normalisation = nn::Normalisation{.mean = {0.70322989F, 0.53606487F, 0.66096631F},
                                            .deviation = {0.21716536F, 0.26081574F, 0.20723464F}}},
        {.name = "owkin/phikon",
         .scope = "This encoder learnt from H&E slides of many cancers.",
         .mpp = 0.5,
         .megabytes = 346,
         .licence = "non-commercial"},
        {.name = "bioptimus/H0-mini",
         .scope = "This encoder was distilled from a large one for H&E slides.",
         .mpp = 0.5,
         .megabytes = 343,
         .licence = "CC BY-NC-ND 4.0, gated"},
        {.name = suggestedEncoder,
         .scope = "This encoder learnt from photographs, not from slides.",
         .mpp = 0.5,
         .megabytes = 88,
         .licence = "Apache 2.0"},
    };
}

CatalogueEntry catalogueEntry(const QString& name)
{
    const std::vector<CatalogueEntry> all = catalogue();
    const auto found = std::ranges::find_if(
        all, [&](const CatalogueEntry& one) { return name.compare(one.name, Qt::CaseInsensitive) == 0; });
    return found == all.end() ? CatalogueEntry() : *found;
}

} // namespace histolens
