//! Certificates with the fields and extensions that Helm gives them.

use std::net::IpAddr;
use std::time::{Duration, SystemTime};

use rand::RngExt;
use sha2::{Digest, Sha256};
use x509_cert::attr::AttributeTypeAndValue;
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{self, Builder, CertificateBuilder};
use x509_cert::der::asn1::{Any, Ia5String, OctetString, PrintableStringRef};
use x509_cert::der::oid::db::{rfc4519, rfc5280};
use x509_cert::der::{self, Decode, Encode, Tag};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages,
    SubjectAltName, SubjectKeyIdentifier,
};
use x509_cert::ext::{Extension, ToExtension};
use x509_cert::name::{Name, RdnSequence};
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::SubjectPublicKeyInfoRef;
use x509_cert::time::Validity;
use x509_cert::{Certificate, TbsCertificate};

use super::{Key, PkiError, pem};

/// A certificate and its key, which may sign others.
pub struct Authority {
    certificate: Certificate,
    key: Key,
}

impl Authority {
    pub fn parse(certificate: &str, key: &str) -> Result<Self, PkiError> {
        let (_, der) = pem::decode(certificate).ok_or(PkiError::NoCertificate)?;
        let certificate = Certificate::from_der(&der).map_err(PkiError::MalformedCertificate)?;
        Ok(Self { certificate, key: Key::parse(key)? })
    }
}

pub struct Request {
    pub common_name: String,
    pub addresses: Vec<IpAddr>,
    pub dns_names: Vec<String>,
    pub days: i64,
    pub is_authority: bool,
}

impl Request {
    /// Fails as [`issue`](Self::issue) would, for all that does not depend on a key.
    pub fn check(&self) -> Result<(), PkiError> {
        let parts = self.subject().and(self.validity()).and(self.alternative_names());
        parts.map(drop).map_err(PkiError::library)
    }

    /// A certificate for `key`, in PEM. Without an authority it signs itself.
    pub fn issue(&self, key: &Key, authority: Option<&Authority>) -> Result<String, PkiError> {
        let signer = authority.map_or(key, |authority| &authority.key);
        let parent = authority.map(|authority| authority.certificate.tbs_certificate());
        if let Some(parent) = parent
            && signer.public()?.subject_public_key
                != parent.subject_public_key_info().subject_public_key
        {
            return Err(PkiError::ForeignKey);
        }
        let profile =
            Profile { request: self, subject: self.subject().map_err(PkiError::library)?, parent };
        let serial =
            SerialNumber::new(&rand::rng().random::<[u8; 16]>()).map_err(PkiError::library)?;
        let validity = self.validity().map_err(PkiError::library)?;
        let builder = CertificateBuilder::new(profile, serial, validity, key.public()?)
            .map_err(PkiError::library)?;
        let certificate = match signer {
            Key::Rsa(key) => builder.build(&rsa::pkcs1v15::SigningKey::<Sha256>::new(*key.clone())),
            Key::Ecdsa(key) => {
                builder.build::<_, p256::ecdsa::DerSignature>(&p256::ecdsa::SigningKey::from(key))
            }
            Key::Ed25519(key) => builder.build(&**key),
            Key::Other { .. } => return Err(PkiError::UnsupportedKey),
        };
        let der = certificate.map_err(PkiError::library)?.to_der().map_err(PkiError::library)?;
        Ok(pem::encode("CERTIFICATE", &der))
    }

    fn subject(&self) -> der::Result<Name> {
        let mut names = RdnSequence::default();
        if !self.common_name.is_empty() {
            let is_printable = PrintableStringRef::new(&self.common_name).is_ok();
            let tag = if is_printable { Tag::PrintableString } else { Tag::Utf8String };
            let value = Any::new(tag, self.common_name.as_bytes())?;
            names.push(vec![AttributeTypeAndValue { oid: rfc4519::CN, value }].try_into()?);
        }
        Ok(Name::hazmat_from_rdn_sequence(names))
    }

    fn validity(&self) -> der::Result<Validity> {
        let now = SystemTime::now();
        let length = Duration::from_secs(self.days.unsigned_abs().saturating_mul(86_400));
        let end = if self.days < 0 { now.checked_sub(length) } else { now.checked_add(length) };
        Ok(Validity::new(now.try_into()?, end.ok_or(der::ErrorKind::DateTime)?.try_into()?))
    }

    fn alternative_names(&self) -> der::Result<Vec<GeneralName>> {
        let names =
            self.dns_names.iter().map(|name| Ia5String::new(name).map(GeneralName::DnsName));
        names
            .chain(self.addresses.iter().map(|address| Ok(address.to_canonical().into())))
            .collect()
    }
}

struct Profile<'a> {
    request: &'a Request,
    subject: Name,
    parent: Option<&'a TbsCertificate>,
}

impl BuilderProfile for Profile<'_> {
    fn get_issuer(&self, subject: &Name) -> Name {
        self.parent.map_or(subject, TbsCertificate::subject).clone()
    }

    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn build_extensions(
        &self,
        key: SubjectPublicKeyInfoRef<'_>,
        _signer: SubjectPublicKeyInfoRef<'_>,
        _certificate: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        let (subject, ca) = (&self.subject, self.request.is_authority);
        let mut usage = KeyUsages::DigitalSignature | KeyUsages::KeyEncipherment;
        if ca {
            usage |= KeyUsages::KeyCertSign;
        }
        let purposes = vec![rfc5280::ID_KP_SERVER_AUTH, rfc5280::ID_KP_CLIENT_AUTH];
        let mut extensions = vec![
            (true, &KeyUsage(usage)).to_extension(subject, &[])?,
            (false, &ExtendedKeyUsage(purposes)).to_extension(subject, &[])?,
            (true, &BasicConstraints { ca, path_len_constraint: None })
                .to_extension(subject, &[])?,
        ];
        if ca {
            let digest = Sha256::digest(key.subject_public_key.raw_bytes());
            let identifier = SubjectKeyIdentifier(OctetString::new(&digest[..20])?);
            extensions.push(identifier.to_extension(subject, &[])?);
        }
        if let Some(parent) = self.parent.filter(|parent| parent.subject() != subject)
            && let Some((_, SubjectKeyIdentifier(identifier))) = parent.get_extension()?
        {
            let identifier =
                AuthorityKeyIdentifier { key_identifier: Some(identifier), ..Default::default() };
            extensions.push(identifier.to_extension(subject, &[])?);
        }
        let names = self.request.alternative_names()?;
        if !names.is_empty() {
            extensions.push(SubjectAltName(names).to_extension(subject, &[])?);
        }
        Ok(extensions)
    }
}
