// Between a texel's bits and its value, for any of the formats.
#pragma once

#include "opencl/lower/code.h"

namespace glslcl::opencl {

// A format is described by one uint. If that is a constant, only the format's own code is built;
// otherwise the code serves every format whose texels are of the type `scalar`.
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
  // With (0, 0, 0, 1) in the channels that the format lacks.
  Expr withAbsentChannels(Value *texel) const;

private:
  // A component for each channel, or four if the format is not known.
  struct Channels {
    Expr bits, shift;
    Expr areWords, areHalves; // scalars: 32 or 16 bits each
  };

  unsigned channelCount() const;
  Expr channelBits() const;
  Channels channels() const;
  Expr convertColor(Expr value, Expr (*curve)(Code &, Expr)) const;
  Expr decodeFloats(Expr word, const Channels &channels) const;
  Expr encodeFloats(Expr value, const Channels &channels) const;

  Code &code_;
  Scalar scalar_;
  Expr description_;
};

} // namespace glslcl::opencl
