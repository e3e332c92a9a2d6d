//! No template panics, and keeping origins does not change what one prints.

#![no_main]

use helmloupe_formats::yaml;
use helmloupe_template::{ErrorKind, Evaluator, Settings, Template, TemplateSet, Value};
use helmloupe_text::SourceFile;
use helmloupe_text::cores::STACK_SIZE;

const DOT: &str =
    "Values: {s: 'a#b', n: 1.5, b: true, z: null, l: [1, a, {k: v}], m: {k: {j: ''}}}";

libfuzzer_sys::fuzz_target!(|source: &[u8]| stacker::grow(STACK_SIZE, || check(source)));

fn check(source: &[u8]) {
    let Ok(template) = Template::parse("main", &SourceFile::new("main", source)) else { return };
    let (set, dot) = (TemplateSet::new([template]), yaml::read(&DOT.into()).documents.remove(0));
    let [plain, traced] = [false, true].map(|traced| {
        let mut evaluator =
            Evaluator::new(&set, Settings { traced, stand_ins: true, ..Settings::default() });
        let output = evaluator.render("main", &Value::from_node(&dot));
        output.map(|text| text.as_bytes().to_vec()).map_err(|error| error.kind)
    });
    // Origins count towards the limits, and the seed of a stand-in depends on them.
    let has_stand_ins = ["rand", "gen", "uuid", "shuffle", "crypt", "htpasswd"]
        .iter()
        .any(|name| String::from_utf8_lossy(source).contains(name));
    if !has_stand_ins && traced != Err(ErrorKind::Limit) {
        assert_eq!(plain, traced);
    }
}
