//! Everything that an analysis depends on.

use std::sync::Arc;

use crate::consumer::Choice;
use helmloupe_helm::chart::{Chart, UserValues};
use helmloupe_helm::render::Options;
use helmloupe_text::SourceFile;

#[derive(Clone)]
pub enum Subject {
    Chart { chart: Arc<Chart>, values: UserValues },
    Manifests(Arc<SourceFile>),
}

#[derive(Clone)]
pub struct Input {
    pub subject: Subject,
    pub options: Options,
    /// The cluster's DNS domain, where the user gave it.
    pub cluster_domain: Option<String>,
    /// The user's word on who reads what. Later ones win.
    pub consumers: Vec<Choice>,
}

impl Input {
    pub fn new(subject: Subject, options: Options) -> Self {
        Self { subject, options, cluster_domain: None, consumers: Vec::new() }
    }

    pub fn chart(&self) -> Option<&Arc<Chart>> {
        match &self.subject {
            Subject::Chart { chart, .. } => Some(chart),
            Subject::Manifests(_) => None,
        }
    }

    pub fn values(&self) -> Option<&UserValues> {
        match &self.subject {
            Subject::Chart { values, .. } => Some(values),
            Subject::Manifests(_) => None,
        }
    }

    /// The same cluster and release, for another subject.
    pub fn with_subject(&self, subject: Subject) -> Self {
        Self { subject, ..self.clone() }
    }
}
