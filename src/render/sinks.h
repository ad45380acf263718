// Where a result goes: a video, one picture, a file for each frame, or raw bytes.
#pragma once

#include "media/picture.h"
#include "render/patterns.h"
#include "render/timeline.h"

namespace glslcl::render {

using SinkPtr = std::unique_ptr<media::Sink>;

struct Destination {
  std::string path;
  std::function<std::string(uint64_t frame)> numbered; // if the name has a number
  std::string fingerprint;                             // of the job, for --resume

  // For --save, which writes values as they are stored.
  bool isWired = false, flips = false;
  std::optional<Format> view;
};

enum class OutputKind { None, Pictures, Raw, Video };
OutputKind outputKind(const Job &job, const std::string &path);
// The same, for a name that may be a still picture's or an animation's.
OutputKind outputKind(const Job &job, const Destination &destination, const Timeline &timeline);

// The file is opened at once, so that a bad path costs no run.
SinkPtr openSink(const Host &host, const OverwriteGuard &guard, const Destination &destination,
                 const Timeline &timeline);

SinkPtr openPictureSink(const Host &host, const OverwriteGuard &guard,
                        const Destination &destination, const Timeline &timeline);

} // namespace glslcl::render
