// Chooses and opens the video encoder.
#pragma once

#include "media/video/frames.h"
#include "media/video/muxer.h"

namespace glslcl::media::av {

class Encoding {
public:
  // `result` describes the frames that are on offer. `turn` is how the file will hold them.
  Encoding(const Muxer &muxer, const VideoOptions &options, const FrameInfo &result, Turn turn);

  const FrameInfo &wanted() const { return wanted_; } // what the frames must become first
  AVRational timeBase() const { return timeBase_; }
  AVPixelFormat format() const { return format_; }

  // Gives a frame that was made from wanted() the tags of the stream.
  void tag(AVFrame &frame) const;
  Codec open(const AVFrame &first) const;
  bool tagsColours() const; // whether the codec itself can say them

private:
  const AVCodec &chooseCodec(const FrameInfo &result) const;
  AVPixelFormat chooseFormat(const FrameInfo &result) const;
  void chooseColours(const FrameInfo &result, Turn turn);
  void chooseTimeBase();
  std::vector<std::pair<std::string, std::string>> settingsFor(const AVFrame &first) const;

  const Muxer &muxer_;
  const VideoOptions &options_;
  const AVStream *source_; // the input's picture, or null
  const AVCodec &codec_;
  AVPixelFormat format_;
  AVRational timeBase_ = {};
  AvFrame tags_ = newFrame();
  FrameInfo wanted_;
};

// The frame in the memory of the encoder's device, if it takes no other.
AvFrame uploaded(const AVCodecContext &encoder, AvFrame frame);

} // namespace glslcl::media::av
