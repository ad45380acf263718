// The grammar of random shaders. In a pattern, `$x` stands for a random production of rule x.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace glslcl::reference {

struct Rule {
  std::vector<std::string> leaves;   // the only choices once an expression is deep enough
  std::vector<std::string> branches; // a repeated pattern is more likely
};
using Grammar = std::map<char, Rule>;

// Rules that the generator adds, since they depend on the bindings or the place:
//   $I an input's number   $D an output's name   $A an atomic update   $X a way to leave
// and marks that it expands itself:
//   $n the loop's counter  a line of `$S`: statements  `$B`: the same, and they may leave the loop
//   $Q a coordinate that is the same wherever it stands in one statement
Grammar commonGrammar();

// Statements for the top level of main. Each leaves shared memory free for the next.
extern const std::vector<std::string> kBarrierPhases;
// What may stand before a phase: a branch or loop that all or only some invocations take.
extern const std::vector<std::string> kBarrierGuards;

// Marks a line that the reducer may delete only with its whole block.
constexpr std::string_view kKeep = " // keep";

} // namespace glslcl::reference
