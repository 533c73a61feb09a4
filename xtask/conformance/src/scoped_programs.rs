//! Programs that parse, but often break the rules of scopes, blocks and patterns.

use crate::Rng;

/// In a template, `B` is a block, `E` an expression, `N` a name, `T` a target and `P` a pattern.
const COMPOUND: &[&str] = &[
    "def N(N, N=E):B",
    "def N():B",
    "def N(N: E, /, *N: *E, N=E) -> E:B",
    "async def N(N):B",
    "async def N():B",
    "@E\ndef N[N: E, *N = E](**N: E):B",
    "def N[N](N: N = E):B",
    "class N:B",
    "class _N(E, N=E):B",
    "class N[N, **N](E):B",
    "class N[N: (E, E) = E]:B",
    "if E:B",
    "if E:B\nelif E:B\nelse:B",
    "while E:B",
    "while E:B\nelse:B",
    "for T in E:B",
    "for T in E:B\nelse:B",
    "async for T in E:B",
    "with E as T, E:B",
    "with E:B",
    "async with E as T:B",
    "try:B\nfinally:B",
    "try:B\nexcept E as N:B",
    "try:B\nexcept:B\nelse:B",
    "try:B\nexcept E:B\nexcept:B\nelse:B\nfinally:B",
    "try:B\nexcept* E as N:B\nexcept* E:B",
    "try:B\nexcept* E:B\nelse:B\nfinally:B",
    "match E:C",
    "match E:CC",
    "match E:CCC",
];
const SIMPLE: &[&str] = &[
    "T = E",
    "T = T = E",
    "N = E",
    "N = E",
    "N += E",
    "N.N *= E",
    "N[E] -= E",
    "N[E:E] |= E",
    "E",
    "E",
    "E",
    "N: E",
    "N: E = E",
    "(N): E",
    "N.N: E = E",
    "N[E:E, E]: E",
    "del N",
    "del N.N, [N[E], N]",
    "pass",
    "type N = E",
    "type N[N: E] = E",
    "import N",
    "import N.N.N as N",
    "from N import N, N as N",
    "raise",
    "raise E from E",
    "assert E",
    "assert E, E",
    "N, N = E, E",
    "N, N, N = N, N, N",
];
/// These are wrong in most places, so they are drawn less often.
const DELICATE: &[&str] = &[
    "return",
    "return E",
    "return E",
    "return 1",
    "break",
    "continue",
    "global N",
    "nonlocal N",
    "yield E",
    "N = yield",
    "yield from E",
    "await E",
    "from N import *",
    "from __future__ import annotations",
];
const EXPRESSIONS: &[&str] = &[
    "(E + E)",
    "(-E)",
    "(not E)",
    "(E and E)",
    "(E or E or E)",
    "(E if E else E)",
    "(E < E)",
    "(E is E)",
    "(E is not None)",
    "(E < E <= E)",
    "(E in [E, E])",
    "(E not in {1, 2})",
    "E.N",
    "E[E]",
    "E[E:E]",
    "E[1:]",
    "E[::E]",
    "E(E)",
    "E.N(E, N=E)",
    "E(*E, **E)",
    "E(N=E, N=E)",
    "(E, E)",
    "[E, *E]",
    "{E, E}",
    "{E: E, **E}",
    "[1, 2, 3]",
    "(lambda: E)",
    "(lambda N, *N, N=E: E)",
    "[E for T in E]",
    "[E for N in E if E]",
    "[N for N in [E]]",
    "{E for T in E for T in E}",
    "{E: E for T in E}",
    "(E for T in E if E)",
    "[lambda: N for N in E]",
    "(N := E)",
    "f'a{(E)!r:>{(E)}}'",
    "t'{(E)}b'",
    "('%s' % (E,))",
    "super().N",
    "super(N, N).N(E)",
    "all(E for N in E)",
    "tuple(E for N in E)",
];
const DELICATE_EXPRESSIONS: &[&str] = &[
    "(yield)",
    "(await E)",
    "[E async for T in E]",
    "(E async for N in E)",
    "(*E, *E)",
    "__debug__",
];
const ATOMS: &[&str] =
    &["N", "N", "N", "N", "N", "N", "(0)", "(1)", "(2.5)", "'s'", "None", "True", "()"];
