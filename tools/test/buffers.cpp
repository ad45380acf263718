// The commands that set uniforms and fill buffers.
#include "runner.h"

#include <algorithm>
#include <cctype>

namespace glslcl::shader_test {
namespace {

using Kind = ResourceInfo::Kind;

void store(const Buffer &buffer, uint64_t offset, ScalarType type,
           const std::vector<Exact> &values) {
  std::vector<std::byte> bytes;
  for (const Exact value : values)
    appendScalar(bytes, type, value);
  buffer.range(offset, bytes.size()).upload(bytes);
}

template <class T>
void setUniformAs(const Program &program, const std::string &name,
                  const std::vector<Exact> &values) {
  const std::vector<T> typed(values.begin(), values.end());
  program.setUniform(name, std::span(typed));
}

// "a[2]" is element 2 of "a"; "a" is its element 0.
std::optional<unsigned> elementOf(const std::string &name, const std::string &array) {
  if (name == array)
    return 0;
  if (!name.starts_with(array + "[") || name.find(']', array.size()) != name.size() - 1)
    return std::nullopt;
  return Words(name.substr(array.size() + 1)).natural();
}

} // namespace

std::string ScriptRunner::uniformAt(int location) const {
  for (const VariableInfo &uniform : program().uniforms()) {
    const int64_t element = int64_t{location} - uniform.location;
    if (uniform.location >= 0 && element >= 0 && element < uniform.count)
      return uniform.name + (uniform.isArray ? "[" + std::to_string(element) + "]" : "");
  }
  throw Failure("no uniform has location " + std::to_string(location));
}

bool ScriptRunner::setBlockMember(const std::string &name, const ValueType &type,
                                  const std::vector<Exact> &values) {
  for (const ResourceInfo &block : program().resources()) {
    const std::string blockName = block.name.substr(0, block.name.find('['));
    if (block.kind != Kind::UniformBlock ||
        (block.name != blockName && elementOf(block.name, blockName) != blockArrayIndex_))
      continue;
    for (const VariableInfo &member : block.members) {
      std::optional<unsigned> element = elementOf(name, member.name);
      element = element ? element : elementOf(name, blockName + "." + member.name);
      if (!element)
        continue;
      const unsigned size = bytesOf(type.scalar);
      for (unsigned index = 0; index < values.size(); ++index) {
        const unsigned column = index / type.rows, row = index % type.rows;
        const bool byRows = member.rowMajor && member.columns > 1;
        store(uniformBlocks_.at(block.name),
              member.offset + uint64_t{*element} * member.arrayStride +
                  (byRows ? row : column) * member.matrixStride + (byRows ? column : row) * size,
              type.scalar, {values[index]});
      }
      return true;
    }
  }
  return false;
}

void ScriptRunner::uniform(Words &words) {
  const ValueType type = parseValueType(words.word());
  std::string name = words.word();
  if (std::isdigit(static_cast<unsigned char>(name[0])))
    name = uniformAt(static_cast<int>(Words(name).natural()));
  std::vector<Exact> values = words.exacts(type.columns * type.rows, type.scalar);
  values.resize(type.columns * type.rows);

  if (!program().findUniform(name)) {
    if (setBlockMember(name, type, values))
      return;
    for (const std::string &opaque : {name, name + "[0]"})
      if (program().findResource(opaque) && type.scalar == ScalarType::Int && values[0] >= 0) {
        units_[opaque] = static_cast<unsigned>(values[0]);
        return;
      }
  }
  constexpr std::array kSetters = {
      setUniformAs<int32_t>,  setUniformAs<int32_t>,  setUniformAs<uint32_t>, setUniformAs<float>,
      setUniformAs<double>,   setUniformAs<uint32_t>, setUniformAs<uint32_t>, setUniformAs<int64_t>,
      setUniformAs<uint64_t>, setUniformAs<int32_t>,  setUniformAs<int32_t>,  setUniformAs<float>};
  kSetters[static_cast<size_t>(type.scalar)](program(), name, values);
}

void ScriptRunner::subroutineUniform(Words &words) {
  words.word(); // the stage, which the names imply
  const std::string name = words.word();
  program().setSubroutine(name, words.word());
}

void ScriptRunner::blockArrayIndex(Words &words) { blockArrayIndex_ = words.natural(); }

// OpenGL lets a buffer be too short for members that are never touched; the runtime does not.
Buffer ScriptRunner::createBlockBuffer(Kind kind, unsigned binding, uint64_t bytes) {
  if (program_)
    for (const ResourceInfo &resource : program_->resources())
      if (resource.kind == kind && std::max(resource.binding, 0) == static_cast<int>(binding))
        bytes = std::max<uint64_t>(bytes, resource.minimumSize);
  return buffers_[{kind, binding}] = context_.createBuffer(bytes);
}

Buffer &ScriptRunner::blockBuffer(Kind kind, unsigned binding) {
  const auto found = buffers_.find({kind, binding});
  if (found == buffers_.end())
    throw Failure("no buffer has been made for binding " + std::to_string(binding));
  return found->second;
}

void ScriptRunner::storageBuffer(Words &words) {
  const unsigned binding = words.natural();
  if (!words.accept("subdata")) {
    createBlockBuffer(Kind::StorageBlock, binding, words.natural());
    return;
  }
  const ScalarType type = parseValueType(words.word()).scalar;
  const uint32_t offset = words.natural();
  store(blockBuffer(Kind::StorageBlock, binding), offset, type, words.exacts(SIZE_MAX, type));
}

void ScriptRunner::atomicCounters(Words &words) {
  createBlockBuffer(Kind::Counters, 0, uint64_t{4} * words.natural());
}

void ScriptRunner::atomicCounter(Words &words) {
  const bool creates = words.accept("buffer");
  const unsigned binding = words.natural();
  const uint64_t bytes = uint64_t{4} * words.natural();
  if (creates)
    createBlockBuffer(Kind::Counters, binding, bytes);
  else
    store(blockBuffer(Kind::Counters, binding), bytes, ScalarType::Uint,
          {words.number(ScalarType::Uint)});
}

} // namespace glslcl::shader_test
