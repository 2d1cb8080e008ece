/* The entry point of the burin command: parses the arguments and runs a subcommand. */
#include "binding_map.h"
#include "interrupt.h"
#include "link_state.h"
#include "platform.h"
#include "report.h"
#include "subcommand.h"
#include "targets.h"
#include "translate.h"

#include <stdlib.h>

static int answer_question(const request *asked)
{
    if (asked->question == QUESTION_VERSION)
        printf("burin %s\n", burin_version());
    else
        print_help(asked->command);
    return finish_printing() ? STATUS_OK : STATUS_FAILED;
}

/* Loads the files that flags name, which every subcommand reads in the same way. */
static bool load_settings(request *asked)
{
    const char *target = asked->values[FLAG_TARGET];
    const char *state = asked->values[FLAG_STATE];
    if (target) {
        asked->target = load_target(target);
        if (!asked->target)
            return false;
        set_dxil_keys(asked, asked->target);
    }
    if (state || asked->command == COMMAND_LINK)
        asked->pipeline = or_exit(burin_pipeline_create(NULL));
    return (!state || load_link_state(state, asked->pipeline)) &&
           load_binding_map(asked, &asked->binding_map);
}

static int dispatch(request *asked)
{
    if (asked->question)
        return answer_question(asked);
    catch_interrupts();
    return load_settings(asked) ? subcommands[asked->command]->run(asked) : STATUS_FAILED;
}

int main(int count, char **arguments)
{
    request asked;
    const bool is_parsed = parse_arguments(platform_start(count, arguments), &asked);
    const int status = is_parsed ? dispatch(&asked) : STATUS_USAGE;
    burin_pipeline_destroy(asked.pipeline);
    burin_binding_map_destroy(asked.binding_map);
    burin_target_destroy(asked.target);
    free(asked.arguments);
    return status;
}
