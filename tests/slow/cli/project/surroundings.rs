//! What the machine, the JDK and the program's own loaders must not change.

use crate::support::{Sandbox, jdk_tool, repository};
use std::fs;
use std::process::Command;

const TITLE: &str = r#"class Title {
    //@ ensures \result.equals("TITLE") && Runtime.getRuntime().maxMemory() > 500000000;
    static String shout() { return "title".toUpperCase(); }
    static int initial(int Index) { return "I".charAt(Index % 2); }
}"#;

#[test]
fn java_options_a_turkish_locale_and_spaces_in_paths_change_nothing() {
    let expected = Sandbox::with("Title.java", TITLE).fuzz(2000, &[]).summary;
    let sandbox = Sandbox::with("Title.java", TITLE);
    let folder = sandbox.cache.path().join("Program Files (x86)");
    fs::create_dir(&folder).unwrap();
    let copied = Command::new("cp").arg(env!("CARGO_BIN_EXE_jmlfuzz")).arg(&folder).status();
    assert!(copied.unwrap().success());
    let mut command = Command::new(folder.join("jmlfuzz"));
    command.args(["run", ".", "-j1", "--seed=1", "--runs=2000"]).current_dir(sandbox.path(""));
    command.env("TMPDIR", &folder).env("XDG_CACHE_HOME", &folder).env("LC_ALL", "tr_TR.UTF-8");
    command.env("JAVA_TOOL_OPTIONS", "-Xms2g -XX:+UseParallelGC -Duser.language=tr");
    command
        .env("_JAVA_OPTIONS", "-Xmx64m -Duser.language=tr")
        .env("JDK_JAVA_OPTIONS", "-Xnonsense");
    let run = sandbox.finish(&mut command);
    for field in ["findings", "notes", "branches", "targets"] {
        assert_eq!(run.summary[field], expected[field], "{}", run.text);
    }
    assert_eq!(run.java(), ["Title.initial(1);"]);

    // Asked for, the locale is the program's, and still not the agent's.
    let turkish = sandbox.fuzz(2000, &["--jvm-arg=-Duser.language=tr", "-o", "other"]);
    turkish.expect(1, &["Title.shout();", "Title.initial(1);"]);
}

#[test]
fn names_beyond_ascii_work_without_a_locale() {
    let source = "package maß; public class Größe {
        public static int teile(int n) { return Zahl.zehn() / n; } }";
    let sandbox = Sandbox::with("Büro/maß/Größe.java", source);
    sandbox
        .write("Zahl.java", "package ma\\u00df; class Zahl { static int zehn() { return 10; } }");
    let mut javac = jdk_tool("javac");
    javac
        .args(["-d", "Bücher", "Zahl.java"])
        .env("LC_ALL", "C.UTF-8")
        .current_dir(sandbox.path(""));
    sandbox.finish(&mut javac).expect(0, &[]);
    fs::create_dir(sandbox.path("Müll")).unwrap();
    let jmlfuzz = |locale: Option<&str>, arguments: &[&str]| {
        let mut command = sandbox.command(arguments);
        command.env_remove("LANG").env_remove("LC_CTYPE").env_remove("LC_ALL");
        command.envs(locale.map(|name| ("LC_ALL", name))).env("TMPDIR", sandbox.path("Müll"));
        sandbox.finish(&mut command)
    };
    jmlfuzz(None, &["run", "Büro", "--classpath", "Bücher", "-j1", "--runs=500"])
        .expect(1, &["maß.Größe.teile(0);"]);
    let file = "fuzzer-out/junit/maß/GrößeTest.java";
    jmlfuzz(Some("C"), &["junit"]).expect(0, &[file, "passing, 1 failing"]);
    let whole = sandbox.read(file);
    jmlfuzz(Some("xx_XX.UTF-8"), &["junit", "--only=failing"]).expect(0, &[file]);
    assert_eq!(sandbox.read(file), whole);
}

#[test]
fn maven_builds_in_a_folder_beyond_ascii_without_a_locale() {
    let sandbox = Sandbox::copy_of(&repository("tests/projects/legacy"));
    fs::create_dir(sandbox.path("Büro")).unwrap();
    for name in ["pom.xml", "src"] {
        fs::rename(sandbox.path(name), sandbox.path("Büro").join(name)).unwrap();
    }
    sandbox
        .finish(sandbox.command(&["list", "Büro"]).env("LC_ALL", "C"))
        .expect(0, &["legacy.Span"]);
}

