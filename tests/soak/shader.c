/* The module around the random code: its interface, its constants and its functions. */
#include "generator.h"

#include <string.h>

#define NO_VALUE UINT32_MAX

enum { ITEM_BYTES = 64, SINKS = 12, ROW_OF_GROUPS = 64 };

static void add_note(burin_module *m, burin_ref ref, uint32_t member, uint32_t decoration,
                     uint32_t value)
{
    burin_op op = member == NO_VALUE ? BURIN_OP_DECORATE : BURIN_OP_MEMBER_DECORATE;
    burin_ref decoration_node = burin_start_decoration(m, op, burin_at(m, ref)->decorations);
    const uint32_t literals[] = {member, decoration, value};
    for (uint32_t i = 0; i < COUNT(literals); i++)
        if (literals[i] != NO_VALUE)
            burin_append(m, decoration_node, burin_literal(m, literals[i]));
    decoration_node = burin_finish_decoration(m, decoration_node);
    burin_at(m, ref)->decorations = decoration_node;
}

void decorate(burin_module *m, burin_ref ref, uint32_t decoration, uint32_t value)
{
    add_note(m, ref, NO_VALUE, decoration, value);
}

static burin_ref node(burin_module *m, burin_op op, burin_ref type, const burin_ref *operands,
                      uint32_t count)
{
    burin_ref ref = burin_create(m, op, type);
    for (uint32_t i = 0; i < count; i++)
        burin_append(m, ref, operands[i]);
    return ref;
}

#define NODE(m, op, type, ...)                                                                     \
    node(m, op, type, (burin_ref[]){__VA_ARGS__}, COUNT(((burin_ref[]){__VA_ARGS__})))
#define DECLARE(m, op, ...) burin_declare(m, NODE(m, op, 0, __VA_ARGS__), BURIN_DECLARATIONS)

burin_ref array_type(generator *g, burin_ref element, burin_ref length, uint32_t stride)
{
    burin_ref type = length ? NODE(g->m, BURIN_OP_TYPE_ARRAY, 0, element, length)
                            : NODE(g->m, BURIN_OP_TYPE_RUNTIME_ARRAY, 0, element);
    if (stride)
        decorate(g->m, type, BURIN_DECORATION_ARRAY_STRIDE, stride);
    return burin_finish_type(g->m, type);
}

burin_ref struct_type(generator *g, const burin_ref *members, uint32_t count)
{
    return burin_finish_type(g->m, node(g->m, BURIN_OP_TYPE_STRUCT, 0, members, count));
}

burin_ref matrix_type(generator *g, burin_ref column, uint32_t columns)
{
    return burin_finish_type(
        g->m, NODE(g->m, BURIN_OP_TYPE_MATRIX, 0, column, burin_literal(g->m, columns)));
}

static burin_ref row_of(generator *g, burin_ref element, uint32_t length, uint32_t stride)
{
    return array_type(g, element, burin_const_u32(g->m, length), stride);
}

static burin_ref laid_out(generator *g, const burin_ref *members, const uint32_t *offsets,
                          uint32_t count)
{
    burin_ref type = struct_type(g, members, count);
    for (uint32_t i = 0; i < count; i++)
        add_note(g->m, type, i, BURIN_DECORATION_OFFSET, offsets[i]);
    return type;
}

static burin_ref add_variable(generator *g, uint32_t storage, burin_ref type)
{
    burin_ref variable = burin_create(g->m, BURIN_OP_VAR, burin_pointer_type(g->m, storage, type));
    burin_declare(g->m, variable, BURIN_DECLARATIONS);
    return variable;
}

static burin_ref bind(generator *g, uint32_t storage, burin_ref type, uint32_t binding)
{
    burin_ref variable = add_variable(g, storage, type);
    decorate(g->m, variable, BURIN_DECORATION_DESCRIPTOR_SET, 0);
    decorate(g->m, variable, BURIN_DECORATION_BINDING, binding);
    return variable;
}

static burin_ref add_items(generator *g, burin_ref item, uint32_t stride, uint32_t binding)
{
    burin_ref items = array_type(g, item, 0, stride);
    burin_ref block = laid_out(g, &items, (uint32_t[]){0}, 1);
    decorate(g->m, block, BURIN_DECORATION_BLOCK, NO_VALUE);
    return bind(g, BURIN_STORAGE_CLASS_STORAGE_BUFFER, block, binding);
}

