/* Functions and entry points. An entry point's inputs are its parameters, each on its own since
 * WGSL's uniformity analysis does not track members. Its outputs are the members of its result. */
#include "formats/wgsl/writer.h"

enum {
    VERTEX = 1 << 0,
    FRAGMENT = 1 << 1,
    COMPUTE = 1 << 2,
    NO_FEATURE = BURIN_WGSL_FEATURE_COUNT
};

static const struct {
    const char *name;
    uint32_t built_in;
    uint8_t input_of, output_of, feature;
} built_ins[] = {
    {"position", BURIN_BUILT_IN_POSITION, 0, VERTEX, NO_FEATURE},
    {"clip_distances", BURIN_BUILT_IN_CLIP_DISTANCE, 0, VERTEX, BURIN_WGSL_CLIP_DISTANCES},
    {"vertex_index", BURIN_BUILT_IN_VERTEX_INDEX, VERTEX, 0, NO_FEATURE},
    {"instance_index", BURIN_BUILT_IN_INSTANCE_INDEX, VERTEX, 0, NO_FEATURE},
    {"position", BURIN_BUILT_IN_FRAG_COORD, FRAGMENT, 0, NO_FEATURE},
    {"front_facing", BURIN_BUILT_IN_FRONT_FACING, FRAGMENT, 0, NO_FEATURE},
    {"frag_depth", BURIN_BUILT_IN_FRAG_DEPTH, 0, FRAGMENT, NO_FEATURE},
    {"sample_index", BURIN_BUILT_IN_SAMPLE_ID, FRAGMENT, 0, NO_FEATURE},
    {"sample_mask", BURIN_BUILT_IN_SAMPLE_MASK, FRAGMENT, FRAGMENT, NO_FEATURE},
    {"primitive_index", BURIN_BUILT_IN_PRIMITIVE_ID, FRAGMENT, 0, BURIN_WGSL_PRIMITIVE_INDEX},
    {"local_invocation_id", BURIN_BUILT_IN_LOCAL_INVOCATION_ID, COMPUTE, 0, NO_FEATURE},
    {"local_invocation_index", BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX, COMPUTE, 0, NO_FEATURE},
    {"global_invocation_id", BURIN_BUILT_IN_GLOBAL_INVOCATION_ID, COMPUTE, 0, NO_FEATURE},
    {"workgroup_id", BURIN_BUILT_IN_WORKGROUP_ID, COMPUTE, 0, NO_FEATURE},
    {"num_workgroups", BURIN_BUILT_IN_NUM_WORKGROUPS, COMPUTE, 0, NO_FEATURE},
    {"subgroup_size", BURIN_BUILT_IN_SUBGROUP_SIZE, FRAGMENT | COMPUTE, 0, BURIN_WGSL_SUBGROUPS},
    {"subgroup_invocation_id", BURIN_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID, FRAGMENT | COMPUTE, 0,
     BURIN_WGSL_SUBGROUPS},
    {"subgroup_id", BURIN_BUILT_IN_SUBGROUP_ID, COMPUTE, 0, BURIN_WGSL_SUBGROUP_ID},
    {"num_subgroups", BURIN_BUILT_IN_NUM_SUBGROUPS, COMPUTE, 0, BURIN_WGSL_SUBGROUP_ID},
};

const char *burin_wgsl_stage_name(uint32_t model)
{
    if (model == BURIN_EXECUTION_MODEL_VERTEX)
        return "vertex";
    if (model == BURIN_EXECUTION_MODEL_FRAGMENT)
        return "fragment";
    return model == BURIN_EXECUTION_MODEL_GL_COMPUTE ? "compute" : NULL;
}

static unsigned stage_of(const burin_wgsl_writer *w)
{
    const uint32_t model = burin_literal_arg(w->m, w->entry, BURIN_ENTRY_MODEL);
    if (model == BURIN_EXECUTION_MODEL_VERTEX)
        return VERTEX;
    return model == BURIN_EXECUTION_MODEL_FRAGMENT ? FRAGMENT : COMPUTE;
}

static void put_built_in(burin_wgsl_writer *w, burin_ref var, bool is_input)
{
    const burin_module *m = w->m;
    for (unsigned i = 0; i < sizeof built_ins / sizeof *built_ins; i++) {
        if (built_ins[i].built_in != burin_built_in_of(m, var) ||
            !((is_input ? built_ins[i].input_of : built_ins[i].output_of) & stage_of(w)))
            continue;
        if (built_ins[i].feature == BURIN_WGSL_SUBGROUP_ID)
            burin_wgsl_require(w, BURIN_WGSL_SUBGROUPS);
        if (built_ins[i].feature != NO_FEATURE)
            burin_wgsl_require(w, (burin_wgsl_feature)built_ins[i].feature);
        if (built_ins[i].built_in == BURIN_BUILT_IN_POSITION &&
            burin_is_decorated(m, var, BURIN_DECORATION_INVARIANT))
            burin_wgsl_put(w, "@invariant ");
        if (!w->facts[var].name && !*burin_name_of(m, var))
            w->facts[var].name = burin_wgsl_new_name(w, 0, built_ins[i].name, "");
        burin_wgsl_put(w, "@builtin(%s) ", built_ins[i].name);
        return;
    }
    burin_wgsl_refuse(w,
                      "WebGPU has no such built-in in this stage; pass the value in a varying or "
                      "a buffer");
}

