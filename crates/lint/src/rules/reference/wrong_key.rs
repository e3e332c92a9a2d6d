use crate::edits::names::folded;
use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::entries;
use helmloupe_kube::{Container, Resource};
use helmloupe_text::data::{Entry, Node};
use helmloupe_text::text;

rule! {
    /// An environment variable reads the wrong key of a Secret or ConfigMap.
    ///
    /// The pod starts, and gets the database's name for its password. It is reported if the key
    /// with the variable's own name is read by nothing, or if one of the two is a password and the
    /// other is a user, a host, a port or a database.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: api
    /// spec:
    ///   containers:
    ///     - name: api
    ///       image: api:1.4
    ///       env:
    ///         - name: DB_PASSWORD
    ///           valueFrom:
    ///             secretKeyRef: {name: db, key: {{ .Values.passwordKey }}}
    /// ```
    ///
    /// ```yaml values.yaml
    /// passwordKey: username
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// passwordKey: password
    /// ```
    pub struct WrongKey = "reference/wrong-key";
}

/// What a name says that it holds, by its last word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Password,
    User,
    Host,
    Port,
    Database,
}

impl Content {
    fn of(name: &str) -> Option<Self> {
        let last = name.rsplit(['_', '-', '.']).next()?.to_lowercase();
        let name = folded(name);
        Some(match last.as_str() {
            "pass" | "pwd" | "passwd" => Self::Password,
            _ if name.ends_with("password") => Self::Password,
            "user" => Self::User,
            _ if name.ends_with("username") => Self::User,
            "host" | "hostname" => Self::Host,
            "port" => Self::Port,
            "db" | "database" | "dbname" => Self::Database,
            _ => return None,
        })
    }

    /// A database is often named after its user, but nothing else serves as a password.
    fn excludes(self, other: Self) -> bool {
        self != other && (self == Self::Password || other == Self::Password)
    }
}

/// A variable that is taken from one key.
struct Variable<'a> {
    name: &'a str,
    kind: &'static str,
    holder: &'a str,
    key: &'a Node,
}

fn variables(container: Container<'_>) -> impl Iterator<Item = Variable<'_>> {
    container.list("env").iter().filter_map(|variable| {
        let sources = [("Secret", "secretKeyRef"), ("ConfigMap", "configMapKeyRef")];
        sources.into_iter().find_map(|(kind, field)| {
            let source = variable.at(&["valueFrom", field])?;
            let (name, holder) = (variable.get("name")?.as_str()?, source.get("name")?.as_str()?);
            Some(Variable { name, kind, holder, key: source.get("key")? })
        })
    })
}

impl Rule for WrongKey {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let objects = analysis.objects();
        for (resource, container) in analysis.containers() {
            for variable in variables(container) {
                let (name, key) = (variable.name, variable.key.text().to_str());
                if folded(name) == folded(&key) {
                    continue;
                }
                let wanted = Content::of(name);
                let is_other = wanted.zip(Content::of(&key)).is_some_and(|(a, b)| a.excludes(b));
                let holder =
                    objects.named(variable.kind, variable.holder, resource).first().copied();
                let keys = holder.map(entries).unwrap_or_default();
                let read = keys.iter().find(|(entry, _)| entry.name() == variable.key.text());
                let is_meant = |entry: &Entry| match is_other {
                    true => Content::of(&entry.name().to_str()) == wanted,
                    false => folded(&entry.name().to_str()) == folded(name),
                };
                let meant = keys.iter().filter(|(entry, text)| {
                    is_meant(entry)
                        && read.is_some_and(|(_, read)| read != text)
                        && !is_read(analysis, &variable, entry)
                });
                let meant = meant.map(|(entry, _)| *entry).next().zip(holder);
                // A key that is missing has its own rule, and a Secret that one key fills may go by any name.
                let has_choice = holder.is_none() || (read.is_some() && keys.len() > 1);
                if meant.is_some() || (is_other && has_choice) {
                    describe(report, resource, &variable, meant);
                }
            }
        }
    }
}

/// Whether any variable is taken from that key of the same holder.
fn is_read(analysis: &Analysis, like: &Variable<'_>, entry: &Entry) -> bool {
    let mut all = analysis.containers().flat_map(|(_, container)| variables(container));
    all.any(|it| (it.kind, it.holder) == (like.kind, like.holder) && it.key.text() == entry.name())
}

fn describe(
    report: &mut Report<'_>,
    resource: &Resource,
    variable: &Variable<'_>,
    meant: Option<(&Entry, &Resource)>,
) {
    let Variable { name, kind, holder, key } = variable;
    let message = text![
        format!("the variable `{name}` reads the key "),
        wording::quoted(key.text()),
        format!(" of {kind}/{holder}")
    ];
    let finding = manifest::report_at(report, Severity::Warning, resource, key, message);
    match meant {
        Some((entry, holder)) => finding
            .related(holder.span_of(&entry.key), "no variable reads this key")
            .compared(entry.name().clone(), key.text().clone())
            .help(text!["did you mean ", wording::quoted(entry.name()), "?"]),
        None => finding.help("by their names, only one of the two is a password"),
    };
}
