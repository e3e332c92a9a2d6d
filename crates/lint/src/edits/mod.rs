//! What a rule needs to propose a fix, and the fixes that several rules share. Whether a proposal is
//! sound is for [`fix`](crate::fix) to prove.

mod action;
pub mod blocks;
pub mod encoders;
pub mod escaping;
pub mod layout;
pub mod names;
pub mod operand;
pub mod presence;
mod proposal;
pub mod typed;

pub use action::{Action, QUOTERS, edit, insertion};
pub use proposal::{Aim, Fault, Proposal, ValuesEdit, first_of};
