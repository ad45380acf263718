// Input that is deep or grows without bound gets one clear error; input that is only long compiles.
#include "glsl/frontend.h"
#include "glsl/ir/text/text.h"
#include "glsl/source/limits.h"
#include "support/support.h"

#include <gtest/gtest.h>

namespace glslcl::glsl {
namespace {

using test::repeated;

std::string inMain(const std::string &body) {
  return "uniform int n; out float x; void main() {" + body + "}";
}

std::unique_ptr<Shader> compileLong(const std::string &source) {
  return compile("a.frag", source,
                 {.defaultVersion = "450", .include = [](const IncludeRequest &request) {
                    return IncludeResult{request.name.str(),
                                         request.name == "self" ? "#include \"self\"" : ""};
                  }});
}

void expectLimit(const std::string &source, const std::string &what) {
  const auto shader = compileLong(source);
  ASSERT_EQ(shader->diagnostics.errorCount(), 1U) << what;
  const std::string &message = shader->diagnostics.all().front().message;
  EXPECT_NE(message.find(what), std::string::npos) << message;
  EXPECT_NE(message.find("limit"), std::string::npos) << message;
}

void expectCompiles(const std::string &source) {
  const auto shader = compileLong(source);
  ASSERT_EQ(shader->diagnostics.render(), "");
  EXPECT_EQ(ir::verify(*shader->module).value_or(""), "");
}

constexpr unsigned kDeep = 20'000;

TEST(FrontLimits, NestingOfEveryKind) {
  const std::string closing = repeated(kDeep, ")");
  for (const std::string &body : {
           repeated(kDeep, "{") + repeated(kDeep, "}"),
           repeated(kDeep, "if (n > 0)") + ";",
           repeated(kDeep, "for (;;)") + ";",
           "x = " + repeated(kDeep, "- ") + "x;",
           "x = " + repeated(kDeep, "x + (") + "x" + closing + ";",
           "x = " + repeated(kDeep, "abs(") + "x" + closing + ";",
           repeated(kDeep, "x = ") + "x;",
           "x" + repeated(kDeep, ".x") + ";",
           repeated(kDeep, "n > 0 ? x : ") + "x;",
       })
    expectLimit(inMain(body), "statements and expressions are nested");
  expectLimit("#if " + repeated(kDeep, "(") + "1" + closing + "\n#endif",
              "preprocessor expressions");
  expectLimit("#define F(x) x\n" + repeated(600, "F(") + repeated(600, ")"), "macro arguments");
  expectLimit("float a" + repeated(kDeep, "[1]") + ";", "arrays and structs are nested");
  expectLimit("struct S0 { int i; };" + repeated(1000, "struct S$ { S~ s; };"),
              "arrays and structs are nested");
  expectLimit("#include \"self\"", "includes are nested");
}

TEST(FrontLimits, ThingsThatDouble) {
  expectLimit("#define M0\n" + repeated(60, "#define M$ M~ M~\n") + "M60", "tokens after macro");
  expectLimit("#define P(x) x##x\n#define Q(x) P(x)\n" + repeated(60, "Q(") + "a" +
                  repeated(60, ")"),
              "characters in a token");
  expectLimit("struct S0 { int i; };" + repeated(60, "struct S$ { S~ a, b; };"),
              "members in one struct");
}

TEST(FrontLimits, SizesAndCounts) {
  expectLimit(std::string(kMaxSourceBytes + 1, ' '), "bytes of source");
  expectLimit("vec4 a[2147483647];", "scalars in one array");
  expectLimit("float a[100000000], b[100000000]; bool same = a == b;", "operations");
  expectLimit(repeated(kMaxIncludes + 1, "#include \"empty\"\n"), "includes");
  expectLimit("void f(" + repeated(kMaxParameters, "int,") + "int);", "parameters");
}

TEST(FrontLimits, MessagesStop) {
  const auto shader = compileLong(repeated(1000, "int a~ = 1.0;"));
  EXPECT_EQ(shader->diagnostics.all().size(), kMaxErrors + 1);
  EXPECT_EQ(shader->diagnostics.all().back().id, Diag::TooManyErrors);
  EXPECT_EQ(compileLong(repeated(1000, "int a__~;"))->diagnostics.warningCount(), kMaxWarnings);
}

TEST(FrontLimits, LongButFlatCodeCompiles) {
  expectCompiles(inMain("x = " + repeated(kDeep, "(") + "x" + repeated(kDeep, ")") + ";"));
  expectCompiles(inMain("x = 0." + repeated(60'000, "1") + ";"));
  expectCompiles(inMain("x = x" + repeated(kDeep, " + 1.0") + ";"));
  expectCompiles(inMain(repeated(5000, "if (n == ~) x = 1.0; else ") + "x = 2.0;"));
  expectCompiles(inMain(repeated(kDeep, "x += ~.5;\n")));
  expectCompiles("const int table[] = {" + repeated(50'000, "~,") + "};" + inMain("x = table[n];"));
}

} // namespace
} // namespace glslcl::glsl
