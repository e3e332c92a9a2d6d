use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_kube::{Container, Stage};
use helmloupe_text::data::Node;
use helmloupe_text::text;
use helmloupe_text::{Layer, Origin};

rule! {
    /// Env that the user supplied reaches a container, but not its init container or sidecar.
    ///
    /// A migration then runs without the proxy or the TLS mode that the program itself gets. It is
    /// a warning if both have the same image and entrypoint and already share a variable. It is
    /// a note otherwise, and where each of the two has a value of its own for env.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: billing
    /// spec:
    ///   initContainers:
    ///     - name: migrate
    ///       image: billing:6.0
    ///       env:
    ///         - {name: DB_HOST, value: pg}
    ///   containers:
    ///     - name: billing
    ///       image: billing:6.0
    ///       env:
    ///         - {name: DB_HOST, value: pg}
    ///         {{- toYaml .Values.extraEnv | nindent 8 }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// extraEnv:
    ///   - {name: PGSSLMODE, value: verify-full}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: billing
    /// spec:
    ///   initContainers:
    ///     - name: migrate
    ///       image: billing:6.0
    ///       env:
    ///         - {name: DB_HOST, value: pg}
    ///         {{- toYaml .Values.extraEnv | nindent 8 }}
    ///   containers:
    ///     - name: billing
    ///       image: billing:6.0
    ///       env:
    ///         - {name: DB_HOST, value: pg}
    ///         {{- toYaml .Values.extraEnv | nindent 8 }}
    /// ```
    pub struct EnvNotShared = "fallback/env-not-shared";
}

impl Rule for EnvNotShared {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for resource in &analysis.resources {
            let containers: Vec<_> =
                resource.pod().into_iter().flat_map(|pod| pod.containers()).collect();
            for main in containers.iter().filter(|c| c.stage == Stage::Main && !is_users_own(**c)) {
                for other in containers
                    .iter()
                    .filter(|other| !other.node.is(main.node) && !is_users_own(**other))
                {
                    let Some((name, origin)) = supplied(*main).find(|(name, _)| !has(*other, name))
                    else {
                        continue;
                    };
                    let what =
                        if other.stage == Stage::Init { "init container" } else { "container" };
                    let says = format!(
                        " reaches container {} but not {what} {}",
                        main.name(),
                        other.name()
                    );
                    let severity = if are_twins(*main, *other)
                        && !has_own_env_value(analysis, *other, origin)
                    {
                        Severity::Warning
                    } else {
                        Severity::Note
                    };
                    let place = other.node.entry("name").map_or(other.node, |entry| &entry.key);
                    report
                        .in_resource(
                            severity,
                            resource,
                            place,
                            text![wording::quoted(name.text()), says],
                        )
                        .origin(origin)
                        .help("pass the same variables to both");
                }
            }
        }
    }
}

fn from_user(node: &Node) -> Option<&Origin> {
    node.text()
        .origins()
        .find(|origin| origin.value().is_some_and(|value| value.layer == Layer::User))
}

/// A container that the user wrote out in the values has the env that its user wanted.
fn is_users_own(container: Container<'_>) -> bool {
    container.node.entry("image").is_some_and(|entry| from_user(&entry.key).is_some())
}

/// The names of a container's variables, and of the objects that it takes them from.
fn names<'a>(container: Container<'a>) -> impl Iterator<Item = &'a Node> {
    let sources = container
        .list("envFrom")
        .iter()
        .filter_map(|from| from.get("secretRef").or(from.get("configMapRef")));
    container.list("env").iter().chain(sources).filter_map(|item| item.get("name"))
}

/// The names that are wholly the user's, unlike one made from the release's `fullnameOverride`.
fn supplied<'a>(container: Container<'a>) -> impl Iterator<Item = (&'a Node, &'a Origin)> {
    let is_env =
        |origin: &&Origin| origin.value().is_some_and(|value| value.path.keys().any(names_env));
    names(container).filter_map(move |name| Some((name, from_user(name).filter(is_env)?)))
}

fn has(container: Container<'_>, name: &Node) -> bool {
    names(container).any(|own| own.text() == name.text())
}

/// Whether the chart has a value for that container's env, as it has `supplied` for the first one's.
fn has_own_env_value(analysis: &Analysis, container: Container<'_>, supplied: &Origin) -> bool {
    let Some((rendered, path)) = analysis.rendered.as_ref().zip(supplied.path()) else {
        return false;
    };
    let Some(list) =
        path.ancestors().filter(|outer| outer.keys().next().is_some_and(names_env)).last()
    else {
        return false;
    };
    let owners = std::iter::successors(list.parent(), |outer| outer.parent()).take(2);
    let mut neighbours =
        owners.filter_map(|owner| rendered.values.at_path(owner)).flat_map(Node::entries);
    neighbours.any(|entry| {
        let name = entry.name().to_str().to_lowercase();
        let is_another =
            entry.value.origin().and_then(Origin::path).is_some_and(|own| !path.starts_with(own));
        is_another
            && container.name().contains(name.trim_end_matches('s'))
            && list.keys().next().is_some_and(|key| entry.value.get(key).is_some())
    })
}

fn names_env(key: &str) -> bool {
    key.to_ascii_lowercase().contains("env")
}

fn are_twins(a: Container<'_>, b: Container<'_>) -> bool {
    let [first, second] = [a, b]
        .map(|container| container.list("command").iter().map(Node::text).collect::<Vec<_>>());
    a.image() == b.image() && first == second && names(a).any(|name| has(b, name))
}
