// The project reports this when it loads a release, so this page has no rule behind it.
rule! {
    /// A release was checked with a different version of the chart from the one that it names.
    ///
    /// A HelmRelease or an Application that is given as a values file is rendered with the chart
    /// that you name. After a version bump that is no longer the chart that will be installed.
    /// Update the chart, or run `--check` on the repository, which fetches the right one.
    ///
    /// It is also reported for a dependency that `Chart.lock` has in no version that `Chart.yaml`
    /// allows. `helm dependency build`, which Argo CD runs, then fails.
    ///
    /// ## Bad
    ///
    /// ```yaml prod.yaml
    /// apiVersion: helm.toolkit.fluxcd.io/v2
    /// kind: HelmRelease
    /// metadata: {name: demo}
    /// spec:
    ///   chart:
    ///     spec: {chart: demo, version: 9.0.0}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// apiVersion: helm.toolkit.fluxcd.io/v2
    /// kind: HelmRelease
    /// metadata: {name: demo}
    /// spec:
    ///   chart:
    ///     spec: {chart: demo, version: <9}
    /// ```
    pub struct OtherVersion = "render/other-version";
}
