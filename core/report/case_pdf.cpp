#include "core/report/case_pdf.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/report/case_facts.h"
#include "core/report/case_pictures.h"
#include "core/review/kept_scan.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QPdfWriter>
#include <QTextDocument>
#include <QTextTable>
#include <ranges>

namespace histolens {

namespace {

constexpr int dotsPerInch = 96;

QString escaped(const QString& text)
{
    return text.toHtmlEscaped().replace('\n', "<br>");
}

QString paragraph(const QString& text)
{
    return text.isEmpty() ? "" : "<p>" + escaped(text) + "</p>";
}

QString signedBy(const Signature& signature)
{
    return (signature.reviewer.isEmpty() ? "" : " by " + signature.reviewer) + " on " +
           QDateTime::fromMSecsSinceEpoch(signature.timeMs).toString("yyyy-MM-dd HH:mm t");
}

QString table(const QStringList& headings, const QList<int>& percents, const QList<QStringList>& rows)
{
    QString html = R"(<table width="100%" cellpadding="4" style="border-collapse: collapse"><thead><tr>)";
    for (const auto& [heading, percent] : std::views::zip(headings, percents)) {
        html += QString(R"(<th align="left" bgcolor="#eee" width="%1%">)").arg(percent) + heading + "</th>";
    }
    html += "</tr></thead>";
    for (const QStringList& row : rows) {
        html += "<tr>";
        for (const QString& cell : row) {
            html += R"(<td style="border-bottom: 1px solid #bbb">)" + escaped(cell) + "</td>";
        }
        html += "</tr>";
    }
    return html + "</table>";
}

QString stateOf(const SlideReview& review)
{
    if (!review.completion) {
        return "Incomplete";
    }
    return review.completion->isByEye ? "Completed by eye" : "Reviewed";
}

QString summaryOf(const Case& studied)
{
    const Staging staging = stageOf(studied);
    QString html = "<h1>Lymph-node review: " + escaped(studied.name) + "</h1><p><b>" + researchNotice + "</b></p><h2>" +
                   escaped(staging.stage().isEmpty() ? staging.text() + (staging.isComplete ? "" : " (incomplete)")
                                                     : "Suggested category: " + staging.stage()) +
                   "</h2>" + paragraph(staging.reasons.join(' ')) +
                   paragraph("By the Camelyon17 rules for breast cancer, from confirmed lesions alone. A node's class "
                             "follows from its largest lesion: a macrometastasis exceeds 2 mm, a micrometastasis "
                             "exceeds 0.2 mm or 200 cells, and anything less is isolated tumour cells.");
    QList<QStringList> rows;
    for (const NodeStatus& node : staging.nodes) {
        rows.append(
            {node.name, node.text(), node.largestMm > 0 ? sizeText(node.largestMm) : "", node.slides.join('\n')});
    }
    html += rows.isEmpty()
                ? ""
                : "<h3>Nodes</h3>" + table({"Node", "Class", "Largest lesion", "Slides"}, {14, 27, 17, 42}, rows);
    rows.clear();
    for (const auto& [record, review] : studied.slides) {
        rows.append({record.name(), review.stain.isEmpty() ? "H&E" : review.stain, stateOf(review),
                     QString::number(review.lesions().size())});
    }
    return html + "<h3>Slides</h3>" + table({"Slide", "Stain", "State", "Lesions"}, {50, 16, 22, 12}, rows);
}

QString accountOf(const SlideReview& review)
{
    const QString decided = QString("%1 confirmed, %2 rejected")
                                .arg(review.lesions().size())
                                .arg(std::ranges::count(review.decisions, Verdict::Rejected, &ReviewItem::verdict));
    if (!review.completion) {
        return "<p><b>Incomplete: nobody has marked this slide as reviewed.</b> So far " + decided + ".</p>";
    }
    const Completion& done = *review.completion;
    const QString html = "<p><b>" + stateOf(review) + "</b>" + escaped(signedBy(done.signature)) + ": " + decided +
                         QString(", %1 left undecided.</p>").arg(done.undecided);
    if (done.scan.isEmpty()) {
        return html + paragraph("No scan was used.");
    }
    const KeptScan scan = KeptScan::described(done.scan);
    return html +
           paragraph(QString("Not analysed: %1 mm² of tissue. Unreadable: %2 mm².")
                         .arg(done.unanalysedMm2, 0, 'g', 3)
                         .arg(done.unreadableMm2, 0, 'g', 3)) +
           paragraph("Model: " + scan.model.name + " (SHA-256 " + scan.model.sha256.left(12) + "), " +
                     nameOf(scan.precision) +
                     QString(", threshold %1, smoothing %2 µm. ")
                         .arg(scan.settings.operatingPoint.threshold)
                         .arg(scan.settings.operatingPoint.smoothingUm) +
                     scan.model.scope);
}

QString captionOf(const ReviewItem& lesion, int number, const SlideReview& review)
{
    const QString node = review.nodeOf(lesion);
    return QString("<p><b>Lesion %1: ").arg(number) + sizeText(lesion.sizeMm) + "</b></p>" +
           paragraph((lesion.sizeMm > 0 ? nameOf(classOfLesion(lesion.sizeMm, lesion.hasManyCells)) : "Not classed") +
                     (node.isEmpty() ? "" : " in node " + node) +
                     (lesion.hasManyCells ? ", more than 200 cells." : ".") +
                     (lesion.isSizeGiven ? " Measured by the reviewer." : " Longest extent of the outline.")) +
           paragraph((lesion.score ? QString("Score %1. Confirmed").arg(*lesion.score, 0, 'f', 2) : "Added") +
                     signedBy(lesion.signature) + '.');
}

class Report {
public:
    explicit Report(QPdfWriter& writer) : m_writer(writer), m_body(writer.width(), writer.height() - 30)
    {
        m_text.documentLayout()->setPaintDevice(&writer);
        m_text.setDocumentMargin(0);
        m_text.setDefaultFont(QFont(QFont().family(), 9));
        m_text.setDefaultStyleSheet("p { margin: 4px 0 } h1 { font-size: 16pt } h2 { font-size: 13pt }");
    }

    QString picture(const QImage& image, QSize room)
    {
        const QString name = QString("picture%1").arg(m_pictures.size());
        m_pictures.insert(name, image);
        const QSize size = image.size().scaled(room, Qt::KeepAspectRatio);
        return QString(R"(<img src="%1" width="%2" height="%3">)").arg(name).arg(size.width()).arg(size.height());
    }

    /// Each part begins on a new page.
    void print(const QString& html, QPainter& painter)
    {
        m_text.setHtml(html);
        for (const auto& [name, image] : m_pictures.asKeyValueRange()) {
            m_text.addResource(QTextDocument::ImageResource, QUrl(name), image);
        }
        m_pictures.clear();
        m_text.setPageSize(m_body);
        keepPicturesWithCaptions();
        for (int page = 0; page < m_text.pageCount(); ++page) {
            if (m_pages++ > 0) {
                m_writer.newPage();
            }
            QAbstractTextDocumentLayout::PaintContext context;
            context.clip = QRectF(QPointF(0, page * m_body.height()), m_body);
            context.palette.setColor(QPalette::Text, Qt::black); // whatever the window's theme
            painter.save();
            painter.translate(-context.clip.topLeft());
            painter.setClipRect(context.clip.adjusted(-1, 0, 1, 0));
            m_text.documentLayout()->draw(&painter, context);
            painter.restore();
            const QRect foot(0, 0, m_writer.width(), m_writer.height());
            painter.setFont(QFont(QFont().family(), 8));
            painter.setPen(QColor(90, 90, 90));
            painter.drawText(foot, Qt::AlignBottom | Qt::AlignLeft,
                             QString(researchNotice) + " Histolens " HISTOLENS_VERSION);
            const QString title = painter.fontMetrics().elidedText(m_writer.title(), Qt::ElideMiddle, foot.width() / 3);
            painter.drawText(foot, Qt::AlignBottom | Qt::AlignRight, title + ", page " + QString::number(m_pages));
        }
    }

private:
    void keepPicturesWithCaptions()
    {
        for (QTextFrame* frame : m_text.rootFrame()->childFrames()) {
            const QRectF place = m_text.documentLayout()->frameBoundingRect(frame);
            const bool isSplit =
                std::floor(place.top() / m_body.height()) != std::floor(place.bottom() / m_body.height());
            if (auto* lesion = qobject_cast<QTextTable*>(frame); isSplit && lesion != nullptr && lesion->rows() == 1) {
                QTextTableFormat format = lesion->format();
                format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
                lesion->setFormat(format);
            }
        }
    }

    QPdfWriter& m_writer;
    QSizeF m_body;
    QTextDocument m_text;
    QHash<QString, QImage> m_pictures;
    int m_pages = 0;
};

QString pagesOf(Report& report, const Workspace& workspace, const CaseSlide& entry, Remarks& remarks,
                const std::stop_token& stop)
{
    const SlideReview& review = entry.review;
    QString html = "<h2>" + escaped(entry.record.name()) + "</h2>" +
                   paragraph(review.nodes().isEmpty()
                                 ? "Its node is not known."
                                 : (review.nodes().size() > 1 ? "Nodes " : "Node ") + review.nodes().join(", ")) +
                   accountOf(review);
    QStringList pictures;
    try {
        const auto [slide, info] = reopenSlide(entry.record);
        html += info.synthetic ? "<p><b>This is a synthetic slide, not real tissue.</b></p>" : "";
        html += "<p>" + report.picture(slidePicture(workspace, entry, *slide, info), {640, 400}) + "</p>";
        for (const ReviewItem& lesion : review.lesions()) {
            pictures.append(report.picture(lesionPicture(lesion, *slide, info, stop), {300, 220}));
        }
    } catch (const Error&) {
        html += paragraph("There are no pictures, because the slide's file was moved or changed, or cannot be read.");
        remarks.count("Slides that have no pictures, because their files were moved or changed or cannot be read");
    }
    html += review.note.isEmpty() ? "" : "<h3>Notes</h3>" + paragraph(review.note);
    for (int index = 0; const ReviewItem& lesion : review.lesions()) {
        html += R"(<table width="100%" cellspacing="0" style="margin-top: 10px"><tr><td width="312">)" +
                pictures.value(index) + "</td><td>" + captionOf(lesion, index + 1, review) + paragraph(lesion.note) +
                "</td></tr></table>";
        ++index;
    }
    return html;
}

} // namespace

void writeCasePdf(const QString& path, const Workspace& workspace, const Case& studied, Remarks& remarks,
                  const JobControl& job)
{
    writeFile(path, [&](QIODevice& file) {
        QPdfWriter writer(&file);
        writer.setTitle(studied.name);
        writer.setCreator("Histolens " HISTOLENS_VERSION);
        writer.setResolution(dotsPerInch);
        writer.setPageLayout(
            {QPageSize(QPageSize::A4), QPageLayout::Portrait, {20, 18, 20, 14}, QPageLayout::Millimeter});
        QPainter painter(&writer);
        Report report(writer);
        report.print(summaryOf(studied), painter);
        for (qsizetype done = 0; const CaseSlide& slide : studied.slides) {
            job.advance("Writing the report", static_cast<double>(done++) / static_cast<double>(studied.slides.size()));
            report.print(pagesOf(report, workspace, slide, remarks, job.stop), painter);
        }
    });
}

} // namespace histolens
