# `make bench-service` measures what protections cost Redis, and prints Markdown with what
# `report --rate` predicts. It takes about 10 minutes.
#   SERVICE_OPTIONS  --rounds N, --loads get,set,..., --time SECONDS for each run of
#                    vdsobench, and --keep FOLDER for those results and the batches
.PHONY: bench-service service-programs
bench-service:
	@$(SETUP) build service >&2
	@$(MAKE) -s all service-programs >&2
	@python3 -B tests/bench/service/service.py $(BUILD) $(SERVICE_OPTIONS)

service-programs: $(BUILD)/tests/bench/protect $(BUILD)/tests/preload/count_waits.so
test-programs: service-programs

$(BUILD)/tests/bench/protect: $(call objects,tests/bench/service/protect.c) $(LIBRARY)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(LINK) $^ $(DRIVER_LIBS) -o $@
