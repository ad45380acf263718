// FFmpeg's objects with owners, its errors as exceptions, and the calls that differ by version.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace glslcl::files::av {

template <auto Free>
struct Freer {
  template <class T>
  void operator()(T *object) const {
    Free(&object);
  }
};
template <class T, auto Free>
using Owner = std::unique_ptr<T, Freer<Free>>;
using Frame = Owner<AVFrame, av_frame_free>;
using Packet = Owner<AVPacket, av_packet_free>;
using Codec = Owner<AVCodecContext, avcodec_free_context>;

template <class T>
T *allocated(T *object) {
  if (!object)
    throw std::bad_alloc();
  return object;
}
inline Frame newFrame() { return Frame(allocated(av_frame_alloc())); }
inline Packet newPacket() { return Packet(allocated(av_packet_alloc())); }

// FFmpeg's log says more than its status codes, so its errors are kept and nothing is printed.
void captureLog();
std::string takeLoggedError(); // the first on this thread since the last call, or empty
std::string describe(int status);
// Returns `status`, or throws "SUBJECT: CAUSE" if it is negative.
int check(int status, const std::string &subject);

// Returns null if FFmpeg has no decoder for the stream.
Codec openDecoder(const AVStream &stream);

// What an encoder accepts. An empty list means anything.
std::vector<AVPixelFormat> pixelFormats(const AVCodec &codec);
std::vector<AVSampleFormat> sampleFormats(const AVCodec &codec);
std::vector<int> sampleRates(const AVCodec &codec);

int64_t durationOf(const AVFrame &frame);
std::span<const uint8_t> sideData(const AVStream &stream, AVPacketSideDataType type);
void copySideData(const AVStream &from, AVStream &to, AVPacketSideDataType type);

} // namespace glslcl::files::av
