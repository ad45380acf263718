// Images: their legal shapes, their layout in a buffer, and views of them.
#include "opencl/interface/interface.h"
#include "runtime/storage.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace glslcl {

using namespace runtime;

namespace {

constexpr uint32_t kMaxExtent = 1 << 17, kMaxLength = 1 << 27, kMaxSamples = 32;

struct TypeRules {
  std::string_view name;
  bool hasHeight, hasDepth, hasSamples, hasLevels;
  ImageType layer;
};

const TypeRules &rulesOf(ImageType type) {
  using enum ImageType;
  static constexpr TypeRules kRules[] = {
      {"1D", false, false, false, true, D1},
      {"1D array", false, true, false, true, D1},
      {"2D", true, false, false, true, D2},
      {"2D array", true, true, false, true, D2},
      {"3D", true, true, false, true, D2},
      {"rectangle", true, false, false, false, Rect},
      {"cube", true, true, false, true, D2},
      {"cube array", true, true, false, true, D2},
      {"buffer", false, false, false, false, Buffer},
      {"2D multisample", true, false, true, false, D2Multisample},
      {"2D multisample array", true, true, true, false, D2Multisample},
  };
  return kRules[checked<size_t>(type, D2MultisampleArray, "image type")];
}

void validate(const ImageInfo &info) {
  const TypeRules &rules = rulesOf(info.type);
  const auto require = [&](const char *what, uint32_t value, uint32_t most) {
    if (value < 1 || value > most)
      misuse("cannot make ", describe(info), ": its ", what, " is ", value, " and must be ",
             most == 1 ? "" : "from 1 to ", most);
  };
  require("width", info.width, rules.hasHeight || rules.hasDepth ? kMaxExtent : kMaxLength);
  require("height", info.height, rules.hasHeight ? kMaxExtent : 1);
  require("depth", info.depth, rules.hasDepth ? kMaxExtent : 1);
  require("sample count", info.samples, rules.hasSamples ? kMaxSamples : 1);
  const uint32_t longest =
      std::max({info.width, info.height, info.type == ImageType::D3 ? info.depth : 1});
  require("level count", info.levels, rules.hasLevels ? std::bit_width(longest) : 1);
  if (info.type != ImageType::Cube && info.type != ImageType::CubeArray)
    return;
  if (info.width != info.height)
    misuse("cannot make ", describe(info), ": its faces must be square");
  if (info.type == ImageType::Cube ? info.depth != 6 : info.depth % 6 != 0)
    misuse("cannot make ", describe(info), ": each cube has 6 faces");
}

uint64_t rowsOfAllLevels(const ImageInfo &info) {
  const unsigned last = info.levels - 1;
  return opencl::firstRow(info.height, last) + info.level(last).height;
}

// Returns the pitch as Storage takes it.
size_t checkedPitch(const ImageImpl &image, size_t hostBytes, size_t rowPitch) {
  if (rowPitch == 0) {
    if (hostBytes != image.info.bytes())
      misuse("cannot transfer ", hostBytes, " bytes: ", describe(image.info), " has ",
             image.info.bytes());
    return 0;
  }
  const Region region = image.region();
  if (rowPitch < region.rowBytes)
    misuse("cannot transfer rows that are ", rowPitch, " bytes apart: ", describe(image.info),
           " has ", region.rowBytes, " in a row");
  const auto needed = llvm::SaturatingMultiplyAdd<uint64_t>(region.rows * region.slices - 1,
                                                            rowPitch, region.rowBytes);
  if (hostBytes < needed)
    misuse("cannot transfer ", describe(image.info), " with a row pitch of ", rowPitch,
           ": that takes ", needed, " bytes, but the host has ", hostBytes);
  return rowPitch == region.rowBytes ? 0 : rowPitch;
}

Event uploadOn(QueueId queue, const ImageImpl &image, std::span<const std::byte> texels,
               size_t rowPitch = 0) {
  return publish(image.storage->upload(queue, image.region(), texels.data(),
                                       checkedPitch(image, texels.size(), rowPitch)));
}

Event downloadOn(QueueId queue, const ImageImpl &image, std::span<std::byte> texels,
                 size_t rowPitch = 0) {
  return publish(image.storage->download(queue, image.region(), texels.data(),
                                         checkedPitch(image, texels.size(), rowPitch)));
}

// Checks an image that lies in the caller's memory, and fills in the pitches that are 0.
void layOut(ImageImpl &image, const char *verb, uint64_t available) {
  const ImageInfo &info = image.info;
  const uint64_t texel = info.format.bytes(), rowBytes = info.width * texel;
  const auto require = [&](bool holds, const auto &...why) {
    if (!holds)
      misuse("cannot ", verb, " ", describe(info), ": ", why...);
  };
  image.rowPitch = image.rowPitch ? image.rowPitch : rowBytes;
  require(image.offset % texel == 0 && image.rowPitch % texel == 0,
          "its offset and row pitch must be multiples of ", texel);
  require(image.rowPitch >= rowBytes, "its row pitch must be at least ", rowBytes);
  const uint64_t sliceBytes = llvm::SaturatingMultiply(image.rowPitch, rowsOfAllLevels(info));
  image.slicePitch = image.slicePitch ? image.slicePitch : sliceBytes;
  require(image.slicePitch >= sliceBytes && image.slicePitch % image.rowPitch == 0,
          "its slice pitch must be a multiple of the row pitch, and at least ", sliceBytes);
  const bool overflows =
      llvm::SaturatingMultiplyAdd(image.slicePitch, uint64_t{info.depth} * info.samples,
                                  image.offset) == UINT64_MAX;
  require(!overflows && image.offset + image.span() <= available,
          "it does not fit in the buffer's ", available, " bytes");
}

Image makeImage(const ImageImpl &image) {
  return Access::wrap<Image>(std::make_shared<ImageImpl>(image));
}

} // namespace

