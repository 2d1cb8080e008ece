/* Expressions. SPIR-V takes signedness from the operation and WGSL from the type, so each operand
 * is asked for with the signedness that its place needs, and is converted only if it has the other.
 */
#include "formats/wgsl/writer.h"

static bool is_integer_kind(burin_class kind)
{
    return kind == BURIN_CLASS_SINT || kind == BURIN_CLASS_UINT;
}

static burin_class kind_of(const burin_wgsl_writer *w, burin_ref value)
{
    return burin_wgsl_kind(w, burin_type_of(w->m, value));
}

static void put_type_as(burin_wgsl_writer *w, burin_ref value, burin_class kind)
{
    burin_type_info info = burin_value_info(w->m, value);
    if (burin_is_integer(info) && is_integer_kind(kind))
        info.kind = (uint8_t)kind;
    if (info.kind == BURIN_CLASS_OTHER)
        burin_wgsl_put(w, "%t", burin_type_of(w->m, value));
    else
        burin_wgsl_put_number_type(w, info);
}

/* Opens what an expression of signedness `own` that binds as `binds` needs around it. Returns the
 * text that closes it. */
static const char *open_around(burin_wgsl_writer *w, burin_ref value, burin_class own,
                               burin_wgsl_level binds, burin_class kind, burin_wgsl_level level)
{
    const bool converts = is_integer_kind(own) && is_integer_kind(kind) && own != kind;
    if (converts)
        put_type_as(w, value, kind);
    /* Only `<` itself is in danger before a comma. */
    const bool is_too_loose = level == BURIN_WGSL_LESS ? binds == BURIN_WGSL_LESS : binds < level;
    if (!converts && !is_too_loose)
        return "";
    burin_wgsl_put(w, "(");
    return ")";
}

static burin_class sign_named(const burin_wgsl_writer *w, burin_ref inst, char letter,
                              burin_class result)
{
    if (letter == 's' || letter == 'u')
        return letter == 's' ? BURIN_CLASS_SINT : BURIN_CLASS_UINT;
    if (letter != 'c')
        return letter == 'r' ? result : BURIN_CLASS_OTHER;
    const burin_ref first = burin_wgsl_operand(w->m, inst, 0);
    const bool takes_second = burin_is(w->m, first, BURIN_IS_CONSTANT) &&
                              kind_of(w, inst) == BURIN_CLASS_BOOL &&
                              is_integer_kind(kind_of(w, first));
    return kind_of(w, takes_second ? burin_wgsl_operand(w->m, inst, 1) : first);
}

/* What the grammar lets stand beside an operator without parentheses. */
static burin_wgsl_level level_beside(const burin_wgsl_writer *w, burin_ref inst,
                                     burin_wgsl_spelling spelling, uint32_t index)
{
    const burin_ref operand = burin_wgsl_operand(w->m, inst, index);
    switch (spelling.level) {
    case BURIN_WGSL_LOOSE:
        if (!index && burin_op_of(w->m, operand) == burin_op_of(w->m, inst))
            return BURIN_WGSL_LOOSE;
        if (spelling.form[3] != spelling.form[4])
            return BURIN_WGSL_UNARY;
        /* `&&` and `||` take comparisons, and end any template list that a `<` before them opens.
         */
        if (!index && burin_wgsl_spelling_of(w->m, operand).level == BURIN_WGSL_LESS)
            return BURIN_WGSL_LOOSE;
        return BURIN_WGSL_COMPARISON;
    case BURIN_WGSL_LESS:
    case BURIN_WGSL_COMPARISON:
        return BURIN_WGSL_SUM;
    case BURIN_WGSL_SHIFT:
        return BURIN_WGSL_UNARY;
    case BURIN_WGSL_SUM:
    case BURIN_WGSL_PRODUCT:
        return (burin_wgsl_level)(spelling.level + index);
    default:
        return BURIN_WGSL_PRIMARY;
    }
}

