// A context's options, its threads and its log.
#include "helpers.h"
#include "runtime/platforms.h"
#include "runtime/task.h"

#include <glslcl/runtime.h>

#include <future>
#include <thread>

namespace glslcl::test {
namespace {

using runtime::Task;
using runtime::Urgency;

void runAnyKernel(const Context &context) {
  computeProgram(context, "layout(local_size_x = 1) in; void main() {}").dispatch(1);
  context.finish();
}

TEST(ContextOptions, OverrideTheEnvironment) {
  const TempDir folder;
  const ScopedVariable device("GLSLCL_DEVICE", "999"), cache("GLSLCL_CACHE_DIR", folder.path("a"));
  runAnyKernel(Context({.device = "0", .cacheDirectory = folder.path("b")}));
  EXPECT_FALSE(folder.has("a"));
  EXPECT_TRUE(folder.has("b"));
}

TEST(ContextOptions, TheLogHearsOnceOfACacheThatCannotBeWritten) {
  const TempDir folder;
  std::vector<std::string> notes;
  const Context context({.cacheDirectory = folder.write("file", "") + "/cache",
                         .log = [&](LogLevel level, std::string_view message) {
                           if (level == LogLevel::Info)
                             notes.emplace_back(message);
                         }});
  runAnyKernel(context);
  runAnyKernel(context);
  EXPECT_THAT(notes, testing::ElementsAre(testing::HasSubstr("cannot write to the kernel cache")));
  EXPECT_EQ(context.statistics().builds, 2);
}

TEST(ContextOptions, AreCheckedInC) {
  glslcl_context *context = nullptr;
  glslcl_context_options options = {.cache_directory = "", .tuning = GLSLCL_TUNING_OFF + 1};
  EXPECT_NE(glslcl_context_create_with(&options, &context), GLSLCL_OK);
  options.tuning = GLSLCL_TUNING_OFF;
  EXPECT_EQ(glslcl_context_create_with(&options, &context), GLSLCL_OK);
  glslcl_context_release(context);
}

// Keeps one of a context's threads busy until the end of the scope.
class BusyThread {
public:
  BusyThread(const Context &context, Urgency urgency)
      : task_(
            context,
            [this] {
              begun_.set_value();
              released_.get_future().wait();
            },
            urgency) {
    begun_.get_future().wait();
  }
  ~BusyThread() { released_.set_value(); }

private:
  std::promise<void> begun_, released_; // GCC 12's latch can miss its wake-up on Windows
  Task task_;
};

TEST(Pool, DroppingATaskDoesNotWaitForOthers) {
  const Context context({.threads = 1});
  const BusyThread busy(context, Urgency::Background);
  bool hasRun = false;
  std::optional<Task> task(
      std::in_place, context, [&] { hasRun = true; }, Urgency::Background);
  task.reset();
  EXPECT_FALSE(hasRun);
}

TEST(Pool, ACallerDoesTheWorkThatNoThreadIsFreeFor) {
  const Context context({.threads = 1});
  const BusyThread busy(context, Urgency::Awaited);
  std::vector<std::thread::id> threads(3);
  runtime::runInParallel(context, 3,
                         [&](size_t job) { threads[job] = std::this_thread::get_id(); });
  EXPECT_THAT(threads, testing::Each(std::this_thread::get_id()));
}

TEST(Pool, BackgroundWorkLeavesThreadsForWhatIsAwaited) {
  const Context context({.threads = 2});
  const BusyThread background(context, Urgency::Background);
  const Task second(
      context, [] {}, Urgency::Background);
  const BusyThread awaited(context, Urgency::Awaited);
  EXPECT_FALSE(second.isDone());
}

TEST(Pool, TheFirstFailureReachesTheCaller) {
  const auto failFromThird = [](size_t job) {
    if (job >= 2)
      throw Error(Error::Kind::Usage, "job " + std::to_string(job));
  };
  EXPECT_THAT([&] { runtime::runInParallel(sharedContext(), 50, failFromThird); },
              testing::ThrowsMessage<Error>(testing::StrEq("job 2")));
}

TEST(HostAdvice, NamesTheDriverThatTheGpuLacks) {
  if (!kIsUnix)
    GTEST_SKIP() << "it needs a symbolic link";
  const TempDir root;
  const auto advice = [&] { return runtime::gpuDriverAdvice(root.path()); };
  root.write("sys/class/drm/renderD128/device/vendor", "");
  std::filesystem::create_symlink("../amdgpu", root.path("sys/class/drm/renderD128/device/driver"));
  EXPECT_EQ(advice(), ""); // the host's GPU, which this container was not given
  root.write("dev/dri/renderD128", "");
  EXPECT_THAT(advice(), testing::HasSubstr("RUSTICL_ENABLE=radeonsi"));
  root.write("dev/nvidiactl", "");
  EXPECT_THAT(advice(), testing::HasSubstr("libnvidia-opencl.so.1"));
}

TEST(SharedVariables, StartAsZerosIfAsked) {
  const Program program = computeProgram(sharedContext(), R"(layout(local_size_x = 16) in;
    layout(std430) buffer Data { uint words[]; };
    shared uint few[3], many[37];
    void main() {
      uint own = gl_LocalInvocationIndex, found = few[own % 3u] + many[own] + many[own + 21u];
      barrier();
      few[own % 3u] = many[own] = many[own + 21u] = 7u;
      barrier();
      words[gl_GlobalInvocationID.x] = found + many[15u - own];
    })",
                                         {.clearsShared = true});
  const Buffer words = sharedContext().createBuffer(size_t{4} * 16 * 256);
  program.bind("Data", words);
  program.dispatch(256);
  EXPECT_THAT(wordsOf(words), testing::Each(7));
}

} // namespace
} // namespace glslcl::test
