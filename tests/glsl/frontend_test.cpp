// Options, includes, the form of messages, ordinary files, and what a result says of its shader.
#include "glsl/frontend.h"
#include "glsl/ir/text/text.h"

#include <gtest/gtest.h>

namespace glslcl::glsl {
namespace {

using namespace std::string_literals;

std::string messagesOf(llvm::StringRef source, Options options = {}) {
  options.requireMain = false;
  return compile("a.frag", source, options)->diagnostics.render();
}

std::string irOf(llvm::StringRef source, const Options &options = {}) {
  const auto shader = compile("a.frag", source, options);
  return shader->module ? ir::print(*shader->module) : shader->diagnostics.render();
}

Options withFiles(std::map<std::string, std::string> files) {
  return {.include = [files = std::move(files)](const IncludeRequest &request) {
    const std::string name = (request.isAngled ? "system/" : "") + request.name.str();
    return files.contains(name) ? IncludeResult{name, files.at(name)} : IncludeResult{};
  }};
}

const GlobalInfo &infoOf(const Shader &shader, llvm::StringRef name) {
  for (const auto &[global, info] : shader.globals)
    if (global->name == name)
      return info;
  throw std::runtime_error("no global " + name.str());
}

TEST(Messages, ShowTheLineACaretAndTheCause) {
  EXPECT_EQ(messagesOf(R"(#version 420
layout(rgba8) readonly uniform image2D src;
void main() { imageStore(src, ivec2(0), vec4(0)); }
)"),
            R"(a.frag:3:26: error: 'imageStore' writes to 'src', which is readonly
void main() { imageStore(src, ivec2(0), vec4(0)); }
                         ^~~
a.frag:2:40: note: 'src' was declared readonly here
layout(rgba8) readonly uniform image2D src;
                                       ^~~
)");
}

TEST(Messages, ListOnlyTheNearOverloads) {
  const auto shader = compile(
      "a.frag", "#version 420\nlayout(r8) uniform image3D i; vec4 v = imageLoad(i, ivec2(0));", {});
  ASSERT_EQ(shader->diagnostics.all().size(), 2U);
  EXPECT_EQ(shader->diagnostics.all()[1].id, Diag::Candidate);
  EXPECT_NE(shader->diagnostics.all()[1].message.find("image3D image, ivec3 P)"),
            std::string::npos);
}

TEST(Messages, KeepTheCaretUnderTabsAndAccents) {
  EXPECT_EQ(messagesOf("\t/* é\xFF\x1B */ float a = b;"),
            "a.frag:1:22: error: use of undeclared identifier 'b'\n"
            "\t/* é?? */ float a = b;\n"
            "\t                    ^\n");
}

TEST(Messages, CutALongLine) {
  const std::string padding(5000, ' ');
  const auto shader = compile("a.frag", padding + "float a = b;" + padding, {});
  EXPECT_EQ(shader->diagnostics.all().front().column, 5011U);
  EXPECT_LT(shader->diagnostics.render().size(), 500U);
}

TEST(Messages, FollowLineDirectives) {
  const auto shader = compile("a.frag", "#version 330\n#line 40 \"b.glsl\"\n\nint i = j;", {});
  EXPECT_EQ(shader->diagnostics.all().front().file, "b.glsl");
  EXPECT_EQ(shader->diagnostics.all().front().line, 41U);
}

TEST(Messages, WarningsCanBeHiddenOrPromoted) {
  const char *source = "float a__b; void main() {}";
  EXPECT_EQ(compile("a.frag", source, {})->diagnostics.warningCount(), 1U);
  EXPECT_FALSE(compile("a.frag", source, {.warningsAreErrors = true})->module);
  EXPECT_EQ(messagesOf(source, {.hideWarnings = true, .warningsAreErrors = true}), "");
}

TEST(Includes, NameTheirChainInMessages) {
  EXPECT_EQ(messagesOf("\n#include \"b.glsl\"", withFiles({{"b.glsl", "#include <c/d.glsl>\n"},
                                                           {"system/c/d.glsl", "int i = j;"}})),
            R"(In file included from a.frag:2:
In file included from b.glsl:1:
system/c/d.glsl:1:9: error: use of undeclared identifier 'j'
int i = j;
        ^
)");
}

TEST(Includes, AreListedOnceAndHonourPragmaOnce) {
  const auto shader = compile("a.frag",
                              "#include \"z\"\n#include \"b\"\n#include \"z\"\n#if 0\n#include "
                              "\"absent\"\n#endif\nvoid main() {}",
                              withFiles({{"z", "#pragma once\nint z;"}, {"b", "int b = z;"}}));
  EXPECT_EQ(shader->diagnostics.render(), "");
  EXPECT_EQ(shader->includedFiles, (std::vector<std::string>{"z", "b"}));
}

TEST(Includes, CannotCloseTheIncludersConditional) {
  EXPECT_NE(messagesOf("#if 1\n#include \"b\"\n#endif", withFiles({{"b", "#endif"}}))
                .find("b:1:2: error: #endif without #if"),
            std::string::npos);
}

TEST(Preprocess, KeepsLinesAndWhatTheCompilerNeeds) {
  const char *source = R"(// banner
#version 330
#extension GL_ARB_gpu_shader5 : enable
#define NEG(x) -x
#include "b"
void main() {
  float a = -NEG(b); // gone
}
)";
  const Options options = withFiles({{"b", "float b;"}});
  const std::string text = preprocess("a.frag", source, options)->preprocessed;
  EXPECT_EQ(text, R"(
#version 330
#extension GL_ARB_gpu_shader5 : enable
#line 1 "b"
float b;
#line 6 "a.frag"
void main() {
  float a = - - b ;
}
)");
  EXPECT_EQ(irOf(text), irOf(source, options));
}

TEST(FrontOptions, TheStageComesFromOptionThenPragmaThenName) {
  auto stageOf = [](const char *name, const std::string &prefix, const Options &options) {
    return compile(name, prefix + "void main() {}", options)->module->shader.stage;
  };
  const std::string pragma = "#pragma shader_stage(vertex)\n";
  EXPECT_EQ(stageOf("a.comp", pragma, {.stage = Stage::Fragment}), Stage::Fragment);
  EXPECT_EQ(stageOf("a.frag", pragma, {}), Stage::Vertex);
  EXPECT_EQ(stageOf("à b.VERT", "", {.defaultStage = Stage::Fragment}), Stage::Vertex);
  EXPECT_EQ(stageOf("a.frag.glsl", "", {}), Stage::Fragment);
  EXPECT_EQ(stageOf("a.glsl", "", {.defaultStage = Stage::Vertex}), Stage::Vertex);
}

TEST(FrontOptions, AVersionCanBeForcedOrSupplied) {
  const auto forced = compile("a.vert", "#version 330\nvoid main() {}", {.forcedVersion = "310es"});
  EXPECT_TRUE(forced->isEs);
  EXPECT_EQ(forced->version, 310U);
  EXPECT_EQ(forced->diagnostics.all().front().id, Diag::VersionOverridden);
  EXPECT_EQ(compile("a.vert", "", {.defaultVersion = "450 core"})->version, 450U);
  EXPECT_EQ(compile("a.vert", "#version 120", {.defaultVersion = "450"})->version, 120U);
}

TEST(FrontOptions, TheLastDefinitionWins) {
  const Options options{.defines = {{"N", "1"}, {"N", "2"}, {"EMPTY", ""}, {"TWICE(x)", "x * 2"}}};
  EXPECT_EQ(preprocess("a", "TWICE(N) EMPTY", options)->preprocessed, "2 * 2\n");
  EXPECT_EQ(preprocess("a", "", {.defines = {{"GL_x", ""}}})->diagnostics.all().front().id,
            Diag::ReservedMacro);
}

TEST(FrontOptions, APrologueLeavesTheUsersLinesAlone) {
  const Options options{.prologue = "#define GIVEN\nuniform float time;",
                        .epilogue = "void main() { draw(); }"};
  const std::string source = "#version 330\n#extension GL_ARB_gpu_shader5 : enable\n#ifdef "
                             "GIVEN\nvoid draw() { time; }\n#endif\n";
  EXPECT_TRUE(compile("a.frag", source, options)->module);
  const auto wrong = compile("a.frag", source + "int i = j;", options);
  ASSERT_EQ(wrong->diagnostics.all().size(), 1U);
  EXPECT_EQ(wrong->diagnostics.all().front().line, 6U);
}

TEST(FrontOptions, SpecializationsReplaceConstantsAndLocalSizes) {
  const char *source = R"(#version 450
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int kCount = 1;
layout(constant_id = 2) const bool kOn = false;
layout(constant_id = 3) const float kKept = 0.5;
float check[kCount == -7 && kOn && kKept == 0.5 && gl_WorkGroupSize.x == 32u ? 1 : -1];
void main() {})";
  const auto shader =
      compile("a.comp", source, {.vulkan = true, .specializations = {{0, 32}, {1, -7}, {2, 1}}});
  ASSERT_EQ(shader->diagnostics.render(), "");
  EXPECT_EQ(shader->module->shader.localSize, (std::array{32U, 2U, 1U}));
  EXPECT_EQ(shader->specializationConstants.size(), 4U);
  EXPECT_EQ(compile("a.comp", source, {.vulkan = true, .specializations = {{1, 0.5}}})
                ->diagnostics.all()
                .front()
                .id,
            Diag::BadSpecialization);
}

