#include "opencl/tune/linear.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"
#include "opencl/tune/ranges.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

// These limits keep the value of a form well within 64 bits.
constexpr size_t kMaxTerms = 6;
constexpr int64_t kMaxFactor = 1 << 20;

} // namespace

Linear Linear::plus(const Linear &other, int64_t factor) const {
  Linear sum = plus(other.constant * factor);
  for (const Term &term : other.terms) {
    auto *same = std::ranges::find(sum.terms, term.value, &Term::value);
    if (same == sum.terms.end())
      sum.terms.push_back({term.value, term.factor * factor});
    else
      same->factor += term.factor * factor;
  }
  llvm::erase_if(sum.terms, [](const Term &term) { return term.factor == 0; });
  return sum;
}

bool Linear::hasSameTerms(const Linear &other) const {
  return std::ranges::is_permutation(terms, other.terms);
}

Linear LinearForms::operator[](Value *value) const {
  if (std::optional<int64_t> constant = constantInt(value))
    return {{}, int32_t(*constant)};
  auto found = forms_.find(value);
  return found == forms_.end() ? Linear{{{value, 1}}} : found->second;
}

void LinearForms::add(Inst &inst) {
  if (!isWord(&inst) || inst.operandCount() == 0 || !isWord(inst.operand(0)))
    return;
  Linear a = (*this)[inst.operands().front()], b = (*this)[inst.operands().back()], form;
  if (isSignCast(inst))
    form = a;
  else if (inst.is(Op::Add) || inst.is(Op::Sub))
    form = a.plus(b, inst.is(Op::Add) ? 1 : -1);
  else if (inst.is(Op::Neg))
    form = form.plus(a, -1);
  else if ((inst.is(Op::Mul) || inst.is(Op::Shl)) && b.terms.empty())
    form = form.plus(a, inst.is(Op::Mul) ? b.constant : int64_t{1} << (b.constant & 31));
  else
    return;
  form.constant = int32_t(form.constant);
  if (form.terms.size() <= kMaxTerms &&
      llvm::all_of(form.terms, [](auto &term) { return std::abs(term.factor) <= kMaxFactor; }))
    forms_[&inst] = std::move(form);
}

bool cancelTerms(Module &module, Function &function) {
  LinearForms forms;
  bool changed = false;
  walk(*function.body, [&](Inst &inst) {
    forms.add(inst);
    if ((!inst.is(Op::Add) && !inst.is(Op::Sub)) || !isWord(&inst))
      return;
    Linear form = forms[&inst];
    auto survives = [&](const Linear::Term &term) {
      return llvm::any_of(form.terms,
                          [&](auto &own) { return own.value == term.value || own.value == &inst; });
    };
    if (llvm::all_of(forms[inst.operand(0)].terms, survives))
      return;
    Builder builder(module, inst);
    Expr sum(builder, module.zero(inst.type()));
    for (auto [value, factor] : form.terms)
      sum = sum + sum.with(value).to(inst.type()->scalar()) * factor;
    // Keep the instruction and change its operands, so that its recorded form still serves its
    // users.
    inst.setOperands(module, {sum, sum.with(inst.is(Op::Add) ? form.constant : -form.constant)});
    changed = true;
  });
  return changed;
}

} // namespace glslcl::opencl
