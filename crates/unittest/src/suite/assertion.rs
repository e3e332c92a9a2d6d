//! One item of `asserts`.

use std::cmp::Ordering;

use super::fields::{Fields, Unknown, wrong};
use crate::path::Path;
use helmloupe_lint::check::RulePattern;
use helmloupe_lint::finding::Severity;
use helmloupe_project::Problem;
use helmloupe_text::Span;
use helmloupe_text::data::{Node, Style};

pub struct Assertion {
    pub name: &'static str,
    pub span: Option<Span>,
    pub check: Check,
    /// By its name or by `not`, but not by both.
    pub is_negated: bool,
    pub template: Option<String>,
    pub selection: Selection,
    /// The config that it is about, in place of the manifest.
    pub config: Option<String>,
}

#[derive(Clone)]
pub struct Selection {
    pub index: Option<i64>,
    /// It goes before the index.
    pub selector: Option<Selector>,
}

#[derive(Clone)]
pub struct Selector {
    pub path: Path,
    /// Without one, the path has only to exist.
    pub value: Option<Node>,
    pub matches_many: bool,
    pub skips_empty: bool,
}

pub enum Check {
    /// Of each value that the path finds.
    At(Path, ValueCheck),
    /// Of a whole text, such as `NOTES.txt`.
    Raw(ValueCheck),
    Documents {
        count: i64,
        is_filter_aware: bool,
    },
    /// The keys and values that one document, or each, must have.
    Document {
        wanted: Vec<(&'static [&'static str], String)>,
        any: bool,
    },
    SameLengths {
        paths: Vec<Path>,
        count: Option<i64>,
    },
    Fails {
        message: Option<String>,
        pattern: Option<String>,
    },
    Finding(FindingFilter),
    Arrives(String),
}

pub enum ValueCheck {
    Exists,
    Empty,
    Equal {
        value: Node,
        is_base64: bool,
    },
    /// `beyond` is the side of `value` that passes.
    Bound {
        value: Node,
        beyond: Ordering,
    },
    /// helm-unittest's `notGreaterOrEqual`, which passes whichever is greater.
    Comparable(Node),
    Matches {
        pattern: String,
        is_base64: bool,
    },
    Contains {
        content: Node,
        count: Option<i64>,
        any: bool,
    },
    Subset(Node),
    Length(i64),
    Type(String),
    Snapshot {
        wanted: Option<String>,
        unwanted: Option<String>,
    },
}

pub struct FindingFilter {
    pub rule: Option<RulePattern>,
    pub value: Option<String>,
    pub least: Severity,
}

