//! Names with wildcards.

/// Whether `name` fits `pattern`, in which `*` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let differ = |own: Option<&u8>, other| own != Some(&b'*') && own != other;
    let (own, other) = (pattern.as_bytes(), name.as_bytes());
    if differ(own.first(), other.first()) || differ(own.last(), other.last()) {
        return false;
    }
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let Some(mut rest) = name.strip_prefix(head) else { return false };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    for part in middle.split('*') {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

pub fn any_fits(patterns: &[impl AsRef<str>], name: &str) -> bool {
    patterns.iter().any(|pattern| fits(pattern.as_ref(), name))
}

/// An image's name without its registry and folders, and its tag.
pub fn name_and_tag(image: &str) -> (&str, &str) {
    let image = image.split('@').next().unwrap_or_default();
    let last = image.rsplit('/').next().unwrap_or_default();
    last.split_once(':').unwrap_or((last, ""))
}

/// A pattern with a `:` also asks for a tag.
pub fn fits_image(patterns: &[impl AsRef<str>], image: &str) -> bool {
    let (name, tag) = name_and_tag(image);
    patterns.iter().any(|pattern| {
        let (names, tags) = pattern.as_ref().split_once(':').unwrap_or((pattern.as_ref(), "*"));
        fits(names, name) && fits(tags, tag)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(
            fits("*-site.xml", "hive-site.xml") && fits("a*b*c", "abc") && fits("*redis*", "redis")
        );
        assert!(!fits("a*a", "a") && !fits("my.cnf", "my.cnf.bak") && !fits("a*b*c", "acb"));
    }

    #[test]
    fn an_image_goes_by_its_last_part() {
        assert!(fits_image(&["redis"], "mirror:5000/library/redis:7.2@sha256:ab"));
        assert!(fits_image(&["redis"], "redis") && fits_image(&["redis:7.*"], "redis:7.2"));
        assert!(!fits_image(&["redis:7.*"], "redis:8.0") && !fits_image(&["redis"], "redis/x"));
    }
}
