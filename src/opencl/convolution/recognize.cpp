// Traces a launch as a whole, or else in parts, and decides whether a convolution would pay.
#include "opencl/convolution/recognize.h"

#include "glsl/ir/limits.h"
#include "opencl/convolution/match.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace glslcl::opencl::conv {
namespace {

constexpr size_t kLeastWeights = 32;

// A blur or a sharpening filter is a convolution too, but its own code is faster: it keeps channels
// apart, where a convolution kernel multiplies every tap for every output.
bool isLayerOfNetwork(const Convolution &convolution, size_t products) {
  size_t links = 0;
  for (const Output &output : convolution.outputs) {
    std::set<unsigned> inputs;
    for (const Weight &weight : output.weights)
      inputs.insert(weight.input);
    links += inputs.size();
  }
  return convolution.weightCount() >= kLeastWeights && convolution.denseCost() < 4 * products &&
         links > std::min(convolution.inputs.size(), convolution.outputs.size());
}

// With two groups or more, a table always shows which axis it follows.
Terms termsFor(ir::Module &module, const Bindings &bindings) {
  const auto [width, height, depth] = module.shader.localSize;
  return {module,
          {width, height, std::max(bindings.spans[0].count / width, 2U),
           std::max(bindings.spans[1].count / height, 2U)},
          bindings.images};
}

Convolution layerOf(ir::Module &module, const Bindings &bindings, Terms &terms) {
  Convolution found = matchStores(trace(module, bindings, terms).stores, bindings, terms);
  if (std::optional<std::string> fault = verify(found))
    throw Mismatch{std::move(*fault)};
  if (!isLayerOfNetwork(found, terms.products()))
    throw Mismatch{"it has few weights, or filters each channel by itself"};
  return found;
}

// A fragment shader writes one texel. So a layer with more outputs has each pixel choose its
// weights by the part of the image that it lies in, and every part is a convolution of its own.
Convolution layerInParts(ir::Module &module, Bindings &bindings,
                         const std::array<Division, 2> &divisions) {
  std::optional<Convolution> whole;
  for (int part = 0; part < divisions[0].parts * divisions[1].parts; ++part) {
    const Pair indices = {part % divisions[0].parts, part / divisions[0].parts};
    for (unsigned axis = 0; axis < 2; ++axis) {
      const auto [parts, isInterleaved] = divisions[axis];
      const int count = bindings.extent[axis] / parts;
      bindings.spans[axis] =
          isInterleaved ? Span{indices[axis], parts, count} : Span{indices[axis] * count, 1, count};
    }
    Terms terms = termsFor(module, bindings);
    Convolution next = layerOf(module, bindings, terms);
    whole = whole ? join(std::move(*whole), next) : std::move(next);
    if (!whole)
      throw Mismatch{"the parts of its image share no taps"};
  }
  return std::move(whole).value();
}

Convolution layerOf(ir::Module &module, const KnownLaunch &launch) {
  Bindings bindings(launch.shader);
  if (launch.vertexShader)
    bindings.varyings = traceQuad(launch);
  Terms terms = termsFor(module, bindings);
  try {
    return layerOf(module, bindings, terms);
  } catch (const Mismatch &) {
    const std::array divisions = {terms.divisionAlong(kGroupX), terms.divisionAlong(kGroupY)};
    if (module.shader.stage != ir::Stage::Fragment || divisions[0].parts * divisions[1].parts == 1)
      throw;
    return layerInParts(module, bindings, divisions);
  }
}

} // namespace

bool mayBeLayer(ir::Module &module) {
  if (module.shader.stage == ir::Stage::Vertex || module.shader.localSize[2] != 1)
    return false;
  constexpr ir::OpSet kReads{ir::Op::ImageLoad, ir::Op::TextureFetch, ir::Op::TextureSample,
                             ir::Op::TextureGather};
  const auto reads = [&](const ir::Function *it) {
    return it->intrinsic && kReads.has(it->intrinsic->op);
  };
  if (llvm::none_of(module.functions, reads))
    return false;
  uint64_t numbers = 0;
  const auto note = [&](const ir::Value *value) {
    const auto *constant = llvm::dyn_cast_or_null<ir::Constant>(value);
    if (constant && !constant->isZero())
      numbers += constant->type()->leafCount();
  };
  for (const ir::Global *global : module.globals)
    note(global->initializer);
  ir::walk(module, [&](ir::Inst &inst) {
    if (!inst.is(ir::Op::Access))
      llvm::for_each(inst.operands(), note);
  });
  return numbers >= kLeastWeights;
}

Recognition recognize(const KnownLaunch &launch) {
  try {
    const std::unique_ptr<ir::Module> module = moduleToTrace(launch.shader, mayBeLayer);
    if (!module)
      return {.whyNot = "it is no 2D filter with many constants", .isHopeless = true};
    if (module->shader.precise)
      return {.whyNot = "it uses 'precise'", .isHopeless = true};
    return {layerOf(*module, launch)};
  } catch (Mismatch &mismatch) {
    return {.whyNot = std::move(mismatch.reason)};
  } catch (const ir::LimitError &error) {
    return {.whyNot = error.what(), .isHopeless = true}; // building its own kernel reports that
  }
}

KnownLaunch plainLaunch(std::string_view ir, const Interface &interface, Pair size) {
  std::vector<uint8_t> block = interface.parameters;
  const auto put = [&](uint32_t offset, const auto &value) {
    std::memcpy(&block[offset], &value, sizeof value);
  };
  const auto extent = [&](unsigned axis) {
    return uint32_t(llvm::alignTo(size[axis], interface.localSize[axis]));
  };
  put(0, LaunchDescriptor{{extent(0), extent(1), 1}});
  for (const Resource &it : interface.resources) {
    const ir::Format &format = it.format ? *it.format : *ir::findFormat("rgba16f");
    if (it.kind == ResourceKind::Sampler)
      put(it.descriptor + sizeof(ImageDescriptor),
          SamplerDescriptor{Filter::Linear, Filter::Linear});
    if (it.kind == ResourceKind::Sampler || it.kind == ResourceKind::Image ||
        it.kind == ResourceKind::Output)
      put(it.descriptor,
          ImageDescriptor{uint32_t(size[0]), uint32_t(size[1]), 1, 1, format.code(), 1});
  }
  KnownLaunch launch = {{ir, &interface}};
  for (uint32_t offset = 0; offset < block.size(); offset += 4)
    std::memcpy(&launch.shader.parameters[offset], &block[offset], 4);
  return launch;
}

} // namespace glslcl::opencl::conv
