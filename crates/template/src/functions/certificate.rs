//! Keys and certificates: real ones, or stand-ins of the same shape that no program would accept.

use std::cell::{Cell, LazyCell};
use std::net::IpAddr;
use std::rc::Rc;

use rand::Rng;

use super::Random;
use super::adapter::Named;
use super::base::decode_base64;
use crate::pki::{self, Algorithm, Authority, Key, PkiError, Request};
use crate::{Call, Context, Fault, List, Object, Outcome, Value};
use helmloupe_text::text;
use helmloupe_text::{Event, Origin, Text};

functions! {
    "genPrivateKey" => Unstable, private_key;
    "buildCustomCert" => Move, custom;
    "genCA" => Unstable, |context: &Context, random: Random, name: &Text, days: i64| {
        issue(context, random, authority(name, days), None, None)
    };
    "genCAWithKey" => Unstable,
        |context: &Context, random: Random, name: &Text, days: i64, key: &Text| {
            issue(context, random, authority(name, days), None, Some(key))
        };
    "genSelfSignedCert" => Unstable,
        |context: &Context, random: Random, name: &Text, ips: List, dns: List, days: i64| {
            issue(context, random, leaf(name, &ips, &dns, days)?, None, None)
        };
    "genSelfSignedCertWithKey" => Unstable,
        |context: &Context, random: Random, name: &Text, ips: List, dns: List, days: i64,
         key: &Text| {
            issue(context, random, leaf(name, &ips, &dns, days)?, None, Some(key))
        };
    "genSignedCert" => Unstable,
        |context: &Context, random: Random, name: &Text, ips: List, dns: List, days: i64,
         signer: &Pair| {
            issue(context, random, leaf(name, &ips, &dns, days)?, Some(signer), None)
        };
    "genSignedCertWithKey" => Unstable,
        |context: &Context, random: Random, name: &Text, ips: List, dns: List, days: i64,
         signer: &Pair, key: &Text| {
            issue(context, random, leaf(name, &ips, &dns, days)?, Some(signer), Some(key))
        };
}

const CERTIFICATE_KEY: Algorithm = Algorithm::Rsa { bits: 2048 };
const CERTIFICATE_SHAPE: (&str, usize) = ("CERTIFICATE", 800);
/// What a real key costs of the render's budget, so that a loop of them ends.
const KEY_STEPS: usize = 100_000;
/// How the content of a stand-in starts: like DER, and then saying what it is.
const STAND_IN: &[u8] = b"\x30\x82\x03\x1chelmloupe stand-in";

/// A certificate and its key, both in PEM. Many charts make an authority that they then do not
/// use, so real ones are made when a template first looks at one.
#[derive(Clone)]
struct Pair(Rc<Halves>);

type Halves = LazyCell<Made, Box<dyn FnOnce() -> Made>>;
type Made = Result<[Text; 2], Fault>;

impl Pair {
    fn later(make: impl FnOnce() -> Made + 'static) -> Self {
        Self(Rc::new(LazyCell::new(Box::new(make))))
    }

    fn of(certificate: Text, key: Text) -> Self {
        let pair = Self::later(|| Ok([certificate, key]));
        LazyCell::force(&pair.0);
        pair
    }

    fn is_made(&self) -> bool {
        LazyCell::get(&self.0).is_some()
    }

    /// Checks both halves. With a stand-in among them there is nothing to check, or to sign with.
    fn authority(&self, has_stand_ins: bool) -> Result<Option<Authority>, Fault> {
        let [certificate, key] = LazyCell::force(&self.0).clone()?;
        if has_stand_ins && (is_stand_in(&certificate) || is_stand_in(&key)) {
            return Ok(None);
        }
        Authority::parse(&certificate.to_str(), &key.to_str()).map(Some).map_err(Fault::from_error)
    }
}

impl Named for Pair {
    const TYPE: &str = "sprig.certificate";
}

impl Object for Pair {
    fn type_name(&self) -> &'static str {
        Self::TYPE
    }

    fn fields(&self) -> Vec<(&'static str, Value)> {
        let halves = LazyCell::force(&self.0).clone();
        let [certificate, key] =
            halves.unwrap_or_else(|it| [it.message.clone(), it.message.clone()]);
        vec![("Cert", certificate.into()), ("Key", key.into())]
    }

    fn method(&self, _: &str, _: &Call) -> Option<Outcome> {
        // It has no methods, but this is where reading a field can fail.
        LazyCell::force(&self.0).as_ref().err().cloned().map(Err)
    }
}

fn stand_in(random: &mut Random, (label, length): (&str, usize)) -> String {
    let mut noise = vec![0; length - STAND_IN.len()];
    random.rng.fill_bytes(&mut noise);
    pki::to_pem(label, &[STAND_IN, &noise].concat())
}

fn is_stand_in(pem: &Text) -> bool {
    pki::from_pem(&pem.to_str()).is_some_and(|(_, content)| content.starts_with(STAND_IN))
}

