//! A buffer over the input, and the slow path that reads one character at a time and reports every fault.
//!
//! The fast paths look at the buffered bytes and stop before anything unusual, so they never report an error.

use std::fmt::Display;
use std::io::{self, Read};

use super::kernel::{BLOCK, Kernel};
use crate::base::{Error, Int, Result, text};

/// The bytes read at once, which stay in the processor's second cache.
const CAPACITY: usize = 128 << 10;
/// Room on both sides of the data, so that a kernel can load a whole block anywhere in it.
const MARGIN: usize = BLOCK;
/// Any number of so many digits fits a signed word.
const WORD_DIGITS: usize = 18;
/// More digits than any [`Int`] has.
const MAX_DIGITS: usize = Int::MAX_BITS as usize / 3;

/// The data, with whatever earlier reads left around it.
pub(super) type Buffer = [u8; MARGIN + CAPACITY + MARGIN];

pub(super) struct Scanner<'a, K> {
    pub kernel: K,
    pub buffer: Box<Buffer>,
    /// The unread data is `buffer[at..end]`, and the byte before it is the last that was read.
    pub at: usize,
    pub end: usize,
    input: &'a mut dyn Read,
    exhausted: bool,
    /// The number of the line that holds `buffer[start]`.
    first_line: u64,
    start: usize,
    digits: String,
}

impl<'a, K: Kernel> Scanner<'a, K> {
    pub(super) fn new(kernel: K, input: &'a mut dyn Read) -> Self {
        let buffer = vec![0; size_of::<Buffer>()]
            .try_into()
            .expect("the length is the buffer's");
        Self {
            kernel,
            buffer,
            at: MARGIN,
            end: MARGIN,
            input,
            exhausted: false,
            first_line: 1,
            start: MARGIN,
            digits: String::new(),
        }
    }

    /// The block that starts at `at`, which may reach past the data.
    #[inline(always)]
    pub(super) fn block(&self, at: usize) -> &[u8; BLOCK] {
        self.buffer[at..]
            .first_chunk()
            .expect("a margin follows the data")
    }

    /// Refills the buffer. The few unread bytes of a character that the last read split are kept in front.
    fn refill(&mut self) -> Result<()> {
        self.first_line = self.line();
        self.start = MARGIN - (self.end - self.at);
        self.buffer
            .copy_within(self.at - 1..self.end, self.start - 1);
        self.at = self.start;
        self.end = MARGIN;
        let count = loop {
            match self.input.read(&mut self.buffer[MARGIN..MARGIN + CAPACITY]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result.map_err(|error| text::unreadable("the input", &error))?,
            }
        };
        self.end += count;
        self.exhausted = count == 0;
        Ok(())
    }

    /// The line of the next character. Lines are counted in bulk, when bytes are dropped or a fault is found.
    pub(super) fn line(&self) -> u64 {
        let bytes = &self.buffer[self.start..self.at];
        let previous = &self.buffer[self.start - 1..self.at - 1];
        self.first_line
            + self.kernel.enter(
                #[inline(always)]
                || line_ends(bytes, previous),
            )
    }

    /// An error on the line of the next character, or on the last line at the end of the input.
    #[cold]
    pub(super) fn fault(&self, cause: impl Display) -> Error {
        let past_last_line =
            self.exhausted && self.at == self.end && is_line_end(self.buffer[self.at - 1].into());
        Error::input(format!(
            "line {}: {cause}",
            self.line() - u64::from(past_last_line)
        ))
    }

    /// The error for finding `found` in `place`.
    #[cold]
    pub(super) fn stray(&self, found: char, place: impl Display) -> Error {
        let error = self.fault(format_args!("unexpected {} {place}", text::quoted(found)));
        match found {
            '\0' => error.help("the file may be UTF-16 with no byte-order mark; save it as UTF-8"),
            char::REPLACEMENT_CHARACTER => {
                error.help("it stands for bytes that were not UTF-8; save the file as UTF-8")
            }
            _ => error,
        }
    }

    /// The next character, which stays unread.
    #[inline]
    pub(super) fn peek(&mut self) -> Result<Option<char>> {
        match self.buffer[self.at] {
            byte if byte.is_ascii() && self.at < self.end => Ok(Some(byte.into())),
            _ => self.decode(),
        }
    }

    fn decode(&mut self) -> Result<Option<char>> {
        loop {
            let bytes = &self.buffer[self.at..self.end.min(self.at + char::MAX_LEN_UTF8)];
            if let Some(character) = bytes
                .utf8_chunks()
                .next()
                .and_then(|chunk| chunk.valid().chars().next())
            {
                return Ok(Some(character));
            }
            match (bytes.len(), self.exhausted) {
                (0, true) => return Ok(None),
                (..char::MAX_LEN_UTF8, false) => self.refill()?,
                _ => {
                    return Err(self
                        .fault("this is not UTF-8 text")
                        .help("save the file as UTF-8"));
                }
            }
        }
    }

    /// Skips the characters that `skip` accepts, and returns the next one, which stays unread.
    #[inline]
    pub(super) fn skip_while(&mut self, skip: impl Fn(char) -> bool) -> Result<Option<char>> {
        loop {
            match self.peek()? {
                Some(character) if skip(character) => self.at += character.len_utf8(),
                next => return Ok(next),
            }
        }
    }

