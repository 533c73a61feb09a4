//! The traits that every node type implements through reflection.

/// Implements them for enums of constructors without fields (`simple`), for other types without a
/// lifetime (`owned`), or for types with one (`borrowing`).
macro_rules! node_traits {
    (simple: $($name:ident),*) => {$(
        node_traits!(@reflect $name);
    )*};
    (owned: $($name:ident),*) => {$(
        node_traits!(@reflect $name);
        node_traits!(@standard $name);
    )*};
    (borrowing: $($name:ident),*) => {$(
        node_traits!(@reflect $name<'a>);
        node_traits!(@standard $name<'_>);
    )*};
    (@reflect $name:ty) => {
        impl<'a> super::reflect::Reflect<'a> for $name {
            #[inline]
            fn value(&self) -> super::reflect::Value<'_, 'a> {
                super::reflect::Value::Node(Node::as_node(self))
            }
        }

        #[cfg(feature = "serde")]
        impl<'a> serde::Serialize for $name {
            fn serialize<Out: serde::Serializer>(&self, serializer: Out) -> Result<Out::Ok, Out::Error> {
                Node::as_node(self).serialize(serializer)
            }
        }
    };
    (@standard $name:ty) => {
        impl std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                Node::as_node(self).fmt(formatter)
            }
        }

        impl PartialEq<$name> for $name {
            #[inline]
            fn eq(&self, other: &$name) -> bool {
                Node::as_node(self) == Node::as_node(other)
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<State: std::hash::Hasher>(&self, state: &mut State) {
                Node::as_node(self).hash(state);
            }
        }
    };
}

pub(super) use node_traits;
