/* Error reporting. Failure is sticky: the first one is recorded, and the work that follows winds
 * down. */
#ifndef BURIN_SUPPORT_REPORT_H
#define BURIN_SUPPORT_REPORT_H

#include "burin/burin.h"

#if defined(__GNUC__)
#define BURIN_PRINTF(format, first) __attribute__((__format__(__printf__, format, first)))
#define BURIN_PREFETCH(address) __builtin_prefetch(address)
#define BURIN_COLD __attribute__((__cold__))
#define BURIN_NOINLINE __attribute__((__noinline__))
#define BURIN_RARELY(condition) __builtin_expect(condition, 0)
#else
#define BURIN_PRINTF(format, first)
#define BURIN_PREFETCH(address) ((void)0)
#define BURIN_COLD
#define BURIN_NOINLINE
#define BURIN_RARELY(condition) (condition)
#endif

/* A build for size, such as the WebAssembly one, leaves out most fast paths. */
#ifdef __OPTIMIZE_SIZE__
#define BURIN_HAS_ALL_FAST_PATHS false
#else
#define BURIN_HAS_ALL_FAST_PATHS true
#endif

typedef struct burin_report {
    burin_status status;
    const char *unit; /* "word" or "line" while input is being read, otherwise NULL. */
    size_t position;
    char message[1024];
    const char *warning; /* What the reader had to drop, or a writer to guess; or NULL. */
} burin_report;

/* Resets a report to success. */
void burin_report_clear(burin_report *report);

/* Records a failure at the current position, unless there is one already. Returns false. */
BURIN_COLD bool burin_report_failure(burin_report *report, burin_status status, const char *format,
                                     ...) BURIN_PRINTF(3, 4);

#endif
