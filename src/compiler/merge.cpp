// Merges shaders. Each part is rewritten in a module of its own. The modules' IR texts are then
// joined with that of a small GLSL shader, which calls the parts, rounds the texels that pass
// between them and stores the results.
#include "compiler/merge.h"

#include "glsl/ir/builder.h"
#include "glsl/ir/limits.h"
#include "glsl/ir/passes/passes.h"
#include "glsl/ir/system_values.h"
#include "glsl/ir/text/text.h"

#include <llvm/ADT/StringSet.h>

#include <bit>
#include <set>

namespace glslcl::compiler {

using namespace ir;

namespace {

constexpr const char *kInvocationId = "gl_GlobalInvocationID", *kPosition = "glslcl_position",
                     *kExtent = "glslcl_extent";
constexpr OpSet kImageUses = {Op::TextureSample, Op::TextureGather, Op::TextureFetch,
                              Op::ImageLoad,     Op::ImageStore,    Op::ImageSize};

std::string storedName(size_t image) { return "glslcl_stored" + std::to_string(image); }
std::string loadedName(size_t image) { return "glslcl_loaded" + std::to_string(image); }

// With every call inlined, a handle is a load of its uniform.
std::unique_ptr<Module> inlinedModule(const LinkedStage &stage) {
  std::unique_ptr<Module> module = std::move(parse(stage.ir).module);
  if (module)
    inlineCalls(*module, [](const Function &) { return true; });
  return module;
}

Global *uniformBehind(Value *handle) {
  Inst *load = match(handle, Op::Load);
  return load ? dyn_cast<Global>(load->operand(0)) : nullptr;
}

bool standsAlone(const Inst &inst) {
  constexpr OpSet kForbidden = {
      Op::Discard,       Op::Demote,        Op::IsHelper,     Op::Derivative, Op::TextureLod,
      Op::TextureLevels, Op::Combine,       Op::Barrier,      Op::Atomic,     Op::ImageAtomic,
      Op::Call,          Op::MemoryBarrier, Op::CounterAtomic};
  if (kForbidden.has(inst.op) || (inst.op >= Op::SubgroupSize && inst.op <= Op::ExclusiveScan) ||
      (inst.is(Op::TextureSample) && (inst.attr & HasBias)) ||
      (kImageUses.has(inst.op) && !uniformBehind(inst.operand(0))))
    return false;
  return llvm::all_of(inst.operands(), [&](Value *operand) {
    const auto *global = dyn_cast<Global>(operand);
    if (global && global->space == Space::Input)
      return global->name == kInvocationId || global->name == "gl_FragCoord";
    if (global && global->space == Space::Output)
      return global->name != "gl_FragDepth" && !isFetched(*global) &&
             global->valueType()->isVector() && global->valueType()->count() == 4 &&
             global->valueType()->scalar() == Scalar::Float;
    return !global || global->space == Space::Private || global->space == Space::Constant ||
           global->space == Space::Uniform;
  });
}

class PartRewriter {
public:
  explicit PartRewriter(const Part &part) : part_(part), module_(inlinedModule(*part.stage)) {}

  std::string text() {
    Module &module = *module_;
    std::vector<Global *> used;
    walk(module, [&](Inst &inst) {
      for (Value *operand : inst.operands())
        if (auto *global = dyn_cast<Global>(operand); global && !llvm::is_contained(used, global))
          used.push_back(global);
    });
    module.globals = used;
    walk(module, kImageUses, [&](Inst &inst) { carry(inst); });
    removeUnusedHandles();
    for (Global *global : used)
      rename(*global);
    module.entry()->name = module.save(part_.prefix + "main");
    module.shader = {};
    std::string result;
    for (const char c : print(module)) // the names of structs start with '$'
      result += c == '$' ? c + part_.prefix : std::string(1, c);
    return result;
  }

private:
  // Removes the handles of the carried images, which the merged shader does not have.
  void removeUnusedHandles() {
    const auto isCarried = [&](const Global *global) {
      return global && global->space == Space::Uniform &&
             part_.carried.contains(global->name.str());
    };
    walk(*module_, OpSet{Op::Load}, [&](Inst &load) {
      if (isCarried(uniformBehind(&load)))
        load.remove();
    });
    std::erase_if(module_->globals, isCarried);
  }

  Global *variable(const std::string &name, Scalar scalar = Scalar::Float, unsigned count = 4) {
    Global *&global = variables_[name];
    if (!global)
      global = module_->addGlobal(name, module_->types.vector(scalar, count), Space::Private);
    return global;
  }

  void carry(Inst &access) {
    const auto image = part_.carried.find(uniformBehind(access.operand(0))->name.str());
    if (image == part_.carried.end())
      return;
    Builder builder(*module_, access);
    if (access.is(Op::ImageSize)) // it has one level, and a texel for each invocation
      return access.replaceAndRemove(builder.load(variable(kExtent, Scalar::Int, 2)));
    if (!access.is(Op::ImageStore))
      return access.replaceAndRemove(builder.load(variable(loadedName(image->second))));
    builder.store(variable(storedName(image->second)), access.operands().back());
    access.remove();
  }

  void rename(Global &global) {
    const std::string own = global.name.str();
    std::string name = part_.renamed.contains(own) ? part_.renamed.at(own) : part_.prefix + own;
    if (own == kInvocationId) {
      name = own;
    } else if (global.space == Space::Input || global.space == Space::Output) {
      if (global.space == Space::Input || part_.carried.contains(own))
        name = global.space == Space::Input ? kPosition : storedName(part_.carried.at(own));
      global.space = Space::Private;
    }
    global.name = module_->save(name);
    global.decorations = {.format = global.decorations.format, .memory = global.decorations.memory};
  }

