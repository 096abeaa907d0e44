//! `pypi:` and `npm:` sources, against servers on the loopback address.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256, Sha512};

use crate::server::{Reply, Server};
use crate::support::*;

const PAGE: &str = "/simple/pulumi-acme/";
const WHEEL: &str = "/files/pulumi_acme-0.0.37-py3-none-any.whl";
const OLD: &str = "pypi:Pulumi_Acme@0.0.37";

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A user with an empty home and cache, no variables, and no pip or npm unless a test puts one in `bin/`.
struct User {
    home: Tree,
    variables: Vec<(String, String)>,
}

impl User {
    fn new() -> Self {
        Self { home: Tree::new(), variables: Vec::new() }.setting("PIP_CONFIG_FILE", "/dev/null")
    }

    fn of(index: &Server) -> Self {
        Self::new().setting("PIP_INDEX_URL", &index.url("/simple"))
    }

    fn setting(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    fn owning(self, path: &str, text: &str) -> Self {
        Self { home: self.home.with(path, text), ..self }
    }

    fn run(&self, arguments: &[&str]) -> Run {
        self.run_in("", arguments)
    }

    fn run_in(&self, folder: &str, arguments: &[&str]) -> Run {
        let mut command = command();
        command
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", self.home.path("bin"))
            .env("SDKDRIFT_CACHE_DIR", self.home.path("cache"));
        finish(command.envs(self.variables.clone()).current_dir(self.home.path(folder)).args(arguments))
    }

    /// The version of the release that a source names, or the failed run.
    fn fetch(&self, source: &str, flags: &[&str]) -> Run {
        let run = self.run(&[&["snapshot", source], flags].concat());
        let snapshot: serde_json::Value = serde_json::from_str(&run.stdout).unwrap_or_default();
        Run { stdout: snapshot["package"]["version"].as_str().unwrap_or_default().to_owned(), ..run }
    }
}

/// 0.0.37 has an sdist and a wheel, 0.0.38 only an sdist, 0.0.39 is yanked and 0.1.0a1 a pre-release.
fn index(as_html: bool) -> Server {
    let server = Server::start();
    let files = [
        ("pulumi-acme-0.0.37.tar.gz", b"never read".to_vec(), false),
        ("pulumi_acme-0.0.37-py3-none-any.whl", wheel(PYTHON[0], "0.0.37"), false),
        ("pulumi_acme-0.0.38.tar.gz", sdist(PYTHON[1], "0.0.38"), false),
        ("pulumi_acme-0.0.39-py3-none-any.whl", wheel(PYTHON[1], "0.0.39"), true),
        ("pulumi_acme-0.1.0a1-py3-none-any.whl", wheel(PYTHON[1], "0.1.0a1"), false),
    ];
    let (mut html, mut listed) = (String::from("<!DOCTYPE html>"), Vec::new());
    for (name, bytes, yanked) in files {
        let (url, sum) = (format!("../../files/{name}"), sha256(&bytes));
        html += &format!(
            "<a data-requires-python='&gt;=3' href=\"{url}#sha256={sum}\" {}>{name}</a>",
            if yanked { "data-yanked" } else { "" }
        );
        listed.push(json!({"filename": name, "url": url, "hashes": {"sha256": sum}, "yanked": yanked}));
        server.serve(&format!("/files/{name}"), [Reply::ok(bytes)]);
    }
    server.serve(PAGE, [Reply::ok(if as_html { html } else { json!({"files": listed}).to_string() })]);
    server
}

/// The tag `latest` is 0.0.37, below a stray 4.5.0.
fn npm_registry(files: &Server) -> Server {
    let (server, tarball) = (Server::start(), npm_tarball(TYPESCRIPT[0]));
    let dist = json!({"tarball": files.url("/acme.tgz"), "integrity": format!("sha512-{}", BASE64_STANDARD.encode(Sha512::digest(&tarball)))});
    let versions = json!({"0.0.37": {"dist": dist}, "4.5.0": {"dist": {"tarball": files.url("/acme.tgz"), "shasum": "00"}}});
    server.serve(
        "/npm/@acme%2facme",
        [Reply::ok(json!({"dist-tags": {"latest": "0.0.37"}, "versions": versions}).to_string())],
    );
    files.serve("/acme.tgz", [Reply::ok(tarball)]);
    server
}

#[test]
fn both_kinds_of_index_give_the_wheel_or_else_the_sdist() {
    for as_html in [false, true] {
        let user = User::of(&index(as_html));
        let report = user.run(&["diff", OLD, "pypi:pulumi-acme@latest", "--format=json"]).json();
        assert_eq!(
            (&report["new"]["version"], rows(&report)),
            (&"0.0.38".into(), rows(&diff(PYTHON[0], PYTHON[1])))
        );
        assert_eq!(user.fetch("pypi:pulumi-acme@0.0.39", &[]).success(), "0.0.39", "yanked, but asked for");
        assert_eq!(user.fetch("pypi:pulumi-acme@0.1.0-alpha.1", &[]).success(), "0.1.0a1");
    }
}

#[test]
fn check_alone_takes_the_newest_release_below() {
    let user = User::of(&index(false));
    let new = format!("{}/{}", env!("CARGO_MANIFEST_DIR"), PYTHON[1]);
    let title = |flags: &[&str]| user.run(&[&["check", &new], flags].concat()).stdout;
    // A checkout whose version is published is what comes after that release, unless it is said to be that release.
    assert!(title(&[]).starts_with("pulumi_acme 0.0.38 → 0.0.38"));
    assert!(title(&["--new-version=0.0.38"]).starts_with("pulumi_acme 0.0.37 → 0.0.38"));
    let broken = Tree::copy_of(PYTHON[0]).edited("pyproject.toml", "0.0.37", "0.0.38");
    assert_eq!(user.run(&["check", &broken.path("").display().to_string()]).code, 1);
    assert!(title(&["--new-version=0.2.0"]).starts_with("pulumi_acme 0.0.38 → 0.2.0"));
    assert!(title(&["--new-version=0.0.0"]).starts_with("pulumi_acme 0.0.38 → 0.0.0"));
    user.run(&["check", &new, "--new-version=0.0.1"]).refused(&["no earlier release"]);
}

#[test]
fn an_unknown_version_or_name_is_explained() {
    let user = User::of(&index(false));
    user.fetch("pypi:pulumi-acme@0.0.38.1", &[])
        .refused(&["no version 0.0.38.1", "nearest are 0.0.37, 0.0.38, 0.0.39"]);
    user.fetch("pypi:absent@1", &[]).refused(&["no package absent"]);
    user.fetch("pypi:../x@1", &[]).refused(&["pypi:NAME@VERSION"]);
    User::new().fetch(OLD, &[]).refused(&["no pip", "--index-url"]);
    User::new().fetch("npm:acme@1.0.0", &[]).refused(&["no npm", "--registry"]);
}

#[test]
fn the_cache_serves_offline_and_heals_itself() {
    let server = index(false);
    let mut user = User::of(&server);
    user.fetch(OLD, &["--offline"]).refused(&["not in the cache"]);
    assert_eq!(user.fetch(OLD, &[]).success(), "0.0.37");
    assert_eq!(server.requests().len(), 2);
    assert_eq!([user.fetch(OLD, &[]).success(), user.fetch(OLD, &["--offline"]).success()], ["0.0.37"; 2]);
    user.fetch("pypi:pulumi-acme@latest", &["--offline"]).refused(&["not in the cache"]);
    assert_eq!(server.requests(), []);
    for (path, bytes) in files_in(&user.home) {
        user.home = user.home.with(&path, &bytes[..bytes.len() / 2]);
    }
    assert_eq!(user.fetch(OLD, &[]).success(), "0.0.37");
}

#[test]
fn parallel_runs_share_the_cache() {
    let server = index(false);
    let user = User::of(&server);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(user.fetch(OLD, &[]).success(), "0.0.37"));
        }
    });
    assert_eq!(user.fetch(OLD, &["--offline"]).success(), "0.0.37");
    assert_eq!(files_in(&user.home).len(), 2, "a list of releases and an archive, and no draft");
}

