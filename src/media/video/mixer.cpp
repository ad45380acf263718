// Encodes sound again: to fade between clips, or for a container that cannot hold the original.
#include "media/video/filters.h"
#include "media/video/parts.h"
#include "media/video/tracks.h"

namespace glslcl::media::av {
namespace {

constexpr const char *kSoundSubject = "cannot convert the sound";

class Mixer final : public Track {
public:
  Mixer(Muxer &muxer, const AVStream &like, std::vector<Voice> voices)
      : muxer_(muxer), stream_(muxer.addStream(&like)), voices_(std::move(voices)),
        readers_(voices_.size()) {
    const AVCodec *codec = avcodec_find_encoder(muxer.format().audio_codec);
    check(codec ? 0 : AVERROR_ENCODER_NOT_FOUND, kSoundSubject);
    encoder_ = muxer.newEncoder(*codec);
    const std::vector<int> rates = sampleRates(*codec);
    const int own = like.codecpar->sample_rate;
    rate_ = rates.empty() || std::ranges::count(rates, own) ? own
            : std::ranges::count(rates, 48000)              ? 48000
                                                            : rates[0];
    encoder_->sample_rate = rate_;
    encoder_->sample_fmt = sampleFormats(*codec).at(0);
    encoder_->time_base = {1, rate_};
    const int most = isAnyOf(codec->id, {AV_CODEC_ID_MP2, AV_CODEC_ID_MP3}) ? 2 : 8;
    const int channels = std::clamp(like.codecpar->ch_layout.nb_channels, 1, most);
    av_channel_layout_default(&encoder_->ch_layout, channels);
    if (codec->id == AV_CODEC_ID_VORBIS) { // it refuses a bit rate that the sample rate cannot fill
      encoder_->flags |= AV_CODEC_FLAG_QSCALE;
      encoder_->global_quality = 6 * FF_QP2LAMBDA;
    } else {
      encoder_->bit_rate = (rate_ < 32000 ? 48'000 : 96'000) * int64_t{channels};
    }
    encoder_->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    check(avcodec_open2(encoder_.get(), codec, nullptr), kSoundSubject);
    muxer.describe(stream_, *encoder_);
    size_ = encoder_->frame_size > 0 ? encoder_->frame_size : 1024;
    // A pipe can be copied only while it is being read.
    for (size_t index = 0; index < voices_.size(); ++index)
      if (voices_[index].file)
        readerOf(index);
  }

  void writeUntil(double time) override {
    while (double(position_ + size_) <= time * rate_ && mixFrame(size_, false)) {
    }
  }

  void finish(double end) override {
    const double last = std::round(end * rate_);
    while (double(position_) < last &&
           mixFrame(int(std::min<double>(size_, last - double(position_))), true)) {
    }
    send(nullptr);
  }

private:
  SoundReader &readerOf(size_t index) {
    Voice &voice = voices_[index];
    if (!voice.file)
      voice.file = std::make_shared<Demuxer>(voice.part.path);
    if (!readers_[index])
      readers_[index] = std::make_unique<SoundReader>(
          voice.file->fork(voice.part.start - voice.part.shift),
          voice.stream ? *voice.stream : *firstSound(voice.file->file()), rate_,
          encoder_->ch_layout);
    return *readers_[index];
  }

  // Returns false if a pipe has not yet brought the samples, or if every voice is over.
  bool mixFrame(int count, bool isFinishing) {
    const int channels = encoder_->ch_layout.nb_channels;
    std::vector<float> sum(size_t(count) * channels), samples(sum.size());
    bool isOver = true;
    for (size_t index = 0; index < voices_.size(); ++index) {
      const SoundPart &part = voices_[index].part;
      const int64_t first = position_ - std::llround(part.shift * rate_);
      if (double(position_) >= part.end * rate_) {
        readers_[index] = nullptr;
        voices_[index].file = nullptr;
      } else if (double(position_ + count) <= part.start * rate_) {
        isOver = false;
      } else {
        SoundReader &reader = readerOf(index);
        if (!reader.reaches(first + count) && !reader.hasEnded() && !isFinishing)
          return false;
        isOver &= !reader.reaches(first + 1);
        reader.read(first, samples);
        for (size_t at = 0; at < sum.size(); ++at)
          sum[at] += gainAt(part, position_ + int64_t(at) / channels) * samples[at];
      }
    }
    if (isOver)
      return false;
    AvFrame frame = newFrame();
    frame->format = AV_SAMPLE_FMT_FLT;
    frame->sample_rate = rate_;
    frame->nb_samples = count;
    check(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout), kSoundSubject);
    check(av_frame_get_buffer(frame.get(), 0), kSoundSubject);
    std::ranges::copy(sum, reinterpret_cast<float *>(frame->data[0]));
    frame = repacker_.apply(std::move(frame),
                            std::string("aformat=") + av_get_sample_fmt_name(encoder_->sample_fmt));
    frame->pts = position_;
    position_ += count;
    send(frame.get());
    return true;
  }

  float gainAt(const SoundPart &part, int64_t sample) const {
    const double time = double(sample) / rate_;
    const auto ramp = [](double inside, double fade) {
      return inside >= fade ? 1 : inside < 0 ? 0 : inside / fade;
    };
    return float(ramp(time - part.start, part.fadeIn) * ramp(part.end - time, part.fadeOut));
  }

  void send(const AVFrame *frame) {
    encode(*encoder_, frame,
           [&](AVPacket &packet) { muxer_.write(packet, encoder_->time_base, stream_); });
  }

  Muxer &muxer_;
  AVStream &stream_;
  std::vector<Voice> voices_;
  std::vector<std::unique_ptr<SoundReader>> readers_;
  Codec encoder_;
  FilterGraph repacker_;
  int rate_ = 0, size_ = 0;
  int64_t position_ = 0; // samples of each channel so far
};

} // namespace

std::unique_ptr<Track> mixSound(Muxer &muxer, const AVStream &like, std::vector<Voice> voices) {
  return std::make_unique<Mixer>(muxer, like, std::move(voices));
}

} // namespace glslcl::media::av
