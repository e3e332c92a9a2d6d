//! `helmloupe diff`.
