// Ignores are judged in `check`, after the rules have run, so this page has no rule behind it.
rule! {
    /// An ignore silences nothing.
    ///
    /// A `helmloupe: ignore` comment, or an entry under `ignore` in `.helmloupe.yaml`, outlived its
    /// finding, and would hide the next one. Or the comment names no known rule or gives no reason,
    /// and so has no effect.
    ///
    /// Only a plain `helmloupe --check` sees every set of values, so only there is an unused ignore
    /// a warning. In a narrower run an unused comment is a note, and the configuration's entries
    /// are not judged.
    ///
    /// ## Bad
    ///
    /// ```yaml values.yaml
    /// # helmloupe: ignore escape/value-changed
    /// greeting: "Team #1"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// # helmloupe: ignore escape/value-changed -- the number is not meant to be shown
    /// greeting: "Team #1"
    /// ```
    pub struct UnusedIgnore = "comment/unused-ignore";
}
