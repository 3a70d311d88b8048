//! Splits text into tokens, and explains spellings that come from other languages.

use crate::base::{Error, Int, Result, Span, text};

pub(super) const RESERVED: [&str; 19] = [
    "game", "misere", "where", "move", "law", "def", "for", "in", "if", "then", "else", "let",
    "and", "or", "not", "xor", "end", "true", "false",
];

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 25] = [
    "(", ")", ",", "+", "[", "]", "..=", "..<", "**", "<<", ">>", "<=", ">=", "==", "!=", "-", "*",
    "/", "%", "&", "|", "<", ">", "=", ":",
];

/// Spellings from other languages, each with its message and its advice. They are tried before the symbols.
const FOREIGN_SPELLINGS: [(&str, &str, &str); 13] = [
    ("&&", "`&&` is not an operator here", "write `and`"),
    ("||", "`||` is not an operator here", "write `or`"),
    (
        "//",
        "`//` is not an operator or a comment here",
        "`/` already rounds down, and comments start with `#`",
    ),
    (
        "/*",
        "`/*` does not start a comment here",
        "comments start with `#`",
    ),
    ("===", "`===` is not an operator here", "write `==`"),
    ("<>", "`<>` is not an operator here", "write `!=`"),
    ("=>", "`=>` is not an operator here", "write `>=`"),
    ("=<", "`=<` is not an operator here", "write `<=`"),
    (
        "^",
        "`^` could be read in two ways",
        "write `**` for a power, or `xor` for the exclusive or",
    ),
    (
        ";",
        "`;` has no meaning here",
        "leave it out: a clause or definition ends where the next begins",
    ),
    (
        "{",
        "braces have no meaning here",
        "a game starts with `game NAME(n):`, and a list is written `[1, 2]`",
    ),
    (
        "?",
        "`?` is not an operator here",
        "write `if CONDITION then A else B`",
    ),
    (
        "~",
        "`~` is not an operator here",
        "write `-x - 1` for the complement, or `not` for a condition",
    ),
];

/// Single quotes serve where a shell takes the double ones.
const QUOTES: [char; 2] = ['"', '\''];
/// What may follow a backslash in a string, besides its own quote, and what the two stand for. Any other backslash stands for itself.
const ESCAPES: [(u8, char); 3] = [(b'\\', '\\'), (b'n', '\n'), (b't', '\t')];
/// A path has fewer, so that `@"C:\new\table.txt"` names that file.
const PATH_ESCAPES: [(u8, char); 1] = [(b'\\', '\\')];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Int(Int),
    Text(String),
    Name(&'a str),
    /// A symbol or a reserved word.
    Mark(&'static str),
    File(String),
    /// A range's `..`, which the parser refuses once it has seen both ends.
    BareDots,
    EndOfText,
}

/// A measure such as `2.5 s` or `256MB`, as it is written. The unit is empty if there is none.
pub(super) struct Quantity<'a> {
    pub number: &'a str,
    pub unit: &'a str,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
}

fn is_name_part(character: char) -> bool {
    character == '_' || character.is_alphanumeric() && ascii_spelling(character).is_none()
}

/// The ASCII spelling of a full-width or typographic character.
fn ascii_spelling(character: char) -> Option<String> {
    let ascii = match character {
        '\u{ff01}'..='\u{ff5e}' => {
            return char::from_u32(u32::from(character) - 0xfee0).map(String::from);
        }
        '“' | '”' | '„' | '‘' | '’' | '「' | '」' => "\"",
        '−' | '–' | '—' | '‐' => "-",
        '、' => ",",
        '。' => ".",
        '【' => "[",
        '】' => "]",
        '×' | '·' => "*",
        '÷' => "/",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '…' => "..=",
        '⊕' => "xor",
        '²' => "** 2",
        _ => return None,
    };
    Some(ascii.into())
}

