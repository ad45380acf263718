// Matches -i to the effect's inputs, and tells a batch from a film and from a slideshow.
#include "render/tasks.h"

#include "render/effects.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace glslcl::render {
namespace {

// It changes with anything that could change a frame or the file around it.
std::string fingerprintOf(const Job &job, const std::string &effectText,
                          const std::vector<FileList> &inputs) {
  std::ostringstream text;
  text.precision(17);
  const auto add = [&](const auto &...values) { ((text << values << '\n'), ...); };
  const auto addPairs = [&](const auto &...lists) {
    const auto addList = [&](const auto &list) {
      for (const auto &[name, value] : list)
        add(name, value);
      add("");
    };
    (addList(lists), ...);
  };
  const auto addFile = [&](const std::string &path) {
    std::error_code ignored;
    add(path, std::filesystem::file_size(path, ignored),
        std::filesystem::last_write_time(path, ignored).time_since_epoch().count());
  };
  for (const Effect &it : job.effects) {
    const std::array<uint32_t, 3> groups = it.groups.value_or(std::array{0U, 0U, 0U});
    add(it.scale, it.size[0], it.size[1], groups[0], groups[1], groups[2], int(it.dialect));
    addPairs(it.parameters, it.macros, it.constants, it.tabs, it.channels, it.wires);
    for (const auto &[name, mode] : it.samplers)
      add(name, int(mode.minFilter), int(mode.mipFilter), int(mode.wrap[0]), int(mode.wrap[1]));
  }
  add(effectText, job.frames.value_or(0), job.duration.value_or(0), job.hold.value_or(-1),
      job.start, job.rate, int(job.fit), int(job.deinterlace), job.before, job.after, job.container,
      job.codec, job.pixelFormat, job.quality, job.compares, job.keepsSound, int(job.load.scaler),
      version());
  addPairs(job.codecOptions, job.load.compile.macros);
  addFile(job.sound);
  for (const FileList &list : inputs)
    for (const FileList::File &file : list.files)
      addFile(file.path);
  return std::to_string(llvm::xxHash64(text.str()));
}

bool isPictureFile(const FileList::File &file) { return !isClipName(file.path); }

class Planner {
public:
  Planner(const Host &host, const Graph &graph, OverwriteGuard &guard, std::string effectText)
      : host_(host), job_(host.job), graph_(graph), guard_(guard),
        effectText_(std::move(effectText)), name_(job_.output), inputs_(graph.inputs.size()) {}

  std::vector<Task> plan() {
    assignInputs();
    if (!job_.sound.empty()) {
      guard_.protect(job_.sound);
      soundtrack_ = media::videoLibrary("--sound").openSound(job_.sound);
    }
    const auto pattern = std::ranges::find_if(inputs_, &FileList::isMany);
    const FileList *first = !slides_.empty()           ? &slides_[0]
                            : pattern != inputs_.end() ? &*pattern
                            : inputs_.empty()          ? nullptr
                                                       : &inputs_[0];
    const FileList::File source =
        first && !first->files.empty() ? first->files[0] : FileList::File{graph_.name};
    const OutputKind kind = outputKind(job_, name_.fill(source));
    if (kind != OutputKind::Video && !name_.usesExtension() &&
        media::extensionOf(job_.output) != ".gif" &&
        !(job_.codec.empty() && job_.codecOptions.empty() && job_.pixelFormat.empty()))
      refuse("--codec, --codec-option and --pixel-format need a video as the output");
    if (slides_.empty() && pattern != inputs_.end() && isBatch(*pattern, kind))
      return batch(*pattern, kind);
    for (FileList &list : inputs_)
      keepOneKind(list, true);
    nameSkipped();
    return {taskFor(inputs_, source, std::nullopt)};
  }

private:
  FileList listed(const std::string &given) {
    FileList list = listFiles(given, name_.folder());
    for (const FileList::File &file : list.files)
      guard_.protect(file.path);
    skipped_.insert(skipped_.end(), list.skipped.begin(), list.skipped.end());
    return list;
  }

  void assignInputs() {
    std::vector<FileList> unnamed;
    for (const std::string &given : job_.inputs) {
      const size_t equals = given.find('=');
      const auto named =
          std::ranges::find(graph_.inputs, given.substr(0, equals), &effect::Input::name);
      if (equals != std::string::npos && named != graph_.inputs.end())
        inputs_[named - graph_.inputs.begin()] = listed(given.substr(equals + 1));
      else
        unnamed.push_back(listed(given));
    }
    std::vector<Index> free;
    std::vector<std::string> names;
    for (Index input = 0; input < inputs_.size(); ++input) {
      if (graph_.inputs[input].sound || graph_.inputs[input].name == kCurvesInput)
        continue;
      names.push_back(graph_.inputs[input].name);
      if (inputs_[input].files.empty())
        free.push_back(input);
    }
    if (graph_.isTransition &&
        (job_.hold || unnamed.size() > free.size() ||
         (job_.inputs.size() == 1 && unnamed.size() == 1 && unnamed[0].isMany())))
      return makeSlides(unnamed);
    if (job_.hold)
      refuse("--hold needs a transition");
    if (unnamed.size() > free.size())
      refuse("the effect has " + counted(names.size(), "input") + " (" + io::listed(names) +
             "), so nothing takes " + inQuotes(unnamed[free.size()].files[0].path));
    for (size_t index = 0; index < free.size(); ++index)
      if (index < unnamed.size())
        inputs_[free[index]] = unnamed[index];
      else if (const effect::Input &input = graph_.inputs[free[index]]; !input.isOptional)
        refuse("the effect needs a file for its input " + inQuotes(input.name) + "; give each of " +
               io::listed(names) + " with -i");
    for (Index input = 1; input < inputs_.size(); ++input)
      if (graph_.inputs[input].name == kCurvesInput)
        inputs_[input] = inputs_[input - 1]; // it comes straight after its cube
  }

