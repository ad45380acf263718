#include "opencl/print/file_scope.h"

#include "opencl/print/patterns.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace glslcl::opencl {

using namespace ir;

namespace {

// The shortest digits that read back exactly, in any locale.
template <class Real>
StringRef realLiteral(Texts &texts, Real value, StringRef suffix) {
  char buffer[32];
  StringRef digits(buffer, std::to_chars(buffer, std::end(buffer), value).ptr - buffer);
  return texts(digits, digits.contains('.') || digits.contains('e') ? "" : ".0", suffix);
}

// Halves are not handled here, because no one type for them works on every device.
StringRef nameInC(Scalar scalar) {
  // By kind, and then by width.
  constexpr std::string_view kNames[][4] = {{"", "", "bool"},
                                            {"char", "short", "int", "long"},
                                            {"uchar", "ushort", "uint", "ulong"},
                                            {"", "", "float", "double"}};
  return kNames[static_cast<unsigned>(kindOf(scalar))][std::countr_zero(bytesOf(scalar))];
}

StringRef literalOf(Texts &texts, const Constant &value) {
  auto inHex = [&](StringRef before, StringRef after) {
    return texts(before, "0x", llvm::utohexstr(value.bits(), true), after);
  };
  double real = value.asDouble();
  switch (value.type()->scalar()) {
  case Scalar::Bool:
    return value.isZero() ? "false" : "true";
  case Scalar::Float:
    return std::isfinite(real) ? realLiteral(texts, float(real), "f") : inHex("as_float(", "u)");
  case Scalar::Half: // the arguments of @half_literal
    return texts(std::isfinite(real) ? realLiteral(texts, float(real), "f")
                 : std::isnan(real)  ? "NAN"
                 : real < 0          ? "-INFINITY"
                                     : "INFINITY",
                 inHex(", ", ""));
  case Scalar::Double:
    return std::isfinite(real) ? realLiteral(texts, real, "") : inHex("as_double(", "ul)");
  case Scalar::Int:
    return value.asInt() == INT32_MIN ? "INT_MIN" : texts.decimal(value.asInt());
  case Scalar::I64:
    return value.asInt() == INT64_MIN ? "LONG_MIN" : texts(texts.decimal(value.asInt()), "l");
  case Scalar::U64:
    return texts(std::to_string(value.bits()), "ul");
  case Scalar::Uint:
    return value.bits() > 0xffffff ? inHex("", "u") : texts(texts.decimal(value.asInt()), "u");
  default: // a narrow integer
    return texts("(", nameInC(value.type()->scalar()), ")", texts.decimal(value.asInt()));
  }
}

} // namespace

FileScope::FileScope(const KernelOptions &options) {
  StringRef stem = options.name;
  stem.consume_back("_main");
  prefix_ = texts(stem, "_");
  names_.unique(texts, options.name, "");
}

StringRef FileScope::once(const void *subject, const Type *type,
                          llvm::function_ref<StringRef()> make) {
  PairKey key{subject, reinterpret_cast<uintptr_t>(type)};
  if (auto found = known_.find(key); found != known_.end())
    return found->second;
  StringRef text = make();
  return known_[key] = text;
}

// A vector of bools holds -1 for true, as OpenCL's comparisons give it.
StringRef FileScope::basicType(Scalar scalar, unsigned count) {
  usesDoubles_ |= scalar == Scalar::Double;
  if (count == 1)
    return nameInC(scalar);
  return texts(nameInC(scalar == Scalar::Bool ? Scalar::Int : scalar), texts.decimal(count));
}

StringRef FileScope::type(const Type *type) {
  if (type->isScalarOrVector() && type->scalar() == Scalar::Half)
    return helper("half", type);
  if (type->isScalar())
    return type->scalar() == Scalar::U64 && widesAreOffsets ? "size_t"
                                                            : basicType(type->scalar(), 1);
  return once(type, nullptr, [&] { return spellType(type); });
}

StringRef FileScope::spellType(const Type *type) {
  if (type->isVector())
    return basicType(type->scalar(), type->count());
  if (type->isOpaque())
    return "uint";
  if (type->is(Type::Pointer))
    return type->element()->is(Type::Void) ? "global uchar *"
                                           : texts(this->type(type->element()), " *");
  return type->isComposite() ? declareAggregate(type) : "void";
}

// Arrays and matrices are wrapped in structs, so that they copy by value.
StringRef FileScope::declareAggregate(const Type *type) {
  std::string members;
  if (type->is(Type::Struct))
    for (unsigned i = 0; i < type->count(); ++i)
      members += texts(" ", this->type(type->element(i)), " ", field(type, i), ";");
  else
    members = texts(" ", this->type(type->element()), " at[",
                    texts.decimal(std::max(type->count(), 1U)), "];");
  StringRef name = newName(StringRef(type->name()).rtrim(']'));
  declarations_ += texts("typedef struct {", members, " } ", name, ";\n");
  return name;
}

