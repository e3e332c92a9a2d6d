//! A kustomization as a chart's post-renderer.

use std::sync::Arc;

use super::object::{Object, Rendered};
use super::plan::{self, Step};
use super::{manifests, rewrite};
use crate::problem::{Problem, ProblemKind};
use helmloupe_analysis::PostRenderer;
use helmloupe_formats::yaml;
use helmloupe_helm::render::{ErrorKind, Manifest, RenderError};
use helmloupe_text::data::Node;

#[derive(Debug)]
pub struct Kustomize {
    pub kustomizations: Vec<Node>,
    /// Empty if those name no files.
    pub folder: String,
    /// Builds, one after the other, each with the number that the chart has in it.
    pub builds: Vec<(Arc<[Step]>, usize)>,
    pub keeps_namespaces: bool,
    pub skips_hooks: bool,
    /// What is wrong without the chart's output too, and so is reported elsewhere.
    pub known: Vec<Problem>,
}

impl PostRenderer for Kustomize {
    fn settings(&self) -> (&[Node], &str) {
        (&self.kustomizations, &self.folder)
    }

    fn run(&self, manifests: &[Manifest]) -> Result<Vec<Manifest>, RenderError> {
        let takes_part = |it: &Manifest| !(self.skips_hooks && it.hook.is_some());
        let parse = |it: &Manifest| match it.reading.documents.is_empty() {
            true => yaml::read_kubernetes_first(&it.text).documents,
            false => it.reading.documents.clone(),
        };
        let inside = |it: &Manifest| {
            let all = manifests::unlisted(if takes_part(it) { parse(it) } else { Vec::new() });
            all.into_iter().filter(|it| !it.entries().is_empty()).collect::<Vec<_>>()
        };
        let before: Vec<_> = manifests.iter().map(inside).collect();
        let mut after = before.clone();
        for (steps, chart) in &self.builds {
            after = self.build(steps, *chart, &after).map_err(|problem| {
                let is_refused = problem.kind == ProblemKind::Refused;
                let kind = if is_refused { ErrorKind::PostRender } else { ErrorKind::Limit };
                RenderError::new(kind, problem.message, problem.span)
            })?;
        }
        let mut all = Vec::new();
        for ((manifest, before), after) in manifests.iter().zip(&before).zip(&after) {
            if before.len() == after.len() && before.iter().zip(after).all(|(old, new)| old.is(new))
            {
                all.push(manifest.clone());
            } else {
                let old = parse(manifest);
                let edited =
                    after.iter().map(|it| rewrite::edited(&manifest.text, old.first(), it));
                all.extend(edited.map(|(text, reading)| manifest.rewritten(text, reading)));
            }
        }
        Ok(all)
    }
}

impl Kustomize {
    /// Takes and gives the objects of each manifest.
    fn build(
        &self,
        steps: &[Step],
        chart: usize,
        input: &[Vec<Node>],
    ) -> Result<Vec<Vec<Node>>, Problem> {
        let mut objects = Vec::new();
        for (manifest, nodes) in input.iter().enumerate() {
            for node in nodes {
                let mut object = Object::new(node.clone());
                object.rendered =
                    Some(Rendered { manifest, keeps_namespace: self.keeps_namespaces });
                objects.push(object);
            }
        }
        let outcome = plan::run(steps, Some((chart, &objects)));
        let is_new = |it: &Problem| !self.known.iter().any(|known| plan::is_same(known, it));
        outcome.problems.into_iter().find(is_new).map_or(Ok(()), Err)?;
        let mut output = vec![Vec::new(); input.len()];
        for object in outcome.objects {
            if let Some(rendered) = object.rendered {
                object.doubt.clone().map_or(Ok(()), Err)?;
                output[rendered.manifest].push(object.node().clone());
            }
        }
        Ok(output)
    }
}
