/* lower-io: inputs, outputs and plain uniforms become intrinsics that each move one scalar or
 * vector, and built-ins that no stage hands on become system values. A store writes just the
 * components that it is given, so a component that is chosen at run time takes a branch for each:
 * other invocations may be writing its neighbours. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "passes/machine/slots.h"
#include "passes/passes.h"

enum { MAX_VERTICES = 1024 };

typedef struct lowering {
    burin_pass_context *c;
    burin_module *m;
    unsigned modes;
    bool has_barycentrics, splits, forces_sample;
    bool lowers_meshes;
    burin_slot_runs runs[3]; /* Of inputs, outputs and uniforms. */
    burin_refs dead;
    bool is_ambiguous; /* The function in hand may run in stages of several kinds. */
    burin_builder *b;
    /* Each variable's execution model. Stages may share a variable, so each sets its interface's
     * again before its function is lowered. */
    burin_side_table models;
    burin_ref interpolation; /* The instruction in hand, if it is such. */
} lowering;

static uint32_t model_of(const lowering *l, const burin_slot *slot)
{
    return burin_side_get(&l->models, slot->var);
}

/* What a task or mesh shader writes stays in variables until lower-mesh. */
static bool lowers_outputs(const lowering *l, uint32_t model)
{
    return model <= BURIN_EXECUTION_MODEL_FRAGMENT || l->lowers_meshes;
}

static bool find_variable(const lowering *l, burin_ref pointer, burin_slot *slot)
{
    const burin_module *m = l->m;
    const burin_ref var = burin_root_of(m, pointer);
    const uint32_t model = burin_side_get(&l->models, var);
    return burin_slot_of_variable(m, model, var, slot) && slot->mode & l->modes &&
           (slot->mode != BURIN_MODE_OUTPUT || lowers_outputs(l, model));
}

static burin_ref barycentric(const lowering *l, burin_builder *b, unsigned flags)
{
    burin_module *m = l->m;
    const burin_op asked = burin_op_of(m, l->interpolation);
    burin_op op = flags & BURIN_IO_SAMPLE || l->forces_sample ? BURIN_OP_BARYCENTRIC_SAMPLE
                  : flags & BURIN_IO_CENTROID                 ? BURIN_OP_BARYCENTRIC_CENTROID
                                                              : BURIN_OP_BARYCENTRIC_PIXEL;
    burin_ref selector = burin_arg(m, l->interpolation, 1);
    if (asked == BURIN_OP_INTERPOLATE_AT_CENTROID) {
        op = BURIN_OP_BARYCENTRIC_CENTROID;
    } else if (asked == BURIN_OP_INTERPOLATE_AT_SAMPLE) {
        op = BURIN_OP_BARYCENTRIC_AT_SAMPLE;
        selector = burin_to_word(b, selector);
    } else if (asked == BURIN_OP_INTERPOLATE_AT_OFFSET) {
        op = BURIN_OP_BARYCENTRIC_AT_OFFSET;
    }
    const burin_ref pair = burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_FLOAT, 32), 2);
    const burin_ref ref = burin_intrinsic(b, op, pair, &selector);
    burin_set_index(m, ref, BURIN_INDEX_IO, flags & BURIN_IO_NO_PERSPECTIVE);
    return ref;
}

static burin_op intrinsic_for(const lowering *l, const burin_slot *slot, unsigned flags,
                              bool stores)
{
    const bool is_fragment = model_of(l, slot) == BURIN_EXECUTION_MODEL_FRAGMENT;
    if (slot->mode == BURIN_MODE_OUTPUT && slot->vertex && flags & BURIN_IO_PER_PRIMITIVE)
        return stores ? BURIN_OP_STORE_PER_PRIMITIVE_OUTPUT : BURIN_OP_LOAD_PER_PRIMITIVE_OUTPUT;
    if (stores)
        return slot->vertex ? BURIN_OP_STORE_PER_VERTEX_OUTPUT : BURIN_OP_STORE_OUTPUT;
    if (slot->mode == BURIN_MODE_OUTPUT)
        return slot->vertex ? BURIN_OP_LOAD_PER_VERTEX_OUTPUT : BURIN_OP_LOAD_OUTPUT;
    if (slot->mode == BURIN_MODE_UNIFORM)
        return burin_info(l->m, slot->type).traits & BURIN_HOLDS_HANDLE
                   ? BURIN_OP_LOAD_UNIFORM_HANDLE
                   : BURIN_OP_LOAD_UNIFORM;
    if (slot->vertex)
        return is_fragment ? BURIN_OP_LOAD_TRIANGLE_INPUT : BURIN_OP_LOAD_PER_VERTEX_INPUT;
    return is_fragment && !(flags & (BURIN_IO_FLAT | BURIN_IO_PER_PRIMITIVE)) &&
                   (l->has_barycentrics || l->interpolation)
               ? BURIN_OP_LOAD_INTERPOLATED_INPUT
               : BURIN_OP_LOAD_INPUT;
}

