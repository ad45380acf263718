// Opens the inputs, puts the conversions of video around the effect, and runs the frames.
#include "run/play.h"

#include "run/destination.h"
#include "run/effects.h"
#include "run/interrupt.h"
#include "run/photos.h"
#include "run/pictures.h"
#include "run/progress.h"
#include "run/session.h"
#include "run/text.h"

#include <cmath>

namespace glslcl::run {
namespace {

using effect::Graph;
using effect::Index;

bool isTransition(const Graph &graph) {
  return graph.inputs.size() >= 2 &&
         ((graph.inputs[0].name == "from" && graph.inputs[1].name == "to") ||
          graph.inputs[1].name == "endImage") &&
         std::ranges::count(graph.parameters, "progress", &effect::Parameter::name) > 0;
}

// One run of frames that all have the same size. A lone picture is a run of one frame.
class Player {
public:
  Player(const Job &job, Graph graph, const std::vector<FileList> &inputs,
         const OverwriteGuard &guard)
      : job_(job), graph_(std::move(graph)), inputs_(inputs), guard_(guard), joins_(joins()),
        timeline_(job, openFeeds(), joins_), session_(job) {}

  void run() {
    addPlaneInputs();
    effect::Executor executor = session_.start(graph_);
    bindInputs(executor);
    std::vector<bool> isGiven;
    for (const std::optional<effect::Memory> &memory : memories_)
      isGiven.push_back(memory.has_value());
    session_.explain(executor, isGiven);

    const bool hasFirst = !inputs_.empty() && !inputs_[0].paths.empty();
    const std::unique_ptr<Destination> destination = openDestination(
        {job_, timeline_, guard_, hasFirst ? inputs_[0].paths[0] : graph_.name, metadata_},
        executor);
    // The encoder picks its planes by the result's size, which only an executor can tell.
    if (destination && destination->planes) {
      executor = session_.start(
          effect::emitPlanes(graph_, *destination->planes,
                             !feeds_.empty() && feeds_[0] ? feeds_[0]->planes : std::nullopt));
      for (Index input = 0; input < memories_.size(); ++input)
        if (const std::optional<effect::Memory> &memory = memories_[input])
          executor.setInput(input, *memory);
    }
    executor.prepare();
    runFrames(executor, destination.get());
  }

private:
  const effect::Resource &resourceOf(size_t input) const {
    return graph_.resources[graph_.inputs[input].resource];
  }

  bool moves(size_t input) const {
    const FileList &list = inputs_[input];
    return list.isMany() ||
           (!list.paths.empty() && !resourceOf(input).isBuffer && !isStill(list.paths[0]));
  }

  // With --frames alone, a transition takes that many frames from the start of both inputs.
  bool joins() const {
    return isTransition(graph_) && (moves(0) || moves(1)) && (job_.media.duration || !job_.frames);
  }

  std::vector<Feed *> openFeeds() {
    std::vector<Feed *> feeds(inputs_.size());
    feeds_.resize(inputs_.size());
    for (size_t input = 0; input < inputs_.size(); ++input) {
      if (!moves(input))
        continue;
      const bool isHeard = joins_ ? input < 2 : std::ranges::none_of(feeds, std::identity());
      feeds_[input] = inputs_[input].isMany()
                          ? openSequence(job_, inputs_[input], resourceOf(input))
                          : openClip(job_, inputs_[input].paths[0], resourceOf(input),
                                     isHeard && job_.media.keepsSound && writesVideo(input));
      feeds[input] = feeds_[input].get();
    }
    return feeds;
  }

  bool writesVideo(size_t input) const {
    const FileList &first = inputs_[inputs_[0].paths.empty() ? input : 0];
    return outputKind(job_, NameTemplate(job_.output).fill(first.paths[0])) == OutputKind::Video;
  }

  // An input that a clip's planes feed becomes three inputs.
  void addPlaneInputs() {
    for (size_t input = 0, place = 0; input < feeds_.size(); ++input) {
      places_.push_back(place);
      const std::optional<effect::Planes> planes =
          feeds_[input] ? feeds_[input]->planes : std::nullopt;
      if (planes && input == 0 && hooksPlanes(job_))
        graph_ = loadEffects(job_, planes);
      else if (planes)
        graph_ = effect::feedPlanes(std::move(graph_), place, *planes);
      place += planes ? 3 : 1;
    }
    graph_.outputs.resize(1);
  }

  void bindInputs(const effect::Executor &executor) {
    memories_.resize(graph_.inputs.size());
    for (size_t input = 0; input < inputs_.size(); ++input) {
      Index place = places_[input];
      files::Metadata metadata;
      if (const Feed *feed = feeds_[input].get()) {
        metadata = feed->metadata;
        for (const ImageInfo &info : feed->images) {
          streamed_.emplace_back(place, executor.context().createImage(info));
          executor.setInput(place, memories_[place].emplace(streamed_.back().second));
          ++place;
        }
      } else if (!inputs_[input].paths.empty()) {
        Still still = loadStill(executor.context(), inputs_[input].paths[0], resourceOf(place));
        executor.setInput(place, memories_[place].emplace(still.memory));
        metadata = std::move(still.metadata);
      }
      if (input == 0)
        metadata_ = std::move(metadata);
    }
  }

