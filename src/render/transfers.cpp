// A frame whose rows are tight goes to the device as it is; any other is packed first.
#include "render/transfers.h"

#include <algorithm>

namespace glslcl::render {
namespace {

bool isSameShape(const ImageInfo &a, const ImageInfo &b) {
  return std::tie(a.type, a.format, a.width, a.height, a.depth, a.samples) ==
         std::tie(b.type, b.format, b.width, b.height, b.depth, b.samples);
}

} // namespace

Frame FramePool::take(const Context &context, const FrameInfo &info) {
  const uint64_t bytes = Frame::bytesFor(info);
  if (!spares_ || bytes != bytes_) {
    spares_ = std::make_shared<Spares>();
    bytes_ = bytes;
    return Frame(info);
  }
  std::shared_ptr<std::byte> block;
  if (const std::lock_guard lock(spares_->mutex); !spares_->blocks.empty()) {
    block = std::move(spares_->blocks.back());
    spares_->blocks.pop_back();
  }
  if (!block && context.device().kind == DeviceInfo::Kind::Gpu) {
    const auto pinned = std::make_shared<HostMemory>(context.allocatePinned(bytes));
    block = {pinned, pinned->bytes().data()};
  } else if (!block) {
    const Frame plain(info);
    block = {plain.owner, plain.planes[0].data};
  }
  const auto giveBack = [block, pool = std::weak_ptr(spares_)](void *) {
    constexpr size_t kMostSpares = 6;
    if (const std::shared_ptr<Spares> spares = pool.lock())
      if (const std::lock_guard lock(spares->mutex); spares->blocks.size() < kMostSpares)
        spares->blocks.push_back(block);
  };
  return {info, block.get(), std::shared_ptr<void>(block.get(), giveBack)};
}

Transfers::~Transfers() {
  for (const Event &event : events)
    try {
      event.wait();
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): an earlier fault is being reported
    }
}

void Transfers::wait() {
  for (const Event &event : events)
    event.wait();
  events.clear();
  sources.clear();
}

const std::vector<effect::Memory> &Uploader::upload(const Context &context, const Frame &given,
                                                    bool isBlock, Transfers &transfers) {
  std::vector<ImageInfo> shapes;
  bool isTight = true;
  for (size_t plane = 0; plane < given.info.planeCount(); ++plane) {
    shapes.push_back(given.info.plane(plane));
    isTight &= given.isTight(plane);
  }
  // Photos of many sizes take no turns, and so no more memory than one needs.
  if (std::ranges::equal(slots_[turn_].shapes, shapes, isSameShape))
    turn_ ^= 1;
  else
    slots_ = {};
  Slot &slot = slots_[turn_];
  if (slot.planes.empty())
    for (const ImageInfo &shape : shapes)
      slot.planes.push_back(isBlock ? effect::Memory(context.createBuffer(shape.bytes()))
                                    : context.createImage(shape));
  slot.shapes = shapes;

  const Frame &frame =
      transfers.sources.emplace_back(isTight ? given : pool_.take(context, given.info));
  if (!isTight)
    given.copyTo(frame);
  for (size_t plane = 0; plane < shapes.size(); ++plane)
    transfers.events.push_back(
        std::visit([&](const auto &memory) { return memory.uploadAsync(frame.bytes(plane)); },
                   slot.planes[plane]));
  return slot.planes;
}

} // namespace glslcl::render
