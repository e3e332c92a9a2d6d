use super::landing::{Landing, landings};
use super::spelling::{Loss, Meaning};
use helmloupe_analysis::Analysis;

use crate::edits::{Fault, Proposal, typed};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_formats::{Shape, yaml};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::text;
use helmloupe_text::{Layer, Origin, Role, Text, ValueOrigin};

rule! {
    /// Helm read an unquoted value as a number or a bool, and it is printed differently.
    ///
    /// `1.10` becomes `1.1`, `0123` becomes `83`, `yes` and `on` become `true`, and a long number
    /// loses digits. That happens when the values are loaded, so no `quote` in a template helps.
    ///
    /// Not reported: an amount in another notation (`60.0`, `0.50`, `1e3`), a file mode that is read
    /// as a number, and `yes` for `enabled` or for a setting whose default is a bool.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   image: "tracker:{{ .Values.tag }}"
    /// ```
    ///
    /// ```yaml prod.yaml
    /// tag: 1.10
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// tag: "1.10"
    /// ```
    pub struct RetypedOnLoad = "type/retyped-on-load";
}

impl Rule for RetypedOnLoad {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let found = landings(analysis, is_respelt);
        let mut faults: Vec<_> = found
            .iter()
            .filter_map(|it| Some((it, it.origin.value()?)))
            .filter_map(|(it, value)| Some((it, value, severity(analysis, it, value)?)))
            .collect();
        faults.sort_by_key(|(.., severity)| std::cmp::Reverse(*severity));
        for (landing, value, severity) in &faults {
            let typed = Text::with_origin(as_typed(value), Some(landing.origin.clone()));
            let what = if value.role == Role::Key { "a key".into() } else { landing.subject() };
            let is_secret = analysis.secrets().hides(landing.origin);
            let message = match is_secret {
                true => {
                    text![format!(
                        "{what} is read as a number or a bool, which changes how it is spelt"
                    )]
                }
                false => text![
                    format!("{what} is written "),
                    wording::quoted(&typed),
                    " but arrives as ",
                    wording::quoted(&landing.text())
                ],
            };
            let help = match &value.span {
                Some(span) if span.file.name().starts_with("--set") => {
                    text!["give it with `--set-string`"]
                }
                _ if is_secret => text!["put it in quotes"],
                _ => text!["quote it: \"", &typed, "\""],
            };
            let printed_at = |it: &Landing<'_>| it.config.text.written_at(it.range.clone());
            let finding = report
                .add(*severity, value.span.clone().or_else(|| printed_at(landing)), message)
                .config(landing.id, landing.range.clone())
                .origin(landing.origin)
                .compared(typed, landing.text())
                .help(help);
            let same_value =
                faults.iter().filter(|(other, ..)| other.origin.root() == landing.origin.root());
            same_value.take(MOST_PLACES).fold(finding, |finding, (other, ..)| {
                finding.related(printed_at(other), "printed here")
            });
        }
        let layers = analysis.input.values().into_iter().flat_map(|values| values.layers());
        for tree in layers
            .filter(|it| it.values_file().is_none())
            .map(|it| it.tree(analysis.input.options.helm))
        {
            tree.walk(&mut |_, node| {
                node.origin()
                    .and_then(Origin::value)
                    .into_iter()
                    .for_each(|it| before_helm(it, report))
            });
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        typed::as_text(fault, true)
    }
}

/// The numbers that a deployment tool has loaded, and printed into a value.
fn before_helm(value: &ValueOrigin, report: &mut Report<'_>) {
    for placement in value.typed.placements() {
        let (origin, bytes) = (placement.origin(), placement.bytes());
        let Some(number) = origin.value().filter(|it| it.role == Role::Number) else { continue };
        let typed = number.typed.to_str();
        let loss = yaml::plain_type(typed.as_bytes()).number().and_then(|it| Loss::of(&typed, it));
        let names = [number, value].map(|it| it.path.keys().next().unwrap_or_default());
        let meaning = Meaning::of(&names.join(" "));
        if is_respelt(origin, &bytes)
            && loss.is_some_and(|it| it.matters(meaning, value.role == Role::Number))
        {
            let message = format!(
                "`{}` is read as a number, which changes how it is spelt in `{}`",
                number.path, value.path
            );
            report
                .add(Severity::Warning, number.span.clone(), message)
                .path(&value.path)
                .related(value.span.clone(), "printed here")
                .help("put it in quotes");
        }
    }
}

