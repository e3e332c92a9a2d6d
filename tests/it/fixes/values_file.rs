//! Values files in the many ways that people write them, with faults that `--fix` knows.

use rand::prelude::*;

pub struct Generator {
    pub random: StdRng,
    count: usize,
    anchors: Vec<String>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { random: StdRng::seed_from_u64(seed), count: 0, anchors: Vec::new() }
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(&mut self.random).unwrap()
    }

    fn name(&mut self, prefix: &str) -> String {
        self.count += 1;
        format!("{prefix}{}x", self.count)
    }

    /// Each is unlike all others, and like no value.
    fn comment(&mut self) -> String {
        if self.random.random_bool(0.3) { self.name(" # note ") } else { String::new() }
    }

    fn comment_line(&mut self, indentation: usize) -> String {
        let comment = self.comment();
        let pad = " ".repeat(self.pick(&[0, indentation]));
        if comment.is_empty() { comment } else { format!("{pad}{}\n", comment.trim()) }
    }

    /// A file with some of the faults.
    pub fn file(&mut self) -> String {
        let mut parts = vec![0, 1, 2, 2, 3, 4, 5, 6, 7];
        parts.shuffle(&mut self.random);
        parts.truncate(self.random.random_range(3..=parts.len()));
        parts.into_iter().map(|part| self.comment_line(0) + &self.part(part)).collect()
    }

    fn part(&mut self, part: usize) -> String {
        let comment = self.comment();
        match part {
            0 => format!("{}: debug{comment}\n", self.pick(&["loglevel", "'loglevel'"])),
            1 if self.random.random_bool(0.3) => format!("tag: &tag 1.10{comment}\ncopy: *tag\n"),
            1 => format!("tag: 1.10{comment}\n"),
            2 => format!("db:{comment}\n{}", self.map(0, 2)),
            3 => format!("cache.size: 5{comment}\n"),
            4 => format!("insecure: false{comment}\n"),
            5 => format!("title: \"Team #1\"{comment}\n"),
            6 => format!("extra:{comment}\n{}", self.map(0, 2)),
            _ => format!("unread:{}", self.value(0, 1)),
        }
    }

    fn map(&mut self, outer: usize, depth: usize) -> String {
        let indentation = outer + self.pick(&[1, 2, 2, 4]);
        let entry = |_| {
            let (above, key) = (self.comment_line(indentation), self.name("k"));
            format!("{above}{}{key}:{}", " ".repeat(indentation), self.value(indentation, depth))
        };
        (0..depth + 1).map(entry).collect()
    }

    /// All that follows the `:` of a key, with its line break.
    fn value(&mut self, indentation: usize, depth: usize) -> String {
        let (pad, comment) = (" ".repeat(indentation), self.comment());
        match self.random.random_range(0..9) {
            0 if depth > 0 => format!("{comment}\n{}", self.map(indentation, depth - 1)),
            1 => format!("{comment}\n{pad}- one\n{pad}- two: 2\n"),
            2 => {
                let header = self.pick(&["|", "|-", "|+", ">", ">-", "|2"]);
                let gap = self.pick(&["", "\n"]);
                format!(" {header}{comment}\n{pad}  user: a\n{gap}{pad}    # text\n{gap}")
            }
            3 => format!(" {{a: [1, b],\n{pad}  c: {{}}}}{comment}\n"),
            4 => {
                // The name comes back, so that a moved anchor would change a later alias.
                let anchor = self.pick(&["one", "two"]).to_owned();
                self.anchors.push(anchor.clone());
                format!(" &{anchor} {}{comment}\n", self.name("v"))
            }
            5 if !self.anchors.is_empty() => {
                format!(" *{}{comment}\n", self.anchors.choose(&mut self.random).unwrap())
            }
            6 => format!(" \"a: b\n{pad}  c\"{comment}\n"),
            _ => format!(" {}{comment}\n", self.pick(&["word", "7", "true", "'it''s'", "[]"])),
        }
    }
}
