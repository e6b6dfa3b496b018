//! Bytes to text. Every file passes through here, so no reader meets a byte-order mark, a carriage
//! return or UTF-16.

use std::fmt;

/// How many bytes at the start of a file are examined to guess what it is.
const SAMPLE: usize = 4096;

/// Why some bytes are not text. It converts into a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undecodable {
    Binary,
    /// A kind of file that is known by its first bytes.
    Known(&'static str),
    Utf8 {
        line: usize,
        byte: u8,
    },
    Utf16,
}

impl fmt::Display for Undecodable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Binary => write!(f, "this is a binary file, not text"),
            Self::Known(kind) => write!(f, "this is {kind}"),
            Self::Utf8 { line, byte } => {
                write!(f, "this file is not UTF-8 text: line {line} has the byte 0x{byte:02X}")
            }
            Self::Utf16 => write!(f, "this file is UTF-16 text that is damaged or cut short"),
        }
    }
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and ends every line with `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(Undecodable::Known("UTF-32 text")),
        [b'P', b'K', 3, 4, ..] => {
            Err(Undecodable::Known("a binary file: a zip archive or a spreadsheet's workbook"))
        }
        [0x1F, 0x8B, ..] => Err(Undecodable::Known("a binary file, compressed by gzip")),
        [0xFF, 0xFE, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(bytes, u16::from_be_bytes),
        _ if bytes.contains(&0) => unmarked_utf16(bytes).ok_or(Undecodable::Binary),
        _ => utf8(bytes),
    }?;
    Ok(normalise(text))
}

fn utf8(bytes: &[u8]) -> Result<String, Undecodable> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        if bytes.iter().take(SAMPLE).any(|&byte| byte.is_ascii() && is_binary(byte.into())) {
            return Undecodable::Binary;
        }
        let (valid, rest) = bytes.split_at(error.valid_up_to());
        let line = normalise(String::from_utf8_lossy(valid).into()).split('\n').count();
        Undecodable::Utf8 { line, byte: rest[0] }
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Undecodable> {
    let (pairs, []) = bytes.as_chunks() else { return Err(Undecodable::Utf16) };
    let text: String = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)))
        .collect::<Result<_, _>>()
        .map_err(|_| Undecodable::Utf16)?;
    if text.contains('\0') { Err(Undecodable::Binary) } else { Ok(text) }
}

/// Text in any script has ASCII spaces and line breaks, whose zero bytes give the order away.
fn unmarked_utf16(bytes: &[u8]) -> Option<String> {
    let pairs = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>().0;
    let zeros = |at: usize| pairs.iter().filter(|pair| pair[at] == 0).count();
    let (first, second) = (zeros(0), zeros(1));
    // One stray zero in UTF-8 would otherwise turn the whole file into Chinese.
    if first.max(second) * 5 < pairs.len() {
        return None;
    }
    let unit = if second > first { u16::from_le_bytes } else { u16::from_be_bytes };
    utf16(bytes, unit).ok().filter(|text| !text.chars().any(is_binary))
}

fn is_binary(character: char) -> bool {
    character.is_control() && !character.is_whitespace() && character != END_OF_FILE
}

/// What DOS programs put after the last line.
const END_OF_FILE: char = '\x1A';

fn normalise(text: String) -> String {
    let body = text.trim_start_matches('\u{FEFF}').trim_end_matches(END_OF_FILE);
    if body.len() == text.len() && !body.contains('\r') {
        return text;
    }
    let mut lines = String::with_capacity(body.len());
    for line in body.split_inclusive('\n') {
        // CRLF that was converted a second time has two returns.
        let content = line.strip_suffix('\n').map_or(line, |line| line.trim_end_matches('\r'));
        lines.extend(content.chars().map(|c| if c == '\r' { '\n' } else { c }));
        if line.ends_with('\n') {
            lines.push('\n');
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "été 🧩\n\n\tb\n";

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_text() {
        for mark in ["", "\u{FEFF}"] {
            for ending in ["\n", "\r\n", "\r", "\r\r\n"] {
                let text = format!("{mark}{}", TEXT.replace('\n', ending));
                let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [text.as_bytes(), &little, &big] {
                    assert_eq!(decode(bytes).as_deref(), Ok(TEXT), "{bytes:?}");
                }
            }
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        assert_eq!(decode(b"\x7FELF\x02\x01\x01\0\0\0\0\0"), Err(Undecodable::Binary));
        assert_eq!(decode(b"\x01\0\x02\0\x03\0"), Err(Undecodable::Binary));
        assert_eq!(decode(b"a b c\na b\0\nc a b\nc"), Err(Undecodable::Binary));
        assert_eq!(decode(b"\x89PNG\x03\x04"), Err(Undecodable::Binary));
        assert_eq!(decode(b"a\r\ncaf\xE9\n"), Err(Undecodable::Utf8 { line: 2, byte: 0xE9 }));
        assert_eq!(decode(b"\xFF\xFEa\0b"), Err(Undecodable::Utf16));
        assert_eq!(decode(b"\xFF\xFE\x00\xD8a\0"), Err(Undecodable::Utf16));
    }
}
