# `make bench-paired` simulates `boot --base-kernel`, and prints Markdown. It times nothing.
#   PAIRED_OPTIONS  --trials N, --pairs N, --seed N and --worlds GLOB
.PHONY: bench-paired
bench-paired: $(BUILD)/tests/bench/paired
	@$< $(PAIRED_OPTIONS)

test-programs: $(BUILD)/tests/bench/paired

$(BUILD)/tests/bench/paired: $(call objects,tests/bench/paired.c tests/support/worlds.c \
		tests/support/synthetic.c) $(LIBRARY)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK) $^ $(DRIVER_LIBS) -o $@
