# `make fuzz` gives each tests/fuzz/fuzz_NAME.c a short seeded run from seeds/NAME. For a longer one:
#   make fuzz FUZZERS=import FUZZ_OPTIONS=-max_total_time=600
FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
# Compared values include addresses, so a run that is guided by them does not repeat.
FUZZ_OPTIONS ?= -seed=1 -runs=10000 -use_cmp=0 -reload=0
FUZZ_BUILD := build-fuzz
# clang, unlike gcc, warns of table rows that leave their last fields zero.
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
	-Wno-missing-field-initializers
FUZZED_SOURCES := $(filter util/% results/%,$(LIBRARY_SOURCES)) tests/fuzz/scratch.c

.PHONY: fuzz
fuzz:
	@$(SETUP) build fuzz
	@$(MAKE) -s -j$$(nproc) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_CFLAGS)' \
	    $(FUZZERS:%=$(FUZZ_BUILD)/tests/fuzz/fuzz_%)
	@tests/fuzz/run.sh $(FUZZ_BUILD)/tests/fuzz '$(FUZZ_OPTIONS)' $(FUZZERS)

$(BUILD)/tests/fuzz/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(call objects,$(FUZZED_SOURCES))
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK) -fsanitize=fuzzer $^ $(DRIVER_LIBS) -o $@

# All but the trial, which starts workers.
$(BUILD)/tests/fuzz/fuzz_profile: $(call objects,harness/filters.c \
	$(filter-out %/trial.c,$(wildcard harness/profile/*.c)))

.PRECIOUS: $(BUILD)/obj/%.o
