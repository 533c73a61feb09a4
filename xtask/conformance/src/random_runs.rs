//! Random programs that end soon, and print what an optimizer could get wrong.
//!
//! They use the names that `reference/running.py` gives them.

use crate::Rng;
use crate::random_programs::CONSTANTS;
use crate::random_source::{Rule, expand};

#[rustfmt::skip]
const EXPRESSIONS: &[Rule] = &[
    Rule { symbol: 'E', leaves: 14, alternatives: &[
        "$I", "$F", "$Z", "$S", "$B", "$T", "None", "...", "0", "True", "yes", "no", "seen($d)", "__debug__",
        "(not $E)", "($U$E)", "($E $O $E)", "$E[$E]", "$E()", "($E and $E)", "($E or $E)",
        "($E and $E and $E)", "($E or $E or $E)", "($E if $E else $E)", "($E if $k else $E)", "($E $C $E)",
        "($R $C $R)", "($R $C $R $C $R)", "($I $C $F $C $E)", "($S $C $S)", "($T $C $T)", "($B $C $B)",
        "($S in $S)", "($I in $B)", "($E in [$E, $E])", "($E not in {$E, $E, $E})", "(not $E in $T)",
        "($E is None)", "(not $E is True)", "(... is not $E)", "(x is $E)", "$S[$s]", "$T[$s]", "$B[$s]", "$E[$s]",
        "$G", "$G", "$G", "('%s %r' % (seen(yes), seen($E)))", "(($E and '%s%s') % (seen(yes), seen(no)))",
        "('%s%s' % ($E and (seen(yes), seen(no))))", "[y for y in $E]", "{$m, $m, $m, $m}",
        "[y for y in ($k and {8, 16, 0, 32, 24})]", "copysign(1, $F)", "t'{$E}{x:{$k}}'",
    ] },
    Rule { symbol: 'C', leaves: 1, alternatives: &["<", "<=", ">", ">=", "==", "!="] },
    // A slice, and an item of a set whose order depends on how it is built.
    Rule { symbol: 's', leaves: 6, alternatives: &[":", "$k:", ":$k", "$k:$k", "::$k", "$k:$k:$k", "$E:$I:None"] },
    Rule { symbol: 'm', leaves: 3, alternatives: &["8 * $d", "($k and 16 * $d)", "($d < $d)"] },
    // An f-string, a piece of one, and a format spec.
    Rule { symbol: 'G', leaves: 1, alternatives: &["f''", "f'$g'", "f'$g$g'", "f'$g$g$g'"] },
    Rule { symbol: 'g', leaves: 3, alternatives: &[
        "{{é\\'", "{x}", "{yes:>$d}", "{$E}", "{$E!r}", "{$E!a:$f}", "{$E = }", "{$E:$f}", "{$I:$f$i}", "{$I:$f$i}",
        "{$F:$f$r}", "{$F:$f$r}", "{$R:$f$r}", "{$S:$l$w.$d}", "{x:{$E}}", "{$R:{$d}.{$d}f}",
    ] },
    Rule { symbol: 'f', leaves: 5, alternatives: &["", "$w", "$l$w", "$l$n$w$c", "$n$w$c"] },
    Rule { symbol: 'l', leaves: 7, alternatives: &["<", ">", "^", "=", "*^", "0=", "é<"] },
    Rule { symbol: 'n', leaves: 8, alternatives: &["", "", "+", " ", "-#", "#", "z", "+#0"] },
    Rule { symbol: 'w', leaves: 4, alternatives: &["", "$d", "1$d", "01$d"] },
    Rule { symbol: 'c', leaves: 4, alternatives: &["", "", ",", "_"] },
    Rule { symbol: 'i', leaves: 9, alternatives: &["", "d", "x", "X", "o", "b", "c", "n", "s"] },
    Rule { symbol: 'r', leaves: 14, alternatives: &[
        "", "f", "e", "g", "%", ".$d", ".$df", ".1$dF", ".$de", ".$dG", ".$d%", ".$d_f", ".,E", ".2$dg",
    ] },
];

/// A statement that prints an expression, most of whose operands are constants.
pub fn random_printed_expression(rng: &mut Rng) -> String {
    let depth = rng.usize(2..6);
    expand(rng, &[EXPRESSIONS, CONSTANTS], "print(ascii($E))", depth)
}

