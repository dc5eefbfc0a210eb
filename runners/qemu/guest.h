/* The guest that `boot` starts. Functions that return false have set fail_message(). */
#pragma once

#include <stdint.h>

#include "runners/qemu/kernel.h"
#include "util/fail.h"
#include "util/strings.h"

enum accel { ACCEL_AUTO = -1, ACCEL_KVM, ACCEL_TCG };

/* Indexed by enum accel, and ended by NULL. */
extern const char *const accel_names[];

struct architecture {
    const char *name;
    uint16_t elf_machine;
    const char *qemu, *package;
    const char *machine, *emulated_cpu, *boot_options;
    const char *emulated_boot_options; /* further ones, or NULL */
    const char *counting_cpu;          /* what -cpu needs for a tick to be 1 ns, or NULL */
};

struct guest {
    /* The user's choices. NULL means the default. */
    const char *kernel, *append;
    const char *qemu, *qemu_arguments;
    const char *cpu_model, *smp;
    const char *programs; /* a folder to take them from, in place of this installation */
    struct strings library_path;
    struct strings run_arguments;
    struct strings workers; /* the values of --worker among those */
    struct strings files;   /* and their plug-ins, and the files that their conditions name */
    uint64_t memory_mib;
    double timeout_s;
    int accel;
    bool doctor, verify;
    bool exact;           /* its counter counts instructions */
    bool has_own_timeout; /* else `timeout_s` is the default */
    bool in_experiment;   /* so its kernel is held, and QEMU's version known */
    double run_seconds;   /* that run's options allow it beyond its default */

    /* Set by guest_settle() and guest_prepare(). */
    const struct architecture *architecture;
    struct kernel image; /* what `kernel` holds */
    bool foreign;
    int kvm_error; /* as for guest_choose_accel(); 0 with --accel tcg */
    const char *driver;
    double tsc_khz;           /* 0 leaves it to the kernel to find out */
    const char *qemu_version; /* of an exact guest, or one in an experiment */
    struct vcpus *vcpus;      /* under KVM, where they are pinned; else NULL */
};

/* Finds the driver and its architecture, and settles `accel`. It is quick. */
bool guest_settle(struct guest *guest);
/* After that, unpacks and checks the kernel. */
bool guest_prepare(struct guest *guest);
/* Makes a prepared guest's twin, on the same host CPUs. NULL keeps its kernel or its options. */
bool guest_vary(const struct guest *guest, const char *kernel, const char *append,
                struct guest *twin);
/* After QEMU failed to start: adds how to install it to fail_message(), and is false. */
bool guest_lacks_qemu(const struct guest *guest);
/* Settles `accel` and `vcpus`. `kvm_error` is the errno that keeps this user from KVM, or 0. */
bool guest_choose_accel(struct guest *guest, int kvm_error);

/* QEMU's -cpu, once `accel` is settled. */
const char *guest_cpu_model(const struct guest *guest);
/* The bytes of memory that the guest can answer in. */
size_t guest_channel_size(const struct guest *guest);
void guest_command_line(const struct guest *guest, const char *initramfs, const char *channel,
                        struct strings *words);
