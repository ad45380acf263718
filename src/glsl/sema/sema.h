// Checks the syntax tree and emits its IR in one walk. A mistake is reported once and gets the
// error type, about which later checks stay silent. Section numbers refer to GLSL 4.60.
#pragma once

#include "glsl/ir/builder.h"
#include "glsl/sema/symbols.h"
#include "glsl/source/limits.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/Twine.h>

#include <unordered_map>
#include <utility>

namespace glslcl::glsl {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

// Features that more than one file asks about.
inline constexpr Availability kArrayValues = since(120, 300);
inline constexpr Availability kIntegers = since(130, 300);
inline constexpr Availability kPack420 = since(420, 0, {Extension::ARB_shading_language_420pack});

// The result of an expression: a value, or a place (an l-value) that has not been read yet.
struct Operand {
  const ir::Type *type;
  ir::Value *value = nullptr; // for a place, the pointer
  SourceRange range;
  Symbol *variable = nullptr;             // that it is, or is a part of
  llvm::SmallVector<unsigned, 4> swizzle; // of a place, still to be applied
  bool isSwizzled = false, hasRepeats = false;
  bool dropsFraction = false; // an integer quotient that was probably meant to be a float
  bool isOwnVertex = false;   // an output of a control shader, indexed by gl_InvocationID
  uint8_t memory = 0;
  const ir::Format *format = nullptr;
  unsigned *impliedSize = nullptr; // of an array that takes its size from its indices

  bool isError() const { return type->is(ir::Type::Error); }
  bool isPlace() const { return value && value->type()->is(ir::Type::Pointer); }
};

// What a type holds at any depth.
struct TypeTraits {
  unsigned depth = 0;
  uint64_t fields = 0;
  uint16_t scalars = 0; // a bit per ir::Scalar
  bool hasCounter = false;

  bool has(ir::Scalar scalar) const { return (scalars >> static_cast<unsigned>(scalar) & 1) != 0; }
  bool hasAny(llvm::function_ref<bool(const ir::ScalarInfo &)> test) const {
    return llvm::any_of(ir::kScalars, [&](auto &row) { return has(row.id) && test(row); });
  }
  bool hasIntegers() const {
    return hasAny([](auto &row) {
      return row.kind == ir::NumberKind::Signed || row.kind == ir::NumberKind::Unsigned;
    });
  }
  bool has64Bits() const {
    return hasAny([](auto &row) { return row.bytes == 8; });
  }
};

class Sema {
public:
  // Called for each feature that the shader uses and that depends on a version or an extension.
  using UseObserver = std::function<void(const Availability &, SourceRange)>;
  Sema(Shader &shader, ir::Module &module, const Language &language, const Options &options,
       UseObserver noteUse);

  void declare(const ast::Decl &decl);
  void finish(bool invariantAll);

private:
  using Type = ir::Type;
  using Value = ir::Value;

  // Counts a level of recursion while it lives. It converts to false if the nesting is too deep.
  class Nesting {
  public:
    Nesting(Sema &sema, SourceRange range);
    ~Nesting() { --sema_.depth_; }
    Nesting(const Nesting &) = delete;
    Nesting &operator=(const Nesting &) = delete;
    explicit operator bool() const { return !sema_.diags_.isStopped(); }

  private:
    Sema &sema_;
  };

  // A variable on its way to being declared.
  struct Variable {
    const ast::Declarator &declarator;
    const Qualifiers &qualifiers;
    Site site;
    const Type *type;
    Precision precision = Precision::None;

    llvm::StringRef name() const { return declarator.name ? declarator.name->text : ""; }
    SourceRange range() const { return declarator.range; }
  };

  struct Argument : Operand {
    ir::Inst *after; // the last instruction of its evaluation: a place is read right there
  };
  using Arguments = llvm::SmallVector<Argument, 4>;
  using Candidates = llvm::SmallVector<const Overload *, 32>;

  // sema.cpp
  template <class... Args>
  Operand fail(Diag id, SourceRange range, const Args &...args) {
    diags_.report(id, range, args...);
    return error();
  }
  Operand error() { return {types_.error()}; }
  bool require(const Availability &feature, SourceRange range, const llvm::Twine &what);
  bool expand(uint64_t operations, SourceRange range);
  void noteDeclaration(const Symbol *symbol);
  void rememberSkipped(SourceRange range);
  void sizeImplicitArrays();
  void checkFragmentOutputs();

  // symbols.cpp
  Symbol *lookUp(const Name *name, bool isCallee = false);
  Symbol &introduce(Symbol symbol);
  void reportUndeclared(Name *name, SourceRange range, Symbol::Kind wanted);

