//! A cursor in a list of rows, and the part of the list that is on the screen.

use std::ops::Range;

use crate::action::{Direction, Motion};

/// Rows that stay visible on either side of the cursor.
const MARGIN: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Scroller {
    pub at: usize,
    top: usize,
    height: usize,
}

impl Scroller {
    pub fn step(&mut self, motion: Motion, rows: usize) {
        let page = self.height.max(1).cast_signed();
        match motion {
            Motion::Up => self.at = self.at.saturating_sub(1),
            Motion::Down => self.at += 1,
            Motion::First => self.at = 0,
            Motion::Last => self.at = rows,
            Motion::PageUp => self.scroll(-page),
            Motion::PageDown => self.scroll(page),
            Motion::Scroll(by) => self.scroll(by),
            Motion::Left | Motion::Right => {}
        }
        self.at = self.at.min(rows.saturating_sub(1));
    }

    fn scroll(&mut self, by: isize) {
        self.top = self.top.saturating_add_signed(by);
        self.at = self.at.saturating_add_signed(by);
    }

    /// Moves to the next row that is wanted, going round at the ends.
    pub fn find(
        &mut self,
        rows: usize,
        direction: Direction,
        wanted: impl Fn(usize) -> bool,
    ) -> bool {
        let found = direction.round(self.at, rows).find(|row| wanted(*row));
        self.at = found.unwrap_or(self.at);
        found.is_some()
    }

    /// Moves to the row at a height on the screen, if there is one.
    pub fn click(&mut self, y: u16, rows: usize) {
        self.at = Some(self.top + usize::from(y)).filter(|row| *row < rows).unwrap_or(self.at);
    }

    /// The rows to draw. A cursor that jumped far comes to the middle.
    pub fn window(&mut self, rows: usize, height: u16) -> Range<usize> {
        self.height = height.into();
        self.at = self.at.min(rows.saturating_sub(1));
        if self.at + 1 < self.top || self.at > self.top + self.height {
            self.top = self.at.saturating_sub(self.height / 2);
        }
        let margin = MARGIN.min(self.height.saturating_sub(1) / 2);
        self.top = self.top.max((self.at + margin + 1).saturating_sub(self.height));
        self.top = self.top.min(self.at.saturating_sub(margin));
        self.top = self.top.min(rows.saturating_sub(self.height));
        self.top..rows.min(self.top + self.height)
    }

    /// The same for a cursor of several rows. If they do not all fit, the first ones show.
    pub fn window_on(&mut self, cursor: Range<usize>, rows: usize, height: u16) -> Range<usize> {
        self.at = cursor.start;
        self.window(rows, height);
        self.top = self.top.max(cursor.end.saturating_sub(self.height)).min(cursor.start);
        self.top..rows.min(self.top + self.height)
    }

    /// `3 of 12`.
    pub fn place(&self, rows: usize) -> String {
        if rows == 0 { String::new() } else { format!("{} of {rows}", (self.at + 1).min(rows)) }
    }
}
