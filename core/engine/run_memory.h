#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>
#include <opencv2/core.hpp>
#include <span>

namespace histolens {

using DataType = dnnl::memory::data_type;

const dnnl::engine& cpuEngine();

/// Images of features, channels last, in one of a thread's numbered buffers.
struct Features {
    int buffer = 0;
    cv::Size size;
    std::int64_t channels = 0;
    DataType type = DataType::f32;
    int count = 1;

    dnnl::memory::desc describe() const;
};

/// The buffers of one run through a network. They grow as needed and are used again by later runs.
class RunMemory {
public:
    dnnl::memory operator[](const Features& features);
    dnnl::memory view(int buffer, const dnnl::memory::desc& description, std::size_t offsetBytes = 0);
    /// A row for each pixel of each image, and a column for each channel. The type is not bf16.
    cv::Mat rowsOf(const Features& features);
    void execute(const dnnl::primitive& primitive, const dnnl::primitive_desc_base& description,
                 std::unordered_map<int, dnnl::memory> arguments);

private:
    dnnl::stream m_stream{cpuEngine()};
    std::map<int, dnnl::memory> m_buffers;
};

/// A layer made ready for one size of input.
struct PlanStep {
    Features output;
    std::function<void(RunMemory&)> run;
    bool isWatched = false; ///< a watcher of the run sees its output
};

/// A network's steps for one size of input.
struct Plan {
    std::vector<PlanStep> steps;

    Features add(PlanStep step) { return steps.emplace_back(std::move(step)).output; }
    Features addWatched(PlanStep step);
};

/// Sees the watched outputs of a float32 or int8 run, numbered in order, as RunMemory::rowsOf gives them.
using Watcher = std::function<void(std::size_t, const cv::Mat&)>;

/// Keeps a network's plans and idle memory, so that any number of threads can run it.
class Runner {
public:
    explicit Runner(std::function<Plan(const Features&)> makePlan) : m_makePlan(std::move(makePlan)) {}

    /// `fill` writes the input's rows. Returns a copy of the rows of the last step's output, and their description.
    /// One thread suits callers that run an input on each core.
    std::pair<cv::Mat, Features> run(const Features& input, const std::function<void(cv::Mat)>& fill,
                                     const Watcher& watcher = {}, int threads = 1);

private:
    std::function<Plan(const Features&)> m_makePlan;
    std::mutex m_mutex;
    std::map<std::array<int, 4>, Plan> m_plans;
    std::vector<RunMemory> m_spareMemory;
};

} // namespace histolens
