# Expands the short rows of results.bash into a summary.csv.
function interval(name, value, margin) {
    cell[name] = value
    if (quality != "fixed" && quality != "imported") {
        cell[name "_lo"] = value - margin
        cell[name "_hi"] = value + margin
    }
}

function print_line(header,    i, value) {
    for (i = 1; i <= count; i++) {
        value = header ? names[i] : cell[names[i]]
        if (!header && value != "" && names[i] ~ /^(added_)?(ns|cycles)|^latency_[pm]|_ns$|^batches/)
            value *= scale
        if (!header && value != "" && names[i] == "calls_per_s")
            value /= scale
        printf "%s%s", value, i < count ? "," : "\n"
    }
}

BEGIN {
    count = split(columns, names, " ")
    print_line(1)
}

{
    split("", cell)
    cell["case"] = $1; cell["path"] = $2; cell["entry"] = $3
    cell["condition"] = "plain"; cell["worker"] = "native"; cell["cpu"] = "auto"
    cell["threads"] = 1; cell["status"] = "ok"
    if ($4 != "-") {
        interval("ns", $4, $4 / 100)
        interval("ns_mean", $4, $4 / 50)
        if (quality == "quiet" || quality == "noisy") {
            interval("cycles", $4 * ghz, $4 * ghz / 100)
            interval("cycles_mean", $4 * ghz, $4 * ghz / 50)
        }
        cell["ns_min"] = cell["ns_p05"] = cell["ns_p25"] = cell["ns_all"] = $4
        cell["ns_p75"] = cell["ns_p95"] = $4 * 1.5
        cell["quality"] = quality; cell["quiet_share"] = 0.5; cell["batches"] = 1000
        cell["calls_per_s"] = $4 ? 1e9 / $4 : ""
    }
    for (i = 5; i <= NF; i++) {
        at = index($i, "=")
        cell[substr($i, 1, at - 1)] = substr($i, at + 1)
    }
    gsub("_", " ", cell["condition"])
    gsub("_", " ", cell["reason"])
    gsub(",", " ", cell["traits"])
    if (quality == "exact" && $4 != "-") {
        interval("instructions", $4, cell["varies"])
        cell["quality"] = "emulated"
    }
    if ("added" in cell) {
        interval("added_ns", cell["added"], cell["margin"])
        interval("added_cycles", cell["added"] * ghz, cell["margin"] * ghz)
        interval("added_pct", cell["added_pct"], cell["margin"] * cell["added_pct"] / cell["added"])
    }
    print_line(0)
}
