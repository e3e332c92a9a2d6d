//! The fields of a config to which something applies.

use helmloupe_text::Segment;

/// Paths with dots, in which `*` is any key or index. Each stands for all that is under it.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// None means the whole config.
    pub within: Vec<&'static str>,
    pub except: Vec<&'static str>,
}

impl Scope {
    pub fn holds(&self, path: &[Segment]) -> bool {
        let leads_here = |pattern: &&str| {
            let mut steps = path.iter();
            pattern.split('.').all(|wanted| match steps.next() {
                Some(Segment::Key(key)) if **key == *wanted => true,
                step => wanted == "*" && step.is_some(),
            })
        };
        (self.within.is_empty() || self.within.iter().any(leads_here))
            && !self.except.iter().any(leads_here)
    }
}
