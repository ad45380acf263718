// Writes and reads the journal's records. Each has a checksum, since a crash may tear the last.
#include "media/video/journal.h"

extern "C" {
#include <libavutil/adler32.h>
}

#include <cstring>
#include <filesystem>

namespace glslcl::media::av {

struct Journal::Record {
  enum Kind : int32_t { SideData, Packet, Checkpoint } kind; // side data precedes its packet
  int32_t size;                                              // of the bytes that follow
  int32_t flags;                                             // or the type of side data
  uint32_t sum;
  int64_t pts, dts, duration; // a checkpoint has frames and microseconds in the first two

  uint32_t sumWith(const uint8_t *bytes) const {
    Record plain = *this;
    plain.sum = 0;
    return av_adler32_update(
        av_adler32_update(1, reinterpret_cast<const uint8_t *>(&plain), sizeof plain), bytes, size);
  }
};

Journal::Journal(std::string path, const std::string &fingerprint) : path_(std::move(path)) {
  const std::string expected = "glslcl journal 1, FFmpeg " +
                               std::to_string(LIBAVCODEC_VERSION_MAJOR) + ", job " + fingerprint;
  if (std::error_code ignored;
      !std::filesystem::exists(path_, ignored) || std::filesystem::is_empty(path_, ignored))
    std::ofstream(std::filesystem::path(path_), std::ios::binary) << expected << '\n';
  file_.open(std::filesystem::path(path_), std::ios::in | std::ios::out | std::ios::binary);
  if (!file_)
    refuse("cannot write " + inQuotes(path_) + ": " + std::strerror(errno));
  std::string line(expected.size() + 1, '\0');
  if (file_.read(line.data(), std::streamsize(line.size())); line != expected + '\n')
    refuse("the command or its inputs have changed since " + inQuotes(path_) +
           " was begun; delete that file to start again");
  end_ = start_ = file_.tellg();
  const Packet packet = newPacket();
  for (Record record{}; read(record, *packet); av_packet_unref(packet.get()))
    if (record.kind == Record::Checkpoint) {
      done_ = {uint64_t(record.pts), double(record.dts) / AV_TIME_BASE};
      end_ = file_.tellg();
    }
}

bool Journal::read(Record &record, AVPacket &packet) {
  constexpr int32_t kMostBytes = 1 << 30;
  if (!file_.read(reinterpret_cast<char *>(&record), sizeof record) || record.size < 0 ||
      record.size > kMostBytes)
    return false;
  if (record.kind != Record::SideData)
    check(av_grow_packet(&packet, record.size), path_);
  uint8_t *bytes = record.kind == Record::SideData
                       ? allocated(av_packet_new_side_data(
                             &packet, AVPacketSideDataType(record.flags), record.size))
                       : packet.data;
  return file_.read(reinterpret_cast<char *>(bytes), record.size) &&
         record.sum == record.sumWith(bytes);
}

void Journal::replay(const std::function<void(AVPacket &)> &take) {
  file_.clear();
  file_.seekg(start_);
  const Packet packet = newPacket();
  for (Record record{}; file_.tellg() < end_ && read(record, *packet);) {
    if (record.kind == Record::Packet) {
      packet->pts = record.pts;
      packet->dts = record.dts;
      packet->duration = record.duration;
      packet->flags = record.flags;
      take(*packet);
    }
    if (record.kind != Record::SideData)
      av_packet_unref(packet.get());
  }
  std::filesystem::resize_file(path_, end_);
  file_.seekp(end_);
}

void Journal::write(const Record &record, const uint8_t *bytes) {
  Record summed = record;
  summed.sum = record.sumWith(bytes);
  file_.write(reinterpret_cast<const char *>(&summed), sizeof summed);
  file_.write(reinterpret_cast<const char *>(bytes), record.size);
  if (!(record.kind == Record::Checkpoint ? file_.flush() : file_))
    refuse("cannot write " + inQuotes(path_) + ": " + std::strerror(errno));
}

void Journal::add(const AVPacket &packet) {
  for (const AVPacketSideData &data : std::span(packet.side_data, packet.side_data_elems))
    write({Record::SideData, int32_t(data.size), data.type}, data.data);
  write({Record::Packet, packet.size, packet.flags, 0, packet.pts, packet.dts, packet.duration},
        packet.data);
}

void Journal::checkpoint(Sink::Done done) {
  write({Record::Checkpoint, 0, 0, 0, int64_t(done.frames), std::llround(done.time * AV_TIME_BASE)},
        nullptr);
}

void Journal::remove() {
  file_.close();
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

} // namespace glslcl::media::av
