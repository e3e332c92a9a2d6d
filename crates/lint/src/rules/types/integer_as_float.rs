use super::landing::{Landing, landings};
use super::spelling::{Loss, Meaning};
use crate::edits::{Action, Aim, Fault, Proposal, QUOTERS, first_of, typed};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Basis, Slot};
use helmloupe_dialects as dialects;
use helmloupe_formats::Dialect;
use helmloupe_text::data::Type;
use helmloupe_text::text;
use helmloupe_text::{Layer, Origin, Role};

rule! {
    /// A whole number is printed as a float: `2.62144e+07`, or `8080.0` by `toToml`.
    ///
    /// Helm loads every number in a values file as a float, and Go prints a float of a million or
    /// more with an exponent. The same goes for the results of `mulf`, `floor`, `round` and the
    /// like. A number from `--set` is an integer, so the fault often hides in tests.
    ///
    /// A numeric field of a manifest is fine, as Kubernetes reads the number back. go-yaml
    /// takes a float for an integer setting too, so in YAML it is a note if the consumer is known to
    /// use go-yaml, or if the number is the chart's own default.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   MAX_BYTES: {{ .Values.maxBytes | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// maxBytes: 26214400
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   MAX_BYTES: {{ .Values.maxBytes | int64 | quote }}
    /// ```
    pub struct IntegerAsFloat = "type/integer-as-float";
}

impl Rule for IntegerAsFloat {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for landing in landings(analysis, is_whole_number_as_float) {
            let Some(severity) = severity(&landing) else { continue };
            let help = match landing.origin.value() {
                _ if is_from_toml(landing.origin) => {
                    "`toToml` gets only floats from a values file: convert this one with `int64`"
                }
                Some(_) if Meaning::of(&landing.context()) == Meaning::Identifier => {
                    "quote it in the values, or pass it through `int64` first"
                }
                _ => "pass it through `int64` first",
            };
            let (start, printed) =
                (format!("{} is printed as ", landing.subject()), landing.text());
            let finding = landing
                .report(analysis, report, severity, text![start, wording::quoted(&printed)])
                .help(help);
            if let Some(value) = landing.origin.value() {
                finding.compared(
                    helmloupe_text::Text::with_origin(
                        value.typed.as_bytes(),
                        Some(landing.origin.clone()),
                    ),
                    printed,
                );
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let value = fault.value()?;
        let default = fault.default_of(&value.path);
        let is_text =
            value.password_like || default.is_some_and(|it| it.kind() == Some(Type::String));
        // `int64` makes 0 of any text, so the action must be one that prints nothing but this number.
        let key = value.path.keys().next().filter(|_| !is_text);
        let mut actions = fault.actions();
        actions.retain(|action| key.is_some_and(|key| action.span.source().contains(key)));
        first_of([Some(actions.iter().map(with_int64).collect()), typed::as_text(fault, is_text)])
    }
}

fn is_from_toml(origin: &Origin) -> bool {
    origin.steps().any(|(function, _)| function.ends_with("oToml"))
}

fn is_whole_number_as_float(origin: &Origin, bytes: &[u8]) -> bool {
    let has_exponent = matches!(bytes, [.., b'e', b'+', _, _]);
    if !(has_exponent || bytes.ends_with(b".0") && is_from_toml(origin)) {
        return false;
    }
    let number = std::str::from_utf8(bytes).ok().and_then(|text| text.parse::<f64>().ok());
    number.filter(|number| number.fract() == 0.0).is_some_and(|number| match origin.value() {
        Some(value) => {
            let typed = value.typed.to_str().replace('_', "");
            value.role == Role::Number && Loss::of(&typed, number).is_none()
        }
        None => true,
    })
}

fn severity(landing: &Landing<'_>) -> Option<Severity> {
    let config = landing.config;
    let is_quantity = || {
        let path = config.reading.root().map(|root| root.path_to(landing.range.start));
        path.is_some_and(|path| {
            path.keys().nth(1).is_some_and(|key| matches!(key, "limits" | "requests" | "hard"))
        })
    };
    let uses_go_yaml = config.consumer.as_ref().is_some_and(|it| it.basis <= Basis::Table)
        && (config.is_read_as(&dialects::GO_YAML) || config.is_read_as(&dialects::GO_YAML_V3));
    let is_shipped_so = config.dialect().is_some_and(Dialect::is_yaml)
        && landing.origin.values().iter().all(|it| it.layer == Layer::Default);
    match landing.read_as() {
        Some(_) if config.slot == Slot::Manifest => None,
        None if config.slot == Slot::Manifest && is_quantity() => None,
        Some(_)
            if (uses_go_yaml || is_shipped_so)
                && Meaning::of(&landing.context()) != Meaning::Identifier =>
        {
            Some(Severity::Note)
        }
        _ => Some(Severity::Warning),
    }
}

fn with_int64(action: &Action) -> Proposal {
    let at = action.find(&[QUOTERS, &["toString", "b64enc"]].concat()).unwrap_or(action.count());
    Proposal::new("pass it through `int64`", action.insert(at, "int64"), Aim::Marks)
}
