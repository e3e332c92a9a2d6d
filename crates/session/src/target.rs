//! A release as a report shows it.

use helmloupe_analysis::Analysis;
use helmloupe_project::{ChartRef, Project, Release, count_stand_ins};
use helmloupe_report::{Declared, Mask, Place, Target};
use helmloupe_text::{Span, Text};

/// What the report is going to show.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    pub shows_secrets: bool,
    pub shows_output: bool,
}

impl View {
    pub fn mask(self, analysis: Option<&Analysis>) -> Mask<'_> {
        Mask::of(analysis, self.shows_secrets)
    }

    pub fn mask_for<'a>(self, release: &Release, analysis: Option<&'a Analysis>) -> Mask<'a> {
        match analysis {
            Some(_) => self.mask(analysis),
            None => Mask::of_kept(&release.kept_secret, self.shows_secrets),
        }
    }
}

/// With its analysis, if it got that far.
pub fn target_of(project: &Project, release: &Release, analysis: Option<&Analysis>) -> Target {
    let mask = Mask::of(None, false);
    let mut target = Target::new(&mask.name(&release.path()), release.label().as_deref());
    target.title = mask.name(&release.title());
    target.identity = mask.name(&project.identity(release));
    target.root = project.root().clone();
    if !release.is_plain()
        && !matches!(release.chart, ChartRef::Unknown if release.declared.name.is_empty())
    {
        let is_named =
            !matches!(release.chart, ChartRef::Unknown) || release.name != "release-name";
        target.release = is_named.then(|| mask.name(&release.name));
        target.namespace = is_named.then(|| mask.name(&release.namespace));
    }
    match &release.chart {
        ChartRef::Remote(chart) => {
            target.chart = mask.name(&chart.name).rsplit('/').next().map(Into::into);
            target.version = Some(mask.name(&chart.version)).filter(|it| !it.is_empty());
        }
        // The name in Chart.yaml may be what cannot be read.
        ChartRef::Local(path) | ChartRef::Git { path, .. } => {
            let folder = path.canonicalize().unwrap_or_else(|_| path.clone());
            target.chart = folder.file_name().map(|name| mask.name(&name.to_string_lossy()));
        }
        _ => {}
    }
    target.declared = release.declared.kind.tool_kind().map(|kind| {
        let place = release.declared.span.as_ref().map(Place::of);
        let (file, line) = place.as_ref().map(|it| (it.file.clone(), it.line)).unzip();
        Declared { kind, name: mask.name(&release.declared.name), file, line, place }
    });
    let places = release.declared.span.iter().chain(&release.declared.chart_span);
    target.own_files.extend(places.map(|span| Place::of(span).file));
    let Some(analysis) = analysis else { return target };
    target.stand_ins = count_stand_ins(analysis) + release.unavailable().count();
    target.of_input(&analysis.input)
}

/// An error on one line.
pub fn reason(message: &Text, span: Option<&Span>, mask: &Mask<'_>) -> String {
    const LONGEST: usize = 240;
    let words = mask.message(message, span).split_whitespace().collect::<Vec<_>>().join(" ");
    let cut = words.floor_char_boundary(LONGEST);
    let place = span.map(|span| format!(" ({})", mask.name(&span.to_string())));
    let more = if cut < words.len() { "…" } else { "" };
    format!("{}{more}{}", &words[..cut], place.unwrap_or_default())
}
