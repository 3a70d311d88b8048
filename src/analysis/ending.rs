//! Shows from the form of a game's rules that play ends and meets no fault.

use crate::ir::{Binary, Component, GameId, Move, Node, Op, Pattern, Program, Type, Unary, Value};

/// Whether every line of play from the component surely ends with no fault. `false` says nothing.
///
/// That is so if the rules use only operations that every integer allows, and each call lowers an argument and raises
/// none, since no argument may be negative.
pub(crate) fn always_ends(program: &Program, component: &Component) -> bool {
    let Some(written) = program.game(component.game).written() else {
        return false;
    };
    let ends = |form: &Move| {
        let reader = Reader {
            game: component.game,
            clauses: &form.clauses,
        };
        form.clauses.iter().all(is_safe_clause)
            && form.terms().iter().all(|term| reader.descends(term))
    };
    component
        .args
        .iter()
        .all(|arg| matches!(arg, Value::Int(_)))
        && written
            .domain
            .iter()
            .all(|domain| safe_type(domain) == Some(Type::Bool))
        && written.moves.iter().all(ends)
}

fn is_safe_clause(clause: &Node) -> bool {
    let source = &clause.args[0];
    let wanted = match clause.op {
        Op::For(Pattern::Bind { .. }) => Type::List,
        Op::Let(Pattern::Bind { .. }) => Type::Int,
        Op::Filter(_) => Type::Bool,
        _ => return false,
    };
    safe_type(source) == Some(wanted)
}

/// The type of an expression on integer variables that cannot fault, where a list is one of integers.
fn safe_type(node: &Node) -> Option<Type> {
    use Binary::*;
    let types: Vec<Type> = node.args.iter().map(safe_type).collect::<Option<_>>()?;
    let all = |ty| types.iter().all(|&found| found == ty);
    let by_a_constant = node
        .args
        .last()
        .and_then(Node::as_int)
        .is_some_and(|int| *int > 0);
    let (is_safe, ty) = match &node.op {
        Op::Const(Value::Int(_)) | Op::Slot(_) => (true, Type::Int),
        Op::Const(Value::List(list)) => (
            list.items.iter().all(|item| item.as_int().is_some()),
            Type::List,
        ),
        Op::List | Op::Binary(Through | Until) => (all(Type::Int), Type::List),
        Op::Unary(Unary::Negate | Unary::Abs | Unary::Lowbit) => (all(Type::Int), Type::Int),
        Op::Binary(Add | Subtract | Multiply | BitAnd | BitOr | Xor | Min | Max | Gcd) => {
            (all(Type::Int), Type::Int)
        }
        Op::Binary(Divide | Remainder | ShiftRight | Power) => {
            (all(Type::Int) && by_a_constant, Type::Int)
        }
        Op::Unary(Unary::Not) | Op::Binary(And | Or) => (all(Type::Bool), Type::Bool),
        Op::Binary(In | NotIn) => (types == [Type::Int, Type::List], Type::Bool),
        Op::Binary(op) => (op.is_order() && all(Type::Int), Type::Bool),
        _ => return None,
    };
    is_safe.then_some(ty)
}

/// Bounds the arguments in one move by the clauses that bind their variables.
struct Reader<'m> {
    game: GameId,
    clauses: &'m [Node],
}

impl Reader<'_> {
    /// Whether a term of the option is `end`, or a call of the game that lowers an argument and raises none.
    fn descends(&self, term: &Node) -> bool {
        let mut lowers_one = false;
        for (slot, arg) in term.args.iter().enumerate() {
            match self.fall(arg, slot) {
                Some(fall @ 0..) if safe_type(arg) == Some(Type::Int) => lowers_one |= fall > 0,
                _ => return false,
            }
        }
        term.op == Op::End || term.called_game() == Some(self.game) && lowers_one
    }

    /// The list or the value in the clause that binds a variable.
    fn binding(&self, slot: usize) -> Option<&Node> {
        let binds = |clause: &&Node| matches!(clause.op, Op::For(Pattern::Bind { slot: variable, .. }) | Op::Let(Pattern::Bind { slot: variable, .. }) if variable == slot);
        self.clauses
            .iter()
            .find(binds)
            .map(|clause| &clause.args[0])
    }

    /// A number by which the node, or each of its items, is surely below the parameter in `slot`.
    fn fall(&self, node: &Node, slot: usize) -> Option<i64> {
        match (&node.op, &node.args[..]) {
            (Op::Slot(variable), _) if *variable == slot => Some(0),
            (Op::Slot(variable), _) => self.fall(self.binding(*variable)?, slot),
            (Op::Binary(Binary::Subtract), [left, right]) => {
                self.fall(left, slot)?.checked_add(self.least(right)?)
            }
            (Op::Binary(Binary::Divide), [dividend, _]) => Some(self.fall(dividend, slot)?.min(1)),
            (Op::Binary(Binary::Min), parts) => {
                parts.iter().filter_map(|part| self.fall(part, slot)).max()
            }
            (Op::Binary(Binary::Through), [_, last]) => self.fall(last, slot),
            (Op::Binary(Binary::Until), [_, end]) => self.fall(end, slot)?.checked_add(1),
            _ => None,
        }
    }

    /// A natural number that the node, or each of its items, surely reaches.
    fn least(&self, node: &Node) -> Option<i64> {
        let parts = || {
            node.args
                .iter()
                .map(|part| self.least(part))
                .collect::<Option<Vec<i64>>>()
        };
        let least = match &node.op {
            Op::Const(Value::List(list)) => list.items.iter().min()?.word()?,
            Op::Const(value) => value.word()?,
            Op::Slot(slot) => self
                .binding(*slot)
                .map_or(Some(0), |source| self.least(source))?,
            Op::List => parts()?.into_iter().min()?,
            Op::Binary(Binary::Through | Binary::Until) => self.least(&node.args[0])?,
            Op::Binary(op @ (Binary::Add | Binary::Multiply | Binary::Power)) => {
                let parts = parts()?;
                parts[1..]
                    .iter()
                    .try_fold(parts[0], |joined, &part| op.on_words(joined, part))?
            }
            _ => return None,
        };
        (least >= 0).then_some(least)
    }
}
