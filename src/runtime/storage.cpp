// Allocates device memory and moves bytes to, from and within it.
#include "runtime/storage.h"

#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace glslcl::runtime {
namespace {

using Triple = std::array<size_t, 3>;
constexpr Triple kOrigin = {};
constexpr uint64_t kFillChunk = uint64_t{1} << 30; // so that no driver's 32-bit count overflows
// The host keeps a copy of buffers up to this size. They often hold uniforms or vertices, which
// kernels can be specialised on.
constexpr uint64_t kMostCopiedBytes = 16 * 1024;

Triple originOf(const Region &region) {
  const uint64_t inSlice = region.offset % region.slicePitch;
  return {inSlice % region.rowPitch, inSlice / region.rowPitch, region.offset / region.slicePitch};
}

Triple sizeOf(const Region &region) { return {region.rowBytes, region.rows, region.slices}; }

// Reading and writing have the same parameters.
template <class Linear, class Rectangular, class Host>
auto transfer(Linear linear, Rectangular rectangular, cl_mem buffer, const Region &region,
              Host host, size_t hostPitch) {
  return [=](cl_command_queue queue, cl_uint count, const cl_event *waits, cl_event *event) {
    if (region.isContiguous() && hostPitch == 0)
      return linear(queue, buffer, CL_FALSE, region.offset, region.bytes(), host, count, waits,
                    event);
    return rectangular(queue, buffer, CL_FALSE, originOf(region).data(), kOrigin.data(),
                       sizeOf(region).data(), region.rowPitch, region.slicePitch, hostPitch, 0,
                       host, count, waits, event);
  };
}

} // namespace

Storage::Storage(std::shared_ptr<ContextImpl> context, uint64_t bytes)
    : context_(std::move(context)),
      bytes_(std::max<uint64_t>({bytes, llvm::alignTo(bytes, 16), 16})),
      buffer_(context_->allocate(bytes_)), root_(buffer_.get()) {
  fill(Region::linear(0, bytes_), std::array<std::byte, 16>{});
  if (bytes_ <= kMostCopiedBytes)
    hostCopy_.resize(bytes_);
}

Storage::Storage(std::shared_ptr<ContextImpl> context, std::span<const std::byte> contents)
    : context_(std::move(context)), bytes_(contents.size()),
      buffer_(context_->allocate(bytes_, CL_MEM_READ_ONLY, contents.data())), root_(buffer_.get()),
      hostCopy_(bytes_) {
  std::memcpy(hostCopy_.data(), contents.data(), bytes_);
}

