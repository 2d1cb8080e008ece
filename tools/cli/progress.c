/* The progress bar. It shares a line with the messages, so the command's mutex guards it. */
#include "progress.h"

#include "platform.h"

#include <stdbool.h>
#include <stdio.h>

static const double seconds_between_draws = 0.05;

static struct {
    bool enabled;
    bool visible;
    size_t done;
    size_t total;
    const char *unit;
    double drawn_at;
} bar;

static void draw(void)
{
    static const char full[] = "##############################";
    int width = sizeof full - 1;
    int filled = (int)(bar.done * (size_t)width / bar.total);
    fprintf(stderr, "\r[%-*.*s] %zu/%zu %s", width, filled, full, bar.done, bar.total, bar.unit);
    bar.visible = true;
    bar.drawn_at = platform_seconds();
}

void progress_start(size_t total, const char *unit)
{
    bar.enabled = total > 0 && platform_takes_escapes(STANDARD_ERROR);
    bar.total = total;
    bar.unit = unit;
    if (bar.enabled)
        draw();
}

void progress_step(void)
{
    if (!bar.enabled)
        return;
    platform_lock();
    bar.done++;
    if (!bar.visible || platform_seconds() - bar.drawn_at >= seconds_between_draws)
        draw();
    platform_unlock();
}

void progress_erase(void)
{
    if (bar.visible)
        fputs("\r\033[K", stderr);
    bar.visible = false;
}
