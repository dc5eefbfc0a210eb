#include "runners/qemu/initramfs.h"

#include <sys/stat.h>
#include <unistd.h>

#include "harness/workers.h"
#include "runners/qemu/archive.h"
#include "runners/qemu/bundle.h"
#include "runners/qemu/program.h"
#include "runners/qemu/protocol.h"
#include "util/companion.h"
#include "util/file.h"
#include "util/process.h"
#include "util/text.h"

#define LOADER_CACHE "/etc/ld.so.cache"
#define FOREIGN_LIBRARIES "/lib"

enum { LISTING_LIMIT = 1 << 20, LISTING_SECONDS = 60 };

struct builder {
    const struct guest *guest;
    struct archive archive;
    char *folder;
};

static bool add_host_file(struct builder *builder, const char *path)
{
    g_autofree char *absolute = g_build_filename(*path == '/' ? "" : builder->folder, path, NULL);
    return archive_add_copy(&builder->archive, absolute, path);
}

/* The loader prints "NAME => PATH (0xADDRESS)", or "PATH (0xADDRESS)"; the vDSO has no path. */
static bool add_listed_library(struct builder *builder, char *line)
{
    char *address = strrchr(line, '(');
    if (!address || !g_str_has_prefix(address, "(0x"))
        return true;
    *address = '\0';
    char *arrow = strstr(line, " => ");
    const char *path = g_strstrip(arrow ? arrow + strlen(" => ") : line);
    return !strchr(path, '/') || add_host_file(builder, path);
}

/* Asks the program's loader, so that RPATH, LD_LIBRARY_PATH and the cache apply as usual. */
static bool add_host_libraries(struct builder *builder, const char *path, const char *loader)
{
    g_autoptr(FILE) output = file_shared();
    int status;
    if (!output || !process_run((const char *[]){loader, "--list", path, NULL}, NULL,
                                fileno(output), fileno(output), LISTING_SECONDS, &status))
        return false;
    g_autofree char *listing = file_read(file_path_of(output), LISTING_LIMIT, NULL);
    if (!listing)
        return false;
    if (status != 0)
        return fail("%s %s: %s", loader, process_describe(status), g_strstrip(listing));
    bool added = add_host_file(builder, loader);
    for (char *rest = listing, *line; added && (line = strsep(&rest, "\n"));)
        added = add_listed_library(builder, line);
    return added;
}

static bool add_foreign_libraries(struct builder *builder, const struct program *program);

static bool add_foreign_library(struct builder *builder, const char *guest_path)
{
    const struct guest *guest = builder->guest;
    const char *name = file_base_name(guest_path);
    if (strings_contain(&builder->archive.paths, guest_path))
        return true;
    for (size_t i = 0; i < guest->library_path.count; i++) {
        g_autofree char *source = g_build_filename(guest->library_path.items[i], name, NULL);
        g_auto(auto_program) library = {0};
        if (file_is_regular(source))
            return program_read(source, &library) &&
                   (library.machine == guest->architecture->elf_machine ||
                    fail("%s is not for %s", source, guest->architecture->name)) &&
                   archive_add_copy(&builder->archive, guest_path, source) &&
                   add_foreign_libraries(builder, &library);
    }
    return fail("%s is in no folder of --library-path", name);
}

/* A foreign loader cannot run here, so each needed library is looked up in --library-path. */
static bool add_foreign_libraries(struct builder *builder, const struct program *program)
{
    bool added = !program->interpreter || add_foreign_library(builder, program->interpreter);
    for (size_t i = 0; added && i < program->needed.count; i++)
        added = add_foreign_library(builder,
                                    text_of(FOREIGN_LIBRARIES "/%s", program->needed.items[i]));
    return added;
}

static bool add_program(struct builder *builder, const char *path)
{
    g_auto(auto_program) program = {0};
    if (!program_read(path, &program))
        return false;
    const char *loader = program.interpreter;
    const bool has_libraries =
        !loader || ((*loader == '/' || fail("its loader %s has no absolute path", loader)) &&
                    (builder->guest->foreign ? add_foreign_libraries(builder, &program)
                                             : add_host_libraries(builder, path, loader)));
    return has_libraries ? add_host_file(builder, path)
                         : fail("cannot take %s into the guest: %s", path, fail_message());
}

/* A program that ships with the guest's driver; NULL has set fail_message(). */
static char *find_companion(const struct guest *guest, const char *name)
{
    if (!guest->programs)
        return companion_find(name);
    const int length = (int)(file_base_name(guest->driver) - guest->driver);
    const char *path = text_of("%.*s%s", length, guest->driver, name);
    if (file_is_regular(path))
        return g_strdup(path);
    fail_set(false, "cannot find %s: --programs names a build folder", path);
    return NULL;
}

static bool add_worker(struct builder *builder, const char *name)
{

    g_autofree char *path = text_index(worker_names, name) < 0
                                ? worker_find(name)
                                : find_companion(builder->guest, worker_file_name(name));
    return path && add_program(builder, path);
}

static bool add_workers(struct builder *builder)
{
    /* As on the host, the static worker stands in where the native one cannot start. */
    const bool has_static = add_worker(builder, "static");
    bool added = add_worker(builder, "native") || has_static;
    const struct strings *named = &builder->guest->workers;
    for (size_t i = 0; added && i < named->count; i++)
        added = g_str_equal(named->items[i], "native") || add_worker(builder, named->items[i]);
    return added;
}

