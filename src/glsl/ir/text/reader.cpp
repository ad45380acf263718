// Splits IR text into tokens, and reads its types and constants.
#include "glsl/ir/text/reader.h"

#include <bit>
#include <charconv>

namespace glslcl::ir {
namespace {

// A token is an optional prefix character or minus sign, then any run of word characters, dots and
// strings. Any other character is a token by itself, except in the arrow.
size_t tokenLength(llvm::StringRef text) {
  if (text.empty())
    return 0;
  if (std::string_view(text).starts_with("->"))
    return 2;
  size_t end = llvm::StringRef("%@$#-").contains(text[0]);
  bool isNumber = text[0] == '-' || llvm::isDigit(text[0]);
  while (end < text.size()) {
    char c = text[end];
    bool isExponentSign = isNumber && (c == '-' || c == '+') && text[end - 1] == 'e';
    if (c == '"') {
      size_t close = text.find_first_of("\"\n", end + 1);
      if (close == llvm::StringRef::npos || text[close] != '"')
        throw TextError("this string is not closed", text.data() + end);
      end = close;
    } else if (!vocabulary::isWordCharacter(c) && c != '.' && !isExponentSign) {
      break;
    }
    ++end;
  }
  return std::max<size_t>(end, 1);
}

// `text` starts with a closed string, in which \XX is a byte in hexadecimal.
std::string unquote(llvm::StringRef text) {
  text = text.drop_front().split('"').first;
  std::string name;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = text[i];
    if (byte == '\\') {
      if (i + 2 >= text.size() || text.substr(i + 1, 2).getAsInteger(16, byte))
        throw TextError("expected two hexadecimal digits after '\\'", text.data() + i);
      i += 2;
    }
    name += static_cast<char>(byte);
  }
  return name;
}

template <typename Number>
bool readsAs(llvm::StringRef text, Number &value) {
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end();
}

} // namespace

TextReader::TextReader(llvm::StringRef text, Module &module) : module_(module), rest_(text) {
  rest_.consume_front("\xEF\xBB\xBF");
  take();
}

llvm::StringRef TextReader::take() {
  rest_ = rest_.drop_while([](char c) { return c == ' ' || c == '\t' || c == '\r'; });
  if (std::string_view(rest_).starts_with("//"))
    rest_ = rest_.substr(rest_.find('\n'));
  llvm::StringRef taken = std::exchange(token_, rest_.take_front(tokenLength(rest_)));
  rest_ = rest_.drop_front(token_.size());
  return taken;
}

bool TextReader::accept(llvm::StringRef token) {
  if (token.empty() || token_ != token)
    return false;
  take();
  return true;
}

std::optional<unsigned> TextReader::acceptOneOf(vocabulary::Words words) {
  for (unsigned i = 0; i < words.size(); ++i)
    if (accept(words[i]))
      return i;
  return std::nullopt;
}

void TextReader::expect(llvm::StringRef token) {
  if (!accept(token))
    expected("'" + token + "'");
}

void TextReader::endLine() {
  if (!token_.empty() && token_ != "\n")
    expected("the end of the line");
  while (token_ == "\n")
    take();
}

void TextReader::expected(const llvm::Twine &what) const {
  if (token_.empty() || token_ == "\n")
    fail(token_,
         "expected " + what + " before the end of the " + (token_.empty() ? "text" : "line"));
  if (!llvm::all_of(token_, llvm::isPrint))
    fail(token_, "expected " + what + ", found bytes that are not ASCII text");
  fail(token_, "expected " + what + ", found '" + token_.take_front(60) + "'");
}

void TextReader::fail(llvm::StringRef token, const llvm::Twine &message) {
  throw TextError(message.str(), token.data());
}

llvm::StringRef TextReader::takeLabel(char sigil) {
  if (!atLabel(sigil))
    expected("a name that starts with '" + llvm::Twine(sigil) + "'");
  return take();
}

std::string TextReader::nameOfLabel(llvm::StringRef label) {
  label = label.drop_front();
  if (label[0] == '"')
    return unquote(label);
  return llvm::isDigit(label[0]) ? "" : label.split('.').first.str();
}

std::string TextReader::readName() {
  if (std::string_view(token_).starts_with("\""))
    return unquote(take());
  if (token_.empty() || !llvm::all_of(token_, vocabulary::isWordCharacter))
    expected("a name");
  return take().str();
}

const Type *TextReader::nested(const Type *outer, const Type *inner) {
  unsigned depth = std::max(typeDepths_.lookup(outer), typeDepths_.lookup(inner) + 1);
  if (depth > kMaxTypeDepth)
    fail(token_, "types nest more than " + llvm::Twine(kMaxTypeDepth) + " deep");
  typeDepths_[outer] = depth;
  return outer;
}