#[test]
fn what_is_transient_is_retried_and_a_wrong_checksum_is_never_kept() {
    let server = index(false);
    let sound = Reply::ok(wheel(PYTHON[0], "0.0.37"));
    server.serve(
        WHEEL,
        [
            Reply::new(503, "Retry-After: 0\r\n", b""),
            Reply(sound.0[..500].to_vec()),
            Reply(Vec::new()),
            sound,
        ],
    );
    assert_eq!(User::of(&server).fetch(OLD, &[]).success(), "0.0.37");

    let user = User::of(&server);
    server.serve(WHEEL, [Reply::ok(wheel(PYTHON[1], "0.0.37"))]);
    user.fetch(OLD, &[]).refused(&["does not match its published checksum"]);
    assert!(files_in(&user.home).iter().all(|(path, _)| path.ends_with(".json")));
    server.serve(WHEEL, [Reply::new(500, "Retry-After: 0\r\n", b"")]);
    user.fetch(OLD, &[]).refused(&["failed 4 times", "HTTP 500"]);
    server.serve(WHEEL, [Reply::new(302, &format!("Location: {WHEEL}\r\n"), b"")]);
    user.fetch(OLD, &[]).refused(&["redirects without end"]);
    server.serve(PAGE, [Reply::ok("{\"files\": 3}")]);
    user.fetch(OLD, &[]).refused(&["did not answer with a list of releases"]);
}

