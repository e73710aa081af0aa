//! The instruction set, chosen once at run time.

use std::sync::LazyLock;

use fearless_simd::{Level, Simd};

use crate::{Error, Result};

/// Forces an instruction set, for tests and benchmarks.
const OVERRIDE: &str = "PIRNAKIT_SIMD";

static CHOSEN: LazyLock<Option<(&str, Level)>> = LazyLock::new(|| {
    let wanted = std::env::var(OVERRIDE).unwrap_or_default();
    available().into_iter().find(|(name, _)| wanted.is_empty() || wanted.eq_ignore_ascii_case(name))
});

/// Every instruction set that this processor runs, best first.
pub(crate) fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let vector = [("avx512", best.as_avx512().map(Simd::level)), ("avx2", best.as_avx2().map(Simd::level))];
    #[cfg(not(target_arch = "x86_64"))]
    let vector = [("native", Some(best))];
    let supported = vector.into_iter().filter_map(|(name, level)| Some((name, level?)));
    supported.chain([("baseline", Level::baseline())]).collect()
}

/// The level to hand to `fearless_simd::dispatch!`.
pub(crate) fn level() -> Level {
    CHOSEN.map_or_else(Level::new, |(_, level)| level)
}

pub(super) fn check_override() -> Result<()> {
    if CHOSEN.is_some() {
        return Ok(());
    }
    let names: Vec<&str> = available().into_iter().map(|(name, _)| name).collect();
    Err(Error::Usage(format!("{OVERRIDE} must be one of {} on this processor", names.join(", "))))
}

/// The indices of the bits that are set, ascending.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(at)
    })
}

/// A bit for each of up to 64 `conditions`, the first lowest. No branch depends on them.
#[inline(always)]
pub(crate) fn bits_where(conditions: impl DoubleEndedIterator<Item = bool>) -> u64 {
    conditions.rfold(0, |bits, holds| 2 * bits + u64::from(holds))
}
