//! What `include` gave before.
//!
//! Charts ask for the same name or labels dozens of times, and one that interprets its own values
//! asks for the same piece of them thousands of times. A result is used again for an equal argument
//! unless the call made something random, changed an older map, or read one that may have changed.
//!
//! With origins, the argument must have the same origins too, and the memory lasts for one file.
//! Running the call again would then add nothing to the trace.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::value::Validity;
use crate::{Kind, Value};
use helmloupe_text::{Frame, Origin, Text};

/// A list or map of at most this many is the call's own, and is known by what it holds.
const MOST_ARGUMENTS: usize = 8;
/// A longer text is known by its address.
const LONGEST_SPELT: usize = 512;
/// Past this much it starts afresh.
const MOST_BYTES: usize = 8 << 20;
/// The least that an entry keeps alive.
const BYTES_AN_ENTRY: usize = 512;

#[derive(Default)]
pub struct Memo {
    lasting: Results,
    /// Of calls that read older maps. They all lapse together.
    passing: Results,
    key: Key,
}

#[derive(Default)]
struct Results {
    by_key: FxHashMap<Vec<u8>, (Known, Vec<Value>)>,
    bytes: usize,
    validity: Option<Validity>,
}

/// A template's name and its argument.
#[derive(Clone, Default)]
pub struct Key {
    bytes: Vec<u8>,
    /// What it knows by address, kept so that nothing else gets that address.
    kept: Vec<Value>,
    has_origins: bool,
}

/// What else decides the trace of a call.
#[derive(Clone, Copy)]
pub struct Tracing {
    pub is_in_condition: bool,
}

pub struct Known {
    pub output: Text,
    pub steps: usize,
    pub validity: Validity,
    /// The call that ran, if origins are kept.
    pub frame: Option<Arc<Frame>>,
}

impl Memo {
    /// The result, or else the key under which to [`add`](Self::add) it.
    pub fn get(
        &mut self,
        name: &Text,
        argument: &Value,
        tracing: Option<Tracing>,
    ) -> Result<&Known, Key> {
        self.key.has_origins = tracing.is_some();
        self.key.set(name, argument);
        self.key.bytes.extend(tracing.map(|it| u8::from(it.is_in_condition)));
        let valid = [&self.lasting, &self.passing].into_iter();
        let mut valid = valid.filter(|results| results.validity.is_some_and(Validity::holds));
        let known = valid.find_map(|results| results.by_key.get(&self.key.bytes));
        known.map(|(known, _)| known).ok_or_else(|| self.key.clone())
    }

    pub fn add(&mut self, key: Key, known: Known) {
        let Known { output, validity, .. } = &known;
        let kept = key.kept.iter().filter_map(Value::as_text).map(Text::len).sum::<usize>();
        let size =
            BYTES_AN_ENTRY + key.bytes.len() + kept + output.len() + size_of_val(output.runs());
        let results =
            if *validity == Validity::Always { &mut self.lasting } else { &mut self.passing };
        if results.validity != Some(*validity) || results.bytes + size > MOST_BYTES {
            *results = Results { validity: Some(*validity), ..Results::default() };
        }
        results.bytes += size;
        results.by_key.insert(key.bytes, (known, key.kept));
    }
}

impl Key {
    fn set(&mut self, name: &Text, argument: &Value) {
        self.bytes.clear();
        self.kept.clear();
        self.spelt(name);
        self.origins(argument);
        match &argument.kind {
            Kind::List(list) if list.made_items() > 0 && list.len() <= MOST_ARGUMENTS => {
                self.tagged(b'[', argument.type_name().as_ptr() as u64);
                list.iter().for_each(|item| self.part(item));
            }
            Kind::Map(map)
                if map.made_entries().is_some_and(|n| (1..=MOST_ARGUMENTS).contains(&n)) =>
            {
                self.tagged(b'{', map.go_type() as u64);
                map.each_made_entry(|key, value| {
                    self.spelt(key);
                    self.origins(&key.into());
                    self.part(value);
                });
            }
            _ => self.part(argument),
        }
    }

