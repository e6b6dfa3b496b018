//! What escapes and `"""` blocks mean.

pub const FENCE: &str = r#"""""#;

/// The character that an `escape` token stands for.
pub fn unescape(escape: &str) -> &str {
    match escape {
        "\\n" => "\n",
        "\\t" => "\t",
        _ => &escape[1..],
    }
}

/// The value of a `text_block` token.
pub fn block_value(token: &str) -> String {
    let inside = token[FENCE.len()..token.len() - FENCE.len()].replace("\r\n", "\n");
    let mut lines: Vec<&str> = inside.split('\n').collect();
    if lines.len() == 1 {
        return inside;
    }
    if is_blank(lines[0]) {
        lines.remove(0);
    }
    lines.pop_if(|last| is_blank(last));
    let indentations = lines.iter().filter(|line| !is_blank(line)).map(|line| indentation(line));
    let margin = indentations.reduce(common_prefix).unwrap_or("");
    let lines = lines.iter().map(|line| line.strip_prefix(margin).unwrap_or(""));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn is_blank(line: &str) -> bool {
    indentation(line).len() == line.len()
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn common_prefix<'a>(a: &'a str, b: &'a str) -> &'a str {
    &a[..a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()]
}