#[test]
fn a_jvm_argument_arrives_whole_and_is_on_no_command_line() {
    let source = r#"class Key { static void check() throws Exception {
        assert System.getProperty("key").equals("a \"b\" #c\\n\nd");
        assert !java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/cmdline")).contains("-Dkey");
        assert Boolean.getBoolean("filed"); } }"#;
    let sandbox = Sandbox::with("Key.java", source);
    sandbox.write("options", "-Dfiled=true");
    let file = format!("--jvm-arg=@{}", sandbox.path("options").display());
    sandbox.fuzz(10, &["--jvm-arg=-Dkey=a \"b\" #c\\n\nd", &file]).expect(0, &[]);
}

#[test]
fn jvm_arguments_reach_every_jvm_that_runs_the_program() {
    let source = r#"class Gate {
        static void stall(boolean on) { while (on && Boolean.getBoolean("gate")) {} }
        static int split(int n) { return Boolean.getBoolean("gate") && n > 3 ? 1 / (n - 7) : 0; } }"#;
    let sandbox = Sandbox::with("Gate.java", source);
    let arguments = ["run", ".", "-j2", "--runs=20000", "--timeout=1s", "--jvm-arg=-Dgate=true"];
    let shown = ["Gate.stall(true);", "Gate.split(7);", "2 findings"];
    assert_eq!(sandbox.jmlfuzz(&arguments).expect(1, &shown).summary["branches"]["covered"], 4);
    sandbox.jmlfuzz(&["replay"]).expect(1, &shown);
}

#[test]
fn the_program_sees_the_jdk_and_its_class_path_as_under_plain_java() {
    let source = r#"public class Probe {
        public static void internals() {
            try { String.class.getDeclaredField("value").setAccessible(true); assert false; }
            catch (java.lang.reflect.InaccessibleObjectException | NoSuchFieldException denied) {}
            Module own = Probe.class.getModule();
            for (Module module : ModuleLayer.boot().modules()) for (String name : module.getPackages())
                assert module.isExported(name, own) == module.isExported(name)
                    && module.isOpen(name, own) == module.isOpen(name) : name;
        }
        public static void paths() throws ClassNotFoundException {
            assert ClassLoader.getSystemResource("note.txt") != null;
            assert ClassLoader.getSystemClassLoader().loadClass("Probe") != null;
            assert Probe.class.getProtectionDomain().getCodeSource().getLocation() != null;
            assert java.util.random.RandomGenerator.of("L64X128MixRandom") != null;
        }
        static int calls;
    }"#;
    let sandbox = Sandbox::with("Probe.java", source);
    sandbox.write("note.txt", "");
    let run = sandbox.fuzz(300, &[]);
    assert!(
        run.expect(0, &[]).list("notes").iter().all(|note| note["kind"] == "slow"),
        "{}",
        run.text
    );
}

