/* Removes resources from variables, structs, parameters, selects and block arguments.
 *
 * Each resource in a carrier (resource_flow.h) becomes a token: a vector with the number of its
 * source within its class, and the dynamic indices of that source. Tokens are plain data, so
 * inlining, SROA, mem2reg and unrolling apply to them. Meanwhile a use loads its resource from a
 * temporary array, one for each class, that the token indexes. Finally each such load becomes a
 * copy of the instructions that made the source, which is legal since descriptors do not change.
 * Where the number has not become a constant, the use first becomes a search among the sources. */
#include "ir/retype.h"
#include "passes/lower/hlsl/resource_flow.h"
#include "passes/resources/split_descriptors.h"

enum { MAX_INDICES = BURIN_MAX_COMPONENTS - 1, MAX_UNROLLINGS = 4 };

/* The instructions that make a source, in no list. A dynamic index is the operand 0. */
typedef burin_ref source_pattern;

typedef struct resource_class {
    BURIN_VECTOR(source_pattern) patterns;
    uint32_t index_count; /* The most that a pattern has. */
    burin_ref table;      /* The temporary array, once there is a use. */
    burin_ref name;       /* Of a carrier, for messages. */
} resource_class;

typedef struct promoter {
    burin_module *m;
    burin_resource_flow flow;
    resource_class *classes;     /* By the slot that represents each. */
    burin_side_table tokens;     /* By source. */
    burin_side_table new_types;  /* By type. */
    burin_side_table table_slot; /* By table: its class. */
    burin_refs tables;
} promoter;

/* What is known of a source while its pattern is being made. */
typedef struct tracing {
    burin_ref indices[MAX_INDICES];
    uint32_t index_count, link_count;
} tracing;

static bool is_descriptor_storage(uint32_t storage)
{
    return storage == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT ||
           storage == BURIN_STORAGE_CLASS_UNIFORM || storage == BURIN_STORAGE_CLASS_STORAGE_BUFFER;
}

/* Returns 0 if the value cannot be computed again elsewhere. */
static source_pattern make_pattern(promoter *p, burin_ref value, tracing *t)
{
    burin_module *m = p->m;
    if (burin_has_flag(m, value, BURIN_GLOBAL))
        return !burin_is_pointer(m, value) || is_descriptor_storage(burin_storage_of(m, value))
                   ? value
                   : 0;
    const burin_op op = burin_op_of(m, value);
    const bool indexes = op == BURIN_OP_DEREF || op == BURIN_OP_UNTYPED_ACCESS_CHAIN_KHR;
    if (burin_is_carrier(&p->flow, value) || ++t->link_count > BURIN_MAX_LINKS ||
        !(burin_is_chain_link(m, value) ||
          (burin_is(m, value, BURIN_REORDERABLE) &&
           burin_value_info(m, value).traits & BURIN_HOLDS_HANDLE) ||
          indexes))
        return 0;
    const source_pattern pattern = burin_duplicate(m, value);
    burin_at(m, pattern)->name = 0;
    for (uint32_t i = 0; i < burin_arg_count(m, pattern); i++) {
        const burin_ref arg = burin_arg(m, value, i);
        if (!burin_is_ref(arg))
            continue;
        if (indexes && !burin_has_flag(m, arg, BURIN_GLOBAL) && !burin_is_pointer(m, arg)) {
            if (t->index_count == MAX_INDICES)
                return 0;
            t->indices[t->index_count++] = arg;
            burin_set_arg(m, pattern, i, 0);
            continue;
        }
        const source_pattern inner = make_pattern(p, arg, t);
        if (!inner)
            return 0;
        burin_set_arg(m, pattern, i, inner);
    }
    return pattern;
}

/* Patterns with a dynamic index all differ. Merging two would turn a choice between them into a
 * choice of index, which invocations may only disagree on where the shader says NonUniform. */
static bool are_same(const burin_module *m, source_pattern a, source_pattern b)
{
    if (!burin_is_ref(a) || !burin_is_ref(b) || burin_has_flag(m, a, BURIN_GLOBAL))
        return a && a == b;
    if (burin_op_of(m, a) != burin_op_of(m, b) || burin_type_of(m, a) != burin_type_of(m, b) ||
        burin_arg_count(m, a) != burin_arg_count(m, b))
        return false;
    for (uint32_t i = 0; i < burin_arg_count(m, a); i++)
        if (!are_same(m, burin_arg(m, a, i), burin_arg(m, b, i)))
            return false;
    return true;
}

