//! One test with its values, and the renders that its assertions may ask for.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::SystemTime;

use crate::bench::Bench;
use crate::render::{Loaded, TestHarness};
use crate::snapshot::OfTest;
use crate::suite::{Setup, Suite, Test};
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_helm::chart::{Helm, UserValues};
use helmloupe_helm::render::{self as helm, Rendered};
use helmloupe_lint::check;
use helmloupe_lint::finding::Finding;
use helmloupe_project::Problem;

/// A test that is ready to run.
pub struct Planned<'a> {
    pub suite: &'a Suite,
    pub test: &'a Test,
    pub loaded: Arc<Loaded>,
    /// The major and the minor version that it sees.
    pub kubernetes: [String; 2],
    pub stored: Option<&'a OfTest>,
}

pub struct Case<'a> {
    pub bench: &'a Bench<'a>,
    pub suite: &'a Suite,
    pub test: &'a Test,
    pub values: UserValues,
    pub planned: &'a Planned<'a>,
    whole: OnceCell<Analysis>,
    checked: OnceCell<Checked>,
}

/// What `--check` says of the chart under a test's values.
pub struct Checked {
    pub findings: Vec<Finding>,
    /// The names of its configs.
    pub configs: Vec<String>,
    /// Why it does not render.
    pub refusal: Option<Problem>,
}

impl<'a> Case<'a> {
    pub fn new(bench: &'a Bench<'a>, planned: &'a Planned<'a>, values: UserValues) -> Self {
        let (whole, checked) = Default::default();
        Self { bench, suite: planned.suite, test: planned.test, values, planned, whole, checked }
    }

    /// helm-unittest's, with `loaded` templates or else all.
    pub fn options(&self, loaded: Option<&Arc<Loaded>>) -> helm::Options {
        let [major, minor] = self.planned.kubernetes.clone().map(Some);
        let setup = Setup { major, minor, ..self.test.setup.clone() };
        helm::Options {
            release: setup.release.clone().unwrap_or("RELEASE-NAME".into()),
            namespace: setup.namespace.clone().unwrap_or("NAMESPACE".into()),
            helm: Helm::V3,
            is_upgrade: setup.is_upgrade,
            served_apis: Some(setup.api_versions.clone().into()),
            skip_schema_validation: self.bench.options.skips_schema_validation,
            cluster: setup.objects.clone().into(),
            now: SystemTime::now(),
            harness: Some(Arc::new(TestHarness {
                loaded: loaded.cloned(),
                setup,
                keys: Arc::clone(&self.bench.keys),
            })),
            ..helm::Options::default()
        }
    }

    fn analysis(&self, options: helm::Options) -> Analysis {
        let subject =
            Subject::Chart { chart: Arc::clone(&self.bench.chart), values: self.values.clone() };
        Analysis::of(Input { options, ..self.bench.base.with_subject(subject) })
    }

    /// With every template, as it takes a workload to tell who reads a config, and a Secret to tell
    /// what is secret.
    pub fn whole(&self) -> &Analysis {
        self.whole.get_or_init(|| self.analysis(self.options(None)))
    }

    /// The test's release and cluster count only as far as it states them: the rules would refuse
    /// the name `RELEASE-NAME`.
    pub fn findings(&self) -> &Checked {
        self.checked.get_or_init(|| {
            let (setup, base) = (&self.test.setup, self.bench.base.options.clone());
            let major = setup.major.as_deref().unwrap_or("1");
            let version =
                setup.minor.as_ref().and_then(|minor| format!("{major}.{minor}").parse().ok());
            let analysis = self.analysis(helm::Options {
                release: setup.release.clone().unwrap_or(base.release),
                namespace: setup.namespace.clone().unwrap_or(base.namespace),
                served_apis: base.served_apis.filter(|_| version.is_none()),
                kube_version: version.or(base.kube_version),
                api_versions: [base.api_versions, setup.api_versions.clone()].concat(),
                cluster: [&base.cluster[..], &setup.objects].concat().into(),
                is_upgrade: setup.is_upgrade,
                skip_schema_validation: self.bench.options.skips_schema_validation,
                ..base
            });
            let refusal = analysis.rendered.iter().flat_map(Rendered::refusals).next();
            Checked {
                findings: self.bench.policy.apply(check::check(&analysis)).findings,
                configs: analysis.configs().map(|(_, it)| it.name.clone()).collect(),
                refusal: refusal.map(|error| Problem::refused(error.message, error.span)),
            }
        })
    }
}
