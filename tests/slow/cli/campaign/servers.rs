//! `--connect` against mock servers on the loopback address, which need no JVM.

use crate::support::{Run, Sandbox};
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Barrier, Once};
use std::time::Duration;
use std::{fs, thread};

const OK: u8 = 0;
const TIMEOUT: u8 = 1;
const CRASH: u8 = 2;

/// Answers each input with the status that `program` gives, and gives its own address.
fn serve(program: impl Fn(&[u8]) -> u8 + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let answer = move |stream: &mut TcpStream| -> io::Result<()> {
        let mut header = [0; 5];
        stream.read_exact(&mut header)?;
        let mut input = vec![0; u32::from_le_bytes(*header.last_chunk().unwrap()) as usize];
        stream.read_exact(&mut input)?;
        // A sparse map with one entry, which depends on the status.
        let status = program(&input);
        stream.write_all(&[0x80 | status, 1, 0, 0, 0, status, 1, 1])
    };
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            while answer(&mut stream).is_ok() {}
        }
    });
    address
}

fn fuzz(sandbox: &Sandbox, program: fn(&[u8]) -> u8) -> Run {
    sandbox.jmlfuzz(&["run", "--connect", &serve(program), "--seed=1", "--runs=300"])
}

fn crashes_from<const LENGTH: usize>(input: &[u8]) -> u8 {
    if input.len() >= LENGTH { CRASH } else { OK }
}

#[test]
fn hundreds_of_servers_work_at_once_without_a_thread_each() {
    const SERVERS: usize = 300;
    // No server answers before all have an input, and before the test has counted the threads.
    let meeting = Arc::new(Barrier::new(SERVERS + 1));
    let start = |_| {
        let (meeting, first) = (Arc::clone(&meeting), Once::new());
        serve(move |input| {
            first.call_once(|| {
                meeting.wait();
                meeting.wait();
            });
            crashes_from::<3>(input)
        })
    };
    let (sandbox, list) = (Sandbox::empty(), (0..SERVERS).map(start).collect::<Vec<_>>().join(","));
    let mut command = sandbox.command(&["run", "--connect", &list, "--seed=1", "--runs=5000"]);
    let mut campaign = command.stdout(Stdio::null()).spawn().unwrap();
    meeting.wait();
    let threads = fs::read_dir(format!("/proc/{}/task", campaign.id())).map_or(0, Iterator::count);
    meeting.wait();
    assert_eq!(campaign.wait().unwrap().code(), Some(1));
    assert!(threads <= thread::available_parallelism().unwrap().get() + 2, "{threads}");
    assert_eq!(sandbox.summary()["runs"], 5000);
    assert_eq!(sandbox.saved("crashes"), [[0, 0, 0]]);
}

#[test]
fn a_servers_finding_shows_again_under_its_id_or_is_replaced_by_the_one_that_it_has_become() {
    let sandbox = Sandbox::empty();
    let id = |run: Run| run.expect(1, &["1 finding"]).list("findings")[0]["id"].clone();
    let first = id(fuzz(&sandbox, crashes_from::<3>));
    assert_eq!(id(fuzz(&sandbox, crashes_from::<3>)), first);
    assert_ne!(id(fuzz(&sandbox, crashes_from::<2>)), first);
    sandbox.jmlfuzz(&["status"]).expect(0, &["1 finding open, 0 fixed"]);
}

#[test]
fn a_servers_finding_that_neither_shows_nor_passes_stays_open_and_fails_the_run() {
    let sandbox = Sandbox::empty();
    fuzz(&sandbox, crashes_from::<3>).expect(1, &["1 finding"]);
    let given_up = fuzz(&sandbox, |input| if input.len() >= 3 { TIMEOUT } else { OK });
    given_up.expect(1, &["0 findings", "its input was not judged to the end"]);
}

#[test]
fn a_server_that_is_down_from_the_start_leaves_the_work_to_the_others() {
    let sandbox = Sandbox::empty();
    fuzz(&sandbox, crashes_from::<3>).expect(1, &["1 finding"]);
    // The port stays ours, and refuses connections since nothing listens on it.
    let reserved = tokio::net::TcpSocket::new_v4().unwrap();
    reserved.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let list = format!("{},{}", reserved.local_addr().unwrap(), serve(|_| OK));
    let run = sandbox.jmlfuzz(&["run", "--connect", &list, "--runs=50"]);
    assert_eq!(run.expect(0, &["was down", "1 fixed"]).summary["runs"], 50);
}

#[test]
fn a_run_whose_servers_have_all_frozen_when_its_time_is_up_is_an_error() {
    // There are more servers than cores, so that one lane has several runs under way at the end.
    let servers = 2 * thread::available_parallelism().unwrap().get();
    let freeze = |_| {
        // The first answer tells jmlfuzz that this server would report a hang by itself.
        let has_answered = AtomicBool::new(false);
        serve(move |_| {
            if has_answered.swap(true, Ordering::Relaxed) {
                thread::sleep(Duration::from_mins(1));
            }
            OK
        })
    };
    let list = (0..servers).map(freeze).collect::<Vec<_>>().join(",");
    let run = Sandbox::empty().jmlfuzz(&["run", "--connect", &list, "--time=1s", "--timeout=1s"]);
    run.expect(2, &["has stopped answering"]);
}
