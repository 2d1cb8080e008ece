/* `burin opt`, and `lower` and `print`, which are the same command with other defaults. */
#include "batch.h"
#include "paths.h"
#include "subcommand.h"

static bool check_opt(request *parsed)
{
    if (!check_inputs_given(parsed))
        return false;
    if (!parsed->output || !*parsed->output)
        return complain("no output; give '-o OUT', which may be the input, or '-o -' for standard "
                        "output");
    if (parsed->input_count == 1)
        return true;
    for_arguments(given, parsed, FLAG_COUNT)
        if (is_standard_stream(given->value))
            return complain("standard input has no name, so it cannot be one of several inputs");
    return !is_standard_stream(parsed->output) || complain("several inputs need '-o DIRECTORY'");
}

static bool check_lower(request *parsed)
{
    if (!parsed->values[FLAG_TARGET])
        return complain(
            "no target; give '--target=NAME' or '--target=FILE', and see 'burin targets'");
    if (parsed->input_count <= 1)
        return check_opt(parsed);
    parsed->command = COMMAND_LINK;
    return link_command.check(parsed);
}

static bool check_print(request *parsed)
{
    const char **values = parsed->values;
    if (!values[FLAG_FAST] && !values[FLAG_SMALL] && !values[FLAG_TARGET]) {
        parsed->optimizes = false;
        parsed->passes = parsed->passes ? parsed->passes : "";
    }
    if (!parsed->output)
        parsed->output = "-";
    if (parsed->form == FORM_BY_NAME)
        parsed->form = FORM_TEXT;
    return check_one_input(parsed) && check_opt(parsed);
}

static int run_opt(const request *asked)
{
    tally totals = {0};
    process_inputs(asked, &totals);
    print_diagnostics(asked, &totals);
    return totals.failed > 0 ? STATUS_FAILED : STATUS_OK;
}

const subcommand opt_command = {
    .usage = "[FLAGS] IN... -o OUT",
    .summary = "optimise modules, or directories of them",
    .details =
        "Optimises each module, by default with -O. IN is a file, FILE:ENTRY, a directory, or - "
        "for\n"
        "standard input. OUT is a file, a directory, or - for standard output, and may be IN.\n"
        "--passes alone runs only those passes; with -O or -Os, they run in the order given.\n",
    .examples = "  burin opt shader.spv -o shader.opt.spv\n"
                "  burin opt -Os --strip-debug shaders -o release/shaders\n"
                "  burin opt -O --passes=strip-debug mesh.vert.spv mesh.frag.spv -o out\n"
                "  burin opt --emit=c shader.spv -o shader.h\n",
    .check = check_opt,
    .run = run_opt,
};

const subcommand lower_command = {
    .usage = "--target=TARGET [FLAGS] IN... -o OUT",
    .summary = "optimise, and lower what a target lacks",
    .details =
        "Optimises a module or a directory as 'burin opt' does, and then lowers what the target\n"
        "lacks. Several inputs are the stages of one pipeline, and are linked into the directory "
        "OUT.\n",
    .examples = "  burin lower --target=portable shader.spv -o phone.spv\n"
                "  burin lower --target=scalar mesh.vert.spv mesh.frag.spv -o lowered\n",
    .check = check_lower,
    .run = run_opt,
};

const subcommand print_command = {
    .usage = "[FLAGS] IN",
    .summary = "show a module as text IR",
    .details = "Prints a module as text IR: as it is, or after -O, --passes or --target.\n"
               "'burin opt' reads that text back.\n",
    .examples = "  burin print shader.spv\n"
                "  burin print -O shader.spv:main\n"
                "  burin print --passes=inline,vars-to-ssa shader.spv -o shader.bir\n",
    .check = check_print,
    .run = run_opt,
};
