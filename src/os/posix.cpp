#include "os/os.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): macOS has no header for it

namespace glslcl::os {
namespace {

namespace fs = std::filesystem;

// Empty unless the path is an entry in a process's folder of open descriptors.
std::string descriptorFolderOf(const fs::path &path) {
  if (!llvm::all_of(path.filename().native(), llvm::isDigit))
    return {};
  std::error_code ignored;
  const fs::path folder = fs::canonical(fs::absolute(path, ignored).parent_path(), ignored);
  const bool holdsDescriptors =
      folder == "/dev/fd" || (folder.native().starts_with("/proc/") && folder.filename() == "fd");
  return holdsDescriptors ? folder.native() : "";
}

// As under nohup.
bool isIgnored(int number) {
  struct sigaction action = {};
  return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void (*lastWords)() = nullptr;

void endCleanly(int number) {
  lastWords();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

} // namespace

const char *const kModuleSuffix = ".so";

// The loader searches the run path of whatever links this file.
void *loadSymbol(const std::string &library, const char *symbol, std::string &problem) {
  void *handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void *address = handle ? dlsym(handle, symbol) : nullptr;
  if (!address)
    problem = dlerror();
  return address;
}

void setVariable(const char *name, const char *value) {
  value ? setenv(name, value, 1) : unsetenv(name);
}

uint64_t addressSpaceLimit() {
  rlimit space = {};
  const bool isLimited = getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY;
  return isLimited ? space.rlim_cur : UINT64_MAX;
}

bool namesDescriptor(const fs::path &path) { return !descriptorFolderOf(path).empty(); }

// A copy of our own descriptor shares its offset, as a shell's redirection expects.
int openDescriptor(const fs::path &name) {
  const std::string folder = descriptorFolderOf(name);
  int number = 0;
  if ((folder == "/dev/fd" || folder.starts_with("/proc/" + std::to_string(getpid()) + "/")) &&
      !llvm::StringRef(name.filename().native()).getAsInteger(10, number))
    return fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  return open(name.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
}

bool alwaysAppends(int descriptor) { return fcntl(descriptor, F_GETFL) & O_APPEND; }

#ifdef __linux__
void enlargePipe(int descriptor) {
  constexpr int kLargestByDefault = 1 << 20; // /proc/sys/fs/pipe-max-size
  if (fcntl(descriptor, F_GETPIPE_SZ) < kLargestByDefault)
    fcntl(descriptor, F_SETPIPE_SZ, kLargestByDefault);
}

void reserveSpace(int descriptor, uint64_t bytes) {
  fallocate(descriptor, 0, 0, static_cast<off_t>(bytes));
}
#else
void enlargePipe(int) {}
void reserveSpace(int, uint64_t) {}
#endif

// A socket, unlike a pipe, can be written without the risk of SIGPIPE.
Helper::Helper(const std::vector<std::string> &command) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
    return;
  for (const int end : ends)
    fcntl(end, F_SETFD, FD_CLOEXEC);
  socket_ = ends[0];
  std::vector<char *> words(command.size() + 1);
  llvm::transform(command, words.begin(),
                  [](auto &word) { return const_cast<char *>(word.c_str()); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (posix_spawnp(&process_, words[0], &actions, nullptr, words.data(), environ) != 0)
    process_ = 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
}

Helper::~Helper() {
  shutdown(socket_, SHUT_RDWR);
  close(socket_);
  if (process_)
    llvm::sys::RetryAfterSignal(-1, waitpid, process_, nullptr, 0);
}

bool Helper::ask(std::string_view request) const {
  while (!request.empty()) {
    const ssize_t sent = llvm::sys::RetryAfterSignal(-1, send, socket_, request.data(),
                                                     request.size(), MSG_NOSIGNAL);
    if (sent < 0)
      return false;
    request.remove_prefix(sent);
  }
  char answer = 0;
  return llvm::sys::RetryAfterSignal(-1, recv, socket_, &answer, 1, 0) == 1;
}

void cleanUpOnSignals(void (*cleanUp)()) {
  lastWords = cleanUp;
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
    if (!isIgnored(number))
      std::signal(number, endCleanly);
}

// One thread takes the signals, so that no handler of a driver's or a library's can.
void takeInterruptions(void (*handler)(int signal)) {
  static_assert(kHangUp == SIGHUP);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGHUP, SIGINT, SIGTERM})
    if (!isIgnored(number))
      sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, handler] {
    for (int number = 0; sigwait(&signals, &number) == 0;)
      handler(number);
  }).detach();
}

} // namespace glslcl::os
