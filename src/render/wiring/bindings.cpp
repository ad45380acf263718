// From a source on the command line to a store of the type, size and format that a variable needs.
#include "render/wiring/bindings.h"

#include "io/files.h"
#include "media/picture.h"
#include "render/wiring/extents.h"

#include <algorithm>
#include <filesystem>

namespace glslcl::render::wiring {
namespace {

// The one typed, else the one declared, else `natural` in the variable's kind of number.
Format chooseFormat(const ResourceInfo &resource, const Source &source, Format natural = "rgba8") {
  if (!source.format.empty())
    return std::string_view(source.format);
  if (resource.format)
    return *resource.format;
  std::string stem = "rgba" + std::to_string(natural.bits(0));
  if (resource.scalar != ScalarType::Float)
    return std::string_view(stem + (resource.scalar == ScalarType::Int ? "i" : "ui"));
  if (resource.isShadow)
    return "r32f";
  return natural.scalar() == ScalarType::Float ? natural : "rgba32f";
}

WiredResource pictureStore(const ResourceInfo &resource, const Source &source) {
  const std::string bytes = io::readWhole(source.path);
  const bool isTable = media::extensionOf(source.path) == ".cube";
  const Frame picture = about(inQuotes(source.path), [&] {
    return isTable ? media::decodeCube(bytes).cube : media::decodePicture(bytes);
  });
  const uint32_t width = picture.info.image.width, rows = media::stackedRows(picture.info.image);
  const Format format = chooseFormat(resource, source, picture.info.image.format);
  ImageInfo info = source.extents.empty()
                       ? infoFromPicture(resource.imageType, format, width, rows)
                       : infoFromExtents(resource.imageType, format, source.extents);
  if (isTable && info.type == ImageType::D3)
    info.depth = info.height = info.width;
  if (info.width != width || media::stackedRows(info) != rows)
    refuse("needs a picture of " + std::to_string(info.width) + 'x' +
           std::to_string(media::stackedRows(info)) + " for " + describeImage(info) + ", but " +
           inQuotes(source.path) + " is " + std::to_string(width) + 'x' + std::to_string(rows));
  Frame contents = media::convert(picture, format);
  contents.info = {.image = info};
  return {.image = info, .contents = contents, .isPicture = true};
}

Frame readRawImage(const std::string &path, const ImageInfo &info) {
  auto wrongLength = [&](const std::string &length) {
    refuse("needs " + counted(info.bytes(), "byte") + " for " + describeImage(info) + ", but " +
           inQuotes(path) + " has " + length);
  };
  io::InputFile input(path);
  std::error_code isNoFile;
  if (const uint64_t length = std::filesystem::file_size(path, isNoFile);
      !isNoFile && length != info.bytes())
    wrongLength(std::to_string(length));
  Frame texels({.image = info});
  if (size_t got = input.read(texels.bytes()); got < info.bytes())
    wrongLength(std::to_string(got));
  if (std::byte extra[1]; input.read(extra) > 0)
    wrongLength("more");
  return texels;
}

WiredResource blockStore(const ResourceInfo &resource, const Source &source) {
  WiredResource store = {.bytes =
                             source.extents.empty() ? resource.minimumSize : source.extents[0]};
  if (source.kind == Source::Raw)
    store.bytes = store.contents.emplace(blockOf(io::readWhole(source.path))).bytes().size();
  return store;
}

bool setsMemberOf(const WiredPass &pass, const ResourceInfo &block) {
  return block.kind == ResourceKind::UniformBlock &&
         std::ranges::any_of(pass.uniforms, [&](const Uniform &uniform) {
           return findMember(block, uniform.name);
         });
}

} // namespace

Frame blockOf(std::string bytes) {
  const auto owner = std::make_shared<std::string>(std::move(bytes));
  return {{.image = {ImageType::Buffer, "r8", uint32_t(owner->size())}},
          reinterpret_cast<std::byte *>(owner->data()),
          owner};
}

void Bindings::addPass(size_t pass, const Shader &shader) {
  const WiredPass &options = passes_[pass];
  std::vector<std::pair<const ResourceInfo *, Source>> sources;
  for (const Binding &binding : options.bindings)
    sources.emplace_back(binding.isBlock ? &shader.resource(binding.name, "--buffer", takesBuffer)
                                         : &shader.resource(binding.name, "--image", takesImage),
                         binding.source);

  std::string missing;
  for (const ResourceInfo &resource : shader.program().resources) {
    if (!(takesImage(resource) || takesBuffer(resource)) || setsMemberOf(options, resource) ||
        std::ranges::any_of(sources, [&](const auto &given) { return given.first == &resource; }))
      continue;
    std::string name = shader.nameOf(resource);
    if (isWritten(resource) && !hasUnsizedArray(resource) && isWanted(pass, name))
      sources.emplace_back(&resource, Source());
    else if (resource.used && resource.kind != ResourceKind::Output && !shader.isOptional(resource))
      missing += (missing.empty() ? "" : ", ") + shader.subject(resource);
  }
  if (!missing.empty())
    shader.refuseWithNeeds("nothing is bound to " + missing);

  // Those that take their size from the others come last.
  std::stable_partition(sources.begin(), sources.end(), [](const auto &given) {
    return given.second.kind != Source::Zeros || !given.second.extents.empty();
  });
  for (const auto &given : sources)
    about(shader.subject(*given.first),
          [&] { bindSource(pass, shader, *given.first, given.second); });
}

void Bindings::bindSource(size_t pass, const Shader &shader, const ResourceInfo &resource,
                          const Source &source) {
  Bound bound = {pass, shader.nameOf(resource), &resource};
  bound.isInput = source.kind != Source::Zeros;
  if (source.kind == Source::Earlier) {
    const Bound &earlier = findEarlier(pass, source);
    if (earlier.store->image.has_value() != takesImage(resource))
      refuse(std::string(takesImage(resource) ? "needs an image" : "needs a block") + ", but " +
             inQuotes(earlier.name) + " is not one");
    bound.store = earlier.store;
    bound.view = source.format.empty() ? earlier.view : Format::find(source.format);
  } else {
    bound.store = &stores_.emplace_back(takesImage(resource) ? imageStore(pass, resource, source)
                                                             : blockStore(resource, source));
    bound.store->subject = shader.subject(resource);
    bound.store->isStreamed = source.kind == Source::Stream;
    if (source.kind == Source::Zeros && source.format.empty() && takesImage(resource) &&
        isWritten(resource) && resource.scalar == ScalarType::Float)
      bound.store->deeper = depthOfInput(pass);
  }
  if (bound.view || resource.format) // these count on the bits of rgba8
    bound.store->deeper.reset();
  bound.store->isWritten |= isWritten(resource);
  bound_.push_back(bound);
}

WiredResource Bindings::imageStore(size_t pass, const ResourceInfo &resource,
                                   const Source &source) const {
  WiredResource store;
  Format format = chooseFormat(resource, source);
  if (source.kind == Source::Picture)
    store = pictureStore(resource, source);
  else if (source.extents.empty())
    store.image = infoLike(resource.imageType, format, defaultSize(pass, resource));
  else
    store.image = infoFromExtents(resource.imageType, format, source.extents);
  const ImageInfo &info = store.image.value();
  if (source.kind == Source::Raw)
    store.contents = readRawImage(source.path, info);
  if (flips_ && store.contents)
    store.contents = media::flipped(*store.contents);
  return store;
}

ImageInfo Bindings::defaultSize(size_t pass, const ResourceInfo &resource) const {
  std::vector<Bound> images = ofPass(pass);
  std::erase_if(images, [](const Bound &bound) { return !bound.store->image; });
  std::stable_partition(images.begin(), images.end(),
                        [](const Bound &bound) { return bound.isInput; });
  // For a compute shader --size counts invocations, which may each write many texels.
  const std::optional<std::array<uint32_t, 3>> size = passes_[pass].extents();
  if (size && (images.empty() || resource.kind == ResourceKind::Output)) {
    auto [x, y, z] = *size;
    return {.width = x, .height = y, .depth = resource.imageType == ImageType::D1Array ? y : z};
  }
  if (images.empty())
    refuse("needs a size, and there is no input to take it from; give --size WxH");
  return images[0].store->image.value();
}

// Four channels as deep as the pass's first input, if that is deeper than 8 bits.
std::optional<Format> Bindings::depthOfInput(size_t pass) const {
  for (const Bound &bound : ofPass(pass)) {
    const std::optional<ImageInfo> &image = bound.store->image;
    if (!image || !bound.isInput)
      continue;
    const Format format = bound.view.value_or(bound.store->deeper.value_or(image->format));
    if (format.scalar() != ScalarType::Float || format.bits(0) <= 8)
      return std::nullopt;
    return format.isNormalized() ? "rgba16" : format.bits(0) <= 16 ? "rgba16f" : "rgba32f";
  }
  return std::nullopt;
}

// Whoever reads a raw file expects the layout that the command line states or implies.
void Bindings::chooseDepths(std::vector<std::string> &warnings) {
  for (WiredResource &store : stores_) {
    if (!store.deeper || !store.image)
      continue;
    if (!store.isSavedRaw)
      store.image->format = *store.deeper;
    else
      warnings.push_back(store.subject +
                         " is saved raw as rgba8, which loses the depth of its input; to keep it, "
                         "bind it as in --image NAME=:" +
                         std::string(store.deeper->name()));
  }
}

bool Bindings::isWanted(size_t pass, const std::string &name) const {
  auto refersToIt = [&](const Binding &binding) {
    const Source &source = binding.source;
    return source.kind == Source::Earlier && source.path == name &&
           (source.pass == 0 || source.pass == pass + 1);
  };
  return std::ranges::count(passes_[pass].saves, name, &Save::name) > 0 ||
         std::any_of(passes_.begin() + pass + 1, passes_.end(), [&](const WiredPass &later) {
           return std::ranges::any_of(later.bindings, refersToIt);
         });
}

// An earlier pass goes before this one's own options, so that `dst=new src=@dst` is no alias.
const Bound &Bindings::findEarlier(size_t pass, const Source &source) const {
  const Bound *found = nullptr;
  std::string names;
  for (const Bound &bound : bound_) {
    if (bound.name == source.path && (source.pass == 0 || source.pass == bound.pass + 1) &&
        (!found || bound.pass < pass))
      found = &bound;
    names += " @" + std::to_string(bound.pass + 1) + '.' + bound.name;
  }
  if (!found)
    refuse("nothing before it is called " + inQuotes(source.path) +
           (source.pass ? " in pass " + std::to_string(source.pass) : "") +
           (names.empty() ? "" : "; there are" + names));
  return *found;
}

WiredResource &Bindings::addDepth(size_t pass, uint32_t width, uint32_t height, double farthest) {
  WiredResource &store = stores_.emplace_back();
  store.subject = "the depth image";
  store.image = ImageInfo{ImageType::D2, "r32f", width, height};
  store.clearValue = farthest;
  store.isWritten = true;
  bound_.push_back({pass, kDepthName, nullptr, &store});
  return store;
}

std::vector<Bound> Bindings::ofPass(size_t pass) const {
  std::vector<Bound> result = bound_;
  std::erase_if(result, [&](const Bound &bound) { return bound.pass != pass; });
  return result;
}

const Bound *Bindings::latest(const std::string &name) const {
  auto found = std::find_if(bound_.rbegin(), bound_.rend(),
                            [&](const Bound &bound) { return bound.name == name; });
  return found == bound_.rend() ? nullptr : &*found;
}

} // namespace glslcl::render::wiring
