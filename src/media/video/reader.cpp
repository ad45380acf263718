// Demuxes and decodes, and notices the damage that FFmpeg would pass over.
#include "media/video/reader.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

namespace glslcl::files::av {
namespace {

// The stream with the most pixels that is not cover art.
AVStream *mainVideo(const AVFormatContext &file) {
  AVStream *best = nullptr;
  auto area = [](const AVStream *stream) {
    return int64_t{stream->codecpar->width} * stream->codecpar->height;
  };
  for (AVStream *stream : std::span(file.streams, file.nb_streams))
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
        !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
        (!best || area(stream) > area(best)))
      best = stream;
  return best;
}

// A display matrix takes (x, y) to (ax + cy, bx + dy).
unsigned displayOrientation(const AVStream &stream) {
  std::span<const uint8_t> bytes = sideData(stream, AV_PKT_DATA_DISPLAYMATRIX);
  int32_t matrix[9];
  if (bytes.size() < sizeof matrix)
    return 1;
  std::memcpy(matrix, bytes.data(), sizeof matrix);
  int64_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
  if (std::abs(a) >= std::abs(b))
    return a < 0 ? (d < 0 ? 3 : 2) : (d < 0 ? 4 : 1);
  return c < 0 ? (b < 0 ? 7 : 6) : (b < 0 ? 8 : 5);
}

} // namespace

Reader::File Reader::open() const {
  AVFormatContext *opened = allocated(avformat_alloc_context());
  opened->interrupt_callback = {
      [](void *self) -> int { return static_cast<const Reader *>(self)->isStopped(); },
      const_cast<Reader *>(this)};
  // A name is always a local file, even with a colon in it, and so is whatever it refers to.
  opened->protocol_whitelist = av_strdup("file,pipe");
  std::string url = path_ == "-" ? "pipe:0" : "file:" + path_;
  takeLoggedError();
  check(avformat_open_input(&opened, url.c_str(), nullptr, nullptr),
        "cannot read " + name_ + " as a picture or a video");
  File file(opened);
  // A short file may be read to its end here, so a complaint is kept for later.
  if (int status = avformat_find_stream_info(opened, nullptr); status < 0)
    check(status, "cannot read " + name_);
  return file;
}

Reader::Reader(std::string path, ReadOptions options)
    : path_(std::move(path)), name_(path_ == "-" ? "stdin" : "'" + path_ + "'"),
      options_(std::move(options)), file_(open()),
      streams_(file_->streams, file_->streams + file_->nb_streams), video_(mainVideo(*file_)) {
  std::string complaint = takeLoggedError();
  if (!video_)
    throw std::runtime_error(name_ + " holds no video");
  if (!(decoder_ = openDecoder(*video_)))
    throw std::runtime_error(name_ + " needs a decoder for " +
                             avcodec_get_name(video_->codecpar->codec_id) + ", which FFmpeg lacks");
  if (AVRational rate = av_guess_frame_rate(file_.get(), video_, nullptr); rate.num && rate.den)
    rate_ = rate;
  // A broadcast may start in the middle of a picture, and decoders then complain of it.
  if (!complaint.empty() && !(file_->iformat->flags & AVFMT_TS_DISCONT))
    reportDamage(complaint);
  if (!(hasNext_ = decodeNext()))
    throw std::runtime_error(name_ + " holds no frame that can be decoded");

  first_ = Frame(allocated(av_frame_clone(next_.get())));
  info_.layout = copier_.emplace(PixelFormat::of(*first_), orientation()).layout();
  info_.frameRate = av_q2d(rate_);
  info_.length = video_->duration > 0  ? double(video_->duration) * av_q2d(video_->time_base)
                 : file_->duration > 0 ? double(file_->duration) / AV_TIME_BASE
                                       : 0;
}

unsigned Reader::orientation() const { return displayOrientation(*video_); }

double Reader::exactLength() const {
  if (!file_->pb || !(file_->pb->seekable & AVIO_SEEKABLE_NORMAL))
    throw std::runtime_error("the length of " + name_ + " is unknown; give a file instead");
  File file = open();
  int64_t usual = av_rescale_q(1, av_inv_q(rate_), video_->time_base), end = origin_;
  for (Packet packet = newPacket(); av_read_frame(file.get(), packet.get()) >= 0;
       av_packet_unref(packet.get()))
    if (packet->stream_index == video_->index && !(packet->flags & AV_PKT_FLAG_DISCARD))
      end = std::max(end, (packet->pts == AV_NOPTS_VALUE ? end : packet->pts) +
                              (packet->duration > 0 ? packet->duration : usual));
  takeLoggedError(); // the real reading will meet it again
  return double(end - origin_) * av_q2d(video_->time_base);
}

