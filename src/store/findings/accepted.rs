//! `jmlfuzz-accepted.txt`: the findings that the user knows of, and that are to fail nothing.
//!
//! The file is committed and merged, so it has one line for each finding, in the order of the ids.
//! The user's comments stay with the line below them.

use crate::error::setup_error;
use crate::store::file::replace;
use crate::user_file;
use anyhow::Result;
use std::path::Path;

pub const ACCEPTED_FILE: &str = "jmlfuzz-accepted.txt";
const LARGEST: usize = 16 << 20;
const HEADER: &str = "# Known findings, which fail no build. `jmlfuzz accept` adds one; delete its line to take that back.";
const BEFORE_WHY: &str = "  # ";

/// One line: `ID KIND TARGET: MESSAGE  # WHY`. Only the id must be there.
#[derive(Clone, Debug, Default)]
pub struct Acceptance {
    pub id: String,
    pub kind: String,
    /// The target and the message, as they were when the finding was accepted.
    pub about: String,
    pub why: String,
    comments: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Accepted {
    pub entries: Vec<Acceptance>,
    /// The comments before the first empty line, and those after the last finding.
    header: Vec<String>,
    footer: Vec<String>,
}

impl Acceptance {
    /// The texts must be printable.
    pub fn new(id: &str, kind: &str, about: &str, why: &str) -> Self {
        let about = about.split_whitespace().collect::<Vec<_>>().join(" ");
        Self { id: id.into(), kind: kind.into(), about, why: why.trim().into(), ..Self::default() }
    }

    fn parse(line: &str) -> Option<Self> {
        let (fields, why) = line.split_once(BEFORE_WHY).unwrap_or((line, ""));
        let mut words = fields.split_whitespace();
        let id =
            words.next().filter(|id| id.len() == 6 && id.chars().all(|c| c.is_ascii_hexdigit()))?;
        let (kind, about) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>().join(" "));
        Some(if kind == "#" {
            Self::new(&id.to_lowercase(), "", "", &about)
        } else {
            Self::new(&id.to_lowercase(), kind, &about, why)
        })
    }

    fn line(&self) -> String {
        let fields = format!("{} {} {}", self.id, self.kind, self.about);
        let why = if self.why.is_empty() { "" } else { BEFORE_WHY };
        format!("{}{why}{}", fields.trim_end(), self.why)
    }

    /// Ids are short, so the kind must agree too.
    pub fn is_for(&self, ids: &[&str], kind: &str) -> bool {
        ids.contains(&&*self.id) && (self.kind.is_empty() || self.kind == kind)
    }

    pub fn target(&self) -> &str {
        self.about.split(": ").next().unwrap_or_default()
    }
}

impl Accepted {
    /// The file of the working folder. Without one, nothing is accepted.
    pub fn read() -> Result<Self> {
        let (path, help) = (Path::new(ACCEPTED_FILE), "it must be a readable file in UTF-8");
        if !path.exists() {
            return Ok(Self { header: vec![HEADER.to_owned()], ..Self::default() });
        }
        let text = String::from_utf8(user_file::read(path, "accepted findings", LARGEST, help)?)
            .map_err(|error| setup_error(format!("cannot read {ACCEPTED_FILE}: {error}"), help))?;
        Self::parse(&text)
    }

    fn parse(text: &str) -> Result<Self> {
        let mut read = Self::default();
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (number, line) in (1..).zip(text.split(['\n', '\r']).map(str::trim)) {
            if line.starts_with('#') {
                read.footer.push(line.to_owned());
            } else if line.is_empty() && read.entries.is_empty() {
                read.header.append(&mut read.footer);
            } else if !line.is_empty() {
                let entry = Acceptance::parse(line).ok_or_else(|| unreadable(number, line))?;
                read.entries
                    .push(Acceptance { comments: std::mem::take(&mut read.footer), ..entry });
            }
        }
        Ok(read)
    }

    /// A finding that is there already keeps its line, and its reason unless a new one is given.
    pub fn add(&mut self, new: Acceptance) {
        match self.entries.iter_mut().find(|known| known.is_for(&[&new.id], &new.kind)) {
            Some(known) if !new.why.is_empty() => known.why = new.why,
            Some(_) => {}
            None => self.entries.push(new),
        }
        self.entries.sort_by(|a, b| a.id.cmp(&b.id));
    }

    fn text(&self) -> String {
        let mut lines = self.header.clone();
        lines.extend((!lines.is_empty()).then(String::new));
        for entry in &self.entries {
            lines.extend(entry.comments.iter().cloned().chain([entry.line()]));
        }
        [lines, self.footer.clone()].concat().join("\n") + "\n"
    }

    pub fn write(&self) -> Result<()> {
        // Where the file is a link, the link stays.
        let path = Path::new(".").join(ACCEPTED_FILE);
        replace(&path.canonicalize().unwrap_or(path), self.text().as_bytes()).map_err(|error| {
            let help = "check the permissions and the free space of this folder";
            setup_error(format!("cannot write {ACCEPTED_FILE}: {error}"), help)
        })
    }
}

fn unreadable(number: usize, line: &str) -> anyhow::Error {
    let is_conflict = ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark));
    let (cause, help) = if is_conflict {
        ("the mark of a merge conflict", "delete the marks, and keep the lines of both sides")
    } else if line.contains('\0') {
        ("a NUL byte, as in UTF-16", "save the file in UTF-8")
    } else {
        ("no id at its start", "a line starts with the id of a finding, or with # for a comment")
    };
    setup_error(format!("{ACCEPTED_FILE}: line {number} has {cause}"), help)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_line_is_sorted_in_and_comments_stay_with_their_lines() {
        let text =
            "\u{feff}# ours\r\n\r\n# see the wiki\r\nbbbbbb law A#f(): x  # old\r\n# the end";
        let mut accepted = Accepted::parse(text).unwrap();
        accepted.add(Acceptance::new("aaaaaa", "hang", "A#g(): a  # b", "slow  # by design"));
        accepted.add(Acceptance::new("bbbbbb", "law", "A#h(): y", ""));
        let wanted = "# ours\n\naaaaaa hang A#g(): a # b  # slow  # by design\n\
                      # see the wiki\nbbbbbb law A#f(): x  # old\n# the end\n";
        assert_eq!(accepted.text(), wanted);
        assert_eq!(Accepted::parse(wanted).unwrap().text(), wanted);
    }

    #[test]
    fn an_id_alone_accepts_any_kind() {
        let accepted = Accepted::parse("ABCDEF # known\n123456 law A#f(): x\n").unwrap();
        assert!(accepted.entries[0].is_for(&["abcdef"], "hang"));
        assert_eq!(accepted.entries[0].why, "known");
        assert!(!accepted.entries[1].is_for(&["123456"], "hang"));
    }

    #[test]
    fn a_line_that_is_no_finding_is_named_with_its_cause() {
        let error = |text| Accepted::parse(text).err().unwrap().to_string();
        assert!(
            error("abcdef\n<<<<<<< HEAD\n").ends_with("line 2 has the mark of a merge conflict")
        );
        assert!(error("abcde law\n").ends_with("line 1 has no id at its start"));
    }
}
