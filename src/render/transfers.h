// Moves frames between the host and the device, while kernels run.
#pragma once

#include "render/host.h"

#include <mutex>

namespace glslcl::render {

// Host memory that is used again, frame after frame. On a GPU it is pinned once a size repeats.
class FramePool {
public:
  Frame take(const Context &context, const FrameInfo &info);

private:
  struct Spares {
    std::mutex mutex;
    std::vector<std::shared_ptr<std::byte>> blocks;
  };
  std::shared_ptr<Spares> spares_;
  uint64_t bytes_ = 0;
};

// Transfers that are under way, with the frames that they read or write.
struct Transfers {
  Transfers() = default;
  Transfers(const Transfers &) = delete;
  ~Transfers(); // waits, since the device may still be using the frames

  void wait();

  std::vector<Event> events;
  std::vector<Frame> sources, results;
};

class Uploader {
public:
  // Returns each plane's memory. An r8 Buffer image goes to a buffer if it `isBlock`.
  const std::vector<effect::Memory> &upload(const Context &context, const Frame &frame,
                                            bool isBlock, Transfers &transfers);

private:
  // Frames take turns, so that one's upload runs beside the kernels of the one before.
  struct Slot {
    std::vector<effect::Memory> planes;
    std::vector<ImageInfo> shapes;
  };
  std::array<Slot, 2> slots_;
  size_t turn_ = 0;
  FramePool pool_;
};

} // namespace glslcl::render
