// The commands that make piglit's test textures and set their state.
#include "runner.h"

#include <algorithm>
#include <cctype>

namespace glslcl::shader_test {
namespace {

using enum ImageType;

constexpr std::array<Color, 4> kRgbw = {{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};

struct Texel {
  uint32_t x, y, z, level;
};

// What a `texture` command asks for. Without `paint`, the texels are zeros.
struct Recipe {
  unsigned unit = 0;
  ImageInfo info;
  std::function<Color(Texel)> paint;
  Sampler sampler = {Filter::Nearest, Filter::Nearest};
};

ImageType parseTarget(Words &words) {
  return words.choice<ImageType>({{"1D", D1},
                                  {"2D", D2},
                                  {"3D", D3},
                                  {"Rect", Rect},
                                  {"Cube", Cube},
                                  {"1DArray", D1Array},
                                  {"2DArray", D2Array},
                                  {"CubeArray", CubeArray},
                                  {"Buffer", Buffer}});
}

// As many extents as OpenGL takes for the type.
void parseSize(Words &words, ImageInfo &info) {
  info.width = words.natural();
  if (info.type != D1 && info.type != D1Array && info.type != Buffer)
    info.height = words.natural();
  if (info.type == D1Array || info.type == D2Array || info.type == D3 || info.type == CubeArray)
    info.depth = words.natural();
  if (info.type == Cube)
    info.depth = 6;
}

Recipe sizedRecipe(Words &words, ImageType type) {
  Recipe recipe = {words.natural(), {type}};
  parseSize(words, recipe.info);
  return recipe;
}

auto quadrants(const std::array<Color, 4> &colors, uint32_t x, uint32_t y) {
  return [=](Texel at) { return colors[(at.x >= x) + 2 * (at.y >= y)]; };
}

Recipe rgbw(Words &words) {
  if (words.accept("1D"))
    return {words.natural(), {.type = D1, .width = 4}, [](Texel at) { return kRgbw[at.x]; }};
  if (words.accept("3D"))
    return {words.natural(), {D3, "rgba8", 2, 2, 2}, quadrants(kRgbw, 1, 1)};
  const ImageType type = words.accept("1DArray") ? D1Array : words.accept("2DArray") ? D2Array : D2;
  Recipe recipe = sizedRecipe(words, type);
  if (type == D2)
    recipe.paint = quadrants(kRgbw, recipe.info.width / 2, recipe.info.height / 2);
  else
    recipe.paint = [](Texel at) { return kRgbw[at.z % 4]; };
  if (!words.empty())
    recipe.info.format = parseFormat(words.word());
  return recipe;
}

Recipe miptree(Words &words) {
  return {words.natural(),
          {.width = 8, .height = 8, .levels = 4},
          [](Texel at) { return kRgbw[at.level]; },
          {Filter::Nearest, Filter::Nearest, MipFilter::Nearest}};
}

Recipe levelZero(Words &words) {
  Recipe recipe = {words.natural()};
  if (words.natural() != 0)
    throw Skip("a texture that lacks level 0 is not supported");
  parseSize(words, recipe.info);
  return recipe;
}

Recipe checkerboard(Words &words) {
  Recipe recipe = levelZero(words);
  const std::array colors = {words.color(), words.color()};
  const uint32_t width = std::max(recipe.info.width / 2, 1U);
  const uint32_t height = std::max(recipe.info.height / 2, 1U);
  recipe.paint = [=](Texel at) { return colors[(at.x / width + at.y / height) % 2]; };
  recipe.sampler.wrap.fill(Wrap::Border);
  recipe.sampler.border = kRgbw[0];
  return recipe;
}

Recipe quads(Words &words) {
  Recipe recipe = levelZero(words);
  const uint32_t x = words.natural(), y = words.natural();
  recipe.paint = quadrants({words.color(), words.color(), words.color(), words.color()}, x, y);
  return recipe;
}

Recipe integer(Words &words) {
  Recipe recipe = sizedRecipe(words, D2);
  const double blue = words.number(ScalarType::Int), alpha = words.number(ScalarType::Int);
  recipe.paint = [=](Texel at) { return Color{1.0 * at.x, 1.0 * at.y, blue, alpha}; };
  recipe.info.format = parseFormat(words.word());
  return recipe;
}

Recipe junk(Words &words) { return sizedRecipe(words, parseTarget(words)); }

Recipe storage(Words &words) {
  Recipe recipe = {words.natural(), {parseTarget(words), parseFormat(words.word())}};
  recipe.info.levels = words.natural();
  parseSize(words, recipe.info);
  recipe.sampler = {Filter::Linear, Filter::Nearest, MipFilter::Linear}; // OpenGL's defaults
  recipe.sampler.wrap.fill(Wrap::Repeat);
  return recipe;
}

// Depths from 0 at the left to 1 at the right.
template <ImageType Type>
Recipe shadow(Words &words) {
  Recipe recipe = {words.natural(), {Type, "r32f"}};
  if (Type == Cube || Type == CubeArray) {
    recipe.info.width = recipe.info.height = words.natural();
    recipe.info.depth = Type == Cube ? 6 : words.natural();
  } else {
    parseSize(words, recipe.info);
  }
  recipe.paint = [last = recipe.info.width - 1.0](Texel at) { return Color{at.x / last}; };
  recipe.sampler.compare = Compare::Greater;
  return recipe;
}

void paintLevel(const Image &image, uint32_t level, const std::function<Color(Texel)> &paint) {
  const ImageInfo info = image.info().level(level);
  std::vector<std::byte> texels(info.bytes());
  const size_t size = info.format.bytes();
  std::optional<Color> previous;
  std::byte *next = texels.data();
  for (uint32_t z = 0; z < info.depth; ++z)
    for (uint32_t y = 0; y < info.height; ++y)
      for (uint32_t x = 0; x < info.width; ++x, next += size) {
        const Color color = paint({x, y, z, level});
        if (color == std::exchange(previous, color))
          std::copy_n(next - size, size, next);
        else
          info.format.encode(color, {next, size});
      }
  image.level(level).upload(texels);
}

void parseFilter(Words &words, Filter &filter, MipFilter &mipFilter) {
  using Both = std::pair<Filter, MipFilter>;
  std::tie(filter, mipFilter) =
      words.choice<Both>({{"nearest", {Filter::Nearest, MipFilter::None}},
                          {"linear", {Filter::Linear, MipFilter::None}},
                          {"nearest_mipmap_nearest", {Filter::Nearest, MipFilter::Nearest}},
                          {"linear_mipmap_nearest", {Filter::Linear, MipFilter::Nearest}},
                          {"nearest_mipmap_linear", {Filter::Nearest, MipFilter::Linear}},
                          {"linear_mipmap_linear", {Filter::Linear, MipFilter::Linear}}});
}

Wrap parseWrap(Words &words) {
  return words.choice<Wrap>({{"repeat", Wrap::Repeat},
                             {"clamp_to_edge", Wrap::Clamp},
                             {"clamp_to_border", Wrap::Border},
                             {"mirrored_repeat", Wrap::Mirror},
                             {"mirror_clamp_to_edge", Wrap::MirrorOnce}});
}

Compare parseCompare(Words &words) {
  using enum Compare;
  return words.choice<Compare>({{"never", Never},
                                {"less", Less},
                                {"equal", Equal},
                                {"lequal", LessEqual},
                                {"greater", Greater},
                                {"notequal", NotEqual},
                                {"gequal", GreaterEqual},
                                {"always", Always}});
}

void setParameter(Words &words, Texture &texture) {
  Sampler &sampler = texture.sampler;
  const std::string name = words.word();
  if (name == "min")
    parseFilter(words, sampler.minFilter, sampler.mipFilter);
  else if (name == "mag")
    sampler.magFilter =
        words.choice<Filter>({{"nearest", Filter::Nearest}, {"linear", Filter::Linear}});
  else if (name == "wrap_s" || name == "wrap_t" || name == "wrap_r")
    sampler.wrap[std::string_view("str").find(name.back())] = parseWrap(words);
  else if (name == "compare_func")
    sampler.compare = parseCompare(words);
  else if (name == "border_color")
    sampler.border = words.color();
  else if (name == "lod_bias")
    sampler.lodBias = static_cast<float>(words.number());
  else if (name == "base_level")
    texture.baseLevel = words.natural();
  else if (name == "max_level")
    texture.maxLevel = words.natural();
  else if (name == "depth_mode" && words.accept("luminance"))
    return; // as the shadow2D functions always give it
  else if (name == "depth_mode" || name == "swizzle_r")
    throw Skip("texparameter " + name + " is not supported");
  else
    throw Failure("'" + name + "' is not a texture parameter");
}

} // namespace

Format parseFormat(const std::string &glName) {
  std::string name = glName.substr(glName.starts_with("GL_") ? 3 : 0);
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  const std::optional<Format> format = Format::find(name == "rgba" ? "rgba8" : name);
  if (!format)
    throw Skip(glName + " is not an image format of GLSL");
  return *format;
}

void ScriptRunner::texture(Words &words) {
  const Recipe recipe =
      words.choice<Recipe (*)(Words &)>({{"rgbw", rgbw},
                                         {"miptree", miptree},
                                         {"checkerboard", checkerboard},
                                         {"quads", quads},
                                         {"integer", integer},
                                         {"junk", junk},
                                         {"storage", storage},
                                         {"shadow1D", shadow<D1>},
                                         {"shadow2D", shadow<D2>},
                                         {"shadowRect", shadow<Rect>},
                                         {"shadow1DArray", shadow<D1Array>},
                                         {"shadow2DArray", shadow<D2Array>},
                                         {"shadowCube", shadow<Cube>},
                                         {"shadowCubeArray", shadow<CubeArray>}})(words);
  const Image image = context_.createImage(recipe.info);
  for (uint32_t level = 0; recipe.paint && level < recipe.info.levels; ++level)
    paintLevel(image, level, recipe.paint);
  setTexture(recipe.unit, {image, recipe.sampler});
}

void ScriptRunner::setTexture(unsigned unit, const Texture &texture) {
  std::vector<Texture> &bound = textures_[activeUnit_ = unit];
  std::erase_if(bound, [&](const Texture &old) {
    return old.image.info().type == texture.image.info().type;
  });
  bound.push_back(texture);
}

Texture &ScriptRunner::textureAt(unsigned unit) {
  if (textures_[unit].empty())
    throw Failure("unit " + std::to_string(unit) + " has no texture");
  return textures_[unit].back();
}

void ScriptRunner::textureParameter(Words &words) {
  const ImageType type = parseTarget(words);
  for (Texture &texture : textures_[activeUnit_])
    if (texture.image.info().type == type)
      return setParameter(words, texture);
  Texture unbound; // OpenGL's default texture, which has no texels
  setParameter(words, unbound);
}

void ScriptRunner::imageTexture(Words &words) {
  const unsigned unit = words.natural();
  imageUnits_[unit] = textureAt(unit).image.level(0).as(parseFormat(words.word()));
}

} // namespace glslcl::shader_test
