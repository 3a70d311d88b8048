//! The statement `limits 1 s, 64 MB`.

use super::Parser;
use crate::base::{Error, Result, text};
use crate::ir::Limits;
use crate::lang::lexer::Quantity;

const EXAMPLE: &str = "write a time, a memory or both, as in `limits 2.5 s, 256 MB`";

#[derive(Clone, Copy)]
enum Resource {
    Time,
    Memory,
}

/// What a unit measures, and how many milliseconds or bytes it is. Contests mean 2^20 bytes by a megabyte.
fn measure(unit: &str) -> Option<(Resource, u32)> {
    Some(match unit.to_ascii_lowercase().as_str() {
        "ms" | "msec" | "millisecond" | "milliseconds" => (Resource::Time, 1),
        "s" | "sec" | "secs" | "second" | "seconds" => (Resource::Time, 1000),
        "k" | "kb" | "kib" | "kilobyte" | "kilobytes" => (Resource::Memory, 1 << 10),
        "m" | "mb" | "mib" | "megabyte" | "megabytes" | "mebibytes" => (Resource::Memory, 1 << 20),
        "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => (Resource::Memory, 1 << 30),
        _ => return None,
    })
}

/// What the quantity limits, and to how many milliseconds or bytes.
fn amount(quantity: &Quantity) -> Result<(Resource, u64)> {
    let Some((resource, scale)) = measure(quantity.unit) else {
        let error = Error::input("a limit needs a unit of time or of memory");
        return Err(error.help("the units are `ms`, `s`, `KB`, `MB` and `GB`"));
    };
    let Ok(number) = quantity.number.replace('_', "").parse::<f64>() else {
        return Err(Error::input(format!(
            "`{}` is not a number",
            text::shortened(quantity.number)
        ))
        .help(EXAMPLE));
    };
    match (number * f64::from(scale)).round() as u64 {
        0 => Err(Error::input("no program can keep to a limit of nothing")),
        amount => Ok((resource, amount)),
    }
}

impl Parser<'_> {
    /// Reads the statement, from its word `limits` on. What it leaves out keeps its default.
    pub(super) fn limits(&mut self) -> Result<Limits> {
        let mut milliseconds = None;
        let mut bytes = None;
        while let Some(quantity) = self.lexer.quantity() {
            let (resource, amount) = amount(&quantity).map_err(|error| error.at(quantity.span))?;
            let (limit, name) = match resource {
                Resource::Time => (&mut milliseconds, "time"),
                Resource::Memory => (&mut bytes, "memory"),
            };
            if limit.replace(amount).is_some() {
                return Err(Error::input(format!("the {name} is limited twice"))
                    .at(quantity.span)
                    .help(EXAMPLE));
            }
        }
        self.advance()?;
        if milliseconds.is_none() && bytes.is_none() {
            return Err(Error::input("expected a time or a memory after `limits`")
                .at(self.span)
                .help(EXAMPLE));
        }
        let usual = Limits::default();
        Ok(Limits {
            milliseconds: milliseconds.unwrap_or(usual.milliseconds),
            bytes: bytes.unwrap_or(usual.bytes),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;

    #[test]
    fn limits_are_read_as_contests_write_them() {
        for (written, milliseconds, megabytes) in [
            ("", 2000, 256),
            ("limits 1 s, 64 MB", 1000, 64),
            ("limits 2.5 seconds, 1 GB", 2500, 1024),
            ("limits 512MiB 500ms # Generous.\n", 500, 512),
            ("limits 65_536 kb", 2000, 64),
            ("limits 0.3s", 300, 256),
        ] {
            let text = format!("problem: read limits in 1..=9 {written} print limits");
            let items = Parser::new(&text, &Budget::endless())
                .and_then(Parser::file)
                .unwrap();
            assert_eq!(
                items.problems[0].limits,
                Limits {
                    milliseconds,
                    bytes: megabytes << 20
                },
                "{written}"
            );
        }
    }
}
