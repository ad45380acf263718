// Reads a file's packets on one steady clock.
#pragma once

#include "media/video/av.h"

#include <deque>
#include <map>
#include <mutex>

namespace glslcl::media::av {

struct TimedPacket {
  Packet packet; // null if there is none
  AVMediaType type = AVMEDIA_TYPE_UNKNOWN;
  double time = 0, end = 0; // of its showing, in seconds

  bool isDense() const { return type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_AUDIO; }
};

// Where packets come from. Whoever wants a clip's other streams has a reader of their own, so
// nothing piles up in memory while the picture is ahead or behind.
class PacketReader {
public:
  virtual ~PacketReader() = default;
  virtual TimedPacket read() = 0; // a pipe's copy may have none yet, and more later
  virtual bool hasEnded() const = 0;
  virtual const AVFormatContext &file() const = 0;
};

// Times are those that a player shows. A broadcast's clock starts at 0, and runs on through jumps.
class Demuxer final : public PacketReader {
public:
  explicit Demuxer(std::string path); // "-" is stdin

  TimedPacket read() override;
  bool hasEnded() const override { return status_ < 0; }
  const AVFormatContext &file() const override { return *file_; }

  const std::string &name() const { return name_; }
  AVStream *video() const { return video_; } // the one that a player shows, or null
  int status() const { return status_; }     // of the last read
  bool isSeekable() const { return bytes_->seekable & AVIO_SEEKABLE_NORMAL; }
  bool isBroadcast() const { return file_->iformat->flags & AVFMT_TS_DISCONT; }

  // Goes to a key frame before `time`, if the file has an index. Returns whether it did.
  bool seek(double time);
  // Another reader, from a little before `start`. It knows every stream that begins before `end`,
  // if that is given. A pipe gives it what this one reads, apart from the picture.
  std::shared_ptr<PacketReader> fork(double start, std::optional<double> end = {});

private:
  class PipeCopy;
  void open();
  void steady(AVPacket &packet, const AVStream &stream, bool isDense);
  void findLateStreams(double end);

  std::string path_, name_;
  Owner<AVIOContext, avio_closep> bytes_;
  Owner<AVFormatContext, avformat_close_input> file_;
  AVStream *video_ = nullptr;
  int status_ = 0;

  struct Clock {
    double offset = 0, next = 0; // what is added to its timestamps; when its next packet is due
  };
  std::map<int, Clock> clocks_; // by stream
  double offset_ = 0;           // since the latest jump

  std::mutex mutex_;
  std::deque<TimedPacket> backlog_; // a pipe's latest packets, for copies that are made late
  std::vector<std::weak_ptr<PipeCopy>> copies_;
};

inline Demuxer *demuxerOf(const Clip &clip) { return static_cast<Demuxer *>(clip.file.get()); }
const AVStream *firstSound(const AVFormatContext &file); // the one that a player picks, or null

} // namespace glslcl::media::av
