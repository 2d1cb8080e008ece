/* Formats error messages. */
#include "support/report.h"

#include <stdarg.h>
#include <stdio.h>

void burin_report_clear(burin_report *report)
{
    report->status = BURIN_OK;
    report->unit = NULL;
    report->message[0] = '\0';
}

bool burin_report_failure(burin_report *report, burin_status status, const char *format, ...)
{
    if (report->status != BURIN_OK)
        return false;
    report->status = status;

    char *message = report->message;
    size_t used = 0;
    if (report->unit && status != BURIN_ERROR_OUT_OF_MEMORY)
        used = (size_t)snprintf(message, sizeof report->message, "%s %zu: ", report->unit,
                                report->position);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof report->message - used, format, arguments);
    va_end(arguments);

    /* Messages quote the module, which must not be able to steer a terminal. */
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ' || (unsigned char)*c > '~')
            *c = '?';
    return false;
}
