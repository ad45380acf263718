// TIFF through libtiff: the first page of a file.
#include "media/codecs.h"

#include <tiffio.h>

#include <algorithm>
#include <bit>
#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace glslcl::files {
namespace {

// An open TIFF file in memory, whose faults become exceptions.
class TiffSession {
public:
  TIFF *tiff = nullptr;
  std::string written;

  TiffSession(std::string_view bytes, const char *mode) : bytes_(bytes) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
      throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, noteError, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options, [](TIFF *, void *, const char *, const char *, va_list) { return 1; }, nullptr);
    tiff = TIFFClientOpenExt(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; },
        [](thandle_t handle) -> toff_t { return self(handle).bytes_.size(); }, nullptr, nullptr,
        options);
    TIFFOpenOptionsFree(options);
    check(tiff != nullptr);
  }
  TiffSession(const TiffSession &) = delete;
  ~TiffSession() { TIFFClose(tiff); }

  void check(bool succeeded) const {
    if (!succeeded)
      throw std::runtime_error(ranOut_ ? kTruncated : message_);
  }

  template <class T>
  T field(uint32_t tag, T absent = 0) const {
    TIFFGetFieldDefaulted(tiff, tag, &absent);
    return absent;
  }

private:
  static TiffSession &self(void *handle) { return *static_cast<TiffSession *>(handle); }

  static int noteError(TIFF *, void *handle, const char *, const char *format, va_list values) {
    std::vsnprintf(self(handle).message_, sizeof message_, format, values);
    return 1;
  }
  static tmsize_t read(thandle_t handle, void *into, tmsize_t size) {
    TiffSession &file = self(handle);
    tmsize_t got = file.bytes_.copy(static_cast<char *>(into), size,
                                    std::min<size_t>(file.position_, file.bytes_.size()));
    file.ranOut_ |= got < size;
    file.position_ += got;
    return got;
  }
  static tmsize_t write(thandle_t handle, void *from, tmsize_t size) {
    TiffSession &file = self(handle);
    file.written.resize(std::max<size_t>(file.written.size(), file.position_ + size));
    std::memcpy(&file.written[file.position_], from, size);
    file.bytes_ = file.written;
    file.position_ += size;
    return size;
  }
  static toff_t seek(thandle_t handle, toff_t offset, int from) {
    TiffSession &file = self(handle);
    toff_t start = from == SEEK_SET ? 0 : from == SEEK_CUR ? file.position_ : file.bytes_.size();
    return file.position_ = start + offset;
  }

  std::string_view bytes_;
  toff_t position_ = 0;
  bool ranOut_ = false;
  char message_[1024] = "it is damaged";
};

// The format that holds a file's samples as they are, if there is one.
std::optional<Format> directTiffFormat(const TiffSession &file) {
  auto photometric = file.field<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  auto bits = file.field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  auto kind = file.field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if ((photometric != PHOTOMETRIC_MINISBLACK && photometric != PHOTOMETRIC_RGB) ||
      (kind != SAMPLEFORMAT_UINT && kind != SAMPLEFORMAT_IEEEFP))
    return std::nullopt;
  const char *suffix = kind == SAMPLEFORMAT_IEEEFP ? "f" : bits == 32 ? "ui" : "";
  return Format::find("rgba" + std::to_string(bits) + suffix);
}

// Reads strips or tiles, whose samples lie together or in a plane each.
template <class Sample>
void readTiffSamples(const TiffSession &file, const Picture &picture, bool hasAlpha) {
  TIFF *tiff = file.tiff;
  bool isTiled = TIFFIsTiled(tiff);
  bool isPlanar = file.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  unsigned samples = file.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL), step = isPlanar ? 1 : samples;
  unsigned colors = file.field<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB ? 3 : 1;
  file.check(samples >= colors + hasAlpha);
  size_t width = isTiled ? file.field<uint32_t>(TIFFTAG_TILEWIDTH) : picture.width();
  size_t height = isTiled ? file.field<uint32_t>(TIFFTAG_TILELENGTH)
                          : std::min(file.field<uint32_t>(TIFFTAG_ROWSPERSTRIP), picture.height());
  checkPictureSize(width, height);
  std::unique_ptr<Sample[]> piece(new Sample[width * height * step]);
  tmsize_t pieceBytes = width * height * step * sizeof(Sample);

  constexpr std::array<double, 4> kOpaque = {0, 0, 0, 1};
  std::array<Sample, 4> opaque;
  picture.format().encode(std::span<const double>(kOpaque),
                          std::as_writable_bytes(std::span(opaque)));
  auto readPiece = [&](size_t left, size_t top, unsigned plane) {
    file.check((isTiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane),
                                              piece.get(), pieceBytes)
                        : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane),
                                               piece.get(), pieceBytes)) >= 0);
  };
  for (size_t top = 0; top < picture.height(); top += height)
    for (size_t left = 0; left < picture.width(); left += width)
      for (unsigned channel = 0; channel < 4; ++channel) {
        unsigned sample = channel == 3 ? colors : channel % colors;
        bool isStored = channel < 3 || hasAlpha;
        if (isStored && (isPlanar || channel == 0))
          readPiece(left, top, isPlanar ? sample : 0);
        size_t columns = std::min(width, picture.width() - left);
        for (size_t y = 0; y < height && top + y < picture.height(); ++y) {
          Sample *to = reinterpret_cast<Sample *>(picture.row(top + y).data()) + 4 * left + channel;
          for (size_t x = 0; x < columns; ++x)
            to[4 * x] =
                isStored ? piece[(y * width + x) * step + (isPlanar ? 0 : sample)] : opaque[3];
        }
      }
}

