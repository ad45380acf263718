// The C API gives what the C++ API gives, and reports misuse instead of throwing.
#include "shaders.h"

#include <glslcl/glslcl.h>
#include <glslcl/glslcl.hpp>

#include <gmock/gmock.h>

#include <cstring>

namespace glslcl::test {
namespace {

class CApi : public testing::Test {
protected:
  ~CApi() override {
    glslcl_result_release(result);
    glslcl_options_release(options);
  }

  bool compiles(const char *text, int stage = GLSLCL_STAGE_COMPUTE) {
    glslcl_source source = {"shader", text, std::strlen(text), stage};
    glslcl_result_release(result);
    result = glslcl_compile(&source, 1, options);
    return glslcl_result_succeeded(result);
  }

  glslcl_options *options = glslcl_options_create();
  glslcl_result *result = nullptr;
};

TEST_F(CApi, MatchesTheCppApi) {
  glslcl_options_set_optimize(options, 1);
  glslcl_options_set_target(options, GLSLCL_TARGET_CPU);
  glslcl_options_set_kernel_name(options, "k");
  ASSERT_TRUE(compiles(kCompute));
  CompileResult expected = compile({{"shader", kCompute, Stage::Compute}},
                                   {.optimize = true, .target = Target::Cpu, .kernelName = "k"});
  EXPECT_EQ(glslcl_result_output(result), expected.output);
  EXPECT_EQ(glslcl_result_reflection(result), expected.reflection);
  ASSERT_FALSE(expected.remarks.empty());
  EXPECT_EQ(glslcl_result_remark(result, 0), expected.remarks[0]);
  EXPECT_EQ(glslcl_result_remark(result, expected.remarks.size()), nullptr);
  EXPECT_STREQ(glslcl_version(), version());
}

TEST_F(CApi, LanguageOptionsReachTheShader) {
  glslcl_options_set_output(options, GLSLCL_OUTPUT_IR);
  glslcl_options_set_environment(options, GLSLCL_ENVIRONMENT_VULKAN);
  glslcl_options_set_version(options, "450");
  glslcl_options_add_macro(options, "DEPTH", "3");
  glslcl_options_specialize(options, 7, 5);
  glslcl_options_set_limit(options, "MaxComputeWorkGroupSizeY", 4);
  glslcl_options_set_dialect(options, "#define HEIGHT gl_MaxComputeWorkGroupSize.y\n",
                             "void main() {}\n");
  ASSERT_TRUE(
      compiles("layout(local_size_x_id = 7, local_size_y = HEIGHT, local_size_z = DEPTH) in;"))
      << glslcl_result_messages(result);
  EXPECT_THAT(glslcl_result_output(result), testing::HasSubstr("local_size=5,4,3"));
}

TEST_F(CApi, DiagnosticsAreStructured) {
  glslcl_options_set_warnings_as_errors(options, 1);
  ASSERT_FALSE(compiles(kWarns, GLSLCL_STAGE_FRAGMENT));
  const glslcl_diagnostic *said = glslcl_result_diagnostic(result, 0);
  ASSERT_TRUE(said);
  EXPECT_EQ(said->severity, GLSLCL_SEVERITY_ERROR);
  EXPECT_STREQ(said->file, "shader");
  EXPECT_EQ(said->line, 2U);
  EXPECT_STREQ(said->rendered, glslcl_result_messages(result));
  EXPECT_EQ(glslcl_result_diagnostic(result, 1), nullptr);

  glslcl_options_set_suppress_warnings(options, 1);
  EXPECT_TRUE(compiles(kWarns, GLSLCL_STAGE_FRAGMENT));
}

TEST_F(CApi, IncludesComeFromTheCallback) {
  std::string header = kCompute + std::strlen("#version 430");
  glslcl_options_set_include_callback(
      options,
      [](void *data, const char *name, const char *, int angled, glslcl_include *answer) {
        const auto &text = *static_cast<std::string *>(data);
        if (angled)
          glslcl_include_set(answer, name, text.data(), text.size());
      },
      &header);
  EXPECT_TRUE(compiles("#version 430\n#include <body>\n"));
  EXPECT_STREQ(glslcl_result_include(result, 0), "body");
  EXPECT_FALSE(compiles("#version 430\n#include \"body\"\n"));
}

TEST_F(CApi, MisuseIsAnErrorNotACrash) {
  EXPECT_FALSE(compiles(kCompute, 9));
  EXPECT_STREQ(glslcl_result_messages(result), "glslcl: error: 9 is not a valid stage\n");
  glslcl_options_set_target(options, -1);
  EXPECT_FALSE(compiles(kCompute));
  EXPECT_STREQ(glslcl_result_messages(result), "glslcl: error: -1 is not a valid target\n");

  glslcl_result_release(result);
  result = glslcl_compile(nullptr, 3, nullptr);
  EXPECT_FALSE(glslcl_result_succeeded(result));
  glslcl_options_set_optimize(nullptr, 1);
  EXPECT_FALSE(glslcl_result_succeeded(nullptr));
  EXPECT_STREQ(glslcl_result_messages(nullptr), "glslcl: error: out of memory\n");
}

} // namespace
} // namespace glslcl::test
