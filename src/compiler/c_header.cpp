#include "compiler/c_header.h"

#include "opencl/interface/fields.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace glslcl::compiler {
namespace {

// Keywords of C and C++, and macros of their compilers, that a GLSL shader may use as names.
constexpr llvm::StringLiteral kWordsOfC[] = {
    "and",      "auto",    "catch",     "char",     "concept",  "constexpr", "delete", "errno",
    "explicit", "export",  "friend",    "linux",    "mutable",  "new",       "not",    "operator",
    "or",       "private", "protected", "register", "requires", "restrict",  "signed", "throw",
    "try",      "typeid",  "typename",  "unix",     "virtual",  "xor"};

// A bool becomes a 32-bit word, and a half becomes an integer that holds its bits.
std::string typeInC(ir::Scalar scalar) {
  if (scalar == ir::Scalar::Float || scalar == ir::Scalar::Double)
    return scalar == ir::Scalar::Float ? "float" : "double";
  return (ir::kindOf(scalar) == ir::NumberKind::Signed ? "int" : "uint") +
         std::to_string(8 * ir::bytesOf(scalar)) + "_t";
}

std::string lengthInC(unsigned count, bool isArray = false) {
  return count > 1 || isArray ? '[' + std::to_string(count) + ']' : "";
}

class HeaderWriter {
public:
  explicit HeaderWriter(std::string &text) : out_(text) {}

  void write(llvm::ArrayRef<opencl::Kernel> kernels) {
    const std::string guard = llvm::StringRef(kernels.front().name).upper() + "_PARAMETERS_H";
    out_
        << "/* Made by glslcl. Its manual describes each field under \"The kernel interface\". */\n"
        << "#ifndef " << guard << "\n#define " << guard << "\n\n"
        << "#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n\n";
    writeDescriptors();
    for (const opencl::Kernel &kernel : kernels) {
      writeBlock(kernel);
      writeArguments(kernel);
      writeFunctions(kernel);
    }
    out_ << "#endif\n";
    out_.flush();
  }

private:
  void writeDescriptors() {
    out_ << "#ifndef GLSLCL_DESCRIPTORS\n#define GLSLCL_DESCRIPTORS\n";
    for (const opencl::DescriptorType &type : opencl::descriptorTypes()) {
      out_ << "typedef struct {\n";
      for (const opencl::DescriptorField &field : type.fields)
        out_ << "  " << typeInC(field.scalar) << ' ' << field.name << lengthInC(field.count)
             << ";\n";
      out_ << "} glslcl_" << type.name << "_descriptor;\n\n";
    }
    out_ << "enum {\n";
    for (const ir::Format &format : ir::formats())
      out_ << "  glslcl_code_of_" << format.name << " = " << format.code() << ",\n";
    out_ << "};\n#endif\n\n";
  }

  std::string memberName(std::string_view name) {
    std::string identifier = opencl::asIdentifier(name);
    while (llvm::is_contained(kWordsOfC, identifier) || !members_.insert(identifier).second)
      identifier += '_';
    return identifier;
  }

  void padTo(uint32_t end) {
    if (end > end_)
      out_ << "  uint8_t " << memberName("reserved" + std::to_string(end_)) << '[' << end - end_
           << "];\n";
  }

  void writeBlock(const opencl::Kernel &kernel) {
    members_.clear();
    end_ = 0;
    out_ << "/* A uniform of 8 bytes may lie at any multiple of 4. Matrices go by column. */\n"
         << "#pragma pack(push, 4)\ntypedef struct {\n";
    for (const opencl::BlockPart &part : opencl::partsOfBlock(kernel.interface)) {
      padTo(part.offset);
      if (const opencl::Member *uniform = part.uniform)
        out_ << "  " << typeInC(uniform->scalar) << ' ' << memberName(part.name)
             << lengthInC(uniform->count, uniform->isArray) << lengthInC(uniform->columns)
             << lengthInC(uniform->rows) << ";\n";
      else
        out_ << "  glslcl_" << part.descriptor->name << "_descriptor " << memberName(part.name)
             << ";\n";
      end_ = part.offset + part.bytes;
    }
    padTo(kernel.interface.parameters.size());
    out_ << "} " << kernel.name << "_parameters;\n#pragma pack(pop)\n"
         << "typedef char " << kernel.name << "_check_size[sizeof(" << kernel.name
         << "_parameters) == " << kernel.interface.parameters.size() << " ? 1 : -1];\n\n";
  }

