use crate::analysis::Analysis;
use crate::data::{Entry, Style};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use crate::text;

rule! {
    /// Part of a config is indented too little, and becomes entries of the ConfigMap or Secret.
    ///
    /// The manifest is still valid. The config ends early, and the pod gets stray files.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: collector
    /// data:
    ///   config.yaml: |
    ///     labels:
    ///       {{- toYaml .Values.labels | nindent 2 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// labels: {team: payments}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: collector
    /// data:
    ///   config.yaml: |
    ///     labels:
    ///       {{- toYaml .Values.labels | nindent 6 }}
    /// ```
    pub struct LeftItsBlock = "syntax/left-its-block";
}

impl Rule for LeftItsBlock {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for resource in
            analysis.resources.iter().filter(|it| it.is_core("ConfigMap") || it.is_core("Secret"))
        {
            let maps =
                ["data", "stringData"].into_iter().filter_map(|field| resource.node.get(field));
            for [block, next] in maps.flat_map(|map| map.entries().array_windows()) {
                let Some(origin) = next.name().origins().next().filter(|_| awaits_more(block))
                else {
                    continue;
                };
                let is_pasted =
                    origin.action().is_some_and(|action| action.source().contains("indent"));
                let is_another_action =
                    block.name().origins().next().is_none_or(|own| own.action() != origin.action());
                if is_pasted && is_another_action {
                    let message = text![
                        wording::quoted(next.name()),
                        " is an entry of its own, and not a part of ",
                        block.name()
                    ];
                    report
                        .in_resource(Severity::Warning, resource, &next.key, message)
                        .origin(origin)
                        .help("indent it further than the key of the block");
                }
            }
        }
    }
}

/// Whether an entry is a block with nothing in it, or whose last line is a key with nothing under it.
fn awaits_more(entry: &Entry) -> bool {
    let is_block = entry.value.as_scalar().is_some_and(|scalar| scalar.style == Style::Literal);
    is_block && matches!(entry.value.text().as_bytes().trim_ascii_end(), [] | [.., b':'])
}
