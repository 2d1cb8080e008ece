/* The table of subcommands, and the help that is printed from it. gen/manual.py makes the man page
 * and the shell completions from that help. */
#include "subcommand.h"

#include <stdio.h>

enum { USAGE_WIDTH = 36, FLAG_WIDTH = 25 };

const subcommand *const subcommands[COMMAND_COUNT] = {
#define COMMAND(id, name) &name##_command,
#include "commands.def"
#undef COMMAND
};

const char *const command_names[COMMAND_COUNT] = {
#define COMMAND(id, name) #name,
#include "commands.def"
#undef COMMAND
};

/* Finishes a line that is `used` columns long, with the meaning starting at `column`. */
static void print_meaning(int used, int column, const char *meaning, const char *remark)
{
    if (used + 2 > column) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s%s\n", column - used, "", meaning, remark);
}

static int print_usage(command which)
{
    const char *usage = subcommands[which]->usage;
    return printf("  burin %s%s%s", command_names[which], *usage ? " " : "", usage);
}

static void print_overview(void)
{
    fputs("burin optimises SPIR-V shaders.\n\nUsage:\n", stdout);
    for (command each = 0; each < COMMAND_COUNT; each++)
        print_meaning(print_usage(each), USAGE_WIDTH, subcommands[each]->summary, "");
    fputs(
        "\n"
        "'burin COMMAND --help' gives a command's flags and examples, and 'burin --version' the\n"
        "version. A module is SPIR-V or burin's IR, and FILE:ENTRY picks one of its entry points.\n"
        "An output is replaced in one step, and stays as it was on failure.\n"
        "\n"
        "Examples:\n"
        "  burin opt shader.spv -o shader.opt.spv\n"
        "  burin print -O shader.spv\n"
        "  burin link mesh.vert.spv mesh.frag.spv -o linked\n"
        "\n"
        "The exit status is 0 for success, 1 if a file failed, and 2 for a mistake in the "
        "arguments.\n",
        stdout);
}

static void print_flags(command topic)
{
    const char *heading = "Flags:\n";
    const char *ending = "";
    for (const flag_row *row = flag_table; row < flag_table + FLAG_COUNT; row++) {
        if (!(row->commands >> topic & 1))
            continue;
        fputs(heading, stdout);
        heading = "";
        ending = "\n";
        print_meaning(printf("  %s", row->example ? row->example : row->name), FLAG_WIDTH,
                      row->help, row->repeats ? "; repeatable" : "");
    }
    fputs(ending, stdout);
}

void print_help(command topic)
{
    if (topic == COMMAND_COUNT) {
        print_overview();
        return;
    }
    fputs("Usage:\n", stdout);
    print_usage(topic);
    printf("\n\n%s\n", subcommands[topic]->details);
    print_flags(topic);
    printf("Examples:\n%s", subcommands[topic]->examples);
}
