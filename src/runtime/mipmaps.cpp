// Makes mipmaps on the device. Each level is the one before it, sampled linearly at half the size.
#include "runtime/storage.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace glslcl {
namespace {

constexpr const char *kHalveShader = R"(#version 430
layout(local_size_x = 16, local_size_y = 8) in;
uniform SAMPLER larger;
writeonly uniform IMAGE smaller;
void main() {
  VECTOR centre = (VECTOR(gl_GlobalInvocationID) + 0.5) / VECTOR(imageSize(smaller));
  imageStore(smaller, IVECTOR(gl_GlobalInvocationID), textureLod(larger, centre, 0.0));
})";

// Layers and faces are halved one by one.
Program halvingProgram(const Context &context, const ImageInfo &info) {
  const bool isLine = info.type == ImageType::D1 || info.type == ImageType::D1Array;
  const std::string axes = isLine ? "1" : info.type == ImageType::D3 ? "3" : "2";
  const ScalarType scalar = info.format.scalar();
  const std::string prefix = scalar == ScalarType::Int    ? "i"
                             : scalar == ScalarType::Uint ? "u"
                                                          : "";
  ProgramOptions options;
  options.compile.macros = {{"SAMPLER", prefix + "sampler" + axes + 'D'},
                            {"IMAGE", prefix + "image" + axes + 'D'},
                            {"VECTOR", isLine ? "float" : "vec" + axes},
                            {"IVECTOR", isLine ? "int" : "ivec" + axes}};
  return context.createProgram({Source{"mipmap.comp", kHalveShader}}, options);
}

} // namespace

// The image's Storage owns the halving program. If the context owned it, the two would keep each
// other alive.
void Image::generateMipmaps() const {
  const ImageInfo &whole = info();
  if (whole.levels == 1)
    return;
  runtime::Storage &storage = *impl_->storage;
  const std::lock_guard lock(storage.mipmapMutex);
  const std::string key = runtime::concat(whole.format.name(), runtime::typeName(whole.type));
  if (!storage.mipmappers.contains(key))
    storage.mipmappers[key] = halvingProgram(Access::context(storage.sharedContext()), whole);
  const Program &halve = storage.mipmappers[key];
  const auto unbind = [](const Program *program) { // or the memory would keep itself alive
    program->bindNothing("larger");
    program->bindNothing("smaller");
  };
  const std::unique_ptr<const Program, decltype(unbind)> bound(&halve, unbind);

  using enum ImageType;
  const bool isLayered = whole.type != D1 && whole.type != D2 && whole.type != D3;
  for (unsigned index = 0; index < (isLayered ? whole.depth : 1); ++index) {
    const auto part = [&](unsigned number) {
      return isLayered ? level(number).layer(index) : level(number);
    };
    for (unsigned number = 1; number < whole.levels; ++number) {
      const Image smaller = part(number);
      const ImageInfo &size = smaller.info();
      halve.bind("larger", part(number - 1));
      halve.bind("smaller", smaller);
      halve.dispatch(llvm::divideCeil(size.width, 16), llvm::divideCeil(size.height, 8),
                     size.depth);
    }
  }
}

} // namespace glslcl
