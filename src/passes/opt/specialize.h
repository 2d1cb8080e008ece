/* Gives specialisation constants their values. */
#ifndef BURIN_PASSES_OPT_SPECIALIZE_H
#define BURIN_PASSES_OPT_SPECIALIZE_H

#include "ir/side_table.h"
#include "passes/context.h"

typedef struct burin_setting {
    char *name; /* NULL if it goes by `id`. */
    uint32_t id;
    char *text; /* NULL if the value is `size` bytes. */
    uint64_t bits;
    size_t size;
} burin_setting;

/* Gives values to the constants that the settings name; a later setting overrides an earlier one.
 * If `freezes`, the other constants get their defaults. Everything that depends on them is folded,
 * including array lengths. */
void burin_set_spec_constants(burin_pass_context *c, const burin_setting *settings, size_t count,
                              bool freezes);

/* Returns the declarations that specializing may change, in order. */
burin_refs burin_list_specializable(const burin_pass_context *c);

/* After burin_set_spec_constants(), with the constants' reach known: folds the instructions that
 * have only constant operands. Returns true if that has left nothing more to optimise, other than
 * loops whose trip counts are now known. */
bool burin_propagate_spec_constants(burin_pass_context *c);

/* Updates LocalSize to the specialized workgroup size. Fails the module if an execution mode's
 * requirement is no longer met. */
void burin_specialize_modes(burin_module *m);

/* Fails the module if these types, which specialization has changed, no longer fit their offsets,
 * strides or locations. */
void burin_check_interface(burin_module *m, const burin_refs *changed_types);

/* Returns a table from each spec_const to the constant that the settings give it, or to 0. A
 * setting that matches nothing, or whose value does not suit its type, fails the module. */
burin_side_table burin_match_settings(burin_pass_context *c, const burin_setting *settings,
                                      size_t count);

/* Does the module have the constant that the setting names? */
bool burin_has_constant(const burin_module *m, const burin_setting *setting);

/* Finds the id and the bits that a setting stands for, or reports why it cannot. */
bool burin_resolve_setting(burin_pass_context *c, const burin_setting *setting, uint32_t *id,
                           uint64_t *bits);

/* Reports that no stage of a pipeline has it. */
void burin_report_missing_constant(burin_report *report, const burin_setting *setting);

#endif
