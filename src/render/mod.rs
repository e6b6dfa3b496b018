//! Solutions as text, JSON and SVG.
