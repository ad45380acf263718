// Creates contexts and orders their commands.
#include "runtime/context.h"

#include "runtime/platforms.h"

namespace glslcl {

using namespace runtime;

namespace {

std::vector<cl_image_format> supportedImageFormats(cl_context context) {
  cl_uint count = 0;
  const auto list = [&](cl_image_format *formats) {
    cl::check(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, count,
                                         formats, &count),
              "list the image formats");
  };
  list(nullptr);
  std::vector<cl_image_format> formats(count);
  if (count != 0)
    list(formats.data());
  return formats;
}

// Returns an event that completes once every command queued so far is done with the memory.
cl::Event fence(ContextImpl &context, const LastUse &last) {
  cl::Event event = last.event;
  if (last.queue == kMainQueue && (!event || last.exposed)) {
    cl_event marker = nullptr;
    cl::check(clEnqueueMarkerWithWaitList(context.queue(kMainQueue), 0, nullptr, &marker),
              "order a transfer");
    event = cl::Event(marker);
  }
  // OpenCL lets one queue wait for another only once that one is flushed.
  cl::check(clFlush(context.queue(last.queue)), "start the queued commands");
  return event;
}

// A host that never waits could queue commands without limit, and each command keeps its memory
// alive. So the commands are grouped into batches, and the host waits if the device falls two
// batches behind.
void boundBacklog(ContextImpl &context, QueueId queue) {
  constexpr uint64_t kBatchBytes = 128 << 20, kCommandsPerBatch = 4096;
  if ((context.backlogBytes += kBatchBytes / kCommandsPerBatch) < kBatchBytes)
    return;
  context.backlogBytes = 0;
  cl_event marker = nullptr;
  cl::check(clEnqueueMarkerWithWaitList(context.queue(queue), 0, nullptr, &marker),
            "bound the queued commands");
  const cl::Event previous = std::exchange(context.batchEnd, cl::Event(marker));
  cl::check(clFlush(context.queue(queue)), "start the queued commands");
  if (previous)
    cl::wait(previous);
}

} // namespace

cl::Event runtime::submit(ContextImpl &context, QueueId queue, llvm::ArrayRef<LastUse *> touched,
                          std::string_view action, Enqueue enqueue, bool wantEvent) {
  boundBacklog(context, queue);
  llvm::SmallVector<cl::Event, 4> fences;
  llvm::SmallVector<cl_event, 4> waits;
  for (LastUse *last : touched) {
    if (last->queue != queue)
      waits.push_back(fences.emplace_back(fence(context, *last)).get());
    last->streamed |= queue != kMainQueue;
    wantEvent |= last->streamed;
  }
  cl_event raw = nullptr;
  cl::check(enqueue(context.queue(queue), waits.size(), waits.empty() ? nullptr : waits.data(),
                    wantEvent ? &raw : nullptr),
            action);
  cl::Event event(raw);
  for (LastUse *last : touched) {
    last->queue = queue;
    last->event = last->streamed ? event : cl::Event();
  }
  if (queue != kMainQueue)
    cl::check(clFlush(context.queue(queue)), action);
  return event;
}

ContextImpl::ContextImpl(Settings chosenSettings, Device chosenDevice, cl::Queue adopted)
    : settings(std::move(chosenSettings)), device(std::move(chosenDevice)), ownsMainQueue(!adopted),
      pool(settings.threads) {
  device.requireUsable();
  const std::string action = "open " + device.info.name;
  context = adopted ? cl::Context::share(cl::info<cl_context>(clGetCommandQueueInfo, adopted.get(),
                                                              CL_QUEUE_CONTEXT))
                    : cl::Context::create(action, clCreateContext, nullptr, 1, &device.id, nullptr,
                                          nullptr);
  queues[kMainQueue] = std::move(adopted);
  for (cl::Queue &queue : queues)
    if (!queue)
      queue = cl::Queue::create(action, clCreateCommandQueue, context.get(), device.id, 0);
  const std::array<std::byte, 256> zeros = {};
  nothing = allocate(zeros.size(), 0, zeros.data());
  if (device.maxImageWidth != 0 &&
      (settings.imageObjects == ImageObjects::Auto ? device.hasTextureUnit
                                                   : settings.imageObjects == ImageObjects::Always))
    objectFormats = supportedImageFormats(context.get());
}

