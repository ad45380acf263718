#include "opencl/tune/known.h"

#include "glsl/ir/views.h"
#include "opencl/lower/parameters.h"
#include "opencl/lower/signature.h"

#include <algorithm>

namespace glslcl::opencl {

using namespace ir;

namespace {

// The range of keys in Specialization::words that stands for this memory's bytes.
BlockCopy promisableBytes(const Lowering &lowering, const BlockCopies &copies,
                          const Value *memory) {
  if (memory == lowering.memories.parameters)
    return {0, uint32_t(lowering.interface.parameters.size())};
  const auto &resources = lowering.memories.resources;
  auto found = std::ranges::find(resources, memory);
  return found == resources.end() ? BlockCopy{} : copies.ofResource[found - resources.begin()];
}

Value *knownSizeOf(const Lowering &lowering, const Inst &query) {
  std::optional<unsigned> index = resourceOfHandle(lowering, query.operand(0));
  if (!index || query.type()->count() != 2 || query.operand(0)->type()->shape().arrayed ||
      (query.operandCount() > 1 && !isZero(query.operand(1))))
    return nullptr;
  uint32_t descriptor = lowering.interface.resources[*index].descriptor;
  std::optional<uint32_t> width =
      knownWord(lowering, descriptor + offsetof(ImageDescriptor, width));
  std::optional<uint32_t> height =
      knownWord(lowering, descriptor + offsetof(ImageDescriptor, height));
  Module &module = lowering.module;
  if (!width || !height)
    return nullptr;
  return module.composite(query.type(),
                          {module.i32(int32_t(*width)), module.i32(int32_t(*height))});
}

bool isPrecomputed(const Lowering &lowering, Inst &read) {
  return RawAccess(read).memory() == lowering.memories.parameters && readsFixedWord(read) &&
         4 * cast<Constant>(RawAccess(read).index())->bits() >=
             lowering.interface.parameters.size();
}

} // namespace

// The read's row is ignored. For a block it is the block's offset in its buffer, and the copy
// starts at that offset.
std::optional<uint32_t> promisableWord(const Lowering &lowering, const BlockCopies &copies,
                                       const Inst &inst) {
  if (!inst.is(Op::Read) || !inst.type()->isScalar() || bytesOf(inst.type()->scalar()) != 4 ||
      constantInt(inst.operand(3)) != 1)
    return std::nullopt;
  std::optional<int64_t> index = constantInt(inst.operand(2));
  BlockCopy bytes = index ? promisableBytes(lowering, copies, inst.operand(0)) : BlockCopy{};
  if (!index || 4 * *index >= bytes.bytes)
    return std::nullopt;
  return bytes.offset + 4 * *index;
}

bool foldKnownWords(const Lowering &lowering) {
  if (lowering.options.known.words.empty())
    return false;
  const BlockCopies copies(lowering.interface);
  bool changed = false;
  walk(lowering.module, OpSet{Op::Read, Op::ImageSize}, [&](Inst &inst) {
    Value *known = inst.is(Op::ImageSize) ? knownSizeOf(lowering, inst) : nullptr;
    if (std::optional<uint32_t> offset = promisableWord(lowering, copies, inst))
      if (std::optional<uint32_t> bits = knownWord(lowering, *offset))
        known = lowering.module.scalarBits(inst.type(), *bits);
    if (known)
      inst.replaceAndRemove(known);
    changed |= known != nullptr;
  });
  return changed;
}

std::map<uint32_t, uint32_t> settingsAmong(std::map<uint32_t, uint32_t> words,
                                           const Interface &interface) {
  const auto drop = [&](uint64_t begin, uint64_t end) {
    words.erase(words.lower_bound(begin), end > UINT32_MAX ? words.end() : words.lower_bound(end));
  };
  drop(0, sizeof(LaunchDescriptor::extent));
  drop(interface.parameters.size(), UINT64_MAX);
  for (const Member &uniform : interface.uniforms)
    drop(uniform.offset & ~3U, uniform.offset + uint64_t{uniform.count - 1} * uniform.arrayStride +
                                   uint64_t{uniform.columns - 1} * uniform.matrixStride +
                                   uint64_t{uniform.rows} * bytesOf(uniform.scalar));
  return words;
}

std::vector<ByteRange> bytesStillRead(const Lowering &lowering,
                                      const Precomputation &precomputation) {
  const BlockCopies copies(lowering.interface);
  std::vector<ByteRange> ranges;
  for (const Precomputation::Step &step : precomputation.steps)
    if (step.kind == Precomputation::Step::Input)
      ranges.push_back({step.operands[0], step.operands[0] + 4});
  walk(lowering.module, OpSet{Op::Read}, [&](Inst &read) {
    if (isPrecomputed(lowering, read))
      return;
    if (std::optional<uint32_t> offset = promisableWord(lowering, copies, read))
      ranges.push_back({*offset, *offset + 4});
    else if (BlockCopy all = promisableBytes(lowering, copies, read.operand(0)); all.bytes)
      ranges.push_back({all.offset, all.offset + all.bytes});
  });
  std::ranges::sort(ranges, {}, [](ByteRange range) { return std::pair(range.begin, range.end); });
  ranges.erase(std::unique(ranges.begin(), ranges.end()), ranges.end());
  return ranges;
}

} // namespace glslcl::opencl
