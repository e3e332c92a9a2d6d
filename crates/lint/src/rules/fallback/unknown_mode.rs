use memchr::memmem;

use super::modes::{Mode, Modes};
use super::{chart_default, is_any_user_value, nearest_key};
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_helm::chart::Chart;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Layer, Role, ValuePath, text};

rule! {
    /// A value names a mode that the chart never checks for.
    ///
    /// Every comparison with it fails, so the chart takes its `else`, or prints nothing. It is
    /// reported if it is a misspelling of a known mode, and that one would take other branches; or
    /// if it is printed nowhere, and neither the templates nor values.yaml have the word.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: registry
    /// data:
    ///   database: {{ if eq .Values.database "external" }}db.example.com{{ else }}localhost{{ end }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// database: External
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// database: external
    /// ```
    pub struct UnknownMode = "fallback/unknown-mode";
}

impl Rule for UnknownMode {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let (Some(rendered), Some(chart)) = (&analysis.rendered, analysis.input.chart()) else {
            return;
        };
        if !is_any_user_value(analysis, |it| it.value().is_some_and(|it| it.role == Role::String)) {
            return;
        }
        let is_suspect = |mode: &&Mode<'_>| mode.value.layer == Layer::User && !mode.is_known();
        let modes = Modes::of(rendered);
        if !modes.all().any(|it| is_suspect(&it)) {
            return;
        }
        for mode in modes.with_unreached(&analysis.namings().all).all().filter(is_suspect) {
            let (path, given) = (&mode.value.path, mode.value.typed.to_str());
            let default = chart_default(analysis, path);
            let mut known: Vec<_> = mode.constants.iter().map(|(it, _)| *it).collect();
            known.extend(
                default
                    .as_ref()
                    .and_then(Node::as_str)
                    .filter(|it| !it.is_empty() && !known.contains(it)),
            );
            if given.is_empty() || given.contains("{{") || known.contains(&&*given) {
                continue;
            }
            let digits = |it: &str| it.replace(|c: char| !c.is_ascii_digit(), "");
            let is_printed = analysis.usage().prints(path);
            let is_slip = |it: &&str| match nearest_key::slips(&given, it) {
                Some(0) => true,
                Some(_) => {
                    (it.len() > 5 || !is_printed)
                        && digits(it) == digits(&given)
                        && !has_word(chart, &given)
                }
                None => false,
            };
            let meant = known
                .iter()
                .copied()
                .filter(is_slip)
                .min_by_key(|it| nearest_key::slips(&given, it));
            let is_unknown = match meant {
                Some(meant) => takes_other_branches(analysis, path, meant),
                None => {
                    mode.constants.len() > 1
                        && !is_printed
                        && !has_word(chart, &given)
                        && mode
                            .constants
                            .iter()
                            .all(|(it, _)| takes_other_branches(analysis, path, it))
                }
            };
            if is_unknown {
                describe(report, mode, &known, meant);
            }
        }
    }
}

/// Whether a template, a values.yaml with its comments or a README has it as a word of its own.
fn has_word(top: &Chart, word: &str) -> bool {
    let charts = top.all();
    let defaults = charts.iter().filter_map(|it| Some(&it.values_file()?.file));
    let manuals = charts.iter().flat_map(|it| it.assets().iter()).map(|it| &it.file);
    let manuals = manuals.filter(|file| file.name().ends_with("README.md"));
    defaults.chain(charts.iter().flat_map(|it| it.template_files())).chain(manuals).any(|file| {
        let is_letter = |at: Option<usize>| {
            at.and_then(|at| file.bytes().get(at)).is_some_and(u8::is_ascii_alphanumeric)
        };
        memmem::find_iter(file.bytes(), word)
            .any(|at| !is_letter(at.checked_sub(1)) && !is_letter(Some(at + word.len())))
    })
}

/// A template may well make a mode lower case before it compares it.
fn takes_other_branches(analysis: &Analysis, path: &ValuePath, mode: &str) -> bool {
    let course = |analysis: &Analysis| {
        let branches = analysis.rendered.iter().flat_map(|it| it.trace.branches());
        Vec::from_iter(branches.map(|it| (it.site.range.start, it.entered, it.skipped)))
    };
    let other =
        analysis.experiment(&[(path.clone(), Node::string(mode.into(), Style::Plain, 0..0))]);
    other.is_some_and(|other| course(&other) != course(analysis))
}

fn describe(report: &mut Report<'_>, mode: &Mode<'_>, known: &[&str], meant: Option<&str>) {
    let path = &mode.value.path;
    let message =
        text![format!("`{path}` is "), mode.spelt(), ", which the chart never checks for"];
    let help = match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the chart checks for `{}`", known.join("`, `")),
    };
    let compared =
        mode.constants.iter().find(|(it, _)| Some(*it) == meant).or(mode.constants.first());
    report
        .add(Severity::Warning, mode.value.span.clone(), message)
        .path(path)
        .related(compared.and_then(|(_, place)| place.clone()), "compared here")
        .help(help);
}
