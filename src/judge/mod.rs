//! Contest problems: input to output byte for byte, random inputs, stress tests, and programs to submit.
//!
//! The functions here are for the built-in formats. A `problem` in the rules has methods of [`Context`](crate::Context),
//! starting with [`judge`](crate::Context::judge).
//!
//! ```
//! use sprague::judge::{self, Format};
//!
//! let mut output = Vec::new();
//! judge::run(Format::Zjoi2009, "2\n1 2\nHH\n2 3\nHHH\nTTH\n".as_bytes(), &mut output, None)?;
//! assert_eq!(output, b"=_=\n-_-\n");
//! # Ok::<(), sprague::Error>(())
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
mod boards;
mod generate;
mod kernel;
mod output;
mod pairs;
mod problem;
mod products;
mod quarries;
mod scanner;
#[cfg(test)]
mod tests;

use std::fmt;
use std::io::{Read, Write};
use std::str::FromStr;

use crate::base::{Error, Result, Vectors, text, vectors};
use kernel::{Kernel, Portable};
use output::Output;
pub use problem::{
    Disagreement, Generate, Judge, Judged, Mismatch, Package, Packaged, Reply, Sample, Size,
    Stressed, Submission,
};
#[cfg(feature = "cli")]
pub(crate) use problem::{Subject, are_alike};
use scanner::Scanner;

/// The input and output of one contest problem. Sizes past the contest's limits are answered exactly.
///
/// ```
/// use sprague::judge::Format;
///
/// assert_eq!("nim-product".parse::<Format>()?, Format::NimProduct);
/// assert_eq!(Format::Cf15c.to_string(), "cf15c");
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Industrial Nim (Codeforces 15C): a count, then `x m` for each quarry. The output is `tolik` if the first player
    /// wins, else `bolik`.
    Cf15c,
    /// Block turning (ZJOI2009): a count, then for each board `rows columns` and its rows in `H` and `T`. The output
    /// for each is `-_-` if the first player wins, else `=_=`.
    Zjoi2009,
    /// A count, then pairs of numbers. The output is the nim product of each.
    NimProduct,
}

impl Format {
    const ALL: [Self; 3] = [Self::Cf15c, Self::Zjoi2009, Self::NimProduct];

    fn name(self) -> &'static str {
        match self {
            Self::Cf15c => "cf15c",
            Self::Zjoi2009 => "zjoi2009",
            Self::NimProduct => "nim-product",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|format| format.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                Error::input(format!(
                    "there is no contest format `{}`",
                    text::shortened(name)
                ))
                .suggest(name, Self::ALL.into_iter().map(Self::name))
                .help(format!("the formats are {}", text::joined(Self::ALL, ", ")))
            })
    }
}

/// Reads a contest's input and writes its output. With `explain`, each value and winning move is written there.
///
/// The input streams, in UTF-8 or marked UTF-16, and neither side needs a buffer. If `output` is a pipe whose reader
/// leaves, the run ends with `Ok`.
///
/// ```
/// use sprague::judge::{self, Format};
///
/// let (mut output, mut notes) = (Vec::new(), Vec::new());
/// judge::run(Format::Cf15c, "2\n2 1\n3 2\n".as_bytes(), &mut output, Some(&mut notes))?;
/// assert_eq!(output, b"tolik\n");
/// assert!(String::from_utf8_lossy(&notes).contains("nim(4) -> nim(1)"));
/// # Ok::<(), sprague::Error>(())
/// ```
///
/// # Errors
///
/// Faulty input gives an error that names the line and the cause. Answers are written in batches of 64 KiB, so a long
/// input may have had some written by then.
pub fn run(
    format: Format,
    input: impl Read,
    mut output: impl Write,
    explain: Option<&mut dyn Write>,
) -> Result<()> {
    let mut input = text::decoded(input);
    Output::scope(&mut output, explain, |output| {
        answer(vectors(), format, &mut input, output)
    })
}

/// Writes a random input within the contest's limits. Within one release, the same arguments give the same bytes.
///
/// `lost_share`, from 0 to 1, is the share of positions that the second player wins: of the 50 boards of
/// [`Format::Zjoi2009`], and of all seeds for [`Format::Cf15c`], whose input is one position. It has no effect on
/// [`Format::NimProduct`].
///
/// ```
/// use sprague::judge::{self, Format};
///
/// let (mut input, mut output) = (Vec::new(), Vec::new());
/// judge::generate(Format::Cf15c, 7, 1.0, &mut input)?;
/// judge::run(Format::Cf15c, &input[..], &mut output, None)?;
/// assert_eq!(output, b"bolik\n");
/// # Ok::<(), sprague::Error>(())
/// ```
///
/// # Errors
///
/// Fails if the share is out of range or the output cannot be written.
pub fn generate(format: Format, seed: u64, lost_share: f64, mut output: impl Write) -> Result<()> {
    check_share(lost_share)?;
    Output::scope(&mut output, None, |output| {
        generate::write(format, seed, lost_share, output)
    })
}

fn check_share(lost_share: f64) -> Result<()> {
    if !(0.0..=1.0).contains(&lost_share) {
        return Err(Error::input(format!(
            "the share of lost positions must be from 0 to 1, but is {lost_share}"
        )));
    }
    Ok(())
}

fn answer(level: Vectors, format: Format, input: &mut dyn Read, output: &mut Output) -> Result<()> {
    match level {
        #[cfg(target_arch = "x86_64")]
        _ if let Some(kernel) = avx2::Avx2::new(level) => {
            answer_with(kernel, format, input, output)
        }
        _ => answer_with(Portable, format, input, output),
    }
}

fn answer_with(
    kernel: impl Kernel,
    format: Format,
    input: &mut dyn Read,
    output: &mut Output,
) -> Result<()> {
    let scanner = &mut Scanner::new(kernel, input);
    match format {
        Format::Cf15c => quarries::answer(scanner, output),
        Format::Zjoi2009 => boards::answer(scanner, output),
        Format::NimProduct => products::answer(scanner, output),
    }
}
