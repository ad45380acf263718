// Writes each step as GLSL and works out at once what it must do.
#include "image_script.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <functional>
#include <map>

namespace glslcl::reference {
namespace {

using std::to_string;

// The bounds of the shader's coordinate and sample; 1 where there is none.
std::array<uint32_t, 4> boundsOf(const ImageInfo &info) {
  if (info.type == ImageType::D1Array)
    return {info.width, info.depth, 1, 1};
  return {info.width, info.height, info.depth, info.samples};
}

uint32_t toWord(double value, Format format) {
  return format.scalar() == ScalarType::Float ? std::bit_cast<uint32_t>(float(value))
                                              : uint32_t(int64_t(value));
}

double fromWord(uint32_t word, Format format) {
  if (format.scalar() == ScalarType::Float)
    return std::bit_cast<float>(word);
  return format.scalar() == ScalarType::Int ? double(int32_t(word)) : double(word);
}

double updated(const std::string &operation, double old, double data, Format format) {
  const uint32_t a = toWord(old, format), b = toWord(data, format);
  if (operation == "Add")
    return format.scalar() == ScalarType::Float ? old + data : fromWord(a + b, format);
  if (operation == "Min" || operation == "Max")
    return (data < old) == (operation == "Min") ? data : old;
  if (operation == "Exchange" || operation == "CompSwap")
    return data;
  return fromWord(operation == "And" ? a & b : operation == "Or" ? a | b : a ^ b, format);
}

// Normalised values may come from multiplying by a reciprocal, but their ends must be exact.
bool agree(const Texel &expected, const Texel &actual, bool isNormalized) {
  for (size_t i = 0; i < 4; ++i) {
    const double slack = isNormalized && std::abs(expected[i]) != 1 ? 2e-7 * expected[i] : 0;
    if (expected[i] != actual[i] && !(std::abs(expected[i] - actual[i]) <= std::abs(slack)) &&
        !(std::isnan(expected[i]) && std::isnan(actual[i])))
      return false;
  }
  return true;
}

void expectAll(const std::string &what, size_t count, bool isNormalized,
               const std::function<std::pair<Texel, Texel>(size_t)> &expectedAndActual) {
  for (size_t i = 0; i < count; ++i) {
    const auto [expected, actual] = expectedAndActual(i);
    if (!agree(expected, actual, isNormalized))
      FAIL() << what << ", number " << i << ": expected " << testing::PrintToString(expected)
             << ", got " << testing::PrintToString(actual);
  }
}

std::string glslTypeOf(const ImageInfo &info) {
  return prefixOf(info.format) + "image" + traitsOf(info.type).suffix;
}

std::string scalarOf(Format format) {
  return format.scalar() == ScalarType::Float ? "float"
         : format.scalar() == ScalarType::Int ? "int"
                                              : "uint";
}

} // namespace

ImageScript::ImageScript(Addressing addressing, uint32_t width, uint32_t height)
    : addressing_(addressing), task_{.shader = {.name = "script.comp", .stage = Stage::Compute},
                                     .size = {width, height, 1}} {}

size_t ImageScript::addTexture(const ImageInfo &info) {
  const TexelModel model(info.format);
  Texture texture{info};
  for (unsigned level = 0; level < info.levels; ++level) {
    Bytes texels = model.everyCode(info.level(level).bytes() / model.bytes());
    const size_t turn = random_() % (texels.size() / model.bytes());
    std::rotate(texels.begin(), texels.begin() + turn * model.bytes(), texels.end());
    texture.levels.push_back(std::move(texels));
  }
  model_.push_back(texture.levels);
  task_.textures.push_back(std::move(texture));
  return model_.size() - 1;
}

View ImageScript::bind(TextureBinding binding, const std::string &expression) {
  ImageInfo info = task_.textures[binding.texture].info.level(binding.level);
  info.format = binding.format.value_or(info.format);
  if (binding.layer) {
    info.depth = 1;
    info.type = info.type == ImageType::D1Array ? ImageType::D1
                : info.samples > 1              ? ImageType::D2Multisample
                                                : ImageType::D2;
  }
  if (expression.empty()) {
    const std::string format(info.format.name());
    binding.name = glslTypeOf(info) + "_" + format + "_" + to_string(task_.bindings.size());
    declare("layout(" + format + ") uniform " + glslTypeOf(info) + " " + binding.name + ";");
  }
  task_.bindings.push_back(binding);
  return {binding, info, expression.empty() ? binding.name : expression};
}

void ImageScript::require(const std::string &extension) {
  extensions_ += "#extension " + extension + " : require\n";
}

// Views of one size get the same coordinates, so that their steps may meet.
std::vector<ImageScript::Coordinate> ImageScript::coordinatesFor(const ImageInfo &info) const {
  const std::array<uint32_t, 4> bounds = boundsOf(info);
  const ShapeTraits &shape = traitsOf(info.type);
  const size_t texels = size_t(bounds[0]) * bounds[1] * bounds[2] * bounds[3];
  std::vector<Coordinate> coordinates(invocations());
  std::mt19937 random(2);
  for (size_t i = 0; i < coordinates.size(); ++i) {
    if (addressing_ == Addressing::ById) {
      coordinates[i] = {int32_t(i % task_.size[0]), int32_t(i / task_.size[0])};
      continue;
    }
    for (size_t axis = 0, rest = i; axis < 4; rest /= bounds[axis++])
      coordinates[i][axis] = int32_t(rest % bounds[axis]);
    if (i < texels)
      continue;
    const size_t choice = random() % (shape.coordinates + shape.hasSamples);
    const size_t axis = choice == shape.coordinates ? 3 : choice;
    const auto bound = int32_t(bounds[axis]);
    const int32_t wild[] = {-1,      bound,   bound + 1, -bound, 1 << 16,
                            1 << 28, 1 << 30, INT_MAX,   INT_MIN};
    coordinates[i][axis] = wild[random() % std::size(wild)];
  }
  if (addressing_ == Addressing::Scattered)
    std::ranges::shuffle(coordinates, random);
  return coordinates;
}

// Where each invocation's texel is in the model, or null.
std::vector<std::byte *> ImageScript::texelsOf(const View &view) {
  const TextureBinding &binding = view.binding;
  const std::array<uint32_t, 4> bounds = boundsOf(view.info);
  const ImageInfo whole = task_.textures[binding.texture].info.level(binding.level);
  const size_t layerSize = size_t(whole.width) * whole.height, bytes = whole.format.bytes();
  std::byte *first =
      &model_[binding.texture][binding.level][binding.layer.value_or(0) * layerSize * bytes];
  std::vector<std::byte *> texels;
  for (const Coordinate &at : coordinatesFor(view.info)) {
    const bool exists = std::ranges::equal(at, bounds, std::less<uint32_t>());
    const size_t index =
        (size_t(at[3]) * whole.depth + at[2]) * layerSize + size_t(at[1]) * whole.width + at[0];
    texels.push_back(exists ? first + index * bytes : nullptr);
  }
  return texels;
}

std::string ImageScript::addOperands(const std::vector<std::array<uint32_t, 4>> &words) {
  operands_.insert(operands_.end(), words.begin(), words.end());
  return "operands[" + to_string(operands_.size() - words.size()) + " + id]";
}

std::string ImageScript::addValues(const std::vector<Texel> &values, Format format) {
  std::vector<std::array<uint32_t, 4>> words(values.size());
  for (size_t i = 0; i < 4 * values.size(); ++i)
    words[i / 4][i % 4] = toWord(values[i / 4][i % 4], format);
  const bool isFloat = format.scalar() == ScalarType::Float;
  return (isFloat ? "uintBitsToFloat" : prefixOf(format) + "vec4") + "(" + addOperands(words) + ")";
}

std::vector<Texel> ImageScript::randomValues(Format format) {
  const TexelModel model(format);
  std::vector<Texel> values(invocations());
  std::ranges::generate(values, [&] { return model.randomValue(random_); });
  return values;
}

// `type` is that of the data and, but for a store, of the result.
std::string ImageScript::call(const std::string &function, const View &view,
                              const std::string &type, const std::vector<std::string> &data) {
  const ShapeTraits &shape = traitsOf(view.info.type);
  std::string at = "p";
  if (addressing_ == Addressing::Scattered) {
    std::vector<std::array<uint32_t, 4>> words;
    for (const Coordinate &coordinate : coordinatesFor(view.info))
      words.push_back(std::bit_cast<std::array<uint32_t, 4>>(coordinate));
    at = addOperands(words);
  }
  const std::string coordinate = vectorOf("int", "ivec", shape.coordinates);
  std::vector<std::pair<std::string, std::string>> arguments = {
      {glslTypeOf(view.info), view.expression}, {coordinate, coordinate + "(" + at + ")"}};
  if (shape.hasSamples)
    arguments.emplace_back("int", "int(" + at + ".w)");
  for (const std::string &value : data)
    arguments.emplace_back(type, value);

  std::string parameters, names, values;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string comma = i == 0 ? "" : ", ", name = "a" + to_string(i);
    parameters.append(comma).append(arguments[i].first).append(" ").append(name);
    names += comma + name;
    values += comma + arguments[i].second;
  }
  if (!throughParameters_)
    return function + "(" + values + ")";
  const std::string wrapper = function + "_" + to_string(declarations_.size());
  const bool isStore = function == "imageStore";
  declare((isStore ? "void" : type) + " " + wrapper + "(" + parameters + ") { " +
          (isStore ? "" : "return ") + function + "(" + names + "); }");
  return wrapper + "(" + values + ")";
}

