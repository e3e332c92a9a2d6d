//! Work that other cores may do while templates run, which only one thread can.

/// Takes work that must be done by the time [`beside`] returns.
pub(super) struct Aside<'a, 'scope>(Option<&'a rayon::Scope<'scope>>);

impl<'scope> Aside<'_, 'scope> {
    pub fn run(&self, work: impl FnOnce() + Send + 'scope) {
        match self.0 {
            Some(scope) => scope.spawn(|_| work()),
            None => work(),
        }
    }
}

/// Without `in_parallel` all stays on this thread, and so never queues behind other work.
pub(super) fn beside<'scope, T>(in_parallel: bool, main: impl FnOnce(Aside<'_, 'scope>) -> T) -> T {
    match in_parallel {
        true => rayon::in_place_scope(|scope| main(Aside(Some(scope)))),
        false => main(Aside(None)),
    }
}
