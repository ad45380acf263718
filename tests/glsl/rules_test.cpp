// Runs rules/*.glsl.
//
// In a rules file each shader starts at a line `//=== NAME.STAGE [vulkan] [main] [all]`. A comment
// `// error: TEXT` or `// warning: TEXT` expects such a message at its line, `// file error: TEXT`
// one without a line, and no other message may come. A shader without errors must give valid IR.
#include "glsl/frontend.h"
#include "glsl/ir/text/text.h"
#include "support/support.h"

#include <gtest/gtest.h>

namespace glslcl::glsl {
namespace {

struct Expectation {
  unsigned line;
  Severity severity;
  llvm::StringRef text;
};

std::vector<Expectation> expectationsIn(llvm::StringRef source) {
  std::vector<Expectation> found;
  for (unsigned number = 1; !source.empty(); ++number) {
    llvm::StringRef line;
    std::tie(line, source) = source.split('\n');
    llvm::SmallVector<llvm::StringRef> comments;
    line.split(comments, "// ");
    for (llvm::StringRef comment : llvm::drop_begin(comments)) {
      const unsigned at = comment.consume_front("file ") ? 0 : number;
      if (comment.consume_front("error: "))
        found.push_back({at, Severity::Error, comment.rtrim()});
      else if (comment.consume_front("warning: "))
        found.push_back({at, Severity::Warning, comment.rtrim()});
    }
  }
  return found;
}

void checkRuleShader(llvm::StringRef header, llvm::StringRef source) {
  SCOPED_TRACE(header.str());
  const auto [name, flags] = header.split(' ');
  Options options{.vulkan = flags.contains("vulkan"), .requireMain = flags.contains("main")};
  options.warnings.apply(flags.contains("all") ? "all" : "no-all");
  const auto shader = compile(name, source, options);

  std::vector<Expectation> expected = expectationsIn(source);
  for (const Diagnostic &message : shader->diagnostics.all()) {
    const auto match = llvm::find_if(expected, [&](const Expectation &each) {
      return each.line == message.line && each.severity == message.severity &&
             llvm::StringRef(message.message).contains(each.text);
    });
    if (match != expected.end())
      expected.erase(match);
    else if (message.severity != Severity::Note)
      ADD_FAILURE() << "unexpected: " << message.rendered;
  }
  for (const Expectation &missing : expected)
    ADD_FAILURE() << "missing at line " << missing.line << ": " << missing.text.str();
  if (shader->module) {
    EXPECT_EQ(ir::verify(*shader->module).value_or(""), "");
  }
}

std::string firstWordOf(const testing::TestParamInfo<const char *> &info) {
  return llvm::StringRef(info.param).split('.').first.str();
}

using Rules = testing::TestWithParam<const char *>;

TEST_P(Rules, GiveExactlyTheAnnotatedMessages) {
  const std::string file = test::readFile(test::sourcePath("tests/glsl/rules/") + GetParam());
  llvm::SmallVector<llvm::StringRef> shaders;
  llvm::StringRef(file).split(shaders, "//=== ", -1, false);
  ASSERT_FALSE(shaders.empty());
  for (llvm::StringRef shader : shaders)
    std::apply(checkRuleShader, shader.split('\n'));
}

INSTANTIATE_TEST_SUITE_P(Glsl, Rules,
                         testing::Values("preprocessor.glsl", "syntax.glsl", "declarations.glsl",
                                         "expressions.glsl", "functions.glsl", "interface.glsl",
                                         "images.glsl", "sized.glsl", "stages.glsl", "vulkan.glsl",
                                         "warnings.glsl"),
                         firstWordOf);

} // namespace
} // namespace glslcl::glsl