fn private_key(context: &Context, mut random: Random, kind: &Text) -> Result<Text, Fault> {
    let algorithm = match kind.as_bytes() {
        b"" | b"rsa" => Algorithm::Rsa { bits: 4096 },
        b"dsa" => Algorithm::Dsa,
        b"ecdsa" => Algorithm::Ecdsa,
        b"ed25519" => Algorithm::Ed25519,
        _ => return Ok(text!["Unknown type ", kind]),
    };
    if random.is_stand_in {
        return Ok(stand_in(&mut random, algorithm.shape()).into());
    }
    context.budget.spend(KEY_STEPS)?;
    Ok(next_key(context, algorithm)()
        .and_then(|key| key.to_pem())
        .map_err(Fault::from_error)?
        .into())
}

/// Gives what makes the key, as it may never be needed.
fn next_key(
    context: &Context,
    algorithm: Algorithm,
) -> impl FnOnce() -> Result<Key, PkiError> + use<> {
    #[derive(Default)]
    struct Asked(Cell<usize>);
    let (pool, asked) = (context.settings.keys.clone(), context.cache::<Asked>());
    let number = asked.0.replace(asked.0.get() + 1);
    move || pool.map_or_else(|| Key::generate(algorithm), |pool| pool.key(algorithm, number))
}

fn custom(context: &Context, certificate: &Text, key: &Text) -> Outcome {
    let decode = |text: &Text, what: &str| match decode_base64(text.as_bytes()) {
        Ok(plain) => Ok(text.unwrapped_as("buildCustomCert", plain)),
        Err(_) => Err(Fault::new(format!("unable to decode base64 {what}"))),
    };
    let pair = Pair::of(decode(certificate, "certificate")?, decode(key, "private key")?);
    pair.authority(context.settings.stand_ins)?;
    Ok(Value::object(pair))
}

fn authority(name: &Text, days: i64) -> Request {
    let common_name = name.to_str().into();
    Request { common_name, addresses: vec![], dns_names: vec![], days, is_authority: true }
}

fn leaf(name: &Text, addresses: &List, dns_names: &List, days: i64) -> Result<Request, Fault> {
    Ok(Request {
        addresses: read_each(addresses, "error parsing ip", |text| text.parse::<IpAddr>().ok())?,
        dns_names: read_each(dns_names, "error processing alternate dns name", |text| {
            text.is_ascii().then(|| text.into())
        })?,
        is_authority: false,
        ..authority(name, days)
    })
}

fn read_each<T>(list: &List, problem: &str, read: fn(&str) -> Option<T>) -> Result<Vec<T>, Fault> {
    let item = |value: &Value| {
        let message = match value.as_text().map(|text| read(&text.to_str())) {
            Some(Some(item)) => return Ok(item),
            Some(None) => text![problem, ": ", value.to_text()?],
            None => text![problem, ": ", value.to_text()?, " is not a string"],
        };
        Err(Fault::new(message).about(value.path()))
    };
    list.iter().map(item).collect()
}

fn issue(
    context: &Context,
    mut random: Random,
    request: Request,
    signer: Option<&Pair>,
    given_key: Option<&Text>,
) -> Outcome {
    let has_stand_ins = context.settings.stand_ins;
    let (known, unmade) = (signer.filter(|it| it.is_made()), signer.filter(|it| !it.is_made()));
    let known = known.map(|signer| signer.authority(has_stand_ins)).transpose()?.flatten();
    let real_key = given_key.filter(|key| !(has_stand_ins && is_stand_in(key)));
    let key =
        real_key.map(|key| Key::parse(&key.to_str())).transpose().map_err(Fault::from_error)?;
    let origin =
        context.settings.traced.then(|| Origin::new(Event::Unstable { function: "genCert" }));
    let made = move |pem: String| Text::with_origin(pem, origin.clone());
    if random.is_stand_in {
        let certificate = made(stand_in(&mut random, CERTIFICATE_SHAPE));
        let key = given_key
            .cloned()
            .unwrap_or_else(|| made(stand_in(&mut random, CERTIFICATE_KEY.shape())));
        return Ok(Value::object(Pair::of(certificate, key)));
    }
    context.budget.spend(if key.is_none() { KEY_STEPS } else { 0 })?;
    request.check().map_err(Fault::from_error)?;
    // What a chart supplies may be unfit, and Helm says so at once.
    let (may_wait, unmade) = (key.is_none() && known.is_none(), unmade.cloned());
    let new_key = next_key(context, CERTIFICATE_KEY);
    let make = move || {
        let signer = unmade.map_or(Ok(known), |signer| signer.authority(false))?;
        let key = key.map_or_else(new_key, Ok);
        let halves = key.and_then(|key| Ok([request.issue(&key, signer.as_ref())?, key.to_pem()?]));
        Ok(halves.map_err(Fault::from_error)?.map(made))
    };
    let pair = match may_wait {
        true => Pair::later(make),
        false => make().map(|[certificate, key]| Pair::of(certificate, key))?,
    };
    Ok(Value::object(pair))
}
