//! The threads that wait for keys and for signals.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::Duration;

use crossterm::event::{self, Event};

use super::message::Message;

/// So many events that came at once get one frame, and no more than one render.
const LARGEST_BATCH: usize = 256;

/// Sends a batch of events, and reads no more until it is told to go on: one of them may hand the
/// terminal to an editor, whose keys must not be taken.
pub fn read_terminal(messages: Sender<Message>) -> io::Result<Sender<()>> {
    let (go_on, may_go_on) = channel();
    thread::Builder::new().spawn(move || {
        while messages.send(Message::Input(batch())).is_ok() && may_go_on.recv().is_ok() {}
    })?;
    Ok(go_on)
}

fn batch() -> io::Result<Vec<Event>> {
    let mut events = vec![event::read()?];
    while events.len() < LARGEST_BATCH && event::poll(Duration::ZERO)? {
        events.push(event::read()?);
    }
    Ok(events)
}

/// While `is_away` is set, a signal from the keyboard is meant for the editor.
#[cfg(unix)]
pub fn catch_signals(messages: Sender<Message>, is_away: Arc<AtomicBool>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            if !(matches!(signal, SIGINT | SIGQUIT) && is_away.load(Ordering::Relaxed)) {
                let _ = messages.send(Message::Signal(signal));
            }
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn catch_signals(_: Sender<Message>, _: Arc<AtomicBool>) -> io::Result<()> {
    Ok(())
}
