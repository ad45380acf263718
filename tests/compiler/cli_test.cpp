// The glslcl program, run as a user runs it.
#include "shaders.h"
#include "support/support.h"

#include <gmock/gmock.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace glslcl::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Cli : public testing::Test {
protected:
  Cli() {
    dir.write("a.comp", kCompute);
    dir.write("a.vert", kVertex);
    dir.write("a.frag", kFragment);
    dir.write("bad.frag", "void main() { oops; }\n");
  }

  RunResult shell(const std::string &line) {
    return run({"bash", "-c", "glslcl() { \"$TOOL\" \"$@\"; }; " + line},
               {.directory = dir.path(), .environment = {"TOOL=" + toolPath("glslcl")}});
  }
  std::string succeeds(const std::string &line) {
    RunResult result = shell(line);
    EXPECT_EQ(result.status, 0) << line << '\n' << result.err;
    return result.out;
  }
  std::string fails(const std::string &line) {
    RunResult result = shell(line);
    EXPECT_EQ(result.status, 1) << line;
    return result.err;
  }

  TempDir dir;
};

TEST_F(Cli, HelpManPageAndManualListTheSameOptions) {
  std::string help = succeeds("glslcl --help"), manual = readFile(sourcePath("docs/glslcl.md"));
  std::string page = succeeds(R"(glslcl --man | sed 's/\\-/-/g')");
  std::string options = succeeds(
      R"(glslcl -h | sed -n 's/^  -/-/p' | sed 's/  .*//' | grep -oE '(^| )-[-a-zA-Z0]+')");
  llvm::SmallVector<llvm::StringRef> names;
  llvm::StringRef(options).split(names, '\n', -1, false);
  EXPECT_GT(names.size(), 30U);
  for (llvm::StringRef name : names) {
    EXPECT_THAT(page, HasSubstr(name.trim().str()));
    EXPECT_THAT(manual, HasSubstr('`' + name.trim().str()));
  }
  EXPECT_THAT(succeeds("glslcl --version"), StartsWith("glslcl 0."));
}

TEST_F(Cli, BashCompletesOptionsAndTheirChoices) {
  const std::string load = "source <(glslcl --completion bash); ", show = "; echo ${COMPREPLY[*]}";
  EXPECT_EQ(succeeds(load + "_glslcl glslcl --refl a.comp" + show), "--reflect\n");
  EXPECT_EQ(succeeds(load + "_glslcl glslcl v --target-env" + show), "vulkan\n");
  EXPECT_EQ(
      succeeds(load + "COMP_WORDS=(glslcl -mfmt = n) COMP_CWORD=3; _glslcl glslcl n =" + show),
      "num\n");
  EXPECT_EQ(succeeds(load + "_glslcl glslcl '' -o" + show), "\n");
  EXPECT_THAT(fails("glslcl --completion csh"), HasSubstr("bash, zsh or fish"));
}

TEST_F(Cli, OutputsGetTheirNames) {
  EXPECT_EQ(succeeds("mkdir in out; cp a.comp in/d.comp; cp a.comp in/p.glsl; cp a.comp in/bare;"
                     "cd out; glslcl ../a.comp && glslcl -c -S ../a.frag && glslcl ../a.comp -ox &&"
                     "glslcl -c -fshader-stage=comp ../in/* && glslcl -fsyntax-only ../a.vert &&"
                     "LC_ALL=C ls -A"),
            "a.cl\na.frag.ir\nbare.cl\nd.comp.cl\np.cl\nx\n");
  EXPECT_EQ(succeeds("glslcl -fshader-stage=compute -c - <a.comp"), dir.read("out/a.cl"));
}

TEST_F(Cli, TheStageComesFromFlagThenPragmaThenExtension) {
  dir.write("p.frag", "#pragma shader_stage(vertex)\nvoid main() {}\n");
  dir.write("e.FRAG.glsl", "void main() {}\n");
  EXPECT_THAT(succeeds("glslcl -S -o- p.frag"), HasSubstr("shader vertex"));
  EXPECT_THAT(succeeds("glslcl -S -o- -fshader-stage=frag p.frag"), HasSubstr("shader fragment"));
  EXPECT_THAT(succeeds("glslcl -S -o- e.FRAG.glsl -fshader-stage=vert"),
              HasSubstr("shader fragment"));
  EXPECT_THAT(fails("glslcl - <a.comp"), StartsWith("<stdin>"));
  EXPECT_THAT(fails("cp a.vert a.geom; glslcl a.geom"), HasSubstr("geometry"));
}

