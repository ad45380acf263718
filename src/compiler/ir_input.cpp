// Reads IR text as a source. The back end relies on rules that sema and the linker guarantee. The
// verifier cannot enforce those rules, because lowered IR breaks them, so they are checked here.
#include "compiler/front.h"

#include "glsl/builtins/builtins.h"
#include "glsl/ir/layout.h"
#include "glsl/ir/text/text.h"

#include <llvm/ADT/Twine.h>

#include <set>

namespace glslcl::compiler {
namespace {

using ir::cast, ir::dyn_cast, ir::isa;
using ir::Op;
using ir::Space;
using ir::Type;

// Laying out a type visits a nested struct once for each place where it occurs, which can take
// exponential time.
constexpr uint64_t kMaxTypeNodes = 1 << 16;

class ShaderRules {
public:
  ShaderRules(ir::Module &module, const glsl::Language &language)
      : module_(module), language_(language) {}

  void check() {
    uint64_t invocations = 1;
    for (unsigned size : module_.shader.localSize)
      require((invocations *= size) <= uint64_t(language_.workGroup.invocations),
              "the work-group is too large");
    for (const ir::Global *global : module_.globals) {
      subject_ = "in global '" + global->name.str() + "': ";
      checkGlobal(*global);
    }
    for (ir::Function *function : module_.functions) {
      subject_ = "in function '" + function->name.str() + "': ";
      checkFunction(*function);
    }
  }

private:
  void require(bool holds, const llvm::Twine &otherwise) const {
    if (!holds)
      throw std::runtime_error(subject_ + otherwise.str());
  }

  uint64_t checkType(const Type *type) {
    if (uint64_t known = nodes_.lookup(type))
      return known;
    require(!type->isBasic() || type->count() <= 4,
            "GLSL has no type '" + llvm::Twine(type->name()) + "'");
    uint64_t nodes = 1;
    if (type->is(Type::Array) || type->is(Type::Pointer))
      nodes += checkType(type->element());
    for (const ir::Field &field : type->fields()) {
      checkDecorations(field.decorations);
      require(!field.type->withoutArrays()->is(Type::AtomicCounter), "a counter cannot be a field");
      nodes += checkType(field.type);
    }
    require(nodes <= kMaxTypeNodes, "'" + llvm::Twine(type->name()) + "' has too many fields");
    return nodes_[type] = nodes;
  }

  void checkDecorations(const ir::Decorations &given) const {
    require(given.location < glsl::limits::kUniformLocations && given.component < 4,
            "a location or component is out of range");
    require(given.align < 0 || llvm::isPowerOf2_32(given.align), "'align' must be a power of two");
  }

  void checkGlobal(const ir::Global &global) {
    const Type *type = global.valueType();
    bool isCompute = module_.shader.stage == ir::Stage::Compute;
    bool isStageVariable = global.space == Space::Input || global.space == Space::Output;
    require(global.space <= Space::StorageBlock && !global.aliasClass,
            "raw memory belongs to the back end");
    checkType(type);
    checkDecorations(global.decorations);
    require(global.decorations.offset < 0 || global.decorations.offset % 4 == 0,
            "an offset must be a multiple of 4");
    require(global.space == Space::Uniform || !type->containsOpaque(),
            "only a uniform can be opaque");
    require(global.space != Space::Shared || isCompute, "only a compute shader shares memory");
    require(global.space < Space::Input || names_.insert({global.space, global.name}).second,
            "another variable of its kind has this name");
    if (isStageVariable && ir::hasKernel(module_.shader.stage) &&
        (isCompute || std::string_view(global.name).starts_with("gl_")))
      checkBuiltin(global);
    if (global.decorations.format && type->withoutArrays()->is(Type::Image))
      require(global.decorations.format->scalar() == type->withoutArrays()->scalar(),
              "the format does not suit the image");
  }

  void checkBuiltin(const ir::Global &global) {
    glsl::Language widest = language_;
    widest.version = 460;
    widest.profile = glsl::Profile::Compatibility;
    for (const glsl::ExtensionInfo &extension : glsl::extensions())
      widest.enabled.set(extension.id);
    widest.stage = module_.shader.stage;
    std::optional<glsl::BuiltinVariable> builtin;
    for (bool vulkan : {false, true}) {
      widest.vulkan = vulkan;
      if (!builtin)
        builtin = glsl::Builtins(module_, widest).variable(global.name);
    }
    const Type *type = global.valueType();
    require(
        builtin && builtin->space == global.space &&
            (type == builtin->type ||
             (builtin->type->isUnsizedArray() && type->is(Type::Array) &&
              type->element() == builtin->type->element() && type->count() <= builtin->maxSize)),
        "this stage has no such built-in variable");
  }

  void checkFunction(ir::Function &function) {
    checkType(function.type());
    for (const ir::Param *param : function.params)
      checkType(param->type());
    require(&function != entry_ ||
                (function.params.empty() && function.type()->is(Type::Void) && !function.isBuiltin),
            "the entry takes and returns nothing");
    require(!function.neverInline, "'never_inline' belongs to the back end");
    if (function.intrinsic)
      checkOperation(function, function.intrinsic->op, function.type(),
                     ir::Values(function.params.begin(), function.params.end()));
    if (function.body)
      ir::walk(*function.body, [&](ir::Inst &inst) {
        checkOperation(function, inst.op, inst.type(), inst.operands());
      });
  }

