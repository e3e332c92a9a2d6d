//! Why an assertion fails.

use crate::render::Document;
use helmloupe_project::Problem;
use helmloupe_text::data::Node;
use helmloupe_text::{Span, Text, text};

/// One reason why an assertion fails. Nothing in it is masked yet.
#[derive(Clone, Default)]
pub struct Miss {
    pub message: Text,
    /// The place in the chart, if no `node` tells it.
    pub span: Option<Span>,
    pub template: Option<String>,
    pub document: Option<Document>,
    /// The part of the document that is at fault.
    pub node: Option<Node>,
    /// What the assertion wanted to find there, and what it saw.
    pub change: Option<[Node; 2]>,
    /// Words of the test that tell as much as the node itself, such as a pattern.
    pub wanted: Option<String>,
}

impl Miss {
    pub fn new(message: impl Into<Text>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn at(self, document: &Document, node: &Node) -> Self {
        Self { document: Some(document.clone()), node: Some(node.clone()), ..self }
    }
}

impl From<Problem> for Miss {
    fn from(problem: Problem) -> Self {
        let help = problem.help.map(|help| format!("; {help}")).unwrap_or_default();
        Self { span: problem.span, ..Self::new(text![problem.message, help]) }
    }
}
