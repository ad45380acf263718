// Puts encoded frames and the clips' other streams into one container.
#include "media/video/encoder.h"
#include "media/video/tracks.h"

#include <cmath>
#include <map>

namespace glslcl::files::av {
namespace {

Reader &readerOf(const Track &track) { return static_cast<Reader &>(*track.reader); }

class Writer final : public VideoWriter {
public:
  explicit Writer(const WriteOptions &options)
      : muxer_(options), clips_(options.clips),
        clip_(clips_.empty() ? nullptr : &readerOf(clips_[0])),
        encoder_(openVideoEncoder(muxer_, options, clip_)),
        video_(muxer_.addStream(clip_ ? &clip_->video() : nullptr)),
        copier_({encoder_->width, encoder_->height, encoder_->pix_fmt, encoder_->colorspace,
                 encoder_->color_range, encoder_->chroma_sample_location},
                storedOrientation(muxer_, clip_)) {
    muxer_.describe(video_, *encoder_);
    video_.sample_aspect_ratio = encoder_->sample_aspect_ratio;
    video_.avg_frame_rate = encoder_->framerate;
    if (encoder_->codec_id == AV_CODEC_ID_HEVC && (muxer_.is("mp4") || muxer_.is("mov")))
      video_.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1'); // Apple's players know no other
    if (clip_)
      carryDescription(*clip_);
    if (muxer_.format().audio_codec != AV_CODEC_ID_NONE && clip_ && clip_->keepsTracks()) {
      if (clips_.size() == 1)
        carryTracks(*clip_, options.warn);
      else
        fadeTracks(options);
    }
    muxer_.start();
  }

  const FrameLayout &layout() const override { return copier_.layout(); }

  void write(FramePlanes planes, Moment moment) override {
    Frame frame = copier_.pack(planes);
    double tick = av_q2d(encoder_->time_base);
    frame->pts = lastTicks_ =
        std::max<int64_t>(std::llround((origin_ + moment.time) / tick), lastTicks_ + 1);
    durations_[frame->pts] = std::max<int64_t>(1, std::llround(moment.duration / tick));
    frame->quality = encoder_->global_quality;
    frame->sample_aspect_ratio = encoder_->sample_aspect_ratio;
    frame->colorspace = encoder_->colorspace;
    frame->color_range = encoder_->color_range;
    frame->color_primaries = encoder_->color_primaries;
    frame->color_trc = encoder_->color_trc;
    frame->chroma_location = encoder_->chroma_sample_location;
    encode(frame.get());
    writeTracks(moment.time + moment.duration);
  }

  void finish(bool isCutShort) override {
    encode(nullptr);
    if (!isCutShort)
      writeTracks(INFINITY);
    for (const std::unique_ptr<TrackWriter> &track : tracks_)
      track->finish();
    muxer_.finish();
  }

private:
  void carryDescription(const Reader &clip) {
    // A broadcast's clock starts anywhere, so it is set back to zero.
    const AVFormatContext &file = clip.file();
    origin_ = clip.origin();
    if ((file.iformat->flags & AVFMT_TS_DISCONT) && file.start_time != AV_NOPTS_VALUE)
      origin_ -= double(file.start_time) / AV_TIME_BASE;
    av_dict_copy(&muxer_.file().metadata, file.metadata, 0);
    for (const char *stale : {"major_brand", "minor_version", "compatible_brands", "duration"})
      av_dict_set(&muxer_.file().metadata, stale, nullptr, 0);
    for (AVPacketSideDataType type :
         {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
          AV_PKT_DATA_STEREO3D, AV_PKT_DATA_SPHERICAL, AV_PKT_DATA_ICC_PROFILE})
      copySideData(clip.video(), video_, type);
    if (storedOrientation(muxer_, &clip) != 1)
      copySideData(clip.video(), video_, AV_PKT_DATA_DISPLAYMATRIX);
  }

