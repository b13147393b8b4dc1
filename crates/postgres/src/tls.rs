//! Gives `sslmode` and `sslrootcert` the meanings they have in libpq.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, aws_lc_rs, verify_tls13_signature_with_raw_key};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_pki_types::pem::PemObject;
use rustls_pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;
use webpki::RawPublicKeyEntity;
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};

use crate::{Error, Result};

/// Takes a parameter out of a URL or of a `key=value` string. The driver knows only some modes, and no roots.
fn take(url: &mut String, name: &str) -> Option<String> {
    let begins_a_parameter = |start: &usize| *start == 0 || url[..*start].ends_with(['?', '&', ' ']);
    let start = url.match_indices(&format!("{name}=")).map(|(start, _)| start).find(begins_a_parameter)?;
    let end = url[start..].find(['&', ' ']).map_or(url.len(), |length| start + length + 1);
    let parameter: String = url.drain(start..end).collect();
    Some(parameter[name.len() + 1..].trim_end_matches(['&', ' ']).replace("%2F", "/"))
}

pub fn configure(url: &str) -> Result<(Config, MakeRustlsConnect)> {
    let mut url = url.to_owned();
    let (mode, root_file) = (take(&mut url, "sslmode"), take(&mut url, "sslrootcert"));
    let trusts_system = root_file.as_deref() == Some("system");
    let mode = mode.as_deref().unwrap_or(if trusts_system { "verify-full" } else { "prefer" });
    // Any public authority signs for anyone, so the system's roots prove nothing without the host name.
    if trusts_system && mode != "verify-full" {
        return Err(Error::BadUrl(format!("sslmode={mode} cannot be used with sslrootcert=system; use verify-full")));
    }
    let mut config: Config = url.parse().map_err(|error: tokio_postgres::Error| {
        Error::BadUrl(std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string))
    })?;
    config.ssl_mode(match mode {
        // The driver reads spellings that `take` misses, such as `sslmode = require`.
        "prefer" if config.get_ssl_mode() != SslMode::Prefer => config.get_ssl_mode(),
        "disable" => SslMode::Disable,
        "allow" | "prefer" => SslMode::Prefer,
        "require" | "verify-ca" | "verify-full" => SslMode::Require,
        other => return Err(Error::BadUrl(format!("sslmode={other} is not one of PostgreSQL's modes"))),
    });

    let roots = root_file.filter(|file| file != "system").map(|file| read_roots(&file)).transpose()?;
    let provider = Arc::new(aws_lc_rs::default_provider());
    let algorithms = provider.signature_verification_algorithms;
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder = builder.expect("the default provider has the default versions");
    let tls = match (mode, roots) {
        ("verify-full", Some(roots)) => builder.with_root_certificates(roots),
        ("verify-full", None) => {
            let unreadable = |_| Error::BadUrl("the system has no root certificates: set sslrootcert".into());
            return Ok((config, MakeRustlsConnect::with_native_certs().map_err(unreadable)?.0));
        }
        ("verify-ca", None) => return Err(Error::BadUrl("sslmode=verify-ca needs sslrootcert".into())),
        (_, roots) => builder.dangerous().with_custom_certificate_verifier(Arc::new(AnyHost { roots, algorithms })),
    };
    Ok((config, MakeRustlsConnect::new(tls.with_no_client_auth())))
}

fn read_roots(file: &str) -> Result<RootCertStore> {
    let unreadable = |cause: &dyn std::fmt::Display| Error::BadUrl(format!("sslrootcert {file}: {cause}"));
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file).map_err(|cause| unreadable(&cause))? {
        roots.add(certificate.map_err(|cause| unreadable(&cause))?).map_err(|cause| unreadable(&cause))?;
    }
    Ok(roots)
}

/// For the modes below `verify-full`: checks the chain if there are roots, and never the host name.
#[derive(Debug)]
struct AnyHost {
    roots: Option<RootCertStore>,
    algorithms: WebPkiSupportedAlgorithms,
}

type Signed = std::result::Result<HandshakeSignatureValid, rustls::Error>;

/// rustls reads only version 3 certificates, and `openssl x509 -req` has long made version 1.
fn public_key(certificate: &CertificateDer<'_>) -> Result<SubjectPublicKeyInfoDer<'static>, CertificateError> {
    let key = Certificate::from_der(certificate).and_then(|it| it.tbs_certificate.subject_public_key_info.to_der());
    key.map(SubjectPublicKeyInfoDer::from).map_err(|_| CertificateError::BadEncoding)
}

impl ServerCertVerifier for AnyHost {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> std::result::Result<ServerCertVerified, rustls::Error> {
        if let Some(roots) = &self.roots {
            let parsed = certificate.try_into()?;
            rustls::client::verify_server_cert_signed_by_trust_anchor(
                &parsed,
                roots,
                intermediates,
                now,
                self.algorithms.all,
            )?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        by: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Signed {
        let key = public_key(by)?;
        let key = RawPublicKeyEntity::try_from(&key).map_err(|_| CertificateError::BadEncoding)?;
        // In TLS 1.2 a scheme does not name its curve, so it stands for several algorithms.
        let schemes = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        let mut algorithms = schemes.flat_map(|(_, algorithms)| *algorithms);
        if algorithms.any(|algorithm| key.verify_signature(*algorithm, message, signed.signature()).is_ok()) {
            Ok(HandshakeSignatureValid::assertion())
        } else {
            Err(CertificateError::BadSignature.into())
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        by: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Signed {
        verify_tls13_signature_with_raw_key(message, &public_key(by)?, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