// A driver's threads must not still be at work when the process exits.
ContextImpl::~ContextImpl() {
  if (ownsMainQueue)
    clFinish(queue(kMainQueue));
  clFinish(queue(kUploadQueue));
  clFinish(queue(kDownloadQueue));
}

cl::Memory ContextImpl::allocate(uint64_t bytes, cl_mem_flags flags, const void *contents) const {
  if (bytes > device.info.maxAllocationBytes)
    fail(Error::Kind::OutOfMemory, "cannot allocate ", bytes, " bytes: ", device.info.name,
         " allows at most ", device.info.maxAllocationBytes, " at once");
  backlogBytes += bytes;
  if (device.abortsIfLateAllocationFails)
    flags |= CL_MEM_ALLOC_HOST_PTR;
  return cl::Memory::create(concat("allocate ", bytes, " bytes"), clCreateBuffer, context.get(),
                            flags | (contents ? CL_MEM_COPY_HOST_PTR : 0), bytes,
                            const_cast<void *>(contents));
}

void ContextImpl::count(uint64_t Statistics::*counter) {
  const std::lock_guard lock(mutex);
  ++(statistics.*counter);
}

Context::Context(std::string_view device)
    : Context(ContextOptions{.device = std::string(device)}) {}

Context::Context(const ContextOptions &options) {
  const Settings settings = settingsFor(options);
  impl_ = std::make_shared<ContextImpl>(settings, chooseDevice(settings.device), cl::Queue());
  if (!settings.device.empty() || device().kind == DeviceInfo::Kind::Gpu)
    return;
  if (const std::string advice = gpuDriverAdvice(); !advice.empty())
    impl_->log(LogLevel::Warning, "running on the CPU: ", advice);
}

Context Context::adopt(cl_command_queue queue) { return adopt(queue, {}); }

Context Context::adopt(cl_command_queue queue, const ContextOptions &options) {
  if (!queue)
    misuse("the queue to adopt is null");
  if (cl::info<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    misuse("the queue to adopt runs commands out of order; it must be in order");
  const Device device(cl::info<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
  return Context(
      std::make_shared<ContextImpl>(settingsFor(options), device, cl::Queue::share(queue)));
}

const DeviceInfo &Context::device() const { return Access::impl(*this).device.info; }
cl_context Context::context() const { return Access::impl(*this).context.get(); }
cl_command_queue Context::queue() const { return Access::impl(*this).queue(kMainQueue); }

HostMemory Context::allocatePinned(size_t bytes) const {
  const ContextImpl &context = Access::impl(*this);
  const size_t allocated = std::max<size_t>(bytes, 1);
  const cl::Memory buffer = context.allocate(allocated, CL_MEM_ALLOC_HOST_PTR);
  cl_int status = CL_SUCCESS;
  void *data =
      clEnqueueMapBuffer(context.queue(kUploadQueue), buffer.get(), CL_TRUE,
                         CL_MAP_READ | CL_MAP_WRITE, 0, allocated, 0, nullptr, nullptr, &status);
  cl::check(status, concat("pin ", bytes, " bytes"));
  const auto unmap = [context = impl_, buffer](std::byte *mapped) {
    clFinish(context->queue(kDownloadQueue)); // a transfer may still be using it
    clEnqueueUnmapMemObject(context->queue(kUploadQueue), buffer.get(), mapped, 0, nullptr,
                            nullptr);
    clFinish(context->queue(kUploadQueue));
  };
  return Access::hostMemory({static_cast<std::byte *>(data), unmap}, bytes);
}

void Context::flush() const { cl::check(clFlush(queue()), "start the queued commands"); }

void Context::finish() const {
  for (const cl::Queue &queue : Access::impl(*this).queues)
    cl::check(clFinish(queue.get()), "finish the queued commands");
}

Statistics Context::statistics() const {
  ContextImpl &context = Access::impl(*this);
  const std::lock_guard lock(context.mutex);
  return context.statistics;
}

void Event::wait() const {
  if (impl_)
    cl::wait(impl_->event);
}

bool Event::isDone() const {
  if (!impl_ || !impl_->event)
    return true;
  const auto status =
      cl::info<cl_int>(clGetEventInfo, impl_->event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < 0)
    cl::raise(status, "finish a transfer");
  return status == CL_COMPLETE;
}

} // namespace glslcl