// libtiff itself turns palettes, inks, YCbCr and small samples into 8-bit RGBA.
void readTiffAsRgba(const TiffSession &file, const Picture &picture) {
  static_assert(std::endian::native == std::endian::little, "libtiff packs red in the low byte");
  // Asking for the file's own orientation leaves the rows as they are stored.
  file.check(TIFFReadRGBAImageOriented(file.tiff, picture.width(), picture.height(),
                                       reinterpret_cast<uint32_t *>(picture.texels().data()),
                                       file.field<uint16_t>(TIFFTAG_ORIENTATION), 1));
}

void divideByAlpha(const Picture &picture) {
  std::vector<double> values(size_t{picture.width()} * 4);
  for (uint32_t y = 0; y < picture.height(); ++y) {
    picture.format().decode(picture.row(y), std::span(values));
    for (size_t at = 0; at < values.size(); ++at)
      if (double alpha = values[at | 3]; at % 4 < 3 && alpha > 0)
        values[at] /= alpha;
    picture.format().encode(std::span<const double>(values), picture.row(y));
  }
}

} // namespace

Picture decodeTiff(std::string_view bytes) {
  TiffSession file(bytes, "rm");
  std::optional<Format> format = directTiffFormat(file);
  Picture picture(file.field<uint32_t>(TIFFTAG_IMAGEWIDTH),
                  file.field<uint32_t>(TIFFTAG_IMAGELENGTH), format.value_or("rgba8"));
  uint16_t extras = 0, *extra = nullptr;
  TIFFGetFieldDefaulted(file.tiff, TIFFTAG_EXTRASAMPLES, &extras, &extra);
  bool hasAlpha = extras > 0 && extra[0] != EXTRASAMPLE_UNSPECIFIED;
  if (!format)
    readTiffAsRgba(file, picture);
  else if (format->bits(0) == 8)
    readTiffSamples<uint8_t>(file, picture, hasAlpha);
  else if (format->bits(0) == 16)
    readTiffSamples<uint16_t>(file, picture, hasAlpha);
  else
    readTiffSamples<uint32_t>(file, picture, hasAlpha);
  // The result has straight alpha, as a PNG file does.
  if (hasAlpha && (!format || extra[0] == EXTRASAMPLE_ASSOCALPHA))
    divideByAlpha(picture);

  picture.metadata.hasAlpha = hasAlpha;
  picture.metadata.orientation = file.field<uint16_t>(TIFFTAG_ORIENTATION);
  uint32_t size = 0;
  const char *profile = nullptr;
  if (TIFFGetField(file.tiff, TIFFTAG_ICCPROFILE, &size, &profile))
    picture.metadata.profile.assign(profile, size);
  return picture;
}

std::string encodeTiff(const Picture &picture, EncodeOptions options) {
  constexpr size_t kLargestClassicFile = 3'500'000'000; // its offsets have 32 bits
  TiffSession file({}, picture.texels().size() > kLargestClassicFile ? "w8" : "w");
  Format format = picture.format();
  bool isFloat = !format.isNormalized();
  const std::pair<uint32_t, uint32_t> fields[] = {
      {TIFFTAG_IMAGEWIDTH, picture.width()},
      {TIFFTAG_IMAGELENGTH, picture.height()},
      {TIFFTAG_SAMPLESPERPIXEL, options.channels},
      {TIFFTAG_BITSPERSAMPLE, format.bits(0)},
      {TIFFTAG_SAMPLEFORMAT, isFloat ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
      {TIFFTAG_PHOTOMETRIC, options.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
      {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
      {TIFFTAG_ROWSPERSTRIP, 32},
      {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
      {TIFFTAG_ZIPQUALITY, 3},
      {TIFFTAG_PREDICTOR, isFloat ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL},
  };
  for (auto [tag, value] : fields)
    file.check(TIFFSetField(file.tiff, tag, value));
  const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (options.channels == 4)
    file.check(TIFFSetField(file.tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha));
  if (const std::string &profile = picture.metadata.profile; !profile.empty())
    file.check(
        TIFFSetField(file.tiff, TIFFTAG_ICCPROFILE, uint32_t(profile.size()), profile.data()));

  size_t stored = format.bytes(), kept = options.channels * format.bits(0) / 8;
  std::vector<std::byte> row(picture.width() * kept); // libtiff changes it
  for (uint32_t y = 0; y < picture.height(); ++y) {
    const std::byte *texels = picture.row(y).data();
    for (size_t x = 0; x < picture.width(); ++x)
      std::memcpy(&row[x * kept], texels + x * stored, kept);
    file.check(TIFFWriteScanline(file.tiff, row.data(), y, 0) >= 0);
  }
  file.check(TIFFFlush(file.tiff));
  return file.written;
}

} // namespace glslcl::files
