//! Checks the crate's own structure.

use std::path::{Path, PathBuf};

use regex::Regex;

fn list_source_files(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.with_extension("rs")];
    }
    let entries = std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    entries
        .filter(|entry| entry.is_dir() || entry.extension().is_some_and(|extension| extension == "rs"))
        .flat_map(|entry| list_source_files(&entry))
        .collect()
}

#[test]
fn layers() {
    let declaration = Regex::new(r"(?m)^(?:pub )?mod (\w+);").unwrap();
    let layers: Vec<&str> =
        declaration.captures_iter(include_str!("lib.rs")).map(|found| found.get(1).unwrap().as_str()).collect();
    let import = Regex::new(r"\bcrate::(\w+|\{)").unwrap();
    let mut import_count = 0;
    for (index, layer) in layers.iter().enumerate() {
        for file in list_source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            for found in import.captures_iter(&std::fs::read_to_string(&file).unwrap()) {
                assert!(
                    layers[..=index].contains(&&found[1]),
                    "{} imports {}, which is no layer above it",
                    file.display(),
                    &found[0]
                );
                import_count += 1;
            }
        }
    }
    assert!(import_count > 100, "only {import_count} imports were found");
}
