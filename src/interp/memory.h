/* Variables, pointers, and the accesses through them. */
#ifndef BURIN_INTERP_MEMORY_H
#define BURIN_INTERP_MEMORY_H

#include "interp/machine.h"

/* variables.c */

/* Sets a variable to its initialiser, or to undefined if it has none, in each of the lanes. */
void burin_initialize(burin_machine *x, const burin_fact *variable, uint64_t lanes);

/* Returns the variable that a descriptor belongs to, which is all zeros if there is none. */
static inline const burin_used_variable *burin_variable_of(const burin_machine *x,
                                                           uint64_t descriptor)
{
    static const burin_used_variable none = {0};
    const uint64_t index = descriptor >> BURIN_ITEM_BITS;
    return index < x->variables.count ? &x->variables.items[index] : &none;
}

/* Returns the buffer or image that a descriptor names. */
static inline burin_space burin_descriptor_space(const burin_machine *x, uint64_t descriptor)
{
    burin_space space = burin_variable_of(x, descriptor)->space;
    space.item = space.kind == BURIN_SPACE_SHARED
                     ? x->group
                     : space.item + (uint32_t)burin_truncate_bits(descriptor, BURIN_ITEM_BITS);
    return space;
}

/* Returns the size in bytes that a shader gets when it queries a buffer. */
uint64_t burin_bound_buffer_size(const burin_machine *x, burin_space space);

/* Returns how many bytes of a buffer are in bounds. An invented buffer may have no limit. */
uint64_t burin_extent_of(const burin_machine *x, burin_space space);

/* pointers.c */

/* The `unknown` mask of an out-of-bounds pointer. Its `bits` then hold the index. */
#define BURIN_OUT_OF_RANGE (UINT64_MAX - 1)

/* Returns the private or shared variable that holds all that a pointer with these bits leads to, or
 * NULL. */
static inline const burin_fact *burin_variable_at(const burin_machine *x, const burin_fact *pointer,
                                                  uint64_t bits)
{
    const burin_fact *variable = &x->facts[bits >> 32 < x->m->count ? bits >> 32 : 0];
    if (variable->op != BURIN_OP_VAR || variable->home != pointer->home ||
        (bits & UINT32_MAX) + pointer->pointee->size > variable->pointee->size)
        return NULL;
    return variable;
}

/* Returns true if an access chain gives the same pointer in every lane and every run. */
bool burin_is_constant_pointer(const burin_machine *x, const burin_fact *f);

/* memory.c */

/* Prepares loads and stores through a pointer. Returns false if its pointee cannot be accessed. */
bool burin_plan_access(burin_machine *x, const burin_fact *pointer);

/* Returns `handler` if the first operand points to a value of this type, and otherwise NULL. */
burin_handler *burin_access_handler(burin_machine *x, const burin_fact *f, const burin_fact *value,
                                    burin_handler *handler);

/* Loads `cells` through one lane's pointer, or reports a fault if that is out of bounds. Returns
 * true if it did nothing else, and so would give any other lane with that pointer the same. */
bool burin_read_through(burin_machine *x, const burin_fact *f, const burin_fact *pointer,
                        uint64_t lane, burin_cell *cells);

/* Stores `cells` through one lane's pointer, or reports a fault if that is out of bounds. */
void burin_write_through(burin_machine *x, const burin_fact *f, const burin_fact *pointer,
                         uint64_t lane, const burin_cell *cells);

/* forwarding.c */

/* Takes the copy out of those loads in a planned function that need none. */
void burin_forward_loads(burin_machine *x, const burin_refs *instructions);

/* hazards.c */

/* Finds the variables that share a binding with one that is `restrict`. */
void burin_plan_aliasing(burin_machine *x);

/* Reports a fault if an access to `place` violates `restrict`. `root` is the variable, or else the
 * device address, that the access goes through. */
void burin_check_aliasing(burin_machine *x, const burin_fact *f, uint64_t lane, burin_ref root,
                          burin_place place, bool writes);

/* Remembers that this lane was the last to write `place`. */
void burin_track_writer(burin_machine *x, uint64_t lane, burin_place place);

/* Returns true if another invocation has written `place` since the last barrier. */
bool burin_is_racing(const burin_machine *x, uint64_t lane, burin_place place);

/* Returns true if the instruction states a guarantee that this run checks: an assumption, no
 * overflow, or that memory is read-only. */
bool burin_has_guarantee(const burin_machine *x, const burin_fact *f);

/* Reports a fault in each active lane that breaks that guarantee. */
void burin_check_guarantee(burin_machine *x, const burin_fact *f);

#endif
