//! Properties of every render: origins cover all the output and change none of it, and it can be
//! cancelled.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{ErrorKind, Options, Purpose, evaluate, render, render_after};
use crate::chart::{Chart, Links, UserValues};
use helmloupe_text::{SourceFile, Text};

const SOURCES: &[&str] = &[
    ".Values.name",
    ".Values.port",
    ".Values.hosts",
    ".Values.labels",
    ".Values.absent",
    ".Values.writes",
    ".Release.Name",
    ".Chart.Keywords",
    ".Capabilities.KubeVersion",
    r#""a \"b\"\n é""#,
    "3",
    r#"(include "labels" .)"#,
    "(tpl .Values.greeting .)",
    r#"(.Files.Get "files/motd.ini")"#,
    r#"(dict "k" .Values.password "l" (list 1 nil))"#,
];

const STEPS: &[&str] = &[
    "quote",
    "squote",
    "upper",
    "trim",
    "trunc 5",
    "nindent 2",
    "repeat 2",
    "b64enc",
    "b64enc | b64dec",
    "toYaml",
    "toYaml | fromYaml",
    "toJson",
    "toPrettyJson | fromJson",
    "urlquery",
    "sha256sum",
    "len",
    r#"default "none""#,
    r#"printf "<%8v|%d>""#,
    r#"replace "a" "--""#,
    r#"splitList "e" | join ",""#,
    r#"regexFind "[a-z]+""#,
];

fn chart() -> Arc<Chart> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/incremental");
    Chart::load(&folder, Links::default()).unwrap()
}

fn template(rng: &mut StdRng) -> String {
    let mut pipeline = (*SOURCES.choose(rng).unwrap()).to_owned();
    for _ in 0..rng.random_range(0..4) {
        let as_text = if rng.random_ratio(2, 3) { " | toString" } else { "" };
        pipeline = format!("{pipeline}{as_text} | {}", STEPS.choose(rng).unwrap());
    }
    let shapes = [
        "a {{ @ }} b",
        "{{- $x := @ -}} \n {{ $x }}{{ $x }}",
        "{{ with @ }}[{{ . }}]{{ else }}none{{ end }}",
        "{{ range $i, $x := list (@) 1 }}{{ $i }}={{ $x }}\n{{ end }}",
        r#"{{ tpl "<{{ . }}>" (@) }}"#,
    ];
    shapes.choose(rng).unwrap().replace('@', &pipeline)
}

/// The first byte that leads back to no place in a file.
fn unplaced(text: &Text) -> Option<usize> {
    (0..text.len())
        .find(|&at| text.origin_at(at).is_none() || text.written_at(at..at + 1).is_none())
}

#[test]
fn every_byte_has_an_origin_and_origins_change_no_byte() {
    let (chart, mut rng, mut rendered) = (chart(), StdRng::seed_from_u64(1), 0);
    for _ in 0..600 {
        let template = template(&mut rng);
        let [plain, traced] = [Purpose::Apply, Purpose::Analyse].map(|purpose| {
            let options = Options { purpose, ..Options::default() };
            evaluate(&chart, &UserValues::default(), &options, &SourceFile::new("t", &*template))
                .ok()
        });
        assert_eq!(plain, traced, "{template}");
        assert_eq!(traced.as_ref().and_then(unplaced), None, "{template}");
        rendered += usize::from(traced.is_some());
    }
    assert!(rendered > 400, "only {rendered} of the templates render");
}

#[test]
fn cancelling_ends_a_render_that_is_under_way() {
    let (chart, options) = (chart(), Options::default());
    let endless = SourceFile::new("t", "{{ range 9000000000 }}{{ end }}");
    let error = std::thread::scope(|scope| {
        let running = scope.spawn(|| evaluate(&chart, &UserValues::default(), &options, &endless));
        options.cancel.store(true, Ordering::Relaxed);
        running.join().unwrap().unwrap_err()
    });
    assert_eq!(error.kind, ErrorKind::Cancelled);
}

#[test]
fn a_cancelled_render_says_so_and_spoils_no_later_one() {
    let (chart, user, options) = (chart(), UserValues::default(), Options::default());
    let whole = render(&chart, &user, &options);
    let cancelled = Options { cancel: Arc::new(true.into()), ..options.clone() };
    let cut_short = render_after(Some(&whole), &chart, &user, &cancelled);
    assert!(matches!(&cut_short.errors[..], [error] if error.kind == ErrorKind::Cancelled));
    assert_eq!(render_after(Some(&cut_short), &chart, &user, &options).printed(), whole.printed());
}

#[test]
fn under_other_apis_only_the_templates_that_asked_about_them_run_again() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("templates")).unwrap();
    for (path, text) in [
        ("Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"),
        (
            "templates/_has.tpl",
            r#"{{ define "has" }}{{ .Capabilities.APIVersions.Has "a/v1" }}{{ end }}"#,
        ),
        ("templates/1.yaml", r#"a: {{ include "has" . }}"#),
        ("templates/2.yaml", r#"a: {{ include "has" . }}"#),
        ("templates/3.yaml", r#"b: {{ .Capabilities.APIVersions.Has "b/v1" }}"#),
        ("templates/4.yaml", "all: {{ len .Capabilities.APIVersions }}"),
    ] {
        std::fs::write(folder.path().join(path), text).unwrap();
    }
    let (chart, user) =
        (Chart::load(folder.path(), Links::default()).unwrap(), UserValues::default());
    let under = |apis: &[&str]| {
        let served = Vec::from_iter(apis.iter().map(|it| it.to_string()));
        Options { served_apis: Some(served.into()), ..Options::default() }
    };
    let mut earlier = render(&chart, &user, &under(&[]));
    for (apis, kept) in [
        (&["a/v1"][..], [false, false, true, false]),
        (&["a/v1", "b/v1"], [true, true, false, false]),
        (&["b/v1"], [false, false, true, false]),
    ] {
        let next = render_after(Some(&earlier), &chart, &user, &under(apis));
        assert_eq!(next.printed(), render(&chart, &user, &under(apis)).printed());
        let is_kept = earlier.outputs().zip(next.outputs()).map(|(a, b)| a.1.id() == b.1.id());
        assert_eq!(Vec::from_iter(is_kept), kept, "{apis:?}");
        earlier = next;
    }
}
