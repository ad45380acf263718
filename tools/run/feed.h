// An input that changes from frame to frame: a clip, or a list of pictures.
#pragma once

#include "media/picture.h"
#include "media/video/video.h"
#include "run/job.h"
#include "run/patterns.h"

namespace glslcl::run {

class Feed {
public:
  virtual ~Feed() = default;

  std::vector<ImageInfo> images;        // a frame's three planes, or its one picture
  std::optional<effect::Planes> planes; // if there are three
  files::Metadata metadata;             // for a picture that is made from its frames
  files::VideoReader *clip = nullptr;
  double frameRate = 0, length = 0; // the length is an estimate in seconds, or 0

  // When the next frame is due; nothing at the end.
  virtual std::optional<files::Moment> upcoming() = 0;
  void advance(); // makes that frame the current one
  // Advances to the frame that shows at `time`. Returns false if the last is over by then.
  bool follow(double time);
  virtual void fill(effect::Stream::Frame frame) = 0; // with the current one

private:
  virtual void step() = 0;

  std::optional<files::Moment> current_;
};

std::unique_ptr<Feed> openClip(const Job &job, const std::string &path,
                               const effect::Resource &input, bool keepsSound);
std::unique_ptr<Feed> openSequence(const Job &job, const FileList &list,
                                   const effect::Resource &input);

std::optional<effect::Planes> planesOf(const files::FrameLayout &layout);
Format formatOf(const files::FrameLayout &layout); // of each plane

} // namespace glslcl::run
