// Every type of picture but OpenEXR, through libvips.
#include "media/pictures/codecs.h"
#include "media/pictures/notes.h"

#include <vips/vips8>

#include <algorithm>
#include <cstring>

namespace glslcl::media::pictures {
namespace {

using vips::VImage;

// Runs calls of libvips, and turns its exception into ours.
template <class Work>
auto withVips(Work work) {
  [[maybe_unused]] static const bool isStarted = [] {
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const char *, GLogLevelFlags, const char *, void *) {},
        nullptr);
    if (VIPS_INIT("glslcl") != 0)
      refuse("libvips does not start");
    vips_cache_set_max(0); // its cache would keep each file's pixels
    // With more threads, libvips 8.14 may end a load before it has seen one's error.
    vips_concurrency_set(1);
    return true;
  }();
  try {
    return work();
  } catch (const vips::VError &) {
    const std::unique_ptr<char, decltype(&g_free)> log(vips_error_buffer_copy(), g_free);
    const std::string line(log.get(), std::strcspn(log.get(), "\n"));
    refuse(line.empty() ? "libvips gives no cause" : line);
  }
}

bool hasField(const VImage &image, const char *name) { return image.get_typeof(name) != 0; }

std::string blobOf(const VImage &image, const char *name) {
  size_t size = 0;
  const void *bytes = hasField(image, name) ? image.get_blob(name, &size) : "";
  return {static_cast<const char *>(bytes), size};
}

// The loader is named, so that no file can pass for a type that reads other files.
VImage loadWith(const PictureType &type, const std::string &bytes, vips::VOption *options) {
  const std::unique_ptr<VipsBlob, void (*)(VipsBlob *)> blob(
      vips_blob_new(nullptr, bytes.data(), bytes.size()),
      [](VipsBlob *it) { vips_area_unref(VIPS_AREA(it)); });
  VImage image;
  VImage::call((std::string(type.library) + "load_buffer").c_str(),
               options->set("buffer", blob.get())->set("out", &image));
  return image;
}

bool isBoxed(const PictureType &type) { return type.library == "heif" || type.library == "jxl"; }

NoteBlocks blocksOf(const VImage &image) {
  const std::string exif = blobOf(image, VIPS_META_EXIF_NAME);
  return {exif.substr(exif.starts_with("Exif") ? 6 : 0), blobOf(image, VIPS_META_XMP_NAME)};
}

Notes notesOf(const std::string &file, const PictureType &type, Colour &colour) {
  std::optional<NoteBlocks> blocks;
  if (type.library == "jxl")
    blocks = jxlBlocksOf(file);
  else if (isBoxed(type))
    blocks = withVips([&] { return blocksOf(loadWith(type, file, VImage::option())); });
  return readNotes(file, blocks, type, colour);
}

VImage withProfile(const VImage &image, const std::string &profile) {
  VImage copy = image.copy();
  copy.remove(VIPS_META_ICC_NAME);
  if (!profile.empty())
    vips_image_set_blob_copy(copy.get_image(), VIPS_META_ICC_NAME, profile.data(), profile.size());
  return copy;
}

// The header of an ICC profile names the colours that it describes.
bool isProfileFor(const std::string &profile, std::string_view colours) {
  return profile.size() > 20 && profile.compare(16, colours.size(), colours) == 0;
}

// It borrows the frame's pixels. Two channels are grey and alpha.
VImage imageOf(const Frame &frame, unsigned channels) {
  const ImageInfo &info = frame.info.image;
  const unsigned bits = info.format.bits(0);
  VImage image =
      VImage::new_from_memory(frame.planes[0].data, frame.bytes().size(), int(info.width),
                              int(stackedRows(info)), int(info.format.channels()),
                              bits == 8    ? VIPS_FORMAT_UCHAR
                              : bits == 16 ? VIPS_FORMAT_USHORT
                                           : VIPS_FORMAT_FLOAT);
  image = channels == 2 ? image[0].bandjoin(image[3])
                        : image.extract_band(0, VImage::option()->set("n", int(channels)));
  const VipsInterpretation grey = bits == 16 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
  const VipsInterpretation colour = bits == 8    ? VIPS_INTERPRETATION_sRGB
                                    : bits == 16 ? VIPS_INTERPRETATION_RGB16
                                                 : VIPS_INTERPRETATION_scRGB;
  return image.copy(VImage::option()->set("interpretation", channels < 3 ? grey : colour));
}