TEST_F(Cli, IrTextIsKnownByItsExtensionInEitherCase) {
  EXPECT_EQ(succeeds("glslcl -S a.comp -o A.IR && glslcl A.IR -o-"), succeeds("glslcl a.comp -o-"));
}

TEST_F(Cli, MisuseIsNamed) {
  const std::pair<const char *, const char *> kCases[] = {
      {"", "no input files"},
      {"-O2 a.comp", "unknown argument: '-O2'"},
      {"--fast a.comp", "unsupported option: '--fast'"},
      {"a.comp -o", "'-o' needs a value"},
      {"missing.comp", "cannot read 'missing.comp': No such file"},
      {".", "Is a directory"},
      {"a.comp -o no/such.cl", "cannot write 'no/such.cl': No such file"},
      {"a.comp -o /dev/full", "No space left"},
      {"a.comp -o ./a.comp", "would overwrite an input"},
      {"-c a.comp ./a.comp", "two outputs"},
      {"-E a.vert a.frag -o x", "-o cannot be used with several"},
      {"a.comp a.vert a.frag", "-c compiles each"},
      {"-c - -", "only once"},
      {"-S a.comp --reflect x", "--reflect describes OpenCL C"},
      {"-M -MD a.comp", "together"},
      {"-MF x a.comp", "need -M or -MD"},
      {"-x hlsl a.comp", "by way of SPIR-V"},
      {"--passes=simplify a.comp", "--passes needs -S"},
      {"-S --passes=simplfy a.comp", "scalarize, simplify"},
      {"-S --print-after=simplify a.comp", "no pass runs"},
      {"-std=999 a.comp", "'999' is not a version"},
      {"--target=fpga a.comp", "choose from portable, gpu, cpu"},
      {"--target-env=opengl_compat a.comp", "target environment"},
      {"-fshader-stage=mesh a.comp", "not a valid stage"},
      {"--constant x=1 a.comp", "'x' is not a valid constant_id"},
      {"-flimit=MaxComputeWorkGroupSizeX a.comp", "value for MaxComputeWorkGroupSizeX"},
  };
  for (auto [arguments, message] : kCases) {
    std::string said = fails(std::string("glslcl ") + arguments);
    EXPECT_THAT(said, testing::AllOf(StartsWith("glslcl: error: "), HasSubstr(message)));
    EXPECT_THAT(said, Not(HasSubstr("generated")));
  }
}

TEST_F(Cli, AFailureLosesNothingAndStopsNoOtherInput) {
  dir.write("bad.frag.cl", "old");
  dir.write("warns.frag", kWarns);
  EXPECT_THAT(fails("glslcl -c bad.frag warns.frag"),
              EndsWith("1 warning and 1 error generated.\n"));
  EXPECT_EQ(dir.read("bad.frag.cl"), "old");
  EXPECT_TRUE(dir.has("warns.frag.cl"));

  fails("glslcl a.comp -o bad.frag.cl --reflect no/such.json");
  EXPECT_THAT(fails("ulimit -f 1; glslcl a.frag -o bad.frag.cl"), HasSubstr("File too large"));
  EXPECT_EQ(dir.read("bad.frag.cl"), "old");
  EXPECT_THAT(succeeds("ls -A"), Not(HasSubstr(".glslcl")));
}

TEST_F(Cli, DashGNamesTheLineOfEachStatement) {
  dir.write("store.h", "\n\nvoid put(vec4 v) { imageStore(picture, ivec2(0), v); }\n");
  dir.write("g.comp", "#version 430\nlayout(local_size_x = 1) in;\n"
                      "layout(r32f) uniform image2D picture;\n#include \"store.h\"\n"
                      "void main() {\n  put(tan(imageLoad(picture, ivec2(1))));\n}\n");
  EXPECT_THAT(succeeds("glslcl -g g.comp -o - | grep -v // | grep -B1 'tan('"),
              StartsWith("#line 6 \"g.comp\"\n"));
  EXPECT_THAT(succeeds("glslcl -g -O --target=gpu g.comp -o -"), HasSubstr("#line 3 \"store.h\""));
  EXPECT_THAT(succeeds("glslcl g.comp -o -"), Not(HasSubstr("#line")));
}

