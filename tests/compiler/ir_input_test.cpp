// Valid IR that no shader could have given is refused before the back end sees it.
#include <glslcl/glslcl.hpp>

#include <gmock/gmock.h>

#include <algorithm>

namespace glslcl::test {
namespace {

// Semicolons stand for line ends.
std::string messagesForIr(std::string text) {
  std::replace(text.begin(), text.end(), ';', '\n');
  return compile({{"a.ir", text, Stage::Infer, Language::Ir}}, {.verify = true}).messages();
}

TEST(IrInput, FaultsAreDiagnostics) {
  EXPECT_EQ(messagesForIr("func @main() {;}"), "");
  EXPECT_EQ(messagesForIr(";func main"),
            "a.ir:2:6: error: expected a name that starts with '@', found 'main'\n");
  EXPECT_EQ(messagesForIr("func @f() {;}"), "a.ir: error: there is no function 'main'\n");
  EXPECT_EQ(messagesForIr("\xEF\xBB\xBF// \xE9\r;func @main() {\r;}"), "");
  EXPECT_THAT(messagesForIr(std::string("\xFF\xFEv\0e\0", 6)), testing::HasSubstr("UTF-16"));
  EXPECT_THAT(messagesForIr("func @main() {;break;}"), testing::HasSubstr(">   break\n"));
  EXPECT_THAT(messagesForIr("func @main(%0: int) {;}"), testing::HasSubstr("error"));
}

TEST(IrInput, OnlyWhatAShaderCouldSayIsCompiled) {
  const struct {
    const char *before, *body, *message;
  } kCases[] = {
      {"shader compute local_size=65536,65536,1", "", "too large"},
      {"device @a: void", "", "raw memory"},
      {"private @a: vec16", "", "GLSL has no type 'vec16'"},
      {"private @a: image2D", "", "only a uniform"},
      {"uniform @a: int;uniform @a.1: int", "", "has this name"},
      {"uniform @a: iimage2D rgba8", "", "does not suit"},
      {"uniform @a: atomic_uint offset=2", "", "multiple of 4"},
      {"shader vertex;shared @a: int", "", "shares memory"},
      {"input @gl_GlobalInvocationID: float", "", "no such built-in"},
      {"input @gl_FragCoord: vec4", "", "no such built-in"},
      {"", "%0: uint = global_id[0]", "'global_id' belongs to the back end"},
      {"", "%0: image2D = bitcast 0u", "'bitcast' belongs to the back end"},
      {"", "%0: ivec2 = image_size image2D()", "cannot be opaque"},
      {"", "%0: float = derivative 1.0", "has derivatives"},
      {"private @a: int", "%0: int = atomic[add] @a, 1", "an atomic needs"},
      {"func @f()", "call @f", "'f' has no body"},
      {"shared @a: int;func @f(%0: ptr<int>) {;}", "call @f, @a", "only a built-in"},
  };
  for (auto [before, body, message] : kCases)
    EXPECT_THAT(messagesForIr(std::string(before) + ";func @main() {;" + body + ";}"),
                testing::HasSubstr(message));
}

TEST(IrInput, StructsMayNotDoubleForEver) {
  std::string text = "struct $0 {;a: int;};";
  for (unsigned i = 0; i < 60; ++i)
    text += "struct $" + std::to_string(i + 1) + " {;a: $" + std::to_string(i) + ";b: $" +
            std::to_string(i) + ";};";
  EXPECT_THAT(messagesForIr(text + "uniform_block @a: $60;func @main() {;}"),
              testing::HasSubstr("too many fields"));
}

} // namespace
} // namespace glslcl::test
