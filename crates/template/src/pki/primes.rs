//! The search for large primes, which is nearly all the time that a key takes.

use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crypto_primes::hazmat::SmallFactorsSieve;
use crypto_primes::{Flavor, is_prime};
use rand::Rng;
use rsa::BoxedUint;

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

/// Races all cores through lists of candidates. Each list gives one prime at most, because two
/// that are close together make a modulus easy to factor.
pub fn search<const COUNT: usize, I: Iterator<Item = BoxedUint>>(
    candidates: impl Fn() -> I + Sync,
) -> Option<[BoxedUint; COUNT]> {
    let found = Mutex::new(Vec::new());
    let primes = || found.lock().unwrap_or_else(PoisonError::into_inner);
    let wanted = || primes().len() < COUNT;
    let work = || {
        while wanted() {
            let prime = candidates().take_while(|_| wanted()).find(|it| is_prime(Flavor::Any, it));
            primes().extend(prime);
        }
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        // A thread that cannot be had only makes it slower.
        (1..cores.min(MOST_THREADS))
            .for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
    Vec::from_iter(primes().drain(..COUNT)).try_into().ok()
}
