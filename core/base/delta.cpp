#include "core/base/delta.h"

#include "core/base/error.h"

#include <zstd.h>

#include <bit>
#include <memory>

namespace histolens {

namespace {

constexpr int mostWindowBits = 31;

qsizetype checked(std::size_t size)
{
    if (ZSTD_isError(size) != 0) {
        throw Error(QString("an earlier version is damaged (%1)").arg(ZSTD_getErrorName(size)));
    }
    return static_cast<qsizetype>(size);
}

} // namespace

QByteArray deltaFrom(const QByteArray& base, const QByteArray& content)
{
    const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> packer(ZSTD_createCCtx(), ZSTD_freeCCtx);
    const int windowBits = std::bit_width<std::size_t>(base.size() + content.size());
    ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_windowLog, std::clamp(windowBits, 10, mostWindowBits));
    ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_enableLongDistanceMatching, 1);
    ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_refPrefix(packer.get(), base.data(), base.size());
    QByteArray delta(checked(ZSTD_compressBound(content.size())), Qt::Uninitialized);
    delta.resize(checked(ZSTD_compress2(packer.get(), delta.data(), delta.size(), content.data(), content.size())));
    return delta;
}

QByteArray applyDelta(const QByteArray& base, const QByteArray& delta)
{
    const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> unpacker(ZSTD_createDCtx(), ZSTD_freeDCtx);
    ZSTD_DCtx_setParameter(unpacker.get(), ZSTD_d_windowLogMax, mostWindowBits);
    ZSTD_DCtx_refPrefix(unpacker.get(), base.data(), base.size());
    QByteArray content(checked(ZSTD_getFrameContentSize(delta.data(), delta.size())), Qt::Uninitialized);
    checked(ZSTD_decompressDCtx(unpacker.get(), content.data(), content.size(), delta.data(), delta.size()));
    return content;
}

} // namespace histolens
