// Defines the functions that `spirv_instruction` declares (GL_EXT_spirv_intrinsics). Only the six
// instructions of SPV_KHR_integer_dot_product are known.
#include "glsl/builtins/dots.h"
#include "glsl/sema/sema.h"

namespace glslcl::glsl {
namespace {

// OpSDot, OpUDot and OpSUDot, and then the same three with AccSat.
constexpr int64_t kFirstDotOpcode = 4450, kDotOpcodeCount = 6;

bool fitsDotProduct(const Overload &signature, bool accumulates) {
  const auto isInteger = [](const ir::Type *type) {
    return type->isScalarOrVector() && type->isInteger();
  };
  const auto &params = signature.params;
  if (params.size() < 2 || !isInteger(signature.result) || !signature.result->isScalar() ||
      !llvm::all_of(params, [&](const BuiltinParam &param) {
        return param.direction == Direction::In && isInteger(param.type);
      }))
    return false;
  const ir::Type *a = params[0].type, *b = params[1].type;
  const unsigned bytes = ir::bytesOf(a->scalar());
  // Words take a last operand for the way they are packed, of which SPIR-V has only one.
  const size_t count = 2 + size_t{accumulates} + size_t{a->isScalar()};
  return params.size() == count && a->count() == b->count() && bytes == ir::bytesOf(b->scalar()) &&
         (a->isScalar() ? bytes == 4 : bytes <= ir::bytesOf(signature.result->scalar())) &&
         (!accumulates || params[2].type == signature.result);
}

} // namespace

void Sema::defineInstruction(const ast::Decl &decl, UserFunction &function) {
  function.isDefined = true; // so that a call is no second error
  int64_t number = -1;
  bool hasSet = false;
  for (const ast::Declarator &item : decl.declarators) {
    const llvm::StringRef name = item.name->text;
    hasSet |= name == "set";
    if (name == "id" && item.initializer && item.initializer->value)
      number = ir::constantInt(item.initializer->value).value_or(0) - kFirstDotOpcode;
    else if (name != "set" && name != "extensions" && name != "capabilities")
      diags_.report(Diag::ArgumentMustBe, item.range, "an item of 'spirv_instruction'",
                    "a number as 'id', or 'set', 'extensions' or 'capabilities'");
  }
  if (hasSet || number < 0 || number >= kDotOpcodeCount) {
    diags_.report(Diag::RefusedFeature, decl.range, decl.name->text,
                  "SPIR-V intrinsics other than the integer dot products",
                  "GL_EXT_spirv_intrinsics");
    return;
  }
  const bool accumulates = number >= 3;
  if (!fitsDotProduct(function.signature, accumulates)) {
    diags_.report(Diag::ArgumentMustBe, decl.range, "the types of an integer dot product",
                  "those that SPV_KHR_integer_dot_product gives it");
    return;
  }
  ir::Function &code = *function.signature.function;
  code.body = module_.newBlock();
  ir::Builder builder(module_, *code.body);
  const ir::Expr result = dotProduct({{builder, code.params[0]}, number % 3 != 1},
                                     {{builder, code.params[1]}, number % 3 == 0},
                                     code.type()->scalar(), accumulates ? code.params[2] : nullptr);
  builder.jump(ir::Op::Return, {result});
}

} // namespace glslcl::glsl
