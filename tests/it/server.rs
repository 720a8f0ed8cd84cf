//! What `respite serve` lets in, and what it turns away.

use serde_json::{Value, json};

use crate::served::{Served, project_of};
use crate::support::*;

const SCENARIO: &str = "title: A night\nrules: needs\n";

#[test]
fn work_needs_the_token_and_every_request_needs_the_pages_own_host_and_origin() {
    let desk = Desk::with(SCENARIO);
    let served = Served::start(&desk, "");
    let (own, host, token) = (served.headers(), &served.host, &served.token);
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32);
    let strangers = [
        own.replace(
            &format!("host: {host}"),
            &format!("host: {}", host.replace("127.0.0.1", "rebound.test")),
        ),
        own.replace("127.0.0.1", "rebound.test"),
        own.replace(&format!("host: {host}\r\n"), ""),
        own.replace(&format!("http://{host}"), "http://127.0.0.1:1"),
        own.replace(&format!("http://{host}"), "null"),
    ];
    let tokenless = ["", &token[..31], &"0".repeat(32)].map(|wrong| own.replace(token, wrong));
    let save = json!([{ "path": "new.yaml", "text": "a" }]).to_string();
    for route in ["ask", "folder", "read", "save"] {
        for headers in strangers.iter().chain(&tokenless) {
            assert_eq!(
                served.send(&format!("POST /api/{route}"), headers, &save).0,
                403,
                "{headers}"
            );
        }
    }
    assert!(!desk.path("new.yaml").exists());
    assert!(strangers.iter().all(|headers| served.send("GET /", headers, "").0 == 403));
    let (status, page) = served.send("GET /", &tokenless[0], "");
    assert!(status == 200 && page.contains("content-security-policy") && !page.contains(token));
    for path in ["/s.yaml", "/../s.yaml", "/../../Cargo.toml"] {
        assert_eq!(served.send(&format!("GET {path}"), &own, "").0, 404);
    }
    assert_eq!(served.post("folder", &Value::Null)[0]["scenarios"][0]["title"], "A night");
}

#[test]
fn only_scenarios_rulebooks_and_tables_inside_the_folder_are_read_or_written() {
    let desk = Desk::new();
    for file in ["secret.yaml", "in/notes.txt", "in/.hidden/a.yaml", "in/s.yaml"] {
        desk.write(file, SCENARIO);
    }
    let outside = desk.path("secret.yaml").display().to_string();
    let mut paths =
        vec!["../secret.yaml", "a/../../secret.yaml", &outside, "notes.txt", ".hidden/a.yaml", ""];
    #[cfg(unix)]
    for (link, to, path) in [
        ("in/link.yaml", "secret.yaml", "link.yaml"),
        ("in/up", "", "up/secret.yaml"),
        ("in/over", "", "over/new/fresh.yaml"),
        ("in/dangling.yaml", "nowhere.yaml", "dangling.yaml"),
        ("in/notes.yaml", "in/notes.txt", "notes.yaml"),
    ] {
        std::os::unix::fs::symlink(desk.path(to), desk.path(link)).unwrap();
        paths.push(path);
    }
    let (served, before) = (Served::start(&desk, "in"), (desk.files(""), desk.files("in")));
    for path in paths {
        let read = &served.post("read", &json!([path]))[0][0];
        assert!(read["text"].is_null() && read["refusal"].is_string(), "{path}");
        let saved =
            &served.post("save", &json!([{ "path": path, "text": "x", "was": SCENARIO }]))[0];
        assert!(saved["is_saved"] == false && saved["refusal"].is_string(), "{path}");
    }
    assert!(before == (desk.files(""), desk.files("in")));
    assert_eq!(served.post("folder", &Value::Null)[0]["scenarios"].as_array().unwrap().len(), 1);
    desk.write("rules.yaml", "metrics: { secret: 1 }");
    for rules in ["../rules.yaml".to_owned(), desk.path("rules.yaml").display().to_string()] {
        let project = project_of(&format!("rules: {{ extends: '{rules}' }}"));
        let reading = served.reply("reading", &json!({ "ask": "read", "project": project }));
        assert!(reading["form"].is_null() && !reading.to_string().contains("secret"));
    }
}

