#include "opencl/tune/tables.h"

#include "glsl/ir/views.h"
#include "opencl/tune/variation.h"

namespace glslcl::opencl {

using namespace ir;

void markScatteredReads(Module & /*module*/, Function &function) {
  std::optional<Variations> variations;
  walk(*function.body, {Op::Read}, [&](Inst &read) {
    auto *table = dyn_cast<Global>(RawAccess(read).memory());
    if (!table || table->space != Space::Constant || bytesOf(read.type()->scalar()) != 4)
      return;
    if (!variations)
      variations.emplace(*function.body, LaneShape{2, 2});
    if ((*variations)[RawAccess(read).index()].varies())
      read.attr |= IsScattered;
  });
}

} // namespace glslcl::opencl
