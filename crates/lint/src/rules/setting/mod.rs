//! A config parses, and its program will refuse or ignore one of its settings.

mod conflict;
mod duplicate_name;
mod invalid_expression;
mod invalid_value;
mod missing;
mod undefined_name;
mod unknown;

pub use conflict::Conflict;
pub use duplicate_name::DuplicateName;
pub use invalid_expression::InvalidExpression;
pub use invalid_value::InvalidValue;
pub use missing::MissingSetting;
pub use undefined_name::UndefinedName;
pub use unknown::UnknownSetting;

use crate::finding::{Draft, Report, Severity};
use crate::rules::wording;
use helmloupe_analysis::consumer::Slot;
use helmloupe_analysis::{Analysis, SettingFault};
use helmloupe_programs::{Certainty, Outcome};
use helmloupe_text::{Text, text};

/// Adds a finding where the setting was typed. Its message ends in what the program will do.
fn add<'r>(
    analysis: &Analysis,
    report: &'r mut Report<'_>,
    found: &SettingFault,
    what: Text,
) -> Draft<'r> {
    let SettingFault { config: id, by, fault } = found;
    let (config, program) = (&analysis.configs[*id], &by.reader.program);
    let severity = match fault.certainty {
        Certainty::Certain if !matches!(fault.outcome, Outcome::Ignored | Outcome::Fails) => {
            Severity::Error
        }
        Certainty::Certain | Certainty::Likely => Severity::Warning,
        Certainty::Possible => Severity::Note,
    };
    let does = match fault.outcome {
        Outcome::Refused if config.slot == Slot::Manifest => "refuse the resource".into(),
        Outcome::Refused => format!("refuse {}", wording::title(config)),
        Outcome::Dropped => "run without that part".into(),
        Outcome::Fails => "fail when it comes to use it".into(),
        Outcome::Ignored => "ignore it".into(),
        Outcome::Misread => "use another value".into(),
    };
    let will = if fault.certainty == Certainty::Possible { "may" } else { "will" };
    let message = text![what, format!(", so {program} {will} {does}")];
    let range = fault.range.clone();
    // The first byte may be a quote that the template put around the value.
    let mut starts = range.clone().take(2);
    let origin = starts
        .find_map(|at| Some((at, config.text.origin_at(at).filter(|it| it.carries_value())?)));
    let written = config.text.written_at(range.clone());
    let typed = origin.and_then(|(at, _)| wording::typed_at(config, at..range.end));
    let finding = report.add(severity, typed.or(written), message).config(*id, range);
    match origin {
        Some((_, origin)) => finding.origin(origin),
        None => finding,
    }
}
