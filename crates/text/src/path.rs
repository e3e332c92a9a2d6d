//! Where a value sits in `.Values`, spelt as `--set` spells it.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Segment {
    Key(Box<str>),
    Index(usize),
}

/// A path from the top chart's values. The default is the root.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ValuePath(Option<Arc<Link>>);

#[derive(PartialEq, Eq)]
struct Link {
    /// Of the whole path, which spares sets of paths a walk to the root.
    hash: u64,
    segment: Segment,
    parent: ValuePath,
}

impl Hash for Link {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl ValuePath {
    pub fn child(&self, segment: Segment) -> Self {
        let hash = FxBuildHasher.hash_one((self, &segment));
        Self(Some(Arc::new(Link { hash, segment, parent: self.clone() })))
    }

    pub fn key(&self, key: &str) -> Self {
        self.child(Segment::Key(key.into()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.child(Segment::Index(index))
    }

    pub fn is_root(&self) -> bool {
        self.0.is_none()
    }

    pub fn parent(&self) -> Option<&Self> {
        self.0.as_deref().map(|link| &link.parent)
    }

    pub fn last(&self) -> Option<&Segment> {
        self.0.as_deref().map(|link| &link.segment)
    }

    /// This path, then its parent, and so on. The root is left out.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |path| path.parent()).filter(|path| !path.is_root())
    }

    /// The map keys on the way, innermost first.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.ancestors().filter_map(|path| match path.last()? {
            Segment::Key(key) => Some(&**key),
            Segment::Index(_) => None,
        })
    }

    /// The segments, outermost first.
    pub fn segments(&self) -> Vec<&Segment> {
        let mut segments: Vec<_> = self.ancestors().filter_map(Self::last).collect();
        segments.reverse();
        segments
    }

    /// Whether this is `outer` or lies inside it.
    pub fn starts_with(&self, outer: &Self) -> bool {
        outer.is_root() || self.ancestors().any(|path| path == outer)
    }
}

impl FromIterator<Segment> for ValuePath {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        segments.into_iter().fold(Self::default(), |path, segment| path.child(segment))
    }
}

impl fmt::Display for ValuePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, segment) in self.segments().into_iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(f, "[{index}]")?,
                Segment::Key(key) => {
                    f.write_str(if at == 0 { "" } else { "." })?;
                    let mut written = 0;
                    for (special, _) in key.match_indices(['.', ',', '=', '[', '\\']) {
                        write!(f, "{}\\", &key[written..special])?;
                        written = special;
                    }
                    f.write_str(&key[written..])?;
                }
            }
        }
        Ok(())
    }
}

impl fmt::Debug for ValuePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