static void put_interpolation(burin_wgsl_writer *w, burin_ref var)
{
    const burin_module *m = w->m;
    const bool is_linear = burin_is_decorated(m, var, BURIN_DECORATION_NO_PERSPECTIVE);
    const char *sampling =
        burin_is_decorated(m, var, BURIN_DECORATION_CENTROID) ? ", centroid" : "";
    sampling = burin_is_decorated(m, var, BURIN_DECORATION_SAMPLE) ? ", sample" : sampling;
    if (burin_is_decorated(m, var, BURIN_DECORATION_FLAT) ||
        burin_is_integer(burin_info(m, burin_pointee_of(m, var))))
        burin_wgsl_put(w, "@interpolate(flat) ");
    else if (is_linear || *sampling)
        burin_wgsl_put(w, "@interpolate(%s%s) ", is_linear ? "linear" : "perspective", sampling);
}

static void put_interface_variable(burin_wgsl_writer *w, burin_ref var, bool blends_two)
{
    const burin_module *m = w->m;
    const bool is_input = burin_storage_of(m, var) == BURIN_STORAGE_CLASS_INPUT;
    const burin_ref location = burin_find_decoration(m, var, BURIN_DECORATION_LOCATION);
    const uint32_t built_in = burin_built_in_of(m, var);
    burin_ref type = burin_pointee_of(m, var);
    w->current = var;
    if (built_in != BURIN_NO_DECORATION) {
        put_built_in(w, var, is_input);
        type = built_in == BURIN_BUILT_IN_SAMPLE_MASK ? burin_without_arrays(m, type) : type;
    } else if (!location || burin_is_aggregate(m, type) ||
               burin_is_decorated(m, var, BURIN_DECORATION_PER_VERTEX_KHR)) {
        burin_wgsl_refuse(w, "a location holds one scalar or vector of numbers; declare it so");
    } else {
        burin_wgsl_put(w, "@location(%u) ", burin_literal_arg(m, location, 2));
        if (stage_of(w) == (is_input ? FRAGMENT : VERTEX))
            put_interpolation(w, var);
        if (blends_two)
            burin_wgsl_put(w, "@blend_src(%u) ",
                           burin_get_decoration(m, var, BURIN_DECORATION_INDEX, 0));
    }
    burin_wgsl_put(w, "%n: %t", var, type);
}

/* Returns the name of the struct. A vertex stage must give a position. */
static uint32_t put_outputs(burin_wgsl_writer *w, const burin_refs *outputs)
{
    const burin_module *m = w->m;
    const bool is_vertex = stage_of(w) == VERTEX;
    const uint32_t name =
        burin_wgsl_new_name(w, 0, is_vertex ? "VertexOutput" : "FragmentOutput", "");
    bool blends_two = false;
    bool has_position = !is_vertex;
    burin_for_items(i, *outputs) {
        blends_two |= burin_get_decoration(m, outputs->items[i], BURIN_DECORATION_INDEX, 0) != 0;
        has_position |= burin_built_in_of(m, outputs->items[i]) == BURIN_BUILT_IN_POSITION;
    }
    if (blends_two)
        burin_wgsl_require(w, BURIN_WGSL_DUAL_SOURCE_BLENDING);
    burin_wgsl_put(w, "struct %i {\n", name);
    if (!has_position)
        burin_wgsl_put(w, "  @builtin(position) %i: vec4f,\n",
                       burin_wgsl_new_name(w, 0, "position", ""));
    burin_for_items(i, *outputs) {
        burin_wgsl_put(w, "  ");
        put_interface_variable(w, outputs->items[i], blends_two);
        burin_wgsl_put(w, ",\n");
    }
    burin_wgsl_put(w, "}\n\n");
    return name;
}

/* The next stage may expect a location that is never written, but a built-in counts only if it is.
 */
static burin_refs list_outputs(const burin_wgsl_writer *w, burin_ref entry)
{
    const burin_module *m = w->m;
    burin_refs outputs = {0};
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++) {
        const burin_ref var = burin_arg(m, entry, i);
        if (burin_op_of(m, var) == BURIN_OP_VAR && w->facts[var].user != entry &&
            burin_storage_of(m, var) == BURIN_STORAGE_CLASS_OUTPUT &&
            (w->uses.by_ref[var] ||
             !burin_is_decorated_anywhere(m, var, BURIN_DECORATION_BUILT_IN)))
            burin_push(m->scratch, outputs, var);
        w->facts[var].user = entry;
    }
    return outputs;
}