type Reader = fn(&Fields<'_>) -> Result<Check, Problem>;

/// Each assertion's names, then the names of its opposite.
const KINDS: &[(&[&str], &[&str], Reader)] = &[
    (&["exists", "isNotNull"], &["notExists", "isNull"], |it| at(it, ValueCheck::Exists)),
    (&["isNullOrEmpty", "isEmpty"], &["isNotNullOrEmpty", "isNotEmpty"], |it| {
        at(it, ValueCheck::Empty)
    }),
    (&["equal"], &["notEqual"], |it| {
        at(it, ValueCheck::Equal { value: it.any("value"), is_base64: it.flag("decodeBase64")? })
    }),
    (&["equalRaw"], &["notEqualRaw"], |it| {
        it.string("value")?;
        let value = it.get("value").cloned().unwrap_or_else(|| string(""));
        Ok(Check::Raw(ValueCheck::Equal { value, is_base64: false }))
    }),
    (&["greaterOrEqual"], &[], |it| bound(it, Ordering::Greater)),
    (&["notGreaterOrEqual"], &[], |it| at(it, ValueCheck::Comparable(it.any("value")))),
    (&["lessOrEqual"], &["notLessOrEqual"], |it| bound(it, Ordering::Less)),
    (&["matchRegex"], &["notMatchRegex"], |it| at(it, matches(it, it.flag("decodeBase64")?)?)),
    (&["matchRegexRaw"], &["notMatchRegexRaw"], |it| matches(it, false).map(Check::Raw)),
    (&["contains"], &["notContains"], |it| {
        let (content, count) = (it.any("content"), it.integer("count")?);
        at(it, ValueCheck::Contains { content, count, any: it.flag("any")? })
    }),
    (&["isSubset"], &["isNotSubset"], |it| at(it, ValueCheck::Subset(it.any("content")))),
    (&["isType"], &["isNotType"], |it| {
        at(it, ValueCheck::Type(it.string("type")?.unwrap_or_default()))
    }),
    (&["lengthEqual"], &["notLengthEqual"], lengths),
    (&["isKind"], &[], |it| field(it, "kind")),
    (&["isAPIVersion"], &[], |it| field(it, "apiVersion")),
    (&["hasDocuments"], &[], |it| {
        let count = it.integer("count")?.unwrap_or_default();
        Ok(Check::Documents { count, is_filter_aware: it.flag("filterAware")? })
    }),
    (&["containsDocument"], &[], document),
    (&["failedTemplate"], &["notFailedTemplate"], |it| {
        Ok(Check::Fails {
            message: it.string("errorMessage")?,
            pattern: it.string("errorPattern")?,
        })
    }),
    (&["matchSnapshot"], &[], |it| {
        let pattern = |key| {
            let pattern = it.inside(key, |it| it.string("pattern"))?;
            Ok::<_, Problem>(pattern.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()))
        };
        let (wanted, unwanted) = (pattern("matchRegex")?, pattern("notMatchRegex")?);
        at(it, ValueCheck::Snapshot { wanted, unwanted })
    }),
    (&["matchSnapshotRaw"], &[], |_| {
        Ok(Check::Raw(ValueCheck::Snapshot { wanted: None, unwanted: None }))
    }),
    (&["hasFinding"], &["noFindings"], finding),
    (&["arrivesIntact"], &[], |it| Ok(Check::Arrives(it.string("value")?.unwrap_or_default()))),
];

fn string(text: &str) -> Node {
    Node::string(text.into(), Style::DoubleQuoted, 0..0)
}

fn at(fields: &Fields<'_>, check: ValueCheck) -> Result<Check, Problem> {
    Ok(Check::At(Path::new(&fields.string("path")?.unwrap_or_default()), check))
}

fn bound(fields: &Fields<'_>, beyond: Ordering) -> Result<Check, Problem> {
    at(fields, ValueCheck::Bound { value: fields.any("value"), beyond })
}

fn matches(fields: &Fields<'_>, is_base64: bool) -> Result<ValueCheck, Problem> {
    Ok(ValueCheck::Matches { pattern: fields.string("pattern")?.unwrap_or_default(), is_base64 })
}

fn field(fields: &Fields<'_>, key: &str) -> Result<Check, Problem> {
    let value = string(&fields.string("of")?.unwrap_or_default());
    Ok(Check::At(Path::new(key), ValueCheck::Equal { value, is_base64: false }))
}

fn lengths(fields: &Fields<'_>) -> Result<Check, Problem> {
    let (mut paths, count) = (fields.strings("paths")?, fields.integer("count")?);
    match (fields.string("path")?, count) {
        (None, _) => {
            paths.sort();
            paths.dedup();
            Ok(Check::SameLengths { paths: paths.iter().map(|it| Path::new(it)).collect(), count })
        }
        (Some(_), Some(count @ 0..)) if paths.is_empty() => at(fields, ValueCheck::Length(count)),
        // It takes `path` with `count`, or else `paths`. Anything else fails when it is run.
        _ => Ok(Check::SameLengths { paths: Vec::new(), count }),
    }
}

fn document(fields: &Fields<'_>) -> Result<Check, Problem> {
    let mut wanted: Vec<(&[&str], _)> = vec![
        (&["kind"], fields.string("kind")?.unwrap_or_default()),
        (&["apiVersion"], fields.string("apiVersion")?.unwrap_or_default()),
    ];
    wanted.extend(fields.string("name")?.map(|it| (&["metadata", "name"][..], it)));
    wanted.extend(fields.string("namespace")?.map(|it| (&["metadata", "namespace"][..], it)));
    Ok(Check::Document { wanted, any: fields.flag("any")? })
}