std::string_view runtime::typeName(ImageType type) { return rulesOf(type).name; }

std::string runtime::describe(const ImageInfo &info) {
  const TypeRules &rules = rulesOf(info.type);
  return concat("a ", rules.name, " ", info.format.name(), " image of ", info.width,
                rules.hasHeight ? concat("x", info.height) : "",
                rules.hasDepth ? concat("x", info.depth) : "",
                rules.hasSamples ? concat("x", info.samples) : "", " texels");
}

Region ImageImpl::region(unsigned level) const {
  const ImageInfo size = info.level(level);
  return {offset + opencl::firstRow(info.height, level) * rowPitch,
          uint64_t{size.width} * info.format.bytes(),
          size.height,
          uint64_t{size.depth} * size.samples,
          rowPitch,
          slicePitch,
          isPart};
}

uint64_t ImageImpl::span() const {
  uint64_t end = 0;
  for (unsigned level = 0; level < info.levels; ++level)
    end = std::max(end, region(level).offset + region(level).span());
  return end - offset;
}

Image Context::createImage(const ImageInfo &info) const {
  validate(info);
  const uint64_t rowBytes = uint64_t{info.width} * info.format.bytes();
  // Aligning rows to 16 bytes allows wide accesses. Aligning them to 128 bytes starts each row on a
  // GPU's cache line.
  const uint64_t rowPitch = llvm::alignTo(rowBytes, rowBytes >= 1024 ? 128 : 16);
  ImageImpl image = {nullptr, info, 0, rowPitch, rowPitch * rowsOfAllLevels(info)};
  try {
    image.storage = std::make_shared<Storage>(impl_, image.slicePitch * info.depth * info.samples);
  } catch (const Error &error) {
    fail(error.kind(), "cannot make ", describe(info), ": ", error.what());
  }
  image.storage->offerObject(info, image.region());
  return makeImage(image);
}

Image Context::adoptImage(const ImageInfo &info, const Image::Memory &memory) const {
  validate(info);
  ImageImpl image = {std::make_shared<Storage>(impl_, memory.buffer), info, memory.offset,
                     memory.rowPitch, memory.slicePitch};
  layOut(image, "adopt", image.storage->bytes());
  return makeImage(image);
}

Image Context::wrapImage(const ImageInfo &info, std::span<std::byte> texels,
                         size_t rowPitch) const {
  validate(info);
  ImageImpl image = {nullptr, info, 0, rowPitch, 0};
  layOut(image, "wrap", texels.size());
  const auto address = reinterpret_cast<uintptr_t>(texels.data());
  if (address % info.format.bytes() != 0)
    misuse("cannot wrap ", describe(info), ": its address must be a multiple of ",
           info.format.bytes());
  // Kernels take a buffer to be made of aligned pieces of 16 bytes, as a GPU's own copy is. On a
  // CPU they may then read the few bytes around the image, which lie in the same pages.
  const uint64_t piece = device().kind == DeviceInfo::Kind::Cpu ? 16 : 1;
  image.offset = address % piece;
  image.storage = std::make_shared<Storage>(impl_, texels.data() - image.offset,
                                            llvm::alignTo(image.offset + image.span(), piece));
  return makeImage(image);
}

const ImageInfo &Image::info() const { return Access::impl(*this).info; }

Image Image::level(unsigned level) const { return levels(level, 1); }

