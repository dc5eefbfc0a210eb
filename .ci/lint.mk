# `make lint` checks all code, tests too; every warning is an error.
code = $(sort $(shell find . \( -name .git -o -path './build*' -o -path ./results/local \) -prune \
	-o -type f \( $(1) \) -print))
LINTERS := lint-format lint-structure lint-shell lint-python lint-ansible lint-tidy
# The analyzer knows GLib's allocators but not g_autofree, and would call every use a leak. Renamed,
# they are unknown to it, and LeakSanitizer finds the real leaks.
UNTRACKED := $(foreach name,g_malloc g_malloc0 g_malloc_n g_malloc0_n,-D$(name)=untracked_$(name))
TIDY_FLAGS = $(filter -D% -I%,$(PROJECT_FLAGS)) $(GLIB_FLAGS) $(GMIME_FLAGS) $(UNTRACKED) \
	-DBUILD_FLAGS='""' -Iworkloads/plugin
TIDY = xargs -r -P2 -I{} clang-tidy --quiet {} -- $(TIDY_FLAGS) -fno-caret-diagnostics

.PHONY: lint $(LINTERS)
lint:
	@$(SETUP) build lint
	@$(MAKE) --no-print-directory --keep-going $(LINTERS)

lint-format:
	@echo "  LINT  clang-format"
	@clang-format --dry-run --Werror $(call code,-name '*.[ch]' -o -name '*.cc' -o -name '*.cpp')

lint-structure: all
	@echo "  LINT  structure"
	@.ci/structure.py . $$($(BUILD)/vdsobench list | sed -n '2,/^$$/s/^  \([a-z][^ ]*\) .*/\1/p')

lint-tidy:
	@echo "  LINT  clang-tidy"
	@printf '%s\n' $(call code,-name '*.c') | $(TIDY) -std=gnu11
	@printf '%s\n' $(call code,-name '*.cc' -o -name '*.cpp') | $(TIDY) -std=gnu++17

lint-shell:
	@echo "  LINT  shellcheck"
	@shellcheck --external-sources bootstrap .ci/run \
	    $(call code,-name '*.sh' -o -name '*.bash' -o -name '*.bats')

lint-python:
	@echo "  LINT  mypy"
	@mypy --strict --cache-dir=$(BUILD)/mypy $(call code,-name '*.py' -not -path './runners/*')

lint-ansible:
	@echo "  LINT  ansible-lint"
	@cd runners/ansible && LC_ALL=C.UTF-8 ansible-lint --offline --strict --profile production -q \
	    </dev/null
