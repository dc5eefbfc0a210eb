# `make dist` and `make deb` write to $(BUILD)/dist. Neither needs git.
DIST := $(BUILD)/dist
SOURCE_NAME := vdsobench-$(VERSION)
PORTABLE_NAME = $(SOURCE_NAME)-linux-$(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
# Named, so that inventories and results lying in a checkout stay out of the tarball.
SOURCES := Makefile bootstrap COPYING $(wildcard *.md) .ci .clang-format .clang-tidy .gitignore \
	debian docs harness packaging report results runners tests util workloads
ARCHIVE := tar -cz --sort=name --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX \
	--mtime=$(RELEASE_DATE)T00:00Z
# The packages whose code is inside the static programs; their notices go with them.
LINKED_PACKAGES := libc6-dev musl libhwloc-dev libpfm4-dev libcsv-dev libseccomp-dev \
	libjansson-dev libgsl-dev libglib2.0-dev libelf-dev zlib1g-dev

.PHONY: dist dist-source dist-portable deb
dist: dist-source dist-portable

dist-source:
	@mkdir -p $(DIST)
	@$(ARCHIVE) -f $(DIST)/$(SOURCE_NAME).tar.gz --transform 's,^,$(SOURCE_NAME)/,S' \
	    --exclude=results/local --exclude=__pycache__ $(SOURCES)
	@echo "  DIST  $(DIST)/$(SOURCE_NAME).tar.gz"

dist-portable: tree = $(BUILD)/portable/$(PORTABLE_NAME)
dist-portable: shipped $(BUILD)/decode-mail-static
	@test -x $(STATIC_DRIVER) -a -x $(BUILD)/vdsobench-worker-static || \
	    { echo "The portable tarball needs the static driver and the static worker." >&2; false; }
	@rm -rf $(tree) && mkdir -p $(DIST)
	@$(MAKE) -s install DESTDIR= PREFIX=$(tree) >/dev/null
	@mv $(tree)/libexec/vdsobench/vdsobench-static $(tree)/bin/vdsobench
	@ln -s ../../bin/vdsobench $(tree)/libexec/vdsobench/vdsobench-static
	@install $(BUILD)/decode-mail-static $(tree)/libexec/vdsobench/decode-mail
	@for package in $(LINKED_PACKAGES) libgmime-3.0-dev libffi-dev; do \
	    notice=/usr/share/doc/$$package/copyright; \
	    test ! -f $$notice || install -D -m 644 $$notice $(tree)/share/doc/vdsobench/notices/$$package; \
	done
	@$(ARCHIVE) -f $(DIST)/$(PORTABLE_NAME).tar.gz -C $(BUILD)/portable $(PORTABLE_NAME)
	@echo "  DIST  $(DIST)/$(PORTABLE_NAME).tar.gz"

# Built from the source tarball, which keeps debhelper's files out of the checkout.
deb: dist-source
	@$(SETUP) build workers package
	@rm -rf $(BUILD)/deb && mkdir $(BUILD)/deb
	@tar -xf $(DIST)/$(SOURCE_NAME).tar.gz -C $(BUILD)/deb
	cd $(BUILD)/deb/$(SOURCE_NAME) && env -u MAKEFLAGS -u MAKELEVEL -u BUILD -u CFLAGS \
	    dpkg-buildpackage --build=binary --no-sign
	@cp $(BUILD)/deb/vdsobench_*.deb $(DIST)
	@echo "  DIST  $$(ls $(DIST)/vdsobench_$(VERSION)_*.deb)"

.PHONY: sources linked-packages
sources:
	@echo $(SOURCES)

linked-packages:
	@echo $(LINKED_PACKAGES)
