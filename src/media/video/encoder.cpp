// The video encoder's codec, pixel format, colour tags, time base, quality and options.
#include "media/video/encoder.h"

#include "media/video/demuxer.h"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

namespace glslcl::media::av {
namespace {

// The output keeps these codecs of its input. Each goes with the encoder that does it best.
constexpr std::pair<AVCodecID, const char *> kUsualEncoders[] = {
    {AV_CODEC_ID_H264, "libx264"},   {AV_CODEC_ID_HEVC, "libx265"},
    {AV_CODEC_ID_VP8, "libvpx"},     {AV_CODEC_ID_VP9, "libvpx-vp9"},
    {AV_CODEC_ID_AV1, "libaom-av1"}, {AV_CODEC_ID_PRORES, "prores_ks"},
    {AV_CODEC_ID_FFV1, "ffv1"},      {AV_CODEC_ID_QTRLE, "qtrle"}};

// How an encoder is asked for a constant quality.
struct QualityScale {
  std::string_view encoders; // a part of their names
  const char *option;
  double worst, best; // its values for the qualities 0 and 100
  const char *more = "";
};
constexpr unsigned kUsualQuality = 75; // few people can tell it from the original
constexpr QualityScale kQualityScales[] = {
    {"libx264", "crf", 40, 8},
    {"libx265", "crf", 42, 10},
    {"libvpx-vp9", "crf", 60, 4, "b=0:row-mt=1:cpu-used=2"},
    {"libvpx", "crf", 40, 4, "b=100M:auto-alt-ref=0"},
    {"libaom", "crf", 60, 4, "b=0:row-mt=1:cpu-used=6"},
    {"libsvtav1", "crf", 60, 4},
    {"librav1e", "qp", 220, 10},
    {"_nvenc", "cq", 42, 10, "rc=vbr:b=0"},
    {"_qsv", "global_quality", 42, 10, "b=0"},
    {"h264_vaapi", "qp", 42, 10, "b=0"},
    {"hevc_vaapi", "qp", 42, 10, "b=0"},
    {"_vaapi", "global_quality", 200, 10, "b=0"},
    {"libwebp", "quality", 60, 100},
    {"libtheora", "global_quality", 2 * FF_QP2LAMBDA, 10 * FF_QP2LAMBDA, "flags=+qscale"},
    // The older encoders default to 200 kbit/s at any size.
    {"", "global_quality", 6 * FF_QP2LAMBDA, 2. / 3 * FF_QP2LAMBDA, "flags=+qscale"}};

// The yuvj formats are an old way to say full range, which a tag now says.
AVPixelFormat withoutRange(AVPixelFormat format) {
  std::string name = av_get_pix_fmt_name(format);
  return name.starts_with("yuvj") ? av_get_pix_fmt(name.erase(3, 1).c_str()) : format;
}

bool isOnDevice(AVPixelFormat format) {
  return descriptorOf(format).flags & AV_PIX_FMT_FLAG_HWACCEL;
}

bool takesOnlyDeviceFrames(const AVCodec &codec) {
  const std::vector<AVPixelFormat> formats = pixelFormats(codec);
  return !formats.empty() && std::ranges::all_of(formats, isOnDevice);
}

void attachDevice(AVCodecContext &encoder) {
  const AVCodecHWConfig *config = avcodec_get_hw_config(encoder.codec, 0);
  check(config ? 0 : AVERROR(ENOSYS), encoder.codec->name);
  BufferRef pool(allocated(av_hwframe_ctx_alloc(openDevice(config->device_type).get())));
  auto &frames = *reinterpret_cast<AVHWFramesContext *>(pool->data);
  frames.sw_format = encoder.pix_fmt;
  frames.format = encoder.pix_fmt = config->pix_fmt;
  frames.width = encoder.width;
  frames.height = encoder.height;
  frames.initial_pool_size = 20;
  check(av_hwframe_ctx_init(pool.get()), encoder.codec->name);
  encoder.hw_frames_ctx = pool.release();
}

// In the words of x264 and x265, which older FFmpegs do not tell.
std::string lightParameters(const AVFrame &frame, bool isX265) {
  std::string text;
  const auto pair = [](const char *name, AVRational x, AVRational y, double unit) {
    return name + ('(' + io::decimal(av_q2d(x) * unit, 0)) + ',' +
           io::decimal(av_q2d(y) * unit, 0) + ')';
  };
  if (const auto *it = reinterpret_cast<const AVMasteringDisplayMetadata *>(
          sideDataOf(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA).data());
      it && it->has_primaries && it->has_luminance) {
    text = isX265 ? ":master-display=" : ":mastering-display=";
    for (const auto &[name, index] : {std::pair("G", 1), {"B", 2}, {"R", 0}})
      text += pair(name, it->display_primaries[index][0], it->display_primaries[index][1], 50000);
    text += pair("WP", it->white_point[0], it->white_point[1], 50000) +
            pair("L", it->max_luminance, it->min_luminance, 10000);
  }
  if (const auto *it = reinterpret_cast<const AVContentLightMetadata *>(
          sideDataOf(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL).data()))
    text += (isX265 ? ":max-cll=" : ":cll=") + std::to_string(it->MaxCLL) + ',' +
            std::to_string(it->MaxFALL);
  return text;
}

const AVStream *pictureOf(const Clip &clip) {
  return demuxerOf(clip) ? demuxerOf(clip)->video() : nullptr;
}

} // namespace

Encoding::Encoding(const Muxer &muxer, const VideoOptions &options, const FrameInfo &result,
                   Turn turn)
    : muxer_(muxer), options_(options), source_(pictureOf(options.clip)),
      codec_(chooseCodec(result)), format_(chooseFormat(result)) {
  chooseColours(result, turn);
  chooseTimeBase();
}

const AVCodec &Encoding::chooseCodec(const FrameInfo &result) const {
  const AVOutputFormat &container = muxer_.format();
  const auto fits = [&](AVCodecID id) {
    const int answer = avformat_query_codec(&container, id, FF_COMPLIANCE_NORMAL);
    return (answer > 0 ||
            (muxer_.is("mpegts") && isAnyOf(id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC}))) &&
           !(muxer_.is("mov") && isAnyOf(id, {AV_CODEC_ID_VP8, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1}));
  };
  const auto usual = [](AVCodecID id) {
    const auto *row = std::ranges::find(kUsualEncoders, id, [](auto &it) { return it.first; });
    return row == std::end(kUsualEncoders) ? nullptr : avcodec_find_encoder_by_name(row->second);
  };
  if (const std::string &name = options_.codec; !name.empty()) {
    const AVCodec *codec = avcodec_find_encoder_by_name(name.c_str());
    if (const AVCodecDescriptor *family = avcodec_descriptor_get_by_name(name.c_str());
        family && (!codec || family->id == AV_CODEC_ID_PRORES))
      codec = usual(family->id) ? usual(family->id) : avcodec_find_encoder(family->id);
    if (!codec || codec->type != AVMEDIA_TYPE_VIDEO)
      refuse("FFmpeg has no video encoder called " + inQuotes(name) +
             "; `ffmpeg -encoders` lists them");
    if (codec->id != container.video_codec &&
        avformat_query_codec(&container, codec->id, FF_COMPLIANCE_EXPERIMENTAL) == 0)
      refuse("cannot write " + muxer_.name() + ": " + muxer_.kind() + " cannot hold " +
             avcodec_get_name(codec->id) + "; .mkv can");
    return *codec;
  }