static void put_form(burin_wgsl_writer *w, burin_ref inst, burin_wgsl_spelling spelling,
                     burin_class kind, burin_wgsl_level level)
{
    const burin_class own = sign_named(w, inst, spelling.signs[0], kind_of(w, inst));
    const char *close = open_around(w, inst, own, spelling.level, kind, level);
    for (const char *form = spelling.form; *form && !burin_failed(w->m); form += 2) {
        size_t plain = 0;
        while (form[plain] && form[plain] != '$' && form[plain] != '@')
            plain++;
        burin_wgsl_put_bytes(w, form, plain);
        form += plain;
        if (!*form)
            break;
        if (form[1] == 'T') {
            put_type_as(w, inst, own);
            continue;
        }
        const uint32_t index = (uint32_t)(form[1] - '0');
        const burin_wgsl_level as_argument = form[2] == ',' ? BURIN_WGSL_LESS : BURIN_WGSL_LOOSE;
        burin_wgsl_put_value(w, burin_wgsl_operand(w->m, inst, index),
                             sign_named(w, inst, spelling.signs[1 + index], own),
                             *form == '@' ? level_beside(w, inst, spelling, index) : as_argument);
    }
    burin_wgsl_put_bytes(w, close, *close != '\0');
}

void burin_wgsl_put_not(burin_wgsl_writer *w, burin_ref condition)
{
    const bool is_inline = burin_wgsl_facts_of(w, condition)->is_inline;
    const burin_wgsl_spelling opposite = burin_wgsl_negated_spelling(w->m, condition);
    if (is_inline && opposite.form)
        put_form(w, condition, opposite, BURIN_CLASS_OTHER, BURIN_WGSL_LOOSE);
    else if (is_inline && burin_op_of(w->m, condition) == BURIN_OP_NOT)
        burin_wgsl_put(w, "%v", burin_arg(w->m, condition, 0));
    else
        burin_wgsl_put(w, "!%p", condition);
}

static burin_ref put_step(burin_wgsl_writer *w, burin_ref type, uint32_t index)
{
    const burin_op op = burin_op_of(w->m, type);
    if (op == BURIN_OP_TYPE_STRUCT)
        burin_wgsl_put_member(w, type, index);
    else if (op == BURIN_OP_TYPE_VECTOR && index < BURIN_MAX_COMPONENTS)
        burin_wgsl_put_bytes(w, &".x.y.z.w"[2 * (size_t)index], 2);
    else
        burin_wgsl_put(w, "[%u]", index);
    return burin_member_type(w->m, type, index);
}

burin_ref burin_wgsl_put_path(burin_wgsl_writer *w, burin_ref inst, uint32_t first, burin_ref type)
{
    for (uint32_t i = first; i < burin_arg_count(w->m, inst) && type; i++)
        type = put_step(w, type, burin_literal_arg(w->m, inst, i));
    return type;
}

/* WGSL's sample mask is a scalar, where SPIR-V's is an array of one. */
static void put_deref(burin_wgsl_writer *w, burin_ref deref)
{
    const burin_module *m = w->m;
    const burin_ref base = burin_arg(m, deref, 0);
    burin_ref type = burin_pointee_of(m, base);
    burin_wgsl_put(w, "%p", base);
    if (burin_built_in_of(m, base) == BURIN_BUILT_IN_SAMPLE_MASK)
        return;
    for (uint32_t i = 1; i < burin_arg_count(m, deref) && type; i++) {
        uint32_t index = 0;
        if (burin_known_index(m, burin_arg(m, deref, i), &index)) {
            type = put_step(w, type, index);
        } else {
            burin_wgsl_put(w, "[%v]", burin_arg(m, deref, i));
            type = burin_member_type(m, type, 0);
        }
    }
}

static void put_construct(burin_wgsl_writer *w, burin_ref inst, burin_class kind)
{
    const burin_module *m = w->m;
    const burin_ref type = burin_type_of(m, inst);
    const bool is_vector = burin_is_vector(burin_info(m, type));
    uint32_t count = burin_arg_count(m, inst);
    if (count > 1 && burin_wgsl_is_splat(m, inst))
        count = 1;
    put_type_as(w, inst, kind);
    burin_wgsl_put(w, "(");
    for (uint32_t i = 0; i < count && !burin_failed(m); i++) {
        burin_wgsl_put(w, i ? ", " : "");
        burin_wgsl_put_value(w, burin_arg(m, inst, i),
                             is_vector ? kind : burin_wgsl_kind(w, burin_member_type(m, type, i)),
                             i + 1 < count ? BURIN_WGSL_LESS : BURIN_WGSL_LOOSE);
    }
    burin_wgsl_put(w, ")");
}

