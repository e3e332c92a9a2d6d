//! Whatever is pressed, at whatever size.

use std::sync::Arc;

use crossterm::event::{MouseButton, MouseEventKind};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ratatui::layout::Position;

use super::bench::Bench;

const LOOKING: &str = "j j j k h l g G PgDn PgUp Tab Tab 1 2 3 4 v ] [ n N f w t o . z J K y Y ; , > < + - R Esc Esc ? c";
const CHANGING: &str = "Enter Enter Enter i a x F u U E / : Backspace Delete Home End Space \" * # - ← → ↑ ↓ Shift-↑ \
                        Shift-→ Shift-Tab Ctrl-A Ctrl-X Ctrl-V Ctrl-Z Ctrl-K Ctrl-W Ctrl-Space Ctrl-F Ctrl-M Ctrl-T";

#[derive(Clone, Debug)]
enum Input {
    Press(&'static str),
    Mouse(MouseEventKind, u16, u16),
    Resize(u16, u16),
    Paste,
    /// Renders wait, or catch up.
    Lag,
}

fn inputs(keys: &[&'static str]) -> impl Strategy<Value = Vec<Input>> + use<> {
    let keys = Vec::from_iter(keys.iter().flat_map(|keys| keys.split_whitespace()));
    let mouse = [
        MouseEventKind::Down(MouseButton::Left),
        MouseEventKind::Drag(MouseButton::Left),
        MouseEventKind::ScrollDown,
    ];
    // The last row is left out: a click there could save.
    let input = prop_oneof![
        24 => proptest::sample::select(keys).prop_map(Input::Press),
        3 => (proptest::sample::select(mouse.to_vec()), 0..90u16, 0..26u16).prop_map(|(kind, x, y)| Input::Mouse(kind, x, y)),
        2 => (0..100u16, 0..28u16).prop_map(|(width, height)| Input::Resize(width, height)),
        1 => Just(Input::Paste),
        1 => Just(Input::Lag),
    ];
    proptest::collection::vec(input, 60)
}

fn carry_out(bench: &mut Bench, input: &Input) {
    match *input {
        Input::Press(key) => _ = bench.press(key),
        // The footer and the help have buttons that save and that reveal secrets.
        Input::Mouse(_, _, y)
            if y + 1 >= bench.cells().area.height || bench.app.overlay.is_some() => {}
        Input::Mouse(kind, x, y) => _ = bench.mouse(kind, Position::new(x, y)),
        Input::Resize(width, height) => _ = bench.resize(width, height),
        Input::Paste => _ = bench.paste("日\u{301}\t\x1b: é\r\n  - x"),
        Input::Lag => bench.is_busy ^= true,
    }
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn looking_around_never_shows_a_secret(inputs in inputs(&[LOOKING])) {
        let mut bench = Bench::with_values_file();
        bench.resize(90, 26).press("j j i").type_text("*").press("Esc");
        for input in inputs.iter().filter(|input| !matches!(input, Input::Paste)) {
            carry_out(&mut bench, input);
            let seen = bench.screen() + bench.copied.as_deref().unwrap_or_default();
            prop_assert!(!["Rain7", "orchard", "KlJhaW4"].iter().any(|it| seen.contains(it)), "{seen}");
        }
    }

    #[test]
    fn whatever_is_edited_can_be_undone(inputs in inputs(&[&LOOKING[..LOOKING.len() - 4], CHANGING, CHANGING])) {
        let mut bench = Bench::with_values_file();
        bench.resize(90, 26);
        inputs.iter().for_each(|input| carry_out(&mut bench, input));
        for buffer in &mut bench.app.model.sandbox.buffers {
            while buffer.undo() {}
            prop_assert!(!buffer.is_edited());
        }
    }
}

#[test]
fn old_renders_are_freed() {
    let mut bench = Bench::with_values_file();
    bench.resize(20, 5).press("j j j a");
    let mut renders = Vec::new();
    for key in ["x", "\"", "Backspace", "Backspace"].repeat(8) {
        renders.push(Arc::downgrade(&bench.press(key).app.model.scene.analysis));
    }
    renders.dedup_by(|a, b| a.ptr_eq(b));
    assert!(renders.iter().filter(|render| render.strong_count() > 0).count() <= 3);
}
