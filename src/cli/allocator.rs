//! Makes running out of memory a limit like any other, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use super::{child, status};

/// The system's allocator, which ends the process with the status of a limit when it fails.
pub struct Allocator;

// SAFETY: every call goes to the system's allocator unchanged, and its failure ends the process without unwinding.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and the block came from `System`.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        out_of_memory()
    } else {
        block
    }
}

/// Treats a failure to map a stack as running out of memory. Stacks bypass the allocator, and the code that maps them
/// panics with the system's error.
pub(super) fn catch_failed_mappings() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let error = io::Error::last_os_error();
        let is_cause = panic
            .payload_as_str()
            .is_some_and(|message| message.contains(&error.to_string()));
        if is_cause && error.kind() == io::ErrorKind::OutOfMemory {
            out_of_memory()
        } else {
            usual(panic)
        }
    }));
}

/// This must not allocate.
#[cold]
fn out_of_memory() -> ! {
    let _ = io::stderr().write_all(b"error: the system has no more memory for this process\n");
    child::end_without_waiting();
    signal_hook::low_level::exit(status::LIMIT.into())
}
