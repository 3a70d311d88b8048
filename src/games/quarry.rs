//! Industrial Nim.