  void makeSlides(std::vector<FileList> lists) {
    lists.insert(lists.begin(), inputs_.begin(), inputs_.begin() + 2);
    for (const FileList &list : lists)
      if (list.kind == FileList::Sequence)
        slides_.push_back(list);
      else
        for (const FileList::File &file : list.files)
          slides_.push_back({FileList::One, {file}});
    if (slides_.size() < 2)
      refuse("a transition needs at least two pictures or clips");
  }

  // A sequence may also end in one picture, which then holds its last frame.
  bool isBatch(const FileList &pattern, OutputKind kind) const {
    if (pattern.kind == FileList::Matches &&
        (name_.usesName() || !std::ranges::any_of(pattern.files, isPictureFile)))
      return kind != OutputKind::None;
    return kind == OutputKind::Pictures &&
           (pattern.kind == FileList::Matches || name_.usesName() || name_.usesNumber()) &&
           std::ranges::none_of(inputs_, [](const FileList &list) {
             return !list.isMany() && !std::ranges::all_of(list.files, isPictureFile);
           });
  }

  // A folder of photos may hold a few clips, and a season its cover.
  void keepOneKind(FileList &list, bool keepsPictures) {
    const auto isOther = [&](const FileList::File &file) {
      return isPictureFile(file) != keepsPictures;
    };
    if (std::ranges::all_of(list.files, isOther))
      return;
    for (const FileList::File &file : list.files)
      if (isOther(file))
        skipped_.push_back(file.path);
    std::erase_if(list.files, isOther);
  }

  void nameSkipped() const {
    std::map<std::string, std::vector<std::string>> byType;
    for (const std::string &path : skipped_)
      byType[media::extensionOf(path)].push_back(path);
    for (const auto &[extension, paths] : byType)
      host_.warn(
          "skipped " + inQuotes(paths[0]) +
          (paths.size() == 1 ? "" : " and " + std::to_string(paths.size() - 1) + " more like it"));
  }

  std::vector<Task> batch(const FileList &leader, OutputKind kind) {
    for (FileList &list : inputs_)
      if (!name_.usesExtension())
        keepOneKind(list, kind == OutputKind::Pictures);
    nameSkipped();
    size_t count = leader.files.size();
    for (Index input = 0; input < inputs_.size(); ++input) {
      const FileList &list = inputs_[input];
      if (list.isMany() && list.files.size() != count)
        refuse("the patterns are paired in order, but one matches " + counted(count, "file") +
               " and another " + std::to_string(list.files.size()));
      if (!list.isMany() && !list.files.empty()) // a logo or a table is read only once
        if (const SourcePtr source = openSource(host_, list, graph_, input);
            source->clip.kind == Clip::Still)
          stills_.emplace(input, source->next().value());
    }
    const bool isSequence = leader.kind == FileList::Sequence;
    count = isSequence ? std::min<uint64_t>(count, job_.frames.value_or(count)) : count;
    std::vector<Task> tasks;
    std::map<std::string, std::string> sources;
    for (size_t index = 0; index < count; ++index) {
      std::vector<FileList> own;
      for (const FileList &list : inputs_)
        own.push_back(list.isMany() ? FileList{FileList::One, {list.files[index]}} : list);
      const FileList::File &file = leader.files[index];
      Task task = taskFor(own, file, isSequence ? file.number : index);
      const std::string &output = task.outputs[0].path;
      if (const auto [other, isNew] = sources.emplace(output, file.path); !isNew)
        refuse(inQuotes(other->second) + " and " + inQuotes(file.path) + " would both become " +
               inQuotes(output) + "; -o takes {name}, {ext} and a number such as %04d");
      std::error_code ignored;
      task.name = inQuotes(file.path);
      task.isPicture = isPictureFile(file);
      task.weight =
          task.isPicture ? 1 : double(std::filesystem::file_size(file.path, ignored)) / 1e5;
      if (isSequence)
        task.clock = {index, double(index) / job_.rate, 1 / job_.rate,
                      count == 1 ? 0.5 : double(index) / double(count - 1)};
      if (!isDone(file.path, output) || (isSequence && remembersFrames(graph_)))
        tasks.push_back(std::move(task));
    }
    if (tasks.size() < count)
      host_.tell(Severity::Note, std::to_string(count - tasks.size()) + " of " +
                                     counted(count, "file") + " were done before");
    return tasks;
  }

