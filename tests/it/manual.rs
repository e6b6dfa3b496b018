//! Runs the code in the README and under `docs/`.
//!
//! A block marked `xcc` is a whole model, which must pass its expectations. A block marked
//! `file=NAME` is saved for the blocks after it. In a `console` block each `$ ` line is run, and
//! must print the lines that follow it, where `...` stands for any lines.

use std::fs;
use std::path::Path;

use crate::support::{Scratch, project};

struct Block<'a> {
    line: usize,
    language: &'a str,
    file: Option<&'a str>,
    lines: Vec<&'a str>,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut lines = (1..).zip(page.lines());
    while let Some((line, text)) = lines.next() {
        let Some((indent, info)) = text.split_once("```") else { continue };
        if !indent.trim().is_empty() {
            continue;
        }
        let body = lines.by_ref().map(|(_, text)| text.strip_prefix(indent).unwrap_or(text));
        blocks.push(Block {
            line,
            language: info.split(' ').next().unwrap_or_default(),
            file: info.split(' ').find_map(|word| word.strip_prefix("file=")),
            lines: body.take_while(|text| text.trim_end() != "```").collect(),
        });
    }
    blocks
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skip| matches(rest, &actual[skip..])),
        [first, rest @ ..] => actual.first() == Some(first) && matches(rest, &actual[1..]),
    }
}

/// A page cannot show spaces at the end of a line, or blank lines at the end of an output.
fn visible<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut lines: Vec<_> = lines.map(str::trim_end).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

fn check_console(scratch: &Scratch, lines: &[&str]) -> Vec<String> {
    let check = |step: &[&str]| {
        let Some(command) = step[0].strip_prefix("$ ") else {
            return Some(format!("`{}` is no command", step[0]));
        };
        let printed = scratch.sh(&format!("exec 2>&1\n{command}")).stdout;
        let agrees = matches(&visible(step[1..].iter().copied()), &visible(printed.lines()));
        (!agrees).then(|| format!("`{command}` printed:\n{printed:.3000}"))
    };
    lines.chunk_by(|_, next| !next.starts_with("$ ")).filter_map(check).collect()
}

fn check_block(scratch: &Scratch, block: &Block) -> Vec<String> {
    let text = block.lines.join("\n") + "\n";
    if let Some(file) = block.file {
        scratch.write(file, &text);
    }
    match block.language {
        "xcc" => {
            let file = block.file.unwrap_or("block.xcc");
            let run = scratch.write(file, &text).xcc(&["test", file]);
            Vec::from_iter((run.status != Some(0)).then(|| run.to_string()))
        }
        "console" => check_console(scratch, &block.lines),
        _ => Vec::new(),
    }
}

fn check_page(path: &Path) -> Vec<String> {
    let scratch = Scratch::new();
    for folder in ["examples", "stdlib"] {
        let mut copy = scratch.command("cp");
        assert!(copy.arg("-R").arg(project(folder)).arg(".").status().unwrap().success());
    }
    let page = fs::read_to_string(path).unwrap();
    let mut faults = Vec::new();
    for block in blocks(&page) {
        let place = |fault| format!("{}:{}: {fault}", path.display(), block.line);
        faults.extend(check_block(&scratch, &block).into_iter().map(place));
    }
    faults
}

/// `PAGE=tutorial cargo test manual` checks only the pages with that in their name.
#[test]
fn the_code_in_the_manual_works() {
    let wanted = std::env::var("PAGE").unwrap_or_default();
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = docs
        .chain([project("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .filter(|path| path.file_name().unwrap().to_string_lossy().contains(&wanted))
        .collect();
    assert!(!pages.is_empty(), "no page matches {wanted:?}");
    let faults: Vec<String> = pages.iter().flat_map(|page| check_page(page)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}

#[test]
fn a_page_that_is_wrong_fails() {
    let page = "```text file=a\nx\ny\nz\n```\n```console\n$ cat a\n...\nz\n$ cat a\nx\ny\n```";
    let scratch = Scratch::new();
    let faults: Vec<_> = blocks(page).iter().flat_map(|it| check_block(&scratch, it)).collect();
    assert_eq!(faults, ["`cat a` printed:\nx\ny\nz\n"]);
}
