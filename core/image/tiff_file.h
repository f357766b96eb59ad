#pragma once

#include <QIODevice>
#include <tiffio.h>

namespace histolens {

/// A libtiff handle over a Qt device, which gives Unicode paths and writing to memory. Nothing is printed.
class TiffFile {
public:
    /// `mode` is as for TIFFOpen. Throws Error.
    TiffFile(QIODevice& device, const char* mode);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile();

    TIFF* get() const { return m_tiff; }

    /// `Value` must be the tag's own type.
    template <typename Value>
    Value field(std::uint32_t tag, Value absent = {}) const
    {
        TIFFGetField(m_tiff, tag, &absent);
        return absent;
    }

    template <typename... Values>
    void set(std::uint32_t tag, Values... values)
    {
        require(TIFFSetField(m_tiff, tag, values...) == 1);
    }

    /// Throws Error with libtiff's last message unless `succeeded`.
    void require(bool succeeded) const;

    bool lostATag() const { return m_lastError.startsWith("IO error"); }

private:
    QString m_lastError;
    TIFF* m_tiff = nullptr;
};

} // namespace histolens
