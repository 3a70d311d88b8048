//! Buffered answers and explanations.

use std::io::{self, Write};

use crate::base::{Error, Result};

const BATCH: usize = 64 << 10;

pub(super) struct Output<'a> {
    answers: &'a mut dyn Write,
    pending: Vec<u8>,
    notes: Option<io::BufWriter<&'a mut dyn Write>>,
    /// What became of the last batch of answers.
    answered: Delivery,
}

#[derive(Clone, Copy, PartialEq)]
enum Delivery {
    Written,
    /// The reader has closed the pipe, as `head` does.
    ReaderGone,
}

impl Output<'_> {
    /// Runs `work`, and writes the last batch if it succeeds. A closed pipe ends the work with no error.
    pub(super) fn scope(
        answers: &mut dyn Write,
        notes: Option<&mut dyn Write>,
        work: impl FnOnce(&mut Output) -> Result<()>,
    ) -> Result<()> {
        let notes = notes.map(|notes| io::BufWriter::new(notes as &mut dyn Write));
        let mut output = Output {
            answers,
            pending: Vec::new(),
            notes,
            answered: Delivery::Written,
        };
        let result = work(&mut output).and_then(|()| output.flush());
        if output.answered == Delivery::ReaderGone {
            Ok(())
        } else {
            result
        }
    }

    #[inline]
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() < BATCH {
            Ok(())
        } else {
            self.flush()
        }
    }

    /// Writes the numbers as one line.
    #[inline]
    pub(super) fn line<const COUNT: usize>(&mut self, numbers: [u64; COUNT]) -> Result<()> {
        for (index, number) in numbers.into_iter().enumerate() {
            self.pending
                .extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            self.write(if index + 1 < COUNT { b" " } else { b"\n" })?;
        }
        Ok(())
    }

    pub(super) fn explains(&self) -> bool {
        self.notes.is_some()
    }

    /// Writes a line of explanation, if one is wanted.
    pub(super) fn note(&mut self, line: std::fmt::Arguments) -> Result<()> {
        self.with_notes(|notes| writeln!(notes, "{line}"))
    }

    /// The answers go on when the reader of the notes leaves.
    fn with_notes(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let result = self.notes.as_mut().map_or(Ok(()), |notes| write(notes));
        if delivery(result)? == Delivery::ReaderGone {
            self.notes = None;
        }
        Ok(())
    }

    #[cold]
    fn flush(&mut self) -> Result<()> {
        self.answered = delivery(
            self.answers
                .write_all(&self.pending)
                .and_then(|()| self.answers.flush()),
        )?;
        if self.answered == Delivery::ReaderGone {
            return Err(Error::interrupted());
        }
        self.pending.clear();
        self.with_notes(|notes| notes.flush())
    }
}

fn delivery(written: io::Result<()>) -> Result<Delivery> {
    match written {
        Ok(()) => Ok(Delivery::Written),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Delivery::ReaderGone),
        Err(error) => Err(Error::input(format!("cannot write the output: {error}"))),
    }
}