const TARGETS: &[&str] = &["N", "N", "N", "N", "N.N", "N[E]", "N[E:E]", "(T, T)", "[T, *N]"];
const PATTERNS: &[&str] = &[
    "1",
    "-1",
    "1 + 2j",
    "'s'",
    "None",
    "N.N",
    "[]",
    "{}",
    "N()",
    "N",
    "_",
    "[P, P]",
    "[P, *N]",
    "[P, *_, P]",
    "[*_]",
    "(P | P)",
    "([N, 1] | [2, N])",
    "(P as N)",
    "{1: P, N.N: P}",
    "{'s': P, **N}",
    "{1: P, True: P}",
    "N(P, N=P)",
    "N(N=P, N=P)",
];
const NAMES: &[&str] = &[
    "a",
    "a",
    "b",
    "b",
    "c",
    "d",
    "e",
    "f",
    "g",
    "h",
    "i",
    "j",
    "k",
    "x",
    "y",
    "z",
    "__p",
    "__p",
    "__class__",
];

/// A small program over a few names. About half of them compile.
pub fn random_scoped_program(rng: &mut Rng) -> String {
    let wrapper =
        ["", "", "def f(a, b):B", "async def f(a):B", "class C:B", "def f(a):\n for b in a:D"];
    let future = if rng.u8(..12) == 0 { "from __future__ import annotations\n" } else { "" };
    let mut writer = Writer { text: future.into(), fuel: rng.i32(4..40), rng };
    match *writer.rng.choice(&wrapper).unwrap_or(&"") {
        "" => writer.statements(0),
        wrapper => writer.expand(wrapper, 0),
    }
    writer.text + "\n"
}

struct Writer<'r> {
    text: String,
    /// How many more templates may have children.
    fuel: i32,
    rng: &'r mut Rng,
}

impl Writer<'_> {
    fn statements(&mut self, indent: usize) {
        for _ in 0..self.rng.usize(1..if self.fuel > 0 { 4 } else { 2 }) {
            self.expand("\n", indent);
            match self.rng.u8(..10) {
                0..4 if self.fuel > 0 => self.choose(COMPOUND, indent),
                0..2 | 9 => self.choose(DELICATE, indent),
                _ => self.choose(SIMPLE, indent),
            }
        }
    }

    fn choose(&mut self, templates: &[&str], indent: usize) {
        self.fuel -= 1;
        let template = templates[self.rng.usize(..templates.len())];
        self.expand(template, indent);
    }

    fn expand(&mut self, template: &str, indent: usize) {
        let mut characters = template.chars().peekable();
        while let Some(character) = characters.next() {
            let is_leaf = self.fuel <= 0 || self.rng.u8(..5) < 3;
            match character {
                'N' | 'T' if characters.peek().is_some_and(char::is_ascii_lowercase) => {
                    self.text.push(character)
                }
                'C' if template.starts_with("class") => self.text.push(character),
                '\n' => self.text += &format!("\n{:indent$}", ""),
                'B' => self.statements(indent + 1),
                'D' => self.statements(indent + 2),
                'C' => self.choose(&["\ncase P:B", "\ncase P:B", "\ncase P if E:B"], indent + 1),
                'N' => self.text += NAMES[self.rng.usize(..NAMES.len())],
                'E' if is_leaf => self.pick(ATOMS),
                'E' if self.rng.u8(..25) == 0 => self.choose(DELICATE_EXPRESSIONS, indent),
                'E' => self.choose(EXPRESSIONS, indent),
                'T' => self.pick(if self.fuel > 0 { TARGETS } else { &["N"] }),
                'P' => self.pick(if self.fuel > 0 { PATTERNS } else { &PATTERNS[..10] }),
                _ => self.text.push(character),
            }
        }
    }

    /// Chooses at a low cost in fuel.
    fn pick(&mut self, templates: &[&str]) {
        self.fuel += i32::from(self.rng.u8(..4) != 0);
        self.choose(templates, 0);
    }
}
