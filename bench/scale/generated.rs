//! A correct project of any size, in which every method has a contract.

use anyhow::Result;
use std::fmt::Write;
use std::fs;
use tempfile::TempDir;

/// A pair is a static method, which jmlfuzz fuzzes alone, and an instance method.
const PAIRS_PER_CLASS: usize = 10;

pub fn project(methods: usize) -> Result<TempDir> {
    let folder = TempDir::new()?;
    for class in 0..methods / (2 * PAIRS_PER_CLASS) {
        let mut text = format!(
            "public class Tank{class} {{
    //@ public invariant 0 <= level && level <= 1000;
    private /*@ spec_public @*/ int level;
"
        );
        for pair in 0..PAIRS_PER_CLASS {
            let limit = 3 + class + pair;
            write!(
                text,
                r"
    //@ requires values.length <= 16;
    //@ ensures \result == (\num_of int i; 0 <= i && i < values.length; values[i] > {limit});
    public static int above{pair}(int[] values) {{
        int count = 0;
        for (int value : values) {{
            if (value > {limit}) count++;
        }}
        return count;
    }}

    //@ requires 0 <= amount && amount <= {limit};
    //@ assignable level;
    //@ ensures level == Math.min(\old(level) + amount, 1000);
    public void fill{pair}(int amount) {{
        level = level + amount > 1000 ? 1000 : level + amount;
    }}
"
            )?;
        }
        fs::write(folder.path().join(format!("Tank{class}.java")), text + "}\n")?;
    }
    Ok(folder)
}
