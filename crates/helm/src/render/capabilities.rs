//! `.Capabilities`, as Helm fills it in when it has no cluster to ask.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::record::Record;
use super::served::{Questions, ServedApis};
use super::{KubeVersion, Options};
use crate::chart::Helm;
use helmloupe_template::{Call, List, ListType, Object, Outcome, Value};
use helmloupe_text::Text;

/// One API version a line, in Helm's order. A `3` or a `4` after it means that only one Helm has it.
const API_VERSIONS: &str = include_str!("api_versions.txt");

pub(super) fn capabilities(options: &Options, asked: Rc<RefCell<Questions>>) -> Value {
    let helm = options.helm;
    let (served, added) = (options.served_apis.clone(), options.api_versions.clone());
    let versions = ApiVersions { helm, served, added, list: OnceCell::new(), asked };
    let fields = vec![
        ("KubeVersion", "KubeVersion", Value::object(Kubernetes::of(options))),
        ("APIVersions", "APIVersions", Value::object(versions)),
        ("HelmVersion", "HelmVersion", helm_version(helm)),
    ];
    let type_name = by_helm(helm, "*chartutil.Capabilities", "*common.Capabilities");
    Value::object(Record { type_name, fields })
}

fn by_helm(helm: Helm, three: &'static str, four: &'static str) -> &'static str {
    if helm == Helm::V3 { three } else { four }
}

fn helm_version(helm: Helm) -> Value {
    let mut fields = vec![
        ("Version", "version?", helm.version().into()),
        ("GitCommit", "git_commit?", "".into()),
        ("GitTreeState", "git_tree_state?", "clean".into()),
        ("GoVersion", "go_version?", by_helm(helm, "go1.25.1", "go1.26.3").into()),
    ];
    if helm != Helm::V3 {
        fields.push(("KubeClientVersion", "kube_client_version?", "v1.36".into()));
    }
    Value::object(Record { type_name: "version.BuildInfo", fields })
}

struct Kubernetes {
    helm: Helm,
    major: String,
    minor: String,
    numbers: String,
    /// Only Helm 4 keeps a vendor's suffix.
    full: String,
}

impl Kubernetes {
    fn of(options: &Options) -> Self {
        let (helm, version) = (options.helm, options.effective_kube_version());
        if let Some((major, minor)) = options.facts().kubernetes {
            let full = format!("v{major}.{minor}.0");
            return Self {
                helm,
                major: major.into(),
                minor: minor.into(),
                numbers: full.clone(),
                full,
            };
        }
        let full = if helm == Helm::V3 { version.numbers.clone() } else { version.to_string() };
        let KubeVersion { major, minor, numbers, .. } = version;
        Self { helm, major: major.to_string(), minor: minor.to_string(), numbers, full }
    }
}

impl Object for Kubernetes {
    fn type_name(&self) -> &'static str {
        by_helm(self.helm, "chartutil.KubeVersion", "common.KubeVersion")
    }

    fn fields(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("Version", self.full.as_str().into()),
            ("Major", self.major.as_str().into()),
            ("Minor", self.minor.as_str().into()),
        ]
    }

    fn method(&self, name: &str, call: &Call) -> Option<Outcome> {
        match name {
            "GitVersion" => Some(call.invoke(|| self.full.clone())),
            "String" => Some(call.invoke(|| self.numbers.clone())),
            _ => None,
        }
    }

    fn display(&self) -> Option<Text> {
        Some(self.numbers.as_str().into())
    }
}

struct ApiVersions {
    helm: Helm,
    /// Those of a cluster, in place of Helm's own.
    served: Option<ServedApis>,
    added: Vec<String>,
    /// Most templates only ask whether one is there.
    list: OnceCell<List>,
    asked: Rc<RefCell<Questions>>,
}

impl ApiVersions {
    fn all(&self) -> impl Iterator<Item = &str> {
        let only = by_helm(self.helm, "3", "4");
        let own = if self.served.is_some() { "" } else { API_VERSIONS };
        let own = own.lines().filter_map(move |line| match line.split_once(' ') {
            Some((version, number)) => (number == only).then_some(version),
            None => Some(line),
        });
        let served = self.served.iter().flat_map(ServedApis::all);
        own.chain(served.chain(&self.added).map(String::as_str))
    }
}

impl Object for ApiVersions {
    fn type_name(&self) -> &'static str {
        by_helm(self.helm, "chartutil.VersionSet", "common.VersionSet")
    }

    fn method(&self, name: &str, call: &Call) -> Option<Outcome> {
        let has = |wanted: &Text| {
            self.asked.borrow_mut().note(Some(&wanted.to_str()));
            self.all().any(|version| wanted == version)
        };
        (name == "Has").then(|| call.invoke(has))
    }

    fn underlying(&self) -> Option<Value> {
        self.asked.borrow_mut().note(None);
        let list = || List::new(ListType::Strings, self.all().map(Value::from).collect());
        Some(self.list.get_or_init(list).clone().into())
    }
}
