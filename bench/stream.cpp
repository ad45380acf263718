// One thread feeds frames while another drains them.
#include "stream.h"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace glslcl::bench {
namespace {

struct Pipe {
  int reader, writer;
};

Pipe openPipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw std::runtime_error("cannot create a pipe");
  fcntl(ends[0], F_SETPIPE_SZ, 1 << 20); // as a program may, so the bare pipe is at its best
  return {ends[0], ends[1]};
}

template <class Call, class Frame>
bool transfer(Call call, int file, Frame &frame) {
  for (size_t done = 0; done < frame.size();) {
    const ssize_t count = call(file, &frame[done], frame.size() - done);
    if (count <= 0)
      return false;
    done += count;
  }
  return true;
}

// Starts the command on `input`, and returns the end of a pipe with its output.
int spawn(std::vector<std::string> command, int input) {
  const Pipe output = openPipe();
  std::vector<char *> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i)
    arguments[i] = command[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.writer, STDOUT_FILENO);
  const int error =
      posix_spawn(nullptr, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(input);
  close(output.writer);
  if (error != 0)
    throw std::runtime_error("cannot start " + command[0] + ": " + std::strerror(error));
  return output.reader;
}

} // namespace

StreamResult stream(const std::vector<std::string> &command, const Bytes &frame, unsigned count) {
  std::signal(SIGPIPE, SIG_IGN);
  const Pipe input = openPipe();
  const int output = command.empty() ? input.reader : spawn(command, input.reader);
  std::thread feeder([&] {
    for (unsigned i = 0; i < count && transfer(write, input.writer, frame);)
      ++i;
    close(input.writer);
  });
  StreamResult result{.lastFrame = Bytes(frame.size())};
  unsigned received = transfer(read, output, result.lastFrame);
  const double time = millisecondsOf([&] {
    while (received < count && transfer(read, output, result.lastFrame))
      ++received;
  });
  close(output);
  feeder.join();
  int status = 0;
  if (!command.empty())
    wait(&status);
  if (received < count || status != 0)
    throw std::runtime_error("the stream failed after " + std::to_string(received) + " frames");
  result.framesPerSecond = 1000 * (count - 1) / time;
  return result;
}

} // namespace glslcl::bench
