//! Random members of a family. Features move together in plain random lists, so most lists here have some structure.

use fastrand::Rng;

use super::layout::{Layout, Sample};
use crate::base::{Budget, OrLimit, Result};
use crate::ir::Position;

/// How large a random sample is to be. Fitting it into the domain may make it somewhat larger.
#[derive(Clone, Copy)]
pub(in crate::law) struct Size {
    pub length: usize,
    pub entry: i64,
    pub parameter: i64,
}

/// The ways to bring a list into a domain, the gentlest first.
const REPAIRS: [fn(&mut Vec<i64>); 8] = [
    |_| {},
    |entries| entries.sort_unstable(),
    |entries| entries.sort_unstable_by(|a, b| b.cmp(a)),
    |entries| make_distinct(entries),
    |entries| {
        make_distinct(entries);
        entries.sort_unstable();
    },
    |entries| {
        make_distinct(entries);
        entries.sort_unstable_by(|a, b| b.cmp(a));
    },
    |entries| {
        entries
            .iter_mut()
            .enumerate()
            .for_each(|(place, entry)| *entry = (*entry % 1024) << 20 | place as i64);
        let keys = entries.clone();
        entries
            .iter_mut()
            .for_each(|entry| *entry = keys.iter().filter(|&&key| key < *entry).count() as i64);
    },
    |entries| {
        (0..entries.len() / 2).for_each(|place| entries[place] = entries[entries.len() - 1 - place])
    },
];

/// Raises each entry by its rank, which keeps their order.
fn make_distinct(entries: &mut [i64]) {
    let mut places: Vec<usize> = (0..entries.len()).collect();
    places.sort_by_key(|&place| entries[place]);
    places
        .into_iter()
        .zip(0..)
        .for_each(|(place, rank)| entries[place] += rank);
}

fn entries(
    Size {
        length, entry: top, ..
    }: Size,
    random: &mut Rng,
) -> Vec<i64> {
    let least = i64::from(random.bool()).min(top);
    let mut entries: Vec<i64> = (0..length).map(|_| random.i64(least..=top)).collect();
    let cut = random.u32(..=length as u32) as usize;
    let place = |end: usize, random: &mut Rng| random.u32(..end.max(1) as u32) as usize;
    match random.u8(..14) {
        0 => entries[..cut].fill(top.min(1)),
        1 => entries[cut..].fill(least),
        2 => (0..length).for_each(|at| entries[at] = entries[place(3.min(length), random)]),
        3 | 4 => {
            // Equal entries in twos or threes, but for a few.
            let group = 2 + usize::from(random.u8(..3) == 0);
            (0..length - place(2.min(length), random))
                .for_each(|at| entries[at] = entries[at - at % group]);
            shuffle(&mut entries, random);
        }
        5 => {
            let factor = [2, 2, 3, 4, 6][place(5, random)].min(top.max(1));
            entries
                .iter_mut()
                .skip(place(2, random))
                .for_each(|entry| *entry = (*entry / factor).max(least) * factor);
            shuffle(&mut entries, random);
        }
        6 => {
            entries
                .iter_mut()
                .skip(1)
                .for_each(|entry| *entry = (*entry / length as i64).max(least));
            shuffle(&mut entries, random);
        }
        7 => (0..cut).for_each(|at| entries[at] = (at as i64 + least).min(top)),
        8 => entries
            .iter_mut()
            .for_each(|entry| *entry = (top - *entry % 3).max(least)),
        _ => {}
    }
    entries
}

/// The same shuffle on every platform.
fn shuffle(entries: &mut [i64], random: &mut Rng) {
    (1..entries.len()).for_each(|last| entries.swap(last, random.u32(..=last as u32) as usize));
}

/// A random member, if the list that was drawn can be brought into the domain.
pub(in crate::law) fn draw(
    layout: &Layout,
    size: Size,
    random: &mut Rng,
    budget: &Budget,
) -> Result<Option<(Sample, Position)>> {
    let length = layout.fixed_length().unwrap_or(size.length);
    let entries = entries(
        Size {
            length,
            entry: size.entry.min(layout.largest_entry()),
            ..size
        },
        random,
    );
    let parameters = layout
        .parameters
        .iter()
        .map(|_| random.i64(0..=size.parameter))
        .collect();
    repaired(
        layout,
        &Sample {
            entries,
            parameters,
        },
        budget,
    )
}

/// The first repair of the sample, as it is or with no entry 0, that is a member.
pub(in crate::law) fn repaired(
    layout: &Layout,
    sample: &Sample,
    budget: &Budget,
) -> Result<Option<(Sample, Position)>> {
    for (repair, shift) in REPAIRS.iter().flat_map(|repair| [(repair, 0), (repair, 1)]) {
        let mut sample = sample.clone();
        repair(&mut sample.entries);
        sample.entries.iter_mut().for_each(|entry| *entry += shift);
        if let Some(position) = layout.member(&sample, budget).or_fault()?.flatten() {
            return Ok(Some((sample, position)));
        }
        budget.spend(0)?;
    }
    Ok(None)
}
