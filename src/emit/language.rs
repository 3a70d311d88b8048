//! The target languages, and the names that emitted code must avoid in each.

/// A language that laws can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C++17.
    Cpp,
    /// Python 3.
    Python,
    /// Rust.
    Rust,
}

impl Language {
    /// What starts a comment that runs to the end of the line.
    pub(super) fn comment_mark(self) -> &'static str {
        if self == Self::Python { "#" } else { "//" }
    }
}

const CPP: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if \
    inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert static_cast std \
    struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned \
    using virtual void volatile wchar_t while xor xor_eq";

/// A variable can shadow a function or a type from a header, but not a macro. These are the lower-case macros without
/// arguments in the C libraries of Linux, macOS and Windows.
const CPP_MACROS: &str = "daylight environ errno i386 linux math_errhandling ru_first ru_last sa_handler sa_sigaction \
    sched_priority stderr stdin stdout sun sys_errlist sys_nerr timezone tzname unix";

/// A header may declare almost any name, and argument-dependent lookup searches `std` for a call that passes a vector.
/// To avoid clashes, every emitted C++ function has one of these suffixes. A name that has none gets the first.
const CPP_SUFFIXES: [&str; 10] = [
    "_of", "_value", "_wins", "_moves", "_table", "_known", "_afresh", "_step", "_depth",
    "_waiting",
];
/// The names in `std` that have one of those suffixes too.
const CPP_ALGORITHMS: &str = "all_of any_of find_first_of iter_value none_of";

const PYTHON: &str = "and as assert async await break class continue def del elif else except finally for from global \
    if import in is lambda nonlocal not or pass raise return try while with yield";

/// The lower-case names in `builtins`, except those that are only for the interactive prompt.
const PYTHON_BUILT_INS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr \
    classmethod compile complex delattr dict dir divmod enumerate eval exec filter float format frozenset getattr globals \
    hasattr hash hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open \
    ord pow print property range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip";

const RUST: &str = "i64 u8 bool std abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield";

pub(super) fn is_reserved(language: Language, name: &str) -> bool {
    let words = match language {
        Language::Cpp => &[CPP, CPP_MACROS, CPP_ALGORITHMS][..],
        Language::Python => &[PYTHON, PYTHON_BUILT_INS],
        Language::Rust => &[RUST],
    };
    ["law", "main", "interrupted", "memo", "input", "output"].contains(&name)
        || words
            .iter()
            .flat_map(|list| list.split_whitespace())
            .any(|word| word == name)
}

/// The name for a function or a store. In C++ it gets a suffix, so that it clashes with nothing in a header.
pub(super) fn function_name(language: Language, wanted: String) -> String {
    let needs_suffix =
        language == Language::Cpp && !CPP_SUFFIXES.iter().any(|suffix| wanted.ends_with(suffix));
    if needs_suffix {
        wanted + CPP_SUFFIXES[0]
    } else {
        wanted
    }
}
