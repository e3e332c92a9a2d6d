//! From the text of a suite's file to its suites.

use std::path::{Path, PathBuf};

use super::assertion::{Assertion, Selector};
use super::fields::{Fields, Unknown, wrong};
use super::{Selection, Setup, Suite, Test};
use crate::stream;
use helmloupe_formats::{Reading, yaml};
use helmloupe_project::Problem;
use helmloupe_template::semver::Constraint;
use helmloupe_template::semver::Version;
use helmloupe_text::data::{Node, locate};
use helmloupe_text::{Text, TextBuilder, text};

/// The release of helm-unittest whose behaviour this is.
const PLUGIN_VERSION: &str = "1.1.0";

/// Where a text of suites comes from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: &'a Path,
    pub route: &'a str,
    /// The files after `--values`.
    pub values: &'a [PathBuf],
    pub is_strict: bool,
    /// Whether a chart of suites rendered it.
    pub is_rendered: bool,
}

pub fn read_suites(text: &Text, source: Source<'_>) -> Result<Vec<Suite>, Problem> {
    let mut suites = Vec::new();
    for range in stream::parts(text) {
        let (part, reading) = parse(text.slice(range.clone()));
        if let Some(error) = &reading.error {
            // The message names a line, which has to be the file's.
            let above = "\n".repeat(text.line_at(range.start) - 1);
            let placed = yaml::read_v3(&text![above, &part]).error;
            let message = placed.map_or(error.message.clone(), |error| error.message);
            let at = error.range.start.min(part.len().saturating_sub(1));
            return Err(Problem::refused(message, part.spelt_at(at..at + 1)));
        }
        if let Some(root) = reading.root().filter(|root| !root.is_null()) {
            suites.push(suite(&locate(root, &part), source, suites.len())?);
        }
    }
    Ok(suites)
}

/// If an escape such as `"\."` keeps a suite from parsing, helm-unittest doubles every lone
/// backslash in it, and tries again.
fn parse(part: Text) -> (Text, Reading) {
    let (reading, bytes) = (yaml::read_v3(&part), part.as_bytes());
    if reading.error.is_none() {
        return (part, reading);
    }
    let (mut doubled, mut start) = (TextBuilder::new(), 0);
    for run in bytes.chunk_by(|a, b| (*a == b'\\') == (*b == b'\\')) {
        doubled.push_slice(&part, start..start + run.len());
        if run[0] == b'\\' && run.len() % 2 == 1 {
            doubled.push_for("\\", &part, start + run.len() - 1);
        }
        start += run.len();
    }
    let doubled = doubled.finish();
    let again = yaml::read_v3(&doubled);
    if again.error.is_none() { (doubled, again) } else { (part, reading) }
}

fn suite(root: &Node, source: Source<'_>, position: usize) -> Result<Suite, Problem> {
    let unknown = Unknown { is_strict: source.is_strict, ..Unknown::default() };
    let fields = Fields::of(Some(root), "a suite", &unknown)?;
    let folder = source.file.parent().unwrap_or(Path::new(""));
    let mut setup = Setup::read(&fields, folder)?;
    setup.values.extend(source.values.iter().map(|file| (file.clone(), None)));
    let skip = fields.inside("skip", |it| {
        let (reason, least) = (it.string("reason")?, it.string("minimumVersion")?);
        if let Some((node, least)) = it.get("minimumVersion").zip(least.as_ref())
            && Version::parse(least).is_err()
        {
            return Err(wrong(node, "`minimumVersion`", "a version, such as 1.0.0"));
        }
        let too_new = least.filter(|least| !is_reached(least));
        Ok(too_new.map(|least| format!("it needs helm-unittest {least}")).or(reason))
    })?;
    let read = |node| {
        let own = test(node, folder, &unknown)?;
        Ok(Test { setup: own.setup.over(&setup), skip: skip.clone().or(own.skip), ..own })
    };
    let name = fields.string("suite")?;
    let by_position = source.is_rendered.then(|| position.to_string());
    let suite = Suite {
        file: source.file.into(),
        snapshot_id: fields.string("snapshotId")?.or(by_position).unwrap_or_default(),
        route: source.route.into(),
        templates: fields.strings("templates")?,
        excluded: fields.strings("excludeTemplates")?,
        includes_crds: fields.flag("includeCrds")?,
        tests: fields.list("tests")?.into_iter().map(read).collect::<Result<_, Problem>>()?,
        name: name.unwrap_or_default(),
        warnings: Vec::new(),
    };
    fields.finish()?;
    if suite.tests.is_empty() {
        return Err(Problem::refused("the suite has no `tests`", root.place()));
    } else if source.is_rendered && suite.name.is_empty() {
        return Err(Problem::refused("a rendered suite needs a name in `suite`", root.place()));
    }
    Ok(Suite { warnings: unknown.warnings.take(), ..suite })
}

fn is_reached(least: &str) -> bool {
    let versions =
        Constraint::parse(&format!(">={least}")).ok().zip(Version::parse(PLUGIN_VERSION).ok());
    versions.is_some_and(|(wanted, own)| wanted.allows(&own))
}

fn test(node: &Node, folder: &Path, unknown: &Unknown) -> Result<Test, Problem> {
    let fields = Fields::of(Some(node), "a test", unknown)?;
    let selection = Selection {
        index: fields.integer("documentIndex")?,
        selector: fields.inside("documentSelector", Selector::read)?,
    };
    let (one, mut templates) = (fields.string("template")?, fields.strings("templates")?);
    if templates.is_empty() {
        templates.extend(one);
    }
    let assertion = |node| Assertion::read(node, &selection, unknown);
    let test = Test {
        name: fields.string("it")?.unwrap_or_default(),
        span: node.place(),
        setup: Setup::read(&fields, folder)?,
        templates,
        skip: fields.inside("skip", |it| it.string("reason"))?,
        skips_empty: selection.selector.as_ref().is_some_and(|it| it.skips_empty),
        assertions: fields.list("asserts")?.into_iter().map(assertion).collect::<Result<_, _>>()?,
    };
    fields.finish()?;
    match test.assertions.is_empty() {
        true => Err(Problem::refused("the test has no `asserts`", node.place())),
        false => Ok(test),
    }
}
