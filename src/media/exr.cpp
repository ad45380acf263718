// OpenEXR through its own library: the data window of a file's first part.
#include "media/codecs.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfXdr.h>

#include <algorithm>

namespace glslcl::files {
namespace {

constexpr const char *kExrChannels[] = {"R", "G", "B", "A"};

struct ExrInput : Imf::IStream {
  std::string_view bytes;
  uint64_t position = 0;
  bool ranOut = false;

  explicit ExrInput(std::string_view file) : IStream("input"), bytes(file) {}
  uint64_t tellg() override { return position; }
  void seekg(uint64_t to) override { position = to; }
  bool read(char *into, int size) override {
    // OpenEXR 3.3 reads ahead, catches the exception, and asks the position how much there was.
    const size_t copied = position < bytes.size() ? bytes.copy(into, size, position) : 0;
    position += copied;
    if (copied < size_t(size)) {
      ranOut = true;
      throw std::runtime_error(kTruncated);
    }
    return position < bytes.size();
  }
};

Imf::Slice exrSlice(const Picture &picture, unsigned channel, const Imath::Box2i &window) {
  Format format = picture.format();
  Imf::PixelType type = format.scalar() == ScalarType::Uint ? Imf::UINT
                        : format.bits(0) == 16              ? Imf::HALF
                                                            : Imf::FLOAT;
  return Imf::Slice::Make(type, &picture.texels()[channel * format.bits(0) / 8], window,
                          format.bytes(), picture.rowBytes(), 1, 1, channel == 3 ? 1.0 : 0.0);
}

// The channel that holds grey: luminance, or the only one there is. Null for a colour file.
const char *greyChannel(const Imf::ChannelList &channels) {
  if (channels.findChannel("R") || channels.findChannel("G") || channels.findChannel("B"))
    return nullptr;
  if (channels.findChannel("Y"))
    return "Y";
  Imf::ChannelList::ConstIterator first = channels.begin(), second = first;
  if (first == channels.end() || ++second != channels.end())
    throw std::runtime_error("it has several channels, but none named R, G, B or Y");
  return first.name();
}

Format exrFormat(const Imf::ChannelList &channels, const char *grey) {
  auto allAre = [&](Imf::PixelType type) {
    auto fits = [&](const char *name) {
      const Imf::Channel *channel = name ? channels.findChannel(name) : nullptr;
      return !channel || channel->type == type;
    };
    return fits(grey) && std::ranges::all_of(kExrChannels, fits);
  };
  return allAre(Imf::HALF) ? "rgba16f" : allAre(Imf::UINT) ? "rgba32ui" : "rgba32f";
}

// Only the library's RGBA interface rebuilds colour from subsampled chroma.
void readLuminanceChroma(Imf::IStream &stream, const Picture &picture) {
  Imf::RgbaInputFile file(stream);
  const Imath::Box2i &window = file.dataWindow();
  file.setFrameBuffer(reinterpret_cast<Imf::Rgba *>(exrSlice(picture, 0, window).base), 1,
                      picture.width());
  file.readPixels(window.min.y, window.max.y);
}

void spreadGrey(const Picture &picture) {
  std::span<std::byte> texels = picture.texels();
  size_t size = picture.format().bits(0) / 8;
  for (size_t at = 0; at < texels.size(); at += 4 * size)
    for (size_t channel = 1; channel < 3; ++channel)
      std::copy_n(&texels[at], size, &texels[at + channel * size]);
}

Picture readExr(Imf::IStream &stream) {
  // The header alone comes first, since opening a file allocates tables as long as it says.
  Imf::Header header;
  int version = 0;
  stream.seekg(4);
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  header.readFrom(stream, version);
  const Imf::ChannelList &channels = header.channels();
  const Imath::Box2i &window = header.dataWindow();
  const char *grey = greyChannel(channels);
  bool hasChroma = grey && channels.findChannel("RY");
  Picture picture(int64_t{window.max.x} - window.min.x + 1,
                  int64_t{window.max.y} - window.min.y + 1,
                  hasChroma ? "rgba16f" : exrFormat(channels, grey));
  stream.seekg(0);
  if (hasChroma) {
    readLuminanceChroma(stream, picture);
    return picture;
  }

  Imf::FrameBuffer frame;
  for (unsigned channel = 0; channel < 4; ++channel)
    frame.insert(kExrChannels[channel], exrSlice(picture, channel, window));
  if (grey)
    frame.insert(grey, exrSlice(picture, 0, window));
  Imf::InputFile file(stream);
  file.setFrameBuffer(frame);
  file.readPixels(window.min.y, window.max.y);
  if (grey)
    spreadGrey(picture);
  return picture;
}

} // namespace

Picture decodeExr(std::string_view bytes) {
  ExrInput stream(bytes);
  try {
    return readExr(stream);
  } catch (const std::exception &) {
    if (stream.ranOut)
      throw std::runtime_error(kTruncated);
    throw;
  }
}

std::string encodeExr(const Picture &picture, EncodeOptions options) {
  Imf::Header header(picture.width(), picture.height());
  Imf::FrameBuffer frame;
  for (unsigned channel = 0; channel < options.channels; ++channel) {
    const char *name = options.channels == 1 ? "Y" : kExrChannels[channel];
    Imf::Slice slice = exrSlice(picture, channel, header.dataWindow());
    header.channels().insert(name, Imf::Channel(slice.type));
    frame.insert(name, slice);
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header); // its destructor writes the table of rows
    file.setFrameBuffer(frame);
    file.writePixels(picture.height());
  }
  return stream.str();
}

} // namespace glslcl::files
