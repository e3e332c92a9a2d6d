//! Starting: in a repository, inside a chart, on a remote chart, with a new file.

use std::path::Path;

use super::bench::Bench;
use super::folder::Folder;

const SOURCE: &str = "\
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: web}
spec: {url: https://charts.invalid}
";

fn helm_release(name: &str, values: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: {name}\n  namespace: web\n\
         spec:\n  chart:\n    spec:\n      chart: board\n      version: 1.0.0\n      \
         sourceRef: {{kind: HelmRepository, name: charts}}\n{values}"
    )
}

fn flux() -> Folder {
    let folder = Folder::new();
    folder.write("apps/source.yaml", SOURCE);
    folder.write("apps/bare.yaml", &helm_release("bare", ""));
    folder.write("apps/good.yaml", &helm_release("good", "  values:\n    debug: loud # why\n"));
    folder.write("apps/typo.yaml", &helm_release("typo", "  values:\n    adminUsr: me\n"));
    folder
}

fn open(bench: &mut Bench, name: &str) {
    bench.press("/").type_text(name).press("Enter Enter");
}

#[test]
fn a_repository_opens_as_a_list_whose_findings_fill_in() {
    let folder = flux();
    let mut bench = folder.open("apps", &[]);
    bench.shows("3 releases").shows("✓ web/good").shows("▲ web/typo").shows("board 1.0.0");
    bench.press("n").shows("adminUsr").press("/").type_text("good").hides("web/typo");
    bench.press("Esc").shows("web/typo");
}

#[test]
fn an_edit_inside_a_helm_release_is_saved_there_and_shows_in_the_list() {
    let folder = flux();
    let mut bench = folder.open("apps", &[]);
    open(&mut bench, "typo");
    bench.shows("1 warning").press("r Enter").hides("1 warning").press("R").shows("✓ web/typo");
    bench.press("Esc");
    open(&mut bench, "good");
    bench.hides("adminUser: me").press("Ctrl-S");
    assert_eq!(
        folder.read("apps/typo.yaml"),
        helm_release("typo", "  values:\n    adminUser: me\n")
    );
}

#[test]
fn keys_are_completed_inside_a_helm_release() {
    let folder = flux();
    let mut bench = folder.open("apps", &[]);
    open(&mut bench, "good");
    bench.press("i End Enter").type_text("datab").press("Tab").type_text("ty").press("Tab Tab");
    assert!(
        bench.text().ends_with("# why\n    database:\n      type: external\n"),
        "{}",
        bench.text()
    );
}

#[test]
fn a_helm_release_without_values_gets_them() {
    let folder = flux();
    let mut bench = folder.open("apps", &[]);
    open(&mut bench, "bare");
    bench.press("F").type_text("motto").press("Enter Enter").type_text("Go").press("Enter");
    assert_eq!(bench.text(), helm_release("bare", "  values:\n    motto: Go\n"));
}

#[test]
fn values_are_set_inside_an_application() {
    let start = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: app\nspec:\n  \
                 destination: {namespace: web}\n  source:\n    repoURL: https://charts.invalid\n    \
                 chart: board\n    targetRevision: 1.0.0\n";
    let [object, text] =
        ["valuesObject:", "values: |"].map(|key| format!("    helm:\n      {key}\n"));
    let own = "        debug: loud\n";
    for (before, after) in [
        (String::new(), object.clone()),
        (object.clone() + own, object.clone() + own),
        (text.clone() + own, text.clone() + own),
    ] {
        let folder = Folder::new();
        folder.write("apps/app.yaml", &format!("{start}{before}"));
        let mut bench = folder.open("apps", &[]);
        bench.press("F").type_text("motto").press("Enter Enter").type_text("Go").press("Enter");
        assert_eq!(bench.text(), format!("{start}{after}        motto: Go\n"));
    }
}

#[test]
fn what_is_typed_for_one_chart_of_a_folder_does_not_reach_the_next() {
    let folder = Folder::new();
    folder.write("other/Chart.yaml", "apiVersion: v2\nname: other\nversion: 1.0.0\n");
    let mut bench = folder.open("", &[]);
    bench.shows("2 releases").press("Enter [").paste("debug: loud").press("Esc R j Enter");
    assert_eq!(bench.shows("other 1.0.0").hides("loud").text(), "");
    assert_eq!(bench.press("R k Enter").text(), "debug: loud");
}

#[test]
fn inside_a_subfolder_the_chart_is_found() {
    Folder::new().open("board/templates", &[]).shows("board 1.0.0");
}

#[test]
fn a_new_values_file_is_written_on_the_first_save() {
    let folder = Folder::new();
    let mut bench = folder.open("board", &["new.yaml"]);
    bench.shows("new file").paste("debug: loud\n").press("Esc").notice_disk();
    bench.hides("deleted").shows("\"loud\"");
    assert!(!folder.path("new.yaml").exists());
    bench.press("Ctrl-S").notice_disk().hides("new file").shows("\"loud\"");
    assert_eq!(folder.read("new.yaml"), "debug: loud\n");
}

#[test]
fn another_version_of_a_remote_chart_shows_which_values_stop_working() {
    let folder = Folder::new();
    folder.write("mine.yaml", "debug: loud\n");
    let mut request = folder.request(&["mine.yaml"]);
    request.remote.version = "1.0.0".into();
    let mut bench = Bench::open(Path::new("oci://charts.invalid/board"), request);
    bench.shows("board 1.0.0").press("V").type_text("2.0.0").press("Enter").shows("board 2.0.0");
    bench.shows("New findings").shows("fallback/unused-value").shows("verbose added");
    bench.press("Esc V Backspace Enter").shows("board 1.0.0").hides("unused-value");
}

