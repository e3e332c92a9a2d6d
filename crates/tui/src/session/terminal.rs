//! Taking over the terminal, and giving it back whatever happens.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;
use std::process::Command;

use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste};
use crossterm::style::Print;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

/// Clicks, drags and the wheel. crossterm would also ask for every move, and wake us for each.
const REPORT_MOUSE: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1006h";
const FRAME_BYTES: usize = 64 << 10;

pub struct Screen(Terminal<CrosstermBackend<BufWriter<Stdout>>>);

impl Screen {
    pub fn open() -> io::Result<Self> {
        let screen = Self(blank()?);
        enter()?;
        let (own, print) = (std::thread::current().id(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            // Another thread's panic is caught, and reported on the screen.
            if std::thread::current().id() == own {
                leave();
                print(panic);
            }
        }));
        Ok(screen)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.0.draw(draw).map(drop)
    }

    /// Asks the terminal to set the clipboard, which works through SSH too.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        write!(
            self.0.backend_mut(),
            "\x1b]52;c;{}\x07",
            data_encoding::BASE64.encode(text.as_bytes())
        )
    }

    /// Hands the terminal to the user's editor. The inner error is the editor's.
    pub fn edit(&mut self, path: &Path, line: usize) -> io::Result<Result<(), String>> {
        let chosen = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
        let editor = chosen.into_iter().find(|it| !it.trim().is_empty()).unwrap_or("vi".into());
        let mut command = Command::new("sh");
        // As git does, so that the variable may hold arguments.
        command.arg("-c").arg(format!("{editor} \"$@\"")).arg("sh");
        command.args(place_arguments(&editor, &std::path::absolute(path)?.to_string_lossy(), line));
        leave();
        let status = command.status();
        enter()?;
        self.0 = blank()?;
        Ok(match status {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("`{editor}` failed ({status}). Is $EDITOR right?")),
            Err(error) => Err(format!("Cannot run `{editor}`: {error}")),
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        leave();
    }
}

fn blank() -> io::Result<Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
    Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout())))
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    let clear = terminal::Clear(terminal::ClearType::All);
    execute!(io::stdout(), EnterAlternateScreen, clear, EnableBracketedPaste, Print(REPORT_MOUSE))
}

/// The terminal may be gone, and then there is nobody to tell.
fn leave() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(
            io::stdout(),
            DisableMouseCapture,
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

fn place_arguments(editor: &str, path: &str, line: usize) -> Vec<String> {
    let program = editor.split_whitespace().next().and_then(|it| it.rsplit('/').next());
    match program.unwrap_or_default() {
        "code" | "codium" | "cursor" => vec!["--goto".into(), format!("{path}:{line}")],
        "subl" | "zed" | "hx" => vec![format!("{path}:{line}")],
        _ => vec![format!("+{line}"), path.into()],
    }
}
