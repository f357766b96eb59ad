#include "ui/session/model_shelf.h"

#include <QtConcurrentRun>

namespace histolens {

void ModelShelf::reload()
{
    QtConcurrent::run(listModels).then(this, [this, request = ++m_requests](std::vector<ModelSummary> models) {
        if (request == m_requests) {
            m_models = std::move(models);
            Q_EMIT changed();
        }
    });
}

} // namespace histolens
