// Turns a draw into launches of its stages and of the rasteriser.
#include "runtime/program.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace glslcl {

using namespace runtime;

namespace {

using Box = std::array<int32_t, 4>; // the first and the last pixel

// Positions must fit in an int as subpixels.
constexpr int64_t kMostPixels = 1 << 17;
constexpr uint64_t kMostElements = 1 << 30;

std::array<uint32_t, 3> extentOf(const ProgramImpl &program, const Draw &draw) {
  std::array<uint32_t, 3> extent = {draw.width, draw.height, 1};
  const auto cover = [&](const ImageInfo &image, const auto &describeTarget) {
    extent[0] = extent[0] ? extent[0] : image.width;
    extent[1] = extent[1] ? extent[1] : image.height;
    if (image.width < extent[0] || image.height < extent[1])
      misuse(describeTarget(), " needs to cover the ", extent[0], "x", extent[1],
             " viewport, but got ", describe(image));
  };
  for (size_t index = 0; index < program.resources.size(); ++index) {
    const std::optional<ImageInfo> &image = program.slots[index].image;
    if (image && program.resources[index].kind == ResourceInfo::Kind::Output)
      cover(*image, [&] { return describe(program.resources[index]); });
  }
  if (draw.depth)
    cover(draw.depth->info(), [] { return "the depth image"; });
  if (llvm::is_contained(extent, 0))
    misuse("a draw needs a viewport size or a bound output");
  return extent;
}

void bindDepth(const ProgramImpl &program, const std::optional<Image> &depth) {
  if (!depth)
    return writeImage(program.depthUses, nullptr);
  const ImageImpl &image = Access::impl(*depth);
  if (image.info.type != ImageType::D2 || image.info.format != Format("r32f"))
    misuse("the depth test needs a 2D r32f image, but got ", describe(image.info));
  if (&image.storage->context() != program.context.get())
    misuse("the depth image belongs to another context");
  writeImage(program.depthUses, &image);
}

Box cut(const Box &box, const std::optional<PixelRect> &rect) {
  if (!rect)
    return box;
  const auto last = [](int64_t first, uint32_t size, int32_t most) {
    return int32_t(std::clamp<int64_t>(first + size - 1, -1, std::max(most, -1)));
  };
  return {std::max(box[0], rect->x), std::max(box[1], rect->y), last(rect->x, rect->width, box[2]),
          last(rect->y, rect->height, box[3])};
}

opencl::DrawState::Blend blendOf(const BlendRule &rule) {
  const auto factor = [](BlendFactor value) {
    return checked<opencl::BlendFactor>(value, BlendFactor::SourceAlphaSaturate, "blend factor");
  };
  return {checked<opencl::BlendEquation>(rule.equation, BlendEquation::Max, "blend equation"),
          factor(rule.source), factor(rule.destination)};
}

opencl::DrawState kernelStateOf(const DrawState &state, const Box &area) {
  const BlendRule color = state.blend.value_or(BlendRule());
  uint32_t kept = state.depthMask ? 0 : opencl::kDepthChannel;
  for (unsigned channel = 0; channel < 4; ++channel)
    kept |= uint32_t{!state.colorMask[channel]} << channel;
  return {state.blend || state.alphaBlend,
          blendOf(color),
          blendOf(state.alphaBlend.value_or(color)),
          kept,
          state.blendConstant,
          area};
}

Elements elementsOf(const ProgramImpl &program, const Draw &draw) {
  Elements elements = {checked<opencl::Topology>(draw.topology, Topology::LineLoop, "topology"),
                       draw.vertexCount};
  if (!draw.indices)
    return elements;
  const BufferImpl &indices = Access::impl(*draw.indices);
  if (&indices.storage->context() != program.context.get())
    misuse("the indices belong to another context");
  if (!std::has_single_bit(draw.indexBytes) || draw.indexBytes > 4)
    misuse("an index has 1, 2 or 4 bytes, not ", draw.indexBytes);
  if ((indices.offset | indices.size) % draw.indexBytes != 0)
    misuse("the offset and the size of the indices must be multiples of ", draw.indexBytes,
           ", but are ", indices.offset, " and ", indices.size);
  if (indices.offset + indices.size > kMostElements)
    fail(Error::Kind::Unsupported, "the indices must lie within their buffer's first GiB");
  if (draw.vertexCount == 0 && indices.size != 0)
    misuse("a draw with indices also needs the number of vertices that they choose from");
  return {elements.topology, uint32_t(indices.size / draw.indexBytes), draw.indexBytes,
          uint32_t(indices.offset)};
}

class Drawer {
public:
  Drawer(ProgramImpl &program, const Draw &draw, StageAction action)
      : program_(program), draw_(draw), state_(draw.state), action_(action),
        vertex_(program.stages.front()),
        fragment_(program.stages.back()), launch_{
                                              .firstVertex = draw.firstVertex,
                                              .vertexCount = draw.vertexCount,
                                              .depthCompare = checked<opencl::Compare>(
                                                  draw.depth ? draw.depthCompare : Compare::Always,
                                                  Compare::Always, "comparison")} {}

