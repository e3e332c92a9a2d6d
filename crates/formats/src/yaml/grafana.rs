//! Grafana's provisioning files: go-yaml v3, and then Go's `os.ExpandEnv` on each value, whatever
//! its quoting. `$$` stands for a dollar sign; the scalar keeps that spelling.

use super::{Flavor, read_config};
use crate::statements::is_name_byte;
use crate::stretch::Stretch;
use crate::{Dialect, Escaping, Expansion, Notation, Reading, Respelling, Shape, Spelling};
use helmloupe_text::Text;

pub static GRAFANA_YAML: Dialect = Dialect {
    name: "grafana-yaml",
    shape: Shape::Tree,
    notation: Notation::Yaml,
    keys_repeat: false,
    escaping: Escaping {
        advice: "double each dollar sign and quote it: `| replace \"$\" \"$$\" | quote`",
        in_template: &[
            Spelling::Quote(r#"replace "$" "$$" | quote"#),
            Spelling::QUOTE,
            Spelling::DOUBLED_DOLLAR,
        ],
        in_values: &[
            Respelling::DOUBLED_DOLLAR,
            Respelling::Quoted("'", &[("'", "''"), ("$", "$$")]),
        ],
        ..Escaping::DOUBLE_QUOTES
    },
    read,
};

fn read(text: &Text) -> Reading {
    let mut reading = read_config(text, Flavor::V3);
    let mut spellings = Vec::new();
    for root in &reading.documents {
        root.walk(&mut |_, node| spellings.extend(node.as_scalar().map(|_| node.range())));
    }
    // An alias brings its anchor's scalars again.
    spellings.sort_by_key(|range| range.start);
    spellings.dedup();
    for range in spellings {
        let mut rest = Stretch::new(text, range);
        while let Some((before, after)) = rest.split_once("$") {
            let name = variable(after);
            if !name.is_empty() && !name.starts_with("$") {
                reading.expansions.push(Expansion { range: before.end..name.end });
            }
            rest = after.after(name);
        }
    }
    reading
}

/// What belongs to a `$`: a name in braces, one of the shell's special signs, or a bare name.
fn variable(rest: Stretch) -> Stretch {
    if rest.first().is_some_and(|sign| sign.is_ascii_digit() || b"*#$@!?-".contains(&sign)) {
        return rest.take(1);
    }
    let name = rest.take_while(is_name_byte);
    // Grafana's own `$__env{NAME}` and `$__file{PATH}` have a name before the brace.
    let takes_braces = name.is_empty() || name.starts_with("__");
    let inside = rest.after(name).strip_prefix("{").filter(|_| takes_braces);
    let after = inside.and_then(|inside| inside.after(inside.until(b"{}")).strip_prefix("}"));
    after.map_or(name, |after| rest.before(after))
}
