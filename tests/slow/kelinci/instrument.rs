//! What `jmlfuzz instrument` reads and writes.

use crate::support::{CRASH, Project, expect};
use std::fmt::Write;
use std::fs;

#[test]
fn a_class_a_folder_and_a_jar_get_the_same_probes() {
    let project = Project::instrumented();
    project.write("bin/notes.txt", "a resource");
    project.write("from-jar/notes.txt", "a resource");
    expect(project.jdk("jar").args(["cf", "plain.jar", "-C", "bin", "."]), 0, "");
    expect(&mut project.instrument("plain.jar", "from-jar"), 0, "2 classes");
    expect(&mut project.instrument("bin/Moody.class", "from-class"), 0, "1 class");
    for output in ["from-jar/Moody.class", "from-class/Moody.class"] {
        assert!(project.read(output) == project.read("bin-instr/Moody.class"), "{output}");
    }
    assert_eq!(project.read("from-jar/notes.txt"), b"a resource");

    for _ in 0..2 {
        expect(&mut project.instrument("plain.jar", "probed.jar"), 0, "");
    }
    assert_eq!(project.serve(&["-cp", "probed.jar"]).run("c").0, CRASH);
}

#[test]
fn the_newest_class_files_of_this_jdk_work_and_the_server_needs_only_java_8() {
    let project = Project::new();
    expect(project.jdk("javac").args(["-d", "bin", "src/Moody.java"]), 0, "");
    expect(&mut project.instrument("bin", "bin-instr"), 0, "");
    assert_eq!(project.serve(&[]).run("c").0, CRASH);
    for package in ["bin-instr/jmlfuzz/kelinci", "bin-instr/edu/cmu/sv/kelinci"] {
        for entry in fs::read_dir(project.path(package)).unwrap() {
            let path = entry.unwrap().path();
            assert_eq!(fs::read(&path).unwrap()[6..8], [0, 52], "{}", path.display());
        }
    }
}

#[test]
fn no_file_of_the_user_is_lost() {
    let project = Project::instrumented();
    let class = project.read("bin/Moody.class");
    std::os::unix::fs::symlink("bin", project.path("link")).unwrap();
    for output in ["bin", "bin/inner", ".", "link", "absent/../bin"] {
        expect(&mut project.instrument("bin", output), 2, "overlaps the input");
    }
    assert!(project.read("bin/Moody.class") == class);

    let own = ["other/Moody.class", "library.jar", "bin-instr/notes.txt"];
    for file in own {
        project.write(file, "mine");
    }
    expect(&mut project.instrument("bin", "other"), 2, "not from an earlier instrumentation");
    expect(&mut project.instrument("bin", "library.jar"), 2, "not from an earlier instrumentation");
    expect(&mut project.instrument("bin", "bin-instr"), 0, "");
    assert_eq!(own.map(|file| project.read(file)), [b"mine"; 3]);
}

#[test]
fn unfit_input_is_named_and_nothing_is_written() {
    let project = Project::instrumented();
    project.write("bin/Broken.class", "text");
    for (input, cause) in [
        ("absent", "cannot read absent"),
        ("src", "holds no class file"),
        ("src/Moody.java", "give -i a readable class file, folder or jar"),
        ("bin", "Broken.class: it is damaged"),
        ("bin-instr", "is instrumented already"),
    ] {
        expect(&mut project.instrument(input, "out"), 2, cause);
    }
    assert!(!project.path("out").exists());
}

#[test]
fn a_method_without_room_for_probes_is_warned_of() {
    let project = Project::new();
    let mut body = String::new();
    for value in 0..4000 {
        writeln!(body, "if (x == {value}) x++;").unwrap();
    }
    project.write("Huge.java", format!("class Huge {{ void table(int x) {{ {body} }} }}"));
    expect(project.jdk("javac").arg("Huge.java"), 0, "");
    expect(&mut project.instrument("Huge.class", "out"), 0, "table in Huge.class is too large");
}
