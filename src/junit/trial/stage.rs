//! A *stage* is a JVM that runs tests on trial. It is always guarded, whatever the run allowed,
//! since JUnit will later run the same calls among the user's files.

use super::messages::{ArmGuard, LoadProgram, MAIN_CLASS, Replacement, RunTest, TrialCommand};
use super::settings::{Kind, Setting, Variation};
use super::sighting::Sighting;
use super::{class_path, folder};
use crate::campaign::STALL;
use crate::interrupt;
use crate::jvm::{Jvm, Names, Placement, QUICK_JIT, Request, no_room};
use crate::note::export::Reach;
use crate::project::Project;
use crate::worker::Variant;
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Instant;

/// The two stages' time zones never share a date. The east also has a decimal comma, and a dotless
/// i.
const WEST: [&str; 1] = ["-Duser.timezone=Etc/GMT+12"];
const EAST: [&str; 4] = [
    "-Duser.timezone=Pacific/Kiritimati",
    "-Duser.language=tr",
    "-Duser.country=TR",
    "-Duser.name=somebody.else",
];

/// The two stages differ in all that a test should not depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// With the user's environment variables and `--jvm-arg` properties.
    West,
    /// Without them, as another user in another folder.
    East,
}

#[derive(Default, Deserialize)]
pub struct Report {
    /// The values that a probe reported.
    pub seen: Vec<Sighting>,
    /// Whether the test got to the point where its spec case applies.
    pub applies: bool,
    pub failed: bool,
}

pub enum Ending {
    Reported(Report),
    /// The test reached out of the temporary folder, however it ended after that.
    Strayed(Reach),
    TimedOut,
    /// The test ended the JVM.
    Lost,
}

impl Ending {
    /// The values that the test saw, if it ran to its end.
    pub fn passed(&self) -> Option<&[Sighting]> {
        match self {
            Self::Reported(report) if !report.failed => Some(&report.seen),
            _ => None,
        }
    }
}

/// A line of the agent's `Journal`.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    Reached(Reach),
    Read(Setting),
}

/// The stage's JVM is started when it is first needed.
pub struct Stage<'a> {
    project: &'a Project,
    side: Side,
    /// Holds the journal and the working folder.
    own_folder: PathBuf,
    journal: File,
    variation: Variation,
    jvm: Option<Jvm>,
}

impl<'a> Stage<'a> {
    pub fn new(project: &'a Project, side: Side) -> Result<Self> {
        let name = if side == Side::West { "west" } else { "far-east" };
        let own_folder = project.executable.launcher.folder().join(name);
        let prepare = || -> io::Result<File> {
            fs::create_dir_all(own_folder.join(name))?;
            if let Some(home) = &project.executable.home {
                std::os::unix::fs::symlink(std::path::absolute(home)?, own_folder.join("link"))?;
            }
            File::create_new(own_folder.join("journal"))
        };
        prepare().map_err(|error| no_room(&error))?;
        let journal = File::open(own_folder.join("journal"))?;
        Ok(Self { project, side, own_folder, journal, variation: Variation::new(), jvm: None })
    }

    /// Loads the program anew, with other values for some settings.
    pub fn load(&mut self, variation: Variation) -> Result<()> {
        self.variation = variation;
        self.reload().map(drop)
    }

