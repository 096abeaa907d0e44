//! GET with retries. Redirects are followed here, so that each hop gets only its own credentials.

use std::io::Read;
use std::time::Duration;

use flate2::read::GzDecoder;
use ureq::{Agent, Proxy, ProxyProtocol};
use url::Url;

use super::settings::{Settings, variable, without_credentials};
use crate::error::Problem;
use crate::progress::Progress;
use crate::source::network::agent;

const LARGEST_DOWNLOAD: u64 = 2048 * crate::limits::MIB;

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 10;

pub(super) struct Client {
    pub settings: Settings,
    agent: Agent,
}

pub(super) struct Page {
    /// After redirects. Links in the body are relative to it.
    pub address: Url,
    pub body: Vec<u8>,
}

pub(super) enum Failure {
    NotFound,
    Denied(u16),
    /// Worth another try, after this long if the server says so.
    Transient(String, Option<Duration>),
    /// The named file does not match its checksum.
    Corrupt(String),
    /// The named file has no checksum, and is no whole archive.
    NoArchive(String),
    Lasting(String),
}

/// All that a message shows of an address, as some indexes put a token in the path.
pub(super) fn origin(address: &Url) -> String {
    address.origin().ascii_serialization()
}

impl Failure {
    pub fn explain(self, address: &Url) -> Problem {
        let origin = origin(address);
        match self {
            Self::NotFound => Problem::new(
                format!("{origin} lists the release but does not have its file"),
                "tell the index's owner",
            ),
            Self::Denied(status) => Problem::new(
                format!("{origin} refused access (HTTP {status})"),
                "check the credentials in your pip, uv or npm settings; a keyring is not read",
            ),
            Self::Transient(cause, _) => Problem::new(
                format!("{origin} failed {ATTEMPTS} times: {cause}"),
                "check the network and the proxy, or use --offline with a filled cache",
            ),
            Self::Corrupt(file) => Problem::new(
                format!("{file} from {origin} does not match its published checksum"),
                "do not trust this copy; check the mirror or proxy that serves it",
            ),
            Self::NoArchive(file) => Problem::new(
                format!("{file} from {origin} is not a whole archive"),
                "try again later, or check the mirror or proxy that serves it",
            ),
            Self::Lasting(cause) => Problem::new(
                format!("the request to {origin} failed: {cause}"),
                "check the index's address, the proxy and the certificates (SSL_CERT_FILE)",
            ),
        }
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error as E;
        match error {
            // A certificate that is not trusted arrives as invalid data.
            E::Io(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                Self::Lasting(error.to_string())
            }
            E::Io(error) => Self::Transient(error.to_string(), None),
            E::Timeout(_) | E::HostNotFound | E::ConnectionFailed | E::Protocol(_) => {
                Self::Transient(error.to_string(), None)
            }
            // These would repeat the address or a header.
            E::BadUri(_) | E::Http(_) => Self::Lasting("the address or a credential is malformed".to_owned()),
            other => Self::Lasting(other.to_string()),
        }
    }
}

impl Client {
    pub fn new(settings: Settings) -> Result<Self, Problem> {
        Ok(Self { agent: agent(&settings.certificates)?, settings })
    }

    /// Fetches a page or file of `package`. `progress` marks a download of an archive. A body that `verify` rejects is
    /// fetched again.
    pub fn get(
        &self,
        package: &str,
        address: &Url,
        accept: &str,
        progress: Option<&Progress>,
        verify: impl Fn(&[u8]) -> Result<(), Failure>,
    ) -> Result<Page, Failure> {
        let attempt = || {
            self.follow(package, address.clone(), accept, progress)
                .and_then(|page| verify(&page.body).map(|()| page))
        };
        for failures in 0..ATTEMPTS - 1 {
            let asked = match attempt() {
                Err(Failure::Transient(_, asked)) => asked,
                Err(Failure::Corrupt(_) | Failure::NoArchive(_)) if failures == 0 => None,
                settled => return settled,
            };
            std::thread::sleep(asked.unwrap_or(FIRST_PAUSE * 2_u32.pow(failures)).min(LONGEST_PAUSE));
        }
        attempt()
    }

