use crate::edits::{Aim, Fault, Proposal, escaping, first_of, layout};
use crate::finding::Report;
use crate::rules::{Rule, wording};
use helmloupe_analysis::consumer::Config;
use helmloupe_analysis::{Analysis, Arrival, Fate};
use helmloupe_text::Text;
use helmloupe_text::text;

rule! {
    /// The program reads a different value from the one that you wrote.
    ///
    /// The config parses, so nothing fails until the value is used. It arrives cut short at a
    /// comment mark, with an escape or a variable resolved, or split into several keys or words.
    ///
    /// Not reported: config text placed where statements go, a value that its user already quoted
    /// or escaped for the consumer, and placeholders such as `${NAME}`. A password-like value is
    /// always literal, unless it is wholly quoted or wholly a placeholder. In config text, a
    /// password is reported if a `$name` or a comment starts in the middle of it.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: grafana
    /// data:
    ///   grafana.ini: |
    ///     [smtp]
    ///     from_name = {{ .Values.fromName }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// fromName: "Team #1"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: grafana
    /// data:
    ///   grafana.ini: |
    ///     [smtp]
    ///     from_name = """{{ .Values.fromName }}"""
    /// ```
    pub struct ValueChanged = "escape/value-changed";
}

impl Rule for ValueChanged {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, arrival) in analysis.damage() {
            let config = &analysis.configs[*id];
            let (Some(advice), Some(label)) =
                (config.advice(arrival.range.clone()), cause(config, arrival))
            else {
                continue;
            };
            let finding = wording::report_damage(analysis, report, *id, arrival);
            if keeps_a_plus(config, arrival) {
                finding
                    .label("`urlquery` writes a space as `+`, which only a URL's query undoes")
                    .help("add `| replace \"+\" \"%20\"` after `urlquery`");
            } else if can_be_doubled(config, arrival) {
                finding.label(label).help("write each `$` of the password as `$$`");
            } else {
                finding.label(label).help(wording::for_subject(analysis, advice));
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let mark = fault.finding.marks.first()?;
        let mut damage = fault.analysis.damage().iter();
        if let Some((_, password)) = damage
            .find(|(id, it)| *id == mark.config && it.range == mark.range && it.embedded.is_some())
        {
            let is_fixable = can_be_doubled(fault.config()?, password);
            return is_fixable.then(|| escaping::dollars_doubled(fault, password.range.clone()))?;
        }
        let has_lines = fault.value()?.typed.as_bytes().contains(&b'\n');
        let span = fault.finding.span.as_ref().filter(|_| has_lines);
        let unfolded = span.and_then(|span| layout::unfolded(span, Aim::Delivery));
        first_of([unfolded.map(|it| vec![it]), escaping::anywhere(fault)])
    }
}

/// In config text, a password's own `$` can be escaped without touching the variables around it.
fn can_be_doubled(config: &Config, arrival: &Arrival) -> bool {
    arrival.embedded.is_some()
        && matches!(arrival.fate, Fate::Expanded(_))
        && config.expander().is_some_and(|it| it.has_doubling())
}

/// `urlquery` writes a real `+` as `%2B`, so a bare one was a space.
fn keeps_a_plus(config: &Config, arrival: &Arrival) -> bool {
    config.is_read_as(&helmloupe_dialects::URL)
        && arrival.origin.steps().any(|(function, _)| function == "urlquery")
        && config.text.as_bytes()[arrival.range.clone()].contains(&b'+')
}

/// What the parser stumbled on, or `None` if another rule speaks of it.
fn cause(config: &Config, arrival: &Arrival) -> Option<Text> {
    // One punctuation mark explains the fault, and does not give a secret away.
    let mark = |at: usize| {
        config.text.as_bytes().get(at).copied().filter(u8::is_ascii_punctuation).map(char::from)
    };
    let written = &config.text.as_bytes()[arrival.range.clone()];
    let kept = written.iter().zip(arrival.read.as_bytes()).take_while(|(a, b)| a == b).count();
    Some(match &arrival.fate {
        Fate::CutByComment(at) if config.is_read_as(&helmloupe_dialects::URL) => {
            text![format!("`{}` ends the address here", mark(*at)?)]
        }
        Fate::CutByComment(at) => {
            text![format!("`{}` starts a comment here", mark(*at).unwrap_or('#'))]
        }
        Fate::Expanded(range) => {
            text![format!("`{}` starts an expansion here", mark(range.start).unwrap_or('$'))]
        }
        Fate::Split | Fate::Changed => {
            match (mark(arrival.range.start + kept), written.get(kept)) {
                (Some(mark), _) => text![format!("`{mark}` is a special character here")],
                (_, Some(b'\n' | b'\r')) => text!["its line break is special here"],
                (_, Some(b' ' | b'\t')) => text!["its white space is special here"],
                (_, None) => {
                    text!["the backslashes or escapes added here are read as part of the value"]
                }
                _ => text!["written here"],
            }
        }
        _ => return None,
    })
}
