#include "core/image/tiff_file.h"

#include "core/base/error.h"

#include <cstdio>
#include <memory>

namespace histolens {
namespace {

QIODevice& deviceOf(thandle_t handle)
{
    return *static_cast<QIODevice*>(handle);
}

toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    QIODevice& device = deviceOf(handle);
    auto position = static_cast<qint64>(offset);
    if (whence != SEEK_SET) {
        position += whence == SEEK_CUR ? device.pos() : device.size();
    }
    return static_cast<toff_t>(position >= 0 && device.seek(position) ? position : -1);
}

int keepMessage(TIFF* /*tiff*/, void* target, const char* /*module*/, const char* format, va_list arguments)
{
    *static_cast<QString*>(target) = QString::vasprintf(format, arguments);
    return 1;
}

/// libtiff only warns when a tag's data lies beyond the end of the file.
int keepLostTag(TIFF* tiff, void* target, const char* module, const char* format, va_list arguments)
{
    return QByteArrayView(format).startsWith("IO error") ? keepMessage(tiff, target, module, format, arguments) : 1;
}

} // namespace

TiffFile::TiffFile(QIODevice& device, const char* mode)
{
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepMessage, &m_lastError);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepLostTag, &m_lastError);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 512 << 20);
    m_tiff = TIFFClientOpenExt(
        "TIFF", mode, &device,
        [](thandle_t file, void* data, tmsize_t size) -> tmsize_t {
            return deviceOf(file).read(static_cast<char*>(data), size);
        },
        [](thandle_t file, void* data, tmsize_t size) -> tmsize_t {
            return deviceOf(file).write(static_cast<const char*>(data), size);
        },
        seek, [](thandle_t) { return 0; }, [](thandle_t file) -> toff_t { return deviceOf(file).size(); }, nullptr,
        nullptr, options.get());
    require(m_tiff != nullptr);
}

TiffFile::~TiffFile()
{
    TIFFClose(m_tiff);
}

void TiffFile::require(bool succeeded) const
{
    if (!succeeded) {
        throw Error(QString("the TIFF data is truncated or damaged (%1)").arg(m_lastError));
    }
}

} // namespace histolens
