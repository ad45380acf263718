// Puts encoded frames and everything else that the input had into one container.
#include "media/video/encoder.h"
#include "media/video/filters.h"
#include "media/video/journal.h"
#include "media/video/parts.h"
#include "media/video/tracks.h"

#include <chrono>

namespace glslcl::media::av {
namespace {

// Each frame gets a palette of its own, which is exact if it has few enough colours.
constexpr const char *kGifFilters =
    "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1";

// In seconds. Each costs a key frame, so they come less often as a run goes on.
constexpr double kFirstCheckpoint = 0.5, kLongestWithoutCheckpoint = 30;

// A new encoding makes these untrue, or they are written apart from the rest.
constexpr AVPacketSideDataType kUncopiedSideData[] = {AV_PKT_DATA_DISPLAYMATRIX,
                                                      AV_PKT_DATA_CPB_PROPERTIES,
                                                      AV_PKT_DATA_DOVI_CONF,
                                                      AV_PKT_DATA_PALETTE,
                                                      AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
                                                      AV_PKT_DATA_CONTENT_LIGHT_LEVEL};

class Writer final : public Sink {
public:
  explicit Writer(VideoOptions options)
      : options_(std::move(options)), muxer_(options_), input_(demuxerOf(options_.clip)) {}

  FrameInfo begin(const FrameInfo &result) override {
    // A rotation stays a tag where the container has one.
    const bool holdsTurn =
        muxer_.is("mp4,mov,ipod") ||
        (LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100) && muxer_.is("matroska,webm"));
    const std::span<const uint8_t> matrix =
        input_ && holdsTurn ? sideDataOf(*input_->video(), AV_PKT_DATA_DISPLAYMATRIX)
                            : std::span<const uint8_t>();
    turn_ = Turn(matrix);
    const Encoding &encoding = encoding_.emplace(muxer_, options_, result, turn_);
    filters_ = FilterGraph(encoding.timeBase(), rational(options_.clip.rate));
    if (!originalOf(result))
      warnOfLostMetadata(result.metadata.get(), "a video", options_.warn);

    // A blank frame has all that the encoder must know, so its faults cost no run.
    const Frame blank(encoding.wanted());
    std::fill_n(blank.planes[0].data, Frame::bytesFor(blank.info), std::byte{0});
    FilterGraph trial;
    send(trial, blank);
    trial.end();
    encoding.tag(*(model_ = trial.pull()));
    encoder_ = encoding.open(*model_);
    addPicture(matrix);
    tracks_ = addTracks(muxer_, options_);
    if (input_)
      muxer_.copyTags(input_->file().metadata, muxer_.file().metadata);
    tags_ = entriesOf(muxer_.file().metadata); // before the container renames them
    chooseSettings();
    if (!muxer_.canSeek())
      addChapters(options_.end - options_.start);
    chaptersCanWait_ = muxer_.canSeek();
    if (!options_.journal.empty() && muxer_.format().audio_codec == AV_CODEC_ID_NONE)
      refuse(muxer_.kind() + " cannot be resumed; write .mkv or .mp4");
    if (!options_.journal.empty())
      done = journal_.emplace(options_.journal, options_.fingerprint).done();
    muxer_.start();
    if (journal_)
      journal_->replay([&](AVPacket &packet) { mux(packet); });
    written_ = done;
    return encoding.wanted();
  }

  void write(const Frame &frame) override {
    if (frame.info.isGrey && frame.info.planes && written_.frames % 16 == 0 && !isGrey(frame))
      options_.warn("the output is grey, so the effect's colours are lost; --pixel-format yuv420p "
                    "keeps them");
    send(filters_, frame);
    encodeFiltered();
    lastDuration_ = frame.info.duration;
    written_ = {written_.frames + 1, frame.info.time};
    const auto now = Clock::now();
    const auto since = [&](auto then) { return std::chrono::duration<double>(now - then).count(); };
    if (journal_ && since(checkpointed_) > std::clamp(since(started_) / 2, kFirstCheckpoint,
                                                      kLongestWithoutCheckpoint)) {
      checkpoint();
      encoder_ = encoding_->open(*model_);
    }
  }

  void finish(Ending ending) override {
    filters_.end();
    encodeFiltered();
    checkpoint();
    if (journal_ && ending >= Ending::Interrupted)
      return;
    for (const std::unique_ptr<Track> &track : tracks_)
      track->finish(ending == Ending::Whole ? INFINITY : end_);
    if (chaptersCanWait_)
      addChapters(ending == Ending::Whole ? INFINITY : end_);
    if (muxer_.is("gif,apng")) // these take each delay from the next frame's time
      av_opt_set(&muxer_.file(), "final_delay",
                 (std::to_string(std::llround(lastDuration_ * 1000)) +
                  (muxer_.is("gif") ? "/10" : "/1000"))
                     .c_str(),
                 AV_OPT_SEARCH_CHILDREN);
    muxer_.finish();
    if (input_ && !options_.temporary.empty() && ending < Ending::Interrupted)
      nameLosses();
  }

