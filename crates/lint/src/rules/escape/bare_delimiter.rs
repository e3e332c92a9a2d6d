use std::cell::LazyCell;

use super::delimiters::{self, Spot};
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::consumer::{Config, ConfigId, Slot};
use helmloupe_analysis::{Analysis, Scalars};
use helmloupe_text::{Placement, Role};

rule! {
    /// A value contains the quote or separator that ends it, in a language that has no parser here.
    ///
    /// CQL, Ruby, a JAAS line and the like have no dialect, but in all of them a quote ends the
    /// string that it began. That is reported for a password, for source code, and after a `=`. Also
    /// known: a space in a libpq connection string, a `:` or `\` in `.pgpass`, and a
    /// `&` or the separator in the replacement of `sed`'s `s` command.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   init.cql: |
    ///     CREATE USER app WITH PASSWORD '{{ .Values.password }}';
    /// ```
    ///
    /// ```yaml values.yaml
    /// password: o'clock99
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   init.cql: |
    ///     CREATE USER app WITH PASSWORD '{{ .Values.password | replace "'" "''" }}';
    /// ```
    pub struct BareDelimiter = "escape/bare-delimiter";
}

impl Rule for BareDelimiter {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs().filter(|(_, it)| it.reading.error.is_none()) {
            let scalars = LazyCell::new(|| Scalars::of(config));
            for placement in config.text.placements().filter(|it| is_suspect(config, it)) {
                let (origin, range) = (placement.origin(), placement.range());
                let Some(value) = origin.value() else { continue };
                let (text, within) = if config.consumer.is_none() {
                    (&config.text, range.clone())
                } else {
                    let pieces = scalars.pieces(origin, &range);
                    let Some(piece) = pieces.into_iter().next() else { continue };
                    (piece.node.text(), piece.within)
                };
                let spot = Spot { config, at: range.start, text, within, value };
                let is_last = |_: &_| !has_further_to_go(analysis, id, range.start);
                let Some(fault) = delimiters::fault(&spot).filter(is_last) else { continue };
                let message = format!("`{}` holds {}", value.path, fault.what);
                report
                    .in_config(Severity::Warning, id, range, message)
                    .origin(origin)
                    .help(fault.help);
            }
        }
    }
}

/// A quick test that spares nearly every value the search for its scalar.
fn is_suspect(config: &Config, placement: &Placement<'_>) -> bool {
    let (range, all) = (placement.range(), config.text.as_bytes());
    let marks: &[u8] = match config.slot {
        Slot::Manifest if all[..range.start].ends_with(b"=") => b"'\" ",
        Slot::Manifest => b"'\"",
        _ => b"'\" :#&/|\\",
    };
    placement.origin().value().is_some_and(|value| {
        let typed = value.typed.as_bytes();
        value.role == Role::String
            && memchr::memchr(b'\n', typed).is_none()
            && typed.iter().any(|byte| marks.contains(byte))
    })
}

/// Whether the scalar at `at` is a config too, and is judged as that.
fn has_further_to_go(analysis: &Analysis, id: ConfigId, at: usize) -> bool {
    let holds_it =
        |child: &Config| child.holder.as_ref().is_some_and(|it| it.range().contains(&at));
    analysis.configs[id].consumer.is_some()
        && analysis.children(id).any(|(_, child)| holds_it(child))
}
