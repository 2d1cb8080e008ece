/* merge-accesses: load and store vectorization at machine level. Within a basic block, the accesses
 * of one kind whose addresses differ only by constants gather in a group. Loads will move up to the
 * first of their group and stores down to the last, so a group ends at anything that its members
 * could not cross.
 *
 * On the way, each access learns what its address arithmetic says about its alignment. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/ops_seen.h"
#include "passes/machine/addresses.h"
#include "passes/machine/linear_forms.h"
#include "passes/machine/wide_accesses.h"

/* These keep the walk linear. A constant past MAX_DISTANCE might meet another by wrapping. */
enum { MAX_GROUPS = 32, MAX_STORES_IN_GROUP = 256, MAX_DISTANCE = 1 << 30 };

typedef struct byte_range {
    int64_t start, end;
} byte_range;

/* What the accesses of one group have in common. */
typedef struct kind {
    burin_op op;
    burin_ref memory; /* The source that does not vary, or 0. */
    burin_linear_form form;
    unsigned access, flags;
    bool is_store;
    bool is_fixed; /* Nothing writes what it reads. */
} kind;

typedef struct group {
    kind kind;
    BURIN_VECTOR(burin_neighbor) members; /* Empty if the group is not in use. */
    /* For stores, covers what they write. For loads, what has been written since the first. */
    byte_range written;
} group;

typedef struct merger {
    burin_module *m;
    const burin_merge_accesses_options *options;
    burin_linear_forms forms;
    group *groups; /* MAX_GROUPS of them, of which only the first `group_count` are set. */
    uint32_t group_count;
    uint32_t order;
    bool changed;
} merger;

#define for_groups(g, self)                                                                        \
    for (group *g = (self)->groups; (g) < (self)->groups + (self)->group_count; (g)++)             \
        if ((g)->members.count)

static void end_group(merger *self, group *g)
{
    self->changed |=
        burin_combine_accesses(self->m, self->options, g->members.items, g->members.count);
    g->members.count = 0;
}

static bool overlap(byte_range a, byte_range b)
{
    return a.start < b.end && b.start < a.end;
}