static void make_token(promoter *p, burin_ref source)
{
    burin_module *m = p->m;
    tracing t = {0};
    const source_pattern pattern = make_pattern(p, source, &t);
    if (!pattern) {
        burin_cannot_legalize(m, source,
                              "a resource that is kept in a variable, or chosen at run time, must "
                              "come straight from a descriptor");
        return;
    }
    resource_class *group = &p->classes[burin_resource_class(&p->flow, source)];
    uint32_t number = 0;
    while (number < group->patterns.count && !are_same(m, pattern, group->patterns.items[number]))
        number++;
    if (number == group->patterns.count)
        burin_push(m->scratch, group->patterns, pattern);
    group->index_count = t.index_count > group->index_count ? t.index_count : group->index_count;

    const burin_ref u32 = burin_uint_type(m, 32, 1);
    const burin_ref type = burin_uint_type(m, 32, BURIN_MAX_COMPONENTS);
    burin_ref components[BURIN_MAX_COMPONENTS];
    for (uint32_t i = 0; i < BURIN_MAX_COMPONENTS; i++)
        components[i] = burin_const_u32(m, i ? 0 : number);
    burin_ref token = burin_const_composite(m, type, components, BURIN_MAX_COMPONENTS);
    if (t.index_count) {
        burin_builder builder = burin_builder_after(m, source), *b = &builder;
        for (uint32_t i = 0; i < t.index_count; i++)
            components[i + 1] = burin_value_info(m, t.indices[i]).bits == 32
                                    ? burin_cast(b, u32, t.indices[i])
                                    : burin_u2u(b, u32, t.indices[i]);
        token = burin_construct_array(b, type, components, BURIN_MAX_COMPONENTS);
    }
    burin_side_set(m, &p->tokens, source, token);
}

/* Returns `type` with a token in place of each resource. */
static burin_ref with_tokens(promoter *p, burin_ref type)
{
    burin_module *m = p->m;
    if (!burin_is_ref(type) || !burin_slot_count(&p->flow, type))
        return type;
    if (burin_is_resource(&p->flow, type))
        return burin_uint_type(m, 32, BURIN_MAX_COMPONENTS);
    if (!burin_side_get(&p->new_types, type)) {
        const burin_ref copy = burin_duplicate(m, type);
        for (uint32_t i = 0; i < burin_arg_count(m, copy); i++)
            burin_set_arg(m, copy, i, with_tokens(p, burin_arg(m, type, i)));
        burin_side_set(m, &p->new_types, type, burin_finish_type(m, copy));
    }
    return burin_failed(m) ? BURIN_POISON : burin_side_get(&p->new_types, type);
}

static void declare_table(promoter *p, uint32_t slot, burin_ref type)
{
    burin_module *m = p->m;
    resource_class *group = &p->classes[slot];
    for (uint32_t i = 0; i < group->index_count; i++)
        type = burin_array_type(m, type, burin_const_u32(m, INT32_MAX));
    type = burin_array_type(m, type,
                            burin_const_u32(m, group->patterns.count ? group->patterns.count : 1));
    group->table = burin_create(m, BURIN_OP_VAR,
                                burin_pointer_type(m, BURIN_STORAGE_CLASS_UNIFORM_CONSTANT, type));
    burin_declare(m, group->table, burin_first_function(m));
    burin_side_set(m, &p->table_slot, group->table, slot);
    burin_push(m->scratch, p->tables, group->table);
}

/* Makes an operand load its resource from the table. The carrier still has its old type. */
static void look_up(promoter *p, burin_operand_use use)
{
    burin_module *m = p->m;
    const burin_ref carrier = burin_arg(m, use.user, use.operand);
    if (!burin_is_carrier(&p->flow, carrier))
        return;
    const bool is_variable = burin_is_local_pointer(m, carrier);
    const burin_ref type = is_variable ? burin_pointee_of(m, carrier) : burin_type_of(m, carrier);
    const uint32_t slot = burin_resource_class(&p->flow, carrier);
    if (!p->classes[slot].table)
        declare_table(p, slot, type);

    burin_builder builder = burin_builder_before(m, use.user), *b = &builder;
    const burin_ref token =
        is_variable ? burin_build(b, BURIN_OP_LOAD, with_tokens(p, type), carrier) : carrier;
    burin_ref operands[1 + BURIN_MAX_COMPONENTS] = {p->classes[slot].table};
    for (uint32_t i = 0; i <= p->classes[slot].index_count; i++)
        operands[i + 1] =
            burin_build(b, BURIN_OP_EXTRACT, burin_uint_type(m, 32, 1), token, burin_literal(m, i));
    const burin_ref pointer = burin_build_array(
        b, BURIN_OP_DEREF, burin_pointer_type(m, BURIN_STORAGE_CLASS_UNIFORM_CONSTANT, type),
        operands, 1 + BURIN_MAX_COMPONENTS);
    burin_set_flag(m, pointer, burin_at(m, carrier)->flags & BURIN_NON_UNIFORM);
    const burin_ref resource = is_variable ? pointer : burin_load(b, pointer);
    /* A combined image sampler is both the texture and the sampler, which must stay one value. */
    burin_for_args(arg, m, use.user)
        if (*arg == carrier && (arg == burin_args(m, use.user) + use.operand ||
                                burin_is(m, use.user, BURIN_IS_TEXTURE)))
            *arg = resource;
}

