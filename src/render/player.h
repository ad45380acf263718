// The one frame loop, for photos, clips and wired passes alike.
#pragma once

#include "render/outlet.h"
#include "render/pipeline.h"
#include "render/tasks.h"

namespace glslcl::render {

class Player {
public:
  Player(Job job, Hooks hooks);
  Player(const Player &) = delete;

  void play();

  // These three are for another thread.
  void stop() { isStopped_ = true; } // after the frame that is being queued
  void abandon();                    // closes the outputs now, whatever play() is waiting for
  Outcome outcome() const;

private:
  // A task whose last frames are still being written.
  struct Finishing {
    TimelinePtr timeline;
    std::shared_ptr<Outlet> outlet;
  };

  void watchEffectFiles();
  void playAll(const std::vector<Task> &tasks);
  Finishing start(const Task &task, TimelinePtr timeline);
  void runFrames(const Task &task, Timeline &timeline, Tick first, Outlet &outlet);
  void finish(Finishing task);
  void showProgress(double ofTask) const;

  const std::shared_ptr<Host> host_;
  OverwriteGuard guard_;
  std::mutex mutex_; // for the next two
  std::map<std::string, std::optional<std::string>> effectFiles_;
  std::vector<std::weak_ptr<Outlet>> outlets_;
  std::optional<wiring::Wiring> wiring_;
  std::optional<Pipeline> pipeline_;

  std::atomic<bool> isStopped_ = false, wasCutShort_ = false;
  std::atomic<uint64_t> frames_ = 0;
  Pace pace_;
  std::optional<effect::Clock> lastClock_;
  Progress progress_; // up to the current task
  double share_ = 1;  // of that task in the whole
};

} // namespace glslcl::render
