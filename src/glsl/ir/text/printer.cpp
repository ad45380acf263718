// Prints a module as text. Labels are numbered in the order of the text, never by address, so the
// output is reproducible.
#include "glsl/ir/text/printer.h"

#include "glsl/ir/limits.h"
#include "glsl/ir/text/text.h"
#include "glsl/ir/text/vocabulary.h"

#include <llvm/ADT/StringMap.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <unordered_map>

namespace glslcl::ir {
namespace {

// Indentation stops here, or the text would grow with the square of the nesting depth.
constexpr unsigned kMaxIndent = 32;
// A larger aggregate is spelt once, under a number, however often it is used.
constexpr uint64_t kMaxInlineLeaves = 16;

std::string quoteIfNeeded(llvm::StringRef name) {
  if (!name.empty() && !llvm::isDigit(name[0]) && llvm::all_of(name, vocabulary::isWordCharacter))
    return name.str();
  std::string text = "\"";
  for (char c : name) {
    if (llvm::isPrint(c) && c != '"' && c != '\\')
      text += c;
    else
      text += "\\" + llvm::toHex(llvm::StringRef(&c, 1));
  }
  return text + '"';
}

// Gives a distinct label to each thing that has the same prefix character: x, x.1, x.2, or a number
// if it has no name.
class Labels {
public:
  explicit Labels(char sigil) : sigil_(sigil) {}

  bool has(const void *thing) const { return labels_.count(thing); }
  std::string of(const void *thing, llvm::StringRef name) {
    std::string &label = labels_[thing];
    if (label.empty()) {
      unsigned earlier = uses_[name]++;
      label = sigil_ + (name.empty() ? std::to_string(earlier) : quoteIfNeeded(name));
      if (earlier && !name.empty())
        label += '.' + std::to_string(earlier);
    }
    return label;
  }

private:
  char sigil_;
  std::unordered_map<const void *, std::string> labels_;
  llvm::StringMap<unsigned> uses_;
};

// Prints the shortest decimal that reads back exactly. If libraries would differ in reading that
// decimal, prints the bits instead.
template <typename Real, typename Bits>
std::string realText(Bits bits, const char *type, const char *suffix) {
  Real value = std::bit_cast<Real>(bits);
  if (value != 0 && !std::isnormal(value))
    return std::string(type) + "(0x" + llvm::utohexstr(bits, true) + ')';
  char buffer[32];
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), value).ptr);
  return text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") + suffix;
}

std::string scalarText(const Constant &constant) {
  switch (constant.type()->scalar()) {
  case Scalar::Bool:
    return constant.bits() ? "true" : "false";
  case Scalar::Int:
    return std::to_string(constant.asInt());
  case Scalar::Uint:
    return std::to_string(constant.bits()) + 'u';
  case Scalar::Float:
    return realText<float>(static_cast<uint32_t>(constant.bits()), "float", "");
  case Scalar::Double:
    return realText<double>(constant.bits(), "double", "lf");
  case Scalar::Half:
    return "float16_t(0x" + llvm::utohexstr(constant.bits(), true) + ')';
  case Scalar::I8:
  case Scalar::I16:
  case Scalar::I64:
    return constant.type()->name() + '(' + std::to_string(constant.asInt()) + ')';
  default:
    return constant.type()->name() + '(' + std::to_string(constant.bits()) + ')';
  }
}

std::string flagsText(vocabulary::Words words, uint64_t bits, llvm::StringRef separator) {
  llvm::SmallVector<llvm::StringRef> present;
  for (unsigned bit = 0; bit < words.size(); ++bit)
    if (bits >> bit & 1)
      present.push_back(words[bit]);
  return llvm::join(present, separator);
}

std::string swizzleText(uint64_t attr, unsigned count) {
  if (count > 16 || (count < 16 && attr >> 4 * count))
    return std::to_string(attr);
  bool narrow = (attr & 0xcccccccccccccccc) == 0;
  std::string text = narrow ? "" : "s";
  for (unsigned i = 0; i < count; ++i, attr >>= 4)
    text += narrow ? vocabulary::kComponents[attr & 3] : llvm::hexdigit(attr & 15, true);
  return text;
}

std::string operationText(Op op, uint64_t attr, const Type *type) {
  AttrKind kind = info(op).attr;
  vocabulary::AttributeWords named = vocabulary::wordsFor(op);
  std::string text;
  if (kind == AttrKind::Swizzle)
    text = swizzleText(attr, type->count());
  else if (kind == AttrKind::Index || !named.covers(attr))
    text = std::to_string(attr);
  else
    text = named.areFlags ? flagsText(named.words, attr, ", ") : named.words[attr].str();
  return std::string(info(op).mnemonic) + (text.empty() ? "" : '[' + text + ']');
}

std::string spaced(llvm::StringRef words) { return words.empty() ? "" : ' ' + words.str(); }