static void retype_function(burin_module *m, burin_ref func)
{
    burin_update_signature(m, func);
    const burin_ref signature = burin_duplicate(m, burin_arg(m, func, 1));
    burin_set_arg(m, signature, 0, burin_type_of(m, func));
    burin_set_arg(m, func, 1, burin_finish_type(m, signature));
}

static void introduce_tokens(promoter *p)
{
    burin_module *m = p->m;
    const burin_resource_flow *f = &p->flow;
    for (uint32_t i = 0; i < f->sources.count && !burin_failed(m); i++)
        make_token(p, f->sources.items[i]);
    for (uint32_t i = 0; i < f->entries.count && !burin_failed(m); i++) {
        const burin_operand_use use = f->entries.items[i];
        const burin_ref value = burin_arg(m, use.user, use.operand);
        const burin_ref token = burin_side_get(&p->tokens, value);
        burin_set_arg(m, use.user, use.operand,
                      token ? token : burin_const_null(m, with_tokens(p, burin_type_of(m, value))));
    }
    for (uint32_t i = 0; i < f->exits.count && !burin_failed(m); i++)
        look_up(p, f->exits.items[i]);
    for (uint32_t i = f->carriers.count; i-- > 0 && !burin_failed(m);) {
        const burin_ref carrier = f->carriers.items[i];
        const uint32_t first = burin_side_get(&f->slots, carrier);
        const uint32_t count = burin_slot_count(&p->flow, burin_type_of(m, carrier));
        for (uint32_t slot = first; slot < first + count && burin_at(m, carrier)->name; slot++)
            p->classes[burin_class_of_slot(f, slot)].name = burin_at(m, carrier)->name;
        const burin_ref type = with_tokens(p, burin_type_of(m, carrier));
        burin_at(m, carrier)->type = type;
        /* Those that are left describe a resource, or a pointer to one. */
        burin_at(m, carrier)->decorations =
            burin_op_of(m, carrier) == BURIN_OP_FUNC ? burin_at(m, carrier)->decorations : 0;
    }
    burin_for_functions(func, m)
        retype_function(m, func);
}

/* Returns the class whose table a pointer indexes, or NULL. */
static const resource_class *class_indexed_by(const promoter *p, burin_ref pointer)
{
    const uint32_t slot = burin_op_of(p->m, pointer) == BURIN_OP_DEREF
                              ? burin_side_get(&p->table_slot, burin_arg(p->m, pointer, 0))
                              : 0;
    return slot ? &p->classes[slot] : NULL;
}

static bool is_undecided(const promoter *p, burin_ref pointer)
{
    const resource_class *group = class_indexed_by(p, pointer);
    return group && group->patterns.count > 1 &&
           burin_op_of(p->m, burin_arg(p->m, pointer, 1)) != BURIN_OP_CONST;
}

static burin_ref find_undecided(const promoter *p)
{
    burin_for_functions(func, p->m)
        burin_for_body(ref, p->m, func)
            if (is_undecided(p, ref))
                return ref;
    return 0;
}

static bool chooses_source(const void *user, const burin_access_chain *chain,
                           const burin_dynamic_index *index)
{
    return index->operand == 1 && is_undecided(user, chain->links[index->link]);
}

/* A variable would have hidden from the front end that a resource is NonUniform. */
static void spread_non_uniform(burin_module *m, burin_ref inst)
{
    const bool is_texture = burin_is(m, inst, BURIN_IS_TEXTURE);
    if (is_texture || burin_is_chain_link(m, inst))
        burin_for_args(arg, m, inst)
            if (burin_is_chain_link(m, *arg) && burin_has_flag(m, *arg, BURIN_NON_UNIFORM))
                burin_set_flag(m, inst, is_texture ? BURIN_NON_UNIFORM_TEXTURE : BURIN_NON_UNIFORM);
}

