//! `helmloupe test`: runs helm-unittest suites, with that plugin's flags.

use std::path::PathBuf;
use std::sync::mpsc::channel;

use anyhow::{Context, ensure};
use clap::{Args, ColorChoice, ValueEnum};

use super::console;
use super::coverage_flags::CoverageFlags;
use super::fetch_flags::FetchFlags;
use super::helm_flags::Switch;
use super::project_flags::{ConfigFlags, open};
use super::report_flags::has_colour;
use super::status::Status;
use helmloupe_analysis::consumer::Choice;
use helmloupe_helm::chart::Links;
use helmloupe_project::Request;
use helmloupe_session::Watch;
use helmloupe_text::write_atomically;
use helmloupe_unittest::coverage::Coverage;
use helmloupe_unittest::report::{self, XmlFormat};
use helmloupe_unittest::{Options, SnapshotMode};

#[derive(Args)]
pub struct Arguments {
    /// A chart, or a folder to search for charts that have suites
    #[arg(value_name = "CHART", default_value = ".")]
    charts: Vec<PathBuf>,
    /// A pattern for the files of suites, from the chart's folder; `**` stands for any folders
    #[arg(short, long, value_name = "PATTERN", default_value = "tests/*_test.yaml")]
    file: Vec<String>,
    /// Values files for every test; they override the suite's, and the test's override them
    #[arg(short, long, value_name = "PATTERN")]
    values: Vec<String>,
    /// Update the snapshots that differ, and remove those of tests that are gone
    #[arg(short, long, go_switch())]
    update_snapshot: bool,
    /// Also run the suites of the subcharts in charts/; --with-subchart=false leaves them out
    #[arg(short = 's', long, go_switch(), default_value = "true")]
    with_subchart: bool,
    /// The folder, inside the chart, of a chart whose templates render suites
    #[arg(long, value_name = "FOLDER")]
    chart_tests_path: Option<PathBuf>,
    /// Refuse a suite or a test that has an unknown key
    #[arg(long, go_switch())]
    strict: bool,
    /// Stop at the first test that fails
    #[arg(short = 'q', long, go_switch())]
    failfast: bool,
    /// Do not check the values against values.schema.json
    #[arg(long, go_switch())]
    skip_schema_validation: bool,
    /// Write each template's last output, unmasked, into .debug/
    #[arg(short, long = "debugPlugin", go_switch())]
    debug_plugin: bool,
    /// Let suites run the programs that their `postRenderer` names
    #[arg(long)]
    allow_post_renderer: bool,
    /// Exit 0 even if there is no suite
    #[arg(long)]
    allow_no_tests: bool,
    /// Follow links and values files even out of the enclosing repository
    #[arg(long)]
    allow_outside_links: bool,
    /// Run again whenever a chart, a suite or a values file changes
    #[arg(short, long, conflicts_with_all = ["output_file", "coverage_report", "debug_plugin", "update_snapshot"])]
    watch: bool,
    /// Choose the parser for a config: app.conf=go-ini, or ConfigMap/web:*.conf=nginx
    #[arg(long, value_name = "[KIND/NAME:]KEY=DIALECT")]
    consumer: Vec<Choice>,
    #[command(flatten)]
    config: ConfigFlags,
    /// The report's format
    #[arg(long, value_enum, default_value_t, help_heading = "Report")]
    format: Format,
    /// Also write the results to this XML file
    #[arg(short, long, value_name = "FILE", help_heading = "Report")]
    output_file: Option<PathBuf>,
    /// That file's format
    #[arg(
        short = 't',
        long,
        value_enum,
        value_name = "TYPE",
        ignore_case = true,
        default_value_t,
        help_heading = "Report"
    )]
    output_type: XmlFormat,
    /// Print secret values, which are otherwise masked
    #[arg(long, help_heading = "Report")]
    show_secrets: bool,
    /// Use colour: auto, always (or true) or never (or false)
    #[arg(long, value_name = "WHEN", value_parser = colour, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "auto", default_missing_value = "always", help_heading = "Report")]
    color: ColorChoice,
    #[command(flatten)]
    coverage: CoverageFlags,
    #[command(flatten)]
    fetch: FetchFlags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
}

