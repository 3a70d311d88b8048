//! The verb `package`, and the folders of samples that it and `judge` read.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::args::{Layout, PackageArgs};
use super::language::localised;
use super::output::warn;
use super::setup::Setup;
use super::status::{Ending, Failure, concluded, verdict};
use super::stress::Program;
use crate::base::text;
use crate::judge::{Judge, Package, Sample, Subject};
use crate::{Error, Result};

/// The pairs `NAME.in` and `NAME.out` or `NAME.ans` in a folder, by name.
fn read_samples(folder: &Path, setup: &Setup) -> Result<Vec<Sample>> {
    let unreadable = |error| text::unreadable(&folder.display().to_string(), &error);
    let entries = fs::read_dir(folder).map_err(unreadable)?;
    let mut inputs = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()
        .map_err(unreadable)?;
    inputs.retain(|path| {
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("in"))
    });
    inputs.sort();
    if inputs.is_empty() {
        return Err(
            Error::input(format!("{} holds no sample", folder.display()))
                .help("a sample is a pair `NAME.in` and `NAME.out` or `NAME.ans`"),
        );
    }
    let mut samples = Vec::new();
    for input in inputs {
        let outputs = ["out", "ans", "OUT", "ANS"].map(|ending| input.with_extension(ending));
        let Some(output) = outputs.iter().find(|output| output.exists()) else {
            return Err(Error::input(format!(
                "{} has no `.out` or `.ans` file beside it",
                input.display()
            )));
        };
        let name = input.file_stem().unwrap_or_default().to_string_lossy();
        samples.push(Sample::new(
            name,
            text::read_path(&input, &setup.budget)?,
            text::read_path(output, &setup.budget)?,
        ));
    }
    Ok(samples)
}

/// The samples in a folder, if they agree with the rules. Otherwise it says where they do not.
pub(super) fn agreeing_samples(
    folder: &Path,
    setup: &Setup,
    out: &mut impl Write,
) -> Result<Vec<Sample>, Failure> {
    let samples = read_samples(folder, setup)?;
    if let Some(disagreement) = setup.context.disagreement(&samples)? {
        concluded(
            writeln!(out, "{}", localised(disagreement)),
            Err(Failure::Negative),
        )?;
    }
    Ok(samples)
}

fn require_empty(folder: &Path) -> Result<()> {
    match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(true) => Ok(()),
        Ok(false) => Err(
            Error::input(format!("the folder {} is not empty", folder.display()))
                .help("name a new folder, or an empty one"),
        ),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(Error::input(format!(
            "cannot use {} as a folder: {error}",
            folder.display()
        ))),
    }
}

/// Writes the files in a hidden folder first, so that a full disk leaves no part of a package.
fn write_files(folder: &Path, files: &[(String, String)]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let staging = tempfile::Builder::new()
        .prefix(".sprague")
        .tempdir_in(folder)?;
    for (path, text) in files {
        let path = staging.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    for entry in fs::read_dir(staging.path())? {
        let entry = entry?;
        fs::rename(entry.path(), folder.join(entry.file_name()))?;
    }
    Ok(())
}

pub(super) fn run(setup: &Setup, args: &PackageArgs, out: &mut impl Write) -> Ending {
    let Some(folder) = &setup.shared.output else {
        return Err(Error::input("`package` needs a folder to write")
            .help("name it with `-o FOLDER`")
            .into());
    };
    require_empty(folder)?;
    let named_after = setup.shared.rules.first().unwrap_or(folder).file_stem();
    let mut request = Package::new(args.name.clone().unwrap_or_else(|| {
        named_after.map_or("Game".into(), |stem| stem.to_string_lossy().into())
    }));
    request.seed = args.seed;
    request.judge = match args.layout {
        Layout::Icpc => Judge::Icpc,
        Layout::Polygon => Judge::Polygon,
        Layout::Oj => Judge::Oj,
    };
    if let Some(samples) = &args.samples {
        request.samples = agreeing_samples(samples, setup, out)?;
    }
    let program =
        |command: &String| Program::solution(setup, command, args.timeout, args.ignore_case);
    let mut programs = args.wrong.iter().map(program).collect::<Result<Vec<_>>>()?;
    let mut wrong: Vec<&mut dyn Subject> =
        programs.iter_mut().map(|program| program as _).collect();
    let (package, survivors) = setup.context.package_against(&request, &mut wrong)?;
    require_empty(folder)?;
    write_files(folder, &package.files)?;
    warn(&package.judged.warnings);
    let mut report = format!(
        "Wrote {} to {} ({}).",
        text::counted(package.tests, "test"),
        folder.display(),
        package.judged.certainty
    );
    for &place in &survivors {
        report += &format!(
            "\nSurvives: `{}` is right on every input that was tried.",
            args.wrong[place]
        );
    }
    concluded(
        writeln!(out, "{}", localised(report)),
        verdict(survivors.is_empty()),
    )
}