Frame frameOf(VImage image, FrameInfo info) {
  const VipsBandFormat stored = image.format();
  const bool isCodes = stored == VIPS_FORMAT_UCHAR || stored == VIPS_FORMAT_USHORT;
  const bool isDeep = stored == VIPS_FORMAT_USHORT;
  const VipsBandFormat sample = isCodes ? stored : VIPS_FORMAT_FLOAT;
  const int colours = image.bands() < 3 ? 1 : 3;
  info.isGrey = colours == 1;
  info.alpha = image.bands() > colours ? FrameInfo::Straight : FrameInfo::NoAlpha;
  if (info.isGrey)
    image = VImage::bandjoin({image[0], image[0], image});
  image = info.alpha ? image.extract_band(0, VImage::option()->set("n", 4))
                     : image.bandjoin(std::vector{!isCodes ? 1.0
                                                  : isDeep ? 65535.0
                                                           : 255.0});
  info.image = {ImageType::D2,
                !isCodes ? "rgba32f"
                : isDeep ? "rgba16"
                         : "rgba8",
                uint32_t(image.width()), uint32_t(image.height())};
  size_t size = 0;
  const std::shared_ptr<void> pixels(image.cast(sample).write_to_memory(&size), g_free);
  return {info, static_cast<std::byte *>(pixels.get()), pixels};
}

class VipsSource final : public Source {
public:
  VipsSource(std::string bytes, const PictureType &type, const Clip &given, ReadOptions options)
      : bytes_(std::move(bytes)), type_(type), options_(std::move(options)),
        notes_(io::about("cannot decode " + given.name,
                         [&] { return notesOf(bytes_, type, colour_); })) {
    clip = given;
  }

  void open() {
    if (notes_.startsWithPreview)
      refuse(clip.name + " starts with a small preview, as a camera's raw file does; develop it "
                         "into a picture first");
    if (type_.library == "gif")
      checkGif(bytes_, clip.name, options_);
    guarded([&] {
      VImage header = load(0);
      checkPictureSize(header.width(), header.height());
      const bool hasPages = type_.holds & (PictureType::kPages | PictureType::kAnimation);
      if (hasField(header, "n-pages") && !notes_.previewFollows && type_.library != "magick")
        pages_ = header.get_int("n-pages");
      if (pages_ > 1 && !hasPages)
        options_.warn("only the first frame of " + clip.name + " is read");
      pages_ = hasPages ? pages_ : 1;
      clip.kind = pages_ == 1 ? Clip::Still : isAnimated() ? Clip::Animation : Clip::Pages;
      if (clip.kind == Clip::Animation) {
        delays_ = hasField(header, "delay") ? header.get_array_int("delay") : std::vector<int>();
        clip.plays = hasField(header, "loop") ? header.get_int("loop") : 0;
        // Most use transparency only for the pixels that stay from the frame before.
        isOpaque_ = !header.has_alpha() || load(-1)[header.bands() - 1].min() == 255;
      }
      return header;
    });
    // Browsers show a frame that has no delay for a tenth of a second.
    delays_.resize(pages_, clip.kind == Clip::Pages ? 1000 : 0);
    for (int &delay : delays_)
      clip.length += (delay = delay > 0 ? delay : 100) / 1000.0;
    clip.rate = pages_ / clip.length;
    clip.tick = 0.001;
    if (notes_.plays)
      clip = {
          .kind = Clip::Animation, .name = clip.name, .plays = *notes_.plays, .needsVideo = true};
  }

  std::optional<Frame> next() override {
    if (page_ == pages_)
      return std::nullopt;
    Frame frame = guarded([&] { return decodePage(); });
    if (type_.library == "jpeg" && care_ != VIPS_FAIL_ON_NONE)
      checkJpeg(bytes_, clip.name, options_);
    frame.info.time = time_ / 1000.0;
    frame.info.duration = delays_[page_] / 1000.0;
    time_ += delays_[page_++];
    if (frame.info.alpha && (clip.kind == Clip::Animation ? isOpaque_ : isOpaque(frame)))
      frame.info.alpha = FrameInfo::Opaque;
    return frame;
  }

private:
  bool isAnimated() const { return type_.holds & PictureType::kAnimation; }

  // A fault is reported, and if the run goes on, the work is tried again with less care.
  template <class Work>
  auto guarded(Work work) -> decltype(work()) {
    try {
      return withVips(work);
    } catch (const std::runtime_error &error) {
      const std::string fault = "cannot decode " + clip.name + ": " + error.what();
      if (care_ == VIPS_FAIL_ON_NONE || fault.find("beyond the limit") != std::string::npos)
        refuse(fault);
      care_ = VIPS_FAIL_ON_NONE;
      frames_.reset();
      options_.reportDamage(clip.name + " is damaged: " + error.what());
      return guarded(work);
    }
  }

