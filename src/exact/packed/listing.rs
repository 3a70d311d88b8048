//! The options of every position on the walk's path, on shared stacks. A solved option leaves only its value, and an
//! *open* one keeps the keys of its unsolved parts.

use super::key::{Form, Key};
use super::table::{Fact, Table};

/// How many options are looked up together, so that their waits for memory overlap.
const BATCH: usize = 8;
/// Once the path's options take this many bytes, each new position lists only some of its open ones at a time.
const LARGE_BYTES: usize = 1 << 20;
/// An option with more parts is left to the interpreter, which handles runs of heaps and obeys the memory limit.
const MOST_PARTS: usize = 1 << 18;
/// Pairs of equal parts are sought only in an option with at most this many.
const MOST_PAIRED: usize = 12;

/// An option whose value is still open: `parts[start..end]` and the nimber `rest`.
#[derive(Clone, Copy)]
pub(super) struct OpenOption {
    pub start: u32,
    pub end: u32,
    pub rest: u32,
}

/// The height of each stack, as where a position's options begin.
#[derive(Clone, Copy, Default)]
pub(super) struct Heights {
    pub open_options: u32,
    parts: u32,
    values: u32,
    bytes: u32,
}

/// What the known options of a position have shown.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    /// A bit for each value below 64. Larger ones are on the stack of values.
    pub small: u64,
    /// Set once a line of play has been skipped.
    pub is_partial: bool,
}

#[derive(Default)]
pub(super) struct Listing {
    pub open_options: Vec<OpenOption>,
    pub parts: Vec<Key>,
    pub bytes: Vec<u8>,
    values: Vec<u32>,
    /// Whether lines of play may be skipped.
    pub prunes: bool,
    /// Set when an option is dropped although some of its components lie in their domain.
    pub is_partly_outside: bool,
    pub seen: Seen,
    /// The listing stops at an option whose value has a bit here.
    wanted: u64,
    /// It also stops once it has this many open parts.
    most_parts: usize,
    /// Everything below these heights has been looked up in the table.
    fresh: Heights,
    /// The option that is being built: its first part, the xor of its known parts, and whether it has any of those.
    start: usize,
    rest: u32,
    has_known: bool,
    /// Whether it is no move, as one of its components lies outside its domain.
    pub is_outside: bool,
}

impl Listing {
    #[inline]
    pub(super) fn heights(&self) -> Heights {
        Heights {
            open_options: self.open_options.len() as u32,
            parts: self.parts.len() as u32,
            values: self.values.len() as u32,
            bytes: self.bytes.len() as u32,
        }
    }

    pub(super) fn size(&self) -> usize {
        size_of_val(&self.open_options[..])
            + size_of_val(&self.parts[..])
            + size_of_val(&self.values[..])
            + self.bytes.len()
    }

    pub(super) fn is_large(&self) -> bool {
        self.size() > LARGE_BYTES
    }

    #[inline]
    pub(super) fn cut_to(&mut self, heights: Heights) {
        self.open_options.truncate(heights.open_options as usize);
        self.parts.truncate(heights.parts as usize);
        self.bytes.truncate(heights.bytes as usize);
        self.forget_values(heights);
    }

    #[inline]
    pub(super) fn forget_values(&mut self, heights: Heights) {
        self.values.truncate(heights.values as usize);
    }

    pub(super) fn has_values(&self, heights: Heights) -> bool {
        self.values.len() > heights.values as usize
    }

    /// Starts on the options of a position.
    #[inline]
    pub(super) fn begin(&mut self, wanted: u64, most_parts: usize) {
        self.seen = Seen::default();
        self.wanted = wanted;
        self.most_parts = self.parts.len() + most_parts;
        self.fresh = self.heights();
        self.start_option();
    }

    #[inline]
    fn start_option(&mut self) {
        self.start = self.parts.len();
        self.rest = 0;
        self.has_known = false;
        self.is_outside = false;
    }

    /// The value in a fact. One that a pruned search found is usable only while pruning, and makes `seen` partial.
    #[inline]
    pub(super) fn usable_value(&self, fact: Fact, seen: &mut Seen) -> Option<u32> {
        let value = fact.value()?;
        if !self.prunes && !fact.is_whole() {
            return None;
        }
        seen.is_partial |= !fact.is_whole();
        Some(value)
    }

    /// Adds a part by its value, if the fact gives that.
    #[inline]
    pub(super) fn add_known(&mut self, fact: Fact) -> bool {
        let Some(value) = fact.whole_value() else {
            return false;
        };
        self.rest ^= value;
        self.has_known = true;
        true
    }

    #[inline]
    pub(super) fn add_part(&mut self, key: Key) -> Option<i64> {
        self.parts.push(key);
        (self.parts.len() - self.start < MOST_PARTS).then_some(0)
    }

