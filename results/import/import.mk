# The only program that links GMime. Its name keeps it out of what the playbook copies to hosts.
# A cross build that has no GMime leaves it out with MAIL_DECODER=.
MAIL_DECODER := $(BUILD)/decode-mail
MAIL_DECODER_OBJECT := $(call objects,results/import/decoder/main.c)
GMIME_FLAGS = $(patsubst -I%,-isystem%,$(shell $(PKG_CONFIG) --cflags-only-I gmime-3.0))

all: $(MAIL_DECODER)

$(MAIL_DECODER_OBJECT): GLIB_FLAGS += $(GMIME_FLAGS)
$(MAIL_DECODER): $(MAIL_DECODER_OBJECT)
	@echo "  LINK  $@"
	@$(LINK) $^ -lgmime-3.0 -lgobject-2.0 -lglib-2.0 -o $@

# It is looked for beside the program that runs.
$(BUILD)/tests/results/test_import: | $(BUILD)/tests/results/decode-mail
$(BUILD)/tests/results/decode-mail: $(MAIL_DECODER)
	@mkdir -p $(@D) && ln -sf ../../decode-mail $@
