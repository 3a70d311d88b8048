//! Proofs that a table of values repeats for ever, by the periodicity theorem of Guy and Smith.

use memchr::memmem::FinderRev;
use rustc_hash::FxHashSet;

use super::Code;
use crate::base::Int;

/// The length of the *probe*: the last bytes of the table, which must occur earlier if there is a period.
const PROBE_BYTES: usize = 1 << 14;
/// A long text is sampled in pieces of this length, which are looked up among the pieces of the probe.
const PIECE_BYTES: usize = 256;
/// A text is sampled only if it is this many times as long as the probe.
const SAMPLED_RATIO: usize = 32;

/// The length at which a table that ends at `end` is next searched for a period, if the last search was at the length
/// `searched`. Searches are frequent enough that the table overshoots by at most a quarter.
pub(super) fn next_search(searched: usize, end: usize) -> usize {
    end.min(searched + searched / 4 + 64)
}

/// Whether `probe` occurs in `text`, most of which is never read if it is long.
fn occurs(probe: &[u8], text: &[u8]) -> bool {
    let finder = FinderRev::new(probe);
    if probe.len() < PROBE_BYTES || text.len() < SAMPLED_RATIO * probe.len() {
        return finder.rfind(text).is_some();
    }
    // Every occurrence has a whole piece at some multiple of the stride.
    let pieces: FxHashSet<&[u8]> = probe.windows(PIECE_BYTES).collect();
    let stride = probe.len() - PIECE_BYTES + 1;
    let places = (0..text.len() + 1 - PIECE_BYTES).step_by(stride);
    let around =
        |place: usize| &text[place.saturating_sub(stride)..text.len().min(place + probe.len())];
    places.rev().any(|place| {
        pieces.contains(&text[place..][..PIECE_BYTES]) && finder.rfind(around(place)).is_some()
    })
}

/// From heap `preperiod` on, the values repeat every `period` heaps. Both are the least possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    pub preperiod: usize,
    pub period: usize,
    pub theorem: &'static str,
    /// How many heaps, from 0, the theorem needs to have been computed.
    pub checked: usize,
}

impl Period {
    /// The period that `values` suffice to prove, in time linear in their number.
    ///
    /// Let a move take at most `t` tokens and leave at most `h` heaps, and let the values from heap `s >= 1` repeat
    /// after `p` for the rest of a table of `h * (s + p) + t` heaps. Any move from a later heap that leaves a heap
    /// leaves one of at least `s + p`. Taking `p` from that one matches the moves with those of the heap `p` smaller,
    /// so the values repeat for ever. With `s = 0` the match could empty a heap, which changes the kind of move.
    ///
    /// Where two heaps must differ, the match may make them equal. With `h = 3` the other heap can give up `p` instead.
    pub(crate) fn prove<T: bytemuck::Pod + Eq>(code: &Code, values: &[T]) -> Option<Self> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let width = size_of::<T>();
        let heaps = code.laps()?;
        let repeat = values.len().checked_sub(code.head_length().max(1))? / heaps;
        // Most tables have no period, and their last few values show that.
        let probe = &bytes[(repeat * width).max(bytes.len().saturating_sub(PROBE_BYTES))..];
        if !occurs(
            probe,
            &bytes[bytes.len() - probe.len() - repeat * width..bytes.len() - 1],
        ) {
            return None;
        }
        let finder = FinderRev::new(&bytes[repeat * width..]);
        let mut end = bytes.len() - 1;
        let start = loop {
            let found = finder.rfind(bytes.get(width..end)?)? + width;
            if found.is_multiple_of(width) {
                break found / width;
            }
            end = found + finder.needle().len() - 1;
        };
        let period = repeat - start;
        let last_mismatch = (0..start).rfind(|&heap| values[heap] != values[heap + period]);
        let theorem = match code.most_heaps() {
            1 => "the window theorem for subtraction games",
            2 => "the theorem of Guy and Smith",
            3 => "the theorem of Guy and Smith, for moves that leave three heaps",
            _ => "the theorem of Guy and Smith, for moves that leave many heaps",
        };
        let preperiod = last_mismatch.map_or(0, |heap| heap + 1);
        let checked = heaps * (preperiod.max(1) + period) + code.head_length().max(1);
        Some(Self {
            preperiod,
            period,
            theorem,
            checked,
        })
    }

    /// A heap of modest size that stands for `heap`. Its moves are those of `heap`, except that the largest heap left
    /// is smaller by a whole number of periods.
    ///
    /// `laps` and `most_taken` are the `h` and `t` of [`Self::prove`].
    pub(crate) fn stand_in(&self, heap: &Int, laps: usize, most_taken: usize) -> Option<usize> {
        let far = Int::from(laps * (self.preperiod + self.period) + most_taken);
        if *heap < far {
            heap.to_usize()
        } else {
            (&far + (heap - &far) % Int::from(self.period)).to_usize()
        }
    }

    /// The first heap that the period gives the same value as `heap`.
    pub(crate) fn fold(&self, heap: usize) -> usize {
        heap.checked_sub(self.preperiod)
            .map_or(heap, |past| self.preperiod + past % self.period)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sampled_search_finds_a_probe_wherever_it_lies() {
        let mut random = fastrand::Rng::with_seed(1);
        let text: Vec<u8> = std::iter::repeat_with(|| random.u8(..2))
            .take(SAMPLED_RATIO * PROBE_BYTES)
            .collect();
        let stride = PROBE_BYTES - PIECE_BYTES + 1;
        for start in [
            0,
            1,
            stride - 1,
            stride,
            stride + 1,
            text.len() - PROBE_BYTES,
        ] {
            let mut probe = text[start..][..PROBE_BYTES].to_vec();
            assert!(occurs(&probe, &text), "{start}");
            probe[PROBE_BYTES / 2] ^= 1;
            assert!(!occurs(&probe, &text), "{start}");
        }
    }
}
