#include "core/job/parallel.h"

#include <QThread>
#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <omp.h>
#include <thread>
#include <vector>
#ifdef Q_OS_LINUX
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace histolens {

int threadCount(int requested)
{
    return requested > 0 ? requested : QThread::idealThreadCount();
}

void setMathThreads(int threads)
{
    omp_set_num_threads(threads);
}

void yieldToWindow()
{
#ifdef Q_OS_LINUX
    setpriority(PRIO_PROCESS, gettid(), 10); // Qt's low priority has no effect here
#else
    QThread::currentThread()->setPriority(QThread::LowPriority);
#endif
}

void parallelFor(std::size_t count, int threads, const std::function<void(std::size_t)>& work)
{
    std::atomic<std::size_t> next = 0;
    std::once_flag failed;
    std::exception_ptr failure;
    {
        std::vector<std::jthread> workers(std::min<std::size_t>(count, threadCount(threads)));
        for (auto& thread : workers) {
            thread = std::jthread([&] {
                setMathThreads(1);
                try {
                    for (std::size_t index = next++; index < count; index = next++) {
                        work(index);
                    }
                } catch (...) {
                    next = count;
                    std::call_once(failed, [&] { failure = std::current_exception(); });
                }
            });
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace histolens