/* A library names no loader, so the one of the worker that will load it finds what it needs. */
static bool add_library(struct builder *builder, const char *path, const struct program *library)
{
    const struct guest *guest = builder->guest;
    if (library->machine != guest->architecture->elf_machine)
        return fail("it is not for %s", guest->architecture->name);
    if (guest->foreign)
        return add_foreign_libraries(builder, library);
    g_autofree char *worker_path = find_companion(guest, worker_file_name("native"));
    g_auto(auto_program) worker = {0};
    return worker_path && program_read(worker_path, &worker) &&
           (!worker.interpreter ||
            add_host_libraries(builder, *path == '/' ? path : text_of("./%s", path),
                               worker.interpreter));
}

static bool add_named_files(struct builder *builder)
{
    const struct strings *files = &builder->guest->files;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        g_auto(auto_program) library = {0};
        if (program_read(path, &library) && !add_library(builder, path, &library))
            return fail("cannot take %s into the guest: %s", path, fail_message());
        if (!add_host_file(builder, path))
            return false;
    }
    return true;
}

static bool add_companions(struct builder *builder)
{
    g_autofree char *preload = find_companion(builder->guest, "vdsobench-preload.so");
    g_autofree char *init = find_companion(builder->guest, "vdsobench-init");
    return init && add_program(builder, init) &&
           archive_add_copy(&builder->archive, "/init", init) &&
           (!preload || add_program(builder, preload));
}

/* Distributions put config-RELEASE beside vmlinuz-RELEASE. The guest's run looks for it in /boot.
 */
static bool add_kernel_config(struct builder *builder)
{
    const char *kernel = builder->guest->kernel, *name = file_base_name(kernel);
    if (!g_str_has_prefix(name, "vmlinuz-"))
        return true;
    const char *release = name + strlen("vmlinuz-");
    const char *config = text_of("%.*sconfig-%s", (int)(name - kernel), kernel, release);
    return !file_is_regular(config) || access(config, R_OK) != 0 ||
           archive_add_copy(&builder->archive, text_of("/boot/config-%s", release), config);
}

static void add_job(struct builder *builder)
{
    const struct guest *guest = builder->guest;
    g_autoptr(GString) job = bundle_new();
    bundle_add_text(job, JOB_DRIVER, guest->driver);
    bundle_add_text(job, JOB_FOLDER, builder->folder);
    bundle_add_text(job, JOB_VARIABLE, text_of("VDSOBENCH_GUEST=%s", accel_names[guest->accel]));
    const char *library_path = guest->foreign ? FOREIGN_LIBRARIES : getenv("LD_LIBRARY_PATH");
    if (library_path)
        bundle_add_text(job, JOB_VARIABLE, text_of("LD_LIBRARY_PATH=%s", library_path));
    for (size_t i = 0; i < guest->run_arguments.count; i++)
        bundle_add_text(job, JOB_ARGUMENT, guest->run_arguments.items[i]);
    if (guest->exact)
        bundle_add_text(job, JOB_COUNTS, "yes");
    if (guest->doctor)
        bundle_add_text(job, JOB_CHECK, "doctor");
    if (guest->verify)
        bundle_add_text(job, JOB_CHECK, "verify");
    bundle_seal(job);
    archive_add(&builder->archive, JOB_FILE,
                (struct archive_member){S_IFREG | 0755, 0, 0, job->str, job->len});
}

/* Nodes in place of devtmpfs, which a kernel may lack and which would hide files in /dev/shm. */
static void add_skeleton(struct builder *builder)
{
    const struct {
        const char *path;
        struct archive_member member;
    } nodes[] = {
        {"/dev/console", {S_IFCHR | 0666, .major = 5, .minor = 1}},
        {"/dev/null", {S_IFCHR | 0666, .major = 1, .minor = 3}},
        {"/dev/zero", {S_IFCHR | 0666, .major = 1, .minor = 5}},
        {"/dev/urandom", {S_IFCHR | 0666, .major = 1, .minor = 9}},
    };
    const char *const folders[] = {"/proc", "/sys", "/tmp", builder->folder};
    for (size_t i = 0; i < G_N_ELEMENTS(nodes); i++)
        archive_add(&builder->archive, nodes[i].path, nodes[i].member);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        archive_add(&builder->archive, folders[i], (struct archive_member){.mode = S_IFDIR | 0755});
}

bool initramfs_write(const struct guest *guest, FILE *file, struct strings *digests)
{
    g_autofree char *folder = getcwd(NULL, 0);
    if (!folder)
        return fail_errno("cannot name the current folder");
    struct builder builder = {guest, {.file = file, .digests = digests}, folder};
    add_skeleton(&builder);
    add_job(&builder);
    const bool has_programs = add_program(&builder, guest->driver) && add_companions(&builder) &&
                              add_workers(&builder) && add_named_files(&builder);
    /* The cache changes with every package that the host installs. */
    builder.archive.digests = NULL;
    const bool filled = has_programs && add_kernel_config(&builder) &&
                        (guest->foreign || access(LOADER_CACHE, R_OK) != 0 ||
                         add_host_file(&builder, LOADER_CACHE));
    archive_finish(&builder.archive);
    return fflush(file) == 0 && !ferror(file) ? filled : fail_errno("cannot write the initramfs");
}