    /// Runs a probe's class, and also gives the settings that it read. A test that runs alone is
    /// watched until its threads and shutdown hooks have had their turn.
    pub fn run(&mut self, class: &str, is_alone: bool) -> Result<(Ending, Vec<Setting>)> {
        let jvm = match &mut self.jvm {
            Some(jvm) => jvm,
            None => self.reload()?,
        };
        let started = Instant::now();
        let keeps_waiting = || started.elapsed() < STALL && !interrupt::requested();
        let test = RunTest { class_name: class.to_owned(), is_alone };
        let mut request = Request::of(&TrialCommand::RunTest).with(&test);
        let reply = jvm.exchange(&mut request, keeps_waiting)?;
        ensure!(!interrupt::requested(), "interrupted before any test was written");
        let ending = if let Some(mut reply) = reply {
            let mut report: Report = reply.json()?;
            report.seen.iter_mut().for_each(|sighting| sighting.value.sort());
            Ending::Reported(report)
        } else {
            self.jvm = None;
            if started.elapsed() < STALL { Ending::Lost } else { Ending::TimedOut }
        };
        let (mut lines, mut reaches, mut read) = (Vec::new(), Vec::new(), Vec::new());
        self.journal.read_to_end(&mut lines)?;
        // A thread that the test has left behind may be in the middle of a line.
        for line in lines.split(|&byte| byte == b'\n') {
            match serde_json::from_slice(line) {
                Ok(Entry::Reached(reach)) => reaches.push(reach),
                Ok(Entry::Read(setting)) => read.push(setting),
                Err(_) => {}
            }
        }
        Ok((reaches.into_iter().min().map_or(ending, Ending::Strayed), read))
    }

    fn reload(&mut self) -> Result<&mut Jvm> {
        let mut jvm = self.jvm.take().map_or_else(|| self.start(), Ok)?;
        let replacements = |kind: Kind| {
            let of_kind = self.variation.iter().filter(|(key, _)| key.0 == kind);
            let replacement = |((_, name), value): (&(Kind, String), &String)| Replacement {
                name: name.clone(),
                value: value.clone(),
            };
            of_kind.map(replacement).collect()
        };
        let mut request = Request::of(&TrialCommand::LoadProgram).with(&LoadProgram {
            class_path: [class_path(self.project), vec![folder(self.project)]].concat(),
            modules: self.project.executable.modules.clone(),
            variables: replacements(Kind::Variable),
            properties: replacements(Kind::Property),
        });
        jvm.ask(&mut request)?;
        Ok(self.jvm.insert(jvm))
    }

    /// Starts the JVM. Its working folder is not its temporary folder, so a relative path counts as
    /// reaching out.
    fn start(&self) -> Result<Jvm> {
        let executable = &self.project.executable;
        let empty = self.own_folder.join(self.own_folder.file_name().unwrap_or_default());
        let folder = Some(executable.home.as_deref().unwrap_or(&empty));
        let (placement, options) = (Placement { folder, ..Placement::default() }, self.options());
        let mut jvm = match self.side {
            Side::West => executable.launcher.start_at(placement, MAIN_CLASS, &options),
            Side::East => executable.launcher.start_bare(placement, MAIN_CLASS, &options),
        }?;
        jvm.ask(&mut Request::of(&TrialCommand::ArmGuard).with(&ArmGuard {
            journal: self.own_folder.join("journal").to_string_lossy().into(),
            allows_side_effects: !executable.is_guarded,
        }))?;
        Ok(jvm)
    }

    fn options(&self) -> Vec<String> {
        let executable = &self.project.executable;
        let mut given = executable.options(Variant::Checked);
        let own = if self.side == Side::West { &WEST[..] } else { &EAST };
        let mut options: Vec<_> = own.iter().map(|&each| each.into()).collect();
        options.push(format!("-D{}=true", Names::TRIAL_PROPERTY));
        // Each class is loaded anew for each test, so optimising its code would not pay.
        given.insert(0, QUICK_JIT.to_owned());
        if executable.home.is_none() {
            // The JVM has a working folder of its own, as a driver's has. But its temporary folder
            // must still be cleared after each test.
            options.push(format!("-D{}=false", Names::DRIVER_PROPERTY));
        }
        if !executable.is_guarded {
            options.extend(executable.launcher.guard_options());
        }
        if self.side == Side::East {
            given.retain(|option| {
                !(option.starts_with("-D") && executable.jvm_args.contains(option))
            });
            let folder = self.own_folder.display();
            options.push(format!("-Duser.home={folder}"));
            // A driver needs its files, and so only gets another name for the same folder.
            options.extend(executable.home.as_ref().map(|_| format!("-Duser.dir={folder}/link")));
        }
        [options, given].concat()
    }
}
