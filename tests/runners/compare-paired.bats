#!/usr/bin/env bats
# What `compare` makes of the two sides of an experiment.

load ../common
load compare

# side FOLDER SIDE PAIRS OPTION...: base boots first in the even pairs.
side() {
    for i in $(seq "$3"); do
        synthesize "$1/$i" --boot-noise 0.005 --meta boot.experiment=e1 --meta boot.side="$2" \
            --meta boot.number="$i" --meta boot.order=$(((i + ${#2}) % 2 + 1)) --meta boot.count=20 "${@:4}"
    done
}

@test "paired: an early stop passes under --strict, and says how boots varied" {
    side a base 7 && side b new 7
    run -0 vdsobench compare --strict a b
    says "The boots came in 7 pairs"
    says "The bounds allow for stopping after any pair"
    says "Between boots the median row varied by 0."
    # The rows vary by 0.5%, so their differences do by 0.71%.
    vdsobench compare --format json a b | jq -e '.paired | .pairs == 7
        and (.between_boots.median_pct | . > 0.45 and . < 0.55)
        and (.within_pairs.median_pct | . > 0.6 and . < 0.8)
        and .between_boots.largest_pct > .between_boots.median_pct'
    run -0 vdsobench compare b a
    says "The sides are swapped"
}

@test "paired: the limit on boots has no part in the bounds" {
    side a base 7 && side b new 7 --case getppid --slowdown 0.3
    run -1 vdsobench compare --format csv a b
    before=$output
    sed -i 's/^boot.count,.*/boot.count,500/' {a,b}/*/meta.csv
    run -1 vdsobench compare --format csv a b
    [ "$output" = "$before" ]
}

@test "paired: too few pairs give no interval, and say how many are due" {
    side a base 2 && side b new 2
    run -3 vdsobench compare a b
    says "it takes at least 5 more pairs"
    [ "$(field getppid libc change_hi a b)" = null ]
}

@test "paired: a boot whose partner is gone is a caveat" {
    side a base 8 && side b new 8
    rm -r b/3
    only_strict_refuses fewer-boots "The costs leave out 1 boot whose partner is missing"
    [ "$(field getppid libc base_boots a b)" = 7 ]
}

@test "paired: sides of two experiments are not paired, which is a caveat" {
    side a base 3 && side b new 3 --meta boot.experiment=e2
    only_strict_refuses unpaired "judged without their partners"
    [ "$(vdsobench compare --format json a b | jq .paired)" = null ]
}
