// Link errors, and the locations that linking hands out.
#include "glsl/frontend.h"
#include "glsl/link/link.h"

#include <gmock/gmock.h>

namespace glslcl::glsl {
namespace {

using testing::HasSubstr;

// A source is declarations and, after a '|', the statements of main.
std::unique_ptr<Shader> compileStage(Stage stage, llvm::StringRef version, llvm::StringRef source,
                                     bool vulkan = false) {
  const auto [globals, statements] = source.split('|');
  const bool isVertex = stage == Stage::Vertex;
  std::string text = "#version " + version.str() + "\n" + globals.str() + "\nvoid main() {" +
                     statements.str() + "}\n";
  std::unique_ptr<Shader> shader =
      compile(isVertex ? "a.vert" : "b.frag", text, {.stage = stage, .vulkan = vulkan});
  if (!shader->module)
    throw std::runtime_error(shader->diagnostics.render());
  return shader;
}

struct Pair {
  Pair(const char *version, const char *vertexSource, const char *fragmentSource,
       bool vulkan = false)
      : vertex(compileStage(Stage::Vertex, version, vertexSource, vulkan)),
        fragment(compileStage(Stage::Fragment, version, fragmentSource, vulkan)),
        locations(link(*vertex, *fragment)) {}

  std::string messages() const {
    return vertex->diagnostics.render() + fragment->diagnostics.render();
  }

