#include "core/base/text.h"
#include "core/job/parallel.h"
#include "core/review/review_painter.h"
#include "ui/look/two_line_delegate.h"
#include "ui/look/widgets.h"
#include "ui/overlays/review_overlay.h"
#include "ui/panels/panels.h"

#include <QListView>
#include <QPushButton>
#include <QtConcurrentRun>

namespace histolens {

namespace {

constexpr QSize pictureSize(76, 58);

/// The active slide's items. Pictures are read only for the rows that are looked at.
class ReviewListModel : public QAbstractListModel {
public:
    explicit ReviewListModel(QObject* parent) : QAbstractListModel(parent) { m_thread.setMaxThreadCount(1); }
    ~ReviewListModel() override { m_stop.request_stop(); }

    void show(const SlideDocument* document)
    {
        if (const auto slide = document != nullptr ? document->opened().slide : nullptr;
            slide != m_slide.lock() || document == nullptr) {
            m_slide = slide;
            m_pictures.clear();
            std::exchange(m_stop, {}).request_stop();
        }
        const ReviewItems items = document != nullptr ? document->reviewer().items() : ReviewItems();
        m_review =
            document != nullptr ? SlideReview{.placement = document->reviewer().review().placement} : SlideReview();
        m_mpp = document != nullptr ? document->info().mpp : std::nullopt;
        // Rows come and go at the end alone, so that the list never scrolls by itself.
        const int before = rowCount({});
        const int after = static_cast<int>(items.size());
        if (after != before) {
            after > before ? beginInsertRows({}, before, after - 1) : beginRemoveRows({}, after, before - 1);
        }
        m_items = items;
        if (after != before) {
            after > before ? endInsertRows() : endRemoveRows();
        }
        announce();
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_items.size());
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const ReviewItem& item = m_items.at(index.row());
        switch (role) {
        case Qt::DisplayRole:
            return statusOf(item, m_review);
        case Qt::AccessibleDescriptionRole:
            return figuresOf(item);
        case Qt::ForegroundRole:
            return item.verdict == Verdict::Undecided ? QVariant() : colourOf(item.verdict);
        case Qt::DecorationRole:
            return pictureOf(item);
        default:
            return {};
        }
    }

private:
    void announce()
    {
        if (!m_items.empty()) {
            Q_EMIT dataChanged(index(0), index(rowCount({}) - 1));
        }
    }

    QImage pictureOf(const ReviewItem& item) const
    {
        const cv::Size size(2 * pictureSize.width(), 2 * pictureSize.height());
        const Level0Rect area = frameAround(item, m_mpp, size.aspectRatio());
        const std::array key{area.x, area.y, area.width};
        if (const auto [known, isNew] = m_pictures.try_emplace(key); !isNew) {
            return known->second;
        }
        const auto read = [area, size, slide = m_slide.lock(), stop = m_stop.get_token()] {
            yieldToWindow();
            try {
                return slide ? viewAsImage(slide->read(area, size, stop).pixels).copy() : QImage();
            } catch (const Cancelled&) {
                return QImage();
            }
        };
        QtConcurrent::run(&m_thread, read)
            .then(m_self, [self = m_self, key, stop = m_stop.get_token()](const QImage& picture) {
                if (!stop.stop_requested()) {
                    self->m_pictures[key] = picture;
                    self->announce();
                }
            });
        return {};
    }

