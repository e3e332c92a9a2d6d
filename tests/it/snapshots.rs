//! `helmloupe snapshot`, and snapshots in `--check`.
