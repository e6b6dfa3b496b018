//! `xcc fmt` on files, folders and pipes.

use crate::support::Scratch;

const UNTIDY: &str = "let n=8 // size\nfor i in 0..<n{require i<n}";
const TIDY: &str = "let n = 8 // size\nfor i in 0..<n {\n  require i < n\n}\n";

#[test]
fn check_lists_what_formatting_then_rewrites() {
    let scratch = Scratch::with("models/tidy.xcc", TIDY);
    for name in ["models/b.xcc", "models/a/deep.xcc", "models/notes.txt", "models/.hidden/c.xcc"] {
        scratch.write(name, UNTIDY);
    }
    scratch.xcc(&["fmt", "--check", "models"]).exits(1).prints("models/a/deep.xcc\nmodels/b.xcc\n");
    assert_eq!(scratch.read("models/b.xcc"), UNTIDY);

    scratch.xcc(&["fmt", "models"]).exits(0).prints("");
    assert_eq!(scratch.read("models/a/deep.xcc"), TIDY);
    assert_eq!(scratch.read("models/notes.txt"), UNTIDY);
    scratch.xcc(&["fmt", "--check", "models"]).exits(0).prints("");
}

#[test]
fn a_file_with_a_fault_is_left_alone_and_the_others_are_formatted() {
    let scratch = Scratch::with("a.xcc", "let n=(8");
    scratch.write("b.xcc", UNTIDY);
    scratch.xcc(&["fmt", "a.xcc", "b.xcc"]).refuses("this `(` is never closed").says("a.xcc:1:7");
    assert_eq!([scratch.read("a.xcc"), scratch.read("b.xcc")], ["let n=(8", TIDY]);
}

#[test]
fn standard_input_goes_to_standard_output() {
    let scratch = Scratch::with("a.xcc", UNTIDY);
    scratch.sh("xcc fmt - < a.xcc | xcc fmt -").exits(0).prints(TIDY);
}
