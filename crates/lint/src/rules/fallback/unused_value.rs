use super::dormant::{Dormancy, Dormant};
use super::namesakes::Settings;
use super::nearest_key::{Difference, Nearest, RealKeys};
use super::unread::{self, Unread};
use crate::edits::{Aim, Fault, Proposal, ValuesEdit, edit};
use crate::finding::{Edit, Finding, Fix, MeantKey, Relation, Report, Sameness, Severity};
use crate::rules::Rule;
use helmloupe_analysis::{Analysis, Naming};
use helmloupe_text::Segment;
use helmloupe_text::Span;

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

impl UnusedValue {
    /// A rename to the nearest key that a template reads. It may change what the user meant, so it
    /// is only ever offered by name.
    pub fn guess(finding: &Finding) -> Option<Fix> {
        let (key, MeantKey { given, read, .. }) =
            finding.span.as_ref().zip(finding.meant_key.as_ref())?;
        let (given, read) = (given.segments(), read.segments());
        let differences =
            Vec::from_iter(given.iter().zip(&read).filter(|(given, read)| given != read));
        let [(Segment::Key(typed), Segment::Key(name))] = differences[..] else { return None };
        let is_this_key =
            given.len() == read.len() && key.source().trim_matches(['"', '\'']) == &**typed;
        is_this_key.then(|| Fix {
            title: format!("rename it to `{name}`").into(),
            edits: vec![renamed(key, name)],
        })
    }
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
        let (settings, mut suspects) = (Settings::of(analysis), Vec::new());
        for unread in &all {
            let nearest = real_keys.nearest(chart, &unread.key.path, unread.path());
            match dormancy.excuse(unread, nearest.as_ref()) {
                Some(dormant) => report_dormant(analysis, report, unread, dormant),
                None if unread.asks_for_nothing_new(
                    analysis,
                    nearest
                        .as_ref()
                        .filter(|it| it.difference != Difference::Parent)
                        .map(|it| &it.path),
                ) =>
                {
                    report_unused(&settings, report, Severity::Note, unread, nearest);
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
            report_unused(&settings, report, Severity::Warning, unread, nearest);
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let key = fault.finding.span.as_ref()?;
        let MeantKey { given, read, sameness } = fault.finding.meant_key.as_ref()?;
        let sameness = sameness.as_ref()?;
        let aim = Aim::Values(vec![read.clone()]);
        // The proof then shows that the documented default is what the template falls back on.
        if fault.default_of(given).is_some() && fault.default_of(read).is_none() {
            let operand = fault.related(Relation::Reader)?;
            let start = operand.range().start + operand.source().find(&format!("Values.{read}"))?;
            let range = start..start + format!("Values.{read}").len();
            let edits = vec![edit(operand, range, &format!("Values.{given}"))];
            let title = format!("read `{given}`, as values.yaml says");
            return Some(vec![Proposal::new(title, edits, aim)]);
        }
        // Nothing tells whether `replicas` is meant as `redis.replicas`.
        let parent = given.parent().filter(|_| *sameness == Sameness::Path)?;
        let below_parent = read.ancestors().take_while(|it| *it != parent).count();
        let mut to = Vec::from_iter(read.keys().take(below_parent).map(str::to_owned));
        to.reverse();
        let (title, respelt) = match &to[..] {
            _ if !read.starts_with(parent) => return None,
            [name] => (format!("rename it to `{name}`"), renamed(key, name)),
            _ => ("nest its parts".into(), nested(key, &to)?),
        };
        let rename = ValuesEdit::Rename { key: key.clone(), to };
        Some(vec![Proposal::new(title, vec![respelt], aim).making(rename)])
    }
}

fn report_dormant(analysis: &Analysis, report: &mut Report<'_>, unread: &Unread, dormant: Dormant) {
    let key = &unread.key.path;
    let message = match &dormant.switch {
        Some((switch, state)) => format!("`{key}` has no effect while `{switch}` is {state}"),
        None => format!("`{key}` has no effect: the part of the chart that reads it did not run"),
    };
    let is_mistake = dormant.has_wrong_guard(key) && !unread.asks_for_nothing_new(analysis, None);
    let finding = report
        .add(
            if is_mistake { Severity::Warning } else { Severity::Note },
            unread.key.span.clone(),
            message,
        )
        .path(unread.path())
        .related(dormant.read_at, "it would be read here");
    if is_mistake {
        finding.help(format!("let the condition around it ask for `{key}`"));
    }
}

fn report_unused(
    settings: &Settings<'_>,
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
        .set_at(unread.span());
    let Some(Nearest { path, given, difference, sameness, readers }) = nearest else {
        let namesakes = settings.named_like(unread.path());
        let finding = namesakes
            .into_iter()
            .fold(finding, |it, span| it.related(span, "this is set without it"));
        finding.help("remove it, or look in the chart's values.yaml for the key that it reads");
        return;
    };
    let help = match difference {
        Difference::Alias => format!("the subchart goes by its alias here: `{path}`"),
        Difference::Parent => format!("the nearest key that a template reads is `{path}`"),
        _ if given == *key => format!("did you mean `{path}`?"),
        _ => format!("did you mean `{path}` for `{given}`?"),
    };
    let finding = readers.into_iter().fold(finding, |it, span| {
        it.related_as(Relation::Reader, span, format!("this reads `{path}`"))
    });
    finding.finding.meant_key =
        Some(MeantKey { given: given.clone(), read: path.clone(), sameness });
    finding.compared(path.to_string(), given.to_string()).help(help);
}

/// The key keeps its quotes, which JSON needs.
fn renamed(key: &Span, name: &str) -> Edit {
    let (range, quotes) = (key.range(), usize::from(key.source().starts_with(['"', '\''])));
    edit(key, range.start + quotes..range.end - quotes, name)
}

/// `a.b: 1`, which only `--set` takes for a path, as one key on each line.
fn nested(key: &Span, parts: &[String]) -> Option<Edit> {
    let line = key.file.line_range(key.start().line);
    let before = Span::new(&key.file, line.start..key.range().start);
    let indentation = Some(before.source()).filter(|it| it.trim().is_empty())?;
    let line_end = if key.file.bytes().get(line.end) == Some(&b'\r') || key.file.encoding().crlf {
        "\r\n"
    } else {
        "\n"
    };
    let (first, rest) = parts.split_first()?;
    let mut spelt = first.clone();
    for (depth, part) in rest.iter().enumerate() {
        spelt += &format!(":{line_end}{indentation}{}{part}", "  ".repeat(depth + 1));
    }
    Some(edit(key, key.range(), &spelt))
}
