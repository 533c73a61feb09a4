//! Sources of odd shapes.

use clap::ValueEnum;

/// A source that repeats one kind of code.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Shape {
    /// A huge data table
    Table,
    /// Long strings
    Strings,
    /// Non-ASCII names and text
    Unicode,
    /// Heavy f-strings
    FStrings,
    /// Many small functions
    Functions,
    /// One function with many branches
    Branches,
}

impl Shape {
    /// The items of a source that is timed beside a peer.
    pub(crate) const ITEMS: usize = 20_000;

    pub(crate) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub(crate) fn source(self, items: usize) -> String {
        // In an item, `#` stands for its number.
        let (opening, item, closing) = match self {
            Self::Table => {
                ("table = [\n", "    (#, -#.5, 0x#, 'row #', None, {'key': [#, True]}),\n", "]\n")
            }
            Self::Strings => (
                "",
                "text = '''Line # of a long text, which goes on for a while before it ends.\n\
                 It has a second line, and a \"quoted\" word, and then some more plain words.\n\
                 ''' + 'a\\tshort one with escapes\\n' + b'\\x00\\x01#'\n",
                "",
            ),
            Self::Unicode => ("", "größe_# = 名前.длина('héllo wörld, 世界 #', ключ=π)\n", ""),
            Self::FStrings => {
                ("", "print(f'{name!r:>{width}} has {len(items) + #} of {a.b[#]:.2f} {x=}')\n", "")
            }
            Self::Functions => (
                "",
                "def get_#(self, key: str, default=#):\n    return self.items.get(key) or default\n",
                "",
            ),
            Self::Branches => (
                "def run(a, b):\n",
                "    if a.test(#) and b is not None:\n        b = a[#] + b\n",
                "    return b\n",
            ),
        };
        let items = (0..items).map(|number| item.replace('#', &number.to_string()));
        format!("{opening}{}{closing}", String::from_iter(items))
    }
}
