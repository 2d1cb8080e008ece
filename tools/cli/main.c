/* The burin command: its help, and the choice of what to run. */
#include "batch.h"
#include "interrupt.h"
#include "link.h"
#include "link_state.h"
#include "overwrite.h"
#include "page.h"
#include "paths.h"
#include "pipeline/pipeline.h"
#include "report.h"
#include "rule_stats.h"
#include "run.h"
#include "stats.h"
#include "targets.h"
#include "timing.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "burin optimises SPIR-V shaders.\n"
    "\n"
    "Usage:\n"
    "  burin opt [FLAGS] IN -o OUT   optimise a module, or every module in a directory\n"
    "  burin lower --target=TARGET [FLAGS] IN -o OUT\n"
    "                                optimise, and lower what the target lacks\n"
    "  burin print [FLAGS] IN        show a module as text IR, as it is or after -O\n"
    "  burin link [FLAGS] IN... -o DIR\n"
    "                                optimise the stages of a pipeline together\n"
    "  burin run [FLAGS] IN...       run a shader, or a pipeline's stages, without a GPU\n"
    "  burin verify [FLAGS] A B      check that B behaves as A does\n"
    "  burin stats [--json] A [B]    count what modules hold, or compare two builds of them\n"
    "  burin report [FLAGS] IN -o OUT.html\n"
    "                                show what each pass did, as one web page\n"
    "  burin passes                  list the passes\n"
    "  burin targets [TARGET]        list the built-in targets, or print one as a file\n"
    "\n"
    "IN is SPIR-V, text IR, a directory, or - for standard input. OUT may be IN, or - for\n"
    "standard output. It is replaced in one step, and stays as it was on failure.\n"
    "\n"
    "Flags:\n"
    "  -O                   optimise, and keep the reflected interface (the default)\n"
    "  -Os                  optimise for size; implies --trim\n"
    "  --passes=A,B         run only these passes; --passes= only reads and writes\n"
    "  --target=TARGET      a built-in target, or a JSON file that describes one\n"
    "  --trim               drop unused inputs, descriptors and other variables\n"
    "  --strip-debug        drop names, source text, lines and debug info\n"
    "  --float=exact        change no bit of any floating-point result\n"
    "  --set ID=VALUE       fix a specialisation constant, by id or by name; repeatable\n"
    "  --freeze             fix the other specialisation constants at their defaults\n"
    "  --verify             check the output against the input, and name the pass at fault\n"
    "  --emit=FORM          spirv, text or binary (default: spirv; *.bir text, *.birb binary)\n"
    "  -j N                 threads for a directory (default: one for each core)\n"
    "  --print-after=PASS   print text IR to standard error each time PASS has run\n"
    "  --time-passes        print the time that each pass took\n"
    "  --rule-stats         print how often each algebraic rule fired\n"
    "  -h, --help           print this help\n"
    "  --version            print the version\n"
    "\n"
    "Flags for link, whose IN may be FILE:ENTRY to pick an entry point:\n"
    "  --state=FILE         the pipeline's state and layout, as JSON; lower takes it too\n"
    "  --share-uniforms     let any stage read any stage's uniforms\n"
    "  --quiet, --json      print no table of varyings, or print it as JSON\n"
    "\n"
    "Flags for run, which also takes --set, and -o for a fragment shader's PNG:\n"
    "  --bind NAME=VALUE    a buffer, image or input, as JSON or a file; repeatable\n"
    "  --inputs FILE        the same, and constants and sizes, from a JSON file\n"
    "  --save NAME=FILE     write a buffer's bytes, or an image as a PNG; repeatable\n"
    "  --groups XxYxZ, --vertices N, --size WxH\n"
    "                       how much to run\n"
    "\n"
    "Flags for run and verify, which also takes --float=exact and --trials N:\n"
    "  --seed N             invent inputs from this seed\n"
    "  --subgroup-size N    4, 8, 16, 32 or 64\n"
    "  --max-steps N        give up after this many instructions\n"
    "\n"
    "Examples:\n"
    "  burin opt shader.spv -o shader.opt.spv\n"
    "  burin opt -Os --strip-debug shaders -o release/shaders\n"
    "  burin opt --passes=inline,vars-to-ssa --emit=text shader.spv -o -\n"
    "  burin lower --target=portable shader.spv -o phone.spv\n"
    "  burin print -O shader.spv\n"
    "  burin link mesh.vert.spv mesh.frag.spv -o linked\n"
    "\n"
    "The exit status is 0 for success, 1 if a file failed, and 2 for a mistake in the arguments.\n"
    "verify gives 0 for same, 1 for different, and 3 for not checked.\n";