void ImageScript::record(const std::string &value, Format format, std::vector<Texel> results) {
  const bool isFloat = format.scalar() == ScalarType::Float;
  body_ += "  results[" + to_string(steps_.size() * invocations()) +
           " + id] = " + (isFloat ? "floatBitsToUint(" : "uvec4(") + value + ");\n";
  steps_.push_back({value, format, std::move(results)});
}

void ImageScript::load(const View &view) {
  const TexelModel model(view.info.format);
  const Bytes zeros(model.bytes());
  std::vector<Texel> results;
  for (const std::byte *texel : texelsOf(view))
    results.push_back(model.load(texel ? texel : zeros.data()));
  record(call("imageLoad", view, prefixOf(view.info.format) + "vec4"), view.info.format, results);
}

void ImageScript::store(const View &view) {
  const Format format = view.info.format;
  const TexelModel model(format);
  const std::vector<Texel> values = randomValues(format);
  const std::vector<std::byte *> texels = texelsOf(view);
  for (size_t i = 0; i < texels.size(); ++i)
    if (texels[i])
      model.store(values[i], texels[i]);
  body_ += "  " + call("imageStore", view, prefixOf(format) + "vec4", {addValues(values, format)}) +
           ";\n";
}

void ImageScript::copy(const View &from, const View &to) {
  load(from);
  const TexelModel model(to.info.format);
  const std::vector<std::byte *> texels = texelsOf(to);
  for (size_t i = 0; i < texels.size(); ++i)
    if (texels[i])
      model.store(steps_.back().results[i], texels[i]);
  body_ += "  " + call("imageStore", to, prefixOf(to.info.format) + "vec4", {steps_.back().text}) +
           ";\n";
}

