//! Charts and values that are too large, too deep, or that reach outside their folder.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::program::{Outcome, Sandbox};

const CHART: &str = "{apiVersion: v2, name: c, version: 1.0.0}";

fn chart() -> Sandbox {
    let template = "# {{ .Files.Get `file` }}";
    Sandbox::with(&[("c/Chart.yaml", CHART), ("c/templates/t.yaml", template)])
}

#[track_caller]
fn assert_refused(outcome: &Outcome, cause: &str) {
    let said = outcome.stderr.contains(cause) && outcome.stdout.is_empty();
    assert!(outcome.status == 2 && said, "{outcome:?}");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The name is stored as it is, which the tar crate's own setter would refuse.
fn header(name: &str, size: usize) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(size as u64);
    header.set_cksum();
    header.as_bytes().into()
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = Vec::new();
    for (name, content) in files {
        tar.extend(header(name, content.len()));
        tar.extend_from_slice(content);
        tar.resize(tar.len().next_multiple_of(512), 0);
    }
    gzip(&tar)
}

fn render_archive(packed: &[u8]) -> Outcome {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("c.tgz", packed);
    sandbox.run(&["render", "c.tgz"])
}

#[test]
fn an_archive_renders_with_the_archives_inside_it() {
    let inner = archive(&[("c/Chart.yaml", CHART.as_bytes()), ("c/templates/t.yaml", b"a: 1")]);
    let outer = archive(&[("c/Chart.yaml", CHART.as_bytes()), ("c/charts/c-1.0.0.tgz", &inner)]);
    assert_eq!(render_archive(&outer).stdout, "---\n# Source: c/charts/c/templates/t.yaml\na: 1\n");
    let cut_short = render_archive(&outer[..outer.len() / 2]);
    assert!(cut_short.status > 0 && cut_short.stderr.contains("c.tgz"), "{cut_short:?}");
}

#[test]
fn archive_entries_cannot_leave_the_chart() {
    for name in ["c/../x", "c/templates/../../x", "c//x", "c\\..\\x", "c/C:/x", "x"] {
        let packed = archive(&[("c/Chart.yaml", CHART.as_bytes()), (name, b"")]);
        assert_refused(&render_archive(&packed), "outside the chart's folder");
    }
}

#[test]
fn gzip_bombs_are_refused() {
    const MIB: usize = 1 << 20;
    let zeros = gzip(&vec![0; MIB]);
    let file = |size: usize| [gzip(&header("c/file", size * MIB)), zeros.repeat(size)].concat();
    assert_refused(&render_archive(&file(1024)), "limit of 5 MiB");
    assert_refused(&render_archive(&file(4).repeat(256)), "limit of 200 MiB");
    let empty_files = gzip(&header("c/file", 0).repeat(1000)).repeat(1000);
    assert_refused(&render_archive(&empty_files), "limit of 50000 files");
}

#[test]
fn subcharts_nest_and_multiply_only_so_far() {
    let nest = |inner: Vec<u8>, _| {
        archive(&[("c/Chart.yaml", CHART.as_bytes()), ("c/charts/c.tgz", &inner)])
    };
    let innermost = archive(&[("c/Chart.yaml", CHART.as_bytes())]);
    assert_refused(&render_archive(&(0..40).fold(innermost, nest)), "limit of 32 deep");

    let uses: Vec<_> = (0..20).map(|n| format!("{{name: c, version: '*', alias: a{n}}}")).collect();
    let parent = format!("name: c\nversion: 1.0.0\ndependencies: [{}]", uses.join(","));
    for (levels, values, cause) in [(8, 0, "subcharts and templates"), (2, 10_000, "500000 items")]
    {
        let (sandbox, folder) = (chart(), |level| format!("c/{}", "charts/c/".repeat(level)));
        (0..levels).for_each(|level| sandbox.write(&(folder(level) + "Chart.yaml"), &parent));
        sandbox.write(&(folder(levels) + "Chart.yaml"), CHART);
        sandbox.write(&(folder(levels) + "values.yaml"), format!("a: [{}]", "1,".repeat(values)));
        assert_refused(&sandbox.run(&["render", "c"]), cause);
    }
}

