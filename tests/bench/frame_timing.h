#pragma once

#include "core/base/process.h"

#include <QtWidgets>
#include <iostream>

namespace histolens::test {

inline double quantile(std::vector<double> values, double share)
{
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(std::lround(share * static_cast<double>(values.size() - 1))));
}

inline void report(const QString& name, const std::vector<double>& ms)
{
    std::cout << QString::asprintf("%-34s median %6.1f ms, 95%% %6.1f ms, longest %6.1f ms (%zu)\n", qPrintable(name),
                                   quantile(ms, 0.5), quantile(ms, 0.95), quantile(ms, 1), ms.size())
                     .toStdString()
              << std::flush;
}

/// Times all that the UI thread does.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    std::vector<double> frames; ///< repaints that included the slide, through to the screen
    std::vector<double> stalls; ///< every event
    bool hasPainted = false;

    bool notify(QObject* receiver, QEvent* event) override
    {
        if (!QThread::isMainThread() || std::exchange(m_isInside, true)) {
            return QApplication::notify(receiver, event);
        }
        const double start = steadySeconds();
        const bool result = QApplication::notify(receiver, event);
        stalls.push_back(1000 * (steadySeconds() - start));
        if (std::exchange(hasPainted, false)) {
            frames.push_back(stalls.back());
        }
        m_isInside = false;
        return result;
    }

private:
    bool m_isInside = false;
};

inline void idle(int ms)
{
    QEventLoop loop;
    QTimer::singleShot(ms, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace histolens::test
