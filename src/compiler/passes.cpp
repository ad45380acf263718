#include "compiler/passes.h"

#include "opencl/tune/barriers.h"
#include "opencl/tune/bits.h"
#include "opencl/tune/combine.h"
#include "opencl/tune/extremes.h"
#include "opencl/tune/fast_math.h"
#include "opencl/tune/half_vectors.h"
#include "opencl/tune/linear.h"
#include "opencl/tune/sums.h"
#include "opencl/tune/tables.h"

#include <llvm/ADT/StringExtras.h>

namespace glslcl::compiler {
namespace {

using RunPass = void (*)(ir::Module &, const ir::OptimizeOptions &, opencl::Target);

template <auto pass>
void runOnModule(ir::Module &module, const ir::OptimizeOptions &, opencl::Target) {
  pass(module);
}

template <auto pass>
void runOnFunctions(ir::Module &module, const ir::OptimizeOptions &options, opencl::Target target) {
  for (ir::Function *function : std::vector(module.functions)) {
    if (!function->body)
      continue;
    if constexpr (requires { pass(module, *function, target); })
      pass(module, *function, target);
    else if constexpr (requires { pass(module, *function, options.unrollBudget); })
      pass(module, *function, options.unrollBudget);
    else
      pass(module, *function);
  }
}

void inlineAllCalls(ir::Module &module) {
  ir::inlineCalls(module, [](const ir::Function &callee) { return !callee.neverInline; });
}

struct NamedPass {
  llvm::StringLiteral name;
  RunPass run;
  bool takesJumps = false;
};

// The passes that need only a module. The others need a kernel's interface too.
constexpr NamedPass kNamedPasses[] = {
    {"inlineCalls", runOnModule<inlineAllCalls>, true},
    {"lowerJumps", runOnFunctions<ir::lowerJumps>, true},
    {"findTables", runOnModule<opencl::findTables>, true},
    {"lowerHalves", runOnModule<opencl::lowerHalves>, true},
    {"localizeGlobals", runOnModule<ir::localizeGlobals>},
    {"promoteVariables", runOnFunctions<ir::promoteVariables>},
    {"expandSmallIndexing", runOnFunctions<ir::expandSmallIndexing>},
    {"scalarize", runOnFunctions<ir::scalarize>},
    {"simplify", runOnFunctions<ir::simplify>},
    {"removeDeadCode", runOnFunctions<ir::removeDeadCode>},
    {"unrollLoops", runOnFunctions<ir::unrollLoops>},
    {"cancelTerms", runOnFunctions<opencl::cancelTerms>},
    {"widenHalfSums", runOnFunctions<opencl::widenHalfSums>},
    {"relaxMath", runOnFunctions<opencl::relaxMath>},
    {"fuseMultiplyAdds", runOnFunctions<opencl::fuseMultiplyAdds>},
    {"chainSums", runOnFunctions<opencl::chainSums>},
    {"splitLowBits", runOnFunctions<opencl::splitLowBits>},
    {"compareBeforeDecoding", runOnFunctions<opencl::compareBeforeDecoding>},
    {"combineAccesses", runOnFunctions<opencl::combineAccesses>},
    {"packHalves", runOnFunctions<opencl::packHalves>}};

const NamedPass &passNamed(llvm::StringRef name) {
  const NamedPass *pass = std::ranges::find(kNamedPasses, name, &NamedPass::name);
  if (pass != std::end(kNamedPasses))
    return *pass;
  const auto nameOf = [](const NamedPass &each) { return llvm::StringRef(each.name); };
  throw std::invalid_argument(
      "'" + name.str() + "' is no pass that runs by itself; those are " +
      llvm::join(llvm::map_range(llvm::ArrayRef<NamedPass>(kNamedPasses), nameOf), ", "));
}

bool hasJumps(ir::Function &function) {
  bool found = false;
  ir::walk(*function.body, [&](ir::Inst &inst) {
    found |= ir::OpSet{ir::Op::Switch, ir::Op::Break, ir::Op::Continue}.has(inst.op) ||
             (inst.is(ir::Op::Return) && &inst != &function.body->back()) ||
             (inst.is(ir::Op::Loop) && !inst.block(ir::kStep).empty());
  });
  return found;
}

} // namespace

void runPasses(ir::Module &module, llvm::StringRef names, opencl::Target target,
               const ir::OptimizeOptions &options) {
  if (names == "none")
    return;
  for (llvm::StringRef name : llvm::split(names, ',')) {
    const NamedPass &pass = passNamed(name);
    for (ir::Function *function : module.functions)
      if (!pass.takesJumps && function->body && hasJumps(*function))
        ir::lowerJumps(module, *function);
    pass.run(module, options, target);
    if (options.afterPass)
      options.afterPass(pass.name);
    if (options.verify)
      ir::verifyAfter(module, pass.name);
  }
}

} // namespace glslcl::compiler
