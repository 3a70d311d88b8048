//! Shows that play ends: by natural measures, of which each move lowers one and raises none before it.

use super::automata::Set;
use super::reading::{Frame, Reader, Symbolic, Table, Term};
use crate::base::{Error, Int, Result};
use crate::ir::{Binary, Node};

/// Along one move into another game, a sum of arguments may change by at most this and still serve as a measure.
const LARGEST_OFFSET: i64 = 16;
/// Measures over all pairs of arguments have too many cases beyond this many arguments.
const MOST_PAIRED: usize = 4;

/// A natural number for each position: for each table, an expression in its variables.
#[derive(Clone)]
pub(super) struct Measure(pub Vec<Node>);

/// A measure for a table with so many variables.
type Formula = Box<dyn Fn(usize) -> Node>;

/// The passes in which a position of one table has a component in another.
struct Edge<'t> {
    from: usize,
    to: usize,
    when: Set,
    args: &'t [Term],
}

impl Measure {
    pub(super) fn of(&self, reader: &Reader, table: usize, args: &[Term]) -> Result<Term> {
        reader.term(
            &self.0[table],
            &Frame::new(Symbolic::integers(args), 0, None),
        )
    }

    /// Whether it only tells the tables apart.
    pub(super) fn is_rank(&self) -> bool {
        self.0.iter().all(|node| node.as_int().is_some())
    }
}

/// A constant plus multiples of the arguments, or 0 if that is negative.
fn weighted(constant: Int, weight: impl Fn(usize) -> i64 + 'static) -> Formula {
    Box::new(move |arity| {
        let (added, taken): (Vec<usize>, Vec<usize>) =
            (0..arity).partition(|&slot| weight(slot) >= 0);
        let sum = Node::constant(constant.clone())
            + Node::linear(
                added
                    .into_iter()
                    .map(|slot| (weight(slot), Node::slot(slot))),
                0,
            );
        match taken[..] {
            [] => sum,
            _ => taken
                .into_iter()
                .fold(sum, |sum, slot| sum - Node::slot(slot) * -weight(slot))
                .join(Binary::Max, 0),
        }
    })
}

fn extreme(op: Binary) -> Formula {
    Box::new(move |arity| {
        (0..arity)
            .map(Node::slot)
            .reduce(|all, next| all.join(op, next))
            .unwrap_or(0.into())
    })
}

/// The sum over all pairs of the larger or the smaller. While the total stays, these fall and rise with the sum of squares.
fn over_pairs(op: Binary) -> Formula {
    Box::new(move |arity| {
        let pairs = (0..arity).flat_map(|right| {
            (0..right).map(move |left| Node::slot(left).join(op, Node::slot(right)))
        });
        pairs.fold(0.into(), |sum, pair| sum + pair)
    })
}

/// The measures that are tried, from the simplest. `ceiling` is for games that count upward.
fn candidates(arity: usize, ceiling: &Int) -> Vec<Formula> {
    let mut all = vec![weighted(Int::ZERO, |_| 1)];
    if arity > 1 {
        all.extend(
            (0..arity).map(|chosen| weighted(Int::ZERO, move |slot| i64::from(slot == chosen))),
        );
        all.extend([Binary::Max, Binary::Min].map(extreme));
        for heavy in [2, 3] {
            all.extend((0..arity).map(|chosen| {
                weighted(
                    Int::ZERO,
                    move |slot| if slot == chosen { heavy } else { 1 },
                )
            }));
        }
        all.push(weighted(Int::ZERO, |slot| slot as i64 + 1));
        all.push(weighted(Int::ZERO, move |slot| (arity - slot) as i64));
        for upper in 0..arity {
            for lower in (0..arity).filter(|&lower| lower != upper) {
                all.push(weighted(Int::ZERO, move |slot| {
                    i64::from(slot == upper) - i64::from(slot == lower)
                }));
            }
        }
    }
    all.extend(
        (0..arity).map(|chosen| weighted(ceiling.clone(), move |slot| -i64::from(slot == chosen))),
    );
    if (3..=MOST_PAIRED).contains(&arity) {
        all.extend([Binary::Max, Binary::Min].map(over_pairs));
    }
    all
}

