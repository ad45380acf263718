// An image or a block on the device, for the whole of a run.
#pragma once

#include "glslcl/runtime.hpp"

#include <variant>

namespace glslcl::run {

// Bytes on the host, with whatever keeps them alive.
struct HostBytes {
  std::span<std::byte> bytes;
  std::shared_ptr<void> owner;

  static HostBytes plain(size_t size);
  static HostBytes pinned(const Context &context, size_t size);
};

// The passes first say how they use it, and only then is it allocated.
class Store {
public:
  std::string subject;            // for messages
  std::optional<ImageInfo> image; // nothing for a block
  uint64_t bytes = 0;
  HostBytes contents; // if empty, each channel starts as `clearValue`
  double clearValue = 0;
  bool isPicture = false, isStreamed = false, isWritten = false, isSaved = false, isKept = false;

  void allocate(const Context &context, bool manyFrames);
  void flip(std::span<std::byte> texels) const; // a block stays as it is

  // What the passes wrote in the previous frames is undone, unless it is kept.
  void beginFrame(uint64_t frame);
  const Image &currentImage() const { return std::get<Image>(current()); }
  const Buffer &currentBuffer() const { return std::get<Buffer>(current()); }
  Event upload(std::span<const std::byte> from) const;
  Event download(std::span<std::byte> into) const;

private:
  using Data = std::variant<Image, Buffer>;
  const Data &current() const { return copies_[frame_ % copies_.size()]; }

  std::vector<Data>
      copies_; // frames take turns, so that one's transfers run beside the next's kernels
  std::optional<Data> original_;
  uint64_t frame_ = 0;
};

} // namespace glslcl::run
