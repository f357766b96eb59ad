#include "core/review/review_store.h"

#include "core/base/text.h"
#include "core/workspace/workspace_database.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <map>
#include <ranges>

namespace histolens {

// A review is a row for each decision, and one for the rest, so that a decision writes little.

namespace {

QJsonObject headOf(const SlideReview& review)
{
    QJsonArray seen;
    for (const QRect& rect : review.seen) {
        seen << rect.x() << rect.y() << rect.width() << rect.height();
    }
    QJsonObject head{{"stain", review.stain}, {"note", review.note}, {"seen", seen}};
    if (review.placement) {
        head["case"] = review.placement->caseName;
        head["nodes"] = QJsonArray::fromStringList(review.placement->nodes);
    }
    if (const auto& done = review.completion) {
        head["completion"] = QJsonObject{{"reviewer", done->signature.reviewer},
                                         {"time_ms", done->signature.timeMs},
                                         {"by_eye", done->isByEye},
                                         {"undecided", done->undecided},
                                         {"unanalysed_mm2", done->unanalysedMm2},
                                         {"unreadable_mm2", done->unreadableMm2},
                                         {"scan", done->scan}};
    }
    return head;
}

void readHead(SlideReview& review, const QJsonObject& head)
{
    review.stain = head["stain"].toString();
    review.note = head["note"].toString();
    const QJsonArray seen = head["seen"].toArray();
    QList<QRect> rects;
    for (qsizetype i = 0; i + 3 < seen.size(); i += 4) {
        rects.emplace_back(seen[i].toInt(), seen[i + 1].toInt(), seen[i + 2].toInt(), seen[i + 3].toInt());
    }
    review.seen.setRects(rects);
    if (head.contains("case")) {
        review.placement = {.caseName = head["case"].toString(), .nodes = head["nodes"].toVariant().toStringList()};
    }
    if (const QJsonObject done = head["completion"].toObject(); !done.isEmpty()) {
        review.completion = {
            .signature = {.reviewer = done["reviewer"].toString(), .timeMs = done["time_ms"].toInteger()},
            .isByEye = done["by_eye"].toBool(),
            .undecided = done["undecided"].toInteger(),
            .unanalysedMm2 = done["unanalysed_mm2"].toDouble(),
            .unreadableMm2 = done["unreadable_mm2"].toDouble(),
            .scan = done["scan"].toObject()};
    }
}

SlideReview selectReview(Database& database, const QString& key)
{
    const auto jsonIn = [](const QVariantList& row) { return QJsonDocument::fromJson(row[0].toByteArray()).object(); };
    SlideReview review;
    database.forEachRow("SELECT content FROM decisions WHERE slide = ?", {key},
                        [&](const QVariantList& row) { review.put(reviewItemFromJson(jsonIn(row))); });
    database.forEachRow("SELECT content FROM reviews WHERE slide = ?", {key},
                        [&](const QVariantList& row) { readHead(review, jsonIn(row)); });
    return review;
}

void writeChanges(Database& database, const QString& key, const SlideReview& before, const SlideReview& after)
{
    const auto text = [](const QJsonObject& json) {
        return QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
    };
    database.run("REPLACE INTO reviews VALUES (?, ?)", {key, text(headOf(after))});
    for (const ReviewItem& item : before.decisions) {
        if (after.find(item.id) == nullptr) {
            database.run("DELETE FROM decisions WHERE slide = ? AND id = ?", {key, item.id.toString()});
        }
    }
    for (const ReviewItem& item : after.decisions) {
        if (const ReviewItem* earlier = before.find(item.id); earlier == nullptr || *earlier != item) {
            database.run("REPLACE INTO decisions VALUES (?, ?, ?)", {key, item.id.toString(), text(toJson(item))});
        }
    }
}

} // namespace

SlideReview loadReview(const Workspace& workspace, const QString& key)
{
    WorkspaceDatabase database(workspace.databasePath());
    SlideReview review;
    database.transact([&] { review = selectReview(database, key); }, Database::Lock::WhenWritten);
    return review;
}

void changeReviews(const Workspace& workspace, const QStringList& keys,
                   const std::function<void(const QString&, SlideReview&)>& change)
{
    WorkspaceDatabase database(workspace.databasePath());
    database.run("PRAGMA secure_delete = ON"); // a case's name can identify a patient
    database.transact([&] {
        for (const QString& key : keys) {
            requireSlide(database, key);
            const SlideReview before = selectReview(database, key);
            SlideReview after = before;
            change(key, after);
            if (after != before) {
                writeChanges(database, key, before, after);
            }
        }
    });
}

std::vector<Case> loadCases(const Workspace& workspace)
{
    std::vector<CaseSlide> slides;
    WorkspaceDatabase database(workspace.databasePath());
    for (const SlideRecord& record : workspace.slides()) {
        if (SlideReview review = selectReview(database, record.key); !review.caseName().isEmpty()) {
            slides.emplace_back(record, std::move(review));
        }
    }
    std::ranges::sort(slides, comesBefore,
                      [](const CaseSlide& one) { return one.review.nodes().join(' ') + ' ' + one.record.name(); });
    std::map<QString, Case> byName;
    for (CaseSlide& slide : slides) {
        Case& own = byName.try_emplace(slide.review.caseName().toCaseFolded(), slide.review.caseName()).first->second;
        own.slides.push_back(std::move(slide));
    }
    std::vector<Case> cases(std::from_range, byName | std::views::values | std::views::as_rvalue);
    std::ranges::sort(cases, comesBefore, &Case::name);
    return cases;
}

} // namespace histolens
