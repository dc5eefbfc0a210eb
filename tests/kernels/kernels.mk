# `make test-kernels` boots Debian's kernels under software emulation, on an x86-64 host.
KERNEL_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/vdsobench/kernels
KERNEL_TESTS ?= $(wildcard tests/kernels/*.bats)
PORTS := $(BUILD)/ports
ARM64_USR = $(abspath $(KERNEL_CACHE))/libraries-arm64/usr
ARM64_LIB = $(ARM64_USR)/lib/aarch64-linux-gnu
GLIBC_241 = $(abspath $(KERNEL_CACHE))/glibc-2.41-amd64/usr/lib/x86_64-linux-gnu
# Other architectures take none of the host's flags.
PORT = $(SUBMAKE) -s CFLAGS='-O2 -g' CPPFLAGS= LDFLAGS=

.PHONY: test-kernels kernel-test-programs
test-kernels:
	@$(SETUP) build workers kernels
	@tests/kernels/fetch.sh $(KERNEL_CACHE)
	+@$(SUBMAKE) -s all workers $(BUILD)/tests/preload/misbehaving.so
	+@$(MAKE) --no-print-directory kernel-test-programs
	@KERNEL_CACHE=$(abspath $(KERNEL_CACHE)) $(RUN_TESTS) $(KERNEL_TESTS)

kernel-test-programs:
	+@$(PORT) BUILD=$(PORTS)/arm64 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar all \
	    MAIL_DECODER= \
	    CPPFLAGS='-I$(ARM64_USR)/include -I$(ARM64_USR)/include/aarch64-linux-gnu' \
	    GLIB_FLAGS='-isystem$(ARM64_USR)/include/glib-2.0 -isystem$(ARM64_LIB)/glib-2.0/include' \
	    LDFLAGS='-L$(ARM64_LIB) -Wl,-rpath-link=$(ARM64_LIB)'
	+@$(PORT) BUILD=$(PORTS)/riscv64 CC=riscv64-linux-gnu-gcc LDFLAGS=-static worker
	+@$(PORT) BUILD=$(PORTS)/ppc64le CC=powerpc64le-linux-gnu-gcc LDFLAGS=-static worker
	+@$(PORT) BUILD=$(PORTS)/generic CPPFLAGS=-DARCH_FORCE_GENERIC worker
	+@$(PORT) BUILD=$(PORTS)/glibc-2.41 worker \
	    LDFLAGS='-Wl,--dynamic-linker=$(GLIBC_241)/ld-linux-x86-64.so.2,-rpath=$(GLIBC_241)'
