/* Makes a DXIL module into one for this machine, and has LLVM compile it. Each dx.op function gets
 * a body that passes its operands to run_operation(). */
#include "executor.h"
#include "opcodes.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHARED_SPACE = 3, MAX_WORDS = 24 };

#define CALLBACK(function) ((uintptr_t)(function))

/* ---- What the compiled code calls ---- */

static void run_operation(const declaration *d, const uint64_t *args, uint64_t *results)
{
    memset(results, 0, MAX_WORDS * sizeof *results);
    const call c = {(unsigned)args[0], d->type, d->class_name, args + 1, results};
    if (!run_resource_operation(&c) && !run_stage_operation(&c) && !run_arithmetic(&c) &&
        !run_wave_operation(&c) && !run_sampling(&c))
        unsupported(d->class_name);
}

/* This machine would mask the count, which LLVM does not promise. */
static void check_shift(uint64_t count, uint64_t bits)
{
    if (count >= bits)
        fault("a value of %u bits is shifted by %u", (unsigned)bits, (unsigned)count);
}

static float widen_half(uint16_t half)
{
    return (float)to_real(16, half);
}

static uint16_t narrow_float(float value)
{
    return (uint16_t)from_real(16, value);
}

static uint16_t narrow_double(double value)
{
    return (uint16_t)from_real(16, value);
}

/* ---- Building ---- */

static LLVMValueRef word(uint64_t value)
{
    return LLVMConstInt(LLVMInt64Type(), value, false);
}

static void call_back(LLVMBuilderRef b, uintptr_t function, LLVMValueRef *words, unsigned count)
{
    LLVMTypeRef types[] = {LLVMInt64Type(), LLVMInt64Type(), LLVMInt64Type()};
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidType(), types, count, false);
    LLVMBuildCall2(b, type, LLVMConstIntToPtr(word(function), LLVMPointerType(type, 0)), words,
                   count, "");
}

static LLVMTypeRef integer_like(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind:
        return LLVMInt16Type();
    case LLVMFloatTypeKind:
        return LLVMInt32Type();
    case LLVMIntegerTypeKind:
        return type;
    default:
        return LLVMInt64Type();
    }
}

static LLVMValueRef to_word(LLVMBuilderRef b, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildPtrToInt(b, value, LLVMInt64Type(), "");
    return LLVMBuildZExtOrBitCast(b, LLVMBuildBitCast(b, value, integer_like(type), ""),
                                  LLVMInt64Type(), "");
}

static LLVMValueRef next_word(LLVMBuilderRef b, LLVMValueRef words, unsigned *count)
{
    LLVMValueRef index = word((*count)++);
    return LLVMBuildGEP2(b, LLVMInt64Type(), words, &index, 1, "");
}

static void store_words(LLVMBuilderRef b, LLVMValueRef value, LLVMValueRef words, unsigned *count)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind) {
        LLVMBuildStore(b, to_word(b, value), next_word(b, words, count));
        return;
    }
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        store_words(b, LLVMBuildExtractValue(b, value, i, ""), words, count);
}

static LLVMValueRef load_words(LLVMBuilderRef b, LLVMTypeRef type, LLVMValueRef words,
                               unsigned *count)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        LLVMValueRef whole = LLVMGetUndef(type);
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            whole = LLVMBuildInsertValue(
                b, whole, load_words(b, LLVMStructGetTypeAtIndex(type, i), words, count), i, "");
        return whole;
    }
    LLVMValueRef bits = LLVMBuildLoad2(b, LLVMInt64Type(), next_word(b, words, count), "");
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildIntToPtr(b, bits, type, "");
    return LLVMBuildBitCast(b, LLVMBuildTruncOrBitCast(b, bits, integer_like(type), ""), type, "");
}

/* ---- The dx.op functions ---- */

static const char *name_of(LLVMValueRef value)
{
    return LLVMGetValueName2(value, &(size_t){0});
}

static bool is_operation(LLVMValueRef function)
{
    return strncmp(name_of(function), "dx.op.", strlen("dx.op.")) == 0;
}

