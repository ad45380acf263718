// Reflection, and what a program says about wrong shaders, bindings, uniforms and launches.
#include "helpers.h"
#include "runtime/device.h"

namespace glslcl::test {
namespace {

struct Bindings : testing::Test {
  static Image image(const ImageInfo &info) { return sharedContext().createImage(info); }
  static Buffer buffer(uint64_t bytes) { return sharedContext().createBuffer(bytes); }

  Program program =
      computeProgram(sharedContext(), R"(layout(local_size_x = 4, local_size_y = 2) in;
    layout(rgba8, binding = 3) writeonly uniform image2D target;
    uniform usampler2DArray layers[2];
    uniform sampler2D unused;
    layout(std430) buffer Data { vec3 scale; float weights[]; };
    uniform mat2 turns[3];
    uniform bool invert;
    void main() {
      vec2 p = turns[2] * vec2(texelFetch(layers[1], ivec3(0), 0)) * scale.x;
      imageStore(target, ivec2(p), vec4(invert));
    })");
};

TEST_F(Bindings, AreDescribed) {
  EXPECT_EQ(program.localSize(), (std::array{4U, 2U, 1U}));
  const ResourceInfo &target = *program.findResource("target");
  EXPECT_EQ(target.format, Format("rgba8"));
  EXPECT_EQ(target.binding, 3);
  EXPECT_TRUE(target.writes && !target.reads);
  EXPECT_EQ(program.findResource("layers[1]")->imageType, ImageType::D2Array);
  EXPECT_FALSE(program.findResource("unused")->used);
  EXPECT_EQ(program.findResource("Data")->members.at(1).offset, 12);
  EXPECT_EQ(program.findUniform("turns[1]")->count, 3);
  EXPECT_EQ(program.findUniform("invert[0]"), nullptr);
}

TEST_F(Bindings, ErrorsNameTheVariableWhatItNeedsAndWhatItGot) {
  EXPECT_THAT([&] { program.bind("target", image({ImageType::D3})); },
              isRefused("'target'", "needs a 2D image", "got a 3D"));
  EXPECT_THAT([&] { program.bind("target", image({.format = "r32f"})); },
              isRefused("'target'", "needs the format rgba8", "r32f"));
  EXPECT_THAT([&] { program.bind("layers[0]", image({ImageType::D2Array})); },
              isRefused("'layers[0]'", "uint values", "rgba8"));
  EXPECT_THAT([&] { program.bind("target", buffer(16)); },
              isRefused("'target'", "needs an image, but got a buffer"));
  EXPECT_THAT([&] { program.bind("Data", buffer(8)); },
              isRefused("'Data'", "at least 12 bytes, but got 8"));
  EXPECT_THAT([&] { program.bind("Data", buffer(64).range(4, 32)); },
              isRefused("'Data'", "multiple of 16"));
  EXPECT_THAT([&] { program.bind("Data", Context().createBuffer(64)); }, isRefused("own context"));
  EXPECT_THAT([&] { program.bind("tagret", image({})); },
              isRefused("'tagret'", "it has", "'target'"));
}

TEST_F(Bindings, ALaunchListsThoseThatAreMissing) {
  program.bindNothing("layers[0]");
  program.bindNothing("layers[1]");
  EXPECT_THAT([&] { program.dispatch(1); },
              testing::ThrowsMessage<Error>(testing::StrEq(
                  "nothing is bound to the image 'target' (image2D), of format rgba8, or the "
                  "storage block 'Data'")));
  EXPECT_THAT([&] { program.draw(); }, isRefused("cannot draw"));
  EXPECT_THAT([&] { program.dispatch(1U << 30); }, isRefused("4294967296 invocations"));
}

TEST_F(Bindings, UniformsAreCheckedForTypeAndCount) {
  program.setUniform("invert", {1.0F});
  program.setUniform("turns[2]", {1.0F, 0.0F, 0.0F, 1.0F});
  EXPECT_THAT(
      [&] {
        program.setUniform("turns", {1, 0, 0, 1});
      },
      isRefused("'turns' (mat2[3])", "needs float values, but got int"));
  EXPECT_THAT([&] { program.setUniform("turns", {1.0F}); }, isRefused("needs 4 values", "got 1"));
  EXPECT_THAT([&] { program.setUniform("turns[3]", {1.0F}); }, isRefused("no element 3"));
  EXPECT_THAT([&] { program.setUniform("turn", {1.0F}); },
              isRefused("no uniform 'turn'", "'turns'"));
  EXPECT_THAT([&] { program.setSubroutine("invert", "main"); }, isRefused("not a subroutine"));
}

TEST(Programs, TellCompileErrorsFromLinkErrors) {
  const auto linking = [](const std::string &fragment) {
    return [=] {
      sharedContext().createProgram(
          {{"a.vert", "varying vec2 v; void main() { v = vec2(0); }"}, {"b.frag", fragment}});
    };
  };
  EXPECT_THAT(linking("void main() { oops; }"),
              failsWith(Error::Kind::Compile, "b.frag:1:15", "oops"));
  EXPECT_THAT(linking("varying vec4 v; void main() { gl_FragColor = v; }"),
              failsWith(Error::Kind::Link, "'v'"));
}

TEST(Programs, ADrawNeedsTargetsThatCoverItsViewport) {
  const Program program =
      sharedContext().createProgram({{"a.frag", "void main() { gl_FragColor = vec4(1); }"}});
  EXPECT_THAT([&] { program.draw(); }, isRefused("viewport size"));
  const Image target = sharedContext().createImage({.width = 4, .height = 4});
  program.bind("gl_FragColor", target);
  EXPECT_THAT([&] { program.draw({8, 4}); }, isRefused("'gl_FragColor'", "8x4 viewport", "4x4"));
  EXPECT_THAT([&] { program.draw({.depth = target}); }, isRefused("r32f", "rgba8"));
}

TEST(Programs, AWorkGroupBeyondTheDeviceShrinks) {
  const Program program = sharedContext().createProgram(
      {{"a.frag", "#version 330\nout uint color; void main() { color = 7u; }"}},
      {.target = Target::Gpu, .group = {1024, 1024}});
  const Image target = sharedContext().createImage({ImageType::D2, "r32ui", 4, 4});
  program.bind("color", target);
  program.draw();
  EXPECT_THAT(wordsOf(target), testing::Each(7));
}

TEST(Programs, SharedMemoryBeyondTheDeviceIsNamed) {
  if (runtime::chooseDevice(std::to_string(sharedContext().device().index)).localBytes >= 1 << 20)
    GTEST_SKIP() << "the device has all the shared memory that the compiler allows";
  const Program program = computeProgram(sharedContext(), R"(layout(local_size_x = 64) in;
    shared uint pool[1 << 18];
    buffer Data { uint at; };
    void main() { pool[at] = 1; barrier(); at = pool[at + 1]; })");
  program.bind("Data", sharedContext().createBuffer(4));
  EXPECT_THAT([&] { program.dispatch(1); },
              failsWith(Error::Kind::Unsupported, "test.comp needs 1048576 bytes of local"));
}

TEST(Programs, TheDriversRefusalIsPassedOn) {
  const ScopedVariable options("GLSLCL_BUILD_OPTIONS", "-Dglslcl_main=+");
  const Program program = computeProgram(Context(), "layout(local_size_x = 1) in; void main() {}");
  EXPECT_THAT([&] { program.dispatch(1); }, failsWith(Error::Kind::Driver, "test.comp", "error"));
}

} // namespace
} // namespace glslcl::test