  const Part &part_;
  std::unique_ptr<Module> module_;
  std::map<std::string, Global *> variables_;
};

// Returns GLSL for the result of storing the texel `value` and loading it again. See OpenGL 4.6,
// section 2.3.5. It decodes to the same bits as a pinned lookup.
std::string roundTrip(const Format &format, const std::string &value) {
  std::string rounded = value;
  if (format.encoding == Encoding::Unorm) {
    const unsigned largest = (1U << format.bits[0]) - 1;
    const auto spelled = [](float number) {
      return "uintBitsToFloat(" + std::to_string(std::bit_cast<uint32_t>(number)) + "u)";
    };
    const auto high = float(1.0 / largest);
    rounded = "decoded(roundEven(clamp(" + value + ", 0.0, 1.0) * " + std::to_string(largest) +
              ".0), " + spelled(high) + ", " + spelled(float(1.0 / largest - high)) + ')';
  } else if (format.bits[0] == 16) {
    rounded = "halved(" + value + ')';
  }
  constexpr const char *kAbsentChannels[] = {".r, 0, 0, 1)", ".rg, 0, 1)", ".rgb, 1)", ")"};
  return "vec4(" + rounded + kAbsentChannels[format.channels() - 1];
}

std::string conductorOf(llvm::ArrayRef<Part> parts, llvm::ArrayRef<Carried> images) {
  std::string declarations = R"(#version 450
layout(local_size_x = 1) in;
vec4 glslcl_position;
ivec2 glslcl_extent;
vec4 decoded(vec4 code, float high, float low) { return fma(code, vec4(high), code * low); }
vec4 halved(vec4 v) {
  v = mix(v, clamp(v, -65504.0, 65504.0), lessThan(abs(v), vec4(uintBitsToFloat(0x7f800000u))));
  return vec4(unpackHalf2x16(packHalf2x16(vec2(v.x, 0))).x, unpackHalf2x16(packHalf2x16(vec2(v.y, 0))).x,
              unpackHalf2x16(packHalf2x16(vec2(v.z, 0))).x, unpackHalf2x16(packHalf2x16(vec2(v.w, 0))).x);
}
)";
  std::string calls, stores;
  std::set<unsigned> written;
  for (const Part &part : parts) {
    declarations += "void " + part.prefix + "main() {}\n";
    calls += part.prefix + "main();\n";
    for (const auto &[name, image] : part.carried)
      if (written.insert(image).second) // the first part that names an image writes it
        calls +=
            loadedName(image) + " = " + roundTrip(*images[image].format, storedName(image)) + ";\n";
  }
  // The stores come last, so that the parts can share their loads.
  for (size_t image = 0; image < images.size(); ++image) {
    declarations += "vec4 " + storedName(image) + ", " + loadedName(image) + ";\n";
    if (const std::string &name = images[image].storedAs; !name.empty()) {
      declarations += "writeonly uniform image2D " + name + ";\n";
      stores +=
          "imageStore(" + name + ", ivec2(gl_GlobalInvocationID), " + storedName(image) + ");\n";
    }
  }
  const std::string text =
      declarations +
      "void main() {\nglslcl_extent = ivec2(gl_NumWorkGroups);\nglslcl_position = "
      "vec4(vec2(gl_GlobalInvocationID) + 0.5, 0.5, 1);\n" +
      calls + stores + '}';
  return translate({{"merged.comp", text}}, {}).stages.at(0).ir;
}

} // namespace

bool canBePart(const LinkedStage &stage) {
  if (stage.drawing.triangles)
    return false;
  try {
    const std::unique_ptr<Module> module = inlinedModule(stage);
    bool can = module && !module->shader.precise && !module->shader.originUpperLeft &&
               !module->shader.pixelCenterInteger;
    if (can)
      walk(*module, [&](Inst &inst) { can = can && standsAlone(inst); });
    return can;
  } catch (const LimitError &) {
    return false; // building its own kernel reports that
  }
}

bool canBeCarried(const Format &format) {
  const bool isEven =
      format.bits[0] * format.channels() == 8 * format.bytes() && format.bits[0] >= 8;
  return isEven && !(format.colorFlags & ~IsBgra) && format.channels() != 3 &&
         (format.encoding == Encoding::Unorm || format.encoding == Encoding::Float);
}

std::string mergeParts(llvm::ArrayRef<Part> parts, llvm::ArrayRef<Carried> images) {
  std::string conductor = conductorOf(parts, images);
  std::vector<std::string> texts;
  for (const Part &part : parts) {
    const std::string stub = "func @" + part.prefix + "main() {\n}\n";
    conductor.erase(conductor.find(stub), stub.size());
    texts.push_back(PartRewriter(part).text());
  }
  texts.push_back(conductor);
  // Declarations must come before all functions. A declaration that several texts share is the same
  // line in each.
  std::string declarations, functions;
  llvm::StringSet<> seen;
  for (const llvm::StringRef text : texts) {
    const size_t firstFunction = text.find("\nfunc ");
    functions += text.substr(firstFunction);
    llvm::SmallVector<llvm::StringRef> lines;
    text.take_front(firstFunction).split(lines, '\n');
    for (const llvm::StringRef line : lines) {
      const std::string_view start = line;
      const bool isInStruct = start.starts_with(' ') || start.starts_with('}');
      if (isInStruct || seen.insert(line).second)
        (declarations += line) += '\n';
    }
  }
  return declarations + functions;
}

} // namespace glslcl::compiler
