/* Adds the declarations that hand-written text may leave out. A module that came from SPIR-V
 * already has them all. */
#include "formats/text/parser.h"

enum { ADDRESSING_LOGICAL = 0, MEMORY_GLSL450 = 1 };

/* Capabilities come first, as they do in SPIR-V. */
static burin_ref after_capabilities(const burin_module *m)
{
    burin_ref ref = burin_next(m, BURIN_DECLARATIONS);
    while (burin_op_of(m, ref) == BURIN_OP_CAPABILITY)
        ref = burin_next(m, ref);
    return ref;
}

static void require(burin_module *m, uint32_t capability)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_CAPABILITY &&
            burin_literal_arg(m, ref, 0) == capability)
            return;
    burin_ref ref = burin_create(m, BURIN_OP_CAPABILITY, 0);
    burin_append(m, ref, burin_literal(m, capability));
    burin_declare(m, ref, after_capabilities(m));
}

static void require_arithmetic(burin_module *m, burin_type_info scalar)
{
    bool is_float = scalar.kind == BURIN_CLASS_FLOAT;
    if (!is_float && !burin_is_integer(scalar))
        return;
    if (scalar.bits == 8)
        require(m, BURIN_CAPABILITY_INT8);
    else if (scalar.bits == 16)
        require(m, is_float ? BURIN_CAPABILITY_FLOAT16 : BURIN_CAPABILITY_INT16);
    else if (scalar.bits == 64)
        require(m, is_float ? BURIN_CAPABILITY_FLOAT64 : BURIN_CAPABILITY_INT64);
}

void burin_declare_defaults(burin_module *m)
{
    if (burin_failed(m))
        return;
    bool has_capabilities = burin_may_contain(m, BURIN_OP_CAPABILITY);
    bool has_model = burin_may_contain(m, BURIN_OP_MEMORY_MODEL);
    if (!has_capabilities || !has_model)
        require(m, BURIN_CAPABILITY_SHADER);
    if (!burin_may_contain(m, BURIN_OP_ENTRY_POINT))
        require(m, BURIN_CAPABILITY_LINKAGE);
    for (burin_ref ref = 0; ref < m->count && !has_capabilities; ref++)
        if (burin_op_of(m, ref) == BURIN_OP_TYPE_INT || burin_op_of(m, ref) == BURIN_OP_TYPE_FLOAT)
            require_arithmetic(m, burin_info(m, ref));
    if (has_model)
        return;
    burin_ref model = burin_create(m, BURIN_OP_MEMORY_MODEL, 0);
    burin_append(m, model, burin_literal(m, ADDRESSING_LOGICAL));
    burin_append(m, model, burin_literal(m, MEMORY_GLSL450));
    burin_declare(m, model, after_capabilities(m));
}
