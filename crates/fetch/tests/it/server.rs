//! An HTTP server on loopback, which answers as a test tells it to and remembers what it was asked.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Clone, Debug)]
pub struct Asked {
    pub method: String,
    /// With the query.
    pub target: String,
    headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

#[derive(Clone)]
pub struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

type Handler = Arc<dyn Fn(&Asked) -> Answer + Send + Sync>;

#[derive(Default)]
struct State {
    routes: Mutex<HashMap<String, Handler>>,
    log: Mutex<Vec<Asked>>,
    is_stopped: AtomicBool,
}

pub struct Server {
    pub host: String,
    pub url: String,
    state: Arc<State>,
}

impl Asked {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn login(&self) -> Option<&str> {
        self.header("authorization")
    }

    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap()
    }
}

impl Answer {
    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, headers: Vec::new(), body: body.into() }
    }

    /// With a body that no error may quote.
    pub fn status(status: u16) -> Self {
        Self { status, ..Self::ok("secret body") }
    }

    pub fn redirect(to: impl Into<String>) -> Self {
        Self::status(302).with("location", to)
    }

    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }
}

impl Server {
    pub fn new() -> Self {
        Self::start(None)
    }

    pub fn start(tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let url = format!("{}://{host}", if tls.is_some() { "https" } else { "http" });
        let state = Arc::new(State::default());
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if shared.is_stopped.load(Ordering::SeqCst) {
                    break;
                }
                let (state, tls) = (Arc::clone(&shared), tls.clone());
                thread::spawn(move || match tls.map(|it| ServerConnection::new(it).unwrap()) {
                    Some(connection) => serve(StreamOwned::new(connection, stream), &state),
                    None => serve(stream, &state),
                });
            }
        });
        Self { host, url, state }
    }

    pub fn on(&self, path: &str, handler: impl Fn(&Asked) -> Answer + Send + Sync + 'static) {
        self.state.routes.lock().unwrap().insert(path.into(), Arc::new(handler));
    }

    pub fn put(&self, path: &str, answer: Answer) {
        self.on(path, move |_| answer.clone());
    }

    /// What it was asked since the last time.
    pub fn asked(&self) -> Vec<Asked> {
        std::mem::take(&mut self.state.log.lock().unwrap())
    }

    pub fn targets(&self) -> Vec<String> {
        self.asked().into_iter().map(|asked| asked.target).collect()
    }

    pub fn logins(&self) -> Vec<Option<String>> {
        self.asked().iter().map(|asked| asked.login().map(Into::into)).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.state.is_stopped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(&self.host);
    }
}

fn serve(stream: impl Read + Write, state: &State) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    if !stream.fill_buf()?.first().is_some_and(u8::is_ascii_uppercase) {
        return stream.get_mut().write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n");
    }
    let lines = stream.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let words: Vec<_> = head[0].split(' ').collect();
    let headers = head[1..].iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = headers.map(|(k, v)| (k.to_lowercase(), v.to_owned())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |it| it.parse().unwrap())];
    stream.read_exact(&mut body)?;
    let asked = Asked { method: words[0].into(), target: words[1].into(), headers, body };
    state.log.lock().unwrap().push(asked.clone());
    let handler = state.routes.lock().unwrap().get(asked.path()).cloned();
    let mut answer = handler.map_or_else(|| Answer::status(404), |handler| handler(&asked));
    if answer.headers.iter().all(|(name, _)| *name != "content-length") {
        answer.headers.push(("content-length", answer.body.len().to_string()));
    }
    let headers: String = answer.headers.iter().map(|(k, v)| format!("{k}: {v}\r\n")).collect();
    let head =
        format!("HTTP/1.1 {} secret words\r\nconnection: close\r\n{headers}\r\n", answer.status);
    stream.get_mut().write_all(&[head.as_bytes(), &answer.body].concat())?;
    stream.get_mut().flush()
}
