// The video encoder's codec, pixel format, colour tags, time base and options.
#include "media/video/encoder.h"

#include "media/turn.h"

extern "C" {
#include <libswscale/swscale.h>
}

#include <algorithm>

namespace glslcl::files::av {
namespace {

const AVCodec &chooseEncoder(const Muxer &muxer, const std::string &name) {
  AVCodecID id = muxer.format().video_codec;
  const AVCodec *codec = name.empty() ? nullptr : avcodec_find_encoder_by_name(name.c_str());
  if (!codec && !name.empty()) {
    const AVCodecDescriptor *family = avcodec_descriptor_get_by_name(name.c_str());
    id = family ? family->id : AV_CODEC_ID_NONE;
  }
  if (!codec)
    codec = avcodec_find_encoder(id);
  if (!codec || codec->type != AVMEDIA_TYPE_VIDEO)
    throw std::runtime_error("FFmpeg has no video encoder called '" +
                             (name.empty() ? avcodec_get_name(id) : name) +
                             "'; `ffmpeg -encoders` lists them");
  if (codec->id != muxer.format().video_codec &&
      avformat_query_codec(&muxer.format(), codec->id, FF_COMPLIANCE_EXPERIMENTAL) == 0)
    throw std::runtime_error("cannot write " + muxer.name() + ": the " + muxer.format().name +
                             " container cannot hold " + avcodec_get_name(codec->id) +
                             "; .mkv can");
  return *codec;
}

// The yuvj formats are an old way to say full range, which a tag now says.
AVPixelFormat withoutRange(AVPixelFormat format) {
  std::string name = av_get_pix_fmt_name(format);
  return name.starts_with("yuvj") ? av_get_pix_fmt(name.erase(3, 1).c_str()) : format;
}

bool fitsSize(AVPixelFormat format, const WriteOptions &options) {
  const AVPixFmtDescriptor &descriptor = *av_pix_fmt_desc_get(format);
  return options.width % (1 << descriptor.log2_chroma_w) == 0 &&
         options.height % (1 << descriptor.log2_chroma_h) == 0;
}

AVPixelFormat choosePixelFormat(const AVCodec &codec, const WriteOptions &options,
                                const PixelFormat &source, bool isFromClip) {
  std::vector<AVPixelFormat> accepted = pixelFormats(codec);
  std::erase_if(accepted, [](AVPixelFormat format) { return !sws_isSupportedOutput(format); });
  auto accepts = [&](AVPixelFormat format) {
    return accepted.empty() || std::ranges::count(accepted, format) > 0;
  };
  if (!options.pixelFormat.empty()) {
    AVPixelFormat format = av_get_pix_fmt(options.pixelFormat.c_str());
    if (format != AV_PIX_FMT_NONE && accepts(format))
      return format;
    std::string names;
    for (AVPixelFormat other : accepted)
      names += (names.empty() ? "; it takes " : ", ") + std::string(av_get_pix_fmt_name(other));
    throw std::runtime_error(std::string(codec.name) + " does not take the pixel format '" +
                             options.pixelFormat + "'" + names);
  }

  // RGB becomes what every player knows, unless the codec is there to lose nothing.
  AVPixelFormat wanted = withoutRange(source.format);
  bool isY4m = codec.id == AV_CODEC_ID_WRAPPED_AVFRAME;
  bool isLossy = avcodec_descriptor_get(codec.id)->props & AV_CODEC_PROP_LOSSY;
  if (source.isRgb() && accepts(AV_PIX_FMT_YUV420P) &&
      (isY4m || (isLossy && !(isFromClip && accepts(wanted)))))
    wanted = AV_PIX_FMT_YUV420P;
  // These two encoders refuse a size that is not a whole number of chroma samples.
  if ((codec.id == AV_CODEC_ID_H264 || codec.id == AV_CODEC_ID_HEVC) && !fitsSize(wanted, options))
    std::erase_if(accepted, [&](AVPixelFormat format) { return !fitsSize(format, options); });
  if (accepts(wanted))
    return wanted;

  accepted.push_back(AV_PIX_FMT_NONE);
  bool keepsAlpha = isFromClip && (av_pix_fmt_desc_get(wanted)->flags & AV_PIX_FMT_FLAG_ALPHA);
  AVPixelFormat best =
      avcodec_find_best_pix_fmt_of_list(accepted.data(), wanted, keepsAlpha, nullptr);
  if (!av_pix_fmt_desc_get(wanted)->log2_chroma_w && source.isRgb())
    return best;
  options.warn(std::string(codec.name) + " does not take " + av_get_pix_fmt_name(wanted) + " at " +
               std::to_string(options.width) + 'x' + std::to_string(options.height) +
               ", so the output is " + av_get_pix_fmt_name(best));
  return best;
}

void setColors(AVCodecContext &encoder, const Muxer &muxer, const PixelFormat &source,
               const Reader *clip) {
  if (clip) {
    encoder.color_primaries = clip->firstFrame().color_primaries;
    encoder.color_trc = clip->firstFrame().color_trc;
  }
  PixelFormat target = {encoder.width, encoder.height, encoder.pix_fmt};
  if (target.isRgb()) {
    encoder.colorspace = AVCOL_SPC_RGB;
    encoder.color_range = AVCOL_RANGE_JPEG;
    return;
  }
  if (source.isRgb()) {
    // y4m has no tag for the matrix, so it gets the one that players assume.
    encoder.colorspace = muxer.is("yuv4mpegpipe") ? target.assumedMatrix() : AVCOL_SPC_BT709;
    encoder.color_range = AVCOL_RANGE_MPEG;
    encoder.chroma_sample_location = AVCHROMA_LOC_LEFT;
    if (!clip) {
      encoder.color_primaries = AVCOL_PRI_BT709;
      encoder.color_trc = AVCOL_TRC_BT709;
    }
  } else {
    // A missing tag stays missing, unless players would then assume something else.
    target.matrix = source.matrix;
    target.range = source.range;
    encoder.colorspace =
        target.assumedMatrix() == source.assumedMatrix() ? source.matrix : source.assumedMatrix();
    encoder.color_range = target.isFullRange() == source.isFullRange() ? source.range
                          : source.isFullRange()                       ? AVCOL_RANGE_JPEG
                                                                       : AVCOL_RANGE_MPEG;
    encoder.chroma_sample_location = source.chromaLocation;
  }
  if (encoder.codec_id == AV_CODEC_ID_MJPEG)
    encoder.colorspace = AVCOL_SPC_BT470BG;
  if (encoder.codec_id == AV_CODEC_ID_MJPEG || withoutRange(encoder.pix_fmt) != encoder.pix_fmt)
    encoder.color_range = AVCOL_RANGE_JPEG;
}

void setTiming(AVCodecContext &encoder, const Muxer &muxer, const WriteOptions &options,
               const Reader *clip) {
  encoder.framerate = clip ? clip->frameRate() : av_d2q(options.frameRate, 1001000);
  bool countsFrames =
      muxer.is("yuv4mpegpipe") || muxer.is("avi") || muxer.is("mxf") ||
      encoder.codec_id == AV_CODEC_ID_MPEG1VIDEO || encoder.codec_id == AV_CODEC_ID_MPEG2VIDEO ||
      encoder.codec_id == AV_CODEC_ID_THEORA ||
      (encoder.codec_id == AV_CODEC_ID_MPEG4 && clip && clip->video().time_base.den > UINT16_MAX);
  encoder.time_base = clip && !countsFrames ? clip->video().time_base : av_inv_q(encoder.framerate);
}

void openWithOptions(AVCodecContext &encoder, const WriteOptions &options) {
  std::string name = encoder.codec->name;
  AVDictionary *settings = nullptr;
  if (name == "libx265")
    av_dict_set(&settings, "x265-params", "log-level=error", 0);
  for (const auto &[key, value] : options.codecOptions)
    av_dict_set(&settings, key.c_str(), value.c_str(), 0);
  // The older encoders default to 200 kbit/s at any size, so they get a fixed quality instead.
  if (encoder.bit_rate == 200'000 && !av_dict_get(settings, "b", nullptr, 0)) {
    encoder.flags |= AV_CODEC_FLAG_QSCALE;
    encoder.global_quality = (encoder.codec_id == AV_CODEC_ID_THEORA ? 8 : 3) * FF_QP2LAMBDA;
  }
  int status = avcodec_open2(&encoder, encoder.codec, &settings);
  Owner<AVDictionary, av_dict_free> unused(settings);
  check(status, "cannot encode with " + name);
  if (const AVDictionaryEntry *entry = av_dict_get(settings, "", nullptr, AV_DICT_IGNORE_SUFFIX))
    throw std::runtime_error(name + " has no option '" + entry->key +
                             "'; `ffmpeg -h encoder=" + name + "` lists them");
}

} // namespace

unsigned storedOrientation(const Muxer &muxer, const Reader *clip) {
  bool holdsOne = muxer.is("mp4") || muxer.is("mov") || muxer.is("ipod") ||
                  (LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100) &&
                   (muxer.is("matroska") || muxer.is("webm")));
  return clip && holdsOne ? clip->orientation() : 1;
}

