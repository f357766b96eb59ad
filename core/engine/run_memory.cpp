#include "core/engine/run_memory.h"

#include "core/job/parallel.h"

namespace histolens {

const dnnl::engine& cpuEngine()
{
    static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    return engine;
}

dnnl::memory::desc Features::describe() const
{
    return {{count, channels, size.height, size.width}, type, dnnl::memory::format_tag::nhwc};
}

dnnl::memory RunMemory::operator[](const Features& features)
{
    return view(features.buffer, features.describe());
}

dnnl::memory RunMemory::view(int buffer, const dnnl::memory::desc& description, std::size_t offsetBytes)
{
    dnnl::memory& owner = m_buffers[buffer];
    if (!owner || owner.get_desc().get_size() < description.get_size()) {
        owner = dnnl::memory(description, cpuEngine());
    }
    return {description, cpuEngine(), static_cast<char*>(owner.get_data_handle()) + offsetBytes};
}

cv::Mat RunMemory::rowsOf(const Features& features)
{
    const int bytes = features.type == DataType::s8 ? CV_8S : CV_8U;
    return {features.count * features.size.area(), static_cast<int>(features.channels),
            features.type == DataType::f32 ? CV_32F : bytes, (*this)[features].get_data_handle()};
}

void RunMemory::execute(const dnnl::primitive& primitive, const dnnl::primitive_desc_base& description,
                        std::unordered_map<int, dnnl::memory> arguments)
{
    constexpr int scratch = -1;
    arguments[DNNL_ARG_SCRATCHPAD] = view(scratch, description.scratchpad_desc());
    primitive.execute(m_stream, arguments);
    m_stream.wait();
}

Features Plan::addWatched(PlanStep step)
{
    step.isWatched = true;
    return add(std::move(step));
}

std::pair<cv::Mat, Features> Runner::run(const Features& input, const std::function<void(cv::Mat)>& fill,
                                         const Watcher& watcher, int threads)
{
    setMathThreads(threads);
    std::unique_lock lock(m_mutex);
    Plan& plan = m_plans[{input.size.width, input.size.height, input.count, threads}];
    if (plan.steps.empty()) {
        plan = m_makePlan(input);
    }
    RunMemory memory;
    if (!m_spareMemory.empty()) {
        memory = std::move(m_spareMemory.back());
        m_spareMemory.pop_back();
    }
    lock.unlock();

    fill(memory.rowsOf(input));
    for (std::size_t watched = 0; const PlanStep& step : plan.steps) {
        step.run(memory);
        if (step.isWatched && watcher) {
            watcher(watched++, memory.rowsOf(step.output));
        }
    }
    std::pair result(memory.rowsOf(plan.steps.back().output).clone(), plan.steps.back().output);

    lock.lock();
    m_spareMemory.push_back(std::move(memory));
    return result;
}

} // namespace histolens
