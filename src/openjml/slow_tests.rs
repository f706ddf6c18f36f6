//! Most of these need the real OpenJML: `JMLFUZZ_OPENJML_OLD` names the folder of a 0.8 release,
//! and `JMLFUZZ_OPENJML_NEW` that of a 0.21.

use super::compiler::Generation;
use super::installation::Installation;
use super::*;
use crate::error::SetupError;
use crate::jvm::Jdk;
use crate::project::Project;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::{env, fs, thread};
use tempfile::TempDir;

const VALID: Validity = Validity::Valid;
const INVALID: Validity = Validity::Invalid { call: 0 };

const DRIVER: &str = "public class JMLDriver {
    public static void main(String[] words) {
        new Stub().name(Integer.parseInt(words[0]));
    }
}";

const STUB: &str = "public class Stub {
    //@ requires month >= 1 && month <= 12;
    public String name(int month) { return null; }
}";

const TANK: &str = "package plant;
public class Tank {
    public enum Unit { LITRE, GALLON }
    public int level;

    //@ requires level >= 0;
    public Tank(int level) {
        if (level == 77) { System.exit(0); }
        while (level == 78) { }
        if (level == 79) { throw new IllegalStateException(); }
        this.level = level;
    }

    //@ private behavior requires amount <= level;
    public void drain(int amount) { while (level >= 0) { } }

    //@ requires 10 / parts > 0;
    static int split(int parts) { System.exit(1); return 0; }

    //@ requires n >= 0 && (n == 0 || depth(n - 1) < 2);
    public static /*@ pure @*/ int depth(int n) { return n; }

    //@ requires unit == Unit.LITRE;
    //@ requires (\\forall int i; 0 <= i && i < amounts.length; amounts[i] > 0);
    public static void pour(Unit unit, int[] amounts) { }
}";

const QUANTIFIED: &str = "public class Quantified {
    //@ requires (\\forall int i, j; 0 <= i && i < j && j < n; i < j);
    public static void pairs(int n) { }

    //@ requires n < 100;
    //@ requires (\\forall int i; i < n && 0 <= i; i < 5);
    public static void backwards(int n) { }

    //@ requires n > 0;
    public static void plain(int n) { }
}";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn rac_for<'a>(openjml: &OpenJml, project: &'a Project) -> Result<(Rac<'a>, Vec<Note>)> {
    let (launcher, callables) = (&project.executable.launcher, &project.targets.callables);
    Rac::for_sources(
        openjml,
        launcher,
        &project.program,
        callables,
        &[],
        launcher.guard_options(),
        false,
    )
}

fn call(project: &Project, name: &str, operands: &[&[u8]]) -> Vec<u8> {
    let callable = project.targets.callables.iter().find(|callable| callable.name == name);
    [&callable.unwrap().signature.to_le_bytes()[..], &operands.concat()].concat()
}

fn int(value: i32) -> [u8; 4] {
    value.to_le_bytes()
}

fn assert_verdicts(rac: &mut Rac, cases: &[(Vec<u8>, Validity)]) {
    let (inputs, expected): (Vec<_>, Vec<_>) =
        cases.iter().map(|(input, verdict)| (input.as_slice(), *verdict)).unzip();
    assert_eq!(rac.judge(&inputs).unwrap(), expected);
}

fn cause_of<T>(result: Result<T>) -> String {
    result.err().unwrap().downcast::<SetupError>().unwrap().cause
}

#[test]
fn folder_without_openjml_is_a_setup_error() {
    let cause = cause_of(OpenJml::find(Some(folder_with(&[]).path())));
    assert!(cause.contains("--openjml is") && cause.contains("holds neither"), "{cause}");
}

#[test]
fn missing_runtime_jar_is_named() {
    let cause = cause_of(OpenJml::find(Some(folder_with(&[("openjml.jar", "")]).path())));
    assert!(cause.contains("jmlruntime.jar is missing"), "{cause}");
}

