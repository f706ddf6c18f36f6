//! Reads the `NAME-sources.jar` beside a jar. Its sources are never compiled: they only give the
//! lines that reports show, and the exceptions that Javadoc allows.

use super::encoding;
use crate::java::Program;
use crate::project::compile::compiler::{Compiler, Javadoc, Job};
use anyhow::Result;
use encoding_rs::Encoding;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::PathBuf;
use zip::ZipArchive;

/// A limit for one source file, since an entry of an archive may unpack to any size.
const MOST_BYTES: u64 = 16 << 20;

pub struct SourcesJars {
    archives: Vec<ZipArchive<BufReader<File>>>,
    encoding: Option<&'static Encoding>,
}

impl SourcesJars {
    pub fn beside(jars: &[PathBuf], encoding: Option<&'static Encoding>) -> Self {
        let open = |jar: &PathBuf| {
            let mut name = jar.file_stem()?.to_owned();
            name.push("-sources.jar");
            ZipArchive::new(BufReader::new(File::open(jar.with_file_name(name)).ok()?)).ok()
        };
        Self { archives: jars.iter().filter_map(open).collect(), encoding }
    }

    pub fn text_of(&mut self, path: &str) -> Option<String> {
        self.archives.iter_mut().find_map(|archive| {
            let mut bytes = Vec::new();
            archive.by_name(path).ok()?.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
            Some(encoding::decode(&bytes, self.encoding).text)
        })
    }
}

/// Copies each method's Javadoc from the source files into `program`. Returns whether javac found
/// any class in those files.
pub fn document(
    program: &mut Program,
    compiler: &mut Compiler<'_>,
    class_path: &[String],
) -> Result<bool> {
    let files = &program.files;
    let java = files.iter().enumerate().filter(|(_, file)| super::sources::is_java(&file.path));
    let texts = java.map(|(id, file)| (id, file.text.as_str()));
    let texts: Vec<_> = texts.filter(|(_, text)| !text.is_empty()).collect();
    if texts.is_empty() {
        return Ok(false);
    }
    let written = compiler.read_javadoc(&Job { class_path, files, texts })?;
    for Javadoc { class, name, descriptor, text } in written.methods {
        if let Some(id) = program.find_method(&class, &name, &descriptor) {
            program.classes[id.class].methods[id.index].javadoc = Some(text);
        }
    }
    Ok(written.classes > 0)
}