  std::unique_ptr<Shader> vertex, fragment;
  std::optional<unsigned> locations;
};

const ir::Global &named(const std::unique_ptr<Shader> &shader, llvm::StringRef name) {
  for (const ir::Global *global : shader->module->globals)
    if (global->name == name)
      return *global;
  throw std::runtime_error("no global " + name.str());
}

int locationOf(const std::unique_ptr<Shader> &shader, llvm::StringRef name) {
  return named(shader, name).decorations.location;
}

struct LinkCase {
  const char *version, *vertex, *fragment;
  const char *message; // null if it links
};

void expectVerdicts(std::initializer_list<LinkCase> cases) {
  for (const LinkCase &each : cases) {
    SCOPED_TRACE(std::string(each.vertex) + "\n" + each.fragment);
    const Pair pair(each.version, each.vertex, each.fragment);
    EXPECT_EQ(pair.locations.has_value(), !each.message) << pair.messages();
    EXPECT_THAT(pair.messages(), HasSubstr(each.message ? each.message : ""));
  }
}

TEST(Link, ArraysThatOnlyOverlapDoNotLink) {
  expectVerdicts({{"410", "layout(location = 0) out vec4 a[2]; | a[1] = vec4(1);",
                   "layout(location = 1) in vec4 b[2]; out vec4 c; | c = b[0];", "overlaps"},
                  {"410", "layout(location = 1) out vec4 a[2]; | a[1] = vec4(1);",
                   "layout(location = 0) in vec4 b[2]; |", "overlaps"}});
}

TEST(Link, VaryingsMustMatch) {
  expectVerdicts({
      {"420", "", "in float v; | float x = v;", "has no output of that name"},
      {"420", "layout(location = 1) out float v;", "in float v; | float x = v;", "has no output"},
      {"420", "layout(location = 1) out A { vec4 a; };", "layout(location = 1) in B { vec4 a; };",
       nullptr},
      {"130", "flat out vec4 gl_FrontColor; | gl_Position = gl_FrontColor = vec4(0);",
       "| vec4 x = gl_Color;", "its interpolation"},
      {"330", "", "in float v;", nullptr},
      {"330", "out vec2 v;", "in vec3 v;", "type 'vec3' here but 'vec2'"},
      {"330", "out float v[2];", "in float v[3];", "type 'float[3]' here but 'float[2]'"},
      {"330", "struct S { float a; }; out S v;", "struct S { float b; }; in S v;", "'float b'"},
      {"330", "struct S { float a; }; out S v;", "struct T { float a; }; in T v;", nullptr},
      {"330", "flat out float v;", "in float v;", "its interpolation"},
      {"440", "flat out float v;", "in float v;", nullptr},
      {"330", "smooth out float v;", "in float v;", nullptr},
      {"410", "invariant out float v;", "in float v;", "being invariant"},
      {"420", "invariant out float v;", "in float v;", nullptr},
      {"120", "varying float v; | gl_Position = vec4(0);", "varying float v; | float x = v;",
       "never writes it"},
      {"150", "out B { vec4 a; } x;", "in B { vec4 a; };", nullptr},
      {"150", "out B { vec4 a; };", "in B { vec4 a, b; };", "the number of members"},
      {"150", "out B { vec4 a; } x[2];", "in B { vec4 a; } x;", "type 'B' here but 'B[2]'"},
  });
}

TEST(Link, ExplicitLocationsMustFit) {
  expectVerdicts({
      {"450", "layout(location = 1) out vec4 a;", "layout(location = 1) in vec3 b;", "'vec3'"},
      {"450", "layout(location = 1) out float a;",
       "layout(location = 2) in float a; | float x = a;", "no output at location 2"},
      {"450",
       "layout(location = 0) out struct S { float f; } a; layout(location = 0, component = 1) out "
       "float b;",
       "", "overlaps"},
      {"450", "layout(location = 0) out mat2 a; layout(location = 1) out float b;", "",
       "'b' overlaps 'a' at location 1"},
      {"450", "layout(location = 0) out dvec3 a; layout(location = 1) out float b;", "",
       "overlaps"},
      {"450", "layout(location = 0) out vec3 a; layout(location = 0, component = 3) out float b;",
       "", nullptr},
      {"450", "layout(location = 0) out vec3 a; layout(location = 0, component = 3) out int b;", "",
       "its numeric type"},
      {"450", "layout(location = 30) out mat3 a;", "", "does not fit in the 32 locations"},
      {"450", "out float a[1000]; | a[0] = 1;", "in float a[1000]; | float x = a[0];",
       "does not fit"},
      {"450", "", "layout(location = 0) out vec4 a[2]; layout(location = 1) out vec4 b;",
       "overlaps"},
      {"450", "", "layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;",
       nullptr},
      {"450", "layout(location = 0) in vec4 a; layout(location = 0) in vec4 b;", "", nullptr},
      {"300 es", "layout(location = 0) in vec4 a; layout(location = 0) in vec4 b;", "", "overlaps"},
      {"300 es", "", "layout(location = 0) out lowp vec4 a; out lowp vec4 b;", "needs a location"},
  });
}

TEST(Link, UniformsMustMatch) {
  expectVerdicts({
      {"450", "uniform vec2 u;", "uniform vec3 u;", "type 'vec3' here but 'vec2'"},
      {"450", "uniform int u = 1;", "uniform int u = 2;", "its initializer"},
      {"450", "layout(location = 0) uniform int u;", "layout(location = 1) uniform int u;",
       "its location"},
      {"450", "layout(location = 0) uniform mat4 u[3];", "layout(location = 2) uniform int v;",
       "'v' overlaps 'u' at location 2"},
      {"450", "layout(location = 0) uniform mat4 u[3];", "layout(location = 3) uniform int v;",
       nullptr},
      {"450", "layout(binding = 0) uniform sampler2D s;",
       "layout(binding = 1) uniform sampler2D s;", "its binding"},
      {"450", "layout(r32f) uniform image2D i;", "layout(rgba8) uniform image2D i;", "format"},
      {"450", "layout(binding = 0) uniform atomic_uint a[2];",
       "layout(binding = 0, offset = 4) uniform atomic_uint b;", "counter 'b' overlaps 'a'"},
      {"450", "uniform B { int a; } x;", "uniform B { int a; } y;", nullptr},
      {"450", "uniform B { int a; } x;", "uniform B { int a; };", "instance name"},
      {"450", "uniform B { int a; };", "uniform int a;", "belongs elsewhere"},
      {"450", "layout(row_major) buffer B { mat2 m; };", "buffer B { mat2 m; };", "memory layout"},
      {"450", "layout(std140) uniform B { layout(offset = 16) int a; };",
       "layout(std140) uniform B { int a; };", "memory layout"},
      {"450", "readonly buffer B { int a; };", "buffer B { int a; };", "memory qualifiers"},
      {"300 es", "uniform highp float u;", "uniform mediump float u;", "its precision"},
      {"100", "uniform highp float u;", "uniform mediump float u;", nullptr},
  });
}

TEST(Link, BuiltinVariablesHaveRules) {
  expectVerdicts({
      {"130", "", "", "must write 'gl_Position'"},
      {"140", "", "", nullptr},
      {"150 compatibility", "| gl_ClipVertex = vec4(0); gl_ClipDistance[0] = 0.0;", "",
       "cannot be written as well as 'gl_ClipVertex'"},
      {"100", "", "invariant gl_PointCoord;", "'gl_PointSize'"},
      {"100", "invariant gl_PointSize;", "invariant gl_PointCoord;", nullptr},
  });
}

TEST(Link, NeedsAVertexAndAFragmentShaderOfOneLanguage) {
  const auto vertex = compileStage(Stage::Vertex, "330", "");
  const auto fragment = compileStage(Stage::Fragment, "300 es", "");
  EXPECT_FALSE(link(*vertex, *fragment));
  EXPECT_THAT(fragment->diagnostics.render(), HasSubstr("GLSL ES 3.00 fragment shader cannot"));
  const auto second = compileStage(Stage::Vertex, "330", "");
  EXPECT_FALSE(link(*vertex, *second));
  EXPECT_THAT(second->diagnostics.render(), HasSubstr("cannot be linked"));
}

TEST(Link, OlderVersionsOnlyWarnOfAMissingOutput) {
  const Pair pair("330", "", "in float v; | float x = v;");
  EXPECT_EQ(pair.locations, 0U);
  EXPECT_THAT(pair.messages(), HasSubstr("warning: 'v' reads as zero"));
}

TEST(Link, VulkanMatchesComponentsRatherThanVariables) {
  const char *vertex = "layout(location = 1) out vec4 a[2];";
  EXPECT_EQ(Pair("450", vertex, "layout(location = 2) in vec3 b; | vec3 x = b;", true).locations,
            3U);
  EXPECT_THAT(
      Pair("450", vertex, "layout(location = 2) flat in int b; | int x = b;", true).messages(),
      HasSubstr("no output of type 'int' at location 2"));
}

TEST(Link, AnErrorPointsAtBothFiles) {
  const std::string messages = Pair("330", "out vec2 v;", "in vec3 v;").messages();
  EXPECT_THAT(messages, HasSubstr("b.frag:2:9: error:"));
  EXPECT_THAT(messages, HasSubstr("a.vert:2:10: note: 'v' is declared here"));
}

TEST(Link, GivesBothStagesTheSameLocations) {
  const Pair pair("450",
                  "out float unread; out mat2 m; layout(location = 1) out vec2 p; out float f;",
                  "in float f; layout(location = 1) in vec2 q; in mat2 m; out vec2 color;"
                  "| color = m * q * f;");
  EXPECT_EQ(pair.locations, 4U) << pair.messages();
  for (const auto *shader : {&pair.vertex, &pair.fragment}) {
    EXPECT_EQ(locationOf(*shader, "f"), 0);
    EXPECT_EQ(locationOf(*shader, "m"), 2);
  }
  EXPECT_EQ(named(pair.vertex, "unread").space, ir::Space::Private);
  EXPECT_EQ(locationOf(pair.fragment, "color"), 0);
}

TEST(Link, ConnectsLegacyVaryings) {
  const Pair pair("110",
                  "| gl_TexCoord[2] = gl_MultiTexCoord0; gl_FrontColor = gl_Color;"
                  "  gl_Position = gl_Vertex;",
                  "| gl_FragColor = gl_Color * gl_TexCoord[0] * gl_SecondaryColor;");
  EXPECT_EQ(pair.locations, 4U) << pair.messages();
  EXPECT_EQ(locationOf(pair.vertex, "gl_Vertex"), 0);
  EXPECT_EQ(locationOf(pair.vertex, "gl_Position"), -1);
  EXPECT_EQ(locationOf(pair.vertex, "gl_FrontColor"), locationOf(pair.fragment, "gl_Color"));
  EXPECT_EQ(named(pair.fragment, "gl_TexCoord").valueType()->count(), 3U);
  EXPECT_EQ(named(pair.fragment, "gl_SecondaryColor").space, ir::Space::Private);
}

TEST(Link, WhatOneStageSaysOfAUniformHoldsForBoth) {
  const Pair pair("450", "uniform vec2 u = vec2(1, 2); uniform sampler2D s;",
                  "uniform vec2 u; layout(binding = 3) uniform sampler2D s;");
  ASSERT_TRUE(pair.locations) << pair.messages();
  ir::Module &module = *pair.fragment->module;
  const ir::Global &u = named(pair.fragment, "u");
  EXPECT_EQ(u.initializer, module.composite(u.valueType(), {module.f32(1), module.f32(2)}));
  EXPECT_EQ(named(pair.vertex, "s").decorations.binding, 3);
}

TEST(Link, PlacesOneStageOnItsOwn) {
  const auto shader = compileStage(
      Stage::Vertex, "330", "in mat2 m; layout(location = 1) in vec2 p; out vec2 v; | v = m * p;");
  EXPECT_EQ(link(*shader), 1U);
  EXPECT_EQ(locationOf(shader, "m"), 2);
  EXPECT_EQ(locationOf(shader, "v"), 0);
}

} // namespace
} // namespace glslcl::glsl
