// Checks uniforms' values and writes them into the parameter blocks.
#include "runtime/program.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace glslcl {

using namespace runtime;

namespace {

struct UniformElement {
  unsigned uniform, first;
};

std::optional<UniformElement> resolveUniform(const ProgramImpl &program, llvm::StringRef name) {
  const auto &indices = program.uniformIndices;
  if (const auto found = indices.find(name); found != indices.end())
    return UniformElement{found->second, 0};
  auto [array, subscript] = name.rsplit('[');
  const auto found = indices.find(array);
  unsigned first = 0;
  if (found == indices.end() || !program.uniforms[found->second].isArray ||
      !subscript.consume_back("]") || subscript.getAsInteger(10, first))
    return std::nullopt;
  return UniformElement{found->second, first};
}

UniformElement requireUniform(const ProgramImpl &program, std::string_view name) {
  if (const std::optional<UniformElement> found = resolveUniform(program, name))
    return *found;
  misuse("the program has no uniform '", name, "'", alternatives(program.uniforms));
}

std::string declaration(const VariableInfo &uniform) {
  return concat("the uniform '", uniform.name, "' (", uniform.type,
                uniform.isArray ? concat("[", uniform.count, "]") : "", ")");
}

void checkValues(const VariableInfo &uniform, unsigned first, ScalarType scalar, size_t count) {
  const auto wanted =
      static_cast<ScalarType>(ir::promoted(static_cast<ir::Scalar>(uniform.scalar)));
  if (wanted != scalar && wanted != ScalarType::Bool)
    misuse(declaration(uniform), " needs ", scalarName(wanted), " values, but got ",
           scalarName(scalar));
  if (first >= uniform.count)
    misuse(declaration(uniform), " has no element ", first);
  const size_t each = uniform.columns * uniform.rows, room = each * (uniform.count - first);
  if (count == 0 || count % each != 0 || count > room)
    misuse(declaration(uniform), " needs ", each, each == 1 ? " value" : " values",
           room > each ? concat(" an element, at most ", room) : "", ", but got ", count);
}

// Calls `write` with the value as a variable of this type holds it. An integer keeps its low bits.
template <class T>
void asStored(T value, ir::Scalar scalar, auto write) {
  if (scalar == ir::Scalar::Bool)
    write(uint32_t{value != 0});
  else if (scalar == ir::Scalar::Half)
    write(ir::encodeHalf(static_cast<double>(value)));
  else if (ir::bytesOf(scalar) == 2)
    write(static_cast<uint16_t>(value));
  else if (ir::bytesOf(scalar) == 1)
    write(static_cast<uint8_t>(value));
  else
    write(value);
}

// Sets the member in every uniform block that has one of this name. Returns whether there was one.
template <class T>
bool writeMembers(ProgramImpl &program, std::string_view name, ScalarType scalar,
                  std::span<const T> values) {
  bool found = false;
  for (size_t block = 0; block < program.resources.size(); ++block) {
    const ResourceInfo &info = program.resources[block];
    const VariableInfo *member =
        info.kind == ResourceInfo::Kind::UniformBlock ? findMember(info, name) : nullptr;
    if (!member)
      continue;
    checkValues(*member, 0, scalar, values.size());
    const std::lock_guard lock(program.mutex);
    ResourceSlot &slot = program.slots[block];
    slot.ownBytesChanged |= slot.ownBytes.empty();
    slot.ownBytes.resize(llvm::alignTo(info.minimumSize, 16));
    const auto write = [&](size_t index, auto value) {
      uint8_t *place = &slot.ownBytes[offsetOfScalar(*member, index)];
      const auto bytes = std::bit_cast<std::array<uint8_t, sizeof value>>(value);
      slot.ownBytesChanged |= !std::equal(bytes.begin(), bytes.end(), place);
      llvm::copy(bytes, place);
    };
    for (size_t index = 0; index < values.size(); ++index)
      asStored(values[index], static_cast<ir::Scalar>(member->scalar),
               [&](auto stored) { write(index, stored); });
    slot.isBound = found = true;
  }
  return found;
}

template <class T>
void writeUniform(ProgramImpl &program, std::string_view name, ScalarType scalar,
                  std::span<const T> values) {
  if (!resolveUniform(program, name) && writeMembers(program, name, scalar, values))
    return;
  const UniformElement target = requireUniform(program, name);
  checkValues(program.uniforms[target.uniform], target.first, scalar, values.size());

  const std::lock_guard lock(program.mutex);
  for (const auto &[stage, member] : program.uniformUses[target.uniform]) {
    const unsigned each = member->columns * member->rows, size = ir::bytesOf(member->scalar);
    for (unsigned index = 0; index < values.size(); ++index) {
      const unsigned element = target.first + index / each;
      if (element >= member->count) // this stage's implicitly sized array is the shorter
        break;
      const uint32_t offset = member->offset + element * member->arrayStride +
                              index % each / member->rows * member->matrixStride +
                              index % member->rows * size;
      asStored(values[index], member->scalar,
               [&, runner = stage](auto stored) { runner->write(offset, stored); });
    }
  }
}

} // namespace

