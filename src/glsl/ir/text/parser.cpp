// Builds a module from IR text. It checks the syntax and that names exist; verify() does the rest.
#include "glsl/ir/text/reader.h"
#include "glsl/ir/text/text.h"

namespace glslcl::ir {
namespace {

class TextParser : TextReader {
public:
  TextParser(llvm::StringRef text, Module &module) : TextReader(text, module) {
    for (const OpInfo &op : kOps)
      ops_[op.mnemonic] = static_cast<Op>(&op - kOps);
  }

  void parseModule() {
    if (peek() == "\n")
      endLine();
    parseHeader();
    for (; !peek().empty(); endLine()) {
      if (accept("struct"))
        readStructDefinition();
      else if (accept("const"))
        readConstantDefinition();
      else if (accept("func"))
        parseFunction();
      else if (auto space = acceptOneOf(vocabulary::kSpaces))
        parseGlobal(static_cast<Space>(*space));
      else
        expected("a struct, constant, global or function");
    }
    for (auto [function, use] : mentioned_)
      if (!function->type())
        fail(use, "'" + use + "' is not defined");
    module_.functions = std::move(defined_);
  }

private:
  struct Declaration {
    llvm::StringRef label;
    const Type *type;
  };

  template <typename Owner, size_t N>
  bool acceptFlag(Owner &owner, const vocabulary::Property<Owner, bool> (&flags)[N]) {
    for (const auto &flag : flags)
      if (accept(flag.word))
        return owner.*flag.member = true;
    return false;
  }

  void parseHeader() {
    if (accept("version")) {
      llvm::StringRef number = peek();
      if (readInteger<unsigned>() != kTextVersion)
        fail(number, "this is version " + number + " of the IR text; only version " +
                         llvm::Twine(kTextVersion) + " can be read");
      endLine();
    }
    if (!accept("shader"))
      return;
    ShaderInfo &shader = module_.shader;
    std::optional<unsigned> stage = acceptOneOf(vocabulary::kStages);
    if (!stage)
      expected("a stage, such as 'vertex', 'fragment' or 'compute'");
    shader.stage = static_cast<Stage>(*stage);
    if (accept("local_size"))
      for (unsigned axis = 0; axis < 3; ++axis) {
        expect(axis ? "," : "=");
        shader.localSize[axis] = readInteger<unsigned>();
      }
    for (const auto &[word, member, values] : vocabulary::kPrimitiveProperties)
      if (accept(word))
        shader.primitives.*member = readSetting(values);
    while (acceptFlag(shader, vocabulary::kShaderFlags))
      ;
    endLine();
  }

  int readSetting(vocabulary::Words values) {
    expect("=");
    if (values.empty())
      return readInteger<int>();
    const std::optional<unsigned> value = acceptOneOf(values);
    if (!value)
      expected("one of " + llvm::join(values, ", "));
    return static_cast<int>(value.value_or(0));
  }

  Declaration readDeclaration(char sigil) {
    llvm::StringRef label = takeLabel(sigil);
    expect(":");
    return {label, readType()};
  }

  void parseGlobal(Space space) {
    auto [label, type] = readDeclaration('@');
    Global *global = module_.addGlobal(nameOfLabel(label), type, space);
    define<Value>(symbols_, label, global);
    while (true) {
      if (accept("std140")) {
        global->packing = Packing::Std140;
      } else if (accept("scalar")) {
        global->packing = Packing::Scalar;
      } else if (accept("alias")) {
        expect("=");
        global->aliasClass = readInteger<unsigned>();
      } else if (!acceptFlag(*global, vocabulary::kGlobalFlags) &&
                 !acceptDecoration(global->decorations)) {
        break;
      }
    }
    if (accept("="))
      global->initializer = readConstant();
  }

  // A symbol that is used before its definition can only be a function; it has no type until then.
  Value *symbol(llvm::StringRef label) {
    Value *&value = symbols_[label];
    if (!value) {
      Function *function = module_.addFunction(nameOfLabel(label), module_.types.voidType(), {});
      function->setType(nullptr);
      mentioned_.emplace_back(function, label);
      value = function;
    }
    return value;
  }

  void defineLocal(llvm::StringRef label, Value *value) {
    if (std::string name = nameOfLabel(label); !name.empty())
      value->name = module_.save(name);
    define(locals_, label, value);
  }

  Param *defineParam(const Declaration &declaration, Inst *owner) {
    Param *param = module_.newParam(declaration.type, owner);
    defineLocal(declaration.label, param);
    return param;
  }

  llvm::SmallVector<Declaration, 2> readDeclarations() {
    llvm::SmallVector<Declaration, 2> declarations;
    if (atLabel('%'))
      do
        declarations.push_back(readDeclaration('%'));
      while (accept(","));
    return declarations;
  }

  void parseFunction() {
    llvm::StringRef label = takeLabel('@');
    auto *function = dyn_cast<Function>(symbol(label));
    if (!function || function->type())
      fail(label, "'" + label + "' is defined twice");
    defined_.push_back(function);
    locals_ = {};
    expect("(");
    for (const Declaration &declaration : readDeclarations())
      function->params.push_back(defineParam(declaration, nullptr));
    expect(")");
    function->setType(accept("->") ? readType() : module_.types.voidType());
    while (acceptFlag(*function, vocabulary::kFunctionFlags))
      ;
    if (accept("=")) {
      function->intrinsic = readOperation();
    } else if (peek() == "{") {
      function->body = module_.newBlock();
      parseBlock(*function->body, 0);
    }
  }

