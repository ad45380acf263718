// Builds a graph of how handles and block pointers flow, and searches it backwards from each use.
#include "opencl/interface/origins.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace glslcl::opencl {

using ir::Op;
using ir::Type;
using ir::Value;

static bool isBlockGlobal(const Value *value) {
  const auto *global = llvm::dyn_cast<ir::Global>(value);
  return global &&
         (global->space == ir::Space::UniformBlock || global->space == ir::Space::StorageBlock);
}

static bool mayLeadToResource(Value *value) {
  const Type *type = value->type();
  if (!type->is(Type::Pointer))
    return type->containsOpaque();
  Value *root = ir::rootOf(value);
  return type->element()->containsOpaque() || isBlockGlobal(root) || llvm::isa<ir::Param>(root);
}

// Whether a use of a handle of type `handle` can be a use of `resource`.
static bool canBe(const Type *handle, const Resource &resource) {
  if (resource.kind == ResourceKind::Texture || resource.kind == ResourceKind::SamplerState)
    return !handle->is(Type::Image);
  return resource.type == handle->name();
}

Operation::Operation(ir::Inst &inst) : op(inst.op), attr(inst.attr), operands(inst.operands()) {
  if (op != Op::Call)
    return;
  if (const auto &intrinsic = llvm::cast<ir::Function>(operands[0])->intrinsic) {
    op = intrinsic->op;
    attr = intrinsic->attr;
    operands = operands.drop_front();
  }
}

ResourceKind kindOfHandle(const Type *type) {
  if (type->is(Type::Image))
    return ResourceKind::Image;
  if (type->is(Type::Sampler))
    return ResourceKind::Sampler;
  return type->is(Type::Texture) ? ResourceKind::Texture : ResourceKind::SamplerState;
}

bool suitsHardware(Op op) {
  return op == Op::ImageSize || op == Op::TextureLevels || op == Op::TextureSample ||
         op == Op::TextureFetch || op == Op::TextureGather;
}

uint32_t resourceCount(const ir::Global &global, const Type *type, PackedLayout &layout) {
  if (!isBlockGlobal(&global))
    return layout.sizeOf(type).handles;
  uint64_t count = 1;
  for (; type->is(Type::Array); type = type->element())
    count = std::min<uint64_t>(count * std::max(type->count(), 1U), UINT32_MAX);
  return count;
}

ir::Values accessPath(Value *pointer) {
  ir::Values path;
  for (; ir::Inst *access = ir::match(pointer, Op::Access); pointer = access->operand(0))
    path.push_back(access->operand(1));
  std::reverse(path.begin(), path.end());
  return path;
}

Origins::Origins(const ir::Module &module) {
  std::vector<ir::Function *> pending;
  if (ir::Function *entry = module.entry())
    pending.push_back(entry);
  while (!pending.empty()) {
    ir::Function *function = pending.back();
    pending.pop_back();
    ir::walk(*function->body, [&](ir::Inst &inst) { record(inst, *function, pending); });
  }
}

void Origins::flow(Value *from, Value *to) {
  if (mayLeadToResource(from))
    sources_[to].push_back(from);
}

void Origins::record(ir::Inst &inst, ir::Function &function, std::vector<ir::Function *> &pending) {
  auto [op, attr, operands] = Operation(inst);
  for (Value *operand : operands) {
    if (!llvm::isa<ir::Global>(operand))
      continue;
    referenced_.insert(operand);
    std::optional<int64_t> index = op == Op::Access ? ir::constantInt(operands[1]) : std::nullopt;
    elements_.insert({operand, index.value_or(kAnyElement)});
  }

  if (op == Op::Call) {
    auto *callee = llvm::cast<ir::Function>(operands[0]);
    if (callee->body && referenced_.insert(callee).second)
      pending.push_back(callee);
    for (auto [argument, param] : llvm::zip(operands.drop_front(), callee->params))
      flow(argument, param);
    flow(callee, &inst);
  } else if (op == Op::Return && !operands.empty()) {
    flow(operands[0], &function);
  } else if (op == Op::Yield && inst.parent()->owner()->is(Op::If)) {
    for (auto [value, result] : llvm::zip(operands, inst.parent()->owner()->nest->results))
      flow(value, result);
  } else if (op == Op::Store && operands[1]->type()->containsOpaque()) {
    flow(operands[1], ir::rootOf(operands[0]));
  } else if (op != Op::Access && inst.type()->containsOpaque()) {
    for (Value *operand : operands)
      flow(operand, &inst);
  } else if (usesHandle(op) ||
             (op >= Op::Load && op <= Op::Atomic && mayLeadToResource(operands[0]))) {
    uses_.push_back(&inst);
  }
}

// Adds the resources that lie within the object that `pointer` points to. That object must be part
// of a uniform or a block.
void Origins::addSelected(Value *pointer, const Interface &interface,
                          std::vector<uint32_t> &found) {
  const auto &global = *llvm::cast<ir::Global>(ir::rootOf(pointer));
  const Type *type = global.valueType();
  std::vector<uint32_t> starts{interface.placementOf(global).resource};
  if (type->withoutArrays()->is(Type::AtomicCounter)) {
    found.push_back(starts[0]);
    return;
  }
  for (Value *index : accessPath(pointer)) {
    if (isBlockGlobal(&global) ? !type->is(Type::Array) : !type->containsOpaque())
      break;
    unsigned first = 0, last = std::max(type->count(), 1U) - 1;
    if (std::optional<int64_t> known = ir::constantInt(index))
      first = last = std::min(uint32_t(*known), last);
    std::vector<uint32_t> next;
    for (uint32_t start : starts)
      for (unsigned i = first; i <= last; ++i)
        next.push_back(start + (type->is(Type::Struct)
                                    ? layout_.offsetOf(type, i).handles
                                    : i * resourceCount(global, type->element(), layout_)));
    starts = std::move(next);
    type = type->element(first);
  }
  for (uint32_t start : starts)
    for (uint32_t i = 0, count = resourceCount(global, type, layout_); i < count; ++i)
      found.push_back(start + i);
}

std::vector<uint32_t> Origins::resourcesOf(Value *value, const Interface &interface) {
  std::vector<uint32_t> found;
  llvm::SmallPtrSet<Value *, 8> seen;
  ir::Values pending{value};
  while (!pending.empty()) {
    Value *next = pending.pop_back_val();
    Value *root = ir::rootOf(next);
    auto *global = llvm::dyn_cast<ir::Global>(root);
    if (global && (global->space == ir::Space::Uniform || isBlockGlobal(global)))
      addSelected(next, interface, found);
    else if (auto sources = sources_.find(root);
             sources != sources_.end() && seen.insert(root).second)
      llvm::append_range(pending, sources->second);
  }
  if (value->type()->isOpaque())
    llvm::erase_if(found,
                   [&](uint32_t i) { return !canBe(value->type(), interface.resources[i]); });
  llvm::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

} // namespace glslcl::opencl
