// core.glslcl.Effect: turns its arguments into a job, and gives a renderer the frames.
#include "frames.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <mutex>
#include <set>

namespace glslcl::vapoursynth {
namespace {

using render::Frame;

constexpr const char *kArguments = "clip:vnode;files:data[];scale:float:opt;width:int:opt;"
                                   "height:int:opt;params:data[]:opt:empty;clips:vnode[]:opt:empty;"
                                   "options:data[]:opt:empty;device:data:opt;";

std::vector<std::string> textsIn(const VSMap *map, const char *key) {
  std::vector<std::string> texts(std::max(api().mapNumElements(map, key), 0));
  for (int index = 0; index < std::ssize(texts); ++index)
    texts[index].assign(api().mapGetData(map, key, index, nullptr),
                        api().mapGetDataSize(map, key, index, nullptr));
  return texts;
}

render::Job jobFrom(const VSMap *arguments, const VSVideoInfo &clip) {
  // These two make a generator draw at the clip's size, and a transition last as long as it.
  render::Job job = {.inputs = {"clip"}, .frames = clip.numFrames};
  for (const auto &[key, option] :
       {std::pair{"files", "effect"}, {"params", "param"}, {"device", "device"}})
    for (const std::string &value : textsIn(arguments, key))
      job.set(option, value);
  const auto positive = [&](const char *key) {
    const std::optional<double> value = realIn(arguments, key);
    if (value && !(*value > 0 && std::isfinite(*value)))
      refuse(std::string(key) + " must be a positive number");
    return value.value_or(0);
  };
  job.effects.at(0).scale = positive("scale");
  job.effects.at(0).size = {uint32_t(positive("width")), uint32_t(positive("height"))};
  for (const std::string &text : textsIn(arguments, "options")) {
    const size_t equals = std::min(text.find('='), text.size());
    const std::string name = text.substr(0, equals);
    const std::string value = text.substr(std::min(equals + 1, text.size()));
    if (name == "then")
      job.set(name);
    job.set(name == "then" ? "effect" : name, value);
  }
  return job;
}

// Says each thing once.
render::Hooks loggingTo(VSCore *core) {
  const auto said = std::make_shared<std::pair<std::mutex, std::set<std::string>>>();
  return {.report = [said, core](const Diagnostic &it) {
    const std::string text = "glslcl: " + (it.rendered.empty() ? it.message : it.rendered);
    const std::lock_guard lock(said->first);
    if (said->second.insert(text).second)
      api().logMessage(it.severity == Severity::Note ? mtInformation : mtWarning, text.c_str(),
                       core);
  }};
}

class Filter {
public:
  Filter(std::vector<Node> clips, const render::Job &job, VSCore *core)
      : clips_(std::move(clips)), core_(core), info_(*api().getVideoInfo(clips_[0].get())),
        hooks_(loggingTo(core)), renderer_(job, hooks_) {
    std::vector<Frame> inputs;
    for (const Node &clip : clips_)
      inputs.push_back(fromHost(firstFrameOf(clip)));
    const ImageInfo result = renderer_.describe(inputs).image;
    info_.width = int(result.width);
    info_.height = int(result.height);
    if (info_.width % (1 << info_.format.subSamplingW) ||
        info_.height % (1 << info_.format.subSamplingH))
      refuse("a result of " + std::to_string(info_.width) + 'x' + std::to_string(info_.height) +
             " does not suit the clip's subsampled chroma; choose another width and height");
  }

  static Node nodeOf(std::unique_ptr<Filter> filter) {
    const bool isOrdered = filter->isOrdered_;
    std::vector<VSFilterDependency> sources;
    for (const Node &clip : filter->clips_)
      sources.push_back({clip.get(), isOrdered || !sources.empty() ? rpGeneral : rpStrictSpatial});
    Filter *raw = filter.release();
    return owned(api().createVideoFilter2(
        "Effect", &raw->info_, getFrame,
        [](void *it, VSCore *, const VSAPI *) { delete static_cast<Filter *>(it); },
        isOrdered ? fmUnordered : fmParallel, sources.data(), int(sources.size()), raw,
        raw->core_));
  }

private:
  static const VSFrame *VS_CC getFrame(int number, int reason, void *instance, void **state,
                                       VSFrameContext *request, VSCore *, const VSAPI *) {
    Filter &self = *static_cast<Filter *>(instance);
    HostFrame frame;
    bool hasFailed = reason == arError;
    try {
      if (self.isOrdered_ && !hasFailed)
        frame = self.renderInOrder(number, reason, *reinterpret_cast<int *>(state), request);
      else if (reason == arInitial)
        self.forEachSource(number, number, request, api().requestFrameFilter);
      else if (!hasFailed)
        frame = self.render(number, request);
    } catch (const std::exception &error) {
      api().setFilterError(("glslcl.Effect: " + std::string(error.what())).c_str(), request);
      hasFailed = true;
    }
    if (self.isOrdered_ && (frame || hasFailed))
      self.awaited_.erase(number);
    return frame ? api().addFrameRef(frame.get()) : nullptr;
  }

