use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{in_document, sections};

/// Each text with `«` and `»` around what is hidden, and nothing else.
const MARKED: &[&str] = &[
    "password = «a b»\nuser = c",
    "password: «a #b»",
    "- token: |\n    «a»\n\n    «b»\n  user: c",
    "token: «'a»\n  «b'»\nuser: c",
    "password: {«abc»}",
    "password: «$ABC9: x»",
    "password:\n  «abc»\nuser: c",
    "# password: «old»\n# Mind the password: it is long",
    "passwords:\n  admin: «a»\n  user: «b»\nhost: c",
    "apiKeys:\n- «a»\n- «b»\nhost: c",
    "apiKeys: [«a», «\"b\"»]",
    "- name: DB_PASSWORD\n  value: «a»\n- name: USER\n  value: b",
    "- value: «a»\n  forceString: true\n  name: \"auth.password\"\n- value: b",
    "parameters: [{name: db.password, value: «a»}, {name: db.host, value: b}]",
    "args:\n  - --password\n  - «a»\n  - --user\n  - b\n  - --token=«c»",
    "args: [\"--password\", «\"a\"», \"b\", \"--token=«c»\"]",
    r#"{"user": "a", "token": «"b\",c"», "port": 1}"#,
    r#"config: "{\"user\":\"a\",\"token\":«\"b\"»}""#,
    r#"{"a": "port 1\nrequirepass «abc»\n\u003ctoken\u003e«d»\u003c/token\u003e"}"#,
    "db: {password: «a», user: b}",
    "values: |\n  db:\n    password: «a»\n    host: b",
    "stringData:\n  word: «a»\n  wait: 30s\n  a.ini: |\n    host = b\nkind: Secret\n---\ndata:\n  c: d",
    "secretGenerator:\n- name: a\n  literals:\n  - WORD=«b»\nconfigMapGenerator:\n- literals:\n  - WORD=c",
    "export DB_PASSWORD=«a»\nHOST=b",
    "[passwords]\nadmin = «a»\n[db]\nhost = b",
    "requirepass «abc»\nport 6379",
    "proxy_set_header X-Api-Key «abc»;\nproxy_pass http://a;",
    "run: app --password «abc» --host b",
    "mysql -h db -p«abc» && mkdir -p a",
    "app -p «s3cret!» -P «Maple» && mkdir -p a/b2 && app -p tcp -p 80:80 -p a=1 -p $A",
    "app -u admin -p «maple» -p 5432",
    "args:\n- -p\n- «hunter2»\n- -p\n- \"8080\"\nb: [-p, «Zq7x», -p, /a]",
    "curl -u admin:«abc» -H \"X-Api-Key: «def»\" http://a",
    "CREATE USER a WITH PASSWORD «'b c'»;",
    "<db><password>«a»</password><host>b</host><p name=\"token\" value=«\"c\"»/></db>",
    "a: Server=db;User Id=app;Password=«a b»;Encrypt=true",
    "a: AccountName=a;AccountKey=«b+/==»;EndpointSuffix=c",
    "a: host=db password=«abc» dbname=app",
    "a: jdbc:postgresql://db/app?user=app&password=«abc»&ssl=true",
    "a: https://example.com/feed?sig=«abc»&page=2",
    "a: postgres://app:«a/b#c@d»@db:5432/app?x=y@z",
    "a: redis://:«abc»@cache:6379",
    "a: https://«Zq7xKv9wJm»@git.example.com/a.git",
    "a: app:«abc»@tcp(db:3306)/app",
    "a: jdbc:oracle:thin:app/«abc»@db:1521/x",
    "a: https://hooks.slack.com/services/«T0/B0/abc»",
    "a: https://chat.example.com/hooks/«x7k2m9q4w8e1r5t3»",
    "webhookUrl: https://example.com/«a/b»",
    "Authorization: Bearer «abc»",
    "a: Bearer «Zq7xKv9w»",
    "a: «ghp_0123456789abcdefghij» b",
    "a: admin:«$2y$10$abcdefghijklmnop»",
    "a: |\n  -----BEGIN RSA PRIVATE KEY-----\n  «abc\n  def»\n  -----END RSA PRIVATE KEY-----",
    "a: «cG9zdGdyZXM6Ly9hOmJAYy9kZQ==»",
    "password: {{ .Values.a | default \"«abc»\" }}",
    "run: login ${PASSWORD:-«abc»}",
    "machine a login b password «c»\ndb:5432:app:b:«c:d»\n\"a\" «\"b\"»\nuser a on >«b» ~* +@all",
    "sentinel auth-pass main «abc»\nCREATE USER a IDENTIFIED BY «abc»;",
    "a: discord://«Zq7xKv9wJm»@1234\nb: 123456789:«AAZq7xKv9wJmZq7xKv9wJm»\nc: «s.Zq7xKv9wJmZq7xKv9wJm1234»",
    "run: app serve --token\n  «abc» --host b\nb: app serve --token\nc: d",
    r#"{"auth": "user=a password=«b»"}"#,
    "user a of b\nrequirepass «maple»\nCREATE USER a IDENTIFIED WITH b BY «'c'»;",
    // Nothing in these.
    "a: It must be a valid\n  secret key.\nb: separated by 'x'\nAuthorization: Bearer ${TOKEN}",
    r#"a: {{ printf "url = db://%s:%s@a\npassword = %q\n" .a .b .c }}"#,
    "2001:1234:0:1:ab\narn:aws:iam::1234:role/a\nuser nginx;\nsessionAffinity: None\nlogin: admin",
    "secret:\n  secretName: a\n  defaultMode: 420\n  items:\n  - key: b\n    path: c",
    "password: {{ .Values.a }}\nusePassword: yes\ntoken: \"\"\nsecret: {}\nsecrets: []",
    "password: ${PASSWORD}\ntoken: \"$TOKEN\"\nurl: db://a:$(PASSWORD)@b",
    "url: db://a:{{ .Values.password }}@b\nrun: a --password {{ .Values.b }}",
    "valueFrom:\n  secretKeyRef: {name: db, key: password}\nimagePullSecrets:\n- name: a",
    "tokenTTL: 30s\ntoken_refresh: 5m\nmax_tokens: 4096\npasswordFile: /a/b",
    "image: a:1.2@sha256:0123\nurl: http://a.b:80/c?d=e@f\nrepo: ssh://git@a:22/b\nb: git@a:b/c",
    "{{- $password := include \"a\" . }}\n{{- if eq $token \"a\" }}\nkubectl get secret a",
    "a: Basic authentication is off\nkey: CriticalAddonsOnly\nb: sk-learn-model-server",
];

