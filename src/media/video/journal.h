// Keeps the encoded frames of an unfinished output, so that a later run can go on from them.
#pragma once

#include "media/video/av.h"

#include <fstream>

namespace glslcl::media::av {

// The file is a line that identifies the job, then packets. A checkpoint among them says that the
// encoder held nothing back there. Whatever follows the last checkpoint is dropped.
class Journal {
public:
  Journal(std::string path, const std::string &fingerprint); // throws if it is another job's

  const Sink::Done &done() const { return done_; }
  // Gives the packets of earlier runs. It must be called once, before any is added.
  void replay(const std::function<void(AVPacket &)> &take);
  void add(const AVPacket &packet);
  void checkpoint(Sink::Done done);
  void remove();

private:
  struct Record;
  bool read(Record &record, AVPacket &packet);
  void write(const Record &record, const uint8_t *bytes);

  const std::string path_;
  std::fstream file_;
  Sink::Done done_;
  std::streamoff start_ = 0, end_ = 0; // of the records that count
};

} // namespace glslcl::media::av