bool burin_wgsl_is_splat(const burin_module *m, burin_ref inst)
{
    if (burin_op_of(m, inst) != BURIN_OP_CONSTRUCT ||
        burin_value_info(m, inst).rows != burin_arg_count(m, inst) ||
        !burin_is_vector(burin_value_info(m, inst)))
        return false;
    burin_for_args(arg, m, inst)
        if (*arg != burin_arg(m, inst, 0))
            return false;
    return true;
}

/* Which operand gives a shuffle's component, and as which of its own. An undefined one continues
 * the run of `previous`. */
static uint32_t shuffled_from(const burin_module *m, burin_ref shuffle, uint32_t index,
                              uint32_t previous, uint32_t *component)
{
    const uint32_t first_count = burin_value_info(m, burin_arg(m, shuffle, 0)).rows;
    *component = burin_literal_arg(m, shuffle, 2 + index);
    if (*component == BURIN_UNDEFINED_COMPONENT) {
        *component = 0;
        return previous;
    }
    if (*component < first_count)
        return 0;
    *component -= first_count;
    return burin_arg(m, shuffle, 0) != burin_arg(m, shuffle, 1);
}

/* How many runs of neighbouring components come from this operand. */
static uint32_t count_runs(const burin_module *m, burin_ref shuffle, uint32_t operand)
{
    uint32_t runs = 0;
    uint32_t previous = 0;
    for (uint32_t i = 0, component = 0; i + 2 < burin_arg_count(m, shuffle); i++) {
        const uint32_t source = shuffled_from(m, shuffle, i, previous, &component);
        runs += source == operand && (!i || source != previous);
        previous = source;
    }
    return runs;
}

static void put_shuffle(burin_wgsl_writer *w, burin_ref shuffle, burin_class kind)
{
    const burin_module *m = w->m;
    const bool is_mixed = count_runs(m, shuffle, 0) && count_runs(m, shuffle, 1);
    if (is_mixed) {
        put_type_as(w, shuffle, kind);
        burin_wgsl_put(w, "(");
    }
    uint32_t previous = 0;
    for (uint32_t i = 0, component = 0; i + 2 < burin_arg_count(m, shuffle); i++) {
        const uint32_t source = shuffled_from(m, shuffle, i, previous, &component);
        if (!i || source != previous) {
            burin_wgsl_put(w, i ? ", " : "");
            burin_wgsl_put_value(w, burin_arg(m, shuffle, source), kind, BURIN_WGSL_PRIMARY);
            burin_wgsl_put(w, ".");
        }
        burin_wgsl_put_bytes(w, &"xyzw"[component % BURIN_MAX_COMPONENTS], 1);
        previous = source;
    }
    burin_wgsl_put(w, is_mixed ? ")" : "");
}

uint32_t burin_wgsl_times_spelled(const burin_module *m, burin_ref inst, uint32_t index)
{
    const burin_op op = burin_op_of(m, inst);
    burin_texture_access access;
    if (op == BURIN_OP_SHUFFLE)
        return count_runs(m, inst, index);

    if (op == BURIN_OP_MODF || op == BURIN_OP_FREXP || op == BURIN_OP_ATOMIC_COMPARE_EXCHANGE)
        return 2;
    if (burin_read_texture_access(m, inst, &access) &&
        burin_arg(m, inst, index) == access.coordinate)
        return 1U + (burin_wgsl_has_layers(&access.type) || access.type.dim == BURIN_DIM_BUFFER);
    return 1;
}

