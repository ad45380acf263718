// The order of the back end's passes.
#include "opencl/pipeline.h"

#include "glsl/ir/limits.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/clone.h"
#include "glsl/ir/passes/passes.h"
#include "glsl/ir/text/text.h"
#include "opencl/interface/draw.h"
#include "opencl/lower/aligned.h"
#include "opencl/lower/parameters.h"
#include "opencl/lower/subgroups.h"
#include "opencl/print/printer.h"
#include "opencl/tune/barriers.h"
#include "opencl/tune/bits.h"
#include "opencl/tune/combine.h"
#include "opencl/tune/extremes.h"
#include "opencl/tune/fast_math.h"
#include "opencl/tune/half_vectors.h"
#include "opencl/tune/known.h"
#include "opencl/tune/launch.h"
#include "opencl/tune/linear.h"
#include "opencl/tune/pin.h"
#include "opencl/tune/precompute.h"
#include "opencl/tune/subgroups.h"
#include "opencl/tune/sums.h"
#include "opencl/tune/tables.h"
#include "opencl/tune/taps.h"

#include <llvm/ADT/StringExtras.h>

namespace glslcl::opencl {

using namespace ir;

namespace {

// Lanes share the taps of an unrolled stencil, until its code outgrows the instruction cache.
constexpr unsigned kUnrollBudget = 1280;
// Such a built-in reads better as its operators than as a call.
constexpr size_t kTinyBuiltinSize = 3;

bool isAlwaysInlined(const Function &callee) {
  auto isReference = [](Param *param) {
    return param->type()->is(Type::Pointer) || param->type()->isOpaque();
  };
  return callee.isBuiltin &&
         (llvm::any_of(callee.params, isReference) ||
          size_t(std::distance(callee.body->begin(), callee.body->end())) <= kTinyBuiltinSize);
}

class Pipeline {
public:
  Pipeline(Module &module, const KernelOptions &options)
      : module_(module), options_(options), kernel_{.name = options.name,
                                                    .interface = describe(module, options.drawing)},
        lowering_{module, kernel_.interface, options_} {
    options_.hasVariants &= options.optimize;
  }

  const std::vector<unsigned> &lowerToLookups() {
    options_.hasVariants ? lowerAndPin() : lowerToHandles();
    if (options_.optimize)
      refineLookups();
    return kernel_.filtered;
  }

  Kernel generate() {
    lowerToLookups();
    const LookupSet pinned = pinnedLookups();
    filterByHardware(pinned);
    lowerHandles(lowering_, pinned);
    done("lowerHandles");
    if (options_.hosted) {
      lowerHosted(lowering_);
      done("lowerHosted");
    }
    module_.functions = calleesFirst(module_);
    // Derivatives and subgroups need lanes. Lanes, like moving a barrier, need optimised code.
    if (options_.optimize || needsLanes() || needsBarriersMoved(module_))
      tune();
    else
      launchLiterally();
    for (unsigned axis = 0; axis < 2 && walksTiles(); ++axis)
      kernel_.launch.invocationsPerItem[axis] =
          tileSideOf(options_.target) / kernel_.launch.localSize[axis];
    if (kernel_.launch.localSize == Launch().localSize)
      removeBarriers(module_);
    kernel_.launch.subgroupSize = subgroupSizeOf(options_, module_.shader.stage);
    kernel_.bytesRead = bytesStillRead(lowering_, kernel_.precomputation);
    Signature signature =
        options_.hosted ? Signature() : chooseSignature(lowering_, kernel_.precomputation);
    for (const KernelParameter &parameter : signature)
      kernel_.arguments.push_back(parameter.argument);
    printKernel(lowering_, signature, kernel_);
    if (!options_.printAfter.empty() && kernel_.passes.empty())
      throw LimitError("no pass named '" + options_.printAfter +
                       "' ran; these did: " + llvm::join(passesRun_, ", "));
    return std::move(kernel_);
  }

  Memories lowerForHost() {
    lowerToHandles();
    optimize();
    lowerHandles(lowering_);
    module_.functions = calleesFirst(module_);
    optimize();
    flattenLocals(module_, *module_.entry());
    clean("flattenLocals");
    return lowering_.memories;
  }

  Reach reach() {
    lowerToHandles();
    refineLookups();
    return findReach(lowering_);
  }

  std::vector<unsigned> sensitiveResources() {
    lowerToHandles();
    optimize();
    return findSensitiveResources(lowering_);
  }

private:
  void show(llvm::StringRef pass) {
    if (options_.printAfter.empty())
      return;
    if (!llvm::is_contained(passesRun_, pass))
      passesRun_.push_back(pass);
    if (options_.printAfter == pass || options_.printAfter == "all")
      kernel_.passes += "// After " + pass.str() + ":\n" + ir::print(module_) + '\n';
  }

  void done(llvm::StringRef pass) {
    show(pass);
    if (options_.verify)
      verifyAfter(module_, pass);
  }

