// Copies sound and subtitles, and converts the subtitles that a container cannot hold.
#include "media/video/tracks.h"

#include <algorithm>
#include <cmath>

namespace glslcl::files::av {
namespace {

int64_t shiftInTicks(const TrackSource &source) {
  return std::llround(source.shift / av_q2d(source.stream->time_base));
}

class CopiedTrack final : public TrackWriter {
public:
  CopiedTrack(Muxer &muxer, TrackSource source)
      : muxer_(muxer), source_(source), stream_(muxer.addStream(source.stream)) {
    check(avcodec_parameters_copy(stream_.codecpar, source.stream->codecpar),
          "cannot write " + muxer.name());
    stream_.codecpar->codec_tag = 0; // each container has its own
    stream_.time_base = source.stream->time_base;
  }

  void take(const AVStream &stream, AVPacket &packet) override {
    if (&stream != source_.stream)
      return;
    for (int64_t *ticks : {&packet.pts, &packet.dts})
      if (*ticks != AV_NOPTS_VALUE)
        *ticks += shiftInTicks(source_);
    av_packet_rescale_ts(&packet, stream.time_base, stream_.time_base);
    // Containers refuse a packet that does not come after the one before.
    if (packet.dts != AV_NOPTS_VALUE) {
      if (last_ != AV_NOPTS_VALUE && packet.dts < last_ + !isLenient())
        packet.pts = packet.dts = last_ + !isLenient();
      last_ = packet.dts;
    }
    muxer_.write(packet, stream_.time_base, stream_);
  }

private:
  bool isLenient() const { return muxer_.format().flags & AVFMT_TS_NONSTRICT; }

  Muxer &muxer_;
  TrackSource source_;
  AVStream &stream_;
  int64_t last_ = AV_NOPTS_VALUE;
};

class ConvertedSubtitles final : public TrackWriter {
public:
  ConvertedSubtitles(Muxer &muxer, TrackSource source, Codec decoder, const AVCodec &codec)
      : muxer_(muxer), source_(source), stream_(muxer.addStream(source.stream)),
        decoder_(std::move(decoder)), encoder_(muxer.newEncoder(codec)) {
    size_t size = decoder_->subtitle_header_size; // it holds the styles
    encoder_->subtitle_header = allocated(static_cast<uint8_t *>(av_mallocz(size + 1)));
    encoder_->subtitle_header_size = int(size);
    std::copy_n(decoder_->subtitle_header, size, encoder_->subtitle_header);
    encoder_->time_base = {1, 1000};
    check(avcodec_open2(encoder_.get(), &codec, nullptr), kSubject);
    muxer.describe(stream_, *encoder_);
  }

  void take(const AVStream &stream, AVPacket &packet) override {
    if (&stream != source_.stream)
      return;
    AVSubtitle subtitle = {};
    std::unique_ptr<AVSubtitle, decltype(&avsubtitle_free)> owner(&subtitle, avsubtitle_free);
    int isDecoded = 0;
    check(avcodec_decode_subtitle2(decoder_.get(), &subtitle, &isDecoded, &packet), kSubject);
    if (!isDecoded || subtitle.num_rects == 0)
      return;
    Packet converted = newPacket();
    check(av_new_packet(converted.get(), 4 * packet.size + (1 << 16)), kSubject);
    int size = avcodec_encode_subtitle(encoder_.get(), converted->data, converted->size, &subtitle);
    av_shrink_packet(converted.get(), check(size, kSubject));
    converted->pts = converted->dts = packet.pts + shiftInTicks(source_);
    converted->duration = packet.duration;
    muxer_.write(*converted, stream.time_base, stream_);
  }

private:
  static constexpr const char *kSubject = "cannot convert the subtitles";

  Muxer &muxer_;
  TrackSource source_;
  AVStream &stream_;
  Codec decoder_, encoder_;
};

bool canHold(const Muxer &muxer, const AVCodecParameters &stream) {
  int answer = avformat_query_codec(&muxer.format(), stream.codec_id, FF_COMPLIANCE_EXPERIMENTAL);
  if (answer >= 0)
    return answer > 0;
  // FFmpeg does not know for Ogg or for MPEG's streams, so these are what they usually carry.
  if (std::string_view(muxer.format().name).starts_with("og"))
    return stream.codec_id == AV_CODEC_ID_OPUS || stream.codec_id == AV_CODEC_ID_FLAC;
  for (AVCodecID id : {AV_CODEC_ID_AAC, AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_MP3,
                       AV_CODEC_ID_DTS, AV_CODEC_ID_OPUS, AV_CODEC_ID_DVB_SUBTITLE})
    if (stream.codec_id == id)
      return muxer.is("mpegts");
  return false;
}

} // namespace

std::unique_ptr<TrackWriter> carryTrack(Muxer &muxer, TrackSource source, const Warn &warn) {
  const AVCodecParameters &stream = *source.stream->codecpar;
  if (canHold(muxer, stream))
    return std::make_unique<CopiedTrack>(muxer, source);

  bool isSound = stream.codec_type == AVMEDIA_TYPE_AUDIO;
  std::string problem = std::string("the ") + muxer.format().name + " container cannot hold " +
                        avcodec_get_name(stream.codec_id) + (isSound ? " sound" : " subtitles");
  if (isSound) {
    warn(problem + ", so it is encoded again as " + avcodec_get_name(muxer.format().audio_codec));
    return mixSound(muxer, {{source, {-INFINITY, INFINITY, 0}}});
  }
  const AVCodec *codec = avcodec_find_encoder(
      muxer.is("mp4") || muxer.is("mov") ? AV_CODEC_ID_MOV_TEXT : muxer.format().subtitle_codec);
  const AVCodecDescriptor *kind = avcodec_descriptor_get(stream.codec_id);
  if (codec && kind && (kind->props & AV_CODEC_PROP_TEXT_SUB))
    if (Codec decoder = openDecoder(*source.stream))
      return std::make_unique<ConvertedSubtitles>(muxer, source, std::move(decoder), *codec);
  warn(problem + ", so they are left out");
  return nullptr;
}

} // namespace glslcl::files::av
