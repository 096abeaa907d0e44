//! The list of the commands. The doc comments here are the text of `--help`.

use clap::{Parser, Subcommand};

use super::audit::Audit;
use super::changelog::Changelog;
use super::check::Check;
use super::comment::Comment;
use super::diff::Diff;
use super::explain::Explain;
use super::files::Files;
use super::manual::{Completions, Man};
use super::snapshot::Snapshot;
use super::{history, impact};

const SOURCES: &str = "A source is a wheel, an sdist, an npm tarball, a directory, a .py, .d.ts or .ts file, \
    a Pulumi schema or an OpenAPI document in JSON or YAML, a snapshot, pypi:NAME@VERSION, npm:NAME@VERSION or git:REV:PATH.";

const EXIT_CODES: &str = "The exit code is 0 for success, 1 if check, audit or impact finds a fault, and 2 if a source could not be analysed.";

fn examples(lines: &[&str]) -> String {
    format!("{SOURCES}\n\nExamples:\n  {}", lines.join("\n  "))
}

#[derive(Parser)]
#[command(name = "sdkdrift", version, about, max_term_width = 100, after_help = EXIT_CODES)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Show what changed in the API, and what breaks
    #[command(after_help = examples(&["sdkdrift diff pypi:pulumi-tls@4.11.1 pypi:pulumi-tls@latest --severity risky"]))]
    Diff(Diff),
    /// Fail if the changes need a higher version number than the release has
    ///
    /// With no source, each package of this repository is compared with its last release tag. Without OLD, NEW is
    /// compared with its last published release.
    #[command(override_usage = "sdkdrift check [OPTIONS] [[OLD] NEW]", after_help = examples(&[
        "sdkdrift check",
        "sdkdrift check --base origin/main --accept 'It never worked.'",
        "sdkdrift check sdk/python --new-version 1.5.0",
        "sdkdrift check git:origin/main:sdk/nodejs sdk/nodejs --format github",
    ]))]
    Check(Check),
    /// Write the release notes
    #[command(after_help = examples(&["sdkdrift changelog --max-size 125000", "sdkdrift changelog pypi:acme@latest dist/acme.whl --prepend CHANGELOG.md"]))]
    Changelog(Changelog),
    /// Check that a package will load, or that the SDKs and the schema of one release agree
    #[command(after_help = examples(&["sdkdrift audit", "sdkdrift audit sdk/python sdk/nodejs provider/schema.json", "sdkdrift audit openapi.yaml pypi:acme@latest npm:acme@latest", "sdkdrift audit pypi:pulumi-tls@latest"]))]
    Audit(Audit),
    /// List the files and lines that changed
    ///
    /// Without OLD, every file is new.
    #[command(override_usage = "sdkdrift files [OPTIONS] [OLD] <NEW>", after_help = examples(&["sdkdrift files old.whl new.whl --hide-docs --patch --path '*/compute/*'"]))]
    Files(Files),
    /// Show which releases broke their users
    #[command(after_help = examples(&["sdkdrift history pypi:pulumi-tls@4.0.0..5.0.0 --symbol CertRequest.key_algorithm"]))]
    History(history::Arguments),
    /// List the lines of your program that an upgrade, or a whole dependency update, breaks
    #[command(override_usage = "sdkdrift impact [OPTIONS] <OLD> <NEW> <PATH>...\n       sdkdrift impact [OPTIONS] --base <REV> [PATH]...", after_help = examples(&["sdkdrift impact --base origin/main", "sdkdrift impact pypi:pulumi-docker@3.6.1 pypi:pulumi-docker@4.2.4 infra/"]))]
    Impact(impact::Arguments),
    /// Write the API as one JSON file, to commit as a baseline
    #[command(after_help = examples(&["sdkdrift snapshot sdk/python --output api.json"]))]
    Snapshot(Snapshot),
    /// Post a report as the pull request's comment, or update it, in GitHub Actions
    #[command(
        after_help = "It reads GITHUB_TOKEN, GITHUB_API_URL, GITHUB_REPOSITORY and GITHUB_EVENT_PATH. Without the \
        permission to comment it warns, and succeeds.\n\nExample:\n  sdkdrift comment report.md"
    )]
    Comment(Comment),
    /// List the rules, or explain one
    #[command(after_help = "Example:\n  sdkdrift explain input-now-required")]
    Explain(Explain),
    /// Write the completions for a shell
    #[command(
        after_help = "Example:\n  sdkdrift completions fish > ~/.config/fish/completions/sdkdrift.fish"
    )]
    Completions(Completions),
    /// Write the man pages
    #[command(after_help = "Example:\n  sdkdrift man ~/.local/share/man/man1")]
    Man(Man),
}
