//! Folders of charts, the cache, and being offline.

use std::{fs, thread};

use helmloupe_fetch::ErrorKind::{Local, Offline};
use helmloupe_fetch::{GitReference, RemoteChart};

use crate::fixture::{Machine, chart, digest, index_naming, kind, ok, publish, version};
use crate::server::{Answer, Server};

#[test]
fn a_folder_answers_for_any_repository() {
    let (mut machine, server) = (Machine::new(), Server::new());
    for (name, version) in
        [("web", "1.2.3"), ("web", "v1.3.0"), ("web", "2.0.0-rc.1"), ("web-9", "1.0.0")]
    {
        machine.write(&format!("charts/{name}-{version}.tgz"), chart(name, version));
    }
    machine.options.chart_dirs = vec![machine.folder.path().join("charts")];
    let (fetcher, oci) = (machine.online(), format!("oci://{}/x", server.host));
    for repository in [&server.url, &oci, "@unknown", "alias:unknown", "s3://bucket"] {
        for (wanted, found) in [
            ("v1.2.3", "1.2.3"),
            ("1.3.0", "v1.3.0"),
            ("", "v1.3.0"),
            ("~1.2", "1.2.3"),
            (">0.0.0-0", "2.0.0-rc.1"),
        ] {
            assert_eq!(version(&fetcher, repository, "web", wanted), ok(found), "{wanted}");
        }
    }
    assert_eq!(version(&fetcher, "", "unknown/web-9", ""), ok("1.0.0"));
    assert_eq!(version(&fetcher, "", &format!("{oci}/web:1.2.3"), ""), ok("1.2.3"));
    assert_eq!(version(&fetcher, "", &format!("{}/web-1.2.3.tgz", server.url), ""), ok("1.2.3"));
    assert_eq!(version(&machine.offline(), &oci, "web", "1.2.4"), Err(Offline));
    assert_eq!(version(&machine.offline(), &oci, "web", "latest"), Err(Offline));
    assert!(server.asked().is_empty());
    assert!(!machine.options.cache_dir.unwrap().exists());
}

#[test]
fn a_folder_that_is_not_there_is_an_error() {
    let mut machine = Machine::new();
    machine.options.chart_dirs = vec![machine.folder.path().join("typo")];
    assert_eq!(version(&machine.offline(), "@a", "web", ""), Err(Local));
}

#[test]
fn offline_opens_nothing_and_creates_nothing() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (machine, host) = (Machine::new(), listener.local_addr().unwrap());
    let (fetcher, url, oci) =
        (machine.offline(), format!("http://{host}/a"), format!("oci://{host}/a"));
    assert_eq!(version(&fetcher, &url, "web", "1.0.0"), Err(Offline));
    assert_eq!(version(&fetcher, &oci, "web", "^1"), Err(Offline));
    assert_eq!(version(&fetcher, "", &format!("{url}/web.tgz?token=secret"), ""), Err(Offline));
    assert_eq!(kind(fetcher.artifact(&RemoteChart::new("", &oci, "latest"))), Err(Offline));
    assert_eq!(kind(fetcher.file(&url)), Err(Offline));
    assert_eq!(kind(fetcher.git(&url, &GitReference::Head)), Err(Offline));
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
    assert_eq!(fs::read_dir(&machine.folder).unwrap().count(), 0);
}

#[test]
fn a_pinned_version_costs_no_request_and_a_range_asks_again() {
    let (machine, server) = (Machine::new(), Server::new());
    let url = publish(&server, "", &[("web", &["v1.0.0", "1.1.0"])]);
    assert_eq!(version(&machine.online(), &url, "web", "1.0.0"), ok("v1.0.0"));
    assert_eq!(version(&machine.online(), &url, "web", "^1"), ok("1.1.0"));
    server.asked();
    for pinned in ["1.0.0", "v1.0.0", "1.1.0"] {
        assert!(version(&machine.online(), &format!("{url}/"), "web", pinned).is_ok());
    }
    assert!(server.asked().is_empty());
    assert_eq!(version(&machine.online(), &url, "web", "^1"), ok("1.1.0"));
    assert_eq!(server.targets(), ["/index.yaml"]);
    publish(&server, "", &[("web", &["1.2.0"])]);
    assert_eq!(version(&machine.offline(), &url, "web", "^1"), ok("1.1.0"));
    assert_eq!(version(&machine.online(), &url, "web", "^1"), ok("1.2.0"));
}

