//! Runs the examples on the pages of the family `snapshot`.