TEST(OrdinaryFiles, CompileAsTheCleanOne) {
  const std::string clean =
      irOf("#version 330\n#define A \\\n 1\nout int i;\nvoid main() { i = A + __LINE__; }\n");
  ASSERT_NE(clean.find("func"), std::string::npos);
  for (
      const std::string &variant : {
          "#version 330\r\n#define A \\\r\n 1\r\nout int i;\r\nvoid main() { i = A + __LINE__; }\r\n"s,
          "#version 330\r#define A \\\r 1\rout int i;\rvoid main() { i = A + __LINE__; }"s,
          "\xEF\xBB\xBF#version 330\n#define A 1\n\nout int i;\nvoid main() { i = A + __LINE__; }//"s,
          "/* \xFF\0é */\n #\tversion 330 // \0\x80\n#define A 1\nout int i;\nvoid main() { i = A + __LINE__; }"s,
      })
    EXPECT_EQ(irOf(variant), clean);
}

TEST(OrdinaryFiles, Utf16IsNamed) {
  for (const std::string &source : {"\xFF\xFE#\0v\0"s, "\xFE\xFF\0#\0v"s, "#\0v\0"s})
    EXPECT_EQ(messagesOf(source),
              "a.frag: error: 'a.frag' is encoded as UTF-16; save it as UTF-8\n");
}

