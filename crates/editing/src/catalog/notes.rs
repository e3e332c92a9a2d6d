//! What the comments of a `values.yaml` say: documentation, examples, and keys that are commented out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::yaml_line::YamlLine;
use helmloupe_text::{SourceFile, Span, ValuePath};

/// How many layers of `#` are taken off a line.
const DEEPEST_COMMENT: usize = 3;
/// With a colon, these start a remark and not a setting.
const REMARKS: &[&str] = &[
    "default", "docs", "e.g", "e.g.", "eg", "ex", "example", "examples", "http", "https", "i.e",
    "note", "ref", "refs", "see", "todo", "usage", "warning",
];

#[derive(Clone, Debug, Default)]
pub struct Note {
    /// It may be empty.
    pub text: String,
    /// YAML that sets the value, from its own key on, without indentation.
    pub example: Option<String>,
    /// Where the file has the key, if only in a comment.
    pub key: Option<Span>,
}

/// Every list item counts as the first.
pub type Notes = FxHashMap<ValuePath, Note>;

/// Adds nothing for a path that `notes` already documents.
pub fn read(file: &Arc<SourceFile>, prefix: &ValuePath, notes: &mut Notes) {
    let lines = (1..=file.position(file.bytes().len()).line).map(|line| YamlLine::of(file, line));
    let rows = Vec::from_iter(lines.map(|line| Row { column: line.indent(), line }));
    let mut own = Notes::default();
    Walk::new(file, &mut own, prefix, 0).rows(&rows);
    for (path, note) in own {
        let known = notes.entry(path).or_default();
        if known.text.is_empty() {
            known.text = note.text;
        }
        known.example = known.example.take().or(note.example);
        known.key = known.key.take().or(note.key);
    }
}

/// A line, or what follows its `#`.
struct Row {
    line: YamlLine,
    /// Where its text would start without the `#`.
    column: usize,
}

impl Row {
    fn is_comment(&self) -> bool {
        self.line.is_blank() && self.line.comment.is_some()
    }

    fn is_empty(&self) -> bool {
        self.line.text_start == self.line.range.end
    }
}

struct Walk<'a> {
    file: &'a Arc<SourceFile>,
    notes: &'a mut Notes,
    prefix: &'a ValuePath,
    layers: usize,
    /// The keys and items around the current row. An item lies between its list and its keys, so
    /// the depth is twice the column, and one more for an item.
    open: Vec<(usize, ValuePath)>,
    /// The last key with its column, if it has no content and no blank line has come since.
    empty: Option<(usize, ValuePath)>,
    /// For the next key.
    prose: Vec<String>,
    example: Option<String>,
}

impl<'a> Walk<'a> {
    fn new(
        file: &'a Arc<SourceFile>,
        notes: &'a mut Notes,
        prefix: &'a ValuePath,
        layers: usize,
    ) -> Self {
        let (open, empty, prose, example) = Default::default();
        Self { file, notes, prefix, layers, open, empty, prose, example }
    }

