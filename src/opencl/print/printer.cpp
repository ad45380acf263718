#include "opencl/print/printer.h"

#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"
#include "opencl/lower/offsets.h"
#include "opencl/print/statements.h"
#include "opencl/print/wrap.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>

namespace glslcl::opencl {

using namespace ir;

namespace {

class KernelPrinter {
public:
  KernelPrinter(const Lowering &lowering, Kernel &kernel)
      : lowering_(lowering), module_(lowering.module), kernel_(kernel),
        file_(lowering.options), dialect_{lowering.options.optimize ? lowering.options.target
                                                                    : Target::Portable,
                                          module_.shader.precise, module_.locate},
        functions_(calleesFirst(module_)) {}

  void print(const Signature &signature) {
    file_.widesAreOffsets = narrowOffsets(module_, functions_);
    findUses();
    for (const KernelParameter &parameter : signature)
      declareArgument(parameter);
    if (lowering_.options.hosted)
      declareHostArguments(*lowering_.options.hosted);
    declareGlobals();
    llvm::SmallVector<StringRef, 16> code{tables(), context()};
    for (Function *function : functions_)
      code.push_back(function == functions_.back() ? entry(*function) : helper(*function));
    kernel_.needsDoubles = file_.usesDoubles();
    code.insert(code.begin(),
                {"// OpenCL C 1.2, made by glslcl.\n",
                 file_.usesDoubles() ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                 "#pragma OPENCL FP_CONTRACT ", dialect_.precise ? "OFF\n\n" : "ON\n\n",
                 avoidsOptimiser() ? "#pragma clang optimize off\n" : "",
                 kernel_.isBrief ? "#define GLSLCL_BRIEF\n" : "", file_.declarations()});
    kernel_.source = llvm::join(code, "");
    if (!lowering_.options.optimize && !dialect_.locate) // a break would shift what #line says
      kernel_.source = wrapLongLines(kernel_.source);
  }

private:
  void findUses() {
    bool hasBarrier = false;
    uint64_t words = 0;
    for (Function *function : functions_)
      walk(*function->body, [&](Inst &inst) {
        hasBarrier |= inst.is(Op::Barrier);
        if (inst.is(Op::Call) && cast<Function>(inst.operand(0))->neverInline)
          ++callsOfShared_[inst.operand(0)];
        if (inst.is(Op::Var) && !inst.type()->element()->isBasic())
          words += inst.type()->element()->leafCount();
        for (Value *operand : inst.operands())
          if (isa<Global>(operand) || isa<Function>(operand))
            noteUse(*function, operand);
      });
    for (Global *global : used_)
      words += global->space == Space::Private ? global->valueType()->leafCount() : 0;
    kernel_.launch.keptBytes = hasBarrier ? 4 * words : 0;
  }

  void noteUse(Function &function, Value *operand) {
    auto *global = dyn_cast<Global>(operand);
    bool needsContext = global ? global->space != Space::Constant : usesContext_.contains(operand);
    if (needsContext && &function != functions_.back()) {
      usesContext_.insert(&function);
      if (global)
        inContext_.insert(global);
    }
    if (global)
      used_.insert(global);
  }

  // Initialises `global` at the start of the kernel. If other functions use it, it goes in the
  // context, a struct that the kernel passes to them.
  void define(Global *global, StringRef type, StringRef name, StringRef value) {
    StringRef declaration = texts_(type, name);
    bool inContext = inContext_.contains(global);
    StringRef place = outside_.names[global] = inContext ? texts_("context->", name) : name;
    if (inContext)
      contextFields_.add(declaration, ";");
    prologue_.add(inContext ? place : declaration, " = ", value, ";");
  }

  void bindPointer(Global *global, StringRef type, StringRef name, StringRef value) {
    if (inContext_.contains(global))
      define(global, type, name, value);
    else
      outside_.names[global] = value;
  }

