// What a draw does that the comparison with OpenGL, in tests/reference, cannot show.
#include "helpers.h"

#include <glslcl/runtime.h>

#include <cstring>
#include <random>

namespace glslcl::test {
namespace {

using testing::ElementsAre, testing::FloatNear, testing::Pointwise;

template <class T>
Buffer bufferWith(const std::vector<T> &values) {
  Buffer buffer = sharedContext().createBuffer(sizeof(T) * values.size());
  buffer.upload(std::as_bytes(std::span(values)));
  return buffer;
}

std::vector<float> floatsOf(const Image &image) {
  std::vector<float> values(image.info().bytes() / 4);
  image.download(std::as_writable_bytes(std::span(values)));
  return values;
}

// Each instance draws a point on a pixel of its own, in the colour of the attribute.
struct Attributes : testing::Test {
  template <class T>
  std::vector<float> fetched(const std::vector<T> &values, const AttributeLayout &layout) {
    const Image target = sharedContext().createImage({ImageType::D2, "rgba32f", 4, 1});
    program.bind("color", target);
    program.bind("value", bufferWith(values), layout);
    program.draw({.topology = Topology::Points, .vertexCount = 1, .instances = 4});
    std::vector<float> colors = floatsOf(target);
    colors.resize(layout.divisor ? 16 : 4);
    return colors;
  }

