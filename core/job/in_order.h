#pragma once

#include <functional>
#include <map>
#include <mutex>

namespace histolens {

/// Passes on numbered results in the order of their numbers, whichever thread finishes first.
template <typename Result>
class InOrder {
public:
    explicit InOrder(std::function<void(const Result&)> take) : m_take(std::move(take)) {}

    void put(std::size_t number, Result result)
    {
        const std::scoped_lock lock(m_mutex);
        m_waiting.emplace(number, std::move(result));
        while (const auto next = m_waiting.extract(m_next)) {
            m_take(next.mapped());
            ++m_next;
        }
    }

private:
    std::function<void(const Result&)> m_take;
    std::mutex m_mutex;
    std::map<std::size_t, Result> m_waiting;
    std::size_t m_next = 0;
};

} // namespace histolens
