// Interface blocks (sections 4.3.9 and 4.4.5).
#include "glsl/ir/layout.h"
#include "glsl/sema/sema.h"

#include <bit>
#include <numeric>

namespace glslcl::glsl {
namespace {

using enum Extension;

struct BlockKind {
  Word word;
  Site site, memberSite;
  ir::Space space;
  Availability availability;
};

constexpr Availability kIoBlocks = since(150, 320, {EXT_shader_io_blocks, OES_shader_io_blocks});
constexpr BlockKind kBlockKinds[] = {
    {Word::Uniform, AtUniformBlock, AtUniformMember, ir::Space::UniformBlock,
     since(140, 300, {ARB_uniform_buffer_object})},
    {Word::Buffer, AtBufferBlock, AtBufferMember, ir::Space::StorageBlock, {}},
    {Word::In, AtInputBlock, AtInputMember, ir::Space::Input,
     kIoBlocks.in(Stage::TessControl, Stage::TessEvaluation, Stage::Geometry, Stage::Fragment)},
    {Word::Out, AtOutputBlock, AtOutputMember, ir::Space::Output,
     kIoBlocks.in(Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Geometry)},
};

const BlockKind &blockKindOf(Site site) {
  return *llvm::find_if(kBlockKinds, [&](const BlockKind &kind) { return kind.site == site; });
}

ir::Packing packingOf(int packing) {
  return packing == PackingScalar   ? ir::Packing::Scalar
         : packing == PackingStd430 ? ir::Packing::Std430
                                    : ir::Packing::Std140;
}

void checkExplicitLayout(const Qualifiers &qualifiers, int packing, Diagnostics &diags) {
  for (Layout id : {Layout::Offset, Layout::Align})
    if (qualifiers.has(id) && packing < PackingStd140)
      diags.report(Diag::LayoutNeeds, qualifiers.range(id), qualifiers.item(id).written->name->text,
                   "std140 and std430 blocks");
  if (qualifiers.has(Layout::Align) &&
      !std::has_single_bit(static_cast<unsigned>(qualifiers[Layout::Align])))
    diags.report(Diag::AlignNotPowerOfTwo, qualifiers.range(Layout::Align),
                 qualifiers[Layout::Align]);
}

} // namespace

std::optional<Site> Sema::blockSiteOf(const Qualifiers &qualifiers, const ast::Decl &decl) {
  const auto *kind =
      llvm::find_if(kBlockKinds, [&](const BlockKind &each) { return qualifiers.has(each.word); });
  if (kind == std::end(kBlockKinds))
    diags_.report(Diag::BlockNeedsStorage, decl.range);
  else if (!scopes_.isGlobal())
    diags_.report(Diag::OnlyGlobal, decl.range, describe(kind->site));
  else if (require(kind->availability, decl.range, describe(kind->site)))
    return kind->site;
  return std::nullopt;
}

Sema::BlockDefaults Sema::blockLayout(const Qualifiers &qualifiers, Site site) {
  BlockDefaults layout = site == AtBufferBlock ? bufferDefaults_ : uniformDefaults_;
  if (qualifiers.has(Layout::PushConstant))
    layout.packing = PackingStd430;
  if (qualifiers.has(Layout::Packing))
    layout.packing = qualifiers[Layout::Packing];
  if (qualifiers.has(Layout::Order))
    layout.order = qualifiers.decorations().order;
  return layout;
}

// Each member inherits from its block the qualifiers that it does not give itself.
std::vector<ir::Field> Sema::readMembers(const ast::Decl &decl, const Qualifiers &qualifiers,
                                         Site site, std::vector<SourceRange> &ranges) {
  const BlockDefaults layout = blockLayout(qualifiers, site);
  bool followsUnsized = false;
  return readFields(
      decl, blockKindOf(site).memberSite, [&](const Variable &member, ir::Field &field) {
        if (followsUnsized && site == AtBufferBlock)
          diags_.report(Diag::UnsizedNotLast, ranges.back());
        ranges.push_back(member.range());
        followsUnsized = member.type->isUnsizedArray();
        if (member.type->is(Type::Array))
          requireSized(language_.isEs() && site != AtBufferBlock ? member.type
                                                                 : member.type->element(),
                       member.range(), describe(member.site));
        if (member.qualifiers.has(Layout::Stream) &&
            member.qualifiers[Layout::Stream] != std::max(streamOf(qualifiers, defaultStream_), 0))
          diags_.report(Diag::StreamDiffers, member.qualifiers.range(Layout::Stream),
                        member.name());
        if (!(site & kMemoryBlocks))
          return;

        checkExplicitLayout(member.qualifiers, layout.packing, diags_);
        ir::Decorations &decorations = field.decorations;
        if (decorations.align < 0)
          decorations.align = qualifiers[Layout::Align];
        if (decorations.order == ir::MatrixOrder::Default &&
            !member.type->withoutArrays()->isScalarOrVector())
          decorations.order = layout.order;
      });
}

// OpenGL wants offsets in order; Vulkan only that members do not overlap.
void Sema::checkOffsets(const Type *block, ir::Packing packing,
                        llvm::ArrayRef<SourceRange> ranges) {
  const llvm::ArrayRef<ir::Field> fields = block->fields();
  if (llvm::all_of(fields, [](const ir::Field &field) { return field.decorations.offset < 0; }))
    return;
  if (!expand(traitsOf(block).fields, ranges.front()))
    return;
  const ir::Layout layout(block, packing);
  const std::vector<uint64_t> offsets = layout.fieldOffsets();
  std::vector<unsigned> order(fields.size());
  std::iota(order.begin(), order.end(), 0);
  if (language_.vulkan)
    llvm::stable_sort(order, [&](unsigned a, unsigned b) { return offsets[a] < offsets[b]; });

  uint64_t end = 0;
  for (unsigned i : order) {
    const int given = fields[i].decorations.offset;
    const ir::Layout member = layout.element(i);
    if (given >= 0 && given % member.alignment() != 0)
      diags_.report(Diag::Misaligned, ranges[i], "the offset of '" + fields[i].name + "'", given,
                    member.alignment());
    else if ((given >= 0 ? given : offsets[i]) < end)
      diags_.report(Diag::OffsetOverlaps, ranges[i], fields[i].name, given, end);
    end = offsets[i] + member.size();
  }
}

// Section 4.4.1.
void Sema::checkMemberLocations(const Variable &block, llvm::ArrayRef<ir::Field> fields) {
  const size_t located = llvm::count_if(
      fields, [](const ir::Field &field) { return field.decorations.location >= 0; });
  const bool hasComponent =
      llvm::any_of(fields, [](const ir::Field &field) { return field.decorations.component >= 0; });
  if (located != 0 && (isPerVertex(block) ? block.type->element() : block.type)->is(Type::Array))
    diags_.report(Diag::LocationInBlockArray, block.range());
  else if ((located != 0 || hasComponent) && located != fields.size() &&
           !block.qualifiers.has(Layout::Location))
    diags_.report(Diag::SomeMembersLocated, block.range());
}

// A block's name may be used once in each interface, and for nothing else.
void Sema::introduceBlockName(const ast::Decl &decl, Site site) {
  Symbol *earlier = lookUp(decl.name);
  if (earlier && earlier->kind == Symbol::Block && !(earlier->site & site))
    earlier->site |= site;
  else
    introduce({Symbol::Block, decl.name, decl.range, nullptr, site});
}

void Sema::declareBlock(const ast::Decl &decl) {
  const Qualifiers qualifiers = readQualifiers(decl.qualifiers);
  const ast::Declarator *instance = decl.declarators.first;
  const std::optional<Site> site = blockSiteOf(qualifiers, decl);
  if (!site) {
    if (instance)
      unreported_.insert(instance->name->text);
    for (const ast::Decl &member : decl.members)
      rememberSkipped(member.range);
    return;
  }
  checkPlacement(qualifiers, *site);
  const ast::Declarator anonymous{decl.name, decl.range};
  const bool isFragment = language_.stage == Stage::Fragment;
  if (decl.name->text == (isFragment ? "gl_PerFragment" : "gl_PerVertex") &&
      (*site & kVaryingBlocks))
    return isPerVertex({anonymous, qualifiers, *site, types_.error()})
               ? redeclareVertexArray(decl, qualifiers, *site)
               : redeclarePerVertex(decl, *site);
  introduceBlockName(decl, *site);

  std::vector<SourceRange> ranges;
  std::vector<ir::Field> fields = readMembers(decl, qualifiers, *site, ranges);
  const bool isValid = !fields.empty() && llvm::none_of(fields, [](const ir::Field &field) {
    return field.type->is(Type::Error);
  });
  const Type *block =
      isValid ? withinLimits(types_.structure(decl.name->text.str(), fields), decl.range)
              : types_.error();
  Variable variable{instance ? *instance : anonymous, qualifiers, *site,
                    instance ? withSizes(block, instance->sizes) : block};

  variable.type = sizePerVertex(variable);
  const bool mayBeUnsized =
      variable.type->is(Type::Array) &&
      (isPerVertex(variable) ||
       ((*site & kMemoryBlocks) && (language_.vulkan || language_.has(EXT_nonuniform_qualifier))));
  if (!requireSized(mayBeUnsized ? variable.type->element() : variable.type, variable.range(),
                    "an array of blocks"))
    variable.type = types_.error();
  Symbol symbol{Symbol::Variable, variable.declarator.name, variable.range(), variable.type, *site};
  symbol.memory = qualifiers.memory;
  symbol.isPerVertex = isPerVertex(variable);
  if (!variable.type->is(Type::Error)) {
    checkBlock(variable, ranges);
    symbol.value = addBlockGlobal(variable, !instance);
    const bool hasImplicitMember =
        *site != AtBufferBlock &&
        llvm::any_of(fields, [](const ir::Field &field) { return field.type->isUnsizedArray(); });
    if (hasImplicitMember)
      symbol.impliedSizes.resize(1 + fields.size());
    else if (variable.type->isUnsizedArray())
      symbol.impliedSizes = {0};
  }
  if (instance) {
    require(since(150, 300, {ARB_shader_storage_buffer_object}), instance->range,
            "an instance name on a block");
    introduce(std::move(symbol));
  } else {
    introduceMembers(decl, scopes_.keep(std::move(symbol)));
  }
}

void Sema::checkBlock(const Variable &variable, llvm::ArrayRef<SourceRange> ranges) {
  const Qualifiers &qualifiers = variable.qualifiers;
  const Type *block = variable.type->withoutArrays();

  if (variable.site & kVaryingBlocks) {
    checkLocation(variable);
    return checkMemberLocations(variable, block->fields());
  }

  const int packing = blockLayout(qualifiers, variable.site).packing;
  checkBinding(variable);
  checkExplicitLayout(qualifiers, packing, diags_);
  if (packing >= PackingStd140)
    checkOffsets(block, packingOf(packing), ranges);
  if (!qualifiers.has(Layout::PushConstant)) {
    if (variable.site == AtUniformBlock && qualifiers[Layout::Packing] == PackingStd430 &&
        !language_.has(EXT_scalar_block_layout))
      diags_.report(Diag::MisplacedQualifier, qualifiers.range(Layout::Packing), "std430",
                    describe(AtUniformBlock));
    return;
  }
  // Section 4.4.3.
  if (variable.type->is(Type::Array) || qualifiers.has(Layout::Binding) ||
      qualifiers.has(Layout::Set))
    diags_.report(Diag::PushConstantForm, variable.range());
  else if (pushConstantAt_)
    diags_.report(Diag::SecondPushConstant, variable.range())
        .note(Diag::PreviousDefinition, pushConstantAt_);
  pushConstantAt_ = variable.range();
}

ir::Global *Sema::addBlockGlobal(const Variable &variable, bool isAnonymous) {
  ir::Global *global =
      module_.addGlobal(variable.name(), variable.type, blockKindOf(variable.site).space);
  recordGlobal(global, variable);
  global->isBlock = true;
  global->isAnonymous = isAnonymous;
  if (variable.site & kMemoryBlocks)
    global->packing = packingOf(blockLayout(variable.qualifiers, variable.site).packing);
  return global;
}

void Sema::introduceMembers(const ast::Decl &decl, Symbol &block) {
  unsigned field = 0;
  for (const ast::Decl &member : decl.members)
    for (const ast::Declarator &each : member.declarators) {
      const Type *type = block.type->is(Type::Error) ? block.type : block.type->element(field);
      Symbol &symbol =
          introduce({Symbol::Variable, each.name, each.range, type,
                     blockKindOf(static_cast<Site>(block.site)).memberSite, block.value});
      symbol.block = &block;
      symbol.field = field++;
    }
}

} // namespace glslcl::glsl
