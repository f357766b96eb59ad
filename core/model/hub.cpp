#include "core/model/hub.h"

#include "core/base/files.h"
#include "core/model/hub_client.h"
#include "core/model/import_model.h"
#include "core/model/model_config.h"
#include <QCryptographicHash>
#include <QDir>
#include <QLockFile>
#include <QRegularExpression>

namespace histolens {

namespace {

bool hasChecksum(const QString& path, const QByteArray& checksum)
{
    QFile file(path);
    const bool isGits = checksum.size() == 40;
    QCryptographicHash hash(isGits ? QCryptographicHash::Sha1 : QCryptographicHash::Sha256);
    if (isGits) {
        hash.addData("blob " + QByteArray::number(file.size()) + '\0');
    }
    return file.open(QIODevice::ReadOnly) && hash.addData(&file) && hash.result().toHex() == checksum;
}

/// One model's folder in the cache: blobs named by their checksums, and links to them for each commit.
class CachedModel {
public:
    CachedModel(const QString& name, const JobControl& job)
        : m_repository(name.section('@', 0, 0)), m_revision(name.contains('@') ? name.section('@', 1) : "main"),
          m_folder(qEnvironmentVariable("HF_HUB_CACHE", hubHome() + "/hub") + "/models--" +
                   QString(m_repository).replace('/', "--")),
          m_client(m_repository, job)
    {
    }

    /// Empty unless weights are there.
    QString storedSnapshot() const
    {
        QFile reference(m_folder + "/refs/" + m_revision);
        const QDir snapshot(m_folder + "/snapshots/" +
                            (reference.open(QIODevice::ReadOnly) ? reference.read(64).trimmed() : m_revision));
        return std::ranges::any_of(weightFileNames(), [&](const QString& file) { return snapshot.exists(file); })
                   ? snapshot.path()
                   : QString();
    }

    QString download()
    {
        const bool hasConfig = bring("config.json");
        const ModelConfig config = hasConfig ? readModelConfig(snapshot()) : ModelConfig();
        if (hasConfig && config.settings.mean.empty()) {
            bring("preprocessor_config.json");
        }
        const QStringList candidates =
            config.isWsInfer && !config.namesKnownArchitecture() ? QStringList{programFileName} : weightFileNames();
        const auto weights = std::ranges::find_if(candidates, [this](const QString& file) { return bring(file); });
        if (weights == candidates.end()) {
            throw Error(m_repository, "the hub has no such model, or none of " + candidates.join(", ") +
                                          " in it; check the name, or download its weights and add that file");
        }
        for (const QString& shard :
             weights->endsWith(".json") ? shardNames(snapshot() + '/' + *weights) : QStringList()) {
            bring(shard);
        }
        if (m_revision != m_commit) {
            writeFile(m_folder + "/refs/" + m_revision, m_commit.toUtf8());
        }
        return snapshot();
    }

private:
    QString snapshot() const { return m_folder + "/snapshots/" + m_commit; }

    /// False if the model has no such file.
    bool bring(const QString& name)
    {
        const auto file = m_client.describe(name, m_commit.isEmpty() ? m_revision : m_commit);
        if (!file) {
            return false;
        }
        m_commit = file->commit;
        const QString link = snapshot() + '/' + name;
        if (hasChecksum(link, file->checksum)) {
            return true;
        }
        const QString blob = m_folder + "/blobs/" + file->checksum;
        makeFolder(m_folder + "/blobs");
        makeFolder(snapshot());
        if (!hasChecksum(blob, file->checksum)) {
            fetch(*file, blob);
        }
        QFile::remove(link);
        if (!QFile::link("../../blobs/" + file->checksum, link) || !QFile::exists(link)) {
            copyFile(blob, link);
        }
        return true;
    }

    void fetch(const HubClient::File& file, const QString& blob)
    {
        QLockFile lock(blob + ".histolens-lock");
        lock.setStaleLockTime(0);
        if (!lock.tryLock()) {
            throw Error(m_repository, lock.error() == QLockFile::LockFailedError
                                          ? "it is being downloaded already"
                                          : "nothing can be written in " + m_folder);
        }
        const QString part = blob + ".incomplete";
        m_client.fetch(file, part);
        QFile::remove(blob);
        if (!hasChecksum(part, file.checksum) || !QFile::rename(part, blob)) {
            QFile::remove(part);
            throw Error(m_repository, file.name + " arrived with the wrong checksum and was discarded; try again");
        }
    }

    QString m_repository;
    QString m_revision;
    QString m_folder;
    QString m_commit;
    HubClient m_client;
};

} // namespace

bool isHubName(const QString& text)
{
    static const QRegularExpression form(R"(^\w[\w.-]*/\w[\w.-]*(@\w[\w.-]*)?\z)");
    static const QRegularExpression file(R"(\.(safetensors|pth?|bin|ckpt|json)$)",
                                         QRegularExpression::CaseInsensitiveOption);
    return text.contains(form) && !text.contains(file);
}

QString downloadModel(const QString& name, const JobControl& job)
{
    job.advance("Asking the hub", 0);
    CachedModel model(name, job);
    try {
        if (QStringList{"1", "on", "yes", "true"}.contains(qEnvironmentVariable("HF_HUB_OFFLINE"),
                                                           Qt::CaseInsensitive)) {
            throw Unreachable(name, "it is not in the Hugging Face cache, and HF_HUB_OFFLINE forbids a download");
        }
        return model.download();
    } catch (const Unreachable&) {
        if (model.storedSnapshot().isEmpty()) {
            throw;
        }
        return model.storedSnapshot();
    }
}

} // namespace histolens
