#include "app/console.h"

#include <iostream>
#include <mutex>
#include <unistd.h>

namespace histolens {
namespace {

/// The last line of a terminal, which shows progress until something else is printed.
class ProgressLine {
public:
    void show(const QString& text)
    {
        const std::scoped_lock lock(m_mutex);
        if (text != m_shown) {
            m_shown = text;
            std::cerr << "\r\033[K" << text.toStdString() << std::flush;
        }
    }

private:
    std::mutex m_mutex;
    QString m_shown;
};

ProgressLine& progressLine()
{
    static ProgressLine line;
    return line;
}

} // namespace

void printLine(const QString& text)
{
    progressLine().show({});
    std::cout << text.toStdString() << '\n' << std::flush;
}

void printResult(bool json, const QJsonValue& document, const QString& text)
{
    printLine(json ? QString::fromUtf8(document.toJson()).trimmed() : text);
}

void printNotice(const QString& text)
{
    progressLine().show({});
    std::cerr << "histolens: " << text.toStdString() << '\n';
}

JobControl consoleJob()
{
    if (isatty(STDERR_FILENO) == 0) {
        return {};
    }
    return {.onProgress = [](const Progress& progress) {
        progressLine().show(QString("%1 %2%").arg(progress.stage, QString::number(qRound(100 * progress.fraction))));
    }};
}

} // namespace histolens