Codec openVideoEncoder(const Muxer &muxer, WriteOptions options, const Reader *clip) {
  bool storesTurned = swapsAxes(storedOrientation(muxer, clip));
  if (storesTurned)
    std::swap(options.width, options.height);
  const AVCodec &codec = chooseEncoder(muxer, options.codec);
  PixelFormat source = {0, 0, options.bits > 8 ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24};
  if (clip)
    source = PixelFormat::of(clip->firstFrame());
  Codec encoder = muxer.newEncoder(codec);
  encoder->width = int(options.width);
  encoder->height = int(options.height);
  encoder->pix_fmt = choosePixelFormat(codec, options, source, clip != nullptr);
  setColors(*encoder, muxer, source, clip);
  setTiming(*encoder, muxer, options, clip);
  encoder->sample_aspect_ratio = {1, 1};
  if (clip) {
    AVRational ofFile = clip->video().sample_aspect_ratio;
    encoder->sample_aspect_ratio = ofFile.num ? ofFile : clip->firstFrame().sample_aspect_ratio;
    if (encoder->sample_aspect_ratio.num && swapsAxes(clip->orientation()) && !storesTurned)
      encoder->sample_aspect_ratio = av_inv_q(encoder->sample_aspect_ratio);
    encoder->field_order = clip->video().codecpar->field_order;
  }
  openWithOptions(*encoder, options);
  return encoder;
}

} // namespace glslcl::files::av
