//! Checksums.

use data_encoding::HEXLOWER;
use sha2::Digest;

use crate::{Context, Fault};
use helmloupe_text::Text;

functions! {
    "sha1sum" => Derive, hexadecimal::<sha1::Sha1>;
    "sha256sum" => Derive, hexadecimal::<sha2::Sha256>;
    "sha512sum" => Derive, hexadecimal::<sha2::Sha512>;
    "adler32sum" => Derive, |text: &Text| adler2::adler32_slice(text.as_bytes()).to_string();
}

fn hexadecimal<Hash: Digest>(context: &Context, text: &Text) -> Result<String, Fault> {
    context.budget.spend_bytes(text.len())?;
    Ok(HEXLOWER.encode(&Hash::digest(text.as_bytes())))
}
