use super::dormant::{Dormancy, Dormant};
use super::nearest_key::{Nearest, RealKeys, Slip, folded};
use super::unread::{self, Unread};
use crate::analysis::{Analysis, Naming};
use crate::data::Node;
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use crate::text::{Span, ValuePath};

rule! {
    /// A value that the user set has no effect.
    ///
    /// Helm accepts any key, so a misspelt or misplaced one is ignored and the default stays. The
    /// finding suggests the nearest real key, and is confirmed by changing the value and rendering
    /// again. It is a note if the value repeats the chart's default, or if it belongs to a feature
    /// that is switched off. `global`, the holders of YAML anchors and the conditions of
    /// dependencies are left alone. One field of a pod is no switch for another, so `tolerations`
    /// under `if .Values.nodeSelector` is a warning.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/claim.yaml
    /// apiVersion: v1
    /// kind: PersistentVolumeClaim
    /// metadata:
    ///   name: files
    /// spec:
    ///   storageClassName: {{ .Values.storageClass }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// storageClass: standard
    /// ```
    ///
    /// ```yaml prod.yaml
    /// storageclass: fast-ssd
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// storageClass: fast-ssd
    /// ```
    pub struct UnusedValue = "fallback/unused-value";
}

impl Rule for UnusedValue {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        // After a failure, the rest of a template has read nothing.
        let rendered = analysis.rendered.as_ref().filter(|rendered| rendered.errors.is_empty());
        let (Some(rendered), Some(chart)) = (rendered, analysis.input.chart()) else { return };
        let all = unread::all(analysis);
        if all.is_empty() {
            return;
        }
        let namings = Naming::all_in(chart);
        let (real_keys, dormancy) =
            (RealKeys::of(rendered, &namings), Dormancy::of(analysis, rendered, &namings));
        let mut suspects = Vec::new();
        for unread in &all {
            let nearest = real_keys.nearest(chart, &unread.key.path, unread.path());
            match dormancy.excuse(unread, nearest.as_ref()) {
                Some(dormant) => report_dormant(analysis, report, unread, dormant),
                None if unread.asks_for_nothing_new(
                    analysis,
                    nearest.as_ref().filter(|it| it.slip != Slip::Parent).map(|it| &it.path),
                ) =>
                {
                    report_unused(analysis, report, Severity::Note, unread, nearest);
                }
                None => suspects.push((unread, nearest)),
            }
        }
        let idle = unread::without_effect(
            analysis,
            &suspects.iter().map(|(unread, _)| *unread).collect::<Vec<_>>(),
        );
        for ((unread, nearest), _) in suspects.into_iter().zip(idle).filter(|(_, is_idle)| *is_idle)
        {
            report_unused(analysis, report, Severity::Warning, unread, nearest);
        }
    }
}

fn report_dormant(analysis: &Analysis, report: &mut Report<'_>, unread: &Unread, dormant: Dormant) {
    let key = &unread.key.path;
    let message = match &dormant.switch {
        Some((switch, state)) => format!("`{key}` has no effect while `{switch}` is {state}"),
        None => format!("`{key}` has no effect: the part of the chart that reads it did not run"),
    };
    let is_slip = dormant.has_wrong_guard(key) && !unread.asks_for_nothing_new(analysis, None);
    let finding = report
        .add(
            if is_slip { Severity::Warning } else { Severity::Note },
            unread.key.span.clone(),
            message,
        )
        .path(unread.path())
        .related(dormant.read_at, "it would be read here");
    if is_slip {
        finding.help(format!("let the condition around it ask for `{key}`"));
    }
}

fn report_unused(
    analysis: &Analysis,
    report: &mut Report<'_>,
    severity: Severity,
    unread: &Unread,
    nearest: Option<Nearest>,
) {
    let key = &unread.key.path;
    let message = format!("`{key}` has no effect: no template reads it");
    let finding = report
        .add(severity, unread.key.span.clone(), message)
        .path(unread.path())
        .related(unread.span(), "set here");
    let Some(Nearest { path, given, slip, readers }) = nearest else {
        let namesakes = namesakes(analysis, unread.path());
        let finding = namesakes
            .into_iter()
            .fold(finding, |it, span| it.related(span, "this is set without it"));
        finding.help("remove it, or look in the chart's values.yaml for the key that it reads");
        return;
    };
    let help = match slip {
        Slip::Alias => format!("the subchart goes by its alias here: `{path}`"),
        Slip::Parent => format!("the nearest key that a template reads is `{path}`"),
        _ if given == *key => format!("did you mean `{path}`?"),
        _ => format!("did you mean `{path}` for `{given}`?"),
    };
    let finding = readers
        .into_iter()
        .fold(finding, |it, span| it.related(span, format!("this reads `{path}`")));
    finding.compared(path.to_string(), given.to_string()).help(help);
}

/// The first settings and variables of the output that are named as the value is.
fn namesakes(analysis: &Analysis, path: &ValuePath) -> Vec<Span> {
    let name = folded(path.keys().next().unwrap_or_default());
    // A name such as `path` or `port` is everywhere, so its setting must hold the chart's default.
    let is_telling = name.len() > 4 && name != "enabled";
    let default = super::chart_default(analysis, path).filter(|it| !it.text().is_empty());
    let holds_default = |node: &Node| default.as_ref().is_some_and(|it| it.text() == node.text());
    let mut found = Vec::new();
    for (_, config) in analysis.configs().filter(|_| is_telling || default.is_some()) {
        for root in &config.reading.documents {
            root.walk(&mut |key, node| {
                let setting =
                    if key.is_some_and(|key| key.text() == "name") { Some(node) } else { key };
                let is_alike = |setting: &&Node| {
                    (is_telling || holds_default(node))
                        && setting.text().len() >= name.len()
                        && folded(&setting.text().to_str()).ends_with(&name)
                };
                if let Some(setting) = setting.filter(|_| found.len() < 2).filter(is_alike) {
                    found.extend(config.text.written_at(setting.range()));
                }
            });
        }
    }
    found
}
