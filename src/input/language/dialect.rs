//! Rewrites an expression of `java.util.regex` in the syntax of `regex-syntax`.
//!
//! Possessive quantifiers and atomic groups become plain ones, and lookaround and anchors are
//! dropped. So the result may accept more than the original does.

use std::fmt::Write;

/// The flags of `java.util.regex.Pattern` that change which texts match.
const CASE_INSENSITIVE: i32 = 2;
const COMMENTS: i32 = 4;
const LITERAL: i32 = 16;
const DOTALL: i32 = 32;

/// Java's names of classes, without any `Is` or `java` before them. `regex-syntax` knows Unicode's.
const NAMED_CLASSES: [(&str, &str); 24] = [
    ("Lower", "a-z"),
    ("Upper", "A-Z"),
    ("ASCII", "[:ascii:]"),
    ("Alpha", "a-zA-Z"),
    ("Digit", "0-9"),
    ("Alnum", "0-9a-zA-Z"),
    ("Punct", "[:punct:]"),
    ("Graph", "[:graph:]"),
    ("Print", "[:print:]"),
    ("Blank", "[:blank:]"),
    ("Cntrl", "[:cntrl:]"),
    ("XDigit", "[:xdigit:]"),
    ("Space", "[:space:]"),
    ("Whitespace", "[:space:]"),
    ("SpaceChar", r"\p{Z}"),
    ("ISOControl", r"\p{Cc}"),
    ("LetterOrDigit", r"\p{L}\p{Nd}"),
    ("LD", r"\p{L}\p{Nd}"),
    ("L1", r"\x00-\xff"),
    ("JavaIdentifierStart", r"\p{L}_$"),
    ("JavaIdentifierPart", r"\p{L}\p{Nd}_$"),
    ("InBasicLatin", "[:ascii:]"),
    ("InCombiningDiacriticalMarks", r"\x{300}-\x{36f}"),
    ("InCJKUnifiedIdeographs", r"\x{4e00}-\x{9fff}"),
];

/// What a named group of the translation stands for. `regex-syntax` has no back references, so each
/// becomes an empty group.
pub enum Role {
    Group(usize),
    Again(usize),
}

pub fn role_of(name: &str) -> Role {
    let number = name.rsplit('_').next().and_then(|digits| digits.parse().ok()).unwrap_or(0);
    if name.starts_with("again") { Role::Again(number) } else { Role::Group(number) }
}

pub fn translate(expression: &str, flags: i32) -> String {
    let mut translator = Translator {
        rest: expression,
        has_comments: flags & COMMENTS != 0,
        ..Translator::default()
    };
    for (flag, text) in [(CASE_INSENSITIVE, "(?i)"), (DOTALL, "(?s)")] {
        translator.out.push_str(if flags & flag == 0 { "" } else { text });
    }
    if flags & LITERAL == 0 {
        translator.translate_all();
    } else {
        expression.chars().for_each(|character| translator.literal(character.into()));
    }
    translator.out
}

#[derive(Default)]
struct Translator<'a> {
    rest: &'a str,
    out: String,
    has_comments: bool,
    /// How many `[` are open.
    class_depth: usize,
    /// What closes each open group.
    closers: Vec<&'static str>,
    /// The name of each capturing group so far, or an empty text.
    groups: Vec<&'a str>,
}

impl<'a> Translator<'a> {
    fn translate_all(&mut self) {
        while let Some(character) = self.next() {
            match character {
                '\\' => self.escape(),
                '#' if self.has_comments => drop(self.take_until("\n")),
                _ if self.has_comments && character.is_ascii_whitespace() => {}
                '[' => self.open_class(),
                _ if self.class_depth > 0 => self.in_class(character),
                '(' => self.open_group(),
                ')' => self.out.push_str(self.closers.pop().unwrap_or(")")),
                '*' | '+' | '?' => self.end_quantifier(character),
                '{' => {
                    let counts = self.take_until("}");
                    self.out.extend(["{", counts]);
                    self.end_quantifier('}');
                }
                _ => self.out.push(character),
            }
        }
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// The text before `end`, which is skipped too.
    fn take_until(&mut self, end: &str) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        taken
    }

    /// A number of at most so many digits.
    fn take_number(&mut self, radix: u32, most: usize) -> u32 {
        let count = self.rest.chars().take(most).take_while(|each| each.is_digit(radix)).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(count);
        u32::from_str_radix(digits, radix).unwrap_or(0)
    }

    fn end_quantifier(&mut self, last: char) {
        self.out.push(last);
        let _is_possessive_or_reluctant = self.eat("+") || self.eat("?");
    }

    /// A surrogate is no character to `regex-syntax`, so the next lower character stands in for it.
    fn literal(&mut self, point: u32) {
        let point = char::from_u32(point).map_or(0xd7ff, u32::from);
        let _ = write!(self.out, "\\x{{{point:x}}}");
    }

    fn open_class(&mut self) {
        self.class_depth += 1;
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out.push_str(opening);
        // `[:alpha:]` means its letters to Java.
        if let Some(first) = [']', ':'].into_iter().find(|&first| self.rest.starts_with(first)) {
            self.next();
            self.literal(first.into());
        }
    }

