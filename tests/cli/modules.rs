//! Programs that declare named modules.

use crate::jars::pack;
use crate::support::{Run, Sandbox};
use serde_json::Value;

fn write_all(sandbox: &Sandbox, files: &[(&str, &str)]) {
    for (name, text) in files {
        sandbox.write(name, text);
    }
}

fn fuzz(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    sandbox.jmlfuzz(&[&["run", "-j", "1", "--seed", "1", "--runs", "5000"], arguments].concat())
}

/// Its one finding needs a service of each kind, a resource, and a sealed type across packages.
const SHOP: [(&str, &str); 7] = [
    (
        "src/shop/module-info.java",
        "import tax.*; module shop { requires tax; requires plain.lib; requires java.logging; uses Rate; }",
    ),
    (
        "src/shop/shop/Item.java",
        "package shop; public sealed interface Item permits shop.kinds.Book {}",
    ),
    (
        "src/shop/shop/kinds/Book.java",
        "package shop.kinds; public record Book() implements shop.Item {}",
    ),
    ("src/shop/shop/fee.txt", "7"),
    (
        "src/shop/shop/Till.java",
        r#"package shop; public class Till {
        //@ ensures \result != 1000;
        public static int total(Item item, int cents) throws java.io.IOException {
            java.util.logging.Logger.getGlobal();
            assert Till.class.getModule().getName().equals("shop") && plain.Unit.class.getModule().isNamed();
            for (tax.Rate rate : java.util.ServiceLoader.load(tax.Rate.class)) { cents += rate.cents(); }
            return cents + Till.class.getResourceAsStream("fee.txt").read() - '0';
        }
        public static void refuse(boolean is) { if (is) { throw new IllegalArgumentException(); } } }"#,
    ),
    (
        "src/city/module-info.java",
        "module city { requires tax; provides tax.Rate with city.Rates.Local; }",
    ),
    (
        "src/city/city/Rates.java",
        "package city; public class Rates { public static class Local {
            public static tax.Rate provider() { return () -> 20; } } }",
    ),
];

fn tax_library() -> Sandbox {
    let sandbox = Sandbox::empty();
    write_all(
        &sandbox,
        &[
            ("tax/module-info.java", "module tax { exports tax; uses tax.Rate; provides tax.Rate with tax.Vat; }"),
            ("tax/Rate.java", "package tax; public interface Rate { int cents(); }"),
            (
                "tax/Vat.java",
                "package tax; public class Vat implements Rate { public int cents() { return 300; }
                public static int first() { return java.util.ServiceLoader.load(Rate.class).iterator().next().cents(); } }",
            ),
        ],
    );
    sandbox.javac(&["-d", "tax-classes", "tax/module-info.java", "tax/Rate.java", "tax/Vat.java"]);
    pack(&sandbox, "tax.jar", "tax-classes");
    sandbox
}

#[test]
fn several_modules_run_with_their_modular_and_automatic_libraries() {
    let sandbox = tax_library();
    write_all(&sandbox, &SHOP);
    sandbox.write("Unit.java", "package plain; public class Unit {}");
    sandbox.javac(&["-d", "plain-classes", "Unit.java"]);
    pack(&sandbox, "plain-lib-1.0.jar", "plain-classes");
    let run = fuzz(&sandbox, &["src", "--classpath", "tax.jar:plain-lib-1.0.jar"]);
    assert_eq!(run.java(), ["shop.Till.total(new shop.kinds.Book(), 673);"], "{}", run.text);
    assert_eq!(run.list("notes"), [] as [Value; 0]);
}

#[test]
fn a_jar_finds_the_services_that_only_its_module_declares() {
    let run = fuzz(&tax_library(), &["tax.jar"]);
    run.expect(0, &[]);
    assert!(run.list("targets").iter().all(|target| target["status"] == "fuzzed"), "{}", run.text);
}

#[test]
fn a_part_of_a_module_runs_in_it_and_a_faulty_declaration_is_said() {
    let source = r#"package a; public class One {
        public static void check() { assert "one".equals(One.class.getModule().getName()); } }"#;
    let sandbox = Sandbox::with("a/One.java", source);
    sandbox.write("module-info.java", "module one { exports a; }");
    fuzz(&sandbox, &["a/One.java"]).expect(0, &[]);
    sandbox.write("module-info.java", "module one { provides Runnable with a.Gone; }");
    fuzz(&sandbox, &["a/One.java"]).expect(1, &["runs on the class path", "a.Gone"]);
}
