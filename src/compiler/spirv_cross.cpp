// Calls SPIRV-Cross. It is loaded at first use, because that takes as long as a small compile.
#include "compiler/spirv.h"

#include "glsl/ir/text/vocabulary.h"

#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/Endian.h>
#define SPV_ENABLE_UTILITY_CODE
#include <spirv_cross_c.h>

#include <set>
#include <stdexcept>

namespace glslcl::compiler {
namespace {

void *spirvCrossSymbol(const char *name) {
  static std::string failure;
  static llvm::sys::DynamicLibrary library =
      llvm::sys::DynamicLibrary::getPermanentLibrary(GLSLCL_SPIRV_CROSS, &failure);
  if (void *symbol = library.getAddressOfSymbol(name))
    return symbol;
  throw std::runtime_error("reading SPIR-V needs SPIRV-Cross (on Debian and Ubuntu: apt install "
                           "libspirv-cross-c-shared0): " +
                           (failure.empty() ? "it lacks " + std::string(name) : failure));
}
#define SPVC(NAME) reinterpret_cast<decltype(&spvc_##NAME)>(spirvCrossSymbol("spvc_" #NAME))

// By SpvExecutionModel.
constexpr Stage kStagesOfModels[] = {Stage::Vertex,   Stage::TessControl, Stage::TessEvaluation,
                                     Stage::Geometry, Stage::Fragment,    Stage::Compute};

Stage stageOfModel(SpvExecutionModel model) {
  return size_t(model) < std::size(kStagesOfModels) ? kStagesOfModels[model] : Stage::Infer;
}

constexpr size_t kHeaderWords = 5;

// SPIRV-Cross trusts its input, so a file that was cut short or mangled as text must stop here.
std::vector<SpvId> wordsOfModule(std::string_view bytes) {
  std::vector<SpvId> words(bytes.size() / 4);
  for (size_t i = 0; i < words.size(); ++i)
    words[i] = bytes[0] == 3 ? llvm::support::endian::read32le(&bytes[4 * i])
                             : llvm::support::endian::read32be(&bytes[4 * i]);
  size_t at = kHeaderWords;
  SpvId last = SpvOpNop;
  for (; at < words.size() && words[at] >> SpvWordCountShift; at += words[at] >> SpvWordCountShift)
    last = words[at] & SpvOpCodeMask;
  if (bytes.size() % 4 || at != words.size() || last != SpvOpFunctionEnd)
    throw std::runtime_error("this SPIR-V module is damaged or cut short, so spirv-cross cannot "
                             "read it; 'spirv-val FILE' says more");
  return words;
}

// A shift's count may be wider or narrower than its value. SPIRV-Cross then reinterprets the
// count's bits, and writes invalid GLSL, so this converts such counts first.
std::vector<SpvId> withPlainShifts(llvm::ArrayRef<SpvId> words) {
  constexpr size_t kBound = 3; // the word of the header that is above every id
  std::vector<SpvId> plain = words.take_front(kHeaderWords).vec();
  std::map<SpvId, SpvId> bits; // of the integer types, and of their values
  for (words = words.drop_front(kHeaderWords); !words.empty();) {
    llvm::SmallVector<SpvId> inst(words.begin(), words.begin() + (words[0] >> SpvWordCountShift));
    words = words.drop_front(inst.size());
    const auto op = SpvOp(inst[0] & SpvOpCodeMask);
    bool hasResult = false, hasType = false;
    SpvHasResultAndType(op, &hasResult, &hasType);
    if (inst.size() > 2 && (op == SpvOpTypeInt || op == SpvOpTypeVector))
      bits[inst[1]] = op == SpvOpTypeInt ? inst[2] : bits[inst[2]];
    else if (inst.size() > 2 && hasType && bits.contains(inst[1]))
      bits[inst[2]] = bits[inst[1]];
    if (op >= SpvOpShiftRightLogical && op <= SpvOpShiftLeftLogical && inst.size() == 5 &&
        bits[inst[4]] != bits[inst[1]]) {
      const SpvId converted = plain[kBound]++;
      plain.insert(plain.end(), {4U << SpvWordCountShift | SpvOpSConvert, inst[1], converted,
                                 std::exchange(inst[4], converted)});
    }
    llvm::append_range(plain, inst);
  }
  return plain;
}

// The first `count` operands of each instruction with this opcode.
std::vector<llvm::ArrayRef<SpvId>> operandsOfEach(llvm::ArrayRef<SpvId> words, SpvOp op,
                                                  size_t count) {
  std::vector<llvm::ArrayRef<SpvId>> found;
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> SpvWordCountShift)
    if ((words[at] & SpvOpCodeMask) == op && words[at] >> SpvWordCountShift > count)
      found.push_back(words.slice(at + 1, count));
  return found;
}

bool saysItIsGlsl(llvm::ArrayRef<SpvId> words) {
  return llvm::any_of(operandsOfEach(words, SpvOpSource, 1), [](llvm::ArrayRef<SpvId> language) {
    return language[0] == SpvSourceLanguageGLSL || language[0] == SpvSourceLanguageESSL;
  });
}

class Decompiler {
public:
  Decompiler() { check(SPVC(context_create)(&context_)); }
  ~Decompiler() { destroy_(context_); }
  Decompiler(const Decompiler &) = delete;
  Decompiler &operator=(const Decompiler &) = delete;

