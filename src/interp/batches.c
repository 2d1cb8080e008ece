/* Runs an arithmetic instruction's kernel on the active lanes, and leaves those that it declines to
 * the general path. */
#include "interp/alu.h"
#include "interp/kernels.h"

enum { MAX_CELLS = BURIN_MAX_ROWS * BURIN_MAX_ROWS };

/* A kernel, and the registers that it is run on. */
typedef struct burin_kernel_call {
    burin_kernel *kernel;
    burin_batch batch;
    uint8_t operand_count;
    uint8_t repeats;  /* How many components a componentwise kernel is run for; otherwise 1. */
    bool has_jitter;  /* A run's jitter can change the result. */
    bool has_doubles; /* So the kernel may not tell that it has rounded. */
} call;

/* Runs a componentwise kernel on each component. A scalar operand lines up with all. */
static void run_components(const call *c, uint64_t slot, uint64_t lanes,
                           burin_kernel_status *status)
{
    burin_register operands[BURIN_MAX_OPERANDS];
    burin_register result = *c->batch.result;
    const burin_batch batch = {
        {operands, operands + 1, operands + 2, operands + 3}, &result, c->batch.drops_zero_sign};
    for (unsigned i = 0; i < c->operand_count; i++)
        operands[i] = *c->batch.operands[i];
    c->kernel(&batch, slot, lanes, status);
    for (unsigned k = 1; k < c->repeats; k++) {
        result.cells++;
        for (unsigned i = 0; i < c->operand_count; i++)
            operands[i].cells += operands[i].rows > 1;
        c->kernel(&batch, slot, lanes, status);
    }
}

static inline void run(const call *c, uint64_t slot, uint64_t lanes, burin_kernel_status *status)
{
    if (c->repeats == 1)
        c->kernel(&c->batch, slot, lanes, status);
    else
        run_components(c, slot, lanes, status);
}

static uint64_t lanes_with_low_bits(const call *c, uint64_t slot, uint64_t lanes)
{
    const burin_register *const *terms = c->batch.operands;
    uint64_t found = 0;
    burin_for_mask(lane, lanes) {
        uint64_t any = 0;
        for (uint32_t k = 0; k < terms[0]->rows; k++)
            any |= burin_slot_cells(terms[0], slot + lane)[k].bits |
                   burin_slot_cells(terms[1], slot + lane)[k].bits;
        found |= (uint64_t)burin_has_low_bits(terms[0]->format, any) << lane;
    }
    return found;
}

/* Runs the kernel on copies of the operands, to which errors are added. Returns the lanes that it
 * declines. */
static uint64_t run_perturbed(burin_machine *x, const burin_fact *f, call c, uint64_t lanes)
{
    const size_t room = (size_t)x->lanes * MAX_CELLS;
    if (!lanes || !burin_reserve(x->inputs->arena, x->spare, c.operand_count * room))
        return lanes;
    burin_register copies[BURIN_MAX_OPERANDS];
    for (unsigned i = 0; i < c.operand_count; i++) {
        const burin_register *operand = c.batch.operands[i];
        copies[i] = *operand;
        copies[i].cells = x->spare.items + i * room;
        copies[i].stride = burin_kernel_size(operand);
        burin_copy_lanes(copies[i].cells, copies[i].stride,
                         burin_slot_cells(operand, x->subgroup->slot), operand->stride,
                         copies[i].stride, lanes);
        burin_perturb_lanes(x, f, &copies[i], 0, lanes, i + 1, lanes);
        c.batch.operands[i] = &copies[i];
    }
    burin_register result = f->value;
    result.cells = burin_cells(x, f, 0);
    c.batch.result = &result;
    burin_kernel_status status = {0};
    run(&c, 0, lanes, &status);
    return status.declined;
}

/* Does what burin_add_errors() does, in the lanes where a kernel tells enough. */
static void run_with_jitter(burin_machine *x, const burin_fact *f, uint64_t lanes)
{
    const burin_precision precision = burin_meaning_of(f->op).precision;
    const uint64_t slot = x->subgroup->slot;
    call c = *f->call;
    c.kernel = burin_kernels[f->op].of_any_width;
    burin_kernel_status status = {0};
    run(&c, slot, lanes, &status);
    const bool is_one_step = precision == BURIN_PRECISION_CORRECTLY_ROUNDED;
    const bool tells_all =
        precision == BURIN_PRECISION_TRANSCENDENTAL || (is_one_step && !c.has_doubles);
    uint64_t taken = lanes & ~status.declined & (tells_all ? lanes : status.rounded);

    const uint64_t order_dependent = burin_is_sum(f->op) ? lanes_with_low_bits(&c, slot, taken)
                                     : is_one_step       ? 0
                                                         : taken;
    taken &= ~run_perturbed(x, f, c, order_dependent);
    burin_perturb_lanes(x, f, &f->value, slot, taken, 0, status.rounded | order_dependent);
    if ((lanes & ~taken) | status.doubtful)
        burin_compute_lanes(x, f, lanes & ~taken, status.doubtful);
}

static inline void compute_lanes(burin_machine *x, const burin_fact *f, uint64_t lanes)
{
    const call *c = f->call;
    if (BURIN_RARELY(x->run_options->jitter && c->has_jitter)) {
        run_with_jitter(x, f, lanes);
        return;
    }
    burin_kernel_status status = {0};
    run(c, x->subgroup->slot, lanes, &status);
    if (BURIN_RARELY(status.declined | status.doubtful))
        burin_compute_lanes(x, f, status.declined, status.doubtful);
}

