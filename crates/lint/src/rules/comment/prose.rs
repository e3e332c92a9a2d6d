//! Telling a sentence from a setting or a command.

/// Common in English sentences, and rare as bare words in configs and commands.
const LITTLE_WORDS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "because", "but", "by", "can", "each", "has",
    "have", "is", "it", "its", "may", "must", "of", "only", "or", "should", "so", "than", "that",
    "the", "their", "these", "they", "this", "to", "unless", "was", "we", "when", "where", "which",
    "will", "with", "would", "you", "your",
];

/// What follows these is free text, and the line is still a statement.
const PRINTERS: &[&str] =
    &["echo", "printf", "log", "info", "warn", "error", "debug", "die", "fail", "for"];

/// Whether a line is plain words, with no more punctuation than a sentence has.
pub fn is_only_words(line: &str) -> bool {
    let is_word = |word: &str| {
        let word = word.trim_matches(['(', ')', ',', '.', '!', '?', '"', '`']);
        !word.starts_with('-') && word.chars().all(|c| c.is_alphanumeric() || "'-".contains(c))
    };
    let mut words = line.split_whitespace().peekable();
    words
        .peek()
        .is_some_and(|first| !PRINTERS.contains(first) && first.contains(char::is_alphabetic))
        && words.all(is_word)
}

pub fn little_words(line: &str) -> usize {
    line.split_whitespace()
        .filter(|word| LITTLE_WORDS.contains(&word.to_lowercase().as_str()))
        .count()
}

/// Whether a line reads as part of a sentence.
pub fn is_prose(line: &str) -> bool {
    let ends_sentence = line
        .trim_end()
        .strip_suffix('.')
        .is_some_and(|rest| rest.ends_with(|c: char| !c.is_whitespace()));
    let is_one_word = line.split_whitespace().count() == 1;
    (is_only_words(line) && (little_words(line) > 0 || ends_sentence || is_one_word))
        || (little_words(line) >= 2
            && !line.contains(['"', '\'', '=', '|', '$'])
            && !starts_with_printer(line))
}

fn starts_with_printer(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|first| PRINTERS.contains(&first))
}

/// Whether a line starts as a setting does: `key = …`, `key: …`, `[section]`, `- item`.
pub fn is_setting(line: &str) -> bool {
    let line = line.trim().trim_start_matches("export ");
    let is_key = |key: &str| {
        !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-./\"".contains(c))
    };
    let assigns = line.split_once('=').is_some_and(|(key, _)| is_key(key.trim_end()));
    let maps = line
        .split_once(':')
        .is_some_and(|(key, rest)| is_key(key) && (rest.is_empty() || rest.starts_with(' ')));
    assigns
        || (maps && little_words(line) < 2)
        || line.starts_with("- ")
        || (line.starts_with('[') && line.contains(']'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_are_told_from_settings_and_commands() {
        for line in ["that server has its own.", "attachments.", "see /etc/app for the rest of it"]
        {
            assert!(is_prose(line) && !is_setting(line), "{line}");
        }
        for line in
            ["exec server", "chmod 0644 /data/x", "echo this is the end", "listen 80;", "cd ."]
        {
            assert!(!is_prose(line), "{line}");
        }
        for line in ["port = 25", "tls:", "- name: a", "[smtp]", "export A=1"] {
            assert!(is_setting(line), "{line}");
        }
    }
}
