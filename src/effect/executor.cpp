// Plans a graph whenever its inputs or parameters change, and queues its passes for each frame.
#include "effect/errors.h"
#include "effect/graph.h"
#include "effect/pinning.h"
#include "runtime/task.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace glslcl::effect {
namespace {

// Each pass takes a compile, so a hostile or mistaken file could otherwise keep one busy for hours.
Graph withFewEnoughPasses(Graph graph) {
  constexpr size_t kMostPasses = 1024;
  if (graph.passes.size() > kMostPasses)
    throw Error(Error::Kind::Unsupported, "the effect has " + std::to_string(graph.passes.size()) +
                                              " passes, and the limit is " +
                                              std::to_string(kMostPasses));
  return graph;
}

// Drivers allocate late, and some then abort or start to swap.
void requireMemory(const Context &context, const Graph &graph, const Schedule &schedule) {
  const DeviceInfo &device = context.device();
  for (Index resource = 0; resource < schedule.placements.size(); ++resource)
    if (const Index slot = schedule.placements[resource].slot;
        slot != kNone && schedule.slots[slot].shape.bytes() > device.maxAllocationBytes)
      about(
          graph.resources[resource].name, // the runtime refuses it, and says which limit it breaks
          [&] { allocate(context, schedule.slots[slot].shape); });
  double bytes = 0;
  for (const Slot &slot : schedule.slots)
    bytes += double(slot.copies) * double(slot.shape.bytes());
  const auto inMebibytes = [](double count) {
    return std::to_string(std::llround(count / (1 << 20))) + " MiB";
  };
  if (bytes > double(device.memoryBytes))
    throw Error(Error::Kind::OutOfMemory, "the effect needs " + inMebibytes(bytes) +
                                              " of memory at this size, but " + device.name +
                                              " has " + inMebibytes(double(device.memoryBytes)));
}

} // namespace

struct ExecutorImpl {
  ExecutorImpl(const Context &context, Graph given, ExecutorOptions options)
      : context(context), graph(upright(withFewEnoughPasses(std::move(given)))),
        options(std::move(options)), runners(this->context, graph, this->options),
        store(context, graph) {
    request.inputs.resize(graph.inputs.size());
    request.hasTarget.resize(graph.outputs.size());
    followClock(graph, {});
  }

  template <class T>
  void ask(T &field, const T &value) {
    if (field != value)
      sizes.reset();
    field = value;
  }

  // No plan assumes the value of a uniform that follows a parameter.
  void noteChangeOf(Index parameter) {
    hasStaleUniforms = true;
    if (decidesThePlan(graph, parameter))
      sizes.reset();
  }

  // Or what a shader leaves unwritten would show whatever had the memory before. The clear is
  // dropped where the compiler or the runtime finds that a pass writes every texel.
  void clearWhatShadersWrite() {
    for (Index pass = 0; pass < graph.passes.size(); ++pass)
      for (const Use &use : runners.uses[pass])
        if (auto &clear = graph.resources[use.resource].clear;
            use.writes && !clear && runners[pass].program() && !graph.passes[pass].isGlue)
          clear.emplace();
  }

  const Sizes &currentSizes() {
    if (sizes)
      return *sizes;
    runners.compile();
    clearWhatShadersWrite();
    isPlanned = false;
    return sizes.emplace(graph, request, runners.uses);
  }

  std::vector<Index> plannedPasses() const {
    std::vector<Index> passes;
    for (const Step &step : schedule.steps)
      passes.push_back(step.pass);
    return passes;
  }

  void plan() {
    const Sizes &known = currentSizes();
    if (std::exchange(hasStaleUniforms, false) && isPlanned)
      for (const Index pass : plannedPasses())
        runners.inPass(pass, [&] { runners[pass].follow(known); });
    if (isPlanned)
      return;
    std::vector<Step> steps = runners.chooseSteps(known);
    schedule = placeResources(graph, known, request, runners.uses, std::move(steps));
    requireMemory(context, graph, schedule);
    store.follow(schedule);
    if (options.program.optimize)
      pinSensitiveSteps(context, graph, known, runners, schedule.steps);

    const std::vector<Index> passes = plannedPasses();
    for (const Index pass : passes)
      runners.inPass(pass, [&] { runners[pass].bind(known, store, {}); });
    // Once a pass has a kernel, the runtime builds any better one in the background.
    std::vector<Index> fresh = passes;
    std::erase_if(fresh, [&](Index pass) { return !prepared.insert(pass).second; });
    // A long build that began last would leave the other cores idle.
    std::ranges::stable_sort(fresh, std::greater(), [&](Index pass) {
      const std::vector<Source> &sources = runners[pass].pass().sources;
      return sources.empty() ? 0 : sources.back().text.size();
    });
    runtime::runInParallel(context, fresh.size(), [&](size_t job) {
      runners.inPass(fresh[job], [&] { runners[fresh[job]].announce(); });
    });
    runtime::runInParallel(
        context, fresh.size(),
        [&](size_t job) { runners.inPass(fresh[job], [&] { prepare(fresh[job]); }); },
        fresh.empty() ? nullptr : options.onBuild);
    isPlanned = true;
  }

