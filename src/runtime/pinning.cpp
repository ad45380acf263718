#include "runtime/pinning.h"

#include "runtime/program.h"

namespace glslcl::runtime {

std::set<std::string> sensitiveResources(const Program &handle) {
  const ProgramImpl &program = Access::impl(handle);
  std::set<std::string> names;
  for (const StageRunner &stage : program.stages)
    for (const unsigned index : sensitiveResourcesOf(*program.context, stage.linked()))
      names.insert(stage.interface().resources[index].name);
  return names;
}

void pinOutputs(const Program &handle) {
  ProgramImpl &program = Access::impl(handle);
  const std::lock_guard lock(program.mutex);
  for (StageRunner &stage : program.stages)
    stage.pinOutputs();
}

} // namespace glslcl::runtime