  void run() {
    bindDepth(program_, draw_.depth);
    const bool hasPixels = fragment_.interface().stage == ir::Stage::Fragment;
    if (hasPixels)
      setPixelState();
    if (vertex_.interface().stage != ir::Stage::Vertex)
      return start(fragment_, launch_);
    part_.elements = elementsOf(program_, draw_);
    launch_.topology = part_.elements.topology;
    if (draw_.vertexCount == 0 || draw_.instances == 0)
      return;
    if (!hasPixels || part_.elements.primitives() == 0 || part_.area[0] > part_.area[2] ||
        part_.area[1] > part_.area[3])
      return forEachBatch(0, [](uint32_t) {});
    if (!findPlanes())
      drawAsTiles();
    else if (!(program_.cover.isFrontFacing() ? part_.cullsFront : part_.cullsBack))
      start(fragment_, launch_);
  }

  bool fillsOutputs() {
    const opencl::Interface &fragment = fragment_.interface();
    if (fragment.stage != ir::Stage::Fragment || fragment.discards || draw_.depth ||
        state_ != DrawState())
      return false;
    launch_.extent = extentOf(program_, draw_);
    for (size_t index = 0; index < program_.resources.size(); ++index) {
      const ResourceInfo &info = program_.resources[index];
      const std::optional<ImageInfo> &image = program_.slots[index].image;
      if (image && info.kind == ResourceInfo::Kind::Output &&
          (!info.writes || info.reads ||
           std::array{image->width, image->height, image->depth * image->samples} !=
               launch_.extent))
        return false;
    }
    launch_.topology = elementsOf(program_, draw_).topology;
    return vertex_.interface().stage != ir::Stage::Vertex || findPlanes();
  }

private:
  void start(StageRunner &stage, const opencl::LaunchDescriptor &launch) const {
    (stage.*action_)(launch);
  }

  bool launches() const { return action_ == &StageRunner::launch; }

  void setPixelState() {
    launch_.extent = extentOf(program_, draw_);
    const auto last = [&](unsigned axis) {
      return int32_t(std::min<uint32_t>(launch_.extent[axis] - 1, INT32_MAX));
    };
    const Box whole = {0, 0, last(0), last(1)};
    part_.bounds = cut(whole, state_.viewport);
    part_.area = cut(part_.bounds, state_.scissor);
    const opencl::DrawState state = kernelStateOf(state_, part_.area);
    fragment_.write(fragment_.interface().draw + offsetof(opencl::DrawDescriptor, state), state);
    fragment_.setUsesDrawState(state.blends || state.keptChannels || part_.area != whole);
    const auto cull = checked<Cull>(state_.cull, Cull::Both, "kind of culling");
    part_.cullsBack = cull == Cull::Back || cull == Cull::Both;
    part_.cullsFront = cull == Cull::Front || cull == Cull::Both;
    part_.frontIsClockwise = state_.frontIsClockwise;
  }