static byte_range hull(byte_range a, byte_range b)
{
    if (a.start == a.end)
        return b;
    return (byte_range){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

static bool has_member_in(const group *g, byte_range range)
{
    for (uint32_t i = 0; overlap(g->written, range) && i < g->members.count; i++) {
        const burin_neighbor *member = &g->members.items[i];
        if (overlap((byte_range){member->position, member->position + member->size}, range))
            return true;
    }
    return false;
}

/* True if their positions count from the same address. */
static bool share_origin(const kind *a, const kind *b)
{
    return burin_intrinsic_mode(a->op) == burin_intrinsic_mode(b->op) && a->memory == b->memory &&
           burin_same_terms(&a->form, &b->form);
}

static bool is_same_kind(const kind *a, const kind *b)
{
    return a->op == b->op && a->access == b->access && a->flags == b->flags && share_origin(a, b);
}

static bool may_alias(const kind *a, const kind *b)
{
    const unsigned modes = burin_intrinsic_mode(a->op) | burin_intrinsic_mode(b->op);
    return !a->is_fixed && !b->is_fixed &&
           (!(modes & (modes - 1)) || !(modes & ~(unsigned)BURIN_BUFFER_MODES));
}

/* Code that relies on a subgroup's lockstep reads what its neighbours have just stored in shared
 * memory, so there a load and a store keep their order whatever their addresses. */
static bool can_tell_apart(const kind *a, const kind *b)
{
    return share_origin(a, b) &&
           (a->is_store == b->is_store || burin_intrinsic_mode(a->op) != BURIN_MODE_SHARED);
}

/* Ends the groups of stores that cannot move down past this access. */
static void stop_stores(merger *self, const kind *k, byte_range range)
{
    for_groups(g, self)
        if (g->kind.is_store && may_alias(&g->kind, k) &&
            (!can_tell_apart(&g->kind, k) || has_member_in(g, range)))
            end_group(self, g);
}

/* Keeps later loads from moving up past these stores, any of which may come to stand here. */
static void stop_loads(merger *self, const kind *k, byte_range range)
{
    for_groups(g, self) {
        if (g->kind.is_store || !may_alias(&g->kind, k))
            continue;
        if (can_tell_apart(&g->kind, k))
            g->written = hull(g->written, range);
        else
            end_group(self, g);
    }
}

/* Returns the group that an access joins. If all are in use, the oldest makes room. */
static group *group_for(merger *self, const kind *k, byte_range range)
{
    if (self->group_count < MAX_GROUPS &&
        (!self->group_count || self->groups[self->group_count - 1].members.count))
        self->groups[self->group_count++] = (group){0};
    group *chosen = self->groups;
    for (group *g = self->groups; g < self->groups + self->group_count; g++) {
        if (g->members.count && is_same_kind(&g->kind, k)) {
            chosen = g;
            if (k->is_store ? g->members.count < MAX_STORES_IN_GROUP : !overlap(g->written, range))
                return g;
            break;
        }
        if (chosen->members.count &&
            (!g->members.count || g->members.items->order < chosen->members.items->order))
            chosen = g;
    }
    end_group(self, chosen);
    chosen->kind = *k;
    chosen->written = (byte_range){0};
    return chosen;
}

static bool can_move(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const unsigned access = burin_index(m, ref, BURIN_INDEX_ACCESS);
    const burin_type_info info = burin_value_info(m, burin_data_of_access(m, ref));
    /* Coherent accesses to a buffer may be a protocol, such as a flag and then its data. */
    const unsigned ordered =
        BURIN_ACCESS_VOLATILE |
        (burin_intrinsic_mode(op) == BURIN_MODE_SHARED ? 0 : BURIN_ACCESS_COHERENT);
    return !(access & ordered) && !(burin_is_value(m, ref) && burin_makes_visible(m, ref)) &&
           !burin_has_index(op, BURIN_KIND_SCOPE) &&
           (burin_is_integer(info) || info.kind == BURIN_CLASS_FLOAT) &&
           !(info.traits & m->storage_only) &&
           !burin_is_only_for_storing(m, burin_data_of_access(m, ref));
}

/* Returns false if it is not a load or store that can be merged. */
static bool describe(merger *self, burin_ref ref, kind *k, burin_neighbor *found)
{
    const burin_module *m = self->m;
    const burin_op op = burin_op_of(m, ref);
    if (!burin_is_memory_intrinsic(op) || !can_move(m, ref))
        return false;
    const uint32_t source = burin_varying_source(m, ref);
    const burin_ref varying = burin_arg(m, ref, source);
    const burin_type_info info = burin_value_info(m, burin_data_of_access(m, ref));
    *k = (kind){.op = op,
                .memory = burin_offset_source(op) ? burin_arg(m, ref, !source) : 0,
                .form = burin_linear_form_of(&self->forms, varying),
                .access = burin_index(m, ref, BURIN_INDEX_ACCESS),
                .flags = burin_at(m, ref)->flags & BURIN_NON_UNIFORM,
                .is_store = !burin_is_value(m, ref),
                .is_fixed = burin_is_reorderable(m, ref) || burin_loads_fixed_state(m, ref)};
    const unsigned width = burin_value_info(m, varying).bits;
    const uint64_t biased = (k->form.constant + MAX_DISTANCE) << (64 - width) >> (64 - width);
    const uint32_t base = burin_index(m, ref, BURIN_INDEX_BASE);
    if (biased >= UINT64_C(2) * MAX_DISTANCE || base >= MAX_DISTANCE)
        return false;
    *found =
        (burin_neighbor){.ref = ref,
                         .order = self->order++,
                         .addend = (int64_t)biased - MAX_DISTANCE,
                         .size = info.rows * info.bits / 8U,
                         .term_alignment = burin_alignment_of_terms(m, &k->form, MAX_DISTANCE)};
    found->position = found->addend + base;
    if (op == BURIN_OP_LOAD_UBO_ROW)
        found->position = found->position * BURIN_ROW_BYTES +
                          INT64_C(4) * burin_index(m, ref, BURIN_INDEX_COMPONENT);
    return true;
}

static void improve_alignment(merger *self, const burin_neighbor *access)
{
    burin_module *m = self->m;
    const burin_op op = burin_op_of(m, access->ref);
    const uint32_t align = access->term_alignment < BURIN_START_ALIGNMENT ? access->term_alignment
                                                                          : BURIN_START_ALIGNMENT;
    /* Only a device pointer's own accesses know how it is aligned. */
    if (burin_intrinsic_mode(op) == BURIN_MODE_GLOBAL || !burin_has_index(op, BURIN_INDEX_ALIGN) ||
        align <= burin_index(m, access->ref, BURIN_INDEX_ALIGN))
        return;
    burin_set_index(m, access->ref, BURIN_INDEX_ALIGN, align);
    burin_set_index(m, access->ref, BURIN_INDEX_ALIGN_OFFSET, (uint32_t)access->position % align);
    self->changed = true;
}

static void add_access(merger *self, const kind *k, const burin_neighbor *access)
{
    const byte_range range = {access->position, access->position + access->size};
    stop_stores(self, k, range);
    group *g = group_for(self, k, range);
    (void)burin_push(self->m->scratch, g->members, *access);
    if (!k->is_store)
        return;
    g->written = hull(g->written, range);
    stop_loads(self, k, g->written);
}

static void visit(merger *self, burin_ref ref)
{
    const burin_module *m = self->m;
    const burin_op op = burin_op_of(m, ref);
    kind k;
    burin_neighbor access;
    if (burin_always_reorders(op) && !burin_op_is(op, BURIN_IS_CONTROL | BURIN_IS_INTRINSIC))
        return;
    if (describe(self, ref, &k, &access)) {
        improve_alignment(self, &access);
        if (burin_intrinsic_mode(op) & self->options->modes) {
            add_access(self, &k, &access);
            return;
        }
    }
    const bool ends_block = burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_JUMP | BURIN_IS_TERMINATOR);
    if (!ends_block && (burin_is_reorderable(m, ref) || burin_is(m, ref, BURIN_IS_DEBUG) ||
                        op == BURIN_OP_PARAM || burin_is_io_intrinsic(op)))
        return;
    for_groups(g, self)
        if (ends_block || !g->kind.is_fixed)
            end_group(self, g);
}

bool burin_merge_accesses(burin_pass_context *c, const burin_merge_accesses_options *options)
{
    burin_module *m = c->m;
    if (!burin_may_contain_category(m, BURIN_CATEGORY_MEMORY_INTRINSIC))
        return false;
    group groups[MAX_GROUPS];
    merger self = {.m = m, .options = options, .forms = {.m = m}, .groups = groups};
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            visit(&self, ref);
    return self.changed;
}
