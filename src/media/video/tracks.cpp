// Copies each of a file's other streams, or converts or names one that the container cannot hold.
#include "media/video/tracks.h"

#include <utility>

namespace glslcl::media::av {
namespace {

constexpr const char *kSubtitleSubject = "cannot convert the subtitles";
// In seconds: the sound that a decoder needs before the first that is heard, and how far a file's
// streams may be out of step.
constexpr double kPreRoll = 0.05, kReadAhead = 10;

struct SubtitleConverter {
  Codec decoder, encoder;

  SubtitleConverter(const Muxer &muxer, const AVStream &stream, const AVCodec &codec)
      : decoder(openDecoder(stream)), encoder(muxer.newEncoder(codec)) {
    const size_t size = decoder->subtitle_header_size; // it holds the styles
    encoder->subtitle_header = allocated(static_cast<uint8_t *>(av_mallocz(size + 1)));
    encoder->subtitle_header_size = int(size);
    std::copy_n(decoder->subtitle_header, size, encoder->subtitle_header);
    encoder->time_base = {1, 1000};
    check(avcodec_open2(encoder.get(), &codec, nullptr), kSubtitleSubject);
  }

  // Null if the packet shows nothing.
  Packet convert(AVPacket &packet) const {
    AVSubtitle subtitle = {};
    const std::unique_ptr<AVSubtitle, decltype(&avsubtitle_free)> owner(&subtitle, avsubtitle_free);
    int isDecoded = 0;
    check(avcodec_decode_subtitle2(decoder.get(), &subtitle, &isDecoded, &packet),
          kSubtitleSubject);
    if (!isDecoded || subtitle.num_rects == 0)
      return nullptr;
    Packet result = newPacket();
    check(av_new_packet(result.get(), 4 * packet.size + (1 << 16)), kSubtitleSubject);
    const int size = avcodec_encode_subtitle(encoder.get(), result->data, result->size, &subtitle);
    av_shrink_packet(result.get(), check(size, kSubtitleSubject));
    result->pts = result->dts = packet.pts;
    result->duration = packet.duration;
    result->time_base = packet.time_base;
    return result;
  }
};

// The streams that come from one file.
class StreamCopier final : public Track {
public:
  using Wants = std::function<bool(const AVStream &)>;

  StreamCopier(Muxer &muxer, const VideoOptions &options, const Clip &clip, const Wants &wants,
               Tracks &tracks)
      : muxer_(muxer), options_(options), clip_(clip),
        packets_(demuxerOf(clip)->fork(options.start, options.end)),
        known_(int(packets_->file().nb_streams)),
        wantsLateSound_(options.keepsSound && !options.soundtrack) {
    for (const AVStream *stream : streamsOf(packets_->file()))
      if (wants(*stream))
        add(*stream, tracks);
  }

  void writeUntil(double time) override {
    for (const auto &[stream, picture] : std::exchange(covers_, {}))
      muxer_.write(*picture, stream->time_base, *stream);
    if (routes_.empty() && (!wantsLateSound_ || demuxerOf(clip_)->isSeekable()))
      return;
    const double until = time + options_.start;
    const auto writeOrHold = [&](TimedPacket &timed) {
      timed.time >= until ? held_.push_back(std::move(timed)) : write(timed);
    };
    std::ranges::for_each(std::exchange(held_, {}), writeOrHold);
    for (TimedPacket next; position_ < until + kReadAhead && (next = packets_->read()).packet;) {
      position_ = next.isDense() && !std::isnan(next.time) ? next.time : position_;
      if (wantsLateSound_ && next.packet->stream_index >= known_ && next.type == AVMEDIA_TYPE_AUDIO)
        refuse("more sound begins in the middle of " + clip_.name +
               "; give it as a file, or leave the sound out with --no-sound");
      if (routes_.contains(next.packet->stream_index))
        writeOrHold(next);
    }
    takeLoggedError(); // the reader of the picture reports damage
  }

  void finish(double end) override {
    end_ = end + options_.start;
    writeUntil(end);
  }

private:
  struct Route {
    AVStream *stream;
    std::optional<SubtitleConverter> converter;
    bool hasStarted = false;
    double end = -INFINITY; // of its latest packet
    int64_t nextDts = 0;
  };

