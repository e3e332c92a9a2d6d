//! Applying and updating the baseline.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use helmloupe_lint::check::FailOn;
use helmloupe_lint::finding::Severity;
use helmloupe_project::{Problem, Project};
use helmloupe_report::{Baseline, Report, ShownFinding, counted};
use helmloupe_text::{SourceFile, write_atomically};

#[derive(Clone, Debug, Default)]
pub struct BaselineUse {
    /// In place of the configured one.
    pub file: Option<PathBuf>,
    pub updates: bool,
    /// Whether the configured one is passed over.
    pub is_off: bool,
}

/// The baseline of a run, read before the work starts so that a fault in it is told at once.
pub struct Accepted {
    path: PathBuf,
    baseline: Baseline,
    updates: bool,
}

impl Accepted {
    pub fn load(wish: &BaselineUse, project: &Project) -> Result<Option<Self>, Problem> {
        let updates = wish.updates;
        let path = match (&wish.file, project.settings().baseline()) {
            (Some(path), _) => path.clone(),
            (None, Some(path)) if !wish.is_off => project.admit(&path).map(|()| path)?,
            _ if updates => {
                return Err(Problem::unusable(
                    "--update-baseline needs --baseline FILE, or `baseline` in .helmloupe.yaml",
                ));
            }
            _ => return Ok(None),
        };
        let name = path.display();
        let unreadable = |cause: String| Problem::unusable(format!("cannot read {name}: {cause}"));
        let baseline = match SourceFile::read(&path) {
            Ok(file) if updates && file.bytes().is_empty() => Baseline::default(),
            Ok(file) => Baseline::parse(file.bytes()).map_err(|it| unreadable(it.to_string()))?,
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(unreadable(error.to_string()));
            }
            Err(_) if updates => Baseline::default(),
            Err(_) => {
                let message = format!("there is no baseline {name}; --update-baseline writes it");
                return Err(Problem::unusable(message));
            }
        };
        Ok(Some(Self { path, baseline, updates }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives a remark if some entries have no finding any more.
    pub fn apply(
        mut self,
        report: &mut Report,
        is_whole: bool,
        fail_on: FailOn,
    ) -> Result<Option<String>, Problem> {
        let name = self.path.display();
        if self.updates {
            let counts = |it: &ShownFinding| {
                it.severity > Severity::Note || fail_on.is_reached_by(it.severity)
            };
            self.baseline.update(report, is_whole, counts);
            let json = self.baseline.to_json().map_err(std::io::Error::from);
            json.and_then(|json| write_atomically(&self.path, json.as_bytes()))
                .map_err(|cause| Problem::unusable(format!("cannot write {name}: {cause}")))?;
        }
        let stale = self.baseline.apply(report);
        Ok((stale > 0).then(|| {
            let stale = counted(stale, "finding");
            format!(
                "note: {name} still has {stale} that this run does not; --update-baseline tidies it"
            )
        }))
    }
}
