#include "core/base/files.h"
#include "core/model/hub.h"
#include "core/model/library.h"
#include "tests/support/fixtures.h"
#include <QTcpServer>
#include <QTcpSocket>

using namespace histolens;
using namespace histolens::test;

namespace {

constexpr auto commit = "0123456789abcdef0123456789abcdef01234567";

/// Serves the fixtures' folders as the models of "lab". As on the hub, weights come from another server.
class LocalHub {
public:
    LocalHub()
    {
        for (QTcpServer* server : {&m_hub, &m_store}) {
            server->listen(QHostAddress::LocalHost);
            QObject::connect(server, &QTcpServer::newConnection, server, [=, this] {
                QTcpSocket* socket = server->nextPendingConnection();
                QObject::connect(socket, &QTcpSocket::readyRead, socket, [=, this] {
                    if (socket->peek(1 << 16).endsWith("\r\n\r\n")) {
                        socket->write(answer(socket->readAll(), server == &m_store));
                        socket->disconnectFromHost();
                    }
                });
            });
        }
        qputenv("HF_ENDPOINT", addressOf(m_hub));
        qputenv("HF_HOME", scratch(QTest::currentTestFunction()).toUtf8());
        for (const char* name : {"HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_CACHE", "HF_HUB_OFFLINE"}) {
            qunsetenv(name);
        }
    }

    void close() { m_hub.close(); }

    qsizetype cutAfter = -1;
    bool ignoresRanges = false;
    bool corrupts = false;
    QByteArrayList storeRequests;

private:
    static QByteArray addressOf(const QTcpServer& server)
    {
        return "http://127.0.0.1:" + QByteArray::number(server.serverPort());
    }

    static QByteArray reply(int status, const QByteArray& headers, qsizetype length = 0)
    {
        return "HTTP/1.1 " + QByteArray::number(status) +
               " X\r\nConnection: close\r\nContent-Length: " + QByteArray::number(length) + "\r\n" + headers + "\r\n";
    }

    QByteArray answer(const QByteArray& request, bool isStore)
    {
        const QString address = request.split(' ').at(1);
        const QString model = address.section('/', 2, 2);
        if (model == "gated" && !isStore && !request.contains("Bearer secret")) {
            return reply(401, "X-Error-Code: GatedRepo\r\n");
        }
        const QDir folder(fixture("models/" + (model == "gated" ? "timm_plain" : model)));
        if (!folder.exists(address.section('/', -1))) {
            return folder.exists() ? reply(404, "X-Error-Code: EntryNotFound\r\n")
                                   : reply(401, "X-Error-Code: RepoNotFound\r\n");
        }
        QByteArray content = readFile(folder.filePath(address.section('/', -1)), 1 << 20);
        const QByteArray size = QByteArray::number(content.size());
        const QByteArray known = QByteArray("X-Repo-Commit: ") + commit + "\r\n";
        if (address.endsWith(".json")) {
            const QByteArray hash =
                QCryptographicHash::hash("blob " + size + '\0' + content, QCryptographicHash::Sha1).toHex();
            return reply(200, known + "ETag: \"" + hash + "\"\r\n", content.size()) +
                   (request.startsWith("GET") ? content : "");
        }
        if (!isStore) {
            const QByteArray hash = QCryptographicHash::hash(content, QCryptographicHash::Sha256).toHex();
            return reply(302, known + "X-Linked-Etag: \"" + hash + "\"\r\nX-Linked-Size: " + size +
                                  "\r\nLocation: " + addressOf(m_store) + address.toUtf8() + "\r\n");
        }
        storeRequests.append(request.toLower());
        const qsizetype start =
            ignoresRanges ? 0 : QString(request).section("bytes=", 1).section('-', 0, 0).toLongLong();
        content.back() = static_cast<char>(content.back() + (corrupts ? 1 : 0));
        return reply(start > 0 ? 206 : 200, {}, content.size() - start) +
               content.mid(start, std::exchange(cutAfter, -1));
    }

    QTcpServer m_hub, m_store;
};

QString errorFor(const QString& name)
{
    return errorOf([&] { downloadModel(name, {}); });
}

class HubTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    static void initTestCase() { useScratchFolders(); }

    static void addsAShardedModelAndThenUsesTheCache()
    {
        LocalHub hub;
        double progress = 0;
        const JobControl job{.onProgress = [&](const Progress& now) { progress = std::max(progress, now.fraction); }};
        QCOMPARE(addModel({.source = "lab/hf_vit_sharded"}, job).name, "hf_vit_sharded");
        QCOMPARE(progress, 1.0);
        QVERIFY(*loadModel("lab/hf_vit_sharded").weights == *loadModel(fixture("models/hf_vit_sharded")).weights);
        const QString cache = qEnvironmentVariable("HF_HOME") + "/hub/models--lab--hf_vit_sharded";
        QCOMPARE(readFile(cache + "/refs/main", 100), commit);
        QVERIFY(QFileInfo(cache + "/snapshots/" + commit + "/config.json").isSymLink());

        QCOMPARE_GT(std::exchange(hub.storeRequests, {}).size(), 1);
        QCOMPARE(errorFor("lab/hf_vit_sharded"), "");
        QVERIFY(hub.storeRequests.isEmpty());
        hub.close();
        QCOMPARE(errorFor("lab/hf_vit_sharded"), "");
        VERIFY_CONTAINS(errorFor("lab/timm_plain"), "cannot be reached");
    }

    static void resumesADownloadThatWasCut()
    {
        LocalHub hub;
        for (const QString name : {"lab/timm_plain", "lab/timm_gated"}) {
            hub.cutAfter = 5000;
            VERIFY_CONTAINS(errorFor(name), "resumes the download");
            QCOMPARE(errorFor(name), "");
            VERIFY_CONTAINS(hub.storeRequests.last(), "range: bytes=5000-");
            hub.ignoresRanges = true;
        }
    }

    static void discardsAFileWithTheWrongChecksum()
    {
        LocalHub hub;
        hub.corrupts = true;
        VERIFY_CONTAINS(errorFor("lab/timm_plain"), "model.safetensors arrived with the wrong checksum");
        hub.corrupts = false;
        QCOMPARE(errorFor("lab/timm_plain"), "");
    }

    static void sendsTheTokenToTheHubAlone()
    {
        const LocalHub hub;
        VERIFY_CONTAINS(errorFor("lab/gated"), "is gated; accept its terms");
        writeFile(qEnvironmentVariable("HF_HOME") + "/token", "secret\n");
        QCOMPARE(errorFor("lab/gated"), "");
        QCOMPARE(hub.storeRequests.size(), 1);
        QVERIFY(!hub.storeRequests.first().contains("secret"));
    }

    static void saysWhatToDoWithoutTheModel()
    {
        const LocalHub hub;
        VERIFY_CONTAINS(errorFor("lab/absent"), "check the name");
        qputenv("HF_HUB_OFFLINE", "1");
        VERIFY_CONTAINS(errorFor("lab/timm_plain"), "HF_HUB_OFFLINE");
        QVERIFY(hub.storeRequests.isEmpty());
    }
};

} // namespace

QTEST_GUILESS_MAIN(HubTest)
#include "hub_test.moc"
