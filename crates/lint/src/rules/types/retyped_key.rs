use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_formats::yaml;
use helmloupe_text::data::Type;
use helmloupe_text::{Site, ValueOrigin, ValuePath};

rule! {
    /// Helm reads a key such as `on:` or `no:` as a bool, so a template that asks for it gets nothing.
    ///
    /// `on`, `off`, `yes`, `no`, `y` and `n` become the keys `true` and `false`, and `1.10` becomes
    /// `1.1`.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: broker
    /// data:
    ///   linger: "{{ .Values.linger.on }}"
    /// ```
    ///
    /// ```yaml values.yaml
    /// linger:
    ///   on: true
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// linger:
    ///   "on": true
    /// ```
    pub struct RetypedKey = "type/retyped-key";
}

impl RetypedKey {
    /// Each lookup that fails for this reason, with its path and the key that it was meant to find.
    pub fn all(analysis: &Analysis) -> impl Iterator<Item = (&Site, ValuePath, &ValueOrigin)> {
        analysis.rendered.iter().flat_map(|rendered| {
            let misses = rendered.trace.misses().iter();
            let misses =
                misses.filter(|miss| yaml::plain_type(miss.key.as_bytes()) != Type::String);
            misses.filter_map(|miss| {
                let entries = rendered.values.at_path(&miss.map)?.entries().iter();
                let mut keys = entries.filter_map(|entry| entry.key.origin()?.value());
                let is_typed_so = |key: &&ValueOrigin| {
                    key.span.as_ref().is_some_and(|it| miss.key == *it.source())
                };
                let key = keys.find(is_typed_so)?;
                Some((&miss.site, miss.map.key(&miss.key.to_str()), key))
            })
        })
    }
}

impl Rule for RetypedKey {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (site, meant, key) in Self::all(analysis) {
            let typed = meant.keys().next().unwrap_or_default();
            let message = format!(
                "Helm reads the key `{typed}` as `{}`, so `{meant}` is not set",
                key.typed.to_str()
            );
            report
                .add(Severity::Warning, key.span.clone(), message)
                .path(&meant)
                .related(site.span(), "looked for here")
                .help(format!("quote the key: \"{typed}\""));
        }
    }
}
