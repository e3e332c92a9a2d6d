use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId, Slot};
use helmloupe_dialects as dialects;
use helmloupe_text::data::{Node, Style, is_password_like};
use helmloupe_text::{Role, Site, ValueOrigin, ValuePath};

rule! {
    /// A value that is not set is printed as nothing, so an argument or a setting is lost.
    ///
    /// Helm prints nothing for it and does not complain. A flag then takes the next word for its
    /// value, a setting is left blank, or an address has no host. An empty string counts only where a
    /// flag in a script loses its argument. A YAML key that is left null is not reported.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: backup
    /// data:
    ///   run.sh: |
    ///     pg_dump --host {{ .Values.host }} --clean
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// host: postgres
    /// ```
    pub struct PrintedNothing = "fallback/printed-nothing";
}

/// What an empty place costs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Loss {
    /// `--host {{ … }} --clean`
    Argument,
    /// `--host={{ … }}`, `host = {{ … }}`
    Setting,
    /// `http://{{ … }}:8080`
    Address,
    /// `- {{ … }}` in `args`
    Word,
}

struct Blank<'a> {
    path: ValuePath,
    site: &'a Site,
    loss: Loss,
}

impl Rule for PrintedNothing {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let blanks = blanks(analysis);
        if blanks.is_empty() || !analysis.renders() {
            return;
        }
        // Nothing has no origin, so only something in its place shows where it lands.
        let filler = Node::string("x".into(), Style::Plain, 0..0);
        let changes: Vec<_> = blanks.iter().map(|it| (it.path.clone(), filler.clone())).collect();
        let Some(filled) = analysis.experiment(&changes) else { return };
        for blank in &blanks {
            let landing = blank.landing(&filled).and_then(|id| filled.counterpart(id, analysis));
            let Some((_, config)) = landing.filter(|(_, it)| it.reading.error.is_none()) else {
                continue;
            };
            let effect = match blank.loss {
                Loss::Argument => "the flag before it has no argument",
                Loss::Setting => "the setting is left blank",
                Loss::Address => "the address is incomplete",
                Loss::Word => "the container gets an empty argument",
            };
            let path = &blank.path;
            let value = analysis.rendered.as_ref().and_then(|it| it.values.at_path(path));
            let state = if value.is_some_and(|it| !it.is_null()) { "empty" } else { "not set" };
            let finding = report
                .add(
                    Severity::Warning,
                    blank.site.span(),
                    format!("`{path}` is {state}, so {effect}"),
                )
                .path(path)
                .set_at(value.and_then(|it| it.origin()?.value()?.key_span.clone()))
                .help("set it, or use `required`, `default` or an `if` in the template");
            finding.finding.resource = analysis.resource_of(config).map(|it| it.title());
            finding.finding.config = config.parent.map(|_| config.name.clone());
        }
    }
}

fn blanks(analysis: &Analysis) -> Vec<Blank<'_>> {
    let Some(trace) = analysis.rendered.as_ref().map(|it| &it.trace) else { return Vec::new() };
    let missing = trace.misses().iter().filter_map(|miss| {
        let loss = loss_at(&miss.site)?;
        Some(Blank { path: miss.map.key(&miss.key.to_str()), site: &miss.site, loss })
    });
    let empty = trace
        .reads_where(|it| it.origin.value().is_some_and(ValueOrigin::is_blank))
        .filter_map(|read| {
            let (value, loss) = (read.origin.value()?, loss_at(&read.site)?);
            (value.role == Role::Null || loss == Loss::Argument).then(|| Blank {
                path: value.path.clone(),
                site: &read.site,
                loss,
            })
        });
    missing.chain(empty).filter(|it| !is_optional(&it.path)).collect()
}

/// By its name, it adds to what is there, or is a secret that may be left out.
fn is_optional(path: &ValuePath) -> bool {
    let name = path.keys().next().unwrap_or_default();
    let lower = name.to_lowercase();
    let endings =
        ["arg", "argument", "flag", "opt", "option", "param", "parameter", "command", "fix"];
    is_password_like(name)
        || lower.contains("extra")
        || endings.iter().any(|it| lower.trim_end_matches('s').ends_with(it))
}

/// By the template's text around an action that only prints the operand at `site`.
fn loss_at(site: &Site) -> Option<Loss> {
    let (start, end) = (site.range.start as usize, site.range.end as usize);
    let (source, line) = (site.source.as_bytes(), site.source.line_around(start));
    let before = str::from_utf8(source.get(line.start..start)?).ok()?;
    let before = before.trim_end_matches([' ', '-']).strip_suffix("{{")?;
    let (pipes, after) = str::from_utf8(source.get(end..line.end)?).ok()?.split_once("}}")?;
    let mut functions = pipes.split([' ', '|', '-']).filter(|it| !it.is_empty());
    // These print nothing for nil, not even their quotes.
    let is_quoted = functions.clone().next().is_some();
    if !functions.all(|it| it == "quote" || it == "squote") {
        return None;
    }
    let last_word = before.split_whitespace().next_back().unwrap_or_default();
    let is_flag = last_word.starts_with('-')
        && last_word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphabetic())
        && last_word.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    let ends_word = after.is_empty() || after.starts_with([' ', '\r', ';']);
    let ends_line = after.trim_matches([' ', '\r', '"', '\'', ',', '\\']).is_empty();
    let is_in_url = last_word.contains("://");
    if is_flag && before.ends_with(' ') && ends_word && !is_quoted {
        Some(Loss::Argument)
    } else if before.trim_end().ends_with('=')
        && (ends_line || (ends_word && last_word.starts_with('-')))
    {
        Some(Loss::Setting)
    } else if (is_in_url && before.ends_with(['@', ':']) || before.ends_with("://"))
        && !after.starts_with(['{', '@'])
    {
        Some(Loss::Address)
    } else {
        (before.trim() == "-" && ends_line).then_some(Loss::Word)
    }
}

impl Blank<'_> {
    /// The innermost config of `filled` in which its action printed something that counts.
    fn landing(&self, filled: &Analysis) -> Option<ConfigId> {
        let is_own = |site: &Site| {
            site.range.contains(&self.site.range.start) && site.source == self.site.source
        };
        let place = |config: &Config| {
            let runs =
                config.text.runs().iter().filter(|run| run.origin.path() == Some(&self.path));
            runs.rev().find(|run| run.origin.writers().any(&is_own)).map(|run| run.range().start)
        };
        let (id, config, at) =
            filled.configs().filter_map(|(id, it)| Some((id, it, place(it)?))).last()?;
        let line = &config.text.as_bytes()[config.text.line_around(at)];
        let is_comment = matches!(line.trim_ascii_start(), [b'#' | b';', ..])
            || config.reading.comments.iter().any(|it| it.contains(&at));
        let is_in_command = || {
            let mut paths = config.reading.documents.iter().map(|root| root.path_to(at));
            config.slot == Slot::Expanded
                || paths.any(|it| matches!(it.keys().next(), Some("args" | "command")))
        };
        let is_script = config.is_read_as(&dialects::SHELL);
        let counts = match self.loss {
            Loss::Argument => is_script,
            // A script may test its variable.
            Loss::Setting => {
                !is_script || line[..at - config.text.line_around(at).start].contains(&b'-')
            }
            Loss::Address => true,
            Loss::Word => is_in_command(),
        };
        (counts && !is_comment).then_some(id)
    }
}
