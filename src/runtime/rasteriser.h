// Runs the kernels between a draw's two stages, which set its primitives up and sort them into
// tiles. opencl/interface/draw.h says what they leave for the fragment kernel.
#pragma once

#include "opencl/interface/draw.h"
#include "runtime/storage.h"

namespace glslcl::runtime {

// What an instance's primitives are made of.
struct Elements {
  uint32_t primitives() const; // with primitive restart, there may be fewer

  opencl::Topology topology;
  uint32_t count;                           // of indices, or of vertices if there are none
  uint32_t indexBytes = 0, indexOffset = 0; // 0 bytes for none
};

// Some consecutive primitives of a draw. The kernels take this as it is.
struct Part {
  Elements elements;
  opencl::TileLists lists;
  uint32_t primitiveCount, vertexCount, vertexWords, tileShift;
  uint32_t cullsBack, cullsFront, frontIsClockwise;
  std::array<int32_t, 4> viewport; // x, y, width and height
  std::array<int32_t, 4> bounds;   // its first and last pixel that the target has
  std::array<int32_t, 4> area;     // those within the scissor
};

class Rasteriser {
public:
  explicit Rasteriser(std::shared_ptr<ContextImpl> context);

  // Returns a plain list of the primitives between the restart indices, and makes `elements`
  // describe it. Indices that name no vertex fill the rest of the list.
  Storage &removeRestarts(Elements &elements, Storage &indices);

  // Fills in the lists of `part`. `memory` holds the vertices, and has room for the lists.
  void sort(const Part &part, Storage *indices, Storage &memory);

private:
  struct Memory {
    Storage *storage; // may be null
    bool isWritten = false;
  };

  template <class... Values>
  void run(const char *name, uint64_t workItems, std::initializer_list<Memory> memories,
           const Values &...values);

  std::shared_ptr<ContextImpl> context_;
  std::map<std::string_view, cl::Kernel> kernels_;
  std::shared_ptr<Storage> chunks_, list_;
};

// Replaces the storage if it is missing or smaller.
void reserve(std::shared_ptr<Storage> &storage, const std::shared_ptr<ContextImpl> &context,
             uint64_t bytes);

} // namespace glslcl::runtime
