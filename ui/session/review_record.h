#pragma once

#include "core/review/slide_review.h"
#include "ui/session/store_queue.h"

#include <QTimer>

namespace histolens {

/// Keeps an open slide's review and the stored one alike. What cannot be stored is tried again.
class ReviewRecord : public QObject {
    Q_OBJECT
public:
    ReviewRecord(StoreQueue& store, SlideRecord slide, const SlideReview& stored);
    ~ReviewRecord() override;

    const SlideReview& review() const { return m_review; }
    void set(SlideReview review);
    /// This is stored a little later, because it changes all the time.
    void addSeen(const QRegion& cells);
    /// Stores what has changed, and takes in what others have stored.
    void synchronise();
    /// False from a failure until the next success.
    bool isSaved() const;

Q_SIGNALS:
    void changed(const histolens::SlideReview& before);
    void savedChanged();

private:
    struct Stored;

    StoreQueue& m_store;
    SlideRecord m_slide;
    SlideReview m_review;
    std::shared_ptr<Stored> m_stored;
    QTimer m_later;
};

} // namespace histolens
