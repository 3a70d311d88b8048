//! Shows that play ends: by natural measures, of which each move lowers one and raises none before it.

use super::automata::Set;
use super::reading::{Reader, Table, Term};
use crate::base::{Error, Int, Result};
use crate::ir::Binary;

/// A natural number for each position.
#[derive(Clone)]
pub(super) enum Measure {
    /// A constant plus multiples of the arguments, or 0 if that is negative.
    Weighted {
        constant: Int,
        weights: Vec<i64>,
    },
    Largest,
    Least,
}

/// The passes in which a position of one table has a component in another.
struct Edge<'t> {
    from: usize,
    to: usize,
    when: Set,
    args: &'t [Term],
}

impl Measure {
    pub(super) fn of(&self, reader: &Reader, args: &[Term]) -> Result<Term> {
        let space = &reader.space;
        let pick = |op, left: &Term, right: &Term| {
            Ok(space
                .operated(left, op, right)?
                .expect("it is always regular"))
        };
        let joined = |op| match args {
            [] => Ok(Term::number(0)),
            [first, rest @ ..] => rest
                .iter()
                .try_fold(first.clone(), |all, arg| pick(op, &all, arg)),
        };
        match self {
            Self::Largest => joined(Binary::Max),
            Self::Least => joined(Binary::Min),
            Self::Weighted { constant, weights } => {
                let mut terms = weights.iter().zip(args).filter(|(weight, _)| **weight != 0);
                let sum = terms
                    .try_fold(Term::number(constant.clone()), |sum, (&weight, arg)| {
                        space.plus(&sum, weight, arg)
                    })?;
                if weights.iter().all(|&weight| weight >= 0) {
                    Ok(sum)
                } else {
                    pick(Binary::Max, &sum, &Term::number(0))
                }
            }
        }
    }
}

/// The measures that are tried, from the simplest. `ceiling` is for games that count upward.
fn candidates(arity: usize, ceiling: &Int) -> Vec<Measure> {
    let weighted = |constant: &Int, weight: &dyn Fn(usize) -> i64| Measure::Weighted {
        constant: constant.clone(),
        weights: (0..arity).map(weight).collect(),
    };
    let mut all = vec![weighted(&Int::ZERO, &|_| 1)];
    if arity > 1 {
        all.extend(
            (0..arity).map(|chosen| weighted(&Int::ZERO, &|slot| i64::from(slot == chosen))),
        );
        all.extend([Measure::Largest, Measure::Least]);
        for heavy in [2, 3] {
            all.extend((0..arity).map(|chosen| {
                weighted(&Int::ZERO, &|slot| if slot == chosen { heavy } else { 1 })
            }));
        }
        all.push(weighted(&Int::ZERO, &|slot| slot as i64 + 1));
        all.push(weighted(&Int::ZERO, &|slot| (arity - slot) as i64));
        for (upper, lower) in (0..arity * arity)
            .map(|pair| (pair / arity, pair % arity))
            .filter(|pair| pair.0 != pair.1)
        {
            all.push(weighted(&Int::ZERO, &|slot| {
                i64::from(slot == upper) - i64::from(slot == lower)
            }));
        }
    }
    all.extend((0..arity).map(|chosen| weighted(ceiling, &|slot| -i64::from(slot == chosen))));
    all
}

/// Drops the edges that are empty, or that lie on no cycle of tables.
fn prune(edges: &mut Vec<Edge>) {
    edges.retain(|edge| !edge.when.is_empty());
    let links: Vec<(usize, usize)> = edges.iter().map(|edge| (edge.from, edge.to)).collect();
    edges.retain(|edge| {
        let mut reached = vec![edge.to];
        while let Some(link) = links
            .iter()
            .find(|(from, to)| reached.contains(from) && !reached.contains(to))
        {
            reached.push(link.1);
        }
        reached.contains(&edge.from)
    });
}

/// Measures whose dictionary order falls along all play that comes back to a table.
pub(super) fn measures(reader: &Reader, tables: &[Table]) -> Result<Vec<Measure>> {
    let space = &reader.space;
    let mut edges = Vec::new();
    for (from, table) in tables.iter().enumerate() {
        for choice in &table.choices {
            for part in &choice.parts {
                edges.push(Edge {
                    from,
                    to: part.slice,
                    when: space.and(&choice.legal, &part.present)?,
                    args: &part.args,
                });
            }
        }
    }
    let arity = tables
        .iter()
        .map(|table| table.vars.len())
        .max()
        .unwrap_or(0);
    let mut waiting = candidates(arity, &super::hints::ceiling(reader));
    let mut measures = Vec::new();
    prune(&mut edges);
    'lowering: while !edges.is_empty() {
        for place in 0..waiting.len() {
            if let Some(level) = level_edges(reader, tables, &edges, &waiting[place])? {
                measures.push(waiting.remove(place));
                edges = level;
                prune(&mut edges);
                continue 'lowering;
            }
        }
        return Err(Error::limit(
            "no measure was found that shows that play ends",
        ));
    }
    Ok(measures)
}

/// The parts of the edges that keep the measure level, if none raises it and some lowers it.
fn level_edges<'t>(
    reader: &Reader,
    tables: &[Table],
    edges: &[Edge<'t>],
    measure: &Measure,
) -> Result<Option<Vec<Edge<'t>>>> {
    let space = &reader.space;
    let mut level = Vec::new();
    let mut falls = false;
    for edge in edges {
        let before = measure.of(reader, &tables[edge.from].terms())?;
        let after = measure.of(reader, edge.args)?;
        let lower = space.ordered(&after, Binary::Less, &before)?;
        let rest = space.minus(&edge.when, &lower)?;
        if !rest.is_empty()
            && !space.implies(&rest, &space.ordered(&after, Binary::Equal, &before)?)?
        {
            return Ok(None);
        }
        falls = falls || rest.is_empty() || !space.and(&edge.when, &lower)?.is_empty();
        level.push(Edge {
            when: rest,
            ..*edge
        });
    }
    Ok(falls.then_some(level))
}
