# The targets that install missing packages first. Everything else installs none.
SETUP := packaging/setup.sh
# Builds on every core, unless make was given -j itself.
SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
RUN_TESTS = VDSOBENCH_BUILD=$(abspath $(BUILD)) tests/run.sh
# These suites take minutes or need more tools, and have targets of their own.
SLOW_SUITES := tests/kernels/% tests/fleet/% tests/installs/% tests/distributions/%

.PHONY: run test test-fleet test-installs test-distributions

# RUN_OPTIONS go to `vdsobench run`. The process id keeps two runs of one second apart.
run:
	@$(SETUP) build
	+@$(SUBMAKE) -s all
	@result=results/local/$$(date +%Y-%m-%d-%H%M%S)-$$$$ && \
	    $(BUILD)/vdsobench run -o $$result $(RUN_OPTIONS) && \
	    $(BUILD)/vdsobench report $$result -o $$result/report >/dev/null && \
	    printf '\nResult: %s\nReport: %s\n' $$result "$$PWD/$$result/report/index.html"

test:
	@$(SETUP) build workers test
	+@$(SUBMAKE) -s test-programs workers
	@$(RUN_TESTS) $(UNIT_TESTS) $(filter-out $(SLOW_SUITES),$(wildcard tests/*/*.bats))

test-fleet:
	@$(SETUP) build workers fleet
	+@$(SUBMAKE) -s shipped
	@$(RUN_TESTS) tests/fleet/*.bats

test-installs:
	@$(SETUP) build workers package
	+@$(SUBMAKE) -s dist
	@$(RUN_TESTS) tests/installs/*.bats

test-distributions:
	@$(SETUP) trees
	@$(RUN_TESTS) tests/distributions/*.bats
