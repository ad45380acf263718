#include "runtime/viewport.h"

#include "opencl/interface/stages.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace glslcl::runtime {
namespace {

using opencl::Plane;

// A vertex, in pixels.
struct Point {
  double x, y;
  const std::vector<uint32_t> *words;

  double operator[](size_t word) const { return std::bit_cast<float>((*words)[word]); }
};
using Corners = std::array<Point, 3>;

double areaOf(const Point &a, const Point &b, const Point &c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}
double areaOf(const Corners &triangle) { return areaOf(triangle[0], triangle[1], triangle[2]); }

std::vector<Corners> trianglesOf(const std::vector<Point> &at, opencl::Topology topology) {
  using enum opencl::Topology;
  if (at.size() == 3)
    return {{at[0], at[1], at[2]}};
  if (at.size() == 4 && topology != Triangles)
    return {
        {at[0], at[1], at[2]},
        {topology == TriangleFan ? at[0] : at[2], topology == TriangleFan ? at[2] : at[1], at[3]}};
  if (at.size() == 6 && topology == Triangles)
    return {{at[0], at[1], at[2]}, {at[3], at[4], at[5]}};
  return {};
}

// Whether every pixel's centre lies in exactly one triangle. That holds for a single triangle that
// covers the viewport, and for two that form a rectangle over it.
bool coverOnce(const std::vector<Corners> &triangles, double width, double height) {
  if (triangles.size() == 1) {
    const auto [a, b, c] = triangles[0];
    const auto holds = [&, a = a, b = b, c = c](Point pixel) {
      const double sign = areaOf(a, b, c);
      return areaOf(a, b, pixel) * sign > 0 && areaOf(b, c, pixel) * sign > 0 &&
             areaOf(c, a, pixel) * sign > 0;
    };
    return holds({0.5, 0.5}) && holds({width - 0.5, 0.5}) && holds({0.5, height - 0.5}) &&
           holds({width - 0.5, height - 0.5});
  }
  if (triangles.size() != 2 || !(areaOf(triangles[0]) * areaOf(triangles[1]) > 0))
    return false;
  const auto [left, right] = std::ranges::minmax(triangles[0], {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(triangles[0], {}, &Point::y);
  std::array<unsigned, 2> missing = {}; // the corner that each lacks, with a bit for each axis
  for (size_t i = 0; i < 2; ++i) {
    for (const Point &point : triangles[i]) {
      if ((point.x != left.x && point.x != right.x) || (point.y != bottom.y && point.y != top.y))
        return false;
      missing[i] ^= (point.x == right.x) + 2 * (point.y == top.y);
    }
  }
  return (missing[0] ^ missing[1]) == 3 && left.x < 0.5 && bottom.y < 0.5 &&
         right.x > width - 0.5 && top.y > height - 0.5;
}

// Empty if the vertices' values do not lie in one plane, up to their rounding.
std::optional<Plane> planeThrough(const std::vector<Point> &points, size_t word, bool isFlat) {
  const Point &a = points[0], &b = points[1], &c = points[2];
  if (llvm::all_of(points, [&](auto &point) { return (*point.words)[word] == (*a.words)[word]; }))
    return Plane{0, 0, std::bit_cast<float>((*a.words)[word])};
  const double toB = b[word] - a[word], toC = c[word] - a[word], area = areaOf(a, b, c);
  const double alongX = (toB * (c.y - a.y) - toC * (b.y - a.y)) / area;
  const double alongY = (toC * (b.x - a.x) - toB * (c.x - a.x)) / area;
  const double base = a[word] - a.x * alongX - a.y * alongY;
  const double tolerance = 0x1p-21 * (std::abs(a[word]) + std::abs(b[word]) + std::abs(c[word]));
  if (isFlat || !llvm::all_of(points, [&](const Point &point) {
        return std::abs(base + point.x * alongX + point.y * alongY - point[word]) <= tolerance;
      }))
    return std::nullopt;
  return Plane{float(alongX) + 0.0F, float(alongY) + 0.0F, float(base) + 0.0F}; // never -0
}

std::vector<Plane> planesOver(const std::vector<std::vector<uint32_t>> &vertices,
                              const opencl::Interface &fragment,
                              const opencl::LaunchDescriptor &draw,
                              ViewportCover::Placement placement) {
  std::vector<Point> points;
  for (const std::vector<uint32_t> &words : vertices) {
    Point &point = points.emplace_back(Point{0, 0, &words});
    const auto snapped = [&](unsigned axis) {
      return std::nearbyint(point[axis] * draw.extent[axis] * opencl::kSubpixels) /
             opencl::kSubpixels;
    };
    point.x = snapped(0);
    point.y = snapped(1);
    // Clipping or perspective would bend the planes.
    if (point[opencl::kClipWWord] != 1 || words[opencl::kOutsideWord] != 0 ||
        words[opencl::kScaleWord] != vertices[0][opencl::kScaleWord])
      return {};
  }
  const std::vector<Corners> triangles = trianglesOf(points, draw.topology);
  if (!coverOnce(triangles, draw.extent[0], draw.extent[1]))
    return {};
  std::vector<Plane> planes(vertices[0].size());
  planes[opencl::kFacingWord].base =
      float(areaOf(triangles[0]) * (placement.frontIsClockwise ? -1 : 1));
  for (Point &point : points) {
    point.x += placement.x;
    point.y += placement.y;
  }
  for (uint32_t word = opencl::kScaleWord; word < planes.size(); ++word) {
    const std::optional<Plane> plane =
        planeThrough(points, word, llvm::is_contained(fragment.flatWords, word));
    if (!plane)
      return {};
    planes[word] = *plane;
  }
  return planes;
}

// The context's mutex must be held.
std::optional<uint32_t> hostWord(const StageRunner &stage, unsigned resource, uint64_t byte) {
  llvm::ArrayRef<uint8_t> bytes = stage.parameters();
  if (resource != opencl::HostWords::kParameters) {
    const Storage *storage = stage.storageOf(resource);
    bytes = storage ? storage->hostCopy() : llvm::ArrayRef<uint8_t>();
  }
  uint32_t word = 0;
  if (byte + sizeof word > bytes.size())
    return std::nullopt;
  std::memcpy(&word, &bytes[byte], sizeof word);
  return word;
}

} // namespace

std::vector<ViewportCover::Vertex> ViewportCover::shade(ContextImpl &context,
                                                        const StageRunner &vertex, uint32_t count) {
  constexpr unsigned kRunsPerModule = 256; // it keeps every constant that it has computed
  if (runs_++ % kRunsPerModule == 0)
    module_ = compiler::moduleForHost(vertex.linked(), memories_);
  const opencl::Interface &interface = vertex.interface();
  std::vector<Vertex> vertices(count, Vertex(interface.vertexBytes / 4));
  const auto read = [&](unsigned resource, uint64_t byte) {
    const auto isSame = [&](const Input &it) { return it.resource == resource && it.byte == byte; };
    if (const auto known = llvm::find_if(inputs_, isSame); known != inputs_.end())
      return known->word;
    const std::lock_guard lock(context.mutex);
    return inputs_.emplace_back(Input{resource, byte, hostWord(vertex, resource, byte)}).word;
  };
  const auto write = [&](unsigned resource, uint64_t byte, uint32_t word) {
    if (interface.resources[resource].kind != opencl::ResourceKind::Vertices)
      return false;
    vertices.at(byte / interface.vertexBytes)[byte % interface.vertexBytes / 4] = word;
    return true;
  };
  for (uint32_t index = 0; index < count; ++index)
    if (!module_ || !opencl::interpret(*module_, memories_, index, {read, write}))
      return {};
  return vertices;
}

std::shared_ptr<Storage> ViewportCover::planesOf(const std::shared_ptr<ContextImpl> &context,
                                                 const StageRunner &vertex,
                                                 const opencl::Interface &fragment,
                                                 const opencl::LaunchDescriptor &draw,
                                                 Placement placement) {
  constexpr uint32_t kMostVertices = 6;
  if (draw.vertexCount > kMostVertices || fragment.readsPrimitiveId)
    return nullptr;
  const std::array shape = {draw.extent[0],
                            draw.extent[1],
                            draw.vertexCount,
                            uint32_t(draw.topology),
                            uint32_t(placement.x),
                            uint32_t(placement.y),
                            uint32_t(placement.frontIsClockwise)};
  const auto isUnchanged = [&](const Input &input) {
    return hostWord(vertex, input.resource, input.byte) == input.word;
  };
  if (const std::lock_guard lock(context->mutex);
      shape_ == shape && llvm::all_of(inputs_, isUnchanged))
    return planes_;
  shape_.reset();
  inputs_.clear();
  const std::vector<Vertex> vertices = shade(*context, vertex, draw.vertexCount);
  const std::vector<Plane> planes = planesOver(vertices, fragment, draw, placement);
  isFrontFacing_ = !planes.empty() && planes[opencl::kFacingWord].base > 0;
  planes_ = planes.empty() ? nullptr
                           : std::make_shared<Storage>(context, std::as_bytes(std::span(planes)));
  shape_ = shape;
  return planes_;
}

} // namespace glslcl::runtime
