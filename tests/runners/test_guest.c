/* The choice of KVM and its command line, which no test starts, and what `boot` parses. */

#include "tests/unit.h"

#include <errno.h>
#include <unistd.h>

#include "runners/qemu/bundle.h"
#include "runners/qemu/guest.h"
#include "runners/qemu/program.h"
#include "util/file.h"
#include "util/memory.h"

static const struct architecture some_architecture = {.name = "some",
                                                      .qemu = "qemu",
                                                      .machine = "m",
                                                      .emulated_cpu = "max",
                                                      .boot_options = "c",
                                                      .emulated_boot_options = "tsc=reliable"};

static void kvm_is_chosen_where_it_can_work_and_gets_no_help_with_its_clock(void **state)
{
    (void)state;
    static const struct {
        int asked, kvm_error;
        bool foreign;
        const char *expected;
    } cases[] = {
        {ACCEL_AUTO, 0, false, " -accel kvm -cpu host "},
        {ACCEL_AUTO, EACCES, false, " -accel tcg,thread=single -cpu max "},
        {ACCEL_AUTO, 0, true, " -accel tcg,thread=single -cpu max "},
        {ACCEL_TCG, 0, false, " -accel tcg,thread=single -cpu max "},
        {ACCEL_KVM, 0, false, " -accel kvm -cpu host "},
        {ACCEL_TCG, 0, false, " -append c tsc=reliable oops=panic "},
        {ACCEL_AUTO, 0, true, " -append c tsc=reliable oops=panic "},
        {ACCEL_KVM, 0, false, " -append c oops=panic "},
        {ACCEL_KVM, EACCES, false, "cannot use /dev/kvm: Permission denied"},
        {ACCEL_KVM, 0, true, "KVM cannot run"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct guest guest = {
            .kernel = "k", .smp = "2", .memory_mib = 512, .architecture = &some_architecture};
        guest.accel = cases[i].asked;
        guest.foreign = cases[i].foreign;
        struct strings words = {0};
        if (guest_choose_accel(&guest, cases[i].kvm_error))
            guest_command_line(&guest, "initramfs", "channel", &words);
        else
            strings_add(&words, fail_message());
        char *line = strings_join(&words, " ");
        assert_non_null(strstr(line, cases[i].expected));
        assert_int_equal(guest.vcpus != NULL, guest.accel == ACCEL_KVM);
        free(line);
        strings_free(&words);
    }
}

static void a_guest_that_counts_has_slabs_of_one_page_unless_its_user_objects(void **state)
{
    (void)state;
    const struct guest guest = {.kernel = "k",
                                .append = "slub_max_order=3",
                                .smp = "1",
                                .memory_mib = 512,
                                .accel = ACCEL_TCG,
                                .exact = true,
                                .architecture = &some_architecture};
    g_auto(auto_strings) words = {0};
    guest_command_line(&guest, "initramfs", "channel", &words);
    assert_true(strings_contain(
        &words, "c tsc=reliable slub_max_order=0 oops=panic panic=-1 slub_max_order=3"));
}

static void the_channel_is_a_power_of_two_that_holds_half_the_memory(void **state)
{
    (void)state;
    assert_int_equal(guest_channel_size(&(struct guest){.memory_mib = 128}), 64 << 20);
    assert_int_equal(guest_channel_size(&(struct guest){.memory_mib = 300}), 256 << 20);
    assert_int_equal(guest_channel_size(&(struct guest){.memory_mib = 65536}), 1 << 30);
}

static const char binary[] = "a\0b\377cdefghijklmnopq";

static GString *every_length(void)
{
    GString *bundle = bundle_new();
    for (size_t size = 0; size < sizeof binary; size++)
        bundle_add(bundle, "name", binary, size);
    bundle_add_text(bundle, "last", "text");
    bundle_seal(bundle);
    return bundle;
}

static void a_bundle_keeps_any_bytes(void **state)
{
    (void)state;
    g_autoptr(GString) sent = every_length(), received = bundle_new();
    assert_true(bundle_read(received, sent->str, sent->len));
    struct bundle_entry entry = {0};
    for (size_t size = 0; size < sizeof binary; size++) {
        assert_true(bundle_next(received, &entry));
        assert_int_equal(entry.size, size);
        assert_memory_equal(entry.data, binary, size);
    }
    assert_string_equal(bundle_text(received, "last"), "text");
    assert_string_equal(bundle_text(received, "absent"), "");
}

static bool is_accepted(const char *bytes, size_t size)
{
    g_autoptr(GString) received = bundle_new();
    return bundle_read(received, bytes, size);
}

static void every_flipped_bit_and_every_cut_is_noticed(void **state)
{
    (void)state;
    g_autoptr(GString) sent = every_length();
    uint8_t *bytes = (uint8_t *)sent->str;
    for (size_t bit = 0; bit < sent->len * 8; bit++) {
        bytes[bit / 8] ^= 1U << bit % 8;
        assert_false(is_accepted(sent->str, sent->len));
        assert_false(is_accepted(sent->str, bit / 8));
        /* Under a fresh checksum, a wrong length must still not lead outside the bundle. */
        g_autoptr(GString) resealed = g_string_new_len(sent->str, (gssize)sent->len);
        bundle_seal(resealed);
        for (struct bundle_entry entry = {0}; bundle_next(resealed, &entry);)
            assert_true(entry.data + entry.size < resealed->str + resealed->len);
        bytes[bit / 8] ^= 1U << bit % 8;
    }
}

static void a_program_names_its_libraries_unless_it_is_cut_short(void **state)
{
    (void)state;
    struct program program;
    assert_true(program_read("/proc/self/exe", &program));
    assert_true(file_is_regular(program.interpreter));
    assert_true(sizeof(void *) < 8 || strings_contain(&program.needed, "libcmocka.so.0"));
    program_free(&program);

    size_t size;
    char *bytes = memory_require(file_read("/proc/self/exe", 1 << 30, &size));
    g_autoptr(FILE) cut = memory_require(file_shared());
    for (size_t length = 0; length < 256; length++) {
        assert_int_equal(pwrite(fileno(cut), bytes, length, 0), length);
        assert_false(program_read(file_path_of(cut), &program));
        program_free(&program);
    }
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kvm_is_chosen_where_it_can_work_and_gets_no_help_with_its_clock),
        cmocka_unit_test(a_guest_that_counts_has_slabs_of_one_page_unless_its_user_objects),
        cmocka_unit_test(the_channel_is_a_power_of_two_that_holds_half_the_memory),
        cmocka_unit_test(a_bundle_keeps_any_bytes),
        cmocka_unit_test(every_flipped_bit_and_every_cut_is_noticed),
        cmocka_unit_test(a_program_names_its_libraries_unless_it_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
