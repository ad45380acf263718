// What describe() tells a host about a shader.
#include "glsl/ir/limits.h"
#include "host.h"

#include <gmock/gmock.h>

namespace glslcl::opencl {
namespace {

using test::Host;

// "name@offset", with "+arrayStride" and "*matrixStride" where they apply.
std::vector<std::string> summaries(const std::vector<Member> &members) {
  std::vector<std::string> result;
  for (const Member &member : members) {
    std::string &text = result.emplace_back(member.name + "@" + std::to_string(member.offset));
    if (member.isArray)
      text += "+" + std::to_string(member.arrayStride);
    if (member.columns > 1)
      text += (member.rowMajor ? "/" : "*") + std::to_string(member.matrixStride);
  }
  return result;
}

// "name:rw" for each resource that is used, with "h" if the hardware can sample it.
std::string usage(const Host &host) {
  std::string text;
  for (const Resource &resource : host.interface().resources)
    if (resource.used)
      text += resource.name + ":" + (resource.reads ? "r" : "") + (resource.writes ? "w" : "") +
              (resource.hardwareCanSample ? "h " : " ");
  return text;
}

TEST(Describe, PacksUniformsAfterTheLaunchAndKeepsTheirInitialValues) {
  Host host(R"(
    struct Light { vec3 at; sampler2D map; bool on; };
    uniform float gain = 2.0;
    uniform Light lights[2];
    layout(location = 4) uniform mat3x2 turns[2];
    uniform double exact = 1.0lf;
    void main() {})");
  const Interface &interface = host.interface();
  EXPECT_THAT(summaries(interface.uniforms),
              testing::ElementsAre("gain@32", "lights[0].at@36", "lights[0].on@48",
                                   "lights[1].at@52", "lights[1].on@64", "turns@68+24*8",
                                   "exact@116"));
  EXPECT_EQ(interface.uniforms[5].location, 4);
  EXPECT_EQ(interface.parameters[35], 0x40);
  EXPECT_EQ(interface.parameters[123], 0x3f);
  EXPECT_EQ(host.resource("lights[0].map").descriptor, 128U);
  EXPECT_EQ(interface.parameters.size(),
            128 + 2 * (sizeof(ImageDescriptor) + sizeof(SamplerDescriptor)));
}

TEST(Describe, LaysOutBlocks) {
  Host host(R"(
    struct Item { vec3 at; float mass[2]; };
    layout(std140, binding = 3) uniform Scene { Item pair[2]; layout(row_major) mat2x3 m; } scenes[2];
    layout(std430) buffer World { float time; Item items[]; };
    void main() {})");
  EXPECT_THAT(summaries(host.resource("Scene[1]").members),
              testing::ElementsAre("pair[0].at@0", "pair[0].mass@16+16", "pair[1].at@48",
                                   "pair[1].mass@64+16", "m@96/16"));
  EXPECT_EQ(host.resource("Scene[1]").binding, 4);
  EXPECT_EQ(host.resource("Scene[1]").minimumSize, 144U);

  const Resource &world = host.resource("World");
  ASSERT_THAT(summaries(world.members),
              testing::ElementsAre("time@0", "items[0].at@16", "items[0].mass@28+4"));
  EXPECT_THAT(world.members[1].outerArrays, testing::ElementsAre(testing::FieldsAre(0, 32)));
  EXPECT_EQ(world.minimumSize, 4U);
}

TEST(Describe, GathersCountersByBinding) {
  Host host(R"(
    layout(binding = 1, offset = 8) uniform atomic_uint many[3];
    layout(binding = 0) uniform atomic_uint idle;
    layout(binding = 1, offset = 0) uniform atomic_uint one;
    void main() { atomicCounterIncrement(one); })");
  EXPECT_THAT(summaries(host.resource("many").members), testing::ElementsAre("many@8+4", "one@0"));
  EXPECT_EQ(host.resource("many").minimumSize, 20U);
  EXPECT_EQ(usage(host), "many:rw ");
}

TEST(Describe, FollowsHandlesThroughCallsAndIndices) {
  Host host(R"(
    layout(r32f) uniform image2D grid[2][2], target, idle;
    uniform sampler2D plain, gathered, measured;
    buffer Sums { uint sum; } sums[2];
    buffer List { int list[]; };
    uniform int i;
    vec4 fetch(image2D row[2]) { return imageLoad(row[i], ivec2(0)); }
    void put(image2D image, vec4 texel) { imageStore(image, ivec2(0), texel); }
    void neverCalled() { put(idle, vec4(0)); }
    void main() {
      put(target, fetch(grid[1]) + texture(plain, vec2(0)) + textureGather(gathered, vec2(0)));
      atomicAdd(sums[1].sum, textureSize(measured, 0).x + list.length());
    })");
  EXPECT_EQ(usage(host),
            "grid[1][0]:r grid[1][1]:r target:w plain:rh gathered:rh measured:h Sums[1]:rw List: ");
}

TEST(Describe, ListsAttributesAndOutputsByLocation) {
  std::string vertex =
      "layout(location = 2) in mat2 turn; out vec2 uv; void main() { uv = turn[gl_VertexID]; }";
  std::string fragment = R"(
    in vec2 uv;
    layout(location = 1) out vec2 low;
    layout(location = 1, component = 2) out vec2 high;
    layout(location = 2) out ivec4 ids[2];
    void main() { low = high = uv; ids[0] = ivec4(1); })";
  Host first(vertex, ir::Stage::Vertex, fragment), second(fragment, ir::Stage::Fragment, vertex);
  EXPECT_EQ(usage(first), "turn[0]:r turn[1]:r gl_PerVertex:w ");
  EXPECT_EQ(first.resource("turn[1]").binding, 3);
  EXPECT_EQ(usage(second), "low:w ids[0]:w ids[1]:w gl_FragDepth:rw gl_PerVertex:r ");
  EXPECT_EQ(second.resource("ids[1]").binding, 3);
  EXPECT_EQ(first.interface().vertexBytes, second.interface().vertexBytes);
}

TEST(Describe, RefusesWhatIsTooLarge) {
  EXPECT_THROW(Host("uniform vec4 many[70000]; void main() {}"), ir::LimitError);
  EXPECT_THROW(Host("struct S { float a, b; }; uniform S many[40000]; void main() {}"),
               ir::LimitError);
}

} // namespace
} // namespace glslcl::opencl
