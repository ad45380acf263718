// While the device works on one frame, this thread decodes the next and another encodes the last.
#include "render/player.h"

#include "io/files.h"
#include "render/queue.h"
#include "render/sound.h"

#include <filesystem>

namespace glslcl::render {
namespace {

std::optional<Listener> listenerFor(const Host &host, const Graph &graph,
                                    const media::VideoOptions &video) {
  if (std::ranges::none_of(graph.inputs, &effect::Input::sound))
    return std::nullopt;
  if (!video.soundtrack && !(video.clip.hasSound && !video.isJoined)) {
    host.warn("the effect's sound inputs are silent; give them a file with --sound");
    return std::nullopt;
  }
  return Listener(graph, media::videoLibrary("sound").listen(video.soundtrack.value_or(video.clip),
                                                             video.start, Listener::kRate));
}

// A shader may take a table's curves apart from its cube, which keeps all their precision.
bool hasTableWithCurves(const Job &job) {
  return std::ranges::any_of(job.inputs, [](const std::string &path) {
    std::error_code ignored;
    return media::extensionOf(path) == ".cube" && std::filesystem::is_regular_file(path, ignored) &&
           io::readInput(path, 1).find("LUT_1D_SIZE") != std::string::npos;
  });
}

} // namespace

Player::Player(Job job, Hooks hooks)
    : host_(std::make_shared<Host>(Host{std::move(job), std::move(hooks)})) {}

// Each is read once, since it may be a pipe or change during the run, and none may be overwritten.
void Player::watchEffectFiles() {
  auto &read = host_->job.load.files.read;
  if (!read)
    return;
  read = [this, own = read](const std::string &path) {
    const std::lock_guard lock(mutex_);
    if (!effectFiles_.contains(path))
      effectFiles_[path] = own(path);
    guard_.protect(path);
    return effectFiles_[path];
  };
}

void Player::play() {
  Job &job = host_->job;
  watchEffectFiles();
  if (wiring::isWired(job)) {
    pipeline_.emplace(host_, std::nullopt, wiring_.emplace(wiring::wire(job)).graph);
    return playAll({taskOf(*host_, *wiring_, guard_)});
  }
  if (hasTableWithCurves(job))
    job.load.compile.macros.emplace_back("GLSLCL_CURVES", "1");
  const Graph &graph = pipeline_.emplace(host_, std::nullopt).graph();
  std::string effectText;
  for (const auto &[path, text] : effectFiles_)
    effectText += job.resumes ? path + text.value_or("") : "";
  playAll(tasksOf(*host_, graph, guard_, effectText));
}

// One task's failure leaves the others to go on, unless it is the only one.
void Player::playAll(const std::vector<Task> &tasks) {
  const bool isBatch = !tasks.empty() && !tasks[0].name.empty();
  size_t failures = 0, started = 0;
  const auto attempt = [&](const std::string &name, const std::function<void()> &work) {
    try {
      work();
    } catch (const std::runtime_error &error) {
      const auto *ours = dynamic_cast<const Error *>(&error);
      if (!isBatch ||
          (ours && (!ours->diagnostics().empty() || ours->kind() == Error::Kind::NoDevice)))
        throw;
      const std::string message = error.what();
      host_->tell(Severity::Error,
                  message.find(name) == std::string::npos ? name + ": " + message : message);
      ++failures;
    }
  };
  double weight = 0;
  for (const Task &task : tasks)
    weight += task.weight;
  progress_.filesInAll = tasks.size();
  WorkQueue<TimelinePtr> opening;
  std::deque<std::pair<const Task *, Finishing>> finishing;
  const auto finishAllBut = [&](size_t count) {
    for (; finishing.size() > count; finishing.pop_front())
      attempt(finishing[0].first->name, [&] { finish(std::move(finishing[0].second)); });
  };
  for (size_t index = 0; index < tasks.size() && !(wasCutShort_ = wasCutShort_ || isStopped_);
       ++index) {
    for (; started < tasks.size() && !opening.isFull(); ++started)
      opening.start(tasks[started].open,
                    tasks[started].isPicture ? std::launch::async : std::launch::deferred);
    const Task &task = tasks[index];
    share_ = task.weight / weight;
    attempt(task.name, [&] {
      TimelinePtr timeline = [&] {
        const Timing timing(pace_.decoding);
        return opening.takeOldest();
      }();
      finishing.emplace_back(&task, start(task, std::move(timeline)));
    });
    finishAllBut(task.isPicture ? picturesAtOnce() : 0);
    progress_.fraction += share_;
    ++progress_.files;
    showProgress(0);
  }
  finishAllBut(0);
  if (isBatch && progress_.files < tasks.size())
    host_->tell(Severity::Note, "stopped after " + std::to_string(progress_.files) + " of " +
                                    counted(tasks.size(), "file"));
  if (failures > 0)
    refuse(std::to_string(failures) + " of " + counted(tasks.size(), "file") + " failed");
  if (lastClock_ && !wasCutShort_ && host_->hooks.finished)
    host_->hooks.finished(pipeline_.value().executor(), *lastClock_);
}

Player::Finishing Player::start(const Task &task, TimelinePtr timeline) {
  Tick first = timeline->next().value();
  if (std::optional<bool> &runsOnce = host_->job.context.runsOnce; !runsOnce)
    runsOnce = progress_.filesInAll == 1 && (!timeline->hasManyFrames || host_->job.frames == 1U);
  std::vector<SinkPtr> sinks;
  for (const Destination &output : task.outputs)
    sinks.push_back(openSink(*host_, guard_, output, *timeline));
  Finishing result = {std::move(timeline), std::make_shared<Outlet>(std::move(sinks), pace_)};
  {
    const std::lock_guard lock(mutex_);
    std::erase_if(outlets_, [](const std::weak_ptr<Outlet> &it) { return it.expired(); });
    outlets_.push_back(result.outlet);
  }
  try {
    runFrames(task, *result.timeline, std::move(first), *result.outlet);
  } catch (...) {
    result.outlet->fail();
    throw;
  }
  // A soundtrack ends with the picture, but a clip's own sound may outlast it.
  const bool isCut = result.timeline->isCut || result.timeline->video.soundtrack;
  result.outlet->end(wasCutShort_ ? Ending::Interrupted : isCut ? Ending::Cut : Ending::Whole);
  return result;
}

void Player::finish(Finishing task) {
  try {
    task.outlet->wait();
  } catch (...) {
    task.outlet->fail();
    throw;
  }
}

void Player::runFrames(const Task &task, Timeline &timeline, Tick first, Outlet &outlet) {
  const Job &job = host_->job;
  Pipeline &pipeline = pipeline_.value();
  if (!task.clock || task.clock->frame == 0) {
    const std::string path = task.outputs.empty() ? "" : task.outputs[0].path;
    const media::PictureType *type = media::pictureTypeOfName(path);
    const bool isVideo =
        !path.empty() && outputKind(job, task.outputs[0], timeline) == OutputKind::Video;
    pipeline.restart(isVideo, !isVideo && (!type || type->library.empty() ||
                                           type->holds & media::PictureType::kProfile));
  }
  std::optional<Listener> listener = listenerFor(*host_, pipeline.graph(), timeline.video);
  const auto listen = [&](Tick &tick) {
    if (listener)
      listener->fill(tick.inputs, tick.time + timeline.video.start);
  };
  listen(first);
  const auto [wanted, done] = outlet.begin(pipeline.setInputs(first.inputs));
  pipeline.setWanted(wanted);
  pipeline.fix(!task.clock && timeline.video.clip.kind != Clip::Pages);

  // The frames that an earlier run wrote are skipped, unless later ones depend on them.
  const bool replays = remembersFrames(pipeline.graph());
  if (done.frames > 0 || (job.resumes && !job.after.empty()))
    host_->tell(Severity::Note,
                !job.after.empty() ? "with --after, a resumed run works through its "
                                     "earlier frames again, but does not encode them"
                : replays          ? "the effect remembers earlier frames, so the " +
                                std::to_string(done.frames) + " that are done run again unseen"
                          : "going on after frame " + std::to_string(done.frames));
  std::optional<Tick> tick = std::move(first);
  uint64_t number = 0;
  if (done.frames > 0 && !replays && !listener && timeline.skip(done))
    number = done.frames - 1;
  for (; tick && !(wasCutShort_ = wasCutShort_ || isStopped_); ++number) {
    if (number >= done.frames || replays) {
      const effect::Clock &clock = lastClock_.emplace(task.clock.value_or(tick->clock));
      const bool isWanted =
          wanted && number >= done.frames && (outlet.takesEveryFrame() || tick->mayBeLast);
      std::optional<Timing> timing(pace_.effect);
      pipeline.setInputs(tick->inputs);
      if (wiring_)
        wiring_->uniforms.setFrame(pipeline.executor(), clock);
      std::shared_ptr<Transfers> transfers = pipeline.submit(clock, isWanted);
      timing.reset();
      outlet.push(std::move(transfers), tick->time, tick->duration);
      ++frames_;
    }
    showProgress(timeline.fraction);
    const Timing timing(pace_.decoding);
    if ((tick = task.clock ? std::nullopt : timeline.next()))
      listen(*tick);
  }
}

void Player::showProgress(double ofTask) const {
  Progress now = progress_;
  now.frames = frames_;
  now.fraction = std::min(now.fraction + std::min(ofTask, 1.0) * share_, 1.0);
  if (host_->hooks.progress)
    host_->hooks.progress(now);
}

void Player::abandon() {
  wasCutShort_ = true;
  std::vector<std::shared_ptr<Outlet>> open;
  {
    const std::lock_guard lock(mutex_);
    for (const std::weak_ptr<Outlet> &outlet : outlets_)
      open.push_back(outlet.lock());
  }
  for (const std::shared_ptr<Outlet> &outlet : open)
    if (outlet)
      outlet->close(Ending::Interrupted);
}

Outcome Player::outcome() const {
  return {frames_, wasCutShort_, pace_.decoding, pace_.effect, pace_.encoding};
}

} // namespace glslcl::render
