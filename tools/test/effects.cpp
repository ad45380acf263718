// The commands that run a whole effect.
#include "runner.h"

namespace glslcl::shader_test {

void ScriptRunner::loadEffect(const ProgramOptions &options) {
  executor_.emplace(context_, effect::load(script_.effect, {.compile = options.compile}),
                    effect::ExecutorOptions{.program = options});
}

const effect::Executor &ScriptRunner::executor() const {
  if (!executor_)
    throw Failure("this needs an [effect] section");
  return *executor_;
}

void ScriptRunner::parameter(Words &words) {
  const std::string name = words.word();
  executor().setParameter(name, words.numbers(SIZE_MAX, ScalarType::Double));
}

// run effect [size W H] [frames N] [time SECONDS] [progress P]
void ScriptRunner::runEffect(Words &words) {
  effect::Clock clock;
  std::optional<double> start;
  uint32_t frames = 1;
  enum Setting : uint8_t { Size, Frames, Time, Progress };
  while (!words.empty())
    switch (words.choice<Setting>(
        {{"size", Size}, {"frames", Frames}, {"time", Time}, {"progress", Progress}})) {
    case Size: {
      const uint32_t width = words.natural();
      executor().setOutputSize(width, words.natural());
      break;
    }
    case Frames:
      frames = words.natural();
      break;
    case Time:
      start = words.number(ScalarType::Double);
      break;
    case Progress:
      clock.progress = words.number(ScalarType::Double);
    }
  if (frames == 0)
    throw Failure("an effect needs at least one frame");

  const std::vector<effect::Input> &inputs = executor().graph().inputs;
  for (unsigned unit = 0; unit < inputs.size(); ++unit)
    if (!textures_[unit].empty() || !inputs[unit].isOptional)
      executor().setInput(unit, textureAt(unit).image);
  for (uint32_t frame = 0; frame < frames; ++frame) {
    clock.frame = nextFrame_++;
    clock.time = start ? *start + frame * clock.timeStep : double(clock.frame) * clock.timeStep;
    executor().run(clock);
  }
  const effect::Memory result = executor().output();
  if (!std::holds_alternative<Image>(result))
    throw Failure("the effect's result is not a picture");
  readTarget_ = std::get<Image>(result);
}

} // namespace glslcl::shader_test
