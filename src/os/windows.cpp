#include "os/os.h"

#include <csignal>
#include <cstdlib>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

namespace glslcl::os {
namespace {

std::wstring widened(const std::string &text) { return std::filesystem::path(text).native(); }

void (*lastWords)() = nullptr;
void (*interrupted)(int) = nullptr;

BOOL WINAPI endCleanly(DWORD /*event*/) {
  lastWords();
  return FALSE; // the next handler ends the process
}

BOOL WINAPI noteInterruption(DWORD event) {
  const bool isKey = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  interrupted(isKey ? SIGINT : kHangUp);
  if (!isKey) // when the console closes, the process ends as soon as this returns
    Sleep(INFINITE);
  return TRUE;
}

} // namespace

const char *const kModuleSuffix = ".dll";

void *loadSymbol(const std::string &library, const char *symbol, std::string &problem) {
  HMODULE handle = LoadLibraryW(widened(library).c_str());
  FARPROC address = handle ? GetProcAddress(handle, symbol) : nullptr;
  if (!address)
    problem = library + ": " + std::system_category().message(static_cast<int>(GetLastError()));
  return reinterpret_cast<void *>(address);
}

void setVariable(const char *name, const char *value) {
  _wputenv_s(widened(name).c_str(), widened(value ? value : "").c_str());
}

uint64_t addressSpaceLimit() { return UINT64_MAX; }

// Windows has no names for descriptors, and no use for the hints.
bool namesDescriptor(const std::filesystem::path &) { return false; }
int openDescriptor(const std::filesystem::path &) { return errno = ENOENT, -1; }
bool alwaysAppends(int) { return false; }
void enlargePipe(int) {}
void reserveSpace(int, uint64_t) {}

// Helpers serve only PoCL, which is rare here, so none starts.
Helper::Helper(const std::vector<std::string> &) {}
Helper::~Helper() = default;
bool Helper::ask(std::string_view) const { return false; }

void cleanUpOnSignals(void (*cleanUp)()) {
  lastWords = cleanUp;
  SetConsoleCtrlHandler(endCleanly, TRUE);
}

void takeInterruptions(void (*handler)(int signal)) {
  interrupted = handler;
  SetConsoleCtrlHandler(noteInterruption, TRUE);
}

} // namespace glslcl::os
