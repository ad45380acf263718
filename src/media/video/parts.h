// What the module's entry hands out.
#pragma once

#include "media/video/demuxer.h"

namespace glslcl::media::av {

std::unique_ptr<Source> openReader(const std::string &path, const ReadOptions &options);
std::unique_ptr<Sink> openWriter(VideoOptions options);

// The sound of one stream, at another rate and in other channels.
class SoundReader final : public Sound {
public:
  SoundReader(std::shared_ptr<PacketReader> packets, const AVStream &stream, int rate,
              const AVChannelLayout &layout);
  ~SoundReader() override;

  void read(int64_t first, std::span<float> samples) override;
  bool reaches(int64_t sample); // decodes that far, unless the stream ends or a pipe lags
  bool hasEnded() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace glslcl::media::av
