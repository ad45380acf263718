// Builds the code by which probes record what they find.
#pragma once

#include "compiler/probes.h"
#include "glsl/ir/expr.h"
#include "glsl/source/print_calls.h"
#include "glsl/source/shader.h"

namespace glslcl::compiler {

class ProbeWriter : public ir::Builder {
public:
  ProbeWriter(glsl::Shader &shader, Probes &probes);

  ir::Expr operator()(ir::Value *value) { return {*this, value}; }
  ir::Expr u32(uint32_t value) { return {*this, module.u32(value)}; }

  // Adds a probe at the builder's source position, and returns the first word of its record.
  ir::Expr add(Probe probe);
  // False in the code that a dialect puts around the user's, whose names are like "<prologue>".
  bool isInUsersCode() const;

  ir::Value *word(ir::Value *index);        // a pointer into the block
  ir::Value *increment(ir::Value *pointer); // gives the old value
  ir::Values invocation();
  ir::Values wordsOf(ir::Value *scalarOrVector);
  void recordIf(ir::Value *condition, ir::Value *record, llvm::ArrayRef<ir::Value *> values);

private:
  ir::Function *recorder();

  glsl::Shader &shader_;
  Probes &probes_;
  ir::Global *block_ = nullptr;
  ir::Function *recorder_ = nullptr;
};

// Adds the probes of --check.
void addChecks(ProbeWriter &writer);

} // namespace glslcl::compiler
