// Replaces the values that the host has promised (see Specialization) by constants.
#pragma once

#include "opencl/interface/block_copies.h"
#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// Replaces each read of a promised word, and each query of a promised image size, by a constant.
// Unrolling makes more indices constant, so this is worth repeating after it.
bool foldKnownWords(const Lowering &lowering);

// The parts of the parameter block and the blocks' copies that the code still reads.
std::vector<ByteRange> bytesStillRead(const Lowering &lowering,
                                      const Precomputation &precomputation);

// If `inst` reads a word at a constant offset in the parameter block or in a mirrored buffer,
// returns that word's key in Specialization::words.
std::optional<uint32_t> promisableWord(const Lowering &lowering, const BlockCopies &copies,
                                       const ir::Inst &inst);

// Leaves out the words that a shader's arithmetic starts from: the launch's size, the uniforms and
// the copies. What remains describes resources and the draw.
std::map<uint32_t, uint32_t> settingsAmong(std::map<uint32_t, uint32_t> words,
                                           const Interface &interface);

} // namespace glslcl::opencl