static void put_call(burin_wgsl_writer *w, burin_ref call)
{
    const burin_module *m = w->m;
    const burin_ref callee = burin_arg(m, call, 0);
    uint32_t index = 1;
    burin_wgsl_put(w, "%n(", callee);
    burin_for_params(param, m, burin_body(m, callee)) {
        const burin_ref argument = burin_arg(m, call, index);
        burin_wgsl_put(w, index++ > 1 ? ", " : "");
        if (burin_is_pointer(m, argument))
            burin_wgsl_put(w, burin_op_of(m, argument) == BURIN_OP_PARAM ? "%n" : "&%n", argument);
        else
            burin_wgsl_put_value(w, argument, kind_of(w, param), BURIN_WGSL_LESS);
    }
    burin_wgsl_put(w, ")");
}

static void note_convergence(burin_wgsl_writer *w, burin_ref inst)
{
    const bool is_subgroup = burin_is_core_subgroup_op(burin_op_of(w->m, inst));
    if (w->entry && burin_entry_model(w->m, w->entry) == BURIN_EXECUTION_MODEL_VERTEX)
        burin_wgsl_refuse(w, "WebGPU's vertex stage has no subgroups or quads; do without");
    if (is_subgroup)
        burin_wgsl_require(w, BURIN_WGSL_SUBGROUPS);
    w->waives_subgroups |= is_subgroup;
    w->waives_derivatives |= !is_subgroup && w->may_diverge;
}

static void refuse_operation(burin_wgsl_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    const char *why = "WebGPU has nothing like it; do without it in the shader for WebGPU";
    if (burin_is(w->m, inst, BURIN_IS_SPECIALIZABLE))
        why = "an override cannot compute it; --set or --freeze its constants";
    else if (op == BURIN_OP_COPY_LOGICAL || op == BURIN_OP_COPY_MEMORY)
        why =
            "it copies too much at once; copy element by element, and --set or --freeze any length";
    else if (op == BURIN_OP_FFMA)
        why = "WGSL does not promise to round a product and a sum once; use fma()";
    else if (op == BURIN_OP_IMAGE_TEXEL_POINTER)
        why = "WebGPU has no atomics on images; use a storage buffer";
    else if (op == BURIN_OP_IMAGE_QUERY_LOD)
        why = "WGSL cannot ask for the level of detail; work it out from derivatives";
    else if (op == BURIN_OP_IS_HELPER_INVOCATION_EXT)
        why = "WGSL cannot tell a helper invocation; keep a flag that is set before discarding";
    else if (burin_category_of(op) == BURIN_CATEGORY_INTERPOLATION)
        why = "WGSL interpolates an input in one way only; qualify it as centroid or sample";
    else if (burin_is_core_subgroup_op(op))
        why = "WGSL has no such subgroup operation or scan; build it from shuffles";
    burin_wgsl_refuse(w, why);
}

/* All but the forms of the table. Each binds as a primary, and has the signedness of its type. */
static void put_primary(burin_wgsl_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref first = burin_arg_count(m, inst) ? burin_arg(m, inst, 0) : 0;
    burin_texture_access access;
    if (op == BURIN_OP_DEREF) {
        put_deref(w, inst);
    } else if (op == BURIN_OP_LOAD) {
        const bool is_uniform = burin_wgsl_is_uniform_load(m, inst);
        burin_wgsl_put(w, is_uniform ? "workgroupUniformLoad(&%p)" : "%p", first);
    } else if (op == BURIN_OP_EXTRACT) {
        burin_wgsl_put(w, "%p", first);
        burin_wgsl_put_path(w, inst, 1, burin_type_of(m, first));
    } else if (op == BURIN_OP_CALL) {
        put_call(w, inst);
    } else if (op == BURIN_OP_ARRAY_LENGTH) {
        burin_wgsl_put(w, "arrayLength(&%p", first);
        burin_wgsl_put_member(w, burin_pointee_of(m, first), burin_literal_arg(m, inst, 1));
        burin_wgsl_put(w, ")");
    } else if (burin_wgsl_is_texture_query(op)) {
        burin_wgsl_put_texture_query(w, inst);
    } else if (burin_read_texture_access(m, inst, &access)) {
        burin_wgsl_put_texture_access(w, inst, &access);
    } else {
        refuse_operation(w, inst);
    }
}

