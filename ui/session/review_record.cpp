#include "ui/session/review_record.h"

#include "core/review/review_store.h"

namespace histolens {

struct ReviewRecord::Stored {
    SlideReview review; ///< used on the store's thread alone
    std::atomic<bool> hasFailed = false;
};

ReviewRecord::ReviewRecord(StoreQueue& store, SlideRecord slide, const SlideReview& stored)
    : m_store(store), m_slide(std::move(slide)), m_review(stored), m_stored(std::make_shared<Stored>(stored))
{
    m_later.setSingleShot(true);
    m_later.setInterval(3000);
    m_later.callOnTimeout(this, &ReviewRecord::synchronise);
}

ReviewRecord::~ReviewRecord()
{
    if (m_later.isActive()) {
        synchronise();
    }
}

bool ReviewRecord::isSaved() const
{
    return !m_stored->hasFailed;
}

void ReviewRecord::set(SlideReview review)
{
    const SlideReview before = std::exchange(m_review, std::move(review));
    synchronise();
    Q_EMIT changed(before);
}

void ReviewRecord::addSeen(const QRegion& cells)
{
    m_review.seen += cells;
    if (!m_later.isActive()) {
        m_later.start();
    }
}

void ReviewRecord::synchronise()
{
    const auto exchange = [stored = m_stored, own = m_review, slide = m_slide,
                           store = &m_store](const Workspace& workspace) {
        SlideReview merged = own;
        SlideReview ownWork = own;
        ownWork.seen = stored->review.seen;
        try {
            if (stored->hasFailed) {
                workspace.makeRoomFor(slide);
            }
            if (own == stored->review) {
                merged = loadReview(workspace, slide.key);
            } else {
                changeReviews(workspace, {slide.key}, [&](const QString&, SlideReview& review) {
                    review.follow(stored->review, own);
                    merged = review;
                });
            }
            stored->review = own;
            stored->hasFailed = false;
        } catch (const Error& error) {
            merged = own;
            if (ownWork != stored->review && !stored->hasFailed.exchange(true)) {
                Q_EMIT store->failed(
                    "The review of “" + slide.name() +
                    "” is not being stored. It stays in memory, and storing is tried again every few seconds. " +
                    messageOf(error));
            }
        }
        return merged;
    };
    m_store.run(exchange).then(this, [this, own = m_review, wasSaved = isSaved()](const SlideReview& merged) {
        if (!isSaved()) {
            m_later.start();
        }
        if (isSaved() != wasSaved) {
            Q_EMIT savedChanged();
        }
        if (merged != own) {
            m_store.run([=, stored = m_stored](const Workspace&) { stored->review.follow(own, merged); });
            const SlideReview before = m_review;
            m_review.follow(own, merged);
            Q_EMIT changed(before);
        }
    });
}

} // namespace histolens