/* Loads the slot's type, or stores `value`. */
static burin_ref emit(const lowering *l, burin_builder *b, const burin_slot *slot, burin_ref value)
{
    burin_module *m = l->m;
    const burin_type_info info = burin_info(m, slot->type);
    unsigned flags = slot->flags;
    if (model_of(l, slot) == BURIN_EXECUTION_MODEL_FRAGMENT && slot->mode == BURIN_MODE_INPUT &&
        !slot->vertex && info.kind != BURIN_CLASS_FLOAT)
        flags |= BURIN_IO_FLAT;
    const burin_op op = intrinsic_for(l, slot, flags, value != 0);
    if (op != BURIN_OP_LOAD_UNIFORM_HANDLE && !burin_is_scalar(info) && !burin_is_vector(info))
        return burin_fail_unsupported(m, "'%.60s' holds something other than numbers",
                                      burin_name_of_variable(m, slot->var));
    burin_ref sources[3] = {op == BURIN_OP_LOAD_INTERPOLATED_INPUT ? barycentric(l, b, flags)
                                                                   : slot->vertex};
    const uint32_t count = sources[0] != 0;
    sources[count] = burin_add_constant(b, slot->offset, 0);
    sources[count + 1] = value;
    uint32_t base = 0;
    const burin_slot_runs *runs = &l->runs[slot->mode / BURIN_MODE_OUTPUT];
    if (!burin_find_base(runs, burin_slot_key(slot->location, flags), &base))
        burin_too_early(m, "lower-io", "assign-io-locations");
    const uint32_t width = slot->component + burin_leaf_width(m, slot);
    const burin_ref ref = burin_intrinsic(b, op, value ? 0 : slot->type, sources);
    burin_set_index(m, ref, BURIN_INDEX_BASE, base);
    burin_set_index(m, ref, BURIN_INDEX_COMPONENT, slot->component);
    burin_set_index(m, ref, BURIN_INDEX_LOCATION, slot->location);
    burin_set_index(m, ref, BURIN_INDEX_SLOTS,
                    slot->offset ? slot->end - slot->location : 1U + (width > BURIN_COMPONENTS));
    burin_set_index(m, ref, BURIN_INDEX_IO, flags);
    burin_set_index(m, ref, BURIN_INDEX_STREAM, slot->stream);
    burin_set_flag(m, ref, value ? 0 : burin_at(m, slot->var)->flags & BURIN_RELAXED);
    return ref;
}

/* One 64-bit scalar, or a boolean, as words. */
static burin_slot as_words(burin_module *m, const burin_slot *slot)
{
    const burin_type_info info = burin_info(m, slot->type);
    burin_slot words = *slot;
    words.type = burin_uint_type(m, 32, info.bits == 64 ? 2 : info.rows);
    words.flags |= info.bits == 64 ? BURIN_IO_SPLIT : 0;
    return words;
}

static bool splits(const lowering *l, const burin_slot *slot)
{
    return l->splits && burin_info(l->m, slot->type).bits == 64 && slot->mode != BURIN_MODE_UNIFORM;
}

static bool is_split_up(const lowering *l, const burin_slot *slot)
{
    return burin_is_aggregate(l->m, slot->type) ||
           (splits(l, slot) && burin_is_vector(burin_info(l->m, slot->type)));
}

static burin_slot member_slot(const lowering *l, const burin_slot *slot, uint32_t index,
                              const burin_slot *previous)
{
    if (!slot->wants_vertex)
        return burin_member_slot(l->m, slot, index, previous);
    burin_slot member = *slot;
    member.wants_vertex = false;
    member.vertex = burin_const_u32(l->m, index);
    member.type = burin_member_type(l->m, slot->type, 0);
    return member;
}

