//! A table in a file, from which a long run resumes.
//!
//! Numbers are little-endian.
//!
//! | Bytes | Field |
//! |---|---|
//! | 8 | `SPRAGUE` and a zero byte |
//! | 4 | The format's version, 2 |
//! | 8, then that many | The table's name in UTF-8, for messages |
//! | 8, then that many | Its identity in UTF-8 |
//! | A column | The rows |
//! | A column | The heaps before a line's first row, from heap 0 |
//! | 4 | The CRC-32 of all that comes before |
//!
//! A column is the width of a value in 1 byte, the number of values in 8, and the values. The width is 1, 2 or 4, or 0
//! if each value follows its length in 8 bytes.
//!
//! Format 1 has no identity and no second column. Its name holds the text of the rules, and is all that identifies it.
//! Format 3, for long tables of one code, is in `checkpoint/journal.rs`.

mod fields;
mod journal;

use std::io::{self, Write};

use num_bigint::BigUint;

use super::{Cell, Column, with_cells};
use crate::base::{Budget, Error, Result};
pub(crate) use fields::MAGIC;
use fields::{damaged, length, take_field, take_length, take_text};
pub(crate) use journal::Header;

const VERSION: u32 = 2;

/// What a file holds.
#[derive(Default)]
pub(crate) struct Checkpoint {
    pub name: String,
    /// `None` in format 1.
    pub identity: Option<String>,
    pub rows: Column,
    /// The values of the heaps before a line's first row, from heap 0.
    pub lead: Column,
}

pub(crate) fn encode(
    output: &mut dyn Write,
    name: &str,
    identity: &str,
    columns: [&Column; 2],
) -> io::Result<()> {
    let mut checksum = crc32fast::Hasher::new();
    let mut put = |bytes: &[u8]| {
        checksum.update(bytes);
        output.write_all(bytes)
    };

    put(&[MAGIC, &VERSION.to_le_bytes()].concat())?;
    for field in [name, identity] {
        put(&[&length(field.len()), field.as_bytes()].concat())?;
    }
    for values in columns {
        put(&[values.bytes().map_or(0, |_| values.width() as u8)])?;
        put(&length(values.len()))?;
        with_cells!(
            values,
            cells => cells.chunks(1 << 16).try_for_each(|cells| {
                put(&cells.iter().flat_map(|cell| cell.to_le_bytes()).collect::<Vec<_>>())
            }),
            values => values.iter().map(|value| value.to_biguint().to_bytes_le()).try_for_each(|bytes| {
                put(&length(bytes.len())).and_then(|()| put(&bytes))
            })
        )?;
    }
    output.write_all(&checksum.finalize().to_le_bytes())
}

