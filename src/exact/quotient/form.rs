//! Recognises rules whose moves multiply a number `x`, and which see it only through its quotient by a bound.

use crate::analysis::canonical;
use crate::ir::{Binary, GameId, Guard, Move, Node, Op, Program, Written};

pub(crate) struct Multiplying<'p> {
    pub(super) program: &'p Program,
    pub(super) rules: &'p Written,
    game: GameId,
    /// The place of `x` among the arguments. No move changes another.
    pub(super) slot: usize,
    /// Each `N` in a `N / x` or a `c * x <= N`.
    pub(super) bounds: Vec<Node>,
    pub(super) loops: Vec<Loop<'p>>,
}

/// A move with at most one loop, whose cuts say all that its guards say of the loop's variable.
pub(super) struct Loop<'p> {
    pub clauses: Vec<&'p Node>,
    pub option: &'p Node,
    pub terms: Vec<Term<'p>>,
}

/// A call at a multiple of `x`, or a sum of such calls.
pub(super) struct Term<'p> {
    /// The new `x`. It is affine in the sum's index, or with no sum in the loop's variable.
    pub number: &'p Node,
    pub sum: Option<Sum<'p>>,
}

pub(super) struct Sum<'p> {
    pub index: usize,
    pub first: &'p Node,
    /// It is affine in the loop's variable.
    pub last: Node,
}

impl Loop<'_> {
    pub(super) fn variable(&self) -> Option<usize> {
        self.clauses
            .iter()
            .find_map(|clause| Some(clause.simple_loop()?.0))
    }
}

/// Whether the node is affine in the variable, if there is one.
fn is_affine(node: &Node, variable: Option<usize>) -> bool {
    variable.is_none_or(|variable| {
        node.is_affine_in(variable) && node.count(|part| part.is_slot(variable)) <= 1
    })
}

impl<'p> Multiplying<'p> {
    /// The form of a game whose moves change the argument in `slot` alone. One of them must loop over a range that is
    /// not a literal, since other such games reach too few numbers to gain.
    pub(crate) fn of(program: &'p Program, game: GameId, slot: usize) -> Option<Self> {
        // The rules as written come first, so that a move lists its terms in the author's order.
        let as_written = Self::read(program, program.game(game).written()?, game, slot);
        as_written.or_else(|| Self::read(program, canonical::rules(program, game)?, game, slot))
    }

    fn read(program: &'p Program, rules: &'p Written, game: GameId, slot: usize) -> Option<Self> {
        let mut form = Self {
            program,
            rules,
            game,
            slot,
            bounds: Vec::new(),
            loops: Vec::new(),
        };
        rules
            .domain
            .iter()
            .try_for_each(|domain| form.sees_quotient(domain))?;
        form.loops = rules
            .moves
            .iter()
            .map(|written| form.read_loop(written))
            .collect::<Option<_>>()?;
        let is_long = |node: &Node| {
            let is_literal =
                |end: &Node| end.as_int().is_some_and(|end| *end <= Move::LONGEST_UNCUT);
            matches!(node.sides(), Some((Binary::Through | Binary::Until, _, end)) if !is_literal(end))
        };
        (rules
            .as_written
            .iter()
            .any(|written| written.count(is_long) > 0)
            && !form.bounds.is_empty())
        .then_some(form)
    }

