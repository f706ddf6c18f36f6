//! One question to one Z3 process.

use super::arguments::Model;
use crate::{child, interrupt};
use anyhow::{Context, Result, bail};
use std::io::{Read, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MOST_MEGABYTES: u32 = 1024;
const OUT_OF_MEMORY: i32 = 101;
const PAUSE: Duration = Duration::from_millis(1);

/// What starting Z3 and reading a short script is worth, in its own units of work.
const WORK_PER_QUESTION: u64 = 100_000;

/// A unit of Z3's work takes about as long as so many steps of a program.
pub const EFFORT_PER_WORK: u64 = 300;

/// On a busy machine, even a small question may take so long.
const LEAST_TIME: Duration = Duration::from_secs(1);

pub struct Z3(PathBuf);

pub enum Answer<M = Model> {
    Satisfiable(M),
    Unsatisfiable,
    /// Its work, its memory or its time ran out.
    Unknown,
}

impl<M> Answer<M> {
    pub fn map<N>(self, read: impl FnOnce(M) -> N) -> Answer<N> {
        match self {
            Self::Satisfiable(model) => Answer::Satisfiable(read(model)),
            Self::Unsatisfiable => Answer::Unsatisfiable,
            Self::Unknown => Answer::Unknown,
        }
    }
}

/// What Z3 may spend. It counts its own work, so a limit on that gives the same answer in every run.
/// The deadline is only a backstop.
pub struct Allowance {
    pub work: u64,
    pub deadline: Instant,
}

impl Allowance {
    /// The clock stops an attempt that takes four times as long as its work should.
    pub fn of(work: u64, time_left: Option<Duration>) -> Self {
        let time = (Duration::from_nanos(work * EFFORT_PER_WORK) * 4).max(LEAST_TIME);
        Self { work, deadline: Instant::now() + time_left.map_or(time, |left| left.min(time)) }
    }
}

impl Z3 {
    pub fn find() -> Option<Self> {
        which::which("z3").ok().map(Self)
    }

    /// Checks the assertions of a script. A model has the values of the given variables.
    pub fn check(
        &self,
        script: &str,
        variables: &[&str],
        seed: u32,
        allowance: &mut Allowance,
    ) -> Result<Answer> {
        // To Z3, a limit of 0 is none.
        if allowance.work == 0 {
            return Ok(Answer::Unknown);
        }
        let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let limit = allowance.work.min(u32::MAX.into());
        writeln!(input, "{script}(set-option :rlimit {limit})\n(check-sat)\n(get-info :rlimit)")?;
        if !variables.is_empty() {
            writeln!(input, "(get-value ({}))", variables.join(" "))?;
        }
        input.rewind()?;
        let mut command = Command::new(&self.0);
        command.args(["-smt2", "-in", &format!("-memory:{MOST_MEGABYTES}")]);
        command.args(["sat", "smt"].map(|module| format!("{module}.random_seed={seed}")));
        command.args((seed > 0).then_some("sat.phase=random"));
        command.stdin(input).stdout(output.try_clone()?).stderr(Stdio::null());
        let mut child =
            child::spawn(command).with_context(|| format!("cannot start {}", self.0.display()))?;
        while child.try_wait()?.is_none() {
            if Instant::now() >= allowance.deadline || interrupt::requested() {
                child.kill()?;
                child.wait()?;
                allowance.work = 0;
                return Ok(Answer::Unknown);
            }
            std::thread::sleep(PAUSE);
        }
        let status = child.wait()?;
        if let Some(signal) = status.signal() {
            bail!("it ended by signal {signal}");
        } else if status.code() == Some(OUT_OF_MEMORY) {
            allowance.work = 0;
            return Ok(Answer::Unknown);
        }
        let mut printed = Vec::new();
        output.rewind()?;
        output.read_to_end(&mut printed)?;
        let (answer, work) = parse(&String::from_utf8_lossy(&printed))?;
        allowance.work = allowance.work.saturating_sub(work.unwrap_or(limit) + WORK_PER_QUESTION);
        Ok(answer)
    }
}

/// Gives the answer and the work that it took. The answer must be the first word: after an error
/// message it could be about less than was asserted.
fn parse(printed: &str) -> Result<(Answer, Option<u64>)> {
    let mut words = printed
        .split(|c: char| c.is_whitespace() || c == '(' || c == ')')
        .filter(|word| !word.is_empty());
    let verdict = words.next().unwrap_or_default();
    let work = words
        .by_ref()
        .skip_while(|word| *word != ":rlimit")
        .nth(1)
        .and_then(|work| work.parse().ok());
    let bits = |word: &str| match word.split_at_checked(2)? {
        ("#x", digits) => Some((u64::from_str_radix(digits, 16).ok()?, 4 * digits.len())),
        ("#b", digits) => Some((u64::from_str_radix(digits, 2).ok()?, digits.len())),
        _ => None,
    };
    let answer = match verdict {
        "sat" => {
            let pairs =
                std::iter::from_fn(|| Some((words.next()?.to_owned(), bits(words.next()?)?)));
            Answer::Satisfiable(pairs.collect())
        }
        "unsat" => Answer::Unsatisfiable,
        _ if ["unknown", "timeout"].contains(&verdict) => Answer::Unknown,
        _ if ["out of memory", "max. resource limit", "canceled"]
            .iter()
            .any(|limit| printed.contains(limit)) =>
        {
            Answer::Unknown
        }
        _ => bail!("it answered `{}`", printed.lines().next().unwrap_or_default()),
    };
    Ok((answer, work))
}
