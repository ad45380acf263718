// Decodes a file's picture, and notices the damage that FFmpeg would pass over.
#include "media/video/filters.h"
#include "media/video/frames.h"
#include "media/video/parts.h"

#include <utility>

namespace glslcl::media::av {
namespace {

// What a container may say once for all of its frames.
constexpr std::pair<AVPacketSideDataType, AVFrameSideDataType> kLightData[] = {
    {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA},
    {AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL}};

class Reader final : public Source {
public:
  Reader(const std::string &path, ReadOptions options)
      : options_(std::move(options)), input_(std::make_shared<Demuxer>(path)),
        video_(input_->video()) {
    const std::string complaint = takeLoggedError();
    const AVFormatContext &file = input_->file();
    clip = {.kind = Clip::Film, .name = input_->name(), .file = input_};
    if (!video_)
      refuse(clip.name + " holds no video");
    decoder_ = io::about(clip.name, [&] { return openDecoder(*video_, options_.decoder); });
    const AVRational rate =
        av_guess_frame_rate(const_cast<AVFormatContext *>(&file), video_, nullptr);
    clip.rate = rate.num && rate.den ? av_q2d(rate) : 25;
    clip.tick = av_q2d(video_->time_base);
    clip.length = video_->duration > 0 ? double(video_->duration) * clip.tick
                                       : std::max(double(file.duration) / AV_TIME_BASE, 0.0);
    clip.hasSound = firstSound(file) != nullptr;
    if (video_->codecpar->codec_id == AV_CODEC_ID_APNG)
      clip.kind = Clip::Animation;
    // A broadcast may start in the middle of a picture, and decoders then complain of it.
    if (!complaint.empty() && !input_->isBroadcast())
      reportDamage(complaint);
    if (!(first_ = decode()))
      refuse(clip.name + " holds no frame that can be decoded");
    clip.origin = double(first_->pts) * clip.tick;
    width_ = first_->width;
    height_ = first_->height;
    const std::span<const uint8_t> matrix = sideDataOf(*video_, AV_PKT_DATA_DISPLAYMATRIX);
    turn_ = Turn(matrix.empty() ? sideDataOf(*first_, AV_FRAME_DATA_DISPLAYMATRIX) : matrix);
    if (!options_.decoder.empty() && !usesHardware_)
      options_.warn(options_.decoder + " cannot decode " + clip.name + ", so the CPU does");
  }

  std::optional<Frame> next() override {
    AvFrame decoded = first_ ? std::move(first_) : decode();
    if (!decoded)
      return std::nullopt;
    const int format = decoded->format;
    const bool isClear = hasAlpha(format);
    const AVPixelFormat layout = layoutFor(format);
    std::string filters = repacking(*decoded, layout, width_, height_);
    if (const std::string turning = turn_.toUpright(); !turning.empty())
      filters += (filters.empty() ? "" : ",") + turning + "format=" + av_get_pix_fmt_name(layout);
    Frame frame = fromAv(filters_.apply(std::move(decoded), filters), video_->time_base);
    FrameInfo &info = frame.info;
    turn_.moveChroma(info);
    info.alpha = !isClear                                       ? FrameInfo::NoAlpha
                 : format == AV_PIX_FMT_PAL8 && isOpaque(frame) ? FrameInfo::Opaque
                                                                : FrameInfo::Straight;
    info.isGrey |= descriptorOf(format).nb_components == 2;
    // Matroska rounds a duration down to a millisecond, so the frame rate may know it better.
    if (std::abs(info.duration - 1 / clip.rate) < 0.99 * clip.tick)
      info.duration = 1 / clip.rate;
    return frame;
  }

  void skipTo(double time) override {
    const AVCodecDescriptor *codec = avcodec_descriptor_get(video_->codecpar->codec_id);
    if (time < clip.origin + 1 || clip.kind != Clip::Film || !codec ||
        (input_->file().iformat->flags & AVFMT_NOTIMESTAMPS))
      return;
    // Without an index, packets are read but not decoded, up to the last key frame before then.
    hasSkipped_ = input_->seek(time - 0.5);
    for (TimedPacket next; (next = readPicture()).packet;) {
      if ((next.packet->flags & AV_PKT_FLAG_KEY) && next.time <= time) {
        held_.clear();
        hasSkipped_ = true;
      }
      held_.push_back(std::move(next.packet));
      if (!(next.time <= time))
        break;
    }
    if (!hasSkipped_)
      return;
    avcodec_flush_buffers(decoder_.get());
    first_ = nullptr;
    hasStarted_ = false;
  }

  double exactLength() override {
    if (!input_->isSeekable())
      refuse("the length of " + clip.name + " is unknown; give a file instead");
    const std::shared_ptr<PacketReader> packets = input_->fork(0);
    double end = clip.origin;
    for (TimedPacket next; (next = packets->read()).packet;)
      if (next.packet->stream_index == video_->index && !(next.packet->flags & AV_PKT_FLAG_DISCARD))
        end = std::max(end, (std::isnan(next.time) ? end : next.time) +
                                (next.end > next.time ? next.end - next.time : 1 / clip.rate));
    takeLoggedError(); // the real reading will meet it again
    return end - clip.origin;
  }

private:
  AvFrame decode() {
    AvFrame frame = newFrame();
    for (int status; (status = avcodec_receive_frame(decoder_.get(), frame.get())) != 0;) {
      if (status == AVERROR_EOF)
        return nullptr;
      if (status == AVERROR(EAGAIN))
        feedDecoder();
      else if (hasStarted_)
        reportDamage(describe(status));
    }
    if (frame->decode_error_flags || (frame->flags & AV_FRAME_FLAG_CORRUPT))
      reportDamage("a frame does not decode");
    if ((usesHardware_ = frame->hw_frames_ctx != nullptr)) {
      AvFrame copy = newFrame();
      check(av_hwframe_transfer_data(copy.get(), frame.get(), 0), "cannot fetch a frame");
      check(av_frame_copy_props(copy.get(), frame.get()), "cannot fetch a frame");
      frame = std::move(copy);
    }
    complete(*frame);
    return frame;
  }

