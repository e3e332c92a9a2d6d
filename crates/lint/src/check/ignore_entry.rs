//! An entry of `ignore` in the configuration.

use std::str::FromStr;

use serde::Deserialize;

use super::root::Root;
use super::rule_pattern::RulePattern;
use super::written::{Parsed, PathPattern};
use crate::finding::Finding;
use helmloupe_analysis::consumer::fits;

#[derive(Clone, Debug)]
struct Reason;

impl FromStr for Reason {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        if text.trim().is_empty() { Err("say why the finding is ignored") } else { Ok(Self) }
    }
}

/// Silences the findings that meet all of its conditions.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with a `rule` and a `reason`")]
pub struct Ignore {
    pub rule: Parsed<RulePattern>,
    file: Option<Parsed<PathPattern>>,
    value: Option<String>,
    resource: Option<String>,
    config: Option<String>,
    #[serde(rename = "reason")]
    _reason: Parsed<Reason>,
}

impl Ignore {
    pub fn covers(&self, finding: &Finding, root: &Root) -> bool {
        let is_met = |pattern: &Option<String>, name: &Option<String>| {
            pattern.as_ref().is_none_or(|it| name.as_ref().is_some_and(|name| fits(it, name)))
        };
        let in_file = |Parsed(pattern): &Parsed<PathPattern>| {
            let mut places = finding.span.iter().chain(finding.related.iter().map(|it| &it.span));
            places.any(|place| pattern.covers(&root.written(place.file.name())))
        };
        let about_value = |pattern: &String| {
            let mut paths = finding.value.iter().flat_map(|path| path.ancestors());
            paths.any(|path| fits(pattern, &path.to_string()))
        };
        self.rule.0.matches(finding.page)
            && self.file.as_ref().is_none_or(in_file)
            && self.value.as_ref().is_none_or(about_value)
            && is_met(&self.resource, &finding.resource)
            && is_met(&self.config, &finding.config)
    }
}