#[rustfmt::skip]
const PROGRAMS: &[Rule] = &[
    Rule { symbol: 'N', leaves: 8, alternatives: &["a", "a", "a", "b", "b", "c", "__p", "_K__p"] },
    // A test, an iterable, and an expression that any scope can hold.
    Rule { symbol: 'K', leaves: 12, alternatives: &[
        "0", "1", "False", "True", "''", "None", "()", "1 < 2", "2 in [1]", "__debug__", "yes", "no", "$E", "not $E",
    ] },
    Rule { symbol: 'I', leaves: 9, alternatives: &[
        "()", "''", "[]", "{}", "(1, 2)", "range(0)", "range(2)", "range(3, 1)", "range(1, 3, -1)", "'ab'[2:]", "[$E]",
    ] },
    Rule { symbol: 'E', leaves: 7, alternatives: &[
        "$N", "$N", "0", "'s'", "yes", "no", "seen(1)",
        "($K and $E)", "($K or $E)", "($E and ($K) and $E)", "($E if ($K) else $E)", "run(lambda: $X)",
        "run(lambda $N=2: $X)", "[$E for $N in (3, 4)]", "list($E for $N in (5,) if ($K))", "f'{$E}{1}'",
    ] },
    // An expression in a function.
    Rule { symbol: 'X', leaves: 1, alternatives: &[
        "$E", "$E", "$E", "$E", "($N := $E)", "(($K) and ($N := 6))", "(7 if ($K) else (yield))", "(($K) or $X)",
        "(($K) and super())", "(($K) and __class__)",
    ] },
    // A statement that any scope can hold.
    Rule { symbol: 'A', leaves: 22, alternatives: &[
        "$N = $E", "$N = 8", "$N = 9", "$P", "$P", "$P", "$P", "$P", "seen($E)", "'text'", "'a' + 'b'", "f'{1}'", "pass",
        "$N: seen(1 + 1)", "$N: 1 < 2 = 3", "($N): int", "import math as $N", "assert $K, $E", "assert ($N := 1)",
        "try:→\ndel $N←\nexcept NameError: print('unbound')", "type $N = $E", "range = lambda *_: (1,)",
        "$D", "$D", "$D", "class K$c\nrun(K)", "class $N$c",
    ] },
    Rule { symbol: 'P', leaves: 1, alternatives: &["try: print($N)\nexcept NameError as e: print(e)"] },
    Rule { symbol: 'D', leaves: 1, alternatives: &[
        "@run\ndef f(self=Box()):→$H\n$S\n$S\n$S←", "@run\ndef f(self=Box(), $N=$E):→$H\n$S\n$S←",
        "@run\nasync def f(self=Box()):→$H\n$S\nif $K: await Box()\n$S←", "def $N(self=Box()):→$H\n$S←",
        "@run\ndef f[T](self=Box()):→$H\n$S\n$S\nprint(*(k for k in locals() if k[-1] != '_'))←",
    ] },
    // How a function starts.
    Rule { symbol: 'H', leaves: 10, alternatives: &[
        "", "", "", "", "\n'doc'", "\n'doc'\n'more'", "\nglobal a", "\nif $K: global b", "\nwhile 0: global range", "",
    ] },
    // A statement and a block in a module or class, in a function, and in a function's loop.
    Rule { symbol: 'M', leaves: 1, alternatives: &[
        "$A", "$A", "$D", "if $K$c", "if $K$c\nelse$c", "for $N in $I$c\nelse$c", "try:→\nraise KeyError\n$M←\nexcept KeyError$c",
    ] },
    Rule { symbol: 'c', leaves: 1, alternatives: &[":→\n$M←", ":→\n$M\n$M←", ":→\n$M\n$M\n$M←"] },
    Rule { symbol: 'S', leaves: 13, alternatives: &[
        "$A", "$A", "$A", "$A", "$A", "$P", "print($X)", "return $X", "return", "raise KeyError($E)", "yield $E", "self.$N = 1", "$N += 1",
        "if $K$B", "if $K$B", "if $K$B\nelse$B", "if $K$B\nelif $K$B\nelse$B", "for $N in $I$b", "for $N in $I$b\nelse$B",
        "while $K:→\nif tired(): break\n$L\n$L←", "while $K:→\nif tired(): break\n$L←\nelse$B", "try$B\nfinally$B",
        "try$B\nexcept Exception as $N$B\nelse$B", "with Box() as $N$B", "match $E:→\ncase 0 | -1$B\ncase [*$N]$B\ncase $N if $K$B←", "$D",
        "if $K: c = 1\n@run\ndef g(self=Box()):→\nif $K: nonlocal c\n$S\n$S←",
    ] },
    Rule { symbol: 'B', leaves: 1, alternatives: &[":→\n$S←", ":→\n$S\n$S←", ":→\n$S\n$S\n$S←"] },
    Rule { symbol: 'L', leaves: 4, alternatives: &[
        "$S", "$S", "break", "continue", "if $K$b", "if $K$b\nelse$b", "try$b\nfinally$b", "for $N in $I$b\nelse$b", "while 1: break\nelse$b",
    ] },
    Rule { symbol: 'b', leaves: 1, alternatives: &[":→\n$L←", ":→\n$L\n$L←"] },
];

/// A program with control flow and scopes. Some do not compile.
pub fn random_program(rng: &mut Rng) -> String {
    let depth = rng.usize(4..9);
    expand(rng, &[PROGRAMS], "$M\n$D\nclass K:→\n$D←\nrun(K)\n$D\n$P\nprint(__doc__)\n", depth)
}
