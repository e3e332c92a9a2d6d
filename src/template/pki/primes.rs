//! The search for large primes, which is nearly all the time that a key takes.

use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

use crypto_primes::hazmat::SmallFactorsSieve;
use crypto_primes::{Flavor, is_prime};
use rand::Rng;
use rsa::BoxedUint;

use super::fermat;

const MOST_THREADS: usize = 8;

/// A random odd number whose two highest bits are set, so that a product of two loses no bit.
pub fn random_odd(bits: u32) -> BoxedUint {
    let mut bytes = vec![0; bits as usize / 8];
    rand::rng().fill_bytes(&mut bytes);
    if let [first, .., last] = bytes.as_mut_slice() {
        *first |= 0xC0;
        *last |= 1;
    }
    BoxedUint::from_be_slice_truncated(&bytes, bits)
}

/// Random primes of that size.
pub fn random<const COUNT: usize>(bits: u32) -> Option<[BoxedUint; COUNT]> {
    let size = NonZeroU32::new(bits)?;
    search(|| SmallFactorsSieve::new(random_odd(bits), size, false).into_iter().flatten())
}

fn passes_as_prime(number: &BoxedUint) -> bool {
    // Without optimisation the quick test is the slower one, since the library always has it.
    (cfg!(debug_assertions) || fermat::may_be_prime(number)) && is_prime(Flavor::Any, number)
}

/// Races all cores through lists of candidates. Each list gives one prime at most, because two
/// that are close together make a modulus easy to factor.
pub fn search<const COUNT: usize, I: Iterator<Item = BoxedUint>>(
    candidates: impl Fn() -> I + Sync,
) -> Option<[BoxedUint; COUNT]> {
    let done = AtomicBool::new(false);
    let wanted = || !done.load(Ordering::Relaxed);
    let (sender, found) = mpsc::channel();
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        for sender in std::iter::repeat_n(sender, cores.min(MOST_THREADS)) {
            let (candidates, wanted) = (&candidates, &wanted);
            scope.spawn(move || {
                while wanted() {
                    let mut numbers = candidates().take_while(|_| wanted());
                    if let Some(prime) = numbers.find(passes_as_prime) {
                        let _ = sender.send(prime);
                    }
                }
            });
        }
        let primes: Vec<_> = found.iter().take(COUNT).collect();
        done.store(true, Ordering::Relaxed);
        primes.try_into().ok()
    })
}
