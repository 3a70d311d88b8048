//! Applies the shared options. One clock covers everything: reading files, the flags' expressions, the work and printing.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::args::{Shared, Verb};
use super::{progress, signals};
use crate::base::{Budget, text};
use crate::query::Time;
use crate::{Context, Error, ErrorKind, Progress, Result};

pub(super) struct Setup {
    pub context: Context,
    pub budget: Budget,
    /// The same limits with no rules, so that no name of the user's changes what a flag means.
    bare: Context,
}

impl Setup {
    pub(super) fn new(shared: &Shared, verb: &Verb) -> Result<Self> {
        let mut bare = Context::new().watch(watch);
        bare = shared.time.into_iter().fold(bare, |context, time| context.time(Some(time)));
        bare = shared.memory.into_iter().fold(bare, Context::memory);
        bare = shared.threads.into_iter().map(usize::from).fold(bare, Context::threads);
        bare = match verb {
            // Each turn has a clock of its own.
            Verb::Play(_) => bare,
            Verb::Table(_) | Verb::Survey(_) | Verb::Verify(_) | Verb::Judge(_) => bare.start(Time::Unlimited),
            _ => bare.start(Time::Limited),
        };
        let is_proved = matches!(verb, Verb::Judge(args) if args.proved);
        let mut context = bare.clone().read_files(true).misere(shared.misere).proved(is_proved);
        for path in &shared.rules {
            context = context.rules_file(path)?;
        }
        for (number, rules) in (1..).zip(&shared.define) {
            context = context.rules(if shared.define.len() == 1 { "-e".into() } else { format!("-e {number}") }, rules);
        }
        Ok(Self { budget: context.budget(Time::Unlimited), context, bare })
    }

    /// The same, with the rules of one more file.
    pub(super) fn with_rules_file(&self, path: &std::path::Path) -> Result<Self> {
        Ok(Self {
            context: self.context.clone().rules_file(path)?,
            budget: self.budget.clone(),
            bare: self.bare.clone(),
        })
    }

    /// The whole number that `flag` was given, as any expression such as `1e9+7` or `2**20`.
    pub(super) fn natural(&self, flag: &str, written: &str) -> Result<BigUint> {
        let invalid =
            |cause: &str| Error::input(format!("invalid value `{}` for `{flag}`: {cause}", text::shortened(written)));
        let value = self.bare.eval(written).map_err(|error| match error.kind() {
            ErrorKind::Input if written.contains('^') => invalid("write a power with `**`"),
            ErrorKind::Input => invalid(error.message()),
            _ => error,
        })?;
        value.parse().map_err(|_| invalid("expected a whole number that is not negative, such as 1000, 1e18 or 2**20"))
    }

    /// As [`Self::natural`], for a flag that may be missing.
    pub(super) fn optional(&self, flag: &str, written: Option<&str>) -> Result<Option<BigUint>> {
        written.map(|written| self.natural(flag, written)).transpose()
    }
}

fn watch(progress: &Progress) -> ControlFlow<()> {
    progress::show(progress);
    if signals::received() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
