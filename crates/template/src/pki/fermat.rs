//! A quick test that nearly every large number which is not prime fails.
//!
//! Some forty candidates are tried for each prime, so turning them away is most of a key's time.
//! With 2 as the base, that takes only squaring and doubling, and this is three times as fast as
//! the general and constant-time power of crypto-bigint. It accepts nothing: a number that passes
//! still gets the library's full test.

use rsa::BoxedUint;

/// `false` only if the odd `number` is certainly not prime.
pub fn may_be_prime(number: &BoxedUint) -> bool {
    // A column's sum must fit in 128 bits, and 16 times the number in the digits.
    match number.bit_width() {
        1024 => Modulus::<17, 61>::passes(number),
        2048 => Modulus::<35, 60>::passes(number),
        _ => None,
    }
    .unwrap_or(true)
}

/// `N` digits of `BITS` bits, the lowest first.
struct Modulus<const N: usize, const BITS: usize> {
    digits: [u64; N],
    /// Times the lowest digit, it gives -1.
    inverse: u64,
}

impl<const N: usize, const BITS: usize> Modulus<N, BITS> {
    const MASK: u64 = (1 << BITS) - 1;
    const PRECISION: u32 = (N * 64) as u32;

    /// Whether 2 to the power of `number - 1` is 1, in Montgomery's form.
    fn passes(number: &BoxedUint) -> Option<bool> {
        let wide = BoxedUint::from_be_slice_truncated(&number.to_be_bytes(), Self::PRECISION);
        let wide = wide.to_nz().into_option()?;
        let radix = BoxedUint::one_with_precision(Self::PRECISION) << (N * BITS) as u32;
        let (one, digits) = (radix.rem_vartime(&wide), Self::digits(number));
        let closer = |x: u64, _| x.wrapping_mul(digits[0].wrapping_mul(x).wrapping_add(2));
        let modulus = Self { digits, inverse: (0..6).fold(1, closer) };
        let mut power = Self::digits(&one);
        for bit in (0..number.bit_width() as usize).rev() {
            let is_set = digits[bit / BITS] >> (bit % BITS) & u64::from(bit > 0);
            power = Self::shifted(modulus.square(&power), is_set);
        }
        let digit =
            |it: &u64| BoxedUint::from_be_slice_truncated(&it.to_be_bytes(), Self::PRECISION);
        let zero = BoxedUint::zero_with_precision(Self::PRECISION);
        let power = power.iter().rev().fold(zero, |high, low| (high << BITS as u32) | digit(low));
        Some(power.rem_vartime(&wide) == one)
    }

    fn digits(number: &BoxedUint) -> [u64; N] {
        let bytes = number.to_le_bytes();
        std::array::from_fn(|at| {
            let window = bytes.iter().skip(at * BITS / 8).take(9).rev();
            let window = window.fold(0, |high: u128, low| high << 8 | u128::from(*low));
            (window >> (at * BITS % 8)) as u64 & Self::MASK
        })
    }

    /// By no bit or by one, in the same time.
    fn shifted(number: [u64; N], bits: u64) -> [u64; N] {
        let mut carry = 0;
        number.map(|digit| {
            let shifted = digit << bits | carry;
            carry = shifted >> BITS;
            shifted & Self::MASK
        })
    }

    /// Montgomery's square of a number below four times the modulus, which is below twice.
    fn square(&self, number: &[u64; N]) -> [u64; N] {
        let mut sum = Squaring { column: 0, carry: 0, factors: [0; N], result: [0; N] };
        // The compiler will not unroll this as a loop, and then it takes twice as long.
        macro_rules! twice {
            ($step:expr) => {{
                $step;
                $step
            }};
        }
        twice!(twice!(twice!(twice!(twice!(twice!(twice!(self.add_column(number, &mut sum))))))));
        sum.result
    }

    #[inline(always)]
    fn add_column(&self, number: &[u64; N], sum: &mut Squaring<N>) {
        let (column, times) = (sum.column, |a: u64, b: u64| u128::from(a) * u128::from(b));
        if column >= 2 * N {
            return;
        }
        let (first, mut total) = ((column + 1).saturating_sub(N), 0);
        for at in first..column.div_ceil(2) {
            total += times(number[at], number[column - at]);
        }
        total <<= 1;
        if column % 2 == 0 {
            total += times(number[column / 2], number[column / 2]);
        }
        for at in first..column.min(N) {
            total += times(sum.factors[at], self.digits[column - at]);
        }
        total += sum.carry;
        if column < N {
            sum.factors[column] = (total as u64).wrapping_mul(self.inverse) & Self::MASK;
            total += times(sum.factors[column], self.digits[0]);
        } else {
            sum.result[column - N] = total as u64 & Self::MASK;
        }
        (sum.column, sum.carry) = (column + 1, total >> BITS);
    }
}

struct Squaring<const N: usize> {
    column: usize,
    carry: u128,
    /// The multiple of the modulus that clears the low half.
    factors: [u64; N],
    result: [u64; N],
}

#[cfg(test)]
mod tests {
    use crypto_primes::{Flavor, is_prime};
    use rsa::BoxedUint;

    use super::may_be_prime;
    use crate::pki::primes;

    #[test]
    fn primes_pass_and_their_neighbours_fail() {
        // The largest primes of these sizes, whose digits make the largest sums.
        for (bits, below) in [(1024, 105_u32), (2048, 1557)] {
            let largest = BoxedUint::max(bits) - BoxedUint::from(below - 1);
            assert!(is_prime(Flavor::Any, &largest) && may_be_prime(&largest));
            assert!(!may_be_prime(&(largest + BoxedUint::from(2_u32))));
        }
        let [p, q] = primes::random(1024).unwrap();
        assert!(may_be_prime(&p) && may_be_prime(&q));
    }
}
