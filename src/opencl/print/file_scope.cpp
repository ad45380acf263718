#include "opencl/print/file_scope.h"

#include "opencl/print/spelling.h"

#include <llvm/ADT/StringExtras.h>

#include <charconv>
#include <cmath>

namespace glslcl::opencl {

using namespace ir;

namespace {

std::string identifierFrom(llvm::StringRef hint) {
  std::string name = hint.take_front(200).str();
  std::ranges::replace_if(
      name, [](char c) { return !llvm::isAlnum(c); }, '_');
  return name;
}

// The shortest digits that read back exactly, in any locale.
template <class Real>
std::string digitsOf(Real value) {
  char buffer[32];
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), value).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string literalOf(const Constant &value) {
  std::string bits = "0x" + llvm::utohexstr(value.bits(), true);
  double real = value.asDouble();
  switch (value.type()->scalar()) {
  case Scalar::Bool:
    return value.isZero() ? "false" : "true";
  case Scalar::Float:
    return std::isfinite(real) ? digitsOf(float(real)) + "f" : "as_float(" + bits + "u)";
  case Scalar::Double:
    return std::isfinite(real) ? digitsOf(real) : "as_double(" + bits + "ul)";
  case Scalar::Int:
    return value.asInt() == INT32_MIN ? "INT_MIN" : std::to_string(value.asInt());
  case Scalar::I64:
    return value.asInt() == INT64_MIN ? "LONG_MIN" : std::to_string(value.asInt()) + "l";
  case Scalar::U64:
    return std::to_string(value.bits()) + "ul";
  case Scalar::Uint:
    return (value.bits() > 0xffffff ? bits : std::to_string(value.bits())) + "u";
  default:
    return (value.type()->scalar() == Scalar::U8 ? "(uchar)" : "(ushort)") + bits;
  }
}

} // namespace

std::string Namer::unique(llvm::StringRef hint) {
  std::string stem = identifierFrom(hint), name = stem;
  while (!taken_.try_emplace(name, 1).second)
    name = stem + "_" + std::to_string(++taken_[stem]);
  return name;
}

FileScope::FileScope(const KernelOptions &options) {
  llvm::StringRef stem = options.name;
  stem.consume_back("_main");
  prefix_ = stem.str() + "_";
  names_.unique(options.name);
}

// A vector of bools holds -1 for true, as OpenCL's comparisons give it.
std::string FileScope::basicType(Scalar scalar, unsigned count) {
  constexpr const char *kNames[] = {"bool",  "int",    "uint", "float", "double",
                                    "uchar", "ushort", "long", "ulong"};
  usesDoubles_ |= scalar == Scalar::Double;
  if (count == 1)
    return kNames[static_cast<unsigned>(scalar)];
  return basicType(scalar == Scalar::Bool ? Scalar::Int : scalar, 1) + std::to_string(count);
}

std::string FileScope::type(const Type *type) {
  if (type->isScalarOrVector())
    return basicType(type->scalar(), type->count());
  if (type->isOpaque())
    return "uint";
  if (type->is(Type::Pointer))
    return type->element()->is(Type::Void) ? "global uchar *" : this->type(type->element()) + " *";
  if (!type->isComposite())
    return "void";
  if (!aggregates_.count(type)) {
    std::string name = declareAggregate(type);
    aggregates_[type] = name;
  }
  return aggregates_[type];
}

// Arrays and matrices are wrapped in structs, so that they copy by value.
std::string FileScope::declareAggregate(const Type *type) {
  std::string members;
  if (type->is(Type::Struct))
    for (unsigned i = 0; i < type->count(); ++i)
      members += " " + this->type(type->element(i)) + " " + field(type, i) + ";";
  else
    members = " " + this->type(type->element()) + " at[" +
              std::to_string(std::max(type->count(), 1U)) + "];";
  std::string name = newName(llvm::StringRef(type->name()).rtrim(']').str());
  declarations_ += "typedef struct {" + members + " } " + name + ";\n";
  return name;
}

std::string FileScope::field(const Type *structure, unsigned index) {
  return "m" + std::to_string(index) + "_" + identifierFrom(structure->fields()[index].name);
}

std::string FileScope::accessType(const Type *type, bool aligned) {
  std::string plain = this->type(type), key = (aligned ? "any_" : "loose_") + plain;
  std::string &name = declared_[key];
  if (name.empty()) {
    name = newName(key);
    unsigned bytes = type->isScalar() ? 1 : bytesOf(type->scalar());
    std::string alignment = ", aligned(" + std::to_string(bytes) + ")";
    declarations_ += "typedef " + plain + " __attribute__((may_alias" + (aligned ? "" : alignment) +
                     ")) " + name + ";\n";
  }
  return name;
}

std::string FileScope::initializer(const Constant &value) {
  if (value.type()->isScalarOrVector() || !value.type()->isComposite())
    return constant(value);
  if (value.isZero())
    return "{0}";
  std::string list;
  for (Constant *element : value.elements())
    list += (list.empty() ? "" : ", ") + initializer(*element);
  return value.type()->is(Type::Struct) ? "{" + list + "}" : "{{" + list + "}}";
}

std::string FileScope::constant(const Constant &value) {
  const Type *of = value.type();
  std::string name = type(of);
  if (of->isScalar()) {
    std::string text = literalOf(value);
    return text[0] == '-' ? "(" + text + ")" : text;
  }
  if (!of->isComposite())
    return "0";
  if (!of->isVector())
    return "((" + name + ")" + initializer(value) + ")";
  llvm::ArrayRef<Constant *> components = value.elements();
  if (!components.empty() && llvm::count(components, components[0]) == of->count())
    components = components.take_front();
  std::string list;
  for (Constant *component : components)
    list += (list.empty() ? "" : ", ") +
            (of->isBool() ? std::to_string(-component->asInt()) : literalOf(*component));
  return "((" + name + ")(" + (list.empty() ? "0" : list) + "))";
}

std::string FileScope::helper(llvm::StringRef name, const Type *type) {
  llvm::StringRef source = helperSource(name);
  std::string key = name.str() + (source.contains("$T") ? "_" + this->type(type) : "");
  if (!declared_.count(key)) {
    std::string own = declared_[key] = newName(key);
    llvm::SmallVector<llvm::StringRef> pieces;
    std::string expanded = expand(source, type);
    llvm::StringRef(expanded).split(pieces, "$F");
    declarations_ += llvm::join(pieces, own) + "\n";
  }
  return declared_[key];
}

std::string FileScope::expand(llvm::StringRef pattern, const Type *type) {
  std::string text;
  while (!pattern.empty()) {
    if (pattern.consume_front("@")) {
      llvm::StringRef name =
          pattern.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
      pattern = pattern.drop_front(name.size());
      text += helper(name, type);
    } else if (pattern.consume_front("$T")) {
      text += this->type(type);
    } else if (pattern.consume_front("$U")) {
      text += basicType(bytesOf(type->scalar()) == 8 ? Scalar::U64 : Scalar::Uint, type->count());
    } else if (pattern.consume_front("$N")) {
      text += type->isVector() ? std::to_string(type->count()) : "";
    } else {
      size_t plain = std::min({pattern.find('$', 1), pattern.find('@'), pattern.size()});
      text += pattern.take_front(plain);
      pattern = pattern.drop_front(plain);
    }
  }
  return text;
}

} // namespace glslcl::opencl
