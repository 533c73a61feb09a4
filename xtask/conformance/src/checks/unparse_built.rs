//! `unparse` of trees that no source parses to: CPython evaluates the tree and our text alike.

use anyhow::Result;
use pyast::{Arena, Builder, Cmpop, Constant, Expr, Int, Operator, Str, Unaryop, json, unparse};
use xtask_conformance::{Check, Input, PYTHON_3_14, Rng, Run};

inventory::submit!(Check {
    name: "unparse-built",
    about: "The value of what unparse writes for built trees",
    run
});

const FLOATS: [f64; 6] = [0.0, 1.0, 2.5, 1e22, f64::INFINITY, f64::NAN];
const POINTS: [u32; 15] =
    [0x27, 0x27, 0x27, 0x22, 0x22, 0x22, 0x5c, 0x7b, 0x7d, 10, 13, 0, 0xd800, 0xe9, 0x3e];

fn run(run: &Run) -> Result<()> {
    let mut rng = run.rng();
    let inputs = (0..run.scaled(50_000)).map(|_| request(&mut rng)).collect::<Result<Vec<_>>>()?;
    let reference = run.reference(PYTHON_3_14, "unparsing", "same_value")?;
    run.compare("random expressions", &reference, &inputs, |_| Ok("same".into()))
}

fn request(rng: &mut Rng) -> Result<Input> {
    let (arena, mut stored) = (Arena::new(), Vec::new());
    let mut generator = Generator { arena: &arena, b: Builder::new(&arena), rng };
    let tree = Builder::new(&arena).expression(generator.expr(2)).finish();
    json::to_writer(&mut stored, &tree, Some(PYTHON_3_14))?;
    let text = unparse(&tree);
    Ok(Input::new(format!("{text:?}"), [&stored, &b"\n"[..], text.as_bytes()].concat()))
}

struct Generator<'r, 'a> {
    arena: &'a Arena,
    b: Builder<'a>,
    rng: &'r mut Rng,
}

impl<'a> Generator<'_, 'a> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn expr(&mut self, depth: usize) -> Expr<'a> {
        let b = self.b;
        let Some(depth) = depth.checked_sub(1) else {
            return b.constant(self.constant(2)).finish();
        };
        let operand = self.expr(depth);
        match self.rng.u8(..9) {
            0 => b.unary_op(self.pick(&[Unaryop::USub, Unaryop::Invert]), operand).finish(),
            1 => b
                .bin_op(operand, self.pick(&[Operator::Sub, Operator::Div]), self.expr(depth))
                .finish(),
            2 => b.bin_op(operand, Operator::Pow, b.constant(self.rng.i64(-2..3))).finish(),
            3 => b.attribute(operand, self.pick(&["real", "imag"])).finish(),
            4 => b.subscript(operand, b.constant(-1)).finish(),
            5 => b.compare(operand).ops([Cmpop::In]).comparators([b.constant(self.set())]).finish(),
            6 => self.string(),
            _ => operand,
        }
    }

    /// An f-string whose pieces are not merged, and whose format specs pad with any character.
    fn string(&mut self) -> Expr<'a> {
        let b = self.b;
        let pieces: Vec<Expr> = (0..self.rng.usize(..5))
            .map(|_| match self.rng.u8(..6) {
                0 => self.string(),
                1 => b.formatted_value(b.constant(self.text(4)), 'r' as i32).finish(),
                2 => {
                    let spec = b.joined_str().values([b.constant(self.text(1)), b.constant("<3")]);
                    b.formatted_value(b.constant(-1), -1).format_spec(spec).finish()
                }
                _ => b.constant(self.text(4)).finish(),
            })
            .collect();
        b.joined_str().values(pieces).finish()
    }

    fn text(&mut self, longest: usize) -> Str<'a> {
        let points: Vec<u32> =
            (0..self.rng.usize(..=longest)).map(|_| self.pick(&POINTS)).collect();
        Str::from_code_points(self.arena, &points).expect("code points")
    }

    fn float(&mut self) -> f64 {
        self.pick(&FLOATS) * self.pick(&[1.0, -1.0])
    }

    /// The items are integers, since a set of NaNs depends on their identities.
    fn set(&mut self) -> Constant<'a> {
        Constant::FrozenSet(
            self.arena.list((0..self.rng.i32(0..4)).map(|item| i64::from(item - 1).into())),
        )
    }

    fn constant(&mut self, depth: usize) -> Constant<'a> {
        match self.rng.u8(..if depth == 0 { 8 } else { 10 }) {
            0 => self.pick(&[
                Constant::None,
                Constant::Ellipsis,
                Constant::Bool(true),
                Constant::Bytes(b"'\xff"),
            ]),
            1 => self.rng.i64(-3..4).into(),
            2 => {
                // 10 ** 4300, where decimal literals end, lies between these.
                let (length, top) = self.pick(&[(2, 1), (224, 1 << 11), (224, 1 << 13)]);
                Int::from_limbs(self.arena, self.rng.bool(), &vec![top; length]).into()
            }
            3 | 4 => self.float().into(),
            5 | 6 => Constant::Complex(self.float(), self.float()),
            7 => self.text(6).into(),
            8 => self.set(),
            _ => Constant::Tuple(
                self.arena.list((0..self.rng.usize(..3)).map(|_| self.constant(depth - 1))),
            ),
        }
    }
}
