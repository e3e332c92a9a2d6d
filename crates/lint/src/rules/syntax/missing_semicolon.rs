use crate::finding::Report;
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_dialects as dialects;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::text;

rule! {
    /// An nginx directive has no `;`, so the next one is read as more of its arguments.
    ///
    /// nginx then refuses their number or, after `server_name` or `index`, loses the second directive
    /// without a word. Arguments may span lines, so it is reported only where a line starts with the
    /// name of a common directive.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   nginx.conf: |
    ///     server {
    ///       client_max_body_size {{ .Values.maxBody }}
    ///       root /srv;
    ///     }
    /// ```
    ///
    /// ```yaml values.yaml
    /// maxBody: 20m
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   nginx.conf: |
    ///     server {
    ///       client_max_body_size {{ .Values.maxBody }};
    ///       root /srv;
    ///     }
    /// ```
    pub struct MissingSemicolon = "syntax/missing-semicolon";
}

const DIRECTIVES: &[&str] = &[
    "access_log",
    "add_header",
    "alias",
    "allow",
    "charset",
    "default_type",
    "deny",
    "error_log",
    "error_page",
    "expires",
    "gzip",
    "include",
    "index",
    "keepalive",
    "listen",
    "location",
    "log_format",
    "resolver",
    "return",
    "rewrite",
    "root",
    "sendfile",
    "server",
    "set",
    "try_files",
    "upstream",
];

const FAMILIES: &[&str] = &[
    "auth_",
    "client_",
    "fastcgi_",
    "grpc_",
    "gzip_",
    "keepalive_",
    "limit_",
    "proxy_",
    "real_ip_",
    "server_",
    "set_real_",
    "ssl_",
    "sub_filter",
    "tcp_",
    "uwsgi_",
    "worker_",
];

impl Rule for MissingSemicolon {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs().filter(|(_, it)| it.is_read_as(&dialects::NGINX)) {
            let mut found = Vec::new();
            for root in &config.reading.documents {
                root.walk(&mut |_, node| found.extend(run_together(config, node.items())));
            }
            for [first, last, next] in found {
                let message = text![
                    "nginx reads ",
                    wording::quoted(next.text()),
                    " as an argument of ",
                    wording::quoted(first.text())
                ];
                let finding = report
                    .in_config(wording::certainty(config, |_| true), id, last.range(), message)
                    .related(config.text.written_at(next.range()), "the next directive starts here")
                    .help("end the directive with `;`");
                if let Some(value) = last.text().placements().last() {
                    finding.origin(value.origin());
                }
            }
        }
    }
}

/// The first and the last word of a directive, and the name of the one that it runs on into.
fn run_together<'a>(config: &Config, words: &'a [Node]) -> Option<[&'a Node; 3]> {
    let line = |word: &Node| config.text.line_around(word.range().start);
    // A placeholder on a line of its own may stand for whole directives.
    let is_name = |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let first = words.first().filter(|word| word.as_str().is_some_and(is_name))?;
    words.windows(3).find_map(|three| {
        let (last, next) = (&three[0], &three[1]);
        let name = next
            .as_str()
            .filter(|_| next.as_scalar().is_some_and(|it| it.style == Style::Plain))?;
        let is_directive = DIRECTIVES.contains(&name)
            || (FAMILIES.iter().any(|it| name.starts_with(it))
                && is_name(name)
                && name != "proxy_protocol");
        let is_filled_in = line(last) != line(first) && last.text().as_bytes().starts_with(b"$");
        // A `;` that ended up in a comment is the fault of whatever began the comment.
        let gap = config.text.as_bytes().get(last.range().end..next.range().start)?;
        (is_directive && gap.contains(&b'\n') && !gap.contains(&b';') && !is_filled_in)
            .then_some([first, last, next])
    })
}
