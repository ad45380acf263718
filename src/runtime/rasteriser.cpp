#include "runtime/rasteriser.h"

#include "opencl/interface/stages.h"
#include "runtime/builder.h"

#include <llvm/Support/MathExtras.h>

namespace glslcl::runtime {
namespace {

constexpr uint32_t kChunkIndices = 256, kChunkBytes = 20; // see rasteriser/assemble.cl
constexpr unsigned kMostPointSize = 2048;

std::string rasteriserSource() {
  using namespace opencl;
  std::string source;
  for (const auto &[name, value] : {std::pair("CHUNK", kChunkIndices),
                                    {"MOST_POINT_SIZE", kMostPointSize},
                                    {"DEPTH_WORD", kDepthWord},
                                    {"OUTSIDE_WORD", kOutsideWord},
                                    {"POINT_SIZE_WORD", kPointSizeWord},
                                    {"IS_FRONT", kIsFront},
                                    {"IS_WIDE", kIsWide}})
    source += concat("#define ", name, " ", value, "U\n");
  return source +
#include "runtime/rasteriser.inc"
      ;
}

uint32_t cornersOf(opencl::Topology topology) {
  return topology < opencl::Topology::Points ? 3 : topology == opencl::Topology::Points ? 1 : 2;
}

} // namespace

uint32_t Elements::primitives() const {
  using enum opencl::Topology;
  const uint32_t corners = cornersOf(topology);
  if (topology == Triangles || topology == Lines)
    return count / corners;
  return count < corners ? 0 : topology == LineLoop ? count : count + 1 - corners;
}

void reserve(std::shared_ptr<Storage> &storage, const std::shared_ptr<ContextImpl> &context,
             uint64_t bytes) {
  if (!storage || storage->bytes() < bytes)
    storage = std::make_shared<Storage>(context, bytes);
}

Rasteriser::Rasteriser(std::shared_ptr<ContextImpl> context) : context_(std::move(context)) {
  const std::lock_guard lock(context_->rasteriserMutex);
  if (context_->rasteriser)
    return;
  const cl::Kernel kernel = buildText(*context_, "the rasteriser", rasteriserSource(), "setUp");
  context_->rasteriser =
      cl::Program::share(cl::info<cl_program>(clGetKernelInfo, kernel.get(), CL_KERNEL_PROGRAM));
}

// The kernel's arguments are the values and then the memories.
template <class... Values>
void Rasteriser::run(const char *name, uint64_t workItems, std::initializer_list<Memory> memories,
                     const Values &...values) {
  cl::Kernel &kernel = kernels_[name];
  if (!kernel)
    kernel =
        cl::Kernel::create("load the rasteriser", clCreateKernel, context_->rasteriser.get(), name);
  cl_uint index = 0;
  const auto set = [&](const void *value, size_t bytes) {
    cl::check(clSetKernelArg(kernel.get(), index++, bytes, value), "set a kernel's argument");
  };
  (set(&values, sizeof values), ...);

  llvm::SmallVector<LastUse *, 4> touched;
  const std::lock_guard lock(context_->mutex);
  for (const auto &[storage, isWritten] : memories) {
    cl_mem memory = storage ? storage->useAsBuffer(isWritten) : context_->nothing.get();
    set(&memory, sizeof(cl_mem));
    if (storage)
      touched.push_back(&storage->lastUse);
  }
  const size_t local = std::min<size_t>(64, context_->device.maxGroupSize);
  const size_t global = llvm::alignTo(workItems, local);
  submit(*context_, kMainQueue, touched, "run the rasteriser",
         command(clEnqueueNDRangeKernel, kernel.get(), 1, nullptr, &global, &local));
  ++context_->statistics.launches;
}

Storage &Rasteriser::removeRestarts(Elements &elements, Storage &indices) {
  using enum opencl::Topology;
  const uint32_t corners = cornersOf(elements.topology);
  const uint32_t chunks = llvm::divideCeil(elements.count, kChunkIndices);
  const uint32_t count = elements.primitives() * corners;
  reserve(chunks_, context_, uint64_t{chunks} * kChunkBytes);
  reserve(list_, context_, uint64_t{count} * 4);
  const uint32_t noVertex = UINT32_MAX;
  list_->fill(Region::linear(0, uint64_t{count} * 4), std::as_bytes(std::span(&noVertex, 1)));
  run("findRestarts", chunks, {{&indices}, {chunks_.get(), true}}, elements, chunks);
  run("joinChunks", 1, {{chunks_.get(), true}}, elements, chunks);
  run("listPrimitives", chunks, {{&indices}, {chunks_.get()}, {list_.get(), true}}, elements,
      chunks);
  elements = {corners == 3 ? Triangles : corners == 2 ? Lines : Points, count, 4};
  return *list_;
}

void Rasteriser::sort(const Part &part, Storage *indices, Storage &memory) {
  const opencl::TileLists &lists = part.lists;
  const uint64_t tiles = uint64_t{lists.columns} * (lists.lines - lists.columns);
  run("setUp", part.primitiveCount, {{indices}, {&memory, true}}, part);
  run("markLines", llvm::divideCeil(part.primitiveCount, 32) * lists.lines / 8, {{&memory, true}},
      part);
  run("summarise", tiles / 8 * lists.summaryCount, {{&memory, true}}, part);
}

} // namespace glslcl::runtime