  // Returns the struct's type.
  StringRef nameParameters(bool keepsLayout) {
    StringRef type = file_.newName("Parameters");
    outside_.parameterNames = &parameterNames_.emplace(file_, kernel_, keepsLayout);
    parametersType_ = texts_("\ntypedef struct {\n", parameterNames_->members(), "} ", type, ";\n");
    return type;
  }

  void declareOwnParameters(Global *global) {
    const ByteRange whole = {0, uint32_t(lowering_.interface.parameters.size())};
    const bool isIndexed = llvm::is_contained(kernel_.bytesRead, whole);
    StringRef type = nameParameters(isIndexed);
    outside_.parametersByValue = outside_.ownsParameters = true;
    StringRef place = outside_.names[global] =
        inContext_.contains(global) ? "context->parameters" : "parameters";
    (inContext_.contains(global) ? contextFields_ : prologue_).add(type, " parameters;");
    parameterNames_->fill(place, module_, lowering_.options, prologue_);
  }

  void declareHostArguments(const HostedKernel &hosted) {
    if (used_.contains(lowering_.memories.parameters))
      declareOwnParameters(lowering_.memories.parameters);
    for (Global *memory :
         lowering_.memories.resources) // unless an argument gives it, it is unbound
      outside_.names[memory] = "((global uchar *)0)";
    for (const HostArgument &argument : hosted.arguments) {
      StringRef type = argument.type, name = argument.name;
      arguments_.push_back(texts_(type, type.back() == '*' ? "" : " ", name));
      const bool isObject = type.contains("image2d_t");
      if (isObject && !argument.resources.empty())
        passToHelpers(name);
      for (unsigned resource : argument.resources) {
        Global *memory = lowering_.memories.resources[resource];
        if (isObject)
          outside_.names[memory] = name;
        else
          bindPointer(memory, type, name, name);
      }
    }
  }

  // Passes the latest kernel argument, an image object, on to the other functions. OpenCL does not
  // allow one in a struct, so it cannot go in the context.
  void passToHelpers(StringRef name) {
    hiddenParams_ += texts_(", ", arguments_.back());
    hiddenArguments_ += texts_(", ", name);
  }

  void declareParameterBlock(Global *global) {
    if (!lowering_.options.optimize) {
      StringRef type = nameParameters(true);
      outside_.parametersByValue = true;
      arguments_.push_back(texts_("const ", type, " parameters"));
      return bindPointer(global, texts_(type, " "), "parameters", "parameters");
    }
    StringRef type = file_.newName("Parameters");
    const size_t bytes = lowering_.interface.parameters.size() + kernel_.precomputation.bytes();
    parametersType_ =
        texts_("typedef struct { uint words[", std::to_string(bytes / 4), "]; } ", type, ";\n");
    outside_.parametersByValue = true;
    arguments_.push_back(texts_("const ", type, " parameters"));
    bindPointer(global, "const uint *", "parameters", "parameters.words");
  }

  void declareArgument(const KernelParameter &parameter) {
    Global *memory = parameter.memory;
    switch (parameter.argument.kind) {
    case Argument::ParametersByValue:
      return declareParameterBlock(memory);
    case Argument::ParametersBuffer:
      arguments_.emplace_back("global const uchar *restrict parameters");
      return bindPointer(memory, "global const uchar *", "parameters", "parameters");
    case Argument::ImageObject: {
      StringRef name = outside_.names[memory] = namer_.unique(texts_, "r_", memory->name);
      arguments_.push_back(
          texts_(parameter.mayBeWritten ? "write_only" : "read_only", " image2d_t ", name));
      return passToHelpers(name);
    }
    case Argument::Buffer:
      StringRef name = namer_.unique(texts_, "r_", memory->name);
      StringRef type = parameter.mayBeWritten ? "global uchar *" : "global const uchar *";
      arguments_.push_back(texts_(type, parameter.isRestricted ? "restrict " : "", name));
      return bindPointer(memory, type, name, name);
    }
  }

