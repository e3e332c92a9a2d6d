//! What the templates could have rendered under other values, which excuses a dead reference.

use memchr::memmem;

use helmloupe_analysis::Analysis;
use helmloupe_kube::Resource;
use helmloupe_text::{Origin, SourceFile};

const WORKLOADS: [&str; 3] = ["Deployment", "StatefulSet", "DaemonSet"];

/// Where a file has `key`, with the word `value` later on its line.
fn places_of<'a>(
    file: &'a SourceFile,
    key: &'a str,
    value: &'a str,
) -> impl Iterator<Item = usize> {
    memmem::find_iter(file.bytes(), key).filter(move |at| {
        let rest = file.bytes()[at + key.len()..].split(|byte| *byte == b'\n').next();
        let rest = String::from_utf8_lossy(rest.unwrap_or_default());
        let mut words = rest.split(|c: char| !c.is_alphanumeric() && c != '-');
        words.any(|word| word == value)
    })
}

/// Whether the byte at `offset` of a template is in the output.
fn is_rendered(analysis: &Analysis, file: &SourceFile, offset: usize) -> bool {
    analysis.resources.iter().flat_map(|it| it.text.runs()).any(|run| {
        let start = run.offset_of(0);
        (start..start + run.range().len()).contains(&offset)
            && run.origin.file().is_some_and(|it| it.name() == file.name())
    })
}

/// Whether a file that wrote part of `resource` declares a port of this name in lines that were
/// not rendered.
pub fn has_unrendered_port(analysis: &Analysis, resource: &Resource, name: &str) -> bool {
    let mut files: Vec<_> = resource.text.origins().filter_map(Origin::file).collect();
    files.sort_by_key(|file| file.name());
    files.dedup_by_key(|file| file.name());
    files.iter().any(|file| {
        let is_in_port = |at: usize| {
            let line = file.position(at).line;
            let around =
                file.line_range(line.saturating_sub(2).max(1)).start..file.line_range(line + 2).end;
            memmem::find(&file.bytes()[around], b"ort:").is_some()
        };
        places_of(file, "name:", name).any(|at| is_in_port(at) && !is_rendered(analysis, file, at))
    })
}

/// Whether the chart that wrote `resource` has a template for one of these kinds that gave nothing.
pub fn has_unrendered(analysis: &Analysis, resource: &Resource, kinds: &[&str]) -> bool {
    let Some(chart) = analysis.input.chart() else { return false };
    let wrote = |file: &SourceFile, resource: &Resource| {
        resource.text.origins().filter_map(Origin::file).any(|it| it.name() == file.name())
    };
    let is_unrendered = |file: &SourceFile, kind: &&str| {
        places_of(file, "\nkind:", kind).next().is_some()
            && !analysis.resources.iter().any(|it| it.kind() == *kind && wrote(file, it))
    };
    let authors =
        chart.all().into_iter().filter(|it| it.template_files().any(|f| wrote(f, resource)));
    let mut files = authors.flat_map(|chart| chart.template_files());
    files.any(|file| kinds.iter().any(|kind| is_unrendered(file, kind)))
}

/// Whether pods may come from elsewhere: a workload that is switched off, or an operator.
pub fn may_have_other_pods(analysis: &Analysis, resource: &Resource) -> bool {
    const MAKE_NO_PODS: [&str; 6] = ["Monitor", "Rule", "Route", "Certificate", "Issuer", "Policy"];
    let may_make_pods = |it: &Resource| {
        it.kind() == "CustomResourceDefinition"
            || (!it.is_built_in() && !MAKE_NO_PODS.iter().any(|end| it.kind().ends_with(end)))
    };
    analysis.resources.iter().any(may_make_pods) || has_unrendered(analysis, resource, &WORKLOADS)
}
