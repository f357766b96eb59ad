#pragma once

#include "ui/session/session.h"

#include <QDialog>

class QLabel;

namespace histolens {

/// Shows how much room a workspace's cached results take, limits that, and clears them.
class CacheDialog : public QDialog {
    Q_OBJECT

public:
    CacheDialog(Session& session, QWidget* parent);

private:
    void trim(qint64 limitBytes);

    Session& m_session;
    QLabel* m_size;
};

} // namespace histolens
