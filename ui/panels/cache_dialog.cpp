#include "ui/panels/cache_dialog.h"

#include "ui/look/widgets.h"
#include "ui/session/preferences.h"

#include <QtWidgets>

namespace histolens {

CacheDialog::CacheDialog(Session& session, QWidget* parent)
    : QDialog(parent), m_session(session), m_size(headingLabel("…"))
{
    constexpr qint64 gibibyte = qint64{1} << 30;
    setWindowTitle("Cached Results");
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(420);
    auto* limit = new QSpinBox;
    limit->setRange(1, 4096);
    limit->setSuffix(" GiB");
    limit->setValue(static_cast<int>(preferences::resultLimitBytes.get() / gibibyte));
    auto* limitLabel = new QLabel("&Limit for each workspace:");
    limitLabel->setBuddy(limit);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* clear = buttons->addButton("Clear &Now", QDialogButtonBox::ResetRole);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_size);
    layout->addWidget(
        plainLabel("Scans and thumbnails can be made again, so the oldest go when the limit is reached. "
                   "Those of open slides stay. Your own work, such as scales and regions, is never removed."));
    layout->addLayout(row({limitLabel, limit, nullptr}));
    layout->addWidget(buttons);

    connect(clear, &QPushButton::clicked, this, [this] { trim(0); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, limit] {
        preferences::resultLimitBytes.set(limit->value() * gibibyte);
        trim(limit->value() * gibibyte);
        accept();
    });
    trim(preferences::resultLimitBytes.get());
}

void CacheDialog::trim(qint64 limitBytes)
{
    m_session.trimResults(limitBytes);
    m_session.store()
        .run([](const Workspace& workspace) { return workspace.results().bytes(); })
        .then(this, [this](qint64 bytes) {
            m_size->setText("Cached results take " + locale().formattedDataSize(bytes, 1) + " in this workspace.");
            Q_EMIT m_session.slidesChanged();
        });
}

} // namespace histolens
