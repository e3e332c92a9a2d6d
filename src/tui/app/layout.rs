//! Where each pane goes. On a small screen the focused one gets more room.

use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Position, Rect};

use crate::tui::action::Slot;

/// Below this size, only the focused pane is shown.
const SMALLEST: (u16, u16) = (60, 16);
/// From this size on, the panes stay where they are.
const ROOMY: (u16, u16) = (116, 32);

/// An area is empty if its pane is not shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Areas {
    slots: [Rect; 4],
    pub details: Rect,
}

impl Areas {
    pub fn new(body: Rect, focus: Slot, is_zoomed: bool) -> Self {
        if is_zoomed || body.width < SMALLEST.0 || body.height < SMALLEST.1 {
            return Self::zoomed(body, focus);
        }
        let left = match focus {
            _ if body.width >= ROOMY.0 => (body.width * 2 / 5).min(80),
            Slot::Values => body.width * 9 / 20,
            Slot::Resources | Slot::Findings => body.width * 2 / 5,
            Slot::Output => body.width * 3 / 10,
        };
        let (bottom, resources) = match focus {
            _ if body.height >= ROOMY.1 => ((body.height * 3 / 8).min(18), 40),
            Slot::Findings => (body.height / 2, 36),
            Slot::Resources => (body.height * 5 / 12, 70),
            Slot::Values | Slot::Output => (body.height * 5 / 12, 30),
        };
        let [top, bottom] = Layout::vertical([Fill(1), Length(bottom)]).areas(body);
        let [inputs, output] = Layout::horizontal([Length(left), Fill(1)]).areas(top);
        let left = if body.width >= ROOMY.0 { left } else { body.width * 2 / 5 };
        let [findings, details] = Layout::horizontal([Length(left), Fill(1)]).areas(bottom);
        let [values, resources] = Layout::vertical([Fill(1), Percentage(resources)]).areas(inputs);
        Self { slots: [values, resources, findings, output], details }
    }

    /// A finding says little without its details, so those stay.
    fn zoomed(body: Rect, focus: Slot) -> Self {
        let mut areas = Self::default();
        let details = if focus == Slot::Findings { 72 } else { 0 };
        [areas.slots[focus as usize], areas.details] =
            Layout::vertical([Fill(1), Percentage(details)]).areas(body);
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