#[test]
fn a_large_file_is_refused_unless_it_is_ignored() {
    let sandbox = chart();
    sandbox.write("c/large", vec![b'x'; (5 << 20) + 1]);
    assert_refused(&sandbox.run(&["render", "c"]), "c/large: it is larger than the limit of 5 MiB");
    sandbox.write("c/.helmignore", "large");
    assert_eq!(sandbox.run(&["render", "c"]).status, 0);
}

#[test]
fn values_that_are_too_deep_or_too_many_are_refused() {
    let level = |n: usize| format!("a{}: &a{0} [{}]\n", n + 1, format!("*a{n},").repeat(9));
    let laughs = format!("a0: &a0 lol\n{}", (0..30).map(level).collect::<String>());
    let echoes = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(50_000));
    let sandbox = chart();
    for (values, cause) in [
        (laughs, "excessive aliasing"),
        (echoes, "limit of 64 MiB"),
        (format!("a: {}", "[".repeat(100_000)), "max depth of 500"),
        ("{a: ".repeat(100_000), "max depth of 500"),
        ("#\n".repeat(3 << 20), "limit of 5 MiB"),
        ("a: 1\n---\n".repeat(2000), "limit of 1000 parts"),
    ] {
        sandbox.write("values.yaml", values);
        assert_refused(&sandbox.run(&["render", "c", "-f", "values.yaml"]), cause);
    }
    let indexes = format!("a{}=1", "[65536]".repeat(400));
    assert_refused(&sandbox.run(&["render", "c", "--set", &indexes]), "indexes add up");
}

