// Each rule of the verifier refuses the smallest module that breaks it.
#include "glsl/ir/limits.h"
#include "glsl/ir/text/text.h"

#include <gmock/gmock.h>

namespace glslcl::ir {
namespace {

using testing::HasSubstr;
using Refusal = std::pair<const char *, const char *>; // the text, and part of the message

std::string faultOf(const std::string &text) {
  ParseResult parsed = parse(text);
  return parsed.module ? verify(*parsed.module).value_or("valid") : "syntax: " + parsed.error;
}

// Semicolons stand for line ends.
std::string faultOfBody(std::string body) {
  std::replace(body.begin(), body.end(), ';', '\n');
  return faultOf(R"(
struct $Pair {
  a: int
  b: float
}
private @pair: $Pair
uniform @gain: float
device @raw: void
func @g(%0: int)
func @f(%image: image2D, %ms: iimage2DMS, %cube: samplerCube, %texture: texture2D) {
)" + body + "\n}");
}

TEST(Verifier, ShowsTheInstruction) {
  EXPECT_EQ(faultOf("func @f() {\n  barrier\n  %x: int = add 1, 1.0\n}"),
            R"(in function 'f': 'add' needs 'int' as its other operand, not 'float'
  func @f() {
    barrier
>   %x: int = add 1, 1.0
  }
)");
}

TEST(Verifier, ChecksTypes) {
  const Refusal kCases[] = {
      {"%0: int = add 1", "more operands"},
      {"%0: int = neg 1, 2", "fewer operands"},
      {"%0: int = neg[1] 1", "a valid attribute"},
      {"%0: bool = add true, true", "needs numbers"},
      {"%0: float = rem 1.0, 1.0", "needs integers"},
      {"%0: float = not 1.0", "integers or bools"},
      {"%0: int = sqrt 1", "floating-point"},
      {"%0: mat2 = neg mat2()", "scalars or vectors"},
      {"%0: bool = eq vec2(0.0), vec2(0.0)", "'bvec2' as its result"},
      {"%0: ivec2 = convert 1.0", "as many components"},
      {"%0: float = half_to_float 1", "'uint' as its operand"},
      {"%0: double = bitcast 1", "the result's size"},
      {"%0: int = select bvec2(true), 1, 2", "'bool' as its condition"},
      {"%0: ptr<$Pair> = select true, @pair, @pair", "not pointers"},
      {"%0: bool = any true", "a vector of bools"},
      {"%0: $Pair = construct 1, 2", "'float' as its element"},
      {"%0: float = extract[2] vec2(0.0)", "with that element"},
      {"%0: vec2 = swizzle[xz] vec2(0.0)", "components that its operand has"},
      {"%0: ptr<int> = access @pair, 2", "constant number of a field"},
      {"%0: ptr<int> = access @pair, 1", "'float' as its result's pointee"},
      {"%0: ptr<int[]> = var", "has no size"},
      {"%0: int = load 1", "a pointer"},
      {"store @pair, 1", "'Pair' as its value"},
      {"store @gain, 1.0", "read-only"},
      {"%0: int = array_length @pair", "an unsized array"},
      {"%0: vec4 = image_load %image, 0", "'ivec2' as its coordinate"},
      {"%0: ivec4 = image_load %ms, ivec2(0)", "more operands"},
      {"%0: vec4 = image_load %cube, ivec3(0)", "an image"},
      {"%0: float = image_atomic[xor] %image, ivec2(0), 1.0", "needs integers"},
      {"%0: ivec2 = image_size %texture", "more operands"},
      {"%0: vec4 = texture_sample[bias, lod] %cube, vec3(0.0), 0.0", "fewer of bias"},
      {"%0: vec4 = texture_sample[offset] %cube, vec3(0.0), ivec2(0)", "no offset on a cube"},
      {"%0: sampler3D = combine %texture, sampler()", "of the texture's kind"},
      {"%0: int = read @raw, 0, 0u, true", "as its row"},
      {"write @raw, 0u, 0u, bvec2(true), vec2(0.0)", "'bool' as its predicate"},
      {"%0: uint = global_id[3]", "an axis below 3"},
      {"call @g, 1u", "'int' as its argument"},
      {"call 1", "a function"},
      {"%0: int = neg @g", "not a function"},
      {"if 1 {;}", "'bool' as its condition"},
  };
  for (auto [body, fault] : kCases)
    EXPECT_THAT(faultOfBody(body), HasSubstr(fault)) << body;
}

TEST(Verifier, ChecksScopesAndJumps) {
  const Refusal kCases[] = {
      {"if true {;%0: int = neg 1;};%1: int = neg %0", "not in scope"},
      {"if true {;%0: int = neg 1;} else {;%1: int = neg %0;}", "not in scope"},
      {"%r: int = if true {;yield %r;} else {;yield 0;}", "not in scope"},
      {"loop {;yield true;} do {;%0: int = neg 1;} step {;%1: int = neg %0;}", "not in scope"},
      {"loop {;%0: int = neg 1;yield true;} do {;} step {;%1: int = neg %0;}", "valid"},
      {"%r: int = if true {;yield 1;}", "yield its owner's results"},
      {"loop {;} do {;}", "yield a condition"},
      {"loop %i: int = 0 {;yield true;} do {;}", "yield its parameters"},
      {"loop %i: int = 0u {;yield true;} do {;yield %i;}", "first values"},
      {"loop %i: int = 0 {;yield true;} do {;yield %i;} step {;barrier;}", "with a step"},
      {"loop %i: int = 0 {;yield true;} do {;if true {;return;};yield %i;}", "left by a jump"},
      {"loop {;yield true;} do {;} step {;continue;}", "cannot hold this jump"},
      {"switch 0 {;case 0 {;continue;};}", "encloses this jump"},
      {"switch 0 {;case 0 0 {;};}", "occurs twice"},
      {"switch 0 {;case default {;};case default {;};}", "two cases are the default"},
      {"return;barrier", "must end its block"},
      {"return 1", "the function's type"},
      {"yield", "not 'yield'"},
      {"discard", "only a fragment shader"},
      {"call @f, %image, %ms, %cube, %texture", "recursive"},
  };
  for (auto [body, fault] : kCases)
    EXPECT_THAT(faultOfBody(body), HasSubstr(fault)) << body;
}

TEST(Verifier, ChecksDeclarations) {
  const Refusal kCases[] = {
      {"shader compute local_size=0,1,1", "local size is zero"},
      {"private @a: void", "not a type of value"},
      {"private @a: int = 1u", "another type"},
      {"constant @a: int[2]", "needs a value"},
      {"device @a: int", "raw memory"},
      {"uniform_block @a: int", "a block is a struct"},
      {"struct $S {\n}\nprivate @a: $S", "needs a field"},
      {"struct $S {\na: int[]\nb: int\n}\nstorage_block @a: $S", "last field"},
      {"func @f(%0: int) -> int = sqrt", "floating-point"},
      {"func @f() = discard", "cannot be an intrinsic"},
  };
  for (auto [text, fault] : kCases)
    EXPECT_THAT(faultOf(text), HasSubstr(fault)) << text;
}

TEST(Verifier, LimitsCallDepthInEitherOrder) {
  std::string down, up;
  for (unsigned i = 0; i < 2 * kMaxCallDepth; ++i) {
    std::string link =
        "func @" + std::to_string(i + 1) + "() {\ncall @" + std::to_string(i) + "\n}\n";
    down.insert(0, link);
    up += link;
  }
  EXPECT_THAT(faultOf(down + "func @0()"), HasSubstr("calls nest more"));
  EXPECT_THAT(faultOf(up + "func @0()"), HasSubstr("calls nest more"));
}

} // namespace
} // namespace glslcl::ir
