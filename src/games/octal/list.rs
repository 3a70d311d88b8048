//! Lists and ranges of codes, as a survey takes them.

use super::Code;
use super::code::MAX_AMOUNT;
use crate::base::text::{self, cells};
use crate::base::{Budget, Error, ErrorKind, Int, Result};

/// The longest list.
const MAX_CODES: usize = 1 << 22;
/// The most digits after the point at either end of a range.
const MAX_PLACES: usize = 15;

/// A list of codes, whose ranges are not written out.
#[derive(Default)]
pub(crate) struct Codes {
    /// Each entry, after the index of its first code.
    entries: Vec<(usize, Entry)>,
    length: usize,
}

/// A code, under the name that a survey prints and reads.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub name: String,
    pub code: Code,
}

impl From<Code> for Named {
    fn from(code: Code) -> Self {
        Self {
            name: code.to_string(),
            code,
        }
    }
}

impl Named {
    /// Names a subtraction game by its set.
    pub(crate) fn by_set(code: Code) -> Self {
        Self {
            name: code.as_set().unwrap_or_else(|| code.to_string()),
            code,
        }
    }

    /// Reads a code, `grundy`, `subtract([1, 3])` or `all_but([2])`.
    fn parse(word: &str, budget: &Budget) -> Result<Self> {
        if word == "grundy" {
            return Ok(Self {
                name: word.into(),
                code: Code::grundy(),
            });
        }
        let Some((game @ ("subtract" | "all_but"), set)) = word
            .strip_suffix("])")
            .and_then(|call| call.split_once("(["))
        else {
            return Code::parse(word).map(Self::from);
        };
        let amounts = match set {
            "" => Ok(Vec::new()),
            _ => set
                .split(',')
                .map(|amount| amount.trim().parse::<u64>().map(Int::from))
                .collect(),
        };
        let code = match amounts {
            Ok(amounts) if game == "subtract" => Code::subtraction(&amounts, budget)?,
            Ok(amounts) => Code::all_but(&amounts, budget)?,
            Err(_) => None,
        };
        let unfit = || {
            Error::input(format!(
                "`{}` needs amounts from 1 to {MAX_AMOUNT}",
                text::shortened(word)
            ))
        };
        code.map(Self::by_set).ok_or_else(unfit)
    }
}

enum Entry {
    One(Named),
    /// The codes whose `places` digits, of `bits` bits each, spell `count` numbers from `start`.
    Range {
        before_point: u8,
        places: usize,
        bits: usize,
        start: u64,
        count: usize,
    },
}

/// Every code of a list, written out.
pub(crate) fn codes(text: &str) -> Result<Vec<Named>> {
    let budget = Budget::unlimited();
    let mut list = Codes::default();
    list.read(text, &budget)?;
    budget.reserve(list.len() as u64, size_of::<Named>())?;
    Ok((0..).map_while(|index| list.get(index)).collect())
}

impl Codes {
    /// Adds codes and ranges such as `0.000..=0.777`, separated as the numbers of a data file are. `#` starts a
    /// comment.
    ///
    /// A range counts in octal, or in hexadecimal if one of its ends has a digit above 7 after the point.
    pub(crate) fn read(&mut self, text: &str, budget: &Budget) -> Result<()> {
        let before = self.length;
        for (number, line) in (1..).zip(text.lines()) {
            self.read_line(line, before + MAX_CODES, budget)
                .map_err(|error| match error.kind() {
                    ErrorKind::Input => Error::input(format!("line {number}: {}", error.message())),
                    _ => error,
                })?;
        }
        if self.length == before {
            return Err(Error::input("the list holds no code")
                .help("write codes such as `0.16, 0.56` or `0.00..=0.77`"));
        }
        Ok(())
    }