  void clean(llvm::StringRef after) {
    done(after);
    simplify(module_, *module_.entry());
    removeDeadCode(module_, *module_.entry());
    done("simplify");
  }

  bool walksTiles() const { return isTiled(options_, module_.shader.stage); }
  bool knowsDevice() const { return options_.optimize && options_.target != Target::Portable; }
  bool tunesForGpu() const { return options_.optimize && options_.target == Target::Gpu; }

  void optimize() {
    UnrollBudget budget{.indexing = options_.optimize ? kUnrollBudget : 0};
    // Unrolled arithmetic runs faster on a GPU. On a CPU it gains little and builds slowly.
    if (tunesForGpu())
      budget.plain = kUnrollBudget;
    if (options_.unrollsFurther)
      budget = {4 * budget.indexing, 4 * budget.plain};
    ir::optimize(module_, {budget, options_.verify, [&](llvm::StringRef pass) { show(pass); }});
  }

  void lowerToHandles() {
    inlineCalls(module_, isAlwaysInlined);
    if (options_.optimize && findTables(module_))
      done("findTables");
    lowering_.memories = addMemories(module_, kernel_.interface, options_);
    lowerStage(lowering_);
    done("lowerStage");
    lowerVariables(lowering_);
    done("lowerVariables");
    lowerHalves(module_);
    done("lowerHalves");
  }

  // Every variant must pin the same code, so nothing that a float can depend on is known yet.
  void lowerAndPin() {
    const KernelOptions specialized = options_;
    options_.known.words = settingsAmong(options_.known.words, kernel_.interface);
    options_.unrollsFurther = false;
    lowerToHandles();
    optimize();
    pinSensitiveMath(lowering_);
    done("pinSensitiveMath");
    options_ = specialized;
  }

  LookupSet pinnedLookups() const {
    return options_.hasVariants ? findSensitiveLookups(lowering_) : LookupSet();
  }

  // Otherwise a later variant would move to the texture unit, whose weights are coarser.
  void filterByHardware(const LookupSet &pinned) {
    std::vector<unsigned> &objects = options_.known.imageObjects;
    for (const Inst *lookup : pinned) {
      const std::optional<unsigned> texture = resourceOfHandle(lowering_, lookup->operand(0));
      if (!texture || !lookup->is(Op::TextureSample) || isAtOneTexel(*lookup) ||
          !llvm::is_contained(options_.known.possibleObjects, *texture) ||
          llvm::is_contained(objects, *texture) || !blendsTexels(lowering_, *texture))
        continue;
      objects.push_back(*texture);
      lowering_.memories.resources[*texture]->space = Space::ImageObject;
    }
  }

  // Makes handles constants, and unrolls loops of image loads while they are still short.
  void refineLookups() {
    constexpr unsigned kRounds = 3;
    foldKnownWords(lowering_);
    optimize();
    for (unsigned round = 0; round < kRounds && foldKnownWords(lowering_); ++round) {
      done("foldKnownWords");
      optimize();
    }
    if (alignTaps(lowering_, pinnedLookups())) {
      removeDeadCode(module_, *module_.entry());
      done("alignTaps");
    }
    kernel_.filtered = filteredTextures(lowering_);
    compact(module_, *module_.entry());
  }

  // Makes one invocation as cheap as it can be.
  void refineInvocation(Demands demands, Ranges &ranges) {
    Function &entry = *module_.entry();
    bool changed = flattenLocals(module_, entry);
    changed |= !demands.groups && deriveGroupIds(module_, entry);
    if (changed)
      clean("flattenLocals");
    if (convergeBarriers(module_, entry)) {
      scalarize(module_, entry); // a call that it guards may give a vector
      clean("convergeBarriers");
    }
    changed = cancelTerms(module_, entry);
    if (ranges.refine(*entry.body) || changed)
      clean("ranges");
    if (knowsDevice() && !module_.shader.precise) {
      if (widenHalfSums(module_, entry))
        clean("widenHalfSums");
      relaxMath(module_, entry, options_.target);
      clean("relaxMath");
      fuseMultiplyAdds(module_, entry);
      clean("fuseMultiplyAdds");
      if (chainSums(module_, entry, options_.target))
        clean("chainSums");
    }
    if (tunesForGpu())
      markScatteredReads(module_, entry);
    // A CPU's work-item loops over many invocations, and its driver hoists what is uniform.
    if (tunesForGpu() && options_.mayPrecompute && !module_.shader.precise)
      moveWorkToHost();
  }

  void moveWorkToHost() {
    kernel_.precomputation = precompute(lowering_, spareParameterWords(lowering_));
    if (kernel_.precomputation.results.empty())
      return;
    clean("precompute");
    kernel_.remarks.emplace_back("the host does the arithmetic that depends only on uniforms");
  }

