use super::landing::landings;
use super::spelling::Meaning;
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_text::text;
use helmloupe_text::{Event, Layer, Origin, Role, Text};

rule! {
    /// `int`, `int64` or `atoi` turned a value into a different number.
    ///
    /// They never fail. What is not a whole number, such as `10Gi`, `25%` or `"0.5"`, becomes 0, a
    /// fraction is cut off, and a string with a leading zero is read as octal. It is a note for a
    /// chart's own default.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   CACHE_SIZE: {{ .Values.cacheSize | int | quote }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// cacheSize: 512Mi
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// cacheSize: 536870912
    /// ```
    pub struct LostInConversion = "type/lost-in-conversion";
}

impl Rule for LostInConversion {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for landing in landings(analysis, is_another_number) {
            let Some(value) = landing.origin.value() else { continue };
            let severity =
                if value.layer == Layer::User { Severity::Warning } else { Severity::Note };
            let typed = Text::with_origin(value.typed.as_bytes(), Some(landing.origin.clone()));
            let start = format!("making an integer of {}", landing.subject());
            let [before, after] = [&typed, &landing.text()].map(wording::quoted);
            let message = match analysis.secrets().hides(landing.origin) {
                true => text![start, " changes it"],
                false => text![start, " turns ", before, " into ", after],
            };
            landing
                .report(analysis, report, severity, message)
                .compared(typed, landing.text())
                .help("print it without the conversion, or set a plain whole number");
        }
    }
}

fn is_another_number(origin: &Origin, bytes: &[u8]) -> bool {
    let digits = bytes.strip_prefix(b"-").unwrap_or(bytes);
    let Some(value) = origin.value().filter(|_| digits.iter().all(u8::is_ascii_digit)) else {
        return false;
    };
    let typed = value.typed.to_str();
    // Only a number is ever spelt by `print`, so for a string that step shows a conversion.
    let first_change = origin.events().filter_map(|event| match event {
        Event::Step { function, result: Some(result), .. } => Some((*function, &**result)),
        _ => None,
    });
    if first_change.last() != Some(("print", bytes)) {
        return false;
    }
    let (before, after) = (typed.parse::<f64>().ok(), String::from_utf8_lossy(bytes).parse().ok());
    match value.role {
        // `"0644" | int` is how a file mode gets its number.
        Role::String => {
            before != after
                && !typed.trim().is_empty()
                && !is_file_mode(&typed, value.path.keys().next())
        }
        Role::Number => {
            before.is_some_and(|number| number.fract() != 0.0 && Some(number.trunc()) == after)
        }
        _ => false,
    }
}

fn is_file_mode(typed: &str, key: Option<&str>) -> bool {
    typed.starts_with('0') && key.map(Meaning::of) == Some(Meaning::FileMode)
}
