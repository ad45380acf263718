// #version and #extension, and the macros that follow from them (GLSL 4.60, section 3.3).
#include "glsl/preprocess/preprocessor.h"
#include "glsl/preprocess/refused.h"
#include "glsl/source/typos.h"

#include <llvm/ADT/StringExtras.h>

namespace glslcl::glsl {

// An error here is fatal, because compiling a shader as the wrong version would give only
// misleading errors.
void Preprocessor::chooseVersion(llvm::StringRef text, SourceRange range) {
  const llvm::StringRef number = text.take_while(llvm::isDigit);
  const llvm::StringRef profile = text.drop_front(number.size()).trim();
  if (number.getAsInteger(10, language.version))
    language.version = 0;
  const unsigned version = language.version;
  const bool needsEs = version == 300 || version == 310 || version == 320;
  language.profile = version == 100 || profile == "es" ? Profile::Es
                     : profile == "compatibility"      ? Profile::Compatibility
                                                       : Profile::Core;

  if (needsEs && profile != "es")
    diags_.report(Diag::VersionNeedsEs, range, version).stop();
  else if (!profile.empty() && profile != "es" && profile != "core" && profile != "compatibility")
    diags_.report(Diag::UnknownProfile, range, profile).stop();
  else if (!language.isKnownVersion())
    diags_.report(Diag::UnknownVersion, range, text).stop();
  else if (!profile.empty() && version < 150)
    diags_.report(Diag::ProfileTooEarly, range, version).stop();
  else if (language.vulkan && !language.atLeast(140, 310))
    diags_.report(Diag::VulkanVersion, range, language.name()).stop();
}

void Preprocessor::settleVersion(llvm::StringRef written, SourceRange range) {
  if (hasVersion_)
    return;
  hasVersion_ = true;
  if (!options_.forcedVersion.empty()) {
    chooseVersion(options_.forcedVersion, {});
    if (range && written.take_while(llvm::isDigit) != std::to_string(language.version))
      diags_.report(Diag::VersionOverridden, range, written, language.name());
  } else if (range) {
    chooseVersion(written, range);
  } else if (!options_.defaultVersion.empty()) {
    chooseVersion(options_.defaultVersion, {});
  } else {
    language.version = language.vulkan ? 450 : 110;
  }

  macros_.predefine(*names.get("__VERSION__"), language.version);
  const std::pair<const char *, bool> flags[] = {
      {"GL_ES", language.isEs()},
      {"GL_es_profile", language.atLeast(0, 300)},
      {"GL_core_profile", language.atLeast(150)},
      {"GL_compatibility_profile", language.profile == Profile::Compatibility},
      {"GL_FRAGMENT_PRECISION_HIGH", language.atLeast(130, 100)},
  };
  for (const auto &[name, isDefined] : flags)
    if (isDefined)
      macros_.predefine(*names.get(name), 1);
  // A shader names few of the many extensions, so their macros are made on demand.
  names.watchReserved([this](Name &name) {
    if (const ExtensionInfo *named = findExtension(name.text); named && language.supports(*named))
      macros_.predefine(name, 1);
  });
  if (language.vulkan)
    macros_.predefine(*names.get("VULKAN"), 100);
  // Its specification lets shaders use it without asking.
  language.enabled.set(Extension::ARB_texture_rectangle, !language.isEs());
}

void Preprocessor::onVersion(const Directive &directive) {
  const llvm::ArrayRef<Token> rest = directive.rest;
  if (hasVersion_)
    return diags_.report(Diag::LateVersion, directive.name.range).stop();
  if (rest.empty() || !rest[0].is(Tok::Integer) || !llvm::all_of(rest[0].text(), llvm::isDigit))
    return diags_
        .report(Diag::Expected, rest.empty() ? directive.name.range : rest[0].range,
                "a version number")
        .stop();

  std::string written = rest[0].text().str();
  if (rest.size() > 1) {
    written += ' ' + rest[1].text().str();
    expectEnd(directive, rest.drop_front(2));
  }
  settleVersion(written, rest.front().range.to(rest.back().range));
  keep(directive);
}

void Preprocessor::noteUse(const Availability &feature, SourceRange range) {
  if (!feature.extensions.intersects(warned_) || language.atLeast(feature.desktop, feature.es))
    return;
  const ExtensionInfo *source = nullptr;
  for (const ExtensionInfo &extension : extensions()) {
    if (!feature.extensions.contains(extension.id) || !language.has(extension.id))
      continue;
    if (!warned_.contains(extension.id))
      return;
    source = &extension;
  }
  if (source)
    diags_.report(Diag::ExtensionUsed, range, source->name);
}

void Preprocessor::onExtension(const Directive &directive) {
  const llvm::ArrayRef<Token> rest = directive.rest;
  if (rest.size() < 3 || !rest[0].is(Tok::Identifier) || !rest[1].is(Tok::Colon)) {
    diags_.report(Diag::Expected, directive.name.range, "'name : behavior' after #extension");
    return;
  }
  expectEnd(directive, rest.drop_front(3));
  keep(directive);
  const Token &name = rest[0], &behavior = rest[2];
  if (!behavior.isWord("require") && !behavior.isWord("enable") && !behavior.isWord("warn") &&
      !behavior.isWord("disable")) {
    diags_.report(Diag::Expected, behavior.range, "require, enable, warn or disable");
    return;
  }
  // Vulkan's compilers allow it anywhere, and a header cannot know where it is included.
  if (sawCode_ && !language.vulkan)
    diags_.report(files_.back().depth == 0 ? Diag::LateExtension : Diag::LateExtensionTolerated,
                  directive.name.range);

  setBehavior(name, behavior);
}

void Preprocessor::setBehavior(const Token &name, const Token &behavior) {
  const bool isRequired = behavior.isWord("require");
  auto set = [&](const ExtensionInfo &extension) {
    language.enabled.set(extension.id, !behavior.isWord("disable"));
    warned_.set(extension.id, behavior.isWord("warn"));
    // The extensions that bring GLSL ES its other stages bring their blocks too.
    if (language.isEs() && language.has(extension.id) &&
        (kGeometryShaders.extensions.contains(extension.id) ||
         kTessellationShaders.extensions.contains(extension.id)))
      language.enabled.set(Extension::EXT_shader_io_blocks);
  };
  if (name.isWord("all")) {
    if (isRequired || behavior.isWord("enable"))
      diags_.report(Diag::AllExtensions, behavior.range);
    for (const ExtensionInfo &extension : extensions())
      if (language.supports(extension))
        set(extension);
    return;
  }

  const ExtensionInfo *extension = findExtension(name.text());
  if (extension && language.supports(*extension))
    return set(*extension);
  const RefusedExtension *refused = findRefusedExtension(name.text());
  if (refused) {
    for (llvm::StringRef word : llvm::split(refused->words, ' '))
      names.get(word)->refused = behavior.isWord("disable") ? nullptr : refused;
    if (refused->acceptsDirective)
      return;
  }
  Speller speller(name.text(), 2);
  if (!refused && (isRequired || diags_.takesWarnings()))
    for (const ExtensionInfo &known : extensions())
      speller.consider(known.name);
  const std::string detail = extension ? " in " + language.name()
                             : refused ? ", since glslcl has no " + refused->feature.str()
                                       : speller.suggestion();
  if (isRequired)
    diags_.report(Diag::UnsupportedExtension, name.range, name.text(), detail).stop();
  else
    diags_.report(Diag::IgnoredExtension, name.range, name.text(), detail);
}

} // namespace glslcl::glsl