  PixelRect viewport() const {
    return state_.viewport.value_or(PixelRect{0, 0, launch_.extent[0], launch_.extent[1]});
  }

  // The short cut for a quad that covers the viewport.
  bool findPlanes() {
    if (!fragment_.optimizes() || draw_.indices || draw_.instances != 1 ||
        launch_.topology >= opencl::Topology::Points)
      return false;
    opencl::LaunchDescriptor vertices = launch_, covered = launch_;
    vertices.extent = {draw_.vertexCount, 1, 1};
    covered.extent = {viewport().width, viewport().height, 1};
    vertex_.write(0, vertices);
    const ResourceUse &written = program_.vertexUses.front();
    vertex_.write(written.resource().descriptor, opencl::BufferDescriptor{0, UINT32_MAX});
    const std::shared_ptr<Storage> planes =
        program_.cover.planesOf(program_.context, vertex_, fragment_.interface(), covered,
                                {viewport().x, viewport().y, state_.frontIsClockwise});
    if (!planes)
      return false;
    fragment_.setCoversViewport(true);
    writeBuffer({program_.vertexUses.back()}, {planes, 0, planes->bytes()});
    return true;
  }

  uint64_t vertexBytes() const { return vertex_.interface().vertexBytes; }

  // What the vertices of a batch of instances may take, and likewise the lists of a part. On a CPU
  // both should stay in the cache.
  uint64_t budget() const { return (fragment_.target() == opencl::Target::Cpu ? 16 : 64) << 20; }

  uint32_t instancesPerBatch() const {
    const uint64_t most = std::min(budget() / (draw_.vertexCount * vertexBytes()),
                                   kMostElements / std::max(part_.elements.count, 1U));
    return std::clamp<uint64_t>(most, 1, draw_.instances);
  }

  // A whole number of Primitives, since those come next.
  uint64_t batchBytes() const {
    return llvm::alignTo(uint64_t{instancesPerBatch()} * draw_.vertexCount * vertexBytes(),
                         sizeof(opencl::Primitive));
  }

  // Shades the vertices of as many instances as fit, and then calls `finish` with their number.
  void forEachBatch(uint64_t listBytes, llvm::function_ref<void(uint32_t)> finish) {
    const uint64_t bytes = batchBytes() + listBytes;
    if (bytes > UINT32_MAX)
      fail(Error::Kind::Unsupported, "cannot draw ", draw_.vertexCount,
           " vertices at once: their outputs take ", bytes, " bytes, and the limit is 4 GiB");
    reserve(program_.vertices, program_.context, bytes);
    writeBuffer(program_.vertexUses, {program_.vertices, 0, bytes});
    opencl::LaunchDescriptor vertices = launch_;
    do {
      const uint32_t count = std::min(instancesPerBatch(), draw_.instances - vertices.instance);
      vertices.extent = {count * draw_.vertexCount, 1, 1};
      start(vertex_, vertices);
      finish(count);
      vertices.instance += count;
    } while (launches() && vertices.instance < draw_.instances);
  }

  void setViewport() {
    const auto [x, y, width, height] = viewport();
    for (const int64_t value :
         std::initializer_list<int64_t>{x, y, width, height, launch_.extent[0], launch_.extent[1]})
      if (std::abs(value) > kMostPixels)
        fail(Error::Kind::Unsupported, "a viewport's corner and size may be at most ", kMostPixels,
             ", but one is ", value);
    part_.viewport = {x, y, int32_t(width), int32_t(height)};
  }

