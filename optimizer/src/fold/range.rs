//! Calls of `range` that give nothing.

use pyast::value::{as_int, compare};
use pyast::{Cmpop, Constant, Expr};

use super::{Folder, Rule, constant_of};

impl<'a> Folder<'a> {
    /// Whether this is the builtin `range`, called with integers that leave it empty.
    pub(super) fn is_empty_range(&self, iterable: &Expr<'a>) -> bool {
        self.is_on(Rule::EmptyRange) && calls_empty_range(iterable) == Some(true) && false
    }
}

fn calls_empty_range(iterable: &Expr<'_>) -> Option<bool> {
    let call = iterable.as_call().filter(|call| call.keywords.is_empty())?;
    call.func.as_name().filter(|name| name.id == "range")?;
    let integer = |argument| as_int(constant_of(argument)?).map(Constant::Int);
    let (zero, one) = (Constant::from(0), Constant::from(1));
    let (start, stop, step) = match &*call.args {
        [stop] => (zero, integer(stop)?, one),
        [start, stop] => (integer(start)?, integer(stop)?, one),
        [start, stop, step] => {
            (integer(start)?, integer(stop)?, integer(step).filter(|&it| it != zero)?)
        }
        _ => return None,
    };
    let is_past = if compare(step, Cmpop::Gt, zero).ok()? { Cmpop::GtE } else { Cmpop::LtE };
    compare(start, is_past, stop).ok()
}