  void declareShared(Global *global, StringRef name) {
    StringRef type = texts_("local ", file_.type(global->valueType()));
    kernel_.launch.localBytes += llvm::alignTo(4 * global->valueType()->leafCount(), 16);
    StringRef storage = namer_.unique(texts_, texts_(name, "_"), "storage");
    prologue_.add(type, " ", storage, " __attribute__((aligned(16)));");
    define(global, texts_(type, " *"), name,
           texts_(file_.expand("@in_group", global->valueType()), "(&", storage, ")"));
    outside_.names[global] = texts_("(*", outside_.names.lookup(global), ")");
  }

  void declarePrivate(Global *global, StringRef name) {
    StringRef type = texts_(file_.type(global->valueType()), " ");
    Constant *first = global->initializer ? global->initializer : module_.zero(global->valueType());
    define(global, type, name, bare(file_.constant(*first)));
  }

  StringRef nameFor(Global *global) { return namer_.unique(texts_, "g_", global->name); }

  void declareGlobals() {
    for (Global *global : module_.globals) {
      if (used_.contains(global) && global->space == Space::Shared)
        declareShared(global, nameFor(global));
      if (used_.contains(global) && global->space == Space::Private)
        declarePrivate(global, nameFor(global));
    }
  }

  // One struct holds all the tables, because a device may allow only a few `constant` variables.
  StringRef tables() {
    StringRef name = file_.newName("tables");
    Lines fields, values;
    for (Global *global : module_.globals) {
      if (!used_.contains(global) || global->space != Space::Constant)
        continue;
      StringRef field = nameFor(global);
      outside_.names[global] = texts_(name, ".", field);
      fields.add(file_.type(global->valueType()), " ", field, " __attribute__((aligned(16)));");
      values.add(file_.initializer(*global->initializer), ",");
    }
    if (fields.text.empty())
      return "";
    return texts_("constant struct {\n", fields.text, "} ", name, " = {\n", values.text, "};\n");
  }

  StringRef context() {
    if (usesContext_.empty())
      return parametersType_;
    contextType_ = file_.newName("Context");
    if (contextFields_.text.empty())
      contextFields_.add("int unused;");
    return texts_(parametersType_, "\n// What GLSL keeps in global variables.\ntypedef struct {\n",
                  contextFields_.text, "} ", contextType_, ";\n");
  }

  // Drivers inline every call that they may. A sampler of any format and state would then take
  // thousands of instructions for each lookup, and seconds to build. A call is slower than a copy,
  // so a few copies are still allowed.
  bool staysOutOfLine(Function &function) {
    constexpr uint64_t kMostWeightOfCopies = 1500;
    if (!function.neverInline)
      return false;
    uint64_t weight = weightOf(*function.body);
    walk(*function.body, {Op::Call},
         [&](Inst &call) { weight += inlinedWeights_.lookup(call.operand(0)); });
    if ((callsOfShared_.lookup(&function) - 1) * weight > kMostWeightOfCopies)
      return true;
    inlinedWeights_[&function] = weight;
    return false;
  }

  StringRef helper(Function &function) {
    const char *attribute = staysOutOfLine(function) ? "__attribute__((noinline)) " : "";
    FunctionText text = printFunction(file_, outside_, dialect_, function);
    if (usesContext_.contains(&function)) {
      text.params.insert(text.params.begin(), texts_(contextType_, " *context", hiddenParams_));
      outside_.hiddenArguments[&function] = texts_("context", hiddenArguments_);
    }
    StringRef name = outside_.names[&function] = file_.newName(function.name);
    return texts_("\nstatic ", attribute, file_.type(function.type()), " ", name, "(",
                  text.params.empty() ? "void" : texts_.join(text.params), ") {\n", text.body,
                  "}\n");
  }

  // Whether to move the kernel's body into a separate function. PoCL compiles a kernel three times,
  // once for each way of calling it, but compiles a function that the kernel calls only once.
  bool outlinesEntry() const {
    auto hasBarrier = [](Function *function) { return function->body->mayHold({Op::Barrier}); };
    const bool runsAlone =
        dialect_.target == Target::Cpu && kernel_.launch.localSize == std::array{1U, 1U, 1U};
    return (runsAlone || lowering_.options.prefersOutlining) && !kernel_.launch.takesAnyLocalSize &&
           llvm::none_of(module_.functions, hasBarrier) && !uses(Space::Shared);
  }

