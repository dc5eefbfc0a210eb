# For tests that fetch Debian packages.

# The first configured source of a Debian release whose suite ends in $1.
configured_mirror() {
    # shellcheck disable=SC2016 # these are apt's variables
    apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
        awk -v suite="^(bookworm|trixie|forky|sid|(old)?stable|testing)$1\$" \
            '$1 ~ suite && !found++ { print $2 }'
}