StringRef FileScope::field(const Type *structure, unsigned index) {
  return texts("m", texts.decimal(index), identifierFrom("_", structure->fields()[index].name));
}

StringRef FileScope::accessType(const Type *type, bool aligned) {
  StringRef plain = this->type(type), key = texts(aligned ? "any_" : "loose_", plain);
  StringRef &name = declared_[key];
  if (name.empty()) {
    name = newName(key);
    unsigned bytes = type->isScalar() ? 1 : bytesOf(type->scalar());
    StringRef alignment = aligned ? "" : texts(", aligned(", texts.decimal(bytes), ")");
    declarations_ +=
        texts("typedef ", plain, " __attribute__((may_alias", alignment, ")) ", name, ";\n");
  }
  return name;
}

StringRef FileScope::initializer(const Constant &value) {
  if (value.type()->isScalarOrVector() || !value.type()->isComposite())
    return constant(value);
  if (value.isZero())
    return "{0}";
  return once(&value, value.type(), [&] {
    llvm::SmallVector<StringRef> elements;
    for (Constant *element : value.elements())
      elements.push_back(initializer(*element));
    bool isStruct = value.type()->is(Type::Struct);
    return texts(isStruct ? "{" : "{{", texts.join(elements), isStruct ? "}" : "}}");
  });
}

StringRef FileScope::constant(const Constant &value) {
  return once(&value, nullptr, [&] { return spellConstant(value); });
}

StringRef FileScope::spellConstant(const Constant &value) {
  const Type *of = value.type();
  StringRef name = type(of);
  if (const auto offset = int64_t(value.bits());
      name == "size_t" && offset > INT32_MIN && offset <= UINT32_MAX)
    return texts("((size_t)", texts.decimal(offset), offset < 0 ? ")" : "u)");
  if (of->isScalar()) {
    StringRef text = literalOf(texts, value);
    if (of->scalar() == Scalar::Half)
      return texts(helper("half_literal", of), "(", text, ")");
    return text[0] == '-' ? texts("(", text, ")") : text;
  }
  if (!of->isComposite())
    return "0";
  if (!of->isVector())
    return texts("((", name, ")", initializer(value), ")");
  llvm::ArrayRef<Constant *> components = value.elements();
  if (!components.empty() && llvm::count(components, components[0]) == of->count())
    components = components.take_front();
  llvm::SmallVector<StringRef, 4> list;
  for (Constant *component : components)
    list.push_back(of->isBool()                   ? texts.decimal(-component->asInt())
                   : of->scalar() == Scalar::Half ? constant(*component)
                                                  : literalOf(texts, *component));
  return texts("((", name, ")(", list.empty() ? "0" : texts.join(list), "))");
}

StringRef FileScope::helper(StringRef name, const Type *type) {
  StringRef source = helperSource(name);
  StringRef key = name;
  if (source.contains("$T") || source.contains("$U"))
    key = texts(name, "_", this->type(type));
  else if (type->isVector() && (source.contains("$H") || source.contains("$N")))
    key = texts(name, texts.decimal(type->count()));
  StringRef &own = declared_[key];
  if (own.empty()) {
    own = newName(key);
    declarations_ += texts(fillIn(source, type, own), "\n");
  }
  return own;
}

StringRef FileScope::expand(StringRef pattern, const Type *type) {
  return once(pattern.data(), type, [&] { return fillIn(pattern, type, ""); });
}

StringRef FileScope::fillIn(StringRef pattern, const Type *type, StringRef ownName) {
  llvm::SmallString<128> text;
  while (!pattern.empty()) {
    if (pattern.consume_front("@")) {
      StringRef name = pattern.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
      pattern = pattern.drop_front(name.size());
      text += helper(name, type);
    } else if (pattern.consume_front("$T")) {
      text += this->type(type);
    } else if (pattern.consume_front("$U")) {
      text += basicType(unsignedOf(type->scalar()), type->count());
    } else if (pattern.consume_front("$H")) {
      text += helper("half", type);
    } else if (pattern.consume_front("$A")) {
      bool isWide = bytesOf(type->scalar()) == 8;
      if (isWide)
        helper("wide_atomics", type);
      text += isWide ? "atom_" : "atomic_";
    } else if (pattern.consume_front("$N")) {
      text += type->isVector() ? texts.decimal(type->count()) : "";
    } else if (pattern.consume_front("$F")) {
      text += ownName;
    } else {
      size_t plain = std::min({pattern.find('$', 1), pattern.find('@'), pattern.size()});
      text += pattern.take_front(plain);
      pattern = pattern.drop_front(plain);
    }
  }
  return texts(text);
}

} // namespace glslcl::opencl