  // A page of -1 asks for all, one below the other.
  VImage load(int page) const {
    vips::VOption *options = VImage::option()->set("fail_on", care_)->set("memory", page >= 0);
    if (page < 0)
      options->set("n", -1)->set("access", VIPS_ACCESS_SEQUENTIAL);
    else if (pages_ > 1)
      options->set("page", page);
    return loadWith(type_, bytes_, options);
  }

  Frame decodePage() {
    VImage image;
    if (isAnimated() && pages_ > 1) { // each frame builds on the one before
      const VImage &all = frames_ ? *frames_ : frames_.emplace(load(-1));
      const int height = vips_image_get_page_height(all.get_image());
      image = all.crop(0, page_ * height, all.width(), height).copy_memory();
    } else {
      image = load(page_);
      checkPictureSize(image.width(), image.height());
    }
    if (const VipsInterpretation space = image.interpretation();
        space == VIPS_INTERPRETATION_CMYK || space == VIPS_INTERPRETATION_LAB ||
        space == VIPS_INTERPRETATION_LABS || space == VIPS_INTERPRETATION_LABQ)
      image = withProfile(image.colourspace(VIPS_INTERPRETATION_sRGB), "");

    FrameInfo info = {.colour = colour_, .pixelAspect = image.yres() / image.xres()};
    if (!colour_.isHdr() && !(info.colour.profile = blobOf(image, VIPS_META_ICC_NAME)).empty())
      info.colour = {.profile = info.colour.profile};
    if (!(std::abs(std::log(info.pixelAspect)) > 0.01) || std::isinf(std::log(info.pixelAspect)))
      info.pixelAspect = 1;
    if ((type_.holds & PictureType::kAspect) && image.yres() > 0 &&
        image.yres() != 1) // libvips's own default
      notes_.pixelsPerMm = image.yres();
    info.metadata = std::make_shared<effect::Metadata>(effect::Metadata{notes_, notes_.names()});
    // The decoders of HEIF and JPEG XL turn a picture themselves.
    if (!options_.asStored && !isBoxed(type_)) {
      image = image.copy();
      image.set(VIPS_META_ORIENTATION, notes_.orientation);
      image = image.autorot();
      info.pixelAspect = notes_.orientation > 4 ? 1 / info.pixelAspect : info.pixelAspect;
    }
    return frameOf(image, info);
  }

  const std::string bytes_;
  const PictureType &type_;
  const ReadOptions options_;
  Colour colour_;
  Notes notes_;
  VipsFailOn care_ = VIPS_FAIL_ON_ERROR;
  std::optional<VImage> frames_;
  std::vector<int> delays_; // in milliseconds
  bool isOpaque_ = false;   // in every frame of an animation
  int pages_ = 1, page_ = 0, time_ = 0;
};

// The saver's options, in libvips's own syntax.
std::string saverOptions(const PictureType &type, unsigned quality, bool isDeep) {
  const auto lossy = [&](unsigned usual) {
    return "Q=" + std::to_string(quality ? quality : usual);
  };
  const std::string depth = isDeep ? ",bitdepth=10" : ",bitdepth=8";
  const std::pair<std::string_view, std::string> rows[] = {
      {"JPEG", lossy(95) + ",optimize_coding,subsample_mode=off"},
      {"TIFF", "compression=deflate,resunit=inch"},
      {"WebP", quality ? lossy(0) + ",smart_subsample" : "lossless"},
      {"GIF", "interpalette_maxerror=0"},
      {"HEIC", lossy(90) + depth + ",compression=hevc"},
      {"AVIF", lossy(90) + depth + ",compression=av1"},
      {"JPEG XL", quality ? lossy(0) : "lossless"},
      {"BMP", "format=bmp"}};
  const auto *row = std::ranges::find(rows, type.name, [](const auto &it) { return it.first; });
  return row == std::end(rows) ? "" : row->second;
}

std::string save(const VImage &image, const PictureType &type, const std::string &options) {
  VipsBlob *blob = nullptr;
  VImage::call_option_string((std::string(type.library) + "save_buffer").c_str(),
                             ('[' + options + ']').c_str(),
                             VImage::option()->set("in", image)->set("buffer", &blob));
  std::string file(static_cast<const char *>(VIPS_AREA(blob)->data), VIPS_AREA(blob)->length);
  vips_area_unref(VIPS_AREA(blob));
  return file;
}