    fn text(&self, range: std::ops::Range<usize>) -> &'a str {
        str::from_utf8(&self.file.bytes()[range]).unwrap_or_default()
    }

    fn rows(&mut self, mut rows: &[Row]) {
        while let [row, rest @ ..] = rows {
            let mut taken = 1;
            if row.is_comment() {
                let run = rows.iter().take_while(|row| row.is_comment());
                let run = Vec::from_iter(run.map(|row| self.uncommented(row)));
                taken = run.len();
                self.comments(&run, rows.get(taken));
            } else if row.is_empty() {
                (self.empty, self.prose) = Default::default();
            } else {
                self.live(row);
                // Comments in a map that has entries are about those.
                if let Some(next) = rest.iter().find(|it| !it.line.is_blank()) {
                    self.empty.take_if(|(column, _)| next.column > *column);
                }
                if self.text(row.line.value.clone()).starts_with(['|', '>']) {
                    let column = row.column + row.line.content_column() - row.line.indent();
                    taken +=
                        rest.iter().take_while(|it| it.is_empty() || it.column > column).count();
                }
            }
            rows = &rows[taken..];
        }
    }

    fn uncommented(&self, row: &Row) -> Row {
        let (start, end) = (row.line.text_start, row.line.range.end);
        let start = end - self.text(start..end).trim_start_matches('#').len();
        let line = YamlLine::within(self.file.bytes(), start..end);
        Row { column: row.column + line.indent().saturating_sub(1), line }
    }

    fn parent(&self, depth: usize) -> &ValuePath {
        self.open.iter().rfind(|(own, _)| *own < depth).map_or(self.prefix, |(_, path)| path)
    }

    fn enter(&mut self, depth: usize, path: ValuePath) {
        self.open.retain(|(own, _)| *own < depth);
        self.open.push((depth, path));
    }

    fn live(&mut self, Row { line, column }: &Row) {
        self.empty = None;
        if line.is_item() {
            self.enter(2 * column + 1, self.parent(2 * column + 1).index(0));
        }
        let (prose, example) = (std::mem::take(&mut self.prose), self.example.take());
        let Some((name, key)) = line.name(self.file).zip(line.key.clone()) else { return };
        let column = column + line.content_column() - line.indent();
        let path = self.parent(2 * column).key(&name);
        self.enter(2 * column, path.clone());
        let beside = line.comment.clone().map(|it| without_markup(self.text(it)).to_owned());
        let text = if prose.is_empty() { beside.unwrap_or_default() } else { prose.join("\n") };
        let note = self.notes.entry(path.clone()).or_default();
        // A key that is set outranks one in a comment.
        if self.layers == 0 || note.key.is_none() {
            note.key = Some(Span::new(self.file, key));
        }
        if !text.is_empty() && (self.layers == 0 || note.text.is_empty()) {
            note.text = text;
        }
        note.example = note.example.take().or(example);
        if ["", "{}", "[]"].contains(&self.text(line.value.clone())) {
            self.empty = Some((column, path));
        }
    }

    fn comments(&mut self, mut run: &[Row], next: Option<&Row>) {
        while let [head, rest @ ..] = run {
            let owner = self.empty.clone().filter(|(column, _)| self.is_inside(head, *column));
            let is_yaml = self.is_setting(head) || (head.line.is_item() && owner.is_some());
            let mut taken = 1;
            if is_yaml && self.layers < DEEPEST_COMMENT {
                let is_inside = |row: &&Row| {
                    row.is_empty()
                        || row.is_comment()
                        || row.column > head.column
                        || (row.column == head.column && row.line.is_item())
                };
                taken += rest.iter().take_while(is_inside).count();
                while run[taken - 1].line.is_blank() {
                    taken -= 1;
                }
                self.commented_out(&run[..taken], owner.map(|(_, path)| path), next);
            } else {
                self.remark(head, owner.map(|(_, path)| path));
            }
            run = &run[taken..];
        }
    }

    /// Whether a comment below an empty value in that column is about its content.
    fn is_inside(&self, row: &Row, column: usize) -> bool {
        let is_label =
            || self.is_setting(row) && row.line.name(self.file).is_some_and(|it| it.contains('/'));
        row.column > column || (row.column == column && (row.line.is_item() || is_label()))
    }

    fn is_setting(&self, Row { line, .. }: &Row) -> bool {
        let Some(name) = line.name(self.file).filter(|_| !line.is_item()) else { return false };
        let value = self.text(line.value.clone());
        let is_sentence = value.split(' ').count() > 3 && !value.starts_with(['"', '\'', '[', '{']);
        let is_capitalised = name.starts_with(char::is_uppercase) && !name.contains('_');
        !name.is_empty()
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "_-./".contains(it))
            && !(is_sentence || is_capitalised || REMARKS.contains(&&*name))
    }

    fn remark(&mut self, row: &Row, owner: Option<ValuePath>) {
        let text = without_markup(self.text(row.line.text_start..row.line.range.end));
        match owner.and_then(|path| self.notes.get_mut(&path)) {
            _ if text.is_empty() => {}
            Some(note) => note.text = [&note.text, "\n", text].concat().trim_start().into(),
            None => self.prose.push(text.into()),
        }
    }

    fn commented_out(&mut self, rows: &[Row], owner: Option<ValuePath>, next: Option<&Row>) {
        let (head, is_content) = (&rows[0], owner.is_some());
        let yaml = self.dedented(rows, if is_content { 2 } else { 0 });
        let name = head.line.name(self.file).unwrap_or_default();
        let is_next = next.is_some_and(|it| it.line.name(self.file).as_ref() == Some(&name));
        let depth = if is_next { next.map_or(0, |it| it.column) } else { head.column };
        let parent = owner.unwrap_or_else(|| self.parent(2 * depth).clone());
        Walk::new(self.file, self.notes, &parent, self.layers + 1).rows(rows);
        if is_content {
            let Some(note) = self.notes.get_mut(&parent) else { return };
            let key = || format!("{}:\n", note.key.as_ref().map(Span::source).unwrap_or_default());
            note.example = Some(note.example.clone().unwrap_or_else(key) + &yaml);
        } else if is_next {
            self.example = Some(yaml);
        } else if let Some(note) = self.notes.get_mut(&parent.key(&name)) {
            let prose = std::mem::take(&mut self.prose).join("\n");
            if note.text.is_empty() {
                note.text = prose;
            }
            note.example.get_or_insert(yaml);
        }
    }

    fn dedented(&self, rows: &[Row], indent: usize) -> String {
        let line = |row: &Row| {
            let width = indent + row.column.saturating_sub(rows[0].column);
            let line =
                format!("{:width$}{}", "", self.text(row.line.text_start..row.line.range.end));
            format!("{}\n", line.trim_end())
        };
        rows.iter().map(line).collect()
    }
}

