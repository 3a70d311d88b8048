//! Contest formats.