TEST_F(Cli, AClosedPipeIsAnError) {
  EXPECT_THAT(fails("exec 3> >(:); wait $!; glslcl a.comp -o - >&3"), HasSubstr("Broken pipe"));
}

// The link is a private stand-in for /dev/stdout.
TEST_F(Cli, ANameForADescriptorIsWrittenInPlace) {
  const std::string kernel = succeeds("glslcl a.comp -o -");
  succeeds("ln -s /proc/self/fd/1 stdout; ln -s stdout second;"
           "{ echo first; glslcl a.comp -o stdout; glslcl a.comp -o second; echo last; } >out;"
           "test -L stdout -a -L second");
  EXPECT_EQ(dir.read("out"), "first\n" + kernel + kernel + "last\n");
  EXPECT_EQ(succeeds("glslcl a.comp -o stdout | cat"), kernel);
  EXPECT_EQ(succeeds("mkfifo pipe; glslcl a.comp -o pipe & cat pipe; test -p pipe"), kernel);
  EXPECT_THAT(fails("ln -s /proc/self/fd/77 closed; glslcl a.comp -o closed"), HasSubstr("closed"));
}

TEST_F(Cli, AnOutputMayLieBehindADanglingLinkOrInAnOddFolder) {
  succeeds("mkdir 100%; ln -s 100%/new link; glslcl a.comp -o link; test -L link -a -s 100%/new");
  EXPECT_THAT(fails("ln -s loop loop; glslcl a.comp -o loop"), HasSubstr("symbolic links"));
}

TEST_F(Cli, AnOutputKeepsItsLinkAndMode) {
  EXPECT_EQ(succeeds("touch real; chmod 600 real; ln -s real link; glslcl a.comp -o link;"
                     "grep -q glslcl_main real && stat -c %a real"),
            "600\n");
}

TEST_F(Cli, MacrosAndWarningsFollowGlslc) {
  EXPECT_THAT(
      succeeds("echo '[A|B|C|D]' | glslcl -E -DA -DB=1 -DB=2 -D C=3 -DD=4 -UD - | tr -d ' '"),
      HasSubstr("[|2|3|D]"));
  EXPECT_THAT(fails("glslcl -DGL_x a.comp"), HasSubstr("GL_"));
  EXPECT_THAT(fails("glslcl -Werror -Da__b a.comp"), HasSubstr("a__b"));
  EXPECT_THAT(fails("glslcl -Werror -std=450 a.comp"), HasSubstr("overridden"));
  succeeds("glslcl -Werror -w -std=450 a.comp");
  EXPECT_THAT(succeeds("echo VULKAN | glslcl -E --target-env=vulkan1.2 -"), HasSubstr("100"));
}

TEST_F(Cli, HeadersAreSoughtBesideTheIncluderThenInOrder) {
  dir.write("src/m.frag",
            "#include \"h\"\n#include <h>\n#include \"../src/once\"\n#include \"once\"\n");
  dir.write("src/h", "beside\n");
  dir.write("src/once", "#pragma once\nsingle\n");
  dir.write("one/h", "first\n");
  dir.write("two/h", "second\n");
  EXPECT_EQ(succeeds("glslcl -E -I one -Itwo src/m.frag | grep -owE 'beside|first|second|single'"),
            "beside\nfirst\nsingle\n");
  dir.write("src/n.frag", "#include \"a.vert\"\n");
  EXPECT_THAT(fails("glslcl -E src/n.frag"), StartsWith("src/n.frag:1:"));
}