  // Whatever plays the input plays its codec. Few players take H.264 of more than 8 bits.
  std::vector<AVCodecID> choices = {source_ ? source_->codecpar->codec_id : AV_CODEC_ID_NONE};
  if (options_.needsAlpha)
    choices.push_back(muxer_.is("mov")   ? AV_CODEC_ID_PRORES
                      : muxer_.is("mp4") ? AV_CODEC_ID_NONE
                                         : AV_CODEC_ID_VP9);
  if (container.video_codec == AV_CODEC_ID_H264 &&
      (result.colour.isHdr() || (result.planes && result.planes->bits > 8)))
    choices.push_back(AV_CODEC_ID_HEVC);
  for (const AVCodecID id : choices)
    if (usual(id) && fits(id))
      return *usual(id);
  const AVCodec *codec = usual(container.video_codec) ? usual(container.video_codec)
                                                      : avcodec_find_encoder(container.video_codec);
  check(codec ? 0 : AVERROR_ENCODER_NOT_FOUND, "cannot write " + muxer_.name());
  return *codec;
}

AVPixelFormat Encoding::chooseFormat(const FrameInfo &result) const {
  std::vector<AVPixelFormat> accepted = pixelFormats(codec_);
  if (takesOnlyDeviceFrames(codec_))
    accepted = {AV_PIX_FMT_NV12, AV_PIX_FMT_P010};
  std::erase_if(accepted, [&](AVPixelFormat format) { // WebM's alpha is for 8-bit 4:2:0 alone
    return isOnDevice(format) ||
           (codec_.id == AV_CODEC_ID_VP9 && hasAlpha(format) && format != AV_PIX_FMT_YUVA420P);
  });
  const auto accepts = [&](AVPixelFormat format) {
    return accepted.empty() || std::ranges::count(accepted, format) > 0;
  };
  if (const std::string &name = options_.pixelFormat; !name.empty()) {
    if (const AVPixelFormat format = av_get_pix_fmt(name.c_str());
        format != AV_PIX_FMT_NONE && !isOnDevice(format) && accepts(format))
      return format;
    std::vector<std::string> names(accepted.size());
    std::ranges::transform(accepted, names.begin(), av_get_pix_fmt_name);
    refuse(codec_.name + (" does not take the pixel format " + inQuotes(name)) +
           (names.empty() ? "" : "; it takes " + io::listed(names)));
  }
  if (codec_.id == AV_CODEC_ID_GIF)
    return AV_PIX_FMT_PAL8;

  const bool isY4m = codec_.id == AV_CODEC_ID_WRAPPED_AVFRAME;
  const bool keepsAlpha = !isY4m && (options_.needsAlpha || (source_ && result.alpha));
  FrameInfo plain = result;
  if (plain.planes)
    plain.planes->hasAlpha = keepsAlpha;
  AVPixelFormat wanted = formatOf(plain);
  if (!result.planes) {
    const bool isDeep = result.image.format.bits(0) > 8;
    const auto own = AVPixelFormat(source_ ? source_->codecpar->format : AV_PIX_FMT_NONE);
    const bool keepsOwn =
        own != AV_PIX_FMT_NONE && isRgb(own) && own != AV_PIX_FMT_PAL8 && accepts(own) && !isY4m;
    wanted = keepsOwn ? own : keepsAlpha ? wanted : isDeep ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    // RGB becomes what every player knows, unless the codec is there to lose nothing.
    const bool isLossy = avcodec_descriptor_get(codec_.id)->props & AV_CODEC_PROP_LOSSY;
    if (!keepsOwn && (isY4m || isLossy) && codec_.id != AV_CODEC_ID_PRORES)
      wanted = keepsAlpha && accepts(AV_PIX_FMT_YUVA420P) ? AV_PIX_FMT_YUVA420P
               : result.colour.isHdr() && !isY4m          ? AV_PIX_FMT_YUV420P10
                                                          : AV_PIX_FMT_YUV420P;
    else if (codec_.id == AV_CODEC_ID_PRORES)
      wanted = keepsAlpha ? AV_PIX_FMT_YUVA444P10 : AV_PIX_FMT_YUV422P10;
  }
  // These two codecs refuse a size that is not a whole number of chroma samples.
  if (isAnyOf(codec_.id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC}))
    std::erase_if(accepted, [&](AVPixelFormat format) {
      return result.image.width % (1 << descriptorOf(format).log2_chroma_w) != 0 ||
             result.image.height % (1 << descriptorOf(format).log2_chroma_h) != 0;
    });
  if (accepts(wanted))
    return wanted;

  accepted.push_back(AV_PIX_FMT_NONE);
  int losses = 0;
  const AVPixelFormat best =
      avcodec_find_best_pix_fmt_of_list(accepted.data(), wanted, keepsAlpha, &losses);
  const bool isCoarser =
      !isRgb(best) && descriptorOf(best).log2_chroma_w != descriptorOf(wanted).log2_chroma_w;
  if (!isRgb(wanted) && (isCoarser || (losses & FF_LOSS_DEPTH)))
    options_.warn(codec_.name + std::string(" does not take ") + av_get_pix_fmt_name(wanted) +
                  " at " + std::to_string(result.image.width) + 'x' +
                  std::to_string(result.image.height) + ", so the output is " +
                  av_get_pix_fmt_name(best));
  return best;
}

