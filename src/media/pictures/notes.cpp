// Reads a picture's notes, drops those that the result makes untrue, and writes the rest.
#include "media/pictures/notes.h"

#include <brotli/decode.h>
#include <zlib.h>

#include <algorithm>
#include <mutex>

namespace glslcl::media::pictures {
namespace {

constexpr size_t kAfterPngHeader = 33;
constexpr std::string_view kColourBox = "colrnclx"; // then 16 bits each of primaries and transfer

// The XMP toolkit under Exiv2 serves one thread at a time.
std::unique_lock<std::mutex> lockExiv2() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
  return lock;
}

auto openInExiv2(std::string_view file) {
  auto image = Exiv2::ImageFactory::open(reinterpret_cast<const Exiv2::byte *>(file.data()),
                                         long(file.size()));
  image->readMetadata();
  return image;
}

template <class Data, class Test>
void eraseKeys(Data &data, Test test) {
  for (auto at = data.begin(); at != data.end();)
    at = test(at->key()) ? data.erase(at) : std::next(at);
}

bool holdsAny(std::string_view key, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return key.find(word) != key.npos; });
}

// Previews would show the picture as it was, and a TIFF's first directory also lays out its pixels.
bool describesOldPixels(const std::string &key) {
  if (key.starts_with("Exif.Image."))
    return !holdsAny(key, {"Make", "Model", "DateTime", "Artist", "Copyright", "Description",
                           "Software", "Document", "Rating", ".XP", "HostComputer"});
  return holdsAny(key, {"Exif.Image", "Exif.SubImage", "Thumb", "Preview", "Dimension",
                        "tiff.Orientation", "tiff.ImageWidth", "tiff.ImageLength", "Xmp.hdrgm",
                        "Xmp.GCamera", "Xmp.GImage", "Xmp.GDepth", "Container"});
}

bool namesPlace(const std::string &key) {
  return holdsAny(key, {"GPS", "Gps", "Latitude", "Longitude", "Altitude", "Location", "City",
                        "Country", "Landmark", "ProvinceState", ".State"});
}

void readExif(std::string_view file, const std::optional<NoteBlocks> &blocks, Notes &notes) {
  const auto lock = lockExiv2();
  try {
    if (!blocks) {
      const auto image = openInExiv2(file);
      notes.exif = image->exifData();
      notes.xmp = image->xmpData();
      notes.iptc = image->iptcData();
    } else {
      if (const std::string &exif = blocks->exif; !exif.empty())
        Exiv2::ExifParser::decode(notes.exif, reinterpret_cast<const Exiv2::byte *>(exif.data()),
                                  uint32_t(exif.size()));
      Exiv2::XmpParser::decode(notes.xmp, blocks->xmp);
    }
  } catch (const std::exception &) { // it knows fewer types than libvips, which reports damage
  }
  const auto number = [&](const char *key) {
    const auto found = notes.exif.findKey(Exiv2::ExifKey(key));
    return found == notes.exif.end() || found->count() == 0 ? 0 : int(found->toFloat());
  };
  notes.orientation = std::max(number("Exif.Image.Orientation"), 1);
  if (const int density = number("Exif.Image.YResolution"); density > 1)
    notes.pixelsPerMm = density / (number("Exif.Image.ResolutionUnit") == 3 ? 10 : 25.4);
  notes.startsWithPreview = number("Exif.Image.NewSubfileType") & 1;
  notes.previewFollows = number("Exif.Thumbnail.NewSubfileType") & 1;
  eraseKeys(notes.exif, describesOldPixels);
  eraseKeys(notes.xmp, describesOldPixels);
  eraseKeys(notes.iptc, describesOldPixels);
}

uint32_t bigEndianAt(std::string_view bytes, size_t at) {
  uint32_t value = 0;
  for (const char byte : bytes.substr(std::min(at, bytes.size()), 4))
    value = value << 8 | uint8_t(byte);
  return value;
}