  // A result appears only once it is whole.
  bool isDone(const std::string &input, const std::string &output) const {
    std::error_code ignored;
    return job_.resumes && std::filesystem::exists(output, ignored) &&
           !std::filesystem::exists(output + ".resume", ignored) &&
           std::filesystem::last_write_time(output, ignored) >=
               std::filesystem::last_write_time(input, ignored);
  }

  Opener openerFor(const FileList &list, Index input) const {
    if (list.files.empty())
      return nullptr;
    if (stills_.contains(input))
      return [still = stills_.at(input), name = inQuotes(list.files[0].path)] {
        return sourceOf(still, name);
      };
    return [&host = host_, &graph = graph_, list, input] {
      return openSource(host, list, graph, input);
    };
  }

  // `number` is the task's own, in a batch.
  Task taskFor(const std::vector<FileList> &inputs, const FileList::File &source,
               std::optional<uint64_t> number) const {
    Task task;
    Destination output = {name_.fill(source, number)};
    if (name_.usesNumber() && (!number || (name_.usesName() && !isPictureFile(source))))
      output.numbered = [name = name_, source](uint64_t frame) { return name.fill(source, frame); };
    if (job_.resumes)
      output.fingerprint = fingerprintOf(job_, effectText_, slides_.empty() ? inputs : slides_);
    guard_.check(output.path);
    if (!job_.output.empty())
      task.outputs.push_back(output);

    std::vector<Opener> openers;
    for (Index input = 0; input < inputs.size(); ++input)
      openers.push_back(openerFor(inputs[input], input));
    // With --frames alone, a transition takes that many frames from the start of both inputs.
    const auto moves = [](const FileList &list) {
      return list.isMany() || !media::pictureTypeOfName(list.files[0].path);
    };
    const bool joinsTwo = slides_.empty() && graph_.isTransition && !inputs[0].files.empty() &&
                          !inputs[1].files.empty() && (job_.duration || !job_.frames) &&
                          (moves(inputs[0]) || moves(inputs[1]) || soundtrack_);
    std::vector<Slide> slides;
    for (const FileList &list : joinsTwo ? std::span(inputs).first(2) : std::span(slides_))
      slides.push_back({list.files[0].path, openerFor(list, joinsTwo ? slides.size() : 0)});
    const bool isFilm = output.numbered || outputKind(job_, output.path) > OutputKind::Pictures;
    task.open = [&host = host_, openers, slides, soundtrack = soundtrack_, isFilm,
                 path = output.path, makesFolder = number || name_.usesName()] {
      if (makesFolder)
        makeFolderFor(path);
      return slides.empty() ? following(host, openers, soundtrack, isFilm)
                            : joining(host, slides, openers, soundtrack);
    };
    return task;
  }

  const Host &host_;
  const Job &job_;
  const Graph &graph_;
  OverwriteGuard &guard_;
  const std::string effectText_;
  const NameTemplate name_;
  std::vector<FileList> inputs_, slides_;
  std::vector<std::string> skipped_;
  std::map<Index, Frame> stills_;
  std::optional<Clip> soundtrack_;
};

bool followsProgress(const Graph &graph) {
  for (const effect::Pass &pass : graph.passes)
    for (const effect::Uniform &uniform : pass.uniforms)
      for (const effect::Expression &value : uniform.values)
        for (const effect::Term &term : value.terms)
          if (term.op == effect::Term::Progress ||
              (term.op == effect::Term::Parameter &&
               graph.parameters[term.index].follows == effect::Term::Progress))
            return true;
  return false;
}

} // namespace

std::vector<Task> tasksOf(const Host &host, const Graph &graph, OverwriteGuard &guard,
                          const std::string &effectText) {
  return Planner(host, graph, guard, effectText).plan();
}

Task taskOf(const Host &host, const wiring::Wiring &wiring, OverwriteGuard &guard) {
  if (wiring.hasManyFrames && !host.job.frames && followsProgress(wiring.graph))
    refuse("a uniform that follows the progress needs --frames, to know how long the stream is");
  for (const Effect &effect : host.job.effects)
    for (const std::vector<std::string> &paths :
         {effect.files, wiring::WiredPass(effect).dataFiles()})
      for (const std::string &path : paths)
        guard.protect(path);
  Task task = {.open = [&] { return streaming(host, wiring); }};
  for (const auto &[save, view] : wiring.outputs) {
    Destination &output = task.outputs.emplace_back(
        Destination{.path = save.path, .isWired = true, .flips = wiring.flipsFiles, .view = view});
    if (const NameTemplate name(save.path); name.usesNumber())
      output.numbered = [name](uint64_t frame) { return name.fill({}, frame); };
  }
  return task;
}

} // namespace glslcl::render
