#include "core/slide/content_key.h"

#include "core/base/error.h"

#include <QCryptographicHash>
#include <QFile>
#include <QRegularExpression>

namespace histolens {

// Users' work is stored under this key: any change to it needs a new prefix and a migration.
QString contentKey(const Slide& slide)
{
    constexpr qint64 blocks = 32;
    constexpr qint64 blockBytes = 32 << 10;
    QFile file(slide.path());
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(slide.path(), file.errorString());
    }
    const SlideInfo& info = slide.info();
    QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.addData(QString("%1 %2 %3 ").arg(file.size()).arg(info.size().width).arg(info.size().height).toUtf8());
    // Where a slide is many files, the one that is opened may hold no pixels, and OpenSlide's hash reaches the others.
    if (info.format == "mirax" || info.format == "hamamatsu") {
        hash.addData(info.properties.value("openslide.quickhash-1").toUtf8());
    }
    for (qint64 block = 0; block < blocks; ++block) {
        file.seek(std::max<qint64>(0, file.size() - blockBytes) * block / (blocks - 1));
        hash.addData(file.read(blockBytes));
    }
    return "1-" + hash.result().toHex().left(32);
}

bool isContentKey(const QString& text)
{
    static const QRegularExpression form(R"(\A\d+-[0-9a-f]{32}\z)");
    return form.match(text).hasMatch();
}

} // namespace histolens
