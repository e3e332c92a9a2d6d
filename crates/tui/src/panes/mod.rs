//! The panes. Each owns its drawing, its keys and its entries in the help.

pub mod details;
pub mod editor;
pub mod findings;
pub mod output;
pub mod places;
pub mod releases;
pub mod resources;
pub mod tree;

use ratatui::layout::{Position, Rect};

use super::action::{Direction, Motion};
use super::keys::Keymap;
use super::model::{Model, Target};
use super::paint::{Canvas, Heading};

pub trait Pane {
    fn keys(&self) -> &'static Keymap;

    /// Draws the inside of the pane, and tells what belongs on its border.
    fn draw(
        &mut self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        model: &Model,
        has_focus: bool,
    ) -> Heading;

    fn step(&mut self, motion: Motion, model: &mut Model);

    /// `at` counts from the corner of the inside.
    fn click(&mut self, at: Position, model: &mut Model);

    /// Goes to a match of the model's query, or filters by it, and tells whether there is one.
    fn search(&mut self, direction: Direction, model: &mut Model) -> bool;

    /// Remembers where the cursor is, for a search to start from.
    fn set_bookmark(&mut self, model: &Model);

    fn go_to_bookmark(&mut self, model: &mut Model);

    /// Takes away the filter, and tells whether there was one.
    fn clear_filter(&mut self) -> bool {
        false
    }

    fn target(&mut self, model: &Model) -> Target;

    /// The row under the cursor, or everything, masked as on the screen.
    fn copy(&mut self, model: &Model, all: bool) -> Option<String>;
}
