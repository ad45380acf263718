// Decodes sound, and puts each piece where its timestamp says.
#include "media/video/filters.h"
#include "media/video/parts.h"

namespace glslcl::media::av {

struct SoundReader::State {
  void decode(const AVPacket *packet) {
    // A broadcast may start in the middle of a packet, which is then silence.
    avcodec_send_packet(decoder.get(), packet);
    for (AvFrame frame; avcodec_receive_frame(decoder.get(), (frame = newFrame()).get()) == 0;) {
      if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
      frame->pts = frame->best_effort_timestamp;
      graph.push(std::move(frame), filters);
    }
    takeLoggedError();
    if (!packet)
      graph.end();
    // Timestamps are coarser than samples, so they only set the start and mark real gaps.
    while (AvFrame frame = graph.pull()) {
      const int64_t stated = av_rescale_q(frame->pts, graph.timeBase(), {1, rate});
      if (frame->pts != AV_NOPTS_VALUE && (!hasStarted || std::abs(stated - end) > rate / 20))
        end = stated;
      frame->pts = end;
      end += frame->nb_samples;
      hasStarted = true;
      pieces.push_back(std::move(frame));
    }
  }

  std::shared_ptr<PacketReader> packets;
  int stream, rate;
  Codec decoder;
  std::string filters;
  FilterGraph graph;
  std::deque<AvFrame> pieces; // their timestamps count samples
  int64_t first = 0, end = 0; // of what is still wanted, and of what is decoded
  bool hasStarted = false, hasEnded = false;
};

SoundReader::SoundReader(std::shared_ptr<PacketReader> packets, const AVStream &stream, int rate,
                         const AVChannelLayout &layout)
    : state_(new State{std::move(packets), stream.index, rate, openDecoder(stream),
                       "aresample=" + std::to_string(rate) +
                           ":rematrix_maxval=1,aformat=flt:channel_layouts=" + layoutName(layout),
                       FilterGraph(stream.time_base, {})}) {
  channels = layout.nb_channels;
}

SoundReader::~SoundReader() = default;

bool SoundReader::hasEnded() const { return state_->hasEnded; }

bool SoundReader::reaches(int64_t sample) {
  State &it = *state_;
  // No one asks for more than this at once, so what lies further back was skipped.
  const int64_t oldest = std::max(it.first, sample - 2 * int64_t{it.rate});
  while (!it.hasEnded && (!it.hasStarted || it.end < sample)) {
    const TimedPacket next = it.packets->read();
    if (!next.packet && !(it.hasEnded = it.packets->hasEnded()))
      break;
    if (!next.packet || (next.packet->stream_index == it.stream &&
                         !(next.end * it.rate < double(oldest - it.rate))))
      it.decode(next.packet.get());
    while (!it.pieces.empty() && it.pieces[0]->pts + it.pieces[0]->nb_samples <= oldest)
      it.pieces.pop_front();
  }
  return it.hasStarted && it.end >= sample;
}

void SoundReader::read(int64_t first, std::span<float> samples) {
  const int64_t end = (state_->first = first) + int64_t(samples.size()) / channels;
  reaches(end);
  std::ranges::fill(samples, 0);
  for (const AvFrame &piece : state_->pieces) {
    const int64_t from = std::max(first, piece->pts);
    const int64_t count = std::min(end, piece->pts + piece->nb_samples) - from;
    if (count > 0)
      std::copy_n(reinterpret_cast<const float *>(piece->data[0]) + (from - piece->pts) * channels,
                  count * channels, &samples[(from - first) * channels]);
  }
}

} // namespace glslcl::media::av