  void commit(Ending ending) override {
    if (journal_ && ending < Ending::Interrupted)
      journal_->remove();
  }

private:
  using Clock = std::chrono::steady_clock;

  void addPicture(std::span<const uint8_t> matrix) {
    video_ = &muxer_.addStream(input_ ? input_->video() : nullptr);
    muxer_.describe(*video_, *encoder_);
    video_->codecpar->format = encoding_->format();
    video_->sample_aspect_ratio = encoder_->sample_aspect_ratio;
    video_->avg_frame_rate = encoder_->framerate;
    if (encoder_->codec_id == AV_CODEC_ID_HEVC && muxer_.is("mp4,mov"))
      video_->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1'); // Apple's players know no other
    if (options_.start > 0)
      av_dict_set(&video_->metadata, "timecode", nullptr, 0);
    const auto add = [&](AVPacketSideDataType type, std::span<const uint8_t> data) {
      if (!data.empty())
        addSideData(*video_, type, data);
    };
    add(AV_PKT_DATA_DISPLAYMATRIX, matrix);
    add(AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
        sideDataOf(*model_, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA));
    add(AV_PKT_DATA_CONTENT_LIGHT_LEVEL, sideDataOf(*model_, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL));
    if (!input_)
      return;
    for (const AVPacketSideData &data : sideDataOf(*input_->video()))
      if (!std::ranges::count(kUncopiedSideData, data.type))
        add(data.type, {data.data, data.size});
    if (!sideDataOf(*input_->video(), AV_PKT_DATA_DOVI_CONF).empty())
      warnOfDolbyVision();
    if (fieldsOf(*model_) && !muxer_.is("mov,matroska,yuv4mpegpipe,mxf") &&
        !av_match_name(avcodec_get_name(encoder_->codec_id), "h264,mpeg2video,mpeg4"))
      options_.warn(muxer_.name() + " cannot say that it is interlaced; give --deinterlace yes");
  }

  void warnOfDolbyVision() const {
    options_.warn("Dolby Vision's metadata is left out, since it describes the old pictures; the "
                  "output has only the base layer");
  }

  void chooseSettings() {
    const AVFormatContext &file = muxer_.file();
    // QuickTime's keys take the place of the usual tags, and a cover is one of those.
    const bool hasKeys = std::ranges::any_of(entriesOf(file.metadata), [](const auto &tag) {
      return tag.first.find('.') != std::string::npos;
    });
    const bool hasCover = std::ranges::any_of(streamsOf(file), [](const AVStream *stream) {
      return stream->disposition & AV_DISPOSITION_ATTACHED_PIC;
    });
    const bool needsColourBox = !encoding_->tagsColours() && !isRgb(encoding_->format()) &&
                                encoder_->colorspace != AVCOL_SPC_UNSPECIFIED;
    if (const std::string flags = std::string(hasKeys && !hasCover ? "+use_metadata_tags" : "") +
                                  (needsColourBox ? "+write_colr" : "");
        !flags.empty())
      muxer_.settings["movflags"] = flags;
    const int plays = options_.clip.plays;
    if (muxer_.is("gif")) // it counts the repeats
      muxer_.settings["loop"] = std::to_string(plays == 1 ? -1 : std::max(plays - 1, 0));
    if (muxer_.is("apng,webp"))
      muxer_.settings[muxer_.is("apng") ? "plays" : "loop"] = std::to_string(plays);
  }

  void addChapters(double length) {
    if (!input_ || options_.isJoined)
      return;
    AVFormatContext &file = muxer_.file();
    for (const AVChapter *chapter :
         std::span(input_->file().chapters, input_->file().nb_chapters)) {
      const double tick = av_q2d(chapter->time_base);
      const auto moved = [&](int64_t ticks) {
        return std::llround(std::clamp(double(ticks) - options_.start / tick, 0.0, length / tick));
      };
      if (moved(chapter->start) == moved(chapter->end) && chapter->start != chapter->end)
        continue;
      auto *copy = allocated(static_cast<AVChapter *>(av_memdup(chapter, sizeof *chapter)));
      *copy = {chapter->id, chapter->time_base, moved(chapter->start), moved(chapter->end)};
      av_dict_copy(&copy->metadata, chapter->metadata, 0);
      int count = int(file.nb_chapters);
      check(av_dynarray_add_nofree(&file.chapters, &count, copy), "cannot write " + muxer_.name());
      file.nb_chapters = count;
    }
  }

