// Writes a container through POSIX calls, so that every failure has its errno.
#include "media/video/muxer.h"

#include <cerrno>
#include <cstring>

namespace glslcl::media::av {
namespace {

const AVOutputFormat *chooseContainer(const VideoOptions &options) {
  std::string name = options.container;
  if (name == "y4m" || (name.empty() && options.path == "-"))
    name = "yuv4mpegpipe";
  const AVOutputFormat *format = name.empty()
                                     ? av_guess_format(nullptr, options.path.c_str(), nullptr)
                                     : av_guess_format(name.c_str(), nullptr, nullptr);
  if (!format && !name.empty())
    refuse("FFmpeg has no container called " + inQuotes(name));
  if (!format || format->video_codec == AV_CODEC_ID_NONE || (format->flags & AVFMT_NOFILE) ||
      (format->video_codec == AV_CODEC_ID_PNG && format->audio_codec != AV_CODEC_ID_NONE))
    refuse("cannot tell a picture or video format from the name " + inQuotes(options.path) +
           "; try .png, .jpg, .mp4, .mkv or .y4m");
  return format;
}

bool startsWithAny(const std::string &key, std::initializer_list<const char *> starts) {
  return std::ranges::any_of(
      starts, [&](const char *start) { return av_stristart(key.c_str(), start, nullptr); });
}

} // namespace

Muxer::Muxer(const VideoOptions &options)
    : name_(options.path == "-" ? "to stdout" : inQuotes(options.path)), write_(options.write),
      seek_(options.seek), keepsLocation_(options.keepsLocation) {
  check(avformat_alloc_output_context2(&file_, chooseContainer(options), nullptr, nullptr),
        "cannot write " + name_);
  // Deep y4m, and Opus or FLAC in MP4, are common but count as experiments.
  file_->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
  // AAC starts a little before zero. Matroska can say so, but FFmpeg would delay every frame.
  if (is("matroska"))
    file_->avoid_negative_ts = AVFMT_AVOID_NEG_TS_DISABLED;
}

Muxer::~Muxer() {
  AVIOContext *bytes = file_->pb;
  avformat_free_context(file_);
  if (bytes)
    av_freep(&bytes->buffer);
  avio_context_free(&bytes);
}

bool Muxer::canHold(const AVCodecParameters &stream) const {
  const AVCodecID id = stream.codec_id;
  const int answer = avformat_query_codec(&format(), id, FF_COMPLIANCE_EXPERIMENTAL);
  // MPEG's streams take anything, but players find only these in them.
  if (answer < 0 && is("mpegts"))
    return av_match_name(avcodec_get_name(id), "aac,aac_latm,ac3,eac3,mp2,mp3,dts,truehd,opus,h264,"
                                               "hevc,dvb_subtitle,dvb_teletext,klv,timed_id3");
  if (answer < 0 && is("mpeg,vob,dvd"))
    return av_match_name(avcodec_get_name(id), "ac3,mp2,mp3,dts,pcm_dvd,dvd_subtitle");
  const bool isQuickTimeData = stream.codec_type == AVMEDIA_TYPE_DATA && is("mov,mp4");
  if (answer == 0 && !isQuickTimeData)
    return false;

  // A container's list of codecs promises too much, so a header is written for trial.
  AVFormatContext *opened = nullptr;
  check(avformat_alloc_output_context2(&opened, &format(), nullptr, nullptr), name_);
  const std::unique_ptr<AVFormatContext, decltype(&avformat_free_context)> trial(
      opened, avformat_free_context);
  trial->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
  AVStream &only = *allocated(avformat_new_stream(opened, nullptr));
  check(avcodec_parameters_copy(only.codecpar, &stream), name_);
  only.codecpar->codec_tag = isQuickTimeData ? stream.codec_tag : 0;
  only.time_base = {1, 1000};
  check(avio_open_dyn_buf(&opened->pb), name_);
  opened->pb->seekable = AVIO_SEEKABLE_NORMAL;
  const bool holds = avformat_write_header(opened, nullptr) >= 0;
  uint8_t *header = nullptr;
  avio_close_dyn_buf(opened->pb, &header);
  av_free(header);
  takeLoggedError();
  return holds || (is("mxf") && stream.codec_id == format().audio_codec); // MXF needs its picture
}

void Muxer::copyTags(const AVDictionary *from, AVDictionary *&to) const {
  for (const auto &[key, value] : entriesOf(from))
    if (!startsWithAny(key, {"major_brand", "minor_version", "compatible_brands", "duration"}) &&
        (keepsLocation_ ||
         !(av_stristr(key.c_str(), "location") || av_stristr(key.c_str(), "gps"))))
      av_dict_set(&to, key.c_str(), value.c_str(), 0);
}

AVStream &Muxer::addStream(const AVStream *like) {
  AVStream &stream = *allocated(avformat_new_stream(file_, nullptr));
  if (like) {
    stream.disposition = like->disposition;
    copyTags(like->metadata, stream.metadata);
  }
  return stream;
}

Codec Muxer::newEncoder(const AVCodec &codec) const {
  Codec encoder(allocated(avcodec_alloc_context3(&codec)));
  encoder->thread_count = 0; // as many as there are cores
  if (format().flags & AVFMT_GLOBALHEADER)
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  return encoder;
}

void Muxer::describe(AVStream &stream, const AVCodecContext &encoder) const {
  check(avcodec_parameters_from_context(stream.codecpar, &encoder), "cannot write " + name_);
  stream.time_base = encoder.time_base;
  for (const auto &[key, value] : entriesOf(stream.metadata)) // these describe the old encoding
    if (startsWithAny(key, {"encoder", "BPS", "NUMBER_OF_", "_STATISTICS_", "alpha_mode"}))
      av_dict_set(&stream.metadata, key.c_str(), nullptr, 0);
}

// No exception may pass through FFmpeg.
bool Muxer::attempt(const std::function<void()> &work) {
  try {
    work();
  } catch (const std::exception &) {
    writeError_ = std::current_exception();
  }
  return !writeError_;
}

void Muxer::start() {
  // `auto` fits the bytes of both FFmpeg 5 and FFmpeg 7, which made them const.
  auto write = [](void *opaque, auto *bytes, int size) -> int {
    auto &self = *static_cast<Muxer *>(opaque);
    return self.attempt([&] {
      self.write_({reinterpret_cast<const char *>(bytes), size_t(size)});
    })
               ? size
               : AVERROR(EIO);
  };
  auto seek = [](void *opaque, int64_t offset, int from) -> int64_t {
    auto &self = *static_cast<Muxer *>(opaque);
    if ((from & ~AVSEEK_FORCE) != SEEK_SET) // FFmpeg uses the others only to ask for the size
      return AVERROR(ENOSYS);
    return self.attempt([&] { self.seek_(offset); }) ? offset : AVERROR(EIO);
  };
  constexpr int kBufferBytes = 1 << 18;
  file_->pb = allocated(
      avio_alloc_context(allocated(static_cast<uint8_t *>(av_malloc(kBufferBytes))), kBufferBytes,
                         1, this, nullptr, write, canSeek() ? +seek : nullptr));
  for (const auto &[key, value] : settings)
    av_opt_set(file_, key.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN);
  takeLoggedError();
  checkWritten(avformat_write_header(file_, nullptr));
}

void Muxer::write(AVPacket &packet, AVRational timeBase, const AVStream &stream) {
  av_packet_rescale_ts(&packet, timeBase, stream.time_base);
  // Containers refuse a packet that does not come after the one before.
  if (packet.dts != AV_NOPTS_VALUE) {
    const auto [last, isFirst] = lastTicks_.try_emplace(stream.index, packet.dts);
    if (!isFirst)
      packet.dts = std::max(packet.dts, last->second + !(format().flags & AVFMT_TS_NONSTRICT));
    packet.pts = std::max(packet.pts, last->second = packet.dts);
  }
  packet.stream_index = stream.index;
  packet.pos = -1;
  checkWritten(av_interleaved_write_frame(file_, &packet));
}

void Muxer::finish() {
  checkWritten(av_write_trailer(file_));
  avio_flush(file_->pb);
  checkWritten(0);
}

void Muxer::checkWritten(int status) const {
  if (writeError_)
    std::rethrow_exception(writeError_);
  check(status, "cannot write " + name_);
}

void encode(AVCodecContext &encoder, const AVFrame *frame,
            const std::function<void(AVPacket &)> &take) {
  const std::string subject = std::string("cannot encode with ") + encoder.codec->name;
  check(avcodec_send_frame(&encoder, frame), subject);
  const Packet packet = newPacket();
  for (int status; (status = avcodec_receive_packet(&encoder, packet.get())) != AVERROR(EAGAIN) &&
                   status != AVERROR_EOF;) {
    check(status, subject);
    take(*packet);
  }
}

} // namespace glslcl::media::av
