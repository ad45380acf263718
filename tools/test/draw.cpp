// The commands that clear, draw and dispatch.
#include "runner.h"

#include <algorithm>

namespace glslcl::shader_test {
namespace {

const ResourceInfo *findAttribute(const Program &program,
                                  const std::function<bool(const ResourceInfo &)> &matches) {
  for (const ResourceInfo &resource : program.resources())
    if (resource.kind == ResourceInfo::Kind::Attribute && matches(resource))
      return &resource;
  return nullptr;
}

// Its first location, if it is an array or a matrix.
const ResourceInfo *attributeNamed(const Program &program, const std::string &name) {
  return findAttribute(program, [&](const ResourceInfo &attribute) {
    return attribute.name == name || attribute.name.starts_with(name + "[");
  });
}

const ResourceInfo *attributeAt(const Program &program, int location) {
  return findAttribute(
      program, [&](const ResourceInfo &attribute) { return attribute.binding == location; });
}

// A strip over x, y, width and height, for piglit's attribute, OpenGL's, or the one at `location`.
void addCorners(std::vector<VertexColumn> &columns, const Program &program,
                const std::array<const char *, 2> &names, int location, const Color &box) {
  const ResourceInfo *attribute = attributeNamed(program, names[0]);
  attribute = attribute ? attribute : attributeNamed(program, names[1]);
  attribute = attribute ? attribute : attributeAt(program, location);
  const auto [x, y, width, height] = box;
  if (attribute)
    columns.push_back({.attribute = attribute->name,
                       .components = 2,
                       .values = {x, y, x + width, y, x, y + height, x + width, y + height}});
}

Color toClipSpace(const Color &box, const std::array<double, 4> &bounds) {
  const double scaleX = 2 / (bounds[1] - bounds[0]), scaleY = 2 / (bounds[3] - bounds[2]);
  return {(box[0] - bounds[0]) * scaleX - 1, (box[1] - bounds[2]) * scaleY - 1, box[2] * scaleX,
          box[3] * scaleY};
}

const ImageInfo &firstTarget(const std::vector<std::optional<Image>> &targets) {
  for (const std::optional<Image> &target : targets)
    if (target)
      return target->info();
  throw Failure("the framebuffer has no attachment");
}

std::array<double, 4> pixelBounds(const ImageInfo &target) {
  return {0, 1.0 * target.width, 0, 1.0 * target.height};
}

} // namespace

const Image &ScriptRunner::depthBuffer() {
  if (!depth_) {
    depth_ =
        context_.createImage({.format = "r32f", .width = script_.width, .height = script_.height});
    depth_->fill({1});
  }
  return *depth_;
}

void ScriptRunner::clear(Words &words) {
  if (words.accept("color")) {
    clearColor_ = words.color();
  } else if (words.accept("depth")) {
    clearDepth_ = words.number();
  } else {
    for (const std::optional<Image> &target : drawTargets_)
      if (target && clearColor_)
        target->fill(*clearColor_);
    if (clearDepth_)
      depthBuffer().fill({*clearDepth_});
  }
}

void ScriptRunner::color(Words &words) { color_ = words.color(); }

void ScriptRunner::ortho(Words &words) {
  ortho_ = words.empty() ? pixelBounds(firstTarget(drawTargets_)) : words.color();
}

void ScriptRunner::framebuffer(Words &words) {
  const bool forDrawing = !words.accept("read"), forReading = !words.accept("draw");
  std::vector<std::optional<Image>> targets;
  if (words.accept("tex 2d")) {
    while (!words.empty())
      targets.push_back(words.accept("-1")
                            ? std::nullopt
                            : std::optional(textureAt(words.natural()).image.level(0)));
  } else if (words.accept("tex slice")) {
    words.word(); // the texture knows its type
    const Image &image = textureAt(words.natural()).image;
    const Image level = image.level(words.natural());
    targets = {level.layer(words.natural())};
  } else if (words.accept("winsys")) {
    targets = {window_};
  } else {
    throw Skip("this kind of framebuffer is not supported");
  }
  if (forReading && !targets.empty())
    readTarget_ = targets.front().value_or(window_);
  if (forDrawing)
    drawTargets_ = targets;
}

void ScriptRunner::compute(Words &words) {
  const std::array groups = {words.natural(), words.natural(), words.natural()};
  bindResources();
  program().dispatch(groups[0], groups[1], groups[2]);
}

void ScriptRunner::draw(Words &words) {
  if (words.accept("rect"))
    drawRectangle(words, 1);
  else if (words.accept("instanced rect"))
    drawRectangle(words, 0);
  else if (words.accept("arrays"))
    drawArrays(words);
  else if (words.accept("indexed"))
    drawIndexed(words);
  else
    throw Failure("unknown command");
}

// With `instances` 0, the line gives their number.
void ScriptRunner::drawRectangle(Words &words, uint32_t instances) {
  const bool inPixels = words.accept("ortho"), hasTexture = words.accept("tex");
  instances = instances ? instances : words.natural();
  Color box = words.color();
  if (inPixels)
    box = toClipSpace(box, pixelBounds(firstTarget(drawTargets_)));
  if (script_.hasFixedVertexStage)
    box = toClipSpace(box, ortho_);
  std::vector<VertexColumn> columns;
  addCorners(columns, program(), {"piglit_vertex", "gl_Vertex"}, 0, box);
  if (hasTexture)
    addCorners(columns, program(), {"piglit_texcoord", "gl_MultiTexCoord0"}, 1, words.color());
  submit({.topology = Topology::TriangleStrip, .vertexCount = 4, .instances = instances}, columns);
}

void ScriptRunner::drawArrays(Words &words) {
  const bool isInstanced = words.accept("instanced");
  Draw draw = {.topology = parseTopology(words)};
  draw.firstVertex = words.natural();
  draw.vertexCount = words.natural();
  draw.instances = isInstanced ? words.natural() : 1;
  submit(draw, script_.vertexData);
}

void ScriptRunner::drawIndexed(Words &words) {
  const uint32_t instances = words.accept("instanced") ? words.natural() : 1;
  Draw draw = {.topology = parseTopology(words), .instances = instances};
  std::vector<uint32_t> indices;
  while (!words.empty()) {
    indices.push_back(words.accept("restart") ? UINT32_MAX : words.natural());
    draw.vertexCount = std::max(draw.vertexCount, indices.back() + 1);
  }
  draw.indices = context_.createBuffer(4 * indices.size());
  draw.indices->upload(std::as_bytes(std::span(indices)));
  submit(draw, script_.vertexData);
}

void ScriptRunner::feed(const VertexColumn &column, bool isConstant) {
  const ResourceInfo *attribute = attributeNamed(program(), column.attribute);
  if (attribute && column.matrixColumn != 0)
    attribute = attributeAt(program(), attribute->binding + static_cast<int>(column.matrixColumn));
  if (!attribute)
    throw Failure("the vertex shader has no input '" + column.attribute + "'");
  const bool isNormalized = bytesOf(column.scalar) < 4;
  const ScalarType stored = isNormalized ? column.scalar : attribute->scalar;
  std::vector<std::byte> bytes;
  for (const Exact value : column.values)
    appendScalar(bytes, stored, value);
  const Buffer buffer = context_.createBuffer(bytes.size());
  buffer.upload(bytes);
  const uint32_t stride = column.components * bytesOf(stored);
  program().bind(attribute->name, buffer,
                 {column.components, 0, isConstant ? 0 : stride,
                  isNormalized ? std::optional(stored) : std::nullopt, isNormalized});
}

void ScriptRunner::submit(Draw draw, const std::vector<VertexColumn> &columns) {
  bindResources();
  if (attributeNamed(program(), "gl_Color"))
    feed({.attribute = "gl_Color", .components = 4, .values = {color_.begin(), color_.end()}},
         true);
  for (const VertexColumn &column : columns) {
    if ((uint64_t{draw.firstVertex} + draw.vertexCount) * column.components > column.values.size())
      throw Failure("[vertex data] has too few rows");
    feed(column, false);
  }
  draw.width = firstTarget(drawTargets_).width;
  draw.height = firstTarget(drawTargets_).height;
  if (settings_.testsDepth())
    draw.depth = depthBuffer();
  settings_.applyTo(draw);
  program().draw(draw);
}

} // namespace glslcl::shader_test
