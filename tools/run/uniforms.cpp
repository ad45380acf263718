// Checks numbers against a uniform's type, and writes them to the program or to a block.
#include "run/uniforms.h"

#include "common/output.h"
#include "run/text.h"
#include "run/values.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>

namespace glslcl::run {
namespace {

template <class T>
T scalarFrom(double value) {
  using Limits = std::numeric_limits<T>;
  if (Limits::is_integer &&
      !(value == std::floor(value) && value >= Limits::min() && value <= Limits::max())) {
    char text[32];
    std::snprintf(text, sizeof text, "%.12g", value);
    refuse("needs whole numbers from " + std::to_string(Limits::min()) + " to " +
           std::to_string(Limits::max()) + ", got " + text);
  }
  return static_cast<T>(value);
}

// Calls `use` with a span of the C++ type that matches `type`.
template <class Use>
void withScalars(std::span<const double> values, ScalarType type, Use use) {
  auto convert = [&]<class T>(T (*from)(double)) {
    std::vector<T> scalars(values.size());
    std::ranges::transform(values, scalars.begin(), from);
    use(std::span<const T>(scalars));
  };
  switch (type) {
  case ScalarType::Bool:
    return convert(+[](double value) -> uint32_t { return value != 0; });
  case ScalarType::Int64:
    return convert(scalarFrom<int64_t>);
  case ScalarType::Uint64:
    return convert(scalarFrom<uint64_t>);
  case ScalarType::Int8:
  case ScalarType::Int16:
  case ScalarType::Int:
    return convert(scalarFrom<int32_t>);
  case ScalarType::Uint8:
  case ScalarType::Uint16:
  case ScalarType::Uint:
    return convert(scalarFrom<uint32_t>);
  case ScalarType::Half:
  case ScalarType::Float:
    return convert(scalarFrom<float>);
  case ScalarType::Double:
    return use(values);
  }
}

void checkValueCount(const VariableInfo &variable, size_t given) {
  size_t each = variable.columns * variable.rows;
  if (given > 0 && given % each == 0 && given <= each * variable.count)
    return;
  refuse("needs " + counted(each, "value") +
         (variable.isArray ? " for each of up to " + counted(variable.count, "element") : "") +
         ", got " + std::to_string(given) +
         (given > each * variable.count ? " (a fraction takes a point: 0.5)" : ""));
}

// Blank lines and what follows '#' do not count.
std::vector<std::vector<Number>> readRows(const std::string &path, const VariableInfo &variable) {
  std::string file = tools::readText(path, 1 << 30);
  std::string_view rest = file;
  std::vector<std::vector<Number>> rows;
  for (unsigned number = 1; !rest.empty(); ++number) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    about(path + ':' + std::to_string(number), [&] {
      if (std::vector<Number> row = parseNumbers(line.substr(0, line.find('#'))); !row.empty())
        checkValueCount(variable, rows.emplace_back(std::move(row)).size());
    });
  }
  return rows;
}

void writeMember(const VariableInfo &member, std::span<const double> values,
                 std::span<std::byte> block) {
  std::vector<std::byte> packed = packScalars(values, member.scalar);
  size_t size = packed.size() / values.size();
  for (size_t i = 0; i < values.size(); ++i) {
    size_t row = i % member.rows, column = i / member.rows % member.columns;
    if (member.rowMajor && member.columns > 1)
      std::swap(row, column);
    size_t offset = member.offset + i / (member.rows * member.columns) * member.arrayStride +
                    column * member.matrixStride + row * size;
    std::memcpy(&block[offset], &packed[i * size], size);
  }
}

std::string uniformSubject(const VariableInfo &variable, const std::string &name) {
  return "uniform " + variable.type + ' ' + inQuotes(name);
}

} // namespace

std::vector<std::byte> packScalars(std::span<const double> values, ScalarType type) {
  std::vector<std::byte> packed;
  withScalars(values, type, [&](auto scalars) {
    packed.assign(std::as_bytes(scalars).begin(), std::as_bytes(scalars).end());
  });
  return packed;
}

Uniforms::Uniforms(const Context &context, const Job &job, const Pass &pass, const Shader &shader,
                   const std::vector<Uniform> &defaults)
    : job_(job), program_(shader.program()) {
  for (const Uniform &uniform : defaults)
    if (!std::ranges::count(pass.uniforms, uniform.name, &Uniform::name))
      add(uniform, shader);
  for (const Uniform &uniform : pass.uniforms)
    add(uniform, shader);

  for (const Setting &setting : settings_) {
    const ResourceInfo *block = setting.block;
    if (!block || blocks_.contains(block))
      continue;
    if (std::ranges::count(pass.bindings, block->name, &Binding::name))
      refuse(shader.subject(*block) + " takes --buffer or --uniform " + setting.name +
             ", not both");
    Buffer buffer = context.createBuffer(block->minimumSize);
    program_.bind(block->name, buffer);
    blocks_[block] = {buffer, std::vector<std::byte>(block->minimumSize)};
  }
}

void Uniforms::add(const Uniform &uniform, const Shader &shader) {
  Setting setting = {uniform.name, uniform.path, program_.findUniform(uniform.name)};
  for (const ResourceInfo &block : program_.resources())
    if (!setting.variable && block.kind == ResourceKind::UniformBlock &&
        (setting.variable = findMember(block, uniform.name)))
      setting.block = &block;
  if (!setting.variable)
    shader.refuseWithNeeds("--uniform names " + inQuotes(uniform.name) +
                           ", but the shader has no such uniform");
  about(uniformSubject(*setting.variable, uniform.name), [&] {
    if (uniform.path.empty())
      checkValueCount(*setting.variable, setting.rows.emplace_back(uniform.values).size());
    else
      setting.rows = readRows(uniform.path, *setting.variable);
  });
  setting.varies = !uniform.path.empty() || std::ranges::any_of(uniform.values, &Number::kind);
  settings_.push_back(std::move(setting));
}

double Uniforms::valueOf(const Number &number, uint64_t frame) const {
  switch (number.kind) {
  case Number::Literal:
    return number.value;
  case Number::Frame:
    return frame;
  case Number::Time:
    return frame / job_.framesPerSecond;
  case Number::Progress:
    break;
  }
  if (!job_.frames && readsStream(job_))
    refuse("needs --frames, to know its progress through a stream");
  uint64_t frames = job_.frames.value_or(1);
  return frames == 1 ? 0.5 : double(frame) / (frames - 1);
}

void Uniforms::apply(const Setting &setting, uint64_t frame) {
  size_t row = setting.path.empty() ? 0 : frame;
  if (row >= setting.rows.size())
    refuse("needs a line for each frame, but " + inQuotes(setting.path) + " has only " +
           std::to_string(setting.rows.size()));
  std::vector<double> values;
  for (const Number &number : setting.rows[row])
    values.push_back(valueOf(number, frame));
  if (setting.block) {
    Block &block = blocks_.at(setting.block);
    writeMember(*setting.variable, values, block.bytes);
    block.isStale = true;
  } else {
    withScalars(values, setting.variable->scalar,
                [&](auto scalars) { program_.setUniform(setting.name, scalars); });
  }
}

void Uniforms::set(uint64_t frame) {
  for (const Setting &setting : settings_)
    if (frame == 0 || setting.varies)
      about(uniformSubject(*setting.variable, setting.name), [&] { apply(setting, frame); });
  for (auto &[resource, block] : blocks_)
    if (std::exchange(block.isStale, false))
      block.buffer.upload(block.bytes);
}

} // namespace glslcl::run
