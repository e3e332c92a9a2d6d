//! The way from the top of a resource to one of its parts, through the configs inside it.

use helmloupe_formats::Shape;
use helmloupe_text::{Text, TextBuilder};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(Text),
    /// An item of a list, by its key or else its position.
    Item(Text),
    /// Into the config that a string holds.
    Config(Shape),
    /// Of a text that is compared line by line, counted from 1.
    Line(usize),
}

impl Step {
    pub fn key(&self) -> Option<&Text> {
        match self {
            Self::Key(key) => Some(key),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trail(pub(super) Vec<Step>);

impl Trail {
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The keys on the way, outermost first.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|step| step.key()?.as_str())
    }

    /// The innermost key.
    pub fn field(&self) -> &str {
        self.keys().next_back().unwrap_or_default()
    }

    /// Whether it leads to or into `spec.template`, or some other path of keys.
    pub fn is_within(&self, path: &str) -> bool {
        let mut keys = self.keys();
        path.split('.').all(|wanted| keys.next() == Some(wanted))
    }

    /// The key of the ConfigMap's or Secret's entry that it leads to or into.
    pub fn entry(&self) -> Option<&Text> {
        self.0.get(1)?.key().filter(|_| self.is_within("data"))
    }

    /// Of the innermost config.
    pub(super) fn shape(&self) -> Option<Shape> {
        self.0.iter().rev().find_map(|step| match step {
            Step::Config(shape) => Some(*shape),
            _ => None,
        })
    }

    /// Without the keys that lead to a pod's metadata or to the inside of its spec.
    pub fn inside_pod(&self) -> Self {
        let is_frame = |step: &&Step| {
            step.key().is_some_and(|key| *key == "spec" || *key == "template" || *key == "metadata")
        };
        Self(self.0.iter().skip_while(is_frame).cloned().collect())
    }

    /// `spec.ports[http].port`, `grafana.ini [server] root_url`, `nginx.conf http > gzip`.
    pub fn text(&self) -> Text {
        let is_in_file = matches!(self.0.get(2), Some(Step::Config(_) | Step::Line(_)));
        let steps = &self.0[usize::from(is_in_file && self.entry().is_some())..];
        let (mut text, mut shape, mut joint) = (TextBuilder::new(), Shape::Tree, "");
        for (at, step) in steps.iter().enumerate() {
            let is_section =
                shape == Shape::Settings && matches!(steps.get(at + 1), Some(Step::Key(_)));
            text.push_text(&match step {
                Step::Key(key) if is_section => helmloupe_text::text![joint, "[", key, "]"],
                Step::Key(key) => helmloupe_text::text![joint, key],
                Step::Item(label) => helmloupe_text::text!["[", label, "]"],
                Step::Line(line) => format!(" line {line}").into(),
                Step::Config(inner) => {
                    (shape, joint) = (*inner, " ");
                    continue;
                }
            });
            joint = match shape {
                Shape::Settings => " ",
                Shape::Statements => " > ",
                Shape::Tree | Shape::Inline => ".",
            };
        }
        text.finish()
    }
}