static uint32_t member_count(const lowering *l, const burin_slot *slot)
{
    const uint32_t count = burin_member_count(l->m, slot->type);
    if (count > MAX_VERTICES || (!count && burin_op_of(l->m, slot->type) != BURIN_OP_TYPE_STRUCT))
        return burin_fail_unsupported(
            l->m,
            "'%.60s' is accessed whole, and is too long or has a length that is "
            "still to be specialised",
            burin_name_of_variable(l->m, slot->var));
    return count;
}

/* The system value is that of the pixel's centre. Elsewhere, a pair gives the last two weights. */
static burin_ref weights_off_center(const lowering *l, const burin_slot *slot)
{
    burin_module *m = l->m;
    const burin_type_info info = burin_info(m, slot->type);
    const bool is_linear = slot->built_in == BURIN_BUILT_IN_BARY_COORD_NO_PERSP_KHR;
    if ((slot->built_in != BURIN_BUILT_IN_BARY_COORD_KHR && !is_linear) ||
        info.kind != BURIN_CLASS_FLOAT || info.bits != 32 || info.rows != 3 || info.columns ||
        !(l->interpolation || slot->flags & (BURIN_IO_CENTROID | BURIN_IO_SAMPLE)))
        return 0;
    burin_builder b = *l->b;
    b.flags = BURIN_EXACT;
    const burin_ref pair =
        barycentric(l, l->b, slot->flags | (is_linear ? BURIN_IO_NO_PERSPECTIVE : 0));
    burin_ref rest = burin_const_float(m, burin_arg(m, slot->type, 0), 1);
    for (uint32_t i = 0; i < 2; i++)
        rest = burin_fsub(&b, rest, burin_extract(&b, pair, i));
    return burin_construct(&b, slot->type, rest, pair);
}

static burin_ref system_value(const lowering *l, const burin_slot *slot, burin_ref load)
{
    burin_module *m = l->m;
    burin_builder *b = l->b;
    const burin_ref weights = weights_off_center(l, slot);
    if (weights)
        return weights;
    if (l->interpolation)
        return burin_fail_unsupported(m, "the built-in '%.60s' cannot be interpolated again",
                                      burin_name_of_variable(m, slot->var));
    /* A system value may be read at any time, and reporting a hit shortens the ray. */
    if (burin_may_contain(m, BURIN_OP_REPORT_INTERSECTION_KHR) && !burin_loads_fixed_state(m, load))
        return burin_fail_unsupported(
            m, "the built-in '%.60s' may change when an intersection is reported",
            burin_name_of_variable(m, slot->var));
    if (slot->built_in == BURIN_BUILT_IN_HELPER_INVOCATION && burin_is_volatile(m, load))
        return burin_is_helper_invocation_ext(b, slot->type);
    if (slot->built_in != BURIN_BUILT_IN_SAMPLE_MASK || burin_member_count(m, slot->type) != 1)
        return burin_system_value(b, slot->type, .built_in = slot->built_in);
    const burin_ref word =
        burin_system_value(b, burin_arg(m, slot->type, 0), .built_in = slot->built_in);
    return burin_build(b, BURIN_OP_CONSTRUCT, slot->type, word);
}

static burin_ref load_slot(const lowering *l, burin_builder *b, const burin_slot *slot)
{
    burin_module *m = l->m;
    if (burin_is_system_value(model_of(l, slot), slot))
        return burin_system_value(b, slot->type, .built_in = slot->built_in);
    if (is_split_up(l, slot)) {
        const burin_ref whole = burin_build(b, BURIN_OP_CONSTRUCT, slot->type);
        burin_builder ahead = burin_builder_before(m, whole);
        burin_slot member = *slot;
        for (uint32_t i = 0; i < member_count(l, slot) && !burin_failed(m); i++) {
            member = member_slot(l, slot, i, i ? &member : NULL);
            burin_append(m, whole, load_slot(l, &ahead, &member));
        }
        return whole;
    }
    if (!splits(l, slot) && burin_info(m, slot->type).kind != BURIN_CLASS_BOOL)
        return emit(l, b, slot, 0);
    const burin_slot words = as_words(m, slot);
    const burin_ref loaded = emit(l, b, &words, 0);
    return splits(l, slot) ? burin_cast(b, slot->type, loaded)
                           : burin_ine(b, loaded, burin_const_null(m, words.type));
}

