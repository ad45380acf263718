#include "runtime/pocl_header.h"

#include "runtime/errors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace glslcl::runtime {
namespace {

using llvm::StringRef;

// These need no scan, since a kernel's macros may also stand for them.
constexpr const char *kAlwaysDeclared = R"(#define GLSLCL_PURE __attribute__((overloadable, const))
size_t GLSLCL_PURE get_global_id(uint), GLSLCL_PURE get_group_id(uint);
size_t GLSLCL_PURE get_local_id(uint);
uint GLSLCL_PURE get_work_dim(void);
#define GLSLCL_MATH(T) \
  T GLSLCL_PURE fabs(T), GLSLCL_PURE sqrt(T), GLSLCL_PURE floor(T), GLSLCL_PURE ceil(T); \
  T GLSLCL_PURE trunc(T), GLSLCL_PURE rint(T), GLSLCL_PURE fma(T, T, T);
GLSLCL_MATH(float) GLSLCL_MATH(float2) GLSLCL_MATH(float3)
GLSLCL_MATH(float4) GLSLCL_MATH(float8) GLSLCL_MATH(float16)
)";

// Besides those: keywords, attributes, macros of the base header, and the kernel's own names.
constexpr const char *kNeedsNothing =
    "^(get_(global_id|group_id|local_id|work_dim)|fabs|sqrt|floor|ceil|trunc|rint|fma|"
    "if|for|while|return|sizeof|defined|aligned|ext_vector_type|reqd_work_group_size|T|"
    "(as|_|glslcl|GLSLCL)_.*)$";

// Each word that a parenthesis follows.
std::set<StringRef> callsIn(StringRef source) {
  const auto isInWord = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  std::set<StringRef> calls;
  for (size_t at = 0; (at = source.find('(', at)) != StringRef::npos; ++at) {
    size_t start = at;
    while (start > 0 && isInWord(source[start - 1]))
      --start;
    if (start < at)
      calls.insert(source.slice(start, at));
  }
  return calls;
}

std::optional<std::string> declarationOf(StringRef name) {
  const llvm::Regex needsNothing(kNeedsNothing), conversion("^convert_([a-z]+([0-9]*))"),
      halves("^v(load|store)_half([0-9]*)");
  llvm::SmallVector<StringRef, 3> parts;
  std::string text;
  if (conversion.match(name, &parts)) {
    for (const char *from :
         {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"})
      text += concat(parts[1], " GLSLCL_PURE ", name, "(", from, parts[2], ");\n");
  } else if (halves.match(name, &parts)) {
    const std::string floats = concat("float", parts[2]),
                      callee = concat(" __attribute__((overloadable)) ", name);
    text = parts[1] == "load" ? concat(floats, callee, "(size_t, const half *);\n")
                              : concat("void", callee, "(", floats, ", size_t, half *);\n");
  } else if (!needsNothing.match(name)) {
    return std::nullopt;
  }
  return text;
}

} // namespace

std::optional<std::string> declarationsFor(StringRef source) {
  // A double would pick a float's function, and the header enables extensions.
  if (source.contains("#pragma OPENCL EXTENSION") || source.contains("double"))
    return std::nullopt;
  std::string text = kAlwaysDeclared;
  for (const StringRef name : callsIn(source)) {
    const std::optional<std::string> declaration = declarationOf(name);
    if (!declaration)
      return std::nullopt;
    text += *declaration;
  }
  return text + "#line 1\n";
}

} // namespace glslcl::runtime