/// Text that has been parsed, without its comments.
pub(crate) fn uncommented(written: &str) -> String {
    let mut lexer = Lexer::new(written);
    let mut code = String::new();
    let mut end = 0;
    while let Ok((token, span)) = lexer.next()
        && token != Token::EndOfText
    {
        if span.start > end {
            code.push(' ');
        }
        code += &written[span.range()];
        end = span.end;
    }
    code
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest
            .find(|character| !keep(character))
            .unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    pub(super) fn next(&mut self) -> Result<(Token<'a>, Span)> {
        let previous_end = self.offset;
        self.take_while(text::is_space);
        while self.rest().starts_with('#') {
            self.take_while(|character| !matches!(character, '\n' | '\r'));
            self.take_while(text::is_space);
        }
        let start = self.offset;
        let Some(first) = self.rest().chars().next() else {
            return Ok((Token::EndOfText, Span::new(previous_end, previous_end)));
        };
        let token = self.token(first);
        let span = Span::new(start, self.offset.max(start + first.len_utf8()));
        // The next character counts too, since one that was misread may have cut a word short.
        let end = self.text.ceil_char_boundary(span.range().end + 1);
        if let Some((at, found)) = self.text[start..end].match_indices(text::is_misread).next() {
            return Err(text::not_utf8().at(Span::new(start + at, start + at + found.len())));
        }
        Ok((token.map_err(|error| error.at(span))?, span))
    }

    /// Reads a quantity, if one comes next, after any comma. It is no token, since the language has no fractions.
    pub(super) fn quantity(&mut self) -> Option<Quantity<'a>> {
        let ahead = self
            .rest()
            .trim_start_matches(|character| text::is_space(character) || character == ',');
        if !ahead.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let start = self.text.len() - ahead.len();
        self.offset = start;
        let number = self
            .take_while(|character| character.is_ascii_digit() || matches!(character, '.' | '_'));
        self.take_while(|character| matches!(character, ' ' | '\t' | '\u{a0}'));
        let unit = self.take_while(is_name_part);
        Some(Quantity {
            number,
            unit,
            span: Span::new(start, self.offset),
        })
    }

    fn token(&mut self, first: char) -> Result<Token<'a>> {
        match first {
            '0'..='9' => self.number().map(Token::Int),
            _ if QUOTES.contains(&first) => self.string(&ESCAPES).map(Token::Text),
            '@' => self.file(),
            _ if is_name_part(first) => {
                let word = self.take_while(is_name_part);
                Ok(RESERVED
                    .iter()
                    .find(|&&reserved| reserved == word)
                    .map_or(Token::Name(word), |word| Token::Mark(word)))
            }
            _ => self.symbol(first),
        }
    }

    fn symbol(&mut self, first: char) -> Result<Token<'a>> {
        let rest = self.rest();
        if !matches!(first, '(' | ')' | ',' | '+')
            && let Some((spelling, cause, advice)) = FOREIGN_SPELLINGS
                .iter()
                .find(|(spelling, ..)| rest.starts_with(spelling))
        {
            self.offset += spelling.len();
            return Err(Error::input(*cause).help(*advice));
        }
        if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            self.offset += symbol.len();
            return Ok(Token::Mark(symbol));
        }
        if rest.starts_with("..") {
            self.take_while(|character| character == '.');
            return Ok(Token::BareDots);
        }
        let error = Error::input(format!("{} has no meaning here", text::quoted(first)));
        Err(match (first, ascii_spelling(first)) {
            (_, Some(ascii)) => error.help(format!("write the plain ASCII `{ascii}`")),
            ('!', _) => error.help("write `not`"),
            ('.', _) if rest[1..].starts_with(|next: char| next.is_ascii_digit()) => {
                error.help("a code is a string, as in `octal(\".77\", 10)`")
            }
            ('.', _) => error.help("there are no methods: write `len(xs)` or `bitlen(n)`"),
            _ => error,
        })
    }

    fn number(&mut self) -> Result<Int> {
        let start = self.offset;
        self.take_while(is_name_part);
        if self
            .rest()
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
        {
            self.offset += 1;
            self.take_while(is_name_part);
        }
        let written = &self.text[start..self.offset];
        if let Ok(small) = written.parse() {
            return Ok(Int::Small(small));
        }
        let plain = written.replace('_', "").to_ascii_lowercase();
        let malformed = || {
            let error = Error::input(format!("`{}` is not a number", text::shortened(written)));
            error.help(
                "numbers look like `1_000`, `1e18`, `0xff` or `0b101`, and a product needs its `*`",
            )
        };
        let digits = |digits: &str, radix: u32| match !digits.is_empty()
            && digits.chars().all(|digit| digit.is_digit(radix))
        {
            true => Int::parse(digits, radix),
            false => Err(malformed()),
        };
        if let Some((rest, radix)) = [("0x", 16), ("0b", 2)]
            .iter()
            .find_map(|(mark, radix)| Some((plain.strip_prefix(mark)?, *radix)))
        {
            return digits(rest, radix);
        }
        let (mantissa, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = digits(exponent, 10)? - Int::from(fraction.len());
        if exponent.is_negative() {
            let written = text::shortened(written);
            let error = Error::input(format!("`{written}` is not an integer"));
            return Err(error.help(format!(
                "there are no fractions; a code is a string, as in `octal(\"{written}\", 10)`"
            )));
        }
        (digits(&format!("{whole}{fraction}"), 10)? * Int::from(10).pow(&exponent)?).bounded()
    }

    fn string(&mut self, escapes: &[(u8, char)]) -> Result<String> {
        let start = self.offset;
        let quote = self.rest().as_bytes()[0];
        let mut content = String::new();
        self.offset += 1;
        loop {
            content +=
                self.take_while(|character| character != char::from(quote) && character != '\\');
            let (kept, length) = match self.rest().as_bytes() {
                [first, ..] if *first == quote => {
                    self.offset += 1;
                    return Ok(content.replace("\r\n", "\n"));
                }
                [b'\\', next, ..] if *next == quote => (quote.into(), 2),
                [b'\\', next, ..]
                    if let Some((_, meant)) = escapes.iter().find(|(mark, _)| mark == next) =>
                {
                    (*meant, 2)
                }
                [b'\\', ..] => ('\\', 1),
                // The second byte of a GBK character can be a backslash, which hides the closing quote.
                _ if content.contains(text::is_misread) => return Err(text::not_utf8()),
                _ => {
                    self.offset = start;
                    return Err(Error::input(format!(
                        "this string has no closing `{}`",
                        char::from(quote)
                    )));
                }
            };
            content.push(kept);
            self.offset += length;
        }
    }

    fn file(&mut self) -> Result<Token<'a>> {
        self.offset += 1;
        let path = match self.rest().starts_with(QUOTES) {
            true => self.string(&PATH_ESCAPES)?,
            false => self
                .take_while(|character| !text::is_space(character) && !",()[]".contains(character))
                .into(),
        };
        if path.is_empty() {
            return Err(Error::input("`@` needs a file")
                .help("write `@FILE`, `@\"a file\"`, or `@-` for standard input"));
        }
        Ok(Token::File(path))
    }
}
