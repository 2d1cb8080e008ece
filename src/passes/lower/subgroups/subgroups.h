/* What the files of lower-subgroups share. */
#ifndef BURIN_PASSES_LOWER_SUBGROUPS_SUBGROUPS_H
#define BURIN_PASSES_LOWER_SUBGROUPS_SUBGROUPS_H

#include "ir/builder.h"
#include "passes/context.h"

enum { BURIN_QUAD_LANES = 4 };

typedef struct burin_subgroup_lowering {
    burin_pass_context *c;
    burin_builder *b; /* For the instruction that is being lowered. */
    uint32_t lacks;   /* enum burin_subgroup_class */
    uint32_t size;    /* Of a subgroup, or 0 if that is not known. */
    uint32_t words;   /* Of a ballot, that may hold a bit. A *mask* has only these. */
    bool takes_log_steps;
    burin_ref own_variable, size_variable, id_variable; /* 0 until they are needed. */
} burin_subgroup_lowering;

/* Returns the instruction of SPIR-V 1.3 for one of SPV_KHR_shader_ballot or SPV_KHR_subgroup_vote,
 * which has no scope; otherwise BURIN_OP_NONE. */
burin_op burin_core_subgroup_form(burin_op op);

/* classes.c */

/* Returns the members of enum burin_subgroup_class that a target must have to run `inst`. */
uint32_t burin_subgroup_classes_of(const burin_module *m, burin_ref inst);

/* Undeclares the capabilities of the classes in `lacks` that no instruction uses. */
void burin_drop_subgroup_capabilities(burin_module *m, uint32_t lacks);

/* built_ins.c */

/* Returns the built-in that a load or a system_value reads, or BURIN_NO_DECORATION. */
uint32_t burin_built_in_read_by(const burin_module *m, burin_ref inst);

/* Return the invocation's index in its subgroup, and the subgroup's size. */
burin_ref burin_own_lane(burin_subgroup_lowering *l);
burin_ref burin_lane_count(burin_subgroup_lowering *l);

/* Returns what replaces a read of a mask, the subgroup's id or the number of subgroups; or 0. */
burin_ref burin_lower_subgroup_built_in(burin_subgroup_lowering *l, burin_ref read);

/* Returns a read of SubgroupId if the workgroup may have several rows, and otherwise 0. */
burin_ref burin_read_of_tiled_id(burin_module *m);

/* Has subgroups draw their ids from a counter if the target's workgroups need that. Returns whether
 * it built one. */
bool burin_number_subgroups(burin_subgroup_lowering *l);

/* ballots.c */

/* Return the masks of the first `count` invocations, of those up to `lane` and with it, and of the
 * active ones for which `condition` holds. */
burin_ref burin_mask_below(burin_subgroup_lowering *l, burin_ref count);
burin_ref burin_mask_through(burin_subgroup_lowering *l, burin_ref lane);
burin_ref burin_mask_where(burin_subgroup_lowering *l, burin_ref condition);

/* Returns the ballot of four words that a mask stands for. */
burin_ref burin_ballot_of_mask(burin_subgroup_lowering *l, burin_ref mask);

burin_ref burin_mask_has(burin_subgroup_lowering *l, burin_ref mask, burin_ref lane);
burin_ref burin_mask_is_empty(burin_subgroup_lowering *l, burin_ref mask);
burin_ref burin_lanes_in_mask(burin_subgroup_lowering *l, burin_ref mask);

/* Each gives -1 for an empty mask. */
burin_ref burin_first_in_mask(burin_subgroup_lowering *l, burin_ref mask);
burin_ref burin_last_in_mask(burin_subgroup_lowering *l, burin_ref mask);

/* Returns the mask of the invocations, active or not, whose values this group operation combines.
 * `cluster_size` matters only to a clustered one. */
burin_ref burin_mask_of_operation(burin_subgroup_lowering *l, uint32_t operation,
                                  burin_ref cluster_size);

/* Returns an operand that counts invocations, which may have any width, as a u32. */
burin_ref burin_lane_operand(burin_subgroup_lowering *l, burin_ref inst, uint32_t index);

/* Returns the `value` of the invocation `lane`. */
burin_ref burin_read_lane(burin_subgroup_lowering *l, burin_ref value, burin_ref lane);

burin_ref burin_active_lanes(burin_subgroup_lowering *l);

/* Return what replaces an operation on a ballot's bits, or 0; and what replaces a vote. */
burin_ref burin_lower_ballot_bits(burin_subgroup_lowering *l, burin_ref inst);
burin_ref burin_lower_vote(burin_subgroup_lowering *l, burin_ref inst, bool is_of_quad);

/* data.c. `lacked` has the classes of the instruction that the target lacks. */

burin_ref burin_lower_all_equal(burin_builder *b, burin_ref scope, burin_ref value);
burin_ref burin_lower_subgroup_move(burin_subgroup_lowering *l, burin_ref move, uint32_t lacked);

/* Returns 0 for a scan that has to stay. */
burin_ref burin_lower_scan(burin_subgroup_lowering *l, burin_ref scan, uint32_t lacked);

/* quad_votes.c */

/* Sees that Direct3D's helper lanes take part in quad votes. Returns whether it changed anything.
 */
bool burin_let_helpers_vote(burin_pass_context *c);

/* scans.c */

/* Builds a reduction or scan of numbers from shuffles, and one of booleans from ballots. */
burin_ref burin_scan_by_shuffles(burin_subgroup_lowering *l, burin_ref inst);
burin_ref burin_scan_by_ballots(burin_subgroup_lowering *l, burin_ref inst);

#endif
