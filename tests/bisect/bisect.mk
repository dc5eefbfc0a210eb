# `make test-bisect` has git bisect a tiny kernel, on an x86-64 host. It is too slow for CI.
.PHONY: test-bisect
test-bisect:
	@$(SETUP) build bisect
	@tests/kernels/fetch.sh $(KERNEL_CACHE) source
	+@$(SUBMAKE) -s all
	@PATH="$(abspath $(BUILD)):$$PATH" tests/bisect/bisect.sh \
	    $(KERNEL_CACHE)/source-6.12/usr/src/linux-source-6.12.tar.xz $(KERNEL_CACHE)/bisect