std::string_view runtime::scalarName(ScalarType scalar) {
  static_assert(static_cast<int>(ScalarType::Half) == static_cast<int>(ir::Scalar::Half));
  return ir::info(static_cast<ir::Scalar>(scalar)).name;
}

// Queued launches keep reading the old buffer, so new values need no wait.
void runtime::uploadOwnBlocks(ProgramImpl &program) {
  for (ResourceSlot &slot : program.slots) {
    if (!std::exchange(slot.ownBytesChanged, false) || slot.ownBytes.empty())
      continue;
    writeBuffer(slot.uses, {std::make_shared<Storage>(program.context,
                                                      std::as_bytes(std::span(slot.ownBytes))),
                            0, slot.ownBytes.size()});
  }
}

const VariableInfo *Program::findUniform(std::string_view name) const {
  const std::optional<UniformElement> found = resolveUniform(Access::impl(*this), name);
  return found ? &uniforms()[found->uniform] : nullptr;
}

void Program::setUniform(std::string_view name, std::span<const float> values) const {
  writeUniform(Access::impl(*this), name, ScalarType::Float, values);
}

void Program::setUniform(std::string_view name, std::span<const double> values) const {
  writeUniform(Access::impl(*this), name, ScalarType::Double, values);
}

void Program::setUniform(std::string_view name, std::span<const int32_t> values) const {
  writeUniform(Access::impl(*this), name, ScalarType::Int, values);
}

void Program::setUniform(std::string_view name, std::span<const uint32_t> values) const {
  writeUniform(Access::impl(*this), name, ScalarType::Uint, values);
}

void Program::setUniform(std::string_view name, std::span<const int64_t> values) const {
  writeUniform(Access::impl(*this), name, ScalarType::Int64, values);
}

void Program::setUniform(std::string_view name, std::span<const uint64_t> values) const {
  writeUniform(Access::impl(*this), name, ScalarType::Uint64, values);
}

// Each stage numbers its own functions.
void Program::setSubroutine(std::string_view name, std::string_view function) const {
  ProgramImpl &program = Access::impl(*this);
  const UniformElement target = requireUniform(program, name);
  const VariableInfo &uniform = program.uniforms[target.uniform];
  const std::lock_guard lock(program.mutex);
  bool fits = false;
  for (const auto &[stage, member] : program.uniformUses[target.uniform]) {
    const auto choices = stage->subroutines().find(uniform.name);
    if (choices == stage->subroutines().end() || target.first >= member->count)
      continue;
    const auto choice = choices->second.find(std::string(function));
    if (choice != choices->second.end()) {
      stage->write(member->offset + target.first * member->arrayStride, uint32_t{choice->second});
      fits = true;
    }
  }
  if (!fits)
    misuse("'", name, "' is not a subroutine uniform that can take the function '", function, "'");
}

static void expect(ProgramImpl &program, std::string_view name, Outlook outlook) {
  const std::lock_guard lock(program.mutex);
  bool found = false;
  for (size_t block = 0; block < program.resources.size() && !resolveUniform(program, name);
       ++block) {
    const ResourceInfo &info = program.resources[block];
    const VariableInfo *member =
        info.kind == ResourceInfo::Kind::UniformBlock ? findMember(info, name) : nullptr;
    for (const ResourceUse &use : program.slots[block].uses)
      if (member)
        use.stage->expect(outlook, member->offset, use.index);
    found |= member != nullptr;
  }
  if (!found)
    for (const auto &[stage, member] : program.uniformUses[requireUniform(program, name).uniform])
      stage->expect(outlook, member->offset, std::nullopt);
}

void Program::markVarying(std::string_view name) const {
  expect(Access::impl(*this), name, Outlook::Varying);
}

void Program::markSteady(std::string_view name) const {
  expect(Access::impl(*this), name, Outlook::Steady);
}

} // namespace glslcl