std::string bigEndian(uint32_t value) {
  return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

void readChunks(std::string_view file, Notes &notes, Colour &colour) {
  bool isStated = false; // by a chunk that overrides gAMA and cHRM
  uint32_t gamma = 0, redX = 0;
  for (size_t at = 8, size = 0; at + 12 + (size = bigEndianAt(file, at)) <= file.size();
       at += 12 + size) {
    const std::string_view name = file.substr(at + 4, 4), body = file.substr(at + 8, size);
    if (name == "acTL" && bigEndianAt(body, 0) > 1)
      notes.plays = int(bigEndianAt(body, 4));
    if (name == "cICP" && size == 4)
      colour = {Primaries(body[0]), Transfer(body[1])};
    isStated |= name == "cICP" || name == "sRGB" || name == "iCCP";
    gamma = name == "gAMA" ? bigEndianAt(body, 0) : gamma;
    redX = name == "cHRM" ? bigEndianAt(body, 8) : redX;
    const bool isText = holdsAny(name, {"tEXt", "zTXt", "iTXt"}) &&
                        !body.starts_with("Raw profile") && !body.starts_with("XML:") &&
                        !body.starts_with("exif:") && !namesPlace(std::string(body.substr(0, 79)));
    if (isText || holdsAny(name, {"gAMA", "cHRM", "sRGB", "mDCV", "cLLI"}))
      notes.chunks += file.substr(at, 12 + size);
  }
  const auto differs = [](uint32_t value, int usual) {
    return value != 0 && std::abs(int(value) - usual) > 1000;
  };
  if (!isStated && gamma == 100000)
    colour.transfer = Transfer::Linear;
  else if (!isStated)
    notes.hasOwnColours = differs(gamma, 45455) || differs(redX, 64000);
}

std::string boxOf(std::string_view type, const std::string &body) {
  return body.empty() ? "" : bigEndian(8 + body.size()).append(type) + body;
}

// The first box whose type and body start in this way, without its header (ISO/IEC 18181-2).
std::string_view findBox(std::string_view file, std::string_view start) {
  for (size_t size = 0; (size = bigEndianAt(file, 0)) >= 8 && size <= file.size();
       file.remove_prefix(size))
    if (file.substr(4, size - 4).starts_with(start))
      return file.substr(8, size - 8);
  return {};
}

std::string unpackedBox(std::string_view file, const std::string &type) {
  const std::string_view packed = findBox(file, "brob" + type);
  if (packed.empty())
    return std::string(findBox(file, type));
  size_t size = 16 << 20;
  std::string body(size, '\0');
  if (!BrotliDecoderDecompress(packed.size() - 4,
                               reinterpret_cast<const uint8_t *>(packed.data() + 4), &size,
                               reinterpret_cast<uint8_t *>(body.data())))
    refuse("its metadata is damaged, or larger than 16 MiB");
  return body.erase(size);
}

} // namespace

NoteBlocks jxlBlocksOf(std::string_view file) {
  std::string exif = unpackedBox(file, "Exif"); // it starts with the offset of its TIFF header
  return {exif.erase(0, size_t{4} + bigEndianAt(exif, 0)), unpackedBox(file, "xml ")};
}

std::string withJxlBlocks(std::string file, const NoteBlocks &blocks) {
  using namespace std::string_literals;
  if (file.starts_with('\xff'))
    file = boxOf("JXL ", "\r\n\x87\n") + boxOf("ftyp", "jxl \0\0\0\0jxl "s) + boxOf("jxlc", file);
  const std::string_view level = findBox(file, "jxll"), // which must stay third
      head = level.empty() ? findBox(file, "ftyp") : level;
  const NoteBlocks own = jxlBlocksOf(file);
  const bool addsExif = own.exif.empty() && !blocks.exif.empty();
  return file.insert(head.data() + head.size() - file.data(),
                     boxOf("Exif", addsExif ? bigEndian(0) + blocks.exif : "") +
                         boxOf("xml ", own.xmp.empty() ? blocks.xmp : ""));
}