  // qualifiers.cpp
  const char *describe(Site site) const; // "a vertex shader input"
  Qualifiers readQualifiers(ast::List<ast::Qualifier> written, bool isParameter = false);
  void checkPlacement(const Qualifiers &qualifiers, Site site);
  Precision precisionOf(const Qualifiers &qualifiers, const Type *type, SourceRange range);
  void declarePrecision(const ast::Decl &decl);
  void requalify(const Qualifiers &qualifiers, Name *name, SourceRange range);

  // layouts.cpp
  void readLayout(const ast::Qualifier &layout, Qualifiers &qualifiers);
  std::optional<int> layoutValue(const ast::Declarator &item);
  void checkLayoutPlacement(const Qualifiers &qualifiers, Site site);
  void declareDefaults(const ast::Decl &decl);
  void declareLocalSize(const Qualifiers &qualifiers, SourceRange range);

  // types.cpp
  const Type *resolve(const ast::TypeSpec &spec);
  const Type *typeNamedBy(const ast::Expr &expr);
  const Type *arrayOf(const Type *element, const ast::Expr *size, SourceRange range);
  const Type *withSizes(const Type *element, ast::ArraySizes sizes);
  const Type *declareStruct(const ast::Decl &decl);
  using FieldCheck = llvm::function_ref<void(const Variable &, ir::Field &)>;
  std::vector<ir::Field> readFields(const ast::Decl &decl, Site site, FieldCheck check);
  const Type *withinLimits(const Type *type, SourceRange range);
  TypeTraits traitsOf(const Type *type);
  bool requireSized(const Type *type, SourceRange range, const char *what);

  // variables.cpp
  void declareVariables(const ast::Decl &decl);
  std::optional<Site> siteOf(const Qualifiers &qualifiers);
  void declareVariable(Variable variable);
  Value *initialValue(Variable &variable);
  Value *specialize(const Variable &variable, Value *value);
  bool resizes(const Variable &variable, Value *initial);
  void resize(Symbol &symbol, const Variable &variable);
  Symbol &allocate(const Variable &variable, Value *initial);
  void recordGlobal(ir::Global *global, const Variable &variable);

  // interface.cpp
  bool checkVariable(const Variable &variable);
  void checkInputOrOutput(const Variable &variable);
  void checkLocation(const Variable &variable);
  void checkImage(const Variable &variable);
  void checkBinding(const Variable &variable);
  int counterOffset(const Variable &variable);

  // blocks.cpp
  struct BlockDefaults {
    int packing = PackingShared;
    ir::MatrixOrder order = ir::MatrixOrder::Default;
  };
  void declareBlock(const ast::Decl &decl);
  std::optional<Site> blockSiteOf(const Qualifiers &qualifiers, const ast::Decl &decl);
  BlockDefaults blockLayout(const Qualifiers &qualifiers, Site site);
  std::vector<ir::Field> readMembers(const ast::Decl &decl, const Qualifiers &qualifiers, Site site,
                                     std::vector<SourceRange> &ranges);
  void checkOffsets(const Type *block, ir::Packing packing, llvm::ArrayRef<SourceRange> ranges);
  void checkMemberLocations(const Variable &block, llvm::ArrayRef<ir::Field> fields);
  void introduceBlockName(const ast::Decl &decl, Site site);
  void checkBlock(const Variable &variable, llvm::ArrayRef<SourceRange> ranges);
  ir::Global *addBlockGlobal(const Variable &variable, bool isAnonymous);
  void introduceMembers(const ast::Decl &decl, Symbol &block);

  // predeclared.cpp
  Symbol *builtinVariable(Name *name, SourceRange use);
  Symbol *addVertexArray(const Variable &variable);
  void redeclareVertexArray(const ast::Decl &decl, const Qualifiers &qualifiers, Site site);
  void redeclareBuiltin(const Variable &variable);
  void applyRedeclaration(Symbol &symbol, const Variable &variable);
  void redeclareFragCoord(const Variable &variable, bool isRepeat);
  void redeclarePerVertex(const ast::Decl &decl, Site site);

  // mistakes.cpp
  void checkIsSet(Symbol &variable, SourceRange use);
  void checkReadsInLoop();
  void checkReturns(const ast::Decl &function, ir::Block &body);
  void checkEmptyBody(const ast::Stmt &choice);
  void checkBinary(const ast::Expr &expr, const Operand &left, const Operand &right,
                   Operand &result);
  void checkQuotient(const Operand &operand, const Type *usedAs);

