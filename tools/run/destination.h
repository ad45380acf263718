// Where -o puts the frames: a video, picture files or raw texels.
#pragma once

#include "run/timeline.h"

namespace glslcl::run {

enum class OutputKind { None, Pictures, Raw, Video };
OutputKind outputKind(const Job &job, const std::string &path);

class Destination {
public:
  virtual ~Destination() = default;

  std::optional<effect::Planes> planes; // if it takes three planes rather than the result itself
  bool takesEveryFrame = true;          // or only the last

  virtual void write(effect::Stream::Frame outputs, uint64_t number, files::Moment moment) = 0;
  virtual void finish() = 0; // an existing file is replaced only now
};

// What a destination needs to know of the run. All of it outlives the destination.
struct Origin {
  const Job &job;
  const Timeline &timeline;
  const OverwriteGuard &guard;
  std::string input;        // the first, which fills in {name}
  files::Metadata metadata; // likewise
};

// The executor has its inputs. Null if there is no -o.
std::unique_ptr<Destination> openDestination(const Origin &origin,
                                             const effect::Executor &executor);

} // namespace glslcl::run
