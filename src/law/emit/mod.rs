//! Writes a law in the rule language, C++, Python or Rust.

mod helpers;
mod names;
mod printer;
mod range;

use super::expr::{Expr, Function};
use super::{Language, Law};
use crate::base::{Int, text};
use printer::Printer;
pub(super) use range::is_signed;

/// The `law` clause, then its definitions.
pub(super) fn clause(law: &Law, expr: &Expr) -> String {
    let taken = |name: &str| law.program.as_ref().is_some_and(|program| program.is_global(name));
    let mut printer = Printer::new(None, "", &taken, &law.variables);
    let body = printer.expression(expr, "law", &law.variables);
    text::joined([format!("law {body}")].iter().chain(&printer.definitions), "\n")
}

/// A function named `law` and all that it needs, under a comment on how far to trust it.
pub(super) fn code(law: &Law, expr: &Expr, language: Language) -> String {
    let narrow = range::exact_to(expr, law.variables.len(), 63);
    let wide = language != Language::Python && narrow < 1_000_000_000_000_000_000;
    let integer = match language {
        Language::Cpp => ["long long", "__int128"][usize::from(wide)],
        Language::Rust => ["i64", "i128"][usize::from(wide)],
        Language::Python => "int",
    };
    let mut printer = Printer::new(Some(language), integer, &|_| false, &law.variables);
    let function = Function { name: "law".into(), params: law.variables.clone(), body: expr.clone(), growth: None };
    let main = printer.function(&function, "law", law.winner);
    let names = text::joined(printer.parameters(&law.variables), ", ");
    let limit = if wide { range::exact_to(expr, law.variables.len(), 127) } else { narrow };
    let (mark, gap, range) = match language {
        Language::Python => ("#", "\n\n\n", "Python's integers are exact at any size.".into()),
        _ => ("//", "\n\n", format!("The arithmetic in {integer} is exact for 0 <= {names} <= {}.", rounded(&limit))),
    };
    let certainty = if law.proved { "Proved" } else { "Conjectured" };
    let meaning = if law.winner { "whether the first player wins" } else { "the Grundy value" };
    let evidence = law.evidence.trim_end_matches('.');
    let header = format!("{mark} {certainty}: {evidence}.\n{mark} {range}\n{mark} `law` gives {meaning}.");
    let includes = (language == Language::Cpp && printer.needs_algorithm).then(|| "#include <algorithm>".to_owned());
    text::joined([header].iter().chain(&includes).chain(&printer.definitions).chain([&main]), gap) + "\n"
}

/// A bound as it is, or rounded down to a power of ten if it is long.
fn rounded(bound: &Int) -> String {
    let digits = bound.to_string();
    if digits.len() > 6 { format!("10^{}", digits.len() - 1) } else { digits }
}
