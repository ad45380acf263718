#include "single_pass.h"

#include "effect/expression.h"
#include "opencl/interface/fields.h"

#include <glslcl/effect.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

namespace glslcl::driver {
namespace {

using effect::Expression;
using effect::Index;
using effect::kNone;
using effect::Term;

// In OpenCL C, from Term::Floor on. The operands take the places of $ and #.
constexpr std::string_view kOperationTexts[] = {
    "floor($)",   "ceil($)",    "round($)",       "(float)($ == 0)", "($ + #)",
    "($ - #)",    "($ * #)",    "($ / #)",        "fmod($, #)",      "pow($, #)",
    "fmin($, #)", "fmax($, #)", "(float)($ < #)", "(float)($ > #)",  "(float)($ == #)"};
static_assert(std::size(kOperationTexts) == Term::Equal - Term::Floor + 1);

// Conditions and sizes are tried with every picture of this size.
constexpr double kTrialSize[] = {1283, 719, 1};

std::string floatLiteral(double number) {
  if (!std::isfinite(static_cast<float>(number)))
    return std::isnan(number) ? "NAN" : number < 0 ? "-INFINITY" : "INFINITY";
  char buffer[32];
  const std::string digits(buffer,
                           std::to_chars(buffer, std::end(buffer), static_cast<float>(number)).ptr);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string samplerWords(const Sampler &sampler) {
  constexpr const char *kWraps[] = {"clamp", "repeat", "mirror", "border", "mirror-once"};
  return (sampler.magFilter == Filter::Linear ? "linear," : "nearest,") +
         std::string(kWraps[static_cast<size_t>(sampler.wrap[0])]);
}

class PassFinder {
public:
  PassFinder(effect::Graph graph, const CompileOptions &options, double framesPerSecond)
      : graph_(std::move(graph)), given_(options), abi_(options.host.abi),
        step_(1 / framesPerSecond) {
    for (const auto &[name, value] : options.fixed.uniforms)
      effect::setParameter(graph_, name, value);
  }

  SinglePass run() {
    const effect::Pass &pass = choosePass();
    result_ = {pass.sources, pass.options, graph_.warnings};
    CompileOptions &options = result_.options;
    options.fixed = given_.fixed;
    options.fixed.uniforms.clear();
    options.host.imageObjects = true;
    for (const auto &[name, value] : pass.macros) {
      if (!isConstant(value))
        refuse("its code depends on the size of the picture, or on the time");
      options.macros.emplace_back(name, effect::numberText(constantOf(value)));
    }
    program_ = reflect(pass.sources, options);
    if (program_.hasVertexShader)
      refuse("it has a vertex shader, which needs a kernel of its own");
    if (abi_ == Abi::Xfade &&
        !std::ranges::count(graph_.parameters, "progress", &effect::Parameter::name))
      refuse("it is no transition, since it has no 'progress'");
    bindTarget(pass);
    bindInputs(pass);
    for (const effect::Uniform &uniform : pass.uniforms)
      setUniform(uniform);
    return std::move(result_);
  }

private:
  [[noreturn]] void refuse(const std::string &why) const {
    throw std::runtime_error("'" + graph_.name + "' cannot be one kernel for " +
                             (abi_ == Abi::Plain ? "another host: " : "FFmpeg: ") + why +
                             "; glslcl-run can run it");
  }

  bool isInput(Index resource) const {
    return std::ranges::count(graph_.inputs, resource, &effect::Input::resource) != 0;
  }

  // Only a resource that a pass may leave unwritten has a fallback.
  Index standingFor(Index resource) const {
    for (size_t steps = 0;
         resource != kNone && skipped_.contains(resource) && steps < graph_.resources.size();
         ++steps)
      resource = graph_.resources[resource].fallback;
    return resource;
  }

  double leafValue(const Term &term) const {
    if (term.op == Term::Parameter)
      return graph_.parameters[term.index].value[term.component];
    if (term.op == Term::OutputWidth || term.op == Term::OutputHeight)
      return kTrialSize[term.op - Term::OutputWidth];
    if (term.op == Term::IsWritten)
      return !skipped_.contains(term.index);
    if (!effect::asksAboutResource(term))
      return term.op == Term::TimeStep ? step_ : term.op == Term::Progress ? 0.5 : 0;
    const Index resource = standingFor(term.index);
    const unsigned axis = term.op - Term::Width;
    if (resource == kNone)
      return NAN;
    return isInput(resource) ? kTrialSize[axis]
                             : std::floor(valueOf(graph_.resources[resource].size[axis]));
  }

  double valueOf(const Expression &expression) const {
    return effect::evaluate(expression, [&](const Term &term) { return leafValue(term); });
  }

  const effect::Pass &choosePass() {
    std::vector<const effect::Pass *> running;
    for (const effect::Pass &pass : graph_.passes) {
      if (abi_ != Abi::Plain && std::ranges::any_of(pass.condition.terms, [&](const Term &term) {
            return term.op == Term::Parameter && graph_.parameters[term.index].follows;
          }))
        refuse("the time decides whether a pass runs");
      if (const double condition = valueOf(pass.condition);
          condition != 0 && !std::isnan(condition))
        running.push_back(&pass);
      else
        noteSkipped(pass);
    }
    const size_t own = std::ranges::count(running, false, &effect::Pass::isGlue);
    if (own != 1)
      refuse(own == 0 ? "none of its passes runs unless the picture is scaled"
                      : "it has " + std::to_string(own) + " passes");
    target_ = standingFor(graph_.outputs.front().resource);
    // The last pass of mpv's pipeline copies the picture, and only gives it the input's alpha.
    if (running.size() == 2 && running[1]->isGlue && running[1]->name == "output") {
      target_ = standingFor(running[1]->bindings.front().resource);
      running.pop_back();
      graph_.warnings.emplace_back(
          "the result has the alpha that the hook returns, not the input's");
    }
    if (running.size() > 1)
      refuse("it needs another pass, '" +
             (*std::ranges::find(running, true, &effect::Pass::isGlue))->name +
             "', beside its own");
    if (graph_.outputs.size() > 1 || target_ == kNone)
      refuse("it has " + std::to_string(graph_.outputs.size()) + " results");
    if (running[0]->launch != effect::Pass::Invocations ||
        valueOf(effect::widthOf(target_)) != kTrialSize[0] ||
        valueOf(effect::heightOf(target_)) != kTrialSize[1])
      refuse("it chooses the size of its result or of its launch itself");
    return *running[0];
  }

  // Of its bindings, it would have written those that no earlier pass has.
  void noteSkipped(const effect::Pass &pass) {
    for (const effect::Binding &binding : pass.bindings) {
      const auto binds = [&](const effect::Pass &other) {
        return std::ranges::count(other.bindings, binding.resource, &effect::Binding::resource) !=
               0;
      };
      if (binding.resource != kNone && !isInput(binding.resource) &&
          &*std::ranges::find_if(graph_.passes, binds) == &pass)
        skipped_.insert(binding.resource);
    }
  }

  const ResourceInfo *usedResource(const effect::Binding &binding) const {
    const auto found = std::ranges::find_if(program_.resources, [&](const ResourceInfo &info) {
      return info.used && (binding.name.empty() ? info.kind == ResourceInfo::Kind::Output
                                                : info.name == binding.name);
    });
    return found == program_.resources.end() ? nullptr : &*found;
  }

  void bindTarget(const effect::Pass &pass) {
    HostOptions &host = result_.options.host;
    for (const effect::Binding &binding : pass.bindings) {
      const ResourceInfo *info = usedResource(binding);
      const Index resource = standingFor(binding.resource);
      if (info && resource != kNone && graph_.resources[resource].isBuffer)
        refuse("it needs a buffer for '" + info->name + "'");
      if (info && binding.age != 0)
        refuse("'" + info->name + "' reads an earlier frame");
      if (info && resource != kNone && resource != target_ && !isInput(resource))
        refuse("'" + info->name + "' is a picture of its own");
      if (!info || resource != target_)
        continue;
      arguments_[target_] = info->name;
      if (graph_.outputs.front().isBottomUp)
        host.bottomUp.push_back(info->name);
    }
    if (const auto &clear = graph_.resources[target_].clear)
      std::ranges::copy(*clear, host.background.begin());
  }

  // An input that is not read keeps its place, unless no later one is read either.
  void bindInputs(const effect::Pass &pass) {
    HostOptions &host = result_.options.host;
    size_t needed = abi_ == Abi::Xfade ? 2 : 1;
    for (const effect::Input &input : graph_.inputs) {
      std::vector<std::string> &names = host.inputs.emplace_back();
      for (const effect::Binding &binding : pass.bindings) {
        if (standingFor(binding.resource) != input.resource || input.resource == target_)
          continue;
        names.push_back(binding.name);
        if (input.isBottomUp)
          host.bottomUp.push_back(binding.name);
        if (const ResourceInfo *info = usedResource(binding)) {
          needed = std::max(needed, host.inputs.size());
          setSampler(binding, *info);
        }
      }
    }
    host.inputs.resize(std::min(needed, host.inputs.size()));
    for (size_t i = 0; i < host.inputs.size(); ++i)
      if (!host.inputs[i].empty())
        arguments_[graph_.inputs[i].resource] = host.inputs[i].front();
  }

  void setSampler(const effect::Binding &binding, const ResourceInfo &info) {
    const auto &chosen = given_.fixed.samplers;
    if (info.kind != ResourceInfo::Kind::Sampler || chosen.contains("") ||
        chosen.contains(info.name))
      return;
    std::string words = samplerWords(binding.sampler);
    if (binding.sampler.mipFilter != MipFilter::None) {
      result_.warnings.push_back("a frame has no mipmaps, so '" + info.name +
                                 "' is not smoothed where it shrinks; --fix-sampler " + words +
                                 " accepts that");
      words += ",mip-linear";
    }
    result_.options.fixed.samplers[info.name] = words;
  }

  const VariableInfo *findVariable(const std::string &name) const {
    const auto loose = std::ranges::find(program_.uniforms, name, &VariableInfo::name);
    if (loose != program_.uniforms.end())
      return &*loose;
    for (const ResourceInfo &block : program_.resources)
      if (const VariableInfo *member = findMember(block, name);
          member && block.kind == ResourceInfo::Kind::UniformBlock)
        return member;
    return nullptr;
  }

  // With plain arguments, a parameter that the user has not set stays an argument.
  bool isArgument(const effect::Parameter &parameter) const {
    return abi_ == Abi::Plain && !given_.fixed.uniforms.contains(parameter.name) &&
           findVariable(parameter.name);
  }

  // Empty if the term is a constant.
  std::string leafText(const Term &term) const {
    if (term.op == Term::Parameter) {
      const effect::Parameter &parameter = graph_.parameters[term.index];
      if (isArgument(parameter))
        return "(float)p_" + opencl::asIdentifier(parameter.name) +
               (parameter.value.size() > 1 ? ".s" + std::to_string(term.component) : "");
      if (abi_ == Abi::Xfade && parameter.name == "progress" &&
          !given_.fixed.uniforms.contains("progress"))
        return leafText({Term::Progress});
      return parameter.follows ? leafText({*parameter.follows}) : "";
    }
    if (term.op == Term::Progress) // FFmpeg counts it down
      return abi_ == Abi::Xfade ? "(1.0f - progress)" : "";
    if ((term.op == Term::Frame || term.op == Term::Time) && abi_ == Abi::FFmpeg)
      return term.op == Term::Frame ? "(float)index" : "(index / " + floatLiteral(1 / step_) + ')';
    const bool isOutput = term.op == Term::OutputWidth || term.op == Term::OutputHeight;
    const Index resource = isOutput                          ? target_
                           : effect::asksAboutResource(term) ? standingFor(term.index)
                                                             : kNone;
    if (resource == kNone || term.op == Term::Depth || term.op == Term::IsWritten)
      return "";
    const unsigned axis = term.op - (isOutput ? Term::OutputWidth : Term::Width);
    auto argument = arguments_.find(resource);
    if (argument == arguments_.end() && isInput(resource)) // one that is never read
      argument = arguments_.find(target_);
    if (argument != arguments_.end())
      return std::string(axis ? "(float)get_image_height(r_" : "(float)get_image_width(r_") +
             opencl::asIdentifier(argument->second) + ')';
    const Expression &size = graph_.resources[resource].size[axis];
    return resource == target_ || isConstant(size) ? "" : "floor(" + textOf(size) + ')';
  }

  bool isConstant(const Expression &expression) const {
    return std::ranges::all_of(expression.terms,
                               [&](const Term &term) { return leafText(term).empty(); });
  }

  double constantOf(const Expression &expression) const {
    return effect::evaluate(expression, [&](const Term &term) {
      const bool follows = term.op == Term::Parameter && graph_.parameters[term.index].follows;
      return leafValue(follows ? Term{graph_.parameters[term.index].follows.value_or(Term::Time)}
                               : term);
    });
  }

  std::string textOf(const Expression &expression) const {
    std::vector<std::string> stack;
    for (const Term &term : expression.terms) {
      if (term.op < Term::Floor) {
        Expression leaf;
        leaf.terms = {term};
        stack.push_back(isConstant(leaf) ? floatLiteral(constantOf(leaf)) : leafText(term));
        continue;
      }
      std::string text(kOperationTexts[term.op - Term::Floor]);
      if (const size_t second = text.find('#'); second != std::string::npos) {
        text.replace(second, 1, stack.back());
        stack.pop_back();
      }
      stack.back() = text.replace(text.find('$'), 1, stack.back());
    }
    return stack.back();
  }

  void setUniform(const effect::Uniform &uniform) {
    const VariableInfo *variable = findVariable(uniform.name);
    const auto parameter =
        std::ranges::find(graph_.parameters, uniform.name, &effect::Parameter::name);
    if (!variable || (parameter != graph_.parameters.end() && isArgument(*parameter)))
      return;
    const size_t count = size_t{variable->count} * variable->columns * variable->rows;
    if (uniform.values.size() < count ||
        !std::ranges::all_of(uniform.values,
                             [&](const Expression &each) { return isConstant(each); })) {
      for (const Expression &value : uniform.values)
        result_.options.host.computed[uniform.name].push_back(textOf(value));
      return;
    }
    const bool isReal =
        variable->scalar == ScalarType::Float || variable->scalar == ScalarType::Double ||
        variable->scalar == ScalarType::Half || variable->scalar == ScalarType::Bool;
    for (size_t i = 0; i < count; ++i) {
      const double value = constantOf(uniform.values[i]);
      result_.options.fixed.uniforms[uniform.name].push_back(isReal ? value : std::trunc(value));
    }
  }

  effect::Graph graph_;
  const CompileOptions &given_;
  Abi abi_;
  double step_;
  std::set<Index> skipped_;
  Index target_ = kNone;
  ProgramInfo program_;
  std::map<Index, std::string> arguments_; // the resource of the shader that names each picture
  SinglePass result_;
};

} // namespace

SinglePass singlePassOf(effect::Graph graph, const CompileOptions &options,
                        double framesPerSecond) {
  return PassFinder(std::move(graph), options, framesPerSecond).run();
}

} // namespace glslcl::driver
