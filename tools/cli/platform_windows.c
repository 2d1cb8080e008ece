/* The platform layer for Windows. It converts between UTF-8 and UTF-16 at every call, so the code
 * page plays no part, and it turns Win32 error codes into errno values. */
#include "platform.h"

#ifdef _WIN32

#include "fnv1a.h"
#include "paths.h"
#include "report.h"
#include "text.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    SHORT_PATH = MAX_PATH - 13, /* The longest directory that needs no \\?\ in front. */
    LARGEST_WRITE = 1 << 20,
    LONGEST_RENAME_PAUSE = 512, /* In milliseconds. */
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE
};

typedef struct task {
    void (*work)(void *);
    void *user;
} task;

static struct {
    char **items;
    size_t count;
} words;

static UINT old_code_page;
static void (*interrupt_handler)(int cause);

static int last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_CANT_RESOLVE_FILENAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    default:
        return EIO;
    }
}

static char *to_utf8(const wchar_t *wide)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = or_exit(calloc((size_t)size + 1, 1));
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* Takes over `text`. */
static wchar_t *to_utf16(char *text)
{
    const int size = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = or_exit(calloc((size_t)size + 1, sizeof *wide));
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size);
    free(text);
    return wide;
}

/* The absolute path as the system's calls take it, which may be longer than MAX_PATH. */
static wchar_t *system_path(const char *path)
{
    wchar_t *given = to_utf16(copy_text(path));
    const DWORD size = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = or_exit(calloc((size_t)size + 1, sizeof *full));
    const DWORD length = GetFullPathNameW(given, size, full, NULL);
    free(given);
    if (length <= SHORT_PATH || wcsncmp(full, L"\\\\?\\", 4) == 0)
        return full;
    char *plain = to_utf8(full);
    char *prefixed =
        plain[0] == '\\' ? format_text("\\\\?\\UNC%s", plain + 1) : format_text("\\\\?\\%s", plain);
    free(plain);
    free(full);
    return to_utf16(prefixed);
}

static int open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags,
                       HANDLE *handle)
{
    wchar_t *wide = system_path(path);
    *handle = CreateFileW(wide, access, SHARE_ALL, NULL, disposition, flags, NULL);
    const int error = *handle == INVALID_HANDLE_VALUE ? last_error() : 0;
    free(wide);
    return error;
}

static int open_descriptor(const char *path, DWORD access, DWORD disposition, int *descriptor)
{
    HANDLE handle = NULL;
    const int error = open_handle(path, access, disposition, FILE_ATTRIBUTE_NORMAL, &handle);
    if (error)
        return error;
    *descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY);
    if (*descriptor >= 0)
        return 0;
    CloseHandle(handle);
    return EMFILE;
}

static HANDLE handle_of(int descriptor)
{
    return (HANDLE)_get_osfhandle(descriptor);
}

static bool has_attribute(const char *path, DWORD attribute)
{
    wchar_t *wide = system_path(path);
    const DWORD attributes = GetFileAttributesW(wide);
    free(wide);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute);
}

/* Visits the entries that match a pattern, whose last part may hold `*` and `?`. */
static int find_entries(const char *pattern, entry_visitor *visit, void *user)
{
    const DWORD irregular =
        FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT | FILE_ATTRIBUTE_DEVICE;
    WIN32_FIND_DATAW entry;
    wchar_t *wide = system_path(pattern);
    HANDLE search = FindFirstFileW(wide, &entry);
    int error = search == INVALID_HANDLE_VALUE ? last_error() : 0;
    free(wide);
    if (error)
        return error;
    do {
        char *name = to_utf8(entry.cFileName);
        visit(user, name, !(entry.dwFileAttributes & irregular));
        free(name);
    } while (FindNextFileW(search, &entry));
    error = GetLastError() == ERROR_NO_MORE_FILES ? 0 : last_error();
    FindClose(search);
    return error;
}

static void add_word(char *word)
{
    words.items = with_room(words.items, words.count, sizeof *words.items);
    words.items[words.count++] = word;
}

static void add_match(void *pattern, const char *name, bool is_regular)
{
    (void)is_regular;
    if (name[0] != '.')
        add_word(sibling_path(pattern, name));
}

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(old_code_page);
}

char **platform_start(int count, char **arguments)
{
    (void)arguments; /* They have been through the code page, which may lack their characters. */
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if (platform_is_terminal(STANDARD_OUTPUT) || platform_is_terminal(STANDARD_ERROR)) {
        old_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        atexit(restore_console);
    }
    wchar_t **given = or_exit(CommandLineToArgvW(GetCommandLineW(), &count));
    for (int i = 1; i < count; i++) {
        char *word = to_utf8(given[i]);
        const size_t before = words.count;
        if (word[0] != '-' && strpbrk(base_name(word), "*?"))
            find_entries(word, add_match, word);
        if (words.count == before)
            add_word(word);
        else
            free(word);
    }
    LocalFree(given);
    add_word(NULL);
    return words.items;
}