const Type *TextReader::readType(unsigned depth) {
  const Type *type = nullptr;
  if (atLabel('$')) {
    type = lookUp(structs_, take());
  } else if (depth == 0 && accept("ptr")) {
    expect("<");
    type = readType(depth + 1);
    type = nested(module_.types.pointer(type), type);
    expect(">");
  } else {
    type = module_.types.named(token_);
    if (!type)
      expected("a type");
    take();
  }
  llvm::SmallVector<unsigned> counts;
  while (accept("[")) {
    counts.push_back(token_ == "]" ? 0 : readInteger<unsigned>());
    expect("]");
  }
  for (unsigned count : llvm::reverse(counts))
    type = nested(module_.types.array(type, count), type);
  return type;
}

Constant *TextReader::readNumber() {
  llvm::StringRef text = token_;
  Constant *number = nullptr;
  if (text.consume_back("u")) {
    if (uint32_t value = 0; readsAs(text, value))
      number = module_.u32(value);
  } else if (text.consume_back("lf")) {
    if (double value = 0; readsAs(text, value))
      number = module_.real(module_.types.scalar(Scalar::Double), value);
  } else if (text.find_first_of(".e") != llvm::StringRef::npos) {
    if (float value = 0; readsAs(text, value))
      number = module_.f32(value);
  } else if (int32_t value = 0; readsAs(text, value)) {
    number = module_.i32(value);
  }
  if (!number)
    expected("a number in its type's range");
  take();
  return number;
}

Constant *TextReader::readElements(const Type *type, unsigned depth) {
  std::vector<Constant *> elements;
  do {
    llvm::StringRef start = token_;
    if (elements.size() == type->count())
      fail(start, "too many elements for '" + type->name() + "'");
    const Type *wanted = type->element(elements.size());
    elements.push_back(readConstant(depth + 1));
    if (elements.back()->type() != wanted)
      fail(start, "expected a constant of type '" + wanted->name() + "'");
  } while (accept(","));
  if (type->isVector() && elements.size() == 1)
    elements.resize(type->count(), elements[0]);
  if (elements.size() != type->count())
    fail(token_, "too few elements for '" + type->name() + "'");
  return module_.composite(type, elements);
}

Constant *TextReader::readConstant(unsigned depth) {
  if (depth > kMaxTypeDepth)
    fail(token_, "constants nest more than " + llvm::Twine(kMaxTypeDepth) + " deep");
  if (token_ == "true" || token_ == "false")
    return module_.boolean(take() == "true");
  if (atLabel('#'))
    return lookUp(constants_, take());
  if (atLabel('-') || (!token_.empty() && llvm::isDigit(token_[0])))
    return readNumber();
  if (!atLabel('$') && token_ != "ptr" && !module_.types.named(token_))
    expected("a value");

  const Type *type = readType();
  expect("(");
  llvm::StringRef start = token_;
  Constant *constant = nullptr;
  if (token_ == ")") {
    constant = module_.zero(type);
  } else if (type->isComposite()) {
    constant = readElements(type, depth);
  } else if (type->isSigned() && isSized(type->scalar())) {
    auto number = readInteger<int64_t>();
    constant = module_.integer(type, number);
    if (constant->asInt() != number)
      fail(start, "too many bits for '" + type->name() + "'");
  } else {
    auto bits = readInteger<uint64_t>();
    unsigned width = type->isBool() ? 1 : type->isScalar() ? 8 * bytesOf(type->scalar()) : 32;
    if (width < 64 && bits >> width)
      fail(start, "too many bits for '" + type->name() + "'");
    if (type->isFloating() && !std::string_view(start).starts_with("0x"))
      fail(start, "expected the bits of a '" + type->name() + "' in hexadecimal");
    constant = module_.scalarBits(type, bits);
  }
  expect(")");
  return constant;
}

bool TextReader::acceptDecoration(Decorations &decorations) {
  for (const auto &[word, member] : vocabulary::kNumberedDecorations)
    if (accept(word)) {
      expect("=");
      decorations.*member = readInteger<int>();
      return true;
    }
  if (const Format *format = findFormat(token_)) {
    take();
    decorations.format = format;
  } else if (accept("patch")) {
    decorations.patch = true;
  } else if (auto bit = acceptOneOf(vocabulary::kMemoryQualifiers)) {
    decorations.memory |= 1U << *bit;
  } else if (auto interpolation = acceptOneOf(vocabulary::kInterpolations)) {
    decorations.interpolation = static_cast<Interpolation>(*interpolation);
  } else if (auto order = acceptOneOf(vocabulary::kMatrixOrders)) {
    decorations.order = static_cast<MatrixOrder>(*order);
  } else {
    return false;
  }
  return true;
}

void TextReader::readStructDefinition() {
  llvm::StringRef label = takeLabel('$');
  expect("{");
  std::vector<Field> fields;
  for (endLine(); !accept("}"); endLine()) {
    Field &field = fields.emplace_back();
    field.name = readName();
    expect(":");
    field.type = readType();
    while (acceptDecoration(field.decorations))
      ;
  }
  const Type *type = module_.types.structure(nameOfLabel(label), std::move(fields));
  for (const Field &field : type->fields())
    nested(type, field.type);
  define(structs_, label, type);
}

void TextReader::readConstantDefinition() {
  llvm::StringRef label = takeLabel('#');
  expect("=");
  define(constants_, label, readConstant());
}

} // namespace glslcl::ir
