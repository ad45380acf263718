// Lays out, copies, converts and inspects the pixels of frames.
#include "media/frame.h"

#include <algorithm>
#include <cstring>

namespace glslcl::effect {
namespace {

// By ITU-T H.273.
struct Matrix {
  int number;
  Planes::Model model;
  double red, blue;
};
constexpr int kBt709Matrix = 1, kBt601Matrix = 6;
constexpr Matrix kMatrices[] = {{kBt709Matrix, Planes::YCbCr, 0.2126, 0.0722},
                                {kBt601Matrix, Planes::YCbCr, 0.299, 0.114},
                                {5, Planes::YCbCr, 0.299, 0.114},   // BT.470
                                {4, Planes::YCbCr, 0.30, 0.11},     // FCC
                                {7, Planes::YCbCr, 0.212, 0.087},   // SMPTE 240M
                                {9, Planes::YCbCr, 0.2627, 0.0593}, // BT.2020
                                {10, Planes::ConstantLuminance, 0.2627, 0.0593},
                                {8, Planes::YCgCo, 0.25, 0.25},
                                {14, Planes::ICtCpPq, 0.2627, 0.0593},
                                {14, Planes::ICtCpHlg, 0.2627, 0.0593}};

// From the first to the last luma sample that chroma covers, for each chroma location.
constexpr double kChromaPlaces[][2] = {{0, 0.5}, {0.5, 0.5}, {0, 0}, {0.5, 0}, {0, 1}, {0.5, 1}};

size_t rowBytesOf(const ImageInfo &image) { return size_t{image.width} * image.format.bytes(); }

} // namespace

ImageInfo FrameInfo::plane(size_t index) const {
  if (!planes)
    return image;
  const auto [across, down] = index == 1 || index == 2 ? planes->subsampling : std::array{1U, 1U};
  return {ImageType::D2, planes->bits > 8 ? "r16" : "r8", (image.width + across - 1) / across,
          (image.height + down - 1) / down};
}

void FrameInfo::setPlanes(unsigned bits, std::array<unsigned, 2> subsampling, int matrix,
                          bool isFullRange, int chromaLocation) {
  if (matrix <= 3 && matrix != kBt709Matrix) // RGB, unspecified or reserved
    matrix = image.width >= 1280 || image.height > 576 ? kBt709Matrix : kBt601Matrix;
  const Matrix *row = std::ranges::find(kMatrices, matrix, &Matrix::number);
  if (row == std::end(kMatrices))
    io::refuse("the colour matrix number " + std::to_string(matrix) + " of H.273 is not supported");
  row += row->model == Planes::ICtCpPq && colour.transfer == Transfer::Hlg;
  // Without a tag, full range suggests JPEG's centred chroma, and the rest is MPEG's.
  if (chromaLocation < 0 || chromaLocation >= std::ssize(kChromaPlaces))
    chromaLocation = isFullRange;
  const auto [across, down] = kChromaPlaces[chromaLocation];
  planes = {.bits = bits,
            .subsampling = subsampling,
            .chromaPosition = {across * (subsampling[0] - 1), down * (subsampling[1] - 1)},
            .redWeight = row->red,
            .blueWeight = row->blue,
            .isFullRange = isFullRange,
            .model = row->model,
            .hasAlpha = alpha != NoAlpha,
            .isInterlaced = subsampling[1] == 2 && fields != Progressive};
}

uint64_t Frame::bytesFor(const FrameInfo &description) {
  uint64_t total = 0;
  for (size_t plane = 0; plane < description.planeCount(); ++plane)
    total += description.plane(plane).bytes();
  return total;
}

Frame::Frame(FrameInfo description, std::byte *memory, std::shared_ptr<void> keeper)
    : info(std::move(description)), owner(std::move(keeper)) {
  for (size_t plane = 0; plane < info.planeCount(); memory += info.plane(plane++).bytes())
    planes[plane] = {memory, ptrdiff_t(rowBytesOf(info.plane(plane)))};
}

Frame::Frame(FrameInfo description) {
  const std::shared_ptr<std::byte[]> memory(new std::byte[bytesFor(description)]);
  *this = Frame(std::move(description), memory.get(), memory);
}

bool Frame::isTight(size_t plane) const {
  return planes[plane].pitch == ptrdiff_t(rowBytesOf(info.plane(plane)));
}

std::span<std::byte> Frame::bytes(size_t plane) const {
  return {planes[plane].data, info.plane(plane).bytes()};
}

void Frame::copyTo(const Frame &target) const {
  for (size_t plane = 0; plane < info.planeCount(); ++plane) {
    const ImageInfo image = info.plane(plane);
    const Plane from = planes[plane], to = target.planes[plane];
    const size_t rowBytes = rowBytesOf(image);
    for (ptrdiff_t y = 0, rows = ptrdiff_t(media::stackedRows(image)); to.data && y < rows; ++y)
      std::memcpy(to.data + y * to.pitch, from.data + y * from.pitch, rowBytes);
  }
}

} // namespace glslcl::effect