size_t platform_root_length(const char *path)
{
    if (isalpha((unsigned char)path[0]) && path[1] == ':')
        return 2 + (size_t)is_separator(path[2]);
    if (!is_separator(path[0]) || !is_separator(path[1]))
        return is_separator(path[0]);
    size_t length = 2;
    /* \\server\share\ has two parts, as \\?\C:\ does, and \\?\UNC\server\share\ has four. */
    for (int parts = starts_with(path, "\\\\?\\UNC\\") ? 4 : 2; parts > 0; parts--) {
        length += strcspn(path + length, PATH_SEPARATORS);
        length += is_separator(path[length]);
    }
    return length;
}

bool platform_is_null_device(const char *path)
{
    return equal_ignoring_case(path, "NUL") || equal_ignoring_case(path, "\\\\.\\NUL");
}

/* The path of an open file, without the \\?\ that the system puts in front; or NULL. */
static char *final_path(HANDLE handle)
{
    const DWORD size = GetFinalPathNameByHandleW(handle, NULL, 0, 0) + 1;
    wchar_t *wide = or_exit(calloc(size, sizeof *wide));
    char *full = GetFinalPathNameByHandleW(handle, wide, size, 0) ? to_utf8(wide) : NULL;
    free(wide);
    if (!full)
        return NULL;
    for (char *c = strchr(full, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    char *path = starts_with(full, "//?/UNC/") ? format_text("/%s", full + strlen("//?/UNC"))
                 : starts_with(full, "//?/")   ? copy_text(full + strlen("//?/"))
                                               : copy_text(full);
    free(full);
    return path;
}

char *platform_real_path(const char *path)
{
    HANDLE handle = NULL;
    const int error = open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, &handle);
    char *real = error ? NULL : final_path(handle);
    if (!error)
        CloseHandle(handle);
    errno = error ? error : EIO;
    return real;
}

char *platform_read_link(const char *path)
{
    file_status status;
    const bool is_link = platform_status(path, false, &status) == 0 && status.kind == KIND_LINK;
    return is_link ? platform_real_path(path) : NULL;
}

char *platform_path_key(const char *path)
{
    wchar_t *wide = system_path(path);
    const int length = (int)wcslen(wide);
    LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, wide, length, wide, length);
    char *key = to_utf8(wide);
    free(wide);
    return key;
}

/* Other reparse points, such as the files of a cloud drive, are ordinary files to us. */
static bool is_link(HANDLE handle)
{
    FILE_ATTRIBUTE_TAG_INFO info;
    return GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &info, sizeof info) &&
           (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           (info.ReparseTag == IO_REPARSE_TAG_SYMLINK ||
            info.ReparseTag == IO_REPARSE_TAG_MOUNT_POINT);
}

/* Some network file systems give their files no numbers, so a hash of the path stands in. */
static uint64_t hash_of_path(HANDLE handle)
{
    char *path = final_path(handle);
    const uint64_t hash = path ? fnv1a(path, strlen(path)) : 0;
    free(path);
    return hash;
}