static void define_operation(LLVMBuilderRef b, LLVMValueRef function)
{
    declaration *d = calloc(1, sizeof *d);
    char suffix[8] = "i32";
    sscanf(name_of(function), "dx.op.%63[^.].%7s", d->class_name, suffix);
    d->type = (overload){*suffix == 'f', (unsigned)strtoul(suffix + 1, NULL, 10)};

    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlock(function, ""));
    LLVMValueRef args = LLVMBuildArrayAlloca(b, LLVMInt64Type(), word(MAX_WORDS), "");
    LLVMValueRef results = LLVMBuildArrayAlloca(b, LLVMInt64Type(), word(MAX_WORDS), "");
    unsigned count = 0;
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
        store_words(b, p, args, &count);
    call_back(b, CALLBACK(run_operation),
              (LLVMValueRef[]){word((uintptr_t)d), to_word(b, args), to_word(b, results)}, 3);
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(b);
    else
        LLVMBuildRet(b, load_words(b, type, results, &(unsigned){0}));
}

/* ---- The entry point ---- */

/* An operand that does not apply is undef, and as 0 it is a level or an offset of no effect. */
static void prepare_call(LLVMBuilderRef b, shader *s, LLVMValueRef inst, uint32_t position)
{
    if (!is_operation(LLVMGetCalledValue(inst)))
        return;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(inst); i++)
        if (LLVMIsUndef(LLVMGetOperand(inst, i)))
            LLVMSetOperand(inst, i, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(inst, i))));
    const unsigned opcode = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(inst, 0));
    if (opcode != BARRIER && !is_wave_opcode(opcode))
        return;
    s->uses_waves = true;
    call_back(b, CALLBACK(set_position), (LLVMValueRef[]){word(position)}, 1);
}

static void replace_operand_if(LLVMBuilderRef b, LLVMValueRef inst, unsigned index,
                               LLVMValueRef condition, uint64_t value)
{
    LLVMValueRef old = LLVMGetOperand(inst, index);
    LLVMValueRef other = LLVMConstInt(LLVMTypeOf(old), value, false);
    LLVMSetOperand(inst, index, LLVMBuildSelect(b, condition, other, old, ""));
}

static LLVMValueRef compare(LLVMBuilderRef b, LLVMIntPredicate how, LLVMValueRef x, uint64_t y)
{
    return LLVMBuildICmp(b, how, x, LLVMConstInt(LLVMTypeOf(x), y, false), "");
}

/* A device gives some value where this machine would trap. */
static void guard_division(LLVMBuilderRef b, LLVMValueRef inst, bool is_signed)
{
    LLVMValueRef x = LLVMGetOperand(inst, 0), y = LLVMGetOperand(inst, 1);
    LLVMValueRef traps = compare(b, LLVMIntEQ, y, 0);
    if (is_signed) {
        const uint64_t lowest = UINT64_C(1) << (LLVMGetIntTypeWidth(LLVMTypeOf(x)) - 1);
        LLVMValueRef overflows = LLVMBuildAnd(b, compare(b, LLVMIntEQ, x, lowest),
                                              compare(b, LLVMIntEQ, y, UINT64_MAX), "");
        traps = LLVMBuildOr(b, traps, overflows, "");
    }
    replace_operand_if(b, inst, 1, traps, 1);
}

/* An index out of range must not reach the executor's own memory. */
static void guard_index(LLVMBuilderRef b, LLVMValueRef inst)
{
    LLVMTypeRef array = LLVMGetGEPSourceElementType(inst);
    if (LLVMGetNumOperands(inst) != 3 || LLVMGetTypeKind(array) != LLVMArrayTypeKind)
        unsupported("an address that is not an element of an array");
    LLVMValueRef index = LLVMGetOperand(inst, 2);
    replace_operand_if(b, inst, 2, compare(b, LLVMIntUGE, index, LLVMGetArrayLength(array)), 0);
}

