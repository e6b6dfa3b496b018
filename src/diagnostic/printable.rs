//! Users' text, made safe to print.

/// The text on one line, with a visible stand-in for each character that a terminal would obey or
/// that would take no room.
pub fn one_line(text: &str) -> String {
    text.chars().map(stand_in).collect()
}

/// The same, but with its tabs and line breaks.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if matches!(c, '\t' | '\n') { c } else { stand_in(c) }).collect()
}

/// The character itself, if it is harmless.
pub fn stand_in(character: char) -> char {
    match character {
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).expect("a control picture"),
        // The later controls, and the marks that reorder or break a line.
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '�',
        // Invisible spaces, and what XML forbids.
        '\u{200b}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => '�',
        _ => character,
    }
}
