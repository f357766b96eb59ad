#pragma once

#include <QStringList>

namespace histolens {

/// What the user should know about work that succeeded. A remark that is made again is counted.
class Remarks {
public:
    /// `text` reads well with a number after it, such as "Outlines that were repaired".
    void count(const QString& text, qsizetype times = 1)
    {
        const auto known = std::ranges::find(m_counts, text, &std::pair<QString, qsizetype>::first);
        if (known != m_counts.end()) {
            known->second += times;
        } else if (times > 0) {
            m_counts.emplace_back(text, times);
        }
    }

    QStringList lines() const
    {
        QStringList result;
        for (const auto& [text, times] : m_counts) {
            result.append(text + ": " + QString::number(times) + '.');
        }
        return result;
    }

private:
    std::vector<std::pair<QString, qsizetype>> m_counts;
};

} // namespace histolens