static void list_passes(void)
{
    for (size_t i = 0; i < burin_pass_count(); i++) {
        const burin_pass *pass = burin_pass_at(i);
        printf("%-24s %s", pass->name, pass->summary);
        if (pass->option_syntax)
            printf("; options: %s", pass->option_syntax);
        putchar('\n');
    }
}

static void process_file(const request *asked, tally *totals)
{
    bool into_directory = ends_with(asked->output, "/") || is_directory(asked->output);
    if (into_directory && is_standard_stream(asked->input)) {
        complain("%s: is a directory, and standard input has no name to take there", asked->output);
        totals->failed++;
        return;
    }
    char *output = into_directory ? name_output(asked, base_name(asked->input))
                                  : join_paths(asked->output, "");
    protect_input(asked->input);
    if (check_destinations(&(destination){output, asked->input, asked->input, false}, 1)) {
        worker only = worker_create(asked, totals);
        worker_process(&only, asked->input, output, true);
        worker_destroy(&only);
    } else {
        totals->failed++;
    }
    free(output);
}

static int process(const request *asked)
{
    tally totals = {0};
    if (is_directory(asked->input))
        process_directory(asked, &totals);
    else
        process_file(asked, &totals);
    if (asked->print_after && totals.written > 0 && !totals.printed)
        complain("warning: nothing was printed, since the pass '%s' never ran", asked->print_after);
    timing_print();
    rule_stats_print();
    return totals.failed > 0 ? STATUS_FAILED : STATUS_OK;
}

static int obey(const request *asked)
{
    catch_interrupts();
    switch (asked->command) {
    case COMMAND_OPT:
    case COMMAND_LOWER:
    case COMMAND_PRINT:
        return process(asked);
    case COMMAND_LINK:
        return link_stages(asked);
    case COMMAND_RUN:
        return run_command(asked);
    case COMMAND_VERIFY:
        return verify_command(asked);
    case COMMAND_STATS:
        return stats_command(asked);
    case COMMAND_REPORT:
        return report_command(asked);
    case COMMAND_PASSES:
        list_passes();
        break;
    case COMMAND_TARGETS:
        if (!asked->input)
            list_targets();
        else if (!print_target(asked->input))
            return STATUS_FAILED;
        break;
    case COMMAND_HELP:
        fputs(help, stdout);
        break;
    case COMMAND_VERSION:
        printf("burin %s\n", burin_version());
        break;
    }
    if (fflush(stdout) == 0)
        return STATUS_OK;
    complain("<stdout>: cannot write: %s", strerror(errno));
    return STATUS_FAILED;
}

static int obey_with_target(request *asked)
{
    const char *name = asked->values[FLAG_TARGET];
    asked->target = name ? load_target(name) : NULL;
    const char *state = asked->values[FLAG_STATE];
    asked->pipeline =
        state || asked->command == COMMAND_LINK ? or_exit(burin_pipeline_create(NULL)) : NULL;
    const bool is_loaded =
        (!name || asked->target) && (!state || load_link_state(state, asked->pipeline));
    const int status = is_loaded ? obey(asked) : STATUS_FAILED;
    burin_pipeline_destroy(asked->pipeline);
    burin_target_destroy(asked->target);
    return status;
}

int main(int count, char **arguments)
{
    request asked;
    int status =
        parse_arguments(count, arguments, &asked) ? obey_with_target(&asked) : STATUS_USAGE;
    free(asked.arguments);
    return status;
}
