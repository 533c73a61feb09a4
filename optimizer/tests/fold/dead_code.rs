//! The rules that remove statements.

use pyast_optimizer::Options;

use crate::{at_level, keeps, rewrites, rewrites_with};

#[test]
fn a_constant_test_chooses_its_block() {
    rewrites("if 0: a\nelif 1 < 2: b; c\nelse: d", "b; c");
    rewrites("if a: b\nelif 0: c", "if a: b");
    rewrites("while '': a\nelse: b", "b");
    rewrites("while 1: a\nelse: b", "while 1: a");
    keeps("while True: a\nif __debug__: b");
}

#[test]
fn nothing_follows_an_exit() {
    rewrites("def f():\n if 1: return\n a", "def f(): return");
    rewrites("for a in b:\n if a: break; c\n continue; d", "for a in b:\n if a: break\n continue");
    rewrites("try: raise; a\nfinally: b", "try: raise\nfinally: b");
    keeps("with a: raise\nb");
}

#[test]
fn an_empty_loop_leaves_its_else() {
    rewrites("for a in []: b\nelse: c", "c");
    rewrites("while a:\n for b in '': break\n else: continue\n c", "while a: continue");
    keeps("for a in 0: b\nasync def f():\n async for a in (): b\nfor a in range(0): b");
}

#[test]
fn an_empty_range_must_be_the_builtin() {
    let options = Options { assume_builtins: true, ..Options::full() };
    for call in ["range(0)", "range(1 - 4)", "range(5, 5)", "range(0, 5, -1)", "range(False)"] {
        rewrites_with(options, &format!("for a in {call}: b\nelse: c"), "c");
    }
    rewrites_with(options, "def f(range): pass\nfor a in range(0): b", "def f(range): pass");
    rewrites_with(options, "if 0: range = f\nfor a in range(0): b", "pass");
    for source in [
        "for a in range(1): b\nfor a in range(0, 0, 0): b\nfor a in range(0.0): b",
        "for a in range(0): b\nrange = f",
        "from m import *\nfor a in range(0): b",
        "def f(): global range; import range\nfor a in range(0): b",
        "[range := a for a in b]\nfor a in range(0): b",
        "def f(range):\n def g():\n  for a in range(0): b",
        "class C:\n range = f\n for a in range(0): b",
    ] {
        rewrites_with(options, source, source);
    }
}

#[test]
fn no_body_is_left_empty() {
    rewrites("if 0: a", "pass");
    rewrites("class C:\n if 0: a", "class C: pass");
    rewrites("try:\n if 0: a\nfinally:\n if 0: b", "try: pass\nfinally: pass");
    rewrites("match a:\n case 1:\n  if 0: b", "match a:\n case 1: pass");
}

#[test]
fn a_generator_stays_one() {
    rewrites("def f(): 'doc'; return; yield g()", "def f():\n 'doc'\n if False: yield\n return");
    rewrites("def f(): yield 1; return; yield 2", "def f(): yield 1; return");
    rewrites("def f(): return; lambda: (yield)", "def f(): return");
    keeps("def f():\n if False: yield");
}

#[test]
fn each_name_keeps_its_scope() {
    rewrites(
        "def f(): return a, b; import a.x; c = 1",
        "def f():\n if False: a = None\n return a, b",
    );
    rewrites("def f(a):\n b = 1\n if 0: a = b = 2\n return a, b", "def f(a): b = 1; return a, b");
    rewrites("def f():\n if 0: global a; g()\n a = 1", "def f():\n if False: global a\n a = 1");
    rewrites(
        "def f():\n for a in (): pass\n def g(): nonlocal a",
        "def f():\n if False: a = None\n def g(): nonlocal a",
    );
    rewrites(
        "class C:\n def f(): return _C__a; __a = 1",
        "class C:\n def f():\n  if False: __a = None\n  return _C__a",
    );
}

#[test]
fn a_closure_keeps_its_variables() {
    rewrites(
        "def f(a, b):\n def g(): return eval('a'); print(a, lambda b: b)",
        "def f(a, b):\n def g():\n  if False: a\n  return eval('a')",
    );
    rewrites("def f(a):\n class C:\n  a = 1\n  if 0: a", "def f(a):\n class C: a = 1");
}

#[test]
fn keeps_what_a_program_can_list() {
    keeps("if 0: a: int\nclass C:\n if 0: b: int");
    keeps("def f():\n if 0: b = 1\n a = b = 2\n return locals()");
    rewrites(
        "class C:\n def f(self): return; self.a = g()",
        "class C:\n def f(self):\n  if False: self.a = None\n  return",
    );
}

#[test]
fn nothing_becomes_a_docstring() {
    rewrites("def f():\n if 1: 'text'", "def f(): f'text'");
    rewrites("if 0: a\n'text'", "f'text'");
    rewrites("class C: f'{1}'", "class C: f'1'");
    keeps("'doc'\ndef f(): f'text'\ndef g(): f''");
}

#[test]
fn levels_drop_asserts_and_then_docstrings() {
    let source = "'doc'\n'text'\nassert a\ndef f(): 'doc'";
    keeps(source);
    rewrites_with(at_level(0), source, source);
    rewrites_with(at_level(1), source, "'doc'\n'text'\ndef f(): 'doc'");
    rewrites_with(at_level(2), source, "f'text'\ndef f(): pass");
    rewrites_with(at_level(1), "def f(): assert (yield)", "def f():\n if False: yield");
    rewrites_with(
        at_level(1),
        "def f(a): assert lambda: a; return locals()",
        "def f(a):\n if False: lambda: a\n return locals()",
    );
}
