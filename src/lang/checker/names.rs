//! Resolves names and calls: variables, definitions, games and built-in functions.

use super::problem::Stage;
use super::{Checker, FOREIGN, Wanted, is_negative_literal, totals};
use crate::base::{Error, Result, text};
use crate::ir::{Binary, FileForm, Global, Named, Node, Op, Question};
use crate::lang::functions::{BuiltIn, built_ins};

impl Checker<'_> {
    pub(super) fn name(&mut self, name: &Named) -> Result<Op> {
        let text = &*name.text;
        let free = || {
            self.free
                .iter()
                .flatten()
                .find(|(free, _)| *free.text == *text)
                .map(|&(_, slot)| slot)
        };
        if let Some(slot) = self.slot_of(text).or_else(free) {
            return Ok(Op::Slot(slot));
        }
        match (self.program.globals.get(text), &mut self.free) {
            (Some(Global::Def { id, params: None }), _) => Ok(Op::Def(*id)),
            (
                Some(
                    Global::Game { params, .. }
                    | Global::Def {
                        params: Some(params),
                        ..
                    },
                ),
                _,
            ) => Err(Error::input(format!("`{text}` needs its arguments"))
                .help(format!("write `{text}({})`", params.join(", ")))),
            (None, Some(free)) if !["_", "law", "True", "False"].contains(&text) => {
                free.push((name.clone(), self.slots));
                self.slots += 1;
                Ok(Op::Slot(self.slots - 1))
            }
            (None, _) => {
                let constants = self
                    .program
                    .globals
                    .iter()
                    .filter(|(_, global)| matches!(global, Global::Def { params: None, .. }));
                let known = self
                    .scope
                    .iter()
                    .map(|(name, _)| &**name)
                    .chain(constants.map(|(name, _)| &**name));
                let questions = if self.stage == Stage::Outside {
                    &[][..]
                } else {
                    &Question::ALL.map(Question::name)
                };
                let error = Error::input(format!("`{}` is not defined", text::shortened(text)));
                Err(match text {
                    "None" | "null" | "pass" => {
                        error.help("the position with no component is `end`")
                    }
                    _ if text.chars().count() == 1 => {
                        let error = error.help(format!(
                            "give it a clause, as in `for {text} in 1..=n`, or a value"
                        ));
                        let names = text::shortened(&text::joined(known, ", "));
                        if names.is_empty() {
                            error
                        } else {
                            error.help(format!("defined here: {names}"))
                        }
                    }
                    _ => error.suggest(
                        text,
                        known
                            .chain(["true", "false", "end"])
                            .chain(questions.iter().copied()),
                    ),
                })
            }
        }
    }

    pub(super) fn call(&mut self, name: &Named, node: &mut Node, wanted: Wanted) -> Result<()> {
        let text = &*name.text;
        let arity = |least: usize, most: usize, params: &str| {
            if (least..=most).contains(&node.args.len()) {
                return Ok(());
            }
            let takes = match most - least {
                0 => text::counted(most, "argument"),
                1 => format!("{least} or {most} arguments"),
                _ => format!("at least {}", text::counted(least, "argument")),
            };
            let error = Error::input(format!(
                "`{text}` takes {takes}, but is given {}",
                node.args.len()
            ));
            Err(error.help(format!("write `{text}({params})`")))
        };
        match (self.program.globals.get(text), BuiltIn::named(text)) {
            _ if text == "law"
                && let Some(params) = &self.law_params =>
            {
                arity(params.len(), params.len(), &params.join(", "))?;
                node.op = Op::Recur;
            }
            (
                Some(Global::Game {
                    id,
                    params,
                    least_arity,
                    file_form,
                }),
                _,
            ) => {
                arity(*least_arity, params.len(), &params.join(", "))?;
                node.op = Op::Game(*id);
                if let Some(first) = node.args.first_mut() {
                    self.read(first, *file_form)?;
                }
                if let Some(negative) = node.args.iter().find(|arg| is_negative_literal(arg)) {
                    return Err(
                        Error::input("a game's arguments are never negative").at(negative.span)
                    );
                }
            }
            (
                Some(Global::Def {
                    id,
                    params: Some(params),
                }),
                _,
            ) => {
                arity(params.len(), params.len(), &params.join(", "))?;
                node.op = Op::Def(*id);
            }
            (Some(Global::Def { params: None, .. }), _) => {
                return Err(
                    Error::input(format!("`{text}` is a constant, not a function"))
                        .help(format!("write `{text}` or `{text}[i]`")),
                );
            }
            (None, Some(builtin)) => {
                let [least, most] = builtin.arity();
                arity(least, most, builtin.params)?;
                node.op = builtin.op(node.args.len());
                if node.op == Op::Fold(Binary::Add)
                    && wanted == Wanted::Position
                    && matches!(node.args[0].op, Op::Each)
                {
                    return self.check(&mut node.args[0], Wanted::Positions);
                }
            }
            (None, None)
                if (self.stage != Stage::Outside || self.is_in_definition)
                    && let Some(question) = Question::named(text) =>
            {
                arity(1, 1, "POSITION")?;
                node.op = Op::Ask(question);
                return self.check(&mut node.args[0], Wanted::Position);
            }
            (None, None) if text == "tails" || text == "heads" => {
                arity(2, 2, "GAME, \"HHT/THT\"")?;
                return self.board(
                    node,
                    if text == "tails" {
                        ['T', 'H']
                    } else {
                        ['H', 'T']
                    },
                );
            }
            (None, None)
                if text == "rows"
                    && matches!(
                        &node.args[..],
                        [Node {
                            op: Op::File(_),
                            ..
                        }]
                    ) =>
            {
                *node = node.args.remove(0);
                return self.read(node, FileForm::Rows);
            }
            (None, None) => return Err(self.unknown_function(text).at(name.span)),
        }
        self.check_all(&mut node.args, Wanted::Anything)
    }

    pub(super) fn unknown_function(&self, name: &str) -> Error {
        let error = Error::input(format!(
            "there is no game or function named `{}`",
            text::shortened(name)
        ));
        if let Some((_, help)) = FOREIGN.iter().find(|(foreign, _)| *foreign == name) {
            error.help(*help)
        } else if name == "law" {
            error.help("only a law can call `law(...)`")
        } else if name == "total" && self.stage != Stage::Outside {
            totals::misplaced()
        } else if Question::named(name).is_some() {
            error.help(format!(
                "only a `problem`, or a `def` that it calls, can ask `{name}(...)`"
            ))
        } else if self.slot_of(name).is_some() {
            error.help(format!(
                "`{name}` is a variable: write `{name} * (...)` for a product, or `{name}[i]` for an item"
            ))
        } else {
            let globals = self.program.globals.keys().map(|name| &**name);
            error.suggest(
                name,
                globals
                    .chain(built_ins().map(|(name, _)| name))
                    .chain(["tails", "heads"]),
            )
        }
    }
}