#[test]
fn a_save_never_overwrites_what_the_page_has_not_seen() {
    let desk = Desk::with("\u{feff}rules: needs\r\n");
    let served = Served::start(&desk, "s.yaml");
    let save = |saves: Value| served.post("save", &saves)[0]["is_saved"] == true;
    let was = &served.post("read", &json!(["s.yaml"]))[0][0]["text"];
    assert!(save(
        json!([{ "path": "s.yaml", "text": "\u{feff}rules: victorian\r\n", "was": was }])
    ));
    assert!(!save(
        json!([{ "path": "a/b.csv", "text": "" }, { "path": "s.yaml", "text": "", "was": was }])
    ));
    assert!(!save(json!([{ "path": "s.yaml", "text": "" }])));
    assert_eq!(desk.read("s.yaml"), "\u{feff}rules: victorian\r\n");
    assert_eq!(desk.files("").len(), 1);
}

#[test]
#[cfg(unix)]
fn a_save_keeps_permissions_attributes_and_links_and_writes_every_file_or_none() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let desk = Desk::with("old");
    desk.write("real.yaml", "old");
    symlink("real.yaml", desk.path("link.yaml")).unwrap();
    set_permissions(desk.path("s.yaml"), Permissions::from_mode(0o600)).unwrap();
    let tag = || xattr::get(desk.path("s.yaml"), "user.tag").ok().flatten();
    // Some file systems have no attributes.
    let is_tagged = xattr::set(desk.path("s.yaml"), "user.tag", b"red").is_ok();
    let (served, before) = (Served::start(&desk, ""), desk.files(""));
    let saves = ["s.yaml", "new/new.csv", "link.yaml"]
        .map(|path| json!({ "path": path, "text": "new", "was": "old" }));

    set_permissions(desk.path("real.yaml"), Permissions::from_mode(0o444)).unwrap();
    assert!(served.post("save", &json!(saves))[0].to_string().contains("real.yaml is read-only"));
    assert!(desk.files("") == before);

    set_permissions(desk.path("real.yaml"), Permissions::from_mode(0o644)).unwrap();
    assert_eq!(served.post("save", &json!(saves))[0]["is_saved"], true);
    assert_eq!(["s.yaml", "new/new.csv", "real.yaml"].map(|path| desk.read(path)), ["new"; 3]);
    assert_eq!(desk.path("s.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(tag(), is_tagged.then(|| b"red".to_vec()));
    assert!(desk.path("link.yaml").is_symlink());
}

#[test]
fn a_request_that_is_too_large_or_malformed_is_refused_and_the_server_goes_on() {
    let desk = Desk::new();
    let served = Served::start(&desk, "");
    assert_eq!(served.send("POST /api/ask", &served.headers(), &" ".repeat((16 << 20) + 1)).0, 413);
    let large = json!([{ "path": "s.yaml", "text": "#".repeat((1 << 20) + 1) }]);
    assert_eq!(served.post("save", &large)[0]["is_saved"], false);
    served.reply("failed", &json!({ "ask": "the moon" }));
    served.reply(
        "failed",
        &json!({ "ask": "run", "project": project_of(SCENARIO), "shares": ["{"] }),
    );
    assert!(
        served.reply("gallery", &json!({ "ask": "gallery" }))["examples"].as_array().unwrap().len()
            > 8
    );
    let taken = format!("serve --no-open --port {}", served.host.split_once(':').unwrap().1);
    assert!(desk.refused(&taken).contains("cannot listen on port"));
    assert!(desk.refused("serve missing.yaml --no-open").contains("cannot read missing.yaml"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_job_blocks_no_other_and_stops_when_the_page_hangs_up() {
    use std::io::Read;

    let desk = Desk::new();
    let served = Served::start(&desk, "");
    let idle = served.threads();
    let endless = "rules:
  party: { n: 0 }
  rules: { spin: { repeat: 1000, do: { repeat: 1000, do: n = (n + d6) % 7 } } }
  metrics: { n: n }
days: 10000";
    let request = json!({ "ask": "run", "project": project_of(endless) }).to_string();
    let mut stream = served.open("POST /api/ask", &served.headers(), &request);
    stream.read_exact(&mut [0; 12]).unwrap();
    served.reply("answer", &json!({ "ask": "glimpse", "project": project_of(SCENARIO) }));
    assert!(served.threads() > idle);
    drop(stream);
    let mut waits =
        (0..3_000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(20)));
    assert!(waits.any(|_| served.threads() == idle));
}