static int describe(HANDLE handle, file_status *status)
{
    BY_HANDLE_FILE_INFORMATION info;
    *status = (file_status){.kind = KIND_SPECIAL};
    if (GetFileType(handle) != FILE_TYPE_DISK)
        return 0;
    if (!GetFileInformationByHandle(handle, &info))
        return last_error();
    const uint64_t index = (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow;
    status->kind = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KIND_DIRECTORY : KIND_REGULAR;
    status->identity =
        (file_identity){info.dwVolumeSerialNumber, index ? index : hash_of_path(handle)};
    status->size = (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow;
    return 0;
}

/* NUL, CON and named pipes expand to \\.\NAME. Opening a pipe to ask would use up a connection. */
static bool is_device(const char *path)
{
    wchar_t *wide = system_path(path);
    const bool found = wcsncmp(wide, L"\\\\.\\", 4) == 0 && !wcschr(wide, L':');
    free(wide);
    return found;
}

int platform_status(const char *path, bool follows_links, file_status *status)
{
    *status = (file_status){.kind = KIND_SPECIAL};
    if (is_device(path))
        return 0;
    HANDLE handle = NULL;
    const DWORD flags =
        FILE_FLAG_BACKUP_SEMANTICS | (follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    int error = open_handle(path, 0, OPEN_EXISTING, flags, &handle);
    if (error)
        return error;
    error = describe(handle, status);
    if (!follows_links && is_link(handle))
        status->kind = KIND_LINK;
    CloseHandle(handle);
    return error;
}

int platform_stream_status(FILE *stream, file_status *status)
{
    return describe(handle_of(_fileno(stream)), status);
}

/* The system says only that access to a directory is denied. */
static int open_existing(const char *path, DWORD access, int *descriptor)
{
    const int error = open_descriptor(path, access, OPEN_EXISTING, descriptor);
    return error && has_attribute(path, FILE_ATTRIBUTE_DIRECTORY) ? EISDIR : error;
}

FILE *platform_open_input(const char *path)
{
    int descriptor = -1;
    const int error = open_existing(path, GENERIC_READ, &descriptor);
    errno = error;
    return error ? NULL : or_exit(_fdopen(descriptor, "rb"));
}

int platform_open_special(const char *path, int *descriptor)
{
    return open_existing(path, GENERIC_WRITE, descriptor);
}

int platform_create(const char *path, const char *replaced, int *descriptor)
{
    if (replaced && has_attribute(replaced, FILE_ATTRIBUTE_READONLY))
        return EACCES;
    return open_descriptor(path, GENERIC_WRITE, CREATE_NEW, descriptor);
}

int platform_write(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const size_t wanted = size - done < LARGEST_WRITE ? size - done : LARGEST_WRITE;
        const int written = _write(descriptor, (const char *)bytes + done, (unsigned)wanted);
        if (written <= 0)
            return written < 0 ? errno : ENOSPC;
        done += (size_t)written;
    }
    return 0;
}

int platform_close(int descriptor)
{
    return _close(descriptor) == 0 ? 0 : errno;
}

/* A file that is open cannot be replaced, and virus scanners open new files for a moment. */
int platform_rename(const char *from, const char *to)
{
    wchar_t *source = system_path(from);
    wchar_t *target = system_path(to);
    int error = 0;
    for (DWORD pause = 1;; pause *= 2) {
        error = MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING) ? 0 : last_error();
        if ((error != EACCES && error != EBUSY) || pause > LONGEST_RENAME_PAUSE)
            break;
        Sleep(pause);
    }
    free(source);
    free(target);
    return error;
}

void platform_remove(const char *path)
{
    wchar_t *wide = system_path(path);
    DeleteFileW(wide);
    free(wide);
}

int platform_make_directory(const char *path)
{
    wchar_t *wide = system_path(path);
    const int error = CreateDirectoryW(wide, NULL) ? 0 : last_error();
    free(wide);
    return error && is_directory(path) ? EEXIST : error;
}

int platform_list_directory(const char *path, entry_visitor *visit, void *user)
{
    char *pattern = join_paths(path, "*");
    const int error = find_entries(pattern, visit, user);
    free(pattern);
    /* An empty drive lacks even "." and "..". */
    return error == ENOENT && is_directory(path) ? 0 : error;
}

/* _isatty() would say yes to NUL too. */
bool platform_is_terminal(int descriptor)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(descriptor), &mode);
}

bool platform_takes_escapes(int descriptor)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(descriptor), &mode) &&
           SetConsoleMode(handle_of(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

size_t platform_core_count(void)
{
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return info.dwNumberOfProcessors;
}

static unsigned __stdcall run_task(void *given)
{
    const task *self = given;
    self->work(self->user);
    return 0;
}

/* Each thread's stack has the size that the program was linked with. */
void platform_run_threads(size_t count, void (*work)(void *), void *user)
{
    task shared = {work, user};
    HANDLE *threads = or_exit(calloc(count + 1, sizeof *threads));
    size_t started = 0;
    for (; started + 1 < count; started++) {
        threads[started] = (HANDLE)_beginthreadex(NULL, 0, run_task, &shared, 0, NULL);
        if (!threads[started])
            break;
    }
    work(user);
    while (started > 0) {
        WaitForSingleObject(threads[--started], INFINITE);
        CloseHandle(threads[started]);
    }
    free(threads);
}

void platform_lock(void)
{
    _lock_file(stderr);
}

void platform_unlock(void)
{
    _unlock_file(stderr);
}

double platform_seconds(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

/* It runs on a thread of its own. Returning from a close event would end the process at once. */
static BOOL WINAPI on_console_event(DWORD event)
{
    interrupt_handler((int)event + 1);
    platform_wait_forever();
}

void platform_catch_interrupts(void (*handler)(int cause))
{
    interrupt_handler = handler;
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

void platform_die(int cause)
{
    (void)cause;
    if (old_code_page)
        SetConsoleOutputCP(old_code_page);
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

_Noreturn void platform_wait_forever(void)
{
    for (;;)
        Sleep(INFINITE);
}

#endif
