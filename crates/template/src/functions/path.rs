//! Slash-separated paths. The `os` forms are what Helm does on Linux and macOS.

use std::ops::Range;

use helmloupe_text::{Text, TextBuilder};

functions! {
    "base" | "osBase" => Change, base;
    "dir" | "osDir" => Change, dir;
    "ext" | "osExt" => Change, extension;
    "clean" | "osClean" => Change, clean;
    "isAbs" | "osIsAbs" => Derive, is_absolute;
}

fn is_absolute(path: &Text) -> bool {
    path.as_bytes().starts_with(b"/")
}

/// What lies between the slashes, leaving out what is empty.
fn names(path: &Text) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'/', path.as_bytes()).chain([path.len()]);
    ends.map(move |end| std::mem::replace(&mut start, end + 1)..end).filter(|name| !name.is_empty())
}

fn after_last_slash(path: &Text) -> usize {
    memchr::memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash + 1)
}

fn base(path: &Text) -> Text {
    names(path).last().map_or_else(|| clean(path), |name| path.slice(name))
}

fn dir(path: &Text) -> Text {
    clean(&path.slice(0..after_last_slash(path)))
}

fn extension(path: &Text) -> Text {
    let dot = memchr::memrchr(b'.', path.as_bytes()).filter(|&dot| dot >= after_last_slash(path));
    path.slice(dot.unwrap_or(path.len())..path.len())
}

fn clean(path: &Text) -> Text {
    let (bytes, is_absolute) = (path.as_bytes(), is_absolute(path));
    let mut kept: Vec<Range<usize>> = Vec::new();
    for name in names(path) {
        match &bytes[name.clone()] {
            b"." => {}
            b".." if is_absolute || kept.last().is_some_and(|up| &bytes[up.clone()] != b"..") => {
                kept.pop();
            }
            _ => kept.push(name),
        }
    }
    let mut cleaned = TextBuilder::new();
    for name in kept {
        let slash = usize::from(is_absolute || !cleaned.is_empty());
        cleaned.push_slice(path, name.start - slash..name.end);
    }
    if cleaned.is_empty() {
        cleaned.push_for(if is_absolute { "/" } else { "." }, path, 0);
    }
    cleaned.finish()
}
