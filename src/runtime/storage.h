// One allocation on the device. It is a buffer; a plain 2D image may also have an image object as
// a second form, for the texture unit. Either form, or both, may hold the current contents.
#pragma once

#include "runtime/context.h"

#include <map>

namespace glslcl {
namespace runtime {

// Rows of bytes within a buffer. On the host they follow each other without gaps.
struct Region {
  static Region linear(uint64_t offset, uint64_t bytes) {
    return {offset, bytes, 1, 1, bytes, bytes};
  }

  uint64_t bytes() const { return rowBytes * rows * slices; }
  uint64_t span() const { return (slices - 1) * slicePitch + (rows - 1) * rowPitch + rowBytes; }
  bool isContiguous() const { return span() == bytes(); }
  bool operator==(const Region &) const = default;

  uint64_t offset, rowBytes, rows, slices, rowPitch, slicePitch;
};

// A range within the buffer that no other is a sub-buffer of.
struct Footprint {
  cl_mem root = nullptr;
  uint64_t begin = 0, end = 0;

  bool overlaps(const Footprint &other) const {
    return root && root == other.root && begin < other.end && other.begin < end;
  }
};

class Storage : public std::enable_shared_from_this<Storage> {
public:
  Storage(std::shared_ptr<ContextImpl> context, uint64_t bytes); // zeroed
  Storage(std::shared_ptr<ContextImpl> context, cl_mem adopted);
  // For kernels to read. It needs no command, so it waits for none.
  Storage(std::shared_ptr<ContextImpl> context, std::span<const std::byte> contents);
  // Lets it be an image object, if the device has one for this image, which covers all of it.
  void offerObject(const ImageInfo &info, const Region &texels);

  ContextImpl &context() const { return *context_; }
  const std::shared_ptr<ContextImpl> &sharedContext() const { return context_; }
  uint64_t bytes() const { return bytes_; }
  Footprint footprint(uint64_t offset, uint64_t bytes) const;
  bool canBeObject(Format format) const { return shape_ && shape_->format == format; }

  cl::Event upload(QueueId queue, const Region &region, const std::byte *host);
  cl::Event download(QueueId queue, const Region &region, std::byte *host);
  HostMemory map(const Region &region, MapMode mode);
  void fill(const Region &region, std::span<const std::byte> pattern);
  void copy(const Region &to, Storage &source, const Region &from);
  cl_mem expose(); // to the caller's own commands

  // For a launch, under the context's mutex.
  llvm::ArrayRef<uint8_t> hostCopy() const { return hostCopy_; } // empty unless the host knows all
  // How a kernel is going to use it. Writers learn from this which form its readers want.
  enum class Use : uint8_t { Loads, Filters, Stores, NeedsBuffer };
  void noteUse(Use use) { uses_ |= 1U << static_cast<unsigned>(use); }
  bool isWorthAnObject(bool writes) const;
  cl_mem useAsObject(bool writes);
  cl_mem useAsBuffer(bool writes);
  LastUse lastUse;

  std::map<std::string, Program> mipmappers; // by the format that they serve; see mipmaps.cpp
  std::mutex mipmapMutex;

private:
  struct ObjectShape {
    Format format;
    cl_image_format layout;
    std::array<size_t, 3> size;
    Region texels;
  };

  cl::Event run(QueueId queue, std::string_view action, Enqueue enqueue, bool wantEvent = false);
  bool hasUse(Use use) const { return uses_ >> static_cast<unsigned>(use) & 1; }
  void copyOnHost(QueueId queue, const Region &region, const std::byte *host);
  void convert(bool toObject);
  void needBuffer();
  void bufferWritten();

  std::shared_ptr<ContextImpl> context_;
  uint64_t bytes_;
  cl::Memory buffer_, object_;
  cl_mem root_;
  uint64_t rootOffset_ = 0;
  bool adopted_ = false;
  std::vector<uint8_t> hostCopy_;
  unsigned uses_ = 0;

  std::optional<ObjectShape> shape_;
  bool bufferIsCurrent_ = true, objectIsCurrent_ = false;
  bool onlySampled_ = true;     // since the last upload, no kernel has used the buffer
  bool expectSampling_ = false; // the contents were uploaded, and the previous ones only sampled
  unsigned bufferReads_ = 0;    // launches that have read these contents
};

} // namespace runtime

struct BufferImpl {
  std::shared_ptr<runtime::Storage> storage;
  uint64_t offset, size;
};

struct ImageImpl {
  runtime::Region region(unsigned level = 0) const;
  uint64_t span() const; // from `offset` to the end of its last level

  std::shared_ptr<runtime::Storage> storage;
  ImageInfo info;
  uint64_t offset, rowPitch, slicePitch;
};

namespace runtime {
std::string_view typeName(ImageType type);   // "2D array"
std::string describe(const ImageInfo &info); // "a 64x64x3 rgba8 2D array image"
} // namespace runtime
} // namespace glslcl
