//! The games that ship with the program.

use super::{Native, block, boards, coded, coins, heaps, linked, products};
use crate::base::{Budget, Result, Source};
use crate::lang::{FileForm, Game, NativeRules, Program, Rules, Text};

pub(crate) struct Entry {
    pub name: &'static str,
    /// A line of description and a line of source, as comments, and then the rules if the language can state them.
    pub text: &'static str,
    native_rules: Option<(&'static dyn NativeRules, &'static [&'static str], usize)>,
    solver: Option<fn() -> Box<dyn Native>>,
}

fn boxed<N: Native + Default + 'static>() -> Box<dyn Native> {
    Box::<N>::default()
}

macro_rules! written {
    ($name:literal $(, $solver:ty)?) => {
        Entry {
            name: $name,
            text: include_str!(concat!("../../games/", $name, ".game")),
            native_rules: None,
            solver: written!(@solver $($solver)?),
        }
    };
    (@solver) => { None };
    (@solver $solver:ty) => { Some(boxed::<$solver>) };
}

pub(crate) const ENTRIES: &[Entry] = &[
    written!("nim", heaps::Nim),
    written!("quarry", heaps::Quarry),
    written!("subtract"),
    written!("all_but"),
    written!("kayles"),
    written!("dawson"),
    written!("grundy"),
    written!("lasker", heaps::Lasker),
    Entry {
        name: "octal",
        text: "# Digit k of the code covers taking k tokens, and its bit b allows leaving b heaps.\n\
               # Source: Guy and Smith, 1956.\n\
               # Built in, as octal(\"0.16\", n). Digits run to F; 4.07, .77 and a repeating tail 0.[3] are codes too.\n",
        native_rules: Some((&coded::OctalRules, &["code", "n"], 2)),
        solver: None,
    },
    written!("wythoff", linked::Wythoff),
    written!("euclid", linked::Euclid),
    written!("fibonacci", linked::Fibonacci),
    written!("staircase", linked::Staircase),
    written!("moore", linked::Moore),
    written!("turning_turtles", coins::TurningTurtles),
    written!("mock_turtles", coins::MockTurtles),
    written!("ruler", coins::Ruler),
    written!("block", block::Block),
    written!("corners", products::Corners),
    written!("rugs", products::Rugs),
    Entry {
        name: "cram",
        text: "# Place a domino on two free cells that share a side.\n\
               # Source: Gardner, 1974.\n\
               # Built in, as cram(rows, columns) or cram(\"..#/...\"), where # is a cell that is taken.\n",
        native_rules: Some((&boards::CramRules, &["rows", "columns"], 1)),
        solver: Some(boxed::<boards::Cram>),
    },
    Entry {
        name: "chomp",
        text: "# Eat a square and all below it and to its right. The poisoned first square cannot be taken.\n\
               # Source: Gale, 1974.\n\
               # Built in, as chomp(rows, columns) or chomp([4, 4, 2]), which lists the lengths of the rows.\n",
        native_rules: Some((&boards::ChompRules, &["rows", "columns"], 1)),
        solver: Some(boxed::<boards::Chomp>),
    },
    written!("hackenbush", boards::Hackenbush),
    written!("graph", boards::Graph),
];

impl Entry {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ENTRIES.iter().find(|entry| entry.name == name)
    }

    pub(crate) fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or("").trim_start_matches("# ")
    }

    /// A fresh native solver, if the game has one.
    pub(crate) fn solver(&self) -> Option<Box<dyn Native>> {
        self.solver.map(|make| make())
    }
}

/// A program that holds the catalogue and nothing else.
pub(crate) fn program() -> Result<Program> {
    let (mut program, mut texts) = (Program::default(), Vec::new());
    for &Entry { name, text, native_rules, .. } in ENTRIES {
        let Some((rules, params, least_arity)) = native_rules else {
            texts.push(Text { source: Source::new(format!("{name}.game"), text), reads_files: false });
            continue;
        };
        let (name, params) = (name.to_owned(), params.iter().map(|&param| param.to_owned()).collect());
        program.add_native(Game { name, params, least_arity, misere: false, law: None, rules: Rules::Native(rules) });
    }
    program.load(&texts, &Budget::unlimited())?;
    for (name, form) in [("cram", FileForm::Drawing), ("hackenbush", FileForm::Pairs), ("graph", FileForm::Pairs)] {
        program.set_file_form(name, form);
    }
    program.seal();
    Ok(program)
}
