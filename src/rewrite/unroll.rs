//! A game on a list whose length no move changes becomes, for one length, a game on that many integers. Grids, the
//! finder of laws and the prover then apply to it.
//!
//! The rules are evaluated as far as the length allows: loops over the list are written out, and functions of it become
//! arithmetic. Whatever is left still has its meaning, with the list spelled out.

use std::sync::Arc;

use super::nodes::{filter, list};
use crate::analysis::reasoning::{Descend, Frame, Reasoner, bind, frame_of, listed};
use crate::base::{Budget, OrLimit, Result, Walked, effort, stop_if};
use crate::ir::{
    Binary, Function, Game, GameId, ListFunction, Machine, Node, Op, Pattern, Program, Rules, Type,
    Unary, Written,
};

/// Grids and the prover take this many integers.
pub(crate) const MOST_INTEGERS: usize = 4;
/// Rules that grow past this many nodes are no quicker as integers.
const MOST_NODES: usize = 5000;

struct Unroller<'a> {
    program: &'a Program,
    budget: &'a Budget,
    /// The game and the one that stands in for it, unless this is a law.
    games: Option<[GameId; 2]>,
    /// The place of the list among the parameters.
    place: usize,
    length: usize,
    slots: usize,
    nodes: usize,
}

/// Puts in the place `new_game` of the program the game for lists of one length in the argument `place` of `game`. That
/// may replace `game`, or be one past the last. The program is of no use if this gives `false`.
pub(crate) fn add_unrolled(
    program: &mut Program,
    game: GameId,
    [place, length]: [usize; 2],
    new_game: GameId,
    budget: &Budget,
) -> Result<bool> {
    let old = program.game(game).clone();
    let Some(written) = old.written() else {
        return Ok(false);
    };
    let (params, frame) = spread(&old.params, [place, length], written.slots);
    let mut unroller = Unroller {
        program,
        budget,
        games: Some([game, new_game]),
        place,
        length,
        slots: params.len(),
        nodes: 0,
    };
    let Some((domain, moves)) = unroller.rules(written, &frame) else {
        return Ok(false);
    };
    let own_domain = domain.clone();
    let written = Written::new(params.len(), domain, moves, written.source.clone(), |_| {
        own_domain.as_ref()
    });
    let name = match new_game == game {
        true => old.name.clone(),
        false => program.unused_name(&format!("{}_{length}", old.name)),
    };
    let unrolled = Game {
        name,
        params,
        misere: old.misere,
        law: None,
        rules: Rules::Written(Arc::new(written)),
    };
    program.put_game(new_game, unrolled);
    stays_natural(program, new_game, place..place + length, budget)
}

/// A law of a list as one of so many integers.
pub(crate) fn unrolled_law(
    program: &Program,
    law: &Function,
    [place, length]: [usize; 2],
    budget: &Budget,
) -> Option<Function> {
    let (params, frame) = spread(&law.params, [place, length], law.slots);
    let mut unroller = Unroller {
        program,
        budget,
        games: None,
        place,
        length,
        slots: params.len(),
        nodes: 0,
    };
    let body = unroller
        .node(&law.body, &frame)
        .filter(|body| !body.recurs())?;
    Some(Function::built(&law.name, params, body))
}

/// The parameters with integers in the place of a list, and the frame in which the old ones are made of them.
fn spread(old: &[String], [place, length]: [usize; 2], slots: usize) -> (Vec<String>, Frame) {
    let mut params = old.to_vec();
    params.splice(
        place..=place,
        (0..length).map(|index| format!("{}_{index}", old[place])),
    );
    let integer = |slot: usize| Node {
        ty: Type::Int,
        ..Node::slot(slot)
    };
    let mut args: Vec<Node> = (0..params.len()).map(Node::slot).collect();
    args.splice(
        place..place + length,
        [list((place..place + length).map(integer).collect())],
    );
    (params, frame_of(&args, slots))
}

/// Whether no move within the `where` makes an entry negative, as a list allows and an integer does not.
pub(super) fn stays_natural(
    program: &Program,
    game: GameId,
    entries: std::ops::Range<usize>,
    budget: &Budget,
) -> Result<bool> {
    let shown = find_negative(program, game, entries, &budget.apart(effort::READING));
    Ok(shown.or_limit()? == Some(false))
}

fn find_negative(
    program: &Program,
    game: GameId,
    entries: std::ops::Range<usize>,
    budget: &Budget,
) -> Result<bool> {
    let mut reasoner = Reasoner::new(program, budget);
    let args: Vec<Node> = program
        .game(game)
        .params
        .iter()
        .map(|_| reasoner.symbol(Type::Int))
        .collect();
    for condition in reasoner.admission(game, &args)? {
        reasoner.assume(condition);
    }
    let walk = reasoner.walk_rules(game, &args, &mut |reasoner, node, frame| {
        if node.called_game() != Some(game) {
            return Ok(Descend::Into);
        }
        let args = node
            .args
            .iter()
            .map(|arg| reasoner.term(arg, frame))
            .collect::<Result<Vec<_>>>()?;
        let domain = reasoner.admission(game, &args)?.split_off(args.len());
        for entry in &args[entries.clone()] {
            stop_if(!reasoner.rules_out(&[&domain[..], &[entry.clone().below(0)]].concat())?)?;
        }
        Ok(Descend::Past)
    });
    walk.stopped()
}

