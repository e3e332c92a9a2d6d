//! Chart repositories.

use std::thread;

use helmloupe_fetch::ErrorKind::{Corrupt, Denied, Invalid, NotFound, Offline, UnknownRepository};
use helmloupe_fetch::{Login, RemoteChart};

use crate::fixture::{Machine, basic, chart, digest, gzip, index_naming, ok, publish, version};
use crate::server::{Answer, Server};

fn save(machine: &Machine, url: &str, more: &str) {
    let entry = format!("{{name: mine, url: '{url}', username: me, password: secret, {more}}}");
    machine.write("repositories.yaml", format!("\u{feff}repositories:\r\n- {entry}\r\n"));
}

#[test]
fn one_index_serves_every_chart_and_thread() {
    let (machine, server) = (Machine::new(), Server::new());
    let url =
        publish(&server, "/a", &[("web", &["1.0.0", "1.1.0", "2.0.0-rc.1"]), ("db", &["3.0.0"])]);
    let fetcher = machine.online();
    thread::scope(|scope| {
        for (name, wanted, found) in
            [("web", "", "1.1.0"), ("web", "^1", "1.1.0"), ("db", "3", "3.0.0")].repeat(3)
        {
            let (fetcher, url) = (&fetcher, &url);
            scope.spawn(move || assert_eq!(version(fetcher, url, name, wanted), ok(found)));
        }
    });
    let mut targets = server.targets();
    targets.sort();
    assert_eq!(targets, ["/a/db-3.0.0.tgz", "/a/index.yaml", "/a/web-1.1.0.tgz"]);

    let message =
        |name, wanted| fetcher.chart(&RemoteChart::new(&url, name, wanted)).unwrap_err().message;
    assert_eq!(
        message("web", "1.2.0"),
        format!("{url}/ has no version 1.2.0 of \"web\"; the newest is 1.1.0")
    );
    assert_eq!(message("wob", ""), format!("{url}/ has no chart named \"wob\""));
    assert_eq!(version(&fetcher, &url, "web", "one"), Err(Invalid));
}

#[test]
fn devel_takes_a_prerelease() {
    let (mut machine, server) = (Machine::new(), Server::new());
    let url = publish(&server, "", &[("web", &["1.0.0", "2.0.0-rc.1"])]);
    machine.options.devel = true;
    assert_eq!(version(&machine.online(), &url, "web", ""), ok("2.0.0-rc.1"));
    assert_eq!(version(&machine.online(), &url, "web", "*"), ok("1.0.0"));
}

#[test]
fn an_unchanged_index_is_not_sent_again() {
    let (machine, server) = (Machine::new(), Server::new());
    server.put("/web.tgz", Answer::ok(chart("web", "1.0.0")));
    server.on("/index.yaml", |asked| match asked.header("if-none-match") {
        Some("\"1\"") => Answer::status(304),
        _ => index_naming("web.tgz", "").with("etag", "\"1\""),
    });
    for _ in 0..2 {
        assert_eq!(version(&machine.online(), &server.url, "web", "*"), ok("1.0.0"));
    }
    let sent: Vec<_> =
        server.asked().iter().map(|it| it.header("if-none-match").is_some()).collect();
    assert_eq!(sent, [false, false, true]);
}

