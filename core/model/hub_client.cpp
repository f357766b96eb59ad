#include "core/model/hub_client.h"

#include "core/model/tensor_values.h"
#include <QDir>
#include <QEventLoop>
#include <QFile>
#include <QNetworkReply>
#include <QRegularExpression>

namespace histolens {

namespace {

constexpr int maxRedirects = 8;

int statusOf(const QNetworkReply& reply)
{
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

QUrl redirectOf(const QNetworkReply& reply)
{
    const QUrl target = reply.attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl();
    return target.isEmpty() ? target : reply.url().resolved(target);
}

bool haveSameOrigin(const QUrl& a, const QUrl& b)
{
    return a.scheme() == b.scheme() && a.authority() == b.authority();
}

QByteArray userToken()
{
    QFile file(qEnvironmentVariable("HF_TOKEN_PATH", hubHome() + "/token"));
    const QByteArray given = qgetenv("HF_TOKEN");
    return (given.isEmpty() && file.open(QIODevice::ReadOnly) ? file.read(1024) : given).trimmed();
}

} // namespace

QString hubHome()
{
    return qEnvironmentVariable("HF_HOME",
                                qEnvironmentVariable("XDG_CACHE_HOME", QDir::homePath() + "/.cache") + "/huggingface");
}

HubClient::HubClient(QString repository, JobControl job)
    : m_repository(std::move(repository)), m_job(std::move(job)),
      m_endpoint(qEnvironmentVariable("HF_ENDPOINT", "https://huggingface.co")), m_token(userToken())
{
    m_network.setTransferTimeout(
        std::chrono::seconds(std::max(60, qEnvironmentVariableIntValue("HF_HUB_DOWNLOAD_TIMEOUT"))));
    m_network.setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy); // Qt would take the token along
}

QNetworkRequest HubClient::requestFor(const QUrl& address) const
{
    QNetworkRequest request(address);
    request.setRawHeader("Accept-Encoding", "identity");
    request.setRawHeader("User-Agent", "histolens/" HISTOLENS_VERSION);
    if (!m_token.isEmpty() && haveSameOrigin(address, m_endpoint)) {
        request.setRawHeader("Authorization", "Bearer " + m_token);
    }
    return request;
}

void HubClient::await(QNetworkReply& reply) const
{
    QEventLoop loop;
    QObject::connect(&reply, &QNetworkReply::finished, &loop, &QEventLoop::quit);
    const std::stop_callback onStop(
        m_job.stop, [&reply] { QMetaObject::invokeMethod(&reply, &QNetworkReply::abort, Qt::QueuedConnection); });
    if (!reply.isFinished()) {
        loop.exec();
    }
    throwIfCancelled(m_job.stop);
}

void HubClient::refuse(const QNetworkReply& reply) const
{
    const QString page = m_endpoint.toString(QUrl::RemoveUserInfo | QUrl::StripTrailingSlash) + '/' + m_repository;
    const QString token = m_token.isEmpty() ? "put an access token into HF_TOKEN, or run `hf auth login`"
                                            : "check that your token may read it";
    const int status = statusOf(reply);
    if (reply.rawHeader("X-Error-Code") == "GatedRepo") {
        throw Error(m_repository, "this model is gated; accept its terms at " + page + ", then " + token);
    }
    if (status == 401 || status == 403 || status == 404) {
        throw Error(m_repository, "the hub has no such model or revision for you; check the name at " + page +
                                      ", and if it is private, " + token);
    }
    throw Unreachable(m_repository, "the hub cannot be reached (" + reply.errorString() +
                                        "); check the connection and add the model again, which resumes the download, "
                                        "or download its files elsewhere and add their folder");
}

std::optional<HubClient::File> HubClient::describe(const QString& name, const QString& revision)
{
    File file{.name = name,
              .address = m_endpoint.toString(QUrl::StripTrailingSlash) + '/' + m_repository + "/resolve/" + revision +
                         '/' + name};
    for (int hop = 0; hop < maxRedirects; ++hop) {
        const Reply reply(m_network.head(requestFor(file.address)));
        await(*reply);
        const QByteArray code = reply->rawHeader("X-Error-Code");
        if (statusOf(*reply) == 404 && (code.isEmpty() || code == "EntryNotFound")) {
            return std::nullopt;
        }
        if (reply->error() != QNetworkReply::NoError) {
            refuse(*reply);
        }
        const auto either = [&](const char* linked, const char* own) {
            return reply->rawHeader(reply->hasRawHeader(linked) ? linked : own);
        };
        file.commit = reply->hasRawHeader("X-Repo-Commit") ? reply->rawHeader("X-Repo-Commit") : file.commit;
        file.checksum = either("X-Linked-Etag", "ETag").replace("W/", "").replace('"', "");
        file.bytes = either("X-Linked-Size", "Content-Length").toLongLong();
        const QUrl next = redirectOf(*reply);
        if (next.isEmpty() || reply->hasRawHeader("X-Linked-Size") || !haveSameOrigin(next, m_endpoint)) {
            break;
        }
        file.address = next;
    }
    // Both become names of files.
    static const QRegularExpression hash(R"(^([0-9a-f]{40}|[0-9a-f]{64})\z)");
    if (!file.commit.contains(hash) || !QString(file.checksum).contains(hash)) {
        throw Error(m_repository,
                    "the server at " + m_endpoint.host() + " gives no checksum for " + name + ", as the hub does");
    }
    if (file.bytes > maxModelBytes) {
        throw Error(m_repository, QString("the model is larger than the limit of %1 GB").arg(maxModelBytes >> 30));
    }
    return file;
}

void HubClient::fetch(const File& file, const QString& path)
{
    QFile part(path);
    if (!part.open(QIODevice::Append | QIODevice::Unbuffered)) {
        throw Error(path, part.errorString());
    }
    QUrl address = file.address;
    for (int hop = 0; hop < maxRedirects && !address.isEmpty() && (part.size() < file.bytes || file.bytes == 0);
         ++hop) {
        QNetworkRequest request = requestFor(address);
        if (part.size() > 0) {
            request.setRawHeader("Range", "bytes=" + QByteArray::number(part.size()) + '-');
        }
        const Reply reply(m_network.get(request));
        bool hasBegun = false;
        QObject::connect(reply.get(), &QNetworkReply::readyRead, reply.get(), [&] {
            const int status = statusOf(*reply);
            if (status == 200 && !std::exchange(hasBegun, true)) {
                part.resize(0); // the server sends all of it again
            }
            if ((status == 200 || status == 206) && (part.write(reply->readAll()) < 0 || part.size() > maxModelBytes)) {
                reply->abort();
            }
            if (m_job.onProgress && file.bytes > 0) {
                m_job.onProgress({.stage = "Downloading " + file.name,
                                  .fraction = static_cast<double>(part.size()) / static_cast<double>(file.bytes)});
            }
        });
        await(*reply);
        if (part.error() != QFile::NoError) {
            throw Error(path, "cannot be written: " + part.errorString());
        }
        if (reply->error() != QNetworkReply::NoError) {
            refuse(*reply);
        }
        address = redirectOf(*reply);
    }
}

} // namespace histolens
