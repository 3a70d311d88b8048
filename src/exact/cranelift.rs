//! What the two compilers share: a Cranelift module that owns its machine code, and the small pieces of code that both
//! emit.

use std::mem::ManuallyDrop;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{AbiParam, Block, FuncRef, InstBuilder, Signature, Value, types::I64};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;

use crate::ir::{Binary, Unary};

/// It frees its machine code when it is dropped, so whoever keeps a function's address must keep the module too.
pub(super) struct CodeModule(ManuallyDrop<JITModule>);

impl CodeModule {
    /// `None` if the processor is not supported.
    pub(super) fn new() -> Option<Self> {
        if !cfg!(all(target_pointer_width = "64", target_endian = "little")) {
            return None;
        }
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", "speed"),
            ("is_pic", "false"),
            // A large frame must touch its pages in order, or it skips the guard page by which Windows grows a stack.
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("use_colocated_libcalls", "false"),
        ] {
            flags.set(name, value).ok()?;
        }
        flags
            .set(
                "enable_verifier",
                if cfg!(debug_assertions) {
                    "true"
                } else {
                    "false"
                },
            )
            .ok()?;
        let isa = cranelift_native::builder()
            .ok()?
            .finish(settings::Flags::new(flags))
            .ok()?;
        let builder = JITBuilder::with_isa(isa, cranelift_module::default_libcall_names());
        Some(Self(ManuallyDrop::new(JITModule::new(builder))))
    }

    /// Compiles `count` functions from one word to one, in the platform's C convention, and gives their addresses.
    ///
    /// `translate` builds and finalizes the function of each number. It is given references to all of them, to call.
    pub(super) fn define(
        &mut self,
        count: usize,
        mut translate: impl FnMut(
            usize,
            FunctionBuilder,
            Vec<FuncRef>,
            TargetFrontendConfig,
        ) -> Option<()>,
    ) -> Option<Vec<*const u8>> {
        let module = &mut *self.0;
        let mut context = module.make_context();
        let mut scratch = FunctionBuilderContext::new();
        let shape = signature(context.func.signature.call_conv, 1);
        let ids: Vec<_> = (0..count)
            .map(|_| module.declare_anonymous_function(&shape).ok())
            .collect::<Option<_>>()?;
        for (number, &id) in ids.iter().enumerate() {
            context.func.signature = shape.clone();
            let callees = ids
                .iter()
                .map(|&callee| module.declare_func_in_func(callee, &mut context.func))
                .collect();
            translate(
                number,
                FunctionBuilder::new(&mut context.func, &mut scratch),
                callees,
                module.target_config(),
            )?;
            let defined = module.define_function(id, &mut context);
            debug_assert!(defined.is_ok(), "{defined:?}");
            defined.ok()?;
            module.clear_context(&mut context);
        }
        module.finalize_definitions().ok()?;
        Some(
            ids.iter()
                .map(|&id| module.get_finalized_function(id))
                .collect(),
        )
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
fn signature(convention: CallConv, arity: usize) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); arity],
        returns: vec![AbiParam::new(I64)],
        call_conv: convention,
    }
}

/// Starts a function. Gives its argument, and a cold block for the path on which it gives up.
pub(super) fn start(builder: &mut FunctionBuilder) -> (Value, Block) {
    let entry = builder.create_block();
    let failure = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.set_cold_block(failure);
    builder.switch_to_block(entry);
    (builder.block_params(entry)[0], failure)
}

/// Emits operations on words into the function that is being built.
pub(super) trait Emit<'f> {
    fn builder(&mut self) -> &mut FunctionBuilder<'f>;

    fn blocks<const N: usize>(&mut self) -> [Block; N] {
        std::array::from_fn(|_| self.builder().create_block())
    }

    /// Falls through into `block`.
    fn enter(&mut self, block: Block) {
        self.jump(block, block);
    }

    /// Ends the current block with a jump to `target`, and goes on emitting in `next`.
    fn jump(&mut self, target: Block, next: Block) {
        self.builder().ins().jump(target, &[]);
        self.builder().switch_to_block(next);
    }

    /// Ends the current block with a branch to `then` or `otherwise`, and goes on emitting in `next`.
    fn branch(&mut self, condition: Value, then: Block, otherwise: Block, next: Block) {
        self.builder()
            .ins()
            .brif(condition, then, &[], otherwise, &[]);
        self.builder().switch_to_block(next);
    }

    fn literal(&mut self, value: i64) -> Value {
        self.builder().ins().iconst(I64, value)
    }

    fn plus(&mut self, value: Value, amount: i64) -> Value {
        let amount = self.literal(amount);
        self.builder().ins().iadd(value, amount)
    }

    fn compare(&mut self, condition: IntCC, value: Value, bound: i64) -> Value {
        let bound = self.literal(bound);
        self.builder().ins().icmp(condition, value, bound)
    }

    /// Calls the C function at `address`, from words to one word.
    fn call(&mut self, address: usize, args: &[Value]) -> Value {
        let address = self.literal(address as i64);
        let builder = self.builder();
        let shape =
            builder.import_signature(signature(builder.func.signature.call_conv, args.len()));
        let call = builder.ins().call_indirect(shape, address, args);
        builder.inst_results(call)[0]
    }

    /// `popcount`, `trailing_zeros` or `bitlen` of an operand in the function's domain.
    fn count_bits(&mut self, op: Unary, operand: Value) -> Value {
        match op {
            Unary::Popcount => self.builder().ins().popcnt(operand),
            Unary::TrailingZeros => self.builder().ins().ctz(operand),
            Unary::Bitlen => {
                let width = self.literal(64);
                let zeros = self.builder().ins().clz(operand);
                self.builder().ins().isub(width, zeros)
            }
            _ => unreachable!("{op:?} counts no bits"),
        }
    }
}
