//! The assertions about what helmloupe itself finds.

use super::configs::within;
use super::select::Selected;
use super::{Miss, Trial};
use crate::suite::FindingFilter;
use helmloupe_analysis::Fate;
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_lint::check::{RulePattern, check_rules};
use helmloupe_lint::finding::Finding;
use helmloupe_text::{Origin, ValuePath, text};

/// The rules about a value that is changed on its way.
const OF_CHANGED_VALUES: [&str; 2] = ["escape", "types"];

/// Whether a value is the one that a test names, or lies inside it.
fn is_under(path: &ValuePath, named: &str) -> bool {
    path.ancestors().any(|it| it.to_string() == named)
}

fn reported(finding: &Finding) -> Miss {
    Miss { span: finding.span.clone(), ..Miss::new(text![finding.rule(), ": ", &finding.message]) }
}

impl Trial<'_> {
    pub(super) fn findings(&self, filter: &FindingFilter) -> Vec<Miss> {
        let (all, config) = (self.case.findings(), &self.assertion.config);
        let fits = |it: &&Finding| {
            it.severity >= filter.least
                && filter.rule.as_ref().is_none_or(|rule| rule.matches(it.page))
                && filter
                    .value
                    .as_ref()
                    .is_none_or(|named| it.value.as_ref().is_some_and(|it| is_under(it, named)))
                && (config.is_none() || it.config == *config)
        };
        let found: Vec<_> = all.findings.iter().filter(fits).collect();
        match (self.assertion.is_negated, &all.refusal) {
            // No rule judges a chart that does not render, so their silence says nothing.
            (true, Some(refusal)) if found.is_empty() => vec![refusal.clone().into()],
            (true, _) if found.is_empty() => Vec::from_iter(self.unknown_name(filter)),
            (true, _) => found.into_iter().map(reported).collect(),
            (false, _) if found.is_empty() => {
                let others = all.findings.iter().filter(|it| it.is_loud()).map(reported);
                [Miss::new("there is no such finding")].into_iter().chain(others).collect()
            }
            (false, _) => Vec::new(),
        }
    }

    /// A filter that names nothing would let every finding through.
    fn unknown_name(&self, filter: &FindingFilter) -> Option<Miss> {
        let configs = &self.case.findings().configs;
        let config = self.assertion.config.as_ref().filter(|name| !configs.contains(name));
        let config = config.map(|name| Miss::new(format!("there is no config `{name}`")));
        config.or_else(|| self.unknown_value(filter.value.as_ref()?))
    }

    fn unknown_value(&self, path: &str) -> Option<Miss> {
        let is_known = |key: &str| self.is_spelt_anywhere(key.trim_matches(['"', '\\']));
        let mut keys = path.split(['.', '[', ']']).filter(|key| key.parse::<usize>().is_err());
        (path.starts_with('.') || !keys.all(is_known))
            .then(|| Miss::new(format!("there is no value `{path}`")))
    }

    pub(super) fn arrival(
        &self,
        value: &str,
        selected: &[Selected],
    ) -> Result<Vec<Miss>, Box<Miss>> {
        if let Some(miss) = self.unknown_value(value) {
            return Ok(vec![miss]);
        }
        let analysis = self.case.whole();
        let mut targets = Vec::new();
        match &self.assertion.config {
            Some(name) => {
                targets.extend(self.named(name, selected)?.into_iter().map(|(.., id)| id))
            }
            None => {
                for (of, document) in
                    selected.iter().flat_map(|it| it.chosen.iter().map(move |one| (it, one)))
                {
                    targets.extend(self.manifest(&of.template, document)?);
                }
            }
        }
        let inside = targets.iter().flat_map(|id| within(analysis, *id));
        let holds = |origin: &Origin| origin.value().is_some_and(|it| is_under(&it.path, value));
        let holders =
            Vec::from_iter(inside.filter(|(_, it)| it.text.origins().any(holds)).map(|(id, _)| id));
        let harm = match holders.is_empty() {
            true => Some(Miss::new(format!("`{value}` is not in the output"))),
            false => self.harm(value, &holders),
        };
        Ok(Vec::from_iter(match self.assertion.is_negated {
            true => harm.is_none().then(|| Miss::new(format!("`{value}` arrives intact"))),
            false => harm,
        }))
    }

    /// What goes wrong with a value in the configs that hold it, or on its way into them.
    fn harm(&self, value: &str, holders: &[ConfigId]) -> Option<Miss> {
        let analysis = self.case.whole();
        let outwards =
            |id: &ConfigId| std::iter::successors(Some(*id), |id| analysis.configs[*id].parent);
        let on_the_way = Vec::from_iter(holders.iter().flat_map(outwards));
        let families = OF_CHANGED_VALUES.map(|name| name.parse::<RulePattern>());
        let findings =
            check_rules(analysis, |page| families.iter().flatten().any(|it| it.matches(page)));
        let is_about_it = |it: &&Finding| {
            it.is_loud()
                && it.value.as_ref().is_some_and(|path| is_under(path, value))
                && (it.marks.is_empty()
                    || it.marks.iter().any(|mark| on_the_way.contains(&mark.config)))
        };
        let in_config = |id: &ConfigId| {
            let config = &analysis.configs[*id];
            let (name, reader) = (config.name.as_str(), config.dialect()?.name);
            if let Some(error) = &config.reading.error {
                let miss = Miss::new(text![reader, " cannot read `", name, "`: ", &error.message]);
                return Some(Miss { span: config.text.written_at(error.range.clone()), ..miss });
            }
            let mut arrivals = analysis.arrivals(*id);
            arrivals.retain(|it| it.origin.value().is_some_and(|it| is_under(&it.path, value)));
            let is_comment = arrivals.iter().all(|it| it.fate == Fate::InComment);
            let lost = arrivals.iter().find(|it| is_comment || it.fate.is_damage())?;
            let how =
                if is_comment { "as a comment".into() } else { text!["as `", &lost.read, "`"] };
            let miss = Miss::new(text![reader, " reads `", value, "` in `", name, "` ", how]);
            Some(Miss { span: config.text.written_at(lost.range.clone()), ..miss })
        };
        findings
            .iter()
            .find(is_about_it)
            .map(reported)
            .or_else(|| on_the_way.iter().find_map(in_config))
    }
}
