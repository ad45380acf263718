// What differs between systems: the encoding of names, and whether a pipe changes bytes.
#include "shaders.h"
#include "support/support.h"

#include <gmock/gmock.h>

namespace glslcl::test {
namespace {

TEST(Paths, MayHaveAnyLetters) {
  const TempDir dir;
  dir.write("été/頭.h", "#define SIZE 7\n");
  dir.write("été/影 😀.comp", "#version 450\n#include \"頭.h\"\n"
                             "layout(local_size_x = SIZE) in;\nvoid main() {}\n");
  dir.write("выход.cl", "old");
  const RunResult result = runTool("glslcl", {"été/影 😀.comp", "-o", "выход.cl"}, {dir.path()});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(dir.read("выход.cl"), testing::HasSubstr("reqd_work_group_size(7"));
  EXPECT_THAT(runTool("glslcl", {"été/影 😀.comp", "-o", "été/../été/影 😀.comp"}, {dir.path()}).err,
              testing::HasSubstr("影 😀.comp' would overwrite an input"));
}

// In text mode, Windows would stop reading at the Ctrl-Z, and would add carriage returns.
TEST(Pipes, ChangeNoByte) {
  const RunResult result = runTool("glslcl", {"-fshader-stage=compute", "-", "-o", "-"},
                                   {.input = std::string("/* \x1a */") + kCompute});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, testing::HasSubstr("glslcl_main"));
  EXPECT_THAT(result.out, testing::Not(testing::HasSubstr("\r")));
}

} // namespace
} // namespace glslcl::test
