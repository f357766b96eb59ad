#include "ui/research/map_panel.h"

#include "core/annotation/merge.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/embed/stored_features.h"
#include "core/geometry/figure.h"
#include "core/geometry/to_qt.h"
#include "ui/commands/menus.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/path_field.h"
#include "ui/look/widgets.h"
#include "ui/research/scatter_plot.h"
#include "ui/research/tile_tint.h"

namespace histolens {

namespace {

constexpr QRgb noGroup = 0xffa0a0a0;
constexpr QRgb litColour = 0xff00e5ff;
constexpr int mostListed = 100;

QSpinBox* spinBox(const QString& name, int least, int most, int value)
{
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setRange(least, most);
    box->setValue(value);
    box->setKeyboardTracking(false);
    return box;
}

} // namespace

MapPanel::MapPanel(Workbench& bench)
    : EncoderPanel(bench, false), m_kind(new QComboBox),
      m_path(new PathField("A folder of images, or a feature file", "Features (*.h5 *.hdf5)")),
      m_perplexity(spinBox("Perplexity", TsneOptions::leastPerplexity, TsneOptions::mostPerplexity, 30)),
      m_seed(spinBox("Seed", 0, 999, 0)), m_start(new QPushButton("Lay Out")), m_colouring(new QComboBox),
      m_clusters(spinBox("Clusters", 2, 40, 6)), m_plot(new ScatterPlot), m_legend(new QListWidget),
      m_annotate(new QPushButton("Make Annotations")), m_export(new QPushButton("Export…"))
{
    addControls();
    connect(m_kind, &QComboBox::currentIndexChanged, this,
            [this](int kind) { m_path->setVisible(kind >= static_cast<int>(MapSource::Kind::Images)); });
    connect(m_start, &QPushButton::clicked, this, &MapPanel::layOut);
    connect(this, &EncoderPanel::idle, this, [this] { setLayingOut(false); });
    connect(m_colouring, &QComboBox::activated, this, &MapPanel::regroup);
    connect(m_clusters, &QSpinBox::valueChanged, this, &MapPanel::regroup);
    connect(m_plot, &ScatterPlot::lassoed, this, &MapPanel::choose);
    connect(m_plot, &ScatterPlot::clicked, this, [this](int row) {
        if (const Roi roi = m_features->roiOf(row); !roi.path.isEmpty()) {
            choose({row});
            this->bench().opener.openAt(roi.path, roi.area.box(), 500);
        }
    });
    connect(m_legend, &QListWidget::currentRowChanged, this, [this](int group) {
        if (group >= 0 && m_groups.scores.empty()) {
            choose(std::views::iota(0, static_cast<int>(m_groups.numbers.size())) |
                   std::views::filter([&](int row) { return m_groups.numbers[row] == group; }) |
                   std::ranges::to<std::vector>());
        }
    });
    connect(m_annotate, &QPushButton::clicked, this, &MapPanel::annotate);
    connect(m_export, &QPushButton::clicked, this, &MapPanel::exportMap);
    connect(&bench.views, &ViewGrid::changed, this, &MapPanel::followSelection);
}

void MapPanel::addControls()
{
    m_kind->setObjectName("mapSource");
    m_kind->setAccessibleName("What to map");
    m_kind->addItems({"This slide's tiles", "The tiles of all slides in the workspace", "The workspace's annotations",
                      "A folder of images", "A feature file"});
    m_kind->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_path->setObjectName("mapPath");
    m_path->setMinimumWidth(1);
    m_path->hide();
    m_colouring->setObjectName("colouring");
    m_colouring->setAccessibleName("Colour by");
    m_colouring->addItems({"By cluster", "By class", "By slide", "By tumour score"});
    m_plot->setObjectName("map");
    m_legend->setObjectName("mapLegend");
    m_legend->setAccessibleName("Groups");
    m_legend->setFlow(QListView::LeftToRight);
    m_legend->setWrapping(true);
    m_legend->setResizeMode(QListView::Adjust);
    m_legend->setIconSize({12, 12});
    m_legend->setFixedHeight(2 * fontMetrics().height() + 16);
    m_annotate->setEnabled(false);
    m_export->setEnabled(false);
    auto* pictures = new QCheckBox("Tiles");
    pictures->setToolTip("Show thumbnails in place of points");
    auto* lasso = new QCheckBox("Lasso");
    lasso->setToolTip("Or hold Shift and drag");
    connect(pictures, &QCheckBox::toggled, m_plot, &ScatterPlot::setShowsPictures);
    connect(lasso, &QCheckBox::toggled, m_plot, &ScatterPlot::setLassoing);

    column().addWidget(m_kind);
    column().addWidget(m_path);
    column().addLayout(row({new QLabel("Perplexity"), m_perplexity, new QLabel("Seed"), m_seed, nullptr, m_start}));
    column().addWidget(m_plot, 1);
    column().addWidget(m_legend);
    column().addLayout(row({m_colouring, m_clusters, nullptr, pictures, lasso}));
    column().addLayout(row({m_annotate, m_export}));
}

void MapPanel::restart()
{
    m_features ? choose(m_chosen) : say(isBusy() ? "Working…" : "Lay Out puts alike tiles close together.");
}

void MapPanel::layOut()
{
    if (m_isLayingOut) {
        cancel();
        setLayingOut(false);
        say("Stopped.");
        regroup();
        return;
    }
    if (!encoder()) {
        return;
    }

    const MapSource source{.kind = static_cast<MapSource::Kind>(m_kind->currentIndex()),
                           .path = m_path->path(),
                           .slide = bench().hasSlide() ? bench().views.document()->record() : SlideRecord()};
    const TsneOptions options{.perplexity = 1.0 * m_perplexity->value(),
                              .seed = static_cast<std::uint64_t>(m_seed->value())};
    const auto show = [this, number = ++m_layouts](const std::shared_ptr<const FeatureSet>& features,
                                                   const Layout2d& points) {
        if (number == m_layouts) {
            showLayout(features, points);
        }
    };
    say("Embedding what has no features yet, and laying out. The Jobs panel shows how far that is.");
    run("Making the map",
        [=, this, post = poster(), model = encoder(), workspace = bench().session.workspace()](const JobControl& job) {
            const auto features = std::make_shared<const FeatureSet>(featuresFor(source, workspace, *model, job));
            const auto settled = tsne(features->rows, options, job,
                                      [&](const Layout2d& points) { post(std::bind_front(show, features, points)); });
            return [=, this] {
                ++m_layouts; // earlier layouts may still be on their way
                setLayingOut(false);
                showLayout(features, settled);
                regroup();
            };
        });
    setLayingOut(true);
}

void MapPanel::setLayingOut(bool isLayingOut)
{
    m_isLayingOut = isLayingOut;
    m_start->setText(isLayingOut ? "Stop" : "Lay Out");
}

void MapPanel::showLayout(const std::shared_ptr<const FeatureSet>& features, const Layout2d& points)
{
    m_plot->setPoints(points, true);
    if (std::exchange(m_features, features) != features) {
        m_plot->setPictures([features](int row) { return features->roiOf(row); });
        m_export->setEnabled(true);
        showGroups({});
        choose({});
    }
}

void MapPanel::regroup()
{
    const auto colouring = static_cast<Colouring>(m_colouring->currentIndex());
    m_clusters->setVisible(colouring == Colouring::Cluster);
    if (!m_features || m_isLayingOut) {
        return; // a layout ends in this
    }
    run("Colouring the map", [this, colouring, features = m_features, clusters = m_clusters->value(),
                              model = bench().session.model(),
                              workspace = bench().session.workspace()](const JobControl& job) {
        return
            [this, groups = groupsBy(colouring, *features, clusters, workspace, *model, job)] { showGroups(groups); };
    });
}

void MapPanel::showGroups(Groups groups)
{
    m_groups = std::move(groups);
    const bool isByClass = m_colouring->currentIndex() == static_cast<int>(Colouring::Class);
    const ClassList& classes = bench().session.classes().list();
    const ColourMap scale = bench().settings.options().colours;
    std::vector<QRgb> own;
    m_legend->clear();
    const auto list = [this](const QString& name, const QColor& colour) {
        (new QListWidgetItem(name, m_legend))->setData(Qt::DecorationRole, colour);
    };
    for (const QString& name : m_groups.names) {
        own.push_back(isByClass && classes.find(name) != nullptr ? QColor(classes.colourOf(name)).rgb()
                                                                 : classColour(static_cast<int>(own.size())).rgb());
        if (own.size() <= mostListed) {
            list(name, own.back());
        }
    }
    std::vector<QRgb> colours(m_features->items.size(), noGroup);
    std::ranges::transform(m_groups.numbers, colours.begin(),
                           [&](int group) { return group < 0 ? noGroup : own[group]; });
    std::ranges::transform(m_groups.scores, colours.begin(),
                           [&](float score) { return std::isnan(score) ? noGroup : scoreColour(scale, score).rgb(); });
    for (int step = 0; !m_groups.scores.empty() && step <= 4; ++step) {
        list(QString::number(step / 4.0), scoreColour(scale, step / 4.0));
    }
    if (std::ranges::contains(colours, noGroup) && !(m_groups.numbers.empty() && m_groups.scores.empty())) {
        list(m_groups.scores.empty() ? "No class" : "Not scanned", noGroup);
    }
    m_plot->setColours(std::move(colours));
}

int MapPanel::activeSource() const
{
    if (!m_features || !bench().hasSlide()) {
        return -1;
    }
    const auto found =
        std::ranges::find(m_features->sources, bench().views.document()->key(), &FeatureSet::Source::key);
    return found == m_features->sources.end() ? -1 : static_cast<int>(found - m_features->sources.begin());
}

void MapPanel::choose(std::vector<int> rows)
{
    if (!m_features) {
        return;
    }
    m_chosen = std::move(rows);
    m_plot->setLit(m_chosen);
    std::vector<bool> isChosen(m_features->items.size());
    std::ranges::for_each(m_chosen, [&](int row) { isChosen[row] = true; });
    Tint tint = tileTint(*m_features, activeSource(), [&](int row) { return isChosen[row] ? litColour : 0; },
                         {.title = "Map", .colours = {litColour}, .labels = {"Chosen points"}});
    m_annotate->setEnabled(!tint.pieces.empty());
    setTint(std::move(tint));
    say((m_chosen.empty() ? QString() : QString("%1 of ").arg(m_chosen.size())) +
        countText(m_features->rows.rows, "point") + (m_chosen.empty() ? ". Shift and a drag lasso some." : "."));
}

void MapPanel::inspect(Level0Point place)
{
    const int source = activeSource();
    if (source >= 0) {
        choose(rowsIn(*m_features, source, {shared({.geometry = Geometry(Form::Points, {{{place}}})})}).front());
    }
}

void MapPanel::followSelection()
{
    const ShapeList selected = bench().hasSlide() ? bench().views.document()->shapes().selected() : ShapeList();
    if (isShown() && std::exchange(m_selection, selected) != selected && !selected.empty() && activeSource() >= 0) {
        std::vector<int> rows =
            rowsIn(*m_features, activeSource(), selected) | std::views::join | std::ranges::to<std::vector>();
        std::ranges::sort(rows);
        rows.erase(std::ranges::unique(rows).begin(), rows.end());
        choose(std::move(rows));
    }
}

void MapPanel::annotate()
{
    bench().settings.reveal(layers::annotations);
    bench().views.document()->shapes().edit(
        "Shapes from the Map", [features = m_features, rows = m_chosen, source = activeSource(),
                                className = bench().session.classes().current()](const ShapeBook&, const JobControl&) {
            std::vector<Geometry> tiles;
            for (const int row :
                 rows | std::views::filter([&](int one) { return features->items[one].source == source; })) {
                tiles.push_back(features->roiOf(row).area);
            }

            return Edit{{.geometry = tidied(Figure::unionOf(tiles).simplified(1).toGeometry()),
                         .className = className,
                         .isModelMade = true}};
        });
}

void MapPanel::exportMap()
{
    const QString path = askWhereToSave(*this, "Export the Map", currentFolder(bench()) + "/map",
                                        {"Picture (*.png)", "Document (*.pdf)", "Table (*.csv)"});
    try {
        if (path.endsWith(".csv", Qt::CaseInsensitive)) {
            bench().session.runJob("Exporting the map",
                                   [path, features = m_features, points = m_plot->points(), groups = m_groups](
                                       const JobControl&) { writeFile(path, mapTable(*features, points, groups)); });
        } else if (!path.isEmpty()) {
            std::vector<std::pair<QString, QColor>> key;
            for (int index = 0; index < std::min(m_legend->count(), 20); ++index) {
                key.emplace_back(m_colouring->currentIndex() == static_cast<int>(Colouring::Slide)
                                     ? QString("Slide %1").arg(index + 1)
                                     : m_legend->item(index)->text(),
                                 m_legend->item(index)->data(Qt::DecorationRole).value<QColor>());
            }
            m_plot->saveWithKey(path, key);
        }
    } catch (const Error& error) {
        say(messageOf(error));
    }
}

} // namespace histolens
