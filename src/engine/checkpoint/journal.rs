//! Format 3 of a checkpoint, which grows by appending: the values of a take-and-break code, from heap 0.
//!
//! Numbers are little-endian.
//!
//! | Bytes | Field |
//! |---|---|
//! | 8 | `SPRAGUE` and a zero byte |
//! | 4 | The format's version, 3 |
//! | 4 | The CRC-32 of the rest of the header |
//! | 8 | How many values are saved |
//! | 4 | Their CRC-32 |
//! | 8 | The heap of the table's first row |
//! | 8, then that many | The table's name in UTF-8, for messages |
//! | 8, then that many | Its identity in UTF-8, as in format 2 |
//! | 8, then that many | The code in UTF-8 |
//! | 0 or 1 | A zero that makes the header's length even |
//! | 2 each | The values |
//!
//! What follows the saved values means nothing. A save puts new values on the disk, and then rewrites the first 28
//! bytes, which lie in one sector.

use super::fields::{MAGIC, damaged, length, take_length, take_text};
use crate::base::{Budget, Result};

pub(super) const VERSION: u32 = 3;
/// How much of the header a save rewrites.
const CHANGING_BYTES: usize = 28;
/// How many bytes are checksummed between two checks of the budget.
const CHUNK_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub(crate) struct Header {
    pub name: String,
    pub identity: String,
    pub code: String,
    pub first_row: usize,
    pub count: usize,
    pub checksum: u32,
}

impl Header {
    /// Whether a file with these bytes is of this format.
    pub(crate) fn starts(bytes: &[u8]) -> bool {
        bytes
            .strip_prefix(MAGIC)
            .is_some_and(|rest| rest.starts_with(&VERSION.to_le_bytes()))
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut rest = [
            &length(self.count)[..],
            &self.checksum.to_le_bytes(),
            &length(self.first_row),
        ]
        .concat();
        for field in [&self.name, &self.identity, &self.code] {
            rest.extend(length(field.len()).iter().chain(field.as_bytes()));
        }
        rest.resize(rest.len().next_multiple_of(2), 0);
        [
            MAGIC,
            &VERSION.to_le_bytes(),
            &crc32fast::hash(&rest).to_le_bytes(),
            &rest,
        ]
        .concat()
    }

    /// Reads the header of a file of this format, and gives its length in bytes too. It fails unless the file is long
    /// enough to hold the saved values.
    pub(crate) fn decode(file: &[u8]) -> Result<(Self, usize)> {
        let read = |mut bytes: &[u8]| {
            let bytes = &mut bytes;
            let count = take_length(bytes)?;
            let checksum = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
            let first_row = take_length(bytes)?;
            Some(Self {
                count,
                checksum,
                first_row,
                name: take_text(bytes)?,
                identity: take_text(bytes)?,
                code: take_text(bytes)?,
            })
        };
        let header = file
            .get(MAGIC.len() + 8..)
            .and_then(read)
            .ok_or_else(damaged)?;
        let encoded = header.encode();
        // Encoding it again checks the header's own checksum.
        match file.strip_prefix(&encoded[..]) {
            Some(values) if header.count <= values.len() / 2 => Ok((header, encoded.len())),
            _ => Err(damaged()),
        }
    }

    /// The saved values among the bytes after the header, unless they are damaged.
    pub(crate) fn checked<'a>(&self, values: &'a [u8], budget: &Budget) -> Result<&'a [u8]> {
        let values = &values[..2 * self.count];
        let mut checksum = crc32fast::Hasher::new();
        for chunk in values.chunks(CHUNK_BYTES) {
            budget.spend(chunk.len() as u64 / 256)?;
            checksum.update(chunk);
        }
        if checksum.finalize() == self.checksum {
            Ok(values)
        } else {
            Err(damaged())
        }
    }

    /// Counts `values` as saved too, and gives the new first bytes of the file. The machine must be little-endian.
    pub(crate) fn append(&mut self, values: &[u16]) -> Vec<u8> {
        let mut checksum = crc32fast::Hasher::new_with_initial(self.checksum);
        checksum.update(bytemuck::cast_slice(values));
        self.checksum = checksum.finalize();
        self.count += values.len();
        self.encode()[..CHANGING_BYTES].to_vec()
    }
}
