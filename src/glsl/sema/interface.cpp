// Which types and layout values suit each kind of variable.
#include "glsl/sema/sema.h"

namespace glslcl::glsl {
namespace {

uint64_t elementCount(const ir::Type *type) {
  return type->leafCount() / type->withoutArrays()->leafCount();
}

// GLSL ES 3.20, sections 4.3.4 and 4.3.6.
bool isTooNestedForEs(const ir::Type *type) {
  if (type->is(ir::Type::Array))
    return !type->element()->isBasic();
  return llvm::any_of(type->fields(),
                      [](const ir::Field &field) { return !field.type->isBasic(); });
}

} // namespace

// False if no variable of this kind can have the type.
bool Sema::checkVariable(const Variable &variable) {
  const Type *type = variable.type;
  const Qualifiers &qualifiers = variable.qualifiers;
  const char *site = describe(variable.site);
  if (type->is(Type::Void))
    type = fail(Diag::VoidType, variable.range(), site).type;
  // Section 4.1.7.
  else if (type->containsOpaque() && !(variable.site & (AtUniform | AtParameter | AtField)))
    type = fail(Diag::MisplacedOpaque, variable.range(), site, type).type;
  else if (variable.site == AtField && traitsOf(type).hasCounter)
    type = fail(Diag::WrongTypeForSite, variable.range(), site, type).type;
  if (type->is(Type::Error))
    return false;

  if (variable.site & (kInputsAndOutputs | kVaryingMembers))
    checkInputOrOutput(variable);
  checkImage(variable);
  checkLocation(variable);
  if (variable.site == AtUniform)
    checkBinding(variable);
  if (qualifiers.has(Layout::InputAttachmentIndex) && !type->withoutArrays()->is(Type::Texture))
    diags_.report(Diag::LayoutNeeds, qualifiers.range(Layout::InputAttachmentIndex),
                  "input_attachment_index", "a subpass input");
  if (qualifiers.has(Layout::ConstantId) && !(type->isScalar() && qualifiers.has(Word::Const)))
    diags_.report(Diag::LayoutNeeds, qualifiers.range(Layout::ConstantId), "constant_id",
                  "a scalar constant");
  return true;
}

// Sections 4.3.4 and 4.3.6.
void Sema::checkInputOrOutput(const Variable &variable) {
  using enum Extension;
  const Type *type = variable.type, *element = type->withoutArrays();
  const TypeTraits traits = traitsOf(type);
  const bool hasInteger = traits.hasIntegers();
  const bool hasDouble = traits.has(ir::Scalar::Double);
  const Site site = variable.site;
  const SourceRange range = variable.range();
  for (Word word : {Word::In, Word::Out})
    if (variable.qualifiers.has(word) && (site & kInputsAndOutputs))
      require(since(130, 300, {ARB_explicit_attrib_location, ARB_separate_shader_objects}),
              variable.qualifiers.find(word).range, "a global '" + spelling(word) + "' variable");

  if (traits.has(ir::Scalar::Bool) ||
      (element->is(Type::Struct) && (site & (AtVertexInput | AtFragmentOutput))) ||
      (site == AtFragmentOutput && (traits.has64Bits() || element->is(Type::Matrix))) ||
      (language_.isEs() && (site & kInputsAndOutputs) &&
       isTooNestedForEs(isPerVertex(variable) ? type->element() : type))) {
    diags_.report(Diag::WrongTypeForSite, range, describe(site), type);
    return;
  }
  const std::string what = std::string(describe(site)) + " of type '" + type->name() + "'";
  if ((element->is(Type::Struct) && !require(since(150, 300), range, what)) ||
      (hasInteger && !require(kIntegers, range, what)))
    return;
  if (site == AtVertexInput && type->is(Type::Array))
    require(since(150), range, what);
  if (site == AtVertexInput && hasDouble)
    require(since(410, 0, {ARB_vertex_attrib_64bit}), range, what);

  const bool isInterpolated = language_.stage == Stage::Fragment
                                  ? (site & (AtVaryingInput | AtInputMember)) != 0
                                  : site == AtVaryingOutput && language_.version == 300;
  if (isInterpolated && (hasInteger || hasDouble) && !variable.qualifiers.has(Word::Flat) &&
      variable.name().take_front(3) != "gl_")
    diags_.report(Diag::MustBeFlat, range, variable.name(), type);
}

// Sections 4.4.1 to 4.4.3. Whether locations collide is for the linker to say.
void Sema::checkLocation(const Variable &variable) {
  const Qualifiers &qualifiers = variable.qualifiers;
  if (!qualifiers.has(Word::Layout))
    return;
  const Type *element = variable.type->withoutArrays();
  for (Layout id : {Layout::Component, Layout::Index})
    if (qualifiers.has(id) && !qualifiers.has(Layout::Location) &&
        (variable.site & kInputsAndOutputs))
      diags_.report(Diag::LayoutNeeds, qualifiers.range(id),
                    qualifiers.item(id).written->name->text, "a variable with a location");
  if (qualifiers[Layout::Index] > 1)
    diags_.report(Diag::OutOfRange, qualifiers.range(Layout::Index), "index",
                  qualifiers[Layout::Index], 0, 1);

  const int width = traitsOf(element).has64Bits() ? 2 : 1;
  if (const int first = qualifiers[Layout::Component]; first >= 0) {
    if (!element->isScalarOrVector())
      diags_.report(Diag::LayoutNeeds, qualifiers.range(Layout::Component), "component",
                    "scalars, vectors and arrays of them");
    else if (first % width != 0 || int64_t{first} + width * element->count() > 4)
      diags_.report(Diag::BadComponent, qualifiers.range(Layout::Component), element, first);
  }
  for (Layout id : {Layout::XfbOffset, Layout::XfbStride})
    if (qualifiers.has(id) && qualifiers[id] % (4 * width) != 0)
      diags_.report(Diag::Misaligned, qualifiers.range(id), qualifiers.item(id).written->name->text,
                    qualifiers[id], 4 * width);
  if (qualifiers[Layout::XfbBuffer] >= limits::kTransformFeedbackBuffers)
    diags_.report(Diag::OutOfRange, qualifiers.range(Layout::XfbBuffer), "xfb_buffer",
                  qualifiers[Layout::XfbBuffer], 0, limits::kTransformFeedbackBuffers - 1);

  if (qualifiers.has(Layout::Location) && (variable.site & (AtUniform | AtSubroutineUniform))) {
    const int limit = variable.site == AtUniform ? limits::kUniformLocations
                                                 : limits::kSubroutineUniformLocations;
    const uint64_t last = qualifiers[Layout::Location] + elementCount(variable.type) - 1;
    if (last >= static_cast<uint64_t>(limit))
      diags_.report(Diag::OutOfRange, qualifiers.range(Layout::Location),
                    "the last location of '" + variable.name().str() + "'", last, 0, limit - 1);
  }
}

// Sections 4.4.7 and 4.10.
void Sema::checkImage(const Variable &variable) {
  const Qualifiers &qualifiers = variable.qualifiers;
  const Type *image = variable.type->withoutArrays();
  const ir::Format *format = qualifiers.format();
  if (!image->is(Type::Image)) {
    if (format)
      diags_.report(Diag::LayoutNeeds, qualifiers.range(Layout::Format), format->name, "an image");
    for (const ast::Qualifier &each : qualifiers.written)
      if (each.word >= Word::Coherent && each.word <= Word::WriteOnly &&
          !(variable.site & kMemoryMembers) && shader_.sources.text(each.range) != "nonprivate")
        diags_.report(Diag::LayoutNeeds, each.range, shader_.sources.text(each.range),
                      "images and buffer blocks");
    return;
  }

  if (!format) {
    // A parameter or a member of a struct has the format of whatever is bound to it.
    const bool isExcused = language_.has(Extension::EXT_shader_image_load_formatted) ||
                           (!language_.isEs() && qualifiers.has(Word::WriteOnly));
    if (variable.site == AtUniform && !isExcused && !qualifiers.hasUnknownLayout)
      diags_.report(Diag::ImageNeedsFormat, variable.range(), variable.name(),
                    image->scalar() == ir::Scalar::Float ? "rgba8"
                                                         : ir::atomicFormat(image->scalar()).name,
                    language_.isEs() ? "" : ", unless it is writeonly");
    return;
  }
  const SourceRange range = qualifiers.range(Layout::Format);
  if (format->scalar() != image->scalar())
    diags_.report(Diag::FormatMismatch, range, format->name, variable.name(), image,
                  types_.opaque(Type::Image, format->scalar(), image->shape()));
  if (!format->inEs && !ir::isSized(format->scalar()))
    require(since(110, 0, {Extension::NV_image_formats}), range,
            "the format '" + llvm::StringRef(format->name) + "'");
  // GLSL ES 3.20, section 4.10.
  if (language_.isEs() && !(qualifiers.memory & (ir::ReadOnly | ir::WriteOnly)) &&
      !(format->channels() == 1 && format->bytes() >= 4))
    diags_.report(Diag::EsImageAccess, variable.range(), variable.name());
}

// Sections 4.4.5 and 4.4.6. Each element of an array takes a binding, but counters share one.
void Sema::checkBinding(const Variable &variable) {
  const Qualifiers &qualifiers = variable.qualifiers;
  const Type *element = variable.type->withoutArrays();
  const bool isCounter = element->is(Type::AtomicCounter), isBlock = variable.site != AtUniform;
  if (qualifiers.has(Layout::Offset) && !isCounter && !isBlock)
    diags_.report(Diag::LayoutNeeds, qualifiers.range(Layout::Offset), "offset",
                  "atomic counters and members of blocks");
  if (!qualifiers.has(Layout::Binding)) {
    if (isCounter)
      diags_.report(Diag::CounterNeedsBinding, variable.range(), variable.name());
    return;
  }
  if (!element->isOpaque() && !isBlock) {
    diags_.report(Diag::LayoutNeeds, qualifiers.range(Layout::Binding), "binding",
                  "blocks and opaque uniforms");
    return;
  }
  const int limit = isCounter                         ? limits::kAtomicCounterBindings
                    : variable.site == AtUniformBlock ? limits::kUniformBufferBindings
                    : variable.site == AtBufferBlock  ? limits::kStorageBufferBindings
                    : element->is(Type::Image)        ? limits::kImageUnits
                                                      : limits::kTextureUnits;
  const uint64_t last =
      qualifiers[Layout::Binding] + (isCounter ? 0 : elementCount(variable.type) - 1);
  if (last >= static_cast<uint64_t>(limit) && !language_.vulkan)
    diags_.report(Diag::OutOfRange, qualifiers.range(Layout::Binding),
                  "the last binding of '" + variable.name().str() + "'", last, 0, limit - 1);
}

// A counter without an offset follows the one before it in its binding.
int Sema::counterOffset(const Variable &variable) {
  constexpr int kCounterBytes = 4;
  const Qualifiers &qualifiers = variable.qualifiers;
  int &next = counterOffsets_[qualifiers[Layout::Binding]];
  const int offset = qualifiers[Layout::Offset] >= 0 ? qualifiers[Layout::Offset] : next;
  const uint64_t end = offset + kCounterBytes * variable.type->leafCount();
  if (offset % kCounterBytes != 0)
    diags_.report(Diag::Misaligned, variable.range(),
                  "the offset of '" + variable.name().str() + "'", offset, kCounterBytes);
  else if (end > limits::kAtomicCounterBufferSize)
    diags_.report(Diag::TooMany, variable.range(), limits::kAtomicCounterBufferSize,
                  "bytes of atomic counters in one binding");
  else
    next = static_cast<int>(end);
  return offset;
}

} // namespace glslcl::glsl
