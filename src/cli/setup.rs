//! Applies the shared options. One clock covers everything: reading files, the flags' expressions, the work and printing.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::args::{JudgeArgs, PackageArgs, Shared, Verb};
use super::{progress, signals};
use crate::base::{Budget, text};
use crate::query::Time;
use crate::{Context, Error, ErrorKind, Progress, Result};

#[derive(Clone)]
pub(super) struct Setup<'a> {
    pub shared: &'a Shared,
    pub context: Context,
    pub budget: Budget,
    /// The same limits with no rules, so that no name of the user's changes what a flag means.
    bare: Context,
}

impl<'a> Setup<'a> {
    pub(super) fn new(shared: &'a Shared, verb: &Verb) -> Result<Self> {
        let mut bare = Context::new().watch(watch);
        if shared.time.is_some() {
            bare = bare.time(shared.time);
        }
        if let Some(bytes) = shared.memory {
            bare = bare.memory(bytes);
        }
        if let Some(threads) = shared.threads {
            bare = bare.threads(threads.into());
        }
        bare = match verb {
            // Each turn has a clock of its own.
            Verb::Play(_) => bare,
            Verb::Table(_)
            | Verb::Survey(_)
            | Verb::Verify(_)
            | Verb::Judge(_)
            | Verb::Package(_) => bare.start(Time::Unlimited),
            _ => bare.start(Time::Limited),
        };
        let is_proved = matches!(
            verb,
            Verb::Judge(JudgeArgs { proved: true, .. })
                | Verb::Package(PackageArgs { proved: true, .. })
        );
        let mut context = bare
            .clone()
            .read_files(true)
            .misere(shared.misere)
            .proved(is_proved);
        for path in &shared.rules {
            context = context.rules_file(path)?;
        }
        for (number, rules) in (1..).zip(&shared.define) {
            context = context.rules(
                if shared.define.len() == 1 {
                    "-e".into()
                } else {
                    format!("-e {number}")
                },
                rules,
            );
        }
        Ok(Self {
            shared,
            budget: context.budget(Time::Unlimited),
            context,
            bare,
        })
    }

    /// The same, with the rules of one more file.
    pub(super) fn with_rules_file(&self, path: &std::path::Path) -> Result<Self> {
        Ok(Self {
            context: self.context.clone().rules_file(path)?,
            ..self.clone()
        })
    }

    /// The whole number that `flag` was given, as any expression such as `1e9+7` or `2**20`.
    pub(super) fn natural(&self, flag: &str, written: &str) -> Result<BigUint> {
        let invalid = |cause: &str| {
            Error::input(format!(
                "invalid value `{}` for `{flag}`: {cause}",
                text::shortened(written)
            ))
        };
        let value = self
            .bare
            .eval(written)
            .map_err(|error| match error.kind() {
                ErrorKind::Input if written.contains('^') => invalid("write a power with `**`"),
                ErrorKind::Input => invalid(error.message()),
                _ => error,
            })?;
        value.parse().map_err(|_| {
            invalid("expected a whole number that is not negative, such as 1000, 1e18 or 2**20")
        })
    }

    /// As [`Self::natural`], for a flag that may be missing.
    pub(super) fn optional(&self, flag: &str, written: Option<String>) -> Result<Option<BigUint>> {
        written
            .map(|written| self.natural(flag, &written))
            .transpose()
    }

    /// As [`Self::natural`], for a heap. No table reaches the largest `u64`, so that stands for any larger heap.
    pub(super) fn heap(&self, flag: &str, written: &str) -> Result<u64> {
        Ok(self.natural(flag, written)?.try_into().unwrap_or(u64::MAX))
    }
}

fn watch(progress: &Progress) -> ControlFlow<()> {
    progress::show(progress);
    if signals::received() {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}