  void add(const AVStream &stream, Tracks &tracks) {
    const AVCodecParameters &codec = *stream.codecpar;
    const std::string name = avcodec_get_name(codec.codec_id);
    const std::string problem = muxer_.kind() + " cannot hold ";
    const AVCodecDescriptor *family = avcodec_descriptor_get(codec.codec_id);
    char tag[AV_FOURCC_MAX_STRING_SIZE];
    av_fourcc_make_string(tag, codec.codec_tag);
    if (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) {
      addCover(stream);
    } else if (codec.codec_type == AVMEDIA_TYPE_AUDIO) {
      addSound(stream, tracks);
    } else if ((codec.codec_type == AVMEDIA_TYPE_DATA && av_match_name(tag, "text,tmcd")) ||
               name == "dvd_nav_packet" || name == "epg") {
      // The container makes the first two anew, from the chapters and the time code's tag. The
      // others point into the old file.
    } else if (av_match_name(tag, "gpmd,camm") && !options_.keepsLocation) {
      options_.warn("the camera's data stream tells the place, so only --keep-location keeps it");
    } else if (codec.codec_type == AVMEDIA_TYPE_ATTACHMENT ? muxer_.is("matroska")
                                                           : hasTracks() && muxer_.canHold(codec)) {
      copy(stream);
    } else if (const AVCodec *text =
                   avcodec_find_encoder(muxer_.is("mp4,mov,ipod") ? AV_CODEC_ID_MOV_TEXT
                                                                  : muxer_.format().subtitle_codec);
               text && family && (family->props & AV_CODEC_PROP_TEXT_SUB)) {
      options_.warn(problem + name + " subtitles, so they become " + text->name);
      Route &route = routes_[stream.index] = {&muxer_.addStream(&stream)};
      muxer_.describe(*route.stream, *route.converter.emplace(muxer_, stream, *text).encoder);
    } else {
      const char *type = av_get_media_type_string(codec.codec_type);
      options_.warn(problem + "stream " + std::to_string(stream.index) + " of " + clip_.name +
                    " (" + (type ? type : "unknown") + ", " + (family ? name : tag) +
                    "), so it is left out");
    }
  }

  bool hasTracks() const { return muxer_.format().audio_codec != AV_CODEC_ID_NONE; }

  void addSound(const AVStream &stream, Tracks &tracks) {
    const AVCodecParameters &codec = *stream.codecpar;
    if (codec.sample_rate == 0 && avcodec_find_decoder(codec.codec_id) &&
        demuxerOf(clip_)->isSeekable())
      return; // a broadcast names it, but has no packet of it
    if (!hasTracks() && options_.path == "-")
      return options_.warn(muxer_.kind() + " has no sound, so that is left out");
    if (!hasTracks() || codec.sample_rate == 0)
      refuse(muxer_.name() + " cannot hold the sound of " + clip_.name +
             "; write .mkv or .mp4, or leave the sound out with --no-sound");
    if (muxer_.canHold(codec)) {
      copy(stream);
      return;
    }
    options_.warn(muxer_.kind() + " cannot hold " + avcodec_get_name(codec.codec_id) +
                  " sound, so it is encoded again as " +
                  avcodec_get_name(muxer_.format().audio_codec));
    const Voice voice = {
        {.shift = -options_.start}, std::static_pointer_cast<Demuxer>(clip_.file), &stream};
    tracks.push_back(mixSound(muxer_, stream, {voice}));
  }

  // MP4 keeps a cover as a stream, and Matroska as an attached file.
  void addCover(const AVStream &stream) {
    const AVCodecID id = stream.codecpar->codec_id;
    if (!muxer_.is("mp4,ipod,matroska") || !isAnyOf(id, {AV_CODEC_ID_MJPEG, AV_CODEC_ID_PNG}))
      return options_.warn(muxer_.kind() + " cannot hold the cover picture, so it is left out");
    AVStream &cover = copy(stream);
    routes_.erase(stream.index);
    const AVPacket &picture = stream.attached_pic;
    if (!muxer_.is("matroska")) {
      covers_.emplace_back(&cover, allocated(av_packet_clone(&picture)));
      return;
    }
    AVCodecParameters &file = *cover.codecpar;
    av_freep(&file.extradata);
    file.codec_type = AVMEDIA_TYPE_ATTACHMENT;
    file.extradata = allocated(static_cast<uint8_t *>(av_memdup(picture.data, picture.size)));
    file.extradata_size = picture.size;
    cover.disposition = 0;
    const bool isPng = id == AV_CODEC_ID_PNG;
    av_dict_set(&cover.metadata, "filename", isPng ? "cover.png" : "cover.jpg",
                AV_DICT_DONT_OVERWRITE);
    av_dict_set(&cover.metadata, "mimetype", isPng ? "image/png" : "image/jpeg", 0);
  }

  AVStream &copy(const AVStream &stream) {
    AVStream &added = muxer_.addStream(&stream);
    check(avcodec_parameters_copy(added.codecpar, stream.codecpar), muxer_.name());
    if (stream.codecpar->codec_type != AVMEDIA_TYPE_DATA)
      added.codecpar->codec_tag = 0; // each container has its own
    for (const AVPacketSideData &data : sideDataOf(stream))
      if (sideDataOf(added, data.type).empty())
        addSideData(added, data.type, {data.data, data.size});
    added.time_base = stream.time_base;
    added.sample_aspect_ratio = stream.sample_aspect_ratio;
    added.avg_frame_rate = stream.avg_frame_rate;
    routes_[stream.index] = {&added};
    return added;
  }

