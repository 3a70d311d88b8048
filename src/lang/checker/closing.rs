//! Finds out what a problem's closing line may hold. That line is no case, so its numbers need not keep to their limits.

use crate::base::Budget;
use crate::ir::{Closing, Item, Machine, Node, Op, Program, Statement, Value};

/// Moves each `stop` before the work that it does not need, so that a closing `-1` is never played.
pub(super) fn stop_early(statements: &mut [Statement]) {
    for place in 0..statements.len() {
        let Statement::Stop(condition) = &statements[place] else {
            continue;
        };
        let needed = needed_slots(condition, &statements[..place]);
        let is_silent = |statement: &&Statement| {
            matches!(
                statement,
                Statement::Let(..)
                    | Statement::Play(..)
                    | Statement::Require(_)
                    | Statement::Total { .. }
            )
        };
        let first = place
            - statements[..place]
                .iter()
                .rev()
                .take_while(is_silent)
                .count();
        // The sort is stable, so what the condition needs stays before it.
        statements[first..=place].sort_by_key(|statement| {
            !matches!(statement, Statement::Stop(_)) && !sets_any(statement, &needed)
        });
    }
}

pub(super) fn find(statements: &[Statement], program: &Program, budget: &Budget) -> Closing {
    let mut closing = Closing::default();
    for (place, statement) in statements.iter().enumerate() {
        let Statement::Stop(condition) = statement else {
            continue;
        };
        let needed = needed_slots(condition, &statements[..place]);
        let mut roots = vec![condition];
        for earlier in statements[..place]
            .iter()
            .filter(|earlier| sets_any(earlier, &needed))
        {
            if let Statement::Let(_, value) | Statement::Play(_, value) = earlier {
                roots.push(value);
            }
        }
        // A position is valued only within the limits.
        if roots
            .iter()
            .any(|root| root.count(|node| matches!(node.op, Op::Ask(_))) > 0)
        {
            continue;
        }
        closing.conditions.push(condition.span);
        closing.slots.extend(needed);
        add_constants(roots, program, budget, &mut closing.values);
    }
    if !closing.slots.is_empty() {
        let numbers = closing.values.iter().filter_map(|value| value.as_int());
        let neighbours: Vec<Value> = numbers
            .flat_map(|number| [number - 1, number + 1])
            .map(Value::Int)
            .collect();
        closing
            .values
            .extend(neighbours.into_iter().chain([0.into()]));
    }
    closing
}

fn sets_any(statement: &Statement, slots: &[usize]) -> bool {
    statement.slots().iter().any(|slot| slots.contains(slot))
}

/// The variables of the earlier statements whose values the condition depends on. Those of a list's entries count too.
fn needed_slots(condition: &Node, earlier: &[Statement]) -> Vec<usize> {
    let mut roots = vec![condition];
    let mut needed = Vec::new();
    for statement in earlier.iter().rev() {
        let known = needed.len();
        needed.extend(
            statement
                .slots()
                .into_iter()
                .filter(|&slot| roots.iter().any(|root| root.mentions(slot))),
        );
        match statement {
            Statement::Let(_, value) | Statement::Play(_, value) if needed.len() > known => {
                roots.push(value)
            }
            Statement::Read(items) => items
                .iter()
                .for_each(|item| item.walk(&mut |item| add_entries(item, &mut needed))),
            _ => {}
        }
    }
    needed
}

fn add_entries(item: &Item, needed: &mut Vec<usize>) {
    let Item::Repeated { items, lists, .. } = item else {
        return;
    };
    for (list, entry) in lists.iter().zip(items.iter().flat_map(Item::variables)) {
        if needed.contains(&list.slot) {
            needed.push(entry.slot);
        }
    }
}

/// Collects the numbers and words that the expressions name, themselves or through definitions.
fn add_constants<'n>(
    mut pending: Vec<&'n Node>,
    program: &'n Program,
    budget: &Budget,
    values: &mut Vec<Value>,
) {
    let mut seen = Vec::new();
    while let Some(node) = pending.pop() {
        if let Some(value) = Machine::closed(program, node, budget) {
            add_value(value, values);
            continue;
        }
        if let Op::Def(id) = node.op
            && !seen.contains(&id)
        {
            seen.push(id);
            pending.push(&program.def(id).body);
        }
        pending.extend(node.args.iter().rev());
    }
}

fn add_value(value: Value, values: &mut Vec<Value>) {
    /// Each value is tried as a closing line, so a long list gives only its start.
    const MOST_VALUES: usize = 64;
    match &value {
        _ if values.len() >= MOST_VALUES || values.contains(&value) => {}
        Value::Int(_) => values.push(value),
        Value::Text(word) if !word.is_empty() && !word.contains(char::is_whitespace) => {
            values.push(value)
        }
        Value::List(list) => list
            .items
            .iter()
            .for_each(|item| add_value(item.clone(), values)),
        Value::Range(range) => range
            .ends()
            .into_iter()
            .for_each(|end| add_value(end.into(), values)),
        _ => {}
    }
}
