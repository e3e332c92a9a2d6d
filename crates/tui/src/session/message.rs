//! What the threads tell the loop.

use std::io;

use crate::app::Event;

pub enum Message {
    Input(io::Result<Vec<crossterm::event::Event>>),
    App(Event),
    Signal(i32),
}
