//! `.helmloupe.yaml` as it is written. `schemas/helmloupe.schema.json` describes the same keys.

use std::str::FromStr;

use serde::Deserialize;

use super::ordered::Ordered;
use super::programs::ProgramEntry;
use helmloupe_analysis::consumer::{Choice, ChoiceError};
use helmloupe_helm::chart::Helm;
use helmloupe_helm::render::KubeVersion;
use helmloupe_lint::check::{FailOn, Ignore, Level, Parsed, PathPattern, RulePattern};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a map of settings")]
pub struct Document {
    /// Checked before the rest is read.
    #[serde(rename = "version")]
    _version: serde::de::IgnoredAny,
    pub defaults: Installation,
    pub charts: Vec<ChartEntry>,
    pub exclude: Vec<Parsed<PathPattern>>,
    pub consumers: Ordered<Parsed<ConfigName>, Parsed<DialectName>>,
    pub programs: Vec<ProgramEntry>,
    pub severities: Ordered<Parsed<RulePattern>, Level>,
    pub ignore: Vec<Ignore>,
    pub baseline: Option<String>,
    pub fail_on: Option<FailOn>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with a `path`")]
pub struct ChartEntry {
    pub path: Parsed<PathPattern>,
    #[serde(default)]
    pub defaults: Installation,
    #[serde(default)]
    pub environments: Ordered<String, Installation>,
}

/// What `defaults` or an environment says of how a chart is installed.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a map with keys such as `values`")]
pub struct Installation {
    pub values: Vec<String>,
    pub set: Vec<String>,
    pub release: Option<String>,
    pub namespace: Option<String>,
    pub helm: Option<HelmVersion>,
    pub kube_versions: Option<Vec<Parsed<KubeVersion>>>,
    pub api_versions: Vec<String>,
    pub cluster: Vec<String>,
    pub cluster_domain: Option<String>,
    /// serde_yaml leaves merge keys to its caller.
    #[serde(rename = "<<")]
    merged: Option<Box<Installation>>,
}

impl Installation {
    /// Files, `set` and API versions add up. Anything else in `top` replaces what is here.
    pub fn under(self, top: &Self) -> Self {
        let mut top = top.clone();
        if let Some(mut merged) = top.merged.take() {
            // As YAML has it, a key that is written beside `<<` replaces the merged one.
            let lists = [
                (&mut merged.values, &top.values),
                (&mut merged.set, &top.set),
                (&mut merged.api_versions, &top.api_versions),
                (&mut merged.cluster, &top.cluster),
            ];
            lists.into_iter().filter(|(_, own)| !own.is_empty()).for_each(|(list, _)| list.clear());
            return self.under(&merged).under(&top);
        }
        Self {
            values: [self.values, top.values].concat(),
            set: [self.set, top.set].concat(),
            release: top.release.or(self.release),
            namespace: top.namespace.or(self.namespace),
            helm: top.helm.or(self.helm),
            kube_versions: top.kube_versions.or(self.kube_versions),
            api_versions: [self.api_versions, top.api_versions].concat(),
            cluster: [self.cluster, top.cluster].concat(),
            cluster_domain: top.cluster_domain.or(self.cluster_domain),
            merged: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct HelmVersion(Helm);

impl TryFrom<String> for HelmVersion {
    type Error = <Helm as std::str::FromStr>::Err;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        typed.parse().map(Self)
    }
}

impl From<HelmVersion> for Helm {
    fn from(version: HelmVersion) -> Self {
        version.0
    }
}

/// The left side of a [`Choice`].
#[derive(Debug)]
pub struct ConfigName(pub String);

impl FromStr for ConfigName {
    type Err = ChoiceError;

    fn from_str(name: &str) -> Result<Self, ChoiceError> {
        format!("{name}=none").parse::<Choice>().map(|_| Self(name.into()))
    }
}

/// The right side of a [`Choice`].
#[derive(Debug)]
pub struct DialectName(pub String);

impl FromStr for DialectName {
    type Err = ChoiceError;

    fn from_str(name: &str) -> Result<Self, ChoiceError> {
        format!("*={name}").parse::<Choice>().map(|_| Self(name.into()))
    }
}
