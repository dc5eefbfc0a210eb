# `make bench` takes about 40 minutes; BENCH_OPTIONS=--help shows how to shorten it.
BENCH_FOLDER ?= $(BUILD)/precision-$(shell date +%Y%m%d-%H%M%S)

.PHONY: bench bench-programs
bench:
	@$(SETUP) build test bench
	@$(MAKE) --no-print-directory bench-programs
	@python3 -B tests/bench/precision/main.py $(BUILD) $(BENCH_FOLDER) $(BENCH_OPTIONS)

bench-programs: all $(addprefix $(BUILD)/tests/,bench/peer tools/long_loop preload/planted_work.so)

$(BUILD)/tests/bench/peer: tests/bench/precision/peer.cc
	@mkdir -p $(@D)
	@echo "  CXX   $<"
	@$(CXX) -std=gnu++17 -O2 -Wall -Wextra $< -lbenchmark -pthread -ldl -o $@
