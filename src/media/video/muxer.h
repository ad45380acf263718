// One output container.
#pragma once

#include "media/video/av.h"

#include <map>

namespace glslcl::media::av {

class Muxer {
public:
  explicit Muxer(const VideoOptions &options);
  ~Muxer();
  Muxer(const Muxer &) = delete;

  const std::string &name() const { return name_; } // of the file, for messages
  std::string kind() const { return std::string("the ") + format().name + " container"; }
  const AVOutputFormat &format() const { return *file_->oformat; }
  AVFormatContext &file() const { return *file_; }
  bool is(const char *names) const { return av_match_name(format().name, names); } // with commas
  bool canHold(const AVCodecParameters &stream) const;
  bool canSeek() const { return bool(seek_); }

  // `like` gives the new stream its tags and its disposition.
  AVStream &addStream(const AVStream *like);
  Codec newEncoder(const AVCodec &codec) const;
  void describe(AVStream &stream, const AVCodecContext &encoder) const;
  void copyTags(const AVDictionary *from, AVDictionary *&to) const;

  void start();
  void write(AVPacket &packet, AVRational timeBase, const AVStream &stream);
  void finish();

  std::map<std::string, std::string> settings; // the container's own options, for start()

private:
  bool attempt(const std::function<void()> &work);
  void checkWritten(int status) const;

  std::string name_;
  decltype(VideoOptions::write) write_;
  decltype(VideoOptions::seek) seek_;
  std::exception_ptr writeError_;
  bool keepsLocation_;
  AVFormatContext *file_ = nullptr;
  std::map<int, int64_t> lastTicks_; // by stream
};

// Calls `take` with each packet that is ready. A null frame ends the stream.
void encode(AVCodecContext &encoder, const AVFrame *frame,
            const std::function<void(AVPacket &)> &take);

} // namespace glslcl::media::av
