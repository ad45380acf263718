// Chooses among the overloads of a function (section 6.1), or says why none will do.
#include "glsl/sema/sema.h"

namespace glslcl::glsl {
namespace {

// Better matches come first, but OtherConversion is neither better nor worse than IntegerToFloat or
// IntegerToDouble.
enum class Match : uint8_t { Exact, Promotion, IntegerToFloat, IntegerToDouble, OtherConversion };

Match matchOf(const BuiltinParam &param, const ir::Type *argument) {
  const bool isOut = param.direction == Direction::Out;
  const ir::Scalar from = (isOut ? param.type : argument)->scalar(),
                   to = (isOut ? argument : param.type)->scalar();
  const bool fromReal = ir::kindOf(from) == ir::NumberKind::Real;
  if (param.type == argument)
    return Match::Exact;
  if (to == (fromReal ? ir::Scalar::Double : ir::Scalar::Int))
    return Match::Promotion;
  if (to == ir::Scalar::Double)
    return Match::IntegerToDouble;
  return to == ir::Scalar::Float && !fromReal ? Match::IntegerToFloat : Match::OtherConversion;
}

bool isBetterMatch(Match a, Match b) {
  return a < b && (a < Match::IntegerToFloat || b != Match::OtherConversion);
}

// Sized types give a built-in so many overloads that the ranks often tie, as in max(half, 0.0).
// Then the one with the narrowest parameters is meant.
const Overload *narrowestOf(llvm::ArrayRef<const Overload *> viable) {
  auto widthOf = [](const Overload *overload) {
    unsigned sum = 0;
    for (const BuiltinParam &param : overload->params)
      sum += 4 * ir::bytesOf(param.type->scalar()) + unsigned(ir::kindOf(param.type->scalar()));
    return sum;
  };
  return *std::ranges::min_element(viable, {}, widthOf);
}

bool isBetterOverload(const Overload &a, const Overload &b,
                      llvm::ArrayRef<const ir::Type *> arguments) {
  bool isBetter = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Match x = matchOf(a.params[i], arguments[i]), y = matchOf(b.params[i], arguments[i]);
    if (isBetterMatch(y, x))
      return false;
    isBetter |= isBetterMatch(x, y);
  }
  return isBetter;
}

std::string callText(llvm::StringRef name, llvm::ArrayRef<const ir::Type *> arguments) {
  std::string text = name.str() + '(';
  for (size_t i = 0; i < arguments.size(); ++i)
    text += (i ? ", " : "") + arguments[i]->name();
  return text + ')';
}

} // namespace

// The user's functions come first, and win over a built-in with the same parameters. Up to GLSL
// 1.20 they hide all built-ins of their name.
Sema::Candidates Sema::candidatesFor(Name *name) {
  Candidates candidates;
  if (lookUp(name, true))
    for (const UserFunction *function : overloads_[name])
      candidates.push_back(&function->signature);
  const size_t own = candidates.size();
  if (own != 0 && !language_.atLeast(130, 100))
    return candidates;
  for (const Overload *builtin : builtins_.overloads(name->text))
    if (std::none_of(candidates.begin(), candidates.begin() + own,
                     [&](const Overload *each) { return sameParameterTypes(*each, *builtin); }))
      candidates.push_back(builtin);
  return candidates;
}

bool Sema::accepts(const BuiltinParam &param, const Type *argument) const {
  if (param.direction == Direction::InOut || param.rule == BuiltinParam::Memory)
    return argument == param.type;
  return param.direction == Direction::In ? converts(argument, param.type)
                                          : converts(param.type, argument);
}

const Overload *Sema::chooseOverload(const ast::Expr &call,
                                     llvm::ArrayRef<const Overload *> candidates,
                                     llvm::ArrayRef<Argument> arguments) {
  llvm::SmallVector<const Type *> types;
  for (const Argument &argument : arguments)
    types.push_back(argument.type);
  expand(candidates.size() * (1 + types.size()) / 64, call.range);

  Candidates viable;
  for (const Overload *candidate : candidates) {
    const auto &params = candidate->params;
    if (!std::equal(
            params.begin(), params.end(), types.begin(), types.end(),
            [&](const BuiltinParam &param, const Type *type) { return accepts(param, type); }))
      continue;
    if (std::equal(params.begin(), params.end(), types.begin(),
                   [](const BuiltinParam &param, const Type *type) { return param.type == type; }))
      return candidate;
    viable.push_back(candidate);
  }
  if (viable.size() == 1)
    return viable.front();

  using enum Extension;
  const bool hasSizedTypes = language_.has(anySizedType());
  if (!viable.empty() &&
      (hasSizedTypes ||
       language_.has(since(
           400, 0, {ARB_gpu_shader5, ARB_gpu_shader_fp64, EXT_shader_implicit_conversions})))) {
    const Overload *best = viable.front();
    for (const Overload *each : viable)
      if (isBetterOverload(*each, *best, types))
        best = each;
    if (llvm::all_of(viable, [&](const Overload *each) {
          return each == best || isBetterOverload(*best, *each, types);
        }))
      return best;
    if (hasSizedTypes && !userOverloads_.count(viable.front()))
      return narrowestOf(viable);
  }
  reportNoOverload(call, viable.empty() ? candidates : viable, types, !viable.empty());
  return nullptr;
}

void Sema::reportNoOverload(const ast::Expr &call, llvm::ArrayRef<const Overload *> candidates,
                            llvm::ArrayRef<const Type *> arguments, bool isAmbiguous) {
  constexpr size_t kMostListed = 3;
  const SourceRange range = call.left->range;
  const llvm::StringRef name = candidates.front()->name;
  if (unreported_.contains(name) && userOverloads_.count(candidates.front()))
    return;
  const std::string text = callText(name, arguments);
  if (const std::string why = builtins_.whyUnavailable(name, arguments); !why.empty()) {
    diags_.report(Diag::Unavailable, range, "'" + text + "'", why);
    return;
  }
  diags_.report(isAmbiguous ? Diag::AmbiguousCall : Diag::NoMatchingCall, range, text);

  // A wrong image or sampler is a worse miss than a wrong number, and so is a wrong shape.
  auto distance = [&](const Overload *candidate) {
    const size_t count = candidate->params.size(), common = std::min(count, arguments.size());
    size_t sum = 5 * (std::max(count, arguments.size()) - common);
    for (size_t i = 0; i < common; ++i) {
      const Type *wanted = candidate->params[i].type, *given = arguments[i];
      if (wanted != given)
        sum += wanted->isOpaque() ? 16
                                  : 1 + !accepts(candidate->params[i], given) +
                                        2 * (wanted->count() != given->count());
    }
    return sum;
  };
  Candidates nearest(candidates.begin(), candidates.end());
  llvm::stable_sort(
      nearest, [&](const Overload *a, const Overload *b) { return distance(a) < distance(b); });
  const size_t farthest = distance(nearest.front()) + 8;
  for (size_t i = 0; i < nearest.size() && i < kMostListed && distance(nearest[i]) <= farthest;
       ++i) {
    const UserFunction *user = userOverloads_.lookup(nearest[i]);
    const std::string prototype = nearest[i]->prototype();
    diags_.report(Diag::Candidate, user ? user->range : SourceRange{},
                  llvm::StringRef(prototype).drop_back());
  }
}

} // namespace glslcl::glsl
