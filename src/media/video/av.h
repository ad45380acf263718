// FFmpeg's objects with owners, its errors as exceptions, and the calls that differ by version.
#pragma once

#include "media/video.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>

namespace glslcl::media::av {

template <auto Free>
struct Freer {
  template <class T>
  void operator()(T *object) const {
    Free(&object);
  }
};
template <class T, auto Free>
using Owner = std::unique_ptr<T, Freer<Free>>;
using AvFrame = Owner<AVFrame, av_frame_free>;
using Packet = Owner<AVPacket, av_packet_free>;
using Codec = Owner<AVCodecContext, avcodec_free_context>;
using BufferRef = Owner<AVBufferRef, av_buffer_unref>;

template <class T>
T *allocated(T *object) {
  if (!object)
    throw std::bad_alloc();
  return object;
}
inline AvFrame newFrame() { return AvFrame(allocated(av_frame_alloc())); }
inline Packet newPacket() { return Packet(allocated(av_packet_alloc())); }

template <class T>
bool isAnyOf(T value, std::initializer_list<std::type_identity_t<T>> values) {
  return std::ranges::count(values, value) > 0;
}

// FFmpeg's log says more than its status codes, so its errors are kept and nothing is printed.
void captureLog();
std::string takeLoggedError(); // the first on this thread since the last call, or empty
std::string describe(int status);
// Returns `status`, or throws "SUBJECT: CAUSE" if it is negative.
int check(int status, const std::string &subject);

// `hardware` is FFmpeg's name for a kind of device, or empty.
Codec openDecoder(const AVStream &stream, const std::string &hardware = "");
BufferRef openDevice(AVHWDeviceType type);

// What an encoder accepts. An empty list means anything.
std::vector<AVPixelFormat> pixelFormats(const AVCodec &codec);
std::vector<AVSampleFormat> sampleFormats(const AVCodec &codec);
std::vector<int> sampleRates(const AVCodec &codec);

inline AVRational rational(double value) { return av_d2q(value, INT32_MAX); }
inline std::span<AVStream *> streamsOf(const AVFormatContext &file) {
  return {file.streams, file.nb_streams};
}
std::vector<std::pair<std::string, std::string>> entriesOf(const AVDictionary *dictionary);

int64_t &durationOf(AVFrame &frame);
FrameInfo::Fields fieldsOf(const AVFrame &frame);
void setFields(AVFrame &frame, FrameInfo::Fields fields);
std::span<const AVPacketSideData> sideDataOf(const AVStream &stream);
std::span<const uint8_t> sideDataOf(const AVStream &stream, AVPacketSideDataType type);
std::span<const uint8_t> sideDataOf(const AVFrame &frame, AVFrameSideDataType type);
void addSideData(AVStream &stream, AVPacketSideDataType type, std::span<const uint8_t> data);

} // namespace glslcl::media::av
