# `make bench-history` plants steps in recorded runs, and prints Markdown. Its variables:
#   RUNS    a folder of `vdsobench run --no-samples -o RUNS/NNN`, all from one unchanged machine
#   RECORD  first records until it has so many; by default 130 if it is empty, and else none
#   TRIALS  the series behind each figure
RUNS ?= $(BUILD)/history-runs

.PHONY: bench-history
bench-history: all
	@python3 -B tests/bench/history.py $(BUILD)/vdsobench "$(RUNS)" \
		$(if $(RECORD),--record $(RECORD)) $(if $(TRIALS),--trials $(TRIALS))
