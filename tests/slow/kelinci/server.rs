//! The server, as a client of Kelinci's protocol sees it.

use crate::support::{
    CRASH, ERROR, LAUNCHER, MAP_SIZE, OK, Project, Server, TIMEOUT, dense_reply, expect, request,
};
use std::io::{Read, Write};
use std::net::TcpStream;

#[test]
fn the_output_alone_serves_contents_and_paths_with_repeatable_maps() {
    let project = Project::instrumented();
    let arguments = ["-cp", "bin-instr", LAUNCHER, "-p", "0", "Moody", "@@"];
    let server = Server::start(project.jdk("java").args(arguments));
    let short = server.run("a");
    assert_eq!(short.0, OK);
    assert!(server.run("a long one") != short);
    assert_eq!(server.run("c").0, CRASH);
    project.write("input", "a");
    let path = project.path("input");
    assert!(dense_reply(server.send(&request(1, path.as_os_str().as_encoded_bytes()))) == short);
}

#[test]
fn the_extension_gives_the_same_map_over_one_connection() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    let mut stream = server.send(&[]);
    for input in ["a", "c", "a long one"] {
        stream.write_all(&request(2, input.as_bytes())).unwrap();
        let [mut status, mut count] = [vec![0], vec![0; 4]];
        stream.read_exact(&mut status).and_then(|()| stream.read_exact(&mut count)).unwrap();
        let mut entries = vec![0; 3 * u32::from_le_bytes(count.try_into().unwrap()) as usize];
        stream.read_exact(&mut entries).unwrap();
        let mut map = vec![0; MAP_SIZE];
        for entry in entries.chunks(3) {
            map[usize::from(u16::from_le_bytes([entry[0], entry[1]]))] = entry[2];
        }
        assert!((status[0] ^ 0x80, map) == server.run(input), "{input}");
    }
}

#[test]
fn exits_and_endless_runs_leave_the_server_as_it_was() {
    let project = Project::instrumented();
    let server = project.serve(&["-timeout", "1000"]);
    let before = server.run("a");
    let exits = [("X", OK), ("Y", CRASH), ("Z", CRASH)];
    for (input, status) in exits.into_iter().chain(["h", "S", "U"].map(|input| (input, TIMEOUT))) {
        assert_eq!(server.run(input).0, status, "{input}");
        assert!(server.run("a") == before, "after {input}");
    }
}

#[test]
fn a_client_that_hangs_up_stops_its_run_and_breaks_no_class() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    for input in [b"h", b"I"] {
        let stream = server.send(&request(0, input));
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        assert_eq!(dense_reply(stream).0, TIMEOUT);
    }
    assert_eq!(server.run("I").0, OK);
    assert_eq!(server.run("R").0, CRASH);
}

#[test]
fn unfit_requests_are_refused_and_hold_up_no_other() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    let oversized = [0, 255, 255, 255, 255];
    let stalled = [0, 9, 0, 0, 0, 1];
    let unfit = [&oversized[..], &stalled, &[], &[77], &request(1, b"no-such-file")];
    let streams = unfit.map(|bytes| server.send(bytes));
    assert_eq!(server.run("a").0, OK);
    assert_eq!(streams.map(|stream| dense_reply(stream).0), [ERROR; 5]);
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_one_loopback_address_unless_told_otherwise() {
    let project = Project::instrumented();
    for (flags, reached) in [(&[][..], false), (&["-bind", "127.0.0.2"], true)] {
        let server = project.serve(flags);
        assert_eq!(TcpStream::connect(("127.0.0.2", server.port)).is_ok(), reached);
    }
}

#[test]
fn a_wrong_start_names_its_cause() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    let port = server.port.to_string();
    let busy = format!("cannot listen on port {port}");
    for (arguments, cause) in [
        (&["Moody", "@@"][..], busy.as_str()),
        (&["Moody", "-port"], "no argument of Moody is @@"),
        (&["Absent", "@@"], "Absent is not on the class path"),
        (&["Moody$SlowStart", "@@"], "has no main method"),
        (&["-t", "0", "Moody", "@@"], "-t cannot be 0"),
        (&["-cp", "bin", "Moody", "@@"], "holds no instrumented classes"),
    ] {
        expect(project.jmlfuzz(&["serve", "-p", &port]).args(arguments), 2, cause);
    }
}

#[test]
fn a_loader_without_a_parent_still_reaches_the_map_and_the_exit() {
    let project = Project::new();
    let host = "import java.net.*; public class Host { public static void main(String[] args) throws Exception {
        URL[] home = {Host.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(home, null)) {
            loader.loadClass(\"Guest\").getMethod(\"run\", long.class).invoke(null, new java.io.File(args[0]).length()); } } }";
    project.write("Host.java", host);
    let guest = "public class Guest { public static void run(long n) { if (n > 1) { if (n > 2) System.exit(1); } } }";
    project.write("Guest.java", guest);
    expect(project.jdk("javac").args(["-d", "bin", "Host.java", "Guest.java"]), 0, "");
    expect(&mut project.instrument("bin", "bin-instr"), 0, "");
    let server = Server::start(&mut project.jmlfuzz(&["serve", "-p", "0", "Host", "@@"]));
    assert_eq!(server.run("abc").0, CRASH);
    assert!(server.run("a") == server.run("b") && server.run("a") != server.run("ab"));
}