TEST_F(Cli, RulesNameTheRealOutputAndEscapeWhatMakeNeeds) {
  dir.write("my $a#.frag", "#include \"z z\"\n#include \"b\"\n#include \"z z\"\nvoid main() {}\n");
  dir.write("z z", "");
  dir.write("b", "");
  const std::string needs = ": my\\ $$a\\#.frag z\\ z b\n";
  EXPECT_EQ(succeeds("glslcl -M my*.frag"), "my\\ $$a\\#.frag.cl" + needs);
  EXPECT_EQ(succeeds("glslcl -M -MP -MT t -MF r my*.frag; cat r"), "t" + needs + "z\\ z:\nb:\n");
  EXPECT_EQ(succeeds("glslcl -MD my*.frag; cat a.cl.d"), "a.cl" + needs);
  EXPECT_EQ(succeeds("glslcl -MD -o obj my*.frag; cat obj.d"), "obj" + needs);
  succeeds("printf '\\tfalse\\n' >>obj.d; make -f obj.d -q && touch -d tomorrow 'z z' &&"
           "! make -f obj.d -q");

  EXPECT_EQ(succeeds("glslcl -M bad.frag"), "bad.frag.cl: bad.frag\n");
  fails("glslcl -MD bad.frag -o new; glslcl -MD bad.frag");
  EXPECT_EQ(dir.read("new.d"), "new: bad.frag\n");
  EXPECT_EQ(dir.read("a.cl.d"), "a.cl" + needs);
}

TEST_F(Cli, EmbeddedSourceAndCStringsStayText) {
  dir.write("q.frag", "/* \"\xC3\xA9\" \\\n#error ?\?/\n#error \r#error */\nvoid main() {}\n");
  dir.write("show.c",
            "#include <stdio.h>\nint main(void) { fputs(\n#include \"q.inc\"\n, stdout); }");
  std::string code = succeeds("glslcl -g q.frag -o -");
  EXPECT_THAT(code, StartsWith("// q.frag:\n// /* \"\xC3\xA9\" \\ //\n// #error ?\?/ //\n"
                               "// #error  #error */\n"));
  EXPECT_EQ(succeeds("glslcl -g -mfmt=c q.frag -o q.inc && cc -std=c99 show.c && ./a.out"), code);
}

TEST_F(Cli, IrTextCompilesLikeItsShader) {
  for (const char *shader : {"a.comp", "a.vert", "a.frag"})
    EXPECT_EQ(succeeds(std::string("glslcl -S -o- ") + shader + " | glslcl -x ir -O -o- -"),
              succeeds(std::string("glslcl -O -o- ") + shader));
  EXPECT_THAT(succeeds("glslcl -S -o- a.comp"), HasSubstr("call @imageLoad"));
  EXPECT_THAT(succeeds("glslcl -S -O a.comp; glslcl a.comp.ir && cat a.comp.ir"),
              Not(HasSubstr("call")));
}

TEST_F(Cli, APairLinksAndReflects) {
  succeeds("glslcl a.vert a.frag -fentry-point=draw --reflect r.json");
  for (const char *file : {"a.cl", "r.json"})
    EXPECT_THAT(dir.read(file),
                testing::AllOf(HasSubstr("draw_vertex"), HasSubstr("draw_fragment")));
}

TEST_F(Cli, OtherStagesAreCheckedLinkedAndWrittenAsIr) {
  dir.write("s.vert", "#version 450\nout vec3 v;\nvoid main() { v = vec3(1); }\n");
  dir.write("s.tesc", "#version 450\nlayout(vertices = 3) out;\nin vec3 v[];\npatch out vec3 p;\n"
                      "void main() { p = v[0]; barrier(); gl_TessLevelInner[0] = 1.0;\n"
                      "  gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; }\n");
  dir.write("s.tese", "#version 450\nlayout(quads, cw) in;\npatch in vec3 p;\nout vec3 e;\n"
                      "void main() { e = p * gl_TessCoord; }\n");
  dir.write("s.geom", "#version 450\nlayout(triangles) in;\nlayout(points, max_vertices = 2) out;\n"
                      "in vec3 e[];\nout vec3 g;\nvoid main() { g = e[2]; EmitVertex(); }\n");
  dir.write("s.frag", "#version 450\nin vec3 g;\nout vec3 c;\nvoid main() { c = g; }\n");
  succeeds("glslcl --verify --link -fsyntax-only s.*");
  EXPECT_THAT(fails("glslcl --link -fsyntax-only s.vert s.geom"),
              HasSubstr("'e' is read here, but the vertex shader has no output"));
  EXPECT_THAT(fails("glslcl --link -fsyntax-only s.vert s.tesc"),
              HasSubstr("needs a tessellation"));
  EXPECT_THAT(
      fails("sed 's/vec3 p/float p/' s.tese >b.tese; glslcl --link -S s.{vert,tesc} b.tese"),
      HasSubstr("but 'vec3' in the tessellation control shader"));
  EXPECT_THAT(succeeds("glslcl -S -o- s.geom"),
              HasSubstr("shader geometry input=triangles output=points vertices=2"));
  for (const std::string stage : {"s.tesc", "s.tese", "s.geom"}) {
    EXPECT_EQ(succeeds("glslcl -S -o- " + stage + " | glslcl -x ir -S -o- -"),
              succeeds("glslcl -S -o- " + stage));
    succeeds("glslcl -O -S --verify " + stage);
    EXPECT_THAT(fails("glslcl " + stage), testing::AllOf(HasSubstr("cannot become OpenCL C"),
                                                         EndsWith("1 error generated.\n")));
  }
  EXPECT_THAT(succeeds("glslcl -fshader-stage=geom --list-builtins"),
              HasSubstr("void EmitStreamVertex(int stream);"));
}

