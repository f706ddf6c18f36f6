//! A compiled driver in a folder of its own, and servers for it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

pub const JMLFUZZ: &str = env!("CARGO_BIN_EXE_jmlfuzz");
pub const LAUNCHER: &str = "edu.cmu.sv.kelinci.Kelinci";
pub const MAP_SIZE: usize = 1 << 16;

pub const OK: u8 = 0;
pub const TIMEOUT: u8 = 1;
pub const CRASH: u8 = 2;
pub const ERROR: u8 = 4;

/// As a shell reports SIGABRT.
pub const ABORTED: i32 = 134;

pub struct Project(TempDir);

impl Project {
    /// With the driver's source in `src`. The folder's name has a space, as users' have.
    pub fn new() -> Self {
        let project = Self(TempDir::with_prefix("my project ").unwrap());
        project.write("src/Moody.java", include_str!("Moody.java"));
        project
    }

    /// With classes for Java 8 in `bin`.
    pub fn compiled() -> Self {
        let project = Self::new();
        let arguments = ["--release", "8", "-d", "bin", "src/Moody.java"];
        expect(project.jdk("javac").args(arguments), 0, "");
        project
    }

    pub fn instrumented() -> Self {
        let project = Self::compiled();
        expect(&mut project.instrument("bin", "bin-instr"), 0, "Instrumented 2 classes");
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.0)
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .stdin(Stdio::null());
        command
    }

    /// A program of the JDK that jmlfuzz will choose.
    pub fn jdk(&self, name: &str) -> Command {
        let bin = std::env::var_os("JAVA_HOME").map(|home| PathBuf::from(home).join("bin"));
        self.command(bin.unwrap_or_default().join(name))
    }

    pub fn jmlfuzz(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(JMLFUZZ);
        command.args(arguments);
        command
    }

    pub fn instrument(&self, input: &str, output: &str) -> Command {
        self.jmlfuzz(&["instrument", "-i", input, "-o", output])
    }

    /// Serves the driver on a free port.
    pub fn serve(&self, flags: &[&str]) -> Server {
        Server::start(self.jmlfuzz(&["serve", "-port", "0"]).args(flags).args(["Moody", "@@"]))
    }

    /// Runs the bridge by hand on one input.
    pub fn bridge(&self, port: u16, input: &str) -> Command {
        self.write("input", input);
        self.jmlfuzz(&["bridge", "-p", &port.to_string(), "input"])
    }
}

/// Runs a command to its end, and checks its status and a part of what it printed.
#[track_caller]
pub fn expect(command: &mut Command, status: i32, part: &str) {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let actual = output.status.code().or(output.status.signal().map(|signal| 128 + signal));
    assert!(actual == Some(status) && text.contains(part), "{actual:?}, {part:?}:\n{text}");
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub struct Server {
    child: Child,
    pub port: u16,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut server = Self { child, port: 0 };
        let output = BufReader::new(server.child.stdout.take().unwrap());
        let mut lines = output.lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            line.strip_prefix("Server listening on port ")?.split(' ').next()?.parse().ok()
        });
        server.port = port.expect("the server did not start");
        std::thread::spawn(move || lines.count());
        server
    }

    pub fn send(&self, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_mins(1))).unwrap();
        stream.write_all(bytes).unwrap();
        stream
    }

    /// The status and the map, asked for as Kelinci's client does.
    pub fn run(&self, input: &str) -> (u8, Vec<u8>) {
        dense_reply(self.send(&request(0, input.as_bytes())))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // SAFETY: the child is not yet reaped, so the id is its own. SIGTERM lets it tidy up.
        unsafe { libc::kill(self.child.id() as libc::pid_t, libc::SIGTERM) };
        let _ = self.child.wait();
    }
}

pub fn request(mode: u8, payload: &[u8]) -> Vec<u8> {
    let mut bytes = vec![mode];
    bytes.extend((payload.len() as u32).to_le_bytes());
    bytes.extend(payload);
    bytes
}

pub fn dense_reply(mut stream: TcpStream) -> (u8, Vec<u8>) {
    let mut reply = vec![0; 1 + MAP_SIZE];
    stream.read_exact(&mut reply).unwrap();
    (reply.remove(0), reply)
}