  // A shorter clip holds its last frame.
  template <class Call>
  void forEachSource(int first, int last, VSFrameContext *request, Call call) const {
    for (int number = first; number <= last; ++number)
      for (const Node &clip : clips_)
        call(std::min(number, api().getVideoInfo(clip.get())->numFrames - 1), clip.get(), request);
  }

  effect::Clock clockOf(int number, const VSFrame *frame) const {
    const VSMap *properties = api().getFramePropertiesRO(frame);
    const double step = info_.fpsNum ? double(info_.fpsDen) / double(info_.fpsNum)
                                     : realIn(properties, "_DurationNum").value_or(1) /
                                           realIn(properties, "_DurationDen").value_or(30);
    const std::optional<double> time = realIn(properties, "_AbsoluteTime");
    return {uint64_t(number), time && !info_.fpsNum ? *time : number * step, step,
            info_.numFrames > 1 ? double(number) / (info_.numFrames - 1) : 0.5};
  }

  // Only the renderer serves one thread at a time. The copies before and after it overlap.
  HostFrame render(int number, VSFrameContext *request) {
    std::vector<HostFrame> sources;
    forEachSource(number, number, request,
                  [&](auto... which) { sources.push_back(owned(api().getFrameFilter(which...))); });
    std::vector<Frame> inputs;
    std::ranges::transform(sources, std::back_inserter(inputs), fromHost);
    std::unique_lock lock(mutex_);
    const Frame result =
        renderer_.render(inputs, clockOf(number, sources[0].get()), inputs[0].info);
    lock.unlock();
    if (int(result.info.image.width) != info_.width ||
        int(result.info.image.height) != info_.height)
      refuse("the result of frame " + std::to_string(number) + " has another size than the first");
    return toHost(result, sources[0], core_);
  }

  // An effect that remembers frames needs all of them from the start. So a request renders those
  // before its own too, a few in each call. `first` is the first that it last asked for.
  HostFrame renderInOrder(int number, int reason, int &first, VSFrameContext *request) {
    constexpr int kBatch = 4;
    awaited_.insert(number);
    if (reason == arAllFramesReady) {
      const int last = std::min(number, first + kBatch - 1);
      while (next_ >= first && next_ <= last) {
        const int current = std::exchange(next_, INT_MAX); // so that a failure starts over
        recent_[current] = render(current, request);
        next_ = current + 1;
      }
      forEachSource(first, last, request, [](int which, VSNode *clip, VSFrameContext *it) {
        api().releaseFrameEarly(clip, which, it);
      });
      VSCoreInfo core;
      api().getCoreInfo(core_, &core);
      std::erase_if(recent_, [&](const auto &entry) {
        return !awaited_.contains(entry.first) &&
               std::abs(next_ - entry.first) > core.numThreads + 2 * kBatch;
      });
    }
    if (const auto found = recent_.find(number); found != recent_.end())
      return found->second;
    if (number < next_) {
      hooks_.report({.severity = Severity::Warning,
                     .message = "the effect remembers earlier frames, so going back renders the "
                                "clip again from its start"});
      renderer_.restart();
      next_ = 0;
    }
    first = next_;
    forEachSource(first, std::min(number, first + kBatch - 1), request, api().requestFrameFilter);
    return nullptr;
  }

  const std::vector<Node> clips_;
  VSCore *const core_;
  VSVideoInfo info_; // of the result
  const render::Hooks hooks_;
  const render::Renderer renderer_;
  const bool isOrdered_ = renderer_.remembersFrames();
  std::mutex mutex_;

  // For frames in order. VapourSynth then calls from one thread at a time.
  int next_ = 0;
  std::set<int> awaited_;
  std::map<int, HostFrame> recent_;
};

void VS_CC createEffect(const VSMap *in, VSMap *out, void *, VSCore *core, const VSAPI *table) {
  hostApi = table;
  try {
    const Node original = owned(api().mapGetNode(in, "clip", 0, nullptr));
    std::vector<Node> clips = {inWorkingFormat(original, core)};
    for (int index = 0; index < api().mapNumElements(in, "clips"); ++index)
      clips.push_back(inWorkingFormat(owned(api().mapGetNode(in, "clips", index, nullptr)), core));
    const render::Job job = jobFrom(in, *api().getVideoInfo(original.get()));
    const Node result = Filter::nodeOf(std::make_unique<Filter>(clips, job, core));
    api().mapSetNode(out, "clip", inFormatOf(original, result, core).get(), maReplace);
  } catch (const std::exception &error) {
    api().mapSetError(out, ("glslcl.Effect: " + std::string(error.what())).c_str());
  }
}

} // namespace
} // namespace glslcl::vapoursynth

// NOLINTNEXTLINE(readability-identifier-naming): VapourSynth looks for this name
VS_EXTERNAL_API(void) VapourSynthPluginInit2(VSPlugin *plugin, const VSPLUGINAPI *table) {
  using namespace glslcl::vapoursynth;
  table->configPlugin("org.glslcl.effect", "glslcl", "Runs GLSL effects on OpenCL",
                      VS_MAKE_VERSION(1, 0), VAPOURSYNTH_API_VERSION, 0, plugin);
  table->registerFunction("Effect", kArguments, "clip:vnode;", createEffect, nullptr, plugin);
}
