// Opens a file that may refer to no other, and mends the jumps of a broadcast's clock.
#include "media/video/demuxer.h"

namespace glslcl::media::av {
namespace {

// In seconds. FFmpeg's own program draws the same lines between a gap and a jump.
constexpr double kLongestGap = 10, kLongestOverlap = 0.1;
constexpr size_t kBacklogPackets = 2000;

// The default stream, or else the one with the most pixels. Cover art is no video.
AVStream *mainVideo(const AVFormatContext &file) {
  AVStream *best = nullptr;
  const auto rank = [](const AVStream *stream) {
    return std::pair(stream->disposition & AV_DISPOSITION_DEFAULT,
                     int64_t{stream->codecpar->width} * stream->codecpar->height);
  };
  for (AVStream *stream : streamsOf(file))
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
        !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
        (!best || rank(stream) > rank(best)))
      best = stream;
  return best;
}

TimedPacket copyOf(const TimedPacket &it) {
  return {Packet(allocated(av_packet_clone(it.packet.get()))), it.type, it.time, it.end};
}

} // namespace

class Demuxer::PipeCopy final : public PacketReader {
public:
  explicit PipeCopy(Demuxer &pipe) : pipe_(pipe) {}

  TimedPacket read() override {
    const std::lock_guard lock(pipe_.mutex_);
    TimedPacket oldest;
    hasEnded_ = packets.empty() && isLast;
    if (!packets.empty()) {
      oldest = std::move(packets.front());
      packets.pop_front();
    }
    return oldest;
  }
  bool hasEnded() const override { return hasEnded_; }
  const AVFormatContext &file() const override { return pipe_.file(); }

  std::deque<TimedPacket> packets;
  bool isLast = false;

private:
  Demuxer &pipe_;
  bool hasEnded_ = false;
};

Demuxer::Demuxer(std::string path)
    : path_(std::move(path)), name_(path_ == "-" ? "stdin" : inQuotes(path_)) {
  open();
  video_ = mainVideo(*file_);
  if (isBroadcast() && file_->start_time != AV_NOPTS_VALUE)
    offset_ = -double(file_->start_time) / AV_TIME_BASE;
}

void Demuxer::open() {
  const std::string subject = "cannot read " + name_ + " as a picture or a video";
  const std::string url = path_ == "-" ? "pipe:0" : "file:" + path_; // even with a colon in it
  takeLoggedError();
  AVIOContext *bytes = nullptr;
  check(avio_open(&bytes, url.c_str(), AVIO_FLAG_READ), "cannot read " + name_);
  bytes_.reset(bytes);
  const AVInputFormat *format = nullptr;
  check(av_probe_input_buffer2(bytes, &format, url.c_str(), nullptr, 0, 0), subject);

  // Only a playlist whose name says what it is may open other files.
  const bool isPlaylist = av_match_name(format->name, "hls,dash,concat,imf,avisynth,vapoursynth");
  if (isPlaylist && !av_match_ext(path_.c_str(), "m3u8,m3u,mpd,ffconcat"))
    refuse(name_ + " is a playlist, not a clip; give the clips that it names");
  AVDictionary *options = nullptr;
  av_dict_set(&options, "protocol_whitelist", isPlaylist ? "file" : "none", 0);
  av_dict_set(&options, "pattern_type", "none", 0);
  av_dict_set(&options, "merge_pmt_versions", "1", 0); // a programme's streams may be renumbered
  AVFormatContext *opened = allocated(avformat_alloc_context());
  opened->pb = bytes;
  const int status = avformat_open_input(&opened, url.c_str(), format, &options);
  av_dict_free(&options);
  check(status, subject);
  file_.reset(opened);
  // A short file may be read to its end here, so a complaint is left for the caller.
  if (const int found = avformat_find_stream_info(opened, nullptr); found < 0)
    check(found, "cannot read " + name_);
}

// Each stream meets a jump at its own moment. The first puts the new part after the end of the old,
// and the others follow it, so that picture and sound stay in step.
void Demuxer::steady(AVPacket &packet, const AVStream &stream, bool isDense) {
  const double tick = av_q2d(stream.time_base);
  double offset = offset_;
  if (isDense && packet.dts != AV_NOPTS_VALUE) {
    const double time = double(packet.dts) * tick;
    Clock &clock = clocks_.try_emplace(stream.index, Clock{offset_, time + offset_}).first->second;
    const auto jumps = [&](double by, double overlap) {
      return time + by > clock.next + kLongestGap || time + by < clock.next - overlap;
    };
    if (jumps(clock.offset, kLongestOverlap)) {
      double end = clock.next;
      for (const auto &[index, other] : clocks_)
        end = std::max(end, other.next);
      // A stream that paused while the others went on has not jumped.
      const bool follows = !jumps(offset_, 1) && clock.offset != offset_;
      if (!follows && (end == clock.next || std::abs(time + offset_ - end) > kLongestGap / 2 ||
                       time + offset_ < clock.next))
        offset_ = end - time;
      clock.offset = offset_;
    }
    offset = clock.offset;
    clock.next = time + offset + double(packet.duration) * tick;
  } else if (clocks_.contains(stream.index)) {
    offset = clocks_[stream.index].offset;
  }
  for (int64_t *ticks : {&packet.pts, &packet.dts})
    if (*ticks != AV_NOPTS_VALUE)
      *ticks += std::llround(offset / tick);
}

