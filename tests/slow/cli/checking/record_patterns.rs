//! Record patterns, which need JDK 21 or later.

use crate::support::{Sandbox, jdk_tool};

const SHAPES: &str = "class Shapes {
    sealed interface Shape permits Disc, Box {}
    record Disc(int radius) implements Shape {}
    record Box(int width, long height) implements Shape {}
    record Pair(Shape a, Shape b) {}

    static boolean isWide(Shape shape) { return shape instanceof Box(int w, long h) && w > h; }

    static int rank(Pair pair) {
        return switch (pair) {
            case Pair(Disc(int radius), Disc other) -> 1;
            case Pair(Disc disc, Box(var width, var height)) when width > 3 -> 2;
            case Pair(Disc disc, Box box) -> 3;
            case Pair(Box box, Shape other) -> 4;
        };
    }
}";

#[test]
fn only_the_branches_that_the_source_shows_are_counted() {
    let sandbox = Sandbox::with("Shapes.java", SHAPES);
    if sandbox.finish(jdk_tool("javac").args(["--release", "21", "-version"])).status != 0 {
        eprintln!("skipped: this JDK has no record patterns");
        return;
    }
    // Two each for the instanceof, the comparison, the guard and the first component; three for
    // the second component.
    sandbox.fuzz(30_000, &[]).expect(0, &[" 11/11 branches"]);
}
