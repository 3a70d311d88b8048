//! What the language's operators and lists are known to give, as conditions on terms.

use crate::base::Span;
use crate::ir::{Binary, ListFunction, Named, Node, Op, Pattern, Type, Unary, Value};

/// Membership of a list up to this long is spelled out item by item.
const LONGEST_SPELLED: usize = 8;

pub(super) fn negation(condition: Node) -> Node {
    condition.under(Unary::Not)
}

pub(super) fn at_most(low: &Node, high: &Node) -> Node {
    Node::binary(Binary::AtMost, low.clone(), high.clone())
}

pub(super) fn at_least(term: &Node, least: i64) -> Node {
    at_most(&least.into(), term)
}

pub(super) fn all(conditions: impl IntoIterator<Item = Node>) -> Node {
    Node::built(Op::Binary(Binary::And), conditions.into_iter().collect())
}

fn any(conditions: impl IntoIterator<Item = Node>) -> Node {
    Node::built(Op::Binary(Binary::Or), conditions.into_iter().collect())
}

fn implies(premise: Node, conclusion: Node) -> Node {
    any([negation(premise), conclusion])
}

fn equal(left: &Node, right: &Node) -> Node {
    Node::binary(Binary::Equal, left.clone(), right.clone())
}

fn product(left: &Node, right: &Node) -> Node {
    Node::binary(Binary::Multiply, left.clone(), right.clone())
}

fn from_through(least: i64, term: &Node, most: &Node) -> Node {
    all([at_least(term, least), at_most(term, most)])
}

fn natural_below(term: &Node, end: &Node) -> Node {
    all([
        at_least(term, 0),
        Node::binary(Binary::Less, term.clone(), end.clone()),
    ])
}

pub(super) fn entry(list: &Node, index: usize) -> Node {
    Node::binary(Binary::Index, list.clone(), Node::constant(index))
}

/// A pattern that binds one symbol.
pub(super) fn binding(symbol: usize) -> Pattern {
    Pattern::Bind {
        name: Named {
            text: "".into(),
            span: Span::NOWHERE,
        },
        slot: symbol,
    }
}

/// `all(condition(x) for x in sequence)`, with `symbol` for `x`.
fn for_all(sequence: &Node, symbol: usize, condition: impl Fn(&Node) -> Node) -> Node {
    let clause = Node::built(Op::For(binding(symbol)), vec![sequence.clone()]);
    let each = Node::built(Op::Each, vec![clause, condition(&Node::slot(symbol))]);
    Node::built(Op::Fold(Binary::And), vec![each])
}

fn length(sequence: &Node) -> Node {
    Node::built(Op::Function(ListFunction::Len), vec![sequence.clone()])
}

/// What is known of a term's value from its operator. The term may stand in a branch that is not taken, where it would
/// meet a fault, so nothing here may imply anything about its operands.
pub(super) fn of_term(term: &Node, facts: &[Node]) -> Option<Node> {
    use Binary::*;
    let is_positive = |operand: &Node| operand.as_int().is_some_and(|number| *number > 0);
    let no_larger = |operand: &Node| implies(at_least(operand, 0), from_through(0, term, operand));
    let divides = |operand: &Node| implies(at_least(operand, 1), from_through(1, term, operand));
    Some(match (&term.op, &term.args[..]) {
        (Op::Function(ListFunction::Len | ListFunction::Mex | ListFunction::IndexOf), _) => {
            at_least(term, 0)
        }
        (Op::Unary(Unary::Abs | Unary::Popcount | Unary::Bitlen | Unary::TrailingZeros), _) => {
            at_least(term, 0)
        }
        (Op::Function(ListFunction::Count), [sequence, _]) => {
            from_through(0, term, &length(sequence))
        }
        (Op::Unary(Unary::Isqrt), [operand]) | (Op::Binary(ShiftRight), [operand, _]) => {
            no_larger(operand)
        }
        (Op::Unary(Unary::Lowbit), [operand]) => divides(operand),
        (Op::Binary(BitAnd), operands) => all(operands.iter().map(no_larger)),
        (Op::Binary(Power | ShiftLeft), [base, _]) if is_positive(base) => at_least(term, 1),
        (Op::Binary(Gcd), operands) => all(operands.iter().map(divides)),
        (Op::Binary(Divide), [dividend, divisor]) if is_positive(divisor) => natural_below(
            &Node::binary(Subtract, dividend.clone(), product(divisor, term)),
            divisor,
        ),
        (Op::Binary(Divide), [dividend, divisor]) => all([
            implies(at_least(divisor, 1), no_larger(dividend)),
            implies(from_through(1, divisor, dividend), at_least(term, 1)),
            implies(
                all([at_least(divisor, 2), at_least(dividend, 1)]),
                natural_below(term, dividend),
            ),
        ]),
        (Op::Binary(Remainder), [dividend, divisor]) if is_positive(divisor) => {
            let quotient = Node::binary(Divide, dividend.clone(), divisor.clone());
            let rest = Node::binary(Subtract, dividend.clone(), product(divisor, &quotient));
            all([equal(term, &rest), no_larger(dividend)])
        }
        (Op::Binary(Remainder), [dividend, divisor]) => implies(
            at_least(divisor, 1),
            all([natural_below(term, divisor), no_larger(dividend)]),
        ),
        (Op::Binary(Multiply), [left, right])
            if left.as_int().is_none() && right.as_int().is_none() =>
        {
            all([
                implies(
                    all([at_least(left, 0), at_least(right, 0)]),
                    at_least(term, 0),
                ),
                implies(
                    all([at_least(left, 1), at_least(right, 1)]),
                    all([at_most(left, term), at_most(right, term)]),
                ),
            ])
        }
        (Op::Binary(op @ (Min | Max)), operands) => {
            let bounds = |operand| {
                if *op == Min {
                    at_most(term, operand)
                } else {
                    at_most(operand, term)
                }
            };
            all(operands
                .iter()
                .map(bounds)
                .chain([any(operands.iter().map(|operand| equal(term, operand)))]))
        }
        (Op::If, [condition, yes, no]) => any([
            all([condition.clone(), equal(term, yes)]),
            all([negation(condition.clone()), equal(term, no)]),
        ]),
        (Op::Binary(Index), [sequence, index]) if index.ty == Type::Int => implies(
            natural_below(index, &length(sequence)),
            as_item(term, sequence, facts),
        ),
        _ => return None,
    })
}

