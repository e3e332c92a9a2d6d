use std::io::Cursor;

use super::*;

/// As Helm writes it, with fields of the same names deeper down, and entries that it passes over.
const HELM: &str = "\
apiVersion: v1
entries:
  empty: []
  web:
  - annotations:
      changes: |
        - name: other
          version: 9.0.0

        # urls:
    dependencies:
    - name: db
      version: 8.0.0
    description: 'Long: and
      version: 7.0.0'
    digest: ab12
    name: web
    urls:
    - web-1.1.0+b.tgz
    - second.tgz
    version: 1.1.0+b
  - name: web
    version: not-one
  - name: web
    type: odd
    version: 3.0.0
  - version: 4.0.0
  - null
  - name: web
    urls:
    - https://h.test/a b.tgz
    version: \"1.0\"
generated: \"2024-01-01T00:00:00Z\"
publicKeys:
- key
";

/// As Java's emitters do.
const TAGGED: &str = r#"--- !!org.example.ChartIndex
apiVersion: "v1"
entries:
  "web":
  - !!org.example.ChartEntry
    description: "Long and \
      \ version: 7.0.0"
    digest: "ab12"
    name: "web"
    urls: [web-1.1.0+b.tgz]
    version: !!str '1.1.0+b' # newest
  - {name: web, urls: ['https://h.test/a b.tgz'],
    version: 1.0}
"#;

/// As JavaScript's and Python's do.
const INDENTED: &str = "\
# generated
entries:
    web:
        -   digest: >-
                ab12
            maintainers: &id001
                -   name: me
            name: web
            urls:
                - >-
                  web-1.1.0+b.tgz
            version:
                1.1.0+b
        -
          maintainers: *id001
          name: web
          urls:
            - https://h.test/a
              b.tgz
          version: '1.0'
apiVersion: v1
";

const JSON: &str = r#" {"apiVersion": "v1", "entries": {"none": null, "web": [
  {"name": "web", "version": "1.1.0+b", "digest": "ab12", "urls": ["web-1.1.0\u002bb.tgz"]}, null,
  {"name": "web", "version": "1.0", "urls": ["https://h.test/a b.tgz"], "more": [{"a": 1}]}]}}"#;

const FLOW: &str = "{apiVersion: v1, entries: {web: [
  {name: web, version: 1.1.0+b, digest: ab12, urls: [web-1.1.0+b.tgz]},
  {name: web, version: '1.0', urls: ['https://h.test/a b.tgz']},]}}";

const ALIASED: &str = "\
apiVersion: v1
entries:
  other:
  - &base
    name: &name web
    version: &version 1.1.0+b
  web:
  - <<: *base
    digest: ab12
    urls: [web-1.1.0+b.tgz]
  - name: *name
    urls: ['https://h.test/a b.tgz']
    version: '1.0'
";

fn read(text: &str) -> Result<Index, Error> {
    Index::read(Cursor::new(text), "URL")
}

fn scanned(text: &str) -> Option<Index> {
    lines::scan(&mut text.as_bytes()).unwrap().map(Index)
}

#[test]
fn every_style_lists_the_same() {
    let listed = |version: &str, url: &str, digest: Option<&str>| Listed {
        version: version.into(),
        url: Some(url.into()),
        digest: digest.map(Into::into),
    };
    let expected = [
        listed("1.1.0+b", "web-1.1.0+b.tgz", Some("ab12")),
        listed("1.0", "https://h.test/a b.tgz", None),
    ];
    let outdented = HELM.replace("      version: 7.0.0'", "    version: 7.0.0\nmore: text'");
    for text in [HELM, TAGGED, INDENTED, JSON, FLOW, ALIASED, &outdented] {
        for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            assert_eq!(read(&text).unwrap().versions("web"), expected, "{text}");
        }
    }
}

#[test]
fn the_block_styles_need_no_parser() {
    for text in [HELM, TAGGED, INDENTED] {
        assert_eq!(scanned(text), Some(Index::parse(text.as_bytes()).unwrap()), "{text}");
    }
}

/// Each line in turn is dropped, doubled, and moved left and right.
#[test]
fn the_scan_agrees_with_the_parser_or_gives_up() {
    let mut compared = 0;
    for text in [HELM, TAGGED, INDENTED, ALIASED] {
        let lines: Vec<_> = text.lines().collect();
        for (at, line) in lines.iter().enumerate() {
            let moved = (0..10).map(|column| format!("{}{}", " ".repeat(column), line.trim()));
            for changed in moved.chain([String::new(), format!("{line}\n{line}")]) {
                let text =
                    [&lines[..at], &[&*changed], &lines[at + 1..]].concat().join("\n") + "\n";
                if let (Some(scanned), Ok(parsed)) = (scanned(&text), Index::parse(text.as_bytes()))
                {
                    assert_eq!(scanned, parsed, "{text}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn a_page_is_no_index_and_is_not_quoted() {
    for text in ["", "<html>secret</html>", "secret: 1\n", "{\"secret\": 1}", "entries: secret\n"] {
        let error = read(text).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Corrupt);
        assert!(!error.message.contains("secret"), "{error}");
    }
}
