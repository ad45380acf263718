// A recursive-descent parser of arithmetic.
#include "effect/formats/isf_size.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <charconv>

namespace glslcl::effect {
namespace {

using Arguments = const std::vector<Expression> &;

struct SizeFunction {
  llvm::StringRef name;
  size_t arguments;
  Expression (*apply)(Arguments);
};
constexpr SizeFunction kSizeFunctions[] = {
    {"floor", 1, [](Arguments a) { return a[0].apply(Term::Floor); }},
    {"ceil", 1, [](Arguments a) { return a[0].apply(Term::Ceil); }},
    {"round", 1, [](Arguments a) { return a[0].apply(Term::Round); }},
    {"sqrt", 1, [](Arguments a) { return a[0].apply(Term::Power, 0.5); }},
    {"abs", 1, [](Arguments a) { return a[0].apply(Term::Power, 2).apply(Term::Power, 0.5); }},
    {"min", 2, [](Arguments a) { return a[0].apply(Term::Min, a[1]); }},
    {"max", 2, [](Arguments a) { return a[0].apply(Term::Max, a[1]); }},
    {"pow", 2, [](Arguments a) { return a[0].apply(Term::Power, a[1]); }},
    {"mod", 2, [](Arguments a) { return a[0].apply(Term::Modulo, a[1]); }},
    {"clamp", 3, [](Arguments a) { return a[0].apply(Term::Max, a[1]).apply(Term::Min, a[2]); }}};

struct SizeOperator {
  llvm::StringRef symbol;
  unsigned rank;
  Term::Op op;
};
constexpr SizeOperator kSizeOperators[] = {{"+", 1, Term::Add},      {"-", 1, Term::Subtract},
                                           {"*", 2, Term::Multiply}, {"/", 2, Term::Divide},
                                           {"%", 2, Term::Modulo},   {"^", 3, Term::Power}};

class SizeParser {
public:
  SizeParser(llvm::StringRef text, const Graph &graph, const FileLine &place)
      : whole_(text), rest_(text), graph_(graph), place_(place) {}

  Expression parse() {
    constexpr size_t kMaxLength = 512; // which also bounds the recursion
    if (whole_.size() > kMaxLength)
      refuseAt(place_, "a target's size is too long an expression");
    Expression result = operation(1);
    if (!rest_.trim().empty())
      fail("has " + inQuotes(rest_.trim()) + " where it should end");
    return result;
  }

private:
  [[noreturn]] void fail(const std::string &why) const {
    refuseAt(place_, "the size " + inQuotes(whole_) + ' ' + why);
  }

  bool take(llvm::StringRef symbol) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(symbol);
  }

  void expect(llvm::StringRef symbol) {
    if (!take(symbol))
      fail("lacks a " + inQuotes(symbol));
  }

  Expression operation(unsigned leastRank) {
    Expression left = operand();
    for (;;) {
      const auto *found = std::ranges::find_if(kSizeOperators, [&](const SizeOperator &known) {
        return known.rank >= leastRank && take(known.symbol);
      });
      if (found == std::end(kSizeOperators))
        return left;
      left = left.apply(found->op, operation(found->rank + 1));
    }
  }

  Expression operand() {
    if (take("-"))
      return 0 - operand();
    if (take("(")) {
      Expression inner = operation(1);
      expect(")");
      return inner;
    }
    const bool isVariable = take("$");
    double number = 0;
    if (!isVariable && !rest_.empty() && !llvm::isAlpha(rest_[0])) {
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
      rest_ = rest_.substr(end - rest_.begin());
      if (error == std::errc())
        return number;
    }
    const llvm::StringRef name =
        rest_.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    if (name.empty())
      fail("lacks a number");
    rest_ = rest_.substr(name.size());
    return isVariable ? variable(name) : call(name);
  }

  Expression variable(llvm::StringRef name) const {
    if (name == "WIDTH" || name == "HEIGHT")
      return outputSize()[name == "HEIGHT"];
    const auto found = std::ranges::find(graph_.parameters, name.str(), &Parameter::name);
    if (found == graph_.parameters.end())
      fail("uses $" + name.str() + ", which is not an input");
    return Expression::of(Term::Parameter, found - graph_.parameters.begin());
  }

  Expression call(llvm::StringRef name) {
    const auto *function = std::ranges::find(kSizeFunctions, name, &SizeFunction::name);
    if (function == std::end(kSizeFunctions))
      fail("uses the unknown function " + inQuotes(name));
    std::vector<Expression> arguments;
    while (arguments.size() < function->arguments) {
      expect(arguments.empty() ? "(" : ",");
      arguments.push_back(operation(1));
    }
    expect(")");
    return function->apply(arguments);
  }

  llvm::StringRef whole_, rest_;
  const Graph &graph_;
  const FileLine &place_;
};

} // namespace

Expression parseIsfSize(llvm::StringRef text, const Graph &graph, const FileLine &place) {
  return SizeParser(text, graph, place).parse();
}

} // namespace glslcl::effect
