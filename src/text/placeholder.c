#include "text/text.h"

bool burin_parse_text(burin_module *m, const char *text, size_t length)
{
    (void)text, (void)length;
    return burin_refuse(m, "text IR cannot be read yet");
}

bool burin_print_text(const burin_module *m, const char **text, size_t *length)
{
    *text = NULL, *length = 0;
    return burin_refuse(m, "text IR cannot be printed yet");
}
