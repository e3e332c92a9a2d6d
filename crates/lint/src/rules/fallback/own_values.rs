//! The values.yaml of the chart being checked, where that is the user's to edit.

use helmloupe_analysis::Analysis;
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, SourceFile, ValueOrigin};

fn own_file(analysis: &Analysis) -> Option<&SourceFile> {
    let file = &analysis.input.chart()?.values_file()?.file;
    file.disk_path().is_some().then_some(file)
}

/// `None` for a chart that is packaged or was fetched.
pub fn own_defaults(analysis: &Analysis) -> Option<&Node> {
    own_file(analysis)?;
    Some(analysis.input.chart()?.defaults(analysis.input.options.helm))
}

pub fn is_own_default(analysis: &Analysis, value: &ValueOrigin) -> bool {
    let place = value.key_span.as_ref().or(value.span.as_ref());
    value.layer == Layer::Default
        && place.zip(own_file(analysis)).is_some_and(|(place, own)| place.file.name() == own.name())
}
