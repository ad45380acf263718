// Hostile sizes get a clear error, and long but ordinary code compiles, in 1 GiB and the documented
// stack. The cap on CPU time fits an unoptimised build: it catches a hang, not a slowdown.
#include "support/support.h"

#include <gmock/gmock.h>

namespace glslcl::test {
namespace {

std::string nested(unsigned depth, const char *open, const char *middle, const char *close) {
  return repeated(depth, open) + middle + repeated(depth, close);
}

std::string shaderOf(const std::string &body, const std::string &declarations = "") {
  return "#version 430\nlayout(local_size_x = 8) in;\nuniform float u;\nuniform int n;\n"
         "layout(r32f) uniform image2D image;\n" +
         declarations + "\nvoid main() {\nivec2 p = ivec2(gl_GlobalInvocationID);\nfloat x = u;\n" +
         body + "\nimageStore(image, p, vec4(x));\n}\n";
}

enum Verdict { Refused, Compiles, RefusedOrCompiles };

struct Extreme {
  const char *name;
  Verdict verdict;
  std::string (*source)();
};
void PrintTo(const Extreme &extreme, std::ostream *stream) { *stream << extreme.name; }

constexpr unsigned kHuge = 200'000;

// clang-format off
const Extreme kExtremes[] = {
  {"Parentheses", RefusedOrCompiles, [] { return shaderOf("x = " + nested(kHuge, "(", "u", ")") + ";"); }},
  {"Blocks", Refused, [] { return shaderOf(nested(kHuge, "{", "", "}")); }},
  {"ElseIfs", Refused, [] { return shaderOf(repeated(kHuge, "if (n == $) x = 1.0; else ") + ";"); }},
  {"Ternaries", Refused, [] { return shaderOf("x = " + repeated(kHuge, "n == $ ? u : ") + "u;"); }},
  {"Negations", Refused, [] { return shaderOf("x = " + repeated(kHuge, "- ") + "u;"); }},
  {"Assignments", Refused, [] { return shaderOf(repeated(kHuge, "x = ") + "u;"); }},
  {"Calls", Refused, [] { return shaderOf("x = " + nested(kHuge, "abs(", "u", ")") + ";"); }},
  {"Swizzles", RefusedOrCompiles, [] { return shaderOf("x = u" + repeated(kHuge, ".x") + ";"); }},
  {"Initialisers", Refused, [] { return shaderOf("float a[] = " + nested(kHuge, "{", "u", "}") + ";"); }},
  {"Dimensions", Refused, [] { return shaderOf("float a" + repeated(kHuge, "[1]") + ";"); }},
  {"Sum", RefusedOrCompiles, [] { return shaderOf("x = u" + repeated(kHuge, " + u") + ";"); }},
  {"Conjunction", RefusedOrCompiles, [] { return shaderOf("if (true" + repeated(kHuge, " && n != $") + ") x++;"); }},
  {"Conditionals", RefusedOrCompiles, [] { return shaderOf(nested(kHuge, "#if 1\n", "", "#endif\n")); }},
  {"ConditionParentheses", Refused, [] { return shaderOf("#if " + nested(kHuge, "(", "1", ")") + "\n#endif"); }},
  {"MacroArguments", Refused, [] { return shaderOf("x = " + nested(kHuge, "F(", "u", ")") + ";", "#define F(a) a"); }},
  {"MacroChain", RefusedOrCompiles, [] { return shaderOf("x = M200000;", "#define M0 u\n" + repeated(kHuge, "#define M$ M~\n")); }},
  {"DoublingMacros", Refused, [] { return shaderOf("M60", "#define M0 x++;\n" + repeated(60, "#define M$ M~ M~\n")); }},
  {"DoublingEmptyMacros", Refused, [] { return shaderOf("M60", "#define M0\n" + repeated(60, "#define M$ M~ M~\n")); }},
  {"DoublingPastes", Refused, [] { return shaderOf("float " + nested(60, "D(", "a", ")") + ";", "#define P(a) a##a\n#define D(a) P(a)"); }},
  {"DoublingCalls", RefusedOrCompiles, [] { return shaderOf("x = f60(x);", "float f0(float a) { return sin(a); }" + repeated(60, "float f$(float a) { return f~(f~(a)); }")); }},
  {"DoublingCallsWithAnImage", RefusedOrCompiles, [] { return shaderOf("f60(image);", "void f0(writeonly image2D i) { imageStore(i, ivec2(n), vec4(u)); }" + repeated(60, "void f$(writeonly image2D i) { f~(i); f~(i); }")); }},
  {"DoublingStructs", Refused, [] { return shaderOf("S60 s, t; if (s == t) x++;", "struct S0 { float a; };" + repeated(60, "struct S$ { S~ a, b; };")); }},
  {"StructChain", Refused, [] { return shaderOf("S20000 s;", "struct S0 { float a; };" + repeated(20'000, "struct S$ { S~ a; };")); }},
  {"CallChain", Refused, [] { return shaderOf("f20000();", "void f0() {}" + repeated(20'000, "void f$() { f~(); }")); }},
  {"LocalArray", Refused, [] { return shaderOf("float a[2000000000]; a[n] = u; x = a[p.x];"); }},
  {"SharedArray", Refused, [] { return shaderOf("a[n] = u; x = a[p.x];", "shared float a[100000000];"); }},
  {"UniformArray", Refused, [] { return shaderOf("x = a[n][n].f;", "struct S { float f; }; uniform S a[60000][60000];"); }},
  {"ImageArray", Refused, [] { return shaderOf("imageStore(a[n], p, vec4(u));", "writeonly uniform image2D a[10000000];"); }},
  {"BufferCopy", RefusedOrCompiles, [] { return shaderOf("a = b;", "buffer B { float a[10000000], b[10000000]; };"); }},
  {"ConstantLoops", Compiles, [] { return shaderOf(repeated(40, "for (int i$ = 0; i$ < 4; ++i$) ") + "x = x * u + 1.0;"); }},
  {"EarlyReturns", RefusedOrCompiles, [] { return shaderOf(repeated(5'000, "if (p.x == $) return;")); }},
  {"Cases", RefusedOrCompiles, [] { return shaderOf("switch (p.x) {" + repeated(5'000, "case $: x += $.0; break;") + "}"); }},
  {"VariablesThroughBranches", RefusedOrCompiles, [] { return shaderOf(repeated(20'000, "float v$ = u;") + nested(250, "if (x > u) {", repeated(20'000, "v$ += x;").c_str(), "}") + repeated(20'000, "x += v$;")); }},
  {"ArrayCopies", RefusedOrCompiles, [] { return shaderOf("float a[500], b[500]; a[1] = u;" + repeated(50'000, "b = a; a = b;") + "x = a[1];"); }},
  {"ShiftRegister", Compiles, [] { return shaderOf("float v0;" + repeated(60'000, "float v$;") + "for (int i = 0; i < n; ++i) {" + repeated(60'000, "v~ = v$;") + "v60000 = p.x; } x = v0;"); }},
  {"RepeatedConstant", RefusedOrCompiles, [] { return shaderOf("float b[30000];" + repeated(20'000, "b = t; x += b[n];"), "const float t[] = float[](0.0" + repeated(29'999, ", $.0") + ");"); }},
  {"RepeatedName", Refused, [] { return shaderOf("x = w[n].F;", "#define F " + std::string(60'000, 'f') + "\nstruct S { float F; }; uniform S w[30000];"); }},
  {"Errors", Refused, [] { return shaderOf(repeated(kHuge, "x = nothing$;\n")); }},
  {"SelfInclude", Refused, [] { return std::string("#include \"a.comp\"\n#include \"a.comp\"\n"); }},
  {"SourceSize", Refused, [] { return shaderOf(std::string(100'000'000, ' ')); }}, // NOLINT(bugprone-string-constructor)
  {"DeepestExpression", Compiles, [] { return shaderOf("x = " + nested(505, "sin(", "x", ")") + ";"); }},
  {"DeepestInlining", Compiles, [] { return shaderOf("x = f250(p.x);", "float f0(float a) { return a; }" + repeated(250, "float f$(float a) { if (a > u) if (a > 1.0) if (a > 2.0) if (a < 9.0) a = f~(a + 1.0); return a; }")); }},
  {"LongFilter", Compiles, [] { return shaderOf(repeated(20'000, "x += imageLoad(image, p + ivec2($ % 141, $ / 141)).r * 0.$;\n")); }},
  {"LongFilterInQuads", Compiles, [] { return "#version 430\n#pragma shader_stage(fragment)\nuniform sampler2D s;\nin vec2 uv;\nout vec4 sum;\nvoid main() {\n" + repeated(20'000, "sum += texture(s, uv + vec2($ % 141, $ / 141)) * 0.$;\n") + "}"; }},
  {"LongTable", Compiles, [] { return shaderOf("x = table[p.x] + table[n];", "const float table[] = float[](0.0" + repeated(50'000, ", $.5") + ");"); }},
};
// clang-format on

class Limits : public testing::TestWithParam<Extreme> {};

TEST_P(Limits, EndsCleanly) {
  TempDir dir;
  dir.write("a.comp", GetParam().source());
  for (const char *flags : {"-O0", "-O --target=gpu", "-O --target=cpu"}) {
    SCOPED_TRACE(flags);
    RunResult result = run({"bash", "-c", "ulimit -v 1048576 -t 120 -s $2; exec \"$0\" a.comp $1",
                            toolPath("glslcl"), flags, std::to_string(STACK_KIB)},
                           {.directory = dir.path()});
    std::string said = result.err.substr(0, 5000);
    if (GetParam().verdict == Compiles || (GetParam().verdict != Refused && result.status == 0)) {
      ASSERT_EQ(result.status, 0) << said;
      continue;
    }
    ASSERT_EQ(result.status, 1) << said;
    EXPECT_LT(result.err.size(), 100'000U);
    EXPECT_THAT(said, testing::ContainsRegex("a\\.comp.*error: "));
    EXPECT_THAT(said, testing::Not(testing::ContainsRegex("out of memory|internal error")));
    if (testing::Value(said, testing::ContainsRegex(":[0-9]+: error")))
      break; // the front end's verdict does not depend on the flags
  }
}

INSTANTIATE_TEST_SUITE_P(, Limits, testing::ValuesIn(kExtremes), testing::PrintToStringParamName());

} // namespace
} // namespace glslcl::test
