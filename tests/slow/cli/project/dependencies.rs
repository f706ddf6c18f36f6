//! The classes of dependencies guide the search, and run as they would without probes.

use crate::project::jars::pack;
use crate::support::{Run, Sandbox, jdk_tool};
use serde_json::{Value, json};
use std::fs;

/// Only coverage gets past the first bytes, and only a constant past the hash.
const HEADER: &str = r#"package lib;
public class Header {
    public static void parse(byte[] b) {
        if (b.length > 3 && (b[0] ^ 7) == 'F' && (b[1] ^ 7) == 'U' && (b[2] ^ 7) == 'Z' && (b[3] ^ 7) == 'Z') {
            throw new IllegalStateException("reserved");
        }
    }
    public static int rank(long code) { return code == 0x5eed_cafe_f00dL * 3 + Header.class.getName().length() ? 0 : 1; }
    public static int weight(String word) { return java.util.Set.of("open sesame", "abracadabra").contains(word) ? 0 : 1; }
}"#;

const HARNESS: &str = "class Harness { public static void fuzzerTestOneInput(byte[] data) { lib.Header.parse(data); } }";

/// The library is compiled into `classes`, and the program lies in `src`.
fn with_library(library: &str, program: &str) -> Sandbox {
    let sandbox = Sandbox::with("lib/Header.java", library);
    sandbox.javac(&["-d", "classes", "lib/Header.java"]);
    sandbox.write("src/Program.java", program);
    sandbox
}

fn fuzz(sandbox: &Sandbox, class_path: &str, arguments: &[&str]) -> Run {
    let fixed = ["run", "src", "--seed", "1", "--timeout", "3s", "--classpath", class_path];
    sandbox.jmlfuzz(&[&fixed, arguments].concat())
}

fn tool(sandbox: &Sandbox, name: &str, arguments: &str) {
    let mut command = jdk_tool(name);
    sandbox
        .finish(command.args(arguments.split(' ')).current_dir(sandbox.path(".")))
        .expect(0, &[]);
}

#[test]
fn a_dependency_guides_a_driver_repeatably_and_adds_no_branch_to_the_summary() {
    let sandbox = with_library(HEADER, HARNESS);
    let search = || {
        let run =
            fuzz(&sandbox, "classes", &["--driver", "Harness", "-j", "1", "--runs", "200000"]);
        run.expect(1, &["Program.java:1", "reserved", " 0/0 branches"]);
        let queue = sandbox.saved("queue");
        fs::remove_dir_all(sandbox.path("fuzzer-out")).unwrap();
        queue
    };
    assert_eq!(search(), search());
}

#[test]
fn the_comparisons_and_constants_of_a_dependency_guide_methods_on_several_workers() {
    let program = "class Shop {
        static int byCode(long code) { return 100 / lib.Header.rank(code); }
        static int byWord(String word) { return 100 / lib.Header.weight(word); } }";
    let sandbox = with_library(HEADER, program);
    let run = fuzz(&sandbox, "classes", &["-j", "2", "--runs", "200000"]);
    run.expect(1, &["Program.java:2: exception", "Program.java:3: exception"]);
}

#[test]
fn long_work_in_a_dependency_is_not_cut_off_and_its_exits_are_still_found() {
    let library = "package lib; public class Header {
        public static int stretch(int key) { for (int i = 0; i < 5_000_000; i++) { key = key * 31 + i; } return key; }
        public static void quit(boolean now) { if (now) { System.exit(3); } } }";
    let program = "class Keys {
        //@ ensures \\result != 7;
        static int derive(int key) { lib.Header.stretch(key); return key; }
        static void close(boolean now) { lib.Header.quit(now); } }";
    let sandbox = with_library(library, program);
    let run = fuzz(&sandbox, "classes", &["-j", "1", "--runs", "150", "--target", "Keys#derive"]);
    run.expect(1, &["Keys.derive(7);"]);
    assert_eq!(run.list("notes"), [] as [Value; 0]);
    let run = fuzz(&sandbox, "classes", &["-j", "1", "--runs", "4", "--target", "Keys#close"]);
    run.expect(1, &["ends the JVM"]);
}

/// So that no clock decides, the library asks the agent whether it has probes, and then never ends.
#[test]
fn calls_that_probes_make_too_slow_are_checked_without_them() {
    let library = r#"package lib; public class Header { public static void work() throws Exception {
        while (Class.forName("jmlfuzz.runtime.Startup").getField("registry").get(null) != null) {} } }"#;
    let program = "class Keys {
        //@ ensures \\result != 7;
        static int derive(int key) throws Exception { lib.Header.work(); return key; } }";
    let run = fuzz(&with_library(library, program), "classes", &["-j", "1", "--runs", "2000"]);
    run.expect(1, &["Keys.derive(7);", "dependencies do not guide the search in Keys"]);
    assert_eq!(run.list("notes").len(), 1, "{}", run.text);
}

