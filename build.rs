//! The library is embedded, so the binary is stale whenever a module changes.

fn main() {
    println!("cargo::rerun-if-changed=stdlib");
}