template <typename Owner, size_t N>
std::string propertiesText(const Owner &owner,
                           const vocabulary::Property<Owner, bool> (&flags)[N]) {
  std::string text;
  for (const auto &flag : flags)
    if (owner.*flag.member)
      text += spaced(flag.word);
  return text;
}

std::string decorationsText(const Decorations &decorations) {
  std::string text;
  for (const auto &[word, member] : vocabulary::kNumberedDecorations)
    if (decorations.*member != -1)
      text += spaced(word) + '=' + std::to_string(decorations.*member);
  if (decorations.patch)
    text += " patch";
  if (decorations.format)
    text += spaced(decorations.format->name);
  return text + spaced(flagsText(vocabulary::kMemoryQualifiers, decorations.memory, " ")) +
         spaced(vocabulary::kInterpolations[static_cast<unsigned>(decorations.interpolation)]) +
         spaced(vocabulary::kMatrixOrders[static_cast<unsigned>(decorations.order)]);
}

std::string headerText(const ShaderInfo &shader) {
  std::string text = "version " + std::to_string(kTextVersion) + "\nshader" +
                     spaced(vocabulary::kStages[static_cast<unsigned>(shader.stage)]);
  if (shader.localSize != ShaderInfo().localSize)
    for (unsigned axis = 0; axis < 3; ++axis)
      text += (axis ? "," : " local_size=") + std::to_string(shader.localSize[axis]);
  for (const auto &[word, member, values] : vocabulary::kPrimitiveProperties)
    if (const int value = shader.primitives.*member; value >= 0)
      text += spaced(word) + '=' + (values.empty() ? std::to_string(value) : values[value].str());
  return text + propertiesText(shader, vocabulary::kShaderFlags) + '\n';
}

// Asking for a label may assign one, and C++ leaves the order of operands unspecified. So no
// expression here asks for two labels.
class TextPrinter {
public:
  explicit TextPrinter(const Module &module) : module_(module) {
    for (const Global *global : module.globals)
      symbols_.of(global, global->name);
    for (const Function *function : module.functions)
      symbols_.of(function, function->name);
  }

  std::string printModule() {
    if (!module_.globals.empty())
      out_ += '\n';
    for (const Global *global : module_.globals)
      printGlobal(*global);
    for (const Function *function : module_.functions) {
      out_ += '\n';
      printFunction(*function);
    }
    return headerText(module_.shader) + definitions_ + out_;
  }

  std::string excerpt(const Function &function, const Inst *faulty) {
    constexpr unsigned kLinesBefore = 30, kLinesAfter = 8;
    faulty_ = faulty;
    printFunction(function);
    llvm::SmallVector<llvm::StringRef> lines;
    llvm::StringRef(out_).split(lines, '\n', -1, false);
    size_t marked = std::count(out_.data(), out_.data() + faultyOffset_, '\n');
    size_t first = marked > kLinesBefore ? marked - kLinesBefore : 0;
    std::string text;
    for (size_t i = first; i < lines.size() && i <= marked + kLinesAfter; ++i)
      text += (i == marked ? "> " : "  ") + lines[i].take_front(200).str() + '\n';
    return text;
  }

private:
  template <typename Range, typename Spell>
  static std::string listText(const Range &range, Spell spell) {
    std::string text;
    for (auto *item : range)
      text += (text.empty() ? "" : ", ") + spell(item);
    return text;
  }

  std::string typeText(const Type *type) {
    std::string extents;
    for (; type->is(Type::Array); type = type->element())
      extents += '[' + (type->count() ? std::to_string(type->count()) : "") + ']';
    if (type->is(Type::Pointer))
      return "ptr<" + typeText(type->element()) + '>' + extents;
    if (!type->is(Type::Struct))
      return type->name() + extents;
    if (!structs_.has(type)) {
      std::string fields;
      for (const Field &field : type->fields())
        fields += "  " + quoteIfNeeded(field.name) + ": " + typeText(field.type) +
                  decorationsText(field.decorations) + '\n';
      definitions_ += "\nstruct " + structs_.of(type, type->name()) + " {\n" + fields + "}\n";
    }
    return structs_.of(type, type->name()) + extents;
  }

  std::string literalText(const Constant &constant) {
    const Type *type = constant.type();
    if (type->isScalar())
      return scalarText(constant);
    std::string text = typeText(type) + '(';
    llvm::ArrayRef<Constant *> elements = constant.elements();
    if (type->isVector() && constant.isZero())
      return text + scalarText(Constant(type->element(), 0, {})) + ')';
    if (type->isVector() && llvm::count(elements, elements[0]) == type->count())
      elements = elements.take_front();
    if (constant.bits())
      text += std::to_string(constant.bits());
    return text + listText(elements, [&](Constant *part) { return constantText(*part); }) + ')';
  }