TimedPacket Demuxer::read() {
  TimedPacket next = {newPacket()};
  if ((status_ = av_read_frame(file_.get(), next.packet.get())) < 0) {
    next.packet = nullptr;
  } else {
    AVPacket &packet = *next.packet;
    const AVStream &stream = *file_->streams[packet.stream_index];
    next.type = stream.disposition & AV_DISPOSITION_ATTACHED_PIC ? AVMEDIA_TYPE_ATTACHMENT
                                                                 : stream.codecpar->codec_type;
    if (isBroadcast())
      steady(packet, stream, next.isDense());
    packet.time_base = stream.time_base;
    const int64_t ticks = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
    next.time = ticks == AV_NOPTS_VALUE ? NAN : double(ticks) * av_q2d(stream.time_base);
    next.end = next.time + double(packet.duration) * av_q2d(stream.time_base);
  }
  if (isSeekable() || (next.packet && video_ && next.packet->stream_index == video_->index))
    return next;

  const std::lock_guard lock(mutex_);
  if (next.packet)
    backlog_.push_back(copyOf(next));
  if (backlog_.size() > kBacklogPackets)
    backlog_.pop_front();
  for (const std::weak_ptr<PipeCopy> &weak : copies_)
    if (const std::shared_ptr<PipeCopy> copy = weak.lock(); copy && !(copy->isLast = !next.packet))
      copy->packets.push_back(copyOf(next));
  return next;
}

// A broadcast's timestamps may repeat, so only reading it tells where a time lies.
bool Demuxer::seek(double time) {
  const auto target = int64_t(time * AV_TIME_BASE);
  return time > 0 && isSeekable() && !isBroadcast() &&
         avformat_seek_file(file_.get(), -1, INT64_MIN, target, target, 0) >= 0;
}

// A broadcast's header need not name every stream, and a stream is known only by decoding it.
void Demuxer::findLateStreams(double end) {
  const double offset = offset_;
  std::map<int, Codec> decoders;
  for (TimedPacket next; (next = read()).packet && !(next.isDense() && next.time > end);) {
    AVStream &stream = *file_->streams[next.packet->stream_index];
    if (next.type != AVMEDIA_TYPE_AUDIO || stream.codecpar->sample_rate > 0 ||
        !avcodec_find_decoder(stream.codecpar->codec_id))
      continue;
    Codec &decoder = decoders[stream.index];
    decoder = decoder ? std::move(decoder) : openDecoder(stream);
    if (avcodec_send_packet(decoder.get(), next.packet.get()) >= 0 &&
        avcodec_receive_frame(decoder.get(), newFrame().get()) >= 0)
      check(avcodec_parameters_from_context(stream.codecpar, decoder.get()), name_);
  }
  check(av_seek_frame(file_.get(), -1, 0, AVSEEK_FLAG_BYTE), "cannot read " + name_ + " again");
  clocks_.clear();
  offset_ = offset;
  status_ = 0;
}

std::shared_ptr<PacketReader> Demuxer::fork(double start, std::optional<double> end) {
  if (!isSeekable()) {
    const std::lock_guard lock(mutex_);
    auto copy = std::make_shared<PipeCopy>(*this);
    for (const TimedPacket &held : backlog_)
      copy->packets.push_back(copyOf(held));
    copy->isLast = hasEnded();
    copies_.push_back(copy);
    return copy;
  }
  auto other = std::make_shared<Demuxer>(path_);
  if (end && av_match_name(file_->iformat->name, "mpeg,mpegts"))
    other->findLateStreams(*end);
  other->seek(start - kLongestGap); // a subtitle may have begun earlier
  takeLoggedError();                // the reader of the picture reports damage
  return other;
}

const AVStream *firstSound(const AVFormatContext &file) {
  const AVStream *best = nullptr;
  for (const AVStream *stream : streamsOf(file))
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
        (!best || (stream->disposition & ~best->disposition & AV_DISPOSITION_DEFAULT)))
      best = stream;
  return best;
}

} // namespace glslcl::media::av
