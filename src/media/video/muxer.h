// An output container, on a descriptor that someone else owns.
#pragma once

#include "media/video/av.h"
#include "media/video/video.h"

namespace glslcl::files::av {

class Muxer {
public:
  explicit Muxer(const WriteOptions &options);
  ~Muxer();
  Muxer(const Muxer &) = delete;

  AVFormatContext &file() const { return *file_; }
  const AVOutputFormat &format() const { return *file_->oformat; }
  bool is(std::string_view name) const { return format().name == name; }
  const std::string &name() const { return name_; } // quoted, for messages

  AVStream &addStream(const AVStream *like); // takes its tags, such as the language
  Codec newEncoder(const AVCodec &codec) const;
  void describe(AVStream &stream, const AVCodecContext &encoder) const; // once that is open

  void start();
  void write(AVPacket &packet, AVRational timeBase, const AVStream &stream);
  // Sends a frame, or null for the end, and hands on each packet that is ready.
  void encode(AVCodecContext &encoder, const AVFrame *frame,
              const std::function<void(AVPacket &)> &take) const;
  void finish();

private:
  void checkWritten(int status) const;

  std::string name_;
  int descriptor_, writeError_ = 0;
  AVFormatContext *file_ = nullptr;
};

} // namespace glslcl::files::av
