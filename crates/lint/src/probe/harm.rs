//! What some changes broke, told without a further render.

use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_helm::render::RenderError;
use helmloupe_text::{Origin, ValuePath};

pub fn errors(analysis: &Analysis) -> &[RenderError] {
    analysis.rendered.as_ref().map_or(&[], |rendered| &rendered.errors)
}

pub fn new_errors<'a>(before: &Analysis, after: &'a Analysis) -> Vec<&'a RenderError> {
    let is_old = |new: &RenderError| {
        errors(before).iter().any(|old| (&old.span, &old.value) == (&new.span, &new.value))
    };
    errors(after).iter().filter(|error| !is_old(error)).collect()
}

/// The manifests and configs that do not parse, and did so before or were not there.
pub fn newly_broken<'a>(before: &Analysis, after: &'a Analysis) -> Vec<&'a Config> {
    let is_broken = |config: &&Config| config.reading.error.is_some();
    let old: Vec<_> = before.configs.iter().filter(is_broken).map(|config| &config.name).collect();
    after.configs.iter().filter(is_broken).filter(|config| !old.contains(&&config.name)).collect()
}

/// Of the `suspected` values in a config, the last that the parser saw before it gave up.
pub fn nearest_value(
    config: &Config,
    suspected: impl Fn(&ValuePath) -> bool,
) -> Option<(&ValuePath, &Origin)> {
    let error = config.reading.error.as_ref()?;
    let line_end = config.text.line_around(error.range.start).end;
    let seen = config.text.placements().take_while(|placement| placement.range().start <= line_end);
    let values = seen.filter_map(|it| Some((&it.origin().value()?.path, it.origin())));
    values.filter(|(path, _)| suspected(path)).last()
}
