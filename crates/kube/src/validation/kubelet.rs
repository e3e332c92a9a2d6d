//! What the API server stores, and a node then refuses or reads otherwise than it was meant.

use super::container::PROBES;
use crate::field::{Field, is_made_up};
use crate::refusal::{Certainty, Reason, Unexpanded};
use crate::regex::matches;
use helmloupe_text::Text;

/// `[HOST[:PORT]/]PATH[:TAG][@DIGEST]`.
const IMAGE: &str = concat!(
    r"^(([A-Za-z0-9]([-A-Za-z0-9.]*[A-Za-z0-9])?|\[[0-9A-Fa-f:]+\])(:\d+)?/)?",
    r"[a-z0-9]+(([./]|__?|-+)[a-z0-9]+)*(:\w[-.\w]{0,127})?(@[A-Za-z][-_+.\w]*:[0-9A-Fa-f]{32,})?$"
);

pub fn container(container: Field<'_>) {
    let container = container.with_certainty(Certainty::Later);
    let image = container.get("image");
    image.must(
        is_plain_image(image.text()) || matches(IMAGE, image.text().trim()) || image.text() == " ",
        "must be an image's name, such as `registry.example.com/app:1.2`",
    );
    for mount in container.each("volumeMounts") {
        let path = mount.get("mountPath");
        path.must(path.text().bytes().any(|it| it != b'/'), "must not be the root folder");
        let is_known = |name: &str| variable(container, name).is_some();
        mount.all("mountPath subPath").for_each(|it| refuse(it, Unexpanded::Here, &is_known));
        let is_unset = |name: &str| match variable(container, name) {
            Some(it) => !it.get("value").is_set() && !it.get("valueFrom").is_set(),
            None => !may_get(container, name),
        };
        refuse(mount.get("subPathExpr"), Unexpanded::Unset, &is_unset);
    }
    for probe in container.all(PROBES) {
        let values = probe.each("httpGet.httpHeaders").map(|header| header.get("value"));
        for field in probe.all("httpGet.path httpGet.host tcpSocket.host").chain(values) {
            refuse(field, Unexpanded::Here, &|name| variable(container, name).is_some());
        }
        let is_looked_up =
            |name: &str| variable(container, name).is_some_and(|it| it.get("valueFrom").is_set());
        probe.each("exec.command").for_each(|it| refuse(it, Unexpanded::NotLiteral, &is_looked_up));
    }
    for word in container
        .all("lifecycle.postStart lifecycle.preStop")
        .flat_map(|it| it.each("exec.command"))
    {
        refuse(word, Unexpanded::Here, &|name| variable(container, name).is_some());
    }
}

/// Most images are, and then no regular expression has to be compiled.
fn is_plain_image(image: &str) -> bool {
    let (name, digest) =
        image.split_once("@sha256:").map_or((image, None), |it| (it.0, Some(it.1)));
    let (path, tag) = name.split_once(':').unwrap_or((name, "latest"));
    let is_part = |it: &str| {
        !it.is_empty() && it.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    path.split(['/', '.', '-', '_']).all(is_part)
        && crate::Syntax::LabelValue.accepts(tag)
        && digest.is_none_or(|it| it.len() == 64 && it.bytes().all(|it| it.is_ascii_hexdigit()))
}

fn variable<'a>(container: Field<'a>, name: &str) -> Option<Field<'a>> {
    container.each("env").filter(|it| it.get("name").text() == name).last()
}

/// Whether a variable of this name may come from somewhere other than `env`.
fn may_get(container: Field<'_>, name: &str) -> bool {
    let is_of_service = name.contains("_SERVICE_") || name.contains("_PORT");
    let mut names = container.each("env").filter_map(|it| it.get("name").node());
    container.get("envFrom").is_set() || is_of_service || names.any(is_made_up)
}

/// Refuses the first `$(NAME)` in the field that `is_wrong`.
fn refuse(field: Field<'_>, why: Unexpanded, is_wrong: &dyn Fn(&str) -> bool) {
    let text = field.text();
    let references = text.match_indices("$(").filter(|(at, _)| !text[..*at].ends_with('$'));
    let mut names = references.filter_map(|(at, _)| Some((at, text[at + 2..].split_once(')')?.0)));
    if let Some(((at, name), node)) = names.find(|(_, name)| is_wrong(name)).zip(field.node()) {
        let reference: Text = node.text().slice(at..at + name.len() + "$()".len());
        field.refuse(Reason::Unexpanded(reference, why));
    }
}