fn project_is_rejected_only_by_entry_check_or_exception(home: &Path, openjml: &OpenJml) {
    let files = [("JMLDriver.java", DRIVER), ("Stub.java", STUB), ("Stub.class", "stale")];
    let (folder, launcher) = (folder_with(&files), Launcher::new(Jdk::find().unwrap()).unwrap());
    let (mut rac, notes) =
        Rac::for_project(openjml, &launcher, folder.path(), Vec::new(), false).unwrap();
    assert_eq!(notes, []);
    let (mut per_input, _) =
        Rac::for_project(openjml, &launcher, folder.path(), Vec::new(), true).unwrap();
    for (word, expected) in [("1", true), ("13", false), ("May", false), ("12", true)] {
        assert_eq!(rac.accepts_arguments("JMLDriver", &[word.into()]).unwrap(), expected);
        assert_eq!(per_input.accepts_arguments("JMLDriver", &[word.into()]).unwrap(), expected);
        assert!(rac.process.is_some() && per_input.process.is_none());
    }
    assert!(cause_of(rac.accepts_arguments("Absent", &[])).contains("ClassNotFound"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len());

    let classes = PathBuf::from(&rac.compiled.setup.class_path[0]);
    let installation = Installation::find(Some(home)).unwrap();
    for (word, status) in [("5", 0), ("0", 1)] {
        let arguments = ["JMLDriver".into(), word.into()];
        assert_eq!(runrac::run_in(&classes, &installation, &arguments).unwrap(), status);
    }
}

fn sources_are_judged_without_making_the_last_call(_: &Path, openjml: &OpenJml) {
    let folder = folder_with(&[("Tank.java", TANK)]);
    let project = Project::for_test(folder.path()).unwrap();
    let (mut rac, notes) = rac_for(openjml, &project).unwrap();
    assert_eq!(notes, []);
    let one = |name, value| call(&project, name, &[&int(value)]);
    let drain = |level, amount| {
        [one("<init>", level), call(&project, "drain", &[&[2, 0, 0], &int(amount)])].concat()
    };
    let litre = "LITRE".bytes().fold(0, |hash, letter| hash * 31 + i32::from(letter));
    let pour = |amount| call(&project, "pour", &[&[0], &int(litre), &[0], &int(1), &int(amount)]);
    let cases = [
        (one("<init>", 77), VALID),
        (one("<init>", -1), INVALID),
        (drain(5, 5), VALID),
        (drain(5, 6), Validity::Invalid { call: 1 }),
        (drain(-1, -2), INVALID),
        (drain(77, 0), Validity::Unknown),
        (drain(78, 0), Validity::Unknown),
        (drain(79, 100), VALID),
        (one("split", 2), VALID),
        (one("split", 0), INVALID),
        (one("depth", 2), VALID),
        (one("depth", 3), INVALID),
        (pour(200), VALID),
        (pour(-200), INVALID),
        (vec![1, 2], Validity::Unknown),
    ];
    assert_verdicts(&mut rac, &cases);
    let mut per_input = Rac { per_input: true, ..rac };
    thread::scope(|scope| scope.spawn(move || assert_verdicts(&mut per_input, &cases[..4])).join())
        .unwrap();
}

fn clauses_that_cannot_run_are_noted_by_line(_: &Path, openjml: &OpenJml) {
    let folder = folder_with(&[("Quantified.java", QUANTIFIED)]);
    let project = Project::for_test(folder.path()).unwrap();
    let (mut rac, notes) = rac_for(openjml, &project).unwrap();
    for (line, words) in [(2, "takes it for false"), (6, "VerifyError")] {
        let place = Some(project.program.files[0].at_line(Some(line)));
        let is_it = |note: &Note| note.location == place && note.message().contains(words);
        assert!(notes.iter().any(is_it), "{notes:#?}");
    }
    let one = |name, value| call(&project, name, &[&int(value)]);
    let cases = [
        (one("backwards", 1), Validity::Unknown),
        (one("plain", 1), VALID),
        (one("plain", 0), INVALID),
    ];
    assert_verdicts(&mut rac, &cases);
}

fn mistake_in_a_contract_names_the_users_file(_: &Path, openjml: &OpenJml) {
    let folder = folder_with(&[("Stub.java", &STUB.replace("month >= 1", "moth >= 1"))]);
    let launcher = Launcher::new(Jdk::find().unwrap()).unwrap();
    let cause = cause_of(Rac::for_project(openjml, &launcher, folder.path(), Vec::new(), false));
    assert!(cause.contains(&format!("{}/Stub.java:2: error", folder.path().display())), "{cause}");
}

#[test]
#[ignore = "needs OpenJML 0.8 in JMLFUZZ_OPENJML_OLD"]
fn broken_runtime_jar_fails_the_canary() {
    let home = home("JMLFUZZ_OPENJML_OLD");
    let folder = folder_with(&[("jmlruntime.jar", "")]);
    fs::copy(home.join("openjml.jar"), folder.path().join("openjml.jar")).unwrap();
    let cause = cause_of(OpenJml::find(Some(folder.path())));
    assert!(cause.contains("cannot compile a one-line contract"), "{cause}");
}

#[test]
#[ignore = "needs OpenJML 0.21 in JMLFUZZ_OPENJML_NEW"]
fn openjml_that_writes_no_entry_checks_fails_the_canary() {
    let home = home("JMLFUZZ_OPENJML_NEW");
    let wrapper = format!(
        "#!/bin/sh\nexec '{}/openjml' \"$@\" --no-rac-precondition-entry\n",
        home.display()
    );
    let folder = folder_with(&[("openjml", &wrapper)]);
    fs::set_permissions(folder.path().join("openjml"), fs::Permissions::from_mode(0o700)).unwrap();
    for name in ["jmlruntime.jar", "openjml-java"] {
        symlink(home.join(name), folder.path().join(name)).unwrap();
    }
    let cause = cause_of(OpenJml::find(Some(folder.path())));
    assert!(cause.contains("lets a false precondition pass"), "{cause}");
}

fn home(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

/// Runs each of the named functions as a test against each generation of OpenJML.
macro_rules! with_each_generation {
    ($($test:ident),*) => {
        with_each_generation!(old, Old, "JMLFUZZ_OPENJML_OLD", "needs OpenJML 0.8 in JMLFUZZ_OPENJML_OLD": $($test),*);
        with_each_generation!(new, New, "JMLFUZZ_OPENJML_NEW", "needs OpenJML 0.21 in JMLFUZZ_OPENJML_NEW": $($test),*);
    };
    ($module:ident, $generation:ident, $variable:literal, $reason:literal: $($test:ident),*) => {
        mod $module {
            use super::{Generation, OpenJml, home};
            use std::sync::LazyLock;

            static OPENJML: LazyLock<OpenJml> = LazyLock::new(|| OpenJml::find(Some(&home($variable))).unwrap());

            #[test]
            #[ignore = $reason]
            fn probing_tells_the_generation() {
                assert_eq!(OPENJML.compiler.generation, Generation::$generation);
            }

            $(
                #[test]
                #[ignore = $reason]
                fn $test() {
                    super::$test(&home($variable), &OPENJML);
                }
            )*
        }
    };
}

with_each_generation!(
    project_is_rejected_only_by_entry_check_or_exception,
    sources_are_judged_without_making_the_last_call,
    clauses_that_cannot_run_are_noted_by_line,
    mistake_in_a_contract_names_the_users_file
);