  void checkOperation(const ir::Function &function, Op op, const Type *type,
                      llvm::ArrayRef<ir::Value *> operands) {
    checkType(type);
    for (ir::Value *operand : operands) {
      checkType(operand->type());
      require(!isa<ir::Constant>(operand) || !operand->type()->containsOpaque(),
              "a constant cannot be opaque");
    }
    bool castsHandle = op == Op::Bitcast && (type->isOpaque() || operands[0]->type()->isOpaque());
    bool namesLanes = ir::kSubgroupOps.has(op) && operands.size() > ir::info(op).minOperands;
    require(op < Op::Read && !castsHandle && !namesLanes,
            "this '" + llvm::StringRef(ir::info(op).mnemonic) + "' belongs to the back end");
    require(op != Op::Derivative || module_.shader.stage == ir::Stage::Fragment,
            "only a fragment shader has derivatives");
    require(op != Op::Barrier || module_.shader.stage == ir::Stage::Compute ||
                module_.shader.stage == ir::Stage::TessControl,
            "only a compute shader has barriers");
    require((op != Op::Demote && op != Op::IsHelper) || module_.shader.stage == ir::Stage::Fragment,
            "only a fragment shader has helper invocations");
    require((op != Op::EmitVertex && op != Op::EndPrimitive) ||
                module_.shader.stage == ir::Stage::Geometry,
            "only a geometry shader emits primitives");
    if (op == Op::Atomic && !(function.isBuiltin && isa<ir::Param>(operands[0])))
      require(isSharedMemory(operands[0]), "an atomic needs a storage block or shared memory");
    if (op == Op::Call)
      checkCall(*cast<ir::Function>(operands[0]), operands.drop_front());
  }

  static bool isSharedMemory(ir::Value *pointer) {
    auto *global = dyn_cast<ir::Global>(ir::rootOf(pointer));
    return global && (global->space == Space::Shared || global->space == Space::StorageBlock);
  }

  void checkCall(const ir::Function &callee, llvm::ArrayRef<ir::Value *> arguments) const {
    require(callee.body || callee.intrinsic, "'" + callee.name + "' has no body");
    for (ir::Value *argument : arguments)
      if (argument->type()->is(Type::Pointer) && isa<ir::Global>(ir::rootOf(argument)))
        require(callee.isBuiltin && isSharedMemory(argument),
                "only a built-in takes a pointer into a global, and only to a storage block or "
                "shared memory");
  }

  ir::Module &module_;
  const glsl::Language &language_;
  const ir::Function *entry_ = module_.entry();
  std::string subject_;
  llvm::DenseMap<const Type *, uint64_t> nodes_;
  std::set<std::pair<Space, llvm::StringRef>> names_;
};

// Works out what the linker would have reported for this stage on its own.
opencl::Drawing drawingOf(const ir::Module &module) {
  opencl::Drawing drawing{module.shader.stage == ir::Stage::Vertex};
  for (const ir::Global *global : module.globals) {
    if (global->space != (drawing.triangles ? Space::Output : Space::Input) ||
        global->valueType()->leafCount() > 4 * opencl::kMaxLocations) // describe() refuses it
      continue;
    if (global->decorations.location >= 0 || global->isBlock)
      for (const ir::InterfaceLeaf &leaf : ir::interfaceLeaves(*global))
        drawing.varyingLocations = std::max<unsigned>(drawing.varyingLocations,
                                                      leaf.location + ir::locationCount(leaf.type));
  }
  return drawing;
}

} // namespace

std::optional<FrontStage> readIr(const Source &source, const CompileOptions &options,
                                 CompileResult &result) {
  if (options.output == Output::Preprocessed) {
    result.output = source.text;
    return std::nullopt;
  }
  if (glsl::isUtf16(source.text))
    throw std::runtime_error("this IR text is UTF-16; save it as UTF-8");
  ir::ParseResult parsed = ir::parse(source.text);
  if (!parsed.module) {
    addError(result, source.name, parsed.error, parsed.line, parsed.column);
    return std::nullopt;
  }
  if (std::optional<std::string> fault = ir::verify(*parsed.module))
    throw std::runtime_error(*fault);
  if (options.output == Output::Diagnostics)
    return std::nullopt;
  if (options.output == Output::OpenClC && !parsed.module->entry())
    throw std::runtime_error("there is no function 'main'");
  if (options.output == Output::OpenClC || options.passes.empty()) // a pass may take lowered code
    ShaderRules(*parsed.module, languageOf(options, Stage::Infer)).check();

  FrontStage stage{source.name, std::make_unique<glsl::Shader>(), drawingOf(*parsed.module)};
  stage.shader->module = std::move(parsed.module);
  return stage;
}

} // namespace glslcl::compiler
