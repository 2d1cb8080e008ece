/* `burin passes`: lists the pass registry. */
#include "pipeline/pipeline.h"
#include "report.h"
#include "subcommand.h"

#include <stdio.h>

static bool check_passes(request *parsed)
{
    return !parsed->input_count || complain("'burin passes' takes no arguments");
}

static int list_passes(const request *asked)
{
    (void)asked;
    for (size_t i = 0; i < burin_pass_count(); i++) {
        const burin_pass *pass = burin_pass_at(i);
        printf("%-24s %s", pass->name, burin_pass_summary(pass));
        if (pass->option_syntax)
            printf("; options: %s", pass->option_syntax);
        putchar('\n');
    }
    return finish_printing() ? STATUS_OK : STATUS_FAILED;
}

const subcommand passes_command = {
    .usage = "",
    .summary = "list the passes",
    .details = "Lists the passes that --passes can run, one a line, with their options.\n",
    .examples = "  burin passes\n"
                "  burin opt '--passes=sink(classes=copies),dce' shader.spv -o out.spv\n",
    .check = check_passes,
    .run = list_passes,
};