  // Containers drop what they cannot hold in silence, so the finished file is asked what it has.
  void nameLosses() const {
    std::optional<Demuxer> written;
    try {
      written.emplace(options_.temporary);
    } catch (const std::runtime_error &) { // a bare stream, which only its name identifies
      return;
    }
    const AVFormatContext &given = muxer_.file(), &kept = written->file();
    std::vector<std::string> lost;
    for (const auto &[key, value] : tags_)
      if (!av_dict_get(kept.metadata, key.c_str(), nullptr, 0) &&
          !av_match_name(key.c_str(), "encoder,timecode,service_name,service_provider"))
        lost.push_back("tag " + inQuotes(key));
    if (kept.nb_chapters < given.nb_chapters)
      lost.emplace_back("chapters");
    for (const AVPacketSideDataType type :
         {AV_PKT_DATA_SPHERICAL, AV_PKT_DATA_STEREO3D, AV_PKT_DATA_ICC_PROFILE})
      if (!sideDataOf(*video_, type).empty() &&
          (!written->video() || sideDataOf(*written->video(), type).empty()))
        lost.emplace_back(av_packet_side_data_name(type));
    takeLoggedError();
    if (!lost.empty())
      options_.warn(muxer_.kind() + " cannot hold the input's " + io::listed(lost));
  }

  void send(FilterGraph &graph, const Frame &frame) {
    const AVFrame *original = originalOf(frame.info);
    if (original && !sideDataOf(*original, AV_FRAME_DATA_DOVI_RPU_BUFFER).empty())
      warnOfDolbyVision();
    AvFrame copy = toAv(frame, encoding_->timeBase());
    const AVPixelFormat format = encoding_->format();
    const bool hasPalette = format == AV_PIX_FMT_PAL8;
    std::string filters =
        hasPalette ? kGifFilters : repacking(*copy, format, copy->width, copy->height);
    if (const std::string turning = turn_.toStored(); !turning.empty())
      filters += (filters.empty() ? "" : ",") + turning + "format=" + av_get_pix_fmt_name(format);
    if (&graph == &filters_) {
      copy->pts = lastTicks_ = std::max(copy->pts, lastTicks_ + 1);
      durations_[copy->pts] = durationOf(*copy);
    }
    graph.push(std::move(copy), filters);
  }

  void encodeFiltered() {
    while (AvFrame frame = filters_.pull()) {
      // These reach the output only if the encoder has an option for them.
      for (const auto &[type, option, name] :
           {std::tuple(AV_FRAME_DATA_A53_CC, "a53cc", "closed captions"),
            {AV_FRAME_DATA_DYNAMIC_HDR_PLUS, "hdr10plus", "HDR10+ metadata"}})
        if (!sideDataOf(*frame, type).empty() &&
            av_opt_set(encoder_.get(), option, "1", AV_OPT_SEARCH_CHILDREN) < 0)
          options_.warn(encoder_->codec->name + std::string(" cannot hold the input's ") + name);
      encoding_->tag(*frame);
      frame->quality = encoder_->global_quality;
      encodeFrame(uploaded(*encoder_, std::move(frame)).get());
    }
  }

  void encodeFrame(const AVFrame *frame) {
    // x265 leaves the decoding times unset if it gets fewer than three frames. So few are in order.
    const bool areFew = !frame && std::exchange(framesEncoded_, 0) < 3;
    framesEncoded_ += frame != nullptr;
    encode(*encoder_, frame, [&](AVPacket &packet) {
      if (areFew)
        packet.dts = packet.pts;
      // Encoders forget durations, and without one a container drops the last frame.
      if (auto known = durations_.extract(packet.pts))
        packet.duration = known.mapped();
      if (journal_)
        journal_->add(packet);
      mux(packet);
    });
  }

  void mux(AVPacket &packet) {
    const AVRational tick = encoding_->timeBase();
    lastTicks_ = std::max(lastTicks_, packet.pts);
    end_ = std::max(end_, double(packet.pts + packet.duration) * av_q2d(tick));
    muxer_.write(packet, tick, *video_);
    for (const std::unique_ptr<Track> &track : tracks_)
      track->writeUntil(end_);
  }

  void checkpoint() {
    encodeFrame(nullptr);
    if (journal_)
      journal_->checkpoint(written_);
    checkpointed_ = Clock::now();
  }

  const VideoOptions options_;
  Muxer muxer_;
  const Demuxer *input_; // null if the frames come from no clip
  Turn turn_;
  std::optional<Encoding> encoding_;
  FilterGraph filters_;
  AvFrame model_; // like the frames that the encoder gets
  Codec encoder_;
  AVStream *video_ = nullptr;
  Tracks tracks_;
  std::vector<std::pair<std::string, std::string>> tags_;
  bool chaptersCanWait_ = false; // until the length is known
  std::optional<Journal> journal_;
  Clock::time_point started_ = Clock::now(), checkpointed_ = started_;

  Done written_;
  double end_ = 0; // of the frames in the container
  double lastDuration_ = 0;
  int64_t lastTicks_ = INT64_MIN;
  uint64_t framesEncoded_ = 0;           // since the encoder was opened
  std::map<int64_t, int64_t> durations_; // of the frames inside the encoder, by timestamp
};

} // namespace

std::unique_ptr<Sink> openWriter(VideoOptions options) {
  return std::make_unique<Writer>(std::move(options));
}

} // namespace glslcl::media::av
