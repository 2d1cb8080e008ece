/* Parses the descriptions of custom operations, checks their instructions, and calls their
 * callbacks. */
#include "ir/custom_ops.h"

#include "ir/ir.h"

#include <string.h>

#define SHAPE "=1|2|3|4|width|any "

static const char words[] =
    "source0" SHAPE "source1" SHAPE "source2" SHAPE "source3" SHAPE "source4" SHAPE "source5" SHAPE
    "source6" SHAPE "source7" SHAPE "result" SHAPE "bits=1+8+16+32+64 indices=N eliminable "
    "reorderable speculatable convergent reads=" BURIN_MODE_NAMES " writes=" BURIN_MODE_NAMES;

/* In the order of the words. */
enum word {
    RESULT = BURIN_MAX_SOURCES,
    BITS,
    INDICES,
    ELIMINABLE,
    REORDERABLE,
    SPECULATABLE,
    CONVERGENT,
    READS,
    WRITES,
};

enum { ALL_BITS = 31, FIXED_MODES = BURIN_MODE_INPUT | BURIN_MODE_UNIFORM | BURIN_MODE_PUSH };

static uint32_t value_or(const burin_pass_options *said, unsigned word, uint32_t otherwise)
{
    return said->given >> word & 1 ? said->values[word] : otherwise;
}

static uint32_t components(const burin_pass_options *said, unsigned word)
{
    return said->given >> word & 1 ? said->values[word] + 1 : 0;
}

static burin_op row_for(const burin_pass_options *said)
{
    if (said->values[REORDERABLE])
        return said->values[SPECULATABLE] ? BURIN_OP_CUSTOM_PURE : BURIN_OP_CUSTOM_FIXED;
    if (said->values[ELIMINABLE])
        return value_or(said, CONVERGENT, true) ? BURIN_OP_CUSTOM_CONVERGENT : BURIN_OP_CUSTOM_READ;
    return components(said, RESULT) ? BURIN_OP_CUSTOM_UPDATE : BURIN_OP_CUSTOM_EFFECT;
}

static const char *contradiction(const burin_pass_options *said, const burin_custom *custom)
{
    const uint32_t *is = said->values;
    if ((said->given & ((1U << BURIN_MAX_SOURCES) - 1)) >> custom->source_count)
        return "its sources must be numbered from 0, without a gap";
    if (custom->index_count > BURIN_MAX_INDICES)
        return "it may have at most 16 indices";
    if (is[ELIMINABLE] && (custom->writes || !custom->result))
        return "what is eliminable must have a result, and write nothing";
    if (is[REORDERABLE] && custom->reads & ~(uint32_t)FIXED_MODES)
        return "what reads writable memory cannot be reorderable";
    if (is[REORDERABLE] && (!is[ELIMINABLE] || is[CONVERGENT]))
        return "what is reorderable must be eliminable, and not convergent";
    return is[SPECULATABLE] && !is[REORDERABLE] ? "what is speculatable must be reorderable" : NULL;
}

bool burin_read_description(const char *text, burin_custom *custom, burin_report *report)
{
    burin_pass_options said = {.declared = words};
    *custom = (burin_custom){0};
    if (!burin_parse_pass_options(&said, text, strlen(text), report))
        return false;
    custom->op = row_for(&said);
    for (unsigned i = 0; i < BURIN_MAX_SOURCES && components(&said, i); i++)
        custom->sources[custom->source_count++] = components(&said, i);
    custom->index_count = said.values[INDICES];
    custom->result = components(&said, RESULT);
    custom->bits = value_or(&said, BITS, ALL_BITS);
    custom->reads = value_or(&said, READS, said.values[REORDERABLE] ? 0 : BURIN_ALL_MODES);
    custom->writes = value_or(&said, WRITES, said.values[ELIMINABLE] ? 0 : BURIN_ALL_MODES);
    const char *fault = contradiction(&said, custom);
    return !fault || burin_report_failure(report, BURIN_ERROR_INVALID_ARGUMENT, "%s", fault);
}

static const char *text_of(const burin_module *m, burin_ref ref, uint32_t index)
{
    const burin_ref operation =
        burin_op_of(m, ref) == BURIN_OP_OPERATION ? ref : burin_arg(m, ref, 0);
    return burin_text_of(m, burin_arg(m, operation, index));
}

burin_custom burin_custom_of(const burin_module *m, burin_ref ref)
{
    burin_custom custom;
    burin_report unheard;
    burin_report_clear(&unheard);
    return burin_read_description(text_of(m, ref, 1), &custom, &unheard) ? custom
                                                                         : (burin_custom){0};
}

