//! Keys and certificates: real ones, or stand-ins of the same shape that no program would accept.

use std::net::IpAddr;

use rand::Rng;

use super::Random;
use super::adapter::Named;
use super::base::decode_base64;
use crate::template::pki::{self, Algorithm, Authority, Key, Request};
use crate::template::{Context, Fault, List, Object, Outcome, Value};
use crate::text;
use crate::text::{Event, Origin, Text};

functions! {
    "genPrivateKey" => Unstable, private_key;
    "buildCustomCert" => Move, custom;
    "genCA" => Unstable, |context: &Context, random: Random, name: &Text, days: i64| {
        issue(context, random, &authority(name, days), None, None)
    };
    "genCAWithKey" => Unstable,
        |context: &Context, random: Random, name: &Text, days: i64, key: &Text| {
            issue(context, random, &authority(name, days), None, Some(key))
        };
    "genSelfSignedCert" => Unstable,
        |context: &Context, random: Random, name: &Text, ips: List, dns: List, days: i64| {
            issue(context, random, &leaf(name, &ips, &dns, days)?, None, None)
        };
    "genSelfSignedCertWithKey" => Unstable,
        |context: &Context, random: Random, name: &Text, ips: List, dns: List, days: i64,
         key: &Text| {
            issue(context, random, &leaf(name, &ips, &dns, days)?, None, Some(key))
        };
    "genSignedCert" => Unstable,
        |context: &Context, random: Random, name: &Text, ips: List, dns: List, days: i64,
         signer: &Pair| {
            issue(context, random, &leaf(name, &ips, &dns, days)?, Some(signer), None)
        };
    "genSignedCertWithKey" => Unstable,
        |context: &Context, random: Random, name: &Text, ips: List, dns: List, days: i64,
         signer: &Pair, key: &Text| {
            issue(context, random, &leaf(name, &ips, &dns, days)?, Some(signer), Some(key))
        };
}

const CERTIFICATE_KEY: Algorithm = Algorithm::Rsa { bits: 2048 };
const CERTIFICATE_SHAPE: (&str, usize) = ("CERTIFICATE", 800);
/// What a real key costs of the render's budget, so that a loop of them ends.
const KEY_STEPS: usize = 100_000;
/// How the content of a stand-in starts: like DER, and then saying what it is.
const STAND_IN: &[u8] = b"\x30\x82\x03\x1chelmloupe stand-in";

/// A certificate and its key, both in PEM.
struct Pair {
    certificate: Text,
    key: Text,
}

impl Pair {
    /// Checks both halves. With a stand-in among them there is nothing to check, or to sign with.
    fn authority(&self, context: &Context) -> Result<Option<Authority>, Fault> {
        if is_stand_in(context, &self.certificate) || is_stand_in(context, &self.key) {
            return Ok(None);
        }
        Authority::parse(&self.certificate.to_str(), &self.key.to_str())
            .map(Some)
            .map_err(Fault::from_error)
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
        vec![("Cert", (&self.certificate).into()), ("Key", (&self.key).into())]
    }
}

fn stand_in(random: &mut Random, (label, length): (&str, usize)) -> String {
    let mut noise = vec![0; length - STAND_IN.len()];
    random.rng.fill_bytes(&mut noise);
    pki::to_pem(label, &[STAND_IN, &noise].concat())
}

fn is_stand_in(context: &Context, pem: &Text) -> bool {
    context.settings.stand_ins
        && pki::from_pem(&pem.to_str()).is_some_and(|(_, content)| content.starts_with(STAND_IN))
}

fn generate(context: &Context, algorithm: Algorithm) -> Result<Key, Fault> {
    context.budget.spend(KEY_STEPS)?;
    Key::generate(algorithm).map_err(Fault::from_error)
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
    Ok(generate(context, algorithm)?.to_pem().map_err(Fault::from_error)?.into())
}

fn custom(context: &Context, certificate: &Text, key: &Text) -> Outcome {
    let decode = |text: &Text, what: &str| match decode_base64(text.as_bytes()) {
        Ok(plain) => Ok(text.unwrapped_as("buildCustomCert", plain)),
        Err(_) => Err(Fault::new(format!("unable to decode base64 {what}"))),
    };
    let pair =
        Pair { certificate: decode(certificate, "certificate")?, key: decode(key, "private key")? };
    pair.authority(context)?;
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
    request: &Request,
    signer: Option<&Pair>,
    given_key: Option<&Text>,
) -> Outcome {
    let signer = signer.map(|signer| signer.authority(context)).transpose()?.flatten();
    let real_key = given_key.filter(|key| !is_stand_in(context, key));
    let key =
        real_key.map(|key| Key::parse(&key.to_str())).transpose().map_err(Fault::from_error)?;
    let origin =
        context.settings.traced.then(|| Origin::new(Event::Unstable { function: "genCert" }));
    let made = |pem: String| Text::with_origin(pem, origin.clone());
    if random.is_stand_in {
        let certificate = made(stand_in(&mut random, CERTIFICATE_SHAPE));
        let key = given_key
            .cloned()
            .unwrap_or_else(|| made(stand_in(&mut random, CERTIFICATE_KEY.shape())));
        return Ok(Value::object(Pair { certificate, key }));
    }
    let key = key.map_or_else(|| generate(context, CERTIFICATE_KEY), Ok)?;
    let certificate = made(request.issue(&key, signer.as_ref()).map_err(Fault::from_error)?);
    Ok(Value::object(Pair { certificate, key: made(key.to_pem().map_err(Fault::from_error)?) }))
}
