//! Chosen options back to the user's names.
