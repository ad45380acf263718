// Plain GLSL: what a shader reads are the inputs, what it writes are the outputs, and its uniforms
// are the parameters.
#include "effect/formats/loaders.h"
#include "effect/formats/quad.h"
#include "effect/formats/shader_text.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace glslcl::effect {
namespace {

class PlainLoader {
public:
  PlainLoader(const std::vector<Text> &files, const LoadOptions &options) {
    pass_.name = files.back().place.file;
    pass_.options = options.compile;
    pass_.options.macros.emplace_back("GLSLCL_EFFECT", "1"); // for a shader that has two forms
    for (const Text &file : files)
      pass_.sources.push_back({file.place.file, file.text});
    pass_.sources.back().stage = options.stage == Stage::Infer ? guessStage() : options.stage;
    program_ = reflect(pass_.sources, pass_.options);
  }

  Graph load() {
    addOwnUniforms(graph_, pass_, program_);
    for (const ResourceInfo &info : program_.resources)
      if (info.used && isImage(info) && !isResult(info))
        pass_.bindings.push_back({info.name, addImageInput(info), samplerFor(info)});
    for (const ResourceInfo &info : program_.resources)
      if (info.used)
        addOther(info);
    for (const auto &[name, role] : guessRoles(program_))
      pass_.bindings.push_back(quadBinding(graph_, name, role));
    if (graph_.outputs.empty())
      refuseAt({pass_.name}, "the shader writes no image, so as an effect it has no result");
    pass_.size = sizeOf(graph_.outputs[0].resource);
    graph_.passes.push_back(std::move(pass_));
    return std::move(graph_);
  }

private:
  using Kind = ResourceInfo::Kind;

  // Leaves it to the compiler if the name or a pragma tells.
  Stage guessStage() const {
    const Source &source = pass_.sources.back();
    const std::string name = llvm::StringRef(source.name).lower();
    llvm::StringRef stem = name;
    stem.consume_back(".glsl");
    if (isSpirv(source.text) ||
        llvm::is_contained(std::array{".comp", ".frag", ".vert"}, lowerExtension(stem)))
      return Stage::Infer;
    const std::string code = preprocessed(source, pass_.options);
    return mentions(code, "shader_stage")                                        ? Stage::Infer
           : mentions(code, "local_size_x") || mentions(code, "local_size_x_id") ? Stage::Compute
                                                                                 : Stage::Fragment;
  }

  static bool isImage(const ResourceInfo &info) { return info.kind <= Kind::Texture; }
  static bool isResult(const ResourceInfo &info) {
    return info.writes || info.kind == Kind::Output;
  }

  static Sampler samplerFor(const ResourceInfo &info) {
    return info.scalar == ScalarType::Float ? Sampler() : Sampler{Filter::Nearest, Filter::Nearest};
  }

  void addUniform(const VariableInfo &variable, std::vector<double> value) {
    pass_.uniforms.push_back(addParameter(
        graph_, {.name = variable.name, .scalar = variable.scalar, .value = std::move(value)}));
  }

  // The resource tells a host which type and format the shader needs.
  static Resource declared(const ResourceInfo &info) {
    Resource resource = {.name = info.name, .format = info.format, .type = info.imageType};
    if (!info.format && info.scalar != ScalarType::Float)
      resource.format = info.scalar == ScalarType::Int ? "rgba8i" : "rgba8ui";
    return resource;
  }

  Index addImageInput(const ResourceInfo &info) {
    return addInput(graph_, {info.name}, declared(info));
  }

  void addResult(const ResourceInfo &info) {
    Index image = kNone;
    if (info.reads && info.kind == Kind::Image) { // it changes a picture in place
      image = addImageInput(info);
    } else {
      Resource resource = declared(info);
      resource.size = outputSize();
      resource.like = graph_.inputs.empty() ? kNone : graph_.inputs[0].resource;
      resource.clear.emplace();
      image = graph_.add(std::move(resource));
    }
    pass_.bindings.push_back({info.name, image});
    graph_.outputs.push_back({info.name, image});
  }

  void addOther(const ResourceInfo &info) {
    if (info.kind == Kind::Output || (isImage(info) && isResult(info))) {
      addResult(info);
    } else if (info.kind == Kind::SamplerState) {
      pass_.bindings.push_back({info.name});
    } else if (info.kind == Kind::UniformBlock) {
      for (VariableInfo member : info.members) {
        if (member.name.starts_with(info.name + '.'))
          member.name.erase(0, info.name.size() + 1);
        addUniform(member,
                   std::vector<double>(size_t{member.count} * member.columns * member.rows));
      }
    } else if (info.kind == Kind::StorageBlock || info.kind == Kind::Counters) {
      Resource zeros = {.size = {info.minimumSize, 1, 1}, .isBuffer = true};
      zeros.clear.emplace();
      const bool isSized = !std::ranges::count(info.members, 0U, &VariableInfo::count);
      pass_.bindings.push_back(
          {info.name, addInput(graph_, {.name = info.name, .isOptional = isSized}, zeros)});
    }
  }

  Graph graph_;
  Pass pass_;
  ProgramInfo program_;
};

} // namespace

Graph loadPlain(const std::vector<Text> &files, const LoadOptions &options, Collection &) {
  return PlainLoader(files, options).load();
}

} // namespace glslcl::effect
