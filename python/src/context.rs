//! Requests, answered with the interpreter's lock released.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sprague::{BigUint, Check, Compare, Count, Discovery, Divide, Find, Move, Nimber, Prove, Solve, Tabulate, Verify};

use crate::law::{Law, period};
use crate::table::Table;
use crate::{InputError, NoLawError, fields, raised, search};

/// How often signals are looked for during a request.
const POLL: Duration = Duration::from_millis(20);
/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

pub(crate) type Fields<'py> = PyResult<Bound<'py, PyDict>>;

#[derive(FromPyObject)]
enum Rules {
    Text(String),
    File(PathBuf),
}

#[pyclass(frozen, module = "sprague._native")]
pub(crate) struct Context(sprague::Context);

impl Context {
    /// Python runs signal handlers only on its main thread, so the caller waits for them while another thread works.
    pub(crate) fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&sprague::Context) -> sprague::Result<T> + Send,
    ) -> PyResult<T> {
        let interrupted = Arc::new(AtomicBool::new(false));
        let flag = interrupted.clone();
        let watcher = move |_: &_| if flag.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let context = self.0.clone().watch(watcher);
        py.detach(|| {
            std::thread::scope(|scope| {
                let (working, ended) = mpsc::channel::<()>();
                let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let _working = working;
                    work(&context)
                })?;
                let mut signals = Ok(());
                while signals.is_ok() && ended.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
                    signals = Python::attach(|py| py.check_signals());
                }
                interrupted.store(true, Relaxed);
                let answer = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                signals.and(answer.map_err(raised))
            })
        })
    }
}

fn of_move<'py>(py: Python<'py>, step: &Move) -> Fields<'py> {
    Ok(
        fields!(py, component: &step.from, to: &step.to, after: &step.after, cells: &step.cells, text: format!("{step:#}")),
    )
}

#[pymethods]
impl Context {
    #[new]
    fn new(
        rules: Vec<Rules>,
        misere: bool,
        time: Option<f64>,
        memory: Option<u64>,
        threads: Option<usize>,
        read_files: bool,
    ) -> PyResult<Self> {
        if time.is_some_and(|time| time.is_nan() || time <= 0.0) || memory == Some(0) || threads == Some(0) {
            return Err(InputError::new_err("`time`, `memory` and `threads` must be positive"));
        }
        let (mut context, alone) = (sprague::Context::new().misere(misere).read_files(read_files), rules.len() == 1);
        for (number, rules) in (1..).zip(rules) {
            context = match rules {
                Rules::Text(text) => {
                    context.rules(if alone { "rules".into() } else { format!("rules {number}") }, text)
                }
                Rules::File(path) => context.rules_file(path).map_err(raised)?,
            };
        }
        context = time.into_iter().fold(context, |context, time| context.time(Duration::try_from_secs_f64(time).ok()));
        context = memory.into_iter().fold(context, sprague::Context::memory);
        Ok(Self(threads.into_iter().fold(context, sprague::Context::threads)))
    }

    /// The same context, in which a problem's answers may or may not rest on a conjecture.
    fn proved(&self, proved: bool) -> Self {
        Self(self.0.clone().proved(proved))
    }

