//! A thread for which only the newest job counts.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread;

use super::message::Message;
use crate::app::Event;
use helmloupe_text::cores::STACK_SIZE;

type Cancel = Arc<AtomicBool>;

pub struct Lane<J> {
    jobs: Sender<(J, Cancel)>,
    newest: Cancel,
}

impl<J: Send + 'static> Lane<J> {
    pub fn spawn(
        messages: Sender<Message>,
        mut work: impl FnMut(J, &Cancel) -> Option<Event> + Send + 'static,
    ) -> io::Result<Self> {
        let (jobs, waiting) = channel::<(J, Cancel)>();
        thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
            while let Ok(oldest) = waiting.recv() {
                let (job, cancel) = waiting.try_iter().last().unwrap_or(oldest);
                // A bug in the analysis must not cost the user their edits.
                let event =
                    catch_unwind(AssertUnwindSafe(|| work(job, &cancel))).unwrap_or_else(|_| {
                        Some(Event::Failed(
                            "helmloupe failed on this input, which is a bug. --check tells more."
                                .into(),
                        ))
                    });
                if let Some(event) = event.filter(|_| !cancel.load(Ordering::Relaxed)) {
                    let _ = messages.send(Message::App(event));
                }
            }
        })?;
        Ok(Self { jobs, newest: Cancel::default() })
    }

    /// Cancels the newest job, whether it is waiting or under way.
    pub fn cancel(&mut self) {
        std::mem::take(&mut self.newest).store(true, Ordering::Relaxed);
    }

    pub fn submit(&mut self, job: J) {
        self.cancel();
        let _ = self.jobs.send((job, Arc::clone(&self.newest)));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering;
    use std::sync::mpsc::channel;

    use super::{Event, Lane, Message};

    #[test]
    fn a_new_job_cancels_the_one_under_way_and_those_that_wait() {
        let ((messages, received), (started, has_started)) = (channel(), channel());
        let (go, may_go) = channel::<()>();
        let work = move |job: u8, cancel: &super::Cancel| {
            started.send(job).unwrap();
            if job == 1 {
                may_go.recv().unwrap();
                assert!(cancel.load(Ordering::Relaxed));
            }
            Some(Event::Failed(job.to_string()))
        };
        let mut lane = Lane::spawn(messages, work).unwrap();
        lane.submit(1);
        assert_eq!(has_started.recv(), Ok(1));
        lane.submit(2);
        lane.submit(3);
        go.send(()).unwrap();

        assert!(matches!(received.recv(), Ok(Message::App(Event::Failed(job))) if job == "3"));
        assert_eq!(Vec::from_iter(has_started.try_iter()), [3]);
    }
}
