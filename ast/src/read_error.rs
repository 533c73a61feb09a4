//! A stored tree that cannot be read, as the error that `compile(tree)` gives for it.

use crate::reflect::{FieldInfo, FieldType, Quantity, Repr};
use crate::{Class, Diagnostic, NodeKind, ReadError, ReadErrorKind, Step};

impl From<ReadError> for Diagnostic {
    fn from(ReadError { kind, path }: ReadError) -> Self {
        let (class, message) = match kind {
            ReadErrorKind::WrongValue { node, field, found } => {
                wrong_value(node, field, found, matches!(path.0.last(), Some(Step::Index(_))))
            }
            ReadErrorKind::MissingField { .. } | ReadErrorKind::WrongRoot { .. } => {
                (Class::TypeError, kind.to_string())
            }
            ReadErrorKind::TooDeep => (Class::RecursionError, kind.to_string()),
            _ => (Class::ValueError, kind.to_string()),
        };
        // These are serde_json's words for a lone surrogate, which `json.dumps` can write.
        let is_surrogate = message.contains("hex escape") || message.contains("surrogate");
        let advice = if is_surrogate {
            r#"; a string with a surrogate is written as {"str": [97, 55296]}"#
        } else {
            ""
        };
        Self::new(class, message).with_hint(format!("at {path}{advice}"))
    }
}

fn wrong_value(node: NodeKind, field: &FieldInfo, found: &str, is_item: bool) -> (Class, String) {
    let (node, name, ty) = (node.name(), field.name, field.ty.name());
    let python_type = match found {
        "null" => "NoneType",
        "boolean" => "bool",
        "integer" => "int",
        "string" => "str",
        other => other,
    };
    let is_list = matches!(field.quantity, Quantity::List | Quantity::ListOfOptional);
    let is_operator = field.ty.repr() == Repr::Node
        && field.ty.kinds().iter().all(|kind| kind.fields().is_empty());
    let shown = match NodeKind::from_name(found) {
        Some(kind) if kind.fields().is_empty() => format!("{found}()"),
        Some(_) => format!("{found}(...)"),
        None if found == "null" => "None".into(),
        None => python_type.into(),
    };
    let type_error = |message| (Class::TypeError, message);
    let value_error = |message| (Class::ValueError, message);
    match (field.ty, field.ty.repr(), found) {
        _ if is_list && !is_item => {
            type_error(format!("{node} field \"{name}\" must be a list, not a {python_type}"))
        }
        (_, Repr::Int, _) => value_error(format!("invalid integer value: {shown}")),
        (FieldType::Stmt, _, "null") if is_item => {
            value_error("None disallowed in statement list".into())
        }
        (FieldType::Expr, _, "null") if is_item => {
            value_error("None disallowed in expression list".into())
        }
        (_, _, "null") if !is_operator => {
            value_error(format!("field '{name}' is required for {node}"))
        }
        (_, Repr::Str, _) => type_error(format!("AST {ty} must be of type str")),
        (_, Repr::Constant, _) => {
            type_error(format!("got an invalid type in Constant: {python_type}"))
        }
        _ => type_error(format!("expected some sort of {ty}, but got {shown}")),
    }
}
