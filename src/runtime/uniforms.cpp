// Checks uniforms' values and writes them into the parameter blocks.
#include "runtime/program.h"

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
  if (uniform.scalar != scalar && uniform.scalar != ScalarType::Bool)
    misuse(declaration(uniform), " needs ", scalarName(uniform.scalar), " values, but got ",
           scalarName(scalar));
  if (first >= uniform.count)
    misuse(declaration(uniform), " has no element ", first);
  const size_t each = uniform.columns * uniform.rows, room = each * (uniform.count - first);
  if (count == 0 || count % each != 0 || count > room)
    misuse(declaration(uniform), " needs ", each, each == 1 ? " value" : " values",
           room > each ? concat(" an element, at most ", room) : "", ", but got ", count);
}

template <class T>
void writeUniform(ProgramImpl &program, std::string_view name, ScalarType scalar,
                  std::span<const T> values) {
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
      if (member->scalar == ir::Scalar::Bool)
        stage->write(offset, uint32_t{values[index] != 0});
      else
        stage->write(offset, values[index]);
    }
  }
}

} // namespace

std::string_view runtime::scalarName(ScalarType scalar) {
  static constexpr std::string_view kNames[] = {"bool", "int", "uint", "float", "double"};
  return kNames[static_cast<size_t>(scalar)];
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

} // namespace glslcl