bool Encoding::tagsColours() const {
  return av_match_name(avcodec_get_name(codec_.id), "h264,hevc,av1,mpeg2video,prores");
}

void Encoding::chooseColours(const FrameInfo &result, Turn turn) {
  AVFrame &tags = *tags_;
  tags.width = int(turn.transposes ? result.image.height : result.image.width);
  tags.height = int(turn.transposes ? result.image.width : result.image.height);
  tags.format = layoutFor(format_);
  Colour colour = result.colour;
  const AVFrame *original = originalOf(result);
  if (muxer_.is("avi,yuv4mpegpipe") || !(tagsColours() || muxer_.is("mp4,mov,matroska,webm,mxf"))) {
    // With no tags, the frames must be what readers assume.
    if (colour.isHdr() || colour.transfer == Transfer::Linear ||
        colour.primaries >= Primaries::Bt2020)
      colour = {};
    tags.color_range = !muxer_.is("yuv4mpegpipe")                    ? AVCOL_RANGE_UNSPECIFIED
                       : result.planes && result.planes->isFullRange ? AVCOL_RANGE_JPEG
                                                                     : AVCOL_RANGE_MPEG;
    if (original && result.planes && muxer_.is("yuv4mpegpipe"))
      tags.chroma_location = original->chroma_location;
  } else if (result.planes && !isRgb(tags.format)) {
    if (original) {
      tags.colorspace = original->colorspace;
      tags.color_range = original->color_range;
      tags.chroma_location = original->chroma_location;
    }
    setTags(tags, result);
  } else if (!isRgb(tags.format)) {
    tags.colorspace =
        colour.primaries == Primaries::Bt2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    tags.color_range = AVCOL_RANGE_MPEG;
    tags.chroma_location = AVCHROMA_LOC_LEFT;
    if (!original && colour.primaries == Primaries::Unknown)
      colour.primaries = Primaries::Bt709;
    if (!original && isAnyOf(colour.transfer, {Transfer::Unknown, Transfer::Srgb}))
      colour.transfer = Transfer::Bt709;
  }
  if (codec_.id == AV_CODEC_ID_MJPEG || codec_.id == AV_CODEC_ID_VP8)
    tags.colorspace = AVCOL_SPC_BT470BG;
  if (codec_.id == AV_CODEC_ID_MJPEG || withoutRange(format_) != format_)
    tags.color_range = AVCOL_RANGE_JPEG;
  if (isRgb(tags.format))
    setTags(tags, result);
  setFields(tags, result.fields);

  const FrameInfo stored = describe(tags);
  wanted_ = result;
  wanted_.image.format = stored.image.format;
  wanted_.planes = stored.planes;
  wanted_.isGrey = stored.isGrey;
  wanted_.colour = colour;
  wanted_.alpha = hasAlpha(format_) ? result.alpha : FrameInfo::NoAlpha;
  turn.moveChroma(wanted_);
}

