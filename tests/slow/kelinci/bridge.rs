//! The bridge, run by hand.

use crate::support::{ABORTED, CRASH, JMLFUZZ, MAP_SIZE, Project, expect, free_port};
use std::io::{Read, Write};
use std::net::TcpListener;
use std::{fs, thread};

#[test]
fn the_exit_status_tells_the_outcome() {
    let project = Project::instrumented();
    let server = project.serve(&["-t", "1000"]);
    for (input, status, word) in [("a", 0, "ok"), ("h", 1, "timeout"), ("c", ABORTED, "crash")] {
        expect(&mut project.bridge(server.port, input), status, word);
    }
    std::os::unix::fs::symlink(JMLFUZZ, project.path("interface")).unwrap();
    let mut interface = project.command(project.path("interface"));
    interface.args(["-s", "127.0.0.1", "-p", &server.port.to_string()]);
    expect(interface.stdin(fs::File::open(project.path("input")).unwrap()), ABORTED, "crash");
}

#[test]
fn the_precondition_decides_whether_the_program_runs() {
    let project = Project::instrumented();
    let server = project.serve(&[]);
    for (command, status, part) in [
        ("grep -q c @@", ABORTED, "crash"),
        ("grep -q 'x; touch shell-ran' @@", 3, "invalid"),
        ("grep --no-such-flag @@", 2, "must exit 0 for a valid input"),
        ("./absent @@", 2, "cannot start the precondition"),
    ] {
        expect(project.bridge(server.port, "c").args(["--precondition", command]), status, part);
    }
    assert!(!project.path("shell-ran").exists());
}

#[test]
fn a_dead_server_is_an_error() {
    expect(&mut Project::new().bridge(free_port(), "a"), 2, "no Kelinci server answers");
}

#[test]
fn a_server_without_the_extension_is_asked_again_after_a_full_queue() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let server = thread::spawn(move || {
        [vec![3], [vec![CRASH], vec![1; MAP_SIZE]].concat()].map(|reply| {
            let (mut stream, _) = listener.accept().unwrap();
            let mut request = [0; 7];
            stream.read_exact(&mut request).and_then(|()| stream.write_all(&reply)).unwrap();
            request
        })
    });
    expect(&mut Project::new().bridge(port, "hi"), ABORTED, "crash");
    assert_eq!(server.join().unwrap(), [*b"\x02\x02\0\0\0hi"; 2]);
}