    #[inline]
    pub(super) fn skip_spaces(&mut self) -> Result<Option<char>> {
        self.skip_while(text::is_space)
    }

    /// Reads a natural number that surely fits a word, if it lies in the buffer between plain spaces or line ends.
    #[inline]
    pub(super) fn plain_number(&mut self) -> Option<i64> {
        let is_space = |byte: &u8| matches!(byte, b' ' | b'\n' | b'\r');
        let unread = &self.buffer[self.at..self.end];
        let start = unread.iter().position(|byte| !is_space(byte))?;
        let mut number = 0;
        for (digits, byte) in unread[start..].iter().take(WORD_DIGITS + 1).enumerate() {
            if !byte.is_ascii_digit() {
                if !is_space(byte) {
                    return None;
                }
                self.at += start + digits;
                return i64::try_from(number).ok();
            }
            number = number * 10 + u64::from(byte - b'0');
        }
        None
    }

    /// Reads a number, up to the space after it. Errors call it `name`.
    pub(super) fn number(&mut self, name: impl Display) -> Result<Int> {
        let Some(first) = self.skip_spaces()? else {
            return Err(self.fault(format_args!("the input ends before {name}")));
        };
        self.digits.clear();
        while let Some(character) = self.peek()?.filter(|&character| !text::is_space(character)) {
            if !character.is_ascii_digit() {
                return Err(self.not_a_digit(character, first, &name));
            }
            if self.digits.len() == MAX_DIGITS {
                break;
            }
            if character != '0' || !self.digits.is_empty() {
                self.digits.push(character);
            }
            self.at += 1;
        }
        if self.digits.is_empty() {
            return Ok(Int::ZERO);
        }
        Int::parse(&self.digits, 10).map_err(|_| {
            Error::limit(format!(
                "line {}: {name} has more than {} bits",
                self.line(),
                Int::MAX_BITS
            ))
        })
    }

    #[cold]
    fn not_a_digit(&self, found: char, first: char, name: &dyn Display) -> Error {
        let error = if found == first {
            self.stray(found, format_args!("where {name} should be"))
        } else {
            self.stray(found, format_args!("in {name}"))
        };
        match found {
            '-' | '\u{2212}' if found == first => {
                error.help("no number in this format is negative")
            }
            ',' | ';' | '.' | '_' | '+' | 'e' | 'E' | '\u{ff10}'..='\u{ff19}' => error
                .help("write whole numbers in the digits 0 to 9 alone, and part them with spaces"),
            _ => error,
        }
    }

    /// Reads the number of items that the input starts with.
    pub(super) fn count(&mut self, noun: &'static str, plural: &str) -> Result<Count> {
        let number = self.number(format_args!("the count of {plural}"))?;
        Ok(Count {
            total: number.saturate(),
            number,
            noun,
            line: self.line(),
        })
    }

    /// Fails if the input ends where an item should follow the `done` that were read.
    pub(super) fn expect_item(&mut self, count: &Count, done: u64) -> Result<()> {
        if self.skip_spaces()?.is_some() {
            return Ok(());
        }
        Err(self.fault(format_args!(
            "the input ends after {}, but {count}",
            text::counted(done, count.noun)
        )))
    }

    /// Fails if anything follows the last item.
    pub(super) fn expect_end(&mut self, count: &Count) -> Result<()> {
        let Some(found) = self.skip_spaces()? else {
            return Ok(());
        };
        Err(self.fault(format_args!(
            "the input goes on with {}, but {count}",
            text::quoted(found)
        )))
    }
}

/// How many items the input says that it has.
pub(super) struct Count {
    /// The number, or the largest word if it is larger, which no input reaches.
    pub total: u64,
    number: Int,
    noun: &'static str,
    line: u64,
}

impl Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let number = text::shortened(&self.number.to_string());
        write!(
            f,
            "the count on line {} says {}",
            self.line,
            text::counted(number, self.noun)
        )
    }
}

pub(super) fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// Counts each CR, and each LF that does not follow one. Sums in single bytes let the compiler use whole vectors.
#[inline(always)]
fn line_ends(bytes: &[u8], previous: &[u8]) -> u64 {
    let is_end =
        |byte: u8, before: u8| u8::from((byte == b'\r') | (byte == b'\n') & (before != b'\r'));
    let (blocks, rest) = bytes.as_chunks::<BLOCK>();
    let (blocks_before, rest_before) = previous.as_chunks::<BLOCK>();
    let mut total: u64 = rest
        .iter()
        .zip(rest_before)
        .map(|(&byte, &before)| u64::from(is_end(byte, before)))
        .sum();
    for (blocks, blocks_before) in blocks
        .chunks(u8::MAX.into())
        .zip(blocks_before.chunks(u8::MAX.into()))
    {
        let mut sums = [0_u8; BLOCK];
        for (block, before) in blocks.iter().zip(blocks_before) {
            for lane in 0..BLOCK {
                sums[lane] += is_end(block[lane], before[lane]);
            }
        }
        total += sums.iter().map(|&sum| u64::from(sum)).sum::<u64>();
    }
    total
}