static void store_slot(const lowering *l, burin_builder *b, const burin_slot *slot, burin_ref value)
{
    burin_module *m = l->m;
    burin_slot member = *slot;
    if (is_split_up(l, slot)) {
        for (uint32_t i = 0; i < member_count(l, slot) && !burin_failed(m); i++) {
            member = member_slot(l, slot, i, i ? &member : NULL);
            store_slot(l, b, &member, burin_extract(b, value, i));
        }
    } else if (splits(l, slot)) {
        member = as_words(m, slot);
        emit(l, b, &member, burin_cast(b, member.type, value));
    } else if (burin_info(m, slot->type).kind == BURIN_CLASS_BOOL) {
        member = as_words(m, slot);
        emit(l, b, &member,
             burin_select(b, value, burin_const_splat(m, member.type, 1),
                          burin_const_null(m, member.type)));
    } else if (!burin_is_undef(m, value)) {
        emit(l, b, slot, value);
    }
}

static burin_ref is_component(burin_builder *b, burin_ref component, uint32_t number)
{
    return burin_ieq(b, component, burin_const(b->m, burin_type_of(b->m, component), number));
}

static burin_ref load_component(const lowering *l, const burin_slot *vector, burin_ref component)
{
    burin_builder *b = l->b;
    burin_ref chosen = 0;
    for (uint32_t i = 0; i < member_count(l, vector) && !burin_failed(l->m); i++) {
        const burin_slot member = member_slot(l, vector, i, NULL);
        const burin_ref value = load_slot(l, b, &member);
        chosen = i ? burin_select(b, is_component(b, component, i), value, chosen) : value;
    }
    return chosen;
}

static void store_component(const lowering *l, const burin_slot *vector, burin_ref component,
                            burin_ref value)
{
    for (uint32_t i = 0; i < member_count(l, vector) && !burin_failed(l->m); i++) {
        const burin_slot member = member_slot(l, vector, i, NULL);
        burin_begin_if(l->b, is_component(l->b, component, i));
        store_slot(l, l->b, &member, value);
        burin_end_if(l->b);
    }
}

/* Stops at a system value, and at a component that is not known. Returns how far it came. */
static uint32_t follow(const lowering *l, const burin_path *path, burin_slot *slot)
{
    burin_module *m = l->m;
    uint32_t level = 0;
    for (; level < path->length && !burin_is_system_value(model_of(l, slot), slot); level++) {
        const burin_ref index = path->indices[level];
        uint32_t known = 0;
        if (slot->wants_vertex) {
            *slot = member_slot(l, slot, 0, NULL);
            slot->vertex = burin_to_word(l->b, index);
        } else if (burin_known_index(m, index, &known) &&
                   known < burin_member_count(m, slot->type)) {
            *slot = member_slot(l, slot, known, NULL);
        } else if (burin_has_components(m, slot)) {
            break;
        } else {
            slot->end =
                slot->offset ? slot->end : slot->location + burin_count_slots(m, slot->type);
            *slot = member_slot(l, slot, 0, NULL);
            slot->offset =
                burin_add_scaled(l->b, slot->offset, index, burin_count_slots(m, slot->type));
        }
    }
    return level;
}

static burin_ref pick(burin_builder *b, burin_ref whole, burin_ref index)
{
    burin_module *m = b->m;
    const uint32_t count = burin_member_count(m, burin_type_of(m, whole));
    uint32_t known = 0;
    if (burin_known_index(m, index, &known) && known < count)
        return burin_extract(b, whole, known);
    burin_ref chosen = burin_extract(b, whole, 0);
    for (uint32_t i = 1; i < count && i < MAX_VERTICES; i++) {
        const burin_ref member = burin_extract(b, whole, i);
        chosen = burin_select(b, is_component(b, index, i), member, chosen);
    }
    return chosen;
}

static bool is_per_view(const burin_module *m, const burin_slot *slot)
{
    return slot->mode == BURIN_MODE_OUTPUT && slot->vertex &&
           (slot->built_in == BURIN_BUILT_IN_POSITION_PER_VIEW_NV ||
            slot->built_in == BURIN_BUILT_IN_VIEWPORT_MASK_PER_VIEW_NV ||
            (slot->built_in >= BURIN_BUILT_IN_CLIP_DISTANCE_PER_VIEW_NV &&
             slot->built_in <= BURIN_BUILT_IN_LAYER_PER_VIEW_NV) ||
            (slot->built_in == BURIN_NO_DECORATION &&
             burin_is_decorated_anywhere(m, slot->var, BURIN_DECORATION_PER_VIEW_NV)));
}

