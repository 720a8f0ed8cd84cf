//! A file's bytes, as they travel in JSON. `web/page/work/content.js` is the other side.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::model::read::files::decode;

/// Marks what follows as base64. No text file starts with it.
const BINARY_MARK: char = '\0';

/// UTF-8 travels as itself, with any byte-order mark. Other bytes travel as base64.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Content(pub Vec<u8>);

impl Content {
    /// None if it travels as base64.
    pub fn as_utf8(&self) -> Option<&str> {
        std::str::from_utf8(&self.0).ok().filter(|text| !text.starts_with(BINARY_MARK))
    }

    /// None if it is not text in any encoding that Respite reads.
    pub fn text(&self) -> Option<String> {
        self.as_utf8().map(String::from).or_else(|| decode("", &self.0).ok())
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Content(text.into())
    }
}

impl From<Content> for String {
    fn from(content: Content) -> String {
        let encoded = || format!("{BINARY_MARK}{}", STANDARD.encode(&content.0));
        content.as_utf8().map_or_else(encoded, String::from)
    }
}

impl TryFrom<String> for Content {
    type Error = base64::DecodeError;

    fn try_from(sent: String) -> Result<Self, Self::Error> {
        match sent.strip_prefix(BINARY_MARK) {
            Some(digits) => STANDARD.decode(digits).map(Content),
            None => Ok(Content(sent.into_bytes())),
        }
    }
}