Image Image::levels(unsigned first, unsigned count) const {
  ImageImpl view = Access::impl(*this);
  if (count == 0 || first >= view.info.levels || count > view.info.levels - first)
    misuse("cannot view ", count, " level(s) from level ", first, ": ", describe(view.info),
           " has ", view.info.levels);
  // The layout finds each level by halving the height of the view's first level. That fails once
  // the height has been halved to 0.
  if (count > 1 && view.info.height >> first == 0)
    misuse("cannot view several levels from level ", first, " of ", describe(view.info),
           ": its height has run out before that level");
  view.offset = view.region(first).offset;
  view.info = view.info.level(first);
  view.info.levels = count;
  return makeImage(view);
}

Image Image::layer(unsigned layer) const {
  ImageImpl view = Access::impl(*this);
  if (layer >= view.info.depth)
    misuse("cannot view layer ", layer, " of ", describe(view.info));
  view.offset += layer * view.slicePitch;
  if (view.info.samples > 1)
    view.slicePitch *= view.info.depth;
  if (view.info.type == ImageType::D3) // a slice has no levels of its own
    view.info.levels = 1;
  view.info.type = rulesOf(view.info.type).layer;
  view.info.depth = 1;
  return makeImage(view);
}

Image Image::region(const PixelRect &rect) const {
  ImageImpl view = Access::impl(*this);
  if (rect.x < 0 || rect.y < 0 || rect.width == 0 || rect.height == 0 ||
      int64_t{rect.x} + rect.width > view.info.width ||
      int64_t{rect.y} + rect.height > view.info.height)
    misuse("cannot view ", rect.width, "x", rect.height, " texels at (", rect.x, ", ", rect.y,
           ") of ", describe(view.info));
  view.offset += rect.y * view.rowPitch + uint64_t(rect.x) * view.info.format.bytes();
  view.info.width = rect.width;
  view.info.height = rect.height;
  view.info.levels = 1;
  view.isPart = true;
  validate(view.info);
  return makeImage(view);
}

Image Image::as(Format format) const {
  ImageImpl view = Access::impl(*this);
  if (format.bytes() != view.info.format.bytes())
    misuse("cannot view ", describe(view.info), " as ", format.name(), ": their texels have ",
           view.info.format.bytes(), " and ", format.bytes(), " bytes");
  view.info.format = format;
  return makeImage(view);
}

void Image::upload(std::span<const std::byte> texels) const {
  uploadOn(kMainQueue, Access::impl(*this), texels).wait();
}

void Image::download(std::span<std::byte> texels) const {
  downloadOn(kMainQueue, Access::impl(*this), texels).wait();
}

void Image::upload(std::span<const std::byte> texels, size_t rowPitch) const {
  uploadOn(kMainQueue, Access::impl(*this), texels, rowPitch).wait();
}

void Image::download(std::span<std::byte> texels, size_t rowPitch) const {
  downloadOn(kMainQueue, Access::impl(*this), texels, rowPitch).wait();
}

Event Image::uploadAsync(std::span<const std::byte> texels, size_t rowPitch) const {
  return uploadOn(kUploadQueue, Access::impl(*this), texels, rowPitch);
}

Event Image::downloadAsync(std::span<std::byte> texels, size_t rowPitch) const {
  return downloadOn(kDownloadQueue, Access::impl(*this), texels, rowPitch);
}

Event Image::uploadAsync(std::span<const std::byte> texels) const {
  return uploadOn(kUploadQueue, Access::impl(*this), texels);
}

Event Image::downloadAsync(std::span<std::byte> texels) const {
  return downloadOn(kDownloadQueue, Access::impl(*this), texels);
}

HostMemory Image::map(MapMode mode) const {
  const ImageImpl &image = Access::impl(*this);
  return image.storage->map(image.region(), mode);
}

void Image::fill(const std::array<double, 4> &rgba) const {
  const ImageImpl &image = Access::impl(*this);
  std::array<std::byte, 16> space = {};
  const std::span texel(space.data(), image.info.format.bytes());
  image.info.format.encode(rgba, texel);
  for (unsigned level = 0; level < image.info.levels; ++level)
    image.storage->fill(image.region(level), texel);
}

void Image::copyFrom(const Image &source) const {
  const ImageImpl &to = Access::impl(*this), &from = Access::impl(source);
  const auto size = [](const ImageInfo &info) {
    return std::array{info.width, info.height, info.depth, info.samples, info.format.bytes()};
  };
  if (size(to.info) != size(from.info))
    misuse("cannot copy ", describe(from.info), " to ", describe(to.info));
  to.storage->copy(to.region(), *from.storage, from.region());
}

Image::Memory Image::memory() const {
  const ImageImpl &image = Access::impl(*this);
  return {image.storage->expose(), image.offset, image.rowPitch, image.slicePitch};
}

} // namespace glslcl
