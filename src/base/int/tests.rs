//! Arithmetic on words against arithmetic on big integers.

use super::*;

#[test]
fn word_arithmetic_agrees_with_big_arithmetic_at_the_edges() {
    let edges = [
        i64::MIN,
        i64::MIN + 1,
        -(1 << 32),
        -7,
        -1,
        0,
        1,
        2,
        7,
        1 << 32,
        i64::MAX - 1,
        i64::MAX,
    ];
    for (a, b) in edges.iter().flat_map(|&a| edges.map(|b| (a, b))) {
        let left = Int::from(a);
        let x = BigInt::from(a);
        let y = BigInt::from(b);
        assert_eq!(&left + b, Int::from(&x + &y));
        assert_eq!(&left - b, Int::from(&x - &y));
        assert_eq!(&left * b, Int::from(&x * &y));
        assert_eq!(
            (&left * b).shift_right(3),
            Int::from((&x * &y).div_floor(&8.into()))
        );
        assert_eq!(
            left.gcd(&b.into(), &Budget::unlimited()).unwrap(),
            Int::from(x.gcd(&y))
        );
        if b != 0 {
            assert_eq!(&left / b, Int::from(x.div_floor(&y)));
            assert_eq!(&left % b, Int::from(x.mod_floor(&y)));
        }
    }
}

#[test]
fn roots_and_modular_powers_agree_with_the_library() {
    let budget = &Budget::unlimited();
    let mut random = fastrand::Rng::with_seed(5);
    for bits in [1, 7, 63, 64, 100, 129, 700, 9000] {
        for degree in [1, 2, 3, 5, 14, 100, 699] {
            let number = Int::power_of_two(bits).random_below(&mut random);
            let root = number.root(degree, budget).unwrap();
            assert_eq!(root, Int::from(number.big().nth_root(degree as u32)));
            let exact = root.pow(&degree.into()).unwrap();
            assert_eq!(exact.root(degree, budget).unwrap(), root);
        }
        let [base, exponent, modulus] =
            [(); 3].map(|()| Int::power_of_two(bits).random_below(&mut random) + 1);
        let expected = base.big().modpow(&exponent.big(), &modulus.big());
        assert_eq!(
            base.pow_mod(&exponent, &modulus, budget).unwrap(),
            Int::from(expected)
        );
    }
}

#[test]
fn powers_stop_at_the_size_limit() {
    assert_eq!(
        Int::from(2)
            .pow(&(Int::MAX_BITS - 1).into())
            .unwrap()
            .bit_length(),
        Int::MAX_BITS
    );
    assert!(Int::from(2).pow(&Int::MAX_BITS.into()).is_err());
    assert_eq!(Int::from(-1).pow(&(Int::power_of_two(99) + 1)).unwrap(), -1);
}