TEST_F(Cli, LoopAttributesSteerTheUnroller) {
  dir.write("u.comp", "#version 450\n#extension GL_EXT_control_flow_attributes : require\n"
                      "layout(local_size_x = 1) in;\nbuffer B { float x; };\n"
                      "void main() { [[HINT]] for (int i = 0; i < N; ++i) x = x * x + 1.0; }\n");
  const std::string loops = "glslcl -O --target=gpu --print-after=lowerHandles u.comp 2>&1 ";
  EXPECT_THAT(succeeds(loops + "-DN=2 -DHINT=dependency_infinite"), Not(HasSubstr("loop")));
  EXPECT_THAT(succeeds(loops + "-DN=2 -DHINT=dont_unroll"), HasSubstr("loop"));
  EXPECT_THAT(succeeds(loops + "-DN=250 -DHINT=dependency_infinite"), HasSubstr("loop"));
  EXPECT_THAT(succeeds(loops + "-DN=250 -DHINT=unroll"), Not(HasSubstr("loop")));
}

TEST_F(Cli, ExplainPrintsRemarks) {
  EXPECT_THAT(succeeds("glslcl -O --target=cpu --explain a.comp 2>&1"),
              StartsWith("a.comp: remark: "));
}

TEST_F(Cli, PrintAfterShowsTheIrOrListsThePasses) {
  EXPECT_THAT(succeeds("glslcl --print-after=lowerStage a.comp 2>&1"),
              testing::AllOf(StartsWith("// After lowerStage:\n"), HasSubstr("call @shader_main")));
  EXPECT_THAT(fails("glslcl --print-after=lanes a.comp"), HasSubstr("these did: lowerStage, "));
}

TEST_F(Cli, ChosenPassesRunOnALibrary) {
  dir.write("lib.frag", "float twice(float x) { float y = x; return 2.0 * y; }\n");
  EXPECT_THAT(succeeds("glslcl -S lib.frag -o-"), HasSubstr("store"));
  const std::string promoted = succeeds("glslcl -S --passes=promoteVariables lib.frag -o-");
  EXPECT_THAT(promoted, HasSubstr("func @twice"));
  EXPECT_THAT(promoted, Not(HasSubstr("store")));
  EXPECT_THAT(succeeds("glslcl -S -O --print-after=scalarize lib.frag 2>&1"),
              StartsWith("// After scalarize:"));
  EXPECT_THAT(fails("glslcl lib.frag"), HasSubstr("main"));
}

TEST_F(Cli, AFlagThatChangesNothingIsNamed) {
  EXPECT_EQ(succeeds("glslcl -S --fix-format rgba8 a.comp 2>&1"),
            "glslcl: warning: --fix-format has no effect unless OpenCL C is made\n");
  dir.write("idle.comp", "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}\n");
  EXPECT_THAT(succeeds("glslcl --image-objects idle.comp 2>&1"), HasSubstr("no picture can be"));
}

TEST_F(Cli, MessagesOfABatchKeepTheOrderOfItsInputs) {
  dir.write("slow.frag", repeated(5000, "float f$(float x) { return x + $.0; }\n") + "oops\n");
  EXPECT_EQ(succeeds("cp bad.frag c.frag; glslcl -c slow.frag bad.frag a.comp c.frag 2>&1 |"
                     "grep error: | cut -d: -f1 | uniq; ls *.cl"),
            "slow.frag\nbad.frag\nc.frag\na.comp.cl\n");
}