// libvips writes only the EXIF that it has parsed itself, so the notes reach it in a tiny JPEG.
void attachNotes(VImage &image, const Notes &notes, const FrameInfo &info, bool keepsLocation) {
  const std::string empty = save(VImage::black(1, 1), *pictureTypeOfName(".jpg"), "strip");
  const std::string file = withNotes(empty, notes, info, keepsLocation);
  const VImage original = VImage::new_from_buffer(file, "");
  const auto copyField = [](VipsImage *, const char *name, GValue *value, void *target) -> void * {
    if (const std::string_view field = name; field.starts_with("exif-") || field == "xmp-data")
      vips_image_set(static_cast<VipsImage *>(target), name, value);
    return nullptr;
  };
  vips_image_map(original.get_image(), copyField, image.get_image());
}

VImage assembled(std::span<const Frame> pages, unsigned channels, const Notes &notes, int plays) {
  std::vector<VImage> images;
  std::vector<int> delays;
  for (const Frame &page : pages) {
    images.push_back(imageOf(page, channels));
    delays.push_back(int(std::lround(page.info.duration * 1000)));
  }
  const double density = notes.pixelsPerMm;
  VImage image = VImage::arrayjoin(images, VImage::option()->set("across", 1))
                     .copy(VImage::option()
                               ->set("xres", density / pages[0].info.pixelAspect)
                               ->set("yres", density));
  if (pages.size() > 1) {
    image.set(VIPS_META_PAGE_HEIGHT, images[0].height());
    image.set("delay", delays);
    image.set("loop", plays);
  }
  return image;
}

} // namespace

std::unique_ptr<Source> openWithVips(std::string bytes, const PictureType &type, const Clip &clip,
                                     const ReadOptions &options) {
  auto source = std::make_unique<VipsSource>(std::move(bytes), type, clip, options);
  source->open();
  return source;
}

std::string encodeWithVips(std::span<const Frame> pages, unsigned channels, const PictureType &type,
                           const PictureOptions &options) {
  const FrameInfo &info = pages[0].info;
  const Notes *own = info.metadata ? std::any_cast<Notes>(&info.metadata->contents) : nullptr;
  const Notes notes = own ? *own : Notes();
  const bool hasNotes = !notes.exif.empty() || !notes.xmp.empty() || !notes.iptc.empty();
  std::string profile = type.holds & PictureType::kProfile ? info.colour.profile : "";
  if (!profile.empty() &&
      !isProfileFor(profile, channels < 3 && type.library != "webp" ? "GRAY" : "RGB")) {
    options.warn("the input's colour profile does not fit the colours of " + options.name);
    profile.clear();
  }
  // Exiv2 would cut a TIFF of many pages short.
  const bool takesExiv2 = type.library == "jpeg" || type.library == "png" ||
                          type.library == "webp" || (type.library == "tiff" && pages.size() == 1);
  std::string file = withVips([&] {
    VImage image = withProfile(assembled(pages, channels, notes, options.plays), profile);
    if (hasNotes && !takesExiv2)
      attachNotes(image, notes, info, options.keepsLocation);
    const std::string saved =
        save(image, type, saverOptions(type, options.quality, info.image.format.bits(0) > 8));
    return hasNotes && type.library == "jxl" ? withJxlBlocks(saved, blocksOf(image)) : saved;
  });
  if (hasNotes && takesExiv2)
    file = withNotes(file, notes, info, options.keepsLocation);
  file = withColourTags(std::move(file), type, notes, info.colour);

  // What a type holds differs by the libraries' versions, so the file itself is asked.
  if (info.metadata && !info.metadata->names.empty()) {
    Colour colour;
    effect::Metadata lost = {{}, info.metadata->names};
    for (const std::string &kept : notesOf(file, type, colour).names())
      std::erase(lost.names, kept);
    warnOfLostMetadata(&lost, std::string(type.name), options.warn);
  }
  return file;
}

Frame toProfile(const Frame &frame, const std::string &profile) {
  const std::string &own = frame.info.colour.profile;
  const ImageInfo &info = frame.info.image;
  if (!info.format.isNormalized() || (!profile.empty() && !isProfileFor(profile, "RGB")))
    return frame;
  return withVips([&] {
    const Frame tight = convert(frame, info.format);
    const VImage light =
        withProfile(imageOf(tight, isProfileFor(own, "GRAY") ? 2 : 4), own)
            .icc_import(VImage::option()->set("embedded", true)->set("input_profile", "srgb"));
    vips::VOption *options = VImage::option()->set("depth", int(info.format.bits(0)));
    if (profile.empty())
      options->set("output_profile", "srgb");
    Frame result = frameOf(withProfile(light, profile).icc_export(options), frame.info);
    result.info = frame.info;
    result.info.colour.profile = profile;
    return result;
  });
}

} // namespace glslcl::media::pictures
