#pragma once

#include "core/base/error.h"
#include "core/job/job_control.h"
#include <QNetworkAccessManager>
#include <QUrl>

class QNetworkReply;

namespace histolens {

/// The hub could not be reached at all.
class Unreachable : public Error {
public:
    using Error::Error;
};

/// Where the Hugging Face tools keep their token and cache.
QString hubHome();

/// Talks to the hub about one model. Each call waits for its answer, and throws Error or Cancelled.
class HubClient {
public:
    struct File {
        QString name;
        QString commit;
        QByteArray checksum; ///< SHA-256, or for a small file Git's SHA-1, in hexadecimal
        qint64 bytes = 0;
        QUrl address;
    };

    HubClient(QString repository, JobControl job);

    /// Empty if the model has no such file.
    std::optional<File> describe(const QString& name, const QString& revision);
    /// Completes the file at `path`, which may hold the start from an earlier try.
    void fetch(const File& file, const QString& path);

private:
    using Reply = std::unique_ptr<QNetworkReply>;

    QNetworkRequest requestFor(const QUrl& address) const;
    void await(QNetworkReply& reply) const;
    [[noreturn]] void refuse(const QNetworkReply& reply) const;

    QString m_repository;
    JobControl m_job;
    QUrl m_endpoint;
    QByteArray m_token;
    QNetworkAccessManager m_network;
};

} // namespace histolens
