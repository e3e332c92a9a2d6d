//! Findings as diagnostics.

use std::collections::{BTreeMap, HashMap};

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message,
    PublishDiagnosticsParams, Uri,
};

use crate::documents::Document;
use crate::locations::Locator;
use crate::state::Shared;
use helmloupe_lint::finding::{Finding, Relation, Severity};
use helmloupe_project::Problem;
use helmloupe_report::Mask;
use helmloupe_session::live::{Checked, Scene};
use helmloupe_text::Span;

const MOST_RELEASES_NAMED: usize = 3;

/// What the editor shows now.
#[derive(Default)]
pub struct Published(HashMap<Uri, Vec<Diagnostic>>);

/// Its own place, and where another file sets the value: the user may be looking at either.
pub fn places_of(finding: &Finding) -> impl Iterator<Item = &Span> {
    let settings = finding.related.iter().filter(|it| it.relation == Relation::Setting);
    let is_elsewhere =
        |it: &&Span| finding.span.iter().all(|own| own.file.name() != it.file.name());
    finding.span.iter().chain(settings.map(|it| &it.span).filter(is_elsewhere))
}

/// The diagnostics by place, rule and words, each with the releases that have it.
struct Gathered<'a> {
    locator: Locator<'a>,
    all: BTreeMap<(Span, &'static str, String), (Diagnostic, Vec<String>)>,
}

impl Published {
    /// An open file always gets its list, so that the editor knows which version was checked.
    pub fn replace(
        &mut self,
        shared: &Shared,
        documents: &[Document],
        scene: &Scene,
        failure: Option<&Problem>,
    ) {
        let mut gathered = Gathered { locator: shared.locator(documents), all: BTreeMap::new() };
        for checked in scene.checked() {
            let mut own = scene
                .files
                .iter()
                .filter(|it| it.releases.iter().any(|it| std::sync::Arc::ptr_eq(it, checked)));
            let start = own.next().map(|open| Span::new(&open.file, open.file.line_range(1)));
            let nowhere = checked.release.declared.span.clone().or(start);
            checked
                .findings
                .iter()
                .for_each(|it| gathered.add(it, Some(checked), nowhere.as_ref()));
        }
        let failure = failure.map(Problem::finding);
        for finding in scene.files.iter().flat_map(|it| &it.fault).chain(&failure) {
            gathered.add(finding, None, None);
        }
        let old = std::mem::replace(&mut self.0, gathered.by_file());
        let others = self.0.keys().chain(old.keys().filter(|uri| !self.0.contains_key(uri)));
        let others = others.filter(|uri| {
            old.get(uri) != self.0.get(uri) && documents.iter().all(|it| it.uri != **uri)
        });
        for (uri, version) in others
            .map(|uri| (uri, None))
            .chain(documents.iter().map(|it| (&it.uri, Some(it.version))))
        {
            let (uri, diagnostics) = (uri.clone(), self.0.get(uri).cloned().unwrap_or_default());
            shared.client.notify(
                "textDocument/publishDiagnostics",
                PublishDiagnosticsParams { uri, version, diagnostics },
            );
        }
    }
}

impl Gathered<'_> {
    fn add(&mut self, finding: &Finding, checked: Option<&Checked>, nowhere: Option<&Span>) {
        let is_open = |span: &Span| {
            self.locator.documents.iter().any(|it| it.file.name() == span.file.name())
        };
        let mut places =
            Vec::from_iter(places_of(finding).filter(|it| it.file.disk_path().is_some()));
        // A large chart has hundreds of notes that have nothing to do with the user.
        if finding.severity == Severity::Note {
            places.retain(|span| is_open(span));
        } else if places.is_empty() {
            places.extend(nowhere);
        }
        let mask = checked.map_or_else(|| Mask::of(None, false), Checked::mask);
        let chart = checked.and_then(|it| it.analysis.as_ref()?.input.chart()).map(|it| &**it);
        let words = |text| mask.message(text, finding.span.as_ref());
        for place in places {
            let lines = [&finding.message].into_iter().chain(&finding.label).chain(&finding.help);
            let message = Vec::from_iter(lines.map(words)).join("\n");
            let diagnostic = || {
                let main = finding.span.iter().map(|span| (span, "the fault is here".to_owned()));
                let others = finding
                    .related
                    .iter()
                    .map(|it| (&it.span, mask.message(&it.message, Some(&it.span))));
                let related = main.chain(others).filter(|(span, _)| *span != place).filter_map(
                    |(span, message)| {
                        Some(DiagnosticRelatedInformation {
                            location: self.locator.locate(span, chart)?,
                            message,
                        })
                    },
                );
                Diagnostic {
                    range: self.locator.units.range(place),
                    severity: Some(match finding.severity {
                        Severity::Error => DiagnosticSeverity::Error,
                        Severity::Warning => DiagnosticSeverity::Warning,
                        Severity::Note => DiagnosticSeverity::Hint,
                    }),
                    code: Some(Code::String(finding.rule().into())),
                    source: Some("helmloupe".into()),
                    related_information: Some(related.collect()),
                    ..Diagnostic::default()
                }
            };
            let (_, releases) = self
                .all
                .entry((place.clone(), finding.rule(), message))
                .or_insert_with(|| (diagnostic(), Vec::new()));
            let name = checked.map(|it| mask.name(&it.release.description()));
            releases.extend(name.filter(|name| !releases.contains(name)));
        }
    }

    fn by_file(self) -> HashMap<Uri, Vec<Diagnostic>> {
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        for ((place, _, mut message), (diagnostic, mut releases)) in self.all {
            let more = releases.len().saturating_sub(MOST_RELEASES_NAMED);
            releases.truncate(MOST_RELEASES_NAMED);
            releases.extend((more > 0).then(|| format!("and {more} more")));
            message.extend((!releases.is_empty()).then(|| format!("\nin {}", releases.join(", "))));
            if let Some(uri) = self.locator.own(&place.file) {
                by_file
                    .entry(uri)
                    .or_default()
                    .push(Diagnostic { message: Message::String(message), ..diagnostic });
            }
        }
        by_file
    }
}
