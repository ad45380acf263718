// An image or a block that the command line wires to one or more passes.
#pragma once

#include "glslcl/graph.hpp"

namespace glslcl::run {

// Bytes on the host, with whatever keeps them alive.
struct HostBytes {
  static HostBytes plain(size_t size) {
    std::shared_ptr<std::byte[]> memory(new std::byte[size]);
    return {{memory.get(), size}, memory};
  }

  std::span<std::byte> bytes;
  std::shared_ptr<void> owner;
};

struct Store {
  std::string subject;            // for messages
  std::optional<ImageInfo> image; // nothing for a block
  std::optional<Format> deeper;   // the format that would keep its input's depth
  uint64_t bytes = 0;             // of a block
  HostBytes contents;             // if empty, each channel starts as `clearValue`
  double clearValue = 0;
  bool isPicture = false, isStreamed = false, isWritten = false, isSavedRaw = false, isKept = false;
  effect::Index resource = effect::kNone; // in the graph
};

} // namespace glslcl::run
