//! Sets up the HTTP client that all requests go through.

use std::path::PathBuf;
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig};

use crate::error::Problem;

/// It trusts these PEM files beside the system's certificates, and follows no redirect.
pub(crate) fn agent(certificates: &[PathBuf]) -> Result<Agent, Problem> {
    let system = rustls_native_certs::load_native_certs().certs;
    let mut roots: Vec<_> = system.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
    for file in certificates.iter().filter(|file| !file.is_dir()) {
        let pem = std::fs::read(file).map_err(|error| {
            Problem::new(
                format!("the certificates in {} cannot be read: {error}", file.display()),
                "correct that setting",
            )
        })?;
        let items = ureq::tls::parse_pem(&pem).map_while(Result::ok);
        roots.extend(
            items.filter_map(|item| if let PemItem::Certificate(one) = item { Some(one) } else { None }),
        );
    }
    // ureq's own choice is aws-lc, which takes far longer to compile.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, and no index demands one")]
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
        .root_certs(RootCerts::new_with_certs(&roots));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("sdkdrift/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(Duration::from_secs(20)))
        .timeout_recv_response(Some(Duration::from_secs(180)))
        .timeout_recv_body(Some(Duration::from_secs(900)))
        .build();
    Ok(config.into())
}