    fn solve<'py>(&self, py: Python<'py>, position: String, flags: [bool; 5], extras: [bool; 2]) -> Fields<'py> {
        let mut request = Solve::new(position);
        [request.genus, request.form] = extras;
        [request.all, request.count, request.distinct, request.explain, request.proved] = flags;
        let solution = self.run(py, |context| context.solve(&request))?;
        let moves = |steps: &Vec<Move>| steps.iter().map(|step| of_move(py, step)).collect::<PyResult<Vec<_>>>();
        Ok(fields!(py,
            winner: solution.winner.to_string(),
            value: solution.value.as_ref().map(Nimber::to_biguint),
            certainty: solution.certainty.to_string(),
            move: solution.winning_move.as_ref().map(|step| of_move(py, step)).transpose()?,
            moves: solution.all_moves.as_ref().map(moves).transpose()?,
            winning_moves: &solution.move_count,
            genus: &solution.genus,
            form: &solution.form,
            explanation: &solution.explanation,
            notes: &solution.notes,
            warnings: &solution.warnings,
            text: solution.to_string(),
        ))
    }

    fn outcome<'py>(&self, py: Python<'py>, position: &str) -> Fields<'py> {
        let outcome = self.run(py, |context| context.outcome(position))?;
        Ok(fields!(py,
            winner: outcome.winner.map_or("draw".into(), |winner| winner.to_string()),
            value: outcome.value.as_ref().map(Nimber::to_biguint),
            certainty: outcome.certainty.to_string(),
            move: outcome.winning_move.as_ref().map(|step| of_move(py, step)).transpose()?,
            notes: &outcome.notes,
            warnings: &outcome.warnings,
            text: outcome.to_string(),
        ))
    }

    fn quotient<'py>(&self, py: Python<'py>, family: String, to: Option<BigUint>) -> Fields<'py> {
        let mut request = Divide::new(family);
        request.to = to;
        let quotient = self.run(py, |context| context.quotient(&request))?;
        let [length, preperiod, _] = period(quotient.period.clone());
        Ok(fields!(py,
            order: quotient.order,
            lost: quotient.p_portion.len(),
            period: length,
            preperiod: preperiod,
            certainty: quotient.certainty.to_string(),
            generators: &quotient.generators,
            relations: &quotient.relations,
            p_portion: &quotient.p_portion,
            map: &quotient.map,
            limit: quotient.limit.as_ref().map(ToString::to_string),
            warnings: &quotient.warnings,
            text: quotient.to_string(),
        ))
    }

    fn compare<'py>(&self, py: Python<'py>, left: String, right: String, to: Option<BigUint>) -> Fields<'py> {
        let mut request = Compare::new(left, right);
        request.to = to;
        let comparison = self.run(py, |context| context.compare(&request))?;
        let difference = comparison.difference.as_ref();
        let values = difference.and_then(|found| found.values.as_ref());
        let witness = difference.and_then(|found| found.witness.as_ref());
        Ok(fields!(py,
            equal: comparison.is_equal(),
            certainty: comparison.certainty.to_string(),
            at: difference.map(|found| &found.at),
            values: values.map(|[left, right]| (left.to_biguint(), right.to_biguint())),
            witness: witness.map(|(position, _)| position),
            winners: witness.map(|(_, [left, right])| (left.to_string(), right.to_string())),
            notes: &comparison.notes,
            warnings: &comparison.warnings,
            text: comparison.to_string(),
        ))
    }

    fn table(
        &self,
        py: Python<'_>,
        family: String,
        to: Option<BigUint>,
        flags: [bool; 4],
        checkpoint: Option<PathBuf>,
    ) -> PyResult<Table> {
        let mut request = Tabulate::new(family);
        request.to = to;
        request.checkpoint = checkpoint;
        [request.winner, request.lost, request.genus, request.draws] = flags;
        self.run(py, |context| context.table(&request)).map(Table)
    }

    fn find(&self, py: Python<'_>, family: String, to: Option<BigUint>, winner: bool) -> PyResult<Law> {
        let mut request = Find::new(family);
        (request.to, request.winner) = (to, winner);
        match self.run(py, |context| context.find(&request))? {
            Discovery::Law(law) => Ok(Law(law)),
            Discovery::Nothing(seen) => Err(NoLawError::new_err(seen)),
            _ => Err(NoLawError::new_err("no law was found")),
        }
    }

    fn check<'py>(&self, py: Python<'py>, family: String, to: Option<BigUint>, law: Option<String>) -> Fields<'py> {
        let mut request = Check::new(family);
        (request.to, request.law) = (to, law);
        let verification = self.run(py, |context| context.check(&request))?;
        let counterexample = match &verification.counterexample {
            Some(found) => Some(fields!(py, at: &found.at, expected: &found.expected, got: &found.got)),
            None => None,
        };
        Ok(fields!(py,
            counterexample: counterexample,
            evidence: &verification.evidence,
            warnings: &verification.warnings,
            text: verification.to_string(),
        ))
    }

    fn prove<'py>(&self, py: Python<'py>, family: String, law: Option<String>, flags: [bool; 2]) -> Fields<'py> {
        let mut request = Prove::new(family);
        request.law = law;
        [request.winner, request.explain] = flags;
        let proof = self.run(py, |context| context.prove(&request))?;
        let counterexample = match &proof.counterexample {
            Some(found) => Some(fields!(py, at: &found.at, expected: &found.expected, got: &found.got)),
            None => None,
        };
        Ok(fields!(py,
            holds: proof.holds(),
            law: &proof.law,
            of: proof.law.as_ref().map(|_| if proof.is_for_winner { "winner" } else { "value" }),
            method: &proof.method,
            counterexample: counterexample,
            obstacle: &proof.obstacle,
            explanation: &proof.explanation,
            warnings: &proof.warnings,
            text: proof.to_string(),
        ))
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        family: String,
        numbers: [Option<BigUint>; 3],
        sum: Option<String>,
    ) -> Fields<'py> {
        let mut request = Count::new(family);
        request.sum = sum;
        [request.to, request.copies, request.modulus] = numbers;
        let tally = self.run(py, |context| context.count(&request))?;
        Ok(fields!(py,
            first: &tally.first,
            second: &tally.second,
            first_sum: &tally.first_sum,
            second_sum: &tally.second_sum,
            certainty: tally.certainty.to_string(),
            notes: &tally.notes,
            warnings: &tally.warnings,
            text: tally.to_string(),
        ))
    }

    fn codes(&self, py: Python<'_>, list: &str) -> PyResult<Vec<String>> {
        self.run(py, |context| context.codes(list))
    }

    fn survey<'py>(&self, py: Python<'py>, code: &str, to: u64, folder: Option<PathBuf>) -> Fields<'py> {
        let row = self.run(py, |context| context.survey(code, to, folder.as_deref()))?;
        let [length, preperiod, saltus] = period(row.period.as_ref().map(|(period, _)| period.clone()));
        Ok(fields!(py,
            code: &row.code,
            period: length,
            preperiod: preperiod,
            saltus: saltus,
            certainty: row.period.as_ref().map(|(_, certainty)| certainty.to_string()),
            max: row.max.to_biguint(),
            last_rare: row.last_rare,
            heaps: row.heaps,
            order: row.order,
            lost: row.lost,
            warnings: &row.warnings,
        ))
    }

    fn verify<'py>(&self, py: Python<'py>, checkpoint: PathBuf, start: u64, to: Option<u64>) -> Fields<'py> {
        let mut request = Verify::new(checkpoint);
        request.from = start;
        request.to = to;
        let verified = self.run(py, |context| context.verify(&request))?;
        let mismatch = verified.mismatch.as_ref();
        Ok(fields!(py,
            code: &verified.code,
            start: verified.from,
            to: verified.to,
            heaps: verified.heaps,
            mismatch: mismatch.map(|found| (found.heap, found.expected.to_biguint(), found.got.to_biguint())),
        ))
    }

    fn search<'py>(&self, options: Bound<'py, PyAny>, sum: Vec<Bound<'py, PyAny>>) -> Fields<'py> {
        search::run(&self.0, options, &sum)
    }
}
