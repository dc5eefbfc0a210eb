.PHONY: bench-exact
bench-exact:
	@$(SETUP) build workers kernels
	@tests/kernels/fetch.sh $(KERNEL_CACHE)
	+@$(MAKE) -s all kernel-test-programs
	@tests/bench/exact.py $(BUILD) $(KERNEL_CACHE) $(EXACT_FOLDER)