#[test]
fn a_schema_whose_references_multiply_is_refused() {
    let sandbox = chart();
    let with_levels = |count: usize, reference: &str| {
        let level = |n: usize| {
            let next = format!(r#"{{"$ref": "{reference}{}"}}"#, n + 1);
            format!(r#""d{n}": {{"$anchor": "d{n}", "anyOf": [{next}, {next}]}},"#)
        };
        let levels: String = (0..count).map(level).collect();
        let last =
            format!(r#""d{count}": {{"$anchor": "d{count}", "not": {{"required": ["a"]}}}}"#);
        let schema = format!(r#"{{"$ref": "{reference}0", "$defs": {{{levels}{last}}}}}"#);
        sandbox.write("c/values.schema.json", schema);
        sandbox.run(&["render", "c"])
    };
    for reference in ["#/$defs/d", "#/%24defs/d", "#d"] {
        assert_eq!(with_levels(8, reference).status, 0);
        assert_refused(&with_levels(60, reference), "limit of 1000000 steps");
    }
}

#[test]
fn a_text_that_doubles_is_refused_before_its_origins_fill_the_memory() {
    let sandbox = chart();
    let template = "{{ $s := `x` }}{{ range until 27 }}{{ $s = print $s $s }}{{ end }}";
    sandbox.write("c/templates/t.yaml", template);
    let outcome = sandbox.run(&["--check", "c"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("2000000 parts"), "{outcome:?}");
}

#[test]
fn encoders_and_decoders_refuse_what_would_fill_the_memory() {
    let sandbox = chart();
    let shared =
        "$l := list (repeat 9000000 `x`) }}{{ range until 12 }}{{ $l = concat $l $l }}{{ end }}{{";
    for (action, cause) in [
        (format!("{shared} toJson $l"), "64 MiB"),
        (format!("{shared} toYaml $l"), "64 MiB"),
        (
            "fromYamlArray (print `[&a ` (repeat 100000 `x`) (repeat 9000 `,*a`) `]`)".into(),
            "64 MiB",
        ),
        ("fromJsonArray (print `[1` (repeat 9000000 `,1`) `]`)".into(), "5 MiB"),
    ] {
        sandbox.write("c/templates/t.yaml", format!("# {{{{ {action} | len }}}}"));
        assert_refused(&sandbox.run(&["render", "c"]), cause);
    }
}

#[test]
fn a_pattern_of_many_stars_ends() {
    let (sandbox, stars) = (chart(), "*a".repeat(40) + "b");
    sandbox.write(&format!("c/{}", "a".repeat(200)), "");
    sandbox.write("c/.helmignore", &stars);
    sandbox.write("c/templates/t.yaml", format!("# {{{{ len (.Files.Glob `{stars}`) }}}}"));
    assert!(sandbox.run(&["render", "c"]).stdout.ends_with("# 0\n"));
}

#[test]
fn files_reaches_only_what_is_in_the_chart() {
    let sandbox = chart();
    sandbox.write("beside", "private");
    sandbox.write("c/.git/config", "private");
    let beside = sandbox.path("beside").display().to_string();
    for path in ["../beside", "templates/../../beside", ".git/config", &beside] {
        let template =
            format!("# [{{{{ .Files.Get `{path}` }}}}{{{{ len (.Files.Glob `{path}`) }}}}]");
        sandbox.write("c/templates/t.yaml", template);
        assert!(sandbox.run(&["render", "c"]).stdout.ends_with("# [0]\n"), "{path}");
    }
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::{Sandbox, assert_refused, chart, fs};

    #[test]
    fn a_link_is_followed_only_inside_the_repository() {
        let (sandbox, elsewhere) = (chart(), Sandbox::with(&[("file", "outside")]));
        sandbox.write(".git/config", "token");
        sandbox.write("shared", "inside");
        let render_with = |target, flags: &[&str]| {
            symlink(target, sandbox.path("c/file")).unwrap();
            let outcome = sandbox.run(&[&["render", "c"], flags].concat());
            fs::remove_file(sandbox.path("c/file")).unwrap();
            outcome
        };
        assert!(render_with(sandbox.path("shared"), &[]).stdout.ends_with("# inside\n"));
        assert_refused(&render_with(sandbox.path(".git/config"), &[]), "--allow-outside-links");
        assert_refused(&render_with(elsewhere.path("file"), &[]), "--allow-outside-links");
        let allowed = render_with(elsewhere.path("file"), &["--allow-outside-links"]);
        assert!(allowed.stdout.ends_with("# outside\n"));
    }

    #[test]
    fn a_loop_of_links_is_refused() {
        for (target, cause) in [("..", "loop of symbolic links"), ("again", "symbolic links")] {
            let sandbox = chart();
            symlink(target, sandbox.path("c/templates/again")).unwrap();
            assert_refused(&sandbox.run(&["render", "c"]), cause);
        }
    }

    #[test]
    fn output_stays_inside_its_folder() {
        for link in ["out/c", "out/c/templates/t.yaml"] {
            let sandbox = chart();
            sandbox.write("kept/templates/t.yaml", "kept");
            fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
            symlink(sandbox.path(&link.replace("out/c", "kept")), sandbox.path(link)).unwrap();
            assert_refused(&sandbox.run(&["render", "c", "--output-dir", "out"]), "leads outside");
            assert_eq!(fs::read(sandbox.path("kept/templates/t.yaml")).unwrap(), b"kept");
        }
    }
}

#[test]
fn a_chart_cannot_name_itself_out_of_the_output_folder() {
    let sandbox = chart();
    for name in ["..", "../x", "/x"] {
        sandbox.write("c/Chart.yaml", format!("{{name: '{name}', version: 1.0.0}}"));
        let outcome = sandbox.run(&["render", "c", "--output-dir", "out"]);
        assert!(outcome.status == 1 && outcome.stderr.contains("is invalid"), "{outcome:?}");
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_manifest_past_a_limit_is_refused() {
    let sandbox = chart();
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let bomb = "a0: &a0 x\n".to_owned() + &(1..9).map(level).collect::<String>();
    for (output, cause) in [(bomb, "excessive aliasing"), ("[".repeat(100_000), "max depth")] {
        sandbox.write("c/templates/t.yaml", output);
        for input in ["c", "c/templates/t.yaml"] {
            let outcome = sandbox.run(&["--check", input]);
            assert!(outcome.status == 2 && outcome.stderr.contains(cause), "{outcome:?}");
        }
    }
}