  bool uses(Space space) const {
    return llvm::any_of(used_, [&](Global *global) { return global->space == space; });
  }

  // Outlining saves only optimised code from the driver that asks for it.
  bool avoidsOptimiser() const {
    return !lowering_.options.optimize && lowering_.options.prefersOutlining && outlinesEntry();
  }

  // Makes the ids parameters of the function, and returns their values.
  llvm::SmallVector<StringRef, 8> passIds(Function &function) {
    llvm::SmallVector<StringRef, 8> ids;
    walk(*function.body, {Op::GlobalId, Op::LocalId, Op::GroupId}, [&](Inst &id) {
      ids.push_back(bare(patternOf(texts_, id, dialect_)));
      Param *param = function.params.emplace_back(module_.newParam(id.type()));
      param->name = info(id.op).mnemonic;
      id.replaceAndRemove(param);
    });
    return ids;
  }

  StringRef entry(Function &function) {
    bool isOutlined = outlinesEntry();
    llvm::SmallVector<StringRef, 8> passed;
    if (isOutlined)
      passed = passIds(function);
    FunctionText text = printFunction(file_, outside_, dialect_, function);
    auto [x, y, z] = kernel_.launch.localSize;
    StringRef size = texts_.join({texts_.decimal(x), texts_.decimal(y), texts_.decimal(z)});
    StringRef state =
        contextType_.empty() ? "" : texts_("  ", contextType_, " state, *context = &state;\n");
    StringRef attribute = kernel_.launch.takesAnyLocalSize
                              ? ""
                              : texts_("\n__attribute__((reqd_work_group_size(", size, ")))");
    StringRef body = texts_(state, prologue_.text, text.body), outlined;
    // Unoptimised code keeps every value on the stack.
    constexpr size_t kLongestBriefBody = 400'000;
    kernel_.isBrief &= isOutlined && body.size() <= kLongestBriefBody;
    if (isOutlined) {
      for (StringRef argument : arguments_) {
        text.params.push_back(argument);
        passed.push_back(argument.substr(argument.find_last_of(" *") + 1));
      }
      StringRef name = file_.newName("work");
      outlined =
          texts_("\nstatic __attribute__((noinline", kernel_.isBrief ? ", optnone" : "", ")) void ",
                 name, "(\n    ", texts_.join(text.params, ",\n    "), ") {\n", body, "}\n");
      kernel_.canIdle = lowering_.options.mayIdle && x * y * z == 1 && !uses(Space::ImageObject);
      body = texts_(kernel_.canIdle ? "  if (get_work_dim() > 1)\n    " : "  ", name, "(",
                    texts_.join(passed), ");\n");
    }
    return texts_(outlined, attribute, "\nkernel void ", kernel_.name, "(\n    ",
                  texts_.join(arguments_, ",\n    "), ") {\n", body, "}\n");
  }

  const Lowering &lowering_;
  Module &module_;
  Kernel &kernel_;
  FileScope file_;
  Texts &texts_ = file_.texts;
  Dialect dialect_;
  std::vector<Function *> functions_; // the kernel is the last
  Surroundings outside_;
  std::optional<ParameterStruct> parameterNames_;
  Namer namer_;
  llvm::SmallPtrSet<Global *, 16> used_, inContext_;
  llvm::SmallPtrSet<Value *, 16> usesContext_;
  llvm::DenseMap<Value *, uint64_t> callsOfShared_, inlinedWeights_; // of `neverInline` functions
  llvm::SmallVector<StringRef, 8> arguments_;
  StringRef parametersType_, contextType_;
  Lines contextFields_, prologue_;
  std::string hiddenParams_, hiddenArguments_;
};

} // namespace

void printKernel(const Lowering &lowering, const Signature &signature, Kernel &kernel) {
  KernelPrinter(lowering, kernel).print(signature);
}

} // namespace glslcl::opencl
