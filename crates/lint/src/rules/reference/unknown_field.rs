use super::indentation::Shift;
use crate::edits::{Fault, Proposal, layout};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_kube::schema::{self, Cause, Misfit, Problem};
use helmloupe_kube::served::Unserved;
use helmloupe_kube::{Apply, Basis, Resource};
use helmloupe_text::data::Entry;
use helmloupe_text::text;
use helmloupe_text::{Origin, Text};

rule! {
    /// A manifest has a field that Kubernetes does not know.
    ///
    /// The API server refuses the object or drops the field, depending on how it is applied. The
    /// usual cause is an `nindent` that is too short or too long, which puts good fields in the
    /// wrong map.
    ///
    /// Built-in kinds are checked against `--kube-version`, or else the newest Kubernetes that
    /// helmloupe knows. Custom kinds are checked against their definition. Where only helmloupe's
    /// own table of a kind is at hand, a field that is neither misspelt nor misplaced may be newer
    /// than the table, and is a note.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: web
    /// spec:
    ///   containers:
    ///     - name: web
    ///       image: nginx:1.27
    ///       resources:
    ///         {{- toYaml .Values.resources | nindent 6 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// resources:
    ///   limits:
    ///     memory: 512Mi
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: web
    /// spec:
    ///   containers:
    ///     - name: web
    ///       image: nginx:1.27
    ///       resources:
    ///         {{- toYaml .Values.resources | nindent 8 }}
    /// ```
    pub struct UnknownField = "reference/unknown-field";
}

impl Rule for UnknownField {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let mut moved = Vec::new();
        for (resource, misfit) in analysis.misfits() {
            let Some((severity, message, cause)) = described(analysis, resource, misfit) else {
                continue;
            };
            // All that one action put astray is one fault, and so is a run of lines in a template.
            let action = resource.indented_by(misfit.key.range().start);
            let shift = cause.and_then(|cause| shift(resource, misfit, cause));
            let block = (
                resource.title(),
                action.clone().ok_or_else(|| shift.as_ref().map(|(_, goal)| goal.clone())),
            );
            if moved.contains(&block) {
                continue;
            }
            match shift {
                Some((shift, goal)) => {
                    moved.push(block);
                    let finding = shift.report(report, severity, message, goal);
                    if let Some(Cause::TooShallow(entry) | Cause::ItemTooShallow(entry)) = cause {
                        finding.related(resource.span_of(&entry.key), "it belongs inside this");
                    }
                }
                None => {
                    let finding =
                        manifest::report_at(report, severity, resource, &misfit.key, message);
                    let inside = manifest::value_behind(resource, misfit.value.range())
                        .filter(|_| finding.finding.value.is_none());
                    inside
                        .into_iter()
                        .fold(finding, |finding, origin| finding.origin(origin))
                        .help(help(misfit, cause));
                }
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        layout::right_width(fault)
    }
}

fn described<'a>(
    analysis: &Analysis,
    resource: &Resource,
    misfit: &'a Misfit,
) -> Option<(Severity, Text, Option<&'a Cause>)> {
    let field = wording::quoted(misfit.key.text());
    let minor = analysis.input.server().minor.unwrap_or(schema::NEWEST);
    let lacks = |within| {
        text![format!("{within} has no field "), &field, format!(" in Kubernetes 1.{minor}")]
    };
    let (within, cause) = match &misfit.problem {
        Problem::UnknownField { within, cause } => (within, cause.as_ref()),
        Problem::OtherVersion(within, why) => {
            let why = match why {
                Unserved::Removed(since) => format!("; 1.{since} removed it"),
                Unserved::NotYet(from) => format!("; 1.{from} added it"),
                Unserved::Never => String::new(),
            };
            return Some((Severity::Error, text![lacks(within), why], None));
        }
        Problem::OutsideBlock(_) | Problem::WrongType(_) => return None,
    };
    let is_server_side = analysis.input.server().apply == Apply::ServerSide;
    let (severity, message) = match within {
        Some(within) => (Severity::Error, lacks(within)),
        None if misfit.is_built_in => {
            (Severity::Error, text![&field, " is inside a map of strings"])
        }
        None => {
            let severity = match analysis.basis_of(resource) {
                Basis::Table(_) if cause.is_none() => Severity::Note,
                Basis::Definition(_) if is_server_side => Severity::Error,
                _ => Severity::Warning,
            };
            (
                severity,
                text![
                    format!("the definition of {} has no field ", resource.kind()),
                    &field,
                    " here"
                ],
            )
        }
    };
    Some((severity, message, cause))
}

/// How to move the field, and where it then is. `None` if it is the values that are nested wrongly.
fn shift<'a>(
    resource: &'a Resource,
    misfit: &'a Misfit,
    cause: &Cause,
) -> Option<(Shift<'a>, Text)> {
    let inside = |entry: &Entry, step| {
        // In line with what is there already, or else one level in.
        let sibling =
            entry.value.items().first().or(entry.value.entries().first().map(|it| &it.key));
        let (anchor, step) = sibling.map_or((&entry.key, step), |sibling| (sibling, 0));
        (anchor.clone(), step, entry.key.clone(), "inside ")
    };
    let (anchor, step, landmark, relation) = match cause {
        Cause::TooShallow(entry) => inside(entry, 2),
        Cause::ItemTooShallow(entry) => inside(entry, 4),
        Cause::TooDeep(key) => (key.clone(), 0, key.clone(), "beside "),
        Cause::Misspelt(_) | Cause::BareLabel | Cause::BelongsTo(_) => return None,
    };
    let action = |at: usize| {
        resource
            .indented_by(at)
            .filter(|_| resource.text.origin_at(at).is_some_and(Origin::carries_value))
    };
    let own = action(misfit.key.range().start);
    let shift = Shift::relative_to(resource, &misfit.key, anchor.range().start, step);
    let is_in_values = own.is_some() && own == action(landmark.range().start);
    (!is_in_values && shift.columns != 0)
        .then(|| (shift, text![relation, wording::quoted(landmark.text())]))
}

fn help(misfit: &Misfit, cause: Option<&Cause>) -> Text {
    match cause {
        Some(Cause::TooShallow(entry) | Cause::ItemTooShallow(entry)) => {
            text!["it belongs inside ", wording::quoted(entry.name())]
        }
        Some(Cause::TooDeep(key)) => {
            text!["it belongs beside ", wording::quoted(key.text()), ", not inside it"]
        }
        Some(Cause::Misspelt(field)) => format!("did you mean `{field}`?").into(),
        Some(Cause::BareLabel) => "put labels under `matchLabels`".into(),
        Some(Cause::BelongsTo(types)) => {
            format!("it is a field of {}", types.join(" and of ")).into()
        }
        None if matches!(misfit.problem, Problem::OtherVersion(..)) => {
            "leave it out on such a cluster".into()
        }
        None => "move it to where it belongs, or remove it".into(),
    }
}