#[test]
fn another_version_is_tried_in_a_helm_release_without_editing_it() {
    let folder = flux();
    let mut bench = folder.open("apps", &[]);
    open(&mut bench, "good");
    bench
        .press("V")
        .type_text("2.0.0")
        .press("Enter")
        .shows("fallback/unused-value")
        .hides("unsaved");
    bench.press("Esc V").type_text("9.9.9").press("Enter").shows("render/not-checked");
}

#[test]
fn the_diff_shows_what_another_editor_changed_since_the_start() {
    let folder = Folder::new();
    let mut bench = folder.board("debug: loud\n");
    folder.write("mine.yaml", "debug: quiet\n");
    bench
        .notice_disk()
        .press("d")
        .shows("the start of the session")
        .shows("- loud")
        .shows("+ quiet");
    bench.press("Esc a").type_text("er").press("Esc d").shows("- quiet").press("d").shows("- loud");
}

#[test]
fn a_search_that_begins_before_the_first_render_finds_its_value() {
    let folder = flux();
    let mut bench = folder.open("apps", &[]);
    bench.is_busy = true;
    bench.press("Enter F").type_text("motto").is_busy = false;
    bench.settle().press("Enter").shows("motto: not set");
}

#[test]
fn a_value_that_a_patch_sets_is_edited_in_the_patch() {
    let folder = flux();
    let padding = "# A long file.\n".repeat(40);
    let patch = format!(
        "{padding}apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: good, namespace: web}}\n\
         spec:\n  values:\n    database:\n      type: external\n"
    );
    folder.write("apps/patch.yaml", &patch);
    folder.write("apps/kustomization.yaml", "resources: [source.yaml, good.yaml, bare.yaml, typo.yaml]\npatches: [{path: patch.yaml}]\n");
    let mut bench = folder.open("apps", &[]);
    open(&mut bench, "good");
    bench.press("F").type_text("database.host").press("Enter Enter").paste("pg").press("Enter");
    assert!(bench.text().ends_with("# why\n    database:\n      host: pg\n"), "{}", bench.screen());
    bench
        .press("F")
        .type_text("database.type")
        .press("Enter Enter")
        .shows("[patch.yaml]")
        .shows("editing");
}

#[test]
fn the_list_shows_before_any_chart_is_loaded_and_follows_the_disk() {
    let folder = flux();
    let mut bench = Bench::open_busy(&folder.path("apps"), folder.request(&[]));
    bench.shows("loading charts").shows("0 of 3 checked").press("j").shows("▌  web/good");
    bench.is_busy = false;
    bench.settle().hides("loading charts").shows("▌✓ web/good");
    folder.write("apps/added.yaml", &helm_release("added", ""));
    std::fs::remove_file(folder.path("apps/bare.yaml")).unwrap();
    bench.notice_disk().shows("✓ web/added").hides("web/bare").shows("▌✓ web/good");
    bench.press("k Enter").shows("[added.yaml]");
}

#[test]
fn a_release_that_another_renders_joins_the_list() {
    let folder = flux();
    folder.write("parent/Chart.yaml", "apiVersion: v2\nname: parent\nversion: 1.0.0\n");
    folder.write("parent/templates/child.yaml", &helm_release("child", ""));
    let mut request = folder.request(&[]);
    request.follow = true;
    let mut bench = Bench::open_busy(&folder.path(""), request);
    bench.shows("web/good").hides("web/child").is_busy = false;
    bench.settle().shows("web/child");
}

#[test]
fn a_release_opens_at_its_own_values() {
    let folder = flux();
    let [one, two, none] = [
        ("one", "  values:\n    motto: One\n"),
        ("two", "  values:\n    debug: two\n"),
        ("none", ""),
    ]
    .map(|(name, values)| helm_release(name, values));
    folder.write("apps/all.yaml", &[none, one.clone(), two].join("---\n"));
    let mut bench = folder.open("apps", &[]);
    for (name, line) in [("web/one", 25), ("web/two", 39), ("web/none", 4)] {
        open(&mut bench, name);
        bench.shows(&format!("line {line} of 40")).press("R Esc");
    }
    folder.board(&one).shows("line 13 of 14").shows("╭ motto");
}

#[test]
fn a_fetched_charts_fail_leads_to_the_value_behind_it() {
    let folder = flux();
    folder.write(
        "apps/old.yaml",
        &helm_release("old", "  values:\n    motto: Go\n    legacy: true\n"),
    );
    let mut bench = folder.open("apps", &[]);
    open(&mut bench, "web/old");
    bench.shows("line 14 of 15").shows("the chart rejects these values").hides("another version");
}

#[test]
fn a_comparison_outlives_a_change_on_disk() {
    let folder = Folder::new();
    let mut bench = folder.board("debug: loud\n");
    bench.press("a").type_text("er").press("Esc").is_busy = true;
    bench.press("d").notice_disk().is_busy = false;
    bench.settle().shows("+ louder");
}

#[test]
fn the_list_names_an_environment_only_to_tell_releases_apart() {
    let folder = Folder::new();
    folder.write("board/ci/loud-values.yaml", "debug: loud\n");
    folder.write("other/Chart.yaml", "apiVersion: v2\nname: other\nversion: 1.0.0\n");
    let mut bench = folder.open("", &[]);
    bench
        .shows("3 releases")
        .hides("other (")
        .press("/")
        .type_text("loud")
        .shows("1 of 1")
        .shows("board (");
}