namespace glslcl::media {
namespace {

std::span<std::byte> rowOf(const Frame &frame, uint64_t y, size_t plane = 0) {
  return {frame.planes[plane].data + ptrdiff_t(y) * frame.planes[plane].pitch,
          effect::rowBytesOf(frame.info.plane(plane))};
}

// The format that reads or writes the codes of `format`. A file's codes are already sRGB, and
// integers take them as they are.
Format facing(Format format, Format other) {
  if (const std::string_view name = format.name(); name.ends_with("_srgb"))
    format = name.substr(0, name.find('_'));
  if (other.scalar() == ScalarType::Float || !format.isNormalized())
    return format;
  return Format::find(std::string(format.name()) + "ui").value_or(format);
}

// Whether `test` holds for the four values of each texel of a plane. A plane of video gives codes.
template <class Test>
bool allTexels(const Frame &frame, size_t plane, Test test) {
  const ImageInfo image = frame.info.plane(plane);
  const Format format = frame.info.planes ? facing(image.format, "r8ui") : image.format;
  std::vector<float> values(size_t{image.width} * 4);
  for (uint64_t y = 0; y < stackedRows(image); ++y) {
    format.decode(rowOf(frame, y, plane), std::span(values));
    for (size_t at = 0; at < values.size(); at += 4)
      if (!test(&values[at]))
        return false;
  }
  return true;
}

} // namespace

int matrixNumberOf(const Planes &planes) {
  for (const effect::Matrix &row : effect::kMatrices)
    if (row.model == planes.model && row.red == planes.redWeight)
      return row.number;
  refuse("H.273 has no number for this colour matrix");
}

void checkPictureSize(uint64_t width, uint64_t height) {
  if (width == 0 || height == 0 || std::max(width, height) > kMaxPictureSide ||
      width * height > kMaxPicturePixels)
    refuse("a size of " + std::to_string(width) + "x" + std::to_string(height) +
           " is beyond the limit for pictures: " + std::to_string(kMaxPictureSide) +
           " pixels a side and " + std::to_string(kMaxPicturePixels) + " in all");
}

Frame newPicture(uint64_t width, uint64_t height, Format format) {
  checkPictureSize(width, height);
  return Frame({.image = {ImageType::D2, format, uint32_t(width), uint32_t(height)}});
}

uint64_t stackedRows(const ImageInfo &info) {
  return uint64_t{info.height} * info.depth * info.samples;
}

Frame convert(const Frame &frame, Format format) {
  const ImageInfo &image = frame.info.image;
  if (image.format == format && frame.isTight(0))
    return frame;
  FrameInfo info = frame.info;
  info.image.format = format;
  Frame result(info);
  if (image.format == format) {
    frame.copyTo(result);
    return result;
  }
  const Format from = facing(image.format, format), to = facing(format, image.format);
  std::vector<double> values(size_t{image.width} * 4);
  for (uint64_t y = 0; y < stackedRows(image); ++y) {
    from.decode(rowOf(frame, y), std::span(values));
    for (size_t at = 0; from.channels() == 1 && at < values.size(); at += 4)
      values[at + 1] = values[at + 2] = values[at];
    to.encode(std::span<const double>(values), rowOf(result, y));
  }
  return result;
}

Frame flipped(const Frame &frame) {
  Frame result(frame.info);
  for (size_t plane = 0; plane < frame.info.planeCount(); ++plane) {
    const ImageInfo image = frame.info.plane(plane);
    for (uint64_t y = 0, height = image.height; y < stackedRows(image); ++y)
      std::ranges::copy(rowOf(frame, y, plane),
                        rowOf(result, y - y % height + height - 1 - y % height, plane).begin());
  }
  return result;
}

bool isOpaque(const Frame &frame) {
  if (const std::optional<Planes> &planes = frame.info.planes) {
    const auto full = float((1U << planes->bits) - 1);
    return !planes->hasAlpha || allTexels(frame, 3, [&](const float *v) { return *v >= full; });
  }
  return frame.info.image.format.channels() < 4 ||
         allTexels(frame, 0, [](const float *rgba) { return rgba[3] == 1; });
}

bool isGrey(const Frame &frame) {
  if (const std::optional<Planes> &planes = frame.info.planes) {
    const auto isNeutral = [zero = float(1U << (planes->bits - 1))](const float *code) {
      return std::abs(*code - zero) <= zero / 128;
    };
    return allTexels(frame, 1, isNeutral) && allTexels(frame, 2, isNeutral);
  }
  return allTexels(frame, 0, [](const float *v) { return v[0] == v[1] && v[1] == v[2]; });
}

void changeTexels(const Frame &frame, const std::function<void(std::span<double, 4>)> &change) {
  const ImageInfo &image = frame.info.image;
  std::vector<double> values(size_t{image.width} * 4);
  for (uint64_t y = 0; y < stackedRows(image); ++y) {
    image.format.decode(rowOf(frame, y), std::span(values));
    for (size_t at = 0; at < values.size(); at += 4)
      change(std::span(values).subspan(at).first<4>());
    image.format.encode(std::span<const double>(values), rowOf(frame, y));
  }
}

} // namespace glslcl::media
