// Turns a dispatch or a draw into launches of the stages.
#include "runtime/program.h"

namespace glslcl {

using namespace runtime;

namespace {

void requireBindings(ProgramImpl &program) {
  uploadOwnBlocks(program);
  std::string missing;
  for (size_t index = 0; index < program.resources.size(); ++index) {
    const ResourceInfo &info = program.resources[index];
    if (info.used && !program.slots[index].isBound && info.kind < ResourceInfo::Kind::Output)
      missing += concat(missing.empty() ? "" : " or ", describe(info),
                        info.format ? concat(", of format ", info.format->name(), ",") : "");
  }
  if (!missing.empty())
    misuse("nothing is bound to ", llvm::StringRef(missing).rtrim(','));
}

std::array<uint32_t, 3> viewportOf(const ProgramImpl &program, const Draw &draw) {
  std::array<uint32_t, 3> viewport = {draw.width, draw.height, 1};
  const auto cover = [&](const ImageInfo &image, const auto &describeTarget) {
    viewport[0] = viewport[0] ? viewport[0] : image.width;
    viewport[1] = viewport[1] ? viewport[1] : image.height;
    if (image.width < viewport[0] || image.height < viewport[1])
      misuse(describeTarget(), " needs to cover the ", viewport[0], "x", viewport[1],
             " viewport, but got ", describe(image));
  };
  for (size_t index = 0; index < program.resources.size(); ++index) {
    const std::optional<ImageInfo> &image = program.slots[index].image;
    if (image && program.resources[index].kind == ResourceInfo::Kind::Output)
      cover(*image, [&] { return describe(program.resources[index]); });
  }
  if (draw.depth)
    cover(draw.depth->info(), [] { return "the depth image"; });
  if (llvm::is_contained(viewport, 0))
    misuse("a draw needs a viewport size or a bound output");
  return viewport;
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

void bindVertices(ProgramImpl &program, uint32_t count) {
  const uint64_t bytes = uint64_t{count} * program.stages.front().interface().vertexBytes;
  if (bytes > UINT32_MAX)
    fail(Error::Kind::Unsupported, "cannot draw ", count, " vertices at once: their outputs take ",
         bytes, " bytes, and the limit is 4 GiB");
  if (!program.vertices || program.vertices->bytes() < bytes)
    program.vertices = std::make_shared<Storage>(program.context, bytes);
  writeBuffer(program.vertexUses, {program.vertices, 0, bytes});
}

// StageRunner::launch or StageRunner::prepare.
using StageAction = void (StageRunner::*)(const opencl::LaunchDescriptor &);

void dispatchWith(StageAction action, const Program &handle, std::array<uint32_t, 3> groups) {
  if (!handle.isCompute())
    misuse("only a compute program can be dispatched; draw this one");
  opencl::LaunchDescriptor launch = {.extent = groups};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint64_t invocations = uint64_t{launch.extent[axis]} * handle.localSize()[axis];
    if (invocations > INT32_MAX)
      misuse("cannot dispatch ", invocations, " invocations along the ", "xyz"[axis],
             " axis; the limit is ", INT32_MAX);
    launch.extent[axis] = invocations;
  }
  ProgramImpl &program = Access::impl(handle);
  const std::lock_guard lock(program.mutex);
  requireBindings(program);
  (program.stages.front().*action)(launch);
}

// `launch` has the viewport as its extent.
void drawInstance(StageAction action, ProgramImpl &program,
                  const opencl::LaunchDescriptor &launch) {
  StageRunner &vertex = program.stages.front(), &fragment = program.stages.back();
  const bool shadesPixels = &vertex != &fragment && launch.vertexCount >= 3;
  opencl::LaunchDescriptor vertices = launch;
  vertices.extent = {launch.vertexCount, 1, 1};
  bindVertices(program, launch.vertexCount);
  vertex.write(0, vertices);
  const std::shared_ptr<Storage> planes =
      shadesPixels && fragment.optimizes()
          ? program.cover.planesOf(program.context, vertex, fragment.interface(), launch)
          : nullptr;
  fragment.setCoversViewport(planes != nullptr);
  if (planes)
    writeBuffer(program.vertexUses, {planes, 0, planes->bytes()});
  else
    (vertex.*action)(vertices);
  if (shadesPixels)
    (fragment.*action)(launch);
}

void drawWith(StageAction action, const Program &handle, const Draw &draw) {
  if (handle.isCompute())
    misuse("a compute program cannot draw; dispatch it");
  ProgramImpl &program = Access::impl(handle);
  const std::lock_guard lock(program.mutex);
  requireBindings(program);
  opencl::LaunchDescriptor launch = {
      .depthCompare = checked<opencl::Compare>(draw.depth ? draw.depthCompare : Compare::Always,
                                               Compare::Always, "comparison")};
  bindDepth(program, draw.depth);
  if (program.stages.back().interface().stage == ir::Stage::Fragment)
    launch.extent = viewportOf(program, draw);
  if (!handle.hasVertexShader())
    return (program.stages.front().*action)(launch);

  launch.firstVertex = draw.firstVertex;
  launch.vertexCount = draw.vertexCount;
  launch.topology = checked<opencl::Topology>(draw.topology, Topology::TriangleFan, "topology");
  for (; launch.instance < draw.instances; ++launch.instance)
    drawInstance(action, program, launch);
}

} // namespace

void Program::dispatch(uint32_t groupsX, uint32_t groupsY, uint32_t groupsZ) const {
  dispatchWith(&StageRunner::launch, *this, {groupsX, groupsY, groupsZ});
}

void Program::draw(const Draw &draw) const { drawWith(&StageRunner::launch, *this, draw); }

void Program::prepare(uint32_t groupsX, uint32_t groupsY, uint32_t groupsZ) const {
  dispatchWith(&StageRunner::prepare, *this, {groupsX, groupsY, groupsZ});
}

void Program::prepare(const Draw &draw) const { drawWith(&StageRunner::prepare, *this, draw); }

bool Program::settle() const {
  ProgramImpl &program = Access::impl(*this);
  const std::lock_guard lock(program.mutex);
  bool isSettled = true;
  for (StageRunner &stage : program.stages)
    isSettled &= stage.settle();
  return isSettled;
}

} // namespace glslcl
