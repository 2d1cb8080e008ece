/* What the public calls that run passes share. */
#ifndef BURIN_API_EXTEND_H
#define BURIN_API_EXTEND_H

#include "api/handle.h"

/* As burin_enter_settled(), for a call that a pass of the user's may not make. */
bool burin_enter_to_run(burin_ir *ir);

/* Makes the passes that run in `c` use the points and filters of `ir`. */
void burin_attach_hooks(burin_ir *ir, burin_pass_context *c);

#endif
