/* Makes the shader that computes one operation. */
#ifndef BURIN_TESTS_NUMERIC_SHADER_H
#define BURIN_TESTS_NUMERIC_SHADER_H

#include "../fold/host.h"
#include "machines.h"
#include "target/target.h"

#define ALL_MATH "lower-math(operations=" BURIN_MATH_CLASS_NAMES ", wgsl=off)"

/* Of a type's name, such as "f32". */
unsigned width_of(const char *type);
burin_format format_of(const char *type);

/* Lowers `code`, which operations.h explains, and loads it into the machine. Without `passes` it is
 * lowered for the target `portable`, without integer division. */
bool lower_and_load(const char *type, const char *code, const char *result, const char *passes);

#endif
