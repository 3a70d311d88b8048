//! A family's members one at a time, for requests that take no notice of lines.

use crate::base::{Budget, Int, Walk};
use crate::ir::{Family, Machine, Members, Program, Term, Value};

/// Sees the values of a member's variables, and the member.
type Visitor<'v> = dyn FnMut(&[Value], &[Term]) -> Walk + 'v;

/// Shows every member in the domain, with the variables that have no clause running from 0 to `bound`.
pub(super) fn each_member(
    program: &Program,
    family: &Family,
    bound: &Int,
    budget: &Budget,
    visit: &mut Visitor,
) -> Walk {
    let mut machine = Machine::new(program, budget);
    family.members(&mut Machine::new(program, budget), bound, &mut |members| match members {
        Members::One(point, position) => visit(point, position),
        Members::Line { values, variable, run } => {
            let mut point = values.to_vec();
            run.members().try_for_each(|member| {
                budget.spend(2)?;
                point[variable] = member.args[run.slot].clone();
                if machine.admits(&member)? { visit(&point, &[member.into()]) } else { Ok(()) }
            })
        }
    })
}
