//! How much memory the process has, and how much it uses.

/// Bytes resident now, or 0 where the system does not say. Linux leaves out mapped files, which it can evict.
pub(crate) fn resident() -> u64 {
    #[cfg(target_os = "linux")]
    {
        let statm = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
        let [all, mapped] = [1, 2].map(|place| {
            statm
                .split(' ')
                .nth(place)
                .and_then(|field| field.parse().ok())
        });
        u64::saturating_sub(all.unwrap_or(0), mapped.unwrap_or(0))
            * rustix::param::page_size() as u64
    }
    #[cfg(not(target_os = "linux"))]
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// The machine's memory, or its container's. Only Linux is asked; elsewhere 8 GiB is assumed.
pub(crate) fn installed() -> u64 {
    #[cfg(target_os = "linux")]
    {
        let info = rustix::system::sysinfo();
        let machine = (info.totalram as u64).saturating_mul(info.mem_unit.into());
        // Every request asks, and the answer takes a dozen files to find.
        static CONTAINER: std::sync::LazyLock<Option<u64>> = std::sync::LazyLock::new(|| {
            super::cgroup::limit(|path| std::fs::read_to_string(path).ok())
        });
        CONTAINER.unwrap_or(u64::MAX).min(machine)
    }
    #[cfg(not(target_os = "linux"))]
    (8 << 30)
}

/// Asks for huge pages under a vector's spare capacity, which makes scattered reads of a large table much faster.
pub(crate) fn prefer_large_pages<T>(_items: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        let room = _items.spare_capacity_mut();
        let start = room.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(rustix::param::page_size());
        let length = size_of_val(room).saturating_sub(skipped);
        // SAFETY: this advice changes no contents, and the range starts within the vector.
        let _ = unsafe {
            rustix::mm::madvise(
                start.wrapping_add(skipped).cast(),
                length,
                rustix::mm::Advice::LinuxHugepage,
            )
        };
    }
}

/// The limit that `ulimit -v` sets, if any.
pub(crate) fn address_space() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    None
}