    ReviewListModel* m_self = this; ///< for the answers to what `data` asks for
    std::weak_ptr<const Slide> m_slide;
    std::optional<Mpp> m_mpp;
    SlideReview m_review;
    ReviewItems m_items;
    mutable std::map<std::array<double, 3>, QImage> m_pictures;
    std::stop_source m_stop;
    mutable QThreadPool m_thread;
};

QString progressOf(const SlideDocument& document)
{
    const SlideReview& review = document.reviewer().review();
    const QString confirmed = QString::number(review.lesions().size()) + " confirmed";
    if (review.completion) {
        return (review.completion->isByEye ? "Completed by eye, " : "Reviewed, ") + confirmed;
    }
    if (!document.scan().hasFindings()) {
        return "Not scanned, " + confirmed;
    }
    return QString::number(std::ranges::count_if(document.reviewer().items(), &ReviewItem::isOpen)) + " to decide, " +
           confirmed;
}

QString placeOf(const Workbench& bench)
{
    const SlideReview& review = bench.views.document()->reviewer().review();
    const Case* own = bench.session.worklist().caseOf(bench.views.document()->key());
    if (own == nullptr) {
        return "This slide is in no case.";
    }
    return (review.nodes().isEmpty() ? "An unknown node" : "Node " + review.nodes().join(", ")) + " of " + own->name +
           ". " + stageOf(*own).text() + '.';
}

QPushButton* keyedButton(const Workbench& bench, const QString& id, const QString& text)
{
    QAction* action = bench.commands.action(id);
    QPushButton* button = buttonFor(action, text);
    button->setMinimumWidth(1);
    const auto label = [=] {
        button->setText(text + (action->shortcut().isEmpty()
                                    ? ""
                                    : " (" + action->shortcut().toString(QKeySequence::NativeText) + ')'));
    };
    label();
    QObject::connect(action, &QAction::changed, button, label);
    return button;
}

} // namespace

QWidget* makeReviewPanel(Workbench& bench)
{
    auto* list = new QListView;
    auto* gallery = new ReviewListModel(list);
    list->setObjectName("gallery");
    list->setAccessibleName("Candidates");
    list->setModel(gallery);
    list->setItemDelegate(new TwoLineDelegate(list, Qt::AccessibleDescriptionRole, pictureSize));
    list->setUniformItemSizes(true);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setContextMenuPolicy(Qt::ActionsContextMenu);
    for (const QString id :
         {"lesionDetails", "measureLesion", "extendLesion", "trimLesion", "splitLesion", "mergeLesion", "addLesion"}) {
        list->addAction(bench.commands.action(id));
    }
    QLabel* progress = headingLabel({});
    progress->setObjectName("reviewProgress");
    QLabel* place = dimLabel();
    place->setMinimumWidth(1);

    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(progress);
    layout->addWidget(place);
    layout->addWidget(list, 1);
    layout->addLayout(row({keyedButton(bench, "confirm", "Confirm"), keyedButton(bench, "reject", "Reject")}));
    layout->addLayout(row({keyedButton(bench, "nextItem", "Next"), keyedButton(bench, "defer", "Defer")}));
    layout->addWidget(keyedButton(bench, "markReviewed", "Mark Reviewed"));
    panel->setFocusProxy(list);

    const auto isFollowing = std::make_shared<bool>();
    const auto show = [=, &bench] {
        const QScopedValueRollback following(*isFollowing, true);
        const SlideDocument* document = bench.views.document();
        gallery->show(document);
        progress->setText(document != nullptr ? progressOf(*document) : "No slide is open");
        place->setText(document != nullptr ? placeOf(bench) : "");
        if (const int position = document != nullptr ? document->reviewer().position() : -1;
            position != list->currentIndex().row()) {
            list->setCurrentIndex(gallery->index(position));
        }
    };
    const auto goTo = [=, &bench](const QModelIndex& index) {
        if (!*isFollowing && bench.hasSlide()) {
            bench.views.document()->reviewer().goTo(index.row());
        }
    };
    show();
    QObject::connect(&bench.views, &ViewGrid::changed, panel, show);
    QObject::connect(&bench.session.worklist(), &Worklist::changed, panel, show);
    QObject::connect(list->selectionModel(), &QItemSelectionModel::selectionChanged, panel,
                     [=](const QItemSelection& chosen) { goTo(chosen.indexes().value(0)); });
    QObject::connect(list, &QListView::clicked, panel, goTo);
    return panel;
}

} // namespace histolens
