//! Splitting text at white space, in any script.

/// A no-break or zero-width space separates words too: inside a name or a colour it would make two
/// that look alike differ.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// The lines that are not blank, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split('\n').map(trim).filter(|line| !line.is_empty())
}

pub fn words(text: &str) -> Words<'_> {
    Words(text)
}

#[derive(Clone)]
pub struct Words<'a>(&'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        // Nearly every word is ASCII, and ends with one space or with the text.
        let bytes = self.0.as_bytes();
        let end = bytes.iter().position(|byte| !byte.is_ascii_graphic()).unwrap_or(bytes.len());
        if end > 0 && matches!(bytes.get(end), None | Some(b' ')) {
            let word = &self.0[..end];
            self.0 = &self.0[bytes.len().min(end + 1)..];
            return Some(word);
        }
        let text = self.0.trim_start_matches(is_space);
        let (word, rest) = text.split_at(text.find(is_space).unwrap_or(text.len()));
        self.0 = rest.strip_prefix(' ').unwrap_or(rest);
        (!word.is_empty()).then_some(word)
    }
}

/// A word as a message quotes it: in backticks, and cut short if it is long.
pub fn quoted(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((end, _)) => format!("`{}...`", &word[..end]),
        None => format!("`{word}`"),
    }
}

pub fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
