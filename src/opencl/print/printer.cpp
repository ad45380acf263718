#include "opencl/print/printer.h"

#include "glsl/ir/passes/passes.h"
#include "opencl/print/statements.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

namespace glslcl::opencl {

using namespace ir;

namespace {

// OpenCL guarantees 1,024 bytes of arguments in all.
constexpr size_t kMaxParametersByValue = 512;

bool readsFixedWord(Inst &inst) {
  return inst.is(Op::Read) && constantInt(inst.operand(1)) == 0 && isa<Constant>(inst.operand(2)) &&
         inst.type()->isScalar() && bytesOf(inst.type()->scalar()) == 4;
}

class KernelPrinter {
public:
  KernelPrinter(const Lowering &lowering, Kernel &kernel)
      : lowering_(lowering), module_(lowering.module), kernel_(kernel),
        file_(lowering.options), dialect_{lowering.options.optimize ? lowering.options.target
                                                                    : Target::Portable,
                                          module_.shader.precise},
        functions_(calleesFirst(module_)) {}

  void print() {
    findUses();
    declareArguments();
    declareGlobals();
    std::string code = tables() + context();
    for (Function *function : functions_)
      code += "\n" + (function == functions_.back() ? entry(*function) : helper(*function));
    kernel_.needsDoubles = file_.usesDoubles();
    kernel_.source =
        std::string("// OpenCL C 1.2, made by glslcl.\n") +
        (file_.usesDoubles() ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "") +
        "#pragma OPENCL FP_CONTRACT " + (dialect_.precise ? "OFF" : "ON") + "\n\n" +
        file_.declarations() + code;
  }

private:
  void findUses() {
    outside_.parametersByValue = lowering_.interface.parameters.size() <= kMaxParametersByValue;
    for (Function *function : functions_)
      walk(*function->body, [&](Inst &inst) {
        for (Value *operand : inst.operands())
          noteUse(*function, inst, operand);
      });
  }

  void noteUse(Function &function, Inst &user, Value *operand) {
    auto *global = dyn_cast<Global>(operand);
    bool needsContext = global ? global->space != Space::Constant : usesContext_.contains(operand);
    if (needsContext && &function != functions_.back()) {
      usesContext_.insert(&function);
      if (global)
        inContext_.insert(global);
    }
    if (!global)
      return;
    used_.insert(global);
    if (!user.is(Op::Read))
      mayBeWritten_.insert(global);
    // Indexing an argument at run time would make each work-item copy it.
    if (global->space == Space::Parameters && !readsFixedWord(user))
      outside_.parametersByValue = false;
  }

  bool isRestricted(Global *memory) const {
    return memory->aliasClass != 0 && llvm::none_of(used_, [&](Global *other) {
             return other != memory && other->space == Space::Device &&
                    (other->aliasClass == memory->aliasClass || other->aliasClass == 0) &&
                    (mayBeWritten_.contains(other) || mayBeWritten_.contains(memory));
           });
  }

  // Makes `global` known under `name`; functions other than the kernel reach it through a context.
  void bind(Global *global, const std::string &declaration, const std::string &name) {
    outside_.names[global] = inContext_.contains(global) ? "context->" + name : name;
    if (inContext_.contains(global))
      contextFields_ += "  " + declaration + ";\n";
  }

  void bindPointer(Global *global, const std::string &type, const std::string &name,
                   const std::string &value) {
    if (!inContext_.contains(global)) {
      outside_.names[global] = value;
      return;
    }
    bind(global, type + name, name);
    prologue_ += "  context->" + name + " = " + value + ";\n";
  }

  void declareParameters() {
    Global *global = lowering_.memories.parameters;
    if (!outside_.parametersByValue) {
      kernel_.arguments.push_back({Argument::ParametersBuffer});
      arguments_.emplace_back("global const uchar *restrict parameters");
      return bindPointer(global, "global const uchar *", "parameters", "parameters");
    }
    std::string type = file_.newName("Parameters");
    types_ += "typedef struct { uint words[" +
              std::to_string(lowering_.interface.parameters.size() / 4) + "]; } " + type + ";\n";
    kernel_.arguments.push_back({Argument::ParametersByValue});
    arguments_.push_back("const " + type + " parameters");
    bindPointer(global, "const uint *", "parameters", "parameters.words");
  }