/// Reads a file of any of the three formats.
pub(crate) fn decode(bytes: &[u8]) -> Result<Checkpoint> {
    if Header::starts(bytes) {
        return journal_contents(bytes);
    }
    let rest = bytes
        .strip_prefix(MAGIC)
        .ok_or_else(|| Error::input("this is not a checkpoint"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if !(1..=VERSION).contains(&version) {
        return Err(Error::input(format!(
            "the checkpoint has format {version}, and this version reads formats 1 to {}",
            journal::VERSION
        )));
    }
    let (rest, checksum) = rest.split_last_chunk::<4>().ok_or_else(damaged)?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
        return Err(damaged());
    }
    contents(rest, version).ok_or_else(damaged)
}

/// Reads a file of format 3.
fn journal_contents(bytes: &[u8]) -> Result<Checkpoint> {
    let (header, offset) = Header::decode(bytes)?;
    let saved = header
        .checked(&bytes[offset..], &Budget::endless())?
        .as_chunks()
        .0;
    let (lead, rows) = saved.split_at(header.first_row.min(saved.len()));
    // In the column of the heaps before the rows, a value other than 0 is stored as one more.
    let stored = |&bytes| match u16::from_le_bytes(bytes) {
        0 => 0,
        value => u32::from(value) + 1,
    };
    Ok(Checkpoint {
        name: header.name,
        identity: Some(header.identity),
        rows: Column::U16(rows.iter().copied().map(u16::from_le_bytes).collect()),
        lead: Column::U32(lead.iter().map(stored).collect()),
    })
}

fn contents(mut bytes: &[u8], version: u32) -> Option<Checkpoint> {
    let bytes = &mut bytes;
    let name = take_text(bytes)?;
    let identity = if version == 1 {
        None
    } else {
        Some(take_text(bytes)?)
    };
    let rows = take_column(bytes)?;
    let lead = if version == 1 {
        Column::default()
    } else {
        take_column(bytes)?
    };
    bytes.is_empty().then_some(Checkpoint {
        name,
        identity,
        rows,
        lead,
    })
}

fn take_column(bytes: &mut &[u8]) -> Option<Column> {
    fn cells<T: Cell, const WIDTH: usize>(bytes: &[u8], read: fn([u8; WIDTH]) -> T) -> Vec<T> {
        bytes.as_chunks().0.iter().copied().map(read).collect()
    }
    let width = *bytes.split_off_first()?;
    let count = take_length(bytes)?;
    let narrow = bytes.split_off(..count.checked_mul(width.into())?)?;
    match width {
        1 => Some(Column::U8(narrow.to_vec())),
        2 => Some(Column::U16(cells(narrow, u16::from_le_bytes))),
        4 => Some(Column::U32(cells(narrow, u32::from_le_bytes))),
        0 => (0..count)
            .map(|_| Some(BigUint::from_bytes_le(take_field(bytes)?).into()))
            .collect::<Option<_>>()
            .map(Column::Any),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn columns() -> [Column; 5] {
        let huge = vec![0.into(), (BigUint::from(5_u8) << 200_u8).into()];
        [
            Column::default(),
            Column::U8(vec![0, 255]),
            Column::U16(vec![1, 258]),
            Column::U32(vec![1 << 31]),
            Column::Any(huge),
        ]
    }

    fn encoded(column: &Column) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode(&mut bytes, "0.6", "digest", [column, &Column::U8(vec![7])]).unwrap();
        bytes
    }

    #[test]
    fn every_width_comes_back() {
        for column in columns() {
            let read = decode(&encoded(&column)).unwrap();
            assert!(read.rows.iter().eq(column.iter()));
            assert_eq!(
                (&*read.name, read.identity.as_deref(), read.lead.word(0)),
                ("0.6", Some("digest"), 7)
            );
        }
    }

    #[test]
    fn any_cut_or_flipped_bit_is_refused() {
        let [name, identity, code] = ["0.6", "digest", "0.60"].map(String::from);
        let mut header = Header {
            name,
            identity,
            code,
            first_row: 1,
            count: 0,
            checksum: 0,
        };
        header.append(&[0]);
        header.append(&[257, 514]);
        let journal = [header.encode(), vec![0, 0, 1, 1, 2, 2]].concat();
        let unsaved = [&journal[..], &[9]].concat();
        assert!(
            decode(&unsaved)
                .unwrap()
                .rows
                .iter()
                .eq([257.into(), 514.into()])
        );
        for bytes in columns().iter().map(encoded).chain([journal]) {
            assert!((0..bytes.len()).all(|length| decode(&bytes[..length]).is_err()));
            for bit in 0..8 * bytes.len() {
                let mut changed = bytes.clone();
                changed[bit / 8] ^= 1 << (bit % 8);
                assert!(decode(&changed).is_err());
            }
        }
    }

    #[test]
    fn a_wrong_count_or_a_later_format_is_refused_even_with_the_right_checksum() {
        let file = |version: u8, count: u64| {
            let body = [
                MAGIC,
                &[version, 0, 0, 0],
                &1_u64.to_le_bytes(),
                b"g\x02",
                &count.to_le_bytes(),
                &[2, 1],
            ]
            .concat();
            decode(&[&body[..], &crc32fast::hash(&body).to_le_bytes()].concat())
        };
        assert_eq!(file(1, 1).ok().unwrap().rows.word(0), 258);
        assert_eq!(
            file(1, u64::MAX).err().unwrap().message(),
            "the checkpoint is damaged"
        );
        assert!(file(4, 1).err().unwrap().message().contains("format 4"));
    }
}