  uint64_t readSwizzle() {
    llvm::StringRef letters = peek();
    bool wide = letters.consume_front("s");
    if (letters.empty() || letters.size() > 16)
      expected("the components of a swizzle");
    uint64_t attr = 0;
    for (char letter : llvm::reverse(letters)) {
      size_t component = wide ? llvm::hexDigitValue(letter) : vocabulary::kComponents.find(letter);
      if (component > 15)
        expected("the components of a swizzle");
      attr = attr << 4 | component;
    }
    take();
    return attr;
  }

  uint64_t readAttribute(Op op) {
    const AttrKind kind = info(op).attr;
    if (kind == AttrKind::Index || (!peek().empty() && llvm::isDigit(peek()[0])))
      return readInteger<uint64_t>();
    if (kind == AttrKind::Swizzle)
      return readSwizzle();
    vocabulary::AttributeWords named = vocabulary::wordsFor(op);
    uint64_t attr = 0;
    do {
      std::optional<unsigned> word = acceptOneOf(named.words);
      if (!word)
        expected(named.words.empty() ? "no attribute" : "one of " + llvm::join(named.words, ", "));
      attr |= named.areFlags ? 1U << *word : *word;
    } while (named.areFlags && accept(","));
    return attr;
  }

  Function::Intrinsic readOperation() {
    auto found = ops_.find(peek());
    if (found == ops_.end())
      expected("an instruction");
    take();
    Function::Intrinsic operation{found->second};
    if (accept("[")) {
      operation.attr = readAttribute(operation.op);
      expect("]");
    }
    return operation;
  }

  Value *readValue() {
    if (atLabel('%'))
      return lookUp(locals_, take());
    return atLabel('@') ? symbol(take()) : readConstant();
  }

  void parseBlock(Block &block, unsigned depth) {
    if (depth > kMaxBlockDepth)
      fail(peek(), "blocks nest more than " + llvm::Twine(kMaxBlockDepth) + " deep");
    expect("{");
    for (endLine(); !accept("}"); endLine()) {
      Inst *inst = parseInst();
      block.insert(block.end(), inst);
      if (inst->nest)
        parseParts(*inst, depth + 1);
    }
  }

  // Parses an instruction, but not its blocks.
  Inst *parseInst() {
    llvm::SmallVector<Declaration, 2> results = readDeclarations(), params;
    if (!results.empty())
      expect("=");
    auto [op, attr] = readOperation();
    Values operands;
    if (peek() != "\n" && peek() != "{" && !peek().empty())
      do {
        if (op == Op::Loop) {
          params.push_back(readDeclaration('%'));
          expect("=");
        }
        operands.push_back(readValue());
      } while (accept(","));

    bool isOwnResult = info(op).effect != Effect::Nests && !results.empty();
    if (isOwnResult && results.size() > 1)
      fail(results[1].label, "only 'if' and 'loop' have several results");
    const Type *type = isOwnResult ? results[0].type : module_.types.voidType();
    Inst *inst = module_.newInst(op, type, operands, attr);
    for (const Declaration &param : params)
      inst->nest->params.push_back(defineParam(param, inst));
    for (const Declaration &result : results) {
      if (isOwnResult)
        defineLocal(result.label, inst);
      else
        inst->nest->results.push_back(defineParam(result, inst));
    }
    return inst;
  }

  void parseParts(Inst &inst, unsigned depth) {
    if (inst.is(Op::Switch))
      return parseCases(inst, depth);
    parseBlock(inst.block(0), depth);
    if (inst.is(Op::Loop)) {
      expect("do");
      parseBlock(inst.block(kBody), depth);
    }
    if (accept(inst.is(Op::Loop) ? "step" : "else"))
      parseBlock(*inst.blocks().back(), depth);
  }

  void parseCases(Inst &inst, unsigned depth) {
    expect("{");
    for (endLine(); !accept("}"); endLine()) {
      expect("case");
      Block *block = module_.newBlock(&inst);
      while (peek() != "{" && peek() != "default")
        block->labels.push_back(atLabel('-') ? readInteger<int32_t>() : readInteger<uint32_t>());
      block->isDefault = accept("default");
      parseBlock(*block, depth);
    }
  }

  llvm::StringMap<Op> ops_;
  llvm::StringMap<Value *> symbols_, locals_;
  std::vector<std::pair<Function *, llvm::StringRef>> mentioned_;
  std::vector<Function *> defined_;
};

} // namespace

ParseResult parse(llvm::StringRef text) {
  auto module = std::make_unique<Module>();
  try {
    TextParser(text, *module).parseModule();
    return {std::move(module)};
  } catch (const TextError &error) {
    llvm::StringRef before = text.take_front(error.where - text.data());
    return {nullptr, error.what(), static_cast<unsigned>(before.count('\n') + 1),
            static_cast<unsigned>(before.size() - before.rfind('\n'))};
  } catch (const LimitError &error) {
    return {nullptr, error.what()};
  }
}

} // namespace glslcl::ir
