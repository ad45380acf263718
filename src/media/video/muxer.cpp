// Writes a container through POSIX calls, so that every failure has its errno.
#include "media/video/muxer.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace glslcl::files::av {
namespace {

const AVOutputFormat *chooseContainer(const WriteOptions &options) {
  std::string name = options.container;
  if (name == "y4m" || (name.empty() && options.path == "-"))
    name = "yuv4mpegpipe";
  const AVOutputFormat *format = name.empty()
                                     ? av_guess_format(nullptr, options.path.c_str(), nullptr)
                                     : av_guess_format(name.c_str(), nullptr, nullptr);
  if (!format && !name.empty())
    throw std::runtime_error("FFmpeg has no container called '" + name + "'");
  if (!format || format->video_codec == AV_CODEC_ID_NONE || (format->flags & AVFMT_NOFILE) ||
      (format->video_codec == AV_CODEC_ID_PNG && format->audio_codec != AV_CODEC_ID_NONE))
    throw std::runtime_error("cannot tell a picture or video format from the name '" +
                             options.path + "'; try .png, .jpg, .mp4, .mkv or .y4m");
  return format;
}

} // namespace

Muxer::Muxer(const WriteOptions &options)
    : name_(options.path == "-" ? "to stdout" : "'" + options.path + "'"),
      descriptor_(options.descriptor) {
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

AVStream &Muxer::addStream(const AVStream *like) {
  AVStream &stream = *allocated(avformat_new_stream(file_, nullptr));
  if (like) {
    stream.disposition = like->disposition;
    av_dict_copy(&stream.metadata, like->metadata, 0);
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
  // These tags describe the old encoding.
  for (const char *stale : {"encoder", "BPS", "DURATION", "NUMBER_OF_", "_STATISTICS_"})
    while (const AVDictionaryEntry *tag =
               av_dict_get(stream.metadata, stale, nullptr, AV_DICT_IGNORE_SUFFIX))
      av_dict_set(&stream.metadata, std::string(tag->key).c_str(), nullptr, 0);
}

void Muxer::start() {
  // `auto` fits the bytes of both FFmpeg 5 and FFmpeg 7, which made them const.
  auto write = [](void *opaque, auto *bytes, int size) -> int {
    auto &self = *static_cast<Muxer *>(opaque);
    for (ssize_t done = 0; done < size;) {
      ssize_t written = ::write(self.descriptor_, bytes + done, size - done);
      if (written >= 0)
        done += written;
      else if (errno != EINTR)
        return AVERROR(self.writeError_ = errno);
    }
    return size;
  };
  auto seek = [](void *opaque, int64_t offset, int from) -> int64_t {
    if (from & AVSEEK_SIZE)
      return AVERROR(ENOSYS);
    return lseek(static_cast<Muxer *>(opaque)->descriptor_, offset, from & ~AVSEEK_FORCE);
  };
  bool canSeek = lseek(descriptor_, 0, SEEK_CUR) == 0 && !(fcntl(descriptor_, F_GETFL) & O_APPEND);
  constexpr int kBufferBytes = 1 << 18;
  file_->pb = allocated(
      avio_alloc_context(allocated(static_cast<uint8_t *>(av_malloc(kBufferBytes))), kBufferBytes,
                         1, this, nullptr, write, canSeek ? +seek : nullptr));
  checkWritten(avformat_write_header(file_, nullptr));
}

void Muxer::write(AVPacket &packet, AVRational timeBase, const AVStream &stream) {
  av_packet_rescale_ts(&packet, timeBase, stream.time_base);
  packet.stream_index = stream.index;
  packet.pos = -1;
  checkWritten(av_interleaved_write_frame(file_, &packet));
}

void Muxer::encode(AVCodecContext &encoder, const AVFrame *frame,
                   const std::function<void(AVPacket &)> &take) const {
  std::string subject = std::string("cannot encode with ") + encoder.codec->name;
  check(avcodec_send_frame(&encoder, frame), subject);
  Packet packet = newPacket();
  for (int status; (status = avcodec_receive_packet(&encoder, packet.get())) != AVERROR(EAGAIN) &&
                   status != AVERROR_EOF;) {
    check(status, subject);
    take(*packet);
  }
}

void Muxer::finish() {
  checkWritten(av_write_trailer(file_));
  avio_flush(file_->pb);
  checkWritten(0);
}

void Muxer::checkWritten(int status) const {
  if (writeError_)
    throw std::runtime_error("cannot write " + name_ + ": " + std::strerror(writeError_));
  check(status, "cannot write " + name_);
}

} // namespace glslcl::files::av
