#include "core/model/model.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include <QCryptographicHash>
#include <QDataStream>
#include <QIODevice>
#include <QRegularExpression>
#include <numeric>

namespace histolens {

std::vector<int> Model::mappedClasses() const
{
    std::vector<int> mapped{std::max(positive, 0)};
    for (int index = 0; index < classes.size() && (classes.size() > 2 || !findsTumour()); ++index) {
        if (index != mapped.front()) {
            mapped.push_back(index);
        }
    }
    return mapped;
}

QString Model::identity() const
{
    if (scansInOnePass() && mappedClasses() == std::vector{1}) {
        return sha256;
    }
    QByteArray settings;
    QDataStream stream(&settings, QIODevice::WriteOnly);
    stream << sha256 << mpp << windowPx << stridePx << orientations << positive << static_cast<int>(pool)
           << classes.isEmpty() << qint64{vit() != nullptr ? vit()->settings.heads : 0};
    for (int channel = 0; channel < 3; ++channel) {
        stream << normalisation.mean[channel] << normalisation.deviation[channel];
    }
    return QCryptographicHash::hash(settings, QCryptographicHash::Sha256).toHex();
}

Model Model::encoder(nn::Pool pooling) const
{
    if (!hasFeatures()) {
        throw Error(isBundled() ? name : path, "this model gives only scores; features need a ResNet or a ViT");
    }
    if (vit() == nullptr && pooling != nn::Pool::Mean) {
        throw Error(path, "a ResNet has no class token, so its features are pooled by their mean");
    }
    Model headless = *this;
    headless.pool = pooling;
    headless.classes.clear();
    headless.positive = -1;
    return headless;
}

QString Model::architecture() const
{
    if (const auto* resNet = std::get_if<nn::ResNetLayout>(&layout)) {
        return QString("ResNet-%1")
            .arg(2 + (resNet->hasBottlenecks ? 3 : 2) * std::reduce(resNet->depths.begin(), resNet->depths.end()));
    }
    if (vit() != nullptr) {
        static const QMap<QString, QString> sizes{{"192×12", "Ti"}, {"384×12", "S"},  {"768×12", "B"},
                                                  {"1024×24", "L"}, {"1280×32", "H"}, {"1536×40", "g"}};
        const QString size = QString("%1×%2").arg(vit()->width).arg(vit()->depth);
        return QString("ViT-%1/%2").arg(sizes.value(size, size)).arg(vit()->patchPx);
    }
    return isProgram() ? "TorchScript" : "Invariant network";
}

int findPositive(const QStringList& classes, const QString& positive)
{
    if (classes.count(positive) == 1) {
        return static_cast<int>(classes.indexOf(positive));
    }
    const QStringList names = positive.isEmpty() ? QStringList{"1", "tumor", "tumour"} : QStringList{positive};
    const auto matches = [&](const QString& name) { return names.contains(name, Qt::CaseInsensitive); };
    return std::ranges::count_if(classes, matches) == 1
               ? static_cast<int>(std::ranges::find_if(classes, matches) - classes.begin())
               : -1;
}

std::vector<float> parseChannels(const QStringList& texts)
{
    // A comma separates numbers, unless they have no points and it could be theirs.
    const QString text = texts.join(' ');
    const bool hasDecimalCommas =
        !text.contains('.') && text.trimmed().contains(QRegularExpression(R"(^\d,\d+(;?\s*\d,\d+;?\s*\d,\d+)?$)"));
    std::vector<float> values;
    for (const QString& part :
         text.split(QRegularExpression(hasDecimalCommas ? R"([\s;])" : R"([\s;,()\[\]])"), Qt::SkipEmptyParts)) {
        values.push_back(static_cast<float>(parseNumber(part).value_or(-1)));
    }
    if ((values.size() != 1 && values.size() != 3) || std::ranges::min(values) < 0) {
        throw Error("“" + text + "” is not one number, or three for red, green and blue");
    }
    values.resize(3, values.front());
    return values;
}

} // namespace histolens
