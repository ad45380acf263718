// Puts what the host has promised into the code.
#pragma once

#include "opencl/interface/mirrors.h"
#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// Replaces each read of a promised word, and each query of a promised image size, by a constant.
// Unrolling makes more indices constant, so this is worth repeating after it.
bool foldKnownWords(const Lowering &lowering);

// The parts of the parameter block and its mirrors that the code still reads.
std::vector<ByteRange> bytesStillRead(const Lowering &lowering);

// The offset of the word that `inst` reads, if it is a fixed one of the parameters or a mirror.
std::optional<uint32_t> promisableWord(const Lowering &lowering, const Mirrors &mirrors,
                                       const ir::Inst &inst);

} // namespace glslcl::opencl