#[test]
fn classes_in_the_programs_own_loaders_steer_the_search() {
    let source = r#"import java.net.*; import java.util.function.IntUnaryOperator;
    public class Host {
        public static class Plugin implements IntUnaryOperator {
            public int applyAsInt(int n) { return n == 123456789 ? 1 / (n - n) : 0; }
        }
        static class Greedy extends ClassLoader {
            Greedy() { super(Host.class.getClassLoader()); }
            protected Class<?> loadClass(String name, boolean link) throws ClassNotFoundException {
                Class<?> known = findLoadedClass(name);
                try (var in = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
                    if (known != null || in == null || name.startsWith("java.")) return super.loadClass(name, link);
                    byte[] bytes = in.readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (java.io.IOException e) { throw new ClassNotFoundException(name); }
            }
        }
        private static IntUnaryOperator plugin(ClassLoader loader) {
            try { return (IntUnaryOperator) loader.loadClass("Host$Plugin").getConstructor().newInstance(); }
            catch (ReflectiveOperationException e) { throw new IllegalStateException(e); }
        }
        static final URL HOME = Host.class.getProtectionDomain().getCodeSource().getLocation();
        static final IntUnaryOperator ALONE = plugin(new URLClassLoader(new URL[] {HOME}, null));
        static final IntUnaryOperator GREEDY = plugin(new Greedy());
        public static int alone(int n) { return ALONE.applyAsInt(n); }
        public static int greedy(int n) { return GREEDY.applyAsInt(n); }
    }"#;
    for method in ["alone", "greedy"] {
        let sandbox = Sandbox::with("src/Host.java", source);
        let run = sandbox.fuzz(20_000, &["--target", &format!("Host#{method}")]);
        assert_eq!(run.java(), [format!("Host.{method}(123456789);")], "{}", run.text);
        // Both ways through the plugin were each new to the search.
        assert!(sandbox.saved("queue").len() >= 2, "{}", run.text);
    }
}

#[test]
fn a_class_that_is_too_new_or_lacks_its_references_is_no_finding() {
    let source = "class Base {} class Left extends Base {} class Right extends Base {}
        class Future { static int get() { return 1; } }
        class Mixed {
            static Object pick(boolean left) { return left ? new Left() : new Right(); }
            static int ask() { try { return Future.get(); } catch (Error e) { throw new IllegalStateException(e); } }
            static int share(int n) { return 10 / n; }
        }";
    let sandbox = Sandbox::with("Mixed.java", source);
    sandbox.javac(&["-d", "classes", "Mixed.java"]);
    for gone in ["Base", "Left", "Right"] {
        fs::remove_file(sandbox.path(format!("classes/{gone}.class"))).unwrap();
    }
    let mut future = fs::read(sandbox.path("classes/Future.class")).unwrap();
    future[7] = 144;
    sandbox.write("classes/Future.class", &future);
    let run = sandbox.jmlfuzz(&["run", "classes", "-j1", "--seed=1", "--runs=2000"]);
    assert!(run.text.contains("Future.class: uninstrumented"), "{}", run.text);
    assert!(run.java().iter().all(|java| java == "Mixed.share(0);"), "{}", run.text);
    let instrumented = sandbox.jmlfuzz(&["instrument", "-i", "classes", "-o", "instrumented"]);
    instrumented.expect(0, &["Future.class is uninstrumented"]);
    assert_eq!(fs::read(sandbox.path("instrumented/Future.class")).unwrap(), future);
}

#[test]
fn the_jdk_is_refused_with_the_reason() {
    let sandbox = Sandbox::with(
        "copy/java/util/Stack.java",
        "package java.util; class Stack { void f() {} }",
    );
    sandbox.write("own/A.java", "class A { void f() {} }");
    sandbox.javac(&[
        "--patch-module",
        "java.base=copy",
        "-d",
        "classes",
        "copy/java/util/Stack.java",
    ]);
    for arguments in [
        &["run", "copy"][..],
        &["run", "classes"],
        &["run", "own", "--target", "java.util.ArrayList"],
        &["instrument", "-i", "classes", "-o", "out"],
    ] {
        sandbox
            .jmlfuzz(arguments)
            .expect(2, &["is part of the JDK", "the probes themselves run on it"]);
    }
}

#[test]
fn what_is_beyond_a_limit_is_refused_by_name() {
    let sandbox = Sandbox::with("big/Big.java", format!("class Big {{}}{}", " ".repeat(16 << 20)));
    sandbox.jmlfuzz(&["run", "big"]).expect(2, &["Big.java is larger than 16 MiB", "help:"]);
    let deep = format!(
        "class Deep {{\n//@ ensures {}true{};\nvoid f() {{}} }}",
        "(".repeat(9999),
        ")".repeat(9999)
    );
    sandbox.write("deep/Deep.java", deep);
    sandbox.jmlfuzz(&["run", "deep", "--strict"]).expect(2, &["more than 256 levels"]);
    sandbox.jmlfuzz(&["run", "deep", "--max-len", "1048577"]).expect(2, &["1048576"]);
    fs::File::create(sandbox.path("input")).unwrap().set_len(1 << 40).unwrap();
    sandbox.jmlfuzz(&["replay", "input", "--sources", "deep"]).expect(2, &["larger than 64 MiB"]);
}
