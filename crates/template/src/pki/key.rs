//! Private keys: making, reading and writing them.

use rand::RngExt;
use rsa::BoxedUint;
use rsa::pkcs1::{DecodeRsaPrivateKey, EncodeRsaPrivateKey};
use rsa::pkcs8::{DecodePrivateKey, EncodePrivateKey, EncodePublicKey, PrivateKeyInfoRef};
use x509_cert::SubjectPublicKeyInfo;
use x509_cert::der::asn1::{Any, Uint};
use x509_cert::der::{Decode, Encode};

use super::{PkiError, pem, primes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Rsa { bits: u32 },
    Ecdsa,
    Ed25519,
    Dsa,
}

impl Algorithm {
    /// The PEM label of such a key, and the usual size of its content.
    pub fn shape(self) -> (&'static str, usize) {
        match self {
            Self::Rsa { bits } => (RSA_LABEL, bits as usize / 16 * 9 + 40),
            Self::Ecdsa => (EC_LABEL, 121),
            Self::Ed25519 => (PKCS8_LABEL, 48),
            Self::Dsa => (DSA_LABEL, 858),
        }
    }
}

const RSA_LABEL: &str = "RSA PRIVATE KEY";
const EC_LABEL: &str = "EC PRIVATE KEY";
const DSA_LABEL: &str = "DSA PRIVATE KEY";
const PKCS8_LABEL: &str = "PRIVATE KEY";

#[derive(Clone)]
pub enum Key {
    Rsa(Box<rsa::PrivateKey>),
    Ecdsa(p256::SecretKey),
    Ed25519(Box<ed25519_dalek::SigningKey>),
    /// Well formed, but of a kind that cannot sign here: DSA, or another curve.
    Other {
        label: String,
        der: Vec<u8>,
    },
}

impl Key {
    pub fn generate(algorithm: Algorithm) -> Result<Self, PkiError> {
        let failed = || PkiError::library("the search for primes failed");
        match algorithm {
            Algorithm::Rsa { bits } => rsa_key(bits).map(|key| Self::Rsa(key.into())),
            Algorithm::Dsa => dsa_key().map(|der| Self::Other { label: DSA_LABEL.into(), der }),
            Algorithm::Ecdsa => {
                let scalars = std::iter::repeat_with(|| rand::rng().random::<[u8; 32]>());
                scalars
                    .take(8)
                    .find_map(|it| p256::SecretKey::from_slice(&it).ok())
                    .map(Self::Ecdsa)
            }
            Algorithm::Ed25519 => Some(Self::Ed25519(
                ed25519_dalek::SigningKey::from_bytes(&rand::rng().random()).into(),
            )),
        }
        .ok_or_else(failed)
    }

    pub fn parse(text: &str) -> Result<Self, PkiError> {
        let (label, der) = pem::decode(text).ok_or(PkiError::NoKey)?;
        let other = |is_valid: bool| {
            is_valid.then(|| Self::Other { label: label.into(), der: der.clone() })
        };
        let is_sequence = || Vec::<Any>::from_der(&der).is_ok_and(|fields| fields.len() >= 2);
        let rsa = |key| Self::Rsa(Box::new(key));
        let key = match label {
            RSA_LABEL => rsa::PrivateKey::from_pkcs1_der(&der).ok().map(rsa),
            EC_LABEL => (p256::SecretKey::from_sec1_der(&der).ok().map(Self::Ecdsa))
                .or_else(|| other(is_sequence())),
            DSA_LABEL => other(is_sequence()),
            PKCS8_LABEL => (DecodePrivateKey::from_pkcs8_der(&der).ok().map(rsa))
                .or_else(|| DecodePrivateKey::from_pkcs8_der(&der).ok().map(Self::Ecdsa))
                .or_else(|| {
                    Some(Self::Ed25519(Box::new(DecodePrivateKey::from_pkcs8_der(&der).ok()?)))
                })
                .or_else(|| other(PrivateKeyInfoRef::from_der(&der).is_ok())),
            _ => return Err(PkiError::NotAKey(label.into())),
        };
        key.ok_or_else(|| PkiError::MalformedKey(label.into()))
    }

    pub fn to_pem(&self) -> Result<String, PkiError> {
        Ok(match self {
            Self::Rsa(key) => {
                pem::encode(RSA_LABEL, key.to_pkcs1_der().map_err(PkiError::library)?.as_bytes())
            }
            Self::Ecdsa(key) => {
                pem::encode(EC_LABEL, &key.to_sec1_der().map_err(PkiError::library)?)
            }
            Self::Ed25519(key) => {
                // Go and OpenSSL leave out the public half.
                let secret_key = key.to_bytes();
                let pair = ed25519_dalek::pkcs8::KeypairBytes { secret_key, public_key: None };
                pem::encode(PKCS8_LABEL, pair.to_pkcs8_der().map_err(PkiError::library)?.as_bytes())
            }
            Self::Other { label, der } => pem::encode(label, der),
        })
    }

    pub(super) fn public(&self) -> Result<SubjectPublicKeyInfo, PkiError> {
        let der = match self {
            Self::Rsa(key) => key.to_public_key().to_public_key_der(),
            Self::Ecdsa(key) => key.public_key().to_public_key_der(),
            Self::Ed25519(key) => key.verifying_key().to_public_key_der(),
            Self::Other { .. } => return Err(PkiError::UnsupportedKey),
        };
        der.map_err(PkiError::library)?.decode_msg().map_err(PkiError::library)
    }
}

/// One pair of primes in 30,000 does not suit the exponent, so there are a few attempts.
fn rsa_key(bits: u32) -> Option<rsa::PrivateKey> {
    (0..8).find_map(|_| {
        let [p, q] = primes::random(bits / 2)?;
        rsa::PrivateKey::from_p_q(p, q, 65537_u32.into()).ok()
    })
}

/// OpenSSL's sequence of a version and p, q, g, y and x, where q divides p - 1.
fn dsa_key() -> Option<Vec<u8>> {
    let [q] = primes::random(256)?;
    let widen =
        |number: &BoxedUint| BoxedUint::from_be_slice_truncated(&number.to_be_bytes(), 2048);
    let step = (widen(&q) << 1_u32).to_nz().into_option()?;
    let [p] = primes::search(|| {
        let start = primes::random_odd(2048);
        std::iter::once(&start - &start % &step + BoxedUint::one())
    })?;
    let modulus = p.to_odd().into_option()?;
    let g = widen(&2_u32.into()).pow_mod(&(&p / &step), &modulus);
    let g = g.pow_mod(&2_u32.into(), &modulus);
    let x = primes::random_odd(512) % q.to_nz().into_option()?;
    let y = g.pow_mod(&x, &modulus);
    let numbers = [BoxedUint::zero(), p, q, g, y, x].map(|it| Uint::new(&it.to_be_bytes()).ok());
    numbers.into_iter().collect::<Option<Vec<_>>>()?.to_der().ok()
}
