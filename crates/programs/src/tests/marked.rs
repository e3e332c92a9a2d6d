//! The cases of `cases/`. Each begins with a line `=== CONFIG [VERSION]`. A line `>>> …` after it is
//! a fault that it must give, and it must give no other.

use std::fs;
use std::path::Path;

use crate::{Fault, Problem, Recognized, Versions, readers};
use helmloupe_text::Text;

pub fn reader(name: &str) -> Recognized {
    Recognized::surely(readers().iter().find(|it| it.name == name).expect(name))
}

/// `None` if it does not parse.
pub fn faults(by: &Recognized, source: &str) -> Option<Vec<Fault>> {
    let text = Text::plain(source);
    let reading = by.read(by.reader.dialect.unwrap_or(&helmloupe_formats::KUBERNETES_YAML), &text);
    reading
        .error
        .is_none()
        .then(|| reading.root().map(|root| by.examine(&text, root).faults).unwrap_or_default())
}

fn shown(fault: &Fault, source: &str) -> String {
    let problem = match &fault.problem {
        Problem::Unknown { hint: Some(hint), .. } => match hint {
            crate::Hint::Since(version) => format!("unknown Since({version})"),
            crate::Hint::Until(version) => format!("unknown Until({version})"),
            hint => format!("unknown {hint:?}"),
        },
        Problem::Unknown { .. } => "unknown".into(),
        Problem::Invalid { .. } | Problem::Mismatch { .. } => "invalid".into(),
        Problem::Missing { needed, .. } => format!("missing {needed}"),
        Problem::Undefined { noun, .. } => format!("undefined {noun}"),
        Problem::Repeated { noun, .. } => format!("repeated {noun}"),
        Problem::Conflict { .. } => "conflict".into(),
        Problem::Expression { language, .. } => (*language).into(),
    };
    let place = source[fault.range.clone()].lines().next().unwrap_or_default();
    format!("{:?} {:?} [{place}] {problem}", fault.certainty, fault.outcome)
}

#[test]
fn each_case_gives_its_faults() {
    let mut wrong = Vec::new();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")).unwrap() {
        let path = file.unwrap().path();
        let cases = fs::read_to_string(&path).unwrap();
        assert!(cases.starts_with("=== "), "{path:?}");
        for case in cases.split("=== ").skip(1) {
            let (title, body) = case.split_once('\n').unwrap();
            let (name, version) = title.split_once(' ').unwrap_or((title, ""));
            let mut by = reader(name);
            by.version = Versions::of_tag(version);
            let (marks, lines): (Vec<_>, Vec<_>) =
                body.lines().partition(|it| it.starts_with(">>> "));
            let source = lines.join("\n") + "\n";
            let faults =
                faults(&by, &source).unwrap_or_else(|| panic!("{title} does not parse:\n{source}"));
            let found: Vec<_> =
                faults.iter().map(|it| format!(">>> {}", shown(it, &source))).collect();
            if found != marks {
                wrong.push(format!(
                    "{path:?}: {title}\nwanted:\n{}\nfound:\n{}",
                    marks.join("\n"),
                    found.join("\n")
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