#[test]
fn a_password_reaches_its_own_index_only_and_is_never_shown_or_stored() {
    let (server, elsewhere) = (index(false), index(false));
    server.serve(WHEEL, [Reply::new(302, &format!("Location: {}\r\n", elsewhere.url(WHEEL)), b"")]);
    let header = Some(format!("Basic {}", BASE64_STANDARD.encode("me:s3@cret")));
    let address = format!("http://me:s3%40cret@{}/simple/", server.host);
    let configured = User::new().owning(
        "pip.conf",
        &format!("[global]\nindex-url = {address}\nextra-index-url =\n    {}\n", elsewhere.url("/other")),
    );
    let configured = configured.setting("PIP_CONFIG_FILE", "pip.conf");
    for (user, flags) in [(configured, &[][..]), (User::new(), &["--index-url", &address])] {
        assert_eq!(user.fetch(OLD, flags).success(), "0.0.37");
        assert_eq!(
            server.requests(),
            [(PAGE.to_owned(), header.clone()), (WHEEL.to_owned(), header.clone())]
        );
        let others = elsewhere.requests();
        assert!(
            others.len() == 2 - flags.len() / 2 && others.iter().all(|(_, sent)| sent.is_none()),
            "{others:?}"
        );
        let cached = files_in(user.home.path("cache"));
        assert!(
            cached
                .iter()
                .all(|(path, bytes)| !(path.clone() + &String::from_utf8_lossy(bytes)).contains("cret"))
        );
    }
    server.serve(PAGE, [Reply::new(401, "", b"")]);
    for (address, cause) in
        [(address, "refused access"), ("ftp://me:s3cret@127.0.0.1/".to_owned(), "not an http")]
    {
        let run = User::new().fetch(OLD, &["--index-url", &address]);
        run.refused(&[cause]);
        assert!(!run.stderr.contains("cret"), "{}", run.stderr);
    }
    server.requests();
    User::of(&server).owning(".netrc", "machine 127.0.0.1 login me password s3@cret").fetch(OLD, &[]);
    assert_eq!(server.requests(), [(PAGE.to_owned(), header.clone())]);
    let (redirecting, files) = (index(false), index(false));
    redirecting.serve(WHEEL, [Reply::new(302, &format!("Location: {}\r\n", files.url(WHEEL)), b"")]);
    User::of(&redirecting)
        .owning(".netrc", "machine 127.0.0.1 login me password s3@cret")
        .fetch(OLD, &[])
        .success();
    assert_eq!(files.requests(), [(WHEEL.to_owned(), header)]);
}

