// Files are decoded and encoded on other threads, while this one keeps the device busy.
#include "run/photos.h"

#include "common/command.h"
#include "run/interrupt.h"
#include "run/pictures.h"
#include "run/progress.h"
#include "run/session.h"
#include "run/text.h"

namespace glslcl::run {
namespace {

class PhotoBatch {
public:
  PhotoBatch(const Job &job, effect::Graph graph, const std::vector<FileList> &inputs,
             const OverwriteGuard &guard)
      : job_(job), inputs_(inputs), leader_(*std::ranges::find_if(inputs, &FileList::isMany)),
        isSequence_(leader_.kind == FileList::Sequence), outputs_(outputNames(guard)),
        session_(job), executor_(session_.start(std::move(graph))) {}

  void run() {
    bindLonePictures();
    catchInterruption();
    const size_t count = outputs_.size();
    size_t done = 0;
    {
      ProgressLine progress(job_, "picture");
      for (size_t started = 0; done < count && !interruption(); ++done) {
        for (; started < count && !decoding_.isFull(); ++started)
          decoding_.start([this, started] { return decode(started); });
        attempt([&] { process(done, decoding_.takeOldest()); });
        if (encoding_.isFull())
          attempt([&] { encoding_.takeOldest(); });
        progress.count(double(done + 1) / double(count));
      }
      while (!encoding_.isEmpty())
        attempt([&] { encoding_.takeOldest(); });
    }
    if (done < count)
      std::fprintf(stderr, "glslcl-run: stopped after %zu of %zu pictures\n", done, count);
    if (failures_ > 0)
      refuse(std::to_string(failures_) + " of " + counted(count, "picture") + " failed");
    if (done > 0)
      session_.finish(executor_, done);
  }

private:
  std::vector<std::string> outputNames(const OverwriteGuard &guard) const {
    size_t count = leader_.paths.size();
    for (const FileList &list : inputs_)
      if (list.isMany() && list.paths.size() != count)
        refuse("the patterns are paired in order, but one matches " + counted(count, "picture") +
               " and another " + std::to_string(list.paths.size()));
    if (isSequence_ && job_.frames)
      count = std::min<uint64_t>(count, *job_.frames);
    const NameTemplate pattern(job_.output);
    std::vector<std::string> names;
    std::map<std::string, std::string> sources;
    for (size_t index = 0; index < count; ++index) {
      const std::string &source = leader_.paths[index];
      const std::string &name =
          names.emplace_back(pattern.fill(source, isSequence_ ? leader_.numbers[index] : index));
      guard.check(name);
      if (const auto [other, isNew] = sources.emplace(name, source); !isNew)
        refuse(inQuotes(other->second) + " and " + inQuotes(source) + " would both become " +
               inQuotes(name) + "; -o takes {name}, {ext} and a number such as %04d");
    }
    return names;
  }

  const effect::Resource &resourceOf(size_t input) const {
    return executor_.graph().resources[executor_.graph().inputs[input].resource];
  }

  void bindLonePictures() {
    for (size_t input = 0; input < inputs_.size(); ++input) {
      if (inputs_[input].isMany() || inputs_[input].paths.empty())
        continue;
      const Still still =
          loadStill(executor_.context(), inputs_[input].paths[0], resourceOf(input));
      executor_.setInput(input, still.memory);
      if (input == 0)
        metadata_ = still.metadata;
    }
  }

  using Pictures = std::map<size_t, files::Picture>; // by input

  Pictures decode(size_t index) const {
    Pictures pictures;
    for (size_t input = 0; input < inputs_.size(); ++input)
      if (inputs_[input].isMany())
        pictures.emplace(input, loadPicture(inputs_[input].paths[index], resourceOf(input)));
    return pictures;
  }

  void process(size_t index, const Pictures &pictures) {
    const std::string &output = outputs_[index];
    files::Picture result = about(inQuotes(leader_.paths[index]), [&] {
      for (const auto &[input, picture] : pictures)
        executor_.setInput(input, uploadPicture(executor_.context(), picture, resourceOf(input)));
      chooseResultFormat(executor_, output);
      return render(index);
    });
    result.metadata = pictures.contains(0) ? pictures.at(0).metadata : metadata_;
    makeFolderFor(output);
    encoding_.start([result, output, this] { savePicture(result, output, job_.media.quality); });
  }

  // A sequence is the frames of one film, but each photo starts afresh.
  files::Picture render(size_t index) {
    if (!std::exchange(hasExplained_, true)) {
      std::vector<bool> isGiven;
      isGiven.reserve(inputs_.size());
      for (const FileList &list : inputs_)
        isGiven.push_back(!list.paths.empty());
      session_.explain(executor_, isGiven);
    }
    if (isSequence_) {
      effect::Clock clock = session_.clockAt(index);
      clock.progress = outputs_.size() == 1 ? 0.5 : double(index) / double(outputs_.size() - 1);
      executor_.run(clock);
    } else {
      executor_.restart();
      for (uint64_t frame = 0; frame < job_.frames.value_or(1); ++frame)
        executor_.run(session_.clockAt(frame));
    }
    files::Picture result = emptyResult(executor_);
    std::get<Image>(executor_.output()).download(result.texels());
    return result;
  }

  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const std::runtime_error &error) {
      if (showsProgress(job_))
        eraseProgress();
      tools::printError("glslcl-run", error.what());
      ++failures_;
    }
  }

  const Job &job_;
  const std::vector<FileList> &inputs_;
  const FileList &leader_; // the first pattern, which names the results
  const bool isSequence_;
  const std::vector<std::string> outputs_;
  Session session_;
  const effect::Executor executor_;
  files::Metadata metadata_; // of a first input that is one picture
  bool hasExplained_ = false;
  size_t failures_ = 0;
  JobQueue<Pictures> decoding_;
  JobQueue<void> encoding_;
};

} // namespace

void playPhotos(const Job &job, effect::Graph graph, const std::vector<FileList> &inputs,
                const OverwriteGuard &guard) {
  PhotoBatch(job, std::move(graph), inputs, guard).run();
}

} // namespace glslcl::run