  // stages.cpp
  void requireStage();
  void declarePrimitiveLayout(const Qualifiers &qualifiers, Site site);
  void checkPatch(const ast::Qualifier &patch, Site site);
  int streamOf(const Qualifiers &qualifiers, int inherited);
  bool isPerVertex(const Variable &variable) const;
  std::pair<unsigned, SourceRange> &vertexCountOf(Sites site);
  unsigned requiredVertexCount(Sites site) const;
  const Type *sizePerVertex(const Variable &variable);
  void settleVertexCount(Site site, SourceRange layout);
  void checkPatchBarrier(SourceRange call);
  void checkPrimitiveLayoutIsComplete();

  // vulkan.cpp
  uint64_t readAttributes(const ast::Stmt &stmt);
  bool isDescriptorArray(const Operand &operand) const;
  Operand subpassLoad(const ast::Expr &call);

  // functions.cpp
  void declareFunction(const ast::Decl &decl);
  UserFunction readSignature(const ast::Decl &decl, const Qualifiers &qualifiers);
  void readParameter(const ast::Decl &parameter, UserFunction &function);
  UserFunction *mergeDeclaration(const ast::Decl &decl, UserFunction function);
  UserFunction &addFunction(UserFunction function, bool takesIndex = false);
  void defineFunction(const ast::Decl &decl, UserFunction &function);
  void defineInstruction(const ast::Decl &decl, UserFunction &function);
  void checkCallGraph();

  // subroutines.cpp
  void declareSubroutineType(const ast::Decl &decl, UserFunction function);
  void associateSubroutine(const ast::Decl &decl, const Qualifiers &qualifiers,
                           UserFunction &function);
  void declareSubroutineUniforms(const ast::Decl &decl, const Qualifiers &qualifiers);
  UserFunction *subroutineType(Name *name, SourceRange range);
  void finishSubroutines();
  void defineDispatcher(UserFunction &dispatcher);

  // statements.cpp
  void statement(const ast::Stmt &stmt);
  void scoped(const ast::Stmt &stmt);
  void unscoped(const ast::Stmt &stmt);
  Value *condition(const Operand &operand);
  void ifStatement(const ast::Stmt &stmt);
  const ast::Stmt *ifChain(const ast::Stmt &first);
  void loopStatement(const ast::Stmt &stmt, uint64_t hints);
  Value *loopCondition(const ast::Stmt &stmt);
  void switchStatement(const ast::Stmt &stmt);
  std::optional<uint32_t> caseLabel(const ast::Expr &expr, const Operand &selector);
  void addLabel(const ast::Stmt &label, const Operand &selector, ir::Block &block,
                std::map<int64_t, SourceRange> &seen);
  void returnStatement(const ast::Stmt &stmt);
  void jump(ir::Op op, llvm::ArrayRef<Value *> operands = {});

  // expressions.cpp
  Operand expression(const ast::Expr &expr);
  Operand evaluate(const ast::Expr &expr);
  Operand rvalue(const ast::Expr &expr) { return read(expression(expr)); }
  Operand identifier(const ast::Expr &expr);
  Operand operandFor(Symbol &symbol);
  Operand assignment(const ast::Expr &expr);
  Operand step(const ast::Expr &expr);
  Operand binaryChain(const ast::Expr &expr);
  Operand logical(const ast::Expr &expr, const Operand &left);
  Operand conditional(const ast::Expr &expr);
  struct Branch {
    ir::Block *block;
    Operand result;
  };
  Branch branch(const ast::Expr &expr);
  Value *choose(Value *condition, const Branch &onTrue, const Branch &onFalse, Tok op);
  std::optional<int64_t> constantInteger(const ast::Expr &expr, const char *what,
                                         const Type **type = nullptr);

  // places.cpp
  Operand read(const Operand &operand);
  bool checkWritable(const Operand &target, const char *action);
  void write(const Operand &target, Value *value);
  void markUse(const Operand &operand, bool GlobalInfo::*use);
  Operand element(Operand whole, unsigned index);
  Operand index(const ast::Expr &expr);
  bool checkConstantIndex(const Operand &base, const Operand &index, int64_t known);
  bool checkVariableIndex(const Operand &base, const Operand &index);
  Operand member(const ast::Expr &expr);
  Operand swizzle(Operand base, const ast::Expr &expr);
  Operand length(const ast::Expr &call);

  // operators.cpp
  bool converts(ir::Scalar from, ir::Scalar to) const;
  bool converts(const Type *from, const Type *to) const;
  Operand convert(const Operand &operand, const Type *to, const llvm::Twine &context);
  bool requireArithmetic(const Type *type, const ast::Expr &expr);
  Operand unary(const ast::Expr &expr);
  Operand binary(const ast::Expr &expr, Tok op, const Operand &left, const Operand &right);
  Value *arithmetic(ir::Op op, Value *left, Value *right);
  Value *matrixProduct(Value *left, Value *right);
  Value *compare(ir::Op op, Value *left, Value *right);