  // Lays out the lists after the vertices, for the largest part. Returns their size in bytes.
  uint64_t layOutLists(uint32_t &partPrimitives) {
    constexpr uint32_t kPerSummary = 32 * 32;
    const unsigned side = opencl::tileSideOf(fragment_.target());
    const auto linesAlong = [&](unsigned axis) {
      return uint32_t(llvm::alignTo(llvm::divideCeil(launch_.extent[axis], side), 8));
    };
    opencl::TileLists &lists = part_.lists;
    lists.columns = linesAlong(0);
    lists.lines = lists.columns + linesAlong(1);
    lists.primitivesPerInstance = part_.elements.primitives();
    const uint64_t tiles = uint64_t{lists.columns} * linesAlong(1);
    const uint64_t bytesPerSummary =
        kPerSummary * sizeof(opencl::Primitive) + 4 * (uint64_t{32} * lists.lines + tiles);
    const uint64_t summaries = std::clamp<uint64_t>(
        budget() / bytesPerSummary, 1,
        llvm::divideCeil(uint64_t{instancesPerBatch()} * lists.primitivesPerInstance, kPerSummary));
    partPrimitives = summaries * kPerSummary;
    lists.primitives = batchBytes() / sizeof(opencl::Primitive);
    lists.masks = (lists.primitives + partPrimitives) * opencl::kPrimitiveWords;
    lists.summaries = lists.masks + partPrimitives / 32 * lists.lines;
    part_.tileShift = std::countr_zero(side);
    return summaries * bytesPerSummary;
  }

  void drawAsTiles() {
    setViewport();
    if (!program_.rasteriser)
      program_.rasteriser.emplace(program_.context);
    Rasteriser &rasteriser = *program_.rasteriser;
    Storage *indices = draw_.indices ? Access::impl(*draw_.indices).storage.get() : nullptr;
    if (indices && state_.primitiveRestart && launches())
      indices = &rasteriser.removeRestarts(part_.elements, *indices);
    part_.vertexCount = draw_.vertexCount;
    part_.vertexWords = vertexBytes() / 4;
    fragment_.setCoversViewport(false);
    uint32_t partPrimitives = 0;
    forEachBatch(layOutLists(partPrimitives), [&](uint32_t instances) {
      if (!launches())
        return start(fragment_, launch_);
      opencl::TileLists &lists = part_.lists;
      const uint32_t total = instances * lists.primitivesPerInstance;
      for (lists.firstPrimitive = 0; lists.firstPrimitive < total;
           lists.firstPrimitive += partPrimitives) {
        part_.primitiveCount = std::min(partPrimitives, total - lists.firstPrimitive);
        lists.summaryCount = llvm::divideCeil(part_.primitiveCount, 32 * 32);
        rasteriser.sort(part_, indices, *program_.vertices);
        fragment_.write(fragment_.interface().draw + offsetof(opencl::DrawDescriptor, lists),
                        lists);
        fragment_.launch(launch_);
      }
    });
  }

  ProgramImpl &program_;
  const Draw &draw_;
  const DrawState &state_;
  const StageAction action_;
  StageRunner &vertex_, &fragment_; // the same if the program has one stage
  opencl::LaunchDescriptor launch_;
  Part part_ = {};
};

template <class Result>
Result withDrawer(const Program &handle, const Draw &draw, StageAction action,
                  Result (Drawer::*work)()) {
  if (handle.isCompute())
    misuse("a compute program cannot draw; dispatch it");
  ProgramImpl &program = Access::impl(handle);
  const std::lock_guard lock(program.mutex);
  requireBindings(program);
  return (Drawer(program, draw, action).*work)();
}

void drawWith(const Program &handle, const Draw &draw, StageAction action) {
  withDrawer(handle, draw, action, &Drawer::run);
}

} // namespace

void Program::draw(const Draw &draw) const { drawWith(*this, draw, &StageRunner::launch); }
void Program::prepare(const Draw &draw) const { drawWith(*this, draw, &StageRunner::prepare); }
void Program::announce(const Draw &draw) const { drawWith(*this, draw, &StageRunner::announce); }

bool Program::fillsOutputs(const Draw &draw) const {
  return withDrawer(*this, draw, nullptr, &Drawer::fillsOutputs);
}

} // namespace glslcl
