#pragma once

#include "core/model/library.h"
#include <QObject>

namespace histolens {

/// The library's list, read in the background.
class ModelShelf : public QObject {
    Q_OBJECT

public:
    ModelShelf() { reload(); }

    const std::vector<ModelSummary>& models() const { return m_models; }
    void reload();

Q_SIGNALS:
    void changed();

private:
    std::vector<ModelSummary> m_models;
    int m_requests = 0;
};

} // namespace histolens
