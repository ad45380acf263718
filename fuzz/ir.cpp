// IR text: whatever the verifier accepts must print, read back, and get through the back end.
#include "check.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using namespace glslcl;
  Source source{"a.ir", std::string(data, data + size), Stage::Infer, Language::Ir};
  ir::ParseResult parsed = ir::parse(source.text);
  if (!parsed.module || ir::verify(*parsed.module))
    return 0;
  fuzz::checkRoundTrip(ir::print(*parsed.module));
  fuzz::compileAndVerify({source}, {});
  return 0;
}
