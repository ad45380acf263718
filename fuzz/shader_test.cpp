// The .shader_test parser either gives a script or throws one of its own two exceptions.
#include "test/script.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using namespace glslcl::shader_test;
  try {
    parseScript("a.shader_test", std::string(data, data + size));
  } catch (const Failure &) {
  } catch (const Skip &) {
  }
  return 0;
}
