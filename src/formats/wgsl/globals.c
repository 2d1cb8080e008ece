/* Variables at module scope. Access modes and atomic types follow from how the code uses them. */
#include "analysis/descriptors.h"
#include "analysis/pointers.h"
#include "formats/wgsl/writer.h"

enum { MAX_BINDING = 999, WRITES = BURIN_USE_WRITTEN | BURIN_USE_ATOMIC };

const char *burin_wgsl_buffer_type(const burin_wgsl_writer *w, burin_ref var)
{
    burin_descriptor descriptor;
    if (!burin_find_descriptor(w->m, var, &descriptor) ||
        descriptor.element != burin_pointee_of(w->m, var))
        return NULL;
    if (descriptor.type == BURIN_DESCRIPTOR_UNIFORM_BUFFER)
        return "uniform";
    if (descriptor.type != BURIN_DESCRIPTOR_STORAGE_BUFFER)
        return NULL;
    return w->uses.by_ref[var] & WRITES ? "storage" : "read-only-storage";
}

/* Marks the last member on the pointer's path, or else its variable. */
static void mark_atomic(burin_wgsl_writer *w, burin_ref pointer)
{
    uint32_t member = 0;
    const burin_ref owner = burin_last_member_on_path(w->m, pointer, &member);
    if (!owner)
        w->facts[burin_root_of(w->m, pointer)].is_atomic = true;
    else if (burin_wgsl_members(w, owner))
        burin_wgsl_members(w, owner)[member].is_atomic = true;
}

void burin_wgsl_survey_globals(burin_wgsl_writer *w)
{
    const burin_module *m = w->m;
    unsigned all_uses = 0;
    burin_for_declarations(var, m) {
        if (burin_op_of(m, var) != BURIN_OP_VAR || !w->uses.by_ref[var])
            continue;
        const unsigned uses = w->uses.by_ref[var];
        const bool is_storage_image =
            burin_describe_texture(m, burin_pointee_of(m, var)).is_storage;
        w->current = var;
        all_uses |= uses;
        w->writes_images |= is_storage_image && uses & WRITES;
        w->has_readable_images |= is_storage_image && uses & BURIN_USE_READ;
        if (burin_wgsl_buffer_type(w, var)) {
            w->writes_buffers |= (uses & WRITES) != 0;
            burin_wgsl_measure(w, burin_pointee_of(m, var), true);
        }
    }
    if (all_uses & BURIN_USE_ATOMIC)
        burin_for_functions(func, m)
            burin_for_body(ref, m, func)
                if (burin_category_of(burin_op_of(m, ref)) == BURIN_CATEGORY_ATOMIC)
                    mark_atomic(w, burin_arg(m, ref, 0));
}

static void declare_resource(burin_wgsl_writer *w, const burin_descriptor *descriptor)
{
    const burin_ref var = descriptor->var;
    const char *buffer = burin_wgsl_buffer_type(w, var);
    if (descriptor->at.binding > MAX_BINDING ||
        descriptor->at.set >= w->request->target->descriptor_sets)
        burin_wgsl_refuse(w, "WebGPU has bindings up to 999, in as many groups as the target's "
                             "descriptor_sets; move it with --map");
    burin_wgsl_put(w, "@group(%u) @binding(%u) var", descriptor->at.set, descriptor->at.binding);
    if (!buffer) {
        burin_wgsl_put(w, " %n: ", var);
        burin_wgsl_put_handle_type(w, var);
    } else if (descriptor->type == BURIN_DESCRIPTOR_UNIFORM_BUFFER) {
        burin_wgsl_put(w, "<uniform> %n: %t", var, descriptor->element);
    } else {
        burin_wgsl_put(w, "<storage, read%s> %n: %t", w->uses.by_ref[var] & WRITES ? "_write" : "",
                       var, descriptor->element);
    }
}

void burin_wgsl_declare_global(burin_wgsl_writer *w, burin_ref var)
{
    const burin_module *m = w->m;
    const uint32_t storage = burin_storage_of(m, var);
    const burin_ref type = burin_pointee_of(m, var);
    const burin_ref value = burin_arg_count(m, var) ? burin_arg(m, var, 0) : 0;
    burin_descriptor descriptor;
    w->current = var;
    if (storage == BURIN_STORAGE_CLASS_INPUT || storage == BURIN_STORAGE_CLASS_OUTPUT)
        return;
    if (burin_find_descriptor(m, var, &descriptor)) {
        declare_resource(w, &descriptor);
    } else if (storage == BURIN_STORAGE_CLASS_WORKGROUP &&
               !burin_is_decorated(m, var, BURIN_DECORATION_ALIASED)) {
        burin_wgsl_put(w, "var<workgroup> %n: ", var);
        burin_wgsl_put_type(w, type, w->facts[var].is_atomic);
    } else if (storage == BURIN_STORAGE_CLASS_PRIVATE) {
        burin_wgsl_put(w, "var<private> %n: %t", var, type);
        if (value) {
            burin_wgsl_put(w, " = ");
            burin_wgsl_put_as(w, value, type);
        }
    } else {
        burin_wgsl_refuse(w, "WebGPU has no such memory, and no blocks of shared memory that "
                             "overlap; use a buffer, or separate variables");
    }
    burin_wgsl_put(w, ";\n");
}
