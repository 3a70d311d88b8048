//! What the library needs from the operating system: the clock, files, and the amount of memory and of cores.
//!
//! WebAssembly has none of them, so it gets `bare`. The flag `--cfg bare_host` selects that anywhere.

#[cfg(any(target_family = "wasm", bare_host))]
mod bare;
#[cfg(not(any(target_family = "wasm", bare_host)))]
mod system;

#[cfg(any(target_family = "wasm", bare_host))]
pub(crate) use bare::*;
#[cfg(not(any(target_family = "wasm", bare_host)))]
pub(crate) use system::*;

/// A browser keeps WebAssembly's calls on a stack that cannot grow.
pub(crate) const HAS_FIXED_STACK: bool = cfg!(target_family = "wasm");

/// The limit on a recursion whose limit is `usual` where the stack can grow.
///
/// A browser's stack holds about 500 calls of a short definition in the interpreter.
pub(crate) const fn depth(usual: usize) -> usize {
    const IN_A_BROWSER: usize = 256;
    if HAS_FIXED_STACK && usual > IN_A_BROWSER {
        IN_A_BROWSER
    } else {
        usual
    }
}

/// Gives the time since any fixed moment. A request may bring its own in place of [`now`].
pub(crate) type Clock = std::sync::Arc<dyn Fn() -> std::time::Duration + Send + Sync>;
