//! Any page that the user visits can send requests to loopback. These checks turn them away.

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};

use crate::language::diagnostic::{Error, Result};

const TOKEN_HEADER: &str = "x-respite-token";

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|cause| Error::new(format!("cannot make a token: {cause}")))?;
        Ok(Guard { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// Checks `Host` and `Origin`. Any other host name would mean DNS rebinding.
    pub fn is_from_the_page(&self, headers: &HeaderMap) -> bool {
        let is_own = |host: &str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
        };
        let host = headers.get(HOST).and_then(|host| host.to_str().ok());
        host.is_some_and(|host| {
            is_own(host) && headers.get_all(ORIGIN).iter().all(|it| *it == format!("http://{host}"))
        })
    }

    /// Compares in constant time.
    pub fn has_token(&self, headers: &HeaderMap) -> bool {
        let given = headers.get(TOKEN_HEADER).map_or(&[][..], |it| it.as_bytes());
        let differences = given.iter().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.token.len() && differences == 0
    }
}
