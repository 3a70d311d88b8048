//! What the two compilers share: a Cranelift module that owns its machine code, and the shapes of calls and
//! comparisons.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{AbiParam, Signature, types::I64};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};

use crate::ir::Binary;

/// It frees its machine code when it is dropped, so whoever keeps a function's address must keep the module too.
pub(super) struct CodeModule(ManuallyDrop<JITModule>);

impl CodeModule {
    /// `None` if the processor is not supported.
    pub(super) fn new() -> Option<Self> {
        if !cfg!(all(target_pointer_width = "64", target_endian = "little")) {
            return None;
        }
        let mut flags = settings::builder();
        for (name, value) in [("opt_level", "speed"), ("is_pic", "false"), ("use_colocated_libcalls", "false")] {
            flags.set(name, value).ok()?;
        }
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let builder = JITBuilder::with_isa(isa, cranelift_module::default_libcall_names());
        Some(Self(ManuallyDrop::new(JITModule::new(builder))))
    }
}

impl Deref for CodeModule {
    type Target = JITModule;

    fn deref(&self) -> &JITModule {
        &self.0
    }
}

impl DerefMut for CodeModule {
    fn deref_mut(&mut self) -> &mut JITModule {
        &mut self.0
    }
}

impl Drop for CodeModule {
    fn drop(&mut self) {
        // SAFETY: the module is taken once, here, and every pointer into it goes with its holder.
        unsafe { ManuallyDrop::take(&mut self.0).free_memory() };
    }
}

/// The signed comparison that an operator makes, if it is one.
pub(super) fn comparison(op: Binary) -> Option<IntCC> {
    Some(match op {
        Binary::Equal => IntCC::Equal,
        Binary::NotEqual => IntCC::NotEqual,
        Binary::Less => IntCC::SignedLessThan,
        Binary::AtMost => IntCC::SignedLessThanOrEqual,
        Binary::Greater => IntCC::SignedGreaterThan,
        Binary::AtLeast => IntCC::SignedGreaterThanOrEqual,
        _ => return None,
    })
}

/// The signature of a function from `arity` words to one.
pub(super) fn signature(convention: CallConv, arity: usize) -> Signature {
    Signature { params: vec![AbiParam::new(I64); arity], returns: vec![AbiParam::new(I64)], call_conv: convention }
}
