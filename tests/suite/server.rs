//! An HTTP server on the loopback address, to stand in for an index or for GitHub.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

/// A whole response, as it goes over the wire.
#[derive(Clone)]
pub struct Reply(pub Vec<u8>);

impl Reply {
    pub fn new(status: u16, headers: &str, body: &[u8]) -> Self {
        let head = format!(
            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n",
            body.len()
        );
        Self([head.as_bytes(), body].concat())
    }

    pub fn ok(body: impl AsRef<[u8]>) -> Self {
        Self::new(200, "", body.as_ref())
    }
}

#[derive(Default)]
struct State {
    /// The replies for each path, in turn. The last one repeats.
    replies: HashMap<String, Vec<Reply>>,
    /// Each request's path and `Authorization` header.
    requests: Vec<(String, Option<String>)>,
    /// The method and path of each that had a body, and that body.
    written: Vec<(String, String)>,
}

pub struct Server {
    /// `127.0.0.1:PORT`.
    pub host: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { host: listener.local_addr().unwrap().to_string(), state: Arc::default() };
        let state = server.state.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut reader = BufReader::new(&stream);
                let head: Vec<_> =
                    (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let path =
                    head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().to_owned();
                let header = |wanted: &str| {
                    head.iter()
                        .filter_map(|line| line.split_once(": "))
                        .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
                };
                let authorization = header("authorization");
                let mut body = String::new();
                let length = header("content-length").map_or(0, |(_, length)| length.parse().unwrap());
                reader.take(length).read_to_string(&mut body).unwrap();
                let mut state = state.lock().unwrap();
                state.written.extend((length > 0).then(|| (head[0].replace(" HTTP/1.1", ""), body)));
                state.requests.push((path.clone(), authorization.map(|(_, value)| value.to_owned())));
                let reply = match state.replies.get_mut(&path) {
                    Some(replies) if replies.len() > 1 => replies.remove(0),
                    Some(replies) => replies[0].clone(),
                    None => Reply::new(404, "", b""),
                };
                let _ = stream.write_all(&reply.0);
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host)
    }

    pub fn serve(&self, path: &str, replies: impl IntoIterator<Item = Reply>) {
        self.state.lock().unwrap().replies.insert(path.to_owned(), replies.into_iter().collect());
    }

    /// What was sent with the requests since this was last called.
    pub fn written(&self) -> Vec<(String, String)> {
        std::mem::take(&mut self.state.lock().unwrap().written)
    }

    /// The requests since this was last called.
    pub fn requests(&self) -> Vec<(String, Option<String>)> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}
