// Where one result goes: a file, numbered files or stdout.
#pragma once

#include "common/output.h"
#include "media/picture.h"

namespace glslcl::run {

bool isRawName(const std::string &path); // out.raw, out.yuv, or a name with no extension

class Sink {
public:
  // Opens the file at once, so that a bad path costs no run. A block has no `image`.
  Sink(const std::string &name, std::string path, std::optional<ImageInfo> image, bool manyFrames,
       bool flips);

  const std::string &path() const { return path_; }
  bool takesEveryFrame() const { return !encoding_ || !file_; }

  void write(std::span<std::byte> bytes, uint64_t frame); // may change the bytes
  void commit();

private:
  std::string encode(std::span<const std::byte> texels) const;

  std::optional<ImageInfo> image_;
  std::string path_;
  bool flips_;
  std::optional<files::Encoding> encoding_;
  std::unique_ptr<tools::OutputFile> file_; // none if the name is numbered
};

} // namespace glslcl::run
