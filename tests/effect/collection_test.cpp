// Which files on the disk an effect may read.
#include "support/support.h"

#include <glslcl/effect.hpp>

#include <gmock/gmock.h>

#include <filesystem>

namespace glslcl::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr const char *kLookUpShader = R"(#version 450
#pragma stage vertex
void main() { gl_Position = vec4(0); }
#pragma stage fragment
layout(location = 0) out vec4 colour;
layout(binding = 1) uniform sampler2D L;
void main() { colour = texture(L, vec2(0)); }
)";

class CollectionText : public testing::Test {
protected:
  CollectionText() {
    write("private/photo.png", "secret");
    write("private/notes.glsl", "secret");
    write("pack/fx/p.slang", kLookUpShader);
    options.files.read = [this](const std::string &path) {
      std::optional<std::string> bytes = effect::diskFiles().read(path);
      seen += bytes.value_or("");
      return bytes;
    };
    options.files.decode = [](std::string_view) {
      return effect::Pixels{{}, std::vector<std::byte>(4)};
    };
  }

  void write(const std::string &name, const std::string &text = "") const { top.write(name, text); }

  std::string outcomeOf(const std::string &name, const std::string &text) const {
    write(name, text);
    try {
      effect::verify(effect::load({top.path(name)}, options));
    } catch (const Error &error) {
      return error.what();
    }
    return "it loads";
  }

  std::string withPicture(const std::string &picture, const std::string &shader = "p.slang",
                          const std::string &preset = "pack/fx/a.slangp") const {
    return outcomeOf(preset, "shaders=1\nshader0=" + shader + "\ntextures=L\nL=" + picture);
  }

  std::string withHeader(const std::string &header) const {
    return outcomeOf("pack/fx/a.hook",
                     "//!HOOK MAIN\n#include " + header + "\nvec4 hook() { return vec4(0); }");
  }

  const testing::Matcher<std::string> isRefused = HasSubstr("outside the effect's collection");
  TempDir top;
  std::string seen;
  effect::LoadOptions options;
};

TEST_F(CollectionText, NoSpellingReachesAnotherFolder) {
  for (const char *path : {"../../private/photo.png", R"(..\..\PRIVATE\photo.png)"})
    EXPECT_THAT(withPicture(path), isRefused) << path;
  if (!kIsUnix)
    GTEST_SKIP() << "the rest needs symbolic links";
  fs::create_symlink(top.path("private/photo.png"), top.path("pack/fx/link.png"));
  fs::create_directory_symlink(top.path("private"), top.path("pack/fx/textures"));
  write("pack/fx-private/photo.png", "secret");
  write("pack/fx/.git/photo.png", "secret");
  for (const std::string &path :
       std::vector<std::string>{top.path("private/photo.png"), "link.png", "textures/photo.png",
                                "textures/../private/photo.png", "none/../link.png",
                                "../fx-private/photo.png", ".git/photo.png"})
    EXPECT_THAT(withPicture(path), isRefused) << path;
  EXPECT_THAT(outcomeOf("pack/fx/a.fs", R"(/*{"IMPORTED": {"L": {"PATH": "link.png"}}}*/)"),
              isRefused);
  EXPECT_THAT(outcomeOf("pack/fx/a.slang", "#include \"textures/notes.glsl\""), isRefused);
  EXPECT_THAT(outcomeOf("pack/fx/a.slangp", "#reference link.png"), isRefused);
  EXPECT_THAT(withHeader("\"../../private/notes.glsl\""), isRefused);
  options.mediaFolder = top.path("pack");
  EXPECT_THAT(outcomeOf("pack/fx/a.json", R"({"renderpass": [{"type": "image", "inputs": [
    {"channel": 0, "type": "texture", "filepath": "..\\private\\photo.png"}]}]})"),
              isRefused);
  EXPECT_THAT(seen, Not(HasSubstr("secret")));
  EXPECT_THAT(withPicture("", "../../private/notes.glsl\ntextures=\n"), isRefused);
  ASSERT_EQ(run({"mkfifo", top.path("pack/fx/pipe")}).status, 0);
  EXPECT_THAT(withPicture("pipe"), HasSubstr("a.slangp:4: error: cannot read"));
}

TEST_F(CollectionText, APackMayShareFoldersAndACheckoutAllOfItself) {
  write("pack/Textures/t.png");
  EXPECT_EQ(withPicture(R"(..\textures\T.PNG)", "P.slang"), "it loads");
  if (kIsUnix) {
    fs::create_directory_symlink(top.path("pack/fx"), top.path("favourites"));
    EXPECT_EQ(withPicture("../Textures/t.png", "../fx/p.slang", "favourites/b.slangp"), "it loads");
  }

  write("checkout/stock.slang", kLookUpShader);
  write("checkout/any/t.png");
  write("checkout/crt/a.slangp", "shaders=1\nshader0=../stock.slang\ntextures=L\nL=../any/t.png");
  const std::string reference = "#reference ../checkout/crt/a.slangp\n";
  EXPECT_EQ(outcomeOf("mine/a.slangp", reference), "it loads");
  EXPECT_THAT(outcomeOf("mine/a.slangp", reference + "L=../private/photo.png"), isRefused);
  EXPECT_THAT(withPicture("../../checkout/any/t.png"), isRefused);
}

TEST_F(CollectionText, TheHomeFolderIsNoCollection) {
  if (!kIsUnix)
    GTEST_SKIP() << "no variable moves the home folder";
  const ScopedVariable home("HOME", top.path());
  write("stock.slang", kLookUpShader);
  write("t.png");
  EXPECT_EQ(withPicture("t.png", "stock.slang", "a.slangp"), "it loads");
  EXPECT_THAT(withPicture("private/photo.png", "stock.slang", "a.slangp"), isRefused);
  EXPECT_THAT(withPicture("../../private/photo.png", "../../stock.slang"), isRefused);
}

TEST_F(CollectionText, TheUserMayWidenIt) {
  write("headers/a.h", "#include \"b.h\"");
  write("headers/b.h");
  if (kIsUnix)
    fs::create_symlink(top.path("private/notes.glsl"), top.path("headers/link.h"));
  options.includeFolders = {top.path("headers")};
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(withHeader("\"a.h\""), "it loads");
    EXPECT_THAT(withHeader("<link.h>"), kIsUnix ? isRefused : HasSubstr("link.h"));
    EXPECT_THAT(withHeader("<../private/notes.glsl>"), isRefused);
    options.compile.includer = fileIncluder(std::exchange(options.includeFolders, {}));
  }
  options.allowedFolders = {top.path("private")};
  EXPECT_EQ(withPicture("../../private/photo.png"), "it loads");
}

TEST_F(CollectionText, AFoldersNameSaysNothingOfTheStage) {
  EXPECT_EQ(outcomeOf("my.company/blur.glsl", "void main() { gl_FragColor = vec4(0); }"),
            "it loads");
  write("my.fragments/size.h", "layout(local_size_x = 8) in;");
  EXPECT_EQ(outcomeOf("my.fragments/a.glsl", R"(#version 450
#include "size.h"
writeonly uniform image2D image;
void main() { imageStore(image, ivec2(gl_GlobalInvocationID), vec4(0)); })"),
            "it loads");
}

} // namespace
} // namespace glslcl::test
