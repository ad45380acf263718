// OpenEXR through its own library: the data window of a file's first part.
#include "media/pictures/codecs.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace glslcl::media::pictures {
namespace {

constexpr const char *kExrChannels[] = {"R", "G", "B", "A"};
constexpr const char *kTruncated = "the file ends before its last pixel";

// What an OpenEXR file holds besides its colours.
struct ExrNotes {
  Imf::Header header;
  std::map<std::string, std::vector<char>> channels; // such as depth, in four bytes a pixel
  bool isHalf = false;
};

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

Imf::Slice exrSlice(const Frame &frame, unsigned channel, const Imath::Box2i &window) {
  const Format format = frame.info.image.format;
  const Imf::PixelType type = format.scalar() == ScalarType::Uint ? Imf::UINT
                              : format.bits(0) == 16              ? Imf::HALF
                                                                  : Imf::FLOAT;
  return Imf::Slice::Make(type, frame.planes[0].data + channel * format.bits(0) / 8, window,
                          format.bytes(), frame.planes[0].pitch, 1, 1, channel == 3 ? 1.0 : 0.0);
}

Imf::Slice otherSlice(Imf::PixelType type, const std::vector<char> &bytes,
                      const Imath::Box2i &window) {
  return Imf::Slice::Make(type, bytes.data(), window, 4);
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
void readLuminanceChroma(Imf::IStream &stream, const Frame &frame) {
  Imf::RgbaInputFile file(stream);
  const Imath::Box2i &window = file.dataWindow();
  file.setFrameBuffer(reinterpret_cast<Imf::Rgba *>(exrSlice(frame, 0, window).base), 1,
                      frame.info.image.width);
  file.readPixels(window.min.y, window.max.y);
}

void readChannels(Imf::IStream &stream, const Frame &frame, const char *grey, ExrNotes &notes) {
  const Imath::Box2i &window = notes.header.dataWindow();
  const Imf::ChannelList &channels = notes.header.channels();
  Imf::FrameBuffer slices;
  for (unsigned channel = 0; channel < 4; ++channel)
    slices.insert(channel == 0 && grey ? grey : kExrChannels[channel],
                  exrSlice(frame, channel, window));
  for (auto other = channels.begin(); other != channels.end(); ++other)
    if (!slices.findSlice(other.name())) {
      std::vector<char> &bytes = notes.channels[other.name()];
      bytes.resize(size_t{frame.info.image.width} * frame.info.image.height * 4);
      slices.insert(other.name(), otherSlice(other.channel().type, bytes, window));
    }
  Imf::InputFile file(stream);
  file.setFrameBuffer(slices);
  file.readPixels(window.min.y, window.max.y);
  if (grey)
    changeTexels(frame, [](std::span<double, 4> rgba) { rgba[1] = rgba[2] = rgba[0]; });
}

Frame readExr(Imf::IStream &stream, const ReadOptions &options) {
  // The header alone comes first, since opening a file allocates tables as long as it says.
  ExrNotes notes;
  int version = 0;
  stream.seekg(4);
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  notes.header.readFrom(stream, version);
  if (Imf::isMultiPart(version))
    options.warn("only the first part of an OpenEXR file is read");
  const Imf::ChannelList &channels = notes.header.channels();
  const Imath::Box2i &window = notes.header.dataWindow();
  const char *grey = greyChannel(channels);
  const bool hasChroma = grey && channels.findChannel("RY");
  Frame frame =
      newPicture(int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1,
                 hasChroma ? "rgba16f" : exrFormat(channels, grey));
  stream.seekg(0);
  hasChroma ? readLuminanceChroma(stream, frame) : readChannels(stream, frame, grey, notes);

  FrameInfo &info = frame.info;
  info.isGrey = grey && !hasChroma;
  info.pixelAspect = notes.header.pixelAspectRatio();
  if (channels.findChannel("A"))
    info.alpha = isOpaque(frame) ? FrameInfo::Opaque : FrameInfo::Straight;
  notes.isHalf = info.image.format == Format("rgba16f");
  std::vector<std::string> names;
  for (const auto &[isThere, name] :
       {std::pair(window != notes.header.displayWindow(), "display window"),
        {notes.header.find("chromaticities") != notes.header.end(), "chromaticities"},
        {!notes.channels.empty(), "other channels"}})
    if (isThere)
      names.emplace_back(name);
  info.metadata = std::make_shared<effect::Metadata>(effect::Metadata{std::move(notes), names});

  if (options.asStored || info.alpha != FrameInfo::Straight ||
      info.image.format.scalar() != ScalarType::Float)
    return frame;
  // In floats, so that multiplying again gives the same halves. Light without alpha stays as it is.
  frame = convert(frame, "rgba32f");
  changeTexels(frame, [](std::span<double, 4> rgba) {
    for (double &value : rgba.first<3>())
      value /= rgba[3] > 0 ? rgba[3] : 1;
  });
  return frame;
}

// The source's attributes, with both windows scaled as the pixels were.
Imf::Header headerLike(const Imf::Header &old, int width, int height) {
  Imf::Header header = old;
  for (const char *stale : {"tiles", "preview", "chunkCount", "type", "name", "version"})
    header.erase(stale);
  header.channels() = {};
  header.lineOrder() = Imf::INCREASING_Y;
  const Imath::V2i size(width, height), one(1, 1), oldSize = old.dataWindow().size() + one;
  const auto scaled = [&](const Imath::V2i &at) {
    return Imath::V2i(int(std::lround(double(at.x) * size.x / oldSize.x)),
                      int(std::lround(double(at.y) * size.y / oldSize.y)));
  };
  const Imath::V2i corner = scaled(old.dataWindow().min);
  header.dataWindow() = {corner, corner + size - one};
  header.displayWindow() = {scaled(old.displayWindow().min),
                            scaled(old.displayWindow().max + one) - one};
  return header;
}

} // namespace

Frame decodeExr(std::string_view bytes, const ReadOptions &options) {
  ExrInput stream(bytes);
  try {
    return readExr(stream, options);
  } catch (const std::exception &error) {
    refuse(stream.ranOut ? kTruncated : error.what());
  }
}

std::string encodeExr(Frame frame, unsigned channels, const PictureOptions &options) {
  const FrameInfo info = frame.info;
  const ExrNotes *notes =
      info.metadata ? std::any_cast<ExrNotes>(&info.metadata->contents) : nullptr;
  const int width = int(info.image.width), height = int(stackedRows(info.image));
  Imf::Header header =
      notes ? headerLike(notes->header, width, height) : Imf::Header(width, height);
  header.compression() = Imf::ZIP_COMPRESSION; // the source's may lose detail
  header.pixelAspectRatio() = float(info.pixelAspect);
  if (!notes)
    warnOfLostMetadata(info.metadata.get(), "OpenEXR", options.warn);
  if (info.colour.primaries == Primaries::Bt2020)
    Imf::addChromaticities(header,
                           {{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, {0.3127, 0.329}});
  if (channels % 2 == 0 && !options.asStored && info.image.format.scalar() == ScalarType::Float) {
    Frame multiplied(info);
    frame.copyTo(multiplied);
    changeTexels(multiplied, [&](std::span<double, 4> rgba) {
      for (double &value : rgba.first<3>())
        value *= rgba[3] > 0 || !notes ? rgba[3] : 1;
    });
    frame = notes && notes->isHalf ? convert(multiplied, "rgba16f") : multiplied;
  }

  Imf::FrameBuffer slices;
  const auto add = [&](const std::string &name, const Imf::Slice &slice) {
    header.channels().insert(name, Imf::Channel(slice.type));
    slices.insert(name, slice);
  };
  const Imath::Box2i window = header.dataWindow();
  for (unsigned index = 0; index < channels; ++index) {
    const unsigned channel = channels == 2 ? 3 * index : index;
    add(channels < 3 && index == 0 ? "Y" : kExrChannels[channel], exrSlice(frame, channel, window));
  }
  if (notes && window == notes->header.dataWindow())
    for (const auto &[name, bytes] : notes->channels)
      add(name, otherSlice(notes->header.channels()[name].type, bytes, window));
  else if (notes && !notes->channels.empty())
    options.warn("an OpenEXR file's other channels are left out, because the size has changed");
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header); // its destructor writes the table of rows
    file.setFrameBuffer(slices);
    file.writePixels(height);
  }
  return stream.str();
}

} // namespace glslcl::media::pictures
