// The project reports this before there is anything to analyse, so this page has no rule behind it.
rule! {
    /// Something that the run was asked to check could not be checked.
    ///
    /// A pass has to mean that everything was checked. So this is a warning for a release whose
    /// chart is not at hand, whose values file is missing, or that uses a feature of its deployment
    /// tool that helmloupe does not support, and for an entry of `.helmloupe.yaml` that matches no
    /// chart. The finding says what is lacking and how to supply it.
    ///
    /// An ignore with a reason accepts it. A baseline does not.
    ///
    /// ## Bad
    ///
    /// ```yaml .helmloupe.yaml
    /// charts:
    ///   - path: chart/*
    ///     defaults: {release: $name}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml .helmloupe.yaml
    /// charts:
    ///   - path: "**"
    ///     defaults: {release: $name}
    /// ```
    pub struct NotChecked = "render/not-checked";
}