static void add_root(generator *g, root added)
{
    g->roots[g->root_count++] = added;
}

/* Its first three members are arrays of u32, i32 and f32. */
static void add_source(generator *g)
{
    burin_module *m = g->m;
    burin_ref u32x4 = burin_vector_type(m, g->u32, 4);
    burin_ref f32x4 = burin_vector_type(m, g->f32, 4);
    const burin_ref members[] = {row_of(g, g->u32, 48, 4), row_of(g, g->i32, 16, 4),
                                 row_of(g, g->f32, 32, 4), row_of(g, u32x4, 4, 16),
                                 row_of(g, f32x4, 4, 16),  matrix_type(g, f32x4, 3)};
    uint32_t count = g->features & MATRICES ? 6 : g->features & FLOATS ? 5 : 4;
    burin_ref block = laid_out(g, members, (uint32_t[]){0, 192, 256, 384, 448, 512}, count);
    if (count == 6) {
        add_note(m, block, 5,
                 one_in(g, 2) ? BURIN_DECORATION_ROW_MAJOR : BURIN_DECORATION_COL_MAJOR, NO_VALUE);
        add_note(m, block, 5, BURIN_DECORATION_MATRIX_STRIDE, 16);
    }
    decorate(m, block, BURIN_DECORATION_BLOCK, NO_VALUE);
    g->source = bind(g, BURIN_STORAGE_CLASS_STORAGE_BUFFER, block, 0);
    if (one_in(g, 2))
        decorate(m, g->source, BURIN_DECORATION_NON_WRITABLE, NO_VALUE);
    if (one_in(g, 2))
        decorate(m, g->source, BURIN_DECORATION_RESTRICT, NO_VALUE);
    add_root(g, (root){g->source, WHOLE, false});
}

/* Each invocation has one item of the results, which it can reach through several variables. The
 * integers' view stops short of the floats, whose bits are not all promised, and of the checksum.
 */
static void add_results(generator *g)
{
    burin_module *m = g->m;
    burin_ref real = g->features & FLOATS ? g->f32 : g->u32;
    const burin_ref members[] = {burin_vector_type(m, g->u32, 4), row_of(g, g->u32, 4, 4),
                                 burin_vector_type(m, real, 4), burin_vector_type(m, g->i32, 2),
                                 real};
    burin_ref item = laid_out(g, members, (uint32_t[]){0, 16, 32, 48, 56}, COUNT(members));
    const burin_ref views[] = {item, row_of(g, g->u32, 8, 4), item};
    uint32_t count = 1 + below(g, g->is_portable ? 2 : 3);
    for (uint32_t i = 0; i < count && i < COUNT(views); i++) {
        burin_ref variable = add_items(g, views[i], ITEM_BYTES, i < 2 ? 1 : 3);
        decorate(m, variable, BURIN_DECORATION_ALIASED, NO_VALUE);
        add_root(g, (root){variable, OWN_ITEM, true});
    }
    g->checksum_out = add_items(g, row_of(g, g->u32, ITEM_BYTES / 4, 4), ITEM_BYTES, 1);
    decorate(m, g->checksum_out, BURIN_DECORATION_ALIASED, NO_VALUE);
    if (!g->is_portable)
        g->sinks = add_items(g, row_of(g, g->f32, SINKS, 4), 4 * SINKS, 4);
}

static burin_ref add_varying(generator *g, uint32_t storage, burin_ref type, uint32_t decoration,
                             uint32_t value)
{
    burin_ref variable = add_variable(g, storage, type);
    decorate(g->m, variable, decoration, value);
    return variable;
}

static void add_compute_interface(generator *g)
{
    burin_module *m = g->m;
    g->global_id = add_varying(g, BURIN_STORAGE_CLASS_INPUT, burin_vector_type(m, g->u32, 3),
                               BURIN_DECORATION_BUILT_IN, BURIN_BUILT_IN_GLOBAL_INVOCATION_ID);
    g->local_index = add_varying(g, BURIN_STORAGE_CLASS_INPUT, g->u32, BURIN_DECORATION_BUILT_IN,
                                 BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX);
    add_results(g);
    if (!(g->features & SHARED))
        return;
    burin_ref element = burin_vector_type(m, g->u32, one_in(g, 2) ? 1 : 4);
    g->shared =
        add_variable(g, BURIN_STORAGE_CLASS_WORKGROUP, row_of(g, element, g->group_size, 0));
    g->counter = add_variable(g, BURIN_STORAGE_CLASS_WORKGROUP, g->u32);
    add_root(g, (root){g->shared, OWN_ELEMENT, true});
}

