//! A count of independent choices by who wins their sum becomes a product of Walsh transforms.
//!
//! The transform turns the counts of the values of a sum into the product of those of its parts. The number of lost sums
//! is the mean of that product, which needs a division by a power of two, and so an odd modulus.

use super::narrowing::guards;
use super::nodes::{below, call, entry, fold, function, greatest, list, summands, value_of};
use super::rewriter::Rewriter;
use crate::ir::{Binary, ListFunction, Machine, Node, Op, Question, Type, Unary};

/// How many of some items one loop chooses.
enum Amount {
    One,
    /// A list of them, whose length lies between these.
    Sequence([Node; 2]),
    Subset,
}

/// What one loop chooses from: the value of each item.
struct Choice {
    values: Node,
    amount: Amount,
}

pub(super) fn by_spectra(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let (Binary::Remainder, count, modulus) = node.sides()? else {
        return None;
    };
    let (clauses, body) = count.args.first()?.comprehension()?;
    let is_count = count.op == Op::Function(ListFunction::Len)
        || count.op == Op::Fold(Binary::Add) && *body == 1.into();
    let loops = clauses
        .iter()
        .take_while(|clause| matches!(clause.op, Op::For(_)))
        .count();
    let ([guard], true) = (
        &guards(&clauses[loops..])[..],
        is_count && rewriter.has_values && loops + 1 == clauses.len(),
    ) else {
        return None;
    };
    let (counts_wins, question) = match guard.op {
        Op::Unary(Unary::Not) => (false, &guard.args[0]),
        _ => (true, guard),
    };
    let modulus = Machine::closed(rewriter.program, modulus, rewriter.budget)?.word()?;
    if question.op != Op::Ask(Question::Wins) || modulus < 0 || modulus % 2 == 0 {
        return None;
    }
    let mut choices = independent(&clauses[..loops], &question.args[0])?;
    let mut largest = Node::from(0);
    for choice in &mut choices {
        choice.values = rewriter.table("values", choice.values.clone());
        largest = largest.join(Binary::Max, greatest(choice.values.clone()));
    }
    let bits = rewriter.table("bits", largest.under(Unary::Bitlen));
    let length = Node::binary(Binary::Power, 2.into(), bits.clone());
    let mut spectrum = |choice: &Choice| {
        function(
            ListFunction::Spectrum,
            vec![choice.values.clone(), length.clone()],
        )
    };
    let spectra: Vec<Node> = choices.iter().map(&mut spectrum).collect();
    let spectra: Vec<Node> = spectra
        .into_iter()
        .map(|spectrum| rewriter.table("spectrum", spectrum))
        .collect();
    let product_at = |frequency: Node| {
        let factors = choices.iter().zip(&spectra).map(|(choice, spectrum)| {
            choice.factor(entry(spectrum.clone(), frequency.clone()), modulus)
        });
        factors.fold(Node::from(1), |product, factor| product * factor % modulus)
    };
    let frequency = rewriter.scopes.fresh_slot();
    let products = Node::each(
        product_at(Node::slot(frequency)),
        [below(length).looped("frequency", frequency)],
    );
    let halving = call(
        "power_mod",
        vec![(modulus / 2 + 1).into(), bits, modulus.into()],
    );
    let lost = fold(Binary::Add, products) % modulus * halving;
    Some(
        if counts_wins {
            product_at(0.into()) - lost
        } else {
            lost
        } % modulus,
    )
}

impl Choice {
    /// The transform of the counts of its choices, at a frequency where that of its items is `single`.
    fn factor(&self, single: Node, modulus: i64) -> Node {
        let residue = single.clone() % modulus;
        match &self.amount {
            Amount::One => residue,
            Amount::Sequence([least, most]) => {
                let shortest = call(
                    "power_mod",
                    vec![residue.clone(), least.clone(), modulus.into()],
                );
                let lengths = most.clone() - least.clone() + 1;
                shortest * call("powers_mod", vec![residue, lengths, modulus.into()]) % modulus
            }
            // Each item doubles the product or makes it 0.
            Amount::Subset => {
                let count = self.values.clone().through(ListFunction::Len);
                single
                    .equals(count.clone())
                    .then(call("power_mod", vec![2.into(), count, modulus.into()]), 0)
            }
        }
    }
}

/// The choice of each loop and of the rest of the position, if no loop and no part of the sum depends on two of them.
fn independent(loops: &[Node], position: &Node) -> Option<Vec<Choice>> {
    let variables: Vec<Vec<usize>> = loops
        .iter()
        .map(|clause| clause.with_args(std::iter::empty()).bound_slots())
        .collect();
    let loops_in = |node: &Node| {
        let is_used = |&place: &usize| variables[place].iter().any(|&slot| node.mentions(slot));
        (0..loops.len()).filter(is_used).collect::<Vec<_>>()
    };
    let mut parts = vec![Vec::new(); loops.len() + 1];
    for part in summands(position) {
        match loops_in(part)[..] {
            [] => parts[loops.len()].push(part),
            [place] => parts[place].push(part),
            _ => return None,
        }
    }
    let value = |parts: &[&Node]| {
        parts.iter().fold(Node::from(0), |xor, part| {
            xor.join(Binary::Xor, value_of(part))
        })
    };
    let mut choices = Vec::new();
    for (clause, parts) in loops.iter().zip(&parts) {
        let source = &clause.args[0];
        if !loops_in(source).is_empty() {
            return None;
        }
        let (items, amount) = match (&source.op, &source.args[..]) {
            (Op::Function(ListFunction::Subsets), [items]) => (items, Amount::Subset),
            (Op::Function(ListFunction::Lists), [lengths, items]) => {
                let ends = match lengths.ends() {
                    Some([least, most]) => [least.join(Binary::Max, 0), most],
                    None if lengths.ty != Type::List => [lengths.clone(), lengths.clone()],
                    None => return None,
                };
                (items, Amount::Sequence(ends))
            }
            _ => {
                let values = Node::each(value(parts), [clause.clone()]);
                choices.push(Choice {
                    values,
                    amount: Amount::One,
                });
                continue;
            }
        };
        let (chosen, _) = clause.simple_loop()?;
        let [
            sum @ Node {
                op: Op::Fold(Binary::Add),
                ..
            },
        ] = parts[..]
        else {
            return None;
        };
        let ([each], heap) = sum.args[0].comprehension()? else {
            return None;
        };
        if !matches!(each.op, Op::For(_)) || !each.args[0].is_slot(chosen) || heap.mentions(chosen)
        {
            return None;
        }
        let values = Node::each(
            value_of(heap),
            [each.with_args(std::iter::once(items.clone()))],
        );
        choices.push(Choice { values, amount });
    }
    if let Some(rest) = parts.last().filter(|rest| !rest.is_empty()) {
        choices.push(Choice {
            values: list(vec![value(rest)]),
            amount: Amount::One,
        });
    }
    Some(choices)
}
