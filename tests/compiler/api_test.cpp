// The C++ API, as a host uses it.
#include "compiler/front.h"
#include "shaders.h"
#include "support/support.h"

#include <glslcl/glslcl.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <clocale>

namespace glslcl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string outputOf(const Source &source, const CompileOptions &options = {}) {
  CompileResult result = compile({source}, options);
  EXPECT_TRUE(result.succeeded) << result.messages();
  return result.output;
}

std::string refusalOf(const std::vector<Source> &sources, const CompileOptions &options = {}) {
  CompileResult result = compile(sources, options);
  EXPECT_FALSE(result.succeeded);
  EXPECT_EQ(result.output + result.reflection, "");
  return result.messages();
}

nlohmann::json kernelsOf(const CompileResult &result) {
  return nlohmann::json::parse(result.reflection).at("kernels");
}

TEST(Api, DiagnosticsAreStructured) {
  CompileResult result = compile({{"a.frag", "void main() {\n  float x = missing;\n}\n"}});
  ASSERT_EQ(result.diagnostics.size(), 1U);
  const Diagnostic &said = result.diagnostics[0];
  EXPECT_EQ(std::tie(said.severity, said.file, said.line, said.column),
            std::make_tuple(Severity::Error, "a.frag", 2U, 13U));
  EXPECT_THAT(said.message, HasSubstr("'missing'"));
  EXPECT_THAT(said.rendered, HasSubstr("a.frag:2:13: error: " + said.message + '\n'));
}

TEST(Api, WarningsCanBeHiddenOrFatal) {
  EXPECT_THAT(compile({{"a.frag", kWarns}}).messages(), HasSubstr("warning"));
  EXPECT_THAT(refusalOf({{"a.frag", kWarns}}, {.warningsAsErrors = true}), HasSubstr("error"));
  EXPECT_EQ(compile({{"a.frag", kWarns}}, {.suppressWarnings = true, .warningsAsErrors = true})
                .messages(),
            "");
}

TEST(Api, BadRequestsAreReported) {
  Source compute{"a.comp", kCompute}, fragment{"a.frag", kFragment};
  EXPECT_THAT(refusalOf({}), HasSubstr("0 sources"));
  EXPECT_THAT(refusalOf({compute, fragment}), HasSubstr("a pair is a vertex and a fragment"));
  EXPECT_THAT(refusalOf({compute}, {.version = "425"}), HasSubstr("'425' is not a version"));
  EXPECT_THAT(refusalOf({compute}, {.limits = {{"MaxJoy", 1}}}), HasSubstr("'MaxJoy'"));
  EXPECT_THAT(refusalOf({compute}, {.kernelName = "a b"}), HasSubstr("not an identifier"));
}

TEST(Api, IncludesComeFromTheCallback) {
  std::vector<std::string> asked;
  CompileOptions options{.output = Output::Preprocessed};
  options.includer = [&](const IncludeRequest &request) -> std::optional<Source> {
    asked.push_back(request.includer + (request.angled ? " <" : " \"") + request.name);
    if (request.name == "secret")
      throw std::runtime_error("not for you");
    if (request.name == "absent")
      return std::nullopt;
    return Source{"lib/" + request.name, request.name == "a" ? "#include <b>\n" : "inner\n"};
  };
  CompileResult result = compile({{"main", "#include \"a\"\n"}}, options);
  EXPECT_THAT(result.output, HasSubstr("inner"));
  EXPECT_THAT(asked, ElementsAre("main \"a", "lib/a <b"));
  EXPECT_THAT(result.includes, ElementsAre("lib/a", "lib/b"));
  EXPECT_THAT(refusalOf({{"main", "#include <secret>\n"}}, options), HasSubstr("not for you"));
  EXPECT_THAT(refusalOf({{"main", "#include <absent>\n"}}, options), HasSubstr("absent"));
}

TEST(Api, ADialectKeepsTheUsersLineNumbers) {
  CompileOptions options{.prologue = "uniform float iTime;\n\n\n",
                         .epilogue = "void main() { gl_FragColor = vec4(shade()); }\n"};
  EXPECT_THAT(outputOf({"a.frag", "float shade() { return iTime; }"}, options), HasSubstr("shade"));
  EXPECT_THAT(refusalOf({{"a.frag", "\nfloat shade() { return iTim; }"}}, options),
              HasSubstr("a.frag:2:24: error"));
}

TEST(Api, SpecialisationConstantsTakeTheirValues) {
  CompileResult result =
      compile({{"a.comp", "#version 450\nlayout(local_size_x_id = 3) in;\n"
                          "layout(constant_id = 5) const float k = 1;\nvoid main() {}\n"}},
              {.environment = Environment::Vulkan, .specialization = {{3, 32}, {5, 0.25}}});
  nlohmann::json kernels = kernelsOf(result);
  EXPECT_EQ(kernels[0].at("workGroupSize"), nlohmann::json({32, 1, 1}));
  EXPECT_THAT(result.reflection, HasSubstr("\"value\": 0.25"));
}

