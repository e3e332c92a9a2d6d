//! From text to cells: styles, masks, wrapping, borders and scrolling. Nothing here knows a pane.

mod canvas;
mod prose;
mod scroller;
mod spelling;
pub mod theme;

pub use canvas::{Canvas, Heading, Tab};
pub use prose::{BULLETS, clipped, on_one_line, tail, with_bullets, wrapped};
pub use scroller::Scroller;
pub use spelling::{Spelling, by_line};
