/* What a list of spirv-opt's flags asks for. The command and the library of spvOptimizer calls
 * share this, so nothing here prints or exits. */
#ifndef BURIN_SPIRV_OPT_PLAN_H
#define BURIN_SPIRV_OPT_PLAN_H

#include "pipeline/pipeline.h"

typedef enum burin_flag_value {
    BURIN_NO_VALUE,
    BURIN_ANY_VALUE,  /* One may follow `=`, and is not used. */
    BURIN_NEXT_VALUE, /* One must follow `=`, or on a command line a space. */
} burin_flag_value;

typedef enum burin_flag_action {
    /* Settings, whose position among the flags does not matter. */
    BURIN_DO_NOTHING,
    BURIN_DO_TARGET,
    BURIN_DO_SKIP_VALIDATION,
    BURIN_DO_VALIDATE_EACH,
    BURIN_DO_KEEP_BINDINGS,
    BURIN_DO_KEEP_INTERFACE,
    BURIN_DO_KEEP_CONSTANTS,
    /* Steps, which run in order. */
    BURIN_DO_LIST,
    BURIN_DO_OPTIMIZE,
    BURIN_DO_SHRINK,
    BURIN_DO_LEGALIZE,
    BURIN_DO_SWEEP,
    BURIN_DO_DROP_CONSTANTS,
    BURIN_DO_DROP_VARIABLES,
    BURIN_DO_UNROLL,
    BURIN_DO_SET_DEFAULTS,
    BURIN_DO_FREEZE,
    BURIN_DO_FOLD,
    BURIN_DO_SWITCH_SET,
    BURIN_DO_COMBINE_SAMPLERS,
    BURIN_DO_RECONVERGENCE,
    BURIN_DO_PACK_STRUCT,
    BURIN_DO_COMPACT_IDS,
    BURIN_DO_CANONICAL_IDS,
} burin_flag_action;

typedef struct burin_opt_flag {
    const char *name;
    burin_flag_value value;
    burin_flag_action action;
    const char *passes;
    const char *help; /* NULL if the passes say it all. */
} burin_opt_flag;

/* The list ends with a row that has no name. */
extern const burin_opt_flag burin_opt_flags[];

typedef struct burin_plan_step {
    burin_flag_action action;
    const char *passes;
    uint32_t id;   /* The constant whose default is set, or the rule that packs a struct. */
    char *value;   /* The default as text, or the struct's name. */
    uint64_t bits; /* The default, if `value` is NULL. */
} burin_plan_step;

typedef struct burin_environment {
    const char *name;
    uint32_t newest_version;
} burin_environment;

/* Returns the environment with this spv_target_env, or NULL. */
const burin_environment *burin_environment_at(unsigned number);

typedef struct burin_plan_settings {
    const burin_environment *environment; /* NULL takes any version. */
    bool skips_validation, validates_each;
    bool keeps_bindings, keeps_interface, keeps_constants;
} burin_plan_settings;

/* A plan points into itself, so it must not be moved. */
typedef struct burin_plan {
    burin_report report;
    burin_arena arena;
    BURIN_VECTOR(burin_plan_step) steps;
    burin_plan_settings settings;
} burin_plan;

void burin_plan_start(burin_plan *plan);
void burin_plan_destroy(burin_plan *plan);

/* Returns the flag that a word such as -O or --name=value names, or NULL. */
const burin_opt_flag *burin_find_opt_flag(const char *word);

/* Adds a flag, whose `value` may be NULL. On failure the plan is unchanged, and its report says
 * why. */
bool burin_plan_add(burin_plan *plan, const burin_opt_flag *flag, const char *value);

/* As burin_optimize(). With no steps the output is the input itself. */
burin_status burin_execute_plan(burin_context *context, const burin_plan *plan,
                                burin_plan_settings settings, const burin_observer *observer,
                                const uint32_t *words, size_t count, const uint32_t **out,
                                size_t *out_count);

/* literals.c. These return false if spirv-opt would not accept the text, or it overflows. */
bool burin_read_digits(const char *text, const char *end, unsigned base, uint64_t *value);
bool burin_read_opt_integer(const char *text, const char *end, bool is_signed, unsigned width,
                            uint64_t *bits);
bool burin_read_opt_literal(burin_arena *arena, burin_type_info type, const char *text,
                            uint64_t *bits);

#endif