  std::string constantText(const Constant &constant) {
    if (constant.isZero() || constant.type()->leafCount() <= kMaxInlineLeaves)
      return literalText(constant);
    if (!constants_.has(&constant)) {
      std::string literal = literalText(constant);
      definitions_ += "\nconst " + constants_.of(&constant, {}) + " = " + literal + '\n';
    }
    return constants_.of(&constant, {});
  }

  std::string valueText(const Value *value) {
    if (auto *constant = dyn_cast<Constant>(value))
      return constantText(*constant);
    return (isa<Global, Function>(value) ? symbols_ : locals_).of(value, value->name);
  }

  std::string declarationText(const Value *value) {
    return locals_.of(value, value->name) + ": " + typeText(value->type());
  }

  std::string declarationsText(llvm::ArrayRef<Param *> params) {
    return listText(params, [&](Param *param) { return declarationText(param); });
  }

  void printGlobal(const Global &global) {
    out_ += vocabulary::kSpaces[static_cast<unsigned>(global.space)];
    out_ += ' ' + valueText(&global) + ": ";
    out_ += typeText(global.valueType()) + propertiesText(global, vocabulary::kGlobalFlags);
    if (global.packing != Packing::Std430)
      out_ += global.packing == Packing::Std140 ? " std140" : " scalar";
    if (global.aliasClass)
      out_ += " alias=" + std::to_string(global.aliasClass);
    out_ += decorationsText(global.decorations);
    if (global.initializer)
      out_ += " = " + literalText(*global.initializer);
    out_ += '\n';
  }

  void printFunction(const Function &function) {
    locals_ = Labels('%');
    out_ += "func " + valueText(&function);
    out_ += '(' + declarationsText(function.params) + ')';
    if (!function.type()->is(Type::Void))
      out_ += " -> " + typeText(function.type());
    out_ += propertiesText(function, vocabulary::kFunctionFlags);
    if (const auto &intrinsic = function.intrinsic)
      out_ += " = " + operationText(intrinsic->op, intrinsic->attr, function.type());
    if (function.body)
      printBlock(*function.body);
    out_ += '\n';
  }

  void indent() { out_.append(2 * std::min(depth_, kMaxIndent), ' '); }

  void printBraces(llvm::function_ref<void()> printContents) {
    out_ += " {\n";
    ++depth_;
    printContents();
    --depth_;
    indent();
    out_ += '}';
  }

  void printBlock(Block &block) {
    printBraces([&] {
      for (Inst &inst : block)
        printInst(inst);
    });
  }

  void printInst(const Inst &inst) {
    checkOutputSize(out_.size());
    if (&inst == faulty_)
      faultyOffset_ = out_.size();
    indent();
    if (inst.nest && !inst.nest->results.empty())
      out_ += declarationsText(inst.nest->results) + " = ";
    else if (!inst.type()->is(Type::Void))
      out_ += declarationText(&inst) + " = ";
    out_ += operationText(inst.op, inst.attr, inst.type());
    for (unsigned i = 0; i < inst.operandCount(); ++i) {
      out_ += i ? ", " : " ";
      if (inst.nest && i < inst.nest->params.size())
        out_ += declarationText(inst.nest->params[i]) + " = ";
      out_ += valueText(inst.operand(i));
    }
    if (inst.is(Op::Switch))
      printBraces([&] { printCases(inst); });
    else if (inst.nest)
      printParts(inst);
    out_ += '\n';
  }

  void printParts(const Inst &inst) {
    for (unsigned i = 0; i < inst.blocks().size(); ++i) {
      bool isOptional = i >= (inst.is(Op::If) ? kElse : kStep);
      if (isOptional && inst.block(i).empty())
        continue;
      out_ += i == 0 ? "" : inst.is(Op::If) ? " else" : i == kBody ? " do" : " step";
      printBlock(inst.block(i));
    }
  }

  void printCases(const Inst &inst) {
    bool isSigned = inst.operandCount() && inst.operand(0)->type()->isSigned();
    for (Block *block : inst.blocks()) {
      indent();
      out_ += "case";
      for (uint32_t label : block->labels)
        out_ += ' ' + std::to_string(isSigned ? int64_t{static_cast<int32_t>(label)} : label);
      out_ += block->isDefault ? " default" : "";
      printBlock(*block);
      out_ += '\n';
    }
  }

  const Module &module_;
  Labels symbols_{'@'}, structs_{'$'}, constants_{'#'}, locals_{'%'};
  std::string definitions_; // of structs and large constants, each before its first use
  std::string out_;
  unsigned depth_ = 0;
  const Inst *faulty_ = nullptr;
  size_t faultyOffset_ = 0;
};

} // namespace

std::string print(const Module &module) { return TextPrinter(module).printModule(); }

std::string printExcerpt(const Module &module, const Function &function, const Inst *faulty) {
  return TextPrinter(module).excerpt(function, faulty);
}

} // namespace glslcl::ir
