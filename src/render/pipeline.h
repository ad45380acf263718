// Takes frames through the device: each input's conversion, the effect, and the result's.
#pragma once

#include "render/converter.h"
#include "render/effects.h"
#include "render/transfers.h"

namespace glslcl::render {

class Pipeline {
public:
  // A `wired` graph takes the place of the job's effects. Its frames are not converted, and each of
  // its outputs is a result.
  Pipeline(std::shared_ptr<const Host> host, std::optional<Context> context,
           std::optional<Graph> wired = {});

  const Graph &graph() const { return wired_ ? *wired_ : effects_.value().graph(); }
  const effect::Executor &executor() const { return executor_.value(); } // after setInputs()

  // Forgets earlier frames. The two flags describe the file that the next ones go to.
  void restart(bool isForVideo, bool holdsProfile);
  // Queues the uploads, and describes the results. Until fix(), the first input sets the colours
  // that the effect works in, and a transition's size.
  std::vector<FrameInfo> setInputs(const std::vector<Frame> &frames);
  void fix(bool isFixed) { isFixed_ = isFixed; }
  void setWanted(std::optional<FrameInfo> wanted) { wanted_ = std::move(wanted); }
  // Queues the frame. Its results are there once the transfers have ended, if they are wanted.
  std::shared_ptr<Transfers> submit(const effect::Clock &clock, bool isWanted);

private:
  struct Intake {
    Frame given;
    Uploader uploader;
    Converter converter;
    std::vector<effect::Memory> planes;   // as they were uploaded
    std::optional<effect::Memory> memory; // as the effect takes it
  };

  const Context &context();
  void lead(const FrameInfo &first);
  void take(Index input, const Frame &frame, bool needsRgb);
  Frame prepared(Index input, Frame frame, Recipe &recipe) const;
  void chooseExecutor(const Adaptation &adaptation);
  void explain() const;
  FrameInfo describeResult() const;
  void chooseResultFormat() const;
  void download(const FrameInfo &info, const std::vector<effect::Memory> &planes, size_t output);
  void convertAndDownload();
  void warnOfFineColour() const;

  const std::shared_ptr<const Host> host_;
  std::optional<Context> context_;
  std::optional<Graph> wired_;
  std::optional<Effects> effects_;
  ExecutorCache<Adaptation> executors_;
  std::optional<effect::Executor> executor_;
  std::vector<Intake> intakes_;
  Converter outputConverter_;
  std::vector<FramePool> pools_;
  std::shared_ptr<Transfers> transfers_; // of the frame that is being queued

  bool isForVideo_ = false, holdsProfile_ = true, isFixed_ = false, hasStarted_ = false;
  FrameInfo lead_; // the first input, as it set the colours and the size
  std::optional<std::array<uint32_t, 2>> canvas_;
  std::optional<FrameInfo> wanted_;
  uint64_t frames_ = 0;
};

} // namespace glslcl::render
