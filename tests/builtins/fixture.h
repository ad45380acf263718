// A module with the built-ins of one language.
#pragma once

#include "glsl/builtins/builtins.h"

#include <gmock/gmock.h>

namespace glslcl::glsl {

struct Library {
  explicit Library(const Language &language) : language(language) {}

  // The available overload with these parameter types, or null.
  const Overload *find(llvm::StringRef name, llvm::ArrayRef<std::string> params) {
    const auto typeName = [](const BuiltinParam &param) { return param.type->name(); };
    for (const Overload *overload : builtins.overloads(name))
      if (llvm::equal(llvm::map_range(overload->params, typeName), params))
        return overload;
    return nullptr;
  }

  Language language;
  ir::Module module;
  Builtins builtins{module, language};
};

inline Language desktop(unsigned version, Stage stage = Stage::Fragment, ExtensionSet with = {}) {
  return {version, Profile::Core, stage, false, with};
}

inline Language embedded(unsigned version, Stage stage = Stage::Fragment, ExtensionSet with = {}) {
  return {version, Profile::Es, stage, false, with};
}

inline Language everything(Stage stage, bool vulkan = false) {
  Language language{460, Profile::Compatibility, stage, vulkan};
  for (const ExtensionInfo &extension : extensions())
    language.enabled.set(extension.id);
  return language;
}

} // namespace glslcl::glsl
