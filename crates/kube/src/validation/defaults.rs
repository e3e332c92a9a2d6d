//! Defaults that several kinds share.

use crate::field::Field;

/// Retired API versions gave more fields a default.
pub fn is_beta(object: Field<'_>) -> bool {
    object.get("apiVersion").text().contains("beta")
}

pub fn protocol(port: Field<'_>) -> &str {
    port.get("protocol").one_of("TCP UDP SCTP").text_or("TCP")
}
