//! Lists the conditions in a family's rules, and shows by reasoning which of their branches play can never take.
//!
//! Such a branch needs no test. For example, `k <= n` cannot be false inside a loop over `1..=n`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::reasoning::{Descend, Frame, Reasoner};
use crate::base::{Budget, Result, Source, Walk, Walked, stack, text};
use crate::ir::{Binary, DefId, GameId, Node, Op, Program, Type, Unary};
use crate::law::Subject;

/// A game is analysed apart for up to this many choices of constant arguments, such as whose turn it is. After that
/// its constants are treated as unknowns, so that the analysis ends.
const MOST_STATES: usize = 8;

/// One outcome of one condition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Branch {
    /// The condition's index in [`Conditions`].
    pub condition: usize,
    pub holds: bool,
}

/// Each boolean expression that play in a family can evaluate. Those in the catalogue's games are left out.
pub(super) struct Conditions<'a> {
    subject: &'a Subject<'a>,
    /// The source text of each condition, for messages.
    texts: Vec<&'a str>,
    /// The index of each node's condition. A chain such as `a < b < c` has one for each link, starting from this one.
    places: FxHashMap<*const Node, usize>,
    /// The definitions whose conditions have been collected.
    defs: FxHashSet<DefId>,
}

/// A game, with a term for each argument that is the same throughout play and `None` for each other.
type State = (GameId, Vec<Option<Node>>);

impl<'a> Conditions<'a> {
    pub(super) fn of(subject: &'a Subject<'a>) -> Self {
        let program = subject.program;
        let mut conditions = Self {
            subject,
            texts: Vec::new(),
            places: FxHashMap::default(),
            defs: FxHashSet::default(),
        };
        let (formula, _) = subject.family.formula();
        let (_, member) = formula.root.clauses();
        conditions.collect(member, false, &formula.source);
        let mut games = crate::law::breakpoints::games(subject);
        games.sort_unstable();
        games.dedup();
        games.retain(|&game| program.is_user_game(game));
        for written in games
            .into_iter()
            .filter_map(|game| program.game(game).written())
        {
            if let Some(domain) = &written.domain {
                conditions.collect(domain, true, &written.source);
            }
            for form in &written.moves {
                for node in form.clauses.iter().chain([&form.option]) {
                    conditions.collect(node, false, &written.source);
                }
            }
        }
        conditions
    }

    /// Adds the conditions in `node`. `is_tested` says that it is used as a boolean, even if its type is unknown.
    fn collect(&mut self, node: &'a Node, is_tested: bool, source: &'a Source) {
        // A constant, a variable or a negation only repeats a condition that is decided elsewhere.
        let is_derived = matches!(node.op, Op::Const(_) | Op::Slot(_) | Op::Unary(Unary::Not));
        if (is_tested || node.ty == Type::Bool) && !is_derived {
            self.places.insert(node, self.texts.len());
            let written = source.text.get(node.span.range()).unwrap_or_default();
            self.texts.extend(std::iter::repeat_n(
                written,
                node.comparisons().len().max(1),
            ));
        }
        for (place, arg) in node.args.iter().enumerate() {
            match node.op {
                Op::For(_) if place > 0 => {}
                Op::If => self.collect(arg, place == 0, source),
                Op::Filter(_) | Op::Unary(Unary::Not) | Op::Binary(Binary::And | Binary::Or) => {
                    self.collect(arg, true, source);
                }
                _ => self.collect(arg, false, source),
            }
        }
        if let Op::Def(id) = node.op
            && !node.args.is_empty()
            && self.defs.insert(id)
            && let function = self.subject.program.def(id)
            && let Some(source) = function.source()
        {
            stack::for_body(|| self.collect(&function.body, false, source));
        }
    }

    pub(super) fn branches(&self) -> impl Iterator<Item = Branch> {
        (0..self.texts.len())
            .flat_map(|condition| [false, true].map(|holds| Branch { condition, holds }))
    }

    /// The index of the condition at one link of a node, if that is a condition of the rules.
    pub(super) fn place(&self, node: &Node, link: usize) -> Option<usize> {
        self.places
            .get(&std::ptr::from_ref(node))
            .map(|first| first + link)
    }

    /// The branch in words, as in "`n > 5` is false".
    pub(super) fn describe(&self, Branch { condition, holds }: Branch) -> String {
        let written = text::joined(self.texts[condition].split_whitespace(), " ");
        format!("`{}` is {holds}", text::shortened(&written))
    }

