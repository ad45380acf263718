// The patterns that random shaders are made of. A line that ends in `!` is kept by the reducer.
#include "random_grammar.h"

namespace glslcl::reference {

static void addScalarRules(Grammar &rules) {
  rules['x'] = {{"a", "b", "c", "d"}};
  rules['c'] = {{"x", "y", "z", "w"}};
  rules['j'] = {{"&", "|", "^"}};
  rules['k'] = {{"0", "1", "2", "3", "5", "8", "17", "40", "255", "1000003", "(-1)", "(-7)"}};
  rules['o'] = {{"0", "0", "1", "1", "(-1)", "(-1)", "2", "(-2)", "3", "4", "(-5)", "i0", "i1"}};
  rules['u'] = {{"radius", "count", "salt", "size.x", "size.y", "shift.x", "imageSize(src0).x",
                 "table[3]", "weights[count]", "load$I(ivec2(2, 1)).x"}};
  rules['i'] = {{"$x", "$x", "$x", "$x", "v.$c", "w.$c", "p.x", "p.y", "$k", "$u", "i0", "i1",
                 "$L.$c", "$L.x", "list[2]", "pair.first"},
                {"($i + $i)",
                 "($i + $i)",
                 "($i - $i)",
                 "($i * $i)",
                 "($i * $k)",
                 "($i ^ $i)",
                 "($i & $i)",
                 "($i | $i)",
                 "(~$i)",
                 "(-$i)",
                 "($i >> ($i & 31))",
                 "($i << ($i & 7))",
                 "int(uint($i) >> 3)",
                 "int(uint($i) / (uint($i) | 1u))",
                 "int(uint($i) % 7u)",
                 "($i / 4)",
                 "(($t).x % 4)",
                 "(($t).x $j $o)",
                 "((p.x << 29) >> 30)",
                 "bitfieldInsert($i, ($t).x, 0, 2)",
                 "(($i & 1023) % 5)",
                 "min($i, $i)",
                 "max($i, $i)",
                 "clamp($i, -9, 200)",
                 "abs($i >> 1)",
                 "sign($i)",
                 "int(min(uint($i), uint($i)))",
                 "bitCount($i)",
                 "findMSB($i)",
                 "findLSB($i)",
                 "bitfieldExtract($i, 3, 6)",
                 "($b ? $i : $i)",
                 "($b ? $i : $i)",
                 "int($b)",
                 "$v.$c",
                 "v[$i & 3]",
                 "list[$i & 3]",
                 "weights[$i & 7]",
                 "table[$i & 63]",
                 "table[CELL + $o + 16]",
                 "cells[CELL]",
                 "$q.x",
                 "$q.y",
                 "(p.x * $k + p.y)",
                 "load_$D($i).$c",
                 "int($f)",
                 "int($f)"}};
  rules['f'] = {{"float($x & 255)", "float(p.x)", "2.5"},
                {"floor(float($i & 255) * 0.375)", "dot(vec4($v & 15), vec4(1, 2, 0.5, 0.25))",
                 "mix(float($i & 255), float($i & 255), 0.25)", "abs(float($i & 255) - 99.5)",
                 "(fract(float($i & 255) * 0.125) * 8.0)", "floor(sqrt(float($i & 1023) + 0.5))",
                 "round(exp2(float($i & 7)))", "max($f, $f)", "step(9.5, $f)", "($b ? $f : -$f)",
                 "(mat2(1, 2, 0, 3) * vec2($q & 63)).y"}};
  rules['r'] = {{"<", "<", "<=", ">", ">=", "==", "!="}};
  rules['b'] = {{"flag", "(($x & 1) == 0)", "(($L.x & 3) != 0)", "(p.x $r $k)", "(p.y $r $k)",
                 "(p.x + $o $r size.x)", "(p.y + $o $r size.y)", "(p.x $r p.y)", "(i0 $r $o)",
                 "($u $r $k)", "((p.x & 3) == 1)", "((p.y & 1) == 0)", "(uint(p.x - 9) < 30u)"},
                {"($i $r $i)", "(($i & 7) $r 3)", "(uint($i) $r uint($i))", "($b && $b)",
                 "($b || $b)", "($b ^^ $b)", "(!$b)", "($f $r 20.25)", "any(lessThan($v, $v))",
                 "all(lessThan($q, size))", "any(greaterThanEqual($q, imageSize(src$I)))",
                 "all(greaterThanEqual($q, ivec2(0)))"}};
}

static void addVectorRules(Grammar &rules) {
  rules['t'] = {{"p", "p + ivec2($o, $o)", "p + ivec2($o, $o)", "ivec2(p.x + $o, p.y)",
                 "ivec2(p.x, p.y - $o)", "p + shift"}};
  rules['q'] = {{"p", "($t)", "($t)", "($t)", "clamp($t, ivec2(0), imageSize(src$I) - 1)",
                 "clamp($t, ivec2(0), size - 1)", "max(min($t, size - 1), 0)", "max($t, ivec2(0))"},
                {"($t)",
                 "($t)",
                 "min($t, imageSize(src$I) - 1)",
                 "clamp($t, 3, 50)",
                 "abs($t)",
                 "(($t + size) % size)",
                 "(2 * p + ivec2($o, $o))",
                 "(($t) >> 1)",
                 "(($t) / 2)",
                 "(p / 4 + p % 2)",
                 "(($t) $j $o)",
                 "((($t) & ~1) $j (p.yx & 1))",
                 "($t).yx",
                 "ivec2(size.x - 1 - p.x, p.y)",
                 "ivec2($o, p.y)",
                 "ivec2(p.x, $u & 15)",
                 "ivec2(p.x + p.y, p.y)",
                 "ivec2(uvec2(p) - 1u)",
                 "(p + (ivec2($i, $i) & 7) - 3)",
                 "ivec2($i, $i)",
                 "(p + ivec2(2147483600, 0))",
                 "ivec2(p.x * 1073741824, p.y)",
                 "($b ? $q : $q)",
                 "ivec2(p.x > 0 ? p.x - 1 : 0, p.y)",
                 "(($t) & 31)",
                 "spot"}};
  rules['L'] = {{"load$I($q)", "load$I($q)", "load$I($q)", "load$I($t)", "fetch($q)"}};
  rules['v'] = {{"v", "w", "$L", "$L"},
                {"($v + $v)", "($v * $i)", "($v ^ $v)", "($v >> 2)", "min($v, $v)", "$v.wxzy",
                 "ivec4($i, $i, $q)", "ivec4($i)", "($b ? $v : $v)", "load_$D($i)",
                 "mix($v, $v, lessThan($v, $v))", "ivec4(unpackUnorm4x8(uint($i)) * 255.0 + 0.5)",
                 "nearest($q)"}};
}

static void addStatementRules(Grammar &rules) {
  rules['='] = {{"=", "+=", "+=", "^=", "-="}};
  rules['s'] = {
      {"$x $= $i;",
       "$x $= $i;",
       "$x $= $i;",
       "$x = p.x + $k;",
       "$x = $u;",
       "++$x;",
       "v $= $v;",
       "w $= $v;",
       "v.$c $= $i;",
       "w[$i & 3] = $i;",
       "flag = $b;",
       "spot = $q;",
       "list[$i & 3] $= $i;",
       "list[1] = $i;",
       "pair = Pair($i, pair.first);",
       "store_$D($i, $v);",
       "store_$D($k, $v);",
       "cells[CELL] $= $i;",
       "$A",
       "$A",
       "$x += atomicAdd(cells[CELL], $i);",
       "if ($b) $X;",
       "if ($b) $X;"},
      {"if ($b) {\n$S\n}", "if ($b) {\n$S\n}", "if ($b) {\n$S\n}\nelse {\n$S\n}",
       "if (all(lessThan($Q, size)) && min($Q.x, $Q.y) >= 0) {\n  v += load$I($Q);\n$S\n}",
       "switch ($i & 3) {\ncase 0:!\n$S\ncase 2:!\n$S\n  break;\ndefault:!\n$S\n  ++a;!\n}"}};
  rules['l'] = {{"for ($n = 0; $n < 3; ++$n) {\n$B\n}", "for ($n = -1; $n <= 1; ++$n) {\n$B\n}",
                 "for ($n = -radius; $n <= radius; ++$n) {\n$B\n}",
                 "for ($n = count; $n > 0; $n -= 2) {\n$B\n}",
                 "for ($n = 0; $n < ($i & 3); ++$n) {\n$B\n}",
                 "for ($n = p.x & 3; $n < 6; $n += 2) {\n$B\n}",
                 "for ($n = 0; $n < 9; ++$n) {\n  if ($b) break;\n$B\n}",
                 "{\n  $n = 0;!\n  while (++$n < 5 && $b) {!\n  $B\n  }!\n}",
                 "{\n  $n = 0;!\n  do {!\n  $B\n  } while (++$n < 4 && $b);!\n}"}};
  rules['e'] = {{"1", "1", "2", "radius"}};
  rules['g'] = {{"p + ivec2(x, y)", "clamp(p + ivec2(x, y), ivec2(0), imageSize(src$I) - 1)",
                 "min(max(p - ivec2(y, x), 0), size - 1)", "2 * p + ivec2(x, y)"}};
  rules['w'] = {{"for (int y = -$e; y <= $e; ++y) for (int x = -$e; x <= $e; ++x) "
                 "v += load$I($g) * (weights[x + 2] + y);",
                 "for (int y = -1; y <= 1; ++y) for (int x = -$e; x <= 1; ++x) "
                 "if ($b) w = max(w, load$I($g));",
                 "for (int x = 0, y = 1; x < 4; ++x) list[x] = load$I($g).x;",
                 "w += load$I($t) - 2 * load$I($t) + load$I($t);"}};
}

Grammar commonGrammar() {
  Grammar rules;
  addScalarRules(rules);
  addVectorRules(rules);
  addStatementRules(rules);
  return rules;
}

const std::vector<std::string> kBarrierGuards = {"",
                                                 "",
                                                 "if ($u $r $k) ",
                                                 "if ($b) ",
                                                 "for (int k = 0; k < 5; ++k) if (k < count) ",
                                                 "for (int k = $i & 3; k > 0; --k) "};

const std::vector<std::string> kBarrierPhases = {
    R"({
  tile[SLOT] = $i;!
  barrier();!
  $x $= tile[uint($i) % GROUP] + tile[(SLOT + 1) % GROUP];
  barrier();!
})",
    R"({
  for (int i = SLOT; i < TILE; i += GROUP) tile[i] = load$I(ORIGIN + ivec2(i % PITCH, i / PITCH) - 1).x;!
  barrier();!
  for (int y = 0; y < 3; ++y) for (int x = 0; x < 3; ++x) $x += tile[(LOCAL.y + y) * PITCH + LOCAL.x + x] << x;
  barrier();!
})",
    R"({
  tile[SLOT] = $i;!
  barrier();!
  for (int step = 1; step < GROUP; step *= 2) {!
    if (SLOT % (2 * step) == 0 && SLOT + step < GROUP) tile[SLOT] += tile[SLOT + step];!
    barrier();!
  }!
  $x $= tile[0];
  barrier();!
})",
    R"({
  for (int i = SLOT; i < 8; i += GROUP) tile[i] = 0;!
  barrier();!
  if ($b) atomicAdd(tile[$i & 7], $i);
$S
  barrier();!
  $x $= tile[$i & 7];
  barrier();!
})",
    R"(for (int turn = 0; turn < count; ++turn) {
  tile[SLOT] = $x + turn;!
  barrier();!
$S
  $x $= tile[GROUP - 1 - SLOT];
  barrier();!
})"};

} // namespace glslcl::reference