  // Fills in what the frame leaves to its container or to the frames before it.
  void complete(AVFrame &frame) {
    frame.pts = frame.best_effort_timestamp;
    if (frame.pts == AV_NOPTS_VALUE || (hasStarted_ && frame.pts <= ticks_))
      frame.pts = ticks_ + (frame.pts == AV_NOPTS_VALUE ? duration_ : 1);
    if (durationOf(frame) <= 0)
      durationOf(frame) = std::max<int64_t>(1, std::llround(1 / clip.rate / clip.tick));
    ticks_ = frame.pts;
    duration_ = durationOf(frame);
    hasStarted_ = true;
    if (video_->sample_aspect_ratio.num > 0)
      frame.sample_aspect_ratio = video_->sample_aspect_ratio;
    for (size_t index = 0; const auto &[ofStream, ofFrame] : kLightData) {
      std::vector<uint8_t> &known = light_[index++];
      const std::span<const uint8_t> own = sideDataOf(frame, ofFrame);
      const std::span<const uint8_t> said = own.empty() ? sideDataOf(*video_, ofStream) : own;
      if (!said.empty())
        known.assign(said.begin(), said.end());
      if (own.empty() && !known.empty())
        std::ranges::copy(known,
                          allocated(av_frame_new_side_data(&frame, ofFrame, known.size()))->data);
    }
  }

  TimedPacket readPicture() {
    for (;;) {
      takeLoggedError();
      TimedPacket next = input_->read();
      if (!next.packet)
        return next;
      const std::string complaint = takeLoggedError();
      const bool isIncomplete = next.packet->flags & AV_PKT_FLAG_CORRUPT;
      // Where two broadcasts were joined, a counter skips although nothing is lost.
      if (!input_->isBroadcast() && (isIncomplete || (!complaint.empty() && hasStarted_)))
        reportDamage(isIncomplete ? "a packet is incomplete" : complaint);
      else if (isIncomplete && next.type == AVMEDIA_TYPE_AUDIO)
        options_.warn(clip.name + " was cut or has lost packets, so its sound may skip");
      if (next.packet->stream_index != video_->index)
        continue;
      ++packets_;
      bytesUsed_ = next.packet->pos + next.packet->size;
      return next;
    }
  }

  void feedDecoder() {
    const Packet packet = held_.empty() ? readPicture().packet : std::move(held_.front());
    if (!held_.empty())
      held_.pop_front();
    if (!packet)
      checkEnd();
    if (const int status = avcodec_send_packet(decoder_.get(), packet.get());
        status < 0 && packet && hasStarted_)
      reportDamage(describe(status));
  }

  void checkEnd() {
    if (input_->status() != AVERROR_EOF)
      return reportDamage(describe(input_->status()));
    if (const std::string complaint = takeLoggedError(); !complaint.empty())
      return reportDamage(complaint);
    // These formats end quietly when they are cut short.
    const AVFormatContext &file = input_->file();
    const std::string_view format = file.iformat->name;
    const bool hasPartOfAFrame = format == "yuv4mpegpipe" && avio_tell(file.pb) > bytesUsed_;
    const int entries = avformat_index_get_entries_count(video_);
    const bool lacksFrames =
        format.starts_with("mov") && entries > 0 &&
        (hasSkipped_ ? avformat_index_get_entry(video_, entries - 1)->pos >= avio_size(file.pb)
                     : packets_ < entries);
    if (hasPartOfAFrame || lacksFrames)
      reportDamage("it ends before its last frame");
  }

  void reportDamage(const std::string &cause) {
    const std::string time = io::decimal(double(ticks_) * clip.tick - clip.origin, 2);
    if (!std::exchange(isDamaged_, true))
      options_.reportDamage(clip.name + " is damaged" +
                            (hasStarted_ ? " after " + time + " s: " : ": ") + cause);
  }

  const ReadOptions options_;
  const std::shared_ptr<Demuxer> input_;
  AVStream *const video_;
  Codec decoder_;
  FilterGraph filters_;
  Turn turn_;
  int width_ = 0, height_ = 0; // of the first frame; later ones are scaled to it
  std::array<std::vector<uint8_t>, std::size(kLightData)> light_;

  AvFrame first_;
  std::deque<Packet> held_;
  bool hasStarted_ = false, hasSkipped_ = false, isDamaged_ = false, usesHardware_ = false;
  int64_t ticks_ = 0, duration_ = 0;    // of the latest frame
  int64_t packets_ = 0, bytesUsed_ = 0; // of the video stream
};

} // namespace

std::unique_ptr<Source> openReader(const std::string &path, const ReadOptions &options) {
  return std::make_unique<Reader>(path, options);
}

} // namespace glslcl::media::av