void ImageScript::atomic(const View &view, const std::string &operation) {
  const Format format = view.info.format;
  const TexelModel model(format);
  const bool compares = operation == "CompSwap";
  const std::vector<std::byte *> texels = texelsOf(view);
  std::vector<Texel> values = randomValues(format), results(texels.size()); // data, comparand
  for (size_t i = 0; i < texels.size(); ++i) {
    if (!texels[i])
      continue;
    const double old = model.load(texels[i])[0];
    results[i].fill(old);
    if (i % 2 == 0)
      values[i][1] = old;
    if (!compares || values[i][1] == old)
      model.store({updated(operation, old, values[i][0], format)}, texels[i]);
  }
  const std::string operand = addValues(values, format);
  const std::vector<std::string> data =
      compares ? std::vector{operand + ".y", operand + ".x"} : std::vector{operand + ".x"};
  record(prefixOf(format) + "vec4(" +
             call("imageAtomic" + operation, view, scalarOf(format), data) + ")",
         format, results);
}

void ImageScript::size(const View &view) {
  const ShapeTraits &shape = traitsOf(view.info.type);
  const std::array<uint32_t, 4> bounds = boundsOf(view.info);
  Texel expected = {1, 1, 1, double(bounds[3])};
  std::copy_n(bounds.begin(), shape.sizes, expected.begin());
  if (shape.type == ImageType::CubeArray)
    expected[2] /= 6;
  std::string value = "ivec4(imageSize(" + view.expression + "), ";
  for (unsigned axis = shape.sizes; axis < 3; ++axis)
    value += "1, ";
  value += shape.hasSamples ? "imageSamples(" + view.expression + "))" : "1)";
  record(value, "rgba32i", std::vector(invocations(), expected));
}

