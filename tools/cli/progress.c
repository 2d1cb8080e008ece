/* The progress bar. It shares a line with the messages, so standard error's lock guards it. */
#include "progress.h"

#include "timing.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double seconds_between_draws = 0.05;

static struct {
    bool enabled;
    bool visible;
    size_t done;
    size_t total;
    double drawn_at;
} bar;

static void draw(void)
{
    static const char full[] = "##############################";
    int width = sizeof full - 1;
    int filled = (int)(bar.done * (size_t)width / bar.total);
    fprintf(stderr, "\r[%-*.*s] %zu/%zu files", width, filled, full, bar.done, bar.total);
    bar.visible = true;
    bar.drawn_at = seconds_now();
}

void progress_start(size_t total)
{
    const char *terminal = getenv("TERM");
    bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
    bar.enabled = total > 0 && !is_dumb && isatty(STDERR_FILENO);
    bar.total = total;
    if (bar.enabled)
        draw();
}

void progress_step(void)
{
    if (!bar.enabled)
        return;
    flockfile(stderr);
    bar.done++;
    if (!bar.visible || seconds_now() - bar.drawn_at >= seconds_between_draws)
        draw();
    funlockfile(stderr);
}

void progress_erase(void)
{
    if (bar.visible)
        fputs("\r\033[K", stderr);
    bar.visible = false;
}
