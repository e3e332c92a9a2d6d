//! Named templates: where each is defined, and where it is called.

use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use super::action::action_around;
use helmloupe_helm::chart::Chart;
use helmloupe_text::{SourceFile, Span};

#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    /// Of the name, inside its quotes.
    pub span: Span,
    pub is_definition: bool,
}

impl Named {
    pub fn all_in(file: &Arc<SourceFile>) -> Vec<Self> {
        static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(r#"\b(?:(define|block)|include|template)\s+["`]([^"`\n]*)["`]"#).ok()
        });
        let found = PATTERN.iter().flat_map(|pattern| pattern.captures_iter(file.bytes()));
        let named = found.filter_map(|found| {
            let name = found.get(2)?;
            action_around(file.bytes(), name.start())?;
            let span = Span::new(file, name.range());
            Some(Self { name: span.source().into(), span, is_definition: found.get(1).is_some() })
        });
        named.collect()
    }

    /// In a chart and its subcharts. `tpl` may run a default or a file, so those count too.
    pub fn all_of(top: &Chart) -> Vec<Self> {
        let mut all = Vec::new();
        for chart in top.all() {
            let templates = chart.templates().iter().map(|it| &it.file);
            let others = chart
                .assets()
                .iter()
                .map(|it| &it.file)
                .chain(chart.values_file().map(|it| &it.file));
            all.extend(templates.chain(others).flat_map(Self::all_in));
        }
        all
    }

    pub fn at(file: &Arc<SourceFile>, at: usize) -> Option<Self> {
        Self::all_in(file)
            .into_iter()
            .find(|it| (it.span.range().start..=it.span.range().end).contains(&at))
    }
}
