//! Keeping users' text as text in each format.

use std::fmt::Write;

/// CI runners obey `::command::` at the start of a line of any log, and `##[command]` anywhere.
pub fn without_commands(text: &str) -> String {
    let text = with_openers(text, "##\u{a0}");
    let line = |line: &str| match line.trim_start().starts_with("::") {
        true => line.replacen("::", "> ::", 1),
        false => line.to_owned(),
    };
    text.split_inclusive('\n').map(line).collect()
}

/// Respells the `##` that opens a command for GitHub, Azure or TeamCity.
fn with_openers(text: &str, spelling: &str) -> String {
    let respelt =
        |text: String, name| text.replace(&format!("##{name}["), &format!("{spelling}{name}["));
    let names = ["", "vso", "teamcity"].into_iter();
    names.filter(|name| text.contains(&format!("##{name}["))).fold(text.to_owned(), respelt)
}

/// A JSON document that means the same, and that a CI runner takes no command from.
pub fn json(document: &impl serde::Serialize) -> serde_json::Result<String> {
    Ok(with_openers(&serde_json::to_string_pretty(document)?, "#\\u0023") + "\n")
}

/// For the text and the attributes of XML and HTML.
pub fn markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' | '\n' | '\t' => _ = write!(escaped, "&#{};", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    with_openers(&escaped, "#&#35;")
}

/// The parts of a message, each with whether it stood between backticks.
fn parts(message: &str) -> Vec<(&str, bool)> {
    let parts: Vec<_> = message.split('`').zip([false, true].into_iter().cycle()).collect();
    let has_empty_span = parts.iter().skip(1).rev().skip(1).any(|(part, _)| part.is_empty());
    if parts.len() % 2 == 1 && !has_empty_span { parts } else { vec![(message, false)] }
}

/// A message as HTML, with what it quotes as code.
pub fn html_prose(message: &str) -> String {
    let part = |(text, is_code)| {
        if is_code { format!("<code>{}</code>", markup(text)) } else { markup(text) }
    };
    parts(message).into_iter().map(part).collect()
}

/// A message as one line of Markdown, with what it quotes as code.
pub fn markdown_prose(message: &str) -> String {
    let part = |(text, is_code): (&str, bool)| match is_code {
        true => markdown_code(text),
        false => text.split(['\n', '\t', ' ']).map(markdown_word).collect::<Vec<_>>().join(" "),
    };
    // Two code spans that touched would run together.
    let joined = |line: String, next: String| match line.ends_with('`') && next.starts_with('`') {
        true => format!("{line} {next}"),
        false => line + &next,
    };
    parts(message).into_iter().map(part).fold(String::new(), joined).trim().to_owned()
}

/// No backslash keeps a forge from making a link, a mention or an emoji of a word. Code does.
fn markdown_word(word: &str) -> String {
    let core = word.trim_end_matches([':', ',', '.', ';', ')']);
    let is_reference = core.contains(['@', '#', '!', '$']) && core.contains(char::is_alphanumeric);
    let is_command = word.starts_with('/') && word.len() > 1;
    if is_reference
        || is_command
        || core.contains(':')
        || core.contains("www.")
        || word.matches(':').count() > 1
    {
        return markdown_code(word);
    }
    let is_marker = |c| "-+=".contains(c) && word.chars().all(|other| other == c);
    let mut escaped = String::new();
    for character in word.chars() {
        escaped
            .extend(("\\`*_[]<>&|~#$".contains(character) || is_marker(character)).then_some('\\'));
        escaped.push(character);
    }
    escaped
}

pub fn markdown_code(text: &str) -> String {
    let text = text.replace('\n', "␊");
    let ticks = "`".repeat(longest_backticks(&text) + 1);
    let is_bare = !text.is_empty() && !text.starts_with(['`', ' ']) && !text.ends_with(['`', ' ']);
    let pad = if is_bare { "" } else { " " };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

pub fn markdown_block(text: &str, language: &str) -> String {
    let fence = "`".repeat(longest_backticks(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_keeps_quoted_names_as_code_and_disarms_the_rest() {
        for (message, expected) in [
            ("reads `a.b` as `<x>`", "reads `a.b` as `<x>`"),
            ("one ` tick <b>*x*</b>", "one \\` tick \\<b\\>\\*x\\*\\</b\\>"),
            ("[a](https://example.com) @team #12", "`[a](https://example.com)` `@team` `#12`"),
            ("line 3: two\n# lines", "line 3: two \\# lines"),
            ("`a`@b", "`a` `@b`"),
        ] {
            assert_eq!(markdown_prose(message), expected);
        }
    }

    #[test]
    fn code_cannot_be_closed_from_inside() {
        assert_eq!(markdown_code("`a``"), "``` `a`` ```");
        assert_eq!(markdown_block("```\nx", "diff"), "````diff\n```\nx\n````");
    }

    #[test]
    fn json_without_commands_reads_back_the_same() {
        let text = "###[error] ##vso[task]";
        let spelt = json(&text).unwrap();
        assert!(!spelt.contains("##[") && !spelt.contains("##vso["));
        assert_eq!(serde_json::from_str::<String>(&spelt).unwrap(), text);
    }
}