/// `item in sequence` in comparisons, if the sequence is a range or a short list.
pub(super) fn membership(item: &Node, sequence: &Node) -> Option<Node> {
    Some(match (&sequence.op, &sequence.args[..]) {
        (Op::Binary(Binary::Through), [first, last]) => {
            all([at_most(first, item), at_most(item, last)])
        }
        (Op::Binary(Binary::Until), [first, end]) => {
            all([at_most(first, item), negation(at_most(end, item))])
        }
        (Op::Const(Value::Range(range)), _) if range.length > 0 => {
            let [least, most] = range.ends().map(Node::constant);
            all([at_most(&least, item), at_most(item, &most)])
        }
        (Op::Const(Value::List(list)), _) if list.items.len() <= LONGEST_SPELLED => any(list
            .items
            .iter()
            .map(|listed| equal(item, &Node::constant(listed.clone())))),
        _ => return None,
    })
}

/// What is known of the variable `item` of a loop over `sequence`. `spare` is a symbol that nothing else uses.
pub(super) fn of_item(item: &Node, sequence: &Node, spare: usize, facts: &[Node]) -> Node {
    use ListFunction::*;
    let mut known = vec![
        Node::binary(Binary::In, item.clone(), sequence.clone()),
        as_item(item, sequence, facts),
    ];
    match (&sequence.op, &sequence.args[..]) {
        (Op::Function(Sorted | Unique | Reversed), [same]) => {
            known.push(of_item(item, same, spare, facts))
        }
        (Op::Function(function @ (Divisors | PrimeFactors)), [number]) => {
            known.push(from_through(1, item, number));
            known.push(equal(
                &Node::binary(Binary::Remainder, number.clone(), item.clone()),
                &0.into(),
            ));
            if *function == PrimeFactors {
                known.extend([at_least(item, 2), item.clone().under(Unary::IsPrime)]);
            }
        }
        (Op::Function(Digits), [_, base]) => known.push(natural_below(item, base)),
        (Op::Function(Subsets | Combinations), [whole, ..]) => {
            known.push(for_all(item, spare, |chosen| {
                Node::binary(Binary::In, chosen.clone(), whole.clone())
            }));
        }
        (Op::Function(Blocks), [row, column]) => {
            let is_inside = |cell: &Node| {
                all([
                    from_through(1, &entry(cell, 0), row),
                    from_through(1, &entry(cell, 1), column),
                ])
            };
            known.push(for_all(item, spare, is_inside));
        }
        (Op::Const(Value::List(list)), _)
            if list.items.iter().all(|listed| listed.as_int().is_some()) =>
        {
            known.extend(
                list.items
                    .iter()
                    .min()
                    .map(|least| at_most(&Node::constant(least.clone()), item)),
            );
            known.extend(
                list.items
                    .iter()
                    .max()
                    .map(|most| at_most(item, &Node::constant(most.clone()))),
            );
        }
        (Op::Binary(Binary::Through), [_, last]) => known.extend(undoing(item, last)),
        _ => {}
    }
    all(known)
}

/// For an item that is at most a root or a quotient: the bound on its square, or on its product with the divisor.
fn undoing(item: &Node, last: &Node) -> Option<Node> {
    match (&last.op, &last.args[..]) {
        (Op::Unary(Unary::Isqrt), [radicand]) => {
            let squares = [
                product(item, item),
                Node::binary(Binary::Power, item.clone(), 2.into()),
            ];
            Some(implies(
                at_least(item, 0),
                all(squares.map(|square| at_most(&square, radicand))),
            ))
        }
        (Op::Binary(Binary::Divide), [dividend, divisor]) => {
            let products = [product(item, divisor), product(divisor, item)];
            Some(implies(
                at_least(divisor, 0),
                all(products.map(|product| at_most(&product, dividend))),
            ))
        }
        _ => None,
    }
}

/// What is known of an item of any sequence.
fn as_item(item: &Node, sequence: &Node, facts: &[Node]) -> Node {
    let [least, greatest] =
        [Binary::Min, Binary::Max].map(|op| Node::built(Op::Fold(op), vec![sequence.clone()]));
    all([
        at_most(&least, item),
        at_most(item, &greatest),
        by_quantifiers(item, sequence, facts),
    ])
}

/// What the facts of the form `all(... for x in sequence)` say of one of its items.
fn by_quantifiers(item: &Node, sequence: &Node, facts: &[Node]) -> Node {
    let mut known = Vec::new();
    for fact in facts {
        match (&fact.op, &fact.args[..]) {
            (Op::Binary(Binary::And), parts) => known.push(by_quantifiers(item, sequence, parts)),
            (Op::Fold(Binary::And), [each]) => {
                if let Some(([clause], condition)) = each.comprehension()
                    && let Some((variable, source)) = clause.simple_loop()
                    && source == sequence
                {
                    known.push(condition.substituted(&|slot| (slot == variable).then_some(item)));
                }
            }
            _ => {}
        }
    }
    all(known)
}
