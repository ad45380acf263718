// The IR text reads back what was printed, and no text upsets the parser.
#include "glsl/ir/text/text.h"
#include "support/support.h"

#include <gmock/gmock.h>

#include <random>

namespace glslcl::ir {
namespace {

std::string everything() { return test::readFile(test::sourcePath("tests/ir/everything.ir")); }

std::string parseError(const std::string &text) {
  ParseResult parsed = parse(text);
  return std::to_string(parsed.line) + ':' + std::to_string(parsed.column) + ": " + parsed.error;
}

TEST(IrText, EveryConstructRoundTrips) {
  EXPECT_EQ(print(*test::parseIr(everything())), everything());
}

TEST(IrText, LabelsKeepNamesWithoutTheirSuffixes) {
  std::unique_ptr<Module> module = test::parseIr(everything());
  EXPECT_EQ(module->functions[1]->name, "pick");
  EXPECT_EQ(module->functions[2]->name, "pick");
  EXPECT_EQ(module->globals[6]->valueType()->name(), "Light");
  EXPECT_EQ(module->globals[6]->valueType()->fields()[0].name, "odd name\"");
  EXPECT_EQ(module->globals[10]->name, "");
  EXPECT_EQ(module->globals[11]->name, "a.b");
}

TEST(IrText, CommentsSpacingAndNumberingAreNormalised) {
  EXPECT_EQ(test::runPass([](Module &) {}, "\xEF\xBB\xBF// caf\xC3\xA9\r\n\r\nfunc @f( ){\r\n"
                                           "\t%9:vec2=neg vec2(1.5,1.5) // why\r\n}"),
            R"(
func @f() {
  %0: vec2 = neg vec2(1.5)
})");
}

TEST(IrText, RandomBitsAndNamesRoundTrip) {
  std::mt19937_64 random(1);
  for (unsigned round = 0; round < 2000; ++round) {
    Module module;
    auto scalar = static_cast<Scalar>(1 + round % (kScalarCount - 1));
    uint64_t bits = random() >> (64 - 8 * bytesOf(scalar)) >> (round % 5 ? 0 : random() % 32);
    std::string name(random() % 4, 0);
    for (char &c : name)
      c = static_cast<char>(random());
    const Type *type = module.types.scalar(scalar);
    module.addGlobal(name, type, Space::Private)->initializer = module.scalarBits(type, bits);

    std::unique_ptr<Module> again = test::parseIr(print(module));
    ASSERT_EQ(again->globals[0]->name, name) << print(module);
    ASSERT_EQ(again->globals[0]->initializer->bits(), bits) << print(module);
  }
}

TEST(IrText, DamagedTextIsRefusedOrRoundTrips) {
  std::mt19937 random(2);
  const std::string whole = everything();
  unsigned accepted = 0;
  for (unsigned round = 0; round < 1000; ++round) {
    std::string text = whole;
    text.replace(random() % text.size(), random() % 4,
                 whole.substr(random() % whole.size(), random() % 4));
    ParseResult parsed = parse(text);
    if (!parsed.module) {
      ASSERT_GT(parsed.line, 0U) << text;
    } else if (!verify(*parsed.module)) {
      ++accepted;
      std::string printed = print(*parsed.module);
      ASSERT_EQ(print(*test::parseIr(printed)), printed);
    }
  }
  EXPECT_GT(accepted, 10U);
}

TEST(IrText, ErrorsSayWhereAndWhat) {
  const std::pair<const char *, const char *> kCases[] = {
      {"version 2", "1:9: this is version 2 of the IR text; only version 1 can be read"},
      {"shader mesh",
       "1:8: expected a stage, such as 'vertex', 'fragment' or 'compute', found 'mesh'"},
      {"private @a: flaot", "1:13: expected a type, found 'flaot'"},
      {"private @a: int\nshared @a: int", "2:8: '@a' is defined twice"},
      {"private @\"a: int", "1:10: this string is not closed"},
      {"private @a: int = 2147483648", "1:19: expected a number in its type's range, found "
                                       "'2147483648'"},
      {"const #0 = vec3(1.0, 2.0)", "1:25: too few elements for 'vec3'"},
      {"const #0 = vec2(1.0, 2)", "1:22: expected a constant of type 'float'"},
      {"const #0 = uint8_t(256)", "1:20: too many bits for 'uint8_t'"},
      {"func @f() {\n  call @g\n}", "2:8: '@g' is not defined"},
      {"func @f() {\n  %a: int = neg %a\n}", "2:17: '%a' is not defined"},
      {"func @f() {\n  jump\n}", "2:3: expected an instruction, found 'jump'"},
      {"func @f() {\n  memory_barrier[all]\n}",
       "2:18: expected one of device, group, shared, found 'all'"},
      {"func @f() {\n", "2:1: expected an instruction before the end of the text"},
  };
  for (auto [text, error] : kCases)
    EXPECT_EQ(parseError(text), error) << text;
}

TEST(IrText, NestingIsLimited) {
  auto repeat = [](const char *text) { return test::repeated(20'000, text); };
  using testing::HasSubstr;
  EXPECT_THAT(parseError("func @f() {\n" + repeat("if true {\n")), HasSubstr("blocks nest more"));
  EXPECT_THAT(parseError("private @a: int" + repeat("[1]")), HasSubstr("types nest more"));
  EXPECT_THAT(parseError("const #0 = " + repeat("int[1](")), HasSubstr("constants nest more"));
  EXPECT_THAT(parseError("private @a: " + repeat("ptr<")), HasSubstr("expected a type"));
}

} // namespace
} // namespace glslcl::ir