/// Drops the edges that are empty, or that lie on no cycle of tables. If there are any of the latter, they lower the
/// measure that it gives: the number of tables that can be reached.
fn prune(edges: &mut Vec<Edge>, tables: usize) -> Option<Measure> {
    edges.retain(|edge| !edge.when.is_empty());
    let reach = |start: usize| {
        let mut reached = vec![start];
        while let Some(edge) = edges
            .iter()
            .find(|edge| reached.contains(&edge.from) && !reached.contains(&edge.to))
        {
            reached.push(edge.to);
        }
        reached.len() as i64
    };
    let ranks: Vec<i64> = (0..tables).map(reach).collect();
    let count = edges.len();
    edges.retain(|edge| ranks[edge.from] == ranks[edge.to]);
    (edges.len() < count).then(|| Measure(ranks.into_iter().map(Node::from).collect()))
}

/// Measures whose dictionary order falls along all play.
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
    let for_tables = |formula: &Formula| {
        Measure(
            tables
                .iter()
                .map(|table| formula(table.vars.len()))
                .collect(),
        )
    };
    let mut waiting: Vec<Measure> = candidates(arity, &super::hints::ceiling(reader))
        .iter()
        .map(for_tables)
        .collect();
    let mut measures = Vec::from_iter(prune(&mut edges, tables.len()));
    'lowering: while !edges.is_empty() {
        let spans_tables = edges.iter().any(|edge| edge.from != edge.to);
        for has_offsets in [false, true] {
            for place in 0..waiting.len() {
                let measure = match has_offsets {
                    false => Some(waiting[place].clone()),
                    true if spans_tables => with_offsets(reader, tables, &edges, &waiting[place])?,
                    true => None,
                };
                if let Some(measure) = measure
                    && let Some(level) = level_edges(reader, tables, &edges, &measure)?
                {
                    waiting.remove(place);
                    edges = level;
                    measures.push(measure);
                    measures.extend(prune(&mut edges, tables.len()));
                    continue 'lowering;
                }
            }
        }
        return Err(Error::limit(
            "no measure was found that shows that play ends",
        ));
    }
    Ok(measures)
}

/// The measure before and after the moves of an edge.
fn sides(reader: &Reader, tables: &[Table], edge: &Edge, measure: &Measure) -> Result<[Term; 2]> {
    Ok([
        measure.of(reader, edge.from, &tables[edge.from].terms())?,
        measure.of(reader, edge.to, edge.args)?,
    ])
}

/// The measure plus a constant for each table, which makes up for what a move into another table may add.
fn with_offsets(
    reader: &Reader,
    tables: &[Table],
    edges: &[Edge],
    measure: &Measure,
) -> Result<Option<Measure>> {
    let space = &reader.space;
    let mut rises = Vec::new();
    for edge in edges {
        let [before, after] = sides(reader, tables, edge, measure)?;
        let is_enough = |rise: &Int| {
            space.implies(
                &edge.when,
                &space.ordered(&after, Binary::AtMost, &before.affine(1, rise.clone())?)?,
            )
        };
        if !is_enough(&LARGEST_OFFSET.into())? {
            return Ok(None);
        }
        rises.push(Int::bisect(
            &(-LARGEST_OFFSET).into(),
            &LARGEST_OFFSET.into(),
            is_enough,
        )?);
    }
    // Longest paths, by Bellman and Ford. If a cycle gains, the result fails the caller's test.
    let mut offsets = vec![Int::ZERO; tables.len()];
    for _ in tables {
        for (edge, rise) in edges.iter().zip(&rises) {
            offsets[edge.from] = offsets[edge.from].clone().max(&offsets[edge.to] + rise);
        }
    }
    Ok(Some(Measure(
        measure
            .0
            .iter()
            .zip(offsets)
            .map(|(node, offset)| node.clone() + Node::constant(offset))
            .collect(),
    )))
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
        let [before, after] = sides(reader, tables, edge, measure)?;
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
