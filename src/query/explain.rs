//! Shows the work behind a solution, as a textbook would.

use crate::Nimber;
use crate::base::{Budget, OrLimit, Result, Walked, effort, stop_if, text};
use crate::ir::{Piece, Term};
use crate::solve::{Grounds, Need, Solved, Solver, Step, steps};

/// A longer sum shows this many terms, the one moved in, and the rest as one.
const MOST_TERMS: usize = 12;
/// Options are shown for a component with at most this many.
const MOST_OPTIONS: usize = 16;
/// Longer values are not written in binary.
const MOST_BITS: u64 = 72;

struct Row {
    name: String,
    value: Nimber,
    method: String,
}

pub(super) fn explain(
    solver: &mut Solver,
    Solved {
        position,
        verdict: known,
    }: Solved,
    grounds: &Grounds,
    step: Option<&Step>,
    budget: &Budget,
) -> Result<String> {
    let mut lines = Vec::new();
    match known.value() {
        Some(total) => {
            lines.extend(sum(&rows(solver, position, total, step, budget)?, total));
            lines.push(String::new());
            lines.extend(reason(solver, total, step, budget)?);
        }
        None => {
            if solver.misere {
                lines.push(
                    "In misère play the player who cannot move wins, and values do not add by xor."
                        .into(),
                );
            }
            lines.push(format!("The winner is known by {}.", grounds.method()));
            let moves = if known.first_wins() {
                "A winning move leaves a lost"
            } else {
                "Every move leaves a won"
            };
            lines.push(format!("{moves} position."));
        }
    }
    let focus = match (step, position) {
        (Some(step), _) => Some(&step.from),
        (None, [only]) => Some(&only.piece),
        _ => None,
    };
    // Under misère play, the options of one component say nothing about a sum.
    let is_alone =
        matches!(position, [only] if only.copies == 1 && !matches!(only.piece, Piece::Run(_)));
    if let Some(piece) = focus
        && (is_alone || !solver.misere)
    {
        lines.extend(
            options(solver, piece, &budget.allowing(effort::PART))
                .or_limit()?
                .unwrap_or_default(),
        );
    }
    lines.extend(
        grounds
            .proofs()
            .into_iter()
            .map(|proof| format!("\n{proof}")),
    );
    Ok(lines.join("\n"))
}

/// A row for each term that is shown, and one for all the others.
fn rows(
    solver: &mut Solver,
    position: &[Term],
    total: &Nimber,
    step: Option<&Step>,
    budget: &Budget,
) -> Result<Vec<Row>> {
    // A lone board is shown coin by coin.
    let coins: Vec<Term> = match position {
        [
            Term {
                piece: piece @ Piece::Board(_),
                copies,
            },
        ] if *copies == 1 => piece
            .components()
            .take(MOST_TERMS + 1)
            .map(Term::from)
            .collect(),
        _ => Vec::new(),
    };
    let terms = if (1..=MOST_TERMS).contains(&coins.len()) {
        &coins
    } else {
        position
    };
    let mut rows = Vec::new();
    let mut rest = total.clone();
    for (index, term) in terms.iter().enumerate() {
        if index >= MOST_TERMS && step.is_none_or(|step| step.term != index) {
            continue;
        }
        let mut grounds = Grounds::default();
        let value = solver.term_value(term, budget)?.on(&mut grounds);
        rest ^= &value;
        rows.push(Row {
            name: text::shortened(&solver.program.show(std::slice::from_ref(term))),
            value,
            method: format!("by {}", grounds.method()),
        });
    }
    if rows.len() < terms.len() {
        rows.push(Row {
            name: text::counted(terms.len() - rows.len(), "more term"),
            value: rest,
            method: "together".into(),
        });
    }
    Ok(rows)
}