  void runFrames(const effect::Executor &executor, Destination *destination) {
    constexpr unsigned kFramesInFlight = 3;
    const bool hasMany = timeline_.leader() || job_.frames > 1U;
    const bool takesEveryFrame = destination && destination->takesEveryFrame;
    std::array<files::Moment, kFramesInFlight> moments; // for the thread that writes
    const auto write = [&](uint64_t frame, effect::Stream::Frame outputs) {
      if (takesEveryFrame)
        destination->write(outputs, frame, moments[frame % kFramesInFlight]);
    };
    const effect::Stream stream(executor, streamed_, write,
                                hasMany && (takesEveryFrame || timeline_.leader()) ? kFramesInFlight
                                                                                   : 1);
    if (hasMany && takesEveryFrame)
      catchInterruption();

    uint64_t frames = 0;
    for (ProgressLine progress(job_, "frame"); const auto tick = timeline_.next(); ++frames) {
      effect::Stream::Frame planes = stream.nextInputs();
      for (const std::unique_ptr<Feed> &feed : feeds_)
        if (feed) {
          feed->fill(planes.first(feed->images.size()));
          planes = planes.subspan(feed->images.size());
        }
      moments[frames % kFramesInFlight] = tick->moment;
      const bool mayBeLast = timeline_.leader() || frames + 1 == job_.frames.value_or(1);
      stream.submit(tick->clock, takesEveryFrame || (destination && mayBeLast));
      progress.count(timeline_.fraction());
    }
    const effect::Stream::Frame last = stream.finish();
    if (frames == 0)
      return;
    if (destination && !takesEveryFrame)
      destination->write(last, frames - 1, {});
    if (destination)
      destination->finish();
    session_.finish(executor, frames); // it reads the outputs, which belong to the stream
  }

  const Job &job_;
  Graph graph_;
  const std::vector<FileList> &inputs_;
  const OverwriteGuard &guard_;
  const bool joins_;
  std::vector<std::unique_ptr<Feed>> feeds_; // for each of `inputs_`, or null
  Timeline timeline_;
  Session session_;
  std::vector<Index> places_; // where each of `inputs_` starts among the graph's inputs
  std::vector<std::optional<effect::Memory>> memories_; // for each of the graph's inputs
  std::vector<std::pair<Index, effect::Memory>> streamed_;
  files::Metadata metadata_; // of the first input
};

void checkOutputOptions(const Job &job, OutputKind kind) {
  const MediaOptions &media = job.media;
  if (kind != OutputKind::Video &&
      !(media.codec.empty() && media.codecOptions.empty() && media.pixelFormat.empty()))
    refuse("--codec, --codec-option and --pixel-format need a video as the output");
  if (kind == OutputKind::Video && media.quality)
    refuse("--quality is for JPEG and WebP; a video takes its codec's own, such as --codec-option "
           "crf=18");
}

} // namespace

void play(Job job) {
  for (const Pass &pass : job.passes)
    for (const std::string &path : pass.shaders)
      if (files::encodingOf(path))
        refuse(inQuotes(path) + " is a picture, not an effect; each input needs its own -i, and a "
                                "pattern needs quotes, as in -i '*.jpg'");
  Graph graph = loadEffects(job);
  graph.outputs.resize(1);
  std::vector<FileList> inputs;
  OverwriteGuard guard;
  bool hasClip = false;
  for (const std::string &given : filesOfInputs(job, graph)) {
    const bool isBlock = graph.resources[graph.inputs[inputs.size()].resource].isBuffer;
    const FileList &list = inputs.emplace_back(given.empty() ? FileList() : listFiles(given));
    hasClip |= !given.empty() && !isBlock && !isStill(list.paths[0]);
    for (const std::string &path : list.paths)
      guard.protect(path);
  }
  for (const Pass &pass : job.passes)
    for (const std::string &path : pass.shaders)
      guard.protect(path);

  const auto pattern = std::ranges::find_if(inputs, &FileList::isMany);
  const bool hasPattern = pattern != inputs.end();
  const NameTemplate name(job.output);
  const std::string first = hasPattern                                  ? pattern->paths[0]
                            : inputs.empty() || inputs[0].paths.empty() ? ""
                                                                        : inputs[0].paths[0];
  const OutputKind kind = outputKind(job, name.fill(first));
  checkOutputOptions(job, kind);
  // A sequence may also end in one picture, which then holds its last frame.
  if (hasPattern && !hasClip && kind == OutputKind::Pictures &&
      (pattern->kind == FileList::Photos || name.usesName() || name.usesNumber()))
    return playPhotos(job, std::move(graph), inputs, guard);

  if (job.media.duration && !hasPattern && !hasClip) {
    if (job.frames)
      refuse("give --frames or --duration, not both");
    job.frames = std::max<int64_t>(1, std::llround(*job.media.duration * job.framesPerSecond));
  }
  try {
    Player(job, std::move(graph), inputs, guard).run();
  } catch (const files::Damage &damage) {
    refuse(damage.what() + std::string("; --ignore-damage keeps what can be read"));
  }
}

} // namespace glslcl::run
