/*
 * QEMU jumps into whatever it is given as an arm64 kernel, and the guest then hangs. By itself it
 * unpacks only gzip, and EFI zboot images of some kinds in some versions. So the wrappers come off
 * here, one after another: a unified kernel image may hold a zboot image, which holds zstd data.
 */
#include "runners/qemu/kernel.h"

#include <elf.h>
#include <unistd.h>

#include "runners/qemu/bytes.h"
#include "runners/qemu/compression.h"
#include "runners/qemu/pe.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/text.h"

enum { MOST_WRAPPERS = 8, LEAST_SIZE = 1024 };

/* Offsets from the kernel's drivers/firmware/efi/libstub/zboot-header.S. */
enum { ZBOOT_TYPE = 4, ZBOOT_PAYLOAD_OFFSET = 8, ZBOOT_PAYLOAD_SIZE = 12 };

/* Offsets from its Documentation/arch/x86/boot.rst. */
enum {
    X86_SETUP_SECTORS = 0x1f1,
    X86_PARAGRAPHS = 0x1f4,
    X86_MAGIC = 0x202,
    X86_VERSION = 0x206,
    X86_LOAD_FLAGS = 0x236,
    X86_PAYLOAD_OFFSET = 0x248,
    X86_PAYLOAD_SIZE = 0x24c,
};

static const struct {
    const char *name;
    uint16_t elf_machine, pe_machine;
    uint64_t magic_offset; /* in its own format of image, if that has one */
    const char *magic;
} architectures[] = {
    {"x86-64", EM_X86_64, 0x8664, X86_MAGIC, "HdrS"},
    {"arm64", EM_AARCH64, 0xaa64, 0x38, "ARM\x64"},
    {"32-bit x86", EM_386, 0x14c, 0, NULL},
    {"32-bit Arm", EM_ARM, 0x1c2, 0x24, "\x18\x28\x6f\x01"},
    {"RISC-V", EM_RISCV, 0x5064, 0x38, "RSC\x05"},
    {"LoongArch", 258, 0x6264, 0, NULL},
    {"powerpc", EM_PPC64, 0, 0, NULL},
    {"s390", EM_S390, 0, 0x10008, "S390EP"},
};

static bool is_zboot(GBytes *image)
{
    return bytes_match(image, 0, BYTES_MAGIC("MZ")) &&
           bytes_match(image, ZBOOT_TYPE, BYTES_MAGIC("zimg"));
}

/* Its header names the compression too, but the names have changed: "zstd" was "zstd22". */
static GBytes *zboot_payload(GBytes *image)
{
    g_autoptr(GBytes) payload = bytes_part(image, bytes_number(image, ZBOOT_PAYLOAD_OFFSET, 4),
                                           bytes_number(image, ZBOOT_PAYLOAD_SIZE, 4));
    const bool known = payload && (compression_of(payload) ||
                                   fail("its EFI zboot payload is damaged, or compressed in an "
                                        "unknown way"));
    return known ? g_steal_pointer(&payload) : NULL;
}

/* Leaves *inner NULL if the image is no wrapper. */
static bool unwrap(GBytes *image, GBytes **inner, struct kernel *kernel)
{
    const struct compression *compression = compression_of(image);
    struct pe_section section;
    if (compression) {
        *inner = compression_undo(compression, image);
    } else if (is_zboot(image)) {
        *inner = zboot_payload(image);
    } else if (pe_find_section(image, ".linux", &section)) {
        *inner = bytes_part(image, section.offset, section.size);
        kernel->has_boot_options |= pe_find_section(image, ".cmdline", &section);
    } else {
        return true;
    }
    return *inner;
}

static bool is_bzimage(GBytes *image)
{
    return bytes_match(image, X86_MAGIC, BYTES_MAGIC("HdrS"));
}

static uint16_t elf_machine_of(GBytes *image)
{
    const uint16_t machine = (uint16_t)bytes_number(image, offsetof(Elf64_Ehdr, e_machine), 2);
    if (!bytes_match(image, 0, BYTES_MAGIC(ELFMAG)))
        return EM_NONE;
    if (bytes_number(image, EI_DATA, 1) == ELFDATA2MSB)
        return __builtin_bswap16(machine);
    return machine;
}

/* Of a 64-bit and a 32-bit bzImage, only a flag tells, since version 2.12 of the protocol. */
static bool is_32_bit_bzimage(GBytes *image)
{
    return is_bzimage(image) && bytes_number(image, X86_VERSION, 2) >= 0x20c &&
           !(bytes_number(image, X86_LOAD_FLAGS, 2) & 1);
}

