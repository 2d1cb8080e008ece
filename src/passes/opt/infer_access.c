/* Access qualifier inference: decorates storage buffers and images that are never written as
 * NonWritable, and those that are never read as NonReadable. Any two resources may alias, so one
 * write rules out all but those that are Restrict. If nothing is written at all, later passes may
 * treat buffers as constant memory. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/passes.h"

enum use { READ = 1, WRITTEN = 2 };

/* The position of an image type's Sampled operand, its value for storage, and a Dim. */
enum { IMAGE_SAMPLED = 5, STORAGE_IMAGE = 2, SUBPASS_DATA = 6 };

static bool is_storage_image(const burin_module *m, burin_ref type)
{
    return burin_op_of(m, type) == BURIN_OP_TYPE_IMAGE &&
           burin_literal_arg(m, type, IMAGE_SAMPLED) == STORAGE_IMAGE &&
           burin_literal_arg(m, type, 1) < SUBPASS_DATA;
}

static bool is_resource(const burin_module *m, burin_ref value)
{
    if (!burin_is_pointer(m, value))
        return burin_is(m, value, BURIN_HAS_TYPE) && is_storage_image(m, burin_type_of(m, value));
    return burin_mode_of(m, value) & (BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL) ||
           is_storage_image(m, burin_without_arrays(m, burin_pointee_of(m, value)));
}

static unsigned use_by(const burin_module *m, burin_ref ref, burin_ref operand)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_LOAD)
        return burin_mode_of(m, operand) == BURIN_MODE_UNIFORM ? 0 : READ;
    if (burin_narrows_pointer(op) || op == BURIN_OP_DEBUG || op == BURIN_OP_ARRAY_LENGTH ||
        burin_category_of(op) == BURIN_CATEGORY_IMAGE_QUERY)
        return 0;
    if ((op == BURIN_OP_STORE || op == BURIN_OP_IMAGE_WRITE) && operand == burin_arg(m, ref, 0))
        return WRITTEN;
    return op == BURIN_OP_IMAGE_READ || op == BURIN_OP_IMAGE_SPARSE_READ ? READ : READ | WRITTEN;
}

/* Adds the instruction's reads and writes to each resource's entry in `uses`, and returns their
 * union. */
static unsigned collect_uses(const burin_module *m, burin_side_table *uses, burin_ref ref)
{
    unsigned all = 0;
    burin_for_args(arg, m, ref) {
        if (!is_resource(m, *arg))
            continue;
        burin_ref root = burin_root_of(m, *arg);
        if (burin_op_of(m, root) == BURIN_OP_LOAD && !burin_is_pointer(m, root))
            root = burin_root_of(m, burin_arg(m, root, 0));
        unsigned use = use_by(m, ref, *arg);
        burin_side_set(m, uses, root, burin_side_get(uses, root) | use);
        all |= use;
    }
    return all;
}

static bool decorate_once(burin_module *m, burin_ref var, uint32_t decoration)
{
    if (burin_is_decorated(m, var, decoration))
        return false;
    burin_decorate(m, var, decoration);
    return true;
}

bool burin_infer_access(burin_pass_context *c)
{
    burin_module *m = c->m;
    /* Code that is linked in later may do anything. */
    if (burin_may_be_decorated(m, BURIN_DECORATION_LINKAGE_ATTRIBUTES))
        return false;
    unsigned all = 0;
    burin_side_table uses = {0};
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (!burin_is_arithmetic(burin_op_of(m, ref)))
                all |= collect_uses(m, &uses, ref);

    /* Tracing a ray runs code from other modules. */
    m->writes_no_buffer = !(all & WRITTEN) && !burin_may_be_ray_stage(m);
    bool changed = false;
    burin_for_declarations(var, m) {
        if (burin_op_of(m, var) != BURIN_OP_VAR || !is_resource(m, var))
            continue;
        unsigned own = burin_side_get(&uses, var);
        bool stands_alone = burin_is_decorated(m, var, BURIN_DECORATION_RESTRICT);
        if (!(own & WRITTEN) && (m->writes_no_buffer || stands_alone))
            changed |= decorate_once(m, var, BURIN_DECORATION_NON_WRITABLE);
        if (own == WRITTEN && (!(all & READ) || stands_alone))
            changed |= decorate_once(m, var, BURIN_DECORATION_NON_READABLE);
    }
    return changed;
}