static void add_fragment_interface(generator *g)
{
    burin_module *m = g->m;
    burin_ref f32x4 = burin_vector_type(m, g->f32, 4);
    const uint32_t location = BURIN_DECORATION_LOCATION;
    g->local_index = add_varying(g, BURIN_STORAGE_CLASS_INPUT, g->u32, location, 0);
    decorate(m, g->local_index, BURIN_DECORATION_FLAT, NO_VALUE);
    add_root(g,
             (root){add_varying(g, BURIN_STORAGE_CLASS_INPUT, f32x4, location, 1), WHOLE, false});
    add_root(g,
             (root){add_varying(g, BURIN_STORAGE_CLASS_INPUT, row_of(g, g->f32, 2, 0), location, 2),
                    WHOLE, false});
    add_root(g,
             (root){add_varying(g, BURIN_STORAGE_CLASS_OUTPUT, f32x4, location, 0), WHOLE, true});
    if (one_in(g, 4))
        decorate(m, g->roots[g->root_count - 1].variable, BURIN_DECORATION_INVARIANT, NO_VALUE);
    g->checksum_out = add_varying(g, BURIN_STORAGE_CLASS_OUTPUT, g->u32, location, 1);
    g->sinks = add_varying(g, BURIN_STORAGE_CLASS_OUTPUT, row_of(g, g->f32, SINKS, 0), location, 2);
    burin_ref zero = burin_literal(m, 0);
    burin_ref one = burin_literal(m, 1);
    burin_ref image = burin_finish_type(
        m, NODE(m, BURIN_OP_TYPE_IMAGE, 0, g->f32, one, zero, zero, zero, one, zero));
    g->texture =
        bind(g, BURIN_STORAGE_CLASS_UNIFORM_CONSTANT, burin_sampled_image_type(m, image), 2);
}

static void add_privates(generator *g)
{
    for (uint32_t i = below(g, 3); i-- > 0;) {
        burin_ref type = any_type(g);
        burin_ref first = constant_of(g, type);
        burin_ref variable = add_variable(g, BURIN_STORAGE_CLASS_PRIVATE, type);
        burin_append(g->m, variable, first);
        add_root(g, (root){variable, WHOLE, true});
    }
    burin_ref zero = burin_const_u32(g->m, 0);
    g->checksum = add_variable(g, BURIN_STORAGE_CLASS_PRIVATE, g->u32);
    burin_append(g->m, g->checksum, zero);
}

static burin_ref add_spec_constant(generator *g, burin_ref type, uint32_t id, uint32_t bits)
{
    burin_ref constant = burin_create(g->m, BURIN_OP_SPEC_CONST, type);
    burin_at(g->m, constant)->bits.low = bits;
    decorate(g->m, constant, BURIN_DECORATION_SPEC_ID, id);
    return keep(g, burin_finish_global(g->m, constant));
}

static void add_spec_constants(generator *g)
{
    static const burin_op ops[] = {BURIN_OP_IADD, BURIN_OP_IMUL, BURIN_OP_IXOR, BURIN_OP_ULT};
    burin_module *m = g->m;
    g->length = add_spec_constant(g, g->u32, 0, 2 + below(g, 3));
    add_spec_constant(g, g->boolean, 1, below(g, 2));
    if (g->features & FLOATS)
        add_spec_constant(g, g->f32, 2, (uint32_t)burin_from_real(BURIN_F32, below(g, 3)));
    burin_op op = PICK(g, ops);
    burin_ref operand = constant_of(g, g->u32);
    keep(g,
         burin_finish_global(m, NODE(m, BURIN_OP_SPEC_OP, op == BURIN_OP_ULT ? g->boolean : g->u32,
                                     burin_literal(m, op), g->length, operand)));
}

static void require(generator *g, uint32_t capability)
{
    DECLARE(g->m, BURIN_OP_CAPABILITY, burin_literal(g->m, capability));
}