  bool needsLanes() const {
    return llvm::any_of(module_.functions, [](Function *function) {
      return function->body->mayHold(kSubgroupOps) || function->body->mayHold({Op::QuadRead});
    });
  }

  // The runtime leaves the extent unknown only for a small launch.
  bool isBrief() const {
    uint64_t invocations = 1;
    for (const unsigned axis : {0, 1, 2})
      invocations *= knownExtent(options_, axis).value_or(1);
    return options_.runsOnce && options_.target == Target::Cpu && !walksTiles() &&
           invocations <= options_.budgets.cpuBriefLaunch &&
           llvm::none_of(module_.functions, [](Function *function) {
             return contains(*function->body, [](Inst &inst) { return inst.is(Op::Loop); });
           });
  }

  void follow(const Plan &plan) {
    kernel_.launch.localSize = plan.group;
    kernel_.launch.takesAnyLocalSize = options_.hosted && !plan.keepsGroups;
    kernel_.launch.invocationsPerItem = {plan.lanes.x * plan.repeat[0],
                                         plan.lanes.y * plan.repeat[1], 1};
    kernel_.alternatives = plan.alternatives;
  }

  void launchLiterally() {
    checkGrowth(module_);
    if (options_.target == Target::Cpu)
      splitVectorCalls(module_);
    Plan plan =
        options_.hosted ? hostedPlan(lowering_, demandsOf(module_)) : literalPlan(module_.shader);
    if (walksTiles())
      plan = {.group = module_.shader.localSize, .keepsGroups = true};
    if (!plan.keepsGroups) { // otherwise the extent is made of whole groups
      deriveGroupIds(module_, *module_.entry());
      guardExtent(lowering_);
    }
    follow(plan);
  }

  void tune() {
    optimize();
    Function &entry = *module_.entry();
    Demands demands = demandsOf(module_);
    demands.groups |= walksTiles();
    Ranges ranges(lowering_, demands.quads);
    refineInvocation(demands, ranges);
    std::vector<AtomicTable> tables;
    if (options_.optimize && !options_.hosted && !demands.order && !demands.groups &&
        !demands.subgroups)
      tables = privatizeAtomics(lowering_, ranges);
    if (!tables.empty()) {
      ranges.refine(*entry.body);
      clean("privatizeAtomics");
    }

    if (options_.hasVariants && hideConstants(lowering_))
      clean("hideConstants");

    kernel_.isBrief = isBrief();
    std::set<std::string> remarks;
    for (const AtomicTable &table : tables)
      remarks.insert("atomics on '" + table.device->name.str() + "' are combined in local memory");
    if (demands.subgroups && !options_.hosted) {
      kernel_.launch = launchSubgroups(lowering_, remarks);
    } else {
      Plan plan = options_.hosted
                      ? hostedPlan(lowering_, demands)
                      : choosePlan(lowering_, demands, !tables.empty(), kernel_.remarks);
      launchBlocks(lowering_, plan, tables, remarks);
      follow(plan);
    }
    module_.functions = calleesFirst(module_);
    llvm::append_range(kernel_.remarks, remarks);
    if (kernel_.launch.localSize == Launch().localSize)
      relaxLocalAtomics(module_, entry);
    clean("lanes");
    if (tunesForGpu() && splitLowBits(module_, entry))
      clean("splitLowBits");
    if (knowsDevice()) {
      if (compareBeforeDecoding(module_, entry))
        clean("compareBeforeDecoding");
      combineAccesses(module_, entry, options_.target);
      clean("combineAccesses");
    }
    if (options_.hasVariants && hidePositions(lowering_))
      clean("hidePositions");
    if (options_.target == Target::Cpu && splitVectorCalls(module_))
      done("splitVectorCalls");
    // A CPU's vectors are its lanes, and on NVIDIA's GPUs each half gets its own instruction.
    if (options_.target != Target::Cpu && !options_.hasWarps && packHalves(module_, entry)) {
      removeDeadCode(module_, entry);
      done("packHalves");
    }
  }

  Module &module_;
  KernelOptions options_;
  Kernel kernel_;
  Lowering lowering_;
  std::vector<llvm::StringRef> passesRun_; // kept only for KernelOptions::printAfter
};

} // namespace

Kernel generateKernel(Module &module, const KernelOptions &options) {
  return Pipeline(module, options).generate();
}

Reach findReach(Module &module, const KernelOptions &options) {
  return Pipeline(module, options).reach();
}

std::vector<unsigned> findSensitiveResources(Module &module, const Drawing &drawing) {
  return Pipeline(module, {.optimize = true, .drawing = drawing}).sensitiveResources();
}

std::vector<unsigned> findFilteredResources(Module &module, const KernelOptions &options) {
  return Pipeline(module, options).lowerToLookups();
}

Memories lowerForHost(Module &module, const Drawing &drawing) {
  KernelOptions options{.drawing = drawing};
  return Pipeline(module, options).lowerForHost();
}

} // namespace glslcl::opencl