  Decompiled run(const std::vector<SpvId> &words, Stage stage, const std::string &entryPoint,
                 bool isLinked) {
    spvc_parsed_ir parsed = nullptr;
    check(SPVC(context_parse_spirv)(context_, words.data(), words.size(), &parsed));
    check(SPVC(context_create_compiler)(context_, SPVC_BACKEND_GLSL, parsed,
                                        SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_));
    chooseEntryPoint(stage, entryPoint);
    findResources();
    findLooseUniforms(words);
    chooseDialect();
    const std::vector<std::pair<SpvId, std::string>> blocks = nameBlocks(saysItIsGlsl(words));
    nameTheNameless(!isLinked ? "" : result_.stage == Stage::Vertex ? "vertex_" : "fragment_");
    const std::vector<std::string> before = allNames();
    const char *glsl = nullptr;
    check(SPVC(compiler_compile)(compiler_, &glsl));
    result_.glsl = glsl;
    const auto note = [](auto &names, const std::string &own, const std::string &spelled) {
      if (spelled != own && !own.empty() && llvm::all_of(own, ir::vocabulary::isWordCharacter))
        names[spelled] = own;
    };
    for (const auto &[own, spelled] : llvm::zip(before, allNames()))
      note(result_.names, own, spelled);
    for (const auto &[id, own] : blocks)
      note(result_.blockNames, own, SPVC(compiler_get_remapped_declared_block_name)(compiler_, id));
    return std::move(result_);
  }

private:
  struct Variable : spvc_reflected_resource {
    spvc_resource_type kind; // unknown for a uniform outside any block

    bool isBlock() const {
      return kind == SPVC_RESOURCE_TYPE_UNIFORM_BUFFER ||
             kind == SPVC_RESOURCE_TYPE_STORAGE_BUFFER || kind == SPVC_RESOURCE_TYPE_PUSH_CONSTANT;
    }
  };

  void check(spvc_result status) const {
    if (status == SPVC_ERROR_OUT_OF_MEMORY)
      throw std::bad_alloc();
    if (status != SPVC_SUCCESS)
      throw std::runtime_error("spirv-cross cannot read this SPIR-V: " +
                               std::string(SPVC(context_get_last_error_string)(context_)));
  }

