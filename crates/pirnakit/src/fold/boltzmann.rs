//! The Boltzmann factor of a one-byte energy, as the product of a factor for each half of the byte.
//!
//! Sixteen factors fit in registers, so this takes fewer steps than a polynomial or a gather.

use std::array::from_fn;

use fearless_simd::prelude::*;

use super::energy::RT;
use super::parameters::FILE_UNIT;

pub(super) struct Factors {
    low: [f32; 16],
    high: [f32; 16],
}

impl Factors {
    pub fn new() -> Self {
        let factor = |byte: usize| (-f64::from(i32::from(byte as i8) * FILE_UNIT) / RT).exp() as f32;
        Self { low: from_fn(factor), high: from_fn(|half| factor(half << 4)) }
    }

    /// exp(-energy / RT) for the signed energy in the lowest byte of each lane.
    #[inline(always)]
    pub fn of<S: Simd>(&self, energies: S::i32s) -> S::f32s {
        pick::<S>(&self.low, energies) * pick::<S>(&self.high, energies >> 4)
    }
}

/// The entries of `table` that the lowest four bits of each lane name.
#[inline(always)]
fn pick<S: Simd>(table: &[f32; 16], indices: S::i32s) -> S::f32s {
    let simd = indices.token();
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return S::f32s::from_slice(simd, x86::pick_16(avx512, table, indices.as_slice()).as_slice());
    } else if let Some(avx2) = simd.level().as_avx2() {
        return S::f32s::from_slice(simd, x86::pick_8(avx2, table, indices.as_slice()).as_slice());
    }
    S::f32s::from_fn(simd, |lane| table[indices[lane] as usize % 16])
}

/// The portable vectors can only permute bytes.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, Avx512, f32x8, f32x16, i32x8, i32x16, kernel, prelude::*};

    kernel!(
        #[inline(always)]
        pub fn pick_16(avx512: Avx512, table: &[f32; 16], indices: &[i32]) -> f32x16<Avx512> {
            let (table, indices) = (f32x16::from_slice(avx512, table), i32x16::from_slice(avx512, indices));
            _mm512_permutexvar_ps(indices.into(), table.into()).simd_into(avx512)
        }
    );

    kernel!(
        #[inline(always)]
        pub fn pick_8(avx2: Avx2, table: &[f32; 16], indices: &[i32]) -> f32x8<Avx2> {
            let indices = i32x8::from_slice(avx2, indices).into();
            let lower = _mm256_permutevar8x32_ps(f32x8::from_slice(avx2, &table[..8]).into(), indices);
            let upper = _mm256_permutevar8x32_ps(f32x8::from_slice(avx2, &table[8..]).into(), indices);
            _mm256_blendv_ps(lower, upper, _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices)))
                .simd_into(avx2)
        }
    );
}
