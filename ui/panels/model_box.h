#pragma once

#include "ui/workbench.h"
#include <QComboBox>

namespace histolens {

/// A choice among the library's models, which follows the library.
class ModelBox : public QComboBox {
public:
    using Filter = std::function<bool(const ModelSummary&)>;

    /// With `none`, that is the first choice, and has no path.
    ModelBox(ModelShelf& shelf, Filter accepts, QString none = {});

    QString path() const { return currentData().toString(); }

private:
    void fill(const ModelShelf& shelf);

    Filter m_accepts;
    QString m_none;
};

/// A button that downloads a stronger encoder and chooses it in `box`. It hides once the library has that.
QWidget* makeEncoderOffer(Workbench& bench, ModelBox& box);

} // namespace histolens
