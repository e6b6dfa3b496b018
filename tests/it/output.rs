//! Nothing lost, nothing injected.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Run, Scratch, on_model, xcc};

#[test]
fn no_input_is_overwritten_under_any_name() {
    let files = [
        ("m.xcc", "import \"i.xcc\" param n = 1 param k = 1 var x in 1..n + len(read(\"r.txt\"))"),
        ("i.xcc", "let unused = 1"),
        ("r.txt", "abc"),
        ("d.txt", "2"),
        ("e.txt", "3"),
    ];
    let scratch = Scratch::new();
    for (name, text) in files {
        scratch.write(name, text);
    }
    scratch.sh("ln -s m.xcc soft && ln m.xcc hard && mkdir sub").exits(0);
    for target in ["m.xcc", "sub/../m.xcc", "soft", "hard", "i.xcc", "r.txt", "d.txt"] {
        for command in ["compile -o", "solve -o", "count -o", "solve --svg"] {
            let run = scratch.sh(&format!("xcc {command} {target} m.xcc -D n=@d.txt"));
            run.refuses("which is an input");
        }
    }
    scratch.sh("xcc count m.xcc --each k=@e.txt -o e.txt").refuses("which is an input");
    scratch.sh("xcc compile - -o m.xcc < m.xcc").refuses("which is an input");
    for (name, text) in files {
        assert_eq!(scratch.read(name), text);
    }
}

#[test]
fn a_failure_leaves_the_old_file_and_no_other() {
    let scratch = Scratch::with("out", "old");
    scratch.write("m.xcc", "param n = 1 assert n < 3, \"too large\"");
    scratch.xcc(&["compile", "m.xcc", "-D", "n=3", "-o", "out"]).refuses("too large");
    scratch.xcc(&["count", "m.xcc", "--sweep", "n=1..3", "-o", "out"]).refuses("too large");
    scratch.xcc(&["solve", "std.queens", "-o", "out", "--svg", "./out"]).refuses("two outputs");
    scratch.xcc(&["compile", "m.xcc", "-o", "absent/out"]).refuses("cannot write `absent/out`");
    scratch.xcc(&["compile", "m.xcc", "-o", "absent/"]).refuses("cannot write `absent/`");
    // A quota on file size fails a write part of the way through, as a full disk does.
    let quota = "trap '' XFSZ; ulimit -f 1; xcc compile std.queens -D n=20 -o out";
    scratch.sh(quota).refuses("cannot write `out`");
    assert_eq!(scratch.read("out"), "old");
    assert_eq!(scratch.names(), ["m.xcc", "out"]);
}

#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    let scratch = Scratch::with("real", "old");
    let script = "chmod 640 real && ln -s real link && ln -s new dangling && umask 022 \
                  && xcc count std.queens -o link && xcc count std.queens -o dangling";
    scratch.sh(script).exits(0).prints("");
    let mode = |name| scratch.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("real"), mode("new")], [0o640, 0o644]);
    assert_eq!([scratch.read("real"), scratch.read("new")], ["92\n", "92\n"]);
    assert!(scratch.path("link").is_symlink() && scratch.path("dangling").is_symlink());
}

#[test]
fn devices_and_pipes_are_written_in_place() {
    let scratch = Scratch::with("log", "before\n");
    scratch.xcc(&["count", "std.queens", "-o", "/dev/stdout"]).counts(92);
    scratch.xcc(&["count", "std.queens", "-o", "-"]).counts(92);
    scratch.sh("xcc count std.queens -o /dev/stdout >> log; cat log").prints("before\n92\n");
    scratch.sh("mkfifo p; cat p & xcc count std.queens -o p; wait; test -p p").counts(92);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for command in ["solve std.queens -D n=20 --all --json", "compile std.queens -D n=99"] {
        let run = Scratch::new().sh(&format!("{{ xcc {command}; echo $? >&2; }} | head -c 1"));
        assert_eq!((run.stdout.len(), run.stderr.as_str()), (1, "0\n"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let scratch = Scratch::new();
    let commands = ["solve", "count", "compile", "estimate", "test", "list"];
    let others = ["list", "--help", "completions bash", "eval std.queens n"].map(String::from);
    for command in commands.map(|name| format!("{name} std.queens")).into_iter().chain(others) {
        scratch.sh(&format!("xcc {command} > /dev/full")).refuses("no space left");
    }
    scratch.sh("xcc count std.queens --stats 2> /dev/full").counts(92);
    scratch.sh("xcc count absent 2> /dev/full").exits(2);
}

#[track_caller]
fn assert_inert(run: Run) {
    let printed = run.stdout.chars().chain(run.stderr.chars());
    let codes: Vec<_> = printed.filter(|&c| c.is_control() && c != '\n' && c != '\t').collect();
    assert!(codes.is_empty() && run.stdout.len() + run.stderr.len() > 0, "{codes:?} in {run}");
}

#[test]
fn text_never_reaches_the_terminal_as_codes() {
    const CODES: &str = "\u{1b}[2J\u{9b}1m\u{7}";
    let source = format!(
        "param t = \"{CODES}\" var x[[t]] in [t, t ++ t] primary p[[t]] option p[t]\n\
         expect 2 solutions with t = \"{CODES}\""
    );
    let sweep = format!("t=[\"{CODES}\"]");
    for (command, flags) in [
        ("solve", &[][..]),
        ("solve", &["--json"]),
        ("solve", &["--unique"]),
        ("solve", &["--sweep", &sweep]),
        ("count", &["--sweep", &sweep]),
        ("compile", &[]),
        ("compile", &["--long-names"]),
        ("eval", &["t"]),
        ("test", &[]),
        ("check", &["--require", CODES]),
    ] {
        assert_inert(on_model(&source, command, flags));
    }
    assert_inert(on_model(&format!("assert false, \"{CODES}\""), "check", &[]));
    assert_inert(on_model(&format!("a{CODES} b\na{CODES} b\n"), "solve", &[]));
    for args in [&["solve", CODES][..], &[CODES], &["count", "std.queens", "--engine", CODES]] {
        assert_inert(xcc(args));
    }
    let each = format!("n=@{CODES}");
    assert_inert(Scratch::with(CODES, "4\n3").xcc(&["solve", "std.queens", "--each", &each]));
}

#[test]
#[cfg(target_os = "linux")]
fn colour_needs_a_terminal_and_yields_to_no_color() {
    // `script` gives the command a terminal.
    let coloured = |environment: &str, command: &str| {
        let script = format!("env -u NO_COLOR TERM=xterm {environment} script -qc '{command}' log");
        let run = Scratch::new().sh(&script);
        assert!(!run.stdout.is_empty(), "{run}");
        run.stdout.contains("\u{1b}[")
    };
    for command in ["xcc solve std.soma", "xcc solve absent"] {
        assert!(coloured("", command), "{command}");
        assert!(!coloured("NO_COLOR=1", command), "{command}");
        assert!(!coloured("", &format!("{command} 2>&1 | cat")), "{command}");
    }
}
