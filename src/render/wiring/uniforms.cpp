// Checks numbers against a uniform's type, and turns them into a graph's expressions.
#include "render/wiring/uniforms.h"

#include "io/files.h"
#include "render/wiring/values.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>

namespace glslcl::render::wiring {
namespace {

template <class T>
T scalarFrom(double value) {
  using Limits = std::numeric_limits<T>;
  if (Limits::is_integer && !(value == std::floor(value) && value >= double(Limits::min()) &&
                              value < double(Limits::max()) + 1)) {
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

// A comment starts at '#', unless that is a spreadsheet's error value, such as #DIV/0! or #N/A.
std::string_view withoutComment(std::string_view line) {
  const size_t hash = line.find('#');
  if (hash == std::string_view::npos)
    return line;
  const std::string_view word = line.substr(hash, line.find_first_of(",; \t\r", hash) - hash);
  const bool isShouted =
      word.size() > 2 && std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
  if (isShouted && (word.ends_with('!') || word.ends_with('?') || word.starts_with("#N/") ||
                    word == "#NV" || word == "#GETTING_DATA"))
    refuse(inQuotes(word) + " is a spreadsheet's error value, not a number");
  return line.substr(0, hash);
}

// Blank lines and comments do not count.
std::vector<std::vector<Number>> readRows(const std::string &path, const VariableInfo &variable) {
  std::string file = io::readText(path, 1 << 30);
  std::string_view rest = file;
  std::vector<std::vector<Number>> rows;
  for (unsigned number = 1; !rest.empty(); ++number) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    about(path + ':' + std::to_string(number), [&] {
      if (std::vector<Number> row = parseNumbers(withoutComment(line)); !row.empty())
        checkValueCount(variable, rows.emplace_back(std::move(row)).size());
    });
  }
  return rows;
}

// These follow the clock wherever a shader is really used, so no kernel is built for one value.
bool isClockName(std::string_view name) {
  constexpr std::string_view kNames[] = {"progress", "TIME",       "TIMEDELTA", "FRAMEINDEX",
                                         "iTime",    "iTimeDelta", "iFrame",    "iDate"};
  return std::ranges::count(kNames, name) > 0;
}

const VariableInfo &findVariable(const WiredPass &pass, const Shader &shader,
                                 const std::string &name) {
  if (const VariableInfo *uniform = shader.findUniform(name))
    return *uniform;
  for (const ResourceInfo &block : shader.program().resources)
    if (const VariableInfo *member =
            block.kind == ResourceKind::UniformBlock ? findMember(block, name) : nullptr) {
      if (std::ranges::count(pass.bindings, block.name, &Binding::name))
        refuse(shader.subject(block) + " takes --buffer or --uniform " + name + ", not both");
      return *member;
    }
  shader.refuseWithNeeds("--uniform names " + inQuotes(name) +
                         ", but the shader has no such uniform");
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

effect::Expression expressionOf(const Number &number) {
  constexpr effect::Term::Op kClockTerms[] = {effect::Term::Frame, effect::Term::Time,
                                              effect::Term::Progress};
  return number.kind == Number::Literal ? number.value
                                        : effect::Expression::of(kClockTerms[number.kind - 1]);
}

void Uniforms::add(const WiredPass &pass, const Shader &shader, effect::Graph &graph) {
  std::vector<effect::Uniform> &settings = graph.passes.back().uniforms;
  const auto set = [&](effect::Uniform setting) {
    std::erase_if(settings, [&](const effect::Uniform &old) { return old.name == setting.name; });
    settings.push_back(std::move(setting));
  };
  const auto varying = [&](const std::string &name, std::vector<double> value) {
    effect::Uniform setting = {name};
    for (unsigned component = 0; component < value.size(); ++component)
      setting.values.push_back(
          effect::Expression::of(effect::Term::Parameter, graph.parameters.size(), component));
    graph.parameters.push_back({.name = std::to_string(graph.parameters.size()),
                                .value = std::move(value),
                                .isVarying = true});
    return setting;
  };
  const ProgramInfo &program = shader.program();
  for (size_t index = 0; index < program.uniforms.size() && !shader.isDialect(); ++index)
    if (isClockName(program.uniforms[index].name))
      set(varying(program.uniforms[index].name, program.initialValues[index]));

  for (const Uniform &uniform : pass.uniforms) {
    const VariableInfo &variable = findVariable(pass, shader, uniform.name);
    about(uniformSubject(variable, uniform.name), [&] {
      if (!uniform.path.empty()) {
        set(varying(uniform.name, std::vector<double>(size_t{variable.count} * variable.columns *
                                                      variable.rows)));
        files_.push_back(
            {graph.parameters.back(), variable, uniform, readRows(uniform.path, variable)});
        return;
      }
      checkValueCount(variable, uniform.values.size());
      std::vector<double> literals;
      effect::Uniform setting = {uniform.name};
      for (const Number &number : uniform.values) {
        literals.push_back(number.value);
        setting.values.push_back(expressionOf(number));
      }
      packScalars(literals, variable.scalar); // to refuse what the type cannot hold
      const bool isLiteral = std::ranges::none_of(uniform.values, &Number::kind);
      set(isLiteral && isClockName(uniform.name) ? varying(uniform.name, literals) : setting);
    });
  }
}

void Uniforms::setFrame(const effect::Executor &executor, const effect::Clock &clock) {
  for (File &file : files_)
    about(uniformSubject(file.variable, file.uniform.name), [&] {
      if (clock.frame >= file.rows.size())
        refuse("needs a line for each frame, but " + inQuotes(file.uniform.path) + " has only " +
               std::to_string(file.rows.size()));
      std::vector<double> &values = file.parameter.value; // a short row leaves an array's tail
      std::ranges::transform(file.rows[clock.frame], values.begin(), [&](const Number &number) {
        return std::array{number.value, double(clock.frame), clock.time,
                          clock.progress}[number.kind];
      });
      packScalars(values, file.variable.scalar);
      executor.setParameter(file.parameter.name, values);
    });
}

} // namespace glslcl::render::wiring