void Encoding::chooseTimeBase() {
  const Clip &clip = options_.clip;
  const bool countsFrames =
      muxer_.is("yuv4mpegpipe,avi,mxf") ||
      isAnyOf(codec_.id, {AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_THEORA}) ||
      (codec_.id == AV_CODEC_ID_MPEG4 && clip.tick * UINT16_MAX < 1);
  timeBase_ = clip.tick && !countsFrames ? rational(clip.tick) : av_d2q(1 / clip.rate, 1001000);
}

void Encoding::tag(AVFrame &frame) const {
  frame.colorspace = tags_->colorspace;
  frame.color_range = tags_->color_range;
  frame.chroma_location = tags_->chroma_location;
}

std::vector<std::pair<std::string, std::string>> Encoding::settingsFor(const AVFrame &first) const {
  const std::string name = codec_.name;
  std::vector<std::pair<std::string, std::string>> settings;
  const auto isGiven = [&](const char *keys) {
    return std::ranges::any_of(options_.codecOptions, [&](const auto &option) {
      return av_match_name(option.first.c_str(), keys);
    });
  };
  const bool setsQuality = isGiven("b,crf,qp,cq,q,global_quality,quality,lossless,rc,rc_mode");
  const bool isLossy = avcodec_descriptor_get(codec_.id)->props & AV_CODEC_PROP_LOSSY;
  const bool hasScale = isLossy && !isAnyOf(codec_.id, {AV_CODEC_ID_PRORES, AV_CODEC_ID_DNXHD});
  if (options_.quality && (setsQuality || !hasScale))
    refuse(setsQuality ? "give --quality or the codec's own option, not both"
                       : name + " has no scale of quality, so leave --quality out");
  if (hasScale && !setsQuality) {
    const QualityScale &scale = *std::ranges::find_if(kQualityScales, [&](const QualityScale &it) {
      return name.find(it.encoders) != std::string::npos;
    });
    const double quality = (options_.quality ? options_.quality : kUsualQuality) / 100.0;
    AVDictionary *more = nullptr;
    av_dict_parse_string(&more, scale.more, "=", ":", 0);
    settings = entriesOf(more);
    av_dict_free(&more);
    settings.emplace_back(scale.option,
                          io::decimal(std::lerp(scale.worst, scale.best, quality), 0));
  }
  if (name == "prores_ks" && source_ && source_->codecpar->codec_id == AV_CODEC_ID_PRORES &&
      source_->codecpar->profile >= 0 && options_.pixelFormat.empty())
    settings.emplace_back("profile", std::to_string(source_->codecpar->profile));
  if (name == "libx265")
    settings.emplace_back("x265-params", "log-level=error" + lightParameters(first, true));
  if (const std::string light = lightParameters(first, false); name == "libx264" && !light.empty())
    settings.emplace_back("x264-params", light.substr(1));
  return settings;
}

