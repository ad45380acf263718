// Rewrites what only glslcl and Vulkan accept, and sets uniforms by their declared types.
#include "gl_program.h"

#include "effect/formats/text.h"

#include <llvm/Support/Regex.h>

#include <algorithm>

namespace glslcl::reference {
namespace {

// OpenGL's #line takes no file name, and its layouts have no sets or push constants.
std::string forOpenGl(const Source &source, const CompileOptions &options, bool asDesktop) {
  std::string text;
  const effect::Text whole = {{}, source.text};
  for (const effect::Line &line : effect::linesOf(whole)) {
    std::string kept = effect::directiveOn(line.text, "line") ? "" : line.text.str();
    if (const size_t at = kept.find("push_constant"); at != std::string::npos)
      kept.replace(at, 13, "std140");
    if (options.environment == Environment::Vulkan && kept.find("layout") != std::string::npos)
      kept = llvm::Regex("set *= *[0-9]+ *,|, *set *= *[0-9]+").sub("", kept);
    if (effect::directiveOn(line.text, "version")) {
      kept = asDesktop ? "#version 450 compatibility" : kept;
      // Mesa reserves the first of these words, and NVIDIA the second.
      kept += "\n#define packed packed_\n#define char char_";
      for (const auto &[name, value] : options.macros)
        kept.append("\n#define ").append(name).append(" ").append(value);
    }
    text += kept + '\n';
  }
  return text;
}

template <class T>
std::vector<T> as(const std::vector<double> &values) {
  std::vector<T> result(values.size());
  std::ranges::transform(values, result.begin(),
                         [](double value) { return static_cast<T>(value); });
  return result;
}

GLint propertyOf(GLuint program, GLenum kind, GLuint index, GLenum property) {
  GLint value = 0;
  glGetProgramResourceiv(program, kind, index, 1, &property, 1, nullptr, &value);
  return value;
}

} // namespace

GlProgram::GlProgram(const effect::Pass &pass, const CompileOptions &options)
    : info_(reflect(pass.sources, options)) {
  const auto link = [&](bool asDesktop) {
    std::vector<std::pair<GLenum, std::string>> shaders;
    if (!info_.isCompute && !info_.hasVertexShader) {
      const std::string text = forOpenGl(pass.sources[0], options, asDesktop);
      shaders.emplace_back(GL_VERTEX_SHADER,
                           text.substr(0, text.find('\n', text.find("#version"))) + R"(
#if __VERSION__ >= 130
#define attribute in
#endif
attribute vec2 glslcl_corner;
void main() { gl_Position = vec4(glslcl_corner, 0.0, 1.0); })");
    }
    for (const Source &source : pass.sources)
      shaders.emplace_back(info_.isCompute   ? GL_COMPUTE_SHADER
                           : shaders.empty() ? GL_VERTEX_SHADER
                                             : GL_FRAGMENT_SHADER,
                           forOpenGl(source, options, asDesktop));
    name_ = linkGlProgram(shaders);
  };
  try {
    link(false);
  } catch (const std::runtime_error &) { // browsers allow more than OpenGL ES does
    link(true);
  }
  // Samplers of different types may not share a unit, even if nothing reads them.
  constexpr GLint kSpareUnit = 64;
  for (const ResourceInfo &info : info_.resources)
    if (info.kind == ResourceInfo::Kind::Sampler)
      glProgramUniform1i(name_, glGetUniformLocation(name_, info.name.c_str()),
                         kSpareUnit + GLint(info.imageType));
}

const ResourceInfo *GlProgram::find(const std::string &name) const {
  const auto found = std::ranges::find_if(info_.resources, [&](const ResourceInfo &it) {
    return name.empty() ? it.kind == ResourceInfo::Kind::Output && it.used : it.name == name;
  });
  return found == info_.resources.end() ? nullptr : &*found;
}

void GlProgram::setUniform(const std::string &name, std::vector<double> values) {
  for (const ResourceInfo &block : info_.resources)
    if (const VariableInfo *member = findMember(block, name))
      for (const std::string &full : {member->name, block.name + '.' + member->name})
        setMember(glGetProgramResourceIndex(name_, GL_UNIFORM, full.c_str()), values, *member);
  const auto uniform = std::ranges::find(info_.uniforms, name, &VariableInfo::name);
  const GLint location = glGetUniformLocation(name_, name.c_str());
  if (uniform == info_.uniforms.end() || location < 0)
    return;
  const unsigned rows = uniform->rows, each = rows * uniform->columns;
  const GLsizei count = std::clamp<size_t>(values.size() / each, 1, uniform->count);
  values.resize(size_t{each} * count);
  if (uniform->columns > 1)
    std::array{glProgramUniformMatrix2fv, glProgramUniformMatrix3fv,
               glProgramUniformMatrix4fv}[rows - 2](name_, location, count, false,
                                                    as<GLfloat>(values).data());
  else if (uniform->scalar == ScalarType::Int)
    std::array{glProgramUniform1iv, glProgramUniform2iv, glProgramUniform3iv,
               glProgramUniform4iv}[rows - 1](name_, location, count, as<GLint>(values).data());
  else if (uniform->scalar == ScalarType::Uint)
    std::array{glProgramUniform1uiv, glProgramUniform2uiv, glProgramUniform3uiv,
               glProgramUniform4uiv}[rows - 1](name_, location, count, as<GLuint>(values).data());
  else
    std::array{glProgramUniform1fv, glProgramUniform2fv, glProgramUniform3fv,
               glProgramUniform4fv}[rows - 1](name_, location, count, as<GLfloat>(values).data());
}

void GlProgram::setMember(GLuint index, const std::vector<double> &values,
                          const VariableInfo &member) {
  if (index == GL_INVALID_INDEX)
    return;
  const GLuint number = propertyOf(name_, GL_UNIFORM, index, GL_BLOCK_INDEX);
  Block &block = blocks_[number];
  block.bytes.resize(propertyOf(name_, GL_UNIFORM_BLOCK, number, GL_BUFFER_DATA_SIZE));
  const Bytes words = member.scalar == ScalarType::Float ? toBytes(as<GLfloat>(values))
                                                         : toBytes(as<GLint>(values));
  const size_t offset = propertyOf(name_, GL_UNIFORM, index, GL_OFFSET);
  for (size_t word = 0;
       word < std::min<size_t>(values.size(), size_t{member.rows} * member.columns); ++word)
    std::memcpy(&block.bytes[offset + word / member.rows * 16 + word % member.rows * 4],
                &words[4 * word], 4);
  block.buffer = {};
}

void GlProgram::use() {
  glUseProgram(name_);
  for (auto &[number, block] : blocks_) {
    if (!block.buffer)
      block.buffer = createGlBuffer(block.bytes);
    glUniformBlockBinding(name_, number, number);
    glBindBufferBase(GL_UNIFORM_BUFFER, number, block.buffer);
  }
}

} // namespace glslcl::reference
