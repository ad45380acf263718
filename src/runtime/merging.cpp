// Hands programs' stages to the compiler's analysis and merger.
#include "runtime/merging.h"

#include "compiler/merge.h"
#include "runtime/program.h"

namespace glslcl::runtime {
namespace {

// Returns every word of the parameter block, with the value that it would have in such a launch.
std::map<uint32_t, uint32_t> plannedWords(const StageRunner &stage, std::array<uint32_t, 2> extent,
                                          const std::vector<PlannedImage> &images) {
  std::vector<uint32_t> words(stage.parameters().size() / 4);
  std::memcpy(words.data(), stage.parameters().data(), 4 * words.size());
  const auto put = [&](uint32_t offset, const auto &value) {
    std::memcpy(&words[offset / 4], &value, sizeof value);
  };
  put(0, opencl::LaunchDescriptor{.extent = {extent[0], extent[1], 1},
                                  .depthCompare = opencl::Compare::Always});
  for (const opencl::Resource &resource : stage.interface().resources) {
    const auto image =
        llvm::find_if(images, [&](const PlannedImage &it) { return it.name == resource.name; });
    if (image == images.end())
      continue;
    const ImageInfo &info = image->info;
    put(resource.descriptor,
        opencl::ImageDescriptor{info.width, info.height, info.depth, info.samples,
                                Access::format(info.format).code(), info.levels});
    if (resource.kind == opencl::ResourceKind::Sampler)
      put(resource.descriptor + sizeof(opencl::ImageDescriptor),
          samplerDescriptor(image->sampler, static_cast<ScalarType>(resource.scalar)));
  }
  std::map<uint32_t, uint32_t> byOffset;
  for (uint32_t index = 0; index < words.size(); ++index)
    byOffset.emplace_hint(byOffset.end(), 4 * index, words[index]);
  return byOffset;
}

} // namespace

std::map<uint32_t, uint32_t> assumedWords(const StageRunner &stage, std::array<uint32_t, 2> extent,
                                          const std::vector<PlannedImage> &images,
                                          const std::vector<std::string> &varying) {
  std::map<uint32_t, uint32_t> words = plannedWords(stage, extent, images);
  for (const opencl::Member &uniform : stage.interface().uniforms) {
    const auto isNamed = [&](llvm::StringRef name) {
      return name == uniform.name || name.rsplit('[').first == uniform.name;
    };
    const uint32_t each = uniform.columns > 1 ? uniform.columns * uniform.matrixStride
                                              : uniform.rows * ir::bytesOf(uniform.scalar);
    if (llvm::any_of(varying, isNamed))
      words.erase(
          words.lower_bound(uniform.offset & ~3U),
          words.lower_bound(uniform.offset + (uniform.count - 1) * uniform.arrayStride + each));
  }
  return words;
}

void updateReach(TexelReach &reach, const Program &handle, std::array<uint32_t, 2> extent,
                 const std::vector<PlannedImage> &images, const std::vector<std::string> &varying) {
  ProgramImpl &program = Access::impl(handle);
  const std::lock_guard lock(program.mutex);
  const StageRunner &stage = program.stages.back();
  std::map<uint32_t, uint32_t> words = assumedWords(stage, extent, images, varying);
  if (words == reach.assumed)
    return;
  const opencl::Reach found = compiler::findReach(stage.linked(), {.words = words});
  reach = {.weight = found.weight, .assumed = std::move(words)};
  for (size_t index = 0; index < found.isFilled.size(); ++index) {
    const std::string &name = stage.interface().resources[index].name;
    if (found.isPointwise[index])
      reach.pointwise.insert(name);
    if (found.isFilled[index])
      reach.filled.insert(name);
  }
}

bool canBePart(const Program &program) {
  return !program.hasVertexShader() && Access::impl(program).reports.empty() &&
         compiler::canBePart(Access::impl(program).stages.back().linked());
}

bool canBeCarried(Format format) { return compiler::canBeCarried(Access::format(format)); }

std::string mergeParts(const std::vector<ProgramPart> &parts,
                       const std::vector<std::pair<Format, std::string>> &images) {
  std::vector<compiler::Part> stages;
  stages.reserve(parts.size());
  for (const ProgramPart &part : parts)
    stages.push_back({&Access::impl(part.program).stages.back().linked(), part.prefix, part.carried,
                      part.renamed});
  std::vector<compiler::Carried> carried;
  carried.reserve(images.size());
  for (const auto &[format, name] : images)
    carried.push_back({&Access::format(format), name});
  return compiler::mergeParts(stages, carried);
}

} // namespace glslcl::runtime