#[test]
fn only_the_secret_parts_are_hidden() {
    let wrong = MARKED.iter().filter_map(|marked| {
        let mut text = marked.replace(['«', '»'], "");
        for range in in_document(text.as_bytes()).into_iter().rev() {
            text.insert(range.end, '»');
            text.insert(range.start, '«');
        }
        (text != *marked).then(|| format!("{marked}\nis hidden as\n{text}\n"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn piece() -> impl Strategy<Value = String> {
    let cut = |(text, from, length): (&str, usize, usize)| {
        text.replace(['«', '»'], "").chars().skip(from).take(length).collect()
    };
    let part = (prop::sample::select(MARKED), 0..30usize, 0..40usize).prop_map(cut);
    prop_oneof![part, "[ \n\r\t\"'\\\\:=@{}\\[\\]<>#,;&$é-]{0,3}"]
}

fn piece_or_key() -> impl Strategy<Value = String> {
    prop_oneof![2 => piece(), 1 => "\n {0,2}(a|value|\"b\"|c=):[ \n]", 1 => "\n\\{\\{ ?", 1 => "[A-Za-z0-9]{60}\n"]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_ranges_of_whole_characters(pieces in prop::collection::vec(piece(), 0..6)) {
        let text = pieces.concat();
        for range in in_document(text.as_bytes()) {
            prop_assert!(text.get(range).is_some_and(|it| !it.is_empty()));
        }
    }

    #[test]
    fn sections_hide_what_the_whole_does(pieces in prop::collection::vec(piece_or_key(), 0..12)) {
        let text = pieces.concat().into_bytes();
        let (whole, begun) = (in_document(&text), sections::in_sections_of(1, &text));
        for at in 0..text.len() {
            let is_hidden = |ranges: &[Range<usize>]| ranges.iter().any(|it| it.contains(&at));
            let near = sections::near(&begun, &text, &(at..at + 1));
            prop_assert_eq!(is_hidden(&near), is_hidden(&whole), "at {}", at);
        }
    }
}