impl Unroller<'_> {
    fn rules(&mut self, written: &Written, frame: &Frame) -> Option<(Option<Node>, Vec<Node>)> {
        let domain = match &written.domain {
            Some(domain) => Some(self.node(domain, frame)?),
            None => None,
        };
        let mut moves = Vec::new();
        for each in &written.as_written {
            let (clauses, option) = each.clauses();
            self.passes(clauses, option, frame, Vec::new(), &mut moves)?;
        }
        Some((domain, moves))
    }

    /// Adds a comprehension for each pass through the loops that are written out. `kept` are the clauses before them.
    fn passes(
        &mut self,
        clauses: &[Node],
        body: &Node,
        frame: &Frame,
        mut kept: Vec<Node>,
        out: &mut Vec<Node>,
    ) -> Option<()> {
        let Some((clause, rest)) = clauses.split_first() else {
            let each = Node::each(self.node(body, frame)?, kept);
            out.push(Node {
                span: body.span,
                ..each
            });
            return Some(());
        };
        let source = self.node(&clause.args[0], frame)?;
        let mut frame = frame.clone();
        match (&clause.op, listed(&source)) {
            (Op::For(pattern), Some(items)) => {
                for item in items {
                    bind(pattern, item, &mut frame);
                    self.passes(rest, body, &frame, kept.clone(), out)?;
                }
                return Some(());
            }
            (Op::For(pattern), None) => kept.push(Node::new(
                Op::For(self.rebound(pattern, &mut frame)),
                vec![source],
                clause.span,
            )),
            (Op::Let(pattern), _) => bind(pattern, source, &mut frame),
            _ if source.as_truth() == Some(false) => return Some(()),
            _ if source.as_truth() == Some(true) => {}
            _ => kept.push(filter(source)),
        }
        self.passes(rest, body, &frame, kept, out)
    }

    fn rebound(&mut self, pattern: &Pattern, frame: &mut Frame) -> Pattern {
        match pattern {
            Pattern::Bind { name, slot } => {
                frame[*slot] = Some(Node::slot(self.slots));
                self.slots += 1;
                Pattern::Bind {
                    name: name.clone(),
                    slot: self.slots - 1,
                }
            }
            Pattern::Tuple(parts) => {
                Pattern::Tuple(parts.iter().map(|part| self.rebound(part, frame)).collect())
            }
        }
    }

    fn node(&mut self, node: &Node, frame: &Frame) -> Option<Node> {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return None;
        }
        let args = &node.args[..];
        let result = match &node.op {
            Op::Slot(slot) => {
                let term = frame[*slot].clone()?;
                self.nodes += term.count(|_| true);
                return Some(term);
            }
            Op::If => {
                let condition = self.node(&args[0], frame)?;
                match condition.as_truth() {
                    Some(holds) => self.node(&args[if holds { 1 } else { 2 }], frame)?,
                    None => Node::built(
                        Op::If,
                        vec![
                            condition,
                            self.node(&args[1], frame)?,
                            self.node(&args[2], frame)?,
                        ],
                    ),
                }
            }
            Op::Binary(op @ (Binary::And | Binary::Or)) => {
                let decisive = *op == Binary::Or;
                let mut joined = Node::truth(!decisive);
                for arg in args {
                    if joined.as_truth() != Some(decisive) {
                        joined = connected(*op, joined, self.node(arg, frame)?);
                    }
                }
                joined
            }
            Op::Each => self.comprehension(node, frame)?,
            Op::Fold(op @ (Binary::Add | Binary::And | Binary::Or))
                if let Some((clauses, body)) = args[0].comprehension() =>
            {
                let mut passes = Vec::new();
                self.passes(clauses, body, frame, Vec::new(), &mut passes)?;
                let neutral = Node::constant(op.neutral()?);
                let folded = |pass: Node| match pass.clauses() {
                    (guards, item)
                        if guards.iter().all(|guard| matches!(guard.op, Op::Filter(_))) =>
                    {
                        guards.iter().rev().fold(item.clone(), |item, guard| {
                            guard.args[0].clone().then(item, neutral.clone())
                        })
                    }
                    _ => Node::built(node.op.clone(), vec![pass]),
                };
                passes
                    .into_iter()
                    .map(folded)
                    .fold(neutral.clone(), |all, next| connected(*op, all, next))
            }
            _ => {
                let args = args
                    .iter()
                    .map(|arg| self.node(arg, frame))
                    .collect::<Option<Vec<_>>>()?;
                self.operation(&node.op, args)?
            }
        };
        Some(Node {
            span: node.span,
            ..result
        })
    }

    fn comprehension(&mut self, node: &Node, frame: &Frame) -> Option<Node> {
        let (clauses, body) = node.clauses();
        let mut passes = Vec::new();
        self.passes(clauses, body, frame, Vec::new(), &mut passes)?;
        if passes.iter().all(|pass| pass.args.len() == 1) {
            return Some(list(
                passes.into_iter().flat_map(|pass| pass.args).collect(),
            ));
        }
        Some(super::nodes::joined(passes))
    }

    fn operation(&mut self, op: &Op, mut args: Vec<Node>) -> Option<Node> {
        match *op {
            Op::Game(game)
                if let Some([old, new]) = self.games
                    && game == old =>
            {
                let entries =
                    listed(&args[self.place]).filter(|entries| entries.len() == self.length)?;
                args.splice(self.place..=self.place, entries);
                return Some(Node::built(Op::Game(new), args));
            }
            Op::Game(_) => return None,
            Op::Def(id)
                if args.iter().any(|arg| arg.op == Op::List)
                    || self.program.def(id).body.ty == Type::Position =>
            {
                let function = self.program.def(id);
                return crate::base::stack::for_body(|| {
                    self.node(&function.body, &frame_of(&args, function.slots))
                });
            }
            _ => {}
        }
        let node = Node::built(op.clone(), args);
        let is_constant =
            node.ty != Type::Position && node.args.iter().all(|arg| matches!(arg.op, Op::Const(_)));
        if is_constant && let Some(value) = Machine::closed(self.program, &node, self.budget) {
            return Some(Node::constant(value));
        }
        Some(of_short_list(&node).unwrap_or(node))
    }
}