Storage::Storage(std::shared_ptr<ContextImpl> context, cl_mem adopted)
    : context_(std::move(context)), root_(adopted), adopted_(true) {
  if (!adopted || cl::info<cl_mem_object_type>(clGetMemObjectInfo, adopted, CL_MEM_TYPE) !=
                      CL_MEM_OBJECT_BUFFER)
    misuse("the cl_mem to adopt is not a buffer");
  if (cl::info<cl_context>(clGetMemObjectInfo, adopted, CL_MEM_CONTEXT) != context_->context.get())
    misuse("the cl_mem to adopt belongs to another OpenCL context");
  bytes_ = cl::info<size_t>(clGetMemObjectInfo, adopted, CL_MEM_SIZE);
  if (bytes_ < 16)
    misuse("the cl_mem to adopt has ", bytes_, " bytes; it needs at least 16");
  if (auto *parent = cl::info<cl_mem>(clGetMemObjectInfo, adopted, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    root_ = parent;
    rootOffset_ = cl::info<size_t>(clGetMemObjectInfo, adopted, CL_MEM_OFFSET);
  }
  buffer_ = cl::Memory::share(adopted);
  lastUse.exposed = true;
}

// All such storage shares one root, in which its offset is its address, so that overlaps show.
Storage::Storage(std::shared_ptr<ContextImpl> context, void *host, uint64_t bytes)
    : context_(std::move(context)), bytes_(bytes),
      buffer_(cl::Memory::create("use the host's memory", clCreateBuffer, context_->context.get(),
                                 CL_MEM_USE_HOST_PTR, bytes, host)),
      root_(context_->nothing.get()), rootOffset_(reinterpret_cast<uintptr_t>(host)),
      adopted_(true) {
  lastUse.exposed = true;
}

Footprint Storage::footprint(uint64_t offset, uint64_t bytes) const {
  return {root_, rootOffset_ + offset, rootOffset_ + offset + bytes};
}

cl::Event Storage::run(QueueId queue, std::string_view action, Enqueue enqueue, bool wantEvent) {
  return submit(*context_, queue, &lastUse, action, enqueue, wantEvent);
}

// Keeps the host's copy of a small buffer up to date. An asynchronous upload drops the copy,
// because its source may not have been filled yet.
void Storage::copyOnHost(QueueId queue, const Region &region, const std::byte *host) {
  if (queue != kMainQueue || !region.isContiguous() || lastUse.exposed || bytes_ > kMostCopiedBytes)
    return hostCopy_.clear();
  if (region.bytes() == bytes_)
    hostCopy_.resize(bytes_);
  if (!hostCopy_.empty())
    std::memcpy(&hostCopy_[region.offset], host, region.bytes());
}

cl::Event Storage::upload(QueueId queue, const Region &region, const std::byte *host,
                          size_t hostPitch) {
  if (region.bytes() == 0)
    return {};
  const std::lock_guard lock(context_->mutex);
  ++context_->statistics.uploads;
  context_->statistics.uploadedBytes += region.bytes();
  hostPitch == 0 ? copyOnHost(queue, region, host) : hostCopy_.clear();
  if (region.isPart)
    needBuffer();
  expectSampling_ = std::exchange(onlySampled_, true) && !lastUse.exposed && !region.isPart;
  bufferReads_ = 0;
  objectIsCurrent_ = object_ && expectSampling_;
  bufferIsCurrent_ = !objectIsCurrent_;
  if (objectIsCurrent_)
    return run(queue, "upload",
               command(clEnqueueWriteImage, object_.get(), CL_FALSE, kOrigin.data(),
                       shape_->size.data(), hostPitch, 0, host),
               true);
  return run(queue, "upload",
             transfer(clEnqueueWriteBuffer, clEnqueueWriteBufferRect, buffer_.get(), region, host,
                      hostPitch),
             true);
}

cl::Event Storage::download(QueueId queue, const Region &region, std::byte *host,
                            size_t hostPitch) {
  if (region.bytes() == 0)
    return {};
  const std::lock_guard lock(context_->mutex);
  ++context_->statistics.downloads;
  context_->statistics.downloadedBytes += region.bytes();
  if (region.isPart)
    needBuffer();
  if (!bufferIsCurrent_)
    return run(queue, "download",
               command(clEnqueueReadImage, object_.get(), CL_FALSE, kOrigin.data(),
                       shape_->size.data(), hostPitch, 0, host),
               true);
  return run(queue, "download",
             transfer(clEnqueueReadBuffer, clEnqueueReadBufferRect, buffer_.get(), region, host,
                      hostPitch),
             true);
}

HostMemory Storage::map(const Region &region, MapMode mode) {
  if (region.bytes() == 0)
    return {};
  const bool reads = mode != MapMode::Write, writes = mode != MapMode::Read;
  // The gaps must usually survive. Those between slices hold other levels, and those between the
  // rows of an adopted image hold the caller's data.
  const bool mayLoseGaps =
      region.isContiguous() || (region.slices == 1 && !adopted_ && !region.isPart);
  const cl_map_flags flags = !reads && mayLoseGaps ? CL_MAP_WRITE_INVALIDATE_REGION
                                                   : CL_MAP_READ | (writes ? CL_MAP_WRITE : 0);
  void *data = nullptr;
  const auto enqueue = [&](cl_command_queue queue, cl_uint count, const cl_event *waits,
                           cl_event *event) {
    cl_int status = CL_SUCCESS;
    data = clEnqueueMapBuffer(queue, buffer_.get(), CL_FALSE, flags, region.offset, region.span(),
                              count, waits, event, &status);
    return status;
  };
  std::unique_lock lock(context_->mutex);
  needBuffer();
  const cl::Event mapped = run(kMainQueue, "map device memory", enqueue, true);
  Statistics &statistics = context_->statistics;
  statistics.downloads += reads;
  statistics.downloadedBytes += reads ? region.bytes() : 0;
  statistics.uploads += writes;
  statistics.uploadedBytes += writes ? region.bytes() : 0;
  if (writes)
    bufferWritten();
  lock.unlock();
  cl::wait(mapped);

  const auto unmap = [self = shared_from_this()](std::byte *address) {
    const std::lock_guard lock(self->context_->mutex);
    // If this fails, the queue itself has failed, and its next command reports that.
    clEnqueueUnmapMemObject(self->context_->queue(kMainQueue), self->buffer_.get(), address, 0,
                            nullptr, nullptr);
    self->lastUse.queue = kMainQueue;
    self->lastUse.event = {};
  };
  return Access::hostMemory({static_cast<std::byte *>(data), unmap}, region.span(), region.rowPitch,
                            region.slicePitch);
}

void Storage::fill(const Region &region, std::span<const std::byte> pattern) {
  const std::lock_guard lock(context_->mutex);
  if (region.isPart)
    needBuffer();
  bufferWritten();
  const auto fillRun = [&](uint64_t offset, uint64_t bytes) {
    for (uint64_t done = 0; done < bytes; done += kFillChunk)
      run(kMainQueue, "fill device memory",
          command(clEnqueueFillBuffer, buffer_.get(), pattern.data(), pattern.size(), offset + done,
                  std::min(kFillChunk, bytes - done)));
  };
  if (region.isContiguous())
    return fillRun(region.offset, region.bytes());
  const uint64_t rowsAtOnce = adopted_ || region.isPart ? 1 : region.rows; // padding is ours
  for (uint64_t slice = 0; slice < region.slices; ++slice)
    for (uint64_t row = 0; row < region.rows; row += rowsAtOnce)
      fillRun(region.offset + slice * region.slicePitch + row * region.rowPitch,
              (rowsAtOnce - 1) * region.rowPitch + region.rowBytes);
}

void Storage::copy(const Region &to, Storage &source, const Region &from) {
  if (source.context_ != context_)
    misuse("the source of a copy belongs to another context");
  if (to.bytes() == 0)
    return;
  if (footprint(to.offset, to.span()).overlaps(source.footprint(from.offset, from.span()))) {
    if (!to.isPart && !from.isPart)
      misuse("the source and the destination of a copy overlap");
    Storage between(context_, to.bytes()); // as when a window scrolls
    const Region packed = {0, to.rowBytes, to.rows, to.slices, to.rowBytes, to.rowBytes * to.rows};
    between.copy(packed, source, from);
    return copy(to, between, packed);
  }
  const std::lock_guard lock(context_->mutex);
  source.needBuffer();
  if (to.isPart)
    needBuffer();
  bufferWritten();
  const auto enqueue = [&](cl_command_queue queue, cl_uint count, const cl_event *waits,
                           cl_event *event) {
    if (to.isContiguous() && from.isContiguous())
      return clEnqueueCopyBuffer(queue, source.buffer_.get(), buffer_.get(), from.offset, to.offset,
                                 to.bytes(), count, waits, event);
    return clEnqueueCopyBufferRect(queue, source.buffer_.get(), buffer_.get(),
                                   originOf(from).data(), originOf(to).data(), sizeOf(to).data(),
                                   from.rowPitch, from.slicePitch, to.rowPitch, to.slicePitch,
                                   count, waits, event);
  };
  submit(*context_, kMainQueue, {&lastUse, &source.lastUse}, "copy device memory", enqueue);
}

cl_mem Storage::expose() {
  const std::lock_guard lock(context_->mutex);
  needBuffer();
  bufferWritten();
  if (lastUse.queue != kMainQueue)
    run(kMainQueue, "order a transfer", command(clEnqueueBarrierWithWaitList));
  lastUse.exposed = true;
  return buffer_.get();
}

} // namespace glslcl::runtime
