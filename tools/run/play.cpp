// Decodes the pictures, runs the frames and writes the result.
#include "run/play.h"

#include "run/effects.h"
#include "run/extents.h"
#include "run/progress.h"
#include "run/session.h"
#include "run/sink.h"
#include "run/text.h"

namespace glslcl::run {
namespace {

Image uploadPicture(const Context &context, const std::string &path,
                    const effect::Resource &wanted) {
  const std::string bytes = tools::readInput(path, UINT32_MAX);
  files::Picture picture =
      about(inQuotes(path), [&] { return files::upright(files::decodePicture(bytes)); });
  if (wanted.format && !wanted.contents && !wanted.clear)
    picture = files::convert(picture, *wanted.format);
  Image image = context.createImage(
      infoFromPicture(wanted.type, picture.format(), picture.width(), picture.height()));
  image.upload(picture.texels());
  return image;
}

} // namespace

void play(const Job &job) {
  effect::Graph graph = loadEffects(job);
  const std::vector<std::string> paths = filesOfInputs(job, graph);
  graph.outputs.resize(1);
  Session session(job);
  const effect::Executor executor = session.start(graph);
  std::vector<bool> isGiven;
  for (size_t index = 0; index < paths.size(); ++index) {
    isGiven.push_back(!paths[index].empty());
    if (isGiven.back())
      executor.setInput(index, uploadPicture(session.context(), paths[index],
                                             graph.resources[graph.inputs[index].resource]));
  }
  session.explain(executor, isGiven);
  if (files::encodingOf(job.output) == files::Encoding::Exr &&
      executor.outputInfo().format.isNormalized())
    executor.setOutputFormat(executor.outputInfo().format.bits(0) > 8 ? "rgba32f" : "rgba16f");

  std::optional<Sink> sink;
  if (!job.output.empty())
    sink.emplace("the result", job.output, executor.outputInfo(), hasManyFrames(job), false);
  const bool takesEveryFrame = sink && sink->takesEveryFrame();
  const uint64_t frames = job.frames.value_or(1);
  const auto write = [&](uint64_t frame, effect::Stream::Frame outputs) {
    sink->write(outputs[0], frame);
  };
  const effect::Stream stream(executor, {}, write, takesEveryFrame && frames > 1 ? 3 : 1);
  {
    ProgressLine progress(job);
    for (uint64_t frame = 0; frame < frames; ++frame) {
      stream.submit(session.clockAt(frame), takesEveryFrame || (sink && frame + 1 == frames));
      progress.count();
    }
    stream.finish();
  }
  if (sink)
    sink->commit();
  session.finish(executor, frames);
}

} // namespace glslcl::run
