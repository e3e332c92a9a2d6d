//! From the command's inputs to its results.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use crate::batch::Kubernetes;
use crate::bench::Bench;
use crate::coverage::Tally;
use crate::discover::{Found, Search, read_all};
use crate::glob;
use crate::options::Options;
use crate::render::ValuesFiles;
use crate::results::{ChartResult, Results, SuiteResult};
use crate::schema_files::with_schema_files;
use helmloupe_analysis::{Input, Subject};
use helmloupe_helm::chart::{Chart, Fence, Helm, UserValues};
use helmloupe_project::{Aim, Problem, ProblemKind, Project, Release};
use helmloupe_text::{Disk, Files};

struct Run<'a> {
    project: &'a Project,
    options: &'a Options,
    kubernetes: Kubernetes,
    results: Results,
}

/// An input is a chart, or a folder to search for charts that have suites.
pub fn run(project: &Project, inputs: &[PathBuf], options: &Options) -> Results {
    let start = Instant::now();
    let mut run =
        Run { project, options, kubernetes: Kubernetes::default(), results: Results::default() };
    for input in inputs {
        run.results.watched.push(input.clone());
        match project.is_searched(input).then(|| run.charts_in(input)) {
            None => run.chart(input),
            Some(Ok(charts)) => charts.iter().for_each(|chart| run.chart(chart)),
            Some(Err(problem)) => {
                run.results.charts.push(ChartResult::broken(input, options.note(&problem)))
            }
        }
    }
    Results { duration: start.elapsed(), ..run.results }
}

impl Run<'_> {
    fn charts_in(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        let releases = self.project.list(&[folder.into()])?.releases;
        let charts = releases.iter().filter(|it| !it.is_plain()).filter_map(Release::local_path);
        let mut charts: Vec<PathBuf> = charts.map(Into::into).collect();
        charts.sort();
        charts.dedup();
        let search = Search { options: self.options, switches: Vec::new() };
        charts.retain(|path| match self.project.chart_alone(path) {
            Ok(chart) => !search.find(path, &chart).is_empty(),
            Err(_) => self.options.patterns.iter().any(|it| !glob::files(path, it).is_empty()),
        });
        Ok(charts)
    }

    fn chart(&mut self, path: &Path) {
        if self.options.fails_fast && !self.results.passed() {
            return;
        }
        let mut result = ChartResult::at(path);
        if let Err(problem) = self.test(path, &mut result) {
            result.errors.push(self.options.note(&problem));
        }
        self.results.charts.push(result);
    }

    fn test(&mut self, path: &Path, result: &mut ChartResult) -> Result<(), Problem> {
        let Self { project, options, .. } = *self;
        let (chart, base) = self.load(path, result)?;
        result.name = helmloupe_report::inert(chart.name());
        let values = self.values_files(path)?;
        let files = ValuesFiles::new(self.fences(path));
        let (chart, warnings) = match options.skips_schema_validation {
            true => (chart, Vec::new()),
            false => with_schema_files(&chart, &files)?,
        };
        result.warnings.extend(warnings.iter().map(|it| options.note(it)));
        let given = values.iter().map(|path| files.get(path));
        let switches = [Ok(chart.defaults(Helm::V3).clone())].into_iter().chain(given);
        let search = Search { options, switches: switches.collect::<Result<_, _>>()? };
        let (off, found): (Vec<_>, Vec<_>) =
            search.find(path, &chart).into_iter().partition(|it| it.is_off);
        let mut suites = Vec::new();
        for (Found { path, .. }, read) in
            found.iter().zip(read_all(&found, project, &files, (options, &values)))
        {
            match read {
                Ok(own) => suites.extend(own),
                Err(problem) => {
                    result.suites.push(SuiteResult::broken(path, options.note(&problem)))
                }
            }
        }
        result.coverage =
            options.measures_coverage.then(|| Tally::new(&chart, options.with_subcharts));
        if result.suites.is_empty() || !options.fails_fast {
            let bench = Bench::new((chart, base), project.policy(), options, &files, &suites);
            bench.run(&suites, &mut self.kubernetes, result);
        }
        result.suites.extend(
            off.iter().map(|it| SuiteResult::new("(its subchart is switched off)", &it.path)),
        );
        self.results.watched.extend(found.into_iter().map(|it| it.path).chain(files.paths()));
        Ok(())
    }

    /// The configuration's values and post-renderers are left out, as helm-unittest knows none.
    fn load(
        &mut self,
        path: &Path,
        result: &mut ChartResult,
    ) -> Result<(Arc<Chart>, Input), Problem> {
        let mut release = self.project.releases_of(path)?.swap_remove(0);
        (release.values, release.chart_values, release.problems, release.post_renderer) =
            Default::default();
        let loaded = self.project.load(&release, Aim::Install);
        self.results.watched.extend(loaded.reads.found());
        let input = match loaded.into_input() {
            // helm-unittest runs without the dependencies that are not in `charts/`.
            Err(problem) if problem.kind == ProblemKind::NotChecked && Disk.is_folder(path) => {
                let chart = self.project.chart_alone(path)?;
                let message = helmloupe_text::text![
                    "the tests run without the missing dependencies: ",
                    &problem.message
                ];
                result.warnings.push(self.options.note(&Problem { message, ..problem }));
                Input::new(
                    Subject::Chart { chart, values: UserValues::default() },
                    Default::default(),
                )
            }
            other => other?,
        };
        let chart = input.chart().ok_or_else(|| Problem::unusable("this is not a chart"))?;
        Ok((Arc::clone(chart), input))
    }

    /// They are named from the working folder, or else from the chart's.
    fn values_files(&self, chart: &Path) -> Result<Vec<PathBuf>, Problem> {
        let mut files = Vec::new();
        for pattern in &self.options.values {
            let found = [Path::new(""), chart]
                .into_iter()
                .map(|base| glob::files(base, pattern))
                .find(|it| !it.is_empty());
            files.extend(found.ok_or_else(|| {
                Problem::unusable(format!("--values: there is no file {pattern}"))
            })?);
        }
        Ok(files)
    }

    /// Around the chart's repository, and around that of any suites that the user has named elsewhere.
    fn fences(&self, chart: &Path) -> Vec<Fence> {
        let elsewhere = self
            .options
            .patterns
            .iter()
            .filter(|it| Path::new(it).is_absolute() || it.contains(".."));
        let folders = elsewhere.filter_map(|pattern| {
            let is_fixed = |it: &&Path| !it.to_string_lossy().contains(['*', '?', '[']);
            Path::new(pattern).ancestors().skip(1).find(is_fixed).map(|it| chart.join(it))
        });
        let real =
            [chart.to_owned()].into_iter().chain(folders).filter_map(|it| Disk.real(&it).ok());
        real.map(|folder| Fence::around(&folder, self.project.request().links)).collect()
    }
}