  // Unused resources keep their place, so that the signature does not depend on the optimiser.
  void declareArguments() {
    declareParameters();
    for (unsigned i = 0; i < lowering_.memories.resources.size(); ++i) {
      Global *memory = lowering_.memories.resources[i];
      if (!memory)
        continue;
      std::string name = namer_.unique("r_" + lowering_.interface.resources[i].name);
      if (memory->space == Space::ImageObject) { // these cannot lie in a struct
        kernel_.arguments.push_back({Argument::ImageObject, i});
        arguments_.push_back("read_only image2d_t " + name);
        hiddenParams_ += ", " + arguments_.back();
        hiddenArguments_ += ", " + name;
        outside_.names[memory] = name;
        continue;
      }
      std::string type = mayBeWritten_.contains(memory) ? "global uchar *" : "global const uchar *";
      kernel_.arguments.push_back({Argument::Buffer, i});
      arguments_.push_back(type + (isRestricted(memory) ? "restrict " : "") += name);
      bindPointer(memory, type, name, name);
    }
  }

  void declareShared(Global *global, const std::string &name) {
    std::string type = "local " + file_.type(global->valueType());
    kernel_.launch.localBytes += llvm::alignTo(4 * global->valueType()->leafCount(), 16);
    prologue_ += "  " + type + " " + name + " __attribute__((aligned(16)));\n";
    outside_.names[global] = name;
    if (inContext_.contains(global)) {
      bindPointer(global, type + " *", name, "&" + name);
      outside_.names[global] = "(*context->" + name + ")";
    }
  }

  void declarePrivate(Global *global, const std::string &name) {
    std::string type = file_.type(global->valueType());
    Constant *first = global->initializer ? global->initializer : module_.zero(global->valueType());
    bind(global, type + " " + name, name);
    prologue_ += "  " + (inContext_.contains(global) ? "" : type + " ") + outside_.names[global] +
                 " = " + bare(file_.constant(*first)) + ";\n";
  }

  void declareGlobals() {
    for (Global *global : module_.globals) {
      if (used_.contains(global) && global->space == Space::Shared)
        declareShared(global, namer_.unique("g_" + global->name.str()));
      if (used_.contains(global) && global->space == Space::Private)
        declarePrivate(global, namer_.unique("g_" + global->name.str()));
    }
  }

  // One struct holds them all, since a device may count each `constant` against a small limit.
  std::string tables() {
    std::string name = file_.newName("tables"), fields, values;
    for (Global *global : module_.globals) {
      if (!used_.contains(global) || global->space != Space::Constant)
        continue;
      std::string field = namer_.unique("g_" + global->name.str());
      outside_.names[global] = llvm::join_items(".", name, field);
      fields +=
          "  " + file_.type(global->valueType()) + " " + field + " __attribute__((aligned(16)));\n";
      values += "  " + file_.initializer(*global->initializer) + ",\n";
    }
    return fields.empty()
               ? ""
               : "constant struct {\n" + fields + "} " + name + " = {\n" + values + "};\n";
  }

  std::string context() {
    if (usesContext_.empty())
      return types_;
    contextType_ = file_.newName("Context");
    prologue_ = "  " + contextType_ + " state, *context = &state;\n" + prologue_;
    return types_ + "\n// What GLSL keeps in global variables.\ntypedef struct {\n" +
           (contextFields_.empty() ? "  int unused;\n" : contextFields_) + "} " + contextType_ +
           ";\n";
  }

  std::string helper(Function &function) {
    FunctionText text = printFunction(file_, outside_, dialect_, function);
    if (usesContext_.contains(&function)) {
      text.params.insert(text.params.begin(), contextType_ + " *context" + hiddenParams_);
      outside_.hiddenArguments[&function] = "context" + hiddenArguments_;
    }
    std::string name = outside_.names[&function] = file_.newName(function.name.str());
    return "static " + file_.type(function.type()) + " " + name + "(" +
           (text.params.empty() ? "void" : llvm::join(text.params, ", ")) + ") {\n" + text.body +
           "}\n";
  }

  std::string entry(Function &function) {
    std::string body = printFunction(file_, outside_, dialect_, function).body, size;
    for (unsigned extent : kernel_.launch.localSize)
      size += (size.empty() ? "" : ", ") + std::to_string(extent);
    return "__attribute__((reqd_work_group_size(" + size + ")))\nkernel void " + kernel_.name +
           "(\n    " + llvm::join(arguments_, ",\n    ") + ") {\n" + prologue_ + body + "}\n";
  }

  const Lowering &lowering_;
  Module &module_;
  Kernel &kernel_;
  FileScope file_;
  Dialect dialect_;
  std::vector<Function *> functions_; // the kernel is the last
  Surroundings outside_;
  Namer namer_;
  llvm::DenseSet<Global *> used_, mayBeWritten_, inContext_;
  llvm::DenseSet<Value *> usesContext_;
  std::vector<std::string> arguments_;
  std::string types_, contextType_, contextFields_, prologue_, hiddenParams_, hiddenArguments_;
};

} // namespace

void printKernel(const Lowering &lowering, Kernel &kernel) {
  KernelPrinter(lowering, kernel).print();
}

} // namespace glslcl::opencl
