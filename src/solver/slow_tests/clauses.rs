//! Random preconditions, in a class that javac compiles.

use fastrand::Rng;

const PARAMETERS: &str = "int x, long y, byte b, char c, double d, float f, boolean p, int[] a, \
                          int[][] m, /*@ nullable @*/ String s, /*@ nullable @*/ Day e";

const INTEGERS: [&str; 14] = [
    "x",
    "y",
    "b",
    "c",
    "x",
    "y",
    "a.length",
    "0",
    "1",
    "-3",
    "31",
    "Integer.MAX_VALUE",
    "Long.MIN_VALUE",
    "a[0]",
];

/// A capital stands for an integer, a floating-point number or a truth.
const INTEGER_FORMS: [&str; 30] = [
    "I + I",
    "I - I",
    "I * I",
    "I / I",
    "I % I",
    "I & I",
    "I | I",
    "I ^ I",
    "I << I",
    "I >> I",
    "I >>> I",
    "- I",
    "~I",
    "(int) I",
    "(byte) I",
    "(char) I",
    "(short) F",
    "(long) F",
    "(int) F",
    "T ? I : I",
    "a[(int) I & 3]",
    "m[x & 1].length",
    "m[0][b & 1]",
    "s.length()",
    "s.charAt(x & 1)",
    "Math.abs((int) I)",
    "Math.max((long) I, y)",
    "Math.floorMod(x, (int) I)",
    "I + I",
    "I * I",
];

const FLOAT_FORMS: [&str; 10] =
    ["d", "f", "0.1", "F + F", "F - I", "F * F", "F / F", "- F", "(float) I", "Math.abs(F)"];

const TRUTH_FORMS: [&str; 16] = [
    "I < I",
    "I <= I",
    "I % 3 == 1",
    "(I & 2) != 0",
    "I >= 0",
    "F < F",
    "F >= I",
    "F != F",
    "!T",
    "T && T",
    "T || T",
    "T ^ p",
    "s == null",
    "s.isEmpty()",
    "s.endsWith(\"a\")",
    "(I >> 31) > 0",
];

const JML_INTEGER_FORMS: [&str; 7] = [
    "(\\sum int V; 0 <= V && V < a.length; a[V] * I)",
    "(\\num_of int V; 0 < V && V <= a.length && V != x; a[V - 1] > I)",
    "(\\max int V; 0 <= V && V < a.length; a[V])",
    "(\\min int V; 1 <= V && V < m.length; m[V].length)",
    "\\java_math(I * I + I)",
    "(\\let int V = (int) I; V * V)",
    "helper(x, y, b, c, d, f, p, a, m, s, e)",
];

const JML_TRUTH_FORMS: [&str; 7] = [
    "T ==> T",
    "T <==> T",
    "e != Day.TUE",
    "(\\forall int V; 0 <= V && V <= a.length; a[V] > I)",
    "(\\exists int V; b <= V && V < b + 3 && V < a.length; a[V] % 2 == 0 && T)",
    "(\\forall int V; 0 <= V && V < m.length; (\\exists int VV; 0 <= VV < m[V].length; m[V][VV] < I))",
    "(\\exists int V, VV; 0 <= V && V < VV && VV < a.length; a[V] > a[VV])",
];

const HELPER: &str = "{
    long sum = I;
    for (int i = 0; i < a.length; i++) {
        if (a[i] == 1 || T) return i;
        else sum += a[i] ^ I;
    }
    short count = 0;
    for (int[] row : m) count += row.length * 20000;
    while (count > 20000) count >>= 2;
    return sum - count;
}";

struct Writer {
    rng: Rng,
    is_jml: bool,
    variables: usize,
}

impl Writer {
    fn expand(&mut self, form: &str, depth: u32) -> String {
        self.variables += 1;
        let (variable, mut text) = (format!("v{}", self.variables), String::new());
        for word in form.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let (name, rest) =
                word.split_at(word.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
            let expanded = match name {
                "V" | "VV" => format!("{variable}{name}"),
                "I" if depth == 0 => self.one_of(&INTEGERS, &[], 0),
                "F" if depth == 0 => self.one_of(&FLOAT_FORMS[..3], &[], 0),
                "T" if depth == 0 => self.one_of(&TRUTH_FORMS[..5], &[], 0),
                "I" => self.one_of(&INTEGER_FORMS, &JML_INTEGER_FORMS, depth - 1),
                "F" => self.one_of(&FLOAT_FORMS, &[], depth - 1),
                "T" => self.one_of(&TRUTH_FORMS, &JML_TRUTH_FORMS, depth - 1),
                _ => name.to_owned(),
            };
            text.extend([&expanded, rest]);
        }
        text
    }

    fn one_of(&mut self, java: &[&str], jml: &[&str], depth: u32) -> String {
        let forms = [java, if self.is_jml { jml } else { &[] }].concat();
        let form = forms[self.rng.usize(..forms.len())];
        format!("({})", self.expand(form, depth))
    }
}

/// The class `Random`, and the precondition of each of its methods `m0`, `m1` and so on.
pub fn class(seed: u64, methods: usize) -> (String, Vec<String>) {
    let mut writer = Writer { rng: Rng::with_seed(seed), is_jml: false, variables: 0 };
    let helper = writer.expand(HELPER, 0);
    writer.is_jml = true;
    let clauses: Vec<_> = (0..methods).map(|_| writer.expand("T", 2)).collect();
    let method = |(index, clause)| {
        format!("//@ requires {clause};\npublic static void m{index}({PARAMETERS}) {{}}\n")
    };
    let methods: String = clauses.iter().enumerate().map(method).collect();
    let helper =
        format!("private static /*@ spec_public pure @*/ long helper({PARAMETERS}) {helper}");
    (
        format!("public class Random {{\npublic enum Day {{ MON, TUE }}\n{methods}{helper}\n}}"),
        clauses,
    )
}
