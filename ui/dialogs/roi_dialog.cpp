#include "ui/dialogs/roi_dialog.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "ui/look/icons.h"
#include "ui/look/number_slider.h"
#include "ui/look/widgets.h"
#include "ui/session/preferences.h"
#include "ui/session/session.h"
#include "ui/session/shape_exchange.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QtConcurrentRun>
#include <expected>

namespace histolens {

RoiDialog::RoiDialog(QWidget& parent, const SlideDocument& document)
    : FormDialog(parent, "Export ROIs", "&Export"), m_source{.slide = document.opened().slide,
                                                             .key = document.key(),
                                                             .mpp = document.info().mpp,
                                                             .shapes = document.shapes().shapes().existing()}
{
    addFolderField();
    m_cut = &add("Cu&t into", new QComboBox);
    m_cut->addItems({"Whole regions", "A grid of tiles"});
    m_tileSide = &add("T&ile side", new QSpinBox);
    m_tileSide->setRange(RoiOptions::leastTilePx, RoiOptions::mostTilePx);
    m_tileSide->setSuffix(" px");
    m_tileSide->setValue(256);
    m_coverage = &add("&Least coverage", new QSpinBox);
    m_coverage->setRange(0, 100);
    m_coverage->setSuffix("%");
    m_coverage->setValue(qRound(100 * RoiOptions().minCoverage));
    m_scale = &add("&Scale", new NumberBox);
    m_scale->setDecimals(3);
    m_scale->setRange(0, Mpp::most);
    m_scale->setSingleStep(0.25);
    m_scale->setSuffix(" µm/px");
    m_scale->setSpecialValueText(m_source.mpp ? QString("The slide's, %1 µm/px").arg(m_source.mpp->mean(), 0, 'g', 4)
                                              : "The slide's pixels");
    m_scale->setEnabled(m_source.mpp.has_value());
    m_format = &add("F&ormat", new QComboBox);
    m_format->addItem("PNG", "png");
    m_format->addItem("JPEG", "jpg");
    m_format->addItem("TIFF", "tif");
    addClassList(document);
    m_masks = &add("", new QCheckBox("Write label &masks"));
    m_masks->setChecked(true);
    m_blanks = &add("", new QCheckBox("&Blank what is outside the outline"));
    m_namesSlide = &add("", new QCheckBox("&Name the slide's file in the manifest"));
    m_preview = &add(plainLabel());
    m_preview->setObjectName("preview");
    m_preview->setAlignment(Qt::AlignTop);
    m_preview->setMinimumHeight(3 * fontMetrics().height());

    for (const QComboBox* choice : {m_cut, m_format}) {
        connect(choice, &QComboBox::currentIndexChanged, this, &RoiDialog::preview);
    }
    for (const QSpinBox* number : {m_tileSide, m_coverage}) {
        connect(number, &QSpinBox::valueChanged, this, &RoiDialog::preview);
    }
    for (const QCheckBox* choice : {m_masks, m_blanks}) {
        connect(choice, &QCheckBox::toggled, this, &RoiDialog::preview);
    }
    connect(m_scale, &NumberBox::valueChanged, this, &RoiDialog::preview);
    connect(m_classes, &QListWidget::itemChanged, this, &RoiDialog::preview);
    preview();
}

RoiDialog::~RoiDialog()
{
    m_stop.request_stop();
}

void RoiDialog::addFolderField()
{
    m_folder = new QLineEdit(preferences::roiFolder.get());
    m_folder->setObjectName("folder");
    auto* browse = new QPushButton("Choose…");
    browse->setAutoDefault(false);
    auto* field = new QWidget;
    field->setLayout(row({m_folder, browse}));
    field->layout()->setContentsMargins({});
    field->setFocusProxy(m_folder);
    add("&Folder", field);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString chosen = QFileDialog::getExistingDirectory(this, windowTitle(), folder());
            !chosen.isEmpty()) {
            m_folder->setText(chosen);
        }
    });
}

void RoiDialog::addClassList(const SlideDocument& document)
{
    m_classes = &add("&Classes", new QListWidget);
    m_classes->setMaximumHeight(6 * fontMetrics().height());
    const ShapePicture& picture = document.shapes().picture();
    for (const QString& name : picture.classNames()) {
        if (picture.countOf(name) > 0) {
            auto* item = new QListWidgetItem(swatchIcon(document.session().classes().list().colourOf(name)),
                                             classLabel(name), m_classes);
            item->setCheckState(Qt::Checked);
        }
    }
}

QString RoiDialog::folder() const
{
    const QString typed = m_folder->text().trimmed();
    return typed.isEmpty() ? typed : QDir::home().absoluteFilePath(typed.startsWith("~/") ? typed.mid(2) : typed);
}

RoiOptions RoiDialog::options() const
{
    RoiOptions options{.mpp =
                           m_scale->value() > 0 ? std::optional(std::max(m_scale->value(), Mpp::least)) : std::nullopt,
                       .tilePx = m_cut->currentIndex() == 0 ? 0 : m_tileSide->value(),
                       .minCoverage = m_coverage->value() / 100.0,
                       .format = m_format->currentData().toString(),
                       .withMasks = m_masks->isChecked(),
                       .blanksOutside = m_blanks->isChecked(),
                       .namesSlide = m_namesSlide->isChecked(),
                       .overwrites = m_overwrites};
    for (int index = 0; index < m_classes->count(); ++index) {
        if (m_classes->item(index)->checkState() == Qt::Checked) {
            options.classes.append(m_classes->item(index)->text());
        }
    }
    return options;
}

void RoiDialog::preview()
{
    const RoiOptions wanted = options();
    m_tileSide->setEnabled(wanted.tilePx > 0);
    m_coverage->setEnabled(wanted.tilePx > 0);
    okButton().setEnabled(!wanted.classes.isEmpty());
    std::exchange(m_stop, {}).request_stop();
    m_preview->setText(wanted.classes.isEmpty() ? "Choose a class." : "Counting…");
    if (wanted.classes.isEmpty()) {
        return;
    }
    const auto count = [wanted, source = m_source, stop = m_stop.get_token()]() -> std::expected<RoiOutcome, QString> {
        try {
            return previewRois(source, wanted, {.stop = stop});
        } catch (const std::exception& failure) {
            return std::unexpected(messageOf(failure));
        }
    };
    QtConcurrent::run(count).then(this, [this,
                                         stop = m_stop.get_token()](const std::expected<RoiOutcome, QString>& outcome) {
        if (!stop.stop_requested()) {
            okButton().setEnabled(outcome.has_value());
            m_preview->setText(
                outcome ? withRemarks(countText(outcome->images, "image") + ", about " +
                                          QLocale().formattedDataSize(outcome->bytes, 1, QLocale::DataSizeSIFormat) +
                                          " on disk.",
                                      outcome->remarks)
                        : outcome.error());
        }
    });
}

void RoiDialog::accept()
{
    m_scale->interpretText();
    if (folder().isEmpty()) {
        m_folder->setPlaceholderText("Choose a folder first");
        m_folder->setFocus();
        return;
    }
    m_overwrites = holdsRoisOf(folder(), m_source.key);
    if (!m_overwrites ||
        confirm(*this, windowTitle(),
                "This folder has an earlier export of this slide. Replace it?\n\nThe images of other slides stay.",
                "&Replace")) {
        preferences::roiFolder.set(folder());
        FormDialog::accept();
    }
}

} // namespace histolens
