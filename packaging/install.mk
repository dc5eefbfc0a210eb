# `make install` and `make uninstall`. The driver finds its companions from its own path, so the
# folders below PREFIX are fixed and an installed tree can be moved.
PREFIX ?= /usr/local
RELEASE_DATE := 2026-12-25
STATIC_DRIVER := $(BUILD)/vdsobench-static
# The wrapped functions are in static.c and clocks.c.
# What GLib and libelf need in turn differs by version.
STATIC_USERS := -Wl,--wrap=getpwuid,--wrap=getpwuid_r,--wrap=getpwnam_r
STATIC_FLAGS := -static $(STATIC_USERS),--wrap=dlopen,--wrap=clock_gettime,--wrap=gettimeofday
STATIC_LIBS = $(DRIVER_LIBS) $(shell $(PKG_CONFIG) --static --libs glib-2.0 libelf)
MANUAL := $(BUILD)/manual

.PHONY: shipped install uninstall
# All that `make install` installs: build it as yourself, so that root builds nothing.
shipped: all workers $(STATIC_DRIVER) $(MANUAL)/completion.bash

# The driver of the portable tarball, and the one that the playbook copies to hosts.
$(STATIC_DRIVER): $(call objects,runners/cli/main.c $(LIBRARY_SOURCES) packaging/static.c \
		packaging/clocks.c)
	@if echo 'int main(void) { return 0; }' | \
	    $(LINK) -static -xc - $(STATIC_LIBS) -o $(BUILD)/obj/static-probe 2>/dev/null; \
	then \
	    echo "  LINK  $@"; $(LINK) $(STATIC_FLAGS) $^ $(STATIC_LIBS) -o $@; \
	else \
	    echo "  SKIP  the static driver, for fleets, needs static libraries: -lc $(STATIC_LIBS)"; \
	fi

# Only the portable tarball has it.
$(BUILD)/decode-mail-static: $(call objects,results/import/decoder/main.c packaging/static_mail.c \
		packaging/static.c)
	@echo "  LINK  $@"
	@$(LINK) -static $(STATIC_USERS),--wrap=getaddrinfo \
	    -Wl,--wrap=iconv_open,--wrap=iconv,--wrap=iconv_close $^ -lgmime-3.0 -lz \
	    $(shell $(PKG_CONFIG) --static --libs gobject-2.0) -o $@

$(BUILD)/write-manual: $(call objects,$(sort $(wildcard packaging/manual/*.c) $(LIBRARY_SOURCES) \
	$(WORKLOAD_SOURCES)))
	@echo "  LINK  $@"
	@$(LINK) $^ $(DRIVER_LIBS) -o $@

# The man pages are written beside it.
$(MANUAL)/completion.bash: $(BUILD)/write-manual packaging/manual/completion.bash
	@echo "  GEN   $(MANUAL)"
	@rm -rf $(MANUAL) && $< $(MANUAL) $(RELEASE_DATE)
	@cat packaging/manual/completion.bash $(MANUAL)/table.bash >$@

test-programs: $(MANUAL)/completion.bash

# $(call install_tree,FOLDER,TARGET) keeps executable bits, and neither owners nor the umask.
install_tree = install -d $(2) && \
	(cd $(1) && tar -c --mode=u=rwX,go=rX --exclude='*.mk' --exclude=__pycache__ .) | \
	tar -x --no-same-owner --same-permissions -C $(2)

# Every page keeps its place relative to the others, so that their links hold.
install uninstall: root = "$(DESTDIR)$(PREFIX)"
install: shipped
	@echo "  INSTALL "$(root)
	@install -D -t $(root)/bin $(BUILD)/vdsobench
	@install -D -t $(root)/libexec/vdsobench $(BUILD)/vdsobench-* $(BUILD)/decode-mail
	@chmod 644 $(root)/libexec/vdsobench/*.so
	@install -D -m 644 -t $(root)/include workloads/plugin/vdsobench.h
	@install -D -m 644 -t $(root)/share/vdsobench workloads/plugin/skeleton.c
	@install -D -m 644 -t $(root)/share/man/man1 $(MANUAL)/*.1
	@install -D -m 644 $(MANUAL)/completion.bash $(root)/share/bash-completion/completions/vdsobench
	@install -D -m 644 -t $(root)/share/doc/vdsobench $(wildcard *.md) COPYING
	@$(call install_tree,docs,$(root)/share/doc/vdsobench/docs)
	@install -D -m 644 -t $(root)/share/doc/vdsobench/results/reference results/reference/README.md
	@$(call install_tree,results/reference,$(root)/share/vdsobench/reference)
	@$(call install_tree,results/reference-bills,$(root)/share/vdsobench/reference-bills)
	@$(call install_tree,runners/ansible,$(root)/share/vdsobench/ansible)

uninstall:
	rm -rf $(addprefix $(root)/,bin/vdsobench libexec/vdsobench share/vdsobench share/doc/vdsobench \
	    share/bash-completion/completions/vdsobench share/man/man1/vdsobench.1 \
	    share/man/man1/vdsobench-*.1 include/vdsobench.h)
