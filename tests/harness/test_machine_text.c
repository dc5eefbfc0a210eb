/* A result is safe to publish: what it takes from the kernel's text files, and what it leaves. */
#include "tests/unit.h"

#include "harness/machine/kconfig.h"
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

static void an_apparmor_label_gives_only_its_mode(void **state)
{
    (void)state;
    assert_text(parse_apparmor_mode("/home/me/bin/tool (enforce)"), "enforce");
    assert_text(parse_apparmor_mode("a (b)//&c (complain)"), "complain");
    assert_text(parse_apparmor_mode("unconfined"), "unconfined");
    assert_text(parse_apparmor_mode("me_u:me_r:unconfined_t:s0:c1,c2"), "");
    assert_text(parse_apparmor_mode("tool (secret)"), "");
}

static void only_listed_config_options_are_kept_under_one_name(void **state)
{
    (void)state;
    assert_text(
        kconfig_select("#\nCONFIG_DEFAULT_HOSTNAME=\"box\"\nCONFIG_HZ_250=y\nCONFIG_HZ=250\n"
                       "# CONFIG_KASAN is not set\nCONFIG_PREEMPT_COUNT=y\nCONFIG_RETPOLINE=y\n"),
        "MITIGATION_RETPOLINE HZ=250");
    assert_text(kconfig_select("#\nCONFIG_MITIGATION_RETPOLINE=y\nCONFIG_HZ=250"),
                "MITIGATION_RETPOLINE HZ=250");
    assert_text(kconfig_select(""), "");
}

#define KSTACK "CONFIG_RANDOMIZE_KSTACK_OFFSET"

static void stack_randomisation_follows_the_config_and_the_last_valid_option(void **state)
{
    (void)state;
    static const char on[] = "\n" KSTACK "=y\n" KSTACK "_DEFAULT=y\n",
                      off[] = "\n" KSTACK "=y\n# " KSTACK "_DEFAULT is not set\n",
                      off_in_5_15[] = "\n# " KSTACK "_DEFAULT is not set\n",
                      not_built[] =
                          "\nCONFIG_HAVE_ARCH_RANDOMIZE_KSTACK_OFFSET=y\n# " KSTACK " is not set\n";
    static const char *const cases[][3] = {
        {on, "", "on"},
        {off, "", "off"},
        {on, "randomize-kstack-offset=N", "off"},
        {off, "randomize_kstack_offset=\"on\"", "on"},
        {on, "randomize_kstack_offset=1 randomize_kstack_offset=0", "off"},
        {on, "randomize_kstack_offset=off randomize_kstack_offset=x", "off"},
        {off, "randomize_kstack_offset", "off"},
        {on, "randomize_kstack_offset=false", ""},
        {off_in_5_15, "randomize_kstack_offset=on", "on"},
        {not_built, "randomize_kstack_offset=on", "off"},
        {"", "", ""},
        {"", "randomize_kstack_offset=on", ""},
        {"", "randomize_kstack_offset=off", "off"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(kconfig_stack_randomisation(cases[i][0], cases[i][1]), cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_is_found_by_its_whole_name),
        cmocka_unit_test(only_listed_boot_options_are_kept),
        cmocka_unit_test(the_compiler_comes_without_the_builder),
        cmocka_unit_test(an_apparmor_label_gives_only_its_mode),
        cmocka_unit_test(only_listed_config_options_are_kept_under_one_name),
        cmocka_unit_test(stack_randomisation_follows_the_config_and_the_last_valid_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
