#include "core/annotation/candidate_shapes.h"

#include "core/geometry/figure.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace histolens {

ShapeList candidateShapes(const std::vector<Candidate>& candidates, const QString& className)
{
    ShapeList shapes;
    for (const Candidate& candidate : candidates) {
        const QJsonObject measurements{{"score", candidate.peak.score},
                                       {"length_mm", candidate.lengthMm},
                                       {"area_mm2", candidate.areaMm2},
                                       {"excess", candidate.excess}};
        shapes.push_back(shared(
            {.geometry = tidied(Form::Polygon, {candidate.outline}),
             .className = className,
             .name = QString("Candidate %1").arg(shapes.size() + 1),
             .isModelMade = true,
             .extras = QJsonDocument(QJsonObject{{"measurements", measurements}}).toJson(QJsonDocument::Compact)}));
    }
    return shapes;
}

} // namespace histolens
