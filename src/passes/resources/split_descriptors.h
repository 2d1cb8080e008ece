/* Scalar replacement of descriptors: arrays and structs of them become separate variables. */
#ifndef BURIN_PASSES_RESOURCES_SPLIT_DESCRIPTORS_H
#define BURIN_PASSES_RESOURCES_SPLIT_DESCRIPTORS_H

#include "ir/side_table.h"
#include "passes/lower/access.h"

/* Returns whether a dynamic index of this access is to be searched for. */
typedef bool burin_index_filter(const void *user, const burin_access_chain *chain,
                                const burin_dynamic_index *index);

/* Replaces each access to a descriptor by a search over the indices that `filter` chooses.
 * Derivatives are kept out of the branches where the index is NonUniform, or everywhere if
 * `may_diverge`. Returns whether anything changed. */
bool burin_search_for_descriptors(burin_module *m, burin_index_filter *filter, const void *user,
                                  bool may_diverge);

/* As burin_remove_unused_variables(), but debug instructions do not keep a variable. */
void burin_remove_unused_descriptors(burin_pass_context *c, const burin_refs *vars);

/* Replaces each load of a whole array or struct of descriptors by loads of single ones. Returns
 * whether there was any. */
bool burin_split_descriptor_loads(burin_module *m);

/* Makes a deref start at its variable, if that has an entry in `vars`. For a copy of such a pointer
 * it returns the original, which is to replace it; otherwise it returns 0. */
burin_ref burin_merge_deref(burin_module *m, burin_ref inst, const burin_side_table *vars);

/* Undeclares variables whose uses have been redirected. If one is still used, it reports that it
 * cannot `verb` it. */
void burin_remove_split_variables(burin_pass_context *c, const burin_refs *vars, const char *verb);

enum { BURIN_MAX_DESCRIPTOR_NAME_LENGTH = 256 };

/* An element or a member, at any depth, that gets a variable. */
typedef struct burin_descriptor_part {
    burin_ref var, type;
    uint32_t offset;                             /* How many descriptors come before it in `var`. */
    burin_ref parent;                            /* The innermost struct that it is in, or 0, */
    uint32_t member;                             /* and its member there. */
    char name[BURIN_MAX_DESCRIPTOR_NAME_LENGTH]; /* As in "lights[2].shadow", or empty. */
} burin_descriptor_part;

typedef struct burin_descriptor_splitter {
    burin_refs vars;
    bool arrays;  /* It splits every array. */
    bool structs; /* It splits structs, and the arrays around them. */
    /* Returns the variable for a part. It is called once for each part that is used. */
    burin_ref (*declare)(void *user, const burin_descriptor_part *part);
    void *user;
} burin_descriptor_splitter;

/* Redirects the accesses of the variables to their parts, with a search for each dynamic index. */
void burin_split_descriptors(burin_module *m, const burin_descriptor_splitter *splitter);

#endif