void ImageScript::everything(const View &view) {
  size(view);
  load(view);
  store(view);
  if (view.info.format == "r32i" || view.info.format == "r32ui")
    for (const char *operation : {"Add", "Min", "Xor", "Max", "And", "Or", "Exchange", "CompSwap"})
      atomic(view, operation);
}

Task ImageScript::finishedTask() const {
  Task task = task_;
  const std::string width = to_string(task.size[0]), height = to_string(task.size[1]);
  task.shader.text = "#version 450\n" + extensions_ + R"(
layout(local_size_x = 16, local_size_y = 4) in;
layout(std430) readonly buffer Operands { uvec4 operands[]; };
layout(std430) writeonly buffer Results { uvec4 results[]; };
uniform int one;
)" + declarations_ + R"(
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (p.x >= )" + width +
                     " || p.y >= " + height + R"() return;
  int id = p.y * )" + width +
                     " + p.x;\n" + body_ + "}\n";
  task.addBuffer("Results", Bytes(16 * steps_.size() * invocations(), std::byte(0xcd)));
  task.addBuffer("Operands", toBytes(operands_));
  task.uniforms = {{"one", {1}}};
  return task;
}

void ImageScript::expectContents(const Contents &contents) const {
  const std::vector<uint32_t> words = fromBytes<uint32_t>(contents.buffers[0]);
  const uint32_t *first = words.data();
  for (const Step &step : steps_) {
    expectAll(step.text, invocations(), TexelModel(step.format).isNormalized(), [&](size_t i) {
      Texel actual{};
      for (size_t channel = 0; channel < 4; ++channel)
        actual[channel] = fromWord(first[4 * i + channel], step.format);
      return std::pair(step.results[i], actual);
    });
    first += 4 * invocations();
  }
  for (const TextureBinding &binding : task_.bindings) {
    const TexelModel model(task_.textures[binding.texture].info.format);
    for (size_t level = 0; level < model_[binding.texture].size(); ++level) {
      const Bytes &expected = model_[binding.texture][level];
      const Bytes &actual = contents.textures[binding.texture][level];
      if (std::memcmp(expected.data(), actual.data(), expected.size()) == 0)
        continue;
      expectAll("the texels behind " + binding.name, expected.size() / model.bytes(), false,
                [&](size_t i) {
                  return std::pair(model.load(&expected[i * model.bytes()]),
                                   model.load(&actual[i * model.bytes()]));
                });
    }
  }
}

void ImageScript::expectFromOpenCl(bool optimize) {
  const Task task = finishedTask();
  for (const bool choice : optimisations(optimize)) {
    SCOPED_TRACE(choice ? "glslcl -O" : "glslcl -O0");
    expectContents(run(testContext(), task, {.optimize = choice}));
  }
}

void ImageScript::expectFromLlvmpipe() {
  SCOPED_TRACE("llvmpipe");
  if (testContext().device().kind == DeviceInfo::Kind::Cpu && testOpenGl().isSoftware())
    expectContents(testOpenGl().run(finishedTask()));
}

} // namespace glslcl::reference
