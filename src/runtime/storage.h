// One allocation on the device. It is a buffer; a plain 2D image may also have an image object as
// a second form, for the texture unit. Either form, or both, may hold the current contents.
#pragma once

#include "runtime/context.h"

#include <map>

namespace glslcl {
namespace runtime {

// Rows of bytes within a buffer.
struct Region {
  static Region linear(uint64_t offset, uint64_t bytes) {
    return {offset, bytes, 1, 1, bytes, bytes};
  }

  uint64_t bytes() const { return rowBytes * rows * slices; }
  uint64_t span() const { return (slices - 1) * slicePitch + (rows - 1) * rowPitch + rowBytes; }
  bool isContiguous() const { return span() == bytes(); }
  bool operator==(const Region &) const = default;

  uint64_t offset, rowBytes, rows, slices, rowPitch, slicePitch;
  bool isPart = false; // of an image, whose other texels lie around it and between its rows
};

// The bytes that some memory covers in its root buffer. Sub-buffers are traced back to their
// parent, so that overlaps can be found.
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
  Storage(std::shared_ptr<ContextImpl> context, void *host, uint64_t bytes); // used in place
  // Makes a buffer with these contents for kernels to read. This queues no command, so it never
  // waits for earlier ones.
  Storage(std::shared_ptr<ContextImpl> context, std::span<const std::byte> contents);
  // Allows the storage to become an image object, if the device supports one for this image. The
  // image must cover the whole storage.
  void offerObject(const ImageInfo &info, const Region &texels);

  ContextImpl &context() const { return *context_; }
  const std::shared_ptr<ContextImpl> &sharedContext() const { return context_; }
  uint64_t bytes() const { return bytes_; }
  Footprint footprint(uint64_t offset, uint64_t bytes) const;
  bool canBeObject(Format format) const { return shape_ && shape_->format == format; }

  // With a `hostPitch` of 0, the host's rows follow each other without gaps.
  cl::Event upload(QueueId queue, const Region &region, const std::byte *host,
                   size_t hostPitch = 0);
  cl::Event download(QueueId queue, const Region &region, std::byte *host, size_t hostPitch = 0);
  HostMemory map(const Region &region, MapMode mode);
  void fill(const Region &region, std::span<const std::byte> pattern);
  void copy(const Region &to, Storage &source, const Region &from);
  cl_mem expose(); // to the caller's own commands

  // A launch calls these, with the context's mutex held.
  llvm::ArrayRef<uint8_t> hostCopy() const { return hostCopy_; } // empty unless all bytes are known
  // How a kernel is going to use the storage. The kernels that write it learn from this whether its
  // readers want a buffer or an image object.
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
  bool onlySampled_ = true; // since the last upload, no kernel has used the buffer
  // The contents were uploaded, and the previous contents were only ever sampled.
  bool expectSampling_ = false;
  unsigned bufferReads_ = 0; // launches that have read these contents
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
  bool isPart = false; // a rectangle within an image
};

namespace runtime {
std::string_view typeName(ImageType type);   // "2D array"
std::string describe(const ImageInfo &info); // "a 64x64x3 rgba8 2D array image"
} // namespace runtime
} // namespace glslcl