  void chooseEntryPoint(Stage stage, const std::string &wanted) {
    const spvc_entry_point *first = nullptr;
    size_t count = 0;
    check(SPVC(compiler_get_entry_points)(compiler_, &first, &count));
    std::vector<spvc_entry_point> fitting;
    std::vector<std::string> names;
    for (const spvc_entry_point &entry : llvm::make_range(first, first + count)) {
      names.emplace_back(entry.name);
      if (const Stage own = stageOfModel(entry.execution_model);
          own != Stage::Infer && (stage == Stage::Infer || stage == own))
        fitting.push_back(entry);
    }
    if (fitting.empty())
      throw std::runtime_error(stage == Stage::Infer
                                   ? "this SPIR-V has no entry point of a stage that glslcl has"
                                   : "this SPIR-V has no entry point of the stage that was given");
    if (fitting.size() > 1)
      std::erase_if(fitting, [&](const spvc_entry_point &entry) { return entry.name != wanted; });
    if (fitting.size() != 1)
      throw std::runtime_error("this SPIR-V has the entry points " + llvm::join(names, ", ") +
                               "; choose one with -fentry-point or -fshader-stage");
    result_.entryPoint = fitting[0].name;
    result_.stage = stageOfModel(fitting[0].execution_model);
    check(SPVC(compiler_set_entry_point)(compiler_, fitting[0].name, fitting[0].execution_model));
    if (count > 1) { // leave out what only the others use
      spvc_set active = nullptr;
      check(SPVC(compiler_get_active_interface_variables)(compiler_, &active));
      check(SPVC(compiler_set_enabled_interface_variables)(compiler_, active));
    }
  }

  void findResources() {
    spvc_resources resources = nullptr;
    check(SPVC(compiler_create_shader_resources)(compiler_, &resources));
    for (int number = SPVC_RESOURCE_TYPE_UNIFORM_BUFFER;
         number <= SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS; ++number) {
      const auto kind = static_cast<spvc_resource_type>(number);
      const spvc_reflected_resource *first = nullptr;
      size_t count = 0;
      check(SPVC(resources_get_resource_list_for_type)(resources, kind, &first, &count));
      for (const spvc_reflected_resource &resource : llvm::make_range(first, first + count))
        variables_.push_back({resource, kind});
    }
  }

  // SPIRV-Cross does not list these. glslc may give them bindings, which GLSL forbids.
  void findLooseUniforms(llvm::ArrayRef<SpvId> words) {
    for (const llvm::ArrayRef<SpvId> variable : operandsOfEach(words, SpvOpVariable, 3)) {
      const SpvId id = variable[1];
      if (variable[2] != SpvStorageClassUniformConstant ||
          std::ranges::count(variables_, id, &Variable::id))
        continue;
      variables_.push_back({{.id = id}, SPVC_RESOURCE_TYPE_UNKNOWN});
      for (const SpvDecoration decoration : {SpvDecorationBinding, SpvDecorationDescriptorSet})
        SPVC(compiler_unset_decoration)(compiler_, id, decoration);
    }
  }

  // Nothing in a module names its API. Where both could run it, they agree on its meaning.
  void chooseDialect() {
    SPVC(compiler_update_active_builtins)(compiler_);
    const auto reads = [&](SpvBuiltIn builtin) {
      return SPVC(compiler_has_active_builtin)(compiler_, builtin, SpvStorageClassInput);
    };
    const bool needsOpenGlText =
        reads(SpvBuiltInVertexId) || reads(SpvBuiltInInstanceId) ||
        std::ranges::count(variables_, SPVC_RESOURCE_TYPE_ATOMIC_COUNTER, &Variable::kind);
    const SpvExecutionMode *modes = nullptr;
    size_t count = 0;
    check(SPVC(compiler_get_execution_modes)(compiler_, &modes, &count));
    result_.isForOpenGl =
        needsOpenGlText || std::count(modes, modes + count, SpvExecutionModeOriginLowerLeft);

    spvc_compiler_options options = nullptr;
    check(SPVC(compiler_create_compiler_options)(compiler_, &options));
    for (const auto &[option, value] :
         {std::pair(SPVC_COMPILER_OPTION_GLSL_VERSION, 460U),
          {SPVC_COMPILER_OPTION_GLSL_ES, 0},
          {SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, !needsOpenGlText}})
      check(SPVC(compiler_options_set_uint)(options, option, value));
    check(SPVC(compiler_install_compiler_options)(compiler_, options));
  }