    fn follow(
        &self,
        package: &str,
        mut address: Url,
        accept: &str,
        progress: Option<&Progress>,
    ) -> Result<Page, Failure> {
        for _ in 0..MOST_REDIRECTS {
            address.set_fragment(None);
            let proxy = self.proxy(&address)?;
            let is_socks = proxy
                .as_ref()
                .is_some_and(|proxy| !matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https));
            let mut request = self
                .agent
                .get(address.as_str())
                .config()
                .proxy(proxy)
                .build()
                .header("Accept", accept)
                .header("Accept-Encoding", if progress.is_some() { "identity" } else { "gzip" });
            if let Some(header) = self.settings.authorization(package, &address) {
                request = request.header("Authorization", header);
            }
            let response = request.call().map_err(|error| match error {
                ureq::Error::Timeout(ureq::Timeout::Connect) if is_socks => {
                    Failure::Lasting("the SOCKS proxy does not answer".to_owned())
                }
                error => error.into(),
            })?;
            let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
            match response.status().as_u16() {
                200 => {
                    // Some servers label a `.tar.gz` as encoded, and its checksum is of the bytes as they are sent.
                    let is_gzip = progress.is_none()
                        && header("Content-Encoding").is_some_and(|name| name.eq_ignore_ascii_case("gzip"));
                    return Ok(Page { address, body: read_body(response.into_body(), is_gzip, progress)? });
                }
                301..=303 | 307 | 308 => {
                    let next = header("Location").and_then(|location| address.join(location).ok());
                    let next =
                        next.filter(|next| next.scheme() == "https" || next.scheme() == address.scheme());
                    let refused =
                        || Failure::Lasting("it redirects nowhere, or from https to http".to_owned());
                    address = without_credentials(next.ok_or_else(refused)?);
                }
                404 | 410 => return Err(Failure::NotFound),
                status @ (401 | 403) => return Err(Failure::Denied(status)),
                status @ (408 | 429 | 500..) => {
                    let asked = header("Retry-After")
                        .and_then(|seconds| seconds.parse().ok())
                        .map(Duration::from_secs);
                    return Err(Failure::Transient(format!("HTTP {status}"), asked));
                }
                status => return Err(Failure::Lasting(format!("HTTP {status}"))),
            }
        }
        Err(Failure::Lasting("it redirects without end".to_owned()))
    }

    /// ureq would take any proxy variable for any scheme, so the choice is made here.
    fn proxy(&self, address: &Url) -> Result<Option<Proxy>, Failure> {
        let either_case = |name: &str| variable(name).or_else(|| variable(&name.to_uppercase()));
        let from_variables =
            || either_case(&format!("{}_proxy", address.scheme())).or_else(|| either_case("all_proxy"));
        let Some(proxy) = self.settings.proxy.clone().or_else(from_variables) else { return Ok(None) };
        let exempt = either_case("no_proxy").unwrap_or_default();
        let hosts =
            exempt.split(',').map(|host| host.trim().trim_start_matches('.')).filter(|host| !host.is_empty());
        let matcher = hosts
            .fold(Proxy::builder(ProxyProtocol::Http), |b, host| {
                b.no_proxy(host).no_proxy(&format!(".{host}"))
            })
            .build()?;
        if address.as_str().parse().is_ok_and(|uri| matcher.is_no_proxy(&uri)) {
            return Ok(None);
        }
        Proxy::new(&proxy)
            .map(Some)
            .map_err(|_| Failure::Lasting("the proxy's address is malformed".to_owned()))
    }
}

fn read_body(body: ureq::Body, is_gzip: bool, progress: Option<&Progress>) -> Result<Vec<u8>, Failure> {
    let untracked = Progress::default();
    let progress = progress.zip(body.content_length()).map_or(&untracked, |(progress, length)| {
        progress.expect(length.min(LARGEST_DOWNLOAD));
        progress
    });
    let mut bytes = Vec::new();
    let sent = progress.track(body.into_reader());
    let decoded: Box<dyn Read> = if is_gzip { Box::new(GzDecoder::new(sent)) } else { Box::new(sent) };
    let read = decoded.take(LARGEST_DOWNLOAD + 1).read_to_end(&mut bytes);
    match read.map_err(|error| Failure::Transient(error.to_string(), None))? as u64 {
        0..=LARGEST_DOWNLOAD => Ok(bytes),
        _ => Err(Failure::Lasting(format!("the answer is over {} MiB", LARGEST_DOWNLOAD >> 20))),
    }
}
