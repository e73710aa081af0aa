//! What the recurrences compute with: a least energy and a Boltzmann sum, side by side in every lane.
//!
//! Only exactly rounded operations are used, so every instruction set gives the same bits.

use std::ops::{Add, Mul};

use fearless_simd::prelude::*;

use super::energy::RT;

/// The power of two in the Boltzmann factor of 0.01 kcal/mol.
const LOG2_FACTOR: f64 = -std::f64::consts::LOG2_E / RT;
/// The exponent that stands for zero; the sum of a few of them still fits 32 bits.
const ZERO_EXPONENT: i32 = -(1 << 28);
/// A term this many binary places below another is lost in their sum.
const NEGLIGIBLE: i32 = -60;
const MANTISSA_BITS: u32 = 23;
const EXPONENT_BIAS: i32 = 127;

/// A set of structures in each lane. `a + b` is either of two sets, and `a * b` one structure from each.
///
/// A plain `f32` sum overflows below -54 kcal/mol. A `WIDE` sum has an exponent of its own and never does.
#[derive(Clone, Copy)]
pub(super) struct Weight<S: Simd, const WIDE: bool> {
    /// The least energy, a whole number of 0.01 kcal/mol and so exact.
    pub energy: S::f32s,
    pub sum: S::f32s,
    /// The power of two that multiplies a wide `sum`.
    pub exponent: S::i32s,
}

/// A fixed energy with its Boltzmann factor, both plain and split for wide sums.
#[derive(Clone, Copy, Default)]
pub(super) struct Constant {
    energy: f32,
    factor: f32,
    mantissa: f32,
    exponent: i32,
}

impl Constant {
    /// The MFE drops any fraction of `energy`, and the partition function keeps it.
    pub fn new(energy: impl Into<f64>) -> Self {
        let energy = energy.into();
        let power = energy * LOG2_FACTOR;
        let (factor, mantissa) = (power.exp2() as f32, power.fract().exp2() as f32);
        Self { energy: energy.trunc() as f32, factor, mantissa, exponent: power as i32 }
    }
}

impl<S: Simd, const WIDE: bool> Weight<S, WIDE> {
    /// No structure.
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self::constant(
            simd,
            &Constant { energy: f32::INFINITY, factor: 0.0, mantissa: 1.0, exponent: ZERO_EXPONENT },
        )
    }

    #[inline(always)]
    pub fn constant(simd: S, constant: &Constant) -> Self {
        Self {
            energy: S::f32s::splat(simd, constant.energy),
            sum: S::f32s::splat(simd, if WIDE { constant.mantissa } else { constant.factor }),
            exponent: S::i32s::splat(simd, constant.exponent),
        }
    }

    /// One loop of the given energy and Boltzmann factor.
    #[inline(always)]
    pub fn new(energy: S::f32s, factor: S::f32s) -> Self {
        Self { energy, sum: factor, exponent: S::i32s::splat(energy.token(), 0) }.normalised()
    }

    /// `self` in the lanes of `mask`, `other` elsewhere.
    #[inline(always)]
    pub fn where_else(self, mask: S::mask32s, other: Self) -> Self {
        Self {
            energy: mask.select(self.energy, other.energy),
            sum: mask.select(self.sum, other.sum),
            exponent: mask.select(self.exponent, other.exponent),
        }
    }

    /// The same value, with a wide sum brought into [1, 2).
    #[inline(always)]
    pub fn normalised(self) -> Self {
        if !WIDE {
            return self;
        }
        let excess = (self.sum.bitcast::<S::i32s>() >> MANTISSA_BITS) - EXPONENT_BIAS;
        let sum = times_power_of_two::<S>(self.sum, -excess);
        Self { energy: self.energy, sum, exponent: (self.exponent + excess).max(ZERO_EXPONENT) }
    }
}

#[inline(always)]
fn times_power_of_two<S: Simd>(value: S::f32s, power: S::i32s) -> S::f32s {
    (value.bitcast::<S::i32s>() + (power << MANTISSA_BITS)).bitcast()
}

impl<S: Simd, const WIDE: bool> Add for Weight<S, WIDE> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let energy = self.energy.min(other.energy);
        if !WIDE {
            return Self { energy, sum: self.sum + other.sum, exponent: self.exponent };
        }
        let exponent = self.exponent.max(other.exponent);
        let sum = times_power_of_two::<S>(self.sum, (self.exponent - exponent).max(NEGLIGIBLE))
            + times_power_of_two::<S>(other.sum, (other.exponent - exponent).max(NEGLIGIBLE));
        Self { energy, sum, exponent }
    }
}

impl<S: Simd, const WIDE: bool> Mul for Weight<S, WIDE> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            energy: self.energy + other.energy,
            sum: self.sum * other.sum,
            exponent: self.exponent + other.exponent,
        }
    }
}

impl<S: Simd, const WIDE: bool> Mul<&Constant> for Weight<S, WIDE> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, constant: &Constant) -> Self {
        self * Self::constant(self.energy.token(), constant)
    }
}
