//! Keeps the agent's package `jmlfuzz.generated` equal to the Rust definitions that it is made from.
//!
//! The files are committed, so that Maven and an IDE can build the agent alone. A test beside each
//! definition writes its file anew when the two differ, and then fails, so a stale file cannot land.

use heck::{ToLowerCamelCase, ToShoutySnakeCase};
use std::fs;
use std::path::Path;

const SOURCES: &str = "java-agent/src/main/java";

/// `java` is what follows the package line of a class that the Rust file `definition` gives rise to.
#[track_caller]
pub fn expect_current(class: &str, definition: &str, java: &str) {
    expect_in_package("jmlfuzz.generated", class, definition, java);
}

#[track_caller]
fn expect_in_package(package: &str, class: &str, definition: &str, java: &str) {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(SOURCES).join(package.replace('.', "/"));
    let path = folder.join(format!("{class}.java"));
    let wanted = format!(
        "// Generated from {definition}. Edit that file, and run `./test --quick`.\n\
         package {package};\n\n{java}"
    );
    if fs::read_to_string(&path).ok().as_ref() != Some(&wanted) {
        fs::create_dir_all(folder).unwrap();
        fs::write(&path, wanted).unwrap();
        panic!("{} was out of date and has been written anew: commit it", path.display());
    }
}

/// What a file in `src/worker` defines goes to `jmlfuzz.generated.worker`, and so on.
fn package_of(definition: &str) -> String {
    format!("jmlfuzz.generated.{}", definition.split('/').nth(1).unwrap())
}

/// A type, field, variant or constant, as Rust names and documents it.
pub struct Item {
    pub name: &'static str,
    pub doc: &'static [&'static str],
}

impl Item {
    fn text(&self) -> String {
        let words = self.doc.concat().replace("[`", "`").replace("`]", "`");
        let piece = |(index, piece): (usize, &str)| match index % 2 {
            0 => piece.to_owned(),
            _ => format!("{{@code {piece}}}"),
        };
        words.trim().split('`').enumerate().map(piece).collect()
    }

    fn member_doc(&self) -> String {
        if self.doc.is_empty() { String::new() } else { format!("    /** {} */\n", self.text()) }
    }
}

/// How Java declares a field, and reads it from the request `in`. No lambda is used for that, since
/// the first one that a JVM links would add to the start of every worker.
pub struct JavaType {
    name: String,
    boxed: String,
    read: String,
    read_list: Option<String>,
}

impl JavaType {
    /// The agent's `Request` has the method `reader`, and its plural for a list.
    pub fn built_in(name: &str, boxed: &str, reader: &str) -> Self {
        let (read, read_list) = (format!("in.{reader}()"), Some(format!("in.{reader}s()")));
        Self { name: name.to_owned(), boxed: boxed.to_owned(), read, read_list }
    }

    pub fn generated(name: &str, definition: &str) -> Self {
        let name = &format!("{}.{name}", package_of(definition));
        let (read, read_list) = (format!("{name}.read(in)"), Some(format!("{name}.readList(in)")));
        Self { name: name.to_owned(), boxed: name.to_owned(), read, read_list }
    }

    pub fn list(self) -> Self {
        let read = self.read_list.expect("the items of this list need a message of their own");
        let name = format!("java.util.List<{}>", self.boxed);
        Self { boxed: name.clone(), name, read, read_list: None }
    }

    pub fn nullable(self) -> Self {
        let read = format!("in.flag() ? {} : null", self.read);
        Self { name: self.boxed.clone(), boxed: self.boxed, read, read_list: None }
    }
}

#[track_caller]
pub fn expect_record(record: &Item, definition: &str, fields: &[(Item, JavaType)]) {
    let each = |text: &dyn Fn(&str, &Item, &JavaType) -> String| -> Vec<String> {
        fields
            .iter()
            .map(|(field, ty)| text(&field.name.to_lower_camel_case(), field, ty))
            .collect()
    };
    let tags = each(&|name, field, _| match field.doc {
        [] => String::new(),
        _ => format!(" * @param {name} {}\n", field.text()),
    });
    let java = format!(
        "import jmlfuzz.link.Request;

/**
 * {doc}
{tags} */
public record {name}(
        {components}) {{
    public static {name} read(Request in) {{
        return new {name}(
                {reads});
    }}

    public static java.util.List<{name}> readList(Request in) {{
        java.util.List<{name}> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {{
            all.add(read(in));
        }}
        return all;
    }}
}}
",
        doc = record.text(),
        name = record.name,
        tags = tags.concat(),
        components = each(&|name, _, ty| format!("{} {name}", ty.name)).join(",\n        "),
        reads = each(&|_, _, ty| ty.read.clone()).join(",\n                "),
    );
    let package = package_of(definition);
    expect_in_package(&package, record.name, definition, &java.replace(&format!("{package}."), ""));
}

#[track_caller]
pub fn expect_enum(class: &Item, definition: &str, variants: &[Item]) {
    let variant = |it: &Item| format!("{}    {}", it.member_doc(), it.name.to_shouty_snake_case());
    let java = format!(
        "import jmlfuzz.link.Request;

/** {doc} */
public enum {name} {{
{variants};

    public static {name} read(Request in) {{
        return values()[in.integer()];
    }}
}}
",
        doc = class.text(),
        name = class.name,
        variants = variants.iter().map(variant).collect::<Vec<_>>().join(",\n"),
    );
    expect_in_package(&package_of(definition), class.name, definition, &java);
}

/// Each value is given as its literal.
#[track_caller]
pub fn expect_constants(class: &Item, definition: &str, constants: &[(Item, String)]) {
    let constant = |(item, value): &(Item, String)| {
        let ty = if value.starts_with('"') { "String" } else { "int" };
        format!("{}    public static final {ty} {} = {value};\n", item.member_doc(), item.name)
    };
    let java = format!(
        "/** {doc} */\npublic final class {name} {{\n{constants}\n    private {name}() {{}}\n}}\n",
        doc = class.text(),
        name = class.name,
        constants = constants.iter().map(constant).collect::<String>(),
    );
    expect_in_package(&package_of(definition), class.name, definition, &java);
}