  void prepare(Index pass) {
    runners[pass].prepare();
    for (const Use &use : runners.uses[pass])
      if (use.wantsMipmaps)
        store.prepareMipmaps(use.resource, use.age);
  }

  void launch(Index pass) {
    for (const Use &use : runners.uses[pass])
      if (use.wantsMipmaps)
        store.needMipmaps(use.resource, use.age);
    runners[pass].launch();
    for (const Use &use : runners.uses[pass])
      if (use.writes)
        store.written(use.resource);
  }

  void report(Index pass) const {
    PassEvent event = {pass};
    for (const Use &use : runners.uses[pass])
      if (use.writes)
        event.written.emplace_back(use.resource, store.memory(use.resource));
    options.afterPass(event);
  }

  Index resourceOf(Index output) {
    if (output >= graph.outputs.size())
      refuse("the effect has no output " + std::to_string(output));
    const Index resource = currentSizes().standingFor(graph.outputs[output].resource);
    if (resource == kNone)
      refuse("the pass that writes the output " + inQuotes(graph.outputs[output].name) +
             " is skipped");
    return resource;
  }

  void run(const Clock &clock) {
    if (followClock(graph, clock))
      sizes.reset();
    plan();
    for (Index output = 0; output < graph.outputs.size(); ++output)
      if (const std::optional<Memory> &target = store.targets[output];
          target && MemoryInfo::of(*target) != currentSizes().shape(resourceOf(output)))
        refuse("the memory for the output " + inQuotes(graph.outputs[output].name) +
               " has another size or format than the effect gives");
    store.beginFrame();
    for (const Step &step : schedule.steps) {
      runners.inPass(step.pass, [&] {
        runners[step.pass].bind(currentSizes(), store, clock);
        for (const Index resource : step.starts)
          if (!runners[step.pass].drawsOver(resource, currentSizes()))
            store.start(resource);
        launch(step.pass);
      });
      if (options.afterPass)
        report(step.pass);
    }
    results.clear();
    for (Index output = 0; output < graph.outputs.size(); ++output) {
      const Index resource = resourceOf(output);
      const std::optional<Memory> &target = store.targets[output];
      if (target && schedule.placements[resource].output != output)
        copyMemory(store.memory(resource), *target);
      results.push_back(target.value_or(store.memory(resource)));
    }
  }

  const Context context;
  Graph graph;
  const std::vector<Parameter> defaults = graph.parameters;
  const ExecutorOptions options;
  PassRunners runners;
  Request request;
  SlotMemory store;

  // All of these follow from the request and the parameters.
  std::optional<Sizes> sizes;
  Schedule schedule;
  bool isPlanned = false, hasStaleUniforms = false;

  std::set<Index> prepared; // passes
  std::vector<Memory> results;
};

Executor::Executor(const Context &context, Graph graph, ExecutorOptions options) {
  options.program.clearsShared = true; // or one picture could show through in the next
  impl_ = std::make_shared<ExecutorImpl>(context, std::move(graph), std::move(options));
}

const Context &Executor::context() const { return impl_->context; }
const Graph &Executor::graph() const { return impl_->graph; }
std::vector<Diagnostic> Executor::warnings() const { return impl_->runners.warnings; }
uint64_t Executor::bytesInUse() const { return impl_->store.bytes(); }

void Executor::setInput(Index input, Memory memory) const {
  if (input >= graph().inputs.size())
    refuse("the effect has " + std::to_string(graph().inputs.size()) + " input(s), but got " +
           std::to_string(input + 1));
  impl_->ask(impl_->request.inputs[input], std::optional(MemoryInfo::of(memory)));
  impl_->store.inputs[input] = std::move(memory);
}

