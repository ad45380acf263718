// The reader, with what a writer needs of it.
#pragma once

#include "media/video/pixels.h"

#include <deque>
#include <mutex>

namespace glslcl::files::av {

class Reader final : public VideoReader {
public:
  Reader(std::string path, ReadOptions options);

  const VideoInfo &info() const override { return info_; }
  double exactLength() const override;
  std::optional<Moment> upcoming() override;
  void advance() override;
  void copyFrame(FramePlanes planes) override;

  const AVFormatContext &file() const { return *file_; }
  const std::vector<const AVStream *> &streams() const { return streams_; } // known at the start
  const AVStream &video() const { return *video_; }
  const AVFrame &firstFrame() const { return *first_; }
  AVRational frameRate() const { return rate_; }
  unsigned orientation() const; // how a player turns the frames, as in EXIF
  bool keepsTracks() const { return options_.keepsTracks; }
  double origin() const { return double(origin_) * av_q2d(video_->time_base); } // the first frame's

  // The packets of sound and subtitles that were read and start before `time`. Any thread may call.
  std::vector<Packet> takeTracks(double time);

private:
  using File = Owner<AVFormatContext, avformat_close_input>;
  struct Held {
    double time;
    Packet packet;
  };

  File open() const;
  bool isStopped() const { return options_.stop && *options_.stop; }
  bool decodeNext();
  void feedDecoder();
  void hold(Packet packet);
  void checkEnd(int status);
  void reportDamage(const std::string &cause);

  std::string path_, name_;
  ReadOptions options_;
  File file_;
  std::vector<const AVStream *> streams_;
  AVStream *video_ = nullptr;
  Codec decoder_;
  AVRational rate_ = {25, 1};
  VideoInfo info_;
  std::optional<PlaneCopier> copier_;

  Frame first_, current_ = newFrame(), next_ = newFrame();
  bool hasNext_ = false, isDamaged_ = false;
  int64_t origin_ = 0, nextTicks_ = 0, nextDuration_ = 0; // in the stream's time base
  int64_t packets_ = 0, bytesUsed_ = 0;                   // of the video stream

  std::mutex heldMutex_;
  std::deque<Held> held_;
};

} // namespace glslcl::files::av