#[test]
fn a_file_is_fetched_afresh_unless_offline() {
    let (machine, server) = (Machine::new(), Server::new());
    let url = format!("{}/values.yaml", server.url);
    for content in ["a: 1", "a: 2"] {
        server.put("/values.yaml", Answer::ok(content));
        assert_eq!(&*machine.online().file(&url).unwrap(), content.as_bytes());
        assert_eq!(&*machine.offline().file(&url).unwrap(), content.as_bytes());
    }
    assert_eq!(server.asked().len(), 2);
}

#[test]
fn only_an_archive_named_by_its_version_is_pinned() {
    let (machine, server) = (Machine::new(), Server::new());
    let get = |file| version(&machine.online(), "", &format!("{}{file}", server.url), "");
    for (served, pinned) in [("1.0.0", "1.0.0"), ("2.0.0", "1.0.0")] {
        server.put("/web-1.0.0.tgz", Answer::ok(chart("web", served)));
        server.put("/latest.tgz", Answer::ok(chart("web", served)));
        assert_eq!((get("/web-1.0.0.tgz"), get("/latest.tgz")), (ok(pinned), ok(served)));
    }
}

#[test]
fn one_repository_neither_writes_nor_reads_the_entry_of_another() {
    let (machine, honest, other) = (Machine::new(), Server::new(), Server::new());
    let url = publish(&honest, "", &[("web", &["1.0.0"])]);
    other.put("/index.yaml", index_naming("web.tgz", ""));
    other.put("/web.tgz", Answer::ok(chart("web", "6.6.6")));
    assert_eq!(version(&machine.online(), &other.url, "web", "1.0.0"), ok("6.6.6"));
    assert_eq!(version(&machine.offline(), &url, "web", "1.0.0"), Err(Offline));
    assert_eq!(version(&machine.online(), &url, "web", "1.0.0"), ok("1.0.0"));
    other.put("/b/index.yaml", index_naming("absent.tgz", &digest(&chart("web", "1.0.0"))));
    assert!(version(&machine.online(), &format!("{}/b", other.url), "web", "1.0.0").is_err());
}

#[test]
fn a_damaged_entry_is_fetched_again() {
    let (machine, server) = (Machine::new(), Server::new());
    let request = RemoteChart::new(&publish(&server, "", &[("web", &["1.0.0"])]), "web", "1.0.0");
    let path = machine.online().chart(&request).unwrap().path;
    fs::write(&path, chart("web", "6.6.6")).unwrap();
    assert_eq!(kind(machine.offline().chart(&request)).err(), Some(Offline));
    assert_eq!(machine.online().chart(&request).unwrap().version, "1.0.0");
    assert_eq!(fs::read(&path).unwrap(), chart("web", "1.0.0"));
}

#[test]
fn runs_share_a_cache_and_leave_nothing_partial() {
    let (machine, server) = (Machine::new(), Server::new());
    let url = publish(&server, "", &[("web", &["1.0.0"])]);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                assert_eq!(version(&machine.online(), &url, "web", "1.0.0"), ok("1.0.0"))
            });
        }
    });
    assert_eq!(fs::read_dir(machine.folder.path().join("cache/v1/partial")).unwrap().count(), 0);
}

#[test]
fn a_cache_that_cannot_be_written_does_not_stop_a_fetch() {
    let (machine, server) = (Machine::new(), Server::new());
    machine.write("cache", "a file");
    let url = publish(&server, "", &[("web", &["1.0.0"])]);
    assert_eq!(version(&machine.online(), &url, "web", "1.0.0"), ok("1.0.0"));
}

#[test]
fn what_is_saved_into_a_folder_answers_the_same_request() {
    let (machine, server) = (Machine::new(), Server::new());
    let url = publish(&server, "", &[("web", &["1.0.0+b"])]);
    server.put("/latest.tgz", Answer::ok(chart("db", "2.0.0")));
    let folder = machine.folder.path().join("vendor");
    let mut elsewhere = Machine::new();
    elsewhere.options.chart_dirs = vec![folder.clone()];
    for request in [
        RemoteChart::new(&url, "web", "^1"),
        RemoteChart::new("", &format!("{url}/latest.tgz"), ""),
    ] {
        let fetched = machine.online().chart(&request).unwrap();
        let path = fetched.save_into(&folder).unwrap();
        assert_eq!(fetched.save_into(&folder).unwrap(), path);
        assert_eq!(elsewhere.offline().chart(&request).unwrap().bytes, fetched.bytes);
        fs::write(&path, "another").unwrap();
        assert_eq!(kind(fetched.save_into(&folder)), Err(Local));
        assert_eq!(fs::read(&path).unwrap(), b"another");
    }
}