  std::string nameOf(SpvId id) const { return SPVC(compiler_get_name)(compiler_, id); }

  // GLSL knows a block by the name of its type. Other languages know it by its variable's, which
  // SPIRV-Cross uses if the type has none.
  std::vector<std::pair<SpvId, std::string>> nameBlocks(bool isGlsl) {
    std::vector<std::pair<SpvId, std::string>> blocks;
    for (const Variable &variable : variables_) {
      if (!variable.isBlock())
        continue;
      const bool byVariable = !isGlsl && !nameOf(variable.id).empty();
      blocks.emplace_back(variable.id, nameOf(byVariable ? variable.id : variable.base_type_id));
      if (byVariable)
        SPVC(compiler_set_name)(compiler_, variable.base_type_id, "");
    }
    return blocks;
  }

  // An optimiser strips names. One made of the binding stays the same from build to build.
  void nameTheNameless(const std::string &prefix) {
    for (const Variable &variable : variables_) {
      const auto number = [&](const char *word, SpvDecoration decoration) {
        return word +
               std::to_string(SPVC(compiler_get_decoration)(compiler_, variable.id, decoration));
      };
      const SpvId named = variable.isBlock() ? variable.base_type_id : variable.id;
      if (!nameOf(named).empty() || !nameOf(variable.id).empty() ||
          std::ranges::count(variables_, named, &Variable::base_type_id) > 1)
        continue;
      std::string name = number("binding", SpvDecorationBinding);
      if (const std::string set = number("set", SpvDecorationDescriptorSet); set != "set0")
        name.insert(0, set + '_');
      if (variable.kind == SPVC_RESOURCE_TYPE_PUSH_CONSTANT)
        name = "push";
      else if (variable.kind == SPVC_RESOURCE_TYPE_UNKNOWN)
        name = number("uniform", SpvDecorationLocation);
      else if (variable.kind == SPVC_RESOURCE_TYPE_STAGE_INPUT)
        name = number("input", SpvDecorationLocation);
      else if (variable.kind == SPVC_RESOURCE_TYPE_STAGE_OUTPUT)
        name = number("output", SpvDecorationLocation);
      SPVC(compiler_set_name)(compiler_, named, (prefix + name).c_str());
    }
  }

  // Those of the variables, and of the members of their types, always in the same order.
  std::vector<std::string> allNames() const {
    std::vector<std::string> names;
    std::vector<spvc_type_id> types;
    for (const Variable &variable : variables_) {
      names.push_back(nameOf(variable.id));
      if (variable.base_type_id)
        types.push_back(variable.base_type_id);
    }
    for (std::set<spvc_type_id> seen; !types.empty();) {
      const spvc_type type = SPVC(compiler_get_type_handle)(compiler_, types.back());
      types.pop_back();
      if (!type || !seen.insert(SPVC(type_get_base_type_id)(type)).second)
        continue;
      for (unsigned i = 0; i < SPVC(type_get_num_member_types)(type); ++i) {
        names.emplace_back(
            SPVC(compiler_get_member_name)(compiler_, SPVC(type_get_base_type_id)(type), i));
        types.push_back(SPVC(type_get_member_type)(type, i));
      }
    }
    return names;
  }

  decltype(&spvc_context_destroy) destroy_ = SPVC(context_destroy);
  spvc_context context_ = nullptr; // owns all else that the library makes
  spvc_compiler compiler_ = nullptr;
  std::vector<Variable> variables_;
  Decompiled result_;
};

#undef SPVC

} // namespace

Decompiled decompile(const Source &source, const std::string &entryPoint, bool isLinked) {
  const std::vector<SpvId> words = withPlainShifts(wordsOfModule(source.text));
  return Decompiler().run(words, source.stage, entryPoint, isLinked);
}

} // namespace glslcl::compiler