static const char *architecture_of(GBytes *image)
{
    if (is_32_bit_bzimage(image))
        return "32-bit x86";
    const bool is_linux_pe = bytes_match(image, 0x38, BYTES_MAGIC("\xcd\x23\x82\x81"));
    for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++) {
        const char *magic = architectures[i].magic;
        if ((magic && bytes_match(image, architectures[i].magic_offset, magic, strlen(magic))) ||
            elf_machine_of(image) == architectures[i].elf_machine ||
            (is_linux_pe && pe_machine(image) && pe_machine(image) == architectures[i].pe_machine))
            return architectures[i].name;
    }
    return NULL;
}

/*
 * A bzImage unpacks itself, and halts without a word if it cannot. So its payload is tried here,
 * where the program for it is installed. Except in gzip, four bytes of size follow the data.
 */
static bool check_bzimage(GBytes *image)
{
    enum { SECTOR = 512, PARAGRAPH = 16 };
    const uint64_t code = (bytes_number(image, X86_SETUP_SECTORS, 1) + 1) * SECTOR,
                   paragraphs = bytes_number(image, X86_PARAGRAPHS, 4),
                   start = code + bytes_number(image, X86_PAYLOAD_OFFSET, 4),
                   size = bytes_number(image, X86_PAYLOAD_SIZE, 4);
    /* The last paragraph may be a part of one. */
    g_autoptr(GBytes) whole = bytes_part(image, 0, code + paragraphs * PARAGRAPH - (PARAGRAPH - 1));
    g_autoptr(GBytes) payload = whole ? bytes_part(image, start, size) : NULL;
    const struct compression *compression = payload ? compression_of(payload) : NULL;
    g_autofree char *program = compression ? g_find_program_in_path(compression->program) : NULL;
    if (!program)
        return payload;
    const bool has_size = !g_str_equal(compression->name, "gzip") && size > 4;
    g_autoptr(GBytes) data = bytes_part(payload, 0, has_size ? size - 4 : size);
    g_autoptr(GBytes) unpacked = compression_undo(compression, data);
    return unpacked;
}

static bool check_image(GBytes *image, const char *architecture)
{
    /* U-Boot's format is QEMU's to read. */
    if (!architecture && !bytes_match(image, 0, BYTES_MAGIC("\x27\x05\x19\x56")))
        return fail("it is not a kernel image: expected a bzImage, vmlinux, Image, EFI zboot image "
                    "or unified kernel image");
    /* QEMU passes no initramfs or boot options to an ELF file on arm64. */
    if (elf_machine_of(image) == EM_AARCH64)
        return fail("it is an ELF file, which cannot boot on arm64: use arch/arm64/boot/Image");
    if (is_bzimage(image))
        return check_bzimage(image);
    g_autoptr(GBytes) whole = bytes_part(image, 0, MAX(pe_file_size(image), LEAST_SIZE));
    return whole;
}

static bool unpack(GBytes *file, struct kernel *kernel)
{
    g_autoptr(GBytes) image = g_bytes_ref(file);
    for (int depth = 0; depth <= MOST_WRAPPERS; depth++) {
        GBytes *inner = NULL;
        if (!unwrap(image, &inner, kernel))
            return false;
        if (!inner) {
            kernel->architecture = architecture_of(image);
            return check_image(image, kernel->architecture) &&
                   ((depth == 0 && !kernel->sha256) || (kernel->unpacked = bytes_as_file(image)));
        }
        g_bytes_unref(image);
        image = inner;
    }
    return fail("it is packed more than %d times over", MOST_WRAPPERS);
}

bool kernel_open(const char *path, bool held, struct kernel *kernel)
{
    *kernel = (struct kernel){0};
    if (access(path, R_OK) != 0)
        return fail_errno("cannot read the kernel %s", path);
    if (!file_is_regular(path))
        return fail("%s is not a kernel image, or any regular file", path);
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, false, &error);
    if (!mapped)
        return fail("cannot read the kernel %s: %s", path, error->message);
    g_autoptr(GBytes) file = g_mapped_file_get_bytes(mapped);
    g_autofree char *sum = held ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file) : NULL;
    kernel->sha256 = text_intern(sum);
    return unpack(file, kernel) || fail("cannot boot %s: %s", path, fail_message());
}
