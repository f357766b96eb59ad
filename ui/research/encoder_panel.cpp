#include "ui/research/encoder_panel.h"

#include "core/base/error.h"
#include "core/embed/stored_features.h"
#include "core/geometry/to_qt.h"
#include "ui/look/widgets.h"
#include "ui/panels/model_box.h"
#include <QMainWindow>
#include <QPushButton>

namespace histolens {

EncoderPanel::EncoderPanel(Workbench& bench, bool needsVit)
    : m_bench(bench), m_column(new QVBoxLayout(this)),
      m_box(new ModelBox(bench.session.shelf(), needsVit ? &ModelSummary::isVit : &ModelSummary::hasFeatures)),
      m_status(dimLabel())
{
    m_box->setAccessibleName("Encoder");
    m_status->setObjectName("status");
    m_status->setMinimumWidth(1);
    QHBoxLayout* top =
        row({new QLabel("Encoder"), checkBoxFor(bench.commands.action("inspect"), "Point at the slide")});
    top->insertWidget(1, m_box, 1);
    m_column->addLayout(top);
    m_column->addWidget(makeEncoderOffer(bench, *m_box));
    m_column->addWidget(m_status);

    connect(m_box, &QComboBox::currentIndexChanged, this, &EncoderPanel::follow);
    connect(&bench.session.shelf(), &ModelShelf::changed, this, [this] {
        const auto& models = m_bench.session.shelf().models();
        if (const auto own = std::ranges::find(models, m_box->path(), &ModelSummary::path);
            m_encoder && own != models.end() && own->mpp != m_encoder->mpp) {
            m_encoder.reset();
            follow();
        }
    });
    connect(&bench.views, &ViewGrid::documentChanged, this, &EncoderPanel::follow);
    connect(&bench.views, &ViewGrid::inspected, this, [this](Level0Point place) {
        if (m_isShown && m_encoder) {
            inspect(place);
        }
    });
}

void EncoderPanel::setShown(bool isShown)
{
    if (std::exchange(m_isShown, isShown) == isShown) {
        return;
    }
    // Clicks on the slide come here while any of these panels is shown.
    const bool anyIsShown = std::ranges::any_of(m_bench.window.findChildren<EncoderPanel*>(), &EncoderPanel::m_isShown);
    if (m_bench.views.active().input().kind() == (anyIsShown ? ToolKind::Move : ToolKind::Inspect)) {
        m_bench.views.setTool(anyIsShown ? ToolKind::Inspect : ToolKind::Move);
        m_bench.commands.refresh();
    }
    follow();
}

void EncoderPanel::follow()
{
    setTint({});
    if (!m_isShown || m_box->path().isEmpty()) {
        return;
    }
    if (m_encoder && m_encoder->path == m_box->path()) {
        restart();
        return;
    }
    m_encoder.reset();
    say("Loading the encoder…");
    run("Loading " + m_box->currentText(), [this, path = m_box->path()](const JobControl&) {
        return [this, loaded = std::make_shared<const Model>(loadEncoder(path))] {
            m_encoder = loaded;
            restart();
        };
    });
}

void EncoderPanel::say(const QString& text)
{
    m_status->setText(text);
}

void EncoderPanel::setTint(Tint tint)
{
    const QString owner = metaObject()->className();
    if (m_tinted && (tint.pieces.empty() || m_tinted != m_bench.views.document())) {
        std::exchange(m_tinted, nullptr)->setTint(owner, {});
    }
    if (m_isShown && m_bench.hasSlide() && !tint.pieces.empty()) {
        m_tinted = m_bench.views.document();
        m_tinted->setTint(owner, std::move(tint));
    }
}

void EncoderPanel::run(const QString& title, const std::function<std::function<void()>(const JobControl&)>& work)
{
    cancel();
    const auto then = std::make_shared<std::function<void()>>();
    const auto onEnd = [this, then, alive = QPointer(this)](const JobStatus& status) {
        if (alive && status.id == m_job) {
            m_job = 0;
            status.state == JobStatus::State::Done
                ? (*then)()
                : say(status.state == JobStatus::State::Stopped ? "Stopped." : status.failure);
            Q_EMIT idle();
        }
    };
    const auto explained = [this, then, work](const JobControl& job) {
        try {
            *then = work(job);
        } catch (const Error& error) {
            *then = [this, text = messageOf(error)] { say(text); };
        }
    };
    m_job = m_bench.session.jobs().submit({.title = title, .work = explained, .onEnd = onEnd});
}

std::function<void(std::function<void()>)> EncoderPanel::poster()
{
    return [alive = QPointer(this)](std::function<void()> action) {
        QMetaObject::invokeMethod(
            QCoreApplication::instance(),
            [alive, action = std::move(action)] {
                if (alive) {
                    action();
                }
            },
            Qt::QueuedConnection);
    };
}

void EncoderPanel::cancel()
{
    m_bench.session.jobs().cancel(std::exchange(m_job, 0));
}

TilePanel::TilePanel(Workbench& bench) : EncoderPanel(bench, false), m_embed(new QPushButton("Embed This Slide"))
{
    m_embed->hide();
    column().addWidget(m_embed);
    connect(m_embed, &QPushButton::clicked, this, [this] { load(true); });
}

void TilePanel::restart()
{
    const QString subject = bench().hasSlide() ? bench().views.document()->key() + encoder()->identity() : QString();
    if (std::exchange(m_subject, subject) == subject && (m_tiles || isBusy())) {
        if (m_tiles) {
            useTiles();
        }
        return;
    }
    cancel();
    m_tiles.reset();
    useTiles();
    m_embed->hide();
    bench().hasSlide() ? load(false) : say("Open a slide.");
}

void TilePanel::load(bool mayEmbed)
{
    say(mayEmbed ? "Embedding the slide's tiles. The Jobs panel shows how far that is." : "");
    run("Embedding " + bench().views.document()->name(),
        [this, mayEmbed, model = encoder(), record = bench().views.document()->record(),
         workspace = bench().session.workspace()](const JobControl& job) {
            const auto loaded = mayEmbed || isEmbedded(workspace, record, *model)
                                    ? std::make_shared<const FeatureSet>(tileFeatures(workspace, record, *model, job))
                                    : nullptr;
            return [this, loaded] {
                m_tiles = loaded;
                m_embed->setVisible(!loaded);
                loaded ? useTiles()
                       : say("This needs the features of the slide's tiles, which are made once for each encoder.");
            };
        });
}

int TilePanel::tileAt(Level0Point place) const
{
    const auto found = std::ranges::find_if(
        m_tiles->items, [&](const FeatureSet::Item& item) { return toQt(item.box).contains(toQt(place)); });
    return found == m_tiles->items.end() ? -1 : static_cast<int>(found - m_tiles->items.begin());
}

} // namespace histolens