  void write(TimedPacket &timed) {
    Route &route = routes_.at(timed.packet->stream_index);
    const bool isSound = timed.type == AVMEDIA_TYPE_AUDIO,
               isKey = timed.packet->flags & AV_PKT_FLAG_KEY;
    const double start = options_.start - (isSound ? kPreRoll : 0);
    // An edit list hides the packets at either end, and joined broadcasts overlap a little.
    const bool isHidden = (timed.packet->flags & AV_PKT_FLAG_DISCARD) && timed.time >= 0;
    const bool isRepeated = isSound && timed.end < route.end;
    if (timed.type == AVMEDIA_TYPE_VIDEO
            ? !route.hasStarted && (!isKey || (start > 0 && timed.time < start))
            : std::isnan(timed.time) || timed.end < start || isHidden || isRepeated)
      return;
    // Matroska stores no decoding times, and FFmpeg cannot work out a stream's first few.
    if (AVPacket &it = *timed.packet; it.dts == AV_NOPTS_VALUE && it.pts != AV_NOPTS_VALUE)
      it.dts = route.hasStarted ? route.nextDts
                                : it.pts - route.stream->codecpar->video_delay * it.duration;
    route.nextDts = timed.packet->dts + timed.packet->duration;
    route.hasStarted = true;
    route.end = timed.end;
    const Packet packet =
        route.converter ? route.converter->convert(*timed.packet) : std::move(timed.packet);
    if (!packet)
      return;
    const double tick = av_q2d(packet->time_base);
    if (timed.type == AVMEDIA_TYPE_SUBTITLE && (timed.time < start || timed.end > end_)) {
      packet->pts = packet->dts = std::llround(std::max(timed.time, start) / tick);
      packet->duration = std::llround(std::min(timed.end, end_) / tick) - packet->pts;
    }
    for (int64_t *ticks : {&packet->pts, &packet->dts})
      if (*ticks != AV_NOPTS_VALUE)
        *ticks -= std::llround(options_.start / tick);
    muxer_.write(*packet, packet->time_base, *route.stream);
  }

  Muxer &muxer_;
  const VideoOptions &options_;
  const Clip clip_;
  const std::shared_ptr<PacketReader> packets_;
  const int known_; // streams
  const bool wantsLateSound_;
  std::map<int, Route> routes_; // by the input's stream
  std::vector<std::pair<AVStream *, Packet>> covers_;
  std::vector<TimedPacket> held_; // read, but not yet due
  double position_ = -INFINITY, end_ = INFINITY;
};

void carry(Muxer &muxer, const VideoOptions &options, const Clip &clip, Tracks &tracks,
           const StreamCopier::Wants &wants) {
  auto copier = std::make_unique<StreamCopier>(muxer, options, clip, wants, tracks);
  tracks.push_back(std::move(copier));
}

void addMix(Muxer &muxer, const VideoOptions &options, Tracks &tracks) {
  if (muxer.format().audio_codec == AV_CODEC_ID_NONE && options.path == "-")
    return options.warn(muxer.kind() + " has no sound, so that is left out");
  if (muxer.format().audio_codec == AV_CODEC_ID_NONE)
    refuse(muxer.name() + " cannot hold sound; write .mkv or .mp4, or give --no-sound");
  std::vector<Voice> voices;
  std::unique_ptr<Demuxer> widest;
  const auto channelsOf = [](const Demuxer &file) {
    return firstSound(file.file())->codecpar->ch_layout.nb_channels;
  };
  for (const SoundPart &part : options.mix) {
    auto file = std::make_unique<Demuxer>(part.path);
    const auto isHeardOrRead = [](const AVStream *stream) {
      return isAnyOf(stream->codecpar->codec_type, {AVMEDIA_TYPE_AUDIO, AVMEDIA_TYPE_SUBTITLE});
    };
    if (std::ranges::count_if(streamsOf(file->file()), isHeardOrRead) > 1)
      options.warn("a transition keeps only the first sound of each clip, and no subtitles");
    if (!widest || channelsOf(*file) > channelsOf(*widest))
      widest = std::move(file);
    voices.push_back({part});
  }
  tracks.push_back(mixSound(muxer, *firstSound(widest->file()), std::move(voices)));
}

} // namespace

Tracks addTracks(Muxer &muxer, const VideoOptions &options) {
  Tracks tracks;
  if (options.keepsSound && !options.mix.empty())
    addMix(muxer, options, tracks);
  if (const std::optional<Clip> &music = options.soundtrack; music && options.keepsSound) {
    const int index = firstSound(demuxerOf(*music)->file())->index;
    carry(muxer, options, *music, tracks, [&](const AVStream &it) { return it.index == index; });
  }
  if (const Demuxer *input = demuxerOf(options.clip); input && !options.isJoined)
    carry(muxer, options, options.clip, tracks, [&](const AVStream &stream) {
      const AVMediaType type = stream.codecpar->codec_type;
      if (type == AVMEDIA_TYPE_AUDIO)
        return options.keepsSound && !options.soundtrack;
      return stream.index != input->video()->index &&
             (options.keepsSound ||
              !isAnyOf(type, {AVMEDIA_TYPE_SUBTITLE, AVMEDIA_TYPE_ATTACHMENT}));
    });
  return tracks;
}

} // namespace glslcl::media::av
