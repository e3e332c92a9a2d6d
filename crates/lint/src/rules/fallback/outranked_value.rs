use rustc_hash::FxHashSet;

use super::unread::another;
use crate::edits::{Action, Aim, Fault, Proposal};
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_helm::render::Rendered;
use helmloupe_template::Read;
use helmloupe_text::{Layer, Origin, Role, Span, ValueOrigin};

rule! {
    /// A template reads the user's value, and then prefers a default to it.
    ///
    /// The arguments of `default`, `coalesce` or `merge` are in the wrong order, or the value is put
    /// into a variable with `:=` inside a block, which makes a new variable that ends with the block.
    /// It is confirmed by changing the value and rendering again.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: api
    /// data:
    ///   level: {{ default .Values.level "info" }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// level: debug
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: api
    /// data:
    ///   level: {{ default "info" .Values.level }}
    /// ```
    pub struct OutrankedValue = "fallback/outranked-value";
}

/// Each costs a render.
const MOST_SUSPECTS: usize = 8;

struct Suspect<'a> {
    value: &'a ValueOrigin,
    span: Span,
    cause: String,
    help: &'static str,
}

impl Rule for OutrankedValue {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let Some(rendered) =
            analysis.rendered.as_ref().filter(|rendered| rendered.errors.is_empty())
        else {
            return;
        };
        let lost = |origin: &'_ Origin| {
            origin.value().is_some_and(|value| {
                let is_scalar = matches!(value.role, Role::String | Role::Number | Role::Bool);
                value.layer == Layer::User && is_scalar && !analysis.usage().prints(&value.path)
            })
        };
        if !super::is_any_user_value(analysis, lost) {
            return;
        }
        let merged_away = rendered
            .trace
            .passed_over()
            .iter()
            .filter(|it| it.function.starts_with("merge") && lost(&it.origin))
            .filter_map(|passed| {
                let (value, winner) = (passed.origin.value()?, passed.stand_in.as_ref()?);
                let is_default = winner
                    .origin()
                    .and_then(Origin::value)
                    .is_some_and(|it| it.layer == Layer::Default);
                // An empty value that gives way to `merge` is another rule's.
                let is_empty = matches!(value.typed.as_bytes(), b"" | b"0" | b"false");
                (is_default
                    && (!is_empty || passed.function != "merge")
                    && winner.text() != &value.typed)
                    .then_some(())?;
                let cause = format!("`{}` prefers `{}`", passed.function, winner.origin()?.path()?);
                Some(Suspect {
                    value,
                    span: passed.site.span()?,
                    cause,
                    help: "swap the maps, so that the user's wins",
                })
            });
        let reads = rendered.trace.reads_where(|read| !read.whole && lost(&read.origin));
        let mut seen = FxHashSet::default();
        let suspects = merged_away.chain(reads.filter_map(|read| thrown_away(rendered, read)));
        for suspect in
            suspects.filter(|suspect| seen.insert(&suspect.value.path)).take(MOST_SUSPECTS)
        {
            let path = &suspect.value.path;
            let Some(node) = rendered.values.at_path(path) else { continue };
            let other = analysis.with_values(&[(path.clone(), another(node))]);
            if other.is_some_and(|other| other.has_same_output(analysis))
                && !super::repeats_default(analysis, path, node)
            {
                let message = format!("`{path}` has no effect: {}", suspect.cause);
                report
                    .add(Severity::Warning, Some(suspect.span), message)
                    .value(suspect.value)
                    .help(suspect.help);
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let action = Action::around(fault.finding.span.as_ref()?)?;
        let [first, second] = action.arguments_of("default")?;
        let edits = vec![action.rewrite(0, &format!("default {second} {first}"))];
        let aim = Aim::Output(action.span.clone());
        Some(vec![Proposal::new("swap the arguments of `default`", edits, aim)])
    }
}

fn thrown_away<'a>(rendered: &Rendered, read: &'a Read) -> Option<Suspect<'a>> {
    let (value, span) = (read.origin.value()?, read.site.span()?);
    let source = str::from_utf8(span.file.bytes()).ok()?;
    let start = source.get(..span.range().start + 2)?.rfind("{{")?;
    let end = start + source[start..].find("}}")?;
    let action = source.get(start + 2..end)?.trim_matches(['-', ' ']);
    let (cause, help) = if let Some(name) = shadowed(&source[..start], action, &source[end..]) {
        (
            format!("this `{name}` is a new variable, which ends with its block"),
            "assign with `=` in place of `:=`",
        )
    } else if prefers_a_default(rendered, action, &Span::new(&span.file, start..end), value) {
        (
            "what comes first here is never empty".into(),
            "put the user's value first, and the default last",
        )
    } else {
        return None;
    };
    Some(Suspect { value, span, cause, help })
}

/// The variable that an action declares again, if its block ends without using it.
fn shadowed<'a>(before: &str, action: &'a str, after: &str) -> Option<&'a str> {
    let name = action.split_once(":=")?.0.trim();
    let is_declared = name.starts_with('$') && before.contains(&format!("{name} :="));
    let words = after.split("{{").skip(1).map(|action| action.trim_start_matches(['-', ' ']));
    let opens =
        |action: &str| ["if ", "with ", "range "].iter().any(|word| action.starts_with(word));
    let next = words.into_iter().find(|it| {
        it.contains(name) || opens(it) || it.starts_with("end") || it.starts_with("else")
    })?;
    (is_declared && next.starts_with('e') && !next.split("}}").next()?.contains(name))
        .then_some(name)
}

/// Whether an action chooses between constants and values, of which only this one is the user's.
fn prefers_a_default(
    rendered: &Rendered,
    action: &str,
    within: &Span,
    value: &ValueOrigin,
) -> bool {
    let words = || action.split([' ', '(', ')', '|']).filter(|word| !word.is_empty());
    let is_plain = words().all(|word| {
        let is_path = word.trim_start_matches('$').starts_with(".Values.");
        is_path
            || word.starts_with(|c: char| c == '"' || c.is_ascii_digit())
            || ["default", "coalesce", "quote", "true"].contains(&word)
    });
    let is_here = |span: Span| {
        span.file.name() == within.file.name() && within.range().contains(&span.range().start)
    };
    let is_rival = |read: &Read| {
        read.origin
            .value()
            .is_some_and(|other| other.layer == Layer::User && other.path != value.path)
            && read.site.span().is_some_and(is_here)
    };
    // One that lost for being empty is another rule's, and one that won went on to somewhere else.
    let took_part = rendered.trace.passed_over().iter().any(|passed| {
        let sides = [Some(&passed.origin), passed.stand_in.as_ref().and_then(|node| node.origin())];
        sides.into_iter().flatten().any(|side| side.path() == Some(&value.path))
    });
    is_plain
        && words().any(|word| word == "default" || word == "coalesce")
        && !took_part
        && !rendered.trace.reads().iter().any(is_rival)
}