const char *burin_custom_name(const burin_module *m, burin_ref ref)
{
    return text_of(m, ref, 0);
}

burin_registration *burin_find_registration(const burin_module *m, const char *name)
{
    burin_registration *known = m->registrations;
    while (known && strcmp(known->name, name) != 0)
        known = known->next;
    return known;
}

bool burin_check_declared(burin_module *m, const burin_registration *known)
{
    if (burin_failed(m) || !burin_may_contain(m, BURIN_OP_OPERATION))
        return !burin_failed(m);
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_OPERATION ||
            strcmp(burin_custom_name(m, ref), known->name) != 0)
            continue;
        const burin_custom declared = burin_custom_of(m, ref);
        if (memcmp(&declared, &known->custom, sizeof declared) != 0)
            return burin_fail_unsupported(m, "the module has another description of '%.80s'",
                                          known->name);
    }
    return true;
}

const burin_hook *burin_hook_of(const burin_module *m, burin_ref ref, burin_callback_kind kind)
{
    const burin_registration *known = burin_find_registration(m, burin_custom_name(m, ref));
    return known && known->hooks[kind].call ? &known->hooks[kind] : NULL;
}

bool burin_ask_hook(const burin_module *m, burin_ref ref, burin_callback_kind kind, uint64_t *facts,
                    uint64_t *answer)
{
    const burin_hook *hook = burin_hook_of(m, ref, kind);
    const uint32_t count = burin_arg_count(m, ref) - 1;
    if (!hook)
        return false;
    for (uint32_t i = burin_custom_of(m, ref).source_count; i < count; i++)
        facts[i] = burin_const_bits(m, burin_arg(m, ref, i + 1));
    return hook->call(hook->user, facts, count, answer, 1);
}

/* `*width` is the instruction's own, or 0 until something has shown it. */
static bool has_shape(burin_type_info info, uint32_t wanted, uint32_t *width)
{
    if (wanted == BURIN_INSTRUCTION_WIDTH && !*width)
        *width = info.rows;
    return wanted == BURIN_ANY_SHAPE ||
           (info.rows && !info.columns &&
            info.rows == (wanted == BURIN_INSTRUCTION_WIDTH ? *width : wanted));
}

static bool has_bits(burin_type_info info, uint32_t allowed)
{
    return allowed == ALL_BITS || allowed & (info.bits == 1 ? 1U : info.bits / 4U);
}

static const char *instruction_fault(const burin_module *m, burin_ref ref)
{
    const burin_custom custom = burin_custom_of(m, ref);
    uint32_t width = 0;
    if (custom.op != burin_op_of(m, ref))
        return "the operation's description gives it other effects";
    if (burin_arg_count(m, ref) != 1 + custom.source_count + custom.index_count)
        return "it has the wrong number of operands";
    if (custom.result && !(has_shape(burin_value_info(m, ref), custom.result, &width) &&
                           has_bits(burin_value_info(m, ref), custom.bits)))
        return "the result is not as the operation describes";
    for (uint32_t i = 0; i + 1 < burin_arg_count(m, ref); i++) {
        const burin_ref operand = burin_arg(m, ref, i + 1);
        const burin_type_info info = burin_value_info(m, operand);
        if (i < custom.source_count && !has_shape(info, custom.sources[i], &width))
            return "a source has the wrong number of components";
        if (i >= custom.source_count &&
            (burin_op_of(m, operand) != BURIN_OP_CONST || !burin_is_integer(info)))
            return "an index must be an integer constant";
    }
    return NULL;
}

const char *burin_custom_fault(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) == BURIN_OP_OPERATION && !strchr(burin_custom_name(m, ref), '.'))
        return "its name needs a dot";
    if (burin_op_of(m, ref) == BURIN_OP_OPERATION)
        return burin_custom_of(m, ref).op ? NULL : "its description is malformed or unsound";
    return burin_op_of(m, burin_arg(m, ref, 0)) == BURIN_OP_OPERATION ? instruction_fault(m, ref)
                                                                      : "it must name an operation";
}

void burin_forget_custom(burin_module *m)
{
    if (!burin_may_contain(m, BURIN_OP_OPERATION))
        return;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_is_custom(burin_op_of(m, ref)))
                burin_fail_unsupported(
                    m, "SPIR-V cannot express '%.100s', which is a back end's operation",
                    burin_custom_name(m, ref));
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_OPERATION)
            burin_undeclare(m, ref);
}