/// The values in aligned columns, above their xor.
fn sum(rows: &[Row], total: &Nimber) -> Vec<String> {
    let total = Row {
        name: "xor".into(),
        value: total.clone(),
        method: String::new(),
    };
    let all = || rows.iter().chain([&total]);
    let widest = |measure: fn(&Row) -> usize| all().map(measure).max().unwrap_or(0);
    let name = widest(|row| row.name.chars().count());
    let digits = widest(|row| row.value.to_string().len());
    let bits = Some(widest(|row| row.value.0.bit_length().max(1) as usize))
        .filter(|&bits| bits as u64 <= MOST_BITS);
    let line = |row: &Row| {
        let binary = bits
            .map(|bits| format!(" = {:0bits$b}", row.value.to_biguint()))
            .unwrap_or_default();
        format!(
            "  {:name$}  {:>digits$}{binary}  {}",
            row.name,
            row.value.to_string(),
            row.method
        )
        .trim_end()
        .to_owned()
    };
    let mut lines = vec!["The value of a sum is the xor of its components' values:".to_owned()];
    lines.extend(rows.iter().map(line));
    if rows.len() != 1 {
        lines.push(format!(
            "  {}",
            "-".repeat(name + 2 + digits + bits.map_or(0, |bits| bits + " = ".len()))
        ));
        lines.push(line(&total));
    }
    lines
}

/// Why the xor decides the game, and how the move was chosen.
fn reason(
    solver: &mut Solver,
    total: &Nimber,
    step: Option<&Step>,
    budget: &Budget,
) -> Result<Vec<String>> {
    if total.is_zero() {
        return Ok(vec![
            "The xor is 0. Any move changes one value, and so the xor, and the reply brings it back to 0.".into(),
        ]);
    }
    let Some(step) = step else {
        return Ok(vec!["The xor is not 0, so some move makes it 0.".into()]);
    };
    // The table above has said how this value is known.
    let value = solver
        .piece_value(&step.from, budget)?
        .on(&mut Grounds::default());
    let program = solver.program;
    let [from, to] = [program.show_piece(&step.from), program.show(&step.to)]
        .map(|shown| text::shortened(&shown));
    Ok(vec![
        format!(
            "The xor is not 0, and {from} holds its top bit, so it can move to the value {value} xor {total} = {}.",
            &value ^ total
        ),
        format!("{to} has that value, which makes the xor 0."),
    ])
}

/// A small component's options, their values and the mex.
fn options(solver: &mut Solver, piece: &Piece, budget: &Budget) -> Result<Vec<String>> {
    let mut options = Vec::new();
    let walk = steps(solver.program, 0, piece, budget, &mut |step| {
        options.push(step.to);
        stop_if(options.len() > MOST_OPTIONS)
    });
    if matches!(piece, Piece::Run(_)) || walk.stopped()? {
        return Ok(Vec::new());
    }
    let name = text::shortened(&solver.program.show_piece(piece));
    let mut values = Vec::new();
    let names: Vec<String> = options
        .iter()
        .map(|option| text::shortened(&solver.program.show(option)))
        .collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0);
    let mut lines = vec![
        String::new(),
        if options.is_empty() {
            format!("{name} has no options.")
        } else {
            format!("The options of {name}:")
        },
    ];
    for (option, name) in options.iter().zip(&names) {
        let mut grounds = Grounds::default();
        let known = solver
            .position(option, Need::Either, budget)?
            .on(&mut grounds);
        let doubt = if grounds.is_proved() {
            ""
        } else {
            " (conjectured)"
        };
        values.extend(known.value().cloned());
        let outcome = known.value().map_or_else(
            || if known.first_wins() { "won" } else { "lost" }.into(),
            Nimber::to_string,
        );
        lines.push(format!("  {name:width$}  {outcome}{doubt}"));
    }
    if values.len() == options.len() && !solver.misere {
        values.sort();
        values.dedup();
        lines.push(format!(
            "Its value is the least that is missing: mex {{{}}} = {}.",
            text::joined(&values, ", "),
            Nimber::mex(values.clone())
        ));
    }
    Ok(lines)
}
