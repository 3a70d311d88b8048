//! A digest of what some positions and the rules behind them say, with every file that they read.
//!
//! Checkpoints store it, so the words that are digested can never change. They leave out comments, spacing, brackets,
//! the names that the user chose, laws, and games and definitions that play cannot reach.

use std::fmt::{self, Write};

use sha2::{Digest, Sha256};

use super::{DefId, GameId, Node, Op, Pattern, Program, Value};

/// The digest, in hexadecimal, of `root` and of all that it calls.
pub(crate) fn fingerprint(program: &Program, root: &Node) -> String {
    let mut words = Words {
        program,
        digest: Digester(Sha256::new()),
        called: Vec::new(),
        variables: Vec::new(),
    };
    // Writing to a digest cannot fail.
    let _ = words.all(root);
    words
        .digest
        .0
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

struct Digester(Sha256);

impl Write for Digester {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text);
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Called {
    Game(GameId),
    Def(DefId),
}

struct Words<'p> {
    program: &'p Program,
    digest: Digester,
    /// The user's games and definitions, and the slots of the current frame, are numbered as they are first met.
    called: Vec<Called>,
    variables: Vec<usize>,
}

fn number<T: PartialEq>(met: &mut Vec<T>, item: T) -> usize {
    met.iter()
        .position(|earlier| *earlier == item)
        .unwrap_or_else(|| {
            met.push(item);
            met.len() - 1
        })
}

impl Words<'_> {
    fn all(&mut self, root: &Node) -> fmt::Result {
        self.node(root)?;
        let mut done = 0;
        while let Some(&called) = self.called.get(done) {
            let (heading, params, nodes): (_, _, Vec<&Node>) = match called {
                Called::Def(id) => (
                    "def",
                    &self.program.def(id).params,
                    vec![&self.program.def(id).body],
                ),
                Called::Game(id) => {
                    let game = self.program.game(id);
                    let nodes = game
                        .written()
                        .iter()
                        .flat_map(|rules| rules.domain.iter().chain(&rules.as_written))
                        .collect();
                    (
                        if game.misere { "misere game" } else { "game" },
                        &game.params,
                        nodes,
                    )
                }
            };
            write!(self.digest, "\n{heading} {}", params.len())?;
            self.variables = (0..params.len()).collect();
            nodes.into_iter().try_for_each(|node| self.node(node))?;
            done += 1;
        }
        Ok(())
    }

    fn node(&mut self, node: &Node) -> fmt::Result {
        let digest = &mut self.digest;
        digest.write_str("(")?;
        match &node.op {
            // The digest must stay the same in every release, so it has no escapes for line ends and tabs.
            Op::Const(Value::Text(text)) => write!(
                digest,
                "\"{}\"",
                text.replace('\\', "\\\\").replace('"', "\\\"")
            ),
            Op::Const(value) => write!(digest, "{value}"),
            Op::Slot(slot) => write!(digest, "${}", number(&mut self.variables, *slot)),
            Op::Def(id) => write!(digest, "#{}", number(&mut self.called, Called::Def(*id))),
            Op::Game(id) if self.program.is_user_game(*id) => {
                write!(digest, "#{}", number(&mut self.called, Called::Game(*id)))
            }
            Op::Game(id) => digest.write_str(&self.program.game(*id).name),
            Op::Unary(op) => digest.write_str(op.name()),
            Op::Binary(op) => digest.write_str(op.name()),
            Op::Chain(chain) => chain
                .iter()
                .try_for_each(|op| write!(digest, "{} ", op.name())),
            Op::Fold(op) => digest.write_str(op.fold_name()),
            Op::Function(function) => digest.write_str(function.name()),
            Op::Board { axes, marks } => write!(digest, "board {axes:?} {}", marks[0]),
            Op::Included(formula) => {
                let outer = std::mem::take(&mut self.variables);
                self.node(&formula.root).map(|()| self.variables = outer)
            }
            Op::For(pattern) => digest.write_str("for").and_then(|()| self.pattern(pattern)),
            Op::Let(pattern) => digest.write_str("let").and_then(|()| self.pattern(pattern)),
            Op::Filter(_) => digest.write_str("filter"),
            Op::Unbounded => digest.write_str("unbounded"),
            Op::End => digest.write_str("end"),
            Op::If => digest.write_str("if"),
            Op::List => digest.write_str("list"),
            Op::Each => digest.write_str("each"),
            Op::Name(_)
            | Op::Call(_)
            | Op::File(_)
            | Op::Apply(_)
            | Op::Recur
            | Op::Cut(_)
            | Op::Ask(_) => {
                unreachable!("checked rules, as they are written, hold none of these")
            }
        }?;
        node.args.iter().try_for_each(|arg| self.node(arg))?;
        self.digest.write_str(")")
    }

    fn pattern(&mut self, pattern: &Pattern) -> fmt::Result {
        match pattern {
            Pattern::Bind { slot, .. } => {
                write!(self.digest, " ${}", number(&mut self.variables, *slot))
            }
            Pattern::Tuple(parts) => {
                self.digest.write_str(" [")?;
                parts.iter().try_for_each(|part| self.pattern(part))?;
                self.digest.write_str("]")
            }
        }
    }
}
