/* Finds out whether the host's floating-point unit may stand in for software. */
#include "interp/host_floats.h"

#include <float.h>

bool burin_host_has_ieee_floats(void)
{
#if FLT_EVAL_METHOD == 0 && FLT_MANT_DIG == 24 && DBL_MANT_DIG == 53 && !defined(__FAST_MATH__)
    /* C cannot ask about flushing, so the modes are tried out, at run time. */
    const volatile float one = 1;
    const volatile float smallest = FLT_MIN;
    const volatile float denormal = smallest / 2;
    return one + 0x1p-25F == 1 && one - 0x1p-26F == 1 && denormal * 2 == FLT_MIN;
#else
    return false;
#endif
}
