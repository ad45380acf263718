// Converts between a texel's bits in memory and its value, for every image format.
#pragma once

#include "opencl/lower/code.h"

namespace glslcl::opencl {

// `describe` packs the properties of a format into one uint. If that is a constant, the codec
// builds code for that format alone. Otherwise the code handles every format whose texels have the
// type `scalar`.
class TexelCodec {
public:
  static uint32_t describe(const ir::Format &format);
  // The same at run time, from ir::Format::code().
  static Expr describe(Code &code, Value *formatCode);

  TexelCodec(Code &code, Scalar scalar, Value *description)
      : code_(code), scalar_(scalar), description_(code.named("description", description)) {}

  Expr bytes() const;
  Expr is(ir::Encoding encoding) const;
  // Four uints hold a texel, from its lowest address up; the unused bits are zero.
  Expr decode(llvm::ArrayRef<Value *> words) const;
  Values encode(Value *texel) const;
  // Replaces the channels that the format lacks by those of (0, 0, 0, 1).
  Expr withAbsentChannels(Value *texel) const;

private:
  // A component for each channel, or four if the format is not known.
  struct Channels {
    Expr bits, shift;
    Expr areWords, areHalves; // scalars: whether the channels have 32 bits, or 16
  };

  unsigned channelCount() const;
  Expr channelBits() const;
  Channels channels() const;
  // What `then` builds if the format has one of the ColorFlag bits, and otherwise `value`.
  Expr ifFlag(unsigned flags, Expr value, llvm::function_ref<Value *()> then) const;
  Expr reordered(Expr value) const;
  Expr withoutPadding(Expr value) const;
  Expr decodeFloats(Expr word, const Channels &channels) const;
  Expr encodeFloats(Expr value, const Channels &channels) const;

  Code &code_;
  Scalar scalar_;
  Expr description_;
};

} // namespace glslcl::opencl
