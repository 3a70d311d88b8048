//! Lists the options of a region, and replaces each part that the memo has solved by its value.

use std::hint::select_unpredictable;

use super::super::words::Words;
use super::listing::Listing;
use super::memo::{Buckets, Knowledge};
use super::splitter::{LANES, MOST_MOVES};
use crate::base::kernel;

/// Marks the end of a chain of parts.
const NO_PART: u32 = u32::MAX;
/// This bit is set in the xor of an option's solved parts if the option also has an unsolved one.
const OPEN: u8 = 64;

/// An option whose value is still open.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenOption {
    /// Its largest open part, that part's size, and what was last known of it.
    pub cells: u64,
    pub size: u32,
    pub known: Knowledge,
    /// The xor of the values of its solved parts.
    pub rest: u32,
    /// The place of the first of its other open parts.
    pub others: u32,
}

impl OpenOption {
    /// Whether only one part is open.
    #[inline(always)]
    pub(super) fn is_whole(self) -> bool {
        self.others == NO_PART
    }
}

/// An open part that is not its option's largest, and the place of the next.
#[derive(Clone, Copy)]
pub(super) struct Other {
    pub cells: u64,
    pub next: u32,
}

/// The open options of every region on the path, end to end.
#[derive(Default)]
pub(super) struct Stacks {
    pub open_options: Vec<OpenOption>,
    pub others: Vec<Other>,
}

kernel! {
    /// Gives a bit for each value that an option of the region is known to have. If one of those is in `wanted`, as it
    /// often is, it returns at once. Otherwise the unsolved options go on the stacks.
    pub(super) fn list(listing: &mut Listing, buckets: Buckets, cells: u64, wanted: u64, stacks: &mut Stacks) -> u64 {
        let mut sums = [0_u8; MOST_MOVES];
        let mut values = 0;
        listing.start(cells);
        let mut next = listing.splitter.next_batch();
        while let Some(batch) = next {
            let first = listing.count;
            listing.add(&batch);
            for key in Words::<LANES>::at(&listing.keys, first).0 {
                buckets.prefetch(key);
            }
            // Finding the next batch before this one is looked up hides the wait for memory.
            next = listing.splitter.next_batch();
            for lane in 0..LANES {
                let part = first + lane;
                // A region that a theorem solves is never in the memo.
                listing.known[part] |= u64::from(buckets.by_key(listing.keys[part]).0);
                let value = Knowledge(listing.known[part] as u32).value();
                let sum = &mut sums[usize::from(batch.owners[lane]) % MOST_MOVES];
                *sum = select_unpredictable(value.is_some(), *sum ^ value.unwrap_or(0) as u8, *sum | OPEN);
                values |= u64::from((*sum < OPEN) & batch.is_last[lane]) << (*sum % OPEN);
            }
            if values & wanted != 0 {
                return values;
            }
        }
        push_open(listing, &sums[..listing.splitter.moves()], stacks);
        values
    }
}

#[inline(always)]
fn push_open(listing: &Listing, sums: &[u8], stacks: &mut Stacks) {
    let Listing {
        layout,
        count,
        ref parts,
        ref owners,
        ref known,
        ..
    } = *listing;
    let first = stacks.open_options.len();
    // Solved parts are written to one spare entry at the end, which saves a branch.
    stacks.open_options.resize(
        first + sums.len() + 1,
        OpenOption {
            others: NO_PART,
            ..OpenOption::default()
        },
    );
    let open_options = &mut stacks.open_options[first..];
    for start in (0..count).step_by(LANES) {
        let sizes = layout.counts(Words::<LANES>::at(parts, start)).size();
        for part in start..start + LANES {
            let known = Knowledge(known[part] as u32);
            let size = sizes.0[part % LANES] as u32;
            let is_open = known.value().is_none();
            let option =
                &mut open_options[select_unpredictable(is_open, owners[part].into(), sums.len())];
            if is_open & (option.cells != 0) {
                let cells = if size > option.size {
                    option.cells
                } else {
                    parts[part]
                };
                stacks.others.push(Other {
                    cells,
                    next: option.others,
                });
                option.others = stacks.others.len() as u32 - 1;
                if size <= option.size {
                    continue;
                }
            }
            option.cells = parts[part];
            option.size = size;
            option.known = known;
        }
    }
    let mut open = 0;
    for (number, &sum) in sums.iter().enumerate() {
        open_options[open] = OpenOption {
            rest: (sum % OPEN).into(),
            ..open_options[number]
        };
        open += usize::from(sum >= OPEN);
    }
    stacks.open_options.truncate(first + open);
}
