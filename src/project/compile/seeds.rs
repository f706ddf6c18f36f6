//! The seeds and the dictionaries that Jazzer would give to each fuzz test.

use crate::input::{Dictionary, parse_tokens};
use crate::java::frameworks::{self, JAZZER};
use crate::java::{Annotation, Element, MethodId, Program};
use crate::note::{BuildNote, Note};
use crate::project::target::test_code::TestCode;
use crate::project::{LONGEST_INPUT, Options, Targets, Unit};
use crate::user_file;
use anyhow::Result;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Where Jazzer keeps the inputs that it has found for the tests of a project.
const GENERATED_CORPUS: &str = ".cifuzz-corpus";

const LARGEST_DICTIONARY: usize = 16 << 20;
const HELP: &str = "correct the file, or remove it";

/// `class_path` has the folders in which the tests find their resources.
pub fn give_to_fuzz_tests(
    targets: &mut Targets,
    (program, tests): (&Program, &TestCode<'_>),
    class_path: &[String],
    options: &Options,
) -> Result<Vec<Note>> {
    let folders = class_path.iter().map(PathBuf::from).filter(|entry| entry.is_dir());
    // Without a build tool, `src/test/java` may be given, and its resources lie beside it.
    let beside = folders.clone().filter(|it| it.ends_with("java"));
    let roots: Vec<_> = folders.chain(beside.map(|it| it.with_file_name("resources"))).collect();
    let mut notes = Vec::new();
    let mut uses_jazzer = false;
    for unit in &mut targets.units {
        let id = unit.table.callables[0].method;
        if unit.table.callables[0].is_fuzz_test() {
            let mut supplier = Supplier { program, tests, id, roots: &roots, notes: &mut notes };
            supplier.give_seeds(unit, options.is_max_len_given)?;
            supplier.give_tokens(unit)?;
            uses_jazzer |= program.method(id).descriptor.replace('/', ".").contains(JAZZER)
                || frameworks::fuzz_test_annotation(program, tests.annotations, id).is_some();
        }
    }
    notes.extend(uses_jazzer.then(|| Note::new(BuildNote::NoSanitizers, None)));
    Ok(notes)
}

struct Supplier<'a> {
    program: &'a Program,
    tests: &'a TestCode<'a>,
    id: MethodId,
    roots: &'a [PathBuf],
    notes: &'a mut Vec<Note>,
}

impl Supplier<'_> {
    fn give_seeds(&mut self, unit: &mut Unit, is_max_len_given: bool) -> Result<()> {
        let (class, name) =
            (&self.program.classes[self.id.class], &self.program.method(self.id).name);
        let shared = self.resource(&format!("{}Inputs", class.simple_name()));
        let corpus = self.tests.folder_of(self.id.class).join(GENERATED_CORPUS);
        let own = shared
            .iter()
            .map(|it| it.join(name))
            .chain([corpus.join(&class.binary_name).join(name)]);
        let walks =
            shared.iter().map(|it| WalkDir::new(it).max_depth(1)).chain(own.map(WalkDir::new));
        let entries = walks.flat_map(|walk| walk.follow_links(true).sort_by_file_name()).flatten();
        let files: Vec<_> = entries.filter(|it| it.file_type().is_file()).collect();
        let mut unread = 0;
        for file in &files {
            let length = file.metadata()?.len() as usize;
            if length > LONGEST_INPUT {
                unread += 1;
                continue;
            } else if unit.table.is_driver() && !is_max_len_given {
                unit.table.max_len = unit.table.max_len.max(length);
            }
            let bytes = user_file::read(file.path(), "a seed", LONGEST_INPUT, HELP)?;
            match unit.table.codec().read_seed(&bytes) {
                Some(seed) => unit.seeds.push(seed),
                None => unread += 1,
            }
        }
        if unread > 0 {
            self.note(BuildNote::UnreadSeeds { unread, all: files.len() });
        }
        let is_source = |it: &&Annotation| it.package() == "org.junit.jupiter.params.provider";
        let written = self.tests.annotations.of_method(self.program, self.id, None);
        if let Some(source) = written.iter().map(|it| &it.annotation).find(is_source) {
            self.note(BuildNote::SeedsInJava(source.simple_name().to_owned()));
        }
        Ok(())
    }

    fn give_tokens(&mut self, unit: &mut Unit) -> Result<()> {
        let written = frameworks::on_method(self.program, self.tests.annotations, self.id);
        let mut tokens = Vec::new();
        for annotation in written.flat_map(|it| it.repeated().chain([it])) {
            match annotation.name.strip_prefix(JAZZER) {
                Some("junit.DictionaryEntries") => {
                    tokens.extend(annotation.list("value").iter().filter_map(
                        |entry| match entry {
                            Element::Text(units) => {
                                Some(String::from_utf16_lossy(units).into_bytes())
                            }
                            _ => None,
                        },
                    ));
                }
                Some("junit.DictionaryFile") => {
                    let name = annotation.text("resourcePath").unwrap_or_default();
                    tokens.extend(self.read_dictionary(String::from_utf16_lossy(name))?);
                }
                _ => {}
            }
        }
        unit.dictionary.merge(&Dictionary::of_tokens(&tokens));
        Ok(())
    }

    fn read_dictionary(&mut self, name: String) -> Result<Vec<Vec<u8>>> {
        let Some(file) = self.resource(&name) else {
            self.note(BuildNote::NoDictionary(name));
            return Ok(Vec::new());
        };
        let content = user_file::read(&file, "a dictionary", LARGEST_DICTIONARY, HELP)?;
        let found = parse_tokens(&content, u32::MAX);
        if let Some(&(line, fault)) = found.faults.first() {
            self.note(BuildNote::FaultyDictionary { name, line, fault });
        }
        Ok(found.tokens)
    }

    /// What `Class.getResource` would find in a folder.
    fn resource(&self, name: &str) -> Option<PathBuf> {
        let package = self.program.package_of(self.id.class).replace('.', "/");
        let path =
            name.strip_prefix('/').map_or_else(|| Path::new(&package).join(name), Into::into);
        self.roots.iter().map(|root| root.join(&path)).find(|it| it.exists())
    }

    fn note(&mut self, cause: BuildNote) {
        self.notes.push(Note::new(cause, Some(self.program.location_of(self.id))));
    }
}
