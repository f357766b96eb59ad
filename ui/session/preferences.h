#pragma once

#include "core/workspace/result_store.h"

#include <QSettings>

namespace histolens {

/// A choice that lasts between runs and holds for every workspace.
template <typename Value>
struct Preference {
    const char* key;
    Value fallback{};

    Value get() const { return QSettings().value(key, QVariant::fromValue(fallback)).template value<Value>(); }
    void set(const Value& value) const { QSettings().setValue(key, QVariant::fromValue(value)); }
    /// Returns the new value.
    bool toggle() const
    {
        set(!get());
        return get();
    }
};

namespace preferences {

inline const Preference<bool> scanOnOpening{.key = "scanOnOpening"};
inline const Preference<bool> scanAhead{.key = "scanAhead", .fallback = true};
inline const Preference<bool> sortBySuspicion{.key = "sortBySuspicion"};
inline const Preference<bool> animate{.key = "animate", .fallback = true};
inline const Preference<bool> showOverview{.key = "showOverview", .fallback = true};
inline const Preference<int> theme{.key = "theme"};
inline const Preference<int> colourMap{.key = "colourMap"};
inline const Preference<qint64> resultLimitBytes{.key = "resultLimitBytes", .fallback = ResultStore::defaultLimitBytes};
inline const Preference<int> brushPx{.key = "brushPx", .fallback = 40};
inline const Preference<double> boxSide{.key = "boxSide", .fallback = 250};
// NOLINTNEXTLINE(*-throwing-static-initialization)
inline const Preference<QString> author{.key = "author",
                                        .fallback = qEnvironmentVariable("USER", qEnvironmentVariable("USERNAME"))};
inline const Preference<QString> reportFolder{.key = "reportFolder"};
inline const Preference<QString> roiFolder{.key = "roiFolder"};
inline const Preference<QString> lastWorkspace{.key = "lastWorkspace"};
inline const Preference<QByteArray> windowGeometry{.key = "windowGeometry"};
inline const Preference<QByteArray> windowState{.key = "windowState"};

} // namespace preferences
} // namespace histolens
