# Unit tests are tests/*/test_*.c (cmocka); command tests are tests/*/*.bats.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))
# Libraries to preload and launchers, with which tests and benchmarks plant real faults.
TEST_PRELOADS := $(patsubst %.c,$(BUILD)/%.so,$(wildcard tests/preload/*.c))
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
# Workers with one further family each.
TEST_WORKERS := $(patsubst %.c,$(BUILD)/%-worker,$(wildcard tests/families/*.c))

.PHONY: test-programs
test-programs: all $(UNIT_TESTS) $(TEST_PRELOADS) $(TEST_TOOLS) $(TEST_WORKERS) \
	$(BUILD)/tests/slow-multiply-worker

$(BUILD)/obj/tests/%.o: WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)

$(UNIT_TESTS) $(TEST_TOOLS): $(BUILD)/%: $(BUILD)/obj/%.o $(TEST_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK) $^ $(DRIVER_LIBS) -lcmocka -o $@

$(TEST_WORKERS): $(BUILD)/%-worker: %.c $(call objects,$(WORKER_SOURCES))
	@mkdir -p $(@D)
	@$(call link_worker_with,$<,$@)

# As on a core whose multiply takes two cycles more.
$(BUILD)/tests/slow-multiply-worker: tests/harness/slow_multiply.h harness/worker/witness.c \
		$(call objects,$(WORKER_SOURCES))
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(COMPILE) $(LDFLAGS) -Wl,-z,now -include $< harness/worker/witness.c \
		$(call objects,$(filter-out harness/worker/witness.c,$(WORKER_SOURCES))) $(WORKER_LIBS) -o $@

# Never sanitized: they load into any worker.
$(TEST_PRELOADS): $(BUILD)/%.so: %.c
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(CC) $(PROJECT_FLAGS) -Wall -Wextra -O2 -shared -fPIC $< -ldl -o $@