static void choose_types(generator *g)
{
    static const struct {
        burin_class kind;
        unsigned bits;
        uint32_t capability;
    } rare[] = {
        {BURIN_CLASS_UINT, 8, BURIN_CAPABILITY_INT8},
        {BURIN_CLASS_SINT, 16, BURIN_CAPABILITY_INT16},
        {BURIN_CLASS_UINT, 64, BURIN_CAPABILITY_INT64},
        {BURIN_CLASS_FLOAT, 16, BURIN_CAPABILITY_FLOAT16},
        {BURIN_CLASS_FLOAT, 64, BURIN_CAPABILITY_FLOAT64},
    };
    burin_module *m = g->m;
    g->boolean = burin_scalar_type(m, BURIN_CLASS_BOOL, 1);
    g->u32 = burin_scalar_type(m, BURIN_CLASS_UINT, 32);
    g->i32 = burin_scalar_type(m, BURIN_CLASS_SINT, 32);
    g->f32 = burin_scalar_type(m, BURIN_CLASS_FLOAT, 32);
    const burin_ref common[] = {g->u32, g->u32, g->i32, g->boolean, g->f32, g->f32, g->f32};
    g->scalar_count = g->features & FLOATS ? COUNT(common) : 4;
    memcpy(g->scalars, common, sizeof common);
    for (uint32_t i = 0; i < (g->features & FLOATS ? COUNT(rare) : 3); i++) {
        if (!one_in(g, 5))
            continue;
        require(g, rare[i].capability);
        g->scalars[g->scalar_count++] = burin_scalar_type(m, rare[i].kind, rare[i].bits);
    }
}

static void add_preamble(generator *g)
{
    static const uint32_t subgroups[] = {
        BURIN_CAPABILITY_SUBGROUP_VOTE, BURIN_CAPABILITY_SUBGROUP_ARITHMETIC,
        BURIN_CAPABILITY_SUBGROUP_BALLOT, BURIN_CAPABILITY_SUBGROUP_SHUFFLE,
        BURIN_CAPABILITY_SUBGROUP_QUAD};
    static const char demotion[] = "SPV_EXT_demote_to_helper_invocation";
    burin_module *m = g->m;
    m->version = one_in(g, 2) ? MODERN_VERSION : OLD_VERSION;
    require(g, BURIN_CAPABILITY_SHADER);
    for (uint32_t i = 0; g->features & SUBGROUPS && i < COUNT(subgroups); i++)
        require(g, subgroups[i]);
    choose_types(g);
    if (g->is_fragment) {
        require(g, BURIN_CAPABILITY_DEMOTE_TO_HELPER_INVOCATION);
        burin_ref name = burin_text(m, demotion, sizeof demotion - 1);
        DECLARE(m, BURIN_OP_EXTENSION, name);
    }
    DECLARE(m, BURIN_OP_MEMORY_MODEL, burin_literal(m, 0), burin_literal(m, 1));
}

static burin_ref make_signature(generator *g)
{
    burin_module *m = g->m;
    burin_ref types[5] = {g->is_main || one_in(g, 4) ? burin_void_type(m) : any_type(g)};
    uint32_t count = g->is_main ? 1 : 1 + below(g, COUNT(types));
    for (uint32_t i = 1; i < count; i++)
        types[i] = any_type(g);
    if (count > 1 && one_in(g, 2))
        types[1] = burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, types[1]);
    return burin_finish_type(m, node(m, BURIN_OP_TYPE_FUNCTION, 0, types, count));
}

static void number_invocation(generator *g)
{
    burin_module *m = g->m;
    g->element = g->item = keep(g, load_from(g, g->local_index));
    if (g->is_fragment)
        return;
    burin_ref id = load_from(g, g->global_id);
    g->item = 0;
    for (uint32_t axis = g->is_portable ? 1 : 3; axis-- > 0;) {
        burin_ref own = emit(g, BURIN_OP_EXTRACT, g->u32, id, burin_literal(m, axis));
        burin_ref rows = burin_const_u32(m, axis ? 2 : ROW_OF_GROUPS);
        g->item = g->item ? emit(g, BURIN_OP_IADD, g->u32,
                                 emit(g, BURIN_OP_IMUL, g->u32, g->item, rows), own)
                          : own;
    }
}

