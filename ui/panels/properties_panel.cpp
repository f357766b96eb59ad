#include "core/report/slide_facts.h"
#include "core/slide/content_key.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"

#include <QtWidgets>

namespace histolens {
namespace {

class PropertiesPanel : public QWidget {
public:
    explicit PropertiesPanel(Workbench& bench) : m_bench(bench)
    {
        m_text->setObjectName("properties");
        m_text->setAccessibleName("Properties");
        m_text->setTabChangesFocus(true);
        m_reveal->setObjectName("reveal");
        m_reveal->setToolTip("The path, the label and macro images, and the scanner's properties");
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(m_text);
        layout->addWidget(m_reveal);
        layout->addWidget(buttonFor(bench.commands.action("setScale"), "Set Scale…"));
        connect(&bench.views, &ViewGrid::changed, this, &PropertiesPanel::follow);
        connect(m_reveal, &QCheckBox::clicked, this, &PropertiesPanel::fill);
        fill();
    }

private:
    void follow()
    {
        const SlideDocument* document = m_bench.views.document();
        const QString key = document != nullptr ? document->key() : QString();
        const std::optional<Mpp> mpp = document != nullptr ? document->info().mpp : std::nullopt;
        if (key != m_key || mpp != m_mpp) {
            // Asking holds for one slide.
            m_reveal->setChecked(m_reveal->isChecked() && key == m_key);
            m_key = key;
            m_mpp = mpp;
            fill();
        }
    }

    void fill()
    {
        const SlideDocument* document = m_bench.views.document();
        m_text->clear();
        m_reveal->setEnabled(document != nullptr);
        m_request = std::make_unique<QObject>();
        if (document == nullptr) {
            return;
        }
        for (const auto& [name, value] : slideFacts(document->info())) {
            add(name, value);
        }
        add("Slide code", slideCode(document->key()));
        if (m_reveal->isChecked()) {
            add("File", QDir::toNativeSeparators(document->record().path));
            reveal(document->opened().slide);
        }
    }

    void reveal(const std::shared_ptr<const Slide>& slide)
    {
        const auto readImages = [slide, side = 2 * m_text->viewport()->width()] {
            QMap<QString, QImage> images;
            for (const QString& name : slide->info().associatedImages) {
                images[name] =
                    slide->associatedImage(name).scaled(side, side, Qt::KeepAspectRatio, Qt::SmoothTransformation);
            }
            return images;
        };
        QtConcurrent::run(readImages).then(m_request.get(), [this, slide](QMap<QString, QImage> images) {
            for (auto [name, image] : images.asKeyValueRange()) {
                image.setDevicePixelRatio(2.2);
                QTextCursor end = add(name, image.isNull() ? "cannot be read" : "");
                if (!image.isNull()) {
                    end.insertImage(image);
                }
            }
            QStringList lines;
            for (const auto [name, value] : slide->info().properties.asKeyValueRange()) {
                constexpr int longest = 300; // some hold megabytes of XML
                lines.append(name + ": " + (value.size() > longest ? value.left(longest) + "…" : value));
            }
            add("Scanner's properties", lines.join('\n'));
        });
    }

    QTextCursor add(const QString& name, const QString& value)
    {
        QTextCursor end(m_text->document());
        end.movePosition(QTextCursor::End);
        QTextCharFormat bold;
        bold.setFontWeight(QFont::Bold);
        QTextBlockFormat spaced;
        spaced.setTopMargin(6);
        if (!end.atStart()) {
            end.insertBlock(spaced);
        }
        end.insertText(name, bold);
        end.insertBlock({}, {});
        end.insertText(value, {});
        return end;
    }

    Workbench& m_bench;
    QTextBrowser* m_text = new QTextBrowser;
    QCheckBox* m_reveal = new QCheckBox("Show identifying details");
    QString m_key;
    std::optional<Mpp> m_mpp;
    std::unique_ptr<QObject> m_request; ///< replaced to drop images that are no longer wanted
};

} // namespace

QWidget* makePropertiesPanel(Workbench& bench)
{
    return new PropertiesPanel(bench);
}

} // namespace histolens
