use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_template::{Mishap, MishapKind};
use helmloupe_text::{Origin, Role, ValueOrigin};

rule! {
    /// An `if` treats the string `false` as true.
    ///
    /// Only an empty string is false. A quoted `"false"`, one given with `--set-string`, and whatever
    /// `include` or `tpl` prints are strings. A block that goes on to use the text, as one does that
    /// prints a setting if there is one, is not reported.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: api
    /// spec:
    ///   containers:
    ///     - name: api
    ///       image: api:1.4
    ///       args:
    ///         - serve
    ///         {{- if .Values.debug }}
    ///         - --debug
    ///         {{- end }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// debug: "false"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// debug: false
    /// ```
    pub struct FalseIsTrue = "type/false-is-true";
}

impl Rule for FalseIsTrue {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let Some(rendered) = &analysis.rendered else { return };
        for mishap in rendered.trace.mishaps() {
            let MishapKind::TakenForTrue { end } = mishap.kind else { continue };
            if only_asks_for_presence(mishap, end) {
                continue;
            }
            let origin = mishap.text.origins().next();
            let string = origin.and_then(Origin::value).filter(|it| it.role == Role::String);
            let finding = match string {
                Some(value) if analysis.usage().prints(&value.path) && !is_switch(value) => {
                    continue;
                }
                Some(value) => {
                    let message = format!(
                        "`{}` is the string \"false\", which `if` treats as true",
                        value.path
                    );
                    report
                        .add(Severity::Warning, value.span.clone(), message)
                        .related(mishap.site.span(), "tested here")
                        .help("write it without quotes, or give it with `--set`")
                }
                None => report
                    .add(
                        Severity::Warning,
                        mishap.site.span(),
                        "this condition is the text `false`, which `if` treats as true",
                    )
                    .related(mishap.text.written_at(0..mishap.text.len()), "printed here")
                    .help("compare it: `eq (…) \"true\"`"),
            };
            origin.into_iter().fold(finding, |finding, origin| finding.origin(origin));
        }
    }
}

fn is_switch(value: &ValueOrigin) -> bool {
    value.path.keys().next().is_some_and(|name| name.to_ascii_lowercase().contains("enable"))
}

/// Whether the block is a `with`, compares the text, or names again what its condition names.
fn only_asks_for_presence(mishap: &Mishap, end: u32) -> bool {
    let (source, opening) = (mishap.site.source.as_bytes(), &mishap.site.range);
    let part = |from: u32, to: u32| {
        String::from_utf8_lossy(source.get(from as usize..to as usize).unwrap_or_default())
    };
    let (condition, body) = (part(opening.start, opening.end), part(opening.end, end));
    let is_break = |c: char| c.is_whitespace() || "(){}|".contains(c);
    let path = mishap.text.origins().find_map(Origin::path);
    let key = path.and_then(|path| path.keys().next()).map(|key| format!(".{key}"));
    let is_its_own = |word: &&str| key.as_ref().is_some_and(|key| word.ends_with(key));
    let is_name = |word: &&str| {
        word.starts_with(['.', '$', '"']) && (word.len() > 1 || !condition.contains('"'))
    };
    let mut names: Vec<_> = condition.split(is_break).filter(is_name).collect();
    if names.iter().any(is_its_own) {
        names.retain(is_its_own);
    }
    let is_used =
        |word: &str| names.iter().any(|name| word.ends_with(name.trim_start_matches("$.")));
    let has = |words: &[&str]| condition.split(is_break).any(|word| words.contains(&word));
    has(&["with"])
        || (has(&["eq", "ne"]) && has(&["\"true\"", "\"false\""]))
        || body.split(is_break).any(is_used)
}