/* Memory that starts undefined is filled first. */
static void fill_roots(generator *g)
{
    for (uint32_t i = 0; i < g->root_count; i++) {
        burin_ref pointer = g->roots[i].variable;
        uint32_t storage = burin_storage_of(g->m, pointer);
        if (storage == BURIN_STORAGE_CLASS_WORKGROUP)
            pointer = point(g, pointer, g->element);
        if (storage == BURIN_STORAGE_CLASS_WORKGROUP || storage == BURIN_STORAGE_CLASS_OUTPUT)
            store_to(g, pointer, value_of(g, burin_pointee_of(g->m, pointer)));
    }
}

static burin_ref add_function(generator *g, int budget)
{
    burin_module *m = g->m;
    burin_ref signature = make_signature(g);
    g->function = burin_create_function(m, signature, 0);
    g->budget = budget;
    g->has_left = false;
    scope outer = enter_region(g, burin_peer(m, burin_body(m, g->function)));
    g->depth = 0;
    for (uint32_t i = 1; i < burin_arg_count(m, signature); i++) {
        burin_ref type = burin_arg(m, signature, i);
        burin_ref param = burin_add_param(m, burin_body(m, g->function), type);
        push(burin_is_pointer_type(m, type) ? &g->pointers : &g->values, param);
    }
    number_invocation(g);
    if (g->is_main)
        fill_roots(g);
    write_body(g);
    leave_region(g, outer);
    burin_declare(m, g->function, BURIN_DECLARATIONS);
    return g->function;
}

static void add_entry_point(generator *g, burin_ref function)
{
    burin_module *m = g->m;
    uint32_t model =
        g->is_fragment ? BURIN_EXECUTION_MODEL_FRAGMENT : BURIN_EXECUTION_MODEL_GL_COMPUTE;
    burin_ref name = burin_text(m, "main", strlen("main"));
    burin_ref entry = NODE(m, BURIN_OP_ENTRY_POINT, 0, burin_literal(m, model), function, name);
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR &&
            (m->version >= MODERN_VERSION ||
             burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_INPUT ||
             burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_OUTPUT))
            burin_append(m, entry, ref);
    burin_declare(m, entry, BURIN_DECLARATIONS);
    burin_ref one = burin_literal(m, 1);
    if (g->is_fragment)
        DECLARE(m, BURIN_OP_EXECUTION_MODE, function,
                burin_literal(m, BURIN_EXECUTION_MODE_ORIGIN_UPPER_LEFT));
    else
        DECLARE(m, BURIN_OP_EXECUTION_MODE, function,
                burin_literal(m, BURIN_EXECUTION_MODE_LOCAL_SIZE), burin_literal(m, g->group_size),
                one, one);
}

void generate_shader(burin_module *m, shader_options asked)
{
    generator g = {.m = m, .dice = asked.seed, .is_portable = asked.is_portable};
    if (!burin_module_reset(m, 1024))
        return;
    g.is_fragment = !g.is_portable && one_in(&g, 6);
    g.features = below(&g, 1 << FEATURE_COUNT) | (g.is_fragment || one_in(&g, 3) ? FLOATS : 0);
    g.features &= g.features & FLOATS ? ~0U : ~(unsigned)MATRICES;
    g.features &= g.is_fragment ? ~(unsigned)(SHARED | SUBGROUPS) : ~0U;
    g.features &= g.is_portable ? ~(unsigned)PRECISIONS : ~0U;
    g.group_size = g.is_portable                       ? 16
                   : g.features & (SHARED | SUBGROUPS) ? 4 + 4 * below(&g, 2)
                                                       : 3;
    add_preamble(&g);
    add_source(&g);
    if (g.is_fragment)
        add_fragment_interface(&g);
    else
        add_compute_interface(&g);
    add_privates(&g);
    if (g.features & SPECIALISED)
        add_spec_constants(&g);
    for (uint32_t i = g.features & CALLS ? 1 + below(&g, MAX_FUNCTIONS - 1) : 0; i > 0; i--) {
        burin_ref function = add_function(&g, (int)(1 + below(&g, asked.size / 3 + 1)));
        g.functions[g.function_count++] = function;
    }
    g.is_main = true;
    add_entry_point(&g, add_function(&g, (int)(asked.size / 2 + below(&g, asked.size + 1))));
}
