#include "core/base/packed_file.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <QFileInfo>
#include <archive.h>
#include <archive_entry.h>

namespace histolens {

QMap<QString, QByteArray> readArchive(const QString& path, qint64 maxBytes)
{
    const QByteArray packed = readFile(path, maxBytes);
    const std::unique_ptr<archive, int (*)(archive*)> owner(archive_read_new(), archive_read_free);
    archive* reader = owner.get();
    const auto checked = [&](la_ssize_t status) {
        if (status < ARCHIVE_WARN) {
            throw Error(path, QString("it cannot be unpacked (%1)").arg(archive_error_string(reader)));
        }
        return status;
    };
    archive_read_support_filter_gzip(reader);
    archive_read_support_format_zip(reader);
    archive_read_support_format_raw(reader);
    checked(archive_read_open_memory(reader, packed.data(), packed.size()));
    QMap<QString, QByteArray> files;
    qint64 total = 0;
    QByteArray block(1 << 20, Qt::Uninitialized);
    for (archive_entry* entry = nullptr; checked(archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
        // macOS adds hidden files to an archive.
        if (archive_entry_filetype(entry) == AE_IFDIR ||
            QFileInfo(archive_entry_pathname(entry)).fileName().startsWith('.')) {
            continue;
        }
        QByteArray& content = files[archive_entry_pathname(entry)];
        while (const la_ssize_t size = checked(archive_read_data(reader, block.data(), block.size()))) {
            total += size;
            if (size < 0 || total > maxBytes) {
                throw Error(path,
                            QString("it is damaged, or unpacks to more than the limit of %1 MB").arg(maxBytes >> 20));
            }
            content.append(block.data(), size);
        }
    }
    return files;
}

QByteArray readPackedFile(const QString& path, qint64 maxBytes)
{
    const QByteArrayList files = readArchive(path, maxBytes).values();
    if (files.size() > 1) {
        throw Error(path, "it holds more than one file; unpack it first");
    }
    return files.value(0);
}

} // namespace histolens