static void compute_all(burin_machine *x, const burin_fact *f)
{
    compute_lanes(x, f, x->subgroup->active);
}

static bool have_same_operands(const call *c, uint64_t slot, uint64_t other)
{
    for (unsigned i = 0; i < c->operand_count; i++) {
        const burin_cell *a = burin_slot_cells(c->batch.operands[i], slot);
        const burin_cell *b = burin_slot_cells(c->batch.operands[i], other);
        for (uint32_t k = 0; k < burin_kernel_size(c->batch.operands[i]); k++)
            if (a[k].bits != b[k].bits || a[k].unknown != b[k].unknown)
                return false;
    }
    return true;
}

/* Computes only the lanes whose operands differ from those of the lane before. */
static void compute_distinct(burin_machine *x, const burin_fact *f)
{
    const uint64_t active = x->subgroup->active;
    const uint64_t slot = x->subgroup->slot;
    uint64_t repeated = 0;
    burin_for_mask(lane, active & active << 1)
        repeated |= (uint64_t)have_same_operands(f->call, slot + lane, slot + lane - 1) << lane;
    compute_lanes(x, f, active & ~repeated);
    burin_for_mask(lane, repeated)
        burin_copy_cells(burin_cells(x, f, lane), burin_cells(x, f, lane - 1), f->size);
}

/* Can a kernel take the value in a slot of this class? */
static bool suits_kernel(const burin_alu *s, const burin_value *value, char class)
{
    const bool lines_up = burin_value_size(value) == 1 || (value->rows == s->results->rows &&
                                                           value->columns == s->results->columns);
    if (burin_format_set(value->format) == BURIN_ENCODED_FORMATS ||
        (burin_kernels[s->op].is_componentwise && !lines_up))
        return false;
    return class == 'f' || !value->format.fraction_bits || burin_moved_operands(s->op);
}

/* A kernel only rounds to nearest, and does not tell whether a driver must get the same bits. */
static bool suits_kernels(const burin_alu *s)
{
    const burin_precision precision = burin_meaning_of(s->op).precision;
    const bool needs_flags = s->rounding != BURIN_TO_NEAREST_EVEN ||
                             (s->x->run_options->undef_policy & BURIN_UNDEF_INEXACT);
    return s->x->has_kernels && burin_kernels[s->op].of_any_width &&
           !burin_is_relaxed(s->x, s->f) && (!needs_flags || precision == BURIN_PRECISION_EXACT) &&
           (precision != BURIN_PRECISION_TRANSCENDENTAL || s->results->format.bits <= 32);
}

/* Fills in all of `c` but its registers. Returns false if no kernel suits. */
static bool choose_kernel(const burin_alu *s, call *c)
{
    const burin_kernel_row *row = &burin_kernels[s->op];
    const char *signature = burin_op_table[s->op].signature;
    const burin_precision precision = burin_meaning_of(s->op).precision;
    if (!suits_kernels(s))
        return false;
    *c = (call){.operand_count = (uint8_t)s->operand_count,
                .repeats = (uint8_t)(row->is_componentwise ? burin_value_size(s->results) : 1)};
    bool has_only_words = row->of_words;
    for (size_t i = 0; i <= s->operand_count; i++) {
        const burin_value *value = i ? &s->operands[i - 1] : s->results;
        if (!suits_kernel(s, value, signature[4 * i]))
            return false;
        has_only_words &= value->format.bits == (signature[4 * i] == 'b' ? 1 : 32);
        c->has_doubles |= value->format.bits == 64;
    }
    c->kernel = has_only_words ? row->of_words : row->of_any_width;
    c->batch.drops_zero_sign = burin_drops_specials(s) && !burin_moved_operands(s->op);
    c->has_jitter = s->is_free && precision != BURIN_PRECISION_EXACT &&
                    (precision != BURIN_PRECISION_CORRECTLY_ROUNDED || *signature == 'f');
    return true;
}

bool burin_try_kernel(const burin_alu *s, burin_cell *result)
{
    call c;
    if (!choose_kernel(s, &c) || (c.has_jitter && s->x->run_options->jitter))
        return false;
    burin_cell cells[BURIN_MAX_OPERANDS];
    burin_register operands[BURIN_MAX_OPERANDS];
    for (unsigned i = 0; i < s->operand_count; i++) {
        cells[i] = *s->cells[i];
        operands[i] = (burin_register){&cells[i], 0, s->operands[i].format, 1, 1};
        c.batch.operands[i] = &operands[i];
    }
    c.batch.result = &(burin_register){result, 0, s->results->format, 1, 1};
    burin_kernel_status status = {0};
    c.kernel(&c.batch, 0, 1, &status);
    return !(status.declined | status.doubtful);
}

burin_handler *burin_batch_handler(const burin_alu *s)
{
    burin_machine *x = s->x;
    burin_fact *f = &x->facts[s->f->ref];
    call *c = burin_arena_allocate(x->inputs->arena, 1, sizeof *c);
    if (!c || !choose_kernel(s, c))
        return NULL;
    for (uint32_t i = 0; i < s->operand_count; i++)
        c->batch.operands[i] = &burin_operand(x, f, i)->value;
    c->batch.result = &f->value;
    f->call = c;
    /* Only these cost more than looking for lanes that are alike. */
    return burin_meaning_of(f->op).precision >= BURIN_PRECISION_FORMULA && f->op != BURIN_OP_FMA
               ? compute_distinct
               : compute_all;
}
