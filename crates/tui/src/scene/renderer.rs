//! From the state of the sandbox to a scene, reusing whatever an edit left alone.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Scene;
use helmloupe_analysis::Analysis;
use helmloupe_editing::Catalog;
use helmloupe_lint::finding::Finding;
use helmloupe_project::Problem;
use helmloupe_session::{Buffers, Workbench};
use helmloupe_text::cores;

#[derive(Clone, Default)]
pub struct Job {
    /// Only the outcome of the newest job counts.
    pub serial: u64,
    pub environment: usize,
    pub files: Buffers,
    /// Changes when the chart must be read again.
    pub disk_changes: u64,
    /// Changes when a new edit begins. A burst of typing is one edit.
    pub steps: u64,
}

pub struct Rendering {
    pub serial: u64,
    /// The finding says why the chart or the values cannot even be loaded.
    pub scene: Result<Arc<Scene>, Box<Finding>>,
}

pub struct Renderer {
    workbench: Arc<Workbench>,
    /// At which count of changes the disk was last read.
    disk_changes: u64,
    /// The last scene in which every template ran.
    complete: Option<(Job, Arc<Scene>)>,
    /// Kept so that the input thread is not the one to free it.
    replaced: Option<(Job, Arc<Scene>)>,
    before_edit: Option<Arc<Analysis>>,
}

impl Renderer {
    pub fn new(workbench: Arc<Workbench>) -> Self {
        Self { workbench, disk_changes: 0, complete: None, replaced: None, before_edit: None }
    }

    /// `None` if it was cancelled.
    pub fn run(&mut self, job: Job, cancel: &Arc<AtomicBool>) -> Option<Rendering> {
        let serial = job.serial;
        let scene = match self.analyse(&job, cancel) {
            Ok((analysis, known)) => Ok(self.scene(job, Arc::new(analysis), known, cancel)?),
            Err(problem) => Err(Box::new(problem.finding())),
        };
        Some(Rendering { serial, scene })
    }

    fn analyse(
        &mut self,
        job: &Job,
        cancel: &Arc<AtomicBool>,
    ) -> Result<(Analysis, Vec<Finding>), Problem> {
        if self.disk_changes != job.disk_changes {
            self.workbench.reload()?;
            self.disk_changes = job.disk_changes;
        }
        let is_other = |(last, _): &(Job, _)| last.environment != job.environment;
        if self.workbench.has_list() && self.complete.as_ref().is_some_and(is_other) {
            (self.complete, self.before_edit) = (None, None);
        }
        let earlier = self.complete.as_ref().map(|(_, scene)| &*scene.analysis);
        self.workbench.analyse((job.environment, &job.files), earlier, cancel)
    }

    fn scene(
        &mut self,
        job: Job,
        analysis: Arc<Analysis>,
        known: Vec<Finding>,
        cancel: &Arc<AtomicBool>,
    ) -> Option<Arc<Scene>> {
        let is_wanted = || (!cancel.load(Ordering::Relaxed)).then_some(());
        let last = self.complete.as_ref();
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
            || self.workbench.findings(job.environment, &analysis, known),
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
}
