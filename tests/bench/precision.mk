# `make bench` takes about two hours on a busy host, and prints Markdown. Its variables:
#   PARTS         of idle,bursts,plants,bias,peers,crossings,working-sets,clocks (default: all)
#   ROUNDS        how many the folder should hold in the end; 0 only analyses it
#   BENCH_FOLDER  for the results; one that exists is continued
#   VDSOBENCH     another build's binary, to measure and compare with
#   KEEP_SAMPLES  if set, samples.csv stays
BENCH_FOLDER ?= $(BUILD)/precision-$(shell date +%Y%m%d-%H%M%S)
BENCH_OPTIONS = $(if $(PARTS),--parts $(PARTS)) $(if $(ROUNDS),--rounds $(ROUNDS)) \
	$(if $(VDSOBENCH),--vdsobench $(VDSOBENCH)) $(if $(KEEP_SAMPLES),--keep-samples)

.PHONY: bench bench-programs
bench:
	@$(SETUP) build test bench >&2
	@$(MAKE) --no-print-directory bench-programs >&2
	@python3 -B tests/bench/precision/main.py $(BUILD) $(BENCH_FOLDER) $(BENCH_OPTIONS)

bench-programs: all $(addprefix $(BUILD)/tests/,bench/peer tools/long_loop tools/refill \
	preload/planted_work.so preload/rounding_clock.so preload/skewed_clock.so families/evicting-worker)

$(BUILD)/tests/bench/peer: tests/bench/precision/peer.cc
	@mkdir -p $(@D)
	@echo "  CXX   $<"
	@$(CXX) -std=gnu++17 -O2 -Wall -Wextra $< -lbenchmark -pthread -ldl -o $@
