/* The values that --set gives to specialisation constants. */
#ifndef BURIN_CLI_CONSTANTS_H
#define BURIN_CLI_CONSTANTS_H

#include "arguments.h"
#include "interp/interp.h"

/* Adds one value to the options. `key` is an id or a name. */
void set_constant(burin_options *options, const char *key, const char *value);

/* Makes the options hold just the values of --set. Given a module, it leaves out those for
 * constants that the module lacks. */
void set_constants(burin_options *options, const request *asked, const burin_module *only_of);

/* Complains and returns false if --set names a constant that none of these files has. It reads no
 * more of them than it must, and ignores those that are not modules. */
bool check_constants_exist(const request *asked, const char *const *paths, size_t count);

/* Finds the id and the bits that one --set argument means in the context's module. Returns false if
 * the module has no such constant, or after a failure that the context then reports. */
bool resolve_constant(burin_context *context, const char *setting, burin_specialization *resolved);

/* Complains that no module has the constant of this --set argument, and returns false. */
bool complain_of_constant(const char *setting);

#endif
