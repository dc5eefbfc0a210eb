FLEET_SIZES ?= 1000 10000

.PHONY: bench-fleet
bench-fleet: all $(BUILD)/tests/tools/synthesize
	@tests/bench/fleet.sh $(BUILD) $(FLEET_SIZES)

.PHONY: bench-growth
bench-growth: all $(BUILD)/tests/tools/synthesize
	@tests/bench/growth.py $(BUILD)