static void lower_access(lowering *l, burin_ref ref, burin_slot slot)
{
    burin_module *m = l->m;
    const burin_op op = burin_op_of(m, ref);
    burin_path path;
    burin_find_path(m, burin_arg(m, ref, 0), &path);
    if (path.length > BURIN_MAX_PATH_LENGTH ||
        (op == BURIN_OP_STORE && slot.mode != BURIN_MODE_OUTPUT)) {
        burin_fail_unsupported(m,
                               "'%.60s' is nested too deeply, or is written though it is no output",
                               burin_name_of_variable(m, slot.var));
        return;
    }
    burin_move_builder(l->b, ref);
    l->interpolation = op == BURIN_OP_LOAD || op == BURIN_OP_STORE ? 0 : ref;
    slot.flags |= op == BURIN_OP_LOAD && burin_is_volatile(m, ref) ? BURIN_IO_VOLATILE : 0;
    uint32_t level = follow(l, &path, &slot);
    if (is_per_view(m, &slot))
        burin_fail_unsupported(m,
                               "%s of '%.60s' is for one of several views, and cannot be lowered",
                               burin_op_name(m, ref), burin_name_of_variable(m, slot.var));
    const burin_ref component = level < path.length ? path.indices[level] : 0;
    if (op == BURIN_OP_STORE) {
        if (component)
            store_component(l, &slot, component, burin_arg(m, ref, 1));
        else
            store_slot(l, l->b, &slot, burin_arg(m, ref, 1));
        burin_remove(m, ref);
    } else if (burin_is_system_value(model_of(l, &slot), &slot)) {
        burin_ref value = system_value(l, &slot, ref);
        while (level < path.length && !burin_failed(m))
            value = pick(l->b, value, path.indices[level++]);
        burin_replace_with_name(m, ref, value);
    } else {
        burin_replace_with_name(
            m, ref, component ? load_component(l, &slot, component) : load_slot(l, l->b, &slot));
    }
}

static bool is_access(burin_op op)
{
    return op == BURIN_OP_LOAD || op == BURIN_OP_STORE ||
           burin_category_of(op) == BURIN_CATEGORY_INTERPOLATION;
}

static void lower(lowering *l, burin_ref ref)
{
    burin_module *m = l->m;
    const burin_op op = burin_op_of(m, ref);
    burin_slot slot;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        if (!burin_is_ref(burin_arg(m, ref, i)) || !burin_is_pointer(m, burin_arg(m, ref, i)) ||
            !find_variable(l, burin_arg(m, ref, i), &slot))
            continue;
        if (burin_narrows_pointer(op) || op == BURIN_OP_DEBUG)
            burin_push(m->scratch, l->dead, ref);
        else if (l->is_ambiguous)
            burin_too_early(m, "lower-io", "inline(all)");
        else if (is_access(op) && !i)
            lower_access(l, ref, slot);
        else if (op == BURIN_OP_COPY_MEMORY || op == BURIN_OP_CALL)
            burin_too_early(m, "lower-io", op == BURIN_OP_CALL ? "inline(all)" : "lower-copies");
        else
            burin_fail_unsupported(m, "%s takes a pointer to '%.60s', which cannot be lowered",
                                   burin_op_name(m, ref), burin_name_of_variable(m, slot.var));
        return;
    }
}

static void lower_function(lowering *l, burin_ref func, burin_ref entry)
{
    burin_module *m = l->m;
    l->is_ambiguous = !entry && m->stages_seen & (m->stages_seen - 1);
    if (entry)
        burin_set_interface_model(m, &l->models, entry);
    burin_for_body(ref, m, func) {
        burin_resolve_args(m, ref);
        if (!burin_takes_no_pointer(burin_op_of(m, ref)))
            lower(l, ref);
    }
}

/* Fails if stages share a function or an output that no one lowering would suit. */
static bool check_sharing(const lowering *l, const burin_ref *entries, burin_ref entry)
{
    burin_module *m = l->m;
    const uint32_t model = burin_entry_model(m, entry);
    bool conflicts =
        !burin_entry_has_model(m, entries[burin_arg(m, entry, BURIN_ENTRY_FUNCTION)], model);
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++) {
        const burin_ref var = burin_arg(m, entry, i);
        conflicts |= burin_mode_of(m, var) == BURIN_MODE_OUTPUT &&
                     lowers_outputs(l, model) != lowers_outputs(l, burin_side_get(&l->models, var));
    }
    return !conflicts ||
           burin_fail_unsupported(m, "stages of two kinds share a function, or a mesh shader's "
                                     "output; link one, as in FILE:ENTRY");
}

