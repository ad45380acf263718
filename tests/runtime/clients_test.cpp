// The runtime's two clients: a C program, and glslcl-test with its verdicts.
#include "helpers.h"

extern "C" const char *run_c_client();

namespace glslcl::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(CClient, RunsAShader) { EXPECT_STREQ(run_c_client(), nullptr) << "a failed expectation"; }

// Its commands need no kernel.
RunResult runScript(const std::string &commands, const std::string &head = "") {
  const TempDir folder;
  return runTool("glslcl-test",
                 {folder.write("é x.shader_test",
                               head + "[fragment shader]\nvoid main() {}\n[test]\n" + commands)});
}

TEST(ShaderTestTool, PassesWithAnyLineEnds) {
  const RunResult result = runScript("clear color 0 1 0 1\r\nclear\rprobe all rgb 0 1 0 # é",
                                     "\xef\xbb\xbf[require]\r\nGLSL >= 1.30\r\n");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST(ShaderTestTool, ReportsEachFailedProbeWithItsValues) {
  const RunResult result = runScript("probe rgb 3 4 0 0.02 0\nssbo 0 8\nprobe ssbo int 0 4 > 0\n"
                                     "link error\nprobe rect rgba (0, 0, 9, 9) (0, 0, 0, 1)");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("_test:4: error: at (3, 4) expected 0 0.02 0, observed 0 0 0"),
                    HasSubstr("_test:6: error: at byte 4 expected > 0, observed 0"),
                    HasSubstr("_test:7: error: expected a link error"),
                    HasSubstr("_test:8: error: at (0, 0)")));
}

TEST(ShaderTestTool, FailsOnWhatItDoesNotUnderstand) {
  for (const auto &[command, message] : {std::pair{"frobnicate", "unknown command"},
                                         {"probe rgb 250 0 0 0 0", "outside the framebuffer"},
                                         {"uniform float gain 1", "no uniform 'gain'"},
                                         {"ssbo zero 4", "'zero' is not a number"},
                                         {"[tset]", "not a known section"}}) {
    const RunResult result = runScript(command);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST(ShaderTestTool, SkipsWithTheReason) {
  for (const auto &[head, reason] :
       {std::pair{"[geometry shader]\n", "[geometry shader] is not supported"},
        {"[require]\nGL_X_y\n[vertex shader]\n#extension GL_X_y : require\n", "GL_X_y"}}) {
    const RunResult result = runScript("", head);
    EXPECT_EQ(result.status, 77);
    EXPECT_THAT(result.out, HasSubstr(reason));
  }
}

TEST(ShaderTestTool, SaysWhatToInstallWithoutAPlatform) {
  if (!kIsUnix)
    GTEST_SKIP() << "Windows lists its drivers in the registry";
  const TempDir empty;
  const RunResult result =
      runTool("glslcl-test", {sourcePath("tests/execution/language/vulkan.shader_test")},
              {.environment = {"OCL_ICD_VENDORS=" + empty.path(), "OCL_ICD_FILENAMES="}});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("pocl-opencl-icd"));
}

} // namespace
} // namespace glslcl::test
