/* Reads the pointers that DXC gives the wrong storage class or layout before legalisation. Each
 * mismatch becomes a pointer_cast, so that the IR stays well typed until fix-storage-class runs. */
#include "formats/spirv/reader.h"

#include "ir/builder.h"
#include "ir/validate.h"

static bool is_typed_pointer(const burin_module *m, burin_ref type)
{
    return burin_op_of(m, type) == BURIN_OP_TYPE_POINTER && burin_arg_count(m, type) > 1;
}

/* Gives an operand this pointer type. Returns false if the two cannot be the same memory. */
static bool cast_operand(burin_module *m, burin_ref inst, uint32_t index, burin_ref type)
{
    const burin_ref pointer = burin_arg(m, inst, index);
    if (burin_type_of(m, pointer) == type)
        return true;
    burin_builder b = burin_builder_before(m, inst);
    const burin_ref cast = burin_pointer_cast(&b, type, pointer);
    burin_set_arg(m, inst, index, cast);
    return !burin_failed(m) && burin_check_types(m, cast);
}

static bool cast_arguments(burin_module *m, burin_ref call)
{
    const burin_ref callee = burin_arg(m, call, 0);
    if (burin_op_of(m, callee) != BURIN_OP_FUNC)
        return false;
    const burin_ref signature = burin_at(m, callee)->func.signature;
    for (uint32_t i = 1; i < burin_arg_count(m, call) && i < burin_arg_count(m, signature); i++)
        if (!cast_operand(m, call, i, burin_arg(m, signature, i)))
            return false;
    return true;
}

static bool add_casts(burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    if (op == BURIN_OP_CALL)
        return cast_arguments(m, inst);
    if (op != BURIN_OP_DEREF && op != BURIN_OP_STORE)
        return false;
    const burin_ref pointer = burin_arg(m, inst, 0);
    if (!is_typed_pointer(m, burin_type_of(m, pointer)))
        return false;
    /* A struct may be stored where the same members have another layout. */
    if (op == BURIN_OP_STORE)
        return cast_operand(m, inst, 0,
                            burin_pointer_type(m, burin_storage_of(m, pointer),
                                               burin_type_of(m, burin_arg(m, inst, 1))));
    return is_typed_pointer(m, burin_type_of(m, inst)) &&
           cast_operand(
               m, inst, 0,
               burin_pointer_type(m, burin_storage_of(m, inst), burin_pointee_of(m, pointer)));
}

bool burin_excuse_pointer_types(burin_reader *r, burin_ref inst)
{
    burin_module *m = r->m;
    const burin_report fault = *m->report;
    if (fault.status != BURIN_ERROR_INVALID_MODULE)
        return false;
    m->report->status = BURIN_OK;
    if (add_casts(m, inst) && !burin_failed(m) && burin_check_types(m, inst)) {
        m->report->message[0] = '\0';
        return true;
    }
    if (m->report->status != BURIN_ERROR_OUT_OF_MEMORY)
        *m->report = fault;
    return false;
}
