//! A table in a file, from which a long run resumes.
//!
//! Numbers are little-endian.
//!
//! | Bytes | Field |
//! |---|---|
//! | 8 | `SPRAGUE` and a zero byte |
//! | 4 | The format's version, 1 |
//! | 8, then that many | The game's name in UTF-8 |
//! | 1 | The width of a value: 1, 2 or 4, or 0 if each value follows its length in 8 bytes |
//! | 8 | The number of values |
//! | | The values |
//! | 4 | The CRC-32 of all that comes before |

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use num_bigint::BigUint;

use super::{Cell, Column, with_cells};
use crate::base::{Budget, Error, Result, text};

const MAGIC: &[u8] = b"SPRAGUE\0";
const VERSION: u32 = 1;

/// Replaces the file at `path`. Whenever the process dies, the file holds either the old table or the new.
pub(crate) fn save(path: &Path, game: &str, values: &Column) -> Result<()> {
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(format!(".{}.tmp", std::process::id()));
    let written = File::create(&temporary).and_then(|file| {
        encode(&mut BufWriter::new(&file), game, values)?;
        file.sync_all()
    });
    written.and_then(|()| fs::rename(&temporary, path)).map_err(|error| {
        let _ = fs::remove_file(&temporary);
        Error::input(format!("cannot write the checkpoint {}: {error}", path.display()))
    })
}

fn encode(output: &mut impl Write, game: &str, values: &Column) -> io::Result<()> {
    let mut checksum = crc32fast::Hasher::new();
    let mut put = |bytes: &[u8]| {
        checksum.update(bytes);
        output.write_all(bytes)
    };
    let length = |length: usize| (length as u64).to_le_bytes();
    let width = values.bytes().map_or(0, |_| values.width() as u8);
    put(&[MAGIC, &VERSION.to_le_bytes(), &length(game.len()), game.as_bytes(), &[width], &length(values.len())]
        .concat())?;
    with_cells!(
        values,
        cells => cells.chunks(1 << 16).try_for_each(|cells| {
            put(&cells.iter().flat_map(|cell| cell.to_le_bytes()).collect::<Vec<_>>())
        }),
        values => values.iter().map(|value| value.to_biguint().to_bytes_le()).try_for_each(|bytes| {
            put(&length(bytes.len())).and_then(|()| put(&bytes))
        })
    )?;
    output.write_all(&checksum.finalize().to_le_bytes())?;
    output.flush()
}

/// The table of `game` in the file at `path`, or `None` if there is no such file.
pub(crate) fn load(path: &Path, game: &str, budget: &Budget) -> Result<Option<Column>> {
    let refuse = |cause: &str| Error::input(format!("cannot resume from {}: {cause}", path.display()));
    let metadata = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        found => found.map_err(|error| refuse(&error.to_string()))?,
    };
    if !metadata.is_file() {
        return Err(refuse("it is not a regular file"));
    }
    // The file and the values are both in memory for a moment.
    budget.reserve(metadata.len(), 2)?;
    let bytes = fs::read(path).map_err(|error| refuse(&error.to_string()))?;
    let refused = |error: Error| refuse(error.message()).help("the file is unchanged; to start afresh, name another");
    decode(&bytes, game).map(Some).map_err(refused)
}

/// The table of `game` in the contents of a file.
pub(crate) fn decode(bytes: &[u8], game: &str) -> Result<Column> {
    let damaged = || Error::input("the checkpoint is damaged");
    let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| Error::input("this is not a checkpoint"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(Error::input(format!(
            "the checkpoint has format {version}, and this version reads format {VERSION}"
        )));
    }
    let (mut rest, checksum) = rest.split_last_chunk::<4>().ok_or_else(damaged)?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
        return Err(damaged());
    }
    let owner = take_field(&mut rest).ok_or_else(damaged)?;
    if owner != game.as_bytes() {
        let [owner, game] = [&String::from_utf8_lossy(owner), game].map(text::shortened);
        return Err(Error::input(format!("the checkpoint is of another game: `{owner}`, not `{game}`")));
    }
    values(rest).ok_or_else(damaged)
}

fn take_length(bytes: &mut &[u8]) -> Option<usize> {
    u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?).try_into().ok()
}

/// Takes a length, and then that many bytes.
fn take_field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = take_length(bytes)?;
    bytes.split_off(..length)
}

fn values(mut bytes: &[u8]) -> Option<Column> {
    fn cells<T: Cell, const WIDTH: usize>(bytes: &[u8], read: fn([u8; WIDTH]) -> T) -> Option<Vec<T>> {
        let (cells, excess) = bytes.as_chunks();
        excess.is_empty().then(|| cells.iter().copied().map(read).collect())
    }
    let (width, count) = (*bytes.split_off_first()?, take_length(&mut bytes)?);
    let column = match width {
        1 => Column::U8(bytes.to_vec()),
        2 => Column::U16(cells(bytes, u16::from_le_bytes)?),
        4 => Column::U32(cells(bytes, u32::from_le_bytes)?),
        0 => {
            let mut values = Vec::new();
            while !bytes.is_empty() {
                values.push(BigUint::from_bytes_le(take_field(&mut bytes)?).into());
            }
            Column::Any(values)
        }
        _ => return None,
    };
    (column.len() == count).then_some(column)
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

    #[test]
    fn every_width_comes_back_and_no_other_file_stays() {
        let (folder, budget) = (tempfile::tempdir().unwrap(), Budget::unlimited());
        let path = folder.path().join("table");
        assert!(load(&path, "0.6", &budget).unwrap().is_none());
        for column in columns() {
            save(&path, "0.6", &column).unwrap();
            assert!(load(&path, "0.6", &budget).unwrap().unwrap().iter().eq(column.iter()));
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert!(load(&path, "0.7", &budget).unwrap_err().message().contains("another game: `0.6`, not `0.7`"));
        assert!(load(folder.path(), "0.6", &budget).is_err());
        assert!(save(&path.join("below"), "0.6", &Column::default()).is_err());
    }

    #[test]
    fn any_cut_or_flipped_bit_is_refused() {
        for column in columns() {
            let mut bytes = Vec::new();
            encode(&mut bytes, "0.6", &column).unwrap();
            assert!((0..bytes.len()).all(|length| decode(&bytes[..length], "0.6").is_err()));
            for bit in 0..8 * bytes.len() {
                let mut changed = bytes.clone();
                changed[bit / 8] ^= 1 << (bit % 8);
                assert!(decode(&changed, "0.6").is_err());
            }
        }
    }

    #[test]
    fn a_wrong_count_is_refused_even_with_the_right_checksum() {
        let file = |version: u8, count: u64| {
            let body =
                [MAGIC, &[version, 0, 0, 0], &1_u64.to_le_bytes(), b"g\x02", &count.to_le_bytes(), &[2, 1]].concat();
            decode(&[&body[..], &crc32fast::hash(&body).to_le_bytes()].concat(), "g")
        };
        assert_eq!(file(1, 1).unwrap().word(0), 258);
        assert_eq!(file(1, u64::MAX).unwrap_err().message(), "the checkpoint is damaged");
        assert!(file(2, 1).unwrap_err().message().contains("format 2"));
    }
}
