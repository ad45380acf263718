// Declares a name's overloads when it is first called, and builds only the chosen one's body.
#include "glsl/builtins/family.h"

namespace glslcl::glsl {
namespace {

constexpr const Family *kFamilies[] = {
    &kImageFamily,  &kSamplingFamily, &kTexelFamily,    &kMemoryFamily,   &kMathFamily,
    &kMatrixFamily, &kBitFamily,      &kFragmentFamily, &kSubgroupFamily, &kDotFamily};

std::string intrinsicName(ir::Function::Intrinsic meaning) {
  constexpr std::string_view kAtomics[] = {"_add", "_min", "_max",      "_and",
                                           "_or",  "_xor", "_exchange", "_comp_swap"};
  constexpr std::string_view kScopes[] = {"", "_group", "_shared"};
  const ir::OpInfo &info = ir::info(meaning.op);
  std::string name = "__intrinsic_" + std::string(info.mnemonic);
  if (info.attr == ir::AttrKind::Atomic)
    name += kAtomics[meaning.attr];
  if (info.attr == ir::AttrKind::Scope)
    name += kScopes[meaning.attr];
  return name;
}

template <class Params>
bool hasTypes(const Params &params, llvm::ArrayRef<const ir::Type *> types, auto typeOf) {
  return llvm::equal(llvm::map_range(params, typeOf), types);
}

const char *qualifierOf(const BuiltinParam &param) {
  if (param.direction != Direction::In)
    return param.direction == Direction::Out ? "out " : "inout ";
  switch (param.memory & (ir::ReadOnly | ir::WriteOnly)) {
  case ir::ReadOnly:
    return "readonly ";
  case ir::WriteOnly:
    return "writeonly ";
  case ir::ReadOnly | ir::WriteOnly:
    return "readonly writeonly ";
  default:
    return "";
  }
}

} // namespace

llvm::SmallVector<ir::Scalar, 12> scalarsIn(unsigned kinds) {
  using enum ir::Scalar;
  llvm::SmallVector<ir::Scalar, 12> scalars;
  for (ir::Scalar scalar : {Float, Double, Half, Int, Uint, I8, U8, I16, U16, I64, U64, Bool})
    if (kinds & bitOf(scalar))
      scalars.push_back(scalar);
  return scalars;
}

llvm::SmallVector<ir::Scalar, 12> OverloadSet::scalars(unsigned kinds) const {
  return scalarsIn(wantsSizedTypes ? kinds : kinds & (kTexels | kDouble | kBool));
}

ir::Expr Body::intrinsic(ir::Function::Intrinsic meaning, const ir::Type *result,
                         llvm::ArrayRef<ir::Value *> operands) {
  const auto typeOf = [](const ir::Value *value) { return value->type(); };
  const auto types = llvm::to_vector<6>(llvm::map_range(operands, typeOf));
  for (ir::Function *known : module.functions)
    if (known->intrinsic && known->intrinsic->op == meaning.op &&
        known->intrinsic->attr == meaning.attr && hasTypes(known->params, types, typeOf))
      return expr(call(known, operands));

  ir::Function *callee = module.addFunction(intrinsicName(meaning), result, types);
  callee->intrinsic = meaning;
  callee->isBuiltin = true;
  return expr(call(callee, operands));
}

Overload &OverloadSet::add(const ir::Type *result, llvm::ArrayRef<BuiltinParam> params,
                           Availability gate, std::function<ir::Value *(Body &)> build) {
  return *overloads.emplace_back(new (storage.Allocate()) Overload{
      name, result, {params.begin(), params.end()}, false, false, {gate}, std::move(build)});
}

std::string Overload::prototype() const {
  std::string text = result->name() + " " + name.str() + "(";
  for (const BuiltinParam &param : params) {
    text += &param == params.begin() ? "" : ", ";
    text += qualifierOf(param) + param.type->name() + " " + param.name.str();
  }
  return text + ");";
}

llvm::ArrayRef<Overload *> Builtins::declared(llvm::StringRef name, bool withSizedTypes) {
  auto [entry, isNew] = declared_[withSizedTypes].try_emplace(name);
  if (isNew) {
    OverloadSet set{entry->first(), module_.types, language_.stage,
                    withSizedTypes, storage_,      entry->second};
    for (const Family *family : kFamilies)
      family->declare(set);
  }
  return entry->second;
}

std::optional<Availability> Builtins::closedGate(const Overload &overload) const {
  for (const Availability &gate : overload.gates)
    if (!language_.has(gate))
      return gate;
  for (const BuiltinParam &param : overload.params)
    if (const Availability gate = availabilityOf(*param.type); !language_.has(gate))
      return gate;
  // Any extension for sized types allows a sized result, because a shader may convert it without
  // naming its type, as in int(float16BitsToInt16(x)).
  const ir::Type &result = *overload.result;
  if (const Availability gate =
          ir::isSized(result.scalar()) ? anySizedType() : availabilityOf(result);
      !language_.has(gate))
    return gate;
  return std::nullopt;
}

llvm::ArrayRef<const Overload *> Builtins::overloads(llvm::StringRef name) {
  if (std::exchange(enabled_, language_.enabled) != language_.enabled)
    available_.clear();
  auto [entry, isNew] = available_.try_emplace(name);
  if (isNew)
    llvm::copy_if(declared(name, language_.has(anySizedType())), std::back_inserter(entry->second),
                  [&](const Overload *overload) { return !closedGate(*overload); });
  return entry->second;
}

ir::Value *Builtins::expand(const Overload &overload, ir::Block &block,
                            llvm::ArrayRef<ir::Value *> arguments) {
  Body body(module_, block, arguments, overload.result);
  return overload.build(body);
}

ir::Function *Builtins::define(const Overload &overload) {
  if (overload.function)
    return overload.function;
  llvm::SmallVector<const ir::Type *, 6> types;
  for (const BuiltinParam &param : overload.params)
    types.push_back(param.direction == Direction::In ? param.type
                                                     : module_.types.pointer(param.type));
  ir::Function *function = module_.addFunction(overload.name, overload.result, types);
  for (auto [param, declared] : llvm::zip(function->params, overload.params))
    param->name = declared.name;
  function->isBuiltin = true;
  function->body = module_.newBlock();

  ir::Value *result = expand(overload, *function->body,
                             ir::Values(function->params.begin(), function->params.end()));
  if (!overload.result->is(ir::Type::Void))
    ir::Builder(module_, *function->body).jump(ir::Op::Return, result);
  return overload.function = function;
}

std::string Builtins::whyUnavailable(llvm::StringRef name) {
  llvm::ArrayRef<Overload *> all = declared(name, true);
  if (all.empty())
    return whyVariableUnavailable(language_, name);
  if (!overloads(name).empty())
    return "";
  // The first overload may be for a type that this language never has, such as image1D in ES.
  std::string first;
  for (const Overload *overload : all) {
    std::string why = language_.whyNot(closedGate(*overload).value_or(Availability{}));
    if (!why.starts_with("is not"))
      return why;
    if (first.empty())
      first = std::move(why);
  }
  return first;
}

std::string Builtins::whyUnavailable(llvm::StringRef name,
                                     llvm::ArrayRef<const ir::Type *> arguments) {
  for (const Overload *overload : declared(name, true))
    if (hasTypes(overload->params, arguments, [](const BuiltinParam &param) { return param.type; }))
      if (std::optional<Availability> gate = closedGate(*overload))
        return language_.whyNot(*gate);
  return "";
}

std::vector<llvm::StringRef> Builtins::functionNames() {
  std::vector<std::string> all;
  for (const Family *family : kFamilies)
    family->listNames(all);
  llvm::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());

  std::vector<llvm::StringRef> names;
  for (const std::string &name : all)
    if (auto available = overloads(name); !available.empty())
      names.push_back(available.front()->name);
  return names;
}

std::vector<std::string> Builtins::prototypes() {
  std::vector<std::string> lines;
  for (llvm::StringRef name : functionNames())
    for (const Overload *overload : overloads(name))
      lines.push_back(overload->prototype());
  return lines;
}

} // namespace glslcl::glsl