  // constructors.cpp
  Operand construct(const Type *type, const ast::Expr &call);
  Operand constructBasic(const Type *type, llvm::ArrayRef<Operand> arguments, SourceRange range);
  Value *gatherComponents(const Type *type, llvm::ArrayRef<Operand> arguments);
  Value *constructMatrix(const Type *type, Value *source);
  Operand constructAggregate(const Type *type, llvm::ArrayRef<Operand> elements, SourceRange range);
  Operand combine(const Type *type, llvm::ArrayRef<Operand> arguments, SourceRange range);
  Operand initializer(const ast::Expr &expr, const Type *type);

  // prints.cpp
  static bool isPrint(const ast::Expr &call);
  Operand print(const ast::Expr &call);

  // calls.cpp
  Operand call(const ast::Expr &expr);
  std::optional<Arguments> evaluateArguments(const ast::Expr &expr);
  Operand callSubroutine(const ast::Expr &expr, const Operand &uniform);
  Operand emitCall(const ast::Expr &expr, const Overload &overload, Arguments &arguments,
                   Value *index = nullptr);
  bool readArguments(const Overload &overload, Arguments &arguments, ir::Values &values);
  bool checkArgument(const Overload &overload, const BuiltinParam &param, const Operand &argument);
  bool checkImageArgument(const Overload &overload, const BuiltinParam &param,
                          const Operand &argument);
  bool checkConstantArgument(const Overload &overload, const BuiltinParam &param,
                             const Operand &argument);

  // overloads.cpp
  Candidates candidatesFor(Name *name);
  const Overload *chooseOverload(const ast::Expr &call, llvm::ArrayRef<const Overload *> candidates,
                                 llvm::ArrayRef<Argument> arguments);
  bool accepts(const BuiltinParam &param, const Type *argument) const;
  void reportNoOverload(const ast::Expr &call, llvm::ArrayRef<const Overload *> candidates,
                        llvm::ArrayRef<const Type *> arguments, bool isAmbiguous);

  Shader &shader_;
  Diagnostics &diags_;
  const Language &language_;
  const Options &options_;
  UseObserver noteUse_;
  ir::Module &module_;
  ir::Types &types_;
  Builtins builtins_;
  Scopes scopes_;
  ir::Block &globalInitializers_; // they end up at the start of main
  ir::Builder builder_;

  unsigned depth_ = 0;
  uint64_t expanded_ = 0;
  // Counts the operations that a constant expression may not contain (section 4.3.3), even if they
  // fold away. An expression is constant only if it leaves this unchanged.
  uint64_t nonConstants_ = 0;
  uint64_t sequences_ = 0;
  // Counts the uses of specialisation constants, and of anything that was declared with one.
  uint64_t specializedUses_ = 0, specializedUsesBeforeDeclaration_ = 0;
  llvm::StringSet<> unreported_; // names that were reported missing, or lost to a syntax error
  llvm::DenseMap<const Type *, TypeTraits> structTraits_;
  bool inFields_ = false;
  std::vector<ir::Inst *> impliedLengths_;

  std::deque<UserFunction> functions_;
  std::unordered_map<const Name *, std::vector<UserFunction *>> overloads_;
  llvm::DenseMap<const Overload *, UserFunction *> userOverloads_;
  std::vector<UserFunction *> subroutines_;
  std::vector<UserFunction::Call> globalCalls_;

  // Of the function being defined.
  UserFunction *function_ = nullptr;
  bool sawReturn_ = false;
  bool inLoop_ = false, inSwitch_ = false;
  std::vector<std::pair<Symbol *, SourceRange>> readsInLoop_; // of variables that are still unset
  ir::Inst *hoistBefore_ = nullptr; // the switch whose body is the innermost scope

  BlockDefaults uniformDefaults_, bufferDefaults_;
  std::map<int, int> counterOffsets_; // the next, by binding
  std::map<uint32_t, SourceRange> constantIds_;
  llvm::StringMap<Symbol *> builtinSymbols_;
  SourceRange localSizeAt_, perVertexAt_, pushConstantAt_;
  // The first explicit size of the per-vertex inputs, and of such outputs, and where it stands.
  std::pair<unsigned, SourceRange> inputVertices_, outputVertices_;
  Name fragCoordName_{"gl_FragCoord"}; // for a use that the source does not spell
  int defaultStream_ = -1;
  int depthLayout_ = -1;
  std::array<int, 3> localSizeIds_ = {-1, -1, -1};
};

} // namespace glslcl::glsl
