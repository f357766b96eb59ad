#include "ui/research/similar_panel.h"

#include "core/base/text.h"
#include "core/embed/clusters.h"
#include "core/embed/stored_features.h"
#include "ui/look/gallery.h"
#include "ui/look/widgets.h"
#include "ui/research/tile_tint.h"
#include <QCheckBox>
#include <QPushButton>

namespace histolens {

namespace {

/// From nothing in common to the same, in blues, which neither scores nor attention have.
QColor similarityColour(double cosine)
{
    const auto share = static_cast<float>(std::clamp(cosine, 0.0, 1.0));
    return QColor::fromHslF(0.62F - 0.12F * share, 0.95F, 0.1F + 0.75F * share * share);
}

Tint similarityTint(const FeatureSet& places, const QString& key, const std::vector<float>& cosines)
{
    Legend legend{.title = "Similarity", .labels = {"0", "1"}, .hasBar = true};
    std::ranges::transform(std::views::iota(0, 9), std::back_inserter(legend.colours),
                           [](int stop) { return similarityColour(stop / 8.0); });
    const auto source =
        static_cast<int>(std::ranges::find(places.sources, key, &FeatureSet::Source::key) - places.sources.begin());
    return tileTint(places, source, [&](int row) { return similarityColour(cosines[row]).rgb(); }, legend);
}

} // namespace

SimilarPanel::SimilarPanel(Workbench& bench)
    : TilePanel(bench), m_everywhere(new QCheckBox("Search every embedded slide")), m_gallery(new Gallery)
{
    m_gallery->setObjectName("similarTiles");
    m_everywhere->setObjectName("everywhere");
    auto* selected = new QPushButton("Search for the Selection");
    column().addLayout(row({m_everywhere, selected}));
    column().addWidget(m_gallery, 1);
    connect(m_everywhere, &QCheckBox::toggled, this, &SimilarPanel::search);
    connect(selected, &QPushButton::clicked, this, &SimilarPanel::searchSelected);
    connect(m_gallery, &Gallery::chosen, this,
            [&bench](const Roi& roi) { bench.opener.openAt(roi.path, roi.area.box(), 500); });
}

void SimilarPanel::useTiles()
{
    if (!tiles()) {
        return;
    }
    if (std::exchange(m_queryEncoder, tiles()->encoder) != m_queryEncoder) {
        m_query.release();
        m_gallery->showEntries({});
    }
    say("Click a tile to find others like it.");
    search();
}

void SimilarPanel::inspect(Level0Point place)
{
    if (const int row = tiles() ? tileAt(place) : -1; row >= 0) {
        m_query = tiles()->rows.row(row).clone();
        m_querySlide = tiles()->sources.front().key;
        m_queryBoxes = {tiles()->items[row].box};
        search();
    }
}

void SimilarPanel::searchSelected()
{
    const std::vector<int> rows = tiles() ? rowsIn(*tiles(), 0, bench().views.document()->shapes().selected()) |
                                                std::views::join | std::ranges::to<std::vector>()
                                          : std::vector<int>();
    if (rows.empty()) {
        say("Select an annotation on the tissue of an embedded slide first.");
        return;
    }
    cv::Mat1f mean;
    cv::reduce(takeRows(tiles()->rows, rows), mean, 0, cv::REDUCE_AVG);
    m_query = mean;
    m_querySlide = tiles()->sources.front().key;
    m_queryBoxes.clear();
    search();
}

void SimilarPanel::search()
{
    constexpr std::size_t shown = 48;
    if (m_query.empty() || !tiles()) {
        return;
    }
    const QString key = tiles()->sources.front().key;
    run("Searching", [this, key, own = tiles(), model = encoder(), query = m_query, known = m_index,
                      indexed = m_indexed, isEverywhere = m_everywhere->isChecked(),
                      workspace = bench().session.workspace()](const JobControl& job) {
        std::vector<SlideRecord> slides = isEverywhere ? workspace.slides() : std::vector<SlideRecord>();
        std::erase_if(slides, [&](const SlideRecord& slide) { return !isEmbedded(workspace, slide, *model); });
        std::ranges::sort(slides, {}, &SlideRecord::key);
        const QString subject =
            own->encoder +
            (slides.empty()
                 ? key
                 : (slides | std::views::transform(&SlideRecord::key) | std::ranges::to<QStringList>()).join(' '));
        std::shared_ptr<const SimilarityIndex> index = known;
        if (subject != indexed) {
            const auto made = std::make_shared<SimilarityIndex>();
            made->add(*own);
            for (double done = 0; const SlideRecord& slide : slides) {
                job.advance("Reading features", done++ / static_cast<double>(slides.size()));
                if (slide.key != key) {
                    made->add(tileFeatures(workspace, slide, *model, job));
                }
            }
            index = made;
        }
        const std::vector<float> cosines = index->similarities(query);
        std::vector<Gallery::Entry> entries;
        for (const int row : greatestOf(cosines, shown)) {
            entries.push_back({.roi = index->places().roiOf(row), .caption = QString::number(cosines[row], 'f', 2)});
        }
        return [=, this, tint = similarityTint(index->places(), key, cosines)] mutable {
            m_index = index;
            m_indexed = subject;
            tint.marks = key == m_querySlide ? m_queryBoxes : std::vector<Level0Rect>();
            setTint(tint);
            m_gallery->showEntries(entries);
            say("The nearest of " + countText(std::ssize(index->places().items), "tile") + " on " +
                countText(std::ssize(index->places().sources), "slide") + '.');
        };
    });
}

} // namespace histolens