    fn read_line(&mut self, line: &str, most: usize, budget: &Budget) -> Result<()> {
        budget.spend(1)?;
        let data = cells::uncommented(line).map_err(|bad| bad.error)?;
        // A comma inside braces or parentheses belongs to the word.
        let mut is_inside = false;
        let separates_words = |character| {
            is_inside =
                matches!(character, '{' | '(') || is_inside && !matches!(character, '}' | ')');
            !is_inside && cells::is_separator(character)
        };
        for word in data.split(separates_words).filter(|word| !word.is_empty()) {
            budget.spend(word.len() as u64)?;
            self.push(
                entry(word.strip_prefix(cells::TEXT_MARK).unwrap_or(word), budget)?,
                most,
                budget,
            )?;
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, code: Named, budget: &Budget) -> Result<()> {
        self.push(Entry::One(code), MAX_CODES.max(self.length), budget)
    }

    /// Adds an entry, unless the list would then have more than `most` codes.
    fn push(&mut self, entry: Entry, most: usize, budget: &Budget) -> Result<()> {
        let count = if let Entry::Range { count, .. } = entry {
            count
        } else {
            1
        };
        if count > most - self.length {
            return Err(Error::input(format!(
                "a list holds at most {MAX_CODES} codes"
            )));
        }
        budget.grow(&mut self.entries, 1)?;
        self.entries.push((self.length, entry));
        self.length += count;
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.length
    }

    pub(crate) fn get(&self, index: usize) -> Option<Named> {
        if index >= self.length {
            return None;
        }
        let (first, entry) =
            &self.entries[self.entries.partition_point(|(first, _)| *first <= index) - 1];
        Some(match *entry {
            Entry::One(ref code) => code.clone(),
            Entry::Range {
                before_point,
                places,
                bits,
                start,
                ..
            } => {
                let number = start + (index - first) as u64;
                let digit = |amount| {
                    (
                        amount,
                        (number >> (bits * (places - amount)) & ((1 << bits) - 1)) as u8,
                    )
                };
                Code::finite(
                    [(0, before_point)]
                        .into_iter()
                        .chain((1..=places).map(digit)),
                )
                .into()
            }
        })
    }
}

fn entry(word: &str, budget: &Budget) -> Result<Entry> {
    let Some((first, rest)) = word.split_once("..") else {
        return Named::parse(word, budget).map(Entry::One);
    };
    let refuse =
        |cause: &str| Error::input(format!("the range `{}` {cause}", text::shortened(word)));
    let Some(last) = rest.strip_prefix(['=', '<']) else {
        return Err(refuse(
            "does not say whether it includes its end: write `..=` or `..<`",
        ));
    };
    let ends = [Code::parse(first)?, Code::parse(last)?];
    let places = [first, last].map(|end| end.split_once('.').map_or(0, |(_, after)| after.len()));
    let places = places[0].max(places[1]);
    if word.contains('[') || places > MAX_PLACES {
        return Err(refuse(&format!(
            "needs ends of at most {MAX_PLACES} digits, none of them repeating"
        )));
    }
    if [first, last]
        .iter()
        .any(|end| end.contains(['!', '?', '=', '{', '*']))
    {
        return Err(refuse(
            "needs ends whose digits are from 0 to F, with no modifier",
        ));
    }
    let before_point = ends[0].digit(0);
    if before_point != ends[1].digit(0) {
        return Err(refuse("needs the same digit before the point at both ends"));
    }
    let bits = if ends
        .iter()
        .any(|end| (1..=places).any(|amount| end.digit(amount) > 7))
    {
        4
    } else {
        3
    };
    let [start, end] = ends.map(|end| {
        (1..=places).fold(0, |number, amount| {
            number << bits | u64::from(end.digit(amount))
        })
    });
    let end = end + u64::from(rest.starts_with('='));
    if start >= end {
        return Err(refuse("is empty"));
    }
    let count = usize::try_from(end - start).unwrap_or(usize::MAX);
    Ok(Entry::Range {
        before_point,
        places,
        bits,
        start,
        count,
    })
}