  void writeArguments(const opencl::Kernel &kernel) {
    members_.clear();
    const bool isByValue = kernel.arguments.front().kind == opencl::Argument::ParametersByValue;
    out_ << "enum {\n  /* 1 if argument 0 is the block itself, and 0 if it is a buffer that holds "
            "it. */\n"
         << "  " << kernel.name << "_parameters_by_value = " << isByValue << ",\n"
         << "  /* The argument that takes each resource's buffer. */\n";
    for (size_t i = 1; i < kernel.arguments.size(); ++i)
      out_ << "  " << kernel.name << "_"
           << memberName("argument " +
                         kernel.interface.resources[kernel.arguments[i].resource].name)
           << " = " << i
           << (kernel.arguments[i].kind == opencl::Argument::ImageObject ? ", /* an image2d_t */\n"
                                                                         : ",\n");
    out_ << "};\n\n";
  }

  void writeTriple(const char *name, const std::array<unsigned, 3> &values) {
    out_ << "  static const size_t " << name << "[3] = {" << values[0] << ", " << values[1] << ", "
         << values[2] << "};\n";
  }

  void writeFunctions(const opencl::Kernel &kernel) {
    const std::string block = kernel.name + "_parameters *parameters";
    std::vector<uint8_t> bytes = kernel.interface.parameters;
    while (bytes.size() > 1 && bytes.back() == 0)
      bytes.pop_back();
    out_ << "/* Gives the uniforms their initial values, and leaves every resource unbound. */\n"
         << "static inline void " << kernel.name << "_init(" << block << ") {\n"
         << "  static const uint8_t initial[] = {";
    for (size_t i = 0; i < bytes.size(); ++i)
      out_ << (i % 16 == 0 ? "\n    " : " ") << llvm::format_hex(bytes[i], 4) << ',';
    out_ << "\n  };\n  memset(parameters, 0, sizeof *parameters);\n"
         << "  memcpy(parameters, initial, sizeof initial);\n}\n\n";

    out_ << "/* Sets the extent to at least x * y * z invocations or pixels, and gives the sizes "
            "for\n"
         << " * clEnqueueNDRangeKernel, in three dimensions. Call it before passing the block. */\n"
         << "static inline void " << kernel.name << "_set_extent(" << block
         << ",\n    size_t x, size_t y, size_t z, size_t global[3], size_t local[3]) {\n";
    writeTriple("group", kernel.interface.localSize);
    writeTriple("each", kernel.launch.invocationsPerItem);
    writeTriple("items", kernel.launch.localSize);
    writeTriple("factor", {kernel.launch.widthFactor, 1, 1});
    out_ << R"(  const size_t wanted[3] = {x, y, z};
  for (int axis = 0; axis < 3; ++axis) {
    const size_t extent = (wanted[axis] + group[axis] - 1) / group[axis] * group[axis];
    const size_t needed = (extent + each[axis] - 1) / each[axis] * factor[axis];
    parameters->launch.extent[axis] = (uint32_t)extent;
    global[axis] = (needed + items[axis] - 1) / items[axis] * items[axis];
    local[axis] = items[axis];
  }
}

)";
  }

  llvm::raw_string_ostream out_;
  llvm::StringSet<> members_;
  uint32_t end_ = 0;
};

} // namespace

std::string cHeader(llvm::ArrayRef<opencl::Kernel> kernels) {
  std::string text;
  HeaderWriter(text).write(kernels);
  return text;
}

} // namespace glslcl::compiler
