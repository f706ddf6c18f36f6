//! The classes of dependencies, which get their probes as workers load them. The agent's
//! `Dependencies` and `CounterRegistry` are the other side.

use crate::input::Dictionary;
use crate::jvm::no_room;
use crate::note::WorkerNote;
use crate::note::worker::NoProbes;
use crate::sync::lock;
use anyhow::{Context, Result};
use memmap2::MmapRaw;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

/// How many counters are set aside for dependencies, after the program's own. A library of the size
/// of Guava needs a tenth of them.
const COUNTERS: usize = 1 << 19;

/// The size of the registry, which has eight bytes for each class.
const REGISTRY_BYTES: usize = 8 << 16;

/// The constants in a class's code, as the agent lists them.
#[derive(Default, Deserialize)]
pub struct Constants {
    integers: Vec<i64>,
    float_bits: Vec<i64>,
    strings: Vec<Vec<u16>>,
}

impl Constants {
    pub fn add_to(&self, dictionary: &mut Dictionary) {
        dictionary.integers.extend(&self.integers);
        dictionary.floats.extend(self.float_bits.iter().map(|&bits| f64::from_bits(bits as u64)));
        dictionary.strings.extend_from_slice(&self.strings);
    }
}

/// The classes that a worker has loaded since it was last asked.
#[derive(Deserialize)]
pub(super) struct LoadedClasses {
    has_own_loader: bool,
    classes: Vec<LoadedClass>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LoadedClass {
    name: String,
    first_counter: usize,
    counters: usize,
    constants: Constants,
    /// The methods that have no room for probes.
    too_large: Vec<String>,
    /// Why the whole class has no probes.
    left_alone: Option<NoProbes>,
}

/// What is known of the classes of dependencies. All workers share it.
#[derive(Default)]
pub struct Dependencies {
    /// The file in which the workers agree on the counters of each class.
    registry: Option<(PathBuf, MmapRaw)>,
    loaded: Mutex<Loaded>,
}

#[derive(Default)]
struct Loaded {
    has_own_loader: bool,
    /// In the order in which they became known.
    classes: Vec<LoadedClass>,
    names: BTreeSet<String>,
    /// The program's classes whose calls are too slow with probes in dependencies.
    given_up_on: BTreeSet<String>,
    by_first_counter: BTreeMap<usize, usize>,
}

impl Dependencies {
    /// Creates the registry in `folder`. Without libraries, no counters are set aside.
    pub fn among(libraries: &[String], folder: &Path) -> Result<Self> {
        if libraries.is_empty() {
            return Ok(Self::default());
        }
        let path = folder.join("counters");
        // Written out, since a sparse file on a full disk would end in SIGBUS.
        fs::write(&path, vec![0; REGISTRY_BYTES]).map_err(|error| no_room(&error))?;
        let file = File::options().read(true).write(true).open(&path)?;
        let map = MmapRaw::map_raw(&file).context("cannot map the registry of counters")?;
        Ok(Self { registry: Some((path, map)), loaded: Mutex::default() })
    }

    pub(super) fn registry(&self) -> Option<&Path> {
        self.registry.as_ref().map(|(path, _)| path.as_path())
    }

    /// How many counters are set aside.
    pub(super) fn capacity(&self) -> usize {
        if self.registry.is_some() { COUNTERS } else { 0 }
    }

    /// How many of the counters that are set aside have been given to a class.
    pub(super) fn counters_taken(&self) -> usize {
        self.registry.as_ref().map_or(0, |(_, map)| {
            // SAFETY: the map starts on a page, and all processes change this word atomically.
            let word = unsafe { AtomicU64::from_ptr(map.as_mut_ptr().cast()) };
            u64::from_le(word.load(Ordering::Relaxed)).min(COUNTERS as u64) as usize
        })
    }

    pub(super) fn record(&self, news: LoadedClasses) {
        let loaded = &mut *lock(&self.loaded);
        loaded.has_own_loader |= news.has_own_loader;
        for class in news.classes {
            if loaded.names.insert(class.name.clone()) {
                if class.counters > 0 {
                    loaded.by_first_counter.insert(class.first_counter, loaded.classes.len());
                }
                loaded.classes.push(class);
            }
        }
    }

    /// Whether a class loader in a dependency has been seen to define the program's classes. Such a
    /// loader may find the agent only if it is instrumented itself.
    pub(super) fn has_own_loader(&self) -> bool {
        lock(&self.loaded).has_own_loader
    }

    pub(super) fn give_up_on(&self, caller: &str) {
        lock(&self.loaded).given_up_on.insert(caller.to_owned());
    }

    /// Classes are numbered from 0, as they become known.
    pub fn class_count(&self) -> usize {
        lock(&self.loaded).classes.len()
    }

    /// The number of the class that has a counter. None for a counter of the program's own.
    pub fn class_with(&self, counter: usize) -> Option<usize> {
        let loaded = lock(&self.loaded);
        let (first, &class) = loaded.by_first_counter.range(..=counter).next_back()?;
        (counter - first < loaded.classes[class].counters).then_some(class)
    }

    pub fn add_constants(&self, class: usize, dictionary: &mut Dictionary) {
        lock(&self.loaded).classes[class].constants.add_to(dictionary);
    }

    /// One note for each reason, since a whole library may go without probes for the same reason.
    pub(super) fn notes(&self) -> Vec<WorkerNote> {
        let loaded = lock(&self.loaded);
        let mut by_reason: BTreeMap<NoProbes, BTreeSet<String>> = BTreeMap::new();
        for class in &loaded.classes {
            if let Some(reason) = &class.left_alone {
                by_reason.entry(reason.clone()).or_default().insert(class.name.clone());
            }
            for method in &class.too_large {
                let names = by_reason.entry(NoProbes::TooLarge).or_default();
                names.insert(format!("{}#{method}", class.name));
            }
        }
        let without_probes = by_reason.into_iter().filter_map(|(reason, mut names)| {
            let first = names.pop_first()?;
            Some(WorkerNote::DependencyWithoutProbes { first, more: names.len(), reason })
        });
        let given_up = loaded.given_up_on.iter().cloned();
        let too_slow = given_up.map(|caller| WorkerNote::DependenciesTooSlow { caller });
        without_probes.chain(too_slow).collect()
    }
}
