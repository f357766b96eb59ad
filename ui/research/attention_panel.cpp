#include "ui/research/attention_panel.h"

#include "core/annotation/regions.h"
#include "core/base/error.h"
#include "core/embed/attention_picture.h"
#include "core/geometry/to_qt.h"
#include "core/job/parallel.h"
#include "ui/commands/menus.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/widgets.h"
#include <QCheckBox>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

namespace histolens {

namespace {
constexpr int pictureSide = 80;
} // namespace

AttentionPanel::AttentionPanel(Workbench& bench)
    : EncoderPanel(bench, true), m_layer(new QSpinBox), m_heads(new QListWidget),
      m_follows(new QCheckBox("Follow the pointer")), m_asksPatch(new QCheckBox("Ask from the patch that I click")),
      m_export(new QPushButton("Export…"))
{
    m_layer->setObjectName("layer");
    m_layer->setAccessibleName("Layer");
    m_heads->setObjectName("heads");
    m_heads->setAccessibleName("Heads");
    m_heads->setViewMode(QListView::IconMode);
    m_heads->setMovement(QListView::Static);
    m_heads->setResizeMode(QListView::Adjust);
    m_heads->setIconSize({pictureSide, pictureSide});
    m_heads->setGridSize({pictureSide + 12, pictureSide + fontMetrics().height() + 12});
    m_follows->setChecked(true);
    m_asksPatch->setObjectName("asksPatch");
    m_asksPatch->setToolTip("Otherwise the class token asks");
    auto* cover = new QPushButton("Cover the Selected Areas");
    column().addLayout(row({new QLabel("Layer"), m_layer, nullptr, m_follows}));
    column().addWidget(m_asksPatch);
    column().addWidget(m_heads, 1);
    column().addLayout(row({cover, m_export}));

    connect(m_layer, &QSpinBox::valueChanged, this, &AttentionPanel::showTiles);
    connect(m_heads, &QListWidget::currentRowChanged, this, &AttentionPanel::showTiles);
    connect(m_asksPatch, &QCheckBox::toggled, this, [this](bool asksPatch) {
        if (!asksPatch && m_tiles.size() == 1) {
            m_wanted = {.boxes = {m_tiles.front().box()}};
            startWanted();
        }
    });
    connect(cover, &QPushButton::clicked, this, &AttentionPanel::coverSelected);
    connect(m_export, &QPushButton::clicked, this, &AttentionPanel::exportTiles);
    connect(this, &EncoderPanel::idle, this, &AttentionPanel::startWanted);
    connect(&bench.views, &ViewGrid::pointed, this, [this, &bench](const SlideView* view, std::optional<QPointF> at) {
        if (isShown() && m_engine && m_follows->isChecked() && at && view->document() != nullptr &&
            view->document() == bench.views.document()) {
            lookAt(view->slidePointAt(*at));
        }
    });
}

void AttentionPanel::restart()
{
    cancel();
    ++m_requests;
    m_tiles.clear();
    m_wanted.reset();
    m_pointed = {};
    m_follows->setChecked(true);
    showTiles();
    if (m_engine && m_engine->model().identity() == encoder()->identity()) {
        say("Point at the slide. A click keeps the tile there.");
        return;
    }
    m_engine.reset();
    run("Preparing " + encoder()->name, [this, model = encoder()](const JobControl&) {
        return [this, model, engine = std::make_shared<const Engine>(*model, Precision::Float32)] {
            m_layer->setRange(0, static_cast<int>(model->vit()->depth) - 1);
            m_layer->setValue(m_layer->maximum());
            m_heads->clear();
            m_heads->addItems({"Rollout", "All heads"});
            for (int head = 0; head < model->vit()->settings.heads; ++head) {
                m_heads->addItem(QString("Head %1").arg(head));
            }
            for (int index = 0; index < m_heads->count(); ++index) {
                m_heads->item(index)->setSizeHint(m_heads->gridSize());
            }
            m_heads->setCurrentRow(1);
            m_engine = engine;
            restart();
        };
    });
}

double AttentionPanel::side()
{
    const SlideDocument& document = *bench().views.document();
    try {
        return tileSide(m_engine->model(), document.name(), document.info().mpp);
    } catch (const Error& error) {
        say(messageOf(error));
        return 0;
    }
}

void AttentionPanel::lookAt(Level0Point place)
{
    // In steps of a patch, so that a trembling hand asks for nothing new.
    const double length = side();
    const double patch = length * static_cast<double>(m_engine->model().vit()->patchPx) / m_engine->model().windowPx;
    const auto snapped = [&](double at) { return std::round(std::round((at - length / 2) / patch) * patch); };
    if (const Level0Rect box{.x = snapped(place.x), .y = snapped(place.y), .width = length, .height = length};
        length > 0 && std::exchange(m_pointed, box) != box) {
        m_wanted = {.boxes = {box}};
        startWanted();
    }
}

void AttentionPanel::inspect(Level0Point place)
{
    if (!m_engine) {
        return;
    }
    m_follows->setChecked(false);
    const auto under = std::ranges::find_if(
        m_tiles, [&](const TileAttention& tile) { return toQt(tile.box()).contains(toQt(place)); });
    if (m_asksPatch->isChecked() && under != m_tiles.end()) {
        m_wanted = {.boxes = {under->box()}, .query = place};
        cancel();
        startWanted();
    } else {
        m_pointed = {};
        cancel();
        lookAt(place);
    }
}

void AttentionPanel::coverSelected()
{
    const std::vector<Geometry> areas =
        bench().hasSlide() ? areasOf(bench().views.document()->shapes().selected()) : std::vector<Geometry>();
    if (areas.empty() || !m_engine) {
        say("Draw or select an area first.");
        return;
    }
    try {
        m_wanted = {.boxes = tilesOver(areas, tileSide(m_engine->model(), bench().views.document()->name(),
                                                       bench().views.document()->info().mpp))};
        m_follows->setChecked(false);
        cancel();
        startWanted();
    } catch (const Error& error) {
        say(messageOf(error));
    }
}

void AttentionPanel::startWanted()
{
    if (isBusy() || !m_wanted || !m_engine || !bench().hasSlide()) {
        return;
    }
    const Request request = std::exchange(m_wanted, {}).value_or(Request());
    const auto isFirst = std::make_shared<bool>(true);
    const auto take = [this, isFirst, number = ++m_requests](const TileAttention& tile) {
        if (number == m_requests) {
            if (std::exchange(*isFirst, false)) {
                m_tiles.clear();
            }
            m_tiles.push_back(tile);
            showTiles();
        }
    };
    run("Attending", [request, take, post = poster(), engine = m_engine,
                      slide = bench().views.document()->opened().slide](const JobControl& job) {
        setMathThreads(threadCount(0)); // all cores share each tile, since the user waits for the first
        for (const auto& [index, box] : std::views::enumerate(request.boxes)) {
            job.advance("Attending", static_cast<double>(index) / static_cast<double>(request.boxes.size()));
            post(std::bind_front(take, attendTo(*slide, *engine, box, request.query, job.stop)));
        }
        return [] {};
    });
}

AttentionChoice AttentionPanel::choice() const
{
    return {.layer = m_layer->value(), .head = std::max(0, m_heads->currentRow()) + AttentionChoice::rollout};
}

void AttentionPanel::showTiles()
{
    m_export->setEnabled(!m_tiles.empty());
    if (m_tiles.empty()) {
        setTint({});
        return;
    }
    Tint tint{.isSmooth = true,
              .legend = {.title = "Attention, " + choiceText(m_engine->model(), choice()),
                         .colours = attentionColours(),
                         .labels = {"0", QString("%1× even").arg(attentionRange)},
                         .hasBar = true}};
    for (const TileAttention& tile : m_tiles) {
        tint.pieces.push_back({.box = tile.box(), .image = attentionImage(tile.weights(choice()))});
    }
    if (const auto& query = m_tiles.front().queryBox()) {
        tint.marks.push_back(*query);
    }
    setTint(std::move(tint));
    for (int index = 0; index < m_heads->count(); ++index) {
        const QImage picture = attentionImage(
            m_tiles.front().weights({.layer = m_layer->value(), .head = index + AttentionChoice::rollout}));
        QIcon icon(QPixmap::fromImage(picture.scaled(2 * pictureSide, 2 * pictureSide)));
        icon.addPixmap(icon.pixmap(2 * pictureSide), QIcon::Selected); // untinted
        m_heads->item(index)->setIcon(icon);
    }
}

void AttentionPanel::exportTiles()
{
    const auto write = [slide = bench().views.document()->opened().slide, engine = m_engine, tiles = m_tiles,
                        chosen = choice()](const QString& path, const JobControl&) {
        writeAttention(path, *slide, engine->model(), tiles, chosen);
    };
    if (const QString path = askWhereToSave(*this, "Export the Attention", currentFolder(bench()) + "/attention.png",
                                            {"Picture (*.png)"});
        !path.isEmpty()) {
        bench().session.runJob("Exporting attention", std::bind_front(write, path), [&session = bench().session, path] {
            Q_EMIT session.notice({.text = "The picture is " + path + ", and the weights are beside it."});
        });
    }
}

} // namespace histolens
