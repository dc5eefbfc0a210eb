# `make test-bisect` has git bisect a tiny kernel, on an x86-64 host. It is too slow for CI.
TINY_KERNEL = $(abspath $(KERNEL_CACHE))/tiny-6.12

.PHONY: test-bisect
test-bisect:
	@$(SETUP) build bisect
	@tests/kernels/fetch.sh $(KERNEL_CACHE) source
	+@$(SUBMAKE) -s all
	@KERNEL_CACHE=$(abspath $(KERNEL_CACHE)) TINY_KERNEL=$(TINY_KERNEL) \
	    $(RUN_TESTS) tests/bisect/bisect.bats
