use std::os::unix::fs::symlink;
use std::path::PathBuf;

use tabd_protocol::ErrorKind;
use tabd_protocol::caller::Policy;
use tempfile::TempDir;

use super::confine;

/// A temporary directory tree, and a policy that allows only its `allowed` directory.
struct Fixture {
    root: PathBuf,
    policy: Policy,
    _directory: TempDir,
}

impl Fixture {
    fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path().canonicalize().unwrap();
        for name in ["allowed", "allowed/nested", "allowed-sibling", "outside"] {
            std::fs::create_dir(root.join(name)).unwrap();
            std::fs::write(root.join(name).join("file.txt"), "").unwrap();
        }
        let policy = Policy { confine: Some(vec![root.join("allowed")]), ..Policy::default() };
        Self { root, policy, _directory: directory }
    }

    fn create_symlink(&self, link: &str, target: &str) {
        symlink(self.root.join(target), self.root.join(link)).unwrap();
    }

    #[track_caller]
    fn assert_resolves(&self, path: &str, expected: &str) {
        assert_eq!(confine(&self.policy, &self.root.join(path)), Ok(self.root.join(expected)));
    }

    #[track_caller]
    fn assert_denied(&self, path: &str) {
        assert_eq!(confine(&self.policy, &self.root.join(path)).map_err(|error| error.kind), Err(ErrorKind::Denied));
    }
}

#[test]
fn directories_are_compared_by_component() {
    let fixture = Fixture::new();
    fixture.assert_resolves("allowed", "allowed");
    fixture.assert_resolves("allowed/file.txt", "allowed/file.txt");
    fixture.assert_denied("allowed-sibling/file.txt");
    fixture.assert_denied("outside/file.txt");
}

#[test]
fn parent_components_are_resolved_before_the_check() {
    let fixture = Fixture::new();
    fixture.assert_resolves("allowed/nested/../file.txt", "allowed/file.txt");
    fixture.assert_resolves("outside/../allowed/file.txt", "allowed/file.txt");
    fixture.assert_denied("allowed/..");
    fixture.assert_denied("allowed/../outside/file.txt");
}

#[test]
fn symlink_is_checked_by_its_target() {
    let fixture = Fixture::new();
    fixture.create_symlink("outside/inward", "allowed/nested");
    fixture.create_symlink("allowed/outward", "outside");
    fixture.create_symlink("allowed/outward.txt", "outside/file.txt");
    fixture.assert_resolves("outside/inward/file.txt", "allowed/nested/file.txt");
    fixture.assert_denied("allowed/outward/file.txt");
    fixture.assert_denied("allowed/outward.txt");
    // `..` is the parent of the symlink's target, not of the symlink.
    fixture.assert_resolves("outside/inward/../file.txt", "allowed/file.txt");
    fixture.assert_denied("allowed/outward/../new.txt");
}

#[test]
fn nonexistent_path_is_checked_by_its_existing_ancestor() {
    let fixture = Fixture::new();
    fixture.create_symlink("allowed/outward", "outside");
    fixture.assert_resolves("allowed/missing/new.txt", "allowed/missing/new.txt");
    fixture.assert_resolves("allowed/nested/../new.txt", "allowed/new.txt");
    fixture.assert_denied("outside/new.txt");
    fixture.assert_denied("allowed/outward/missing/new.txt");
    fixture.assert_denied("allowed/missing/../../outside/new.txt");
}

#[test]
fn dangling_symlink_is_denied() {
    let fixture = Fixture::new();
    fixture.assert_resolves("allowed/link", "allowed/link");
    fixture.create_symlink("allowed/link", "outside/missing");
    fixture.assert_denied("allowed/link");
    fixture.assert_denied("allowed/link/");
    fixture.assert_denied("allowed/link/new.txt");
}

#[test]
fn allowed_directory_may_be_a_symlink() {
    let mut fixture = Fixture::new();
    fixture.create_symlink("alias", "allowed");
    fixture.policy.confine = Some(vec![fixture.root.join("alias")]);
    fixture.assert_resolves("allowed/file.txt", "allowed/file.txt");
    fixture.assert_denied("outside/file.txt");
}

#[test]
fn empty_directory_list_denies_and_no_list_allows() {
    let mut fixture = Fixture::new();
    fixture.policy.confine = Some(Vec::new());
    fixture.assert_denied("allowed/file.txt");
    fixture.policy.confine = None;
    fixture.assert_resolves("allowed/../outside/file.txt", "outside/file.txt");
}
