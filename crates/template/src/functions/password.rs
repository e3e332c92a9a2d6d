//! Hashing, deriving and encrypting passwords.

use std::cell::RefCell;

use aes::Aes256;
use aes::cipher::block_padding::{NoPadding, Pkcs7};
use aes::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit};
use data_encoding::BASE64;
use hmac::{Hmac, KeyInit, Mac};
use rand::RngExt;
use rand::distr::{Alphanumeric, SampleString};
use rustc_hash::FxHashMap;

use super::Random;
use super::base::decode_base64;
use crate::{Context, Fault};
use helmloupe_text::text;
use helmloupe_text::{Text, narrow};

functions! {
    "bcrypt" => Unstable, bcrypt;
    "htpasswd" => Unstable, htpasswd;
    "derivePassword" => Derive, derive_password;
    "encryptAES" => Unstable, encrypt;
    "decryptAES" => Derive, decrypt;
}

/// What a deliberately slow hash costs of the render's budget, so that a loop of them ends.
const SLOW_HASH_STEPS: usize = 100_000;
const BCRYPT_COST: u32 = 10;
const BLOCK: usize = 16;

/// Like the next two, it reports a bad argument in its result instead of failing.
fn bcrypt(context: &Context, mut random: Random, password: &Text) -> Result<String, Fault> {
    if password.len() > 72 {
        return Ok(
            "failed to encrypt string with bcrypt: bcrypt: password length exceeds 72 bytes".into(),
        );
    }
    if random.is_stand_in {
        return Ok(format!(
            "$2a${BCRYPT_COST}${}",
            Alphanumeric.sample_string(&mut random.rng, 53)
        ));
    }
    context.budget.spend(SLOW_HASH_STEPS)?;
    let hash = bcrypt::hash_with_salt(password.as_bytes(), BCRYPT_COST, random.rng.random());
    Ok(hash.map_err(Fault::from_error)?.format_for_version(bcrypt::Version::TwoA))
}

fn htpasswd(
    context: &Context,
    random: Random,
    user: &Text,
    password: &Text,
) -> Result<Text, Fault> {
    if user.as_bytes().contains(&b':') {
        return Ok(text!["invalid username: ", user]);
    }
    Ok(text![user, ":", bcrypt(context, random, password)?])
}

/// The shapes that the Master Password algorithm defines, a letter standing for a character class.
fn shapes(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "maximum" => "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno",
        "long" => {
            "CvcvnoCvcvCvcv CvcvCvcvnoCvcv CvcvCvcvCvcvno CvccnoCvcvCvcv CvccCvcvnoCvcv \
             CvccCvcvCvcvno CvcvnoCvccCvcv CvcvCvccnoCvcv CvcvCvccCvcvno CvcvnoCvcvCvcc \
             CvcvCvcvnoCvcc CvcvCvcvCvccno CvccnoCvccCvcv CvccCvccnoCvcv CvccCvccCvcvno \
             CvcvnoCvccCvcc CvcvCvccnoCvcc CvcvCvccCvccno CvccnoCvcvCvcc CvccCvcvnoCvcc \
             CvccCvcvCvccno"
        }
        "medium" => "CvcnoCvc CvcCvcno",
        "short" => "Cvcn",
        "basic" => "aaanaaan aannaaan aaannaaa",
        "pin" => "nnnn",
        _ => return None,
    })
}

fn character_class(letter: u8) -> &'static [u8] {
    const ALL: &[u8] = b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!@#$%^&*()";
    match letter {
        b'v' => &ALL[5..10],
        b'C' => &ALL[10..31],
        b'c' => &ALL[31..52],
        b'a' => &ALL[..52],
        b'n' => &ALL[52..62],
        b'o' => b"@&%?,=[]_:-+*$#!'^~;()/.",
        _ => ALL,
    }
}

fn scoped(name: &Text) -> Vec<u8> {
    [b"com.lyndir.masterpassword", &narrow(name.len()).to_be_bytes()[..], name.as_bytes()].concat()
}

/// Charts derive many passwords from one master key, which is the slow part.
fn master_key(context: &Context, password: &Text, user: &Text) -> Result<[u8; 64], Fault> {
    let known = context.cache::<RefCell<FxHashMap<(Text, Text), [u8; 64]>>>();
    let inputs = (password.clone(), user.clone());
    if let Some(key) = known.borrow().get(&inputs) {
        return Ok(*key);
    }
    context.budget.spend(SLOW_HASH_STEPS)?;
    let mut key = [0; 64];
    let cost = scrypt::Params::new(15, 8, 2).map_err(Fault::from_error)?;
    scrypt::scrypt(password.as_bytes(), &scoped(user), &cost, &mut key)
        .map_err(Fault::from_error)?;
    known.borrow_mut().insert(inputs, key);
    Ok(key)
}

fn derive_password(
    context: &Context,
    counter: u32,
    kind: &Text,
    password: &Text,
    user: &Text,
    site: &Text,
) -> Result<Text, Fault> {
    let Some(shapes) = shapes(&kind.to_str()) else {
        return Ok(text!["cannot find password template ", kind]);
    };
    let key = master_key(context, password, user)?;
    let mac = Hmac::<sha2::Sha256>::new_from_slice(&key).map_err(Fault::from_error)?;
    let seed =
        mac.chain_update(scoped(site)).chain_update(counter.to_be_bytes()).finalize().into_bytes();
    let shapes: Vec<_> = shapes.split(' ').collect();
    let classes = shapes[usize::from(seed[0]) % shapes.len()].bytes().map(character_class);
    let characters =
        classes.zip(&seed[1..]).map(|(class, &pick)| class[usize::from(pick) % class.len()]);
    Ok(Text::plain(characters.collect::<Vec<_>>()))
}

/// The password itself, cut or filled with zeros.
fn cipher_key(password: &Text) -> [u8; 32] {
    std::array::from_fn(|at| password.as_bytes().get(at).copied().unwrap_or(0))
}

fn encrypt(mut random: Random, password: &Text, plain: &Text) -> Result<String, Fault> {
    if plain.is_empty() {
        return Ok(String::new());
    }
    let vector: [u8; BLOCK] = random.rng.random();
    let mut buffer = [plain.as_bytes(), &[0; BLOCK]].concat();
    let cipher = cbc::Encryptor::<Aes256>::new(&cipher_key(password).into(), &vector.into());
    let encrypted =
        cipher.encrypt_padded::<Pkcs7>(&mut buffer, plain.len()).map_err(Fault::from_error)?;
    Ok(BASE64.encode(&[&vector, encrypted].concat()))
}

/// Only the last byte of the padding is looked at, as in Helm.
fn decrypt(password: &Text, encrypted: &Text) -> Result<Text, Fault> {
    if encrypted.is_empty() {
        return Ok(Text::EMPTY);
    }
    let wrong = || Fault::new("the text was not encrypted with this password");
    let mut bytes = decode_base64(encrypted.as_bytes()).map_err(Fault::from_error)?;
    let (vector, blocks) = bytes.split_first_chunk_mut::<BLOCK>().ok_or_else(wrong)?;
    let cipher = cbc::Decryptor::<Aes256>::new(&cipher_key(password).into(), &(*vector).into());
    let padded = cipher.decrypt_padded::<NoPadding>(blocks).map_err(|_| wrong())?;
    let length = padded.last().and_then(|&padding| padded.len().checked_sub(padding.into()));
    Ok(Text::plain(&padded[..length.ok_or_else(wrong)?]))
}
