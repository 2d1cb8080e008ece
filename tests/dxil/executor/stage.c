/* The operations that tell an invocation who it is, and its inputs, outputs and barriers. */
#include "executor.h"
#include "opcodes.h"

#include <math.h>

enum { SYNCHRONISES_GROUP = 1, NAME_SIZE = 80 };

static uint64_t load_input(const call *c, const char *name)
{
    const json_t *value = json_object_get(running.current->inputs, name);
    if (!value)
        fault("the shader reads %s, which was not given", name);
    return c->type.is_float ? from_real(c->type.bits, json_number_value(value))
                            : (uint64_t)json_integer_value(value);
}

static void store_output(const call *c, const char *name, uint64_t bits)
{
    const double real = to_real(c->type.bits, bits);
    json_object_set_new(running.current->outputs, name,
                        !c->type.is_float ? json_integer((json_int_t)bits)
                        : isfinite(real)  ? json_real(real)
                                          : json_null());
}

bool run_stage_operation(const call *c)
{
    const invocation *self = running.current;
    const unsigned axis = c->args[0] % AXES;
    uint64_t *r = c->results;
    char name[NAME_SIZE];
    switch (c->opcode) {
    case THREAD_ID:
        *r = self->group[axis] * running.s->group_size[axis] + self->local[axis];
        break;
    case GROUP_ID:
        *r = self->group[axis];
        break;
    case THREAD_ID_IN_GROUP:
        *r = self->local[axis];
        break;
    case FLATTENED_THREAD_ID_IN_GROUP:
        *r = self->index;
        break;
    case BARRIER:
        /* The lanes of a wave run in step, which a fence lets them rely on. */
        if (c->args[0] & SYNCHRONISES_GROUP)
            wait_for_group();
        else
            wait_for_wave(NULL);
        break;
    case LOAD_INPUT:
        name_signature_component(running.s, false, c->args, name, sizeof name);
        *r = load_input(c, name);
        break;
    case STORE_OUTPUT:
        name_signature_component(running.s, true, c->args, name, sizeof name);
        store_output(c, name, c->args[3]);
        break;
    case SAMPLE_INDEX:
    case COVERAGE:
    case VIEW_ID:
    case START_VERTEX_LOCATION:
    case START_INSTANCE_LOCATION:
        *r = load_input(c, c->class_name);
        break;
    case DISCARD:
        if (c->args[0])
            json_object_set_new(self->outputs, "discard", json_integer(1));
        break;
    case IS_HELPER_LANE:
        *r = json_object_get(self->outputs, "discard") != NULL;
        break;
    default:
        return false;
    }
    return true;
}