Codec Encoding::open(const AVFrame &first) const {
  const std::string name = codec_.name;
  Codec encoder = muxer_.newEncoder(codec_);
  encoder->width = first.width;
  encoder->height = first.height;
  encoder->pix_fmt = format_;
  encoder->colorspace = first.colorspace;
  encoder->color_range = first.color_range;
  encoder->color_primaries = first.color_primaries;
  encoder->color_trc = first.color_trc;
  encoder->chroma_sample_location = first.chroma_location;
  encoder->sample_aspect_ratio = first.sample_aspect_ratio;
  encoder->framerate = av_d2q(options_.clip.rate, 1001000);
  encoder->time_base = timeBase_;
  encoder->field_order = AV_FIELD_PROGRESSIVE;
  if (const FrameInfo::Fields fields = fieldsOf(first)) {
    encoder->field_order = fields == FrameInfo::TopFirst ? AV_FIELD_TT : AV_FIELD_BB;
    encoder->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
  }
  if (takesOnlyDeviceFrames(codec_))
    attachDevice(*encoder);

  AVDictionary *settings = nullptr;
  for (const auto &[key, value] : settingsFor(first))
    av_dict_set(&settings, key.c_str(), value.c_str(), 0);
  for (const auto &[key, value] : options_.codecOptions) {
    const bool adds = key.ends_with("-params") && av_dict_get(settings, key.c_str(), nullptr, 0);
    av_dict_set(&settings, key.c_str(), ((adds ? ":" : "") + value).c_str(),
                adds ? AV_DICT_APPEND : 0);
  }
  const int status = avcodec_open2(encoder.get(), &codec_, &settings);
  const Owner<AVDictionary, av_dict_free> unused(settings);
  check(status, "cannot encode with " + name);
  const std::string advice = "; `ffmpeg -h encoder=" + name + "` lists them";
  for (const auto &[key, value] : options_.codecOptions)
    if (av_dict_get(settings, key.c_str(), nullptr, 0))
      refuse((name + " has no option " + inQuotes(key)).append(advice));
  return encoder;
}

AvFrame uploaded(const AVCodecContext &encoder, AvFrame frame) {
  if (!encoder.hw_frames_ctx)
    return frame;
  const std::string subject = std::string("cannot encode with ") + encoder.codec->name;
  AvFrame copy = newFrame();
  check(av_hwframe_get_buffer(encoder.hw_frames_ctx, copy.get(), 0), subject);
  check(av_hwframe_transfer_data(copy.get(), frame.get(), 0), subject);
  check(av_frame_copy_props(copy.get(), frame.get()), subject);
  return copy;
}

} // namespace glslcl::media::av
