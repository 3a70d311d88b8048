//! The requests about a contest problem.

use pyo3::prelude::*;
use serde_json::json;
use sprague::judge::{Generate, Judge, Judged, Package, Reply, Sample, Size};

use crate::context::Context;
use crate::fields::Fields;
use crate::law::language;

fn with_text(text: &[u8], judged: &Judged) -> Fields {
    Fields(
        json!({ "text": String::from_utf8_lossy(text), "certainty": judged.certainty, "warnings": judged.warnings }),
    )
}

#[pyfunction]
pub(crate) fn judge(
    py: Python<'_>,
    context: &Context,
    input: &[u8],
    explain: bool,
) -> PyResult<Fields> {
    let mut output = Vec::new();
    let mut notes = Vec::new();
    let judged = context.run(py, |context| {
        context.judge(input, &mut output, explain.then_some(&mut notes))
    })?;
    Ok(with_text(&output, &judged).with(
        "explanation",
        explain.then(|| String::from_utf8_lossy(&notes)),
    ))
}

#[pyfunction]
pub(crate) fn submission(py: Python<'_>, context: &Context, name: &str) -> PyResult<Fields> {
    let language = language(name)?;
    let submission = context.run(py, |context| context.submission(language))?;
    Ok(with_text(submission.code.as_bytes(), &submission.judged))
}

#[pyfunction]
pub(crate) fn generate(
    py: Python<'_>,
    context: &Context,
    seed: u64,
    lost: f64,
    is_small: bool,
) -> PyResult<Fields> {
    let mut request = Generate::new(seed);
    request.lost = lost;
    request.size = if is_small { Size::Small } else { Size::Max };
    let mut input = Vec::new();
    let judged = context.run(py, |context| context.generate(&request, &mut input))?;
    Ok(with_text(&input, &judged))
}

#[pyfunction]
pub(crate) fn stress(
    py: Python<'_>,
    context: &Context,
    solution: Py<PyAny>,
    seed: u64,
) -> PyResult<Fields> {
    let reply = |input: &str| {
        let output = Python::attach(|py| {
            Ok::<_, PyErr>(solution.bind(py).call1((input,))?.str()?.to_string())
        });
        Ok(output.map_or_else(
            |error| Reply::Failure(format!("raises {error}")),
            Reply::Output,
        ))
    };
    let stressed = context.run(py, |context| context.stress_solution(seed, reply))?;
    let fields = with_text(stressed.to_string().as_bytes(), &stressed.judged)
        .with("passed", stressed.passed);
    let Some(mismatch) = stressed.mismatch else {
        return Ok(fields);
    };
    let fields = fields
        .with("input", mismatch.input)
        .with("expected", mismatch.expected);
    Ok(if let Reply::Output(output) = mismatch.got {
        fields.with("got", output)
    } else {
        fields
    })
}

#[pyfunction]
pub(crate) fn validate(py: Python<'_>, context: &Context, input: &[u8]) -> PyResult<()> {
    context.run(py, |context| context.validate(input))
}

#[pyfunction]
pub(crate) fn package(
    py: Python<'_>,
    context: &Context,
    name: String,
    judge: &str,
    samples: Vec<(String, String)>,
    seed: u64,
) -> PyResult<Fields> {
    let mut request = Package::new(name);
    request.seed = seed;
    request.judge = match judge {
        "polygon" => Judge::Polygon,
        "oj" => Judge::Oj,
        _ => Judge::Icpc,
    };
    request.samples = (1..)
        .zip(samples)
        .map(|(number, (input, output)): (u64, _)| Sample::new(number.to_string(), input, output))
        .collect();
    let package = context.run(py, |context| context.package(&request))?;
    let paths: Vec<&str> = package
        .files
        .iter()
        .map(|(path, _)| path.as_str())
        .collect();
    let fields = with_text(paths.join("\n").as_bytes(), &package.judged);
    Ok(fields.with(
        "files",
        serde_json::Map::from_iter(
            package
                .files
                .into_iter()
                .map(|(path, text)| (path, text.into())),
        ),
    ))
}
