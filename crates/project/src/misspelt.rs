//! Declarations that no tool knows, because of a typo in their `kind`.

use memchr::memmem;

use crate::problem::Problem;
use crate::reader::{Reader, documents_in};
use crate::release::{ChartRef, Declaration, DeclaredBy, Release};
use crate::scan::Scan;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

/// Each with its API group.
const KINDS: [(&str, &str, DeclaredBy); 4] = [
    ("argoproj.io/", "Application", DeclaredBy::Application),
    ("argoproj.io/", "ApplicationSet", DeclaredBy::ApplicationSet),
    ("helm.toolkit.fluxcd.io/", "HelmRelease", DeclaredBy::HelmRelease),
    ("kustomize.toolkit.fluxcd.io/", "Kustomization", DeclaredBy::Kustomization),
];

fn is_near(typed: &str, kind: &str) -> bool {
    typed != kind && strsim::osa_distance(&typed.to_lowercase(), &kind.to_lowercase()) <= 2
}

pub fn discover(scan: &Scan, reader: &Reader) -> Vec<Release> {
    let mut releases = Vec::new();
    for path in scan.yaml_files() {
        let reader = reader.branch();
        let Ok(file) = reader.text(path) else { continue };
        // Few files get as far as being parsed.
        let mut typed = memmem::find_iter(file.bytes(), "kind: ").map(|at| {
            let mut rest =
                file.bytes()[at + "kind: ".len()..].split(|byte| b"\n,}#".contains(byte));
            String::from_utf8_lossy(rest.next().unwrap_or_default().trim_ascii())
        });
        if typed.any(|typed| KINDS.iter().any(|it| is_near(typed.trim_matches(['"', '\'']), it.1)))
        {
            let documents = documents_in(&Text::of_file(&file)).unwrap_or_default();
            releases.extend(documents.iter().filter_map(|it| release(it, &reader)));
        }
    }
    releases
}

fn release(document: &Node, reader: &Reader) -> Option<Release> {
    let (version, typed) = (document.get("apiVersion")?.as_str()?, document.get("kind")?);
    let word = typed.as_str().filter(|word| KINDS.iter().all(|it| it.1 != *word))?;
    let (_, kind, by) = KINDS.iter().find(|it| version.starts_with(it.0) && is_near(word, it.1))?;
    let name = document.at(&["metadata", "name"]).and_then(Node::as_str).unwrap_or_default();
    let problem = Problem::refused(text!["there is no kind `", typed.text(), "`"], typed.place());
    let release =
        Release::new(ChartRef::Unknown, Declaration::new(*by, name, typed.place()), reader.reads());
    Some(Release {
        problems: vec![problem.with_help(format!("did you mean `{kind}`?"))],
        ..release
    })
}
