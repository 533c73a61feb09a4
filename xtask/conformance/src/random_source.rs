//! Random Python source. Every operand is in parentheses, so its trees have every shape.
//!
//! Nearly all of it parses, though much of it would not compile.

use crate::Rng;

/// The alternatives for each `$X` of a template. The first `leaves` of them end the recursion.
pub(crate) struct Rule {
    pub(crate) symbol: char,
    pub(crate) leaves: usize,
    pub(crate) alternatives: &'static [&'static str],
}

#[rustfmt::skip]
const RULES: &[Rule] = &[
    Rule { symbol: 'N', leaves: 1, alternatives: &["a", "b", "c", "é", "match", "type", "__p"] },
    // An operand, and an expression.
    Rule { symbol: 'P', leaves: 1, alternatives: &["($E)"] },
    Rule { symbol: 'E', leaves: 14, alternatives: &[
        "$N", "$N", "1", "0x1ffffffffffffffff", "1.0", "1e22", "1e999", "2j", "1e999j", "None", "True",
        "...", "()", "$Q",
        "$P $O $P", "$P $O $P", "$P ** $P", "-$P", "+$P", "~$P", "not $P", "$P and $P", "$P or $P",
        "$P and $P and $P and $P", "$P or $P or $P", "$P $C $P", "$P $C $P $C $P", "$P if $P else $P",
        "lambda: $P", "lambda $L: $P", "$N := $P", "await $P", "yield", "yield $P", "yield from $P",
        "$P.$N", "$P[$I]", "$P[$I,]", "$P[$I, $I]", "$P($A)", "$P($P $G)", "$U,", "$U, $U", "[]",
        "[$U, $U]", "{$U}", "{}", "{$P: $P, **$P}", "[$P $G]", "{$P $G}", "{$P: $P $G}", "$P $G $G",
        "f'$F'", "f'$F$F$F'", "f\"\"\"$F$F\"\"\"", "t'$F$F'", "$Q f'$F' f'$F'",
    ] },
    Rule { symbol: 'O', leaves: 1, alternatives: &["+", "-", "*", "/", "//", "%", "@", "<<", ">>", "&", "|", "^", "**"] },
    Rule { symbol: 'C', leaves: 1, alternatives: &["<", "<=", ">", ">=", "==", "!=", "is", "is not", "in", "not in"] },
    Rule { symbol: 'U', leaves: 1, alternatives: &["$P", "$P", "*$P"] },
    Rule { symbol: 'I', leaves: 1, alternatives: &["$U", "$P", ":", "$P:", ":$P", "$P:$P:$P", "::$P"] },
    Rule { symbol: 'A', leaves: 1, alternatives: &["", "$U", "$U, $U", "k=$P", "$U, k=$P, **$P", "k=$P, *$P"] },
    Rule { symbol: 'G', leaves: 1, alternatives: &["for $T in $P", "async for $T in $P", "for $T in $P if $P if $P"] },
    // A target.
    Rule { symbol: 'T', leaves: 1, alternatives: &["$N", "$P.$N", "$P[$I]", "($T,)", "($T, *$N)", "[$T, $T]", "()"] },
    // The parameters of a lambda, and of a function.
    Rule { symbol: 'L', leaves: 1, alternatives: &["p", "p, /", "p, q=$P, /, r=$P", "*p", "*, p, q=$P", "**p", "p, *q, r, **s"] },
    Rule { symbol: 'D', leaves: 1, alternatives: &["", "$L", "p: $P = $P", "*p: *$P", "p: $P, /, *q: $P, r: $P = $P, **s: $P"] },
    Rule { symbol: 'Y', leaves: 1, alternatives: &["", "", "[T]", "[T: $P = $P, *U = *$P, **V = $P]"] },
    // A string, a piece of its text, a piece of an f-string, and a format spec.
    Rule { symbol: 'Q', leaves: 2, alternatives: &["'$X'", "'$X$X$X$X'", "u'$X$X'", "'$X$X$X$X$X$X$X'"] },
    Rule { symbol: 'X', leaves: 18, alternatives: &[
        "", "x", " ", "\\'", "\\x22", "\\'\\'\\'", "\\x22\\x22\\x22", "\\\\", "\\n", "\\t", "\\r", "\\0",
        "\\x7b", "\\x7d", "é🐍", "\\xa0", "\\ud800", "\\\\N",
    ] },
    Rule { symbol: 'F', leaves: 2, alternatives: &["$X", "$X$X", "{$P}", "{$P!r}", "{$P = }", "{$P:$Z}", "{$P!a:$Z$Z}", "{b'\\xff'}", "{ {$U} }"] },
    Rule { symbol: 'Z', leaves: 2, alternatives: &["$X", ">8", "{$P}", "{$P!s:x}"] },
    // A pattern.
    Rule { symbol: 'M', leaves: 9, alternatives: &[
        "_", "x", "1", "-1", "-1.5+2j", "$Q", "None", "a.b", "[]",
        "($M) as y", "($M) | ($M)", "[$M, *_]", "[*x, $M]", "{}", "{**r}", "{1-2j: $M, a.b: $M, **r}",
        "a.C()", "C($M, k=$M)", "C(k=$M, l=$M)",
    ] },
    // A statement, and a block. `→` and `←` indent and dedent.
    Rule { symbol: 'B', leaves: 1, alternatives: &[":→\n$S←", ":→\n$S\n$S←", ":→\n$Q\n$S←"] },
    Rule { symbol: 'S', leaves: 23, alternatives: &[
        "$P", "$P", "pass", "break", "continue", "return", "return $P", "$T = $P", "$T = $T = $P",
        "$N $O= $P", "$N: $P", "($N): $P = $P", "a[$I]: $P", "del $N, ($N, [a.b])", "raise",
        "raise $P from $P", "assert $P, $P", "import a.b as c, d", "from .. import *",
        "from .a.b import c as d, e", "global a, b", "nonlocal a", "type X$Y = $P",
        "if $P$B", "if $P$B\nelse$B", "if $P$B\nelif $P$B\nelse$B", "while $P$B\nelse$B",
        "for $T in $P$B", "async for $T in $P$B\nelse$B", "with ($P)$B", "with $P as $T, $P$B",
        "async with ($P)$B", "try$B\nfinally$B", "try$B\nexcept $P as e$B\nexcept$B\nelse$B",
        "try$B\nexcept* $P$B", "def f$Y($D)$B", "@$P\nasync def f($D) -> $P$B", "class C$Y$B",
        "@$P\n@$P\nclass C($A)$B", "match $P:→\ncase $M$B\ncase $M if $P$B←",
    ] },
];

