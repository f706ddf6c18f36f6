//! `run --changed`, in a real Git repository.

use crate::support::{Run, Sandbox};
use std::process::Command;

const SHOP: &str = "import java.util.function.IntSupplier;

class Shop {
    static final int LIMIT = 10;

    interface Tax { int on(int price); }

    static class Flat implements Tax {
        public int on(int price) { return price / 5; }
    }

    static class Till {
        static int total(Tax tax, int price) { return price > 0 ? tax.on(price) : 0; }

        static int later(int price) { IntSupplier s = () -> round(price); return s.getAsInt(); }

        private static int round(int price) {
            return price < 0 ? 0 : price / 10;
        }

        static boolean isMany(int count) { return count > LIMIT; }
    }
}
";

fn git(sandbox: &Sandbox, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
    sandbox.finish(git.current_dir(sandbox.path(""))).expect(0, &[]);
}

fn targets(run: &Run) -> Vec<&str> {
    run.list("targets").iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn what_has_changed_is_fuzzed_with_what_reaches_it() {
    let sandbox = Sandbox::with("a b/Shop.java", SHOP);
    let run = |old: &str, new: &str| {
        sandbox.write("a b/Shop.java", SHOP.replace(old, new));
        sandbox.fuzz(500, &["--changed", "HEAD"])
    };
    git(&sandbox, &["init", "-q"]);
    git(&sandbox, &["add", "."]);
    git(&sandbox, &["commit", "-q", "-m", "first"]);
    sandbox.fuzz(1, &["--changed", "nowhere"]).expect(2, &["`nowhere` names a commit"]);
    assert!(targets(run("\n\n", "\n\n\n").expect(0, &["no method has changed"])).is_empty());

    let through_lambda = run("price / 10", "10 / price");
    assert_eq!(targets(through_lambda.expect(1, &["by zero"])), ["Shop.Till#later(int)"]);
    assert_eq!(through_lambda.summary["branches"]["total"], 2);
    let through_interface = run("price / 5", "price / 4");
    assert_eq!(targets(&through_interface), ["Shop.Flat#on(int)", "Shop.Till#total(Tax,int)"]);
    through_interface.expect(0, &["2/2 branches of the targets"]);
    sandbox.write("New.java", "class New { static int one() { return 1; } }");
    assert_eq!(targets(&run("LIMIT = 10", "LIMIT = 11")), ["New#one()", "Shop.Till#isMany(int)"]);
}