fn finding(fields: &Fields<'_>) -> Result<Check, Problem> {
    let rule = fields.string("rule")?.map(|name| name.parse::<RulePattern>()).transpose();
    let rule = rule.map_err(|it| Problem::refused(it.to_string(), fields.any("rule").place()))?;
    let least = match fields.string("severity")?.as_deref() {
        Some("error") => Severity::Error,
        Some("warning") => Severity::Warning,
        Some("note") => Severity::Note,
        None if rule.is_some() => Severity::Note,
        None => Severity::Warning,
        Some(_) => {
            return Err(wrong(&fields.any("severity"), "`severity`", "error, warning or note"));
        }
    };
    Ok(Check::Finding(FindingFilter { rule, value: fields.string("value")?, least }))
}

impl Selector {
    pub(super) fn read(fields: &Fields<'_>) -> Result<Option<Self>, Problem> {
        let value = fields.get("value").cloned();
        let matches_many = fields.flag("matchMany")?;
        let skips_empty = fields.flag("skipEmptyTemplates")?;
        let path = fields.string("path")?.map(|path| Path::new(&path));
        Ok(path.map(|path| Self { path, value, matches_many, skips_empty }))
    }
}

impl Assertion {
    /// The test's `documentIndex` replaces the assertion's, but its selector only fills in.
    pub(super) fn read(
        node: &Node,
        of_test: &Selection,
        unknown: &Unknown,
    ) -> Result<Self, Problem> {
        let fields = Fields::of(Some(node), "an assertion", unknown)?;
        let named = KINDS.iter().flat_map(|(names, opposites, read)| {
            let all =
                names.iter().map(|it| (*it, false)).chain(opposites.iter().map(|it| (*it, true)));
            all.map(move |(name, is_opposite)| (name, is_opposite, read))
        });
        let present: Vec<_> = named.filter(|(name, ..)| fields.entry(name).is_some()).collect();
        let fields = fields.of_parameters();
        let (not, template) = (fields.flag("not")?, fields.string("template")?);
        let index = of_test.index.or(fields.integer("documentIndex")?).filter(|it| *it != -1);
        let selector = fields.inside("documentSelector", Selector::read)?;
        if let Some(given) = fields.get("documentSelector").filter(|_| selector.is_none()) {
            return Err(wrong(given, "`documentSelector`", "given a `path`"));
        }
        let selection = Selection { index, selector: selector.or(of_test.selector.clone()) };
        let beside = fields.string("config")?;
        let [(name, is_opposite, read)] = present[..] else {
            let message = match (&present[..], fields.rest().first()) {
                ([(a, ..), (b, ..), ..], _) => format!("`{a}` and `{b}` must be two items"),
                (_, Some((it, hint))) => {
                    format!("there is no assertion `{}`{hint}", it.name().to_str())
                }
                _ => "this item names no assertion".into(),
            };
            return Err(Problem::refused(message, node.place()));
        };
        let (check, config) = fields.inside(name, |it| Ok((read(it)?, it.string("config")?)))?;
        fields.finish()?;
        let (span, is_negated) = (node.place(), not != is_opposite);
        let (check, is_negated) = match check {
            Check::At(path, ValueCheck::Comparable(value)) if not => {
                (Check::At(path, ValueCheck::Bound { value, beyond: Ordering::Greater }), false)
            }
            check => (check, is_negated),
        };
        Ok(Self { name, span, check, is_negated, template, selection, config: config.or(beside) })
    }

    pub fn needs_output(&self) -> bool {
        !self.expects_failure() && !matches!(self.check, Check::Finding(_))
    }

    /// Whether it is about a render that fails. A negated one with a message wants another message.
    pub fn expects_failure(&self) -> bool {
        let Check::Fails { message, pattern } = &self.check else { return false };
        !self.is_negated
            || (self.name == "failedTemplate" && message.as_ref().or(pattern.as_ref()).is_some())
    }
}
