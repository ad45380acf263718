// What Vulkan's GLSL and its extensions add to statements and expressions.
#include "glsl/sema/sema.h"
#include "glsl/source/typos.h"

namespace glslcl::glsl {
namespace {

struct AttributeRow {
  llvm::StringLiteral name;
  bool isForLoop;
  uint64_t hint = 0;
  bool takesValue = false;
};

// An attribute without a hint is accepted and ignored, because glslcl does not need what it says.
constexpr AttributeRow kAttributeRows[] = {
    {"unroll", true, ir::Unroll},
    {"dont_unroll", true, ir::DontUnroll},
    {"loop", true, ir::DontUnroll},
    {"dependency_infinite", true},
    {"dependency_length", true, 0, true},
    {"min_iterations", true, 0, true},
    {"max_iterations", true, 0, true},
    {"iteration_multiple", true, 0, true},
    {"peel_count", true, 0, true},
    {"partial_count", true, 0, true},
    {"flatten", false},
    {"dont_flatten", false},
    {"branch", false},
};

} // namespace

// GL_EXT_control_flow_attributes. Returns ir::LoopHint bits.
uint64_t Sema::readAttributes(const ast::Stmt &stmt) {
  using enum Extension;
  require(since(0, 0, {EXT_control_flow_attributes, EXT_control_flow_attributes2}),
          stmt.attributes.first->range, "an attribute");
  const bool isLoop = stmt.kind == ast::Stmt::Loop || stmt.kind == ast::Stmt::DoWhile;
  const bool isChoice = stmt.kind == ast::Stmt::If || stmt.kind == ast::Stmt::Switch;
  uint64_t hints = 0;
  for (const ast::Declarator &attribute : stmt.attributes) {
    const llvm::StringRef name = attribute.name->text;
    const AttributeRow *row =
        llvm::find_if(kAttributeRows, [&](const AttributeRow &each) { return each.name == name; });
    std::string problem;
    if (row == std::end(kAttributeRows)) {
      Speller speller(name);
      for (const AttributeRow &each : kAttributeRows)
        speller.consider(each.name);
      problem = "is unknown" + speller.suggestion();
    } else if (row->isForLoop ? !isLoop : !isChoice) {
      problem = row->isForLoop ? "is only for loops" : "is only for 'if' and 'switch'";
    } else if (row->takesValue != (attribute.initializer != nullptr)) {
      problem = row->takesValue ? "needs a value" : "takes no value";
    } else if (row->takesValue) {
      constantInteger(*attribute.initializer, "the value of an attribute");
    } else {
      hints |= row->hint;
    }
    if (!problem.empty())
      diags_.report(Diag::IgnoredAttribute, attribute.range, name, problem);
  }
  return hints;
}

// Whether it is a whole array of samplers, images or blocks.
bool Sema::isDescriptorArray(const Operand &operand) const {
  const Symbol *variable = operand.variable;
  return variable && operand.type == variable->type && operand.type->is(Type::Array) &&
         (operand.type->withoutArrays()->isOpaque() || (variable->site & kMemoryBlocks));
}

// This is not an ordinary built-in because it reads gl_FragCoord, which a built-in's body cannot
// name.
Operand Sema::subpassLoad(const ast::Expr &call) {
  const std::optional<Arguments> arguments = evaluateArguments(call);
  if (!arguments || !require(Availability{}.in(Stage::Fragment), call.left->range, "'subpassLoad'"))
    return error();
  const Type *type = arguments->empty() ? types_.error() : arguments->front().type;
  const bool hasSamples = type->shape().multisample;
  if (!type->is(Type::Texture) || type->shape() != ir::ImageShape{.multisample = hasSamples} ||
      arguments->size() != 1U + hasSamples)
    return fail(Diag::ArgumentMustBe, call.range, "the arguments of 'subpassLoad'",
                "a subpass input and, if it has samples, the index of one");
  const Operand sample = hasSamples ? convert(read(arguments->back()), types_.i32(), "for a sample")
                                    : Operand{types_.i32(), module_.i32(0)};
  if (sample.isError())
    return error();

  Symbol &position = *builtinVariable(&fragCoordName_, call.range);
  Value *pixel =
      builder_.convert(builder_.swizzle(read(operandFor(position)).value, {0, 1}), ir::Scalar::Int);
  const Type *texel = types_.vector(type->scalar(), 4);
  return {texel, builder_.insert(ir::Op::TextureFetch, texel,
                                 {read(arguments->front()).value, pixel, sample.value})};
}

} // namespace glslcl::glsl
