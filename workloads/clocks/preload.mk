all: $(BUILD)/vdsobench-preload.so

# Links no libc and takes no sanitizer, so that it loads into any worker of its architecture.
$(BUILD)/vdsobench-preload.so: workloads/clocks/preload/library.c workloads/clocks/preload/library.h
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(CC) $(PROJECT_FLAGS) $(WARNINGS) $(filter-out -fsanitize% --coverage,$(CFLAGS)) \
	    $(filter-out -static% -fsanitize% --coverage,$(LDFLAGS)) -shared -fPIC -nostdlib $< -o $@
