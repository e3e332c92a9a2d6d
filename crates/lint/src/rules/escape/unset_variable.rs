// The project reports this while it works out a release, so this page has no rule behind it.
rule! {
    /// A deployment tool reads part of a value as a variable, and replaces it with nothing.
    ///
    /// Argo CD expands `$NAME` in the value of a parameter, and Flux expands `${NAME}` in all that a
    /// Kustomization with `postBuild` applies. A name that they do not know becomes empty, before
    /// Helm sees the value. Write `$$` for a dollar sign.
    ///
    /// It is also reported where Flux leaves one of the cluster's variables as it stands, because that
    /// one Kustomization has no `postBuild`.
    ///
    /// ## Bad
    ///
    /// ```yaml prod.yaml
    /// apiVersion: argoproj.io/v1alpha1
    /// kind: Application
    /// metadata: {name: demo}
    /// spec:
    ///   source:
    ///     path: .
    ///     helm:
    ///       parameters: [{name: global.currency, value: US$dollar}]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// apiVersion: argoproj.io/v1alpha1
    /// kind: Application
    /// metadata: {name: demo}
    /// spec:
    ///   source:
    ///     path: .
    ///     helm:
    ///       parameters: [{name: global.currency, value: US$$dollar}]
    /// ```
    pub struct UnsetVariable = "escape/unset-variable";
}
