// Where one --save goes: a file, numbered files or stdout.
#pragma once

#include "common/output.h"
#include "media/picture.h"
#include "run/bindings.h"

namespace glslcl::run {

class Sink {
public:
  // Opens the file at once, so that a bad path costs no run.
  Sink(const Bound &bound, std::string path, bool manyFrames, bool flips);

  const Store &store() const { return *store_; }
  const std::string &path() const { return path_; }
  bool takesEveryFrame() const { return !encoding_ || !file_; }

  void write(std::span<std::byte> bytes, uint64_t frame); // may change the bytes
  void commit();

private:
  std::string encode(std::span<const std::byte> texels) const;

  const Store *store_;
  std::optional<Format> view_;
  std::string path_;
  bool flips_;
  std::optional<files::Encoding> encoding_;
  std::unique_ptr<tools::OutputFile> file_; // none if the name is numbered
};

} // namespace glslcl::run
