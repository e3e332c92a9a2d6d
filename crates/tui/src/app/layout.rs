//! Where each pane goes. The focused one gets more room, and the editor most of the screen.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};

use crate::action::Slot;

/// Below this size, only the focused pane is shown.
const SMALLEST: (u16, u16) = (60, 16);
/// From this size on, there is room for every pane beside the editor.
const ROOMY: (u16, u16) = (116, 32);
/// The height of a pane that makes room for another: its border and two rows.
const LEAST: u16 = 4;
const NARROWEST: u16 = 20;

/// An area is empty if its pane is not shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Areas {
    slots: [Rect; 4],
    pub details: Rect,
}

/// How far the user has moved the borders.
#[derive(Clone, Copy, Debug, Default)]
pub struct Split {
    columns: i16,
    rows: i16,
}

#[derive(Clone, Copy, Debug)]
pub enum Divider {
    Beside,
    Below,
}

/// What the layout depends on.
pub struct Wishes<'a> {
    pub focus: Slot,
    pub is_zoomed: bool,
    pub is_editing: bool,
    /// How many rows the third pane has to show at a width.
    pub list: &'a mut dyn FnMut(u16) -> u16,
}

impl Split {
    pub fn shift(&mut self, columns: i16, rows: i16) {
        (self.columns, self.rows) =
            (self.columns.saturating_add(columns), self.rows.saturating_add(rows));
    }

    pub fn drag(&mut self, divider: Divider, from: Position, to: Position) {
        match divider {
            Divider::Beside => self.shift(to.x.wrapping_sub(from.x).cast_signed(), 0),
            Divider::Below => self.shift(0, to.y.wrapping_sub(from.y).cast_signed()),
        }
    }

    fn width(&mut self, usual: u16, body: Rect) -> u16 {
        moved(usual, &mut self.columns, NARROWEST, body.width - NARROWEST)
    }
}

/// A size moved by `offset`, which loses whatever goes past a limit.
fn moved(usual: u16, offset: &mut i16, least: u16, most: u16) -> u16 {
    let usual = usual.clamp(least, most);
    let size = usual.saturating_add_signed(*offset).clamp(least, most);
    *offset = size.wrapping_sub(usual).cast_signed();
    size
}

impl Areas {
    pub fn new(body: Rect, wishes: Wishes<'_>, split: &mut Split) -> Self {
        let Wishes { focus, is_zoomed, is_editing, list } = wishes;
        let is_roomy = body.width >= ROOMY.0 && body.height >= ROOMY.1;
        match focus {
            _ if is_zoomed || body.width < SMALLEST.0 || body.height < SMALLEST.1 => {
                Self::zoomed(body, focus, list(body.width))
            }
            Slot::Values if body.width < ROOMY.0 => Self::editor_on_top(body, split),
            Slot::Values if is_editing || !is_roomy => Self::editor_beside(body, split, list),
            _ => Self::all(body, focus, split, list),
        }
    }

    fn editor_on_top(body: Rect, split: &mut Split) -> Self {
        let height = moved(body.height * 3 / 5, &mut split.rows, LEAST, body.height - LEAST);
        let [values, below] = Layout::vertical([Length(height), Fill(1)]).areas(body);
        let width = split.width(body.width / 2, body);
        let [output, details] = Layout::horizontal([Length(width), Fill(1)]).areas(below);
        Self { slots: [values, Rect::default(), Rect::default(), output], details }
    }

    fn editor_beside(body: Rect, split: &mut Split, list: &mut dyn FnMut(u16) -> u16) -> Self {
        let width = split.width(body.width.min(200) * 11 / 20, body);
        let [values, right] = Layout::horizontal([Length(width), Fill(1)]).areas(body);
        let findings = list(right.width).saturating_add(2).min(body.height / 5).max(LEAST);
        let [output, findings, details] =
            Layout::vertical([Fill(1), Length(findings), Fill(1)]).areas(right);
        Self { slots: [values, Rect::default(), findings, output], details }
    }

    fn all(body: Rect, focus: Slot, split: &mut Split, list: &mut dyn FnMut(u16) -> u16) -> Self {
        let (height, is_tall) = (body.height, body.height >= ROOMY.1);
        let left = match focus {
            Slot::Values => body.width.min(200) * 11 / 20,
            _ if body.width >= ROOMY.0 => body.width.min(200) * 2 / 5,
            Slot::Output => body.width * 2 / 5,
            Slot::Resources | Slot::Findings => body.width * 9 / 20,
        };
        let values = match focus {
            Slot::Values => height * 2 / 3,
            _ if is_tall => height * 2 / 5,
            Slot::Output => height / 3,
            Slot::Resources | Slot::Findings => LEAST,
        };
        let left = split.width(left, body);
        let values = moved(values, &mut split.rows, LEAST, height - 2 * LEAST);
        let lists = height - values;
        let (least, most) = match focus {
            Slot::Findings if is_tall => (LEAST, lists * 3 / 4),
            Slot::Findings => (lists / 2, lists - LEAST),
            Slot::Resources if !is_tall => (LEAST, LEAST),
            _ => (LEAST, (lists / 2).max(LEAST + 1)),
        };
        let findings = list(left).saturating_add(2).min(most).max(least);
        let details = match focus {
            Slot::Values => height / 2,
            _ if is_tall => (height * 3 / 8).min(18),
            Slot::Findings => height * 6 / 11,
            Slot::Resources | Slot::Output => height * 4 / 11,
        };
        let [left, right] = Layout::horizontal([Length(left), Fill(1)]).areas(body);
        let [values, resources, findings] =
            Layout::vertical([Length(values), Fill(1), Length(findings)]).areas(left);
        let [output, details] = Layout::vertical([Fill(1), Length(details)]).areas(right);
        Self { slots: [values, resources, findings, output], details }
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

    /// The border under the mouse, if it is one that can be moved.
    pub fn divider_at(&self, at: Position) -> Option<Divider> {
        let (values, details) = (self.of(Slot::Values), self.details);
        let top = self.of(Slot::Output).y;
        if details.x > 0 && (details.x - 1..=details.x).contains(&at.x) && at.y >= top {
            return Some(Divider::Beside);
        }
        let is_above_another = values.bottom() < details.bottom();
        (is_above_another && values.contains(at) && at.y + 1 == values.bottom())
            .then_some(Divider::Below)
    }
}
