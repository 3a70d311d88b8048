//! Lists and ranges of codes, as a survey takes them.

use super::Code;
use crate::base::{Error, Result, text};

/// The longest list.
const MAX_CODES: usize = 1 << 22;
/// The most digits after the point at either end of a range.
const MAX_PLACES: usize = 15;

/// Reads codes and ranges such as `0.000..=0.777`, parted by lines, spaces or commas. `#` starts a comment.
///
/// A range counts in octal, or in hexadecimal if one of its ends has a digit above 7 after the point.
pub(crate) fn codes(text: &str) -> Result<Vec<Code>> {
    let mut codes = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let line = line.split_once('#').map_or(line, |(before, _)| before);
        for word in line.split(|each| each == ',' || text::is_space(each)).filter(|word| !word.is_empty()) {
            append(word, &mut codes)
                .map_err(|error| Error::input(format!("line {}: {}", index + 1, error.message())))?;
        }
    }
    if codes.is_empty() {
        return Err(Error::input("the list holds no code").help("write codes such as `0.16, 0.56` or `0.00..=0.77`"));
    }
    Ok(codes)
}

fn append(word: &str, codes: &mut Vec<Code>) -> Result<()> {
    let too_many = || Error::input(format!("a list holds at most {MAX_CODES} codes"));
    let Some((first, rest)) = word.split_once("..") else {
        codes.push(if word == "grundy" { Code::grundy() } else { Code::parse(word)? });
        return if codes.len() > MAX_CODES { Err(too_many()) } else { Ok(()) };
    };
    let refuse = |cause: &str| Error::input(format!("the range `{}` {cause}", text::shortened(word)));
    let Some(last) = rest.strip_prefix(['=', '<']) else {
        return Err(refuse("does not say whether it includes its end: write `..=` or `..<`"));
    };
    let ends = [Code::parse(first)?, Code::parse(last)?];
    let places = [first, last].map(|end| end.split_once('.').map_or(0, |(_, after)| after.len()));
    let places = places[0].max(places[1]);
    if word.contains('[') || places > MAX_PLACES {
        return Err(refuse(&format!("needs ends of at most {MAX_PLACES} digits, none of them repeating")));
    }
    let before_point = ends[0].digit(0);
    if before_point != ends[1].digit(0) {
        return Err(refuse("needs the same digit before the point at both ends"));
    }
    let bits = if ends.iter().any(|end| (1..=places).any(|amount| end.digit(amount) > 7)) { 4 } else { 3 };
    let [start, end] =
        ends.map(|end| (1..=places).fold(0, |number, amount| number << bits | u64::from(end.digit(amount))));
    let end = end + u64::from(rest.starts_with('='));
    if start >= end {
        return Err(refuse("is empty"));
    }
    if end - start > (MAX_CODES - codes.len()) as u64 {
        return Err(too_many());
    }
    codes.extend((start..end).map(|number| {
        let digit = |amount| (amount, (number >> (bits * (places - amount)) & ((1 << bits) - 1)) as u8);
        Code::finite([(0, before_point)].into_iter().chain((1..=places).map(digit)))
    }));
    Ok(())
}