    fn in_class(&mut self, character: char) {
        self.class_depth -= usize::from(character == ']');
        // Doubled, these would be operators.
        if character == '~' || (character == '-' && self.out.ends_with(['-', ']'])) {
            self.literal(character.into());
        } else {
            self.out.push(character);
        }
    }

    fn open_group(&mut self) {
        if ["?=", "?!", "?<=", "?<!"].iter().any(|start| self.eat(start)) {
            self.open("(?:(?:", "){0})");
        } else if self.eat("?>") {
            self.open("(?:", ")");
        } else if self.eat("?<") {
            let name = self.take_until(">");
            self.open_capturing(name);
        } else if self.eat("?") {
            self.flags();
        } else {
            self.open_capturing("");
        }
    }

    fn open(&mut self, opening: &str, closer: &'static str) {
        self.out.push_str(opening);
        self.closers.push(closer);
    }

    fn open_capturing(&mut self, name: &'a str) {
        self.groups.push(name);
        self.open(&format!("(?P<group_{}>", self.groups.len()), ")");
    }

    /// After the `(?` of `(?i)`, `(?i-s:...)` or `(?:...)`.
    fn flags(&mut self) {
        let Some(end) = self.rest.find([':', ')']) else { return self.out.push('(') };
        let letters;
        (letters, self.rest) = self.rest.split_at(end);
        if self.next() == Some(':') {
            self.open("(?:", ")");
        }
        let (on, off) = letters.split_once('-').unwrap_or((letters, ""));
        self.has_comments = (self.has_comments || on.contains('x')) && !off.contains('x');
        for (sign, letters) in [("", on), ("-", off)] {
            for letter in letters.matches(['i', 's']) {
                self.out.extend(["(?", sign, letter, ")"]);
            }
        }
    }

    fn escape(&mut self) {
        let Some(letter) = self.next() else { return };
        match letter {
            'Q' => self.take_until("\\E").chars().for_each(|each| self.literal(each.into())),
            'd' | 'D' => self.class("0-9", letter),
            'w' | 'W' => self.class("[:word:]", letter),
            's' | 'S' => self.class("[:space:]", letter),
            'h' | 'H' => self.class(r"\t\p{Zs}", letter),
            'v' | 'V' => self.class(r"\n-\r\x85\x{2028}\x{2029}", letter),
            'p' | 'P' => self.named_class(letter),
            'R' => self.out.push_str(r"(?:\r\n|\n|\r)"),
            'X' => self.out.push('.'),
            'A' | 'b' | 'B' | 'G' | 'z' | 'Z' => self.out.push_str("(?:)"),
            '1'..='9' => self.again(letter as usize - '0' as usize),
            'k' => {
                let name = self.take_until(">").trim_start_matches('<');
                self.again(self.groups.iter().position(|own| *own == name).map_or(0, |at| at + 1));
            }
            _ => {
                let point = self.code_point(letter);
                self.literal(point);
            }
        }
    }

    /// The character that an escape stands for.
    fn code_point(&mut self, letter: char) -> u32 {
        match letter {
            'a' => 0x07,
            'e' => 0x1b,
            'f' => 0x0c,
            'n' => 0x0a,
            'r' => 0x0d,
            't' => 0x09,
            'c' => self.next().map_or(0, |control| u32::from(control) ^ 0x40),
            '0' => self.take_number(8, 3),
            'x' if self.eat("{") => u32::from_str_radix(self.take_until("}"), 16).unwrap_or(0),
            'x' => self.take_number(16, 2),
            'u' => match self.take_number(16, 4) {
                high @ 0xd800..0xdc00 if self.eat("\\u") => {
                    0x10000 + ((high & 0x3ff) << 10) + (self.take_number(16, 4) & 0x3ff)
                }
                point => point,
            },
            _ => letter.into(),
        }
    }

    /// An escape with a capital letter means all other characters.
    fn class(&mut self, members: &str, letter: char) {
        self.out.extend([if letter.is_ascii_uppercase() { "[^" } else { "[" }, members, "]"]);
    }

    fn named_class(&mut self, letter: char) {
        let name: String = if self.eat("{") {
            self.take_until("}").into()
        } else {
            self.next().into_iter().collect()
        };
        let bare =
            ["Is", "java"].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(&name);
        if let Some((_, members)) = NAMED_CLASSES.iter().find(|(known, _)| *known == bare) {
            return self.class(members, letter);
        }
        // A block is taken for the script of its name, and whatever else is unknown for letters.
        let property = [bare, bare.trim_start_matches("In")]
            .into_iter()
            .map(|name| format!("\\p{{{name}}}"))
            .find(|property| regex_syntax::parse(property).is_ok());
        self.class(property.as_deref().unwrap_or(r"\p{L}"), letter);
    }

    /// The length of the text so far makes the name unique.
    fn again(&mut self, number: usize) {
        let at = self.out.len();
        let _ = write!(self.out, "(?P<again{at}_{number}>)");
    }
}
