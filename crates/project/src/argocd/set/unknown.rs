//! What cannot be said while the clusters of Argo CD are not known.

use crate::problem::Problem;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// The label of the Secrets that Argo CD keeps its settings in.
pub const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";

/// Whether a generator's parameters are those of the stand-in for a cluster.
pub fn is_unknown(parameters: &Node) -> bool {
    parameters.get("server").is_some_and(|server| server.text().has_stand_in())
}

pub fn depends_on_the_cluster() -> Problem {
    let message = "this depends on which clusters Argo CD has, and the repository does not say";
    Problem::not_checked(message, None).with_help(format!(
        "add each cluster's Secret, with the label `{SECRET_TYPE}: cluster`; it needs no `config`"
    ))
}

/// Refuses settings in which a stand-in would choose a chart or a file. Values may have any.
pub fn check_known(settings: &Node) -> Result<(), Problem> {
    if settings.text().has_stand_in() {
        return Err(depends_on_the_cluster());
    }
    let holds_values = |key: &Text| {
        let keys = ["values", "valuesObject", "parameters", "releaseName", "kustomize", "elements"];
        keys.iter().any(|it| key == *it)
    };
    for entry in settings.entries().iter().filter(|it| !holds_values(it.name())) {
        check_known(&entry.value).map_err(|problem| problem.or_at(entry.key.place()))?;
    }
    settings.items().iter().try_for_each(check_known)
}