  Program program = sharedContext().createProgram({{"a.vert", R"(#version 450
    in vec4 value;
    flat out vec4 paint;
    void main() { gl_Position = vec4(0.5 * gl_InstanceID - 0.75, 0, 0, 1); paint = value; })"},
                                                   {"a.frag", R"(#version 450
    flat in vec4 paint;
    out vec4 color;
    void main() { color = paint; })"}},
                                                  {.optimize = false});
};

TEST_F(Attributes, ConvertAsInOpenGl) {
  using enum ScalarType;
  const auto near = [](const std::vector<float> &values) {
    return Pointwise(FloatNear(1e-6F), values);
  };
  EXPECT_THAT(fetched<uint8_t>({9, 0, 51, 255}, {3, 1, 3, Uint8, true}), near({0, 0.2F, 1, 1}));
  EXPECT_THAT(fetched<int8_t>({-128, -127, 127, 0}, {4, 0, 4, Int8, true}), near({-1, -1, 1, 0}));
  EXPECT_THAT(fetched<int16_t>({-300, 7}, {2, 0, 4, Int16}), near({-300, 7, 0, 1}));
  EXPECT_THAT(fetched<uint16_t>({13107, 65535}, {2, 0, 4, Uint16, true}), near({0.2F, 1, 0, 1}));
  EXPECT_THAT(fetched<uint16_t>({0x3800, 0xc000}, {2, 0, 4, Half}), near({0.5F, -2, 0, 1}));
  EXPECT_THAT(fetched<uint32_t>({UINT32_MAX}, {1, 0, 4, Uint, true}), near({1, 0, 0, 1}));
  EXPECT_THAT(fetched<int32_t>({-5}, {1, 0, 4, Int}), near({-5, 0, 0, 1}));
  EXPECT_THAT(fetched<uint8_t>({1, 2}, {3, 0, 4, Uint8}), near({0, 0, 0, 1})); // it does not fit
  EXPECT_THAT(fetched<float>({3, 4}, {.components = 1, .stride = 4, .divisor = 3}),
              near({3, 0, 0, 1, 3, 0, 0, 1, 3, 0, 0, 1, 4, 0, 0, 1}));

  const auto binding = [&](const AttributeLayout &layout) {
    return [this, layout] { program.bind("value", sharedContext().createBuffer(64), layout); };
  };
  EXPECT_THAT(binding({4, 0, 16, Float, true}), isRefused("only integers"));
  EXPECT_THAT(binding({2, 0, 16, Double}), isRefused("convert to float"));
  EXPECT_THAT(binding({2, 1, 4, Int16}), isRefused("multiples of 2"));
}

TEST_F(Attributes, BadDrawsAreRefused) {
  program.bind("color", sharedContext().createImage({ImageType::D2, "rgba32f", 4, 1}));
  const auto drawing = [&](const Draw &draw) { return [this, draw] { program.draw(draw); }; };
  const Buffer indices = sharedContext().createBuffer(18);
  EXPECT_THAT(drawing({.vertexCount = 3, .indices = indices}), isRefused("multiples of 4"));
  EXPECT_THAT(drawing({.vertexCount = 3, .indices = indices, .indexBytes = 3}),
              isRefused("1, 2 or 4"));
  EXPECT_THAT(drawing({.indices = indices, .indexBytes = 2}), isRefused("number of vertices"));
  EXPECT_THAT(drawing({.vertexCount = 3, .state = {.blend = BlendRule{BlendFactor(19)}}}),
              isRefused("blend factor"));
  EXPECT_THAT(drawing({.vertexCount = 3, .state = {.viewport = PixelRect{0, 0, 1 << 20, 1}}}),
              failsWith(Error::Kind::Unsupported, "131072"));
}

// Vertex n lies on pixel (0, 0) if n is even, and beside the target otherwise. So each line of a
// loop that leaves an even vertex for an odd one draws that pixel, and logs itself.
TEST(Indices, RestartsOfLongAndShortRunsKeepPrimitiveIds) {
  const Program program = sharedContext().createProgram({{"a.vert", R"(#version 450
    flat out uint last;
    void main() { gl_Position = vec4(4 * (gl_VertexID % 2), 0, 0, 1); last = gl_VertexID; })"},
                                                         {"a.frag", R"(#version 450
    flat in uint last;
    layout(std430) buffer Log { uint lasts[]; };
    void main() { lasts[gl_PrimitiveID] = last; })"}});
  std::mt19937 random(1);
  std::vector<uint16_t> indices;
  std::vector<uint32_t> expected;
  for (const size_t length : {0, 1, 2, 700, 0, 0, 3, 62, 255, 1, 1, 300, 5}) {
    std::vector<uint16_t> run(length);
    for (uint16_t &index : run)
      index = random() % 110; // ten of these name no vertex
    for (size_t i = 0; i < length && length > 1; ++i) {
      const unsigned from = run[i], to = run[(i + 1) % length];
      expected.push_back(from % 2 == 0 && to % 2 == 1 && from < 100 && to < 100 ? to + 20 : 0);
    }
    indices.insert(indices.end(), run.begin(), run.end());
    indices.push_back(UINT16_MAX);
  }
  indices.pop_back();
  const Buffer log = sharedContext().createBuffer(4 * expected.size());
  program.bind("Log", log);
  program.draw({.width = 1,
                .height = 1,
                .topology = Topology::LineLoop,
                .firstVertex = 20,
                .vertexCount = 100,
                .indices = bufferWith(indices),
                .indexBytes = 2,
                .state = {.primitiveRestart = true}});
  EXPECT_EQ(wordsOf(log), expected);
}

TEST(DrawStates, CutAndBlendAFragmentShaderAlone) {
  const Program program = sharedContext().createProgram(
      {{"a.frag", "#version 450\nout vec4 color; void main() { color = vec4(2, 0.2, -1, 0.2); }"}});
  const Image target = sharedContext().createImage({ImageType::D2, "rgba8", 4, 1});
  put(target, {0x10101010, 0x10101010, 0x10101010, 0x10101010});
  program.bind("color", target);
  program.draw({.state = {.blend = BlendRule{BlendFactor::SourceAlpha, BlendFactor::One},
                          .colorMask = {true, true, true, false},
                          .viewport = PixelRect{1, 0, 9, 9},
                          .scissor = PixelRect{-5, 0, 8, 1}}});
  // The colour is clamped before it is blended.
  EXPECT_THAT(wordsOf(target), ElementsAre(0x10101010, 0x10101a43, 0x10101a43, 0x10101010));
}

TEST(DrawStates, ReachTheCApi) {
  glslcl_source sources[] = {{"a.vert", R"(#version 450
    in float size;
    void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = size; })"},
                             {"a.frag", R"(#version 450
    out vec4 color;
    void main() { color = vec4(gl_PointCoord, 0, 0); })"}};
  for (glslcl_source &source : sources)
    source.size = std::strlen(source.text);
  const uint8_t bytes[] = {2, 0, 0, 1};       // a size, and three indices
  alignas(8) std::array<float, 12> host = {}; // two rows of two rg32f texels, with a gap after each
  glslcl_context *context = nullptr;
  glslcl_program *program = nullptr;
  glslcl_buffer *buffer = nullptr, *indices = nullptr;
  glslcl_image *image = nullptr, *column = nullptr;
  const glslcl_image_info info = {GLSLCL_IMAGE_2D, "rg32f", 2, 2};
  const glslcl_attribute layout = {1, 0, 0, GLSLCL_UINT8};
  const glslcl_blend add = {GLSLCL_FACTOR_ONE, GLSLCL_FACTOR_ONE, GLSLCL_BLEND_ADD};
  const glslcl_rect right = {1, 0, 1, 2};
  const glslcl_draw draw = {.topology = GLSLCL_POINTS, .vertex_count = 1};
  const auto ok = [](glslcl_status status) {
    ASSERT_EQ(status, GLSLCL_OK) << glslcl_error_message();
  };
  ok(glslcl_context_adopt(sharedContext().queue(), &context));
  ok(glslcl_program_create(context, sources, 2, nullptr, 0, &program));
  ok(glslcl_buffer_create(context, sizeof bytes, &buffer));
  ok(glslcl_buffer_upload(buffer, bytes, sizeof bytes, nullptr));
  ok(glslcl_buffer_range(buffer, 1, 3, &indices));
  ok(glslcl_image_wrap(context, &info, host.data(), sizeof host, 24, &image));
  ok(glslcl_program_bind_image(program, "color", image, nullptr));
  ok(glslcl_program_bind_attribute_with(program, "size", buffer, &layout));
  const glslcl_draw_state state = {.indices = indices, .index_bytes = 1, .blend = &add};
  ok(glslcl_program_draw_with(program, &draw, &state));
  ok(glslcl_image_region(image, &right, &column));
  std::vector<float> got(5, -1);
  ok(glslcl_image_download_rows(column, got.data(), 20, 12, nullptr));
  EXPECT_THAT(got, ElementsAre(1.5, 1.5, -1, 1.5, 0.5));
  glslcl_program_release(program);
  for (glslcl_image *handle : {column, image})
    glslcl_image_release(handle);
  for (glslcl_buffer *handle : {indices, buffer})
    glslcl_buffer_release(handle);
  glslcl_context_release(context);
}

} // namespace
} // namespace glslcl::test