/// Leaves out `#`, helm-docs' `--`, Bitnami's `@param NAME`, and lines that are only for tools.
fn without_markup(comment: &str) -> &str {
    let text = comment.trim_start_matches('#').trim();
    let described = text.strip_prefix("@param ").and_then(|rest| Some(rest.split_once(' ')?.1));
    let is_for_tools =
        ["@section", "@schema", "@ignore", "@skip"].iter().any(|it| text.starts_with(it));
    if is_for_tools { "" } else { described.or(text.strip_prefix("-- ")).unwrap_or(text) }
}

#[cfg(test)]
mod tests {
    use super::{Notes, read};
    use helmloupe_text::{SourceFile, ValuePath};

    const VALUES: &str = "\
# Who logs in first.
adminUser: admin
# adminPassword: strong

## Where data comes from.
## ref: https://example.com/sources
sources: {}
#  main.yaml:
#    list:
#    - name: one

server:
  # What it may use.
  resources: {}
    # Best left to you.
    # limits:
    #   cpu: 100m
  ## @param server.env More variables
  ## e.g:
  ## env:
  ##   - name: A
  env: []
  script: |
    # hidden: true
  labels: {}
  # example.com/team: a
  # -- The port.
  # port: 80
last: 1 # beside it
";

    #[test]
    fn documentation_examples_and_commented_keys_are_told_apart() {
        let mut notes = Notes::default();
        read(&SourceFile::new("values.yaml", VALUES), &ValuePath::default(), &mut notes);
        let rows = notes.iter().map(|(path, it)| {
            format!("{path} | {} | {}", it.text, it.example.as_deref().unwrap_or(""))
                .replace('\n', "/")
        });
        let mut rows = Vec::from_iter(rows.filter(|row| !row.ends_with(" |  | ")));
        rows.sort();
        let expected = [
            "adminPassword |  | adminPassword: strong/",
            "adminUser | Who logs in first. | ",
            "last | beside it | ",
            "server.env | More variables/e.g: | env:/  - name: A/",
            "server.labels |  | labels:/  example.com/team: a/",
            "server.port | The port. | port: 80/",
            "server.resources | What it may use./Best left to you. | resources:/  limits:/    cpu: 100m/",
            "sources | Where data comes from./ref: https://example.com/sources | sources:/  main.yaml:/    list:/    - name: one/",
        ];
        assert_eq!(rows, expected);
        let has = |path: &str| notes.keys().any(|it| it.to_string() == path);
        assert!(has("server.resources.limits.cpu") && has("server.env[0].name"));
        assert!(!has("ref") && !has("server.hidden") && !has("server.script.hidden"));
    }
}
