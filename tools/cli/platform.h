/* The platform layer: everything that the commands need from the operating system beyond C11.
 * platform_posix.c and platform_windows.c implement it, and no other file includes a system header.
 *
 * Paths and arguments are UTF-8 on every system. A function that returns `int` gives 0 or an errno
 * value, unless it says otherwise. A `char *` result is the caller's to free. */
#ifndef BURIN_CLI_PLATFORM_H
#define BURIN_CLI_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The characters that separate the parts of a path. */
#ifdef _WIN32
#define PATH_SEPARATORS "/\\"
#else
#define PATH_SEPARATORS "/"
#endif

enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 };

/* Names a file however its path is spelled. All zeros names no file. */
typedef struct file_identity {
    uint64_t device, inode;
} file_identity;

typedef enum file_kind { KIND_REGULAR, KIND_DIRECTORY, KIND_LINK, KIND_SPECIAL } file_kind;

typedef struct file_status {
    file_kind kind;
    file_identity identity;
    uint64_t size;
} file_status;

/* Call this first in main(). It makes the standard streams binary, and returns the arguments after
 * the program's name, ending with NULL. Where the shell does not expand wildcards, it does. */
char **platform_start(int count, char **arguments);

/* ---- Paths ---- */

/* The length of the path's root, such as "/", "C:\" or "\\server\share\"; 0 if it is relative. */
size_t platform_root_length(const char *path);

/* Does the path name the device that discards what is written to it? */
bool platform_is_null_device(const char *path);

/* The absolute path of an existing file, without links and with '/' between its parts. On failure
 * it returns NULL and sets errno. */
char *platform_real_path(const char *path);

/* Where a symbolic link leads, or NULL if the path is not one. */
char *platform_read_link(const char *path);

/* A string that is the same for two absolute paths if they would create the same file. */
char *platform_path_key(const char *path);

/* ---- Files and directories ---- */

/* Describes the file at `path`. Only without `follows_links` can its kind be KIND_LINK. */
int platform_status(const char *path, bool follows_links, file_status *status);

/* Describes the file behind an open stream. */
int platform_stream_status(FILE *stream, file_status *status);

/* Opens a file to read its bytes. On failure it returns NULL and sets errno. */
FILE *platform_open_input(const char *path);

/* Opens an existing device or pipe for writing. */
int platform_open_special(const char *path, int *descriptor);

/* Creates a file that must not exist yet. `replaced` is the file whose place it will take, or NULL:
 * that must be writable, and passes on its owner and mode where the system has them. */
int platform_create(const char *path, const char *replaced, int *descriptor);

/* Writes all of the bytes. */
int platform_write(int descriptor, const void *bytes, size_t size);

/* Closes a descriptor. Some file systems report a full disk only now. */
int platform_close(int descriptor);

/* Renames a file, replacing any file at `to` in one step. */
int platform_rename(const char *from, const char *to);

/* Deletes a file, if it can. */
void platform_remove(const char *path);

/* Creates one directory. It gives EEXIST if anything has that name. */
int platform_make_directory(const char *path);

/* Calls `visit` for each entry of a directory, "." and ".." included. `is_regular` is true if the
 * listing alone shows that the entry is a regular file. */
typedef void entry_visitor(void *user, const char *name, bool is_regular);
int platform_list_directory(const char *path, entry_visitor *visit, void *user);

/* ---- Terminals ---- */

/* Is the descriptor a terminal? */
bool platform_is_terminal(int descriptor);

/* Is it a terminal that understands ANSI escape sequences? */
bool platform_takes_escapes(int descriptor);

/* ---- Threads, time and interrupts ---- */

/* The number of processors that are online; at least 1. */
size_t platform_core_count(void);

/* Calls `work(user)` on up to `count` threads, one of which is this one, and waits for them all. */
void platform_run_threads(size_t count, void (*work)(void *), void *user);

/* The command's one mutex, which guards standard error and the tables of statistics. A thread that
 * holds it may lock it again. */
void platform_lock(void);
void platform_unlock(void);

/* A monotonic clock, in seconds. */
double platform_seconds(void);

/* Has Ctrl-C and its like call `handler` with a nonzero cause, instead of ending the process. */
void platform_catch_interrupts(void (*handler)(int cause));

/* Ends the process as that interrupt would have. A handler may call it. */
void platform_die(int cause);

/* Blocks this thread until the process ends. */
_Noreturn void platform_wait_forever(void);

#endif
