// A device with its queues, and the order between commands on different queues.
#pragma once

#include "runtime/access.h"
#include "runtime/device.h"
#include "runtime/driver.h"
#include "runtime/pool.h"
#include "runtime/settings.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <atomic>
#include <mutex>

namespace glslcl {
namespace runtime {
// A discrete GPU copies in both directions while it computes, given a queue for each.
enum QueueId : uint8_t { kMainQueue, kUploadQueue, kDownloadQueue };
} // namespace runtime

struct ContextImpl : std::enable_shared_from_this<ContextImpl> {
  ContextImpl(runtime::Settings settings, runtime::Device device, runtime::cl::Queue adopted);
  ~ContextImpl();

  cl_command_queue queue(runtime::QueueId id) const { return queues[id].get(); }
  runtime::cl::Memory allocate(uint64_t bytes, cl_mem_flags flags = 0,
                               const void *contents = nullptr) const;
  void count(uint64_t Statistics::*counter);
  template <class... Pieces>
  void log(LogLevel level, const Pieces &...pieces) const {
    const std::lock_guard lock(logMutex);
    settings.log(level, runtime::concat(pieces...));
  }

  const runtime::Settings settings;
  const runtime::Device device;
  const bool ownsMainQueue;
  runtime::cl::Context context;
  std::array<runtime::cl::Queue, 3> queues;
  runtime::cl::Memory nothing;                // what a kernel gets for an unbound resource
  std::vector<cl_image_format> objectFormats; // empty if image objects are not to be used

  // An estimate of the memory that the commands since `batchEnd` keep alive: the bytes allocated
  // since then, plus an allowance for each command.
  mutable std::atomic<uint64_t> backlogBytes = 0;

  // Guards the next two members, and every Storage. It is never held during a build. It is held
  // during a wait only if the device is so far behind that no thread should queue more.
  std::mutex mutex;
  Statistics statistics;
  runtime::cl::Event batchEnd;

  std::mutex rasteriserMutex; // held while it is built
  runtime::cl::Program rasteriser;

  mutable std::mutex logMutex;
  std::once_flag cacheFailure; // is logged only once
  runtime::BuildHelpers helpers;
  runtime::Pool pool;
};

struct EventImpl {
  runtime::cl::Event event;
};

namespace runtime {

// The latest command to touch a piece of memory.
struct LastUse {
  QueueId queue = kMainQueue;
  cl::Event event;       // on the main queue, kept only if `streamed`, since events cost time
  bool streamed = false; // a transfer queue has touched it
  bool exposed = false;  // the caller may queue commands on it that we do not see
};

// Calls a clEnqueue function. The parameters are its queue and its last three arguments.
using Enqueue = llvm::function_ref<cl_int(cl_command_queue, cl_uint, const cl_event *, cl_event *)>;

// Queues a command after the earlier ones on the same memory. Needs the context's mutex. Returns
// its event if that is wanted.
cl::Event submit(ContextImpl &context, QueueId queue, llvm::ArrayRef<LastUse *> touched,
                 std::string_view action, Enqueue enqueue, bool wantEvent = false);

// Makes an Enqueue from a clEnqueue function and the arguments between its queue and its wait list.
template <class Function, class... Arguments>
auto command(Function function, Arguments... arguments) {
  return [=](cl_command_queue queue, cl_uint count, const cl_event *waits, cl_event *event) {
    return function(queue, arguments..., count, waits, event);
  };
}

inline Event publish(cl::Event event) {
  return Access::wrap<Event>(std::make_shared<EventImpl>(EventImpl{std::move(event)}));
}

} // namespace runtime
} // namespace glslcl
