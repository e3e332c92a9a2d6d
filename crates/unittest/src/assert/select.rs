//! Which documents of which templates an assertion is about.

use std::collections::BTreeSet;

use super::compare::Typing;
use super::{Miss, Trial};
use crate::render::Document;
use crate::suite::Selector;
use helmloupe_lint::check::did_you_mean;
use helmloupe_text::text;

pub struct Selected {
    pub template: String,
    pub all: Vec<Document>,
    pub chosen: Vec<Document>,
}

impl Trial<'_> {
    fn templates(&self) -> BTreeSet<String> {
        let (suite, test) = (self.case.suite, self.case.test);
        let named = |names: &[String]| names.iter().map(|name| suite.full_name(name)).collect();
        match (&self.output.merged, &self.assertion.template) {
            (Some(merged), _) => BTreeSet::from([merged.clone()]),
            (_, Some(own)) => BTreeSet::from([suite.full_name(own)]),
            _ if !test.templates.is_empty() => named(&test.templates),
            _ if suite.templates.is_empty()
                || suite.templates.iter().any(|it| it.contains('*')) =>
            {
                self.output.files.keys().cloned().collect()
            }
            _ => named(&suite.templates),
        }
    }

    pub(super) fn select(&self) -> Result<Vec<Selected>, Box<Miss>> {
        let (mut selected, selection) = (Vec::<Selected>::new(), &self.assertion.selection);
        for template in self.templates() {
            let miss = |miss: Miss| Box::new(Miss { template: Some(template.clone()), ..miss });
            let all = self.output.files.get(&template).cloned().flatten();
            let documents = all.as_deref().unwrap_or_default();
            let chosen = match (&selection.selector, selection.index) {
                (Some(selector), _) => selector.choose(documents).map_err(|it| miss(*it))?,
                (_, Some(index)) => Vec::from_iter(
                    usize::try_from(index).ok().and_then(|at| documents.get(at)).cloned(),
                ),
                _ => documents.to_vec(),
            };
            let so_far = chosen.len() + selected.iter().map(|it| it.chosen.len()).sum::<usize>();
            let refusal = match (&selection.selector, selection.index) {
                (Some(selector), _) if chosen.is_empty() && selector.skips_empty => continue,
                _ if all.is_none() => return Err(miss(self.absent(&template))),
                (Some(Selector { path, .. }), _) if chosen.is_empty() => {
                    format!("no document has the {path} that `documentSelector` asks for")
                }
                (Some(selector), _) if so_far > 1 && !selector.matches_many => {
                    "`documentSelector` finds several documents; `matchMany: true` allows that"
                        .into()
                }
                (None, Some(index)) if chosen.is_empty() => {
                    format!("there is no document {index}: the template gives {}", documents.len())
                }
                _ => {
                    selected.push(Selected { template, all: all.unwrap_or_default(), chosen });
                    continue;
                }
            };
            return Err(miss(Miss::new(refusal)));
        }
        Ok(selected)
    }

    fn absent(&self, template: &str) -> Miss {
        if let Some(failure) = &self.output.failure {
            let miss = Miss::from(failure.problem.clone());
            let start = "the render fails, but not in this template; name the one that does in `template`: ";
            return Miss { message: text![start, &miss.message], ..miss };
        }
        let charts = self.case.bench.chart.all();
        let names = || charts.iter().flat_map(|it| it.templates()).map(|it| it.name.as_str());
        Miss::new(if self.output.files.contains_key(template) {
            "only .yaml, .yml, .tpl and .txt files can be tested".into()
        } else if names().any(|name| name == template) {
            "it was not rendered: the suite's `templates` leave it out, or its chart is off".into()
        } else {
            format!(
                "there is no such template{}",
                did_you_mean(template, names()).unwrap_or_default()
            )
        })
    }
}

impl Selector {
    fn choose(&self, documents: &[Document]) -> Result<Vec<Document>, Box<Miss>> {
        let mut chosen = Vec::new();
        for document in documents {
            let found = document.find(&self.path)?;
            let fits = |node: &&_| self.value.as_ref().is_none_or(|it| Typing::Go.same(it, node));
            chosen.extend(found.iter().any(fits).then(|| document.clone()));
        }
        Ok(chosen)
    }
}