std::optional<Moment> Reader::upcoming() {
  if (!hasNext_ && !(hasNext_ = decodeNext()))
    return std::nullopt;
  double tick = av_q2d(video_->time_base);
  // Matroska rounds a duration down to a millisecond, so the frame rate may know it better.
  double duration = double(nextDuration_) * tick, usual = 1 / av_q2d(rate_);
  return Moment{double(nextTicks_ - origin_) * tick,
                std::abs(duration - usual) < 0.99 * tick ? usual : duration};
}

void Reader::advance() {
  std::swap(current_, next_);
  hasNext_ = false;
}

void Reader::copyFrame(FramePlanes planes) { copier_.value().unpack(*current_, planes); }

bool Reader::decodeNext() {
  for (int status; (status = avcodec_receive_frame(decoder_.get(), next_.get())) != 0;) {
    if (status == AVERROR_EOF || isStopped())
      return false;
    if (status == AVERROR(EAGAIN))
      feedDecoder();
    else if (first_)
      reportDamage(describe(status));
  }
  if (next_->decode_error_flags || (next_->flags & AV_FRAME_FLAG_CORRUPT))
    reportDamage("a frame does not decode");

  // A frame without a timestamp, or with one that runs backwards, follows the one before.
  int64_t ticks = next_->best_effort_timestamp;
  if (ticks == AV_NOPTS_VALUE || (first_ && ticks <= nextTicks_))
    ticks = nextTicks_ + nextDuration_;
  nextTicks_ = ticks;
  nextDuration_ = durationOf(*next_);
  if (nextDuration_ <= 0)
    nextDuration_ = std::max<int64_t>(1, av_rescale_q(1, av_inv_q(rate_), video_->time_base));
  if (!first_)
    origin_ = ticks;
  return true;
}

void Reader::feedDecoder() {
  Packet packet = newPacket();
  takeLoggedError();
  if (int status = av_read_frame(file_.get(), packet.get()); status < 0) {
    checkEnd(status);
    avcodec_send_packet(decoder_.get(), nullptr);
    return;
  }
  if (std::string complaint = takeLoggedError(); !complaint.empty() && first_)
    reportDamage(complaint);
  if (packet->flags & AV_PKT_FLAG_CORRUPT)
    reportDamage("a packet is incomplete");
  if (packet->stream_index != video_->index)
    return hold(std::move(packet));
  ++packets_;
  bytesUsed_ = packet->pos + packet->size;
  if (int status = avcodec_send_packet(decoder_.get(), packet.get()); status < 0 && first_)
    reportDamage(describe(status));
}

void Reader::checkEnd(int status) {
  if (status != AVERROR_EOF)
    return reportDamage(describe(status));
  if (std::string complaint = takeLoggedError(); !complaint.empty())
    return reportDamage(complaint);
  // These two formats end quietly when they are cut short.
  std::string_view format = file_->iformat->name;
  bool hasPartOfAFrame = format == "yuv4mpegpipe" && avio_tell(file_->pb) > bytesUsed_;
  bool lacksFrames =
      format.starts_with("mov") && packets_ < avformat_index_get_entries_count(video_);
  if (hasPartOfAFrame || lacksFrames)
    reportDamage("it ends before its last frame");
}

void Reader::reportDamage(const std::string &cause) {
  if (isStopped() || std::exchange(isDamaged_, true))
    return;
  char time[32];
  std::snprintf(time, sizeof time, "%.2f",
                double(nextTicks_ - origin_) * av_q2d(video_->time_base));
  std::string message =
      name_ + " is damaged" + (first_ ? std::string(" after ") + time + " s" : "") + ": " + cause;
  if (!options_.ignoresDamage)
    throw Damage(message);
  options_.warn(message);
}

void Reader::hold(Packet packet) {
  const AVStream &stream = *file_->streams[packet->stream_index];
  AVMediaType type = stream.codecpar->codec_type;
  if (!options_.keepsTracks || (type != AVMEDIA_TYPE_AUDIO && type != AVMEDIA_TYPE_SUBTITLE))
    return;
  int64_t ticks = packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts;
  if (ticks == AV_NOPTS_VALUE)
    return;
  std::lock_guard lock(heldMutex_);
  held_.push_back({double(ticks) * av_q2d(stream.time_base), std::move(packet)});
}

std::vector<Packet> Reader::takeTracks(double time) {
  std::vector<Packet> due;
  std::lock_guard lock(heldMutex_);
  for (Held &held : held_)
    if (held.time < origin() + time)
      due.push_back(std::move(held.packet));
  std::erase_if(held_, [](const Held &held) { return !held.packet; });
  return due;
}

} // namespace glslcl::files::av
