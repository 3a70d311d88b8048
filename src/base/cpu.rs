//! Which vector instructions the kernels may use. The processor is asked at run time, so one binary serves them all.

use std::sync::OnceLock;

/// A level of vector support. Only [`vectors`] may claim one above `Portable`: the kernels' safety rests on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) enum Vectors {
    Portable,
    /// AVX2, BMI1, BMI2, POPCNT, LZCNT and PCLMULQDQ.
    Avx2,
    /// All of the above, and AVX-512 as of Ice Lake and Zen 4: F, BW, CD, DQ, VL, VBMI and VPOPCNTDQ, with GFNI.
    Avx512,
}

/// The best level of this processor, or `Portable` when `SPRAGUE_PORTABLE` is set.
pub(crate) fn vectors() -> Vectors {
    static LEVEL: OnceLock<Vectors> = OnceLock::new();
    *LEVEL.get_or_init(|| {
        if std::env::var_os("SPRAGUE_PORTABLE").is_some() {
            Vectors::Portable
        } else {
            detect()
        }
    })
}

#[cfg(target_arch = "x86_64")]
fn detect() -> Vectors {
    use std::is_x86_feature_detected as has;
    if !(has!("avx2")
        && has!("bmi1")
        && has!("bmi2")
        && has!("popcnt")
        && has!("lzcnt")
        && has!("pclmulqdq"))
    {
        Vectors::Portable
    } else if has!("avx512f")
        && has!("avx512bw")
        && has!("avx512cd")
        && has!("avx512dq")
        && has!("avx512vl")
        && has!("avx512vbmi")
        && has!("avx512vpopcntdq")
        && has!("gfni")
    {
        Vectors::Avx512
    } else {
        Vectors::Avx2
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn detect() -> Vectors {
    Vectors::Portable
}

#[cfg(test)]
impl Vectors {
    /// Every level that this processor runs, for tests that compare the kernels of each.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        [Self::Portable, Self::Avx2, Self::Avx512]
            .into_iter()
            .filter(|&level| level <= vectors())
    }
}

/// Defines a function whose body is compiled once for each level of [`Vectors`]. The function gains a first argument,
/// the level, which chooses the copy that runs.
macro_rules! kernel {
    ($(#[$doc:meta])* $scope:vis fn $name:ident($($arg:ident: $type:ty),*) -> $result:ty $body:block) => {
        $(#[$doc])*
        #[inline]
        $scope fn $name(level: $crate::base::Vectors, $($arg: $type),*) -> $result {
            #[inline(always)]
            fn portable($($arg: $type),*) -> $result $body

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
            fn avx2($($arg: $type),*) -> $result {
                portable($($arg),*)
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
            #[target_feature(enable = "avx512vbmi,avx512vpopcntdq,gfni")]
            fn avx512($($arg: $type),*) -> $result {
                portable($($arg),*)
            }

            match level {
                // SAFETY: this level is claimed only on a processor that has the features enabled above.
                #[cfg(target_arch = "x86_64")]
                $crate::base::Vectors::Avx2 => unsafe { avx2($($arg),*) },
                // SAFETY: as for the level before.
                #[cfg(target_arch = "x86_64")]
                $crate::base::Vectors::Avx512 => unsafe { avx512($($arg),*) },
                _ => portable($($arg),*),
            }
        }
    };
}
pub(crate) use kernel;

/// Starts to fetch the memory at an address into the cache.
#[inline]
pub(crate) fn prefetch<T>(_address: *const T) {
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 processor has it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}
