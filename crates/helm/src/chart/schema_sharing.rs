//! Compiling a schema once for all the charts that carry it.
//!
//! A repository often has dozens of small charts around one dependency, whose schema takes longer
//! to compile than any of them takes to render.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::LoadError;
use super::schema_documents::{Linked, SchemaLoader};
use helmloupe_text::SourceFile;

/// One for each text, for as long as a chart uses it.
static IN_USE: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

pub type Compiled = Result<Arc<Linked>, LoadError>;

/// Each URL that was loaded, with what the loader gave for it.
type Answers = Vec<(String, Result<Arc<[u8]>, String>)>;

/// The first compilation of one text.
pub struct Shared {
    file: Arc<SourceFile>,
    first: OnceLock<(Compiled, Answers)>,
}

impl Shared {
    pub fn of(file: &Arc<SourceFile>) -> Arc<Self> {
        let mut all = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|it| it.strong_count() > 0);
        let known = all.iter().filter_map(Weak::upgrade).find(|it| it.file.bytes() == file.bytes());
        known.unwrap_or_else(|| {
            let new = Arc::new(Self { file: Arc::clone(file), first: OnceLock::new() });
            all.push(Arc::downgrade(&new));
            new
        })
    }

    /// What `compile` gives. The first result serves again if this loader has the same documents for
    /// it. An error does not, since it names a file.
    pub fn compiled(
        &self,
        loader: &SchemaLoader,
        compile: impl Fn(&SchemaLoader) -> Compiled,
    ) -> Compiled {
        let mut is_first = false;
        let (first, answers) = self.first.get_or_init(|| {
            is_first = true;
            noting_answers(loader, &compile)
        });
        let agrees = || answers.iter().all(|(url, answer)| loader(url) == *answer);
        if is_first || (first.is_ok() && agrees()) { first.clone() } else { compile(loader) }
    }
}

fn noting_answers(
    loader: &SchemaLoader,
    compile: impl Fn(&SchemaLoader) -> Compiled,
) -> (Compiled, Answers) {
    let (loader, (sender, answers)) = (Arc::clone(loader), std::sync::mpsc::channel());
    let noting: SchemaLoader = Arc::new(move |url| {
        let answer = loader(url);
        let _ = sender.send((url.to_owned(), answer.clone()));
        answer
    });
    (compile(&noting), answers.try_iter().collect())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::{Schema, SchemaLoader};
    use helmloupe_formats::json;
    use helmloupe_text::{SourceFile, ValuePath};

    fn schema(name: &str, text: &str, served: Option<&'static str>) -> Schema {
        let loader: SchemaLoader =
            Arc::new(move |_| Ok(served.ok_or("it is not at hand")?.as_bytes().into()));
        Schema::new(SourceFile::new(name, text)).with_loader(&loader)
    }

    #[test]
    fn one_text_is_judged_by_the_documents_that_each_chart_has_for_it() {
        let text = r#"{"$ref": "https://shared.test/port"}"#;
        let (number, string) = (Some(r#"{"type": "integer"}"#), Some(r#"{"type": "string"}"#));
        let all = [number, string, None, number].map(|served| schema("a", text, served));
        let port = json::read(&"80".into()).documents.remove(0);
        let verdict = |it: &Schema| {
            let violations = it.validate(&port, &ValuePath::default()).unwrap();
            (violations.len(), it.missing_documents().count())
        };
        assert_eq!(all.each_ref().map(verdict), [(0, 0), (1, 0), (0, 1), (0, 0)]);
        let [first, second, _, last] = all.each_ref().map(|it| it.compiled().unwrap());
        assert!(std::ptr::eq(first, last) && !std::ptr::eq(first, second));
    }

    #[test]
    fn an_error_names_the_file_of_each_chart() {
        let all = ["a", "b"].map(|name| schema(name, r#"{"type": "shared"}"#, None));
        let file = |it: &Schema| it.compiled().err().unwrap().span.unwrap().file.name().to_owned();
        assert_eq!(all.each_ref().map(file), ["a", "b"]);
    }
}
