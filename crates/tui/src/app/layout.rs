//! Where each pane goes. On a small screen the focused one gets more room.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};

use crate::action::Slot;

/// Below this size, only the focused pane is shown.
const SMALLEST: (u16, u16) = (60, 16);
/// From this size on, only the border between the two lists moves.
const ROOMY: (u16, u16) = (116, 32);
/// The height of a pane that makes room for another: its border and two rows.
const LEAST: u16 = 4;

/// An area is empty if its pane is not shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Areas {
    slots: [Rect; 4],
    pub details: Rect,
}

impl Areas {
    /// `list` is how many rows the third pane has to show. Resources gets those that it leaves.
    pub fn new(body: Rect, focus: Slot, is_zoomed: bool, list: u16) -> Self {
        if is_zoomed || body.width < SMALLEST.0 || body.height < SMALLEST.1 {
            return Self::zoomed(body, focus, list);
        }
        let (height, is_roomy) = (body.height, body.height >= ROOMY.1);
        let values = match focus {
            _ if is_roomy => height * 2 / 5,
            Slot::Values => height / 2,
            Slot::Output => height / 3,
            Slot::Resources | Slot::Findings => LEAST,
        };
        let lists = height - values;
        let (least, most) = match focus {
            Slot::Findings if is_roomy => (LEAST, lists * 3 / 4),
            Slot::Findings => (lists / 2, lists - LEAST),
            Slot::Resources if !is_roomy => (LEAST, LEAST),
            _ => (LEAST, (lists / 2).max(LEAST + 1)),
        };
        let findings = list.saturating_add(2).min(most).max(least);
        let details = match focus {
            _ if is_roomy => (height * 3 / 8).min(18),
            Slot::Findings => height * 6 / 11,
            Slot::Values => height * 5 / 11,
            Slot::Resources | Slot::Output => height * 4 / 11,
        };
        let [left, right] =
            Layout::horizontal([Length(Self::left(body, focus)), Fill(1)]).areas(body);
        let [values, resources, findings] =
            Layout::vertical([Length(values), Fill(1), Length(findings)]).areas(left);
        let [output, details] = Layout::vertical([Fill(1), Length(details)]).areas(right);
        Self { slots: [values, resources, findings, output], details }
    }

    /// The width of the first three panes.
    pub fn left(body: Rect, focus: Slot) -> u16 {
        match focus {
            _ if body.width >= ROOMY.0 => body.width.min(200) * 2 / 5,
            Slot::Output => body.width * 2 / 5,
            Slot::Values | Slot::Resources | Slot::Findings => body.width * 9 / 20,
        }
    }

    /// A finding says little without its details, so those stay.
    fn zoomed(body: Rect, focus: Slot, list: u16) -> Self {
        let mut areas = Self::default();
        let list = list.saturating_add(2).max(LEAST).min(body.height / 2);
        let details = if focus == Slot::Findings { body.height - list } else { 0 };
        [areas.slots[focus as usize], areas.details] =
            Layout::vertical([Fill(1), Length(details)]).areas(body);
        areas
    }

    pub fn width(&self) -> u16 {
        self.slots.iter().map(|area| area.right()).max().unwrap_or(0)
    }

    pub fn of(&self, slot: Slot) -> Rect {
        self.slots[slot as usize]
    }

    pub fn slot_at(&self, at: Position) -> Option<Slot> {
        Slot::ALL.into_iter().find(|slot| self.of(*slot).contains(at))
    }
}
