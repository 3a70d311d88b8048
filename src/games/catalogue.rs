//! The games that ship with the program.

use super::{Native, block, boards, coded, coins, heaps, linked, products, turning};
use crate::analysis::always_ends;
use crate::base::{Budget, Result, text};
use crate::ir::{
    Component, FileForm, Game, GameId, Global, NativeRules, Piece, Program, Rules, RunForm, Value,
};
use crate::lang::{self, Text};

pub(crate) struct Entry {
    pub name: &'static str,
    /// A line of description and a line of source, as comments, and then the rules if the language can state them.
    pub text: &'static str,
    built_in: Option<BuiltIn>,
    solver: Option<fn() -> Box<dyn Native>>,
}

/// Rules that the language cannot state, and that are written in Rust.
struct BuiltIn {
    rules: &'static dyn NativeRules,
    params: [&'static str; 2],
    /// The fewest arguments that a call may have.
    least_arity: usize,
}

macro_rules! written {
    ($name:literal $(, $solver:expr)?) => {
        Entry {
            name: $name,
            text: include_str!(concat!("../../games/", $name, ".game")),
            built_in: None,
            solver: written!(@solver $($solver)?),
        }
    };
    (@solver) => { None };
    (@solver $solver:expr) => { Some(|| Box::new($solver)) };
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
               # Built in, as octal(\"0.16\", n). Digits run to F; 4.07, .77 and a repeating tail 0.[3] are codes too.\n\
               # A digit may be {2,3}, {2+} or *. After it, ! ? = make the heaps all different, not all equal, all equal.\n",
        built_in: Some(BuiltIn {
            rules: &coded::OctalRules,
            params: ["code", "n"],
            least_arity: 2,
        }),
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
    Entry {
        name: "turning",
        text: "# Turn coin i and some before it, as the code allows.\n\
               # Source: Berlekamp, Conway and Guy, Winning Ways.\n\
               # Built in, as turning(\"1-3\", i). After a count: C consecutive, C(n) within n coins, E equally spaced,\n\
               # S symmetric, F with the first coin.\n",
        built_in: Some(BuiltIn {
            rules: &turning::TurningRules,
            params: ["code", "i"],
            least_arity: 2,
        }),
        solver: Some(|| Box::<turning::Turning>::default()),
    },
    written!("block", block::Block),
    written!("corners", products::Corners),
    written!("rugs", products::Rugs),
    Entry {
        name: "cram",
        text: "# Place a domino on two free cells that share a side.\n\
               # Source: Gardner, 1974.\n\
               # Built in, as cram(rows, columns) or cram(\"..#/...\"), where # is a cell that is taken.\n",
        built_in: Some(BuiltIn {
            rules: &boards::CramRules,
            params: ["rows", "columns"],
            least_arity: 1,
        }),
        solver: Some(|| Box::<boards::Cram>::default()),
    },
    Entry {
        name: "chomp",
        text: "# Eat a square and all below it and to its right. The poisoned first square cannot be taken.\n\
               # Source: Gale, 1974.\n\
               # Built in, as chomp(rows, columns) or chomp([4, 4, 2]), which lists the lengths of the rows.\n",
        built_in: Some(BuiltIn {
            rules: &boards::ChompRules,
            params: ["rows", "columns"],
            least_arity: 1,
        }),
        solver: Some(|| Box::<boards::Chomp>::default()),
    },
    written!("hackenbush", boards::Hackenbush::default()),
    written!("graph", boards::Graph::default()),
];

impl Entry {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ENTRIES.iter().find(|entry| entry.name == name)
    }

    pub(crate) fn description(&self) -> &'static str {
        self.text
            .lines()
            .next()
            .unwrap_or("")
            .trim_start_matches("# ")
    }
}

/// The catalogue's Nim, whose theorems reach beyond single components.
pub(crate) fn nim(program: &Program) -> Option<GameId> {
    program.catalogue_game("nim")
}

/// A fresh native solver, if the game is the catalogue's and has one.
pub(crate) fn native(program: &Program, game: GameId) -> Option<Box<dyn Native>> {
    if program.is_user_game(game) {
        return None;
    }
    Some(Entry::named(&program.game(game).name)?.solver?())
}

/// Whether every line of play from the component is known to end. `false` means only that this is not known.
pub(crate) fn surely_ends(
    program: &Program,
    component: &Component,
    budget: &Budget,
) -> Result<bool> {
    Ok(match program.game(component.game).name.as_str() {
        _ if program.is_user_game(component.game) => always_ends(program, component),
        "graph" => false,
        "subtract" => match &component.args[0] {
            Value::Range(amounts) => amounts.ends().iter().all(|amount| *amount > 0),
            amounts => amounts.ints(budget)?.iter().all(|amount| *amount > 0),
        },
        _ => true,
    })
}

/// The rows of a picture of the piece, if it is a board.
pub(crate) fn drawing(program: &Program, piece: &Piece) -> Option<Vec<String>> {
    match piece {
        Piece::Board(board) => Some(
            board
                .coins
                .draw(board.marks)
                .map(|row| text::joined(row.chars(), " "))
                .collect(),
        ),
        Piece::One(component) => native(program, component.game)?.drawing(&component.args),
        Piece::Run(_) => None,
    }
}

/// A program that holds the catalogue and nothing else.
pub(crate) fn program() -> Result<Program> {
    let mut program = Program::default();
    let mut texts = Vec::new();
    for &Entry {
        name,
        text,
        ref built_in,
        ..
    } in ENTRIES
    {
        let &Some(BuiltIn {
            rules,
            params,
            least_arity,
        }) = built_in
        else {
            texts.push(Text::closed(format!("{name}.game"), text));
            continue;
        };
        let params = params.map(String::from).to_vec();
        let id = GameId(program.game_count() as u32);
        let global = Global::Game {
            id,
            params: params.clone(),
            least_arity,
            file_form: FileForm::Integers,
        };
        program.globals.insert(name.into(), global);
        let rules = Rules::Native(rules);
        program.add_game(Game {
            name: name.into(),
            params,
            misere: false,
            law: None,
            rules,
        });
    }
    lang::load(&mut program, &texts, &Budget::unlimited())?;
    for (name, form) in [
        ("cram", FileForm::Drawing),
        ("hackenbush", FileForm::Pairs),
        ("graph", FileForm::Pairs),
    ] {
        if let Some(Global::Game { file_form, .. }) = program.globals.get_mut(name) {
            *file_form = form;
        }
    }
    program.seal();
    program.run_form = nim(&program)
        .zip(program.catalogue_game("quarry"))
        .map(|(member, whole)| RunForm { member, whole });
    Ok(program)
}