TEST(Api, LimitsCanBeChanged) {
  Source wide{"a.comp", "#version 440\nlayout(local_size_x = gl_MaxComputeWorkGroupSize.x) in;\n"
                        "void main() {}\n"};
  CompileOptions options{.output = Output::Ir, .limits = {{"MaxComputeWorkGroupSizeX", 2048}}};
  EXPECT_EQ(limits().at("MaxComputeWorkGroupInvocations"), 1024);
  EXPECT_THAT(refusalOf({wide}, options), HasSubstr("1024"));
  options.limits["MaxComputeWorkGroupInvocations"] = 2048;
  EXPECT_THAT(outputOf(wide, options), HasSubstr("local_size=2048,1,1"));
}

TEST(Api, APairBecomesTwoKernelsInStageOrder) {
  CompileResult result = compile({{"a.frag", kFragment}, {"a.vert", kVertex}}, {.kernelName = "k"});
  nlohmann::json kernels = kernelsOf(result);
  ASSERT_EQ(kernels.size(), 2U);
  EXPECT_EQ(kernels[0].at("name"), "k_vertex");
  EXPECT_EQ(kernels[1].at("name"), "k_fragment");
  if (kIsUnix) {
    RunResult clang =
        run({"clang", "-cl-std=CL1.2", "-fsyntax-only", "-x", "cl", "-"}, {.input = result.output});
    EXPECT_EQ(clang.status, 0) << clang.err;
  }

  EXPECT_THAT(refusalOf({{"a.vert", "#version 330\nout vec3 uv;\nvoid main() { uv = vec3(0); }"},
                         {"a.frag", kFragment}}),
              HasSubstr("'uv'"));
}

TEST(Api, ReflectionIsStable) {
  expectGolden("compiler/reflection.json", compile({{"a.comp", kCompute}}).reflection);
}

TEST(Api, AnyFileNameStaysText) {
  CompileResult result = compile({{"\"*/\\\n#error \xFF.comp", kCompute}});
  EXPECT_EQ(kernelsOf(result)[0].at("source"), "\"*/\\\n#error \uFFFD.comp");
  EXPECT_THAT(result.output, Not(HasSubstr("\n#error")));
}

TEST(Api, OrdinaryFilesChangeNothing) {
  const std::string clean = kCompute, expected = outputOf({"a.comp", clean});
  std::string crlf, utf16 = "\xFF\xFE";
  for (char c : clean) {
    crlf += c == '\n' ? "\r\n" : std::string(1, c);
    utf16 += {c, '\0'};
  }
  for (const std::string &text :
       {crlf, "\xEF\xBB\xBF" + clean, clean.substr(0, clean.size() - 1),
        "/* \xA9 caf\xC3\xA9 \xFF\x01 */\n// banner\n\n" + clean + std::string("// \0 \x80", 6)})
    EXPECT_EQ(outputOf({"a.comp", text}), expected) << text;
  EXPECT_EQ(outputOf({"mes effets/\xC3\xA9t\xC3\xA9.COMP", clean}), expected);
  EXPECT_THAT(refusalOf({{"a.comp", utf16}}), HasSubstr("UTF-16"));
}

TEST(Api, ADecimalCommaChangesNothing) {
  if (!kIsUnix)
    GTEST_SKIP() << "it needs localedef";
  TempDir locales;
  std::string definition = locales.write(
      "source",
      "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  run({"localedef", "--force", "-i", definition, locales.path("comma")});
  const Source source{"a.frag", "void main() { gl_FragColor = vec4(gl_FragCoord.x * 1234.5); }"};
  const std::string code = outputOf(source), ir = outputOf(source, {.output = Output::Ir});

  const ScopedVariable path("LOCPATH", locales.path());
  ASSERT_TRUE(std::setlocale(LC_NUMERIC, "comma"));
  EXPECT_EQ(std::to_string(0.5), "0,500000");
  EXPECT_EQ(outputOf(source), code);
  EXPECT_EQ(outputOf(source, {.output = Output::Ir}), ir);
  EXPECT_EQ(outputOf({"a.ir", ir, Stage::Infer, Language::Ir}), code);
  std::setlocale(LC_NUMERIC, "C");
}

// SmallVector and StringMap call this when malloc fails.
TEST(Api, SurvivesAFailedAllocationInsideLlvm) {
  CompileResult result = compiler::guarded(
      {{"a.comp"}}, [](CompileResult &) { llvm::report_bad_alloc_error("Allocation failed"); });
  EXPECT_EQ(result.messages(), "a.comp: error: out of memory\n");
}

} // namespace
} // namespace glslcl::test
