// Chooses which values of a stage's launches to compile into its kernel. Such a value is a promise:
// the kernel is correct only for launches that keep it.
//
// A launch that has to wait for its kernel promises only what is needed for small, fast code and
// seldom changes: formats, sampler state and sizes. Unless the host says that they are steady, the
// values of uniforms are promised later, once they have stopped changing, to a kernel that is built
// in the background.
#pragma once

#include "opencl/interface/block_copies.h"
#include "opencl/interface/kernel.h"

#include <chrono>

namespace glslcl::runtime {

using Moment = std::chrono::steady_clock::time_point;

enum class Outlook : uint8_t { Varying, Steady }; // what the host expects of a uniform

// The parts of one launch that a kernel can be specialised on.
struct LaunchState {
  bool operator==(const LaunchState &) const = default;
  uint32_t word(uint32_t offset) const;
  bool keeps(const opencl::SizeRatio &ratio) const;
  bool keeps(const opencl::Specialization &promises) const; // apart from the image objects

  std::vector<uint8_t> bytes; // the parameter block, then the blocks' copies (see block_copies.h)
  std::vector<unsigned> aliasClasses;
  bool coversViewport = false, usesDrawState = false;
};

class Specializer {
public:
  Specializer(const opencl::Interface &interface, const opencl::BlockCopies &copies);

  void expect(Outlook outlook, uint32_t offset); // of a uniform or a block's member
  void observe(const LaunchState &state, Moment now);

  // Both describe the state that was observed last. essential() is for a launch that has to wait.
  opencl::Specialization essential() const;
  // Adds the values that have been in use since `since`, if `matters` accepts their bytes.
  opencl::Specialization steady(Moment since, bool onlyUnchanged,
                                llvm::function_ref<bool(opencl::ByteRange)> matters) const;
  // Records that a kernel was built for these values, to limit the number of kernels for each
  // field.
  void noteBuilt(const opencl::Specialization &promises);

private:
  using Words = llvm::SmallVector<uint32_t, 4>;

  // Words of LaunchState::bytes that are promised together.
  struct Field {
    enum Kind : uint8_t {
      Setting, // a format, or sampler state
      IfZero,  // promised only if zero: an offset, or the size of an unbound output
      Size,    // of an image, a buffer or the launch
      Uniform,
      Plane,
    };
    Kind kind;
    uint32_t offset = 0, bytes = 0;
    uint32_t flag = 0; // the offset of its copy's flag, if it lies in a copy
    bool isFloat = false, isVarying = false, isSteady = false;
    bool hasChanged = false;
    bool followsSize = false; // a uniform or plane that was first seen to hold an image's size
    Words value;              // empty while it cannot be promised
    std::vector<std::pair<Words, Moment>> recent; // values with their first use, the latest last
    std::vector<Words> built;
  };

  void addMember(const opencl::Member &member, const opencl::BlockCopy &copy);
  void addResource(const opencl::Resource &resource, const opencl::BlockCopy &copy);
  void addImage(uint32_t descriptor);
  void update(Field &field, Moment now) const;
  bool isLarge() const;
  bool holdsSize(const Field &field) const;
  void findRatios();
  bool isEssential(const Field &field) const;
  static bool mayBuildFor(const Field &field);
  static void promise(const Field &field, opencl::Specialization &promises);

  std::vector<Field> fields_;
  std::vector<uint32_t> sides_; // where the images' widths and heights lie
  LaunchState state_;
  std::vector<std::vector<unsigned>> builtAliases_;
  std::vector<opencl::SizeRatio> ratios_; // those that have held since the first large launch
  bool sawLarge_ = false, sizesVary_ = false;
};

} // namespace glslcl::runtime
