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

} // namespace

void Program::dispatch(uint32_t groupsX, uint32_t groupsY, uint32_t groupsZ) const {
  if (!isCompute())
    misuse("only a compute program can be dispatched; draw this one");
  opencl::LaunchDescriptor launch = {.extent = {groupsX, groupsY, groupsZ}};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint64_t invocations = uint64_t{launch.extent[axis]} * localSize()[axis];
    if (invocations > INT32_MAX)
      misuse("cannot dispatch ", invocations, " invocations along the ", "xyz"[axis],
             " axis; the limit is ", INT32_MAX);
    launch.extent[axis] = invocations;
  }
  const std::lock_guard lock(impl_->mutex);
  requireBindings(*impl_);
  impl_->stages.front().launch(launch);
}

void Program::draw(const Draw &draw) const {
  if (isCompute())
    misuse("a compute program cannot draw; dispatch it");
  ProgramImpl &program = *impl_;
  const std::lock_guard lock(program.mutex);
  requireBindings(program);
  opencl::LaunchDescriptor launch = {
      .depthCompare = checked<opencl::Compare>(draw.depth ? draw.depthCompare : Compare::Always,
                                               Compare::Always, "comparison")};
  bindDepth(program, draw.depth);
  const bool shadesPixels = program.stages.back().interface().stage == ir::Stage::Fragment;
  const auto viewport = shadesPixels ? viewportOf(program, draw) : launch.extent;
  if (!hasVertexShader()) {
    launch.extent = viewport;
    return program.stages.front().launch(launch);
  }

  launch.firstVertex = draw.firstVertex;
  launch.vertexCount = draw.vertexCount;
  launch.topology = checked<opencl::Topology>(draw.topology, Topology::TriangleFan, "topology");
  bindVertices(program, draw.vertexCount);
  for (; launch.instance < draw.instances; ++launch.instance) {
    launch.extent = {draw.vertexCount, 1, 1};
    program.stages.front().launch(launch);
    launch.extent = viewport;
    if (shadesPixels && draw.vertexCount >= 3)
      program.stages.back().launch(launch);
  }
}

} // namespace glslcl