#[test]
fn a_signed_sealed_multi_release_jar_gets_probes_and_keeps_its_nature() {
    let nature = r#"Class<?> own = Header.class;
        if (own.getSigners() == null || !own.getPackage().isSealed() || !"4.2".equals(own.getPackage().getImplementationVersion())
            || !own.getProtectionDomain().getCodeSource().getLocation().getPath().endsWith("/lib.jar")) { return; }
        if (b.length > 3"#;
    let old = "package lib; public class Header { public static void parse(byte[] b) {} }";
    let sandbox = with_library(old, HARNESS);
    sandbox.write("new/Header.java", HEADER.replace("if (b.length > 3", nature));
    sandbox.javac(&["-d", "classes/META-INF/versions/17", "--release", "17", "new/Header.java"]);
    sandbox.write("manifest", "Multi-Release: true\nSealed: true\nImplementation-Version: 4.2\n");
    tool(&sandbox, "jar", "cfm lib.jar manifest -C classes lib");
    let mut jar = zip::ZipWriter::new_append(
        fs::File::options().read(true).write(true).open(sandbox.path("lib.jar")).unwrap(),
    )
    .unwrap();
    let versioned = "META-INF/versions/17/lib/Header.class";
    jar.start_file(versioned, zip::write::SimpleFileOptions::default()).unwrap();
    std::io::copy(&mut fs::File::open(sandbox.path("classes").join(versioned)).unwrap(), &mut jar)
        .unwrap();
    jar.finish().unwrap();
    let store = "-keystore keys -storepass secret";
    tool(&sandbox, "keytool", &format!("-genkeypair {store} -alias a -keyalg EC -dname CN=a"));
    tool(&sandbox, "jarsigner", &format!("{store} lib.jar a"));
    let arguments = ["--driver", "Harness", "-j", "1", "--runs", "200000", "--fail-fast"];
    let run = fuzz(&sandbox, "lib.jar", &arguments);
    assert_eq!(run.expect(1, &["reserved"]).list("notes"), [] as [Value; 0]);
}

#[test]
fn code_that_has_no_room_for_probes_runs_and_is_said_once_it_is_used() {
    let tests = "if (n == 1) { n++; }".repeat(6000);
    let library = format!(
        "package lib; public class Header {{ public static int sort(int n) {{ {tests} return n; }} }}
        class Idle {{ static int sort(int n) {{ {tests} return n; }} }}"
    );
    let sandbox = with_library(
        &library,
        "class Use { static int of(int n) { return 1 / lib.Header.sort(n); } }",
    );
    pack(&sandbox, "lib.jar", "classes");
    let run = fuzz(&sandbox, "lib.jar", &["-j", "1", "--runs", "100"]);
    let notes = run.expect(1, &["Use.of(0);"]).list("notes");
    let said: Vec<_> = notes.iter().map(|note| json!([note["kind"], note["message"]])).collect();
    let message = "lib.Header#sort in a dependency does not guide the search: the code is too large for probes";
    assert_eq!(said, [json!(["uninstrumented", message])]);
}

#[test]
fn a_library_s_loader_that_sees_only_the_jdk_runs_the_program_s_classes() {
    let library = r#"package lib; public class Header extends ClassLoader {
        public Header() { super(null); }
        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (name.startsWith("java.")) { return super.loadClass(name); }
            if (!name.equals("Halver")) { throw new ClassNotFoundException(name); }
            try (var in = Header.class.getResourceAsStream("/Halver.class")) {
                byte[] code = in.readAllBytes();
                return defineClass(name, code, 0, code.length);
            } catch (java.io.IOException e) { throw new ClassNotFoundException(name, e); }
        } }"#;
    let program = r#"class Host { static int share(int n) throws ReflectiveOperationException {
        Object plugin = new lib.Header().loadClass("Halver").getConstructor().newInstance();
        return 100 / ((java.util.function.IntUnaryOperator) plugin).applyAsInt(n); } }"#;
    let sandbox = with_library(library, program);
    sandbox.write(
        "src/Halver.java",
        "public class Halver implements java.util.function.IntUnaryOperator {
            public int applyAsInt(int n) { return n / 2; } }",
    );
    let run = fuzz(&sandbox, "classes", &["-j", "1", "--runs", "50", "--target", "Host"]);
    run.expect(1, &["Host.share(0);", "/ by zero"]);
}