static void declare_capture(void *user, const burin_slot *leaf)
{
    burin_module *m = user;
    if (!(leaf->flags & BURIN_IO_CAPTURED))
        return;
    const burin_ref ref = burin_declare_intrinsic(m, BURIN_OP_CAPTURE);
    burin_set_index(m, ref, BURIN_INDEX_LOCATION, leaf->location);
    burin_set_index(m, ref, BURIN_INDEX_COMPONENT, leaf->component);
    burin_set_index(m, ref, BURIN_INDEX_COUNT, burin_leaf_width(m, leaf));
    burin_set_index(m, ref, BURIN_INDEX_BUFFER, leaf->xfb_buffer + leaf->block);
    burin_set_index(m, ref, BURIN_INDEX_OFFSET, leaf->xfb_offset);
    burin_set_index(m, ref, BURIN_INDEX_STRIDE, leaf->xfb_stride);
    burin_set_index(m, ref, BURIN_INDEX_STREAM, leaf->stream);
}

/* Returns the steps that record what its declaration alone has said. */
static uint32_t take_variable(lowering *l, const burin_slot *slot)
{
    burin_module *m = l->m;
    const burin_ref var = slot->var;
    if (burin_arg_count(m, var))
        return slot->mode == BURIN_MODE_OUTPUT && !l->c->target->machine &&
                       model_of(l, slot) != BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL
                   ? burin_too_early(m, "lower-io", "lower-initializers")
                   : burin_fail_unsupported(m, "the initialiser of '%.60s' cannot be lowered",
                                            burin_name_of_variable(m, var));
    burin_push(m->scratch, l->dead, var);
    if (slot->mode == BURIN_MODE_OUTPUT && l->runs[1].count &&
        burin_is_decorated_anywhere(m, var, BURIN_DECORATION_OFFSET))
        burin_visit_leaves(m, slot, declare_capture, m);
    const bool is_per_sample = slot->built_in == BURIN_BUILT_IN_SAMPLE_ID ||
                               slot->built_in == BURIN_BUILT_IN_SAMPLE_POSITION ||
                               burin_is_decorated_anywhere(m, var, BURIN_DECORATION_SAMPLE);
    return is_per_sample && slot->mode == BURIN_MODE_INPUT &&
                   burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT)
               ? BURIN_DID_SAMPLE_SHADING
               : 0;
}

bool burin_lower_io(burin_pass_context *c, const burin_lower_io_options *options)
{
    burin_module *m = c->m;
    burin_builder b = burin_builder_before(m, 0);
    lowering l = {
        .b = &b,
        .c = c,
        .m = m,
        .modes = options->modes,
        .has_barycentrics = options->barycentrics,
        .splits = options->split_64_bits,
        .forces_sample = options->force_sample,
        .lowers_meshes = burin_steps_done(m) & BURIN_DID_MESH,
    };
    if (l.forces_sample && !l.has_barycentrics)
        return burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                    "lower-io can force-sample only with barycentrics");
    for (unsigned mode = BURIN_MODE_INPUT; mode <= BURIN_MODE_UNIFORM; mode <<= 1)
        l.runs[mode / BURIN_MODE_OUTPUT] = burin_read_slot_runs(m, mode);
    uint32_t steps = BURIN_DID_IO | (l.modes & BURIN_MODE_INPUT ? BURIN_DID_SYSTEM_VALUES : 0);
    if (l.forces_sample && l.modes & BURIN_MODE_INPUT &&
        burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        steps |= BURIN_DID_FORCE_SAMPLE | BURIN_DID_SAMPLE_SHADING;
    const burin_ref *entries = burin_entry_points_by_function(m);
    if (!entries)
        return false;
    l.models = burin_find_variable_models(m);
    burin_for_entry_points(entry, m)
        if (!check_sharing(&l, entries, entry))
            return false;
    burin_slot slot;
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (find_variable(&l, var, &slot))
            steps |= take_variable(&l, &slot);
    burin_for_functions(func, m)
        if (l.dead.count)
            lower_function(&l, func, entries[func]);
    burin_remove_all(m, &l.dead);
    return burin_record_steps(m, steps, l.modes & (BURIN_MODE_INPUT | BURIN_MODE_OUTPUT)) ||
           l.dead.count;
}