  void carryTracks(const Reader &clip, const Warn &warn) {
    double shift = origin_ - clip.origin();
    for (const AVStream *stream : clip.streams()) {
      AVMediaType type = stream->codecpar->codec_type;
      std::unique_ptr<TrackWriter> track;
      if ((type == AVMEDIA_TYPE_AUDIO && stream->codecpar->sample_rate > 0) ||
          type == AVMEDIA_TYPE_SUBTITLE)
        track = carryTrack(muxer_, {stream, shift}, warn);
      else if (type == AVMEDIA_TYPE_ATTACHMENT && muxer_.is("matroska")) // the subtitles' fonts
        check(avcodec_parameters_copy(muxer_.addStream(stream).codecpar, stream->codecpar),
              "cannot write " + muxer_.name());
      if (track)
        tracks_.push_back(std::move(track));
    }
    AVFormatContext &file = muxer_.file();
    for (const AVChapter *chapter : std::span(clip.file().chapters, clip.file().nb_chapters)) {
      auto *copy = allocated(static_cast<AVChapter *>(av_memdup(chapter, sizeof *chapter)));
      copy->metadata = nullptr;
      av_dict_copy(&copy->metadata, chapter->metadata, 0);
      int count = int(file.nb_chapters);
      check(av_dynarray_add_nofree(&file.chapters, &count, copy), "cannot write " + muxer_.name());
      file.nb_chapters = count;
    }
  }

  // Joins the first sound of each of two clips.
  void fadeTracks(const WriteOptions &options) {
    double start = origin_ + clips_[1].start;
    const Fade fades[] = {{-INFINITY, start + options.fade, options.fade},
                          {start, INFINITY, options.fade}};
    std::vector<std::pair<TrackSource, Fade>> sounds;
    bool dropsSome = false;
    for (size_t index = 0; index < 2; ++index) {
      const Reader &clip = readerOf(clips_[index]);
      size_t before = sounds.size();
      for (const AVStream *stream : clip.streams()) {
        AVMediaType type = stream->codecpar->codec_type;
        if (type == AVMEDIA_TYPE_AUDIO && sounds.size() == before)
          sounds.push_back({{stream, origin_ + clips_[index].start - clip.origin()}, fades[index]});
        else
          dropsSome |= type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_SUBTITLE;
      }
    }
    if (dropsSome)
      options.warn("a transition keeps only the first sound of each clip, and no subtitles");
    if (!sounds.empty())
      tracks_.push_back(mixSound(muxer_, sounds));
  }

  void encode(const AVFrame *frame) {
    muxer_.encode(*encoder_, frame, [&](AVPacket &packet) {
      // Encoders forget durations, and without one a container drops the last frame.
      if (auto known = durations_.extract(packet.pts))
        packet.duration = known.mapped();
      muxer_.write(packet, encoder_->time_base, video_);
    });
  }

  void writeTracks(double until) {
    for (const Track &clip : clips_)
      for (const Packet &packet : readerOf(clip).takeTracks(until - clip.start)) {
        // A stream that appears in the middle of a file has no track.
        size_t index = packet->stream_index;
        if (index < readerOf(clip).streams().size())
          for (const std::unique_ptr<TrackWriter> &track : tracks_)
            track->take(*readerOf(clip).streams()[index], *packet);
      }
  }

  Muxer muxer_;
  std::vector<Track> clips_;
  const Reader *clip_; // the first, if there is one
  Codec encoder_;
  AVStream &video_;
  PlaneCopier copier_;
  std::vector<std::unique_ptr<TrackWriter>> tracks_;
  double origin_ = 0; // the first frame's timestamp, in seconds
  int64_t lastTicks_ = INT64_MIN;
  std::map<int64_t, int64_t> durations_; // of the frames inside the encoder, by timestamp
};

} // namespace
} // namespace glslcl::files::av

namespace glslcl::files {

const VideoLibrary glslclVideoLibrary = {
    [](const std::string &path, const ReadOptions &options) -> std::unique_ptr<VideoReader> {
      av::captureLog();
      return std::make_unique<av::Reader>(path, options);
    },
    [](const WriteOptions &options) -> std::unique_ptr<VideoWriter> {
      av::captureLog();
      return std::make_unique<av::Writer>(options);
    }};

} // namespace glslcl::files
