//! Programs that declare named modules.

use crate::project::jars::pack;
use crate::support::{Run, Sandbox, repository};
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
        public static void refuse(boolean is) throws IllegalArgumentException { if (is) { throw new IllegalArgumentException(); } } }"#,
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
fn the_modules_of_a_maven_project_run_as_java_modules() {
    let shop = Sandbox::copy_of(&repository("tests/projects/shop"));
    let orders = "module shop.orders {
        requires static lombok; requires shop.money; requires org.apache.commons.lang3;
        uses shop.orders.Rebate; provides shop.orders.Rebate with shop.orders.club.Club; }";
    let rebate = r"package shop.orders; public sealed interface Rebate permits shop.orders.club.Club {
        //@ ensures \result != 5;
        static int percent(int years) {
            assert org.apache.commons.lang3.Range.class.getModule().isNamed();
            return years + java.util.ServiceLoader.load(Rebate.class).findFirst().get().hashCode();
        } }";
    let club = "package shop.orders.club; public final class Club implements shop.orders.Rebate {
        public int hashCode() { return 2; } }";
    write_all(
        &shop,
        &[
            ("pom.xml", &shop.read("pom.xml").replace("release>11<", "release>17<")),
            (
                "money/src/main/java/module-info.java",
                "module shop.money { requires static lombok; exports shop.money; }",
            ),
            ("orders/src/main/java/module-info.java", orders),
            ("orders/src/main/java/shop/orders/Rebate.java", rebate),
            ("orders/src/main/java/shop/orders/club/Club.java", club),
        ],
    );
    let run = fuzz(&shop, &[".", "--target", "Rebate"]);
    assert_eq!(run.java(), ["shop.orders.Rebate.percent(3);"], "{}", run.text);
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
