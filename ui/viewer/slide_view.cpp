#include "ui/viewer/slide_view.h"

#include "ui/overlays/hud.h"
#include "ui/viewer/overview.h"

#include "core/review/review_painter.h"
#include "ui/overlays/review_overlay.h"
#include "ui/overlays/shape_overlay.h"
#include <QPaintEvent>
#include <QPainter>
#include <ranges>

namespace histolens {

namespace {

bool takesOpaquePixels(const QImage& image)
{
    return image.format() == QImage::Format_RGB32 || image.format() == QImage::Format_ARGB32_Premultiplied;
}

} // namespace

SlideView::SlideView(ViewSettings& settings, QWidget* parent)
    : QWidget(parent), m_settings(settings), m_overview(new Overview(*this))
{
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setContextMenuPolicy(Qt::CustomContextMenu);
    setMinimumSize(160, 120);
    setAccessibleName("Slide view");
    m_patience.setSingleShot(true);
    m_patience.setInterval(35);
    m_patience.callOnTimeout(this, &SlideView::showArrivals);
    m_glance.setSingleShot(true);
    m_glance.setInterval(300);
    m_glance.callOnTimeout(this, &SlideView::noteSeen);
    connect(&m_navigator, &Navigator::moved, this, &SlideView::followCamera);
    connect(&settings, &ViewSettings::changed, this, &SlideView::invalidate);
    placeOverview();
}

SlideView::~SlideView()
{
    setDocument(nullptr);
}

void SlideView::setDocument(SlideDocument* document)
{
    if (document == m_document) {
        return;
    }
    m_input.completeShape();
    if (SlideDocument* earlier = std::exchange(m_document, document)) {
        earlier->disconnect(this);
        earlier->reviewer().disconnect(this);
        earlier->countView(-1);
    }
    m_loader.reset();
    m_input.resetTools();
    if (document != nullptr) {
        m_loader = std::make_unique<TileLoader>(document->opened().slide);
        connect(m_loader.get(), &TileLoader::arrived, this, &SlideView::sharpen);
        connect(document, &SlideDocument::changed, this, &SlideView::invalidate);
        connect(document, &SlideDocument::tinted, this, qOverload<>(&QWidget::update));
        connect(&document->reviewer(), &Reviewer::focused, this, &SlideView::showReviewItem);
        const std::optional<Camera> last = document->lastCamera();
        m_navigator.reset(document->info().bounds, last.value_or(Camera().fitting(document->opened().tissue, size())));
        m_keepsFitted = !last;
        document->scan().setFocus(camera().centre);
        document->countView(1);
    }
    placeOverview();
    invalidate();
}

void SlideView::fitTissue(Navigator::Motion motion)
{
    m_navigator.moveTo(m_navigator.target().fitting(m_document->opened().tissue, size()), motion);
}

void SlideView::setAmongOthers(bool isAmongOthers, bool isActive)
{
    m_isAmongOthers = isAmongOthers;
    m_isActive = isActive;
    update();
}

void SlideView::setComparison(bool showsComparison, bool namesModel)
{
    m_showsComparison = showsComparison;
    m_namesModel = namesModel;
    invalidate();
}

void SlideView::setOverviewShown(bool isShown)
{
    m_wantsOverview = isShown;
    placeOverview();
}

void SlideView::placeOverview()
{
    m_overview->refresh();
    m_overview->setVisible(m_wantsOverview && m_document != nullptr);
}

bool SlideView::event(QEvent* event)
{
    const bool isUsed = m_document != nullptr && m_input.handle(*event);
    switch (event->type()) {
    case QEvent::FocusIn:
    case QEvent::Wheel:
        Q_EMIT activated();
        break;
    case QEvent::MouseMove:
        Q_EMIT pointed(dynamic_cast<QMouseEvent&>(*event).position());
        break;
    case QEvent::Leave:
        Q_EMIT pointed(std::nullopt);
        break;
    case QEvent::PaletteChange:
    case QEvent::DevicePixelRatioChange:
        invalidate();
        break;
    default:
        break;
    }
    return isUsed || QWidget::event(event);
}

void SlideView::resizeEvent(QResizeEvent* /*event*/)
{
    if (m_document != nullptr && m_keepsFitted) {
        m_navigator.reset(m_document->info().bounds, Camera().fitting(m_document->opened().tissue, size()));
        Q_EMIT pointed(std::nullopt);
    }
    invalidate();
}

QTransform SlideView::toDevice(const Camera& camera) const
{
    return camera.toScreen(size()) * QTransform::fromScale(devicePixelRatioF(), devicePixelRatioF());
}

QSize SlideView::deviceSize() const
{
    return {qCeil(width() * devicePixelRatioF()), qCeil(height() * devicePixelRatioF())};
}

void SlideView::invalidate()
{
    m_frame.invalidate();
    m_overview->refresh();
    update();
}

void SlideView::followCamera(const Camera& before)
{
    if (m_document == nullptr) {
        return;
    }
    m_keepsFitted = false;
    m_hasMoved = true;
    m_motion = toDevice(camera()).map(toQt(before.centre)) - toDevice(camera()).map(toQt(camera().centre));
    m_document->noteCamera(m_navigator.target());
    m_input.followCamera();
    m_overview->followCamera();
    if (!m_glance.isActive()) {
        m_glance.start();
    }
    const bool isWaiting = requestTiles();
    // After a jump, a blurred picture for a frame or two would only flicker, and delay the sharp one.
    const bool isJump = camera() == m_navigator.target() && m_motion.manhattanLength() > deviceSize().height();
    if (!isWaiting || !isJump) {
        update();
    } else if (!m_patience.isActive()) {
        m_patience.start();
    }
}

bool SlideView::requestTiles()
{
    const Slide& slide = m_document->slide();
    const QRect screen({}, deviceSize());
    std::vector<TileAddress> needed = missingTiles(slide, toDevice(m_navigator.target()), screen);
    if (m_navigator.target() != camera()) {
        const std::vector<TileAddress> onTheWay = missingTiles(slide, toDevice(camera()), screen);
        needed.insert(needed.end(), onTheWay.begin(), onTheWay.end());
    }
    // Guesses wait until the screen is sharp, so that they never take a core from it.
    const bool guesses = needed.empty() && !m_hasMoved && !m_frame.isOutdated();
    m_loader->want(needed, guesses ? guessTiles() : std::vector<TileAddress>());
    return !needed.empty();
}

std::vector<TileAddress> SlideView::guessTiles() const
{
    constexpr int itemsAhead = 3;
    const Slide& slide = m_document->slide();
    const QRect screen({}, deviceSize());
    const Reviewer& reviewer = m_document->reviewer();
    std::vector<TileAddress> tiles;
    for (const ReviewItem& item : reviewer.items() | std::views::drop(reviewer.position() + 1) |
                                      std::views::take(reviewer.position() < 0 ? 1 : itemsAhead)) {
        tiles.append_range(missingTiles(slide, toDevice(cameraFor(item)), screen));
    }
    const std::vector<TileAddress> around = likelyTiles(slide, toDevice(m_navigator.target()), screen, m_motion);
    tiles.insert(reviewer.position() < 0 ? tiles.begin() : tiles.end(), around.begin(), around.end());
    return tiles;
}

Camera SlideView::cameraFor(const ReviewItem& item) const
{
    return camera().fitting(frameAround(item, m_document->info().mpp, 1.0 * width() / height()), size());
}

void SlideView::showReviewItem()
{
    const ReviewItem* item = m_document->reviewer().current();
    if (m_isActive && item != nullptr) {
        m_navigator.moveTo(cameraFor(*item), Navigator::Motion::AtOnce);
        m_settings.beginReview();
    }
}

void SlideView::noteSeen()
{
    constexpr double coarsestUm = 1.05; // 10×
    if (const auto mpp = m_document != nullptr ? m_document->info().mpp : std::nullopt;
        mpp && mpp->mean() / camera().zoom <= coarsestUm) {
        m_document->reviewer().record().addSeen(
            (camera().toScreen(size()).inverted() * seenGrid(m_document->info().bounds)).mapToPolygon(rect()));
        if (m_settings.options().showsSeen) {
            m_overview->refresh();
        }
    }
}

void SlideView::sharpen(const std::vector<TileAddress>& tiles, bool isLast)
{
    m_arrivals += m_frame.invalidateUnder(m_document->slide(), tiles);
    if (isLast) {
        showArrivals();
    } else if (!m_patience.isActive()) {
        m_patience.start();
    }
}

void SlideView::showArrivals()
{
    m_patience.stop();
    const QRectF area = std::exchange(m_arrivals, {}).boundingRect();
    const double scale = devicePixelRatioF();
    update(m_hasMoved ? rect() : QRectF(area.topLeft() / scale, area.size() / scale).toAlignedRect());
}

Scene SlideView::scene() const
{
    const QTransform slideToDevice = toDevice(camera());
    return {.slide = m_document->slide(),
            .thumbnail = m_document->opened().thumbnail,
            .slideToScreen = slideToDevice,
            .adjuster = m_settings.adjuster(),
            .overlays = overlay().cells(slideToDevice, devicePixelRatioF()),
            .surround = palette().color(QPalette::Dark),
            .shapes = shapeLayerOf(*m_document, m_settings, devicePixelRatioF())};
}

/// No later frame can use one from the middle of a zoom or a turn, so it goes straight into the window's own
/// picture, which spares a copy. Returns false if this is no such frame, or the window has no such picture.
bool SlideView::drawPassingFrame(const QPainter& painter, const QRegion& region)
{
    const Camera& target = m_navigator.target();
    auto* window = dynamic_cast<QImage*>(painter.paintEngine()->paintDevice());
    const QRect area(painter.deviceTransform().map(QPoint()), deviceSize());
    const bool isPassing = m_hasMoved && (camera().zoom != target.zoom || camera().rotation != target.rotation);
    const bool ownsArea = (QRegion(rect()) - m_overview->geometry() - region).isEmpty() &&
                          devicePixelRatioF() == std::round(devicePixelRatioF());
    if (!isPassing || !ownsArea || window == nullptr || !takesOpaquePixels(*window) || !window->rect().contains(area)) {
        return false;
    }
    requestTiles();
    QImage part = viewAsImage(viewAsPixels(*window)(cv::Rect(area.x(), area.y(), area.width(), area.height())));
    renderFrame(part, part.rect(), scene());
    return true;
}

void SlideView::drawFrame()
{
    if (!m_hasMoved && !m_frame.isOutdated()) {
        return;
    }
    if (m_hasMoved && m_patience.isActive()) {
        m_arrivals = QRect({}, deviceSize()); // this repaint may be of a part only
    }
    const bool isWaiting = requestTiles();
    m_frame.draw(deviceSize(), devicePixelRatioF(), scene());
    m_hasMoved = false;
    if (isWaiting) {
        return;
    }
    requestTiles();
    // No arrival would sharpen these: their tiles came in by another route, such as the scan.
    if (!m_frame.blurred().isEmpty()) {
        m_frame.invalidate(m_frame.blurred());
        m_arrivals += m_frame.blurred();
        m_patience.start();
    }
}

void SlideView::paintOver(QPainter& painter)
{
    const ScanOverlay scanned = overlay();
    const double tintOpacity = m_settings.shownOpacity(layers::research);
    paintTints(painter, m_document->tints(), camera().toScreen(size()), tintOpacity);
    scanned.paintMarks(painter, camera().toScreen(size()));
    paintShapeNames(painter, *m_document, m_settings, camera().toScreen(size()));
    paintReview(painter, m_document->reviewer(), camera().toScreen(size()),
                m_showsComparison ? 0 : m_settings.shownOpacity(layers::review));
    m_input.paint(painter, camera().toScreen(size()));
    paintScaleBar(painter, size(), m_document->info(), camera());
    std::vector<Legend> legends;
    if (scanned.showsMap()) {
        legends.push_back(
            legendOf(scanned, m_settings.options().showsRaw, scan().analysis().coverage.unreadableMm2 > 0));
    }
    for (const Tint& tint : m_document->tints()) {
        if (tintOpacity > 0 && !tint.legend.title.isEmpty()) {
            legends.push_back(tint.legend);
        }
    }
    paintLegends(painter, size(), legends);
}

void SlideView::paintBadges(QPainter& painter, bool withName) const
{
    QPointF corner(hudMargin, hudMargin);
    const auto add = [&](bool isShown, const QString& text, const QColor& plate) {
        if (isShown) {
            corner.setY(paintLabel(painter, text, corner, {}, plate).bottom() + 4);
        }
    };
    const QColor amber(150, 80, 0, 225);
    add(withName, fontMetrics().elidedText(m_document->name(), Qt::ElideMiddle, width() / 2), {20, 24, 30, 200});
    add(m_namesModel, "Model: " + fontMetrics().elidedText(scan().model().name, Qt::ElideMiddle, width() / 2),
        darkPlate);
    add(m_document->info().synthetic, "Synthetic slide, not real tissue", amber);
    add(!m_document->shapes().isSaved() || !m_document->reviewer().record().isSaved(), "Edits are not saved",
        {190, 20, 20, 235});
    add(m_settings.options().hidesAll && (m_document->scan().hasMap() || m_document->shapes().picture().count() > 0),
        "Overlays hidden", amber);
    add(m_settings.adjustment() != DisplayAdjustment(), "Colours adjusted", amber);
}

void SlideView::paintEvent(QPaintEvent* event)
{
    QPainter painter(this);
    if (m_document == nullptr) {
        painter.fillRect(rect(), palette().dark());
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         m_isAmongOthers ? "Click here, then open a slide." : "Opening…");
    } else {
        if (!drawPassingFrame(painter, event->region())) {
            drawFrame();
            painter.drawImage(QPointF(), m_frame.image());
        }
        paintOver(painter);
        paintBadges(painter, m_isAmongOthers);
    }
    if (m_isAmongOthers && m_isActive) {
        painter.setPen(QPen(palette().highlight(), 4, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(rect());
    }
    Q_EMIT painted();
}

QImage SlideView::picture()
{
    drawFrame();
    QImage image = m_frame.image().copy();
    QPainter painter(&image);
    painter.setFont(font());
    paintOver(painter);
    paintBadges(painter, false);
    painter.end();
    return image;
}

} // namespace histolens