#[test]
fn an_index_is_decompressed_and_an_archive_is_not() {
    let (machine, server, archive) = (Machine::new(), Server::new(), chart("web", "1.0.0"));
    let entry = format!(
        r#"{{"name":"web","version":"1.0.0","urls":["w"],"digest":"{}"}}"#,
        digest(&archive)
    );
    let index = format!(r#"{{"apiVersion":"v1","entries":{{"web":[{entry}]}}}}"#);
    server.put("/index.yaml", Answer::ok(gzip(index.as_bytes())).with("content-encoding", "gzip"));
    server.put("/w", Answer::ok(archive).with("content-encoding", "gzip"));
    assert_eq!(version(&machine.online(), &server.url, "web", ""), ok("1.0.0"));
}

#[test]
fn a_wrong_archive_is_refused_and_not_cached() {
    let (machine, server) = (Machine::new(), Server::new());
    for (stated, served) in
        [(digest(b"other"), chart("web", "1.0.0")), ("".into(), "secret page".into())]
    {
        server.put("/index.yaml", index_naming("web.tgz", &stated));
        server.put("/web.tgz", Answer::ok(served));
        assert_eq!(version(&machine.online(), &server.url, "web", "1.0.0"), Err(Corrupt));
        assert_eq!(version(&machine.offline(), &server.url, "web", "1.0.0"), Err(Offline));
    }
    let local = machine.write("web.tgz", chart("web", "1.0.0"));
    server.put("/index.yaml", index_naming(&format!("file://{}", local.display()), ""));
    assert_eq!(version(&machine.online(), &server.url, "web", "1.0.0"), Err(NotFound));
}

#[test]
fn a_saved_repository_is_found_by_name_and_by_url() {
    let server = Server::new();
    let url = publish(&server, "/mine", &[("web", &["1.0.0"])]);
    for (repository, name) in
        [("", "mine/web"), ("@mine", "web"), ("alias:mine", "web"), (&url, "web")]
    {
        let machine = Machine::new();
        save(&machine, &url, "");
        assert_eq!(version(&machine.online(), repository, name, ""), ok("1.0.0"));
        assert_eq!(server.logins(), [basic("me:secret"), basic("me:secret")]);
        assert_eq!(version(&machine.offline(), &url, "web", ""), ok("1.0.0"));
        assert_eq!(version(&machine.online(), "", "other/web", ""), Err(UnknownRepository));
    }
}

#[test]
fn a_saved_login_is_not_for_other_paths_or_for_files() {
    let (machine, server) = (Machine::new(), Server::new());
    save(&machine, &format!("{}/mine", server.url), "");
    server.put("/mine-too/index.yaml", Answer::status(401));
    let fetcher = machine.online();
    assert_eq!(version(&fetcher, &format!("{}/mine-too", server.url), "web", ""), Err(Denied));
    assert!(fetcher.file(&format!("{}/mine/values.yaml", server.url)).is_err());
    assert_eq!(server.logins(), [None, None]);
}

#[test]
fn a_login_goes_to_another_server_only_if_it_is_to_be_passed_on() {
    let (home, other, third) = (Server::new(), Server::new(), Server::new());
    home.put("/index.yaml", index_naming(&format!("{}/web.tgz", other.url), ""));
    other.put("/web.tgz", Answer::redirect(format!("{}/web.tgz", third.url)));
    third.put("/web.tgz", Answer::ok(chart("web", "1.0.0")));
    for (setting, sent) in [("", None), ("pass_credentials_all: true", basic("me:secret"))] {
        let machine = Machine::new();
        save(&machine, &home.url, setting);
        assert_eq!(version(&machine.online(), "@mine", "web", ""), ok("1.0.0"));
        assert_eq!((other.logins(), third.logins()), (vec![sent], vec![None]));
    }
}

#[test]
fn the_command_lines_login_is_for_the_server_that_it_names() {
    let (mut machine, named, other) = (Machine::new(), Server::new(), Server::new());
    let (username, password) = ("me".into(), "secret".into());
    machine.options.login =
        Some(Login { target: named.url.clone(), username, password, pass_credentials: true });
    for (server, sent) in [(&named, basic("me:secret")), (&other, None)] {
        let url = publish(server, "", &[("web", &["1.0.0"])]);
        assert_eq!(version(&machine.online(), &url, "web", ""), ok("1.0.0"));
        assert_eq!(server.logins(), [sent.clone(), sent]);
    }
    assert!(!format!("{:?}", machine.options).contains("secret"));
}

#[test]
fn a_urls_own_login_and_query_are_sent_and_never_shown() {
    let (machine, server) = (Machine::new(), Server::new());
    server.put("/a/index.yaml", index_naming("../web.tgz", ""));
    let url = format!("http://me:secret%40@{}/a?key=secret", server.host);
    assert_eq!(version(&machine.online(), &url, "web", ""), Err(NotFound));
    let asked = server.asked();
    assert_eq!(asked[1].target, "/web.tgz?key=secret");
    assert!(asked.iter().all(|it| it.login() == basic("me:secret@").as_deref()));
    assert!(!RemoteChart::new(&url, "web", "").to_string().contains("secret"));
}
