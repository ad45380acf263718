// Buffers and their ranges.
#include "runtime/storage.h"

#include <bit>

namespace glslcl {

using namespace runtime;

namespace {

Region leadingBytes(const BufferImpl &buffer, uint64_t bytes) {
  if (bytes > buffer.size)
    misuse("cannot transfer ", bytes, " bytes: the buffer has ", buffer.size);
  return Region::linear(buffer.offset, bytes);
}

Event uploadOn(QueueId queue, const BufferImpl &buffer, std::span<const std::byte> bytes) {
  return publish(buffer.storage->upload(queue, leadingBytes(buffer, bytes.size()), bytes.data()));
}

Event downloadOn(QueueId queue, const BufferImpl &buffer, std::span<std::byte> bytes) {
  return publish(buffer.storage->download(queue, leadingBytes(buffer, bytes.size()), bytes.data()));
}

Buffer makeBuffer(const BufferImpl &buffer) {
  return Access::wrap<Buffer>(std::make_shared<BufferImpl>(buffer));
}

} // namespace

Buffer Context::createBuffer(uint64_t bytes) const {
  return makeBuffer({std::make_shared<Storage>(impl_, bytes), 0, bytes});
}

Buffer Context::adoptBuffer(cl_mem buffer) const {
  const auto storage = std::make_shared<Storage>(impl_, buffer);
  return makeBuffer({storage, 0, storage->bytes()});
}

uint64_t Buffer::size() const { return Access::impl(*this).size; }
uint64_t Buffer::offset() const { return Access::impl(*this).offset; }
cl_mem Buffer::memory() const { return Access::impl(*this).storage->expose(); }

Buffer Buffer::range(uint64_t offset, uint64_t size) const {
  const BufferImpl &whole = Access::impl(*this);
  if (offset > whole.size || size > whole.size - offset)
    misuse("the ", size, " bytes at offset ", offset, " do not lie within a buffer of ",
           whole.size);
  return makeBuffer({whole.storage, whole.offset + offset, size});
}

void Buffer::upload(std::span<const std::byte> bytes) const {
  uploadOn(kMainQueue, Access::impl(*this), bytes).wait();
}

void Buffer::download(std::span<std::byte> bytes) const {
  downloadOn(kMainQueue, Access::impl(*this), bytes).wait();
}

Event Buffer::uploadAsync(std::span<const std::byte> bytes) const {
  return uploadOn(kUploadQueue, Access::impl(*this), bytes);
}

Event Buffer::downloadAsync(std::span<std::byte> bytes) const {
  return downloadOn(kDownloadQueue, Access::impl(*this), bytes);
}

HostMemory Buffer::map(MapMode mode) const {
  return Access::impl(*this).storage->map(Region::linear(offset(), size()), mode);
}

void Buffer::clear() const {
  constexpr std::array<std::byte, 16> kZeros = {};
  const size_t width = size_t{1} << std::countr_zero(offset() | size() | kZeros.size());
  impl_->storage->fill(Region::linear(offset(), size()), std::span(kZeros).first(width));
}

void Buffer::copyFrom(const Buffer &source) const {
  if (source.size() != size())
    misuse("cannot copy a buffer of ", source.size(), " bytes to one of ", size());
  impl_->storage->copy(Region::linear(offset(), size()), *source.impl_->storage,
                       Region::linear(source.offset(), size()));
}

} // namespace glslcl