static void prepare_instruction(LLVMBuilderRef b, shader *s, LLVMValueRef inst, uint32_t position)
{
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMCall:
        prepare_call(b, s, inst, position);
        break;
    case LLVMUDiv:
    case LLVMURem:
        guard_division(b, inst, false);
        break;
    case LLVMSDiv:
    case LLVMSRem:
        guard_division(b, inst, true);
        break;
    case LLVMGetElementPtr:
        guard_index(b, inst);
        break;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: {
        LLVMValueRef count = LLVMGetOperand(inst, 1);
        const unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(count));
        if (!LLVMIsAConstantInt(count) || LLVMConstIntGetZExtValue(count) >= bits)
            call_back(b, CALLBACK(check_shift), (LLVMValueRef[]){to_word(b, count), word(bits)}, 2);
        break;
    }
    default:
        break;
    }
}

static void prepare_block(LLVMBuilderRef b, shader *s, const block_order *order)
{
    LLVMValueRef inst = LLVMGetFirstInstruction(order->block);
    while (LLVMIsAPHINode(inst))
        inst = LLVMGetNextInstruction(inst);
    LLVMPositionBuilderBefore(b, inst);
    if (order->loop_end)
        call_back(b, CALLBACK(begin_iteration), (LLVMValueRef[]){word(order->loop_end)}, 1);
    for (; inst; inst = LLVMGetNextInstruction(inst)) {
        LLVMPositionBuilderBefore(b, inst);
        prepare_instruction(b, s, inst, order->position);
    }
}

/* ---- The module ---- */

/* Workgroups run in turn, so one copy of each shared variable serves them all. */
static void place_variables(LLVMModuleRef module, LLVMExecutionEngineRef engine, shader *s)
{
    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v)) {
        if (LLVMIsGlobalConstant(v))
            continue;
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(v)) != SHARED_SPACE)
            unsupported("a private global variable");
        const size_t size =
            LLVMABISizeOfType(LLVMGetExecutionEngineTargetData(engine), LLVMGlobalGetValueType(v));
        void *address = malloc(size);
        s->shared = realloc(s->shared, (s->shared_count + 1) * sizeof *s->shared);
        s->shared[s->shared_count++] = (shared_variable){address, size};
        LLVMReplaceAllUsesWith(v, LLVMConstIntToPtr(word((uintptr_t)address), LLVMTypeOf(v)));
    }
}

static LLVMExecutionEngineRef create_engine(LLVMModuleRef module)
{
    LLVMLinkInMCJIT();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMAddSymbol("__gnu_h2f_ieee", __extension__(void *) widen_half);
    LLVMAddSymbol("__gnu_f2h_ieee", __extension__(void *) narrow_float);
    LLVMAddSymbol("__truncdfhf2", __extension__(void *) narrow_double);
    LLVMSetTarget(module, LLVMGetDefaultTargetTriple());
    LLVMSetDataLayout(module, "");
    struct LLVMMCJITCompilerOptions options;
    LLVMInitializeMCJITCompilerOptions(&options, sizeof options);
    LLVMExecutionEngineRef engine;
    char *message;
    if (LLVMCreateMCJITCompilerForModule(&engine, module, &options, sizeof options, &message))
        fault("%s", message);
    return engine;
}

void compile(LLVMModuleRef module, shader *s, bool optimises)
{
    char *message;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        fault("%s", message);
    LLVMExecutionEngineRef engine = create_engine(module);
    place_variables(module, engine, s);

    LLVMBuilderRef b = LLVMCreateBuilder();
    block_order *order = order_blocks(s->entry_point);
    for (unsigned i = 0, count = LLVMCountBasicBlocks(s->entry_point); i < count; i++)
        prepare_block(b, s, &order[i]);
    free(order);
    if (optimises && LLVMRunPasses(module, "function(early-cse,reassociate,instcombine)", NULL,
                                   LLVMCreatePassBuilderOptions()))
        fault("LLVM cannot optimise the module");
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        if (is_operation(f))
            define_operation(b, f);
    LLVMDisposeBuilder(b);

    /* An entry point may have the name of a function that the compiled code needs. */
    LLVMSetValueName2(s->entry_point, "dx.entry", strlen("dx.entry"));
    s->code = __extension__(void (*)(void)) LLVMGetPointerToGlobal(engine, s->entry_point);
}