std::vector<std::string> Notes::names() const {
  // Every writer adds a few tags of its own, which no one would miss.
  const auto isTelling = [](const Exiv2::Exifdatum &tag) {
    return holdsAny(tag.key(), {"Make", "Model", "DateTime", "Artist", "Copyright", "Description",
                                "Interoperability"});
  };
  std::vector<std::string> found;
  for (const auto &[isThere, name] :
       {std::pair(std::any_of(exif.begin(), exif.end(), isTelling), "EXIF"),
        {!xmp.empty(), "XMP"},
        {!iptc.empty(), "IPTC"},
        {hasOwnColours, "gamma and chromaticities"}})
    if (isThere)
      found.emplace_back(name);
  return found;
}

Notes readNotes(std::string_view file, const std::optional<NoteBlocks> &blocks,
                const PictureType &type, Colour &colour) {
  Notes notes;
  readExif(file, blocks, notes);
  if (type.library == "png")
    readChunks(file, notes, colour);
  if (const size_t at = file.substr(0, 1 << 16).find(kColourBox);
      type.library == "heif" && at != file.npos) {
    const uint32_t both = bigEndianAt(file, at + kColourBox.size());
    colour = {Primaries(both >> 16), Transfer(both)};
  }
  return notes;
}

std::string withNotes(const std::string &file, const Notes &notes, const FrameInfo &result,
                      bool keepsLocation) {
  const auto lock = lockExiv2();
  const auto image = openInExiv2(file);
  const auto isLeftOut = [&](const std::string &key) { return !keepsLocation && namesPlace(key); };
  Notes kept = notes;
  eraseKeys(kept.exif, isLeftOut);
  eraseKeys(kept.xmp, isLeftOut);
  eraseKeys(kept.iptc, isLeftOut);
  Exiv2::ExifData &exif = image->exifData();
  for (const Exiv2::Exifdatum &tag : kept.exif)
    exif.add(tag);
  if (!kept.exif.empty()) {
    const auto perInch = [&](double aspect) {
      return Exiv2::URational(uint32_t(std::lround(notes.pixelsPerMm * 2540 / aspect)), 100);
    };
    exif["Exif.Image.XResolution"] = perInch(result.pixelAspect);
    exif["Exif.Image.YResolution"] = perInch(1);
    exif["Exif.Image.ResolutionUnit"] = uint16_t{2};
  }
  image->setXmpData(kept.xmp);
  if (image->checkMode(Exiv2::mdIptc) & Exiv2::amWrite)
    image->setIptcData(kept.iptc);
  image->writeMetadata();
  Exiv2::BasicIo &bytes = image->io();
  return {reinterpret_cast<const char *>(bytes.mmap()), bytes.size()};
}

std::string withColourTags(std::string file, const PictureType &type, const Notes &notes,
                           const Colour &colour) {
  const auto primaries = char(colour.primaries == Primaries::Unknown ? 1 : int(colour.primaries));
  const auto transfer = char(colour.transfer == Transfer::Unknown ? 13 : int(colour.transfer));
  // Viewers darken a picture that says it has video's curve, so that is left unsaid.
  const bool isSpecial = colour.isHdr() || colour.transfer == Transfer::Linear ||
                         (colour.primaries >= Primaries::Bt2020 && colour.profile.empty());
  if (type.library == "png") {
    const std::string body = std::string("cICP") + primaries + transfer + '\0' + '\1';
    const uLong sum = crc32(0, reinterpret_cast<const Bytef *>(body.data()), uInt(body.size()));
    return file.insert(kAfterPngHeader,
                       notes.chunks + (isSpecial ? bigEndian(4) + body + bigEndian(sum) : ""));
  }
  if (!isSpecial || !(type.holds & PictureType::kTags))
    return file;
  const size_t at = file.find(kColourBox);
  if (at == std::string::npos)
    refuse("this libvips writes no colour tags; .png keeps them");
  return file.replace(at + kColourBox.size(), 4, {'\0', primaries, '\0', transfer});
}

} // namespace glslcl::media::pictures
