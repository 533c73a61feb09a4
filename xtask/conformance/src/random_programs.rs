//! Random source that is worth optimizing, and safe to run.

use crate::Rng;
use crate::random_source::{Rule, expand};

/// Operands mostly have the types that their operator takes, and sit near the limits of folding.
/// Exponents, shifts and counts are small, so that evaluating what is not folded is quick.
#[rustfmt::skip]
pub(crate) const CONSTANTS: &[Rule] = &[
    Rule { symbol: 'E', leaves: 9, alternatives: &[
        "$I", "$I", "$F", "$Z", "$S", "$B", "$T", "None", "...",
        "$I", "$F", "$F", "$Z", "$Z", "$S", "$T", "(not $E)", "($U$E)", "($E $O $E)", "$T[$k]", "$E[$E]",
        "($E in [$E, $E])", "($E not in {$E, $E, $E})", "(not $E in $T)", "(not $E is $E)",
    ] },
    Rule { symbol: 'O', leaves: 1, alternatives: &["+", "-", "/", "//", "%", "@", ">>", "&", "|", "^"] },
    Rule { symbol: 'U', leaves: 1, alternatives: &["-", "+", "~"] },
    // A digit, a small integer, and any integer.
    Rule { symbol: 'd', leaves: 10, alternatives: &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"] },
    Rule { symbol: 'k', leaves: 17, alternatives: &[
        "0", "0", "1", "1", "2", "3", "-1", "-1", "-2", "True", "False", "$d", "1$d", "63", "64", "127", "128",
    ] },
    Rule { symbol: 'I', leaves: 11, alternatives: &[
        "$d", "$d", "($k)", "1$d$d", "0x7fffffffffffffff", "0x8000000000000000", "0xffffffffffffffff",
        "900719925474099$d", "1$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d", "True", "False",
        "($U$I)", "(-$I)", "($I + $I + $I)", "($I - $I)", "($I * $I)", "($I // $I)", "($I % $I)", "($I & $I)",
        "($I | $I)", "($I ^ $I)", "($I >> $k)", "(($k) ** $k)", "($I ** $d)", "($I << $k)", "$B[$k]",
        "(1$d$d * 0x1$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d$d)",
    ] },
    // A float, a complex number, and any number.
    Rule { symbol: 'F', leaves: 13, alternatives: &[
        "0.0", "(-0.0)", "1.0", "0.1", "0.5", "$d.$d$d", "$d.5", "$d$d.0", "$d.$de$d$d", "$de-$d", "1e308", "5e-324", "1e999",
        "(-$F)", "($I / $I)", "($F $a $R)", "($R $a $F)", "($F // $R)", "($R % $F)", "($F % $R)", "($F ** $R)", "($F ** $k)",
    ] },
    Rule { symbol: 'Z', leaves: 7, alternatives: &[
        "0j", "1j", "$d.$dj", "1e999j", "1e308j", "($d - $dj)", "($F + $dj)",
        "(-$Z)", "($Z $a $Z)", "($Z $a $R)", "($R $a $Z)", "($Z ** $k)", "($Z ** $Z)", "($R ** $Z)", "($Z ** $F)",
    ] },
    Rule { symbol: 'R', leaves: 2, alternatives: &["$I", "$F"] },
    Rule { symbol: 'a', leaves: 4, alternatives: &["+", "-", "*", "/"] },
    // A string, bytes, and a tuple.
    Rule { symbol: 'S', leaves: 7, alternatives: &[
        "''", "'a'", "'abc'", "'é\"🐍'", "'\\ud83d'", "'\\ude00{\\n'", "u'%s'",
        "($S + $S)", "($S + $S + $S)", "($S * $k)", "($k * $S)", "('ab' * 204$d)", "$S[$k]", "('$p$p' % ($E, $E))",
        "('<$p%%' % ($V,))", "('$p $p' % ($V, $V))", "(('$p' + '$p') % ($V, $V))",
    ] },
    Rule { symbol: 'V', leaves: 1, alternatives: &["x", "x", "$E", "*[x]"] },
    Rule { symbol: 'p', leaves: 14, alternatives: &[
        "%s", "%s", "%r", "%a", "%d", "%$ds", "%-$d$dr", "%0$d.$da", "%.s", "%+ #.0$dr", "%1$d$ds", "%.$d$d$ds", "%(k)s", "%",
    ] },
    Rule { symbol: 'B', leaves: 3, alternatives: &["b''", "b'a'", "b'\\xff\\0z'", "($B + $B)", "($B + $B + $B)", "($B * $k)", "(409$d * $B)"] },
    Rule { symbol: 'T', leaves: 3, alternatives: &[
        "()", "(1, 2.0)", "('a', (None,), True)", "($E,)", "($E, $E)", "($T, $E, $T)", "($T + $T + $T)", "($T * $k)",
        "(25$d * ($E,))", "((($d,) * 1$d,) * 6$d)",
    ] },
];

/// An expression of constants, and at times the name `x`.
pub fn random_constant_expression(rng: &mut Rng) -> String {
    let depth = rng.usize(2..6);
    expand(rng, &[CONSTANTS], "$E", depth)
}

#[rustfmt::skip]
const LITERALS: &[Rule] = &[
    Rule { symbol: 'L', leaves: 18, alternatives: &[
        "0", "1", "1.0", "True", "-0.0", "0j", "1+0j", "-1.5-0j", "+1e999", "'é'", "b'a'", "None", "...", "()", "[]", "{}", "set()", "$E",
        "($L,)", "($L, $L)", "[$L]", "[$L, $L, $L]", "{$L, $L, $L}", "{$L: $L}", "{$L: $L, $L: $L, $L: $L}", "{$L: $L, **$L}",
        "$U$L", "$L $a $L", "[*$L]", "set($L)",
    ] },
];

/// An expression that is a literal, or nearly one.
pub fn random_literal(rng: &mut Rng) -> String {
    let depth = rng.usize(1..4);
    expand(rng, &[LITERALS, CONSTANTS], "$L", depth)
}
