// Picture files, made here byte by byte or by their own libraries.
#include "media/picture.h"

#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <gmock/gmock.h>
#include <zlib.h>

#include <cstring>

#include <jpeglib.h>

namespace glslcl::media {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string bigEndian(uint32_t value) {
  return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

std::string pngChunk(const std::string &body) {
  return bigEndian(body.size() - 4) + body +
         bigEndian(crc32(0, reinterpret_cast<const Bytef *>(body.data()), body.size()));
}

struct PngHeader {
  uint32_t width, height;
  char depth, colorType, interlace = 0;
};

// Each of `rows` starts with its filter's byte.
std::string pngFile(PngHeader header, const std::string &rows, const std::string &chunks = "") {
  uLongf size = compressBound(rows.size());
  std::string packed(size, 0);
  compress(reinterpret_cast<Bytef *>(packed.data()), &size,
           reinterpret_cast<const Bytef *>(rows.data()), rows.size());
  return "\x89PNG\r\n\x1a\n" +
         pngChunk("IHDR" + bigEndian(header.width) + bigEndian(header.height) +
                  std::string{header.depth, header.colorType, 0, 0, header.interlace}) +
         chunks + pngChunk("IDAT" + packed.substr(0, size)) + pngChunk("IEND");
}

template <class T>
std::vector<T> samplesOf(const Frame &picture) {
  std::vector<T> samples(picture.bytes().size() / sizeof(T));
  std::memcpy(samples.data(), picture.bytes().data(), picture.bytes().size());
  return samples;
}

std::string encodePicture(const Frame &frame, const char *extension) {
  return pictureLibrary().encode({&frame, 1}, *pictureTypeOfName(extension), {.asStored = true});
}

// Smooth, so that JPEG can keep it.
Frame ramp(Format format, double scale = 1) {
  Frame picture = newPicture(37, 23, format);
  picture.info.alpha = FrameInfo::Straight;
  std::vector<double> values;
  for (int y = 0; y < 23; ++y)
    for (int x = 0; x < 37; ++x)
      values.insert(values.end(),
                    {x / 36.0 * scale, y / 22.0 * scale, 0.3 * scale, (x + y + 1) / 59.0 * scale});
  format.encode(std::span<const double>(values), picture.bytes());
  return picture;
}

TEST(Png, GammaIsNotApplied) {
  Frame picture =
      decodePicture(pngFile({2, 1, 8, 0}, "\0\x40\x80"s, pngChunk("gAMA" + bigEndian(100000))));
  EXPECT_THAT(samplesOf<uint8_t>(picture), ElementsAre(64, 64, 64, 255, 128, 128, 128, 255));
}

TEST(Png, PaletteWithTransparency) {
  Frame picture = decodePicture(
      pngFile({2, 1, 1, 3}, "\0\x80"s, pngChunk("PLTE\1\2\3\4\5\6") + pngChunk("tRNS\x09")));
  EXPECT_THAT(samplesOf<uint8_t>(picture), ElementsAre(4, 5, 6, 255, 1, 2, 3, 9));
}

TEST(Png, SixteenBitsWithATransparentKey) {
  Frame picture =
      decodePicture(pngFile({2, 1, 16, 0}, "\0\x12\x34\x56\x78"s, pngChunk("tRNS\x56\x78")));
  EXPECT_THAT(samplesOf<uint16_t>(picture),
              ElementsAre(0x1234, 0x1234, 0x1234, 0xffff, 0x5678, 0x5678, 0x5678, 0));
}

TEST(Png, Interlaced) {
  Frame picture = decodePicture(pngFile({2, 2, 8, 0, 1}, "\0\1\0\2\0\3\4"s));
  EXPECT_THAT(samplesOf<uint8_t>(convert(picture, "r8")), ElementsAre(1, 2, 3, 4));
}

TEST(Jpeg, ProgressiveGrey) {
  jpeg_compress_struct jpeg;
  jpeg_error_mgr errors;
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char file[4096], *end = file, row[2] = {77, 77}, *rows = row;
  unsigned long size = sizeof file;
  jpeg_mem_dest(&jpeg, &end, &size);
  jpeg.image_width = 2;
  jpeg.image_height = jpeg.input_components = 1;
  jpeg.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&jpeg);
  jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  jpeg_write_scanlines(&jpeg, &rows, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  EXPECT_THAT(samplesOf<uint8_t>(decodePicture({reinterpret_cast<char *>(file), size})),
              ElementsAre(77, 77, 77, 255, 77, 77, 77, 255));
}

TEST(Jpeg, KeepsASmoothPictureAndDropsAlpha) {
  std::vector<uint8_t> original = samplesOf<uint8_t>(ramp("rgba8"));
  std::vector<uint8_t> got =
      samplesOf<uint8_t>(decodePicture(encodePicture(ramp("rgba8"), ".jpg")));
  ASSERT_EQ(got.size(), original.size());
  for (size_t i = 0; i < got.size(); ++i)
    ASSERT_NEAR(got[i], i % 4 == 3 ? 255 : original[i], 6) << i;
}

TEST(Exr, ColourAndLuminanceChromaInAnOffsetWindow) {
  for (Imf::RgbaChannels channels : {Imf::WRITE_RGB, Imf::WRITE_YC}) {
    Imf::StdOSStream stream;
    {
      Imath::Box2i window({-2, 4}, {1, 5});
      Imf::RgbaOutputFile file(stream, Imf::Header(window, window), channels);
      std::vector<Imf::Rgba> texels(32, {8, 4, 2});
      file.setFrameBuffer(texels.data(), 1, 4);
      file.writePixels(2);
    }
    Frame picture = decodePicture(stream.str());
    ASSERT_EQ(picture.bytes().size(), 4 * 2 * 8u);
    std::vector<float> got = samplesOf<float>(convert(picture, "rgba32f"));
    for (size_t i = 0; i < got.size(); ++i)
      EXPECT_NEAR(got[i], 8 >> i % 4, 0.1);
  }
}

TEST(Pictures, LosslessEncodingsKeepEveryBit) {
  struct Case {
    const char *encoding;
    const char *format;
    double scale = 1;
  };
  for (auto [encoding, format, scale] : {Case{".png", "r8"},
                                         {".png", "rg8"},
                                         {".png", "rgba8"},
                                         {".png", "r16"},
                                         {".png", "rg16"},
                                         {".png", "rgba16"},
                                         {".png", "rgb10_a2"},
                                         {".png", "rgba8ui", 255},
                                         {".png", "r32ui", 65535},
                                         {".tif", "r8"},
                                         {".tif", "rgba8"},
                                         {".tif", "rg16"},
                                         {".tif", "rgba32f", 900},
                                         {".webp", "r8"},
                                         {".webp", "rgba8"},
                                         {".exr", "rgba16f", 900},
                                         {".exr", "r32f", -1e20},
                                         {".exr", "rg32f"},
                                         {".exr", "r11f_g11f_b10f", 50},
                                         {".exr", "rgba32ui", 4e9},
                                         {".exr", "rgba16"}}) {
    Frame original = ramp(format, scale);
    Frame decoded = decodePicture(encodePicture(original, encoding));
    EXPECT_EQ(samplesOf<uint8_t>(convert(decoded, format)), samplesOf<uint8_t>(original)) << format;
  }
}

TEST(Pictures, EveryTruncationIsAnError) {
  for (const char *encoding : {".png", ".jpg", ".exr", ".webp"}) {
    std::string file = encodePicture(ramp("rgba8"), encoding);
    for (size_t size = 0; size + 2 < file.size();
         size += 1 + size / 40) // a JPEG's last two hold no pixel
      EXPECT_THROW(decodePicture(file.substr(0, size)), std::runtime_error) << size;
  }
}

TEST(Pictures, GiantHeadersAreRefused) {
  std::string jpeg = encodePicture(ramp("r8"), ".jpg");
  jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\xea\x60\xea\x60");
  std::string exr = encodePicture(ramp("r8"), ".exr");
  exr.replace(exr.find("dataWindow") + 29, 8, "\x5f\xea\0\0\x5f\xea\0\0"s);
  for (const std::string &file : {pngFile({60000, 60000, 8, 6}, "\0"s), jpeg, exr})
    EXPECT_THAT([&] { decodePicture(file); },
                ThrowsMessage<std::runtime_error>(HasSubstr("60000x60000 is beyond the limit")));
}

// A header and an empty table of tags, padded so that libpng believes it.
std::string iccProfile(const std::string &colors) {
  std::string profile = bigEndian(400) + "none\2\0\0\0mntr"s + colors + "XYZ ";
  profile.resize(36);
  profile += "acsp";
  profile.resize(68);
  profile += bigEndian(0xf6d6) + bigEndian(0x10000) + bigEndian(0xd32d);
  profile.resize(132);
  while (profile.size() < 400)
    profile += char(profile.size() * profile.size() / 7);
  return profile;
}

TEST(Pictures, AProfileIsKeptOnlyIfItFitsTheColours) {
  for (const char *encoding : {".png", ".jpg", ".tif", ".webp"})
    for (const char *colors : {"RGB ", "GRAY", "CMYK"}) {
      Frame picture = ramp("rgba8");
      picture.info.colour.profile = iccProfile(colors);
      EXPECT_EQ(decodePicture(encodePicture(picture, encoding)).info.colour.profile,
                colors == "RGB "s ? picture.info.colour.profile : "");
    }
  Frame grey = decodePicture(encodePicture(ramp("r8"), ".jpg"));
  grey.info.colour.profile = iccProfile("GRAY");
  EXPECT_EQ(decodePicture(encodePicture(grey, ".png")).info.colour.profile, iccProfile("GRAY"));
}

TEST(Png, ColourChunksAreKeptAndAlphaIsNotInvented) {
  std::string gamma = pngChunk("gAMA" + bigEndian(100000));
  Frame picture = decodePicture(pngFile({1, 1, 8, 2}, "\0abc"s, gamma));
  std::string file = encodePicture(picture, ".png");
  EXPECT_THAT(file, HasSubstr(gamma));
  EXPECT_FALSE(decodePicture(file).info.alpha);
  picture.bytes()[3] = std::byte{9};
  EXPECT_TRUE(decodePicture(encodePicture(picture, ".png")).info.alpha);
}

TEST(Pictures, EachExifOrientationTurnsUpright) {
  const char *expected[] = {"abcdef", "cbafed", "fedcba", "defabc",
                            "adbecf", "daebfc", "fcebda", "cfbead"};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    std::string exif = "MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0"s + orientation + "\0\0\0\0\0\0"s;
    Frame turned =
        openPicture(pngFile({3, 2, 8, 0}, "\0abc\0def"s, pngChunk("eXIf" + exif)), "it", {})
            ->next()
            .value();
    std::vector<char> got = samplesOf<char>(convert(turned, "r8"));
    EXPECT_EQ(std::string(got.begin(), got.end()), expected[orientation - 1]);
    EXPECT_EQ(turned.info.image.width, orientation > 4 ? 2u : 3u);

    std::string jpeg = encodePicture(ramp("r8"), ".jpg");
    jpeg.insert(2, "\xff\xe1\0"s + char(exif.size() + 8) + "Exif\0\0"s + exif);
    EXPECT_EQ(openPicture(jpeg, "it", {})->next().value().info.image.width,
              orientation > 4 ? 23U : 37U);
    EXPECT_EQ(decodePicture(jpeg).info.image.width, 37U);
  }
}

TEST(Cube, RedRunsFastestInAFileFromWindows) {
  Frame table = decodeCube("\xef\xbb\xbfTITLE \"été\"\r\n# note\r\nLUT_3D_SIZE 2\r\n\r\n0 0 0\r\n"
                           "+.5\t0 2e0\r\n0 1 0\r\n1 1 0\r\n0 0 1\r\n1 0 1\r\n0 1 1\r\n1 1 1")
                    .cube;
  EXPECT_EQ(table.info.image.depth, 2u);
  std::vector<float> got = samplesOf<float>(table);
  EXPECT_THAT(std::vector(&got[4], &got[12]), ElementsAre(0.5, 0, 2, 1, 0, 1, 0, 1));
}

TEST(Cube, CurvesOverAnotherDomainBecomeACube) {
  std::vector<float> got =
      samplesOf<float>(decodeCube("LUT_1D_SIZE 2\nDOMAIN_MAX 2 4 0.5\n0 0 0\n1 1 1\n").cube);
  EXPECT_THAT(std::vector(got.end() - 4, got.end()), ElementsAre(0.5, 0.25, 1, 1));
}

TEST(Cube, MistakesAreNamed) {
  for (auto [text, message] : {std::pair("LUT_3D_SIZE 2\n0 0 0\n", "8 entries, but it has 1"),
                               {"LUT_3D_SIZE 2\r\n0,5 0 0\r\n", "line 2: expected 3 numbers"},
                               {"LUT_3D_SIZE 9999", "from 2 to 256"},
                               {"", "no LUT_3D_SIZE"}})
    EXPECT_THAT([text = text] { decodeCube(text); },
                ThrowsMessage<std::runtime_error>(HasSubstr(message)));
}

TEST(Pictures, ExtensionsIgnoreCase) {
  EXPECT_EQ(pictureTypeOfName("été 2.JPG")->name, "JPEG");
  EXPECT_EQ(pictureTypeOfName("a.Exr")->name, "OpenEXR");
  EXPECT_EQ(pictureTypeOfName("a.png.raw"), nullptr);
}

TEST(Pictures, EachSliceFlipsOnItsOwn) {
  std::string texels = "aabbccddeeff";
  const Frame slices({.image = {ImageType::D3, "r8", 2, 3, 2}},
                     reinterpret_cast<std::byte *>(texels.data()), nullptr);
  const std::vector<char> got = samplesOf<char>(flipped(slices));
  EXPECT_EQ(std::string(got.begin(), got.end()), "ccbbaaffeedd");
}

} // namespace
} // namespace glslcl::media
