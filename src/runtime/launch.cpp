// Turns a dispatch into a launch, and checks what any launch needs.
#include "runtime/program.h"

namespace glslcl {

using namespace runtime;

namespace {

void dispatchWith(StageAction action, const Program &handle, std::array<uint32_t, 3> groups) {
  if (!handle.isCompute())
    misuse("only a compute program can be dispatched; draw this one");
  opencl::LaunchDescriptor launch = {.extent = groups};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint64_t invocations = uint64_t{launch.extent[axis]} * handle.localSize()[axis];
    if (invocations > INT32_MAX)
      misuse("cannot dispatch ", invocations, " invocations along the ", "xyz"[axis],
             " axis; the limit is ", INT32_MAX);
    launch.extent[axis] = invocations;
  }
  ProgramImpl &program = Access::impl(handle);
  const std::lock_guard lock(program.mutex);
  requireBindings(program);
  (program.stages.front().*action)(launch);
}

} // namespace

void runtime::requireBindings(ProgramImpl &program) {
  uploadOwnBlocks(program);
  std::string missing;
  for (size_t index = 0; index < program.resources.size(); ++index) {
    const ResourceInfo &info = program.resources[index];
    if (info.used && !program.slots[index].isBound && info.kind < ResourceInfo::Kind::Output)
      missing += concat(missing.empty() ? "" : " or ", describe(info),
                        info.format ? concat(", of format ", info.format->name(), ",") : "");
  }
  if (!missing.empty())
    misuse("nothing is bound to ", llvm::StringRef(missing).rtrim(','));
}

void Program::dispatch(uint32_t groupsX, uint32_t groupsY, uint32_t groupsZ) const {
  dispatchWith(&StageRunner::launch, *this, {groupsX, groupsY, groupsZ});
}

void Program::prepare(uint32_t groupsX, uint32_t groupsY, uint32_t groupsZ) const {
  dispatchWith(&StageRunner::prepare, *this, {groupsX, groupsY, groupsZ});
}

void Program::announce(uint32_t groupsX, uint32_t groupsY, uint32_t groupsZ) const {
  dispatchWith(&StageRunner::announce, *this, {groupsX, groupsY, groupsZ});
}

bool Program::settle() const {
  ProgramImpl &program = Access::impl(*this);
  const std::lock_guard lock(program.mutex);
  bool isSettled = true;
  for (StageRunner &stage : program.stages)
    isSettled &= stage.settle();
  return isSettled;
}

} // namespace glslcl
