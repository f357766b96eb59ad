#pragma once

#include "core/review/corrections.h"
#include "core/review/leads.h"
#include "ui/session/review_record.h"

namespace histolens {

class SlideDocument;

/// Leads through an open slide's candidates, and makes each decision a step that can be undone.
class Reviewer : public QObject {
    Q_OBJECT
public:
    /// Gets the item under review, and returns the one to go on with.
    using Correction = std::function<ReviewItem(const Corrections&, const ReviewItem&)>;

    Reviewer(SlideDocument& document, const SlideReview& stored);

    const SlideReview& review() const { return m_record.review(); }
    ReviewRecord& record() { return m_record; }
    const ReviewRecord& record() const { return m_record; }

    const ReviewItems& items() const { return m_items; }
    /// Of the item under review, or -1.
    int position() const { return m_position; }
    const ReviewItem* current() const { return m_position >= 0 ? &m_items[m_position] : nullptr; }
    void goTo(int position);
    /// Goes to the next undecided item, or else to an earlier one that was never shown. False if there is none.
    bool goOn();
    /// The undecided candidates and the gaps that were never shown.
    QList<int> unshown() const;

    /// Brings the items up to date with the scan, in the background.
    void list();
    /// Calls `action` once the items are up to date.
    void whenListed(std::function<void()> action);

    void change(const QString& title, const std::function<void(SlideReview&)>& change);
    /// A refusal is shown as a notice, and gives false.
    bool correct(const QString& title, const Correction& correction);
    /// What would be on record if the slide were marked now, but for its scan.
    Completion completion(bool isByEye) const;
    void complete(bool isByEye);

Q_SIGNALS:
    void changed();
    /// The item under review should be brought into view.
    void focused();

private:
    void apply(const QString& title, const SlideReview& after);
    void patchItems(const SlideReview& before);
    int positionOf(const QUuid& id) const;

    SlideDocument& m_document;
    ReviewRecord m_record;
    Leads m_leads;
    std::pair<int, bool> m_leadsFor{-1, false}; ///< the scan's revision, and whether it was running
    ReviewItems m_items;
    int m_position = -1;
    std::vector<Geometry> m_shown;
    bool m_isListing = false;
    bool m_isOutdated = true;
    std::vector<std::function<void()>> m_waiting;
};

} // namespace histolens