const MOST_PLACES: usize = 6;

/// A key is known only as Helm's JSON spells it, so its own spelling comes from the file.
fn as_typed(value: &ValueOrigin) -> &[u8] {
    match &value.span {
        Some(span) if value.role == Role::Key => &span.file.bytes()[span.range()],
        _ => value.typed.as_bytes(),
    }
}

/// Whether `bytes` spell what Helm made of the value, and not what was typed.
fn is_respelt(origin: &Origin, bytes: &[u8]) -> bool {
    let Some(value) =
        origin.value().filter(|it| matches!(it.role, Role::Number | Role::Bool | Role::Key))
    else {
        return false;
    };
    let typed = as_typed(value);
    typed != bytes
        && match yaml::plain_type(typed) {
            Type::Bool(truth) => bytes == truth.to_string().as_bytes(),
            kind => {
                kind.number().is_some()
                    && kind.number() == String::from_utf8_lossy(bytes).parse().ok()
            }
        }
}

fn severity(analysis: &Analysis, landing: &Landing<'_>, value: &ValueOrigin) -> Option<Severity> {
    let is_typed = landing.read_as().is_some();
    if is_typed && landing.has_schema(analysis) {
        return None;
    }
    let typed = String::from_utf8_lossy(as_typed(value));
    let meaning = Meaning::of(&landing.context());
    let default = default_of(analysis, value);
    let Some(number) = yaml::plain_type(typed.as_bytes()).number() else {
        return severity_of_bool(landing, value, meaning, default.as_ref());
    };
    let replaces_version = default.is_some_and(|it| {
        it.kind() == Some(Type::String)
            && it.text().as_bytes().contains(&b'.')
            && meaning == Meaning::Unknown
    });
    let meaning = if replaces_version { Meaning::Identifier } else { meaning };
    Loss::of(&typed, number)?.matters(meaning, is_typed).then_some(Severity::Warning)
}

fn severity_of_bool(
    landing: &Landing<'_>,
    value: &ValueOrigin,
    meaning: Meaning,
    default: Option<&Node>,
) -> Option<Severity> {
    let differs_in_case = as_typed(value).eq_ignore_ascii_case(landing.text().as_bytes());
    let has_own_words =
        landing.config.dialect().is_some_and(|it| matches!(it.name, "nginx" | "redis"));
    let is_in_tree = landing.config.dialect().is_some_and(|it| it.shape == Shape::Tree)
        && landing.read_as().is_some();
    let name = value.path.keys().next().unwrap_or_default().to_lowercase();
    let is_switch = ["enable", "disable"].iter().any(|word| name.contains(word));
    match default.and_then(Node::kind) {
        _ if value.role == Role::Key || (has_own_words && !differs_in_case) => {
            Some(Severity::Warning)
        }
        Some(Type::Bool(_)) => None,
        _ if is_switch
            && default
                .is_none_or(|it| matches!(it.text().as_bytes(), b"" | b"true" | b"false")) =>
        {
            None
        }
        Some(Type::String) if !differs_in_case || !is_in_tree => Some(Severity::Warning),
        _ if differs_in_case => None,
        _ if meaning == Meaning::Identifier => Some(Severity::Warning),
        _ if is_in_tree => Some(Severity::Note),
        _ => Some(Severity::Warning),
    }
}

/// The chart's own value that the user's replaces.
fn default_of(analysis: &Analysis, value: &ValueOrigin) -> Option<Node> {
    let input = &analysis.input;
    let supplied = input.chart()?.supplied(input.values()?, &value.path, input.options.helm);
    let is_default = |node: &Node| {
        node.origin().and_then(Origin::value).is_some_and(|it| it.layer == Layer::Default)
    };
    supplied.into_iter().find(is_default).filter(|_| value.layer == Layer::User)
}
