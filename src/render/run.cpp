// Plays a job on a thread of its own, so that the caller can stop it whatever it is waiting for.
#include "os/thread.h"
#include "render/player.h"

#include <set>

namespace glslcl::render {
namespace {

using namespace std::chrono_literals;

// Calls the host's hooks one at a time, until it is closed, and says each thing once.
class Gate {
public:
  static Hooks before(const std::shared_ptr<Gate> &gate, const Hooks &hooks) {
    const auto guarded = [&]<class... Values>(const std::function<void(Values...)> &hook) {
      return std::function<void(Values...)>([gate, hook](Values... values) {
        const std::lock_guard lock(gate->mutex_);
        if (gate->isOpen_ && hook)
          hook(values...);
      });
    };
    const auto report = [gate, own = hooks.report](const Diagnostic &it) {
      // A compiler's note belongs to the warning before it.
      if (it.rendered.empty() || it.severity != Severity::Note)
        gate->isNew_ = gate->said_.insert(it.message + it.rendered).second;
      if (gate->isNew_ && own)
        own(it);
    };
    return {guarded(std::function(report)), guarded(hooks.progress), nullptr,
            guarded(hooks.started), guarded(hooks.finished)};
  }

  // Not while another hook runs, since that may take long.
  bool ask(const std::function<bool()> &hook) {
    const std::unique_lock lock(mutex_, std::chrono::system_clock::now() + 20ms);
    return lock && hook && hook();
  }

  void close() {
    const std::lock_guard lock(mutex_);
    isOpen_ = false;
  }

private:
  std::timed_mutex mutex_;
  bool isOpen_ = true, isNew_ = false;
  std::set<std::string> said_;
};

} // namespace

Outcome run(const Job &job, const Hooks &hooks) {
  constexpr auto kPoll = 30ms, kGrace = 2000ms;
  const auto gate = std::make_shared<Gate>();
  const auto player = std::make_shared<Player>(job, Gate::before(gate, hooks));
  const auto work = std::make_shared<std::packaged_task<void()>>([player] { player->play(); });
  std::future<void> done = work->get_future();
  os::Thread worker([work] { (*work)(); });
  std::exception_ptr failure; // of the host's own hook, or of closing the outputs
  try {
    while (done.wait_for(kPoll) != std::future_status::ready && !gate->ask(hooks.shouldStop)) {
    }
  } catch (...) {
    failure = std::current_exception();
  }
  player->stop();
  bool hasEnded = done.wait_for(kGrace) == std::future_status::ready;
  try {
    if (!hasEnded)
      player->abandon();
  } catch (...) {
    failure = std::current_exception();
  }
  hasEnded = hasEnded || done.wait_for(10 * kPoll) == std::future_status::ready;
  gate->close();
  if (!hasEnded)
    worker.detach();
  if (failure)
    std::rethrow_exception(failure);
  if (hasEnded)
    done.get();
  return player->outcome();
}

} // namespace glslcl::render