    fn read_loop(&mut self, form: &'p Move) -> Option<Loop<'p>> {
        let mut move_loop = Loop {
            clauses: Vec::new(),
            option: &form.option,
            terms: Vec::new(),
        };
        for clause in &form.clauses {
            let source = &clause.args[0];
            self.sees_quotient(source)?;
            match (&clause.op, move_loop.variable()) {
                (Op::Filter(Guard::Bound), _) => {}
                (Op::Filter(_), variable)
                    if variable.is_none_or(|variable| !source.mentions(variable)) =>
                {
                    move_loop.clauses.push(clause);
                }
                (Op::For(_), None) if source.is_range() && clause.simple_loop().is_some() => {
                    move_loop.clauses.push(clause)
                }
                _ => return None,
            }
        }
        let variable = move_loop.variable();
        let terms = form.terms().iter().filter(|term| term.op != Op::End);
        move_loop.terms = terms
            .map(|term| self.term(term, variable))
            .collect::<Option<_>>()?;
        Some(move_loop)
    }

    fn term(&mut self, term: &'p Node, variable: Option<usize>) -> Option<Term<'p>> {
        if term.op != Op::Fold(Binary::Add) {
            return Some(Term {
                number: self
                    .number(term)
                    .filter(|number| is_affine(number, variable))?,
                sum: None,
            });
        }
        let ([clause], call) = term.args[0].comprehension()? else {
            return None;
        };
        let (index, range) = clause.simple_loop()?;
        let (op @ (Binary::Through | Binary::Until), first, end) = range.sides()? else {
            return None;
        };
        self.sees_quotient(range)?;
        let number = self.number(call)?;
        let is_fixed = |node: &Node| variable.is_none_or(|variable| !node.mentions(variable));
        let last = end.clone() - i64::from(op == Binary::Until);
        (is_affine(number, Some(index))
            && is_fixed(number)
            && is_fixed(first)
            && is_affine(end, variable))
        .then_some(Term {
            number,
            sum: Some(Sum { index, first, last }),
        })
    }

    /// The new `x` in a call of the game, if it is a multiple of the old.
    fn number(&mut self, call: &'p Node) -> Option<&'p Node> {
        let number = call
            .args
            .get(self.slot)
            .filter(|_| call.called_game() == Some(self.game))?;
        self.is_multiple(number).map(|()| number)
    }

    /// Succeeds if the node is `x` times something that sees only the quotient.
    fn is_multiple(&mut self, node: &Node) -> Option<()> {
        match node.op {
            Op::Slot(slot) => (slot == self.slot).then_some(()),
            Op::Binary(Binary::Add | Binary::Subtract) => {
                node.args.iter().try_for_each(|term| self.is_multiple(term))
            }
            Op::Binary(Binary::Multiply) => {
                let multiple = node
                    .args
                    .iter()
                    .position(|factor| self.is_multiple(factor).is_some())?;
                let mut others = (0..node.args.len()).filter(|&place| place != multiple);
                others.try_for_each(|place| self.sees_quotient(&node.args[place]))
            }
            _ => None,
        }
    }

    /// Succeeds if the node is the same for all positive `x` with one quotient by the bounds, which it notes.
    fn sees_quotient(&mut self, node: &Node) -> Option<()> {
        match (&node.op, &node.args[..]) {
            _ if !node.mentions(self.slot) => Some(()),
            (Op::Slot(_), _) => None,
            (Op::Binary(Binary::Divide), [bound, number]) if number.is_slot(self.slot) => {
                self.note(bound.clone())
            }
            (Op::Binary(op), [left, right]) if op.is_order() => self.compares(*op, left, right),
            (Op::Chain(chain), sides) => chain
                .iter()
                .zip(sides.windows(2))
                .try_for_each(|(op, sides)| self.compares(*op, &sides[0], &sides[1])),
            (_, args) => args.iter().try_for_each(|arg| self.sees_quotient(arg)),
        }
    }

    /// `c * x <= N` says that `c <= N / x`.
    fn compares(&mut self, op: Binary, left: &Node, right: &Node) -> Option<()> {
        use Binary::{AtLeast, AtMost, Greater, Less};
        match (
            self.is_multiple(left).is_some(),
            op,
            self.is_multiple(right).is_some(),
        ) {
            (true, AtMost | Greater, _) => self.note(right.clone()),
            (true, Less | AtLeast, _) => self.note(right.clone() - 1),
            (_, AtLeast | Less, true) => self.note(left.clone()),
            (_, Greater | AtMost, true) => self.note(left.clone() - 1),
            _ => self
                .sees_quotient(left)
                .and_then(|()| self.sees_quotient(right)),
        }
    }

    fn note(&mut self, bound: Node) -> Option<()> {
        let arity = self.program.game(self.game).params.len();
        let varies =
            |part: &Node| matches!(part.op, Op::Slot(slot) if slot == self.slot || slot >= arity);
        (bound.count(varies) == 0).then(|| self.bounds.push(bound))
    }
}
