//! Programs that are given as jars and class folders.

use crate::support::{Run, Sandbox, jdk_tool};
use serde_json::Value;
use std::fs;

const CODES: &str = r#"package lib;

import java.util.function.IntSupplier;

public class Codes<T extends Comparable<T>> {
    private int size = 1;

    /** @throws NumberFormatException if it is negative */
    public static int check(int code) {
        if (code < 0) return Integer.parseInt("negative");
        return code;
    }

    public static int ratio(int whole) {
        return new IntSupplier() {
            public int getAsInt() { return 100 / (whole - 4711); }
        }.getAsInt();
    }

    public int share(T key) { return 100 / size; }

    void clear() { size = 0; }

    static char first(String text) { return text.charAt(0); }

    public static class Wheel {
        public static void turn(boolean isStuck) { while (isStuck) {} }
    }
}
"#;

pub fn pack(sandbox: &Sandbox, jar: &str, folder: &str) {
    let mut command = jdk_tool("jar");
    command.args(["cf", jar, "-C", folder, "."]).current_dir(sandbox.path("."));
    sandbox.finish(&mut command).expect(0, &[]);
}

fn fuzz(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    let fixed = ["run", "-j", "1", "--seed", "1", "--timeout", "1s", "--runs", "20000"];
    sandbox.jmlfuzz(&[&fixed, arguments].concat())
}

fn sorted_java(run: &Run) -> Vec<String> {
    let mut java = run.java();
    java.sort();
    java
}

#[test]
fn a_jar_is_used_as_its_users_can_and_its_sources_give_the_javadoc() {
    let sandbox = Sandbox::with("src/lib/Codes.java", CODES);
    sandbox.javac(&["-d", "classes", "src/lib/Codes.java"]);
    pack(&sandbox, "codes.jar", "classes");
    let run = fuzz(&sandbox, &["codes.jar"]);
    let words = ["lib/Codes.java:16: exception", "lib/Codes.java:27: hang", "nor Javadoc"];
    run.expect(1, &words);
    let expected = ["Codes.Wheel.turn(true);", "Codes.check(-1);", "Codes.ratio(4711);"];
    assert_eq!(sorted_java(&run), expected.map(|call| format!("lib.{call}")));

    pack(&sandbox, "codes-sources.jar", "src");
    let run = fuzz(&sandbox, &["codes.jar", "--target", "Codes#check", "--target", "Codes#first"]);
    run.expect(1, &["24 | static char first"]);
    assert_eq!(run.java(), [r#"lib.Codes.first("");"#]);
}

#[test]
fn old_classes_without_lines_or_their_libraries_are_fuzzed_as_far_as_they_can_be() {
    let source = "class Gone {}
        class Old {
            static int[] table = new int[3];
            static int get(byte index) { return table[index]; }
            static void set(byte index) { table[index] = 1; }
            static void use(Gone gone) {}
        }";
    let sandbox = Sandbox::with("Old.java", source);
    sandbox.javac(&["-g:none", "-d", "classes", "Old.java"]);
    fs::remove_file(sandbox.path("classes/Gone.class")).unwrap();
    sandbox.write("classes/Torn.class", [0xCA, 0xFE]);
    set_version(&sandbox, "classes/Old.class", 47);
    let run = fuzz(&sandbox, &["classes"]);
    run.expect(1, &["Old.class: exception", "`Gone ", "Torn.class: it is no valid class file"]);
    assert_eq!(run.list("findings").len(), 2, "{}", run.text);

    set_version(&sandbox, "classes/Old.class", 144);
    fuzz(&sandbox, &["classes"]).expect(2, &["compiled for Java 100", "help: set JAVA_HOME"]);
}

#[test]
fn a_finding_is_what_plain_java_shows_and_what_the_jdk_documents_is_none() {
    let source = "import java.util.*;
        public class Rows implements Iterator<String> {
            public boolean hasNext() { return false; }
            public String next() { throw new NoSuchElementException(); }
            public String peek() { throw new NoSuchElementException(); }
            public static int pile(long[] row) { return pile(new long[64]) + row.length; }
            public static void reserve(boolean isWide) { long[] row = new long[isWide ? 1 << 24 : 0]; }
        }";
    let sandbox = Sandbox::with("Rows.java", source);
    sandbox.javac(&["-d", "classes", "Rows.java"]);
    let run = sandbox.jmlfuzz(&[
        "run",
        "classes",
        "-j",
        "1",
        "--runs",
        "500",
        "--seed",
        "1",
        "--jvm-arg=-Xmx64m",
    ]);
    let said =
        |finding: &Value| format!("{} {}", finding["line"], finding["message"].as_str().unwrap());
    let expected = [
        "6 exception not allowed: java.lang.StackOverflowError",
        "7 exception not allowed: java.lang.OutOfMemoryError: Java heap space (with -Xmx64m)",
    ];
    assert_eq!(run.list("findings").iter().map(said).collect::<Vec<_>>(), expected, "{}", run.text);
    assert_eq!(run.list("notes").last().unwrap()["line"], 5, "only `peek` refuses unannounced");
}

fn set_version(sandbox: &Sandbox, class_file: &str, major: u8) {
    let mut bytes = fs::read(sandbox.path(class_file)).unwrap();
    bytes[7] = major;
    sandbox.write(class_file, bytes);
}

#[test]
fn a_jar_that_is_damaged_or_mixed_with_sources_is_refused() {
    let sandbox = Sandbox::with("half.jar", "PK");
    sandbox.write("One.java", "class One {}");
    sandbox.jmlfuzz(&["run", "half.jar"]).expect(2, &["cannot read", "half.jar", "help:"]);
    sandbox.jmlfuzz(&["run", "One.java", "half.jar"]).expect(2, &["libraries go in --classpath"]);
}