#[test]
fn npm_follows_its_tags_scopes_and_tokens() {
    let (files, unused) = (Server::start(), Server::start());
    let registry = npm_registry(&files);
    let npmrc = format!(
        "; mine\nfund\nregistry={}\n@acme:registry={}\n//{}/npm/:_authToken=\"${{TOKEN}}\"\n",
        unused.url("/"),
        registry.url("/npm"),
        registry.host
    );
    let user = User::new().owning(".npmrc", &npmrc).setting("TOKEN", "t0k=en");
    assert_eq!(user.fetch("npm:@acme/acme", &[]).success(), "0.0.37");
    assert_eq!(registry.requests(), [("/npm/@acme%2facme".to_owned(), Some("Bearer t0k=en".to_owned()))]);
    assert_eq!((files.requests(), unused.requests()), (vec![("/acme.tgz".to_owned(), None)], vec![]));
    user.fetch("npm:@acme/acme@4.5.0", &[]).refused(&["checksum"]);
    let by_variable = User::new().setting("NPM_CONFIG_REGISTRY", &registry.url("/npm/"));
    assert_eq!(by_variable.fetch("npm:@acme/acme@v0.0.37", &[]).success(), "0.0.37");
}

#[test]
fn a_proxy_is_used_unless_the_host_is_exempt() {
    let (server, proxy) = (index(false), Server::start());
    let behind = || User::of(&server).setting("HTTP_PROXY", &proxy.url(""));
    assert_eq!(behind().fetch(OLD, &[]).code, 2);
    assert!(proxy.requests()[0].0.contains(&server.host) && server.requests().is_empty());
    assert_eq!(behind().setting("no_proxy", "example.com, 127.0.0.1").fetch(OLD, &[]).success(), "0.0.37");
    assert_eq!(User::of(&server).setting("HTTPS_PROXY", &proxy.url("")).fetch(OLD, &[]).success(), "0.0.37");
    assert_eq!(proxy.requests(), []);
}

#[cfg(unix)]
#[test]
fn with_nothing_set_the_installed_clients_are_asked() {
    use std::os::unix::fs::symlink;
    let (server, files) = (index(true), Server::start());
    let registry = npm_registry(&files);
    // Each client is a link to the shell, which runs the file that its first argument names.
    let help =
        format!("echo '  -i, --index-url <url>  Base URL (default {}). More (text).'", server.url("/simple"));
    let user = User::new()
        .owning("download", &help)
        .owning("config", &format!("echo {}", registry.url("/npm/")))
        .owning("bin/x", "");
    ["bin/pip3", "bin/npm"].iter().for_each(|client| symlink("/bin/sh", user.home.path(client)).unwrap());
    assert_eq!(
        [user.fetch(OLD, &[]).success(), user.fetch("npm:@acme/acme@0.0.37", &[]).success()],
        ["0.0.37"; 2]
    );
}

