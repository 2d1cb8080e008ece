#include "passes/machine/missing_state.h"

#define CLIP "nothing is clipped, since lower-clip needs the state's 'clip_distances'"
#define COLOR                                                                                      \
    "a colour is not blended or packed, since lower-blend needs it in the state's 'color_formats'"
#define VERTEX                                                                                     \
    "an attribute is not converted, since lower-vertex-fetch needs it in the state's "             \
    "'vertex_formats'"
#define BOTH(first, second) first "; " second

/* A report has one warning and does not own its text, so each combination is a constant. */
static const char *const warnings[] = {
    NULL,
    CLIP,
    COLOR,
    BOTH(CLIP, COLOR),
    VERTEX,
    BOTH(CLIP, VERTEX),
    BOTH(COLOR, VERTEX),
    BOTH(CLIP, BOTH(COLOR, VERTEX)),
};

void burin_warn_of_missing_state(burin_report *report, burin_missing_state missing)
{
    size_t said = sizeof warnings / sizeof *warnings - 1;
    while (said && report->warning != warnings[said])
        said--;
    report->warning = warnings[said | missing];
}
