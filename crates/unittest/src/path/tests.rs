use super::{Path, Tree};
use helmloupe_formats::yaml;

const DOCUMENT: &str = r#"
kind: Pod
labels: {b: two, a.b/c: dotted, a10: ten, a2: second}
ports: [{name: web, port: 80, tls: false}, {name: api, port: 443.0, tls: true}, {name: x, port: "80"}]
numbers: [0, 1, 2, 3, 4]
wanted: api
"#;

fn found(path: &str) -> Result<String, usize> {
    let reading = yaml::read_v3(&DOCUMENT.into());
    let tree = Tree { root: reading.root().unwrap(), nested: None };
    let nodes = Path::new(path).find(tree).map_err(|bad| bad.column)?;
    Ok(Vec::from_iter(nodes.iter().map(|node| node.text().to_str())).join(" "))
}

#[test]
fn paths_find_what_yaml_jsonpath_finds() {
    for (path, expected) in [
        ("kind", "Pod"),
        ("$.kind", "Pod"),
        (".kind", "Pod"),
        ("['kind', \"wanted\"]", "Pod api"),
        ("labels[\"a.b/c\"]", "dotted"),
        ("labels.a.b/c", ""),
        ("labels.*", "dotted second ten two"),
        ("labels[*]~", "a.b/c a2 a10 b"),
        ("labels.b~", "b"),
        ("..name", "web api x"),
        ("numbers[-1]", "4"),
        ("numbers[9]", ""),
        ("numbers[0, 3:]", "0 3 4"),
        ("numbers[::-2]", "4 2 0"),
        ("numbers[?(@ > 2)]", "3 4"),
        ("ports[?(@.port == 80)].name", "web"),
        ("ports[?(@.port != 80)].name", "api x"),
        ("ports[?(@.tls)].name", "web api"),
        ("ports[?(!@.tls)].name", "x"),
        ("ports[?(@.tls != true)].name", "web"),
        ("ports[?(@.name==$.wanted)].port", "443.0"),
        ("ports[?(@.name =~ /^(w|x)/ && (@.tls == false || @.port == '80'))].name", "web x"),
        ("labels[?(@.b == \"two\")].a2", "second"),
        ("$..[?(@.port >= 443)].name", "api"),
    ] {
        assert_eq!(found(path).as_deref(), Ok(expected), "{path}");
    }
}

#[test]
fn a_path_that_does_not_parse_says_where() {
    let deep = format!("a[?({}@{})]", "(".repeat(99), ")".repeat(99));
    for (path, column) in [
        ("labels[a.b]", 11),
        ("labels.['b']", 8),
        ("a b", 2),
        ("a[?(@.b = 1)]", 9),
        ("a['b", 5),
        ("a[::0]", 6),
        (&deep, 37),
    ] {
        assert_eq!(found(path), Err(column), "{path}");
    }
}
