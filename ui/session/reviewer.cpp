#include "ui/session/reviewer.h"

#include "core/job/parallel.h"
#include "ui/session/preferences.h"
#include "ui/session/session.h"

#include <QtConcurrentRun>

namespace histolens {

namespace {

/// Raising the threshold decides nothing, so the model's own candidates stay on the list.
Leads leadsOf(const Analysis& analysis, const std::optional<ScanArea>& finishedArea, double modelThreshold, Mpp mpp)
{
    const Heatmap& map = analysis.smoothed.map();
    const double shown = analysis.settings.operatingPoint.threshold;
    const double threshold = std::min(shown, modelThreshold);
    Leads leads{
        .items = candidateLeads(
            threshold == shown
                ? analysis.findings.candidates
                : findFindings(map, threshold, maxNmsRadiusUm, analysis.settings.operatingPoint.smoothingUm).candidates,
            mpp)};
    if (finishedArea) {
        addLastLeads(leads, map, *finishedArea, threshold, mpp);
    }
    return leads;
}

} // namespace

Reviewer::Reviewer(SlideDocument& document, const SlideReview& stored)
    : m_document(document), m_record(document.session().store(), document.record(), stored)
{
    connect(&m_record, &ReviewRecord::savedChanged, this, &Reviewer::changed);
    connect(&m_record, &ReviewRecord::changed, this, [this](const SlideReview& before) {
        patchItems(before);
        m_isOutdated = true;
        list();
        Q_EMIT changed();
    });
}

int Reviewer::positionOf(const QUuid& id) const
{
    const auto found = std::ranges::find(m_items, id, &ReviewItem::id);
    return found == m_items.end() ? -1 : static_cast<int>(found - m_items.begin());
}

/// At once, because the next key may come before the new list does.
void Reviewer::patchItems(const SlideReview& before)
{
    for (ReviewItem& item : m_items) {
        if (before.find(item.id) != nullptr) {
            item.verdict = Verdict::Undecided;
        }
    }
    for (const ReviewItem& decision : review().decisions) {
        if (const int known = positionOf(decision.id); known >= 0) {
            m_items[known] = decision;
        } else {
            m_items.insert(m_items.begin() + m_position + 1, decision);
        }
    }
}

void Reviewer::list()
{
    const SlideScan& scan = m_document.scan();
    const std::pair basis(scan.hasFindings() ? scan.revision() : -1, scan.state() == SlideScan::State::Running);
    if (m_isListing || !m_document.isShown()) {
        return;
    }
    if (!m_isOutdated && basis == m_leadsFor) {
        if (!scan.isSettling()) {
            for (const auto& action : std::exchange(m_waiting, {})) {
                action();
            }
        }
        return;
    }
    const auto work =
        [leads = basis == m_leadsFor ? std::optional(m_leads) : std::nullopt,
         analysis = scan.hasFindings() ? scan.analysis() : Analysis(), area = basis.second ? std::nullopt : scan.area(),
         threshold = scan.model().operatingPoint.threshold, mpp = m_document.info().mpp, review = review()] {
            yieldToWindow();
            const Leads found = leads
                                    .or_else([&] {
                                        return std::optional(mpp && !analysis.smoothed.isNull()
                                                                 ? leadsOf(analysis, area, threshold, *mpp)
                                                                 : Leads());
                                    })
                                    .value_or(Leads());
            return std::pair(found, listItems(found.items, review, mpp));
        };
    m_isListing = true;
    m_isOutdated = false;
    QtConcurrent::run(work).then(this, [this, basis](std::pair<Leads, ReviewItems> listed) {
        m_isListing = false;
        m_leads = std::move(listed.first);
        m_leadsFor = basis;
        if (!m_isOutdated) {
            m_position = keepPlaces(listed.second, m_items, m_position);
            m_items = std::move(listed.second);
            Q_EMIT changed();
        }
        list();
    });
}

void Reviewer::whenListed(std::function<void()> action)
{
    m_waiting.push_back(std::move(action));
    list();
}

void Reviewer::goTo(int position)
{
    if (position >= 0 && position < std::ssize(m_items)) {
        m_position = position;
        if (!std::ranges::contains(m_shown, m_items[position].outline)) {
            m_shown.push_back(m_items[position].outline);
        }
        Q_EMIT focused();
        Q_EMIT changed();
    }
}

QList<int> Reviewer::unshown() const
{
    QList<int> positions;
    for (int position = 0; const ReviewItem& item : m_items) {
        if (item.verdict == Verdict::Undecided && (item.isOpen() || item.isGap()) &&
            !std::ranges::contains(m_shown, item.outline)) {
            positions.append(position);
        }
        ++position;
    }
    return positions;
}

bool Reviewer::goOn()
{
    const auto next =
        std::ranges::find(m_items.begin() + m_position + 1, m_items.end(), Verdict::Undecided, &ReviewItem::verdict);
    const int position = next != m_items.end() ? static_cast<int>(next - m_items.begin()) : unshown().value(0, -1);
    goTo(position);
    return position >= 0;
}

void Reviewer::apply(const QString& title, const SlideReview& after)
{
    if (after == review()) {
        return;
    }
    const auto step = [this, id = current() != nullptr ? current()->id : QUuid()](const SlideReview& from,
                                                                                  const SlideReview& to) {
        return [=, this] {
            SlideReview next = review();
            next.follow(from, to);
            m_record.set(next);
            if (from.decisions != to.decisions) {
                goTo(positionOf(id));
            }
        };
    };
    m_document.shapes().remember(title, step(review(), after), step(after, review()));
    m_record.set(after);
}

void Reviewer::change(const QString& title, const std::function<void(SlideReview&)>& change)
{
    SlideReview after = review();
    change(after);
    apply(title, after);
}

bool Reviewer::correct(const QString& title, const Correction& correction)
try {
    SlideReview after = review();
    const ReviewItem next = correction(
        {.review = after, .mpp = m_document.info().mpp, .signature = Signature::now(preferences::author.get())},
        current() != nullptr ? *current() : ReviewItem());
    apply(title, after);
    m_position = positionOf(next.id);
    m_shown.push_back(next.outline);
    Q_EMIT changed();
    return true;
} catch (const Error& error) {
    Q_EMIT m_document.session().notice({.text = messageOf(error), .subject = this});
    return false;
}

Completion Reviewer::completion(bool isByEye) const
{
    return {.signature = Signature::now(preferences::author.get()),
            .isByEye = isByEye,
            .undecided = std::ranges::count_if(m_items, &ReviewItem::isOpen),
            .unanalysedMm2 = m_leads.unanalysedMm2,
            .unreadableMm2 = m_leads.unreadableMm2};
}

void Reviewer::complete(bool isByEye)
{
    Completion done = completion(isByEye);
    done.scan = m_document.scan().keep();
    change("Mark Reviewed", [&](SlideReview& review) { review.completion = done; });
}

} // namespace histolens
