/* A result is safe to publish: what it takes from the kernel's text files, and what it leaves. */
#include "tests/unit.h"

#include "harness/machine/parse.h"

static void a_field_is_found_by_its_whole_name(void **state)
{
    (void)state;
    const char *text = "model name\t: Xeon: Gold\nmodel\t\t: 85\nflags\t:";
    assert_text(parse_field(text, "model"), "85");
    assert_text(parse_field(text, "model name"), "Xeon: Gold");
    assert_text(parse_field(text, "flags"), "");
    assert_text(parse_field(text, "microcode"), "");
}

static void only_listed_boot_options_are_kept(void **state)
{
    (void)state;
    assert_text(parse_boot_options("root=UUID=12ab ip=10.0.0.7 mitigations=off  nopti "
                                   "spec-store-bypass-disable=on x=\"a pti=secret\" -- tsc=1"),
                "mitigations=off nopti spec-store-bypass-disable=on");
    assert_text(parse_boot_options(""), "");
}

static void the_compiler_comes_without_the_builder(void **state)
{
    (void)state;
    assert_text(
        parse_kernel_compiler("Linux version 6.1.0 (me@box) (gcc-12 (Debian 12.2.0-14) 12.2.0, "
                              "GNU ld (GNU Binutils) 2.40) #1 SMP"),
        "gcc-12 (Debian 12.2.0-14) 12.2.0");
    assert_text(parse_kernel_compiler("Linux version 4.4.0 (me@box) (gcc version 5.4.0) #1"),
                "gcc version 5.4.0");
    assert_text(parse_kernel_compiler("Linux version 4.4.0 #1"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_is_found_by_its_whole_name),
        cmocka_unit_test(only_listed_boot_options_are_kept),
        cmocka_unit_test(the_compiler_comes_without_the_builder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