/* Builds a pattern, with the indices of `lookup` from operand `*next` on. */
static burin_ref instantiate(burin_builder *b, source_pattern pattern, burin_ref lookup,
                             uint32_t *next)
{
    burin_module *m = b->m;
    if (!pattern)
        return burin_arg(m, lookup, (*next)++);
    if (!burin_is_ref(pattern) || burin_has_flag(m, pattern, BURIN_GLOBAL))
        return pattern;
    const burin_ref copy = burin_duplicate(m, pattern);
    for (uint32_t i = 0; i < burin_arg_count(m, copy); i++)
        burin_set_arg(m, copy, i, instantiate(b, burin_arg(m, pattern, i), lookup, next));
    burin_at(m, copy)->location = burin_at(m, b->before)->location;
    if (*next > 2)
        burin_set_flag(m, copy, burin_at(m, lookup)->flags & BURIN_NON_UNIFORM);
    spread_non_uniform(m, copy);
    burin_insert_before(m, copy, b->before);
    return copy;
}

static burin_ref resolve(burin_builder *b, burin_ref inst, void *state)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref lookup =
        op == BURIN_OP_LOAD || op == BURIN_OP_IMAGE_TEXEL_POINTER ? burin_arg(m, inst, 0) : 0;
    const resource_class *group = class_indexed_by(state, lookup);
    if (!group) {
        spread_non_uniform(m, inst);
        return 0;
    }
    if (!group->patterns.count || is_undecided(state, lookup)) {
        burin_at(m, group->table)->name = group->name;
        return burin_cannot_legalize(m, group->table,
                                     group->patterns.count
                                         ? "its resource cannot be chosen at run time"
                                         : "it is used, but no resource is ever assigned to it");
    }
    uint32_t number = 0;
    uint32_t next = 2;
    burin_known_index(m, burin_arg(m, lookup, 1), &number);
    const burin_ref resource = instantiate(
        b, group->patterns.items[number < group->patterns.count ? number : 0], lookup, &next);
    if (op == BURIN_OP_LOAD)
        return resource;
    if (burin_op_of(m, resource) != BURIN_OP_LOAD)
        return burin_cannot_legalize(m, inst, "its image does not come from a descriptor");
    burin_set_arg(m, inst, 0, burin_arg(m, resource, 0));
    spread_non_uniform(m, inst);
    return inst;
}

static burin_ref split_copy(burin_builder *b, burin_ref copy, void *flow)
{
    burin_module *m = b->m;
    if (!burin_slot_count(flow, burin_pointee_of(m, burin_arg(m, copy, 0))) ||
        !burin_pointee_of(m, burin_arg(m, copy, 1)))
        return 0;
    burin_store(b, burin_arg(m, copy, 0), burin_load(b, burin_arg(m, copy, 1)));
    burin_remove(m, copy);
    return copy;
}

bool burin_promote_resources(burin_pass_context *c)
{
    burin_module *m = c->m;
    promoter p = {.m = m, .flow = burin_start_resource_flow(m)};
    if (!burin_find_illegal_carrier(&p.flow))
        return false;
    burin_replace_each_op(m, BURIN_OP_COPY_MEMORY, split_copy, &p.flow);
    /* A copy of a whole array then keeps its dynamic indices, instead of needing a search. */
    burin_forward_read_only_copies(m, BURIN_STORAGE_CLASS_UNIFORM_CONSTANT);
    burin_split_descriptor_loads(m);
    if (!burin_analyze_resource_flow(&p.flow))
        return false;
    p.classes = burin_arena_zeroed(m->scratch, p.flow.parents.count, sizeof *p.classes);
    if (!p.classes)
        return false;
    introduce_tokens(&p);
    if (burin_failed(m))
        return false;

    burin_promote_locals(c);
    for (unsigned i = 0;
         i < MAX_UNROLLINGS && find_undecided(&p) &&
         burin_loop_unroll(
             c, burin_loop_unroll_defaults(c, .hinted = true, .trips = 65536, .size = 65536));
         i++)
        burin_promote_locals(c);

    if (find_undecided(&p) && burin_search_for_descriptors(m, chooses_source, &p, true))
        burin_dce(c);
    burin_replace_each(m, resolve, &p, 0);
    burin_remove_unused_descriptors(c, &p.tables);
    return true;
}
