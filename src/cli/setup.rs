//! From flags to the input of an analysis, for every command that analyses.

use std::path::Path;

use clap::Args;

use super::helm_flags::{HelmFlags, read};
use crate::analysis::{Input, Subject};
use crate::chart::{LoadError, LoadErrorKind, UserValues};
use crate::consumer::Choice;
use crate::render::Options;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Analysis")]
pub struct InputFlags {
    /// Who reads a config: app.conf=go-ini, or ConfigMap/web:*.conf=nginx; `none` leaves it alone
    #[arg(long, value_name = "[KIND/NAME:]KEY=DIALECT")]
    consumer: Vec<Choice>,
    /// The cluster's DNS domain, where the values do not say
    #[arg(long, value_name = "NAME")]
    cluster_domain: Option<String>,
    #[command(flatten)]
    pub helm: HelmFlags,
}

/// What the flags name, read once for all the inputs of a run.
pub struct Setup<'a> {
    flags: &'a InputFlags,
    options: Options,
    /// Values that do not parse are a finding for each chart, and no fault of the command line.
    values: Result<UserValues, LoadError>,
}

impl<'a> Setup<'a> {
    pub fn new(flags: &'a InputFlags) -> anyhow::Result<Self> {
        let values = match flags.helm.user_values() {
            Err(error) if error.kind != LoadErrorKind::Invalid => return Err(error.into()),
            values => values,
        };
        Ok(Self { flags, options: flags.helm.options()?, values })
    }

    /// Whether any `-f` or `--set` was given.
    pub fn has_values(&self) -> bool {
        !self.values.as_ref().is_ok_and(|values| values.layers().is_empty())
    }

    /// Loads a chart's folder or archive, a file of manifests, or `-`. A chart has no values yet.
    pub fn load(&self, path: &Path) -> Result<Subject, LoadError> {
        if is_chart(path) {
            let chart = self.flags.helm.load_chart(path)?;
            return Ok(Subject::Chart { chart, values: UserValues::default() });
        }
        Ok(Subject::Manifests(read(path)?))
    }

    /// What was [loaded](Self::load), under `files` and then the values of the flags.
    pub fn input(&self, loaded: &Subject, files: &[&Path]) -> Result<Input, LoadError> {
        let mut subject = loaded.clone();
        if let Subject::Chart { values, .. } = &mut subject {
            files.iter().try_for_each(|path| values.push_file(read(path)?))?;
            values.extend(self.values.as_ref().map_err(Clone::clone)?);
        }
        Ok(Input {
            cluster_domain: self.flags.cluster_domain.clone(),
            consumers: self.flags.consumer.clone(),
            ..Input::new(subject, self.options.clone())
        })
    }
}

/// Whether a path stands for a chart, and not for manifests.
pub fn is_chart(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|it| it == "tgz" || it == "gz")
}