static void put_inputs(burin_wgsl_writer *w, const burin_variable_uses *used)
{
    bool has_any = false;
    burin_for_items(i, *used) {
        if (burin_storage_of(w->m, used->items[i].var) != BURIN_STORAGE_CLASS_INPUT)
            continue;
        burin_wgsl_put(w, "\n  ");
        put_interface_variable(w, used->items[i].var, false);
        burin_wgsl_put(w, ",");
        has_any = true;
    }
    burin_wgsl_put(w, has_any ? "\n)" : ")");
}

static void put_workgroup_size(burin_wgsl_writer *w, const burin_ref size[3])
{
    uint32_t count = 3;
    for (uint32_t side = 0;
         count > 1 && burin_known_index(w->m, size[count - 1], &side) && side == 1;)
        count--;
    burin_wgsl_put(w, " @workgroup_size(");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t side = 0;
        burin_wgsl_put(w, i ? ", " : "");
        if (!burin_known_index(w->m, size[i], &side))
            burin_wgsl_put_value(w, size[i], BURIN_CLASS_UINT, BURIN_WGSL_LOOSE);
        else if (side)
            burin_wgsl_put(w, "%u", side);
        else
            burin_wgsl_refuse(w, "a side of its workgroup is 0; --set its constant otherwise");
    }
    burin_wgsl_put(w, ")");
}

static void start_function(burin_wgsl_writer *w, burin_ref func, burin_ref entry)
{
    w->func = func;
    w->entry = entry;
    w->current = entry ? entry : func;
    w->outputs = 0;
    w->indent = 1;
    burin_wgsl_plan(w, func);
}

void burin_wgsl_put_entry_point(burin_wgsl_writer *w, burin_ref entry)
{
    burin_module *m = w->m;
    const uint32_t model = burin_literal_arg(m, entry, BURIN_ENTRY_MODEL);
    const burin_ref func = burin_arg(m, entry, BURIN_ENTRY_FUNCTION);
    const burin_ref *size = w->sizes + 3 * (size_t)w->facts[entry].uses;
    start_function(w, func, entry);
    if (!burin_wgsl_stage_name(model))
        burin_wgsl_refuse(w, "WebGPU has only vertex, fragment and compute stages");
    else if (stage_of(w) == COMPUTE && !size[0])
        burin_wgsl_refuse(w, "it has no workgroup size; give it one");
    if (burin_failed(m))
        return;
    burin_variable_uses used = {0};
    burin_list_entry_uses(&w->uses, entry, &used);
    const burin_refs outputs = list_outputs(w, entry);
    const uint32_t result = outputs.count || stage_of(w) == VERTEX ? put_outputs(w, &outputs) : 0;

    w->current = entry;
    burin_wgsl_put(w, "@%s", burin_wgsl_stage_name(model));
    if (stage_of(w) == COMPUTE)
        put_workgroup_size(w, size);
    burin_wgsl_put(w, "\nfn %n(", entry);
    put_inputs(w, &used);
    if (result) {
        w->outputs = burin_wgsl_new_name(w, 0, "out", "");
        burin_wgsl_put(w, " -> %i {\n  var %i: %i;", result, w->outputs, result);
    } else {
        burin_wgsl_put(w, " {");
    }
    burin_wgsl_put_body(w, func);
    burin_wgsl_put(w, "\n\n");
    burin_wgsl_reflect_entry(w, entry, size, &used, &outputs);
}

void burin_wgsl_put_function(burin_wgsl_writer *w, burin_ref func)
{
    const burin_module *m = w->m;
    const char *comma = "";
    start_function(w, func, 0);
    burin_wgsl_put(w, "fn %n(", func);
    burin_for_params(param, m, burin_body(m, func)) {
        if (burin_is_pointer(m, param) &&
            burin_storage_of(m, param) == BURIN_STORAGE_CLASS_FUNCTION)
            burin_wgsl_put(w, "%s%n: ptr<function, %t>", comma, param, burin_pointee_of(m, param));
        else
            burin_wgsl_put(w, "%s%n: %t", comma, param, burin_type_of(m, param));
        comma = ", ";
    }
    if (burin_op_of(m, burin_type_of(m, func)) == BURIN_OP_TYPE_VOID)
        burin_wgsl_put(w, ") {");
    else
        burin_wgsl_put(w, ") -> %t {", burin_type_of(m, func));
    burin_wgsl_put_body(w, func);
    burin_wgsl_put(w, "\n\n");
}
