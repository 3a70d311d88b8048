//! The induction over play: a law is right if at each position it is what the rules make of its values at the options.

use super::automata::{Set, Var};
use super::ending::Measure;
use super::reading::{Graph, Reader, Scale, Table, Term};
use super::{Claims, Refutation};
use crate::base::{Error, Int, Result};
use crate::ir::Binary;

pub(super) enum Verdict {
    Right(Vec<Graph>),
    Wrong(Refutation),
}

/// A table in which the law is held against one step of the rules.
pub(super) struct Step {
    /// The positions at which the two differ.
    pub flaws: Set,
    /// Under `value`: all that the rules could make of the law's values at the options. The least is what they do make.
    allowed: Set,
    value: Var,
}

/// Decides the first of the claims. Play must end, by `measures`.
pub(super) fn decide(
    reader: &Reader,
    claims: &Claims,
    tables: &[Table],
    measures: &[Measure],
) -> Result<Verdict> {
    let space = &reader.space;
    let mut graphs = Vec::new();
    for (claim, table) in claims.all.iter().zip(tables) {
        let graph = reader.graph_of(&claim.law, table.vars.clone())?;
        let gaps = space.minus(&table.domain, &space.exists(&[graph.value], &graph.set)?)?;
        reader.faultless(
            &claim.slice,
            &table.vars,
            &gaps,
            "the law may have no value",
        )?;
        graphs.push(graph);
    }
    for (place, table) in tables.iter().enumerate().skip(1) {
        let flaws = step(reader, table, &graphs[place], &graphs, claims.misere)?.flaws;
        reader.faultless(
            &claims.all[place].slice,
            &table.vars,
            &flaws,
            "the law of a game that play reaches fails",
        )?;
    }
    let table = &tables[0];
    let Step {
        mut flaws,
        allowed,
        value,
    } = step(reader, table, &graphs[0], &graphs, claims.misere)?;
    if flaws.is_empty() {
        return Ok(Verdict::Right(graphs));
    }
    // Play from the flaw with the least measures meets no other, so there the options' values are the true ones.
    for measure in measures {
        let size = space.fresh();
        let sized = space.and(
            &flaws,
            &space.graph(&measure.of(reader, 0, &table.terms())?, size)?,
        )?;
        flaws = space.at(&[size], space.least(size, &sized)?.as_slice(), &sized)?;
    }
    let point = space.first(&table.vars, &flaws)?.expect("there is a flaw");
    let held = space
        .least(value, &space.at(&table.vars, &point, &allowed)?)?
        .expect("the options are finitely many");
    Ok(Verdict::Wrong(Refutation {
        point,
        expected: reader.number_from(held, graphs[0].scale),
    }))
}

/// `graph` is the table's own law, on its own variables, and has a value all through its domain.
pub(super) fn step(
    reader: &Reader,
    table: &Table,
    graph: &Graph,
    graphs: &[Graph],
    misere: bool,
) -> Result<Step> {
    let space = &reader.space;
    let scale = graph.scale;
    if misere && scale != Scale::Truth {
        return Err(Error::limit(
            "under misère play only a law of the winner can be proved",
        ));
    }
    let value = space.fresh();
    let claimed = space.and(
        &table.domain,
        &space.renamed(&graph.set, &[graph.value], &[value])?,
    )?;
    let mut reached = Set::constant(false);
    for choice in &table.choices {
        let option = space.graph(&reader.value_of(choice, graphs, scale, misere)?, value)?;
        reached = space.or(
            &reached,
            &space.exists_both(&choice.loops, &choice.legal, &option)?,
        )?;
    }
    if scale == Scale::Truth {
        let mut won = space.at(&[value], &[Int::ZERO], &reached)?;
        if misere {
            won = space.or(&won, &space.not(&space.exists(&[value], &reached)?)?)?;
        }
        let is = |number: i64| space.points(&[value], &[vec![number.into()]]);
        let allowed = space.or(&space.and(&won, &is(1)?)?, &space.minus(&is(0)?, &won)?)?;
        return Ok(Step {
            flaws: space.exists(&[value], &space.minus(&claimed, &allowed)?)?,
            allowed,
            value,
        });
    }
    let all = if scale == Scale::Power {
        space.is_place(value)?
    } else {
        Set::constant(true)
    };
    let allowed = space.minus(&all, &reached)?;
    let is_below = space.ordered(&Term::of(value), Binary::Less, &Term::of(graph.value))?;
    let smaller = space.and(
        &table.domain,
        &space.exists_both(&[graph.value], &graph.set, &is_below)?,
    )?;
    let repeated = space.exists_both(&[value], &claimed, &reached)?;
    let missing = space.exists_both(&[value], &smaller, &allowed)?;
    Ok(Step {
        flaws: space.or(&repeated, &missing)?,
        allowed,
        value,
    })
}
