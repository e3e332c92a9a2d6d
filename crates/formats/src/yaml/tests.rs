use super::*;
use helmloupe_text::SourceFile;
use helmloupe_text::data::{Style, Type};

fn of_file(source: &str) -> Text {
    Text::of_file(&SourceFile::new("test.yaml", source))
}

#[test]
fn nodes_and_comments_know_their_bytes() {
    let source = "# top\na: 'x''y' # side\nb:\n- [1, {c: d}]\n- |\n  text\n";
    let reading = read(&of_file(source));
    assert!(reading.error.is_none());
    let mut spellings = Vec::new();
    reading.documents[0].walk(&mut |_, node| spellings.push(&source[node.range()]));
    let list = "- [1, {c: d}]\n- |\n  text";
    assert_eq!(spellings[1..], ["'x''y'", list, "[1, {c: d}]", "1", "{c: d}", "d", "|\n  text"]);
    let comments: Vec<_> = reading.comments.iter().map(|range| &source[range.clone()]).collect();
    assert_eq!(comments, ["# top", "# side"]);
}

#[test]
fn a_byte_belongs_where_it_was_spelt_and_not_to_an_alias() {
    let source = "a: [one, &x {k: two}]\nb: *x\nc: {<<: *x, d: three}\n";
    let reading = read(&of_file(source));
    let path = |word| reading.documents[0].path_to(source.find(word).unwrap()).to_string();
    assert_eq!(["one", "two", "three"].map(path), ["a[0]", "a[1].k", "c.d"]);
}

#[test]
fn decoded_bytes_lead_back_to_their_spelling() {
    let reading = read(&of_file("k: \"a\\tb\n   c\""));
    let text = reading.documents[0].get("k").unwrap().text();
    assert_eq!(text, "a\tb c");
    let offset = |at| text.runs_in(at..at + 1)[0].offset_of(at);
    assert_eq!([0, 1, 2, 3, 4].map(offset), [4, 5, 7, 8, 12]);
}

#[test]
fn an_error_has_its_bytes_and_what_came_before() {
    let source = "# note\nglobal:\n  user: me\n  password: *!x\n";
    let reading = read(&of_file(source));
    let error = reading.error.unwrap();
    let message = "yaml: line 4: did not find expected alphabetic or numeric character";
    assert_eq!(error.message, message);
    assert_eq!(&source[error.range], "*!");
    assert_eq!(reading.documents[0].at(&["global", "user"]).unwrap().text(), "me");
    assert_eq!(reading.comments.len(), 1);
}

#[test]
fn merges_and_anchors_are_marked() {
    let reading = read(&of_file("a: &a {x: 1}\nb:\n  <<: *a\n  x: yes\n"));
    let root = &reading.documents[0];
    assert!(root.get("a").unwrap().is_anchored());
    let merged: Vec<_> = root.get("b").unwrap().entries().iter().map(|e| e.merged).collect();
    assert_eq!(merged, [true, false]);
    let x = root.at(&["b", "x"]).unwrap().as_scalar().unwrap();
    assert_eq!((x.kind, x.style), (Type::Bool(true), Style::Plain));
}

#[test]
fn limits_are_errors() {
    let mut laughs = "a0: &a0 [x, x]\n".to_owned();
    let mut tower = "a0: &a0 []\n".to_owned();
    for level in 1..40 {
        laughs += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
        let (open, close) = ("[".repeat(100), "]".repeat(100));
        tower += &format!("a{level}: &a{level} {open}*a{}{close}\n", level - 1);
    }
    let too_deep = "yaml: exceeded max depth of 500";
    for (source, message) in [
        ("[".repeat(100_000), too_deep),
        ("- ".repeat(100_000), too_deep),
        ("? ".repeat(100_000), too_deep),
        (tower, too_deep),
        (laughs, "yaml: document contains excessive aliasing"),
        (
            "a:\n\tb: 1".to_owned(),
            "yaml: line 2: found character that cannot start any token (a tab: indent with spaces)",
        ),
    ] {
        assert_eq!(read(&source.into()).error.unwrap().message, message);
    }
}
