//! Keyed lists under random edits, and the reading of configs.
