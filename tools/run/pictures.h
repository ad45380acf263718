// Pictures on their way from -i to the device, and from the device to -o.
#pragma once

#include "media/picture.h"
#include "run/job.h"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

namespace glslcl::run {

// Whether -i names a picture or a colour table, rather than a video.
bool isStill(const std::string &path);

// The format that the shader declares for an input, if it does.
std::optional<Format> declaredFormat(const effect::Resource &input);

// Upright, and in the format that the input needs.
files::Picture loadPicture(const std::string &path, const effect::Resource &input);
Image uploadPicture(const Context &context, const files::Picture &picture,
                    const effect::Resource &input);

// A picture or a block's bytes on the device, and what the file says of its colours.
struct Still {
  effect::Memory memory;
  files::Metadata metadata;
};
Still loadStill(const Context &context, const std::string &path, const effect::Resource &input);

// Once the inputs are set, lets a result for OpenEXR keep its values beyond 0 and 1.
void chooseResultFormat(const effect::Executor &executor, const std::string &output);
files::Picture emptyResult(const effect::Executor &executor);
void savePicture(const files::Picture &picture, const std::string &path, unsigned quality);

// Runs jobs on threads of their own, and gives their results in order.
template <class Result>
class JobQueue {
public:
  // Each job holds a whole picture, so a large machine does not get one for each core.
  bool isFull() const {
    return jobs_.size() >= std::clamp(std::thread::hardware_concurrency(), 2U, 12U);
  }
  bool isEmpty() const { return jobs_.empty(); }
  void start(std::function<Result()> job) {
    jobs_.push_back(std::async(std::launch::async, std::move(job)));
  }
  Result takeOldest() { // waits for it, and throws what it threw
    std::future<Result> oldest = std::move(jobs_.front());
    jobs_.pop_front();
    return oldest.get();
  }

private:
  std::deque<std::future<Result>> jobs_;
};

} // namespace glslcl::run
