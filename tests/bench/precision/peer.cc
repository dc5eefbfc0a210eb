// The calls on which Google Benchmark is measured as a peer, named as vdsobench names their rows.
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <cstdio>
#include <string>

using ClockFunction = int (*)(clockid_t, timespec *);

static ClockFunction from_vdso(const std::string &name)
{
    void *vdso = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = vdso ? dlsym(vdso, ("__vdso_" + name).c_str()) : nullptr;
    if (vdso && !symbol)
        symbol = dlsym(vdso, ("__kernel_" + name).c_str());
    return reinterpret_cast<ClockFunction>(symbol);
}

template <typename Call> static void add(const char *name, Call call)
{
    benchmark::RegisterBenchmark(name, [call](benchmark::State &state) {
        timespec time{};
        while (state.KeepRunning())
            benchmark::DoNotOptimize(call(&time));
    });
}

int main(int argc, char **argv)
{
    const ClockFunction gettime = from_vdso("clock_gettime"), getres = from_vdso("clock_getres");
    if (!gettime || !getres) {
        std::fputs("the vDSO lacks clock_gettime or clock_getres\n", stderr);
        return 2;
    }
    add("clock-gettime-monotonic libc",
        [](timespec *t) { return clock_gettime(CLOCK_MONOTONIC, t); });
    add("clock-gettime-monotonic vdso", [=](timespec *t) { return gettime(CLOCK_MONOTONIC, t); });
    add("clock-gettime-monotonic syscall",
        [](timespec *t) { return syscall(SYS_clock_gettime, CLOCK_MONOTONIC, t); });
    add("getpid syscall", [](timespec *) { return syscall(SYS_getpid); });
    add("getppid libc", [](timespec *) { return getppid(); });
    add("clock-gettime-monotonic-coarse libc",
        [](timespec *t) { return clock_gettime(CLOCK_MONOTONIC_COARSE, t); });
    add("clock-gettime-monotonic-coarse vdso",
        [=](timespec *t) { return gettime(CLOCK_MONOTONIC_COARSE, t); });
    add("clock-getres-monotonic libc",
        [](timespec *t) { return clock_getres(CLOCK_MONOTONIC, t); });
    add("clock-getres-monotonic vdso", [=](timespec *t) { return getres(CLOCK_MONOTONIC, t); });
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
    return 0;
}
