#include "ui/commands/menus.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/review_dialogs.h"

#include <QDockWidget>
#include <QMenuBar>
#include <QStatusBar>

namespace histolens {

namespace {

Reviewer& reviewerOf(const Workbench& bench)
{
    return bench.views.document()->reviewer();
}

void sayWhatIsNext(Workbench& bench)
{
    const auto keyOf = [&](const char* id) {
        return bench.commands.action(id)->shortcut().toString(QKeySequence::NativeText);
    };
    QString text = "That was the last one. " + keyOf("markReviewed") + " marks the slide as reviewed.";
    if (bench.views.document()->scan().state() == SlideScan::State::Running) {
        text = "There is no more so far. The scan is still running.";
    } else if (reviewerOf(bench).review().completion) {
        text = "This slide is reviewed. " + keyOf("nextSlide") + " goes to the next.";
    } else if (!bench.views.document()->scan().hasFindings()) {
        text = "This slide is not scanned. " + keyOf("markReviewed") + " completes it by eye.";
    }
    bench.window.statusBar()->showMessage(text, 8000);
}

void goToNext(Workbench& bench)
{
    Reviewer& reviewer = reviewerOf(bench);
    bench.window.findChild<QDockWidget*>("Review")->raise();
    if (reviewer.position() + 1 < std::ssize(reviewer.items())) {
        reviewer.goTo(reviewer.position() + 1);
    } else if (!reviewer.goOn()) {
        sayWhatIsNext(bench);
    }
}

void decide(Workbench& bench, Verdict verdict, const QString& title)
{
    const QPointer reviewer = &reviewerOf(bench);
    ReviewItem item = *reviewer->current();
    // After a rescan or a jump elsewhere, the key would decide about something that is not on the screen.
    const SlideView& view = bench.views.active();
    if (!view.camera().toScreen(view.size()).mapRect(toQt(item.outline.box())).intersects(view.rect())) {
        reviewer->goTo(reviewer->position());
        return;
    }
    if (const QStringList nodes = reviewer->review().nodes();
        verdict == Verdict::Confirmed && nodes.size() > 1 && !nodes.contains(item.node)) {
        const auto chosen =
            chooseOne(bench.window, "Node", "This slide shows several nodes. Which one has this lesion?", nodes);
        if (!chosen || !reviewer) {
            return;
        }
        item.node = nodes[*chosen];
    }
    if (reviewer->correct(title, [&](const Corrections& corrections,
                                     const ReviewItem&) { return corrections.decide(item, verdict); }) &&
        !reviewer->goOn()) {
        sayWhatIsNext(bench);
    }
}

void addCorrections(Workbench& bench, QMenu& menu, const std::function<bool()>& hasCandidate)
{
    const auto addTool = [&](ToolKind kind, const QString& id, const QString& text, const QKeySequence& key,
                             const QString& hint) {
        const auto choose = [&bench, kind, hint] {
            bench.settings.reveal(layers::review);
            bench.views.setTool(kind);
            bench.views.setFocus();
            bench.window.statusBar()->showMessage(hint, 8000);
        };
        bench.commands.add(menu, {.id = id,
                                  .text = text,
                                  .key = key,
                                  .run = choose,
                                  .isEnabled = kind == ToolKind::AddLesion ? bench.hasSlide : hasCandidate,
                                  .isOn = [&bench, kind] { return bench.views.active().input().kind() == kind; }});
    };
    bench.commands.add(menu, {.id = "lesionDetails",
                              .text = "Si&ze and Note…",
                              .key = {"Shift+T"},
                              .run = [&] { editLesion(bench.window, *bench.views.document()); },
                              .isEnabled = hasCandidate});
    addTool(ToolKind::MeasureLesion, "measureLesion", "Meas&ure Its Size", {"Shift+U"},
            "Drag along the longest extent.");
    addTool(ToolKind::ExtendLesion, "extendLesion", "&Extend Its Outline", {"Shift+E"},
            "Draw around what belongs to it. Other candidates that you touch join it.");
    addTool(ToolKind::TrimLesion, "trimLesion", "&Trim Its Outline", {"Shift+X"},
            "Draw around what does not belong to it.");
    addTool(ToolKind::SplitLesion, "splitLesion", "&Split It", {"Shift+S"}, "Draw a line right across it.");
    const auto merge = [&bench] {
        Reviewer& reviewer = reviewerOf(bench);
        if (reviewer.correct("Merge Candidates", [&](const Corrections& corrections, const ReviewItem& item) {
                return corrections.mergeWithNearest(item, reviewer.items());
            })) {
            reviewer.goTo(reviewer.position());
        }
    };
    bench.commands.add(menu, {.id = "mergeLesion",
                              .text = "Mer&ge It with the Nearest",
                              .key = {"Shift+M"},
                              .run = merge,
                              .isEnabled = hasCandidate});
    addTool(ToolKind::AddLesion, "addLesion", "&Add a Missed Lesion", {"Shift+Y"}, "Draw around the lesion.");
}

} // namespace

void addReviewMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("&Review");
    Commands& commands = bench.commands;
    const auto hasCandidate = [&bench] {
        return bench.hasSlide() && reviewerOf(bench).current() != nullptr && !reviewerOf(bench).current()->isGap();
    };
    const auto isReviewed = [&bench] { return bench.hasSlide() && reviewerOf(bench).review().completion; };
    commands.add(menu, {.id = "nextItem",
                        .text = "&Next Candidate",
                        .key = {"J"},
                        .run = [&] { goToNext(bench); },
                        .isEnabled = bench.hasSlide});
    commands.add(menu, {.id = "previousItem",
                        .text = "&Previous Candidate",
                        .key = {"Shift+J"},
                        .run = [&] { reviewerOf(bench).goTo(std::max(0, reviewerOf(bench).position() - 1)); },
                        .isEnabled = bench.hasSlide});
    const auto addVerdict = [&](Verdict verdict, const QString& id, const QString& text, const QKeySequence& key) {
        // A key that is held down must not decide about candidates that nobody saw.
        commands
            .add(menu, {.id = id,
                        .text = text,
                        .key = key,
                        .run = [=, &bench] { decide(bench, verdict, QString(text).remove('&')); },
                        .isEnabled = hasCandidate})
            ->setAutoRepeat(false);
    };
    addVerdict(Verdict::Confirmed, "confirm", "&Confirm", {"Y"});
    addVerdict(Verdict::Rejected, "reject", "&Reject", {"Z"});
    addVerdict(Verdict::Deferred, "defer", "&Defer", {"Q"});
    menu.addSeparator();
    addCorrections(bench, menu, hasCandidate);
    menu.addSeparator();
    const auto mark = [&bench] {
        reviewerOf(bench).whenListed([&bench, document = QPointer(bench.views.document())] {
            // Later, because the list must not wait for a dialog.
            QTimer::singleShot(0, &bench.window, [&bench, document] {
                if (document && !document->reviewer().review().completion) {
                    markReviewed(bench.window, *document);
                }
                if (document && document == bench.views.document() && document->reviewer().review().completion) {
                    sayWhatIsNext(bench);
                }
            });
        });
    };
    commands.add(menu, {.id = "markReviewed",
                        .text = "&Mark Slide Reviewed",
                        .key = {"Ctrl+D"},
                        .run = mark,
                        .isEnabled = [=, &bench] { return bench.hasSlide() && !isReviewed(); }});
    commands.add(
        menu,
        {.id = "reopenReview",
         .text = "Re&open Review",
         .run =
             [&] { reviewerOf(bench).change("Reopen Review", [](SlideReview& review) { review.completion.reset(); }); },
         .isEnabled = isReviewed});
    commands.add(
        menu,
        {.id = "showSeen",
         .text = "Show &Where I Have Looked",
         .run = [&] { bench.settings.set(&ViewSettings::Options::showsSeen, !bench.settings.options().showsSeen); },
         .isOn = [&] { return bench.settings.options().showsSeen; }});
}

} // namespace histolens
