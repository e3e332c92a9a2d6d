//! Checks one chart under each of its sets of values, or one file of manifests.

use std::path::Path;

use rayon::prelude::*;

use super::discover::ci_values;
use super::plan::Job;
use crate::analysis::{Analysis, Subject};
use crate::chart::{LoadError, LoadErrorKind};
use crate::check;
use crate::cli::report_flags::ReportFlags;
use crate::cli::setup::Setup;
use crate::render::{ErrorKind, RenderError};
use crate::report::{Mask, Status, Target};
use crate::rules::TemplateFailed;
use crate::text::{Span, Text, typed_name};

/// What all the jobs of a run share.
pub struct Runner<'a> {
    pub setup: &'a Setup<'a>,
    pub report: &'a ReportFlags,
    /// Whether the process ends after one job, so that freeing its trees would be wasted time.
    pub is_only_job: bool,
}

impl Runner<'_> {
    pub fn run(&self, job: &Job) -> Vec<Target> {
        let name = if job.path == Path::new(".") { ".".into() } else { typed_name(&job.path) };
        let loaded = match self.setup.load(&job.path) {
            Ok(loaded) => loaded,
            Err(error) => return vec![self.not_loaded(Target::new(&name, None), error)],
        };
        let files = if job.was_found { ci_values(&job.path) } else { Vec::new() };
        let sets: Vec<_> = std::iter::once(None).chain(files.iter().map(Some)).collect();
        let check = |file: Option<&std::path::PathBuf>| {
            let label = file.map(|file| typed_name(file.strip_prefix(&job.path).unwrap_or(file)));
            let target = Target::new(&name, label.as_deref());
            self.check(job, &loaded, file.map(|it| it.as_path()).as_slice(), target)
        };
        sets.into_par_iter().map(check).collect()
    }

    fn check(&self, job: &Job, loaded: &Subject, files: &[&Path], target: Target) -> Target {
        let analysis = match self.setup.input(loaded, files) {
            Ok(input) => Analysis::of(input),
            Err(error) => return self.not_loaded(target, error),
        };
        let target = target.of_input(&analysis.input);
        let mask = self.report.mask(Some(&analysis));
        let errors = analysis.rendered.as_ref().map_or(&[][..], |rendered| &rendered.errors);
        if let Some(error) = errors.iter().find(|error| error.kind == ErrorKind::Limit) {
            return target.with_status(Status::Failed, reason(&error.message, &error.span, &mask));
        }
        if let Some(error) = asks_for_more(errors).filter(|_| job.was_found) {
            let reason = reason(&error.message, &error.span, &mask);
            return target.with_status(Status::NotChecked, reason);
        }
        let findings = check::check(&analysis);
        let target = target.with_configs(&analysis, &mask).with_findings(&findings, &mask);
        drop(mask);
        if self.is_only_job && !job.was_found {
            std::mem::forget(analysis);
        }
        target
    }

    /// What Helm would refuse too is a finding. Anything else kept helmloupe from its job.
    fn not_loaded(&self, target: Target, error: LoadError) -> Target {
        let mask = self.report.mask(None);
        match error.kind {
            LoadErrorKind::Invalid => {
                target.with_findings(&[TemplateFailed::finding(&error.into())], &mask)
            }
            _ => target.with_status(Status::Failed, reason(&error.message, &error.span, &mask)),
        }
    }
}

/// Why a chart cannot be rendered by itself or without values, unless it is broken anyway.
fn asks_for_more(errors: &[RenderError]) -> Option<&RenderError> {
    let is_broken = errors.iter().any(|error| error.kind == ErrorKind::Parse);
    let asks = |error: &&RenderError| matches!(error.kind, ErrorKind::Library | ErrorKind::Refused);
    errors.iter().find(asks).filter(|_| !is_broken)
}

/// An error on one line.
fn reason(message: &Text, span: &Option<Span>, mask: &Mask<'_>) -> String {
    const LONGEST: usize = 240;
    let words = mask.text(message).split_whitespace().collect::<Vec<_>>().join(" ");
    let cut = words.floor_char_boundary(LONGEST);
    let place = span.as_ref().map(|span| format!(" ({})", mask.name(&span.to_string())));
    let more = if cut < words.len() { "…" } else { "" };
    format!("{}{more}{}", &words[..cut], place.unwrap_or_default())
}