fn colour(text: &str) -> Result<ColorChoice, String> {
    match text {
        "true" => Ok(ColorChoice::Always),
        "false" => Ok(ColorChoice::Never),
        _ => text.parse(),
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    if !arguments.watch {
        return Ok(arguments.once()?.0);
    }
    let (changes, changed) = channel();
    let watch = Watch::spawn(move |change| drop(changes.send(change)))?;
    watch.renew(Some(arguments.charts.clone()));
    loop {
        match arguments.once() {
            Ok((_, watched)) => watch.renew(Some(watched)),
            Err(error) => console::complain(&format!("error: {error:#}")),
        }
        console::complain("Waiting for changes; Ctrl-C ends it.\n");
        changed.recv()?.context("cannot watch for changes")?;
        changed.try_iter().for_each(drop);
    }
}

impl Arguments {
    /// Also gives the paths that the results depend on.
    fn once(&self) -> anyhow::Result<(Status, Vec<PathBuf>)> {
        let project = open(Request {
            consumers: self.consumer.clone(),
            configuration: self.config.configuration(),
            links: if self.allow_outside_links { Links::Anywhere } else { Links::InsideRepository },
            takes_only_charts: true,
            remote: self.fetch.chart(),
            fetch: self.fetch.options(&self.charts),
            ..Request::default()
        })?;
        let results = helmloupe_unittest::run(&project, &self.charts, &self.options());
        let coverage = self.coverage.is_asked_for().then(|| Coverage::of_tests(&results));
        console::print(match self.format {
            Format::Human => report::human(&results, has_colour(self.color)),
            Format::Json => report::json(&results, coverage.as_ref())?,
        })?;
        self.check_outputs(&results.watched)?;
        if let Some(path) = &self.output_file {
            let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            let text = self.output_type.write(&results);
            (folder.and_then(|()| write_atomically(path, text.as_bytes())))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let is_idle = results.passed() && results.suites().next().is_none() && !self.allow_no_tests;
        if is_idle {
            let patterns = self.file.join("`, `");
            console::complain(&format!(
                "error: no suite matches `{patterns}`; --allow-no-tests accepts that"
            ));
        }
        let mut status =
            if results.passed() && !is_idle { Status::Success } else { Status::Failure };
        if let Some(coverage) = &coverage {
            status = status.max(self.coverage.report(coverage, self.format == Format::Human)?);
        }
        Ok((status, results.watched))
    }

    /// A report may replace an earlier report, but no input and no other report of this run.
    fn check_outputs(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let real = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let mut reports = Vec::new();
        for path in self.output_file.iter().chain(self.coverage.files()) {
            let (own, name) = (real(path), path.display());
            // An earlier report inside the chart is among its files, so the name must tell.
            let kind = path.extension().and_then(|it| it.to_str());
            let is_input = match kind {
                Some("snap") => true,
                Some("yaml" | "yml" | "tpl") => inputs.iter().any(|it| real(it) == own),
                _ => false,
            };
            ensure!(!is_input, "the tests read {name}, so no report is written to it");
            ensure!(!reports.contains(&own), "{name} is named for two reports");
            reports.push(own);
        }
        Ok(())
    }

    fn options(&self) -> Options {
        let is_ci =
            std::env::var("CI").is_ok_and(|it| !matches!(&*it.to_lowercase(), "" | "0" | "false"));
        Options {
            patterns: self.file.clone(),
            values: self.values.clone(),
            suites_chart: self.chart_tests_path.clone(),
            with_subcharts: self.with_subchart,
            is_strict: self.strict,
            fails_fast: self.failfast,
            skips_schema_validation: self.skip_schema_validation,
            runs_post_renderers: self.allow_post_renderer,
            snapshots: match (self.update_snapshot, is_ci) {
                (true, _) => SnapshotMode::Update,
                (_, true) => SnapshotMode::Frozen,
                _ => SnapshotMode::Add,
            },
            debug_folder: self.debug_plugin.then(|| ".debug".into()),
            measures_coverage: self.coverage.is_asked_for(),
            shows_secrets: self.show_secrets,
        }
    }
}
