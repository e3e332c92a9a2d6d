//! The decimal arithmetic of `addf` and its kin, in which 0.1 + 0.2 is 0.3.

use crate::{Context, Fault};

/// A quotient is rounded to this many decimal places.
const QUOTIENT_PLACES: i32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// `digits` times ten to the power of `exponent`.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Operation {
    pub fn fold(
        self,
        context: &Context,
        first: f64,
        rest: impl Iterator<Item = f64>,
    ) -> Result<f64, Fault> {
        let mut total = Decimal::shortest(first)?;
        for number in rest {
            if self == Self::Divide && number == 0.0 {
                return Err(Fault::new("decimal division by 0"));
            }
            total = match self.exactly(total, Decimal::shortest(number)?) {
                Some(exact) => exact,
                None => {
                    context.note_difference(
                        "this needs more than 38 digits, so the result's last one may not be Helm's",
                    );
                    Decimal::shortest(self.roughly(total.to_float(), number))?
                }
            };
        }
        Ok(total.to_float())
    }

    fn exactly(self, a: Decimal, b: Decimal) -> Option<Decimal> {
        let common = a.exponent.min(b.exponent);
        let (digits, exponent) = match self {
            Self::Add => (a.scaled_to(common)?.checked_add(b.scaled_to(common)?)?, common),
            Self::Subtract => (a.scaled_to(common)?.checked_sub(b.scaled_to(common)?)?, common),
            Self::Multiply => {
                (a.digits.checked_mul(b.digits)?, a.exponent.checked_add(b.exponent)?)
            }
            Self::Divide => {
                let a = Decimal { exponent: a.exponent + QUOTIENT_PLACES, ..a };
                let common = a.exponent.min(b.exponent);
                let (a, b) = (a.scaled_to(common)?, b.scaled_to(common)?);
                let rounds_away = (a % b).unsigned_abs() * 2 >= b.unsigned_abs();
                (a / b + i128::from(rounds_away) * a.signum() * b.signum(), -QUOTIENT_PLACES)
            }
        };
        Some(Decimal { digits, exponent })
    }

    fn roughly(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
        }
    }
}

impl Decimal {
    /// The fewest digits that read back as `number`.
    fn shortest(number: f64) -> Result<Self, Fault> {
        let parse = |spelling: &str| {
            let (mantissa, exponent) = spelling.split_once('e')?;
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let exponent = exponent.parse::<i32>().ok()? - i32::try_from(fraction.len()).ok()?;
            Some(Self { digits: [whole, fraction].concat().parse().ok()?, exponent })
        };
        parse(&format!("{number:e}"))
            .ok_or_else(|| Fault::new(format!("Cannot create a Decimal from {number}")))
    }

    fn scaled_to(self, exponent: i32) -> Option<i128> {
        self.digits.checked_mul(10_i128.checked_pow(self.exponent.abs_diff(exponent))?)
    }

    fn to_float(self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN)
    }
}
