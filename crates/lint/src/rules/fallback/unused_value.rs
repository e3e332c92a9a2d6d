use super::dormant::{Dormancy, Dormant, State};
use super::modes::{Mode, Modes};
use super::namesakes::Settings;
use super::nearest_key::{Difference, Nearest, RealKeys, own_name};
use super::unread::{self, Unread};
use crate::edits::{Aim, Fault, Proposal, ValuesEdit, edit};
use crate::finding::{Edit, Finding, Fix, MeantKey, Relation, Report, Sameness, Severity};
use crate::rules::{RetypedKey, Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_text::data::Node;
use helmloupe_text::{Segment, Span, ValuePath, text};

rule! {
    /// A value that the user set has no effect.
    ///
    /// Helm accepts any key, so a misspelt or misplaced one is ignored and the default stays. The
    /// finding suggests the nearest real key, and is confirmed by changing the value and rendering
    /// again. It is a note if the value repeats the chart's default, or if it belongs to a feature
    /// that is switched off. `global`, the holders of YAML anchors and the conditions of
    /// dependencies are left alone. One field of a pod should not switch another on, so `tolerations`
    /// under `if .Values.nodeSelector` is a warning. So are the settings of a mode that the user did
    /// not choose, such as `database.external.host` with `database.type` left at `internal`.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/claim.yaml
    /// apiVersion: v1
    /// kind: PersistentVolumeClaim
    /// metadata:
    ///   name: files
    /// spec:
    ///   accessModes: [ReadWriteOnce]
    ///   resources: {requests: {storage: 1Gi}}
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
    fn experiments(&self) -> bool {
        true
    }

    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        // After a failure, the rest of a template has read nothing.
        let rendered = analysis.rendered.as_ref().filter(|rendered| rendered.ran_to_the_end());
        let (Some(rendered), Some(chart)) = (rendered, analysis.input.chart()) else { return };
        let mut all = unread::all(analysis);
        let retyped: Vec<_> = RetypedKey::all(analysis).map(|(.., key)| &key.path).collect();
        all.retain(|it| !retyped.contains(&&it.key.path));
        all.retain(|it| !rendered.schema_refuses(&it.key.path));
        if all.is_empty() {
            return;
        }
        let namings = analysis.namings();
        let (real_keys, dormancy) =
            (RealKeys::near_to(&all, rendered, namings), Dormancy::of(analysis, rendered));
        let (settings, modes) =
            (Settings::of(analysis), Modes::of(rendered).with_unreached(&namings.all));
        let mut suspects = Vec::new();
        for unread in &all {
            let key = &unread.key.path;
            let mut nearest = real_keys.nearest(chart, key, unread.path());
            if unread.is_copied {
                nearest = nearest
                    .filter(|it| it.difference <= Difference::Spelling)
                    .or_else(|| respelt(&dormancy, unread));
                if !is_lost_in_copy(analysis, &dormancy, unread, nearest.as_ref()) {
                    continue;
                }
            }
            let meant = nearest.as_ref().filter(|it| it.difference != Difference::Parent);
            let is_certain = unread.is_copied && meant.is_some();
            match dormancy
                .excuse(unread, nearest.as_ref())
                .filter(|it| !is_certain || it.is_disabled)
            {
                Some(dormant) => match modes.left_at_default(key, &dormant) {
                    Some(mode) if !unread.asks_for_nothing_new(analysis, None) => {
                        suspects.push((unread, Cause::Mode(mode, dormant)));
                    }
                    _ => report_dormant(analysis, report, unread, dormant),
                },
                None if unread.asks_for_nothing_new(analysis, meant.map(|it| &it.path)) => {
                    report_unused(&settings, report, Severity::Note, unread, nearest);
                }
                None => suspects.push((unread, Cause::Unknown(nearest))),
            }
        }
        let idle = unread::without_effect(
            analysis,
            &suspects.iter().map(|(unread, _)| *unread).collect::<Vec<_>>(),
        );
        for ((unread, cause), _) in suspects.into_iter().zip(idle).filter(|(_, is_idle)| *is_idle) {
            match cause {
                Cause::Unknown(nearest) => {
                    report_unused(&settings, report, Severity::Warning, unread, nearest)
                }
                Cause::Mode(mode, dormant) => report_mode(report, unread, mode, dormant),
            }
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
            _ => ("write it as nested keys".into(), nested(key, &to)?),
        };
        let rename = ValuesEdit::Rename { key: key.clone(), to };
        Some(vec![Proposal::new(title, vec![respelt], aim).making(rename)])
    }
}

/// Why a value that an experiment has yet to judge is not read.
enum Cause<'a> {
    Unknown(Option<Nearest>),
    Mode(&'a Mode<'a>, Dormant),
}

/// A copy's keys have no paths, so only the names in the templates can tell what was meant.
fn respelt(dormancy: &Dormancy<'_>, unread: &Unread) -> Option<Nearest> {
    let given = unread.key.path.clone();
    let name = own_name(&given).filter(|name| !dormancy.knows(name))?;
    let path = given.parent()?.key(dormancy.respelt(name)?);
    Some(Nearest {
        path,
        given,
        difference: Difference::Spelling,
        sameness: None,
        readers: Vec::new(),
    })
}

/// Little is known of what a template does with a copy. So a key counts only if it is misspelt, or
/// if no template has its name though others beside it are in use.
fn is_lost_in_copy(
    analysis: &Analysis,
    dormancy: &Dormancy<'_>,
    unread: &Unread,
    nearest: Option<&Nearest>,
) -> bool {
    let key = &unread.key.path;
    let Some((name, parent)) = own_name(key).zip(key.parent()) else { return false };
    let is_needed = |path: &ValuePath| !analysis.only_copies(path);
    let map = analysis.rendered.as_ref().and_then(|it| it.values.at_path(parent));
    let mut siblings = map.into_iter().flat_map(Node::entries).filter_map(|it| it.key.as_str());
    let is_among_fields = siblings.any(|it| dormancy.knows(it) && is_needed(&parent.key(it)));
    nearest.is_some() || (!dormancy.knows(name) && is_among_fields)
}

fn report_mode(report: &mut Report<'_>, unread: &Unread, mode: &Mode<'_>, dormant: Dormant) {
    let (key, switch) = (&unread.key.path, &mode.value.path);
    let message = text![format!("`{key}` has no effect, because `{switch}` is "), mode.spelt()];
    let help = match mode.named_in(key) {
        Some(wanted) => format!("set `{switch}` to `{wanted}`"),
        None => format!("set `{switch}` too, or remove this"),
    };
    report
        .add(Severity::Warning, unread.key.span.clone(), message)
        .path(unread.path())
        .related(mode.value.span.clone(), "the chart's default")
        .related(dormant.read_at, "it would be read here")
        .help(help);
}

fn report_dormant(analysis: &Analysis, report: &mut Report<'_>, unread: &Unread, dormant: Dormant) {
    let key = &unread.key.path;
    let cause = match &dormant.switch {
        Some((switch, State::Unset)) => text![format!("`{switch}` is not set")],
        Some((switch, State::Empty)) => text![format!("`{switch}` is empty")],
        Some((switch, State::Filled)) => text![format!("`{switch}` is set")],
        Some((switch, State::Scalar(text))) => {
            text![format!("`{switch}` is "), wording::quoted(text)]
        }
        None => text!["the part of the chart that reads it did not run"],
    };
    let message = text![format!("`{key}` has no effect, because "), cause];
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
        finding.help(format!("make the condition around it test `{key}`"));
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
