//! The one error type, and the places in a user's text that it points to.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was not answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules, the position or a file is at fault.
    Input,
    /// The time, the memory or a stated limit ran out. It says nothing about the answer.
    Limit,
    /// The caller asked for the work to stop.
    Interrupted,
}

/// A failure with its cause and, where it has one, its place in the user's text.
///
/// ```
/// let error = sprague::solve("quary(1, 2)").unwrap_err();
/// assert_eq!(error.kind(), sprague::ErrorKind::Input);
/// assert!(error.to_string().contains("did you mean `quarry`?"));
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Span>,
    source: Option<Arc<Source>>,
    notes: Vec<String>,
    help: Vec<String>,
    role: Role,
}

/// What the library itself makes of an error, beyond its kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    /// The request's time ran out. Like the next two, that is no fault of the expression that was running.
    OutOfTime,
    OutOfMemory,
    /// The allowance of an attempt ran out. Whoever gave the allowance also catches this.
    Spent,
    /// A checkpoint holds something other than the start of the table, which could still be computed without it.
    Unresumable,
}

/// A user's text under the name that errors show for it.
#[derive(Debug, PartialEq)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
        })
    }

    pub(crate) fn at(&self, span: Span) -> &str {
        &self.text[span.range()]
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of an expression that was built and not written.
    pub(crate) const NOWHERE: Self = Self {
        start: u32::MAX,
        end: u32::MAX,
    };

    /// Texts are refused far below 4 GiB, so offsets fit.
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub(crate) fn to(self, other: Self) -> Self {
        Self {
            start: self.start,
            end: other.end,
        }
    }

    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Error {
    #[cold]
    fn new(kind: ErrorKind, message: String) -> Self {
        let role = Role::Plain;
        Self(Box::new(Details {
            kind,
            message,
            span: None,
            source: None,
            notes: Vec::new(),
            help: Vec::new(),
            role,
        }))
    }

    /// An error in the input, such as a [`Ruleset`](crate::Ruleset) may raise for a position that it rejects.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message.into())
    }

    fn in_role(mut self, role: Role) -> Self {
        self.0.role = role;
        self
    }

    pub(super) fn out_of_time(message: String) -> Self {
        Self::limit(message).in_role(Role::OutOfTime)
    }

    pub(crate) fn out_of_memory(message: String) -> Self {
        Self::limit(message).in_role(Role::OutOfMemory)
    }

    pub(super) fn spent() -> Self {
        Self::limit("no answer within the effort that this step may take").in_role(Role::Spent)
    }

    pub(crate) fn unresumable(message: String) -> Self {
        Self::input(message).in_role(Role::Unresumable)
    }

    pub(crate) fn is_unresumable(&self) -> bool {
        self.0.role == Role::Unresumable
    }

    /// Whether the time, the memory or an allowance ran out.
    pub(crate) fn is_exhaustion(&self) -> bool {
        matches!(
            self.0.role,
            Role::OutOfTime | Role::OutOfMemory | Role::Spent
        )
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.role == Role::Spent
    }

    /// Whether no other way to an answer may be tried: the time is over, or the caller has interrupted.
    pub(crate) fn ends_request(&self) -> bool {
        self.0.role == Role::OutOfTime || self.0.kind == ErrorKind::Interrupted
    }

    /// Whether it says only that one way to an answer does not work, so that another may be tried.
    pub(crate) fn is_obstacle(&self) -> bool {
        self.kind() == ErrorKind::Limit && !self.ends_request() && !self.is_spent()
    }

    /// The same kind of failure, with another cause and no place or advice.
    pub(crate) fn restated(&self, message: String) -> Self {
        Self::new(self.0.kind, message).in_role(self.0.role)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted".into())
    }

    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in one line, without the excerpt and advice that `Display` adds.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The text that the fault lies in, and the place in it.
    pub(crate) fn place(&self) -> Option<(&Source, Span)> {
        self.0.source.as_deref().zip(self.0.span)
    }

    /// The notes and then the advice that `Display` adds.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = &str> {
        self.0.notes.iter().chain(&self.0.help).map(String::as_str)
    }

    /// The same failure, with its place and its advice, as the reason for an outcome.
    pub(crate) fn into_reason_for(mut self, outcome: &str) -> Self {
        self.0.message = format!("{outcome}, since {}", self.0.message);
        self
    }

    /// Whether more time might have brought an answer.
    pub(crate) fn is_out_of_time(&self) -> bool {
        self.0.role == Role::OutOfTime
    }

    /// Sets the place, unless a more precise one is known.
    pub(crate) fn at(mut self, span: Span) -> Self {
        if self.0.kind != ErrorKind::Interrupted && !self.is_exhaustion() && span != Span::NOWHERE {
            self.0.span.get_or_insert(span);
        }
        self
    }

    /// Takes the place of the error that caused this one, if that has any.
    pub(crate) fn at_place_of(mut self, cause: &Self) -> Self {
        self.0.span = cause.0.span;
        self.0.source.clone_from(&cause.0.source);
        self
    }

    /// Names the text that the span lies in, unless that is known.
    pub(crate) fn within(mut self, source: &Arc<Source>) -> Self {
        if self.0.span.is_some() && self.0.source.is_none() {
            self.0.source = Some(source.clone());
        }
        self
    }

    /// Adds a fact about the circumstances of a fault in the input.
    pub(crate) fn note(mut self, note: impl FnOnce() -> String) -> Self {
        if self.0.kind == ErrorKind::Input && self.0.notes.is_empty() {
            self.0.notes.push(note());
        }
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// Adds advice if the time or the memory ran out.
    pub(crate) fn help_if_exhausted(self, help: &str) -> Self {
        if self.is_exhaustion() {
            self.help(help)
        } else {
            self
        }
    }

    /// Suggests the nearest of `names`, if one is near.
    pub(crate) fn suggest<'a>(self, wrong: &str, names: impl Iterator<Item = &'a str>) -> Self {
        let lower = wrong.to_lowercase();
        let reach = if wrong.len() > 64 {
            0
        } else {
            (wrong.chars().count() + 1) / 3
        };
        let nearest = names
            .filter(|name| name.len().abs_diff(wrong.len()) <= reach && wrong.len() <= 64)
            .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
            .min();
        match nearest {
            Some((distance, name)) if distance <= reach => {
                self.help(format!("did you mean `{name}`?"))
            }
            _ => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details {
            message,
            span,
            source,
            notes,
            help,
            ..
        } = &*self.0;
        let (Some(span), Some(source)) = (span, source) else {
            f.write_str(message)?;
            notes
                .iter()
                .try_for_each(|note| write!(f, "\n  = note: {note}"))?;
            return help
                .iter()
                .try_for_each(|help| write!(f, "\n  = help: {help}"));
        };
        let (line, excerpt, marked) = excerpt(&source.text, *span);
        let snippet = Snippet::source(excerpt).path(&source.name).line_start(line);
        let group = Group::with_title(Level::ERROR.primary_title(message))
            .element(snippet.annotation(AnnotationKind::Primary.span(marked)))
            .elements(notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(help.iter().map(|help| Level::HELP.message(help)));
        let text = Renderer::plain().render(&[group]);
        f.write_str(text.strip_prefix("error: ").unwrap_or(&text))
    }
}

/// The number and text of the line on which `span` starts, and the span's part of it. A line of megabytes is cut.
fn excerpt(text: &str, span: Span) -> (usize, &str, std::ops::Range<usize>) {
    const REACH: usize = 100_000;
    let start = text.floor_char_boundary(span.start as usize);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[start..]
        .find(['\r', '\n'])
        .map_or(text.len(), |at| start + at);
    let from = line_start.max(text.floor_char_boundary(start.saturating_sub(REACH)));
    let to = line_end.min(text.floor_char_boundary(start + REACH));
    let end = text.floor_char_boundary(span.end as usize).clamp(start, to);
    (
        1 + text[..start].matches('\n').count(),
        &text[from..to],
        start - from..end - from,
    )
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {}

/// For work that the answer can do without.
pub(crate) trait OrLimit<T> {
    /// `None` if an allowance, the memory or a limit of size ran out. Faults and the end of the request stay errors.
    fn or_limit(self) -> Result<Option<T>>;

    /// Also `None` if the rules are at fault, for positions that nobody asked about.
    fn or_fault(self) -> Result<Option<T>>;

    /// `None` at any limit, the time included, for the last part of a request, whose report then says what is missing.
    fn or_any_limit(self) -> Result<Option<T>>;
}

impl<T> OrLimit<T> for Result<T> {
    fn or_limit(self) -> Result<Option<T>> {
        match self {
            Err(error) if error.kind() == ErrorKind::Limit && !error.ends_request() => Ok(None),
            other => other.map(Some),
        }
    }

    fn or_fault(self) -> Result<Option<T>> {
        match self {
            Err(error) if !error.ends_request() => Ok(None),
            other => other.map(Some),
        }
    }

    fn or_any_limit(self) -> Result<Option<T>> {
        match self {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            other => other.map(Some),
        }
    }
}