/// `+`, `and` or `or`, without the parts that change nothing.
fn connected(op: Binary, left: Node, right: Node) -> Node {
    match op {
        Binary::And => left.then(right, Node::truth(false)),
        Binary::Or => left.then(Node::truth(true), right),
        _ => left.join(op, right),
    }
}

/// An operation on a list that is spelled out, as arithmetic on its entries.
fn of_short_list(node: &Node) -> Option<Node> {
    use ListFunction::*;
    let args = &node.args[..];
    let is_membership = matches!(node.op, Op::Binary(op) if op.is_membership());
    let mut entries = listed(args.get(usize::from(is_membership))?)?;
    let are_numbers = entries.iter().all(|entry| entry.ty != Type::List);
    let index = || {
        args[1]
            .as_int()?
            .to_usize()
            .filter(|&index| index < entries.len())
    };
    let spread = |op: Binary, entries: Vec<Node>| {
        entries
            .into_iter()
            .reduce(|all, next| connected(op, all, next))
    };
    let equalities = |other: &Node| {
        entries
            .iter()
            .map(|entry| entry.clone().equals(other.clone()))
            .collect::<Vec<_>>()
    };
    match node.op {
        Op::Function(Len) => Some(Node::constant(entries.len())),
        Op::Binary(Binary::Index) => match listed(&args[1]) {
            Some(places) => {
                let places = places
                    .iter()
                    .map(|place| place.as_int()?.to_usize())
                    .collect::<Option<Vec<_>>>()?;
                Some(list(
                    places
                        .into_iter()
                        .filter_map(|place| entries.get(place).cloned())
                        .collect(),
                ))
            }
            None => Some(entries[index()?].clone()),
        },
        Op::Binary(Binary::Add) => Some(list(
            args.iter()
                .map(listed)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        )),
        Op::Function(Replace | Without) => {
            let index = index()?;
            entries.splice(index..=index, args.get(2).cloned());
            Some(list(entries))
        }
        Op::Function(Reversed) => Some(list(entries.into_iter().rev().collect())),
        _ if !are_numbers => None,
        Op::Function(Sorted) => {
            for end in (1..entries.len()).rev() {
                for low in 0..end {
                    let [least, most] = [Binary::Min, Binary::Max]
                        .map(|op| entries[low].clone().join(op, entries[low + 1].clone()));
                    entries.splice(low..=low + 1, [least, most]);
                }
            }
            Some(list(entries))
        }
        Op::Function(NimSum) => spread(Binary::Xor, entries),
        Op::Function(Count) => spread(
            Binary::Add,
            equalities(&args[1])
                .into_iter()
                .map(|is_equal| is_equal.then(1, 0))
                .collect(),
        ),
        Op::Fold(op) if entries.len() > 1 || op != Binary::Gcd => spread(op, entries),
        Op::Binary(Binary::In) if args[1].op == Op::List => {
            spread(Binary::Or, equalities(&args[0]))
        }
        Op::Binary(Binary::NotIn) if args[1].op == Op::List => {
            Some(spread(Binary::Or, equalities(&args[0]))?.under(Unary::Not))
        }
        _ => None,
    }
}