#[test]
fn a_range_skips_yanked_releases_and_prereleases_and_fetches_each_once() {
    let server = index(false);
    let user = User::of(&server);
    let versions = |range: &str, flags: &[&str]| {
        let history = user
            .run(&[&["history", &format!("pypi:pulumi-acme@{range}"), "--format=json"], flags].concat())
            .json();
        history["releases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["version"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(versions("0.0.37..0.1.0a1", &["--yanked"]), "0.0.37 0.0.38 0.0.39 0.1.0a1");
    assert_eq!(server.requests().len(), 5, "the list, and each release");
    assert_eq!(versions("..0.1.0a1", &[]), "0.0.37 0.0.38 0.1.0a1");
    assert_eq!(versions("..", &["--offline"]), "0.0.37 0.0.38");
    assert!(user.run(&["changelog", "pypi:pulumi-acme@0.0.37..latest"]).success().starts_with("## [0.0.38]"));
    user.run(&["history", "pypi:pulumi-acme@0.0.38..0.0.37"]).refused(&["fewer than two"]);
    user.run(&["history", "pypi:pulumi-acme@0.0.30..0.0.38"]).refused(&["no version 0.0.30", "nearest"]);
}

/// A package of one module, with a file of each name. The index gives no checksums.
fn plain_index(files: &[(&str, &str)]) -> Server {
    let server = Server::start();
    for (name, code) in files {
        let version = name.split('-').nth(1).unwrap();
        let wheel = Tree::of(&[
            ("kiln/__init__.py", code),
            ("kiln-1.dist-info/METADATA", &format!("Name: kiln\nVersion: {version}\n")),
        ]);
        server.serve(&format!("/{name}"), [Reply::ok(zip(&files_in(&wheel), ""))]);
    }
    let links: String = files.iter().map(|(name, _)| format!("<a href='/{name}'></a>")).collect();
    server.serve("/simple/kiln/", [Reply::new(200, "Content-Encoding: gzip\r\n", &gzip(links.as_bytes()))]);
    server
}

#[test]
fn both_versions_are_read_for_one_platform_and_for_python_3() {
    let (plain, more) = ("def fire(): ...", "def fire(): ...\ndef poll(): ...");
    let server = plain_index(&[
        ("kiln-1.0-py2-none-macosx_10_9_arm64.whl", more),
        ("kiln-1.0-cp27-cp27mu-manylinux1_x86_64.whl", more),
        ("kiln-1.0-py3-none-macosx_10_9_arm64.whl", plain),
        ("kiln-1.1-py3-none-manylinux2014_x86_64.whl", more),
        ("kiln-1.1-py3-none-macosx_11_0_arm64.whl", plain),
    ]);
    for [old, new] in [["pypi:kiln@1.0", "pypi:kiln@1.1"], ["pypi:kiln@1.1", "pypi:kiln@1.0"]] {
        assert_eq!(rows(&User::of(&server).run(&["diff", old, new, "--format=json"]).json()), [""; 0]);
    }
}

#[test]
fn a_download_without_a_checksum_is_kept_only_if_it_is_an_archive() {
    let name = "kiln-1.0-py3-none-any.whl";
    let server = plain_index(&[(name, "a = 1")]);
    let user = User::of(&server);
    server.serve(&format!("/{name}"), [Reply::ok("<html>Back soon</html>")]);
    user.fetch("pypi:kiln@1.0", &[]).refused(&[name, "not a whole archive"]);
    let mut damaged = wheel(PYTHON[0], "0.0.37");
    damaged[100] ^= 1;
    server.serve(&format!("/{name}"), [Reply::ok(damaged)]);
    user.fetch("pypi:kiln@1.0", &[]).refused(&[name, "not a whole archive"]);
    server.serve(&format!("/{name}"), [Reply::ok(wheel(PYTHON[0], "0.0.37"))]);
    assert_eq!(user.fetch("pypi:kiln@1.0", &[]).success(), "0.0.37");
}

#[test]
fn an_archive_is_kept_as_it_is_sent() {
    let server = index(false);
    let labelled = Reply::new(200, "Content-Encoding: gzip\r\n", &sdist(PYTHON[1], "0.0.38"));
    server.serve("/files/pulumi_acme-0.0.38.tar.gz", [labelled]);
    assert_eq!(User::of(&server).fetch("pypi:pulumi-acme@0.0.38", &[]).success(), "0.0.38");
}

#[test]
fn an_extra_index_that_refuses_is_passed_over_with_a_warning() {
    let (server, refusing) = (index(false), Server::start());
    refusing.serve(PAGE, [Reply::new(403, "", b"")]);
    let run = User::of(&server).setting("PIP_EXTRA_INDEX_URL", &refusing.url("/simple")).fetch(OLD, &[]);
    assert!(run.stdout == "0.0.37" && run.stderr.contains("refused access"), "{}", run.stderr);
}

#[test]
fn the_indexes_of_uv_are_asked_in_its_order() {
    let (private, public) = (index(false), index(false));
    let [first, last] = [&private, &public].map(|server| server.url("/simple"));
    let indexes = |table: &str, flag: &str| {
        format!(
            "\u{feff}[[{table}]]\r\nurl = '{last}'\ndefault = true\n[[{table}]]\nname = 'our-own'\nurl = '{first}'\n{flag}\n"
        )
    };
    let pinned = indexes("tool.uv.index", "explicit = true")
        + "[tool.uv.sources]\nPulumi_Acme = { index = 'our-own' }";
    let users = [
        User::new().setting("UV_DEFAULT_INDEX", &last).setting("UV_INDEX", &format!("our-own={first}")),
        User::new().owning("pyproject.toml", &indexes("tool.uv.index", "")),
        User::new().owning(".config/uv/uv.toml", &indexes("index", "")),
        User::new().owning("pyproject.toml", &pinned),
        User::new()
            .setting("UV_DEFAULT_INDEX", &last)
            .owning("pyproject.toml", "[tool.uv.workspace]\nmembers = ['libs/*']")
            .owning("libs/a/pyproject.toml", &pinned),
    ];
    for user in users {
        let user = user.setting("UV_INDEX_OUR_OWN_USERNAME", "me").setting("UV_INDEX_OUR_OWN_PASSWORD", "pw");
        assert_eq!(user.fetch(OLD, &[]).success(), "0.0.37");
        let header = Some(format!("Basic {}", BASE64_STANDARD.encode("me:pw")));
        assert_eq!(private.requests(), [PAGE, WHEEL].map(|path| (path.to_owned(), header.clone())));
        assert_eq!(public.requests(), []);
    }
    User::new().owning("uv.toml", &indexes("index", "explicit = true")).fetch(OLD, &[]).success();
    assert_eq!((private.requests().len(), public.requests().len()), (0, 2));
    User::new().owning("uv.toml", "index = [").fetch(OLD, &[]).refused(&["uv.toml is malformed"]);
}

#[test]
fn every_level_of_npmrc_is_read_and_a_partial_version_is_a_range() {
    let registry = Server::start();
    let version = |number: &str| {
        let manifest = json!({"name": "kiln", "version": number}).to_string();
        let package = Tree::of(&[("package.json", &manifest), ("index.d.ts", "export const a: 1;")]);
        registry.serve(&format!("/files/{number}.tgz"), [Reply::ok(npm_tarball(&package))]);
        (number.to_owned(), json!({"dist": {"tarball": registry.url(&format!("/files/{number}.tgz"))}}))
    };
    let versions: serde_json::Map<_, _> =
        ["1.0.0", "1.0.3", "1.4.2", "2.0.0"].map(version).into_iter().collect();
    registry.serve("/npm/kiln", [Reply::ok(json!({"versions": versions}).to_string())]);
    let npmrc = format!(
        "registry={}\n//{}/npm/:_authToken=t # ci\n[other]\nregistry=no",
        registry.url("/npm/"),
        registry.host
    );

    let user = User::new().owning(".npmrc", "prefix=~/node").owning("node/etc/npmrc", &npmrc);
    let found = ["1.0.0", "1", "1.0", "^1.0.1"]
        .map(|wanted| user.fetch(&format!("npm:kiln@{wanted}"), &[]).success());
    assert_eq!(found, ["1.0.0", "1.4.2", "1.0.3", "1.4.2"]);
    assert!(registry.requests().iter().all(|(_, sent)| sent.as_deref() == Some("Bearer t")));

    let workspace = User::new()
        .owning("top/package.json", r#"{"workspaces": ["packages/*"]}"#)
        .owning("top/.npmrc", &npmrc)
        .owning("top/packages/a/package.json", "{}")
        .owning("top/apart/package.json", "{}");
    workspace.run_in("top/packages/a", &["snapshot", "npm:kiln@2"]).success();
    workspace.run_in("top/apart", &["snapshot", "npm:kiln@2"]).refused(&["no npm registry is set"]);
}

#[test]
fn a_socks_proxy_is_spoken_to_in_its_protocol() {
    use std::io::Read;
    let (server, proxy) = (index(false), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let user = User::of(&server).setting("ALL_PROXY", &format!("socks5://{}", proxy.local_addr().unwrap()));
    let greeting = std::thread::spawn(move || {
        let mut version = [0];
        proxy.accept().unwrap().0.read_exact(&mut version).unwrap();
        version
    });
    user.fetch(OLD, &[]).refused(&["proxy"]);
    assert_eq!((greeting.join().unwrap(), server.requests()), ([5], vec![]));
}
