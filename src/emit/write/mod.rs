//! Writes a unit as C++, Python or Rust.
//!
//! Loops become statements, which are written before the expression that needs their result. Every integer gets the
//! narrowest type that its bounds allow, and a condition that the bounds decide is left out.
//!
//! | Files | Job |
//! |---|---|
//! | `code`, `blocks` | Text of expressions; variables and statements |
//! | `values` | Types, literals and conversions |
//! | `expressions`, `arithmetic`, `sequences`, `loops` | Each kind of expression |
//! | `functions`, `stores`, `descents` | Definitions, memoising them, and bounding the depth of their calls |
//! | `problem`, `printing` | The input and the output |

mod arithmetic;
mod blocks;
mod code;
mod descents;
mod expressions;
mod functions;
mod loops;
mod printing;
mod problem;
mod sequences;
mod stores;
mod validator;
mod values;

use rustc_hash::FxHashMap;

use super::Language;
use super::bounds::{Bounds, Instance, Shape};
use super::library::{self, Needs};
use super::unit::Unit;
use crate::base::{Budget, Result};
use crate::ir::{Closing, Node, Problem, Value};
use blocks::Body;
use code::Code;
use functions::Signature;
pub(super) use loops::mex_flags;
pub(super) use validator::Duty;

/// Code, in paragraphs.
pub(super) struct Written {
    pub parts: Vec<String>,
    /// How many bits the widest integer has, without its sign. It is 0 if 63 are enough.
    pub wide_bits: u64,
}

struct Writer<'a> {
    language: Language,
    unit: &'a Unit,
    bounds: &'a Bounds,
    budget: &'a Budget,
    body: Body,
    /// The names of functions and constants.
    taken: Vec<String>,
    /// The names of all variables so far, none of which may hide a function that is named later.
    locals: Vec<String>,
    signatures: FxHashMap<usize, Signature>,
    constants: Vec<(Value, Code)>,
    stores: Vec<stores::DeclaredStore>,
    /// The declarations of the variables that last from call to call.
    state: Vec<String>,
    /// C++ needs these for functions that call each other.
    prototypes: Vec<String>,
    /// The finished functions and constants. Each comes after those that it uses.
    definitions: Vec<String>,
    needs: Needs,
    /// The values that may end the problem's input, if a whole program is written.
    closing: Closing,
}

/// Writes the law, which is instance 1, as a function named `law`.
pub(super) fn law(
    unit: &Unit,
    bounds: &Bounds,
    language: Language,
    budget: &Budget,
) -> Result<Written> {
    let mut writer = Writer::new(unit, bounds, language, budget);
    if writer.signature(1, Some("law"))?.result == code::Kind::Wide {
        // The caller will want to add wide values by xor, and to print them.
        writer.needs.sections.push("^");
        if language == Language::Cpp {
            writer.needs.sections.push("decimal_wide");
        }
    }
    let is_deep = (0..bounds.instances.len())
        .any(|index| bounds.instances[index].is_deep && bounds.nests(index));
    if is_deep && language == Language::Python {
        writer.definitions.insert(
            0,
            "sys.setrecursionlimit(max(sys.getrecursionlimit(), 10**6))".into(),
        );
    }
    Ok(writer.finish())
}

/// A whole program.
pub(super) fn program(
    unit: &Unit,
    problem: &Problem,
    bounds: &Bounds,
    language: Language,
    budget: &Budget,
) -> Result<Written> {
    let mut writer = Writer::new(unit, bounds, language, budget);
    writer.closing = problem.closing.clone();
    writer
        .main(problem)
        .map_err(|error| error.within(&problem.source))?;
    if writer.needs.has_endless_integer {
        writer.needs.sections.push("long_decimals");
    }
    Ok(writer.finish())
}

/// A validator in C++, without the functions that read its input.
pub(super) fn validator(
    unit: &Unit,
    problem: &Problem,
    duties: &[Duty],
    bounds: &Bounds,
    budget: &Budget,
) -> Result<Written> {
    let mut writer = Writer::new(unit, bounds, Language::Cpp, budget);
    writer
        .taken
        .extend(["check", "source", "argc", "argv"].map(String::from));
    writer
        .validator(problem, duties)
        .map_err(|error| error.within(&problem.source))?;
    Ok(writer.finish())
}

impl<'a> Writer<'a> {
    fn new(unit: &'a Unit, bounds: &'a Bounds, language: Language, budget: &'a Budget) -> Self {
        Self {
            language,
            unit,
            bounds,
            budget,
            body: Body::new(0, bounds.instances[0].slots.len()),
            taken: Vec::new(),
            locals: Vec::new(),
            signatures: FxHashMap::default(),
            constants: Vec::new(),
            stores: Vec::new(),
            state: Vec::new(),
            prototypes: Vec::new(),
            definitions: Vec::new(),
            needs: Needs::default(),
            closing: Closing::default(),
        }
    }

    fn finish(self) -> Written {
        let declarations = [self.state_declarations(), self.prototypes.join("\n")];
        let paragraphs = declarations
            .into_iter()
            .filter(|part| !part.is_empty())
            .chain(self.definitions)
            .collect();
        Written {
            wide_bits: self.needs.wide_bits,
            parts: library::completed(paragraphs, &self.needs, self.language),
        }
    }

    /// Picks the entry for the target language from those for C++, Python and Rust.
    fn pick<T>(&self, [cpp, python, rust]: [T; 3]) -> T {
        match self.language {
            Language::Cpp => cpp,
            Language::Python => python,
            Language::Rust => rust,
        }
    }

    fn instance(&self) -> &'a Instance {
        &self.bounds.instances[self.body.instance]
    }

    fn shape(&self, node: &Node) -> &'a Shape {
        self.instance().shape(node)
    }
}
