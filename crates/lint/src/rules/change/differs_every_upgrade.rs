use super::rule::ChangeRule;
use crate::finding::{Report, Severity};
use helmloupe_analysis::diff::{Churn, Diff};
use helmloupe_text::Origin;
use helmloupe_text::text;

rule! {
    /// A pod restarts, or a credential is replaced, on every upgrade, because of a random value.
    ///
    /// `randAlphaNum`, `genCA` and the like give something new at each render. Unless `lookup`
    /// brings back the stored value, each upgrade replaces the Secret, and restarts every pod that
    /// has a checksum of it. To tell, the chart is rendered once more, as an upgrade in a cluster
    /// that holds its own output. Argo CD and `helm template` never answer `lookup`.
    ///
    /// It is a warning if the change brought it about, and otherwise a note.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: session
    /// data:
    ///   token: {{ .Values.token | default (randAlphaNum 32) | b64enc }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// token: ""
    /// ```
    ///
    /// ```yaml before.yaml
    /// token: maple-leaf-42
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/secret.yaml
    /// {{- $stored := dig "data" "token" "" (lookup "v1" "Secret" .Release.Namespace "session") }}
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: session
    /// data:
    ///   token: {{ .Values.token | b64enc | default $stored | default (randAlphaNum 32 | b64enc) }}
    /// ```
    pub struct DiffersEveryUpgrade = "change/differs-every-upgrade";
}

impl ChangeRule for DiffersEveryUpgrade {
    fn check(&self, diff: &Diff<'_>, report: &mut Report<'_>) {
        if diff.churn.is_empty() {
            return;
        }
        let earlier = diff.churn_before();
        for parts in diff.churn.chunk_by(|a, b| a.resource == b.resource) {
            let new = parts.iter().find(|part| is_introduced(diff, part, &earlier));
            let part = new.unwrap_or(&parts[0]);
            let message = match part.restarts {
                true => text![format!("{} restarts on every upgrade", part.resource)],
                false => text![
                    part.trail.text(),
                    format!(" of {} is replaced on every upgrade", part.resource)
                ],
            };
            let run = part.text.runs().iter().find(|run| run.origin.is_unstable());
            let severity = if new.is_some() { Severity::Warning } else { Severity::Note };
            let unset = run.and_then(|run| run.origin.passed_over().find_map(Origin::path));
            let help = match unset {
                Some(path) => format!("set `{path}`, or keep the stored value with `lookup`"),
                None => "supply a fixed value, or keep the stored one with `lookup`".to_owned(),
            };
            let draft = report
                .add(severity, run.and_then(|run| part.text.written_at(run.range())), message)
                .label(format!("this depends on {}", part.sources()))
                .help(help);
            draft.finding.value = unset.cloned();
            draft.finding.resource = Some(part.resource.clone());
            draft.finding.setting = Some(part.trail.text());
        }
    }
}

/// Saved manifests do not tell what was random, so against them only a new resource counts.
fn is_introduced(diff: &Diff<'_>, part: &Churn, earlier: &[Churn]) -> bool {
    let pair = diff.pairs.iter().find(|pair| pair.after.is_some() && pair.title() == part.resource);
    let Some(title) = pair.and_then(|pair| pair.before.as_ref()).map(|it| it.resource.title())
    else {
        return true;
    };
    let is_same = |old: &Churn| old.resource == title && (part.restarts || old.trail == part.trail);
    diff.before.rendered.is_some() && !earlier.iter().any(is_same)
}
