// Which signatures and variables exist where, and the IR of the stubs.
#include "fixture.h"
#include "glsl/ir/text/text.h"
#include "support/support.h"

#include <set>

namespace glslcl::glsl {
namespace {

using enum Extension;
using testing::Contains;
using testing::HasSubstr;

size_t countPrototypes(const Language &language, llvm::StringRef part) {
  return llvm::count_if(Library(language).builtins.prototypes(),
                        [&](llvm::StringRef line) { return line.contains(part); });
}

TEST(ImageBuiltins, Glsl420Has242) {
  EXPECT_EQ(countPrototypes(desktop(420), " image"), 242U);
  EXPECT_EQ(countPrototypes(desktop(410), " image"), 0U);
  EXPECT_EQ(countPrototypes(desktop(130, Stage::Vertex, {ARB_shader_image_load_store}), " image"),
            242U);
}

TEST(ImageBuiltins, LaterVersionsAddQueriesAndFloatExchange) {
  EXPECT_EQ(countPrototypes(desktop(430), " image"), 242U + 33);
  EXPECT_EQ(countPrototypes(desktop(450), " image"), 242U + 33 + 6 + 11);
  EXPECT_EQ(countPrototypes(desktop(420, Stage::Fragment, {NV_shader_atomic_float}), " image"),
            242U + 11 + 11);
}

TEST(ImageBuiltins, EsHasFourShapesAndAtomicsByExtension) {
  EXPECT_EQ(countPrototypes(embedded(310), " image"), 12U * 3);
  EXPECT_EQ(countPrototypes(embedded(310, Stage::Compute, {OES_shader_image_atomic}), " image"),
            12U * 3 + 8 * 8 + 4);
}

TEST(ImageBuiltins, TheImageCarriesTheQualifiersThatTheOperationAllows) {
  Library library(desktop(450));
  const auto access = [&](const char *name) {
    return library.builtins.overloads(name)[0]->params[0].memory & (ir::ReadOnly | ir::WriteOnly);
  };
  EXPECT_EQ(access("imageLoad"), ir::ReadOnly);
  EXPECT_EQ(access("imageStore"), ir::WriteOnly);
  EXPECT_EQ(access("imageAtomicOr"), 0);
  EXPECT_EQ(access("imageSize"), ir::ReadOnly | ir::WriteOnly);
}

TEST(ImageBuiltins, EverySignatureHasItsGoldenStubAndIntrinsic) {
  Library all(everything(Stage::Compute));
  for (llvm::StringRef name : all.builtins.functionNames()) {
    if (!std::string_view(name).starts_with("image"))
      continue;
    Library library(all.language);
    for (const Overload *overload : library.builtins.overloads(name))
      library.builtins.define(*overload);
    test::expectGolden("builtins/golden/" + name.str() + ".ir", ir::print(library.module));
  }
}

TEST(MemoryBuiltins, MatchTheirGolden) {
  Library library(desktop(460, Stage::Compute, {NV_shader_atomic_float}));
  for (llvm::StringRef name : library.builtins.functionNames())
    if (std::string_view(name).starts_with("atomic") || name.contains_insensitive("barrier"))
      for (const Overload *overload : library.builtins.overloads(name))
        library.builtins.define(*overload);
  test::expectGolden("builtins/golden/memory.ir", ir::print(library.module));
}

TEST(TextureBuiltins, StubsTakeTheirArgumentsApart) {
  const std::pair<const char *, std::vector<std::string>> calls[] = {
      {"texture", {"sampler1DShadow", "vec3"}},
      {"texture", {"samplerCubeArrayShadow", "vec4", "float"}},
      {"textureProj", {"isampler2D", "vec4"}},
      {"textureProjOffset", {"sampler2DShadow", "vec4", "ivec2", "float"}},
      {"textureGradOffset", {"sampler2DArrayShadow", "vec4", "vec2", "vec2", "ivec2"}},
      {"shadow2DLod", {"sampler2DShadow", "vec3", "float"}},
      {"texelFetchOffset", {"sampler1DArray", "ivec2", "int", "int"}},
      {"textureGather", {"usamplerCube", "vec3"}},
      {"textureGatherOffset", {"sampler2DShadow", "vec2", "float", "ivec2"}},
      {"textureGatherOffsets", {"sampler2D", "vec2", "ivec2[4]", "int"}},
  };
  Library library(everything(Stage::Fragment));
  library.module.shader.stage = Stage::Fragment;
  for (const auto &[name, params] : calls) {
    const Overload *overload = library.find(name, params);
    ASSERT_NE(overload, nullptr) << name;
    library.builtins.define(*overload);
  }
  test::expectGolden("builtins/golden/texture.ir", ir::print(library.module));
}

// The counts are those of the prototypes in GLSL 4.60, section 8.9, with `gsampler` as three.
TEST(TextureBuiltins, HaveTheSpecificationsOverloads) {
  const std::pair<const char *, size_t> counts[] = {
      {"textureSize", 40},       {"texture", 31},           {"textureProj", 24},
      {"textureLod", 24},        {"textureOffset", 23},     {"texelFetch", 27},
      {"texelFetchOffset", 18},  {"textureProjOffset", 24}, {"textureLodOffset", 18},
      {"textureProjLod", 17},    {"textureGrad", 30},       {"textureGradOffset", 23},
      {"textureProjGrad", 24},   {"textureGather", 35},     {"textureGatherOffsets", 21},
      {"textureQueryLevels", 27}};
  Library library(desktop(460, Stage::Vertex));
  for (const auto &[name, count] : counts)
    EXPECT_EQ(library.builtins.overloads(name).size(), count) << name;
}

TEST(Builtins, EverySignatureIsDistinctAndBuildsValidIr) {
  for (const Language &language : {everything(Stage::Fragment), everything(Stage::Compute, true)}) {
    Library library(language);
    library.module.shader.stage = language.stage;
    std::set<std::string> signatures;
    for (llvm::StringRef name : library.builtins.functionNames()) {
      for (const Overload *overload : library.builtins.overloads(name)) {
        std::string signature = name.str();
        for (const BuiltinParam &param : overload->params)
          signature += " " + param.type->name();
        EXPECT_TRUE(signatures.insert(signature).second) << signature;
        library.builtins.define(*overload);
      }
    }
    EXPECT_GT(signatures.size(), 1500U);
    EXPECT_EQ(ir::verify(library.module).value_or(""), "");
  }
}

TEST(Builtins, OnlyTheChosenOverloadEntersTheModule) {
  Library library(desktop(450));
  const Overload *load = library.find("imageLoad", {"image2D", "ivec2"});
  ASSERT_NE(load, nullptr);
  EXPECT_TRUE(library.module.functions.empty());
  EXPECT_EQ(library.builtins.define(*load), library.builtins.define(*load));
  EXPECT_EQ(library.module.functions.size(), 2U);
  EXPECT_TRUE(library.builtins.overloads("__intrinsic_image_load").empty());
  EXPECT_EQ(load->prototype(), "vec4 imageLoad(readonly image2D image, ivec2 P);");
}

TEST(Builtins, FollowExtensionDirectives) {
  Library library(desktop(330));
  EXPECT_TRUE(library.builtins.overloads("bitCount").empty());
  library.language.enabled.set(ARB_gpu_shader5);
  EXPECT_EQ(library.builtins.overloads("bitCount").size(), 8U);
}

TEST(Builtins, SayWhyANameIsUnavailable) {
  const std::tuple<Language, const char *, const char *> cases[] = {
      {desktop(330), "imageLoad", "needs GLSL 4.20 or GL_ARB_shader_image_load_store"},
      {embedded(310), "imageAtomicAdd", "needs GLSL ES 3.20 or GL_OES_shader_image_atomic"},
      {embedded(100), "dFdx", "needs GLSL ES 3.00 or GL_OES_standard_derivatives"},
      {desktop(110), "texture2DLod", "needs GLSL 1.30 or GL_ARB_shader_texture_lod"},
      {desktop(450, Stage::Vertex), "dFdx", "is not available in a vertex shader"},
      {desktop(450), "barrier", "is not available in a fragment shader"},
      {embedded(300), "texture2D", "was removed in GLSL ES 3.00"},
      {embedded(300), "noise1", "is not available in GLSL ES 3.00"},
      {desktop(450), "gl_FragColor", "was removed in GLSL 4.20, except from the compatibility"},
      {desktop(120), "gl_ClipDistance", "needs GLSL 1.30"},
      {desktop(450, Stage::Vertex), "gl_VertexIndex", "needs --target-env=vulkan"},
      {desktop(110), "gl_ModelViewMatrixInverseTranspose", "fixed-function"},
      {desktop(110, Stage::Vertex), "ftransform", "fixed-function"},
  };
  for (const auto &[language, name, why] : cases)
    EXPECT_THAT(Library(language).builtins.whyUnavailable(name), HasSubstr(why)) << name;

  Library library(desktop(120));
  for (const char *name : {"abs", "gl_FragCoord", "blur"})
    EXPECT_EQ(library.builtins.whyUnavailable(name), "") << name;
  EXPECT_EQ(library.builtins.whyUnavailable("abs", {library.module.types.i32()}),
            "needs GLSL 1.30");
}

TEST(BuiltinVariables, DependOnTheStage) {
  Library vertex(desktop(130, Stage::Vertex)), fragment(desktop(130));
  const BuiltinVariable written = vertex.builtins.variable("gl_TexCoord").value();
  EXPECT_EQ(written.space, ir::Space::Output);
  EXPECT_TRUE(written.type->isUnsizedArray());
  EXPECT_EQ(written.maxSize, 8U);
  EXPECT_EQ(fragment.builtins.variable("gl_TexCoord").value().space, ir::Space::Input);
  EXPECT_FALSE(fragment.builtins.variable("gl_Position"));
  EXPECT_THAT(fragment.builtins.variableNames(), Contains("gl_FragData"));
}

TEST(BuiltinVariables, AnExtensionsSpellingMeansTheCoreVariable) {
  Library library(embedded(100, Stage::Fragment, {EXT_frag_depth}));
  EXPECT_FALSE(library.builtins.variable("gl_FragDepth"));
  EXPECT_EQ(library.builtins.variable("gl_FragDepthEXT").value().name, "gl_FragDepth");
}

TEST(BuiltinVariables, EveryNameHasATypeAndEveryConstantAValue) {
  for (Stage stage : {Stage::Vertex, Stage::Fragment, Stage::Compute}) {
    Library library(everything(stage));
    for (llvm::StringRef name : library.builtins.variableNames()) {
      const BuiltinVariable variable = library.builtins.variable(name).value();
      EXPECT_NE(variable.type, nullptr) << name.str();
      EXPECT_EQ(variable.value != nullptr,
                variable.space == ir::Space::Constant && name != "gl_WorkGroupSize");
    }
  }
  Library library(desktop(430));
  EXPECT_EQ(library.builtins.variable("gl_MinProgramTexelOffset").value().value->asInt(), -8);
  EXPECT_EQ(library.builtins.variable("gl_MaxComputeWorkGroupSize").value().type->name(), "ivec3");
}

TEST(Language, KnowsWhereExtensionsMayBeEnabled) {
  const ExtensionInfo *derivatives = findExtension("GL_OES_standard_derivatives");
  ASSERT_NE(derivatives, nullptr);
  EXPECT_TRUE(embedded(100).supports(*derivatives));
  EXPECT_FALSE(embedded(300).supports(*derivatives));
  EXPECT_FALSE(desktop(450).supports(*derivatives));
  EXPECT_EQ(findExtension("GL_ARB_bindless_texture"), nullptr);
  EXPECT_TRUE(embedded(320).isKnownVersion());
  EXPECT_FALSE(desktop(320).isKnownVersion());
}

} // namespace
} // namespace glslcl::glsl