TEST(Result, TellsTheLinkerAboutEachGlobal) {
  const auto shader = compile("a.vert", R"(#version 300 es
uniform mediump float read, unused;
invariant centroid out vec2 written;
void main() { written.x = read; gl_PointSize = 1.0; })",
                              {});
  ASSERT_EQ(shader->globals.size(), 4U);
  EXPECT_TRUE(infoOf(*shader, "read").isRead);
  EXPECT_EQ(infoOf(*shader, "read").precision, Precision::Medium);
  EXPECT_FALSE(infoOf(*shader, "unused").isUsed());
  const GlobalInfo &written = infoOf(*shader, "written");
  EXPECT_TRUE(written.isWritten && !written.isRead && written.isInvariant && written.isCentroid);
  EXPECT_EQ(written.precision, Precision::High);
  EXPECT_EQ(shader->sources.text(written.range), "written");
  EXPECT_TRUE(infoOf(*shader, "gl_PointSize").isBuiltin);
}

TEST(Result, NumbersSubroutinesAroundExplicitIndices) {
  const auto shader = compile("a.frag", R"(#version 430
subroutine void Action();
subroutine(Action) void walk() {}
layout(index = 0) subroutine(Action) void run() {}
subroutine uniform Action action;
void main() { action(); })",
                              {});
  ASSERT_EQ(shader->subroutineUniforms.size(), 1U);
  using Functions = std::vector<std::pair<std::string, unsigned>>;
  EXPECT_EQ(shader->subroutineUniforms[0].functions, (Functions{{"walk", 1}, {"run", 0}}));
}

} // namespace
} // namespace glslcl::glsl