    fn tagged(&mut self, tag: u8, number: u64) {
        self.bytes.push(tag);
        self.bytes.extend_from_slice(&number.to_le_bytes());
    }

    fn spelt(&mut self, text: &Text) {
        self.tagged(b'"', text.len() as u64);
        self.bytes.extend_from_slice(text.as_bytes());
    }

    fn origins(&mut self, value: &Value) {
        if !self.has_origins {
            return;
        }
        let runs =
            value.as_text().filter(|it| it.len() <= LONGEST_SPELT).map_or(&[][..], Text::runs);
        for run in runs {
            let (start, end) = (run.range().start, run.range().end);
            self.tagged(b'r', ((run.offset_of(start) as u64) << 32) + ((start << 16) + end) as u64);
            self.tagged(b'@', run.origin.id() as u64);
        }
        self.tagged(b'=', value.origin.as_ref().map_or(0, Origin::id) as u64);
        self.kept.extend((value.origin.is_some() || !runs.is_empty()).then(|| value.clone()));
    }

    fn part(&mut self, value: &Value) {
        self.origins(value);
        let (tag, address) = match &value.kind {
            Kind::Nil { boxed } => return self.tagged(b'n', u64::from(*boxed)),
            Kind::Bool(truth) => return self.tagged(b't', u64::from(*truth)),
            Kind::Int(number) => return self.tagged(b'i', number.cast_unsigned()),
            Kind::Int64(number) => return self.tagged(b'l', number.cast_unsigned()),
            Kind::Uint64(number) => return self.tagged(b'u', *number),
            Kind::Byte(number) => return self.tagged(b'c', u64::from(*number)),
            Kind::Float(number) => return self.tagged(b'f', number.to_bits()),
            Kind::String(text) if text.len() <= LONGEST_SPELT => return self.spelt(text),
            Kind::String(text) => (b's', text.id()),
            Kind::Bytes(text) => (b'b', text.id()),
            Kind::List(list) => (b'a', list.id()),
            Kind::Map(map) => (map.go_type() as u8, map.id()),
            Kind::Object(object) => (b'o', std::rc::Rc::as_ptr(object).addr()),
        };
        self.tagged(tag, address as u64);
        self.kept.push(value.clone());
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use crate::{Evaluator, Settings, Template, TemplateSet, Value};
    use helmloupe_formats::yaml;
    use helmloupe_text::data::stamp;
    use helmloupe_text::{Layer, Origin, SourceFile, Text};

    #[derive(PartialEq)]
    enum Mode {
        Plain,
        Traced,
        /// With every call run.
        Forgetful,
    }

    /// The output, and the way of each of its bytes with all that was read.
    fn render(source: &str, mode: Mode) -> (String, String) {
        let values = "{a: {b: {n: 1}, l: [{n: 2}]}, c: {n: 3}, s: x, t: x}";
        let values = Text::of_file(&SourceFile::new("values", values));
        let values =
            stamp(yaml::read(&values).root().unwrap(), &values, &Default::default(), Layer::User);
        let template = Template::parse("main", &SourceFile::new("main", source)).unwrap();
        let set = TemplateSet::new([template]);
        let settings = Settings { traced: mode != Mode::Plain, ..Settings::default() };
        let mut evaluator = Evaluator::new(&set, settings);
        evaluator.context.has_changed_a_list.set(mode == Mode::Forgetful);
        let output = evaluator.render("main", &Value::from_node(&values)).unwrap();
        let way = |it: &Origin| {
            let actions = it.writers().filter_map(|site| site.span()).chain(it.calls());
            (it.path().cloned(), Vec::from_iter(actions.map(|span| span.range())))
        };
        let ways = (0..output.len()).map(|at| output.origin_at(at).map(way));
        let trace = evaluator.context.take_trace();
        let reads = trace.reads.iter().map(|it| (it.origin.path(), &it.site.range));
        let branches = trace.branches.iter().map(|it| {
            (&it.site.range, it.entered, it.skipped, it.depends_on.len(), it.comparisons.len())
        });
        let history = (Vec::from_iter(ways), Vec::from_iter(reads), Vec::from_iter(branches));
        (output.to_str().into(), format!("{history:?}"))
    }

    /// `$m` is a map and `$r` the root. A template calls only those of lower numbers.
    fn statement(random: &mut StdRng, callable: usize) -> String {
        let maps = ["$m", "$m", "$m", "$own", "$r.a", "$r.a.b", "(index $r.a.l 0)", "$r.c"];
        let (map, number) = (maps.choose(random).unwrap(), random.random_range(0..3));
        let callee = random.random_range(0..callable.max(1));
        match random.random_range(0..if callable > 0 { 30 } else { 10 }) {
            0 => format!("{{{{ $_ := set {map} \"n\" {number} }}}}"),
            1 => format!("{{{{ $_ := set $own \"n\" (add1 {map}.n) }}}}"),
            2 if number == 0 => format!("{{{{ $_ := unset {map} \"n\" }}}}"),
            3 => format!("{{{{ toJson {map} }}}}"),
            4 => "{{ toJson $r.a.l }}".into(),
            5 => format!("{{{{ len {map} }}}}{{{{ empty {map} }}}}"),
            6 => format!("{{{{ $own = deepCopy {map} }}}}"),
            2 | 7..10 => format!("{{{{ {map}.n }}}}"),
            10..20 => format!("({{{{ include \"t{callee}\" (list $r {map}) }}}})"),
            24 => format!("{{{{ if include \"t{callee}\" (list $r {map}) }}}}y{{{{ end }}}}"),
            25..28 => format!("{{{{ include \"wrap\" $r.{} | b64dec }}}}", ["s", "t", "s"][number]),
            28.. => {
                format!("{{{{ if include \"is\" $r.{} }}}}y{{{{ end }}}}", ["s", "t", "s"][number])
            }
            _ => format!("({{{{ include \"by{callee}\" (dict \"r\" $r \"m\" {map}) }}}})"),
        }
    }

    #[test]
    fn remembered_calls_give_what_running_each_gives() {
        for seed in 0..400 {
            let mut random = StdRng::seed_from_u64(seed);
            let mut body = |length, callable| -> String {
                (0..length).map(|_| statement(&mut random, callable)).collect()
            };
            let mut source = String::from(
                r#"{{ define "say" }}{{ . }}{{ end }}{{ define "is" }}{{ and . (eq . "x") }}{{ end }}
                {{- define "wrap" }}{{ include "say" . | b64enc }}{{ end }}"#,
            );
            for at in 0..3 {
                let start = "{{ $r := index . 0 }}{{ $m := index . 1 }}{{ $own := dict }}";
                source += &format!("{{{{ define \"t{at}\" }}}}{start}{}{{{{ end }}}}", body(3, at));
                let call = format!("{{{{ include \"t{at}\" (list .r .m) }}}}");
                source += &format!("{{{{ define \"by{at}\" }}}}{call}{{{{ end }}}}");
            }
            source += "{{ $r := . }}{{ $m := dict }}{{ $own := dict }}";
            source += &body(40, 3);
            let expected = render(&source, Mode::Forgetful);
            assert_eq!(render(&source, Mode::Plain).0, expected.0, "{source}");
            assert_eq!(render(&source, Mode::Traced), expected, "{source}");
        }
    }

    #[test]
    fn what_is_random_is_made_again() {
        let source = r#"{{ define "a" }}{{ randAlpha 20 }}{{ end }}{{ define "b" }}{{ include "a" . }}{{ end }}
            {{- ne (include "b" 1) (include "b" 1) }}"#;
        assert_eq!([Mode::Plain, Mode::Traced].map(|it| render(source, it).0), ["true"; 2]);
    }
}
