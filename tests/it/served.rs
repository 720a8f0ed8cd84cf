//! A running `respite serve`, and just enough HTTP to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::Desk;

pub struct Served {
    child: Child,
    pub host: String,
    pub token: String,
}

impl Served {
    pub fn start(desk: &Desk, path: &str) -> Self {
        let mut command = desk.command(&format!("serve {path} --no-open --port 0"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let (host, token) =
            line.trim().split_once("http://").unwrap().1.split_once("/?token=").unwrap();
        Served { host: host.into(), token: token.into(), child }
    }

    /// The headers that the page sends.
    pub fn headers(&self) -> String {
        let Served { host, token, .. } = self;
        format!("host: {host}\r\norigin: http://{host}\r\nx-respite-token: {token}\r\n")
    }

    /// In HTTP/1.0, so that the reply comes whole and the connection then closes.
    pub fn open(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let kind = format!("content-type: application/json\r\ncontent-length: {}", body.len());
        // The server may refuse before it has read everything.
        _ = write!(stream, "{line} HTTP/1.0\r\n{headers}{kind}\r\n\r\n{body}");
        stream
    }

    pub fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut reply = Vec::new();
        _ = self.open(line, headers, body).read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    /// Each line of the reply.
    pub fn post(&self, route: &str, body: &Value) -> Vec<Value> {
        let line = format!("POST /api/{route}");
        let (status, reply) = self.send(&line, &self.headers(), &body.to_string());
        assert_eq!(status, 200, "{reply}");
        reply.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The last reply of a kind.
    pub fn reply(&self, kind: &str, request: &Value) -> Value {
        let replies = self.post("ask", request);
        let found = replies.iter().rfind(|it| it["reply"] == kind);
        found.unwrap_or_else(|| panic!("{request}\n{replies:?}")).clone()
    }

    #[cfg(target_os = "linux")]
    pub fn threads(&self) -> usize {
        std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap().count()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn project_of(scenario: &str) -> Value {
    json!({ "main": "s.yaml", "files": { "s.yaml": scenario } })
}
