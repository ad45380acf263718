// FFmpeg's log, and the calls that changed between versions 5.1 and 8.
#include "media/video/av.h"

#include <cstdio>
#include <utility>

#define GLSLCL_HAS_CODED_SIDE_DATA (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))

namespace glslcl::media::av {
namespace {

thread_local std::string loggedError;

void noteLogLine(void *, int level, const char *format, va_list values) {
  if (level > AV_LOG_ERROR || !loggedError.empty())
    return;
  char line[512];
  std::vsnprintf(line, sizeof line, format, values);
  loggedError = line;
  loggedError.erase(loggedError.find_last_not_of(" .\n") + 1);
}

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
template <class T>
std::vector<T> acceptedValues(const AVCodec &codec, AVCodecConfig config) {
  const void *values = nullptr;
  int count = 0;
  avcodec_get_supported_config(nullptr, &codec, config, 0, &values, &count);
  return {static_cast<const T *>(values), static_cast<const T *>(values) + count};
}
#define GLSLCL_ACCEPTED(Type, config, member, end) acceptedValues<Type>(codec, config)
#else
template <class T>
std::vector<T> acceptedValues(const T *list, T end) {
  std::vector<T> values;
  while (list && *list != end)
    values.push_back(*list++);
  return values;
}
#define GLSLCL_ACCEPTED(Type, config, member, end) acceptedValues<Type>(codec.member, end)
#endif

} // namespace

void captureLog() { av_log_set_callback(noteLogLine); }

std::string takeLoggedError() { return std::exchange(loggedError, {}); }

std::string describe(int status) {
  char text[AV_ERROR_MAX_STRING_SIZE];
  av_strerror(status, text, sizeof text);
  std::string logged = takeLoggedError();
  return logged.empty() ? text : logged;
}

int check(int status, const std::string &subject) {
  if (status < 0)
    refuse(subject + ": " + describe(status));
  takeLoggedError();
  return status;
}

BufferRef openDevice(AVHWDeviceType type) {
  AVBufferRef *device = nullptr;
  check(av_hwdevice_ctx_create(&device, type, nullptr, nullptr, 0),
        std::string("cannot open a device for ") + av_hwdevice_get_type_name(type));
  return BufferRef(device);
}

Codec openDecoder(const AVStream &stream, const std::string &hardware) {
  const AVCodecID id = stream.codecpar->codec_id;
  const AVCodec *codec = avcodec_find_decoder(id);
  // Only libvpx reads the alpha that WebM keeps beside the colours.
  if (const AVDictionaryEntry *mode = av_dict_get(stream.metadata, "alpha_mode", nullptr, 0);
      mode && *mode->value == '1' && isAnyOf(id, {AV_CODEC_ID_VP8, AV_CODEC_ID_VP9}))
    codec = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
  else if (id == AV_CODEC_ID_AV1 && !hardware.empty()) // the usual one, dav1d, is software alone
    codec = avcodec_find_decoder_by_name("av1");
  if (!codec)
    refuse(std::string("FFmpeg lacks a decoder for ") + avcodec_get_name(id));
  const std::string subject = std::string("cannot start the decoder ") + codec->name;
  Codec decoder(allocated(avcodec_alloc_context3(codec)));
  check(avcodec_parameters_to_context(decoder.get(), stream.codecpar), subject);
  decoder->pkt_timebase = stream.time_base;
  decoder->thread_count = 0; // as many as there are cores
  if (!hardware.empty()) {
    const AVHWDeviceType type = av_hwdevice_find_type_by_name(hardware.c_str());
    if (type == AV_HWDEVICE_TYPE_NONE)
      refuse("FFmpeg has no hardware called " + inQuotes(hardware) +
             "; `ffmpeg -hwaccels` lists the kinds");
    decoder->hw_device_ctx = openDevice(type).release();
  }
  check(avcodec_open2(decoder.get(), codec, nullptr), subject);
  return decoder;
}

std::vector<AVPixelFormat> pixelFormats(const AVCodec &codec) {
  return GLSLCL_ACCEPTED(AVPixelFormat, AV_CODEC_CONFIG_PIX_FORMAT, pix_fmts, AV_PIX_FMT_NONE);
}

std::vector<AVSampleFormat> sampleFormats(const AVCodec &codec) {
  return GLSLCL_ACCEPTED(AVSampleFormat, AV_CODEC_CONFIG_SAMPLE_FORMAT, sample_fmts,
                         AV_SAMPLE_FMT_NONE);
}

std::vector<int> sampleRates(const AVCodec &codec) {
  return GLSLCL_ACCEPTED(int, AV_CODEC_CONFIG_SAMPLE_RATE, supported_samplerates, 0);
}

std::vector<std::pair<std::string, std::string>> entriesOf(const AVDictionary *dictionary) {
  std::vector<std::pair<std::string, std::string>> entries;
  for (const AVDictionaryEntry *entry = nullptr;
       (entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX));)
    entries.emplace_back(entry->key, entry->value);
  return entries;
}

int64_t &durationOf(AVFrame &frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return frame.duration;
#else
  return frame.pkt_duration;
#endif
}

FrameInfo::Fields fieldsOf(const AVFrame &frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  const bool has = frame.flags & AV_FRAME_FLAG_INTERLACED;
  const bool isTopFirst = frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
  const bool has = frame.interlaced_frame, isTopFirst = frame.top_field_first;
#endif
  return !has ? FrameInfo::Progressive : isTopFirst ? FrameInfo::TopFirst : FrameInfo::BottomFirst;
}

void setFields(AVFrame &frame, FrameInfo::Fields fields) {
#ifdef AV_FRAME_FLAG_INTERLACED
  frame.flags = (fields ? AV_FRAME_FLAG_INTERLACED : 0) |
                (fields == FrameInfo::TopFirst ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#endif
#if LIBAVUTIL_VERSION_MAJOR < 60 // some filters read these for as long as they exist
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  frame.interlaced_frame = fields != FrameInfo::Progressive;
  frame.top_field_first = fields == FrameInfo::TopFirst;
#pragma GCC diagnostic pop
#endif
}

std::span<const AVPacketSideData> sideDataOf(const AVStream &stream) {
#if GLSLCL_HAS_CODED_SIDE_DATA
  return {stream.codecpar->coded_side_data, size_t(stream.codecpar->nb_coded_side_data)};
#else
  return {stream.side_data, size_t(stream.nb_side_data)};
#endif
}

std::span<const uint8_t> sideDataOf(const AVStream &stream, AVPacketSideDataType type) {
  for (const AVPacketSideData &data : sideDataOf(stream))
    if (data.type == type)
      return {data.data, data.size};
  return {};
}

std::span<const uint8_t> sideDataOf(const AVFrame &frame, AVFrameSideDataType type) {
  const AVFrameSideData *data = av_frame_get_side_data(&frame, type);
  return data ? std::span<const uint8_t>(data->data, data->size) : std::span<const uint8_t>();
}

void addSideData(AVStream &stream, AVPacketSideDataType type, std::span<const uint8_t> data) {
#if GLSLCL_HAS_CODED_SIDE_DATA
  AVCodecParameters &codec = *stream.codecpar;
  uint8_t *copy =
      allocated(av_packet_side_data_new(&codec.coded_side_data, &codec.nb_coded_side_data, type,
                                        data.size(), 0))
          ->data;
#else
  uint8_t *copy = allocated(av_stream_new_side_data(&stream, type, data.size()));
#endif
  std::ranges::copy(data, copy);
}

} // namespace glslcl::media::av
