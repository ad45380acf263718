// Rows are repacked straight into mapped memory, so that no layout costs a second copy.
#include "arrays.h"

#include <cstring>

namespace glslcl::python {
namespace {

// Calls `work` with a value of the type that is as wide as a sample.
template <class Work>
void withSampleType(Format format, Work work) {
  if (format.bits(0) == 8)
    work(uint8_t{});
  else if (format.bits(0) == 16)
    work(uint16_t{});
  else
    work(uint32_t{});
}

// Whether a row's samples follow each other, with `channels` to a pixel.
bool hasPackedRows(const Array &array, ptrdiff_t channels) {
  ptrdiff_t size = array.format.bytes() / 4;
  return array.shape[3] == channels && array.strides[3] == size &&
         array.strides[2] == channels * size;
}

bool isPacked(const Array &array) {
  auto [slices, rows, columns, channels] = array.shape;
  return hasPackedRows(array, 4) && array.strides[1] == columns * array.strides[2] &&
         (slices == 1 || array.strides[0] == rows * array.strides[1]);
}

template <class Sample>
void gatherRow(const Array &array, const std::byte *from, std::byte *to, Sample opaque) {
  constexpr size_t kSize = sizeof(Sample);
  const ptrdiff_t width = array.shape[2], step = array.strides[2];
  const ptrdiff_t next = array.shape[3] == 1 ? 0 : array.strides[3];
  const bool hasAlpha = array.shape[3] == 4;
  ptrdiff_t x = 0;
  if (hasPackedRows(array, 4)) {
    std::memcpy(to, from, width * step);
    return;
  }
  // Moving four samples is quicker than moving three, and safe before the last pixel.
  if (hasPackedRows(array, 3))
    for (; x + 1 < width; ++x) {
      std::memcpy(to + x * 4 * kSize, from + x * 3 * kSize, 4 * kSize);
      std::memcpy(to + (x * 4 + 3) * kSize, &opaque, kSize);
    }
  for (; x < width; ++x) {
    for (ptrdiff_t channel = 0; channel < 3; ++channel)
      std::memcpy(to + (x * 4 + channel) * kSize, from + x * step + channel * next, kSize);
    const void *alpha = &opaque;
    std::memcpy(to + (x * 4 + 3) * kSize, hasAlpha ? from + x * step + 3 * next : alpha, kSize);
  }
}

template <class Sample>
void scatterRow(const Array &array, const std::byte *from, std::byte *to) {
  constexpr size_t kSize = sizeof(Sample);
  const ptrdiff_t width = array.shape[2], channels = array.shape[3];
  const ptrdiff_t step = array.strides[2], next = array.strides[3];
  ptrdiff_t x = 0;
  if (hasPackedRows(array, 3)) // the next pixel overwrites the fourth sample
    for (; x + 1 < width; ++x)
      std::memcpy(to + x * 3 * kSize, from + x * 4 * kSize, 4 * kSize);
  for (; x < width; ++x)
    for (ptrdiff_t channel = 0; channel < channels; ++channel)
      std::memcpy(to + x * step + channel * next, from + (x * 4 + channel) * kSize, kSize);
}

// Calls `work` with each row of the array and the same row of the image.
template <class Work>
void forEachRow(const Array &array, const HostMemory &mapped, Work work) {
  for (ptrdiff_t z = 0; z < array.shape[0]; ++z)
    for (ptrdiff_t y = 0; y < array.shape[1]; ++y)
      work(array.data + z * array.strides[0] + y * array.strides[1],
           &mapped.bytes()[z * mapped.slicePitch() + y * mapped.rowPitch()]);
}

} // namespace

void upload(const Array &array, const Image &image) {
  if (isPacked(array))
    return image.upload({array.data, image.info().bytes()});
  withSampleType(array.format, [&]<class Sample>(Sample) {
    constexpr std::array<float, 4> kWhite = {1, 1, 1, 1};
    std::array<Sample, 4> white;
    array.format.encode(std::span<const float>(kWhite), std::as_writable_bytes(std::span(white)));
    forEachRow(array, image.map(MapMode::Write), [&](const std::byte *row, std::byte *texels) {
      gatherRow(array, row, texels, white[3]);
    });
  });
}

void download(const Image &image, const Array &array) {
  const Format format = image.info().format;
  if (format == array.format && isPacked(array))
    return image.download({array.data, image.info().bytes()});
  const size_t width = array.shape[2];
  std::vector<float> values(width * 4);
  std::vector<std::byte> converted(width * array.format.bytes());
  withSampleType(array.format, [&]<class Sample>(Sample) {
    forEachRow(array, image.map(MapMode::Read), [&](std::byte *row, const std::byte *texels) {
      if (format != array.format) {
        format.decode({texels, width * format.bytes()}, std::span(values));
        for (size_t at = 0; format.channels() == 1 && at < values.size(); at += 4)
          values[at + 1] = values[at + 2] = values[at];
        // An integer keeps its value, as it does in a picture file.
        if (format.scalar() != ScalarType::Float && array.format.isNormalized())
          for (float &value : values)
            value /= float((1 << array.format.bits(0)) - 1);
        array.format.encode(std::span<const float>(values), converted);
        texels = converted.data();
      }
      scatterRow<Sample>(array, texels, row);
    });
  });
}

} // namespace glslcl::python
