# The first process of the guests that `vdsobench boot` starts.
all: $(BUILD)/vdsobench-init

$(BUILD)/vdsobench-init: $(call objects,runners/qemu/init/main.c) $(LIBRARY)
	@echo "  LINK  $@"
	@$(LINK) $^ -lglib-2.0 -lm -o $@
