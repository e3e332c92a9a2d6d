//! What `include` gave before, for renders that keep no origins.
//!
//! Charts ask for the same name or labels dozens of times, and one that interprets its own values
//! asks for the same piece of them thousands of times. A result is used again for an equal argument
//! unless the call made something random, changed an older map, or read one that may have changed.

use rustc_hash::FxHashMap;

use crate::value::Validity;
use crate::{Kind, Value};
use helmloupe_text::Text;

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
    by_key: FxHashMap<Vec<u8>, Known>,
    bytes: usize,
    validity: Option<Validity>,
}

/// A template's name and its argument.
#[derive(Clone, Default)]
pub struct Key {
    bytes: Vec<u8>,
    /// What it knows by address, kept so that nothing else gets that address.
    kept: Vec<Value>,
}

pub struct Known {
    pub output: Text,
    pub steps: usize,
    pub validity: Validity,
    _kept: Vec<Value>,
}

impl Memo {
    /// The result, or else the key under which to [`add`](Self::add) it.
    pub fn get(&mut self, name: &Text, argument: &Value) -> Result<&Known, Key> {
        self.key.set(name, argument);
        let valid = [&self.lasting, &self.passing].into_iter();
        let mut valid = valid.filter(|results| results.validity.is_some_and(Validity::holds));
        valid
            .find_map(|results| results.by_key.get(&self.key.bytes))
            .ok_or_else(|| self.key.clone())
    }

    pub fn add(&mut self, key: Key, output: Text, steps: usize, validity: Validity) {
        let kept = key.kept.iter().filter_map(Value::as_text).map(Text::len).sum::<usize>();
        let size = BYTES_AN_ENTRY + key.bytes.len() + kept + output.len();
        let results =
            if validity == Validity::Always { &mut self.lasting } else { &mut self.passing };
        if results.validity != Some(validity) || results.bytes + size > MOST_BYTES {
            *results = Results { validity: Some(validity), ..Results::default() };
        }
        results.bytes += size;
        results.by_key.insert(key.bytes, Known { output, steps, validity, _kept: key.kept });
    }
}

impl Key {
    fn set(&mut self, name: &Text, argument: &Value) {
        self.bytes.clear();
        self.kept.clear();
        self.spelt(name);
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

    fn part(&mut self, value: &Value) {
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
    use helmloupe_text::SourceFile;

    fn render(source: &str, traced: bool) -> String {
        let values = "{a: {b: {n: 1}, l: [{n: 2}]}, c: {n: 3}}";
        let template = Template::parse("main", &SourceFile::new("main", source)).unwrap();
        let set = TemplateSet::new([template]);
        let dot = Value::from_node(yaml::read(&values.into()).root().unwrap());
        let mut evaluator = Evaluator::new(&set, Settings { traced, ..Settings::default() });
        evaluator.render("main", &dot).unwrap().to_str().into()
    }

    /// `$m` is a map and `$r` the root. A template calls only those of lower numbers.
    fn statement(random: &mut StdRng, callable: usize) -> String {
        let maps = ["$m", "$m", "$m", "$own", "$r.a", "$r.a.b", "(index $r.a.l 0)", "$r.c"];
        let (map, number) = (maps.choose(random).unwrap(), random.random_range(0..3));
        let callee = random.random_range(0..callable.max(1));
        match random.random_range(0..if callable > 0 { 24 } else { 10 }) {
            0 => format!("{{{{ $_ := set {map} \"n\" {number} }}}}"),
            1 => format!("{{{{ $_ := set $own \"n\" (add1 {map}.n) }}}}"),
            2 if number == 0 => format!("{{{{ $_ := unset {map} \"n\" }}}}"),
            3 => format!("{{{{ toJson {map} }}}}"),
            4 => "{{ toJson $r.a.l }}".into(),
            5 => format!("{{{{ len {map} }}}}{{{{ empty {map} }}}}"),
            6 => format!("{{{{ $own = deepCopy {map} }}}}"),
            2 | 7..10 => format!("{{{{ {map}.n }}}}"),
            10..20 => format!("({{{{ include \"t{callee}\" (list $r {map}) }}}})"),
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
            let mut source = String::new();
            for at in 0..3 {
                let start = "{{ $r := index . 0 }}{{ $m := index . 1 }}{{ $own := dict }}";
                source += &format!("{{{{ define \"t{at}\" }}}}{start}{}{{{{ end }}}}", body(3, at));
                let call = format!("{{{{ include \"t{at}\" (list .r .m) }}}}");
                source += &format!("{{{{ define \"by{at}\" }}}}{call}{{{{ end }}}}");
            }
            source += "{{ $r := . }}{{ $m := dict }}{{ $own := dict }}";
            source += &body(40, 3);
            assert_eq!(render(&source, false), render(&source, true), "{source}");
        }
    }

    #[test]
    fn what_is_random_is_made_again() {
        let source = r#"{{ define "a" }}{{ randAlpha 20 }}{{ end }}{{ define "b" }}{{ include "a" . }}{{ end }}
            {{- ne (include "b" 1) (include "b" 1) }}"#;
        assert_eq!(render(source, false), "true");
    }
}
