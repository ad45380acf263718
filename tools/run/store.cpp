// Allocates, fills and resets what the passes work on.
#include "run/store.h"

#include "media/picture.h"

namespace glslcl::run {

HostBytes HostBytes::plain(size_t size) {
  std::shared_ptr<std::byte[]> memory(new std::byte[size]);
  return {{memory.get(), size}, memory};
}

HostBytes HostBytes::pinned(const Context &context, size_t size) {
  auto memory = std::make_shared<HostMemory>(context.allocatePinned(size));
  return {memory->bytes(), memory};
}

void Store::allocate(const Context &context, bool manyFrames) {
  auto create = [&] {
    return image ? Data(context.createImage(*image)) : Data(context.createBuffer(bytes));
  };
  bool isReset = manyFrames && isWritten && !isKept;
  copies_.push_back(create());
  if (isStreamed || (isReset && isSaved))
    copies_.push_back(create());
  if (isReset && !contents.bytes.empty())
    original_ = create();
  if (!contents.bytes.empty())
    std::visit([&](const auto &data) { data.upload(contents.bytes); },
               original_.value_or(copies_[0]));
  contents = {};
}

void Store::flip(std::span<std::byte> texels) const {
  if (image)
    files::flipRows(texels, size_t{image->width} * image->format.bytes(), image->height);
}

void Store::beginFrame(uint64_t frame) {
  frame_ = frame;
  bool isNew = frame < copies_.size();
  if (original_)
    std::visit([&]<class T>(const T &data) { data.copyFrom(std::get<T>(*original_)); }, current());
  else if (isStreamed || !isWritten || (isNew ? clearValue == 0 : isKept))
    return;
  else if (image)
    currentImage().fill({clearValue, clearValue, clearValue, clearValue});
  else
    currentBuffer().clear();
}

Event Store::upload(std::span<const std::byte> from) const {
  return std::visit([&](const auto &data) { return data.uploadAsync(from); }, current());
}

Event Store::download(std::span<std::byte> into) const {
  return std::visit([&](const auto &data) { return data.downloadAsync(into); }, current());
}

} // namespace glslcl::run
