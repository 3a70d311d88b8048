//! The fields that every format of checkpoint shares.
//!
//! Each `take_` function removes one field from the front of its input, and gives `None` if the input is malformed.

use crate::base::Error;

/// The first bytes of every checkpoint.
pub(crate) const MAGIC: &[u8] = b"SPRAGUE\0";

pub(super) fn damaged() -> Error {
    Error::input("the checkpoint is damaged")
}

/// A length or a count as it is stored: in 8 bytes, whatever the size of an address.
pub(super) fn length(length: usize) -> [u8; 8] {
    (length as u64).to_le_bytes()
}

pub(super) fn take_length(bytes: &mut &[u8]) -> Option<usize> {
    u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?)
        .try_into()
        .ok()
}

/// Takes a length, and then that many bytes.
pub(super) fn take_field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = take_length(bytes)?;
    bytes.split_off(..length)
}

pub(super) fn take_text(bytes: &mut &[u8]) -> Option<String> {
    String::from_utf8(take_field(bytes)?.to_vec()).ok()
}
