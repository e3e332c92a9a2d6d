//! Everything that an analysis depends on.

use std::fmt;
use std::sync::Arc;

use crate::consumer::Choice;
use crate::neighbours::Neighbours;
use helmloupe_helm::chart::{Chart, Helm, UserValues};
use helmloupe_helm::render::{Manifest, Options, RenderError, Rendered};
use helmloupe_kube::{Apply, Server};
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text};

#[derive(Clone)]
pub enum Subject {
    Chart {
        chart: Arc<Chart>,
        values: UserValues,
    },
    Manifests(Arc<SourceFile>),
    /// Manifests that a tool such as kustomize has put together from several files.
    Built {
        name: String,
        text: Text,
    },
}

/// Changes a chart's output before it is applied, as a deployment tool's patches do.
pub trait PostRenderer: fmt::Debug + Send + Sync {
    /// A manifest that it does not change comes back as it is.
    fn run(&self, manifests: &[Manifest]) -> Result<Vec<Manifest>, RenderError>;

    /// What it was configured with, and the folder of the files that this names.
    fn settings(&self) -> (&[Node], &str);
}

#[derive(Clone)]
pub struct Input {
    pub subject: Subject,
    pub options: Options,
    /// The cluster's DNS domain, where the user gave it.
    pub cluster_domain: Option<String>,
    /// The user's word on who reads what. Later ones win.
    pub consumers: Vec<Choice>,
    pub post_renderer: Option<Arc<dyn PostRenderer>>,
    pub neighbours: Neighbours,
    /// What a deployment tool took from Secrets and from files of secrets to make the values.
    pub kept_secret: Vec<Text>,
    /// How a deployment tool applies the objects. `None` leaves it to Helm or kubectl.
    pub apply: Option<Apply>,
    /// Whether it has a source of values that is not at hand.
    pub lacks_values: bool,
}

impl Input {
    pub fn new(subject: Subject, options: Options) -> Self {
        let (cluster_domain, consumers, post_renderer, neighbours) = Default::default();
        let (kept_secret, apply, lacks_values) = Default::default();
        Self {
            subject,
            options,
            cluster_domain,
            consumers,
            post_renderer,
            neighbours,
            kept_secret,
            apply,
            lacks_values,
        }
    }

    pub fn server(&self) -> Server {
        let is_helm_4 = self.chart().is_some() && self.options.helm != Helm::V3;
        let by_default = if is_helm_4 { Apply::ServerSide } else { Apply::ClientSide };
        let minor = self.options.kube_version.as_ref().map(|version| version.minor);
        Server { minor, apply: self.apply.unwrap_or(by_default) }
    }

    /// Applies the post-renderer to a render that Helm accepts.
    pub fn post_render(&self, rendered: &mut Rendered) {
        if let Some(post_renderer) = &self.post_renderer
            && rendered.refusals().is_empty()
        {
            match post_renderer.run(&rendered.manifests) {
                Ok(manifests) => rendered.manifests = manifests,
                Err(error) => rendered.errors.push(error),
            }
        }
    }

    pub fn chart(&self) -> Option<&Arc<Chart>> {
        match &self.subject {
            Subject::Chart { chart, .. } => Some(chart),
            Subject::Manifests(_) | Subject::Built { .. } => None,
        }
    }

    pub fn values(&self) -> Option<&UserValues> {
        match &self.subject {
            Subject::Chart { values, .. } => Some(values),
            Subject::Manifests(_) | Subject::Built { .. } => None,
        }
    }

    /// The same cluster and release, for another subject.
    pub fn with_subject(&self, subject: Subject) -> Self {
        Self { subject, ..self.clone() }
    }
}
