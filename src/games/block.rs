//! Block turning.
