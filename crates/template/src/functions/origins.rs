//! What each function leaves of the origins of its arguments.

use crate::{Evaluator, Settings, Template, TemplateSet, Value};
use helmloupe_formats::yaml;
use helmloupe_text::data::stamp;
use helmloupe_text::{Layer, Origin, SourceFile, Text, ValuePath};

const VALUES: &str = "v: Needle\nlist: [x, Needle]\nmap: {k: Needle}\ncount: 7\n";

fn run(expression: &str) -> Text {
    let source = Text::of_file(&SourceFile::new("values.yaml", VALUES));
    let reading = yaml::read_kubernetes(&source);
    let values = stamp(reading.root().unwrap(), &source, &ValuePath::default(), Layer::User);
    let file = SourceFile::new("t", format!("{{{{ {expression} }}}}"));
    let set = TemplateSet::new([Template::parse("t", &file).unwrap()]);
    let settings = Settings { traced: true, stand_ins: true, ..Settings::default() };
    let output = Evaluator::new(&set, settings).render("t", &Value::from_node(&values));
    output.unwrap_or_else(|error| panic!("{expression}: {error:?}"))
}

/// Each expression of `all`, between which stand semicolons, of which `holds` is not true.
fn failing(all: &str, holds: impl Fn(&Text) -> bool) -> Vec<&str> {
    all.split(';').map(str::trim).filter(|expression| !holds(&run(expression))).collect()
}

fn is_needle(origin: &Origin) -> bool {
    origin.carries_value() && origin.value().is_some_and(|value| value.typed == "Needle")
}

#[test]
fn moved_and_changed_text_stays_the_value() {
    let all = "trim .v; trimAll `N` .v; trimPrefix `N` .v; trimSuffix `e` .v; trunc 5 .v;
        substr 1 5 .v; repeat 2 .v; replace `N` `x` .v; replace `@` .v `a@b`; indent 2 .v;
        nindent 2 .v; upper .v; lower .v; title .v; untitle .v; swapcase .v; snakecase .v;
        kebabcase .v; camelcase .v; abbrev 9 .v; nospace .v; wrap 9 .v; wrapWith 5 `-` .v;
        cat 1 .v; print .v; println .v; printf `%9s` .v; printf `%q` .v; printf `%d` .v;
        toString .list; quote .v; squote .v; html .v; js .v; urlquery .v; plural .v `` 1;
        join `,` .list; splitList `N` .v; (split `N` .v)._1; splitn `N` 2 .v; toStrings .list;
        sortAlpha .list; base .v; clean .v; print .v `/x` | dir; print `a.` .v | ext;
        regexFind `.+` .v; regexFindAll `.+` .v 1; regexSplit `N` .v -1; regexQuoteMeta .v;
        regexReplaceAll `(.+)` .v `<$1>`; regexReplaceAllLiteral `a` `a` .v;
        (urlParse (print `//` .v)).host; urlJoin (dict `host` .v);
        toYaml .map; toYamlPretty .map; toJson .map; toPrettyJson .map; toRawJson .v; toToml .map;
        toYaml .map | fromYaml; toJson .map | fromJson; toToml .map | fromToml;
        toYaml .list | fromYamlArray; toJson .list | fromJsonArray; toJson .v | mustFromJson;
        b64enc .v | b64dec; b32enc .v | b32dec; toJson .map | b64enc | b64dec | fromJson;
        default 1 .v; default .v 0; coalesce 0 .v; ternary .v 1 true; required `` .v; or 0 .v;
        last .list; rest .list; initial (reverse .list); append .list 1; prepend .list 1;
        concat .list; compact .list; uniq .list; without .list 1; slice .list 1; chunk 1 .list;
        index .list 1; get .map `k`; dig `k` 1 .map; pluck `k` .map; values .map; pick .map `k`;
        omit .map; set (dict) `a` .v; merge (dict) .map; mergeOverwrite (dict) .map; deepCopy .map;
        keys (dict .v 1); tpl .v .; tpl `{{ .v }}` .";
    let is_carried = |output: &Text| {
        let at = output.to_str().to_lowercase().find("eed");
        at.and_then(|at| output.origin_at(at)).is_some_and(is_needle)
    };
    assert_eq!(failing(all, is_carried), [""; 0]);
}

#[test]
fn of_trips_in_a_row_through_one_encoding_only_the_first_is_recorded() {
    let steps = |trips: &str| {
        let output = run(&format!("(.map {trips}).k"));
        Vec::from_iter(output.origin_at(0).unwrap().steps().map(|(function, _)| function))
    };
    assert_eq!(steps(&"| toJson | fromJson".repeat(30)), ["fromJson", "toJson"]);
    assert_eq!(steps("| toJson | fromJson | toJson | fromYaml").len(), 4);
    assert_eq!(steps("| toYaml | fromYaml | toJson | fromYaml").len(), 4);
    assert_eq!(steps("| toJson | fromJson | toJson | replace `ee` `a` | fromJson").len(), 5);
}

#[test]
fn computed_results_only_depend_on_the_value() {
    let all = "sha1sum .v; sha256sum .v; sha512sum .v; adler32sum .v; toYaml .map | sha256sum;
        len .v; add .count 1; mulf .count 2; max .count 1; round .count 1; until (int .count) | len; eq .v `a`;
        contains `a` .v; regexMatch `a` .v; has 1 .list; empty .v; kindOf .v; hasKey .map `k`;
        semverCompare `1` (toString .count); duration (int64 .count); dateInZone `2006` (int .count) `UTC`";
    let depends = |output: &Text| {
        let is_derived = |origin: &Origin| !origin.carries_value() && !origin.values().is_empty();
        output.origin_at(0).is_some_and(is_derived) && !output.is_unstable()
    };
    assert_eq!(failing(all, depends), [""; 0]);
}

#[test]
fn chance_and_the_clock_are_marked() {
    let all = "randAlphaNum 5; randAlpha 5; randNumeric 5; randAscii 5; randBytes 5; randInt 0 9;
        uuidv4; shuffle .v; now; now.Unix; now | date `2006`; date `2006` .v; now | unixEpoch;
        ago 5; bcrypt .v; htpasswd `a` .v; encryptAES `a` .v; genPrivateKey `rsa`;
        (genCA `a` 1).Cert; (genSelfSignedCert `a` nil nil 1).Key; randAlpha 5 | b64enc | quote;
        randAlpha 5 | sha256sum; dict `a` uuidv4 | toYaml | fromYaml";
    assert_eq!(failing(all, Text::is_unstable), [""; 0]);
}
