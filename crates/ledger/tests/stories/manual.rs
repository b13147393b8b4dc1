//! The manual's examples are parts of stories, so that they cannot drift from what the fold does.

use std::path::Path;

#[test]
fn every_example_in_the_rules_is_from_a_story() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let rules = std::fs::read_to_string(folder.join("../../docs/rules.md")).unwrap();
    let examples = Vec::from_iter(rules.split("```").skip(1).step_by(2));
    assert!(!examples.is_empty());
    for example in examples {
        let (name, text) =
            example.strip_prefix("text ").and_then(|rest| rest.split_once('\n')).expect("it names its story");
        let story = std::fs::read_to_string(folder.join(format!("tests/stories/snapshots/{name}.snap"))).unwrap();
        assert!(story.contains(text), "the story {name} does not have:\n{text}");
    }
}
