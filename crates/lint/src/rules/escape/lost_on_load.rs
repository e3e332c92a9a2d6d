use memchr::memmem;

use crate::finding::{Report, Severity};
use crate::rules::Rule;
use crate::rules::fallback::own_defaults;
use helmloupe_analysis::Analysis;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Origin, ValueOrigin};

rule! {
    /// An unquoted value starts with `!` or `&`, which YAML reads as a tag or an anchor.
    ///
    /// Helm drops it without a word, up to the first space. A generated password is the usual
    /// victim, and arrives empty. YAML's own tags, such as `!!str`, and anchors that are used are
    /// left alone.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: database
    /// stringData:
    ///   password: {{ .Values.password | quote }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// password: !Xk29fq7
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// password: "!Xk29fq7"
    /// ```
    pub struct LostOnLoad = "escape/lost-on-load";
}

const YAML_TAGS: [&str; 10] = [
    "!",
    "!!str",
    "!!null",
    "!!int",
    "!!float",
    "!!bool",
    "!!binary",
    "!!timestamp",
    "!!map",
    "!!seq",
];

impl Rule for LostOnLoad {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let layers = analysis.input.values().into_iter().flat_map(|values| values.layers());
        let trees = layers.filter(|it| it.is_yaml()).map(|it| it.tree(analysis.input.options.helm));
        for tree in trees.chain(own_defaults(analysis)) {
            tree.walk(&mut |_, node| {
                let Some(value) = node.origin().and_then(Origin::value) else { return };
                let Some((sign, meaning)) = lost_start(node, value) else { return };
                let read =
                    if node.text().is_empty() { "as empty" } else { "without its first word" };
                let message = format!(
                    "Helm reads `{}` {read}, because `{sign}` starts a YAML {meaning}",
                    value.path
                );
                report
                    .add(
                        Severity::Warning,
                        value.key_span.clone().or_else(|| value.span.clone()),
                        message,
                    )
                    .path(&value.path)
                    .help("put the value in quotes");
            });
        }
    }
}

/// The sign that a value starts with and what YAML takes it for, if that was not meant.
fn lost_start(node: &Node, value: &ValueOrigin) -> Option<(char, &'static str)> {
    node.as_scalar().filter(|it| it.style == Style::Plain)?;
    let (file, rest) = match (&value.key_span, &value.span) {
        (Some(key), _) => (&key.file, key.file.bytes()[key.range().end..].strip_prefix(b":")?),
        (None, Some(item)) => (&item.file, &item.file.bytes()[item.range().start..]),
        (None, None) => return None,
    };
    let word = rest.split(|it| *it == b'\n').next()?.trim_ascii().split(|it| *it == b' ').next()?;
    let is_empty = node.text().is_empty();
    match word {
        [b'!', ..] if !YAML_TAGS.iter().any(|it| it.as_bytes() == word) => Some(('!', "tag")),
        [b'&', name @ ..] if is_empty => {
            let alias = [b"*", name].concat();
            memmem::find(file.bytes(), &alias).is_none().then_some(('&', "anchor"))
        }
        _ => None,
    }
}