    /// Those of `branches` that play in the family provably never takes.
    pub(super) fn excluded(
        &self,
        mut branches: Vec<Branch>,
        budget: &Budget,
    ) -> Result<Vec<Branch>> {
        let program = self.subject.program;
        let (formula, _) = self.subject.family.formula();
        let mut reasoner = Reasoner::new(program, budget);
        reasoner
            .walk(
                &formula.root,
                &vec![None; formula.slots],
                &mut |reasoner, node, frame| {
                    if let Op::Game(game) = node.op
                        && program.is_user_game(game)
                    {
                        let args = node
                            .args
                            .iter()
                            .map(|arg| reasoner.named(arg, frame))
                            .collect::<Result<Vec<_>>>()?;
                        self.walk_play(game, &args, reasoner, &mut branches)?;
                    }
                    self.visit(node, frame, reasoner, &mut branches)
                },
            )
            .finished()?;
        Ok(branches)
    }

    /// Walks the rules of every state that play from a member of the family can reach.
    fn walk_play(
        &self,
        game: GameId,
        start: &[Node],
        reasoner: &mut Reasoner,
        excluded: &mut Vec<Branch>,
    ) -> Walk {
        let program = self.subject.program;
        let mut states: Vec<State> = vec![(game, start.iter().cloned().map(Some).collect())];
        let mut done = 0;
        while let Some((current, terms)) = states.get(done).cloned() {
            let mut args = Vec::new();
            for (slot, term) in terms.into_iter().enumerate() {
                let ty = if current == game {
                    start[slot].ty
                } else {
                    Type::Unknown
                };
                args.push(term.unwrap_or_else(|| reasoner.symbol(ty)));
            }
            reasoner.walk_rules(current, &args, &mut |reasoner, node, frame| {
                if let Op::Game(callee) = node.op {
                    let args = node
                        .args
                        .iter()
                        .map(|arg| reasoner.term(arg, frame))
                        .collect::<Result<_>>()?;
                    add_state(program, callee, args, start, &mut states);
                }
                self.visit(node, frame, reasoner, excluded)
            })?;
            done += 1;
        }
        Ok(())
    }

    /// Drops from `excluded` the node's branches that may be taken here.
    fn visit(
        &self,
        node: &Node,
        frame: &Frame,
        reasoner: &mut Reasoner,
        excluded: &mut Vec<Branch>,
    ) -> Walk<Descend> {
        let hides_conditions =
            matches!(node.op, Op::Each | Op::Def(_)) && node.ty != Type::Position;
        let is_constant =
            hides_conditions && matches!(reasoner.term(node, frame)?.op, Op::Const(_));
        if let Some(first) = self.place(node, 0) {
            let links: Vec<Node> = if node.comparisons().is_empty() {
                vec![node.clone()]
            } else {
                node.links().collect()
            };
            let mut earlier = Vec::new();
            for (condition, link) in (first..).zip(&links) {
                let term = reasoner.term(link, frame)?;
                for (holds, outcome) in [
                    (true, term.clone()),
                    (false, term.clone().under(Unary::Not)),
                ] {
                    let branch = Branch { condition, holds };
                    if excluded.contains(&branch)
                        && !reasoner.rules_out(&[&earlier[..], &[outcome]].concat())?
                    {
                        excluded.retain(|other| *other != branch);
                    }
                }
                earlier.push(term);
            }
        }
        // The conditions within a constant go the same way at every position.
        Ok(if is_constant || excluded.is_empty() {
            Descend::Past
        } else {
            Descend::Into
        })
    }
}

/// Adds the state that a call leads to, if it is new. An argument keeps its term only if that is a constant or one of the
/// arguments that play started with. Any other becomes an unknown.
fn add_state(
    program: &Program,
    game: GameId,
    args: Vec<Node>,
    start: &[Node],
    states: &mut Vec<State>,
) {
    let keeps_constants = states.iter().filter(|(other, _)| *other == game).count() < MOST_STATES;
    let mut terms = Vec::new();
    for arg in args {
        let is_kept = start.contains(&arg) || keeps_constants && matches!(arg.op, Op::Const(_));
        terms.push(is_kept.then_some(arg));
    }
    let state = (game, terms);
    if program.is_user_game(game) && !states.contains(&state) {
        states.push(state);
    }
}