static burin_class natural_kind(const burin_wgsl_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    burin_texture_access access;
    if (op == BURIN_OP_ARRAY_LENGTH || burin_wgsl_is_texture_query(op))
        return BURIN_CLASS_UINT;
    if (burin_read_texture_access(w->m, inst, &access))
        return burin_wgsl_kind(w, access.type.texel);
    return kind_of(w, inst);
}

/* Between integers of one size, a cast leaves only the signedness to choose. */
static bool is_transparent(const burin_wgsl_writer *w, burin_ref inst)
{
    const burin_op op = burin_wgsl_operation(w->m, inst);
    if (op == BURIN_OP_COPY || op == BURIN_OP_IMAGE)
        return true;
    return op == BURIN_OP_BITCAST && is_integer_kind(kind_of(w, inst)) &&
           is_integer_kind(kind_of(w, burin_wgsl_operand(w->m, inst, 0)));
}

void burin_wgsl_put_expression(burin_wgsl_writer *w, burin_ref inst, burin_class kind,
                               burin_wgsl_level level)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref blamed = w->current;
    const burin_wgsl_spelling spelling = burin_wgsl_spelling_of(m, inst);
    w->current = inst;
    if (!is_integer_kind(kind) || !is_integer_kind(kind_of(w, inst)))
        kind = kind_of(w, inst);
    if (op != BURIN_OP_CALL && burin_is(m, inst, BURIN_CONVERGENT))
        note_convergence(w, inst);

    if (is_transparent(w, inst)) {
        burin_wgsl_put_value(w, burin_wgsl_operand(m, inst, 0), kind, level);
    } else if (spelling.form) {
        put_form(w, inst, spelling, kind, level);
    } else if (op == BURIN_OP_CONSTRUCT) {
        put_construct(w, inst, kind);
    } else if (op == BURIN_OP_SHUFFLE) {
        put_shuffle(w, inst, kind);
    } else {
        const char *close =
            open_around(w, inst, natural_kind(w, inst), BURIN_WGSL_PRIMARY, kind, level);
        put_primary(w, inst);
        burin_wgsl_put_bytes(w, close, *close != '\0');
    }
    w->current = blamed;
}

static void put_reference(burin_wgsl_writer *w, burin_ref pointer)
{
    const burin_module *m = w->m;
    if (burin_op_of(m, pointer) == BURIN_OP_PARAM)
        burin_wgsl_put(w, "(*%n)", pointer);
    else if (!w->entry && (burin_storage_of(m, pointer) == BURIN_STORAGE_CLASS_INPUT ||
                           burin_storage_of(m, pointer) == BURIN_STORAGE_CLASS_OUTPUT))
        burin_wgsl_refuse(
            w, "only an entry point can use its inputs and outputs; let the function be inlined");
    else if (burin_storage_of(m, pointer) == BURIN_STORAGE_CLASS_OUTPUT)
        burin_wgsl_put(w, "%i.%n", w->outputs, pointer);
    else
        burin_wgsl_put(w, "%n", pointer);
}

void burin_wgsl_put_value(burin_wgsl_writer *w, burin_ref value, burin_class kind,
                          burin_wgsl_level level)
{
    const burin_module *m = w->m;
    if (burin_failed(m))
        return;
    if (burin_is(m, value, BURIN_IS_CONSTANT) || burin_is_undef(m, value)) {
        burin_wgsl_put_constant(w, value, kind, level);
    } else if (burin_wgsl_facts_of(w, value)->is_inline) {
        burin_wgsl_put_expression(w, value, kind, level);
    } else if (burin_is_pointer(m, value)) {
        put_reference(w, value);
    } else {
        const burin_ref variable = burin_wgsl_variable_of(w, value);
        const char *close = open_around(w, value, kind_of(w, variable), BURIN_WGSL_PRIMARY,
                                        kind ? kind : kind_of(w, value), level);
        burin_wgsl_put(w, "%n%s", variable, close);
    }
}
