//! Go's regular expressions, for the forms that Kubernetes states as one.

use helmloupe_template::pattern::Pattern;
use helmloupe_text::Text;

pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    Pattern::compile(pattern.as_bytes()).is_ok_and(|it| it.is_match(&Text::plain(text)))
}
