# Builds the driver and the native worker. Other targets live in a .mk file beside what they make.
VERSION := 1.0.0
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
	-Wwrite-strings -Wundef -Wvla -Wconversion -Wno-sign-conversion $(if $(WERROR),-Werror)
PKG_CONFIG ?= pkg-config
# As system headers, so that the warnings are about this project's code alone.
GLIB_FLAGS ?= $(patsubst -I%,-isystem%,$(shell $(PKG_CONFIG) --cflags-only-I glib-2.0 2>/dev/null))
GLIB_FLAGS := $(GLIB_FLAGS) -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 \
	-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56
# No fused multiply-add: a summary must come out the same on every CPU.
PROJECT_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. -pthread -ffp-contract=off \
	-DVDSOBENCH_VERSION='"$(VERSION)"'
# gcc before 11 also warns of the fields that a designated initialiser leaves out.
ifneq ($(filter 8 9 10,$(firstword $(subst ., ,$(shell $(CC) -dumpversion 2>/dev/null)))),)
PROJECT_FLAGS += -Wno-missing-field-initializers
endif
COMPILE = $(CC) $(PROJECT_FLAGS) $(GLIB_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)
# Before 2.34, glibc keeps dlsym in a library of its own.
WORKER_LIBS := -ldl
DRIVER_LIBS ?= -lhwloc -lpfm -lcsv -lseccomp -ljansson -lgsl -lgslcblas -lglib-2.0 -lelf -lz -lm \
	$(WORKER_LIBS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
WORKLOAD_SOURCES := $(filter-out workloads/plugin/%,$(wildcard workloads/*.c workloads/*/*.c))
WORKER_SOURCES := $(WORKLOAD_SOURCES) $(wildcard harness/worker/*.c)
# The driver links no case: it asks a worker for them.
LIBRARY_SOURCES := workloads/path.c workloads/vdso.c workloads/arch/counter.c workloads/agreement.c \
	$(filter-out %/main.c, $(wildcard util/*.c \
	harness/*.c harness/machine/*.c results/*.c results/*/*.c results/*/*/*.c report/*.c \
	report/*/*.c report/*/*/*.c runners/cli/*.c runners/qemu/*.c))
LIBRARY_SOURCES += $(wildcard harness/profile/*.c)
LIBRARY := $(BUILD)/libvdsobench.a

.PHONY: all worker clean
.DELETE_ON_ERROR:
all: $(BUILD)/vdsobench worker
worker: $(BUILD)/vdsobench-worker

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

# A result records the flags of the code that was timed.
$(call objects,harness/worker/describe.c): CPPFLAGS_RECORDED := $(subst ",,$(subst ',,$(CFLAGS)))
$(call objects,harness/worker/describe.c): PROJECT_FLAGS += -DBUILD_FLAGS='"$(CPPFLAGS_RECORDED)"'

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	@echo "  AR    $@"
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/vdsobench: $(call objects,runners/cli/main.c $(LIBRARY_SOURCES))
	@echo "  LINK  $@"
	@$(LINK) $^ $(DRIVER_LIBS) -o $@

# Binding at start-up keeps the dynamic linker out of the first timed call.
$(BUILD)/vdsobench-worker: $(call objects,$(WORKER_SOURCES))
	@echo "  LINK  $@"
	@$(LINK) -Wl,-z,now $^ $(WORKER_LIBS) -o $@

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard */*.mk */*/*.mk .ci/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
