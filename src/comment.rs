//! Takes a report in Markdown, and writes it as a comment on the pull request that a GitHub workflow runs for. A later
//! run replaces the text of that comment.

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Method, Request};

use crate::error::Problem;
use crate::report::fingerprint;
use crate::source::agent;

/// GitHub's own limits.
const MOST_CHARACTERS: usize = 65_536;
const PAGE: usize = 100;
const MOST_PAGES: usize = 50;

pub(crate) enum Failure {
    /// This run cannot comment, which is usual for a pull request from a fork.
    NotAllowed(&'static str),
    Other(Problem),
}

pub(crate) struct PullRequest {
    agent: Agent,
    api: String,
    repository: String,
    number: u64,
    token: String,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn failed(cause: impl std::fmt::Display) -> Failure {
    Failure::Other(Problem::new(cause, "run the job again"))
}

impl PullRequest {
    pub fn of_this_run() -> Result<Self, Failure> {
        let required = |name| {
            let problem = || Problem::new(format!("{name} is not set"), "run this in GitHub Actions");
            variable(name).ok_or_else(|| Failure::Other(problem()))
        };
        let event = std::fs::read(required("GITHUB_EVENT_PATH")?).map_err(failed)?;
        let event: Value = serde_json::from_slice(&event).map_err(failed)?;
        let token = variable("GITHUB_TOKEN").or_else(|| variable("GH_TOKEN"));
        Ok(Self {
            number: event["pull_request"]["number"]
                .as_u64()
                .ok_or(Failure::NotAllowed("this is no pull request"))?,
            token: token.ok_or(Failure::NotAllowed("GITHUB_TOKEN is not set"))?,
            api: required("GITHUB_API_URL")?.trim_end_matches('/').to_owned(),
            repository: required("GITHUB_REPOSITORY")?,
            agent: agent(&[]).map_err(Failure::Other)?,
        })
    }

    pub fn keep_comment(&self, key: &str, report: &str) -> Result<(), Failure> {
        let mark = format!("<!-- sdkdrift {} -->", fingerprint(&[key]));
        let body = format!("{mark}\n{report}");
        if body.chars().count() > MOST_CHARACTERS {
            let cause = format!("it is longer than GitHub's {MOST_CHARACTERS} characters");
            return Err(Failure::Other(Problem::new(cause, "write it with --format markdown, which fits")));
        }
        let issues = format!("repos/{}/issues", self.repository);
        let comments = format!("{issues}/{}/comments", self.number);
        match self.earlier(&comments, &mark)? {
            Some(comment) if comment["body"] == body => Ok(()),
            Some(comment) => {
                let id =
                    comment["id"].as_u64().ok_or_else(|| failed("GitHub gave a comment without an id"))?;
                self.ask(Method::PATCH, &format!("{issues}/comments/{id}"), Some(&body)).map(drop)
            }
            None => self.ask(Method::POST, &comments, Some(&body)).map(drop),
        }
    }

    fn earlier(&self, comments: &str, mark: &str) -> Result<Option<Value>, Failure> {
        // Anyone can copy the mark, and could then rewrite the verdict in a comment of their own.
        let is_own = |author: &Value| {
            author["type"] != "User"
                || self.ask(Method::GET, "user", None).is_ok_and(|own| own["login"] == author["login"])
        };
        for page in 1..=MOST_PAGES {
            let listed = self.ask(Method::GET, &format!("{comments}?per_page={PAGE}&page={page}"), None)?;
            let listed = listed.as_array().ok_or_else(|| failed("GitHub gave no list of comments"))?;
            let is_marked =
                |comment: &&Value| comment["body"].as_str().is_some_and(|body| body.starts_with(mark));
            let found = listed.iter().filter(is_marked).find(|comment| is_own(&comment["user"]));
            if found.is_some() || listed.len() < PAGE {
                return Ok(found.cloned());
            }
        }
        Ok(None)
    }

    fn ask(&self, method: Method, path: &str, comment: Option<&str>) -> Result<Value, Failure> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}/{path}", self.api))
            .header("Accept", "application/vnd.github+json")
            .header("Content-Type", "application/json")
            .header("Authorization", format!("Bearer {}", self.token))
            .body(comment.map(|body| json!({ "body": body }).to_string()).unwrap_or_default())
            .map_err(|_| failed("GITHUB_API_URL or the token is malformed"))?;
        let mut response = self.agent.run(request).map_err(failed)?;
        match response.status().as_u16() {
            200 | 201 => serde_json::from_reader(response.body_mut().as_reader()).map_err(failed),
            401 | 403 | 404 => {
                Err(Failure::NotAllowed("the job lacks the permission `pull-requests: write`"))
            }
            status => Err(failed(format!("GitHub answered with HTTP {status}"))),
        }
    }
}