/// A few random statements.
pub fn random_module(rng: &mut Rng) -> String {
    generate(rng, "$Q\n$S\n$S\n")
}

/// A random expression, in parentheses.
pub fn random_expression(rng: &mut Rng) -> String {
    generate(rng, "$P")
}

fn generate(rng: &mut Rng, template: &str) -> String {
    let depth = rng.usize(3..10);
    expand(rng, &[RULES], template, depth)
}

/// Fills in a template. Of several rules for one symbol, the first counts.
pub(crate) fn expand(rng: &mut Rng, grammar: &[&[Rule]], template: &str, depth: usize) -> String {
    let mut writer = Writer { rng, grammar, text: String::new(), indentation: 0 };
    writer.expand(template, depth);
    writer.text
}

struct Writer<'r> {
    rng: &'r mut Rng,
    grammar: &'r [&'r [Rule]],
    text: String,
    indentation: usize,
}

impl Writer<'_> {
    fn expand(&mut self, template: &str, depth: usize) {
        let mut characters = template.chars();
        while let Some(character) = characters.next() {
            match character {
                '$' => {
                    let symbol = characters.next();
                    let mut rules = self.grammar.iter().copied().flatten();
                    let rule = rules.find(|rule| Some(rule.symbol) == symbol).expect("a rule");
                    let choices = if depth == 0 { rule.leaves } else { rule.alternatives.len() };
                    let choice = rule.alternatives[self.rng.usize(..choices)];
                    self.expand(choice, depth.saturating_sub(1));
                }
                '→' => self.indentation += 1,
                '←' => self.indentation -= 1,
                '\n' => self.text.extend(["\n", &" ".repeat(self.indentation)]),
                _ => self.text.push(character),
            }
        }
    }
}
