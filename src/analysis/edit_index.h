/* Use lists and an order of instructions that are kept up to date while a module is edited. The
 * public interface needs them, since a caller's pass asks questions between its edits; burin's own
 * passes use the cheaper snapshots of analysis/uses.h.
 *
 * The index lives in scratch memory. While it exists, no operand in a function is forwarded. Until
 * it is started, and after any failure, the functions that report an edit do nothing. */
#ifndef BURIN_ANALYSIS_EDIT_INDEX_H
#define BURIN_ANALYSIS_EDIT_INDEX_H

#include "ir/module.h"

/* One operand, in the list of the uses of its value. */
typedef struct burin_use_link {
    burin_ref user, value;
    uint32_t previous, next;
} burin_use_link;

typedef struct burin_indexed_node {
    uint64_t order;     /* Less that of its `body`, grows along a function. */
    burin_ref function; /* Its `body`; 0 for a node that stands in none. */
    uint32_t first_use;
    uint32_t use_count;              /* Not counting debug instructions. */
    uint32_t first_link, link_count; /* Of its own operands, by position. */
    bool is_edited;                  /* It is in `edited`. */
} burin_indexed_node;

typedef struct burin_edit_index {
    burin_module *m; /* NULL until it is started. */
    BURIN_VECTOR(burin_indexed_node) nodes;
    BURIN_VECTOR(burin_use_link) links; /* Item 0 is unused. */
    /* The nodes that are new, moved or removed, or have other operands. A reader empties it. */
    burin_refs edited;
} burin_edit_index;

/* Indexes all functions, which need not be valid. Returns false when out of memory. */
bool burin_start_edit_index(burin_edit_index *x, burin_module *m);

/* Reports that a function is new. */
void burin_index_function(burin_edit_index *x, burin_ref func);

/* Reports that the nodes from `first` up to `stop` are new, or have moved. */
void burin_index_placed(burin_edit_index *x, burin_ref first, burin_ref stop);

/* Reports that an instruction has other operands. */
void burin_index_operands(burin_edit_index *x, burin_ref inst);

/* Reports that an instruction has left its function. */
void burin_index_removed(burin_edit_index *x, burin_ref inst);

/* Adds `ref` to the edited nodes, unless it is among them. */
void burin_mark_edited(burin_edit_index *x, burin_ref ref);

/* Adds the users of `value` to the edited nodes. */
void burin_mark_users_edited(burin_edit_index *x, burin_ref value);

/* Makes the uses of `old` that come after the instruction `after` uses of `value`. If `after` is 0,
 * that is all uses. */
void burin_redirect_uses(burin_edit_index *x, burin_ref old, burin_ref value, burin_ref after);

/* Returns what is known of a node; all zeros for one that is newer than the last edit. */
static inline burin_indexed_node burin_indexed(const burin_edit_index *x, burin_ref ref)
{
    return ref < x->nodes.count ? x->nodes.items[ref] : (burin_indexed_node){0};
}

/* True if both stand in one function, and `a` comes first. */
static inline bool burin_precedes(const burin_edit_index *x, burin_ref a, burin_ref b)
{
    const burin_indexed_node first = burin_indexed(x, a);
    const burin_indexed_node second = burin_indexed(x, b);
    const uint64_t start = burin_indexed(x, first.function).order;
    return first.function == second.function && first.order - start < second.order - start;
}

/* Loops over the uses of a value, in no particular order. The loop's body must not edit. */
#define burin_for_indexed_uses(use, x, value)                                                      \
    for (const burin_use_link *use = (x)->links.items + burin_indexed(x, value).first_use;         \
         (use)->user; (use) = (x)->links.items + (use)->next)

/* Returns the position of a use among its user's operands. */
static inline uint32_t burin_use_position(const burin_edit_index *x, const burin_use_link *use)
{
    return (uint32_t)(use - x->links.items) - x->nodes.items[use->user].first_link;
}

/* Checks the edited nodes in time that depends on them alone: that operands precede their users,
 * and that constructs are complete. An analysis that looks back from a value can then run without
 * the module having been validated again. */
bool burin_edits_are_complete(const burin_edit_index *x);

#endif
