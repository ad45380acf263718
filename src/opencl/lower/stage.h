// The parts that are common to the wrappers of compute, vertex and fragment shaders. A wrapper is a
// new `main` that sets the shader's inputs, calls it and stores its outputs.
#pragma once

#include "glsl/ir/layout.h"
#include "opencl/interface/stages.h"
#include "opencl/lower/parameters.h"
#include "opencl/lower/quad.h"

namespace glslcl::opencl {

// The wrapper while it is being built. Once it is complete, the shader's inputs and outputs become
// private variables.
struct Entry {
  Lowering &lowering;
  Code &code;
  ir::Function *shader;
  InvocationFlags flags;
  std::vector<ir::Global *> inputs, outputs, privates; // those that the shader names

  Expr launch(size_t field) const { return Descriptor::ofLaunch(code, lowering).read(field); }
  Expr extent(unsigned axis) const { return launch(offsetof(LaunchDescriptor, extent) + 4 * axis); }
  // Whether a pixel runs the shader: it is covered, or it completes the quad of one that is.
  Expr mustRun(Expr covered) const { return flags.isHelper ? anyInQuad(code, covered) : covered; }
  ir::Global *output(ir::StageOutput wanted) const;
  // The scalars and vectors of an input or output. Narrow scalars pass between stages as 32-bit
  // ones, so these leaves have the 32-bit types.
  std::vector<ir::InterfaceLeaf> leavesOf(const ir::Global &global) const;
  Expr load(ir::Global *global, const ir::InterfaceLeaf &leaf) const;
  void store(ir::Global *global, const ir::InterfaceLeaf &leaf, Value *value) const;
  // Calls `visit` with each scalar or vector of an input or output, and the index of its first word
  // in a vertex. Skips those that a vertex has no room for.
  void forEachVarying(ir::Global *global,
                      llvm::function_ref<void(const ir::InterfaceLeaf &, unsigned)> visit) const;
};

// The Vertices resource. A vertex beyond its size reads as zero and is not written.
class VertexBuffer {
public:
  explicit VertexBuffer(const Entry &entry);

  struct Vertex {
    Value *firstWord, *exists;
  };
  Expr capacity() const { return capacity_; }
  Vertex vertex(Expr index) const;
  Expr read(const Vertex &vertex, Value *word, Scalar scalar = Scalar::Float) const;
  void write(const Vertex &vertex, unsigned word, Value *value) const;

private:
  VertexBuffer(const Entry &entry, unsigned resource);

  Code &code_;
  unsigned words_;
  Value *memory_;
  Expr row_, capacity_;
};

void buildVertexEntry(Entry &entry);
void buildFragmentEntry(Entry &entry);

} // namespace glslcl::opencl