void Executor::setParameter(std::string_view name, const std::vector<double> &value) const {
  for (Index index = 0; index < graph().parameters.size(); ++index)
    if (const Parameter &parameter = graph().parameters[index];
        parameter.name == name && (parameter.value != value || parameter.follows))
      impl_->noteChangeOf(index);
  effect::setParameter(impl_->graph, name, value);
}

void Executor::resetParameter(std::string_view name) const {
  for (Index index = 0; index < impl_->defaults.size(); ++index)
    if (impl_->defaults[index].name == name) {
      impl_->graph.parameters[index] = impl_->defaults[index];
      impl_->noteChangeOf(index);
    }
}

void Executor::setOutputSize(uint32_t width, uint32_t height) const {
  if ((width == 0) != (height == 0))
    refuse("an output size needs both a width and a height");
  impl_->ask(impl_->request.outputSize, {width, height});
}

void Executor::setOutputFormat(std::optional<Format> format) const {
  impl_->ask(impl_->request.resultFormat, format);
}

void Executor::setOutput(Index output, std::optional<Memory> memory) const {
  if (output >= graph().outputs.size())
    refuse("the effect has no output " + std::to_string(output));
  std::vector<bool> hasTarget = impl_->request.hasTarget;
  hasTarget[output] = memory.has_value();
  impl_->ask(impl_->request.hasTarget, hasTarget);
  impl_->store.targets[output] = std::move(memory);
}

ImageInfo Executor::outputInfo(Index output) const {
  const Index resource = impl_->resourceOf(output);
  const MemoryInfo &shape = impl_->currentSizes().shape(resource);
  return shape.image.value_or(
      ImageInfo{ImageType::Buffer, "r8", static_cast<uint32_t>(shape.bufferBytes)});
}

std::vector<Index> Executor::skippedPasses() const {
  std::vector<Index> skipped;
  for (Index pass = 0; pass < graph().passes.size(); ++pass)
    if (!impl_->currentSizes().runs(pass))
      skipped.push_back(pass);
  return skipped;
}

std::vector<ConvolutionInfo> Executor::convolutions() const {
  if (!impl_->isPlanned || !impl_->sizes) // choosing the steps builds nothing
    impl_->runners.chooseSteps(impl_->currentSizes());
  return impl_->runners.convolutions;
}

void Executor::prepare() const { impl_->plan(); }
void Executor::run(const Clock &clock) const { impl_->run(clock); }

Memory Executor::output(Index output) const {
  if (output >= impl_->results.size())
    refuse("no frame has made the output " + std::to_string(output));
  return impl_->results[output];
}

Image Executor::apply(const std::vector<Image> &inputs, const Clock &clock) const {
  for (Index input = 0; input < inputs.size(); ++input)
    setInput(input, inputs[input]);
  run(clock);
  const Memory result = output();
  if (!std::holds_alternative<Image>(result))
    refuse("the effect's result is a buffer, not an image");
  return std::get<Image>(result);
}

void Executor::restart() const {
  impl_->store.restart();
  impl_->sizes.reset();
}

void Executor::relaunch() const {
  if (!impl_->sizes || !impl_->isPlanned || impl_->hasStaleUniforms ||
      (impl_->results.empty() && !graph().outputs.empty()))
    refuse("relaunch() must follow run(), with no change in between");
  for (const Index pass : impl_->plannedPasses())
    impl_->launch(pass);
}

std::vector<Diagnostic> Executor::takeReports() const {
  const std::vector<Pass> &passes = impl_->graph.passes;
  const bool namesPasses = std::ranges::count(passes, false, &Pass::isGlue) > 1;
  std::vector<Diagnostic> all;
  for (Index pass = 0; pass < passes.size(); ++pass) {
    const std::optional<Program> &program = impl_->runners[pass].program();
    for (Diagnostic &report : program ? program->takeReports() : std::vector<Diagnostic>()) {
      if (namesPasses && report.severity == Severity::Error) {
        const std::string where = ", in the pass " + inQuotes(passes[pass].name);
        report.message += where;
        report.rendered.insert(report.rendered.find('\n'), where);
      }
      all.push_back(std::move(report));
    }
  }
  return all;
}

std::string Executor::takePrinted() const {
  std::string text;
  for (Index pass = 0; pass < graph().passes.size(); ++pass)
    if (const std::optional<Program> &program = impl_->runners[pass].program())
      text += program->takePrinted();
  return text;
}

bool Executor::settle() const {
  bool isSettled = true;
  for (const Index pass : impl_->plannedPasses())
    if (const std::optional<Program> &program = impl_->runners[pass].program())
      isSettled &= program->settle();
  return isSettled;
}

} // namespace glslcl::effect
