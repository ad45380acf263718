#include "opencl/print/parameter_struct.h"

#include "opencl/interface/fields.h"

#include <cstring>

namespace glslcl::opencl {
namespace {

StringRef nameOfWord(ir::Scalar scalar) {
  return scalar == ir::Scalar::Float ? "float" : scalar == ir::Scalar::Int ? "int" : "uint";
}

} // namespace

ParameterStruct::ParameterStruct(FileScope &file, const Kernel &kernel, bool keepsLayout)
    : file_(file), texts_(file.texts), kernel_(kernel), keepsLayout_(keepsLayout),
      isRead_(kernel.interface.parameters.size() / 4) {
  for (ByteRange range : kernel.bytesRead)
    for (size_t word = range.begin / 4; word < std::min<size_t>(range.end / 4, isRead_.size());
         ++word)
      isRead_[word] = true;
  for (const BlockPart &part : partsOfBlock(kernel.interface)) {
    if (!isRead(part.offset, part.bytes))
      continue;
    const std::string name = asIdentifier(part.name);
    if (part.uniform)
      add(texts_("u_", name), part.offset, part.uniform->scalar, part.bytes);
    else
      for (const DescriptorField &field : part.descriptor->fields)
        add(texts_(name, "_", field.name), part.offset + field.offset, field.scalar,
            field.count * ir::bytesOf(field.scalar));
  }
  addWordsUpTo(kernel.interface.parameters.size());
}

bool ParameterStruct::isRead(uint32_t offset, uint32_t bytes) const {
  return std::any_of(isRead_.begin() + offset / 4, isRead_.begin() + (offset + bytes + 3) / 4,
                     std::identity());
}

// Every member is made of words, since that is how the kernel reads them.
void ParameterStruct::add(StringRef name, uint32_t offset, ir::Scalar scalar, uint32_t bytes) {
  if (!isRead(offset, bytes) || ir::bytesOf(scalar) < 4)
    return;
  addWordsUpTo(offset);
  const bool isOwnType = scalar == ir::Scalar::Float || scalar == ir::Scalar::Int;
  declare(name, isOwnType ? scalar : ir::Scalar::Uint, bytes / 4, false);
}

void ParameterStruct::addWordsUpTo(uint32_t end) {
  const bool isPadding = !isRead(end_, end - end_);
  if (end > end_ && (keepsLayout_ || !isPadding))
    declare(isPadding ? "unused" : "words", ir::Scalar::Uint, (end - end_) / 4, isPadding);
  end_ = end;
}

void ParameterStruct::declare(StringRef hint, ir::Scalar scalar, uint32_t words, bool isPadding) {
  StringRef name = namer_.unique(texts_, "", hint);
  auto indexed = [&](uint32_t index) {
    return words == 1 ? name : texts_(name, "[", texts_.decimal(index), "]");
  };
  members_.add(nameOfWord(scalar), " ", indexed(words), ";");
  for (uint32_t i = 0; i < words && !isPadding; ++i)
    words_[end_ + 4 * i] = {indexed(i), scalar};
  end_ += 4 * words;
}

StringRef ParameterStruct::read(StringRef block, uint32_t offset, const ir::Type *type) const {
  const Word &word = words_.at(offset);
  StringRef text = texts_(block, ".", word.member);
  return type->scalar() == word.scalar ? text : texts_("as_", file_.type(type), "(", text, ")");
}

void ParameterStruct::fill(StringRef block, ir::Module &module, const KernelOptions &options,
                           Lines &lines) const {
  for (const auto &[offset, word] : words_) {
    if (!isRead_[offset / 4])
      continue;
    uint32_t bits = 0;
    std::memcpy(&bits, &kernel_.interface.parameters[offset], sizeof bits);
    const auto known = options.known.words.find(offset);
    const auto given = options.hosted->words.find(offset);
    if (known != options.known.words.end())
      bits = known->second;
    StringRef value =
        known == options.known.words.end() && given != options.hosted->words.end()
            ? StringRef(given->second)
            : file_.constant(*module.scalarBits(module.types.scalar(word.scalar), bits));
    lines.add(block, ".", word.member, " = ", bare(value), ";");
  }
}

} // namespace glslcl::opencl
