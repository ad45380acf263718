// Decides what each frame needs on its way in and on its way out.
#include "render/pipeline.h"

#include "effect/graph.h"
#include "media/picture.h"
#include "render/wiring/extents.h"

#include <cmath>
#include <utility>

namespace glslcl::render {
namespace {

bool hasPixels(const Frame &frame) { return frame.planes[0].data != nullptr; }

bool takesColours(const effect::Resource &input) {
  return !input.isBuffer && (input.type == ImageType::D2 || input.type == ImageType::Rect) &&
         (!input.format || input.format->scalar() == ScalarType::Float);
}

// Only what a conversion depends on, so that other differences cost no new executor.
std::optional<std::pair<Colour, Colour>> conversionBetween(const Colour &from, const Colour &to) {
  if (!looksDifferent(from, to))
    return std::nullopt;
  return std::pair(Colour{from.primaries, from.transfer, 0, from.maxLuma, from.maxCll},
                   Colour{to.primaries, to.transfer});
}

// The mean of the second differences of chroma along a row, as a share of the mean brightness.
double fineColourOf(const Frame &frame) {
  double detail = 0, brightness = 0;
  const ImageInfo &info = frame.info.image;
  std::vector<float> row(size_t{info.width} * 4);
  const auto pitch = size_t(frame.planes[0].pitch);
  for (size_t y = 0; y < info.height; y += 7) {
    info.format.decode(frame.bytes().subspan(y * pitch, pitch), std::span(row));
    for (size_t at = 4; at + 4 < row.size(); at += 4) {
      const auto bend = [&](size_t of) {
        return 2 * row[at + of] - row[at + of - 4] - row[at + of + 4];
      };
      detail += std::abs(bend(0) - bend(1)) + std::abs(bend(2) - bend(1));
      brightness += row[at] + row[at + 1] + row[at + 2];
    }
  }
  return detail / std::max(brightness, 1.0);
}

} // namespace

Pipeline::Pipeline(std::shared_ptr<const Host> host, std::optional<Context> context,
                   std::optional<Graph> wired)
    : host_(std::move(host)), context_(std::move(context)), wired_(std::move(wired)) {
  if (!wired_)
    effects_.emplace(host_->job);
  intakes_.resize(graph().inputs.size());
  pools_.resize(graph().outputs.size());
}

const Context &Pipeline::context() {
  return context_ ? *context_ : context_.emplace(host_->job.context);
}

void Pipeline::restart(bool isForVideo, bool holdsProfile) {
  if (remembersFrames(graph()))
    executors_.restart();
  isForVideo_ = isForVideo;
  holdsProfile_ = holdsProfile;
  isFixed_ = false;
  wanted_.reset();
  transfers_ = nullptr;
  frames_ = 0;
}

void Pipeline::lead(const FrameInfo &first) {
  const FrameInfo old = std::exchange(lead_, first);
  if (!holdsProfile_)
    lead_.colour.profile.clear();
  const auto shapeOf = [](const FrameInfo &it) {
    return std::tuple(it.image.width, it.image.height, it.pixelAspect);
  };
  const bool reshapes = graph().isTransition && (!canvas_ || shapeOf(old) != shapeOf(first));
  if (reshapes)
    canvas_ = effects_.value().canvasFor(context(), first, isForVideo_);
  if (reshapes || old.colour != lead_.colour)
    for (Intake &intake : intakes_)
      intake.given = {};
}

// Does on the host what the device cannot, and leaves the rest in the recipe.
Frame Pipeline::prepared(Index index, Frame frame, Recipe &recipe) const {
  const effect::Input &input = graph().inputs[index];
  const effect::Resource &resource = graph().resources[input.resource];
  if (wired_ || input.sound || resource.isBuffer)
    return frame;
  FrameInfo &info = frame.info;
  // The format of a stand-in says nothing of what the shader needs.
  recipe = {.from = info.planes,
            .format = resource.contents || resource.clear ? std::nullopt : resource.format,
            .type = resource.type};
  if (info.planes && !takesColours(resource))
    refuse("the input " + inQuotes(input.name) +
           " is not a 2D image of colours, so it takes no video");
  if (takesColours(resource)) {
    if (!info.planes && info.colour.profile != lead_.colour.profile)
      frame = media::pictureLibrary().toProfile(frame, lead_.colour.profile);
    recipe.colours = conversionBetween(info.colour, lead_.colour);
    if (recipe.colours && !recipe.format)
      recipe.format = "rgba16";
  }
  if (canvas_ && index < 2 && takesColours(resource)) {
    const double aspect = info.pixelAspect / (effects_.value().hasSize() ? 1 : lead_.pixelAspect);
    if (aspect != 1 || *canvas_ != std::array{info.image.width, info.image.height}) {
      recipe.canvas = canvas_;
      recipe.fit = host_->job.fit == Fit::Default ? Fit::Contain : host_->job.fit;
      recipe.pixelAspect = aspect;
    }
    if (info.alpha == FrameInfo::Straight && lead_.alpha != FrameInfo::Straight)
      recipe.ground = 0;
  }
  if (recipe.from || recipe.colours || recipe.canvas || recipe.ground)
    return frame;

  frame = media::convert(frame, recipe.format.value_or(info.image.format));
  if (ImageInfo &image = frame.info.image; image.type == ImageType::D2) {
    image = wiring::infoFromPicture(resource.type, image.format, image.width, image.height);
    // A volume that is N slices of NxN is a cube, as a colour table is.
    if (resource.type == ImageType::D3 && uint64_t{image.width} * image.width == image.height)
      image.depth = image.height = image.width;
  }
  return frame;
}

void Pipeline::take(Index input, const Frame &frame, bool needsRgb) {
  Intake &intake = intakes_[input];
  if (!hasPixels(frame) || (frame.owner && frame.owner == intake.given.owner &&
                            frame.planes[0].data == intake.given.planes[0].data)) {
    intake.given.info = frame.info;
    return;
  }
  intake.given = {};
  Recipe recipe;
  const Frame ready = prepared(input, frame, recipe);
  const bool isBlock = graph().resources[graph().inputs[input].resource].isBuffer;
  about(wired_ ? graph().inputs[input].name : "the input " + inQuotes(graph().inputs[input].name),
        [&] { intake.planes = intake.uploader.upload(context(), ready, isBlock, *transfers_); });
  intake.memory =
      needsRgb ? intake.converter.convert(context(), recipe, intake.planes)[0] : intake.planes[0];
  intake.given = frame;
}

void Pipeline::chooseExecutor(const Adaptation &adaptation) {
  executor_ = executors_.get(adaptation, [&] {
    return effect::Executor(context(), wired_ ? *wired_ : effects_.value().adapted(adaptation),
                            host_->job.executor);
  });
  if (!wanted_)
    executor().setOutputFormat(std::nullopt);
}

std::vector<FrameInfo> Pipeline::setInputs(const std::vector<Frame> &frames) {
  if (frames.size() > intakes_.size())
    refuse("the effect has " + counted(intakes_.size(), "input") + ", but got " +
           std::to_string(frames.size()));
  if (!transfers_)
    transfers_ = std::make_shared<Transfers>();
  const bool hasFirst =
      !wired_ && !frames.empty() && hasPixels(frames[0]) && !graph().inputs[0].sound;
  if (hasFirst && !isFixed_)
    lead(frames[0].info);

  Adaptation adaptation;
  if (effects_) {
    FrameInfo first = lead_;
    if (hasFirst && !looksDifferent(frames[0].info.colour, lead_.colour))
      first.planes = frames[0].info.planes;
    else
      first.planes.reset();
    if (!hasFirst)
      first.image = {.width = graph().idleSize[0], .height = graph().idleSize[1]};
    adaptation = effects_->adaptationFor(context(), first, isForVideo_);
  }
  chooseExecutor(adaptation);
  Index place = 0;
  for (Index input = 0; input < frames.size(); ++input) {
    const bool takesPlanes = input == 0 && adaptation.planes;
    take(input, frames[input], !takesPlanes || host_->job.compares);
    const Intake &intake = intakes_[input];
    for (size_t plane = 0; plane < (takesPlanes ? 3 : 1); ++plane, ++place)
      if (intake.memory)
        executor().setInput(place, takesPlanes ? intake.planes[plane] : *intake.memory);
  }
  if (!std::exchange(hasStarted_, true))
    explain();

  if (!wired_)
    return {describeResult()};
  std::vector<FrameInfo> results;
  for (Index output = 0; output < graph().outputs.size(); ++output)
    results.push_back({.image = executor().outputInfo(output), .alpha = FrameInfo::Opaque});
  return results;
}

// Names the stand-ins in use, and says if no pass of the author's runs.
void Pipeline::explain() const {
  const Graph &running = executor().graph();
  for (const Diagnostic &diagnostic : executor().warnings())
    if (host_->hooks.report)
      host_->hooks.report(diagnostic);
  for (const std::string &message : running.warnings)
    host_->warn(message);
  if (host_->hooks.started)
    host_->hooks.started(executor());
  for (Index index = 0; index < intakes_.size(); ++index)
    if (const effect::Input &input = graph().inputs[index];
        !intakes_[index].memory && !input.standIn.empty() && !input.sound)
      host_->warn("the input " + inQuotes(input.name) + " shows " + input.standIn +
                  "; give it a picture with -i");
  const auto isOwn = [&](Index pass) { return !running.passes[pass].isGlue; };
  const auto skipped = std::ranges::count_if(executor().skippedPasses(), isOwn);
  bool mayRunLater = false;
  for (Index index = 0; index < running.parameters.size(); ++index)
    mayRunLater |= running.parameters[index].follows && effect::decidesThePlan(running, index);
  if (!host_->job.effects.empty() && !mayRunLater &&
      skipped == std::ranges::count(running.passes, false, &effect::Pass::isGlue))
    host_->warn(skipped == 0
                    ? "no pass of the effect runs on this input, so the picture is only scaled"
                    : "every pass of the effect is skipped by its WHEN condition, so the picture "
                      "is only scaled; an upscaler needs a larger output, as with --scale 2");
}

FrameInfo Pipeline::describeResult() const {
  const Job &job = host_->job;
  const bool followsFirst =
      !intakes_.empty() && intakes_[0].memory && !graph().inputs[0].sound && !canvas_;
  FrameInfo info = followsFirst ? intakes_[0].given.info : lead_;
  const ImageInfo before = info.image;
  info.colour = lead_.colour;
  info.image = executor().outputInfo();
  const ImageInfo &after = info.image;
  if (canvas_ || before.width != after.width || before.height != after.height) {
    if (info.fields && !canvas_)
      host_->warn("the input is interlaced, and its two fields are scaled as one picture");
    info.fields = FrameInfo::Progressive;
  }
  // --size keeps the shape in which an anamorphic clip is shown.
  if (effects_.value().hasSize() && info.pixelAspect != 1) {
    const double kept =
        info.pixelAspect * before.width / before.height * after.height / after.width;
    info.pixelAspect = canvas_ || job.fit != Fit::Default || std::abs(kept - 1) < 0.01 ? 1 : kept;
  }
  if (info.planes)
    info.planes->isInterlaced = info.fields && info.planes->subsampling[1] == 2;
  info.image.width *= 1 + job.compares;
  return info;
}

// A result that declares no format gets as many bits as its file can use.
void Pipeline::chooseResultFormat() const {
  const FrameInfo &wanted = wanted_.value();
  const bool isUnclamped = wanted.planes && executor().graph().outputs[0].isUnclamped;
  const Format own = executor().outputInfo().format, best = wanted.image.format;
  if (isUnclamped)
    executor().setOutputFormat("rgba16f");
  else if (own.isNormalized() && (best.bits(0) > own.bits(0) || !best.isNormalized()))
    executor().setOutputFormat(best);
}

void Pipeline::download(const FrameInfo &info, const std::vector<effect::Memory> &planes,
                        size_t output) {
  const Frame &frame = transfers_->results.emplace_back(pools_[output].take(context(), info));
  for (size_t plane = 0; plane < planes.size(); ++plane)
    transfers_->events.push_back(
        std::visit([&](const auto &memory) { return memory.downloadAsync(frame.bytes(plane)); },
                   planes[plane]));
}

void Pipeline::convertAndDownload() {
  FrameInfo info = describeResult();
  const FrameInfo wanted = wanted_.value_or(info);
  Recipe recipe = {.compares = host_->job.compares,
                   .colours = conversionBetween(info.colour, wanted.colour),
                   .format = info.image.format,
                   .to = wanted.planes};
  if (info.alpha == FrameInfo::Straight && !wanted.alpha)
    recipe.ground = isForVideo_ ? 0 : 1;
  std::vector<effect::Memory> inputs;
  if (recipe.to) {
    recipe.to->isInterlaced = info.fields && recipe.to->subsampling[1] == 2;
    recipe.isUnclamped = executor().graph().outputs[0].isUnclamped && !recipe.colours;
    recipe.keepsSamples = !intakes_.empty() && intakes_[0].given.info.planes == recipe.to;
  }
  if (recipe.keepsSamples)
    inputs.assign(intakes_[0].planes.begin(), intakes_[0].planes.begin() + 3);
  inputs.push_back(executor().output());
  if (recipe.compares) {
    if (intakes_.empty() || !intakes_[0].memory || graph().inputs[0].sound)
      refuse("--compare needs an input to compare with");
    inputs.push_back(intakes_[0].memory.value());
  }
  info.planes = recipe.to;
  info.colour = wanted.colour;
  info.alpha = wanted.alpha ? std::max(info.alpha, FrameInfo::Opaque) : FrameInfo::NoAlpha;
  info.isGrey = recipe.to ? wanted.isGrey : info.isGrey;
  download(info, outputConverter_.convert(context(), recipe, inputs), 0);
}

// A clip may start in black, so a few later frames are looked at too.
void Pipeline::warnOfFineColour() const {
  constexpr double kMaskDetail = 0.1;
  if (!(frames_ == 0 || frames_ == 30 || frames_ == 300) || !wanted_ || !wanted_->planes ||
      wanted_->planes->subsampling[0] == 1 || !host_->job.pixelFormat.empty() ||
      !effects_.value().has(effect::Dialect::Libretro))
    return;
  const Image result = std::get<Image>(executor().output());
  const Frame frame({.image = result.info()});
  result.download(frame.bytes());
  if (fineColourOf(frame) > kMaskDetail)
    host_->warn("the result has colours as fine as a pixel, such as a CRT's mask, which 4:2:0 "
                "video wipes out; --pixel-format yuv444p keeps them");
}

std::shared_ptr<Transfers> Pipeline::submit(const effect::Clock &clock, bool isWanted) {
  if (wanted_ && !wired_)
    chooseResultFormat();
  executor().run(clock);
  if (isWanted && !wired_) {
    convertAndDownload();
    warnOfFineColour();
  }
  for (Index output = 0; isWanted && wired_ && output < graph().outputs.size(); ++output)
    download({.image = executor().outputInfo(output), .alpha = FrameInfo::Opaque},
             {executor().output(output)}, output);
  context().flush();
  ++frames_;
  return std::exchange(transfers_, nullptr);
}

Renderer::Renderer(Job job, Hooks hooks, std::optional<Context> context)
    : pipeline_(std::make_shared<Pipeline>(
          std::make_shared<Host>(Host{std::move(job), std::move(hooks)}), std::move(context))) {}

const Graph &Renderer::graph() const { return pipeline_->graph(); }
bool Renderer::remembersFrames() const { return render::remembersFrames(graph()); }
void Renderer::restart() const { pipeline_->restart(false, true); }

FrameInfo Renderer::describe(const std::vector<Frame> &inputs) const {
  FrameInfo result = pipeline_->setInputs(inputs)[0];
  pipeline_->executor().context().finish(); // the host may free its frames
  return result;
}

Frame Renderer::render(const std::vector<Frame> &inputs, const effect::Clock &clock,
                       const std::optional<FrameInfo> &wanted) const {
  const FrameInfo own = pipeline_->setInputs(inputs)[0];
  pipeline_->setWanted(wanted.value_or(own));
  const std::shared_ptr<Transfers> transfers = pipeline_->submit(clock, true);
  transfers->wait();
  const Frame &result = transfers->results[0];
  return wanted && !wanted->planes ? media::convert(result, wanted->image.format) : result;
}

Graph load(const Job &job) { return Effects(job).graph(); }

} // namespace glslcl::render
