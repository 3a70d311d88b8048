//! Requests, answered with the interpreter's lock released.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pyo3::prelude::*;
use sprague::formats::json::Report;
use sprague::{
    BigUint, Check, Compare, Count, Discovery, Divide, Find, Move, Prove, Solve, Tabulate, Verify,
};

use crate::fields::Fields;
use crate::law::Law;
use crate::search::{self, Searched};
use crate::table::Table;
use crate::{InputError, NoLawError, raised};

/// How often signals are looked for during a request.
const POLL: Duration = Duration::from_millis(20);
/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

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
        let watcher = move |_: &_| {
            if flag.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let context = self.0.clone().watch(watcher);
        py.detach(|| {
            std::thread::scope(|scope| {
                let (working, ended) = mpsc::channel::<()>();
                let worker = std::thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, || {
                        let _working = working;
                        work(&context)
                    })?;
                let mut signals = Ok(());
                while signals.is_ok()
                    && ended.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout)
                {
                    signals = Python::attach(|py| py.check_signals());
                }
                interrupted.store(true, Relaxed);
                let answer = worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                signals.and(answer.map_err(raised))
            })
        })
    }
}

/// Gives each move in `fields` the text that displays it. `all` is the list under the key `moves`.
fn with_move_texts(mut fields: Fields, best: Option<&Move>, all: &[Move]) -> Fields {
    if let Some(step) = best {
        fields.0["move"]["text"] = format!("{step:#}").into();
    }
    for (index, step) in all.iter().enumerate() {
        fields.0["moves"][index]["text"] = format!("{step:#}").into();
    }
    fields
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
        if time.is_some_and(|time| time.is_nan() || time <= 0.0)
            || memory == Some(0)
            || threads == Some(0)
        {
            return Err(InputError::new_err(
                "`time`, `memory` and `threads` must be positive",
            ));
        }
        let mut context = sprague::Context::new()
            .misere(misere)
            .read_files(read_files);
        let alone = rules.len() == 1;
        for (number, rules) in (1..).zip(rules) {
            context = match rules {
                Rules::Text(text) => context.rules(
                    if alone {
                        "rules".into()
                    } else {
                        format!("rules {number}")
                    },
                    text,
                ),
                Rules::File(path) => context.rules_file(path).map_err(raised)?,
            };
        }
        context = time.into_iter().fold(context, |context, time| {
            context.time(Duration::try_from_secs_f64(time).ok())
        });
        context = memory.into_iter().fold(context, sprague::Context::memory);
        Ok(Self(
            threads.into_iter().fold(context, sprague::Context::threads),
        ))
    }

    /// The same context, in which a problem's answers may or may not rest on a conjecture.
    fn proved(&self, proved: bool) -> Self {
        Self(self.0.clone().proved(proved))
    }

    fn solve(
        &self,
        py: Python<'_>,
        position: String,
        flags: [bool; 6],
        extras: [bool; 2],
    ) -> PyResult<Fields> {
        let mut request = Solve::new(position);
        [request.genus, request.form] = extras;
        [
            request.winner,
            request.all,
            request.count,
            request.distinct,
            request.explain,
            request.proved,
        ] = flags;
        let solution = self.run(py, |context| context.solve(&request))?;
        let fields = Fields::new(&solution, &solution.warnings);
        Ok(with_move_texts(
            fields,
            solution.winning_move.as_ref(),
            solution.all_moves.as_deref().unwrap_or_default(),
        ))
    }

    fn outcome(&self, py: Python<'_>, position: &str) -> PyResult<Fields> {
        let outcome = self.run(py, |context| context.outcome(position))?;
        Ok(with_move_texts(
            Fields::new(&outcome, &outcome.warnings),
            outcome.winning_move.as_ref(),
            &[],
        ))
    }

    fn quotient(&self, py: Python<'_>, family: String, to: Option<BigUint>) -> PyResult<Fields> {
        let mut request = Divide::new(family);
        request.to = to;
        let quotient = self.run(py, |context| context.quotient(&request))?;
        Ok(Fields::new(&quotient, &quotient.warnings)
            .with("limit", quotient.limit.map(|limit| limit.to_string())))
    }

    fn compare(
        &self,
        py: Python<'_>,
        left: String,
        right: String,
        to: Option<BigUint>,
    ) -> PyResult<Fields> {
        let mut request = Compare::new(left, right);
        request.to = to;
        let comparison = self.run(py, |context| context.compare(&request))?;
        Ok(Fields::new(&comparison, &comparison.warnings))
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

    fn find(
        &self,
        py: Python<'_>,
        family: String,
        to: Option<BigUint>,
        winner: bool,
        value: bool,
    ) -> PyResult<Law> {
        let mut request = Find::new(family);
        request.to = to;
        request.winner = winner;
        request.value = value;
        match self.run(py, |context| context.find(&request))? {
            Discovery::Law(law) => Ok(Law(law)),
            Discovery::Nothing(seen) => Err(NoLawError::new_err(seen)),
            _ => Err(NoLawError::new_err("no law was found")),
        }
    }

    fn check(
        &self,
        py: Python<'_>,
        family: String,
        to: Option<BigUint>,
        law: Option<String>,
    ) -> PyResult<Fields> {
        let mut request = Check::new(family);
        request.to = to;
        request.law = law;
        let verification = self.run(py, |context| context.check(&request))?;
        Ok(Fields::new(&verification, &verification.warnings))
    }

    fn prove(
        &self,
        py: Python<'_>,
        family: String,
        law: Option<String>,
        flags: [bool; 4],
    ) -> PyResult<Fields> {
        let mut request = Prove::new(family);
        request.law = law;
        [
            request.winner,
            request.explain,
            request.strategy,
            request.lean,
        ] = flags;
        let proof = self.run(py, |context| context.prove(&request))?;
        Ok(Fields::new(&proof, &proof.warnings))
    }

    fn count(
        &self,
        py: Python<'_>,
        family: String,
        numbers: [Option<BigUint>; 3],
        sum: Option<String>,
    ) -> PyResult<Fields> {
        let mut request = Count::new(family);
        request.sum = sum;
        [request.to, request.copies, request.modulus] = numbers;
        let tally = self.run(py, |context| context.count(&request))?;
        Ok(Fields::new(&tally, &tally.warnings).with("notes", tally.notes))
    }

    fn codes(&self, py: Python<'_>, list: &str) -> PyResult<Vec<String>> {
        self.run(py, |context| context.codes(list))
    }

    fn survey(
        &self,
        py: Python<'_>,
        code: &str,
        to: u64,
        folder: Option<PathBuf>,
    ) -> PyResult<Fields> {
        let row = self.run(py, |context| context.survey(code, to, folder.as_deref()))?;
        Ok(Fields(row.to_json()).with("warnings", row.warnings))
    }

    fn verify(
        &self,
        py: Python<'_>,
        checkpoint: PathBuf,
        start: u64,
        to: Option<u64>,
    ) -> PyResult<Fields> {
        let mut request = Verify::new(checkpoint);
        request.from = start;
        request.to = to;
        Ok(Fields(
            self.run(py, |context| context.verify(&request))?.to_json(),
        ))
    }

    fn search<'py>(
        &self,
        options: Bound<'py, PyAny>,
        sum: Vec<Bound<'py, PyAny>>,
    ) -> PyResult<Searched<'py>> {
        search::run(&self.0, options, &sum)
    }
}
