// The parts of reading SPIR-V that need no SPIRV-Cross.
#include "compiler/spirv.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/Path.h>

#include <stdexcept>

namespace glslcl::compiler {
namespace {

struct OtherLanguage {
  llvm::StringLiteral name, command;
  std::array<llvm::StringRef, 4> extensions, markers;
};

constexpr OtherLanguage kOtherLanguages[] = {
    {"HLSL",
     "'glslc -x hlsl -fshader-stage=STAGE -fentry-point=NAME FILE -o FILE.spv' or 'dxc -spirv'",
     {".hlsl", ".hlsli", ".fx", ".usf"},
     {"[numthreads", "SV_Target", "SV_Position", "SV_DispatchThreadID"}},
    {"WGSL", "'naga FILE FILE.spv'", {".wgsl"}, {"@compute", "@fragment", "@vertex", "@group("}}};

class NameRestorer {
public:
  explicit NameRestorer(const Decompiled &decompiled) : names_(decompiled.names) {}

  const std::string *originalOf(llvm::StringRef name) const {
    const auto found = names_.find(name.str());
    return found == names_.end() ? nullptr : &found->second;
  }

  void restoreFields(const ir::Type *type) {
    type = type->withoutArrays();
    if (!seen_.insert(type).second)
      return;
    for (const ir::Field &field : type->fields()) {
      restoreFields(field.type);
      const std::string *original = originalOf(field.name);
      // Nothing finds a struct by its fields, so they may change.
      if (original && llvm::none_of(type->fields(), [&](const ir::Field &other) {
            return other.name == *original;
          }))
        const_cast<ir::Field &>(field).name = *original;
    }
  }

private:
  const std::map<std::string, std::string> &names_;
  llvm::DenseSet<const ir::Type *> seen_;
};

void restoreBlockName(ir::Module &module, ir::Global &block, const Decompiled &decompiled) {
  const auto nameOf = [](const ir::Global *each) -> const std::string & {
    return each->valueType()->withoutArrays()->name();
  };
  const auto found = decompiled.blockNames.find(nameOf(&block));
  if (found == decompiled.blockNames.end() || llvm::any_of(module.globals, [&](ir::Global *other) {
        return other->isBlock && nameOf(other) == found->second;
      }))
    return;
  const_cast<std::string &>(nameOf(&block)) = found->second; // nothing finds a struct by its name
  if (block.isAnonymous)
    block.name = module.save(found->second);
}

} // namespace

void restoreNames(ir::Module &module, const Decompiled &decompiled) {
  NameRestorer restorer(decompiled);
  for (ir::Global *global : module.globals) {
    restorer.restoreFields(global->valueType());
    if (global->isBlock)
      restoreBlockName(module, *global, decompiled);
    const std::string *original = restorer.originalOf(global->name);
    if (original && !global->isBlock &&
        llvm::none_of(module.globals, [&](ir::Global *other) { return other->name == *original; }))
      global->name = module.save(*original);
  }
}

std::optional<std::string> adviceOnLanguage(const Source &source) {
  const llvm::StringRef text = source.text;
  const std::string extension = llvm::sys::path::extension(source.name).lower();
  if (extension == ".spv")
    return "this is not SPIR-V: it does not start with SPIR-V's magic number";
  if (extension == ".spvasm" || source.text.starts_with("; SPIR-V"))
    return "this is SPIR-V's assembly text; make a binary of it with 'spirv-as FILE -o FILE.spv'";
  const auto occurs = [&](llvm::StringRef marker) { return text.contains_insensitive(marker); };
  for (const OtherLanguage &language : kOtherLanguages)
    if (!text.contains("#version") &&
        ((!extension.empty() && llvm::is_contained(language.extensions, extension)) ||
         llvm::any_of(language.markers, occurs)))
      return ("this is " + language.name + "; compile it to SPIR-V with " + language.command +
              ", and give that to glslcl, which reads it with spirv-cross")
          .str();
  return std::nullopt;
}

#ifndef GLSLCL_SPIRV_CROSS
Decompiled decompile(const Source &, const std::string &, bool) {
  throw std::runtime_error("this is SPIR-V, and glslcl was built without SPIRV-Cross; make GLSL of "
                           "it with 'spirv-cross -V FILE', and compile that for Vulkan");
}
#endif

} // namespace glslcl::compiler