    /// Takes back the last key that was packed into the bytes.
    pub(super) fn unwrite(&mut self, key: Key) {
        if key.form() == Form::Written {
            self.bytes.truncate(key.span(&self.bytes).start);
        }
    }

    /// Finishes the option that is being built, and says whether the listing should stop.
    #[inline]
    pub(super) fn end_option(&mut self, table: &Table) -> bool {
        if self.is_outside {
            self.is_partly_outside |= self.has_known || self.parts.len() > self.start;
            (self.start..self.parts.len())
                .rev()
                .for_each(|place| self.unwrite(self.parts[place]));
            self.parts.truncate(self.start);
        } else if self.parts.len() == self.start {
            self.seen = self.record_value(self.rest, self.seen);
        } else {
            self.open_options.push(OpenOption {
                start: self.start as u32,
                end: self.parts.len() as u32,
                rest: self.rest,
            });
            if self.open_options.len() - self.fresh.open_options as usize >= BATCH {
                self.look_up(table);
            }
        }
        self.start_option();
        self.seen.small & self.wanted != 0 || self.fresh.parts as usize >= self.most_parts
    }

    /// Records an option's value for the position on top of the path.
    #[inline]
    pub(super) fn record_value(&mut self, value: u32, seen: Seen) -> Seen {
        if value >= u64::BITS {
            self.values.push(value);
        }
        Seen {
            small: seen.small | 1_u64.unbounded_shl(value),
            ..seen
        }
    }

    /// Replaces the solved parts of the latest options by their values, and closes the gaps that they leave.
    pub(super) fn look_up(&mut self, table: &Table) {
        let mut kept = self.fresh;
        let mut seen = self.seen;
        for index in kept.open_options as usize..self.open_options.len() {
            let OpenOption {
                start,
                end,
                mut rest,
            } = self.open_options[index];
            let first = kept.parts;
            for place in start as usize..end as usize {
                let mut key = self.parts[place];
                if let Some(value) = self.usable_value(table.get(key, &self.bytes), &mut seen) {
                    rest ^= value;
                    continue;
                }
                if key.form() == Form::Written {
                    let span = key.span(&self.bytes);
                    self.bytes.copy_within(span.clone(), kept.bytes as usize);
                    key = key.placed(kept.bytes as usize);
                    kept.bytes += span.len() as u32;
                }
                self.parts[kept.parts as usize] = key;
                kept.parts += 1;
            }
            if kept.parts == first {
                seen = self.record_value(rest, seen);
            } else {
                self.open_options[kept.open_options as usize] = OpenOption {
                    start: first,
                    end: kept.parts,
                    rest,
                };
                kept.open_options += 1;
            }
        }
        kept.values = self.values.len() as u32;
        self.cut_to(kept);
        self.fresh = kept;
        self.seen = seen;
    }

    /// In each open option above `heights`, cancels pairs of equal parts and sorts the rest by size. Then it sorts the
    /// options by their largest parts.
    pub(super) fn sort_by_size(&mut self, heights: Heights) {
        let Self {
            open_options,
            parts,
            bytes,
            seen,
            ..
        } = self;
        let open_options = &mut open_options[heights.open_options as usize..];
        for option in open_options
            .iter_mut()
            .filter(|option| option.end - option.start > 1)
        {
            let open_parts = &mut parts[option.start as usize..option.end as usize];
            let mut count = open_parts.len();
            let mut place = if count <= MOST_PAIRED { 0 } else { count };
            while place < count {
                match (place + 1..count)
                    .find(|&twin| open_parts[place].same(bytes, open_parts[twin], bytes))
                {
                    Some(twin) => {
                        open_parts[twin] = open_parts[count - 1];
                        open_parts[place] = open_parts[count - 2];
                        count -= 2;
                        seen.is_partial = true;
                    }
                    None => place += 1,
                }
            }
            open_parts[..count].sort_by_key(|part| part.tag());
            option.end = option.start + count as u32;
        }
        open_options.sort_by_key(|option| {
            parts[option.start as usize..option.end as usize]
                .last()
                .map(|part| part.tag())
        });
    }

    /// The least value that no option of the position on top of the path has.
    pub(super) fn mex(&mut self, seen: Seen, heights: Heights) -> u32 {
        if seen.small != u64::MAX {
            return seen.small.trailing_ones();
        }
        let large = &self.values[heights.values as usize..];
        let mut found = vec![false; large.len() + 1];
        for value in large {
            if let Some(flag) = found.get_mut((value - u64::BITS) as usize) {
                *flag = true;
            }
        }
        u64::BITS + found.iter().take_while(|&&flag| flag).count() as u32
    }
}
