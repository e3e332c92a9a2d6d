//! No dialect panics, hangs or overflows its stack, and every range lies inside the text.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use helmloupe_text::Text;

/// Pieces that mean something to at least one dialect, separated by `·`.
const PIECES: &str = "\n·\r\n·\r· ·\t·a·A=·[s]\n·[DEFAULT]\n·[·]·{·}·(·)·\"·'·`·\"\"\"·\\·\\\n·\\u·\\x4·#·;·\
    =·: ·- ·,·%·%(a)s·$·$A·${·$(·$((·$'·<<A·<<-·<(·|·&·*·!·?·<a>·</a>·://·@·é·\u{85}·\u{feff}·\0·\
    if ·then ·fi·for ·do ·done·case · in ·esac·[[ · ]]·=~ ·function ·a_by_lua_block {·--·jdbc:·<?php ·<<<A\n·input {·=>·#{·f'·$$·do $$";

fn check(bytes: &[u8]) {
    let text = Text::plain(bytes);
    for dialect in crate::ALL.iter().chain(crate::VARIANTS.iter().map(|(_, variant)| variant)) {
        let inside = |range: Range<usize>| {
            let holds = range.start <= range.end && range.end <= text.len();
            assert!(holds, "{}: {range:?} in {text:?}", dialect.name);
        };
        let reading = (dialect.read)(&text);
        for setting in reading.documents.iter().flat_map(|root| crate::settings(dialect, root)) {
            inside(setting.node.range());
        }
        reading.comments.into_iter().for_each(inside);
        reading.expansions.into_iter().for_each(|expansion| inside(expansion.range));
        reading.error.into_iter().for_each(|error| inside(error.range));
    }
}

fn pieces() -> impl Strategy<Value = Vec<u8>> {
    vec(select(PIECES.split('·').collect::<Vec<_>>()), 0..24)
        .prop_map(|all| all.concat().into_bytes())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes(bytes in vec(any::<u8>(), 0..48)) {
        check(&bytes);
    }

    #[test]
    fn arbitrary_syntax(bytes in pieces()) {
        check(&bytes);
    }
}

#[test]
fn an_operator_in_the_place_of_an_operand_ends_the_reading() {
    for input in ["a = .b", "a {\nb =.c = false\n}"] {
        assert!((crate::HCL.read)(&input.into()).error.is_some(), "{input}");
    }
}

#[test]
fn deep_nesting() {
    let openings = [
        "(", "{ ", "[", "a {", "$(", "\"${a:-", "if ", "f() ", "<a>", "- ", "$(<<A\n", "<a>\n",
        "a.",
    ];
    for opening in openings {
        check(opening.repeat(3000).as_bytes());
    }
    check(["$((".repeat(3000), "))".repeat(3000)].concat().as_bytes());
}

#[test]
fn references_that_double_at_each_step_are_refused() {
    let tenfold =
        |level: usize| format!("k{level} = {}\n", format!("%(k{})s", level + 1).repeat(10));
    let tower = format!("[s]\n{}k9 =", (0..9).map(tenfold).collect::<String>());
    let doubling = format!("A=x\n{}", "A=$A$A\n".repeat(64));
    for (name, input) in
        [("go-ini", "a = %(a)s%(a)s"), ("configparser", &tower), ("dotenv", &doubling)]
    {
        let reading = (crate::named(name).unwrap().read)(&input.into());
        assert_eq!(reading.error.unwrap().message, "references between settings expand too far");
    }
}
