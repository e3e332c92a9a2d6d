//! From the state of the sandbox to a scene, reusing whatever an edit left alone.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Catalog, Scene};
use crate::project::Project;
use crate::sandbox::Files;
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_helm::chart::LoadError;
use helmloupe_lint::finding::Finding;
use helmloupe_lint::rules::TemplateFailed;
use helmloupe_text::SourceFile;
use helmloupe_text::cores;

#[derive(Clone, Default)]
pub struct Job {
    /// Only the outcome of the newest job counts.
    pub serial: u64,
    pub environment: usize,
    pub files: Files,
    /// Changes when the chart must be read again.
    pub disk_changes: u64,
    /// Changes when a new edit begins. A burst of typing is one edit.
    pub steps: u64,
}

pub struct Outcome {
    pub serial: u64,
    /// The finding says why the chart or the values cannot even be loaded.
    pub scene: Result<Arc<Scene>, Box<Finding>>,
}

pub struct Renderer {
    project: Arc<dyn Project>,
    /// The chart as it is on disk, and at which count of changes.
    loaded: Option<(u64, Subject)>,
    input: Option<(Job, Input)>,
    /// The last scene in which every template ran.
    complete: Option<(Job, Arc<Scene>)>,
    /// Kept so that the input thread is not the one to free it.
    replaced: Option<(Job, Arc<Scene>)>,
    before_edit: Option<Arc<Analysis>>,
}

impl Renderer {
    pub fn new(project: Arc<dyn Project>, loaded: Option<Subject>) -> Self {
        let loaded = loaded.map(|subject| (0, subject));
        Self { project, loaded, input: None, complete: None, replaced: None, before_edit: None }
    }

    /// `None` if it was cancelled.
    pub fn run(&mut self, job: Job, cancel: &Arc<AtomicBool>) -> Option<Outcome> {
        let serial = job.serial;
        let scene = match self.input(&job) {
            Ok(input) => Ok(self.scene(job, input, cancel)?),
            Err(error) => Err(Box::new(TemplateFailed::finding(&error.into()))),
        };
        Some(Outcome { serial, scene })
    }

    fn scene(
        &mut self,
        job: Job,
        mut input: Input,
        cancel: &Arc<AtomicBool>,
    ) -> Option<Arc<Scene>> {
        let is_wanted = || (!cancel.load(Ordering::Relaxed)).then_some(());
        input.options.cancel = Arc::clone(cancel);
        let last = self.complete.as_ref();
        let analysis = Arc::new(match last {
            Some((_, scene)) => scene.analysis.again(input),
            None => Analysis::of(input),
        });
        is_wanted()?;
        // Saving makes the disk change too, and must not wipe the marks of the edit.
        let begins_edit = |(last, scene): &&(Job, Arc<Scene>)| {
            (last.steps, last.environment) != (job.steps, job.environment)
                || (last.disk_changes != job.disk_changes
                    && !analysis.has_same_output(&scene.analysis))
        };
        let before_edit = last.filter(begins_edit).map(|(_, scene)| &scene.analysis);
        let before_edit = before_edit.or(self.before_edit.as_ref()).cloned();
        let chart = analysis.input.chart();
        let catalog = last.map(|(_, scene)| &scene.catalog).filter(|catalog| catalog.is_of(chart));
        let catalog = catalog.map_or_else(|| Arc::new(Catalog::of(chart)), Arc::clone);
        let (findings, scene) = cores::join(
            || self.project.policy().check(&analysis),
            || Scene::new(Arc::clone(&analysis), before_edit.as_deref(), catalog),
        );
        is_wanted()?;
        let scene = Arc::new(scene.with_findings(findings));
        cores::drop_aside(mem::replace(&mut self.before_edit, before_edit));
        if scene.is_complete() {
            let last = self.complete.replace((job, Arc::clone(&scene)));
            cores::drop_aside(mem::replace(&mut self.replaced, last));
        }
        Some(scene)
    }

    fn input(&mut self, job: &Job) -> Result<Input, LoadError> {
        let is_alike = |(last, _): &&(Job, Input)| {
            (last.disk_changes, last.environment) == (job.disk_changes, job.environment)
                && last.files.has_same_names(&job.files)
        };
        let input = match self.input.as_ref().filter(is_alike) {
            Some((last, input)) => {
                let is_new = |file: &&Arc<_>| last.files.all().all(|old| !Arc::ptr_eq(old, file));
                let Files { values, chart } = &job.files;
                edited(input.clone(), values.iter().filter(is_new), chart.iter().filter(is_new))?
            }
            None => {
                let subject = self.load(job.disk_changes)?;
                let input = self.project.input(&subject, job.environment, &job.files.values)?;
                edited(input, [].iter(), job.files.chart.iter())?
            }
        };
        self.input = Some((job.clone(), input.clone()));
        Ok(input)
    }

    fn load(&mut self, disk_changes: u64) -> Result<Subject, LoadError> {
        let subject = match self.loaded.take() {
            Some((count, subject)) if count == disk_changes => subject,
            _ => self.project.load()?,
        };
        self.loaded = Some((disk_changes, subject.clone()));
        Ok(subject)
    }
}

fn edited<'a>(
    mut input: Input,
    values_files: impl Iterator<Item = &'a Arc<SourceFile>>,
    chart_files: impl Iterator<Item = &'a Arc<SourceFile>>,
) -> Result<Input, LoadError> {
    match &mut input.subject {
        Subject::Chart { chart, values } => {
            for file in values_files {
                *values = values.with_file(Arc::clone(file))?;
            }
            for file in chart_files {
                *chart = chart.with_file(Arc::clone(file))?;
            }
        }
        Subject::Manifests(manifests) => {
            for file in chart_files {
                *manifests = Arc::clone(file);
            }
        }
    }
    Ok(input)
}
