use proptest::prelude::*;

use super::*;
use crate::base::ErrorKind;

fn args(code: &str, coin: u64) -> [Value; 2] {
    [Value::text(code), Int::from(coin).into()]
}

fn values(code: &str, coins: u64) -> Vec<u64> {
    let mut turning = Turning::default();
    let value = |coin| {
        turning
            .value(&args(code, coin), &Budget::unlimited())
            .unwrap()
            .unwrap()
            .to_u64()
            .unwrap()
    };
    (1..=coins).map(value).collect()
}

proptest! {
    #[test]
    fn moves_and_values_are_those_of_every_subset_that_the_code_allows(
        rules in prop::collection::vec(r"([1-4]|[1-3]-[3-7]|[1-4]\+)[CES]?(C\([1-7]\))?F?", 1..3),
    ) {
        let code = rules.join(",");
        let rules = code::parse(&code).unwrap();
        let values = values(&code, 11);
        for last in 1..=11 {
            let subsets = (0..1 << (last - 1)).map(|bits| (1..last).filter(|coin| bits >> (coin - 1) & 1 == 1).collect());
            let mut allowed: Vec<Vec<u64>> = subsets.collect();
            allowed.retain(|coins| rules.iter().any(|rule| rule.allows(coins, last)));
            let mut listed: Vec<Vec<u64>> = Vec::new();
            TurningRules.options(&args(&code, last), &Budget::unlimited(), &mut |option| {
                listed.push(option.iter().map(|args| args[1].int().unwrap().saturate()).collect());
                Ok(())
            }).unwrap();
            allowed.sort();
            listed.sort();
            prop_assert_eq!(&listed, &allowed);
            let sum = |coins: &Vec<u64>| coins.iter().fold(0, |sum, &coin| sum ^ values[coin as usize - 1]).into();
            prop_assert_eq!(Nimber::mex(allowed.iter().map(sum)), values[last as usize - 1].into());
        }
    }
}

#[test]
fn each_theorem_agrees_with_the_table() {
    for code in ["2", "3", "1-2", "2,1,3", "1+C", "1+,4E", "2+", "5+"] {
        assert!(
            matches!(Solver::new(code::parse(code).unwrap()), Solver::Theorem(_)),
            "{code}"
        );
        let mut table = Table::new(code::parse(code).unwrap());
        let tabled: Vec<u64> = (1..=16)
            .map(|coin| table.value(coin, &Budget::unlimited()).unwrap())
            .collect();
        assert_eq!(values(code, 16), tabled, "{code}");
    }
}

#[test]
fn faulty_codes_are_refused() {
    for code in [
        "",
        "0",
        "3-1",
        "1-",
        "1,",
        "C",
        "1X",
        "1C(",
        "1C(0)",
        "1C(3",
        "99999999999",
        "1é",
        "é",
    ] {
        assert_eq!(
            code::parse(code).err().map(|error| error.kind()),
            Some(ErrorKind::Input),
            "{code}"
        );
    }
}
