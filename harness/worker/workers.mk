# `make workers` builds the other workers, as far as the installed toolchains allow.
MUSL_CC ?= musl-gcc
I386_CC ?= $(if $(shell command -v i686-linux-gnu-gcc),i686-linux-gnu-gcc,$(CC) -m32)

# These take neither the sanitizers nor the distribution's flags, which are the host compiler's.
WORKER_CFLAGS ?= -O2 -g
WORKER_CC_static = $(CC)
WORKER_CC_i386 = $(I386_CC)
# musl brings no kernel headers, so the host's come last.
WORKER_CC_musl = $(MUSL_CC) -idirafter /usr/include -idirafter /usr/include/$(shell $(CC) -print-multiarch)
WORKER_NEEDS_static := libc6-dev
WORKER_NEEDS_musl := musl-tools
WORKER_NEEDS_i386 := gcc-i686-linux-gnu and libc6-dev-i386-cross, on x86-64
WORKER_HEADERS := $(wildcard workloads/*.h workloads/*/*.h workloads/*/*/*.h \
	harness/worker/*.h) util/random.h

.PHONY: workers
workers: worker $(addprefix $(BUILD)/vdsobench-worker-,static musl i386)

# All are static, so that they run on hosts that lack their libc.
$(BUILD)/vdsobench-worker-%: $(WORKER_SOURCES) $(WORKER_HEADERS)
	@mkdir -p $(@D)
	@if echo 'int main(void) { return 0; }' | $(WORKER_CC_$*) -static -xc - -o $@.try 2>/dev/null; \
	then \
	    rm -f $@.try; echo "  CC    $@"; \
	    $(WORKER_CC_$*) $(PROJECT_FLAGS) $(WARNINGS) $(WORKER_CFLAGS) -DSTATIC_WORKER \
	        -DBUILD_FLAGS='"$(WORKER_CFLAGS)"' -static $(WORKER_SOURCES) $(WORKER_LIBS) -o $@; \
	else \
	    echo "  SKIP  the $* worker needs $(WORKER_NEEDS_$*)"; \
	fi

# `make custom-worker FAMILIES='a.c b.c'` builds a worker that also has a_family and b_family.
CUSTOM_WORKER ?= $(BUILD)/custom-worker
SHARED_WORKER_OBJECTS := $(call objects,$(filter-out workloads/registry.c,$(WORKER_SOURCES)))
# $(call link_worker_with,FAMILY_FILES,OUTPUT)
link_worker_with = echo "  LINK  $(2)" && $(COMPILE) $(LDFLAGS) -Wl,-z,now \
	-DEXTRA_FAMILIES='$(patsubst %.c,FAMILY(%),$(notdir $(1)))' \
	workloads/registry.c $(1) $(SHARED_WORKER_OBJECTS) $(WORKER_LIBS) -o $(2)

.PHONY: custom-worker
custom-worker: $(SHARED_WORKER_OBJECTS)
	$(if $(FAMILIES),,$(error name the source of each family: make custom-worker FAMILIES=mine.c))
	@$(call link_worker_with,$(FAMILIES),$(CUSTOM_WORKER))