TEST_F(Cli, DiagnosticsComeAsOneJsonArray) {
  const std::string read = " 2>&1 | python3 -c 'import json, sys\n"
                           "for d in json.load(sys.stdin): print(*list(d.values())[:4])'";
  EXPECT_EQ(succeeds("glslcl -c -fdiagnostics-format=json bad.frag a.comp $'\\xff.frag'" + read),
            "error bad.frag 1 15\nerror  0 0\n");
  EXPECT_EQ(succeeds("glslcl -fdiagnostics-format=json a.comp 2>&1"), "[]\n");
}

TEST_F(Cli, OtherLanguagesAndBinaryFilesGetOneMessage) {
  dir.write("a.HLSL", "float4 main() : SV_Target { return 1; }\n");
  dir.write("b.comp", "@compute @workgroup_size(1) fn main() {}\n");
  dir.write("c.comp", std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0 ", 20));
  for (const auto &[file, phrase] :
       {std::pair{"a.HLSL", "is HLSL"}, {"b.comp", "is WGSL"}, {"c.comp", "is a binary file"}}) {
    const std::string message = fails("glslcl " + std::string(file));
    EXPECT_THAT(message, HasSubstr(phrase));
    EXPECT_THAT(message, EndsWith("\n1 error generated.\n"));
    EXPECT_THAT(message, Not(HasSubstr("PNG")));
  }
}

TEST_F(Cli, OnlyAShadersOwnLongsAreLongs) {
  const std::string head = "#version 450\n#extension GL_ARB_gpu_shader_int64 : require\n"
                           "uniform sampler2D t; uniform uint n; out vec4 c;\n";
  dir.write("s.frag", head + "void main() { c = texture(t, vec2(n)) + texture(t, vec2(1)); }\n");
  dir.write("u.frag", head + "void main() { c = vec4(uint(uint64_t(n) * n >> 32)); }\n");
  dir.write("i.frag", head + "void main() { c = vec4(int64_t(n) * int64_t(n)); }\n");
  for (const std::string flags : {"-O0", "-O", "-O --target=gpu"}) {
    EXPECT_THAT(succeeds("glslcl s.frag -o- " + flags), Not(HasSubstr("long")));
    EXPECT_THAT(succeeds("glslcl u.frag -o- " + flags), Not(HasSubstr("size_t")));
    EXPECT_THAT(succeeds("glslcl i.frag -o- " + flags), HasSubstr("as_ulong("));
  }
}

TEST_F(Cli, ManyLookupsShareOneSamplerOrUseImageObjects) {
  dir.write("s.frag", "uniform sampler2D t;\nvoid main() {\n" +
                          repeated(9, "gl_FragColor += texture2D(t, gl_FragCoord.xy / $.0);") +
                          "}");
  EXPECT_THAT(succeeds("glslcl -O s.frag -o- | grep noinline"), HasSubstr("sample_sampler2D("));
  EXPECT_THAT(succeeds("glslcl -O --image-objects s.frag -o-"), HasSubstr("read_imagef("));
}

TEST_F(Cli, GlslcsFlagsAreAccepted) {
  EXPECT_EQ(succeeds("glslcl -fentry-point=main --target-spv=spv1.4 -finvert-y "
                     "-fimage-binding-base 3 -fubo-binding-base vert 2 a.comp -o- "
                     "'-flimit=MaxLights 8 MaxComputeWorkGroupCountX 9 MinProgramTexelOffset -8'"),
            succeeds("glslcl a.comp -o-"));
  EXPECT_THAT(fails("glslcl -fubo-binding-base vert a.comp"), HasSubstr("binding base"));
  dir.write("show.c", "#include <stdio.h>\nunsigned words[] = {\n#include \"w.inc\"\n};\n"
                      "int main(void) { fputs((char *)words, stdout); }");
  EXPECT_EQ(succeeds("glslcl -mfmt=num a.comp -o w.inc && cc show.c && ./a.out"),
            succeeds("glslcl a.comp -o-"));
}

TEST_F(Cli, AWarningIsChosenByItsName) {
  EXPECT_THAT(succeeds("glslcl -Da__b a.comp 2>&1"), HasSubstr("[-Wreserved-name]\n"));
  EXPECT_EQ(succeeds("glslcl -Da__b -Wno-reserved-name -Wall -Werror a.comp 2>&1"), "");
  succeeds("glslcl -Da__b -Werror -Wno-error=reserved-name a.comp");
  fails("glslcl -Da__b -Werror=reserved-name a.comp");
  EXPECT_THAT(fails("glslcl -Wreserved-nam a.comp"), HasSubstr("did you mean 'reserved-name'"));
}

TEST_F(Cli, MessagesShowMacrosRenamedLinesAndUnclosedHeaders) {
  dir.write("m.frag", "#define INNER(x) (x + oops)\n#define OUTER INNER(1)\n"
                      "#line 40 \"my file\"\nint a = OUTER;\n");
  EXPECT_EQ(fails("glslcl m.frag"), "my file:40:9: error: use of undeclared identifier 'oops'\n"
                                    "int a = OUTER;\n"
                                    "        ^~~~~\n"
                                    "m.frag:2:15: note: expanded from macro 'OUTER'\n"
                                    "#define OUTER INNER(1)\n"
                                    "              ^~~~~\n"
                                    "m.frag:1:23: note: expanded from macro 'INNER'\n"
                                    "#define INNER(x) (x + oops)\n"
                                    "                      ^~~~\n"
                                    "1 error generated.\n");
  dir.write("open.h", "void f() {\n  if (true) {\n}\n");
  dir.write("h.frag", "#include \"open.h\"\nvoid main() {}\n");
  EXPECT_THAT(fails("glslcl h.frag"),
              HasSubstr("open.h:1:10: error: this '{' is not closed before the end of 'open.h'"));
}

TEST_F(Cli, PromisesAreCompiledInOrRefused) {
  dir.write("p.comp", "#version 450\nlayout(local_size_x = 8) in;\nuniform sampler2D src;\n"
                      "writeonly uniform image2D dst;\nuniform int n;\nuniform B { vec2 gain; };\n"
                      "void main() {\n  ivec2 p = ivec2(gl_GlobalInvocationID);\n"
                      "  imageStore(dst, p, texture(src, vec2(p * n)) * gain.y);\n}\n");
  const std::string compile = "glslcl -O --target=cpu p.comp -o- ";
  EXPECT_THAT(succeeds(compile + "--explain 2>&1"), HasSubstr("known only at run time"));
  EXPECT_THAT(succeeds(compile +
                       "--explain --fix-format r32f --fix-sampler nearest --fix-size 64x4 "
                       "--fix-extent 64x4 --fix-uniform n=12345 --fix-uniform gain=0,7.25 "
                       "--fix-buffers 2>&1"),
              testing::AllOf(HasSubstr("12345"), HasSubstr("7.25f"), Not(HasSubstr("run time"))));
  for (auto [promise, message] : {std::pair{"--fix-format out=rgba8", "it has dst, src"},
                                  {"--fix-format dst=r32ui", "does not suit 'dst'"},
                                  {"--fix-sampler cubic", "choose from nearest, linear"},
                                  {"--fix-size 4x", "not a size"},
                                  {"--fix-uniform gain=1", "takes 2 value(s), not 1"},
                                  {"--fix-uniform n=1.5", "is no 'int'"}})
    EXPECT_THAT(fails(compile + promise), HasSubstr(message));
}

TEST_F(Cli, ListsBuiltinsAndLimits) {
  const std::string count =
      " -fshader-stage=fragment --list-builtins | grep -cE '^[a-z0-9]+ image'";
  EXPECT_EQ(succeeds("glslcl -std=420" + count), "242\n");
  EXPECT_EQ(shell("glslcl -std=410" + count).out, "0\n");
  succeeds("glslcl --show-limits >limits; glslcl -flimit-file limits a.comp");
  dir.write("narrow", "\xEF\xBB\xBFMaxComputeWorkGroupSizeX 4\r\n");
  EXPECT_THAT(fails("glslcl -flimit-file narrow a.comp"), StartsWith("a.comp:2:"));
  EXPECT_THAT(fails("iconv -t UTF-16 limits | glslcl -flimit-file - a.comp"), HasSubstr("UTF-16"));
  EXPECT_THAT(fails("glslcl -flimit='MaxComputeWorkGroupSizeX 4' a.comp"), StartsWith("a.comp:2:"));
}

} // namespace
} // namespace glslcl::test
