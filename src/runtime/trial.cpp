#include "runtime/trial.h"

#include <algorithm>

namespace glslcl::runtime {
namespace {

constexpr size_t kTimedRounds = 5;
constexpr double kLeastGain = 1.02; // below this the difference may be noise

} // namespace

Trial::Trial(ContextImpl &context, const compiler::LinkedStage &stage,
             opencl::KernelOptions options, const BuiltKernel &first)
    : context_(context), stage_(stage), options_(std::move(options)),
      queue_(cl::Queue::create("time a kernel", clCreateCommandQueue, context.context.get(),
                               context.device.id, CL_QUEUE_PROFILING_ENABLE)),
      candidates_{{{}, first}} {
  opencl::KernelOptions shaped = options_;
  for (const opencl::Shape &shape : first.generated.alternatives) {
    shape.applyTo(shaped);
    pending_.emplace_back(std::piecewise_construct, std::tuple(shape),
                          std::forward_as_tuple(context, stage, shaped));
  }
}

// The last builds go first, so that none begins while we wait for an earlier one.
Trial::~Trial() {
  while (!pending_.empty())
    pending_.pop_back();
}

void Trial::collect(bool waits) {
  for (; !pending_.empty() && (waits || pending_.front().second.isReady()); pending_.pop_front())
    if (std::optional<BuiltKernel> built = pending_.front().second.take())
      candidates_.push_back({pending_.front().first, std::move(*built)});
}

const BuiltKernel *Trial::nextRunner() {
  collect(false);
  if (!pending_.empty() || turns_ == kTimedRounds * candidates_.size())
    return nullptr;
  return &candidates_[turns_ % candidates_.size()].built;
}

cl_int Trial::time(Enqueue enqueue, cl_command_queue main, cl_uint count, const cl_event *waits,
                   cl_event *event) {
  constexpr std::string_view kAction = "time a kernel";
  cl_event before = nullptr, launch = nullptr;
  if (count != 0)
    cl::check(clEnqueueBarrierWithWaitList(main, count, waits, nullptr), kAction);
  cl::check(clEnqueueMarkerWithWaitList(main, 0, nullptr, &before), kAction);
  const cl::Event marker(before);
  cl::check(clFlush(main), kAction);
  if (const cl_int status = enqueue(queue_.get(), 1, &before, &launch); status != CL_SUCCESS)
    return status;
  latest_ = candidates_[turns_++ % candidates_.size()].launches.emplace_back(launch);
  cl::check(clFlush(queue_.get()), kAction);
  return clEnqueueBarrierWithWaitList(main, 1, &launch, event);
}

void Trial::wait() {
  collect(true);
  cl::check(clFinish(queue_.get()), "time a kernel");
}

uint64_t Trial::medianTime(const Candidate &candidate) {
  std::vector<uint64_t> times;
  times.reserve(candidate.launches.size());
  for (const cl::Event &launch : candidate.launches)
    times.push_back(
        cl::info<cl_ulong>(clGetEventProfilingInfo, launch.get(), CL_PROFILING_COMMAND_END) -
        cl::info<cl_ulong>(clGetEventProfilingInfo, launch.get(), CL_PROFILING_COMMAND_START));
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::optional<BuiltKernel> Trial::winner() {
  if (nextRunner() || !pending_.empty() ||
      cl::info<cl_int>(clGetEventInfo, latest_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) > 0)
    return std::nullopt;
  Candidate *best = &*std::ranges::min_element(candidates_, {}, medianTime);
  if (double(medianTime(*best)) * kLeastGain > double(medianTime(candidates_.front())))
    best = &candidates_.front();
  rememberShape(context_, stage_, options_, best->shape);
  best->built.isMeasured = true;
  for (const Candidate &candidate : candidates_) {
    const opencl::Launch &launch = candidate.built.generated.launch;
    best->built.generated.remarks.push_back(
        concat("measured ", launch.invocationsPerItem[0], "x", launch.invocationsPerItem[1],
               " invocations in groups of ", launch.localSize[0], "x", launch.localSize[1],
               candidate.shape.unrollsFurther ? ", unrolled further: " : ": ",
               medianTime(candidate), " ns"));
  }
  dumpRemarks(context_, stage_, best->built.generated);
  return std::move(best->built);
}

} // namespace glslcl::runtime
