// Encodes sound again: to fade between two clips, or for a container that cannot hold the original.
#include "media/video/tracks.h"

extern "C" {
#include <libswresample/swresample.h>
}

#include <algorithm>
#include <cmath>

namespace glslcl::files::av {
namespace {

constexpr const char *kSoundSubject = "cannot convert the sound";

using Resampler = Owner<SwrContext, swr_free>;

class SoundMixer final : public TrackWriter {
public:
  SoundMixer(Muxer &muxer, const std::vector<std::pair<TrackSource, Fade>> &sounds)
      : muxer_(muxer), stream_(muxer.addStream(sounds.at(0).first.stream)) {
    for (const auto &[source, fade] : sounds) {
      voices_.push_back({source, fade, openDecoder(*source.stream)});
      check(voices_.back().decoder ? 0 : AVERROR_DECODER_NOT_FOUND, kSoundSubject);
    }
    openEncoder(*voices_[0].decoder);
    muxer.describe(stream_, *encoder_);
  }

  void take(const AVStream &stream, AVPacket &packet) override {
    for (Voice &voice : voices_)
      if (&stream == voice.source.stream)
        decode(voice, &packet);
  }

  void finish() override {
    for (Voice &voice : voices_)
      decode(voice, nullptr);
    int64_t end = encoded_ + int64_t(sum_.size() / channels());
    while (encoded_ < end)
      encodeFrame();
    encode(nullptr);
  }

private:
  struct Voice {
    TrackSource source;
    Fade fade;
    Codec decoder;
    Resampler resampler;
    std::optional<int64_t> position; // of its next sample in the output
  };

  size_t channels() const { return encoder_->ch_layout.nb_channels; }

  void openEncoder(const AVCodecContext &like) {
    const AVCodec *codec = avcodec_find_encoder(muxer_.format().audio_codec);
    check(codec ? 0 : AVERROR_ENCODER_NOT_FOUND, kSoundSubject);
    encoder_ = muxer_.newEncoder(*codec);
    std::vector<int> rates = sampleRates(*codec);
    bool keepsRate = rates.empty() || std::ranges::count(rates, like.sample_rate) > 0;
    encoder_->sample_rate = keepsRate ? like.sample_rate : rates[0];
    encoder_->sample_fmt = sampleFormats(*codec).at(0);
    encoder_->time_base = {1, encoder_->sample_rate};
    bool isStereoAtMost = codec->id == AV_CODEC_ID_MP2 || codec->id == AV_CODEC_ID_MP3;
    av_channel_layout_default(&encoder_->ch_layout,
                              std::min(like.ch_layout.nb_channels, isStereoAtMost ? 2 : 8));
    encoder_->bit_rate = 96'000 * int64_t(channels());
    encoder_->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    check(avcodec_open2(encoder_.get(), codec, nullptr), kSoundSubject);
  }

  Frame emptyFrame(AVSampleFormat format) const {
    Frame frame = newFrame();
    frame->format = format;
    frame->sample_rate = encoder_->sample_rate;
    check(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout), kSoundSubject);
    return frame;
  }

  // A resampler sets itself up from the first frames that it sees.
  Frame resampled(Resampler &resampler, AVFrame &from, AVSampleFormat format) const {
    if (from.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
      av_channel_layout_default(&from.ch_layout, from.ch_layout.nb_channels);
    Frame to = emptyFrame(format);
    if (!resampler)
      resampler.reset(allocated(swr_alloc()));
    int status = swr_convert_frame(resampler.get(), to.get(), &from);
    if (status == AVERROR_INPUT_CHANGED) {
      swr_close(resampler.get());
      status = swr_convert_frame(resampler.get(), to.get(), &from);
    }
    check(status, kSoundSubject);
    return to;
  }

  void decode(Voice &voice, const AVPacket *packet) {
    check(avcodec_send_packet(voice.decoder.get(), packet), kSoundSubject);
    for (Frame frame = newFrame(); avcodec_receive_frame(voice.decoder.get(), frame.get()) == 0;) {
      // Timestamps are coarser than samples, so they only set the start and mark real gaps.
      double rate = encoder_->sample_rate;
      if (int64_t ticks = frame->best_effort_timestamp; ticks != AV_NOPTS_VALUE) {
        double time = double(ticks) * av_q2d(voice.source.stream->time_base) + voice.source.shift;
        if (!voice.position || std::abs(time - double(*voice.position) / rate) > 0.1)
          voice.position = std::llround(time * rate);
      }
      add(voice, *resampled(voice.resampler, *frame, AV_SAMPLE_FMT_FLT));
    }
  }

  void add(Voice &voice, const AVFrame &frame) {
    // The other voice may lag by this much, so the latest samples wait to be encoded.
    constexpr int kSecondsOfSlack = 3;
    int64_t start = voice.position.value_or(0);
    voice.position = start + frame.nb_samples;
    const Fade &fade = voice.fade;
    const auto *samples = reinterpret_cast<const float *>(frame.data[0]);
    for (int64_t at = std::max(start, encoded_); at < start + frame.nb_samples; ++at) {
      double time = double(at) / encoder_->sample_rate;
      double inside = std::min(time - fade.in, fade.out - time);
      if (inside <= 0)
        continue;
      while (at - encoded_ > kSecondsOfSlack * encoder_->sample_rate + frameSamples())
        encodeFrame();
      auto gain = float(inside >= fade.length ? 1 : inside / fade.length);
      size_t first = (at - encoded_) * channels();
      sum_.resize(std::max(sum_.size(), first + channels()));
      for (size_t channel = 0; channel < channels(); ++channel)
        sum_[first + channel] += gain * samples[(at - start) * channels() + channel];
    }
  }

  int frameSamples() const { return encoder_->frame_size > 0 ? encoder_->frame_size : 1024; }

  void encodeFrame() {
    Frame mixed = emptyFrame(AV_SAMPLE_FMT_FLT);
    mixed->nb_samples = frameSamples();
    check(av_frame_get_buffer(mixed.get(), 0), kSoundSubject);
    size_t count = frameSamples() * channels();
    sum_.resize(std::max(sum_.size(), count));
    std::copy_n(sum_.begin(), count, reinterpret_cast<float *>(mixed->data[0]));
    sum_.erase(sum_.begin(), sum_.begin() + ptrdiff_t(count));
    Frame frame = resampled(repacker_, *mixed, encoder_->sample_fmt);
    frame->pts = encoded_;
    encoded_ += frameSamples();
    encode(frame.get());
  }

  void encode(const AVFrame *frame) {
    muxer_.encode(*encoder_, frame,
                  [&](AVPacket &packet) { muxer_.write(packet, encoder_->time_base, stream_); });
  }

  Muxer &muxer_;
  AVStream &stream_;
  std::vector<Voice> voices_;
  Codec encoder_;
  Resampler repacker_;
  int64_t encoded_ = 0;   // samples of each channel so far
  std::deque<float> sum_; // the interleaved samples that follow those
};

} // namespace

std::unique_ptr<TrackWriter> mixSound(Muxer &muxer,
                                      const std::vector<std::pair<TrackSource, Fade>> &sounds) {
  return std::make_unique<SoundMixer>(muxer, sounds);
}

} // namespace glslcl::files::av
