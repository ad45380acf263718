// FFmpeg's log, and the calls that changed between versions 5.1 and 8.
#include "media/video/av.h"

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <utility>

#define GLSLCL_HAS_CODED_SIDE_DATA (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))

namespace glslcl::files::av {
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
    throw std::runtime_error(subject + ": " + describe(status));
  takeLoggedError();
  return status;
}

Codec openDecoder(const AVStream &stream) {
  const AVCodec *codec = avcodec_find_decoder(stream.codecpar->codec_id);
  if (!codec)
    return nullptr;
  std::string subject = std::string("cannot start the decoder ") + codec->name;
  Codec decoder(allocated(avcodec_alloc_context3(codec)));
  check(avcodec_parameters_to_context(decoder.get(), stream.codecpar), subject);
  decoder->pkt_timebase = stream.time_base;
  decoder->thread_count = 0; // as many as there are cores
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

int64_t durationOf(const AVFrame &frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return frame.duration;
#else
  return frame.pkt_duration;
#endif
}

std::span<const uint8_t> sideData(const AVStream &stream, AVPacketSideDataType type) {
#if GLSLCL_HAS_CODED_SIDE_DATA
  std::span all(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
  std::span all(stream.side_data, stream.nb_side_data);
#endif
  for (const AVPacketSideData &data : all)
    if (data.type == type)
      return {data.data, data.size};
  return {};
}

void copySideData(const AVStream &from, AVStream &to, AVPacketSideDataType type) {
  std::span<const uint8_t> data = sideData(from, type);
  if (data.empty())
    return;
#if GLSLCL_HAS_CODED_SIDE_DATA
  uint8_t *copy =
      allocated(av_packet_side_data_new(&to.codecpar->coded_side_data,
                                        &to.codecpar->nb_coded_side_data, type, data.size(), 0))
          ->data;
#else
  uint8_t *copy = allocated(av_stream_new_side_data(&to, type, data.size()));
#endif
  std::ranges::copy(data, copy);
}

} // namespace glslcl::files::av
